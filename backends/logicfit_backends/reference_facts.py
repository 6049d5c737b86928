"""A learning problem as the facts that reference.lp takes. Nodes and conditions are numbers there.

The error, the size and the user's demands are worked out again here, from the definitions.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import floor, lcm
from typing import NamedTuple

import clingo

from logicfit import CheckError, Gate, Input, Program, Solution, Sum, Wiring, to_cnf
from logicfit.formats.asp import MAX_INTEGER
from logicfit.problem.discretization import discretize
from logicfit.testing.demands import Part, Value, demands_of
from logicfit.values.memories import memory

_Weights = Mapping[str, Fraction | int]
"""The weights of a sum, by the terms that reference.lp calls X."""


class _Total(NamedTuple):
    """A weighted sum in clingo's 32-bit integers: its weights times `scale`, rounded down.

    Rounding down can only admit more models under a limit.
    """

    exact: _Weights
    scale: Fraction

    @staticmethod
    def of(weights: _Weights, repeats: int) -> _Total:
        """`repeats` is the most gates that can share an input."""
        whole = lcm(*(weight.denominator for weight in weights.values()))
        most = sum(
            abs(int(w * whole)) * (repeats if _is_input(x) else 1) for x, w in weights.items()
        )
        # Half of the range is left for the limit, and for rounding negative weights down.
        return _Total(weights, Fraction(whole, most // (MAX_INTEGER // 2) + 1))

    @property
    def is_rounded(self) -> bool:
        return any((weight * self.scale).denominator > 1 for weight in self.exact.values())

    def facts(self, name: str) -> Iterator[str]:
        for term, weight in self.exact.items():
            yield f"weight({name},{term},{floor(weight * self.scale)})."


def _is_input(term: str) -> bool:
    return term.startswith("input(")


class Facts:
    """The facts for one Program, and the reading of clingo's answers.

    Attributes:
        linked: How many of the program's variables the facts have. They are needed only for its
            clauses, such as those that rule out earlier solutions, and for bounds on other sums.
        ranks_exactly: Whether clingo's optimum is that of the program's objectives.
    """

    def __init__(self, program: Program) -> None:
        self.wiring = Wiring.of(program)
        self.problem = problem = self.wiring.problem
        self.setup, self.settings = problem.dataset.setup, problem.settings
        self.numbers = {name: number for number, name in enumerate(problem.network.nodes)}
        self.conditions = {condition: e for e, condition in enumerate(problem.conditions)}
        self.variables = {gate: v for v, gate in enumerate(problem.candidates, 1)}
        self.delays = range(min(self.settings.delay, self.setup.steps - 1) + 1)
        self._repeats = max([1, *(len(node.gates) for node in problem.nodes)])

        (error, constant), size = self._error(), self._size()
        price = Fraction(self.settings.penalty) * problem.costs.factor**2
        first = {**error, **{term: price * weight for term, weight in size.items() if price}}
        self.objectives = [_Total.of(weights, self._repeats) for weights in (first, size)]
        sums = self.wiring.objectives
        self.ranks_exactly = program.objectives == (sums.first, sums.size) and not any(
            total.is_rounded for total in self.objectives
        )

        self.limits: list[tuple[_Total, Fraction | int]] = []
        for demand in demands_of(self.settings, self.setup, self.numbers):
            self._limit([(self._term(part), weight) for weight, part in demand.terms], demand.limit)
        if self.settings.max_size is not None:
            self._limit(list(size.items()), Fraction(self.settings.max_size))
        foreign = False
        for total, limit in program.bounds:
            if total == sums.size:
                self._limit(list(size.items()), limit * problem.size_unit)
            elif total == sums.error:
                self._limit(list(error.items()), sums.base + sums.unit * limit - constant)
            elif total == sums.first:
                self._limit(list(first.items()), sums.objective_at(limit) - constant)
            else:
                foreign = True
                self._limit(_literals(total), limit)
        self._clauses: Sequence[Sequence[int]] = ()
        self.linked = 0
        if foreign or program.clauses or program.arcs:
            plain = to_cnf(replace(program, bounds=()))
            self._clauses, self.linked = plain.clauses, plain.variables

    def _limit(self, terms: Sequence[tuple[str, Fraction | int]], limit: Fraction | int) -> None:
        weights: dict[str, Fraction | int] = defaultdict(int)
        for term, weight in terms:
            weights[term] += weight
        self.limits.append((_Total.of(weights, self._repeats), limit))

    def _error(self) -> tuple[_Weights, int]:
        """What each prediction of 1 adds to the error, and the error where all are 0."""
        data, factor = self.problem.dataset, self.problem.costs.factor
        weights: dict[str, int] = defaultdict(int)
        constant = 0
        columns = zip(*data.values, strict=True)
        for readout, column in zip(self.setup.readouts, columns, strict=False):
            seen = discretize(column, self.settings.discretization, factor)
            for condition, time, d in zip(data.conditions, data.row_steps, seen, strict=True):
                if d is not None:
                    constant += d**2
                    weights[self._term(Value(readout, condition, time))] += (factor - d) ** 2 - d**2
        return weights, constant

    def _size(self) -> _Weights:
        """What each input adds to the size, for each gate that has it."""
        network, number = self.problem.network, self.numbers
        return {
            f"input({number[edge.source]},{edge.sign},{delay},{number[edge.target]})": (
                Fraction(network.cost(edge)) + (delay > 0)
            )
            for edge in network.edges
            for delay in self.delays
        }

    def _term(self, part: Part) -> str:
        number = self.numbers
        if isinstance(part, Value):
            return f"on({self.conditions[part.condition]},{part.time},{number[part.node]})"
        if isinstance(part, Gate):
            inputs = sorted((number[one.node], one.sign, one.delay) for one in part.inputs)
            opened = "".join(f"({source},{sign},{delay}," for source, sign, delay in inputs)
            return f"gate({number[part.target]},{opened}nil{')' * len(inputs)})"
        return f"edge({number[part.source]},{part.sign},{number[part.target]})"

    def text(self) -> str:
        """All the facts."""
        lines = [*self._network(), *self._experiments(), *self._program()]
        for priority, total in enumerate(reversed(self.objectives), 1):
            lines += total.facts(f"objective({priority})")
        for number, (total, limit) in enumerate(self.limits):
            rounded = max(-MAX_INTEGER, min(floor(limit * total.scale), MAX_INTEGER))
            lines += [*total.facts(str(number)), f"limit({number},{rounded})."]
        return "\n".join(lines)

    def _network(self) -> Iterator[str]:
        network, number = self.problem.network, self.numbers
        yield from (f"{self._term(edge)}." for edge in network.edges)
        for at, (target, inputs) in enumerate(network.gates):
            yield from (f"declared({number[target]},{at},{number[u]},{s})." for u, s in inputs)
        yield f"length({min(self.settings.length or len(number), len(number))})."
        yield f"delay(0..{self.delays[-1]})."
        if self.settings.connected:
            yield "connected."

    def _experiments(self) -> Iterator[str]:
        number = self.numbers
        yield f"time(0..{self.setup.steps - 1})."
        yield from (f"readout({number[name]})." for name in self.setup.readouts)
        for at, cue in enumerate(self.setup.effects):
            yield from (f"stimulates({at},{number[name]})." for name in cue.stimulates)
            yield from (f"inhibits({at},{number[name]})." for name in cue.inhibits)
            yield from (f"activates({at},{number[name]})." for name in cue.activates)
            yield from (f"applied({e},{at})." for c, e in self.conditions.items() if c[at])

    def _program(self) -> Iterator[str]:
        if not self.linked:
            return
        yield f"variable(1..{self.linked})."
        yield from (f"stands_for({v},{self._term(gate)})." for gate, v in self.variables.items())
        for name, variables in zip(self.numbers, self.wiring.variables, strict=False):
            for condition, e in self.conditions.items():
                for time in range(self.setup.steps):
                    if v := variables[self.problem.plate.position(e, time)]:
                        yield f"stands_for({v},{self._term(Value(name, condition, time))})."
        for number, clause in enumerate(self._clauses):
            yield f"clause({number})."
            yield from (f"literal({number},{literal})." for literal in clause)

    def keeps_limits(self, model: clingo.Model) -> bool:
        """Whether a model keeps to the limits that were rounded. If not, rule out its like."""
        for total, limit in self._rounded_limits:
            value: Fraction | int = 0
            reasons = []
            for term, weight in total.exact.items():
                if not _is_input(term):
                    atom = clingo.Function("holds", [clingo.parse_term(term)])
                    reasons.append((atom, holds := model.contains(atom)))
                    value += weight * holds
            for gate in model.symbols(shown=True) if len(reasons) < len(total.exact) else ():
                reasons.append((gate, True))
                target, inputs = gate.arguments[0].number, _inputs(gate)
                value += sum(total.exact[f"input({u},{s},{d},{target})"] for u, s, d in inputs)
            if value > limit:
                model.context.add_nogood(reasons)
                return False
        return True

    @cached_property
    def _rounded_limits(self) -> list[tuple[_Total, Fraction | int]]:
        return [(total, limit) for total, limit in self.limits if total.is_rounded]

    def read(self, symbols: Sequence[clingo.Symbol]) -> Solution:
        """The variables of an answer's gates."""
        names, chosen = self.problem.network.nodes, set()
        for symbol in symbols:
            inputs = sorted(Input(memory(names[u], d), sign) for u, sign, d in _inputs(symbol))
            if (
                gate := Gate(names[symbol.arguments[0].number], tuple(inputs))
            ) not in self.variables:
                raise CheckError(f"its gate {gate} is not among the problem's candidates")
            chosen.add(self.variables[gate])
        return frozenset(chosen)


def _literals(total: Sum) -> list[tuple[str, Fraction | int]]:
    return [(f"literal({literal})", weight) for weight, literal in total.terms]


def _inputs(gate: clingo.Symbol) -> Iterator[tuple[int, int, int]]:
    """The source, sign and delay of each input of a `gate` atom."""
    rest = gate.arguments[1]
    while rest.arguments:
        source, sign, delay, rest = rest.arguments
        yield source.number, sign.number, delay.number
