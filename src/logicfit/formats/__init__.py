"""One module for each file format, with its reader beside its writer."""
