"""Lower a Problem to a Program, once for all backends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from logicfit.compiling.cnf import formulated
from logicfit.compiling.formulation import Formulation
from logicfit.compiling.program import Bound, Builder, Program
from logicfit.errors import InputError
from logicfit.problem import acyclicity, connectedness, presolve, redundancy
from logicfit.problem.candidates import advice_on_length
from logicfit.problem.covers import Alike, Covers
from logicfit.problem.knowledge import Fact, Has
from logicfit.problem.nodes import Link, Node
from logicfit.problem.objectives import objectives_of
from logicfit.problem.presolve import OFF, ON
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.values.bits import members

MAX_CLAUSES = 20_000_000
_OPEN = 2


class TooManyClauses(InputError):
    """The program would be past the limit."""


def lower(problem: Problem, watch: Callable[[int], None] = lambda clauses: None) -> Program:
    """The Program whose solutions are the problem's trimmed models, ranked as `Problem.rank` does.

    Trimming keeps a model's error and does not add to its size. The shown variables are the states
    and the facts that the user's demands speak of, so enumeration gives one model for each *group*:
    the models that, once trimmed, agree on those.

    Args:
        watch: Called often with about how many clauses the program will have, or with 0 until
            that is known. It may raise to stop the work.

    Raises:
        TooManyClauses: It would pass `MAX_CLAUSES`.
    """
    builder, formulation = (
        Builder(len(problem.candidates)),
        Formulation.of(problem.settings.formulation),
    )
    nodes, numbers = problem.nodes[: len(problem.network.nodes)], presolve.states(problem)
    covers = [Covers(builder, node, formulation.rules) for node in nodes]
    sorts = []
    for node, own in zip(nodes, numbers, strict=False):
        watch(0)
        sorts.append(_sort_states(node, own, numbers))
    clauses = _count_clauses(covers, sorts, problem.settings.length)
    for node, cover in zip(nodes, covers, strict=True):
        watch(clauses)
        builder.clauses += redundancy.clauses(node.gates, cover.__getitem__)
    uses = tuple(_inputs_used(builder, node) for node in problem.nodes)
    _constrain_links(builder, problem, uses)

    variables = _state_variables(builder, problem, covers, sorts, numbers)
    for node, cover, states, alikes in zip(nodes, covers, variables, sorts, strict=False):
        for alike in alikes:
            if alike.open:
                watch(clauses)
                rows = [states, *(variables[node.inputs[at][0]] for at in alike.open)]
                first, *sources = (list(map(row.__getitem__, alike.conditions)) for row in rows)
                cover.tie(alike, first, sources)

    return formulated(_finished(builder, problem, variables, uses), formulation)


def lower_for_direct(problem: Problem) -> Program:
    """The Program for a backend that encodes by itself what a model is and what it predicts.

    It has the variables of the gates and the states, the objectives and the user's demands. The
    shown variables are the gates, so enumeration lists every model.
    """
    builder = Builder(len(problem.candidates))
    variables = []
    for own in presolve.states(problem):
        table = {state: builder.variable() if state > ON else 0 for state in sorted(set(own))}
        variables.append(tuple(map(table.__getitem__, own)))
    uses = tuple(_inputs_used(builder, node) for node in problem.nodes)
    program = _finished(builder, problem, tuple(variables), uses)
    return replace(program, shown=tuple(range(1, len(problem.candidates) + 1)))


def _finished(
    builder: Builder,
    problem: Problem,
    variables: tuple[tuple[int, ...], ...],
    uses: tuple[tuple[int, ...], ...],
) -> Program:
    """The program, once the objectives and the user's demands are added."""
    objectives = objectives_of(problem, variables)
    facts = {fact: _literal(builder, problem, fact, variables) for fact in problem.knowledge.facts}
    wiring = Wiring(problem, variables, uses, facts, objectives)
    _constrain_knowledge(builder, wiring)
    states = variables[: len(problem.network.nodes)]
    shown = sorted(set(map(abs, facts.values())).union(*states) - {0})
    return builder.build((objectives.first, objectives.size), shown, wiring)


