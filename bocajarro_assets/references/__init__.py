"""What each article cites, and what cites it."""
