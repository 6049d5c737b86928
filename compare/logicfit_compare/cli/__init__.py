"""The commands of the comparison harness, which the core finds through entry points."""
