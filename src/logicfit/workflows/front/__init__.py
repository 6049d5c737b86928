"""`front`: the least error at each size, up to the optimum."""
