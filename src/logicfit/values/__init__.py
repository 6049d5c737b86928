"""The plain values that every other layer speaks in: networks, data sets and models."""
