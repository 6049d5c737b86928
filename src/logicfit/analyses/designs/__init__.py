"""The experiments that tell a family's behaviors apart."""
