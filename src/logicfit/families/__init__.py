"""Families of models: finding them, and holding millions of them in little space."""
