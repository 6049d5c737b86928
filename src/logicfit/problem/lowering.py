"""Lower a Problem to a Program, once for all backends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import gcd, inf

from logicfit.compiling.program import Arc, Builder, Program, Sum
from logicfit.errors import InputError
from logicfit.problem import presolve
from logicfit.problem.covers import Alike, Covers
from logicfit.problem.presolve import OFF, ON
from logicfit.problem.problem import Node, Problem
from logicfit.problem.wiring import Wiring
from logicfit.values.bits import members

MAX_CLAUSES = 20_000_000
_OPEN = 2


class TooLarge(Exception):
    """The program would have more clauses than its caller has time for."""


def lower(problem: Problem, most: float = inf) -> Program:
    """The Program whose solutions are the problem's trimmed models, ranked by error, then size.

    A model is *trimmed* if every gate has a path to a readout. Trimming keeps a model's error and
    does not add to its size. The shown variables are the states, so enumeration gives one model
    for each *group*: the models that, once trimmed, give every node the same vector.

    Raises:
        InputError: It would pass `MAX_CLAUSES`.
        TooLarge: It would have more than about `most` clauses.
    """
    builder = Builder(len(problem.candidates))
    nodes, numbers = problem.nodes, presolve.states(problem)
    covers = [Covers(builder, node) for node in nodes]
    sorts = [_sort_states(node, own, numbers) for node, own in zip(nodes, numbers, strict=True)]
    _refuse_too_large(covers, sorts, most)
    for cover in covers:
        cover.forbid_redundancy()
    inputs_used = [_inputs_used(builder, node) for node in nodes]
    uses = _uses(builder, problem, inputs_used)
    _forbid_cycles(builder, problem, uses)
    _connect(builder, problem, uses)

    variables = []
    for cover, own, alikes in zip(covers, numbers, sorts, strict=True):
        # A state whose inputs are all constant is an entry of the truth table.
        table = {OFF: 0, ON: 0} | {
            own[condition]: builder.variable() if alike.open else cover[alike.true]
            for alike in alikes
            for condition in alike.conditions
        }
        variables.append(tuple(map(table.__getitem__, own)))
    for node, cover, states, alikes in zip(nodes, covers, variables, sorts, strict=True):
        for alike in alikes:
            if alike.open:
                rows = [states, *(variables[node.inputs[at][0]] for at in alike.open)]
                first, *sources = (list(map(row.__getitem__, alike.conditions)) for row in rows)
                cover.tie(alike, first, sources)

    return _ranked(builder, problem, variables, inputs_used)


def outline(problem: Problem) -> Program:
    """A Program that scores models as `lower`'s does. It costs little, and no solver can use it."""
    builder = Builder(len(problem.candidates), clauses=[()])
    variables = []
    for own in presolve.states(problem):
        table = {state: builder.variable() if state > ON else 0 for state in sorted(set(own))}
        variables.append(tuple(map(table.__getitem__, own)))
    return _ranked(builder, problem, variables, ())


def _ranked(
    builder: Builder,
    problem: Problem,
    variables: Sequence[tuple[int, ...]],
    uses: Sequence[tuple[int, ...]],
) -> Program:
    error, base, unit = _error(problem, variables)
    size = Sum(tuple((len(g.inputs), number) for number, g in enumerate(problem.candidates, 1)))
    shown = sorted(set().union(*variables) - {0})
    return builder.build(
        (error, size), shown, Wiring(problem, tuple(variables), tuple(uses), base, unit)
    )


def _sort_states(node: Node, own: Sequence[int], numbers: Sequence[Sequence[int]]) -> list[Alike]:
    """A node's states, sorted by which of its inputs are constant in them."""
    examples = [
        condition for state, condition in {s: c for c, s in enumerate(own)}.items() if state > ON
    ]
    kinds = [
        [state if state <= ON else _OPEN for state in map(numbers[source].__getitem__, examples)]
        for source, _ in node.inputs
    ]
    conditions: dict[tuple[int, ...], list[int]] = {}
    for row in zip(examples, *kinds, strict=True):
        conditions.setdefault(row[1:], []).append(row[0])
    true = [ON if sign > 0 else OFF for _, sign in node.inputs]
    return [
        Alike(
            sum([1 << at for at, kind in enumerate(pattern) if kind == true[at]]),
            [at for at, kind in enumerate(pattern) if kind == _OPEN],
            some,
        )
        for pattern, some in conditions.items()
    ]


def _refuse_too_large(
    covers: Sequence[Covers], sorts: Sequence[Sequence[Alike]], most: float
) -> None:
    sizes = [sum(map(c.clauses_for, alikes)) for c, alikes in zip(covers, sorts, strict=True)]
    if sum(sizes) > MAX_CLAUSES:
        worst = covers[sizes.index(max(sizes))].node
        raise InputError(
            f"the problem needs about {sum(sizes):,} clauses, and the limit is {MAX_CLAUSES:,}."
            f" The most are for {worst.name}, which has {len(worst.inputs)} inputs. Use a small"
            " --length, a smaller network or fewer conditions"
        )
    if sum(sizes) > most:
        raise TooLarge


def _inputs_used(builder: Builder, node: Node) -> tuple[int, ...]:
    """For each input of a node, the literal that is true where one of its gates has that input."""
    having: list[list[int]] = [[] for _ in node.inputs]
    for inputs, number in node.gates.items():
        for at in members(inputs):
            having[at].append(number + 1)
    return tuple(map(builder.any_of, having))


def _uses(
    builder: Builder, problem: Problem, inputs_used: Sequence[Sequence[int]]
) -> Callable[[int, int], int]:
    """Makes the literal that is true where a source is an input of some gate on a target."""

    @cache
    def uses(source: int, target: int) -> int:
        inputs = zip(problem.nodes[target].inputs, inputs_used[target], strict=True)
        return builder.any_of([used for (other, _), used in inputs if other == source])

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


def _error(problem: Problem, variables: Sequence[Sequence[int]]) -> tuple[Sum, int, int]:
    """The error as base + unit * sum. A state's weight is its conditions' total: noise cancels."""
    costs = problem.costs
    total, constant = Sum.of(
        term
        for number, weights in costs.weights.items()
        for term in zip(weights, variables[number], strict=True)
        if term[1]
    )
    common = gcd(*(weight for weight, _ in total.terms)) or 1
    base = costs.error([node.forced or 0 for node in problem.nodes]) + costs.factor * constant
    reduced = Sum(tuple((weight // common, literal) for weight, literal in total.terms))
    return reduced, base, costs.factor * common
