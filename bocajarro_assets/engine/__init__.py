"""Partitions, the planner, the scheduler and the runner. It names no asset."""
