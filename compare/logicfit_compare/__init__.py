"""The comparison harness: cross-check, fuzz, generate and benchmark."""
