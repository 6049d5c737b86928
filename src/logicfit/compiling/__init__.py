"""From a network and a data set to the shared Problem, and from there to a Program."""
