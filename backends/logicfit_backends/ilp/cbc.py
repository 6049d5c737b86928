"""Running CBC so that deadlines hold and a stop proves nothing.

PuLP's own call blocks, leaves the process and its files behind on Ctrl-C, and reports a time-out
as optimal. CBC's own time limit is never set: it overruns it, and may then call an unfinished
search optimal or infeasible.
"""

from __future__ import annotations

import shutil
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from logicfit import InputError, Run, Solution, Stopped
from logicfit.compiling.linear import Expression
from logicfit.formats.lp import lp_lines
from logicfit.solving.backend import start_run
from logicfit.solving.processes import Workspace
from logicfit_backends.ilp import cbc_log
from logicfit_backends.ilp.question import Answer, Question, failure
from logicfit_backends.parameters import Parameters, read_parameters
from logicfit_backends.stepwise import paced

# On these rows CBC's scaling, preprocessing and heuristics and most cuts cost more than they save.
_TUNING = "-preprocess off -heuristics off -cuts off -probing root -scaling off -trustPseudoCosts 1"
_EXACT = "-ratioGap 0 -allowableGap 0 -integerTolerance 1e-9"
_ALLOWED = (
    r"(?i)\w*cuts|cutsOnOff|cutDepth|heuristics|heuristicsOnOff|Diving\w+|feasibilityPump|Rins|Rens"
    r"|Dins|greedyHeuristic|roundingHeuristic|combineSolutions|proximitySearch|localTreeSearch"
    r"|preprocess|presolve|scaling|perturbation|dualPivot|primalPivot|nodeStrategy|strongBranching"
    r"|trustPseudoCosts|maxNodes"
)
_PRIORITIES = "-priorityIn", "-readPriorities"
"""The command that reads the order of branching, in CBC 2.10 and in later versions."""

_TRIAL = "Minimize\n cost: x1 + x2\nSubject To\n r1: x1 + x2 >= 1\nBinaries\n x1 x2\nEnd\n"
_PATIENCE = 30.0
"""The seconds that CBC gets for the trial, and to exit once its output has ended."""

_MAX_THREADS = 99
"""CBC reads the hundreds as a mode."""

_STDBUF = shutil.which("stdbuf") if sys.platform == "linux" else None
_LINE_BY_LINE = (_STDBUF, "-oL") if _STDBUF else ()
"""Without this prefix, CBC's log and the bounds in it reach a pipe some forty lines at a time."""


@dataclass(frozen=True)
class Cbc:
    """A CBC program that is known to run here.

    Attributes:
        arguments: What every run is told after its model's name. It reads `order.csv`.
    """

    path: str
    version: str
    arguments: tuple[str, ...]

    @staticmethod
    def tried(path: str, parameters: Parameters = "") -> Cbc:
        """The program at this path, once it has solved a tiny model with these parameters.

        Raises:
            InputError: It cannot run on this machine, or does not take a parameter.
        """
        own = read_parameters(parameters, "CBC", _ALLOWED)
        options = [*_TUNING.split(), *(w for n, v in own.items() for w in (f"-{n}", v))]
        for command in _PRIORITIES:
            arguments = (*options, *_EXACT.split(), command, "order.csv")
            log, ending = _trial(path, arguments)
            complaint = cbc_log.COMPLAINT.search(log)
            if not complaint and cbc_log.OPTIMAL in log:
                named = cbc_log.VERSION.search(log)
                return Cbc(path, f"CBC {named[1]}" if named else "CBC", arguments)
            if not (complaint and command[1:] in complaint[0]):
                break
        if complaint:
            raise InputError(f"the CBC at {path} refuses an argument: {complaint[0]}")
        raise InputError(
            f"the CBC at {path} does not run on this machine ({ending}). Choose solver=highs, or"
            " solver=coin_cmd with another cbc on the PATH"
        )

    def prepare(self, threads: int) -> None:
        """CBC starts within milliseconds, once for each question."""

    @contextmanager
    def session(self) -> Iterator[Answer]:
        with Workspace() as space:
            yield partial(self._answer, space)

    def _answer(self, space: Workspace, question: Question, run: Run) -> Solution | None:
        output = space.folder / "values"
        output.unlink(missing_ok=True)
        _write(space.folder, question, run)
        words = [self.path, "model.lp", *self.arguments, *_arguments(question, run), "-solve"]
        log = cbc_log.Log(question, run)
        # Not `-solution`, which crashes CBC once bounds alone have shown that there is none.
        with space.start([*_LINE_BY_LINE, *words, "-saveSolution", output.name]) as process:
            try:
                for line in process.lines(run):
                    log.read(line)
            except (Stopped, KeyboardInterrupt):
                # A log that lags cannot show that there is no solution to wait for.
                if log.improved or not _LINE_BY_LINE:
                    for line in process.stop():
                        log.count(line)
                    if process.wait() == 0 and output.exists():
                        question.report(_read(output, question), run)
                raise
            finally:
                run.statistics["nodes"] += log.nodes
                run.statistics["lp_iterations"] += log.iterations
            if process.wait(_PATIENCE) != 0 or log.verdict is None:
                raise failure("CBC", process)
        if cbc_log.INFEASIBLE.match(log.verdict):
            return None
        values = _read(output, question) if output.exists() else None
        if values is not None:
            if log.verdict == cbc_log.OPTIMAL or (
                not question.goal.least and question.holds(values)
            ):
                return values
            question.report(values, run)
        raise Stopped("solver")


