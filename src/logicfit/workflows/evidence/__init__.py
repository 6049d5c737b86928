"""`evidence`: how much worse the best model is without each edge."""
