"""`export`: the compiled problem as a file, for a solver that has no plugin."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from logicfit.compiling.cnf import without_arcs
from logicfit.compiling.linear import combined
from logicfit.compiling.program import Program
from logicfit.errors import InputError
from logicfit.formats.asp import MAX_INTEGER, asp_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, refuse_overwriting
from logicfit.formats.competition import COMPETITION_FORMATS, competition_lines
from logicfit.formats.inputs import (
    DataSource,
    Inputs,
    NetworkSource,
    ReadingKeywords,
    Time,
    read_inputs,
)
from logicfit.formats.lp import MAX_OBJECTIVE, lp_lines, mps_lines, streamed_rows
from logicfit.formats.wcnf import MAX_COST
from logicfit.problem.lowering import lower
from logicfit.problem.problem import compile_problem
from logicfit.problem.settings import ProblemKeywords, split_settings
from logicfit.problem.wiring import Wiring
from logicfit.values.labels import label
from logicfit.values.model import Gate

PROBLEM_FORMATS = {"asp": "ASP", "lp": "CPLEX LP", "mps": "MPS", **COMPETITION_FORMATS}
SUFFIXES = {".lp": "asp", ".asp": "asp", ".mps": "mps", ".wcnf": "wcnf", ".opb": "opb"}

_LIMITS = {"asp": MAX_INTEGER, "lp": MAX_OBJECTIVE, "mps": MAX_OBJECTIVE}
_LINES_AT_A_TIME = 20_000
# Some readers keep a line in a buffer of about 500 bytes, even if it is a comment.
_COMMENT_WIDTH = 100


class ExportKeywords(ProblemKeywords, ReadingKeywords):
    """The settings that decide the optimum, and the keywords of `read_inputs`."""


@dataclass(frozen=True)
class Exported:
    """A written problem, and how to read a solver's answer to it.

    Attributes:
        scale: What one unit of cost adds to the objective. None for ASP, which keeps cost and
            size apart.
    """

    format: str
    scale: int | None
    inputs: Inputs = field(repr=False)
    wiring: Wiring = field(repr=False)

    @property
    def gates(self) -> dict[int, Gate]:
        """The gate that each of the first variables stands for."""
        return dict(enumerate(self.wiring.problem.candidates, 1))

    def score(self, *objective: int) -> tuple[int | Decimal, int | Decimal]:
        """The error and size for the objective's value, or for ASP's two values."""
        cost, size = divmod(objective[0], self.scale) if self.scale else objective
        problem = self.wiring.problem
        return problem.reported(self.wiring.error(cost, size)), problem.reported_size(size)

    @property
    def formula(self) -> str:
        """The same as text."""
        problem, sums = self.wiring.problem, self.wiring.objectives
        base, unit = (Decimal(problem.reported(n)) for n in (sums.base, sums.unit))
        cost, size = "first cost", "second cost"
        if self.scale:
            cost, size = f"floor(objective / {self.scale})", f"objective mod {self.scale}"
        if sums.size_weight:
            penalty = f"{sums.size_weight} * ({size})"
            cost = f"({cost} + {sums.offset} - {penalty}) / {sums.error_weight}"
        if (step := problem.reported_size(1)) != 1:
            size = f"{Decimal(step):f} * ({size})"
        return f"error = {base:f} + {unit:f} * {cost}, size = {size}"

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        gates = {variable: label(gate) for variable, gate in self.gates.items()}
        return {"format": self.format, "formula": self.formula, "gates": gates}


def export(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    out: FilePath,
    format: str | None = None,
    progress: Callable[[int], None] | None = None,
    **keywords: Unpack[ExportKeywords],
) -> Exported:
    """Write the problem whose optimal solutions are the optimal models.

    The other arguments are those of `learn`. `export_model` writes a model.

    Args:
        format: One of `PROBLEM_FORMATS`, where `lp` is CPLEX's LP. By default the suffix of `out`
            decides, and `.lp` means ASP.
        progress: Called now and then with the number of lines written.

    Raises:
        InputError: An input cannot be used, or the weights are too large for the format.
    """
    chosen = format or SUFFIXES.get(Path(out).suffix.lower())
    if chosen not in PROBLEM_FORMATS:
        cause = f"{format!r} is not a problem format" if format else f"{out} does not name a format"
        raise InputError(f"{cause}: choose from {', '.join(PROBLEM_FORMATS)}")
    refuse_overwriting([out], [network, data])
    inputs, program = compile_program(network, data, time, **keywords)
    refuse_overwriting([out], (), inputs.files)
    cost, size = program.objectives
    scale = None if chosen == "asp" else size.most + 1
    most = cost.most * scale + size.most if scale else max(cost.most, size.most)
    _refuse_large(chosen, max([most, *(total.most for total, _ in program.bounds)]))
    exported = Exported(chosen, scale, inputs, Wiring.of(program))
    lines, written = iter(_lines(program, exported)), 0
    with atomic(out) as file:
        while some := list(islice(lines, _LINES_AT_A_TIME)):
            file.write("\n".join([*some, ""]))
            if progress:
                progress(written := written + len(some))
    return exported


def compile_program(
    network: NetworkSource, data: DataSource, time: Time, **keywords: Unpack[ExportKeywords]
) -> tuple[Inputs, Program]:
    """What was read, and the program that `export` writes for it."""
    settings, reading = split_settings(keywords)
    if settings.fit or settings.fit_abs or settings.size:
        raise InputError(
            "a problem's file holds the optimum, so fit, fit_abs and size do not apply"
        )
    inputs = read_inputs(network, data, time, **reading)
    return inputs, lower(compile_problem(inputs.network, inputs.dataset, settings))


def _refuse_large(chosen: str, most: int) -> None:
    if most > (limit := _LIMITS.get(chosen, MAX_COST)):
        other = f". WCNF holds up to {MAX_COST:.1e}" if chosen in _LIMITS else ""
        raise InputError(
            f"the objective reaches {Decimal(most):.1e}, and {PROBLEM_FORMATS[chosen]} holds it"
            f" exactly only up to {limit:.1e}. Use a smaller --factor with round, floor"
            f" or ceil{other}. `learn` has no such limit"
        )


def _lines(program: Program, exported: Exported) -> Iterable[str]:
    if (chosen := exported.format) == "asp":
        return _asp_lines(program, exported)
    if chosen in COMPETITION_FORMATS:
        comments = _comments(exported, "x" if chosen == "opb" else "variable ")
        return competition_lines(chosen, program, program.objectives, comments)
    write = lp_lines if chosen == "lp" else mps_lines
    gaps = "Set the solver's MIP gaps to 0, or it may stop before the size is least."
    rows = streamed_rows(without_arcs(program))
    return write(rows, combined(program.objectives), [gaps, *_comments(exported, "x")])


def _comments(exported: Exported, prefix: str) -> Iterator[str]:
    yield "Written by logicfit. Each optimal solution is an optimal model."
    legend = (f"{prefix}{variable} = {label(gate)}" for variable, gate in exported.gates.items())
    for line in (exported.formula, "The model has the gates whose variables are 1:", *legend):
        for start in range(0, len(line), _COMMENT_WIDTH):
            yield ("... " if start else "") + line[start : start + _COMMENT_WIDTH]


def _asp_lines(program: Program, exported: Exported) -> Iterator[str]:
    yield "% Written by logicfit. To list the optimal models:"
    yield "%   clingo FILE --opt-strategy=usc --opt-mode=optN --quiet=1 --eq=0 --acyc-prop=0"
    yield f"% {exported.formula}\n"
    for variable, gate in exported.gates.items():
        text = label(gate).replace("\\", "\\\\").replace('"', '\\"')
        yield f'candidate({variable},"{text}").'
    yield "#defined candidate/2.\n#show gate(G) : candidate(V,G), holds(V)."
    yield "% clingo would leave out a cost that has no terms.\n#minimize { 0@2; 0@1 }.\n"
    yield asp_text(replace(program, shown=tuple(exported.gates)))
