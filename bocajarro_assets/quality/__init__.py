"""Checks of what is stored, and reports of what they found."""
