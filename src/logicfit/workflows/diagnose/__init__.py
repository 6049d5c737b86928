"""`diagnose`: why the best model fits as it does, and which changes to the network would help."""
