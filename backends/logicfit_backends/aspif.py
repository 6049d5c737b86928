"""A Program as the ground rules of program.lp, in clingo's intermediate format.

The grounder would spend longer on these rules than the solver does. Atom v is variable v.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import chain, groupby, islice
from tempfile import mkstemp

import clingo

from logicfit import Program, Run, Sum

_BATCH = 20_000


def load(solver: clingo.Control, program: Program, reported: Iterable[int], run: Run) -> None:
    """Give the program to the solver. Each answer shows the true ones of `reported`, as numbers."""
    defined = {definition.variable for definition in program.definitions}
    free = [variable for variable in range(1, program.variables + 1) if variable not in defined]
    lines = ["asp 1 0 0", f"1 1 {_list(free)} 0 0"]
    founded = _founded(program)
    for definition in program.definitions:
        variable, operator, literals = definition
        if variable in founded:
            lines += [f"1 0 0 0 {_list([-v for v in clause])}" for clause in definition.clauses()]
        elif operator == "and":
            lines.append(f"1 0 1 {variable} 0 {_list(literals)}")
        else:
            lines += [f"1 0 1 {variable} 0 1 {literal}" for literal in literals]
    for literal, reasons in program.supports if founded else ():
        lines += [f"1 1 1 {literal} 0 {_list([v for v in reason if v])}" for reason in reasons]
    lines += [f"8 {tail} {head} 1 {literal}" for literal, tail, head in program.arcs]
    lines += [f"2 {-rank} {_terms(total)}" for rank, total in enumerate(program.objectives)]
    for total, limit in program.bounds:
        if limit < total.most:
            lines.append(f"1 0 0 1 {max(limit + 1, 0)} {_terms(total)}")
    lines += [f"4 {len(str(variable))} {variable} 1 {variable}" for variable in reported]
    lines.append(f"3 {_list(program.shown)}")
    descriptor, path = mkstemp(".aspif", "logicfit-")
    try:
        with open(descriptor, "wb") as file:
            for text in chain(["\n".join(lines)], _constraints(program), ["\n0\n"]):
                file.write(text.encode())
                run.check()
        solver.load_aspif([path])
    finally:
        os.remove(path)


def _founded(program: Program) -> set[int]:
    """The supported variables, if their reasons can be their only rules. Otherwise none.

    clingo's check for unfounded sets then rejects a loop that only explains itself, and needs no
    atoms beside the program's own, as program.lp does. But it would also reject a true loop
    through a definition, so no reason may rest on a supported variable in that way.
    """
    supported = {support.literal for support in program.supports}
    if not (supported and supported <= {variable for variable, _, _ in program.definitions}):
        return set()
    resting = set(supported)
    for variable, _, literals in sorted(program.definitions):
        if not resting.isdisjoint(literals):
            resting.add(variable)
    for _, reasons in program.supports:
        if any(guard in resting or (v in resting and v not in supported) for guard, v in reasons):
            return set()
    return supported


def _constraints(program: Program) -> Iterable[str]:
    """The clauses, which are most of the text, so each length of clause is formatted in one go."""
    numbers = list(map(str, range(1, program.variables + 1)))
    negated = ["", *map("-".__add__, numbers), *reversed(numbers)]
    for length, group in groupby(sorted(program.clauses, key=len), len):
        while clauses := list(islice(group, _BATCH)):
            form = (f"\n1 0 0 0 {length}" + " %s" * length) * len(clauses)
            yield form % tuple(map(negated.__getitem__, chain.from_iterable(clauses)))


def _list(numbers: list[int] | tuple[int, ...]) -> str:
    return " ".join(map(str, [len(numbers), *numbers]))


def _terms(total: Sum) -> str:
    return " ".join([str(len(total.terms)), *(f"{literal} {w}" for w, literal in total.terms)])
