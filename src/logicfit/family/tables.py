"""A family as pandas frames, and as a table in a notebook."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

from logicfit.values.bits import unpack
from logicfit.values.model import Model
from logicfit.values.shares import percent

if TYPE_CHECKING:
    from logicfit.family.family import Family

_LEFT = ' style="text-align:left"'


def model_frame(family: Family, readable: bool) -> Any:
    """A row for each model: 0 or 1 for each candidate, then its scores."""
    import numpy
    import pandas

    width = len(family.candidates)
    cells = bytearray().join(unpack(selection, width) for selection in family.selections())
    table = numpy.frombuffer(cells, numpy.int8).reshape(family.total, width)
    names = [gate.in_words if readable else str(gate) for gate in family.candidates]
    repeats = [bucket.models for bucket in family.buckets]
    scores = {
        name: pandas.Series([getattr(b, name) for b in family.buckets]).repeat(repeats).to_numpy()
        for name in ("error", "mse", "size")
    }
    return pandas.DataFrame(table, columns=names).assign(**scores)


def gate_frame(family: Family) -> Any:
    """A row for each candidate, with its shares."""
    import pandas

    gates = family.candidates
    columns: dict[str, list[Any]] = {
        "target": [gate.target for gate in gates],
        "inputs": [gate.formula for gate in gates],
        **{name: list(some.frequencies().values()) for name, some in _counted(family).items()},
    }
    return pandas.DataFrame(columns, index=pandas.Index(list(map(str, gates)), name="gate"))


def edge_frame(family: Family) -> Any:
    """A row for each edge that some candidate has, with its shares."""
    import pandas

    edges = list(family.edge_occurrences())
    frame = pandas.DataFrame(edges, columns=["source", "sign", "target"])
    frame.index = pandas.Index(list(map(str, edges)), name="edge")
    shares = _counted(family).items()
    return frame.assign(**{name: list(some.edge_frequencies().values()) for name, some in shares})


def gate_table(family: Family) -> str:
    """The gates that some model has, commonest first, as HTML."""
    counted = _counted(family)
    shares = [some.frequencies() for some in counted.values()]
    used = [gate for gate in family.candidates if shares[-1][gate]]
    rows = "".join(
        f"<tr><td{_LEFT}><code>{escape(gate.in_words)}</code></td>"
        f'<td><meter value="{shares[0][gate]}"></meter></td>'
        + "".join(f"<td>{escape(percent(column[gate], places=1))}</td>" for column in shares)
        + "</tr>"
        for gate in sorted(used, key=lambda gate: [-column[gate] for column in shares])
    )
    headings = {"lean_share": "share of the {:,} lean models", "share": "share of all {:,} models"}
    head = "".join(
        f"<th>{headings[name].format(some.total)}</th>" for name, some in counted.items()
    )
    return (
        '<div style="max-height:24em;overflow:auto">'
        f"<table><tr><th{_LEFT}>gate</th><th></th>{head}</tr>{rows}</table></div>"
    )


def summary_table(facts: Mapping[str, object], best: Model | None) -> str:
    """Some named figures of a result, and the rules of its best model, as HTML."""
    shown = {name: fact for name, fact in facts.items() if fact is not None}
    names = "".join(f"<th>{escape(name)}</th>" for name in shown)
    texts = (f"{fact:.6g}" if isinstance(fact, float) else str(fact) for fact in shown.values())
    cells = "".join(f"<td>{escape(text)}</td>" for text in texts)
    table = f"<table><tr>{names}</tr><tr>{cells}</tr></table>"
    if best is None:
        return table
    return f"{table}<p><b>The best model found</b></p><pre>{escape(str(best))}</pre>"


def _counted(family: Family) -> dict[str, Family]:
    """The models behind each column of shares. The lean ones lead, where they are known."""
    return ({"lean_share": family.lean} if family.dataset else {}) | {"share": family}
