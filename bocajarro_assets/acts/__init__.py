"""What became of an act. Nothing here names a withheld article that was not asked about."""
