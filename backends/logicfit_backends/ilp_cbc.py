"""Running CBC so that deadlines hold and a stop proves nothing.

PuLP's own call blocks, leaves the process and its files behind on Ctrl-C, and reports a time-out
as optimal. CBC's own time limit is never set: it overruns it, and may then call an unfinished
search optimal or infeasible.
"""

from __future__ import annotations

import re
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from logicfit import CheckError, Run, Solution, Stopped
from logicfit.writers.linear import lp_lines
from logicfit_backends.ilp_processes import Child, Workspace
from logicfit_backends.ilp_question import Question

# On these rows CBC's general cuts, heuristics and preprocessing cost more than they save.
_OPTIONS = (
    "-ratioGap 0 -allowableGap 0 -integerTolerance 1e-9 "
    "-preprocess off -heuristics off -cuts off -probing root"
)
_MAX_THREADS = 99
"""CBC reads the hundreds as a mode."""

_BOUND = re.compile(r"(?:best possible|Continuous objective value is) (-?[\d.]+(?:e\+?\d+)?)\b")
_PRINTED = 1e-5
"""The relative error of a number in CBC's log, which has six digits."""


@dataclass(frozen=True)
class Cbc:
    """The CBC program at this path, with a folder to work in."""

    path: str
    space: Workspace

    def answer(self, question: Question, run: Run) -> Solution | None:
        """A solution as the goal asks for, or None if CBC proves that there is none."""
        output = self.space.folder / "solution"
        output.unlink(missing_ok=True)
        words = [self.path, *self._prepare(question, run), "-solve", "-solution", output.name]
        log: deque[str] = deque(maxlen=5)
        with closing(Child(self.space, words)) as child:
            try:
                for line in child.lines(run):
                    log.append(line)
                    # The line that ends a search may have the best solution in the bound's place.
                    if (bound := _BOUND.search(line)) and not line.startswith("Cbc0005"):
                        question.report_bound(float(bound[1]), _PRINTED, run)
            except (Stopped, KeyboardInterrupt):
                if question.goal.ceiling is None:
                    deque(child.last_lines(), 0)
                    if child.ended and output.exists():
                        question.report(_read(output)[1], run)
                raise
            status = child.process.wait()
        if status or not output.exists():
            raise CheckError(f"CBC ended with status {status} and said: {' '.join(log)}")
        verdict, values = _read(output)
        if verdict.startswith(("Infeasible", "Integer infeasible")):
            return None
        if verdict.startswith("Optimal") or (not question.goal.least and question.holds(values)):
            return values
        question.report(values, run)
        raise Stopped("solver")

    def _prepare(self, question: Question, run: Run) -> list[str]:
        """Write the model's files, and give the arguments that read them."""
        folder = self.space.folder
        lines = lp_lines(question.linear, question.objective, ())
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


def _read(path: Path) -> tuple[str, Solution]:
    """A solution file's first line, which is the verdict, and the variables that round to 1."""
    verdict, *lines = path.read_text(encoding="ascii").split("\n")
    columns = (fields[-3:-1] for fields in map(str.split, lines) if len(fields) > 3)
    return verdict, frozenset(int(name[1:]) for name, value in columns if float(value) > 0.5) - {0}
