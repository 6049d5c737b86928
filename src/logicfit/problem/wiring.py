"""Reading a solver's answer to a learning problem as a model, and checking that model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, permutations

from logicfit.compiling.program import Builder, Program
from logicfit.errors import CheckError, InputError
from logicfit.problem.problem import Problem
from logicfit.values.bits import members, unpack
from logicfit.values.model import Model


@dataclass(frozen=True, eq=False)
class Wiring:
    """How a Program's variables and first objective stand for the parts of a Problem.

    Attributes:
        variables: For each node and each condition, the variable of the node's state. 0 where
            the node is a stimulus, or is off in every model.
        uses: For each node and each of its inputs, the literal that is true where a gate has it.
        base: The error where the first objective is 0.
        unit: The error that one unit of the first objective adds.
    """

    problem: Problem
    variables: tuple[tuple[int, ...], ...]
    uses: tuple[tuple[int, ...], ...]
    base: int
    unit: int

    @staticmethod
    def of(program: Program) -> Wiring:
        """The wiring of a learning problem's program."""
        assert isinstance(program.origin, Wiring)
        return program.origin

    @property
    def decisions(self) -> int:
        """Variable i + 1 is candidate i, and the candidates decide all other variables."""
        return len(self.problem.candidates)

    def describe(self, solution: frozenset[int]) -> str:
        """A solution's error, size and gates."""
        problem, selection = self.problem, self.selection(solution)
        model = Model(frozenset(problem.candidates[number] for number in members(selection)))
        error = problem.reported(problem.costs.error(simulate(problem, selection)))
        return f"error {error}, size {model.size} ({', '.join(map(str, model)) or 'no gates'})"

    def imply(self, builder: Builder, check: Callable[[], None]) -> None:
        """Add the difference constraints."""
        from logicfit.problem.differences import add_differences

        add_differences(builder, self.problem, self.variables, self.uses, check)

    def error(self, cost: int) -> int:
        """The error that a value of the first objective stands for."""
        return self.base + self.unit * cost

    def cost(self, error: int) -> int:
        """The greatest value of the first objective that keeps within an error."""
        return (error - self.base) // self.unit

    def selection(self, solution: frozenset[int]) -> int:
        """The candidates that a solution chooses."""
        count = len(self.problem.candidates)
        return sum(1 << variable - 1 for variable in solution if 0 < variable <= count)

    def complete(self, solution: frozenset[int]) -> frozenset[int]:
        """The chosen gates' variables, with those of the states that simulation finds on.

        Raises:
            CheckError: The gates are not a model.
        """
        return self.solution(self.selection(solution))

    def solution(self, selection: int) -> frozenset[int]:
        """The same for a selection of candidates."""
        true = {number + 1 for number in members(selection)}
        for states, vector in zip(self.variables, simulate(self.problem, selection), strict=True):
            if vector:
                true.update(compress(states, unpack(vector, len(states))))
        true.discard(0)
        return frozenset(true)


# A solution is simulated to check it, and then again to find its group.
@lru_cache(maxsize=1)
def simulate(problem: Problem, selection: int) -> tuple[int, ...]:
    """The vector of each node under the selected candidates.

    Raises:
        CheckError: They are not a model.
    """
    model = Model(frozenset(problem.candidates[number] for number in members(selection)))
    _check(problem, model)
    values = problem.plate.values(model)
    return tuple([values.get(name, 0) for name in problem.network.nodes])


def _check(problem: Problem, model: Model) -> None:
    try:
        rules = model.rules
    except InputError as cycle:
        raise CheckError(f"{cycle}, in {model!r}") from None
    for gates in rules.values():
        for small, large in permutations(gates, 2):
            if set(small.inputs) < set(large.inputs):
                raise CheckError(f"{small} makes {large} redundant, in {model!r}")
    if problem.settings.connected:
        setup = problem.dataset.setup
        used = {source for gate in model.gates for source, _ in gate.inputs}
        if loose := (used - {*rules, *setup.stimuli}) | (rules.keys() - used - {*setup.readouts}):
            raise CheckError(f"{min(loose)} is not connected, in {model!r}")
