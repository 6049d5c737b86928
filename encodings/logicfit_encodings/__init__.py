"""The ASP encodings, as .lp files that are read with importlib.resources."""
