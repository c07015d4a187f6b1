"""What the site has changed or removed since it was first archived."""
