"""A table as LaTeX. It needs the booktabs package."""

from __future__ import annotations

from collections.abc import Iterable

from logicfit_compare.benchmark.tables import Table

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # A row that began with one of these would be read as an argument of the line break before.
        **{sign: f"{{{sign}}}" for sign in "[*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


def latex(table: Table) -> str:
    """A `tabular` for `\\input`, with the table's note as a comment to write a caption from."""
    columns = "".join("l" if at in table.words else "r" for at in range(len(table.header)))
    rows = (
        _line(
            rf"\textbf{{{_escaped(cell)}}}" if (row, column) in table.best else _escaped(cell)
            for column, cell in enumerate(cells)
        )
        for row, cells in enumerate(table.rows)
    )
    lines = [
        *([f"% {_escaped(table.note)}"] if table.note else []),
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _line(map(_escaped, table.header)),
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    printable = "".join(sign if sign.isprintable() else " " for sign in text)
    return printable.translate(_ESCAPES).replace("--", "-{}-")


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
