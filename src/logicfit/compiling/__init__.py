"""The solver-neutral Program and its lowerings."""
