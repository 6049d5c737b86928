"""Families of models in compact form: finding them, expanding them, and their behaviors."""
