"""Drafting the table of names that `--rename` reads."""
