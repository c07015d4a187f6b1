"""Pages captured elsewhere: saved files, WARCs and other archives."""
