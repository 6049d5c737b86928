"""Interventions that reach their goals whichever model of a family is true."""
