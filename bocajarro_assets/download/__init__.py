"""A polite HTTP client for the BOC: robots.txt, pacing and retries."""
