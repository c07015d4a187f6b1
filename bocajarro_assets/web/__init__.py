"""The reader: a read-only site, and the same data as JSON."""
