"""`predict`: a family's behaviors and predictions."""
