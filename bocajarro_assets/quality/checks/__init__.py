"""The checks. Each is a pure function of its evidence, and its docstring is its rule."""
