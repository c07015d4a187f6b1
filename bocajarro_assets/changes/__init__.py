"""When each article last changed, for those who keep a copy."""
