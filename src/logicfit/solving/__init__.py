"""The solver-neutral Program, the backend interface, and the checked search built on it."""
