"""Frozen selections of articles, so that a study can be repeated."""
