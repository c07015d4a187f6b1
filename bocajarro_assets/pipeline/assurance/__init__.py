"""What the checks are used for: reports, accepted defects, snapshots and datasets."""
