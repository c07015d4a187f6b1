"""Looking back: why the archive holds what it does, what changed, and whether it is sound."""
