"""Saved searches, what they match, and their Atom feeds."""
