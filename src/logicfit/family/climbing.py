"""Local search, so that a search which runs out of time still ends with a good model.

It proves nothing and never steers the solver. Conditions are independent, so two simulations
below a node, with the node all on and all off, give what switching it on costs in each condition.
The node then takes the best rule for those costs. A node that nothing uses has no costs, and takes
a random rule for its targets to try. To leave a local optimum, the nodes of a path get random
rules and their neighbours adapt; the change is undone if the objective has risen.

A delayed input would tie the times of a condition to each other, so gates with one are not tried.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from heapq import nsmallest
from itertools import chain, islice, pairwise
from operator import and_
from random import Random

from logicfit.family.slices import Sliced
from logicfit.problem.checking import model_of
from logicfit.problem.connectedness import trim
from logicfit.problem.problem import Node, Problem
from logicfit.problem.redundancy import irredundant
from logicfit.values.bits import members, pack
from logicfit.values.model import Gate, any_fires

_MOST_GATES = 256
"""How many of a node's candidates to try, smallest first."""
_DIGITS = 12
"""Weights are cut to this many binary digits, which is all that a guess needs."""


def climb(problem: Problem, seed: int, start: Callable[[], int]) -> Iterator[int | None]:
    """Forever yield None after each small step, and a trimmed model after each pass.

    `start` gives the best selection known from anywhere. A new one replaces the climb's own.
    """
    random, climber = Random(seed), _Climber(problem)
    known = swept = own = None
    while True:
        if (best := start()) not in (known, swept, own):
            climber.adopt(best)
        known = best
        for node in chain.from_iterable(problem.components):
            climber.improve(node, random)
            yield None
        yield (swept := climber.selection())
        for node in climber.worst(random):
            climber.kick(node, random)
            yield None
        yield (own := climber.selection())


