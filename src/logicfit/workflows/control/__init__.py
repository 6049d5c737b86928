"""`control`: interventions that reach their goals whichever model is true."""
