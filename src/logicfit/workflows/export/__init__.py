"""`export`: problems and models as files for other tools."""
