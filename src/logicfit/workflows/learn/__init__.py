"""`learn`: the family of best models, and the folder that holds it."""
