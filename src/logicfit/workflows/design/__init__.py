"""`design`: the experiments that tell a family's behaviors apart."""
