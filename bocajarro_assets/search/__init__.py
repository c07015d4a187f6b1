"""Finding articles and taking them elsewhere: the index, queries, feeds and exports."""
