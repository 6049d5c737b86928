"""Running several backends on one problem, and finding out who is wrong where they differ."""
