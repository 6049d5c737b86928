"""Any solver that follows the rules of the MaxSAT Evaluation or the Pseudo-Boolean Competition."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice

from logicfit import Backend, CheckError, InputError, Program, Run, Solution, Stopped, Sum, hookimpl
from logicfit.arguments import whole_number
from logicfit.compiling.linear import combined, weighted_terms
from logicfit.compiling.program import holds
from logicfit.formats.competition import COMPETITION_FORMATS, competition_lines
from logicfit.formats.solver_output import Output
from logicfit.formats.wcnf import MAX_COST
from logicfit.solving.lexicographic import optimum
from logicfit.solving.processes import Process, Workspace
from logicfit.solving.scaling import Scaling

_LINES_BETWEEN_CHECKS = 10_000


class External(Backend):
    """Writes each question to a file, runs a command on it, and reads the `s`, `o` and `v` lines.

    Args:
        command: The program and its arguments. `{file}`, `{threads}` and `{seed}` are filled in.
            Without `{file}`, the file's name comes last. No shell is involved.
        format: What the program reads: `wcnf`, `wcnf-old` or `opb`.
        max_total: The greatest total of weights that the program handles exactly.
    """

    name = "external"

    def __init__(
        self, command: str | Sequence[str] = "", format: str = "wcnf", max_total: int = MAX_COST
    ) -> None:
        if format not in COMPETITION_FORMATS:
            known = ", ".join(COMPETITION_FORMATS)
            raise InputError(f"format must be one of {known}, not {format!r}")
        self._words, self._format = _command(command), format
        self.max_total = whole_number("max_total", max_total, 1)
        self.version = command if isinstance(command, str) else shlex.join(map(str, command))

    def solve(self, program: Program, run: Run) -> Solution | None:
        return self._minimize(program, (), None, run)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        return optimum(program, self._minimize, run, Scaling(None, self.max_total))

    def _minimize(
        self, program: Program, objectives: Sequence[Sum], _known: Solution | None, run: Run
    ) -> Solution | None:
        """A solver that ends without a proof is asked for a better solution, until it has none."""
        total, _ = Sum.of(combined(objectives).terms)
        best = None
        while (output := self._ask(program, objectives, run)).status != "infeasible":
            if (solution := output.solution) is None:
                raise Stopped("solver-gave-up")
            if best is not None and total.value(solution) >= total.value(best):
                raise CheckError("it was asked for a better solution, and gave one that is not")
            best = solution
            if output.status == "optimal" or not total.value(best):
                break
            program = program.bounding(total, total.value(best) - 1)
        return best

    def _ask(self, program: Program, objectives: Sequence[Sum], run: Run) -> Output:
        cost = weighted_terms(objectives)
        # A solver may leave out the highest variables where nothing constrains them.
        output = Output(max((abs(literal) for _, literal in cost), default=0))
        with Workspace() as space:
            name = "problem.opb" if self._format == "opb" else "problem.wcnf"
            with (space.folder / name).open("w", encoding="ascii") as file:
                lines = competition_lines(self._format, program, objectives)
                while some := list(islice(lines, _LINES_BETWEEN_CHECKS)):
                    run.check()
                    print(*some, sep="\n", file=file)
            process = space.start([_filled(word, name, run) for word in self._words])
            try:
                _listen(process.lines(run), output, run)
            except (Stopped, KeyboardInterrupt):
                # By the competitions' rules, a solver answers SIGTERM with its best solution.
                with suppress(CheckError):
                    _listen(process.stop(signal.SIGTERM), output, run)
                raise
            _check(output, cost, process)
        return output


def _command(command: str | Sequence[str]) -> list[str]:
    """The command's words, with paths made absolute, since it runs in a folder of its own."""
    try:
        words = shlex.split(command) if isinstance(command, str) else list(map(str, command))
    except ValueError as error:
        raise InputError(f"the command cannot be read: {error}") from None
    if not words:
        raise InputError("it needs a solver to run: --set command=PROGRAM")
    first, *rest = map(os.path.expanduser, words)
    if not (program := shutil.which(first)):
        raise InputError(f"there is no program {first} that can be run")
    rest = [os.path.abspath(word) if os.path.isfile(word) else word for word in rest]
    return [os.path.abspath(program), *rest, *["{file}"] * all("{file}" not in w for w in rest)]


def _filled(word: str, file: str, run: Run) -> str:
    for key, value in ("{file}", file), ("{threads}", run.threads), ("{seed}", run.seed):
        word = word.replace(key, str(value))
    return word


def _listen(lines: Iterable[str], output: Output, run: Run) -> None:
    """Read the output, and hand on each whole solution so that a stop does not lose it."""
    handed = None
    for line in lines:
        try:
            output.read(line)
        except InputError as error:
            raise CheckError(str(error)) from None
        if line[:2] in ("o ", "s ") and (solution := output.solution) not in (None, handed):
            run.found(handed := solution or frozenset())
    if (last := output.solution) not in (None, handed):
        run.found(last or frozenset())


def _check(output: Output, cost: Sequence[tuple[int, int]], process: Process) -> None:
    """Raise unless the program has answered, or has said that it gives up."""
    if (solution := output.solution) is not None:
        value = sum(weight for weight, literal in cost if holds(literal, solution))
        if cost and output.cost is not None and output.cost < value:
            raise CheckError(f"it claimed the cost {output.cost}, but its solution costs {value}")
    elif output.status in ("optimal", "feasible"):
        raise CheckError("it printed no whole v line. Does it need an option to print one?")
    elif output.status == "unknown" and (output.complaint or process.wait() or not output.ended):
        said = output.complaint or process.last_words()
        raise RuntimeError(f"it gave no answer ({said}). Is --set format= the one that it reads?")


@hookimpl
def logicfit_backend() -> type[Backend]:
    return External
