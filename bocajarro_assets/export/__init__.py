"""Articles for other tools."""
