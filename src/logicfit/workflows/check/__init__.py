"""`check`: what can be said of the inputs before any solving."""
