"""The search for strategies as a Program, which grows by one model and scenario at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from logicfit.compiling.program import Builder, Program, Solution, Sum
from logicfit.formats.scenarios import Scenario
from logicfit.values.model import Gate
from logicfit.workflows.control.circuits import real_node
from logicfit.workflows.control.ensemble import Fact, facts, stages, upstream


class StrategyProgram:
    """One variable for each value that can be forced, and formulas that derive the goals from them.

    Equal parts of formulas are built once, so a model adds only what sets it apart.
    """

    def __init__(self, options: Iterable[Fact], size: int, samples: int) -> None:
        self._builder = builder = Builder()
        self._forces = {fact: builder.variable() for fact in sorted(options)}
        self._true = builder.variable()
        self._ands: dict[frozenset[int], int] = {}
        builder.clauses.append((self._true,))
        for (node, sign), variable in self._forces.items():
            if sign > 0 and (node, -1) in self._forces:
                builder.clauses.append((-variable, -self._forces[node, -1]))
        self._size = Sum(tuple((1, variable) for variable in self._forces.values()))
        if size:
            builder.at_most(self._size.terms, size)
        self._given_up = [builder.variable() for _ in range(samples)]

    def require(self, gates: Sequence[Gate], scenario: Scenario, sample: int) -> None:
        """Ask that a model reach the goals of a scenario, unless its sample is given up."""
        held = dict(facts(scenario.constraints))
        gates = [gate for gate in gates if real_node(gate.target) not in held]
        useful = upstream(gates, [scenario])
        rules: dict[str, list[Gate]] = {}
        for gate in gates:
            rules.setdefault(gate.target, []).append(gate)
        known: dict[Fact, int] = {}
        for name, sign in sorted(useful):
            given = self._true if held.get(real_node(name)) == sign else -self._true
            known[name, sign] = self._unless_forced((name, sign), given)
        for nodes, _ in stages(gates):
            # Around a cycle, each pass that decides anything decides one more node for good.
            for node in nodes * len(nodes):
                for fact in (node, 1), (node, -1):
                    if node in rules and fact in useful:
                        derived = self._derived(rules[node], fact[1], known)
                        known[fact] = self._unless_forced(fact, derived)
        given_up = self._given_up[sample]
        self._builder.clauses += [(known[goal], given_up) for goal in facts(scenario.goals)]

    def exclude(self, strategy: Collection[Fact]) -> None:
        """Rule out a strategy and all that contain it."""
        self._builder.clauses.append(tuple(-self._forces[fact] for fact in strategy))

    def build(self, needed: int) -> Program:
        """The program for the strategies that work in at least so many samples."""
        program = self._builder.build([self._size], self._forces.values())
        if spare := len(self._given_up) - needed:
            return program.bounding(Sum(tuple((1, one) for one in self._given_up)), spare)
        return replace(program, clauses=(*program.clauses, *((-one,) for one in self._given_up)))

    def strategy(self, solution: Solution) -> tuple[Fact, ...]:
        return tuple(fact for fact, variable in self._forces.items() if variable in solution)

    def _derived(self, gates: Sequence[Gate], sign: int, known: Mapping[Fact, int]) -> int:
        """On is an OR of ANDs of inputs. Off is an AND of ORs of their opposites."""
        terms = [self._and(sign * known[u, sign * s] for u, s in gate.inputs) for gate in gates]
        return -sign * self._and(-term for term in terms)

    def _unless_forced(self, fact: Fact, derived: int) -> int:
        node, sign = real_node(fact[0]), fact[1]
        same, opposite = (self._forces.get((node, s), -self._true) for s in (sign, -sign))
        return -self._and([-same, -self._and([-opposite, derived])])

    def _and(self, literals: Iterable[int]) -> int:
        operands = frozenset(literals) - {self._true}
        if -self._true in operands:
            return -self._true
        if operands and operands not in self._ands:
            self._ands[operands] = self._builder.all_of(sorted(operands))
        return self._ands.get(operands, self._true)
