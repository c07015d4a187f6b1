"""A simulated gazette, wholly invented, for the demo, the tests and the benchmarks."""
