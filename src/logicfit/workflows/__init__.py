"""One package for each command, named as the command."""
