"""How the variables and objectives of a learning problem's Program stand for its models."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

from logicfit.compiling.program import Builder, Count, Program, Solution, Sum
from logicfit.problem.checking import model_of, refusal, simulate, unmet
from logicfit.problem.knowledge import Fact
from logicfit.problem.objectives import Objectives
from logicfit.problem.problem import Problem
from logicfit.values.bits import members, unpack
from logicfit.values.model import Gate, Model
from logicfit.values.network import Edge


@dataclass(frozen=True, eq=False)
class Wiring:
    """The origin of a learning problem's Program. Variable i + 1 is candidate i.

    Attributes:
        variables: For each node and each bit of its vector, the variable of the node's state. 0
            where every model gives it the same value, which `Node.surely_on` has.
        uses: For each node and each of its inputs, the literal that is true where a gate has it.
        facts: The literal of each fact that the user's demands speak of.
        objectives: The error and the size as sums, and what the program minimizes.
    """

    problem: Problem
    variables: tuple[tuple[int, ...], ...]
    uses: tuple[tuple[int, ...], ...]
    facts: Mapping[Fact, int]
    objectives: Objectives

    @staticmethod
    def of(program: Program) -> Wiring:
        """The wiring of a learning problem's program."""
        assert isinstance(program.origin, Wiring)
        return program.origin

    @property
    def decisions(self) -> int:
        """The candidates decide all other variables."""
        return len(self.problem.candidates)

    @property
    def base(self) -> int:
        """The error where its sum is 0."""
        return self.objectives.base

    @property
    def unit(self) -> int:
        """The error that one unit of its sum adds."""
        return self.objectives.unit

    def error(self, cost: int, size: int = 0) -> int:
        """The error at these values of the objectives. The size matters only under a penalty."""
        return self.objectives.error_at(cost, size)

    def cost(self, error: int, size: int = 0) -> int:
        """The greatest value of the first objective that keeps within an error and a size."""
        return self.objectives.first_at(error, size)

    def gate(self, gate: Gate) -> int:
        """The variable of a candidate."""
        return self.problem.candidates.index(gate) + 1

    def edge(self, edge: Edge) -> list[int]:
        """The literals of which one is true where a model uses this edge: one for each delay."""
        names = self.problem.network.nodes
        source, target = names.index(edge.source), names.index(edge.target)
        return [
            self.uses[target][at]
            for link in self.problem.links
            if (link.source, link.target) == (source, target)
            for at in members(link.inputs)
            if self.problem.nodes[target].inputs[at][1] == edge.sign
        ]

    def selection(self, solution: Solution) -> int:
        """The candidates that a solution chooses."""
        count = self.decisions
        return sum(1 << variable - 1 for variable in solution if 0 < variable <= count)

    def model(self, solution: Solution) -> Model:
        """The model that a solution chooses."""
        return model_of(self.problem, self.selection(solution))

    def describe(self, solution: Solution) -> str:
        """A solution's error, size and gates."""
        problem, selection = self.problem, self.selection(solution)
        error = problem.reported(problem.costs.error(simulate(problem, selection)))
        gates = ", ".join(map(str, self.model(solution))) or "no gates"
        return f"error {error}, size {problem.reported_size(problem.size(selection))} ({gates})"

    def counts(self, total: Sum) -> tuple[Sequence[Count], Sequence[tuple[int, int]]]:
        """The multiple of the size in a sum as counts, and the rest of the sum."""
        from logicfit.problem.size_counts import size_counts

        return size_counts(total, self.problem, self.uses)

    def imply(self, builder: Builder, check: Callable[[], None]) -> None:
        """Add the difference constraints."""
        from logicfit.problem.differences import add_differences

        add_differences(builder, self.problem, self.variables, self.uses, check)

    def complete(self, answer: Solution) -> Solution:
        """The chosen gates' variables, with those of the states and facts that follow from them.

        Raises:
            CheckError: The gates are not a model, or they fail to meet a demand. A demand that the
                program holds as a bound is left to the search, which may have relaxed that bound.
        """
        return self.solution(self.selection(answer))

    def solution(self, selection: int) -> Solution:
        """The same for a selection of candidates."""
        problem, vectors = self.problem, simulate(self.problem, selection)
        for demand in unmet(problem, selection):
            if problem.knowledge.is_clausal(demand):
                raise refusal(problem, selection, demand)
        true = {number + 1 for number in members(selection)}
        for states, vector in zip(self.variables, vectors, strict=True):
            if vector:
                true.update(compress(states, unpack(vector, len(states))))
        for fact, literal in self.facts.items():
            if fact.holds(selection, vectors) == (literal > 0):
                true.add(abs(literal))
        true.discard(0)
        return frozenset(true)
