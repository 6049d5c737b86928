"""`cohort`: the models of several samples, and what differs between them."""
