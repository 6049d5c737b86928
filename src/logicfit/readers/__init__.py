"""From users' files and frames to a Network and a Dataset."""
