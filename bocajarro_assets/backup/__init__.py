"""Pages in and out of an archive: WARC backups, and what was captured elsewhere."""
