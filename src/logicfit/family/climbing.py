"""Local search, so that a search which runs out of time still ends with a good model.

It proves nothing and never steers the solver. Conditions are independent, so two simulations
below a node, with the node all on and all off, give what switching it on costs in each condition.
The node then takes the best rule for those costs. A node that nothing uses has no costs, and takes
a random rule for its targets to try. To leave a local optimum, a node is given a random rule and
its neighbours adapt; the change is undone if the objective has risen.

A delayed input would tie the times of a condition to each other, so gates with one are not tried.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray

from logicfit.problem.checking import model_of
from logicfit.problem.connectedness import trim
from logicfit.problem.problem import Node, Problem
from logicfit.problem.redundancy import irredundant
from logicfit.values.bits import pack, unpack
from logicfit.values.model import Gate, any_fires

_MOST_GATES = 256
"""How many of a node's candidates to try, smallest first."""


def climb(problem: Problem, seed: int, start: Callable[[], int]) -> Iterator[int | None]:
    """Forever yield None after each small step, and a trimmed model after each whole pass.

    `start` gives the best selection known from anywhere. A new one replaces the climb's own.
    """
    random, climber = Random(seed), _Climber(problem)
    known = own = None
    while True:
        if (best := start()) not in (known, own):
            climber.adopt(best)
        known = best
        for node in chain.from_iterable(problem.components):
            climber.improve(node, random)
            yield None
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
        unit = problem.costs.factor
        # A slight charge for size settles ties. Like the weights, it is in units of the factor.
        self._charge = float(problem.price / unit + problem.size_unit / 1000)
        self._gates_tried = [self._permitted(node) for node in self.nodes]
        self.weights = {
            n: np.array([w / unit for w in ws]) for n, ws in problem.costs.weights.items()
        }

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
        gaps = [self._error(n) - ws.clip(max=0).sum() + 1e-6 for n, ws in self.weights.items()]
        return random.choices(list(self.weights), [gap**2 for gap in gaps], k=len(gaps) // 8 + 1)

    def kick(self, number: int, random: Random) -> None:
        path = [number]
        while self.nodes[path[-1]].inputs and (len(path) < 2 or random.random() < 0.7):
            path.append(random.choice(self.nodes[path[-1]].inputs)[0])
        self._undo.clear()
        before = self._objective()
        for target, source in pairwise(path):
            node = self.nodes[target]
            using = sum(1 << at for at, (other, _) in enumerate(node.inputs) if other == source)
            gates = [
                inputs for inputs in self._usable(target, self._below(target)) if inputs & using
            ]
            if gates and (target == number or not node.readout):
                self._set(target, [node.gates[random.choice(gates[: len(node.inputs)])]])
        others = {user for node in path for user in self.users[node]}.difference(path)
        for neighbour in [*path[::-1], *others, *path[::-1]]:
            self.improve(neighbour, random)
        if self._objective() > before + 1e-9:
            for changed, rule in self._undo[::-1]:
                self._set(changed, rule)

    def improve(self, number: int, random: Random) -> None:
        node, below = self.nodes[number], self._below(number)
        if not (gates := self._usable(number, below)):
            return
        costs = self._costs(number, below)
        if not costs.any():
            if not node.readout:
                small = gates[: len(node.inputs) * random.randint(1, 2)]
                drawn = irredundant(random.choices(small, k=random.randint(1, 2)))
                self._set(number, [node.gates[inputs] for inputs in drawn])
            return
        false = np.array([self._flags(self.nodes[s].name) == (sign < 0) for s, sign in node.inputs])
        has = np.array([list(unpack(inputs, len(node.inputs))) for inputs in gates], dtype=float)
        fires = (has @ false == 0).astype(float)
        charges = np.array([self._charged([node.gates[inputs]]) for inputs in gates])
        now = costs @ self._flags(node.name) + self._charged(self.rules[number])
        chosen: list[int] = []
        total = 0.0
        while (gains := fires @ costs + charges).min() < 0:
            # The best gate alone is not always the best one to begin with.
            good = np.argsort(gains)[: 1 if chosen else 3]
            best = random.choice([at for at in good.tolist() if gains[at] < 0])
            chosen.append(gates[best])
            total += gains[best]
            costs = costs * (1 - fires[best])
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
        error = sum(map(self._error, self.weights))
        if not self.problem.price:
            return error
        return error + self._charge * self.problem.size(self.selection())

    def _charged(self, gates: list[int]) -> float:
        return self._charge * sum(self.problem.sizes[gate] for gate in gates)

    def _error(self, readout: int) -> float:
        return float(self.weights[readout] @ self._flags(self.nodes[readout].name))

    def _costs(self, number: int, below: dict[int, None]) -> NDArray[np.float64]:
        """What it costs, in each condition, to have the node on and not off."""
        costs = np.zeros(self.problem.plate.width)
        own = self.nodes[number]
        before = self.vectors[own.name]
        for sign, vector in (1, own.allowed), (-1, own.activated):
            self._spread(below, vector)
            for node in below.keys() & self.weights.keys():
                costs += sign * self.weights[node] * self._flags(self.nodes[node].name)
        self._spread(below, before)
        return np.where(abs(costs) > 1e-9, costs, 0)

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

    def _flags(self, name: str) -> NDArray[np.uint8]:
        return np.frombuffer(unpack(self.vectors[name], self.problem.plate.width), np.uint8)
