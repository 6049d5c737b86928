"""The reference backend: the definitions as a first-order ASP encoding.

A fault in shared code would make all other backends agree on a wrong answer. This one works from
the edges and the observations, and shares no candidate generation, presolve or costs with them.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.resources import files

import clingo

from logicfit import (
    Backend,
    CheckError,
    Gate,
    Input,
    InputError,
    Problem,
    Program,
    Run,
    Solution,
    hookimpl,
)
from logicfit.formats.asp import MAX_INTEGER
from logicfit.problem.discretization import discretize
from logicfit.problem.wiring import Wiring
from logicfit_backends.clingo_runs import VERSION, answers, check_strategy, control

MAX_RULES = 1_000_000


@dataclass
class Reference(Backend):
    """clingo on reference.lp.

    Attributes:
        strategy: clingo's `--opt-strategy`. `bb` is the branch and bound of the 2015 paper.
    """

    name = "reference"
    version = VERSION
    direct = True

    strategy: str = "usc,oll,7"

    def __post_init__(self) -> None:
        check_strategy(self.strategy)

    def solve(self, program: Program, run: Run) -> Solution | None:
        with closing(self.enumerate(program, run)) as solutions:
            return next(solutions, None)

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        return _Instance(program).answers(run, "--opt-mode=ignore")

    def optimize(self, program: Program, run: Run) -> Solution | None:
        instance = _Instance(program)
        arguments = "--opt-mode=optN", f"--opt-strategy={self.strategy}"
        with closing(instance.answers(run, *arguments)) as optima:
            best = next(optima, None)
        if instance.divisor == 1:
            return best
        # The costs were rounded, so step down from there until nothing is exactly better.
        reached: list[int] = []
        for objective in program.objectives:
            better = best or self.solve(program, run)
            while better is not None:
                run.found(best := better)
                value = objective.value(Wiring.of(program).complete(best))
                better = self.solve(program.within(*reached, value - 1), run)
            if best is None:
                break
            reached.append(value)
        return best


class _Instance:
    """A program's learning problem and limits as facts. Nodes and conditions are numbers there."""

    def __init__(self, program: Program) -> None:
        self.problem: Problem = Wiring.of(program).problem
        if (rules := len(self.problem.candidates) * len(self.problem.conditions)) > MAX_RULES:
            raise InputError(
                f"reference would ground {rules:,} rules, one for each candidate and condition, and"
                f" its limit is {MAX_RULES:,}. Use --length or another backend"
            )
        self.numbers = {name: number for number, name in enumerate(self.problem.network.nodes)}
        self.conditions = {c: e for e, c in enumerate(set(self.problem.dataset.conditions))}
        self.variables = {gate: v for v, gate in enumerate(self.problem.candidates, 1)}
        self.residuals = list(self._residuals())
        # clingo's integers have 32 bits. Rounding costs down can only admit more models, and
        # `_fits` turns those away.
        self.divisor = sum(off + on for _, _, off, on in self.residuals) // MAX_INTEGER + 1
        cost, self.max_size = map(dict(program.bounds).get, program.objectives)
        self.max_error = None if cost is None else Wiring.of(program).error(cost)

    def answers(self, run: Run, *arguments: str) -> Generator[Solution, None, None]:
        solver = control(run, *arguments)
        solver.add(files("logicfit_encodings").joinpath("reference.lp").read_text("utf-8"))
        solver.add("\n".join(self._facts()))
        solver.ground()
        # Grounding cannot be stopped, so it goes a condition at a time.
        for e in self.conditions.values():
            run.check()
            solver.ground([("condition", [clingo.Number(e)])])
        solver.ground([("score", [])])
        yield from answers(solver, run, self._read, self._fits)

    def _residuals(self) -> Iterator[tuple[int, int, int, int]]:
        """For each observation: its condition, its node, and the cost of predicting 0 and 1."""
        dataset, factor = self.problem.dataset, self.problem.costs.factor
        for readout, column in zip(
            dataset.setup.readouts, zip(*dataset.values, strict=True), strict=False
        ):
            seen = discretize(column, self.problem.settings.discretization, factor)
            for condition, d in zip(dataset.conditions, seen, strict=True):
                if d is not None:
                    yield self.conditions[condition], self.numbers[readout], d**2, (factor - d) ** 2

    def _facts(self) -> Iterator[str]:
        network, setup, number = self.problem.network, self.problem.dataset.setup, self.numbers
        settings = self.problem.settings
        yield from (f"edge({number[u]},{sign},{number[v]})." for u, sign, v in network.edges)
        for target, inputs in network.gates:
            opened = "".join(f"({number[source]},{sign}," for source, sign in inputs)
            yield f"declared({number[target]},{opened}nil{')' * len(inputs)})."
        yield from (f"stimulus({number[name]})." for name in setup.stimuli)
        yield from (f"readout({number[name]})." for name in setup.readouts)
        roles = ["applied"] * len(setup.stimuli) + ["inhibited"] * len(setup.inhibitors)
        for condition, e in self.conditions.items():
            for role, cue, applied in zip(roles, setup.cues, condition, strict=True):
                if applied:
                    yield f"{role}({e},{number[cue]})."
        for observation, (e, node, *costs) in enumerate(self.residuals):
            for prediction, cost in enumerate(costs):
                yield f"residual({observation},{e},{node},{prediction},{cost // self.divisor})."
        yield f"length({min(settings.length or len(number), len(number))})."
        if settings.connected:
            yield "connected."
        if self.max_error is not None:
            yield f"max_error({min(self.max_error // self.divisor, MAX_INTEGER)})."
        if self.max_size is not None:
            yield f"max_size({min(self.max_size, MAX_INTEGER)})."

    def _fits(self, model: clingo.Model) -> bool:
        """Whether the exact error is within the limit. If not, rule these predictions out."""
        if self.divisor == 1 or self.max_error is None:
            return True
        error, predictions = 0, []
        for e, node, off, on in self.residuals:
            atom = clingo.Function("on", [clingo.Number(e), clingo.Number(node)])
            predictions.append((atom, is_on := model.contains(atom)))
            error += on if is_on else off
        if error > self.max_error:
            model.context.add_nogood(predictions)
        return error <= self.max_error

    def _read(self, symbols: Sequence[clingo.Symbol]) -> Solution:
        names, chosen = self.problem.network.nodes, set()
        for symbol in symbols:
            target, rest = symbol.arguments
            inputs = []
            while rest.arguments:
                source, sign, rest = rest.arguments
                inputs.append(Input(names[source.number], sign.number))
            if (gate := Gate(names[target.number], tuple(inputs))) not in self.variables:
                raise CheckError(f"its gate {gate} is not among the core's candidates")
            chosen.add(self.variables[gate])
        return frozenset(chosen)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Reference
