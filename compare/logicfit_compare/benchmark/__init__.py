"""Timing solvers: a plan, its runs under hard limits, and what they add up to."""
