"""Running CBC so that deadlines hold and a stop proves nothing.

PuLP's own call blocks, leaves the process and its files behind on Ctrl-C, and reports a time-out
as optimal. CBC's own time limit is never set: it overruns it, and may then call an unfinished
search optimal or infeasible.
"""

from __future__ import annotations

import re
import shutil
import struct
import sys
from dataclasses import dataclass
from pathlib import Path

from logicfit import CheckError, Run, Solution, Stopped
from logicfit.compiling.linear import Expression
from logicfit.formats.lp import lp_lines
from logicfit.solving.processes import Workspace
from logicfit_backends.ilp.question import Question
from logicfit_backends.stepwise import paced

# On these rows CBC's scaling, preprocessing and most cuts and heuristics cost more than they save.
_OPTIONS = (
    "-ratioGap 0 -allowableGap 0 -integerTolerance 1e-9 "
    "-preprocess off -heuristics off -cuts off -probing root "
    "-scaling off -DivingCoefficient on -trustPseudoCosts 1"
)
_EXIT = 10.0
_MAX_THREADS = 99
"""CBC reads the hundreds as a mode."""

_STDBUF = shutil.which("stdbuf") if sys.platform == "linux" else None
_LINE_BY_LINE = (_STDBUF, "-oL") if _STDBUF else ()
"""Without this prefix, CBC's log and the bounds in it reach a pipe some forty lines at a time."""

_OPTIMAL = "Result - Optimal solution found"
_INFEASIBLE = (
    "Result - Problem proven infeasible",
    "Result - Linear relaxation infeasible",
    "Problem is infeasible",
)

# Not the line that ends a search, which may have the best solution in the bound's place.
_BOUND = re.compile(r"(?:Cbc0010I .* best possible|Continuous objective value is) (\S+)")
_PRINTED = 1e-5
"""The relative error of a number in CBC's log, which has six digits."""


@dataclass(frozen=True)
class Cbc:
    """The CBC program at this path, with a folder to work in."""

    path: str
    space: Workspace

    def answer(self, question: Question, run: Run) -> Solution | None:
        """A solution as the goal asks for, or None if CBC proves that there is none."""
        output = self.space.folder / "values"
        output.unlink(missing_ok=True)
        # Not `-solution`, which crashes CBC once bounds alone have shown that there is none.
        words = [self.path, *self._prepare(question, run), "-solve", "-saveSolution", output.name]
        # A log that lags cannot show that there is no solution to wait for.
        verdict, improved = None, not _LINE_BY_LINE
        with self.space.start([*_LINE_BY_LINE, *words]) as child:
            try:
                for line in child.lines(run):
                    improved |= "Integer solution of" in line
                    if line.startswith(("Result - ", *_INFEASIBLE)):
                        verdict = line
                    elif bound := _BOUND.match(line):
                        question.report_bound(float(bound[1]), _PRINTED, run)
            except (Stopped, KeyboardInterrupt):
                if improved:
                    child.stop()
                    if child.wait() == 0:
                        question.report(_read(output, question), run)
                raise
            if child.wait(_EXIT) != 0 or verdict is None:
                raise CheckError(f"CBC ended with {child.last_words()}")
        if verdict.startswith(_INFEASIBLE):
            return None
        values = _read(output, question)
        if verdict == _OPTIMAL or (not question.goal.least and question.holds(values)):
            return values
        question.report(values, run)
        raise Stopped("solver")

    def _prepare(self, question: Question, run: Run) -> list[str]:
        """Write the model's files, and give the arguments that read them."""
        folder = self.space.folder
        # CBC numbers the columns as it meets them, so the objective names them all, in order.
        costs = {variable: cost for cost, variable in question.objective.terms}
        objective = Expression(tuple((costs.get(v, 0), v) for v in question.variables), 0)
        lines = paced(lp_lines(question.linear, objective, ()), run)
        (folder / "model.lp").write_text("\n".join((*lines, "")), encoding="ascii")
        # States first: once they are whole, the choice of gates falls apart node by node.
        shown = set(question.program.shown)
        ranks = (f"x{v},{1 if v in shown else 2}\n" for v in question.variables)
        (folder / "order.csv").write_text("name,priority\n" + "".join(ranks), encoding="ascii")
        words = ["model.lp", *_OPTIONS.split(), "-priorityIn", "order.csv"]
        if question.cutoff is not None:
            words += ["-cutoff", str(question.cutoff)]
        if not question.goal.least:
            words += ["-maxSolutions", "1"]
        if run.threads > 1:
            words += ["-threads", str(min(run.threads, _MAX_THREADS))]
        if run.seed:
            seed = str(run.seed % (2**31 - 2) + 1)
            words += ["-randomSeed", seed, "-randomCbcSeed", seed]
        return words


def _read(path: Path, question: Question) -> Solution:
    """The variables that round to 1.

    The file has the numbers of rows and columns, the objective, two numbers for each row, and
    then the columns' values.
    """
    saved, variables = path.read_bytes(), question.variables
    rows, _ = struct.unpack_from("ii", saved)
    values = struct.unpack_from(f"{len(variables)}d", saved, struct.calcsize(f"iid{2 * rows}d"))
    return frozenset(v for v, value in zip(variables, values, strict=True) if value > 0.5)
