"""Articles, their changes and their references, for other tools."""
