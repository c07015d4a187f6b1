"""The archive for AI assistants, through the Model Context Protocol."""
