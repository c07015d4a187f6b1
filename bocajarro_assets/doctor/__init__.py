"""`bocajarro doctor`: whether this machine can archive the site, found without storing anything."""
