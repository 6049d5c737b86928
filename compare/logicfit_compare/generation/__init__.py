"""Benchmark instances with a known answer: networks, gold models and their simulated data."""
