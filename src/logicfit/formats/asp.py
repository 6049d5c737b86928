"""A Program as ASP text: facts, and the encoding that gives them their meaning."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources import files

from logicfit.compiling.program import Program

MAX_INTEGER = 2**31 - 2
"""The greatest weight, total or limit to give clingo, whose integers wrap silently at 32 bits."""


def asp_text(program: Program) -> str:
    """A logic program whose answer sets are the program's solutions. It shows nothing yet."""
    encoding = files("logicfit_encodings").joinpath("program.lp").read_text(encoding="utf-8")
    return "\n".join([encoding, *_facts(program), ""])


def _facts(program: Program) -> Iterator[str]:
    defined = {definition.variable for definition in program.definitions}
    yield from (f"free({v})." for v in range(1, program.variables + 1) if v not in defined)
    for variable, operator, literals in program.definitions:
        yield f"{operator}({variable})." + "".join(f" operand({variable},{v})." for v in literals)
    for number, clause in enumerate(program.clauses):
        yield f"clause({number})." + "".join(f" literal({number},{v})." for v in clause)
    yield from (f"arc({literal},{tail},{head})." for literal, tail, head in program.arcs)
    for literal, reasons in program.supports:
        facts = (f" reason({literal},{guard},{cause})." for guard, cause in reasons)
        yield f"support({literal})." + "".join(facts)
    for number, total in enumerate([*program.objectives, *(total for total, _ in program.bounds)]):
        yield from (f"term({number},{weight},{literal})." for weight, literal in total.terms)
    ranks = len(program.objectives)
    yield from (f"objective({number},{ranks - number})." for number in range(ranks))
    for number, (total, limit) in enumerate(program.bounds, ranks):
        yield f"bound({number},{max(-1, min(limit, total.most))})."
    yield from (f"shown({variable})." for variable in program.shown)
