"""Lower a Problem to a Program, once for all backends.

Besides a variable for each candidate and each state, a node has *covers*. The cover of a set of
its inputs is true where a chosen gate lies inside the set, so the covers are the node's truth
table. Clauses that read that table directly need no variable per gate and state, and carry what
one condition shows about the table straight to every other condition.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress
from math import gcd

from logicfit.compiling import presolve
from logicfit.compiling.presolve import ON
from logicfit.compiling.problem import Node, Problem, just_below
from logicfit.compiling.program import Arc, Builder, Clause, Program, Sum
from logicfit.compiling.wiring import Wiring
from logicfit.values.bits import members, unpack


def lower(problem: Problem) -> Program:
    """The Program whose solutions are the problem's trimmed models, ranked by error, then size.

    A model is *trimmed* if every gate has a path to a readout. Trimming keeps a model's error and
    does not add to its size. The shown variables are the states, so enumeration gives one model
    for each *group*: the models that, once trimmed, give every node the same vector.
    """
    builder = Builder(len(problem.candidates))
    nodes, numbers = problem.nodes, presolve.states(problem)
    covers = [_Covers(builder, node) for node in nodes]
    for node, cover in zip(nodes, covers, strict=True):
        builder.clauses += [
            (-number - 1, -cover[smaller])
            for inputs, number in node.gates.items()
            for smaller in just_below(node, inputs)
        ]
    uses = _uses(builder, problem)
    _forbid_cycles(builder, problem, uses)
    _connect(builder, problem, uses)

    variables: list[dict[int, int]] = [{} for _ in nodes]
    states: list[list[tuple[int, int]]] = [[] for _ in nodes]
    pending = []
    for number, node in enumerate(nodes):
        for state, conditions in _conditions(numbers[number]).items():
            true, unknown = _inputs(node, numbers, conditions.bit_length() - 1)
            # A state whose inputs are all constant is an entry of the truth table.
            variable = builder.variable() if unknown else covers[number][true]
            variables[number][state] = variable
            states[number].append((variable, conditions))
            if unknown:
                pending.append((number, variable, true, unknown))
    for number, variable, true, unknown in pending:
        literals = [(bit, sign * variables[source][state]) for bit, sign, source, state in unknown]
        covers[number].tie(variable, true, literals)

    error, base, unit = _error(problem, states)
    size = Sum(tuple((len(g.inputs), number) for number, g in enumerate(problem.candidates, 1)))
    shown = {variable for own in states for variable, _ in own}
    wiring = Wiring(problem, tuple(map(tuple, states)), base, unit)
    return builder.build((error, size), sorted(shown), wiring)


def _conditions(numbers: Sequence[int]) -> dict[int, int]:
    """The vector of conditions of each state that is not a constant."""
    vectors: dict[int, int] = {}
    for condition, state in enumerate(numbers):
        if state > ON:
            vectors[state] = vectors.get(state, 0) | 1 << condition
    return vectors


def _inputs(
    node: Node, numbers: Sequence[Sequence[int]], condition: int
) -> tuple[int, list[tuple[int, int, int, int]]]:
    """In one condition: the inputs sure to be true, and (bit, sign, source, state) of the open."""
    true, unknown = 0, []
    for position, (source, sign) in enumerate(node.inputs):
        state = numbers[source][condition]
        if state > ON:
            unknown.append((1 << position, sign, source, state))
        elif (state == ON) == (sign > 0):
            true |= 1 << position
    return true, unknown


class _Covers(dict[int, int]):
    """One node's truth table: the cover variable of each set of inputs, made on first use."""

    def __init__(self, builder: Builder, node: Node) -> None:
        self.builder, self.node = builder, node

    def __missing__(self, inputs: int) -> int:
        gates = self.node.gates
        literals = [self[smaller] for smaller in just_below(self.node, inputs)]
        if inputs in gates:
            literals.append(gates[inputs] + 1)
        self[inputs] = self.builder.any_of(literals)
        return self[inputs]

    def tie(self, state: int, true: int, literals: list[tuple[int, int]]) -> None:
        """Make a state equal the node's rule, given the true inputs and the open ones' literals."""
        if 1 << len(literals) > 4 * len(self.node.gates):
            self._tie_by_gates(state, true, literals)
            return
        # On: the cover of some true inputs holds. Off: the cover of all but some false ones fails.
        on: list[tuple[int, Clause]] = [(true, (state,))]
        off: list[tuple[int, Clause]] = [(true + sum(bit for bit, _ in literals), (-state,))]
        previous = 0
        for bit, literal in literals:
            if literal == -previous:
                # The second sign of one source: exactly one of the two inputs is true.
                on += [(inputs | bit, (*clause, -literal)) for inputs, clause in on[: len(on) // 2]]
                half = len(off) // 2
                off[:half] = [(inputs ^ bit, (*clause, literal)) for inputs, clause in off[:half]]
            else:
                on += [(inputs | bit, (*clause, -literal)) for inputs, clause in on]
                off += [(inputs ^ bit, (*clause, literal)) for inputs, clause in off]
            previous = literal
        clauses = self.builder.clauses
        clauses += [(*clause, -self[inputs]) for inputs, clause in on if inputs]
        clauses += [(*clause, self[inputs]) if inputs else clause for inputs, clause in off]

    def _tie_by_gates(self, state: int, true: int, literals: list[tuple[int, int]]) -> None:
        """The same with a variable per gate, where `length` leaves far fewer gates than covers."""
        literal = dict(literals)
        possible = true + sum(literal)
        firing = [
            self.builder.all_of([number + 1, *(literal[1 << p] for p in members(inputs & ~true))])
            for inputs, number in self.node.gates.items()
            if not inputs & ~possible
        ]
        self.builder.clauses += [(-state, *firing), *((state, -fires) for fires in firing)]


def _uses(builder: Builder, problem: Problem) -> Callable[[int, int], int]:
    """Makes the literal that is true where a source is an input of some gate on a target."""

    @cache
    def uses(source: int, target: int) -> int:
        node = problem.nodes[target]
        bits = sum(1 << at for at, (other, _) in enumerate(node.inputs) if other == source)
        return builder.any_of([n + 1 for inputs, n in node.gates.items() if inputs & bits])

    return uses


def _forbid_cycles(builder: Builder, problem: Problem, uses: Callable[[int, int], int]) -> None:
    for component in problem.components:
        inside = set(component)
        for target in component:
            for source in sorted(inside.intersection(dict(problem.nodes[target].inputs))):
                builder.arcs.append(Arc(uses(source, target), source, target))


def _connect(builder: Builder, problem: Problem, uses: Callable[[int, int], int]) -> None:
    """A node with a gate is a readout or in use. If `connected`, one in use has a gate too."""
    targets: list[list[int]] = [[] for _ in problem.nodes]
    for target, node in enumerate(problem.nodes):
        for source in dict(node.inputs):
            targets[source].append(target)
    connected = problem.settings.connected
    for source, node in enumerate(problem.nodes):
        if node.forced is None and (connected or not node.readout):
            driven = builder.any_of([number + 1 for number in node.gates.values()])
            used = [uses(source, target) for target in targets[source]]
            if connected:
                builder.clauses += [(-use, driven) for use in used]
            if not node.readout:
                builder.clauses.append((-driven, *used))


def _error(problem: Problem, states: Sequence[Sequence[tuple[int, int]]]) -> tuple[Sum, int, int]:
    """The error as base + unit * sum. A state's weight is its conditions' total: noise cancels."""
    costs, width = problem.costs, len(problem.conditions)
    total, constant = Sum.of(
        (sum(compress(weights, unpack(conditions, width))), variable)
        for number, weights in costs.weights.items()
        for variable, conditions in states[number]
    )
    common = gcd(*(weight for weight, _ in total.terms)) or 1
    base = costs.error([node.forced or 0 for node in problem.nodes]) + costs.factor * constant
    reduced = Sum(tuple((weight // common, literal) for weight, literal in total.terms))
    return reduced, base, costs.factor * common
