"""The commands of the comparison harness, which logicfit finds through entry points."""
