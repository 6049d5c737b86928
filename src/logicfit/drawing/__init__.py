"""Figures and charts, for the report and for every other page. Nothing here knows of models."""
