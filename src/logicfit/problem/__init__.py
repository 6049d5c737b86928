"""The learning problem: its settings, its candidates, and its lowering to a Program."""
