"""Cells of the CSV files that people open in a spreadsheet."""


def as_text(cell: str) -> str:
    """A name that a spreadsheet will not run as a formula. The table reader undoes this."""
    return f"'{cell}" if cell.lstrip("'").startswith(("=", "+", "-", "@")) else cell
