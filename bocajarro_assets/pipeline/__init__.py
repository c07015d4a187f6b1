"""Steps, their declarations, the planner and the runner."""
