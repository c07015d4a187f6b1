"""What people get out of an archive: views, search, exports and alerts."""