class _Climber:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.nodes = problem, problem.nodes
        self.numbers = {node.name: number for number, node in enumerate(self.nodes)}
        self.rules: list[list[int]] = [[] for _ in self.nodes]
        self.users: list[set[int]] = [set() for _ in self.nodes]
        self.vectors = {node.name: node.surely_on for node in self.nodes}
        self._undo: list[tuple[int, list[int]]] = []
        self._gates_tried = [self._permitted(node) for node in self.nodes]
        exact = problem.costs.weights
        largest = max(map(abs, chain(*exact.values())), default=0)
        shift = max(0, largest.bit_length() - _DIGITS)
        weights = {node: [weight >> shift for weight in row] for node, row in exact.items()}
        digits = _DIGITS + len(weights).bit_length() + 1
        # What it costs, in each condition, to switch a readout on, and to switch it off.
        self._on = {node: Sliced.of(row, digits) for node, row in weights.items()}
        self._off = {node: Sliced.of([-w for w in row], digits) for node, row in weights.items()}
        self._free = Sliced.of((), digits)
        self._least = {node: sum(w for w in row if w < 0) for node, row in weights.items()}
        # The charge for a unit of size is the penalty, and a little more to settle ties.
        penalty = min(Fraction(problem.price, problem.costs.factor << shift), Fraction(1 << 64))
        self._charge = float(penalty + problem.size_unit / 1000)

    def adopt(self, selection: int) -> None:
        """Go on from another model, unless it has a delayed input."""
        if any(one.delay for one in chain(*(g.inputs for g in model_of(self.problem, selection)))):
            return
        for number in range(len(self.nodes)):
            self._set(number, [])
        for number, node in enumerate(self.nodes):
            self._set(number, [gate for gate in node.gates.values() if selection >> gate & 1])

    def selection(self) -> int:
        """The present model, trimmed."""
        return trim(self.problem, sum(1 << number for rule in self.rules for number in rule))

    def worst(self, random: Random) -> list[int]:
        """Some readouts, each as likely as it is far from its best possible error."""
        gaps = [self._error(node) - least + 1e-6 for node, least in self._least.items()]
        return random.choices(list(self._on), [gap**2 for gap in gaps], k=len(gaps) // 8 + 1)

    def kick(self, number: int, random: Random) -> None:
        path = [number]
        while self.nodes[path[-1]].inputs and (len(path) < 2 or random.random() < 0.7):
            path.append(random.choice(self.nodes[path[-1]].inputs)[0])
        self._undo.clear()
        before = self._objective()
        # From the source down, since in a connected model a node needs a rule before it is used.
        for target, source in reversed(list(pairwise(path))):
            node = self.nodes[target]
            using = sum(1 << at for at, (other, _) in enumerate(node.inputs) if other == source)
            gates = [
                inputs for inputs in self._usable(target, self._below(target)) if inputs & using
            ]
            if gates:
                self._set(target, [node.gates[random.choice(gates[: len(node.inputs)])]])
        others = {user for node in path for user in self.users[node]}.difference(path)
        for neighbour in [*path[::-1], *others, *path[::-1]]:
            self.improve(neighbour, random)
        if self._objective() > before:
            for changed, rule in self._undo[::-1]:
                self._set(changed, rule)

    def improve(self, number: int, random: Random) -> None:
        node, below = self.nodes[number], self._below(number)
        if not (gates := self._usable(number, below)):
            return
        costs = self._costs(number, below)
        if costs == self._free:
            if not node.readout:
                small = gates[: len(node.inputs) * random.randint(1, 2)]
                drawn = irredundant(random.choices(small, k=random.randint(1, 2)))
                self._set(number, [node.gates[inputs] for inputs in drawn])
            return
        fires = self._firing(node, gates)
        charges = [self._charged([node.gates[inputs]]) for inputs in gates]
        now = costs.total(self.vectors[node.name]) + self._charged(self.rules[number])
        chosen: list[int] = []
        total, off = 0.0, node.allowed
        while True:
            changes = (costs.total(f & off) + c for f, c in zip(fires, charges, strict=True))
            # The best gate alone is not always the best one to begin with.
            good = nsmallest(1 if chosen else 3, ((c, at) for at, c in enumerate(changes) if c < 0))
            if not good:
                break
            change, best = random.choice(good)
            chosen.append(gates[best])
            total, off = total + change, off & ~fires[best]
        if total < now and (chosen or not self._needs_gate(number)):
            self._set(number, [node.gates[inputs] for inputs in irredundant(chosen)])

    def _usable(self, number: int, below: dict[int, None]) -> list[int]:
        """The gates to try. A source below the node would close a cycle."""
        node = self.nodes[number]
        barred = sum(
            1 << at
            for at, (source, _) in enumerate(node.inputs)
            if source in below or (self._needs_gate(source) and not self.rules[source])
        )
        gates = (inputs for inputs in self._gates_tried[number] if not inputs & barred)
        return list(islice(gates, _MOST_GATES))

    def _permitted(self, node: Node) -> list[int]:
        """A node's gates that are not forbidden and have no delayed input."""
        forbidden = self.problem.knowledge.forbidden
        delayed = pack(self.nodes[source].memory is not None for source, _ in node.inputs)
        return [g for g, n in node.gates.items() if not (g & delayed or forbidden >> n & 1)]

    def _objective(self) -> float:
        """The error and any penalty, less a constant."""
        error = sum(map(self._error, self._on))
        if not self.problem.price:
            return error
        return error + self._charge * self.problem.size(self.selection())

    def _charged(self, gates: list[int]) -> float:
        return self._charge * sum(self.problem.sizes[gate] for gate in gates)

    def _error(self, readout: int) -> int:
        return self._on[readout].total(self.vectors[self.nodes[readout].name])

    def _firing(self, node: Node, gates: list[int]) -> list[int]:
        """The vector of where each of these gates fires."""
        values = [self.vectors[self.nodes[source].name] for source, _ in node.inputs]
        true = [v if sign > 0 else ~v for v, (_, sign) in zip(values, node.inputs, strict=True)]
        return [reduce(and_, map(true.__getitem__, members(inputs))) for inputs in gates]

    def _costs(self, number: int, below: dict[int, None]) -> Sliced:
        """What it costs, in each condition, to have the node on and not off."""
        own, readouts = self.nodes[number], [node for node in below if node in self._on]
        outcomes = []
        for vector in own.allowed, own.activated, self.vectors[own.name]:
            self._spread(below, vector)
            outcomes.append([self.vectors[self.nodes[node].name] for node in readouts])
        costs = self._free
        for node, if_on, if_off, _ in zip(readouts, *outcomes, strict=True):
            if rises := if_on & ~if_off:
                costs = costs.plus(self._on[node], rises)
            if falls := if_off & ~if_on:
                costs = costs.plus(self._off[node], falls)
        return costs

    def _below(self, number: int) -> dict[int, None]:
        """The node, then all that depend on it, each after its inputs."""
        finished, seen, stack = [], {number}, [(number, iter(self.users[number]))]
        while stack:
            if (user := next((u for u in stack[-1][1] if u not in seen), None)) is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(user)
                stack.append((user, iter(self.users[user])))
        return dict.fromkeys(reversed(finished))

    def _spread(self, below: dict[int, None], vector: int) -> None:
        first, *others = below
        self.vectors[self.nodes[first].name] = vector
        for number in others:
            self.vectors[self.nodes[number].name] = self._vector(number)

    def _set(self, number: int, rule: list[int]) -> None:
        if self.nodes[number].forced is None:
            for source, _ in self.nodes[number].inputs:
                self.users[source].discard(number)
            self._undo.append((number, self.rules[number]))
            self.rules[number] = rule
            for gate in self._gates(number):
                for name, _ in gate.inputs:
                    self.users[self.numbers[name]].add(number)
            self._spread(self._below(number), self._vector(number))

    def _vector(self, number: int) -> int:
        node = self.nodes[number]
        return any_fires(self._gates(number), self.vectors, 0, node.allowed) | node.activated

    def _gates(self, number: int) -> list[Gate]:
        return [self.problem.candidates[gate] for gate in self.rules[number]]

    def _needs_gate(self, number: int) -> bool:
        """Whether a node can be in use only if it has a gate."""
        return self.problem.settings.connected and not self.nodes[number].is_source
