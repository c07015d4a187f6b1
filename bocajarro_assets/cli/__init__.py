"""The `bocajarro` command."""