def _trial(path: str, arguments: tuple[str, ...]) -> tuple[str, str]:
    """The log of a run on a tiny model, and how the run ended."""
    with Workspace() as space:
        (space.folder / "trial.lp").write_text(_TRIAL, encoding="ascii")
        (space.folder / "order.csv").write_text("name,priority\nx1,1\n", encoding="ascii")
        try:
            process = space.start([path, "trial.lp", *arguments, "-solve"])
            return "\n".join(process.lines(start_run(_PATIENCE))), process.last_words()
        except OSError as error:
            return "", error.strerror or str(error)
        except Stopped:
            return "", "it does not answer"


def _write(folder: Path, question: Question, run: Run) -> None:
    """Write the model and the order of branching."""
    # CBC numbers the columns as it meets them, so the objective names them all, in order.
    costs = {variable: cost for cost, variable in question.objective.terms}
    objective = Expression(tuple((costs.get(v, 0), v) for v in question.variables), 0)
    lines = paced(lp_lines(question.linear.rows, objective, ()), run)
    (folder / "model.lp").write_text("\n".join((*lines, "")), encoding="ascii")
    # The states with no data first. Once they are whole, the other states follow, and the choice
    # of gates falls apart node by node.
    weighed = {abs(v) for total in question.program.objectives[:1] for _, v in total.terms}
    shown = set(question.program.shown)
    ranks = (f"x{v},{2 - (v in shown and v not in weighed)}\n" for v in question.variables)
    (folder / "order.csv").write_text("name,priority\n" + "".join(ranks), encoding="ascii")


def _arguments(question: Question, run: Run) -> Iterator[str]:
    if question.cutoff is not None:
        yield from ("-cutoff", str(question.cutoff))
    if not question.goal.least:
        yield from ("-maxSolutions", "1")
    if run.threads > 1:
        yield from ("-threads", str(min(run.threads, _MAX_THREADS)))
    if run.seed:
        seed = str(run.seed % (2**31 - 2) + 1)
        yield from ("-randomSeed", seed, "-randomCbcSeed", seed)


def _read(path: Path, question: Question) -> Solution:
    """The variables that round to 1.

    The file has the numbers of rows and columns, the objective, two numbers for each row, and
    then the columns' values.
    """
    saved, variables = path.read_bytes(), question.variables
    rows, _ = struct.unpack_from("ii", saved)
    values = struct.unpack_from(f"{len(variables)}d", saved, struct.calcsize(f"iid{2 * rows}d"))
    return frozenset(v for v, value in zip(variables, values, strict=True) if value > 0.5)
