"""From results to the files that people and other tools read."""