def _state_variables(
    builder: Builder,
    problem: Problem,
    covers: Sequence[Covers],
    sorts: Sequence[Sequence[Alike]],
    numbers: Sequence[Sequence[int]],
) -> tuple[tuple[int, ...], ...]:
    """For each node and each bit of its vector, the variable of its state, or 0 for a constant."""
    variables = []
    for cover, own, alikes in zip(covers, numbers, sorts, strict=False):
        # A state whose inputs are all constant is an entry of the truth table.
        table = {OFF: 0, ON: 0} | {
            own[condition]: builder.variable() if alike.open else cover[alike.true]
            for alike in alikes
            for condition in alike.conditions
        }
        variables.append(tuple(map(table.__getitem__, own)))
    made = {frozenset[int](): 0}
    for node, own in zip(problem.nodes, numbers, strict=True):
        if node.memory:
            remembered, delay = node.memory
            row = _memory_variables(builder, problem, variables[remembered], delay, made)
            variables.append(
                tuple(v if state > ON else 0 for v, state in zip(row, own, strict=True))
            )
    return tuple(variables)


def _memory_variables(
    builder: Builder,
    problem: Problem,
    source: Sequence[int],
    delay: int,
    made: dict[frozenset[int], int],
) -> list[int]:
    """A memory's variables. Each builds on that of the time before, so that it implies the next.

    Args:
        source: The variables of the node that it remembers.
        made: The OR of each set of variables so far, which memories of other delays share.
    """
    conditions = problem.plate.conditions
    row: list[int] = []
    for position, earlier in enumerate(presolve.remembered(problem, source, delay)):
        if earlier not in made:
            parts = row[position - conditions], source[position - delay * conditions]
            made[earlier] = builder.any_of([part for part in parts if part])
        row.append(made[earlier])
    return row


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


def _count_clauses(covers: Sequence[Covers], sorts: Sequence[Sequence[Alike]], length: int) -> int:
    """About how many clauses the states take. Past the limit, the problem is refused."""
    counts = [sum(map(c.clauses_for, alikes)) for c, alikes in zip(covers, sorts, strict=True)]
    if sum(counts) > MAX_CLAUSES:
        worst = covers[counts.index(max(counts))].node
        raise TooManyClauses(
            f"the problem needs about {sum(counts):,} clauses, and the limit is {MAX_CLAUSES:,}."
            f" The most are for {worst.name}, which has {len(worst.inputs)} inputs."
            f" {advice_on_length(length)}"
        )
    return sum(counts)


def _inputs_used(builder: Builder, node: Node) -> tuple[int, ...]:
    """For each input of a node, the literal that is true where one of its gates has that input."""
    having: list[list[int]] = [[] for _ in node.inputs]
    for inputs, number in node.gates.items():
        for at in members(inputs):
            having[at].append(number + 1)
    return tuple(map(builder.any_of, having))


def _constrain_links(builder: Builder, problem: Problem, uses: Sequence[Sequence[int]]) -> None:
    """Add the rules that speak of which node reads which."""

    @cache
    def any_used(target: int, inputs: int) -> int:
        return builder.any_of([uses[target][at] for at in members(inputs)])

    def in_use(link: Link) -> int:
        return any_used(link.target, link.inputs)

    acyclicity.constrain(builder, problem.arcs, in_use)
    connectedness.constrain(builder, problem, in_use)


def _literal(
    builder: Builder, problem: Problem, fact: Fact, variables: Sequence[Sequence[int]]
) -> int:
    if isinstance(fact, Has):
        return builder.any_of([number + 1 for number in members(fact.gates)])
    if variable := variables[fact.node][fact.position]:
        return variable
    false = builder.any_of([])
    return -false if problem.nodes[fact.node].surely_on >> fact.position & 1 else false


def _constrain_knowledge(builder: Builder, wiring: Wiring) -> None:
    knowledge = wiring.problem.knowledge
    builder.clauses += [(-number - 1,) for number in members(knowledge.forbidden)]
    for limit in knowledge.limits.values():
        terms = [(weight, wiring.facts[fact]) for weight, fact in limit.terms]
        if limit.is_clause:
            builder.clauses.append(tuple(-one if weight > 0 else one for weight, one in terms))
        else:
            builder.at_most(terms, limit.most)
    if knowledge.max_size is not None:
        builder.bounds.append(Bound(wiring.objectives.size, knowledge.max_size))
