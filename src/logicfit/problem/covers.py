"""A node's truth table as variables, and the clauses that tie its states to the table.

The *cover* of a set of the node's inputs is true where a chosen gate lies inside the set, so the
covers are the truth table. Clauses that read it directly need no variable for each gate and state,
and carry what one condition shows about the table straight to every other condition.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from math import prod
from typing import NamedTuple

from logicfit.compiling.program import Builder
from logicfit.problem.nodes import Node
from logicfit.problem.redundancy import just_below, one_fewer
from logicfit.values.bits import members


class Alike(NamedTuple):
    """States of one node in which the same inputs are constant, and so have like clauses.

    Attributes:
        true: The inputs that are surely true, as bits.
        open: The positions of the inputs that a model decides.
        conditions: One condition of each state.
    """

    true: int
    open: Sequence[int]
    conditions: Sequence[int]


class Covers(dict[int, int]):
    """The cover's variable for each set of one node's inputs, made on first use."""

    def __init__(self, builder: Builder, node: Node, rules: str = "auto") -> None:
        """`rules` is the choice of that name in the `Formulation`."""
        self.builder, self.node = builder, node
        signs = Counter(source for source, _ in node.inputs).values()
        self.entries = prod(count + 1 for count in signs)
        # Where `length` leaves far fewer gates than the table has entries, most are never made.
        self.whole = self.entries <= 4 * len(node.gates) if rules == "auto" else rules == "covers"

    def __missing__(self, inputs: int) -> int:
        gates = self.node.gates
        below = one_fewer(inputs) if self.whole else just_below(gates, inputs)
        literals = [self[smaller] for smaller in below]
        if inputs in gates:
            literals.append(gates[inputs] + 1)
        self[inputs] = self.builder.any_of(literals)
        return self[inputs]

    def clauses_for(self, alike: Alike) -> int:
        """About how many clauses `tie` makes."""
        each = 2 * min(1 << len(alike.open), self.entries)
        return (each if self.whole else 4 * len(self.node.gates)) * len(alike.conditions)

    def tie(self, alike: Alike, states: list[int], sources: Sequence[list[int]]) -> None:
        """Make each state equal the rule. `sources` has each open input's variables."""
        columns = []
        for at, variables in zip(alike.open, sources, strict=True):
            pair = variables, [-variable for variable in variables]
            columns.append(pair if self.node.inputs[at][1] > 0 else pair[::-1])
        if not self.whole:
            for state, *literals in zip(states, *(true for true, _ in columns), strict=True):
                self._tie_by_gates(state, alike.true, dict(zip(alike.open, literals, strict=True)))
            return
        # On: the cover of some true inputs holds. Off: the cover of all but some false ones fails.
        # Each clause is built for all the states at once, from a column for each of its literals.
        possible = alike.true + sum(1 << at for at in alike.open)
        on: list[tuple[int, tuple[list[int], ...]]] = [(alike.true, (states,))]
        off: list[tuple[int, tuple[list[int], ...]]] = [(possible, ([-state for state in states],))]
        previous = None
        for at, (true, false) in zip(alike.open, columns, strict=True):
            source, bit = self.node.inputs[at][0], 1 << at
            if source == previous:
                # The second sign of one source: exactly one of the two inputs is true.
                on += [(inputs | bit, (*clause, false)) for inputs, clause in on[: len(on) // 2]]
                half = len(off) // 2
                off[:half] = [(inputs ^ bit, (*clause, true)) for inputs, clause in off[:half]]
            else:
                on += [(inputs | bit, (*clause, false)) for inputs, clause in on]
                off += [(inputs ^ bit, (*clause, true)) for inputs, clause in off]
            previous = source
        add = self.builder.clauses.extend
        for inputs, clause in on:
            if inputs:
                add(zip(*clause, repeat(-self[inputs])))
        for inputs, clause in off:
            add(zip(*clause, repeat(self[inputs])) if inputs else zip(*clause, strict=True))

    def _tie_by_gates(self, state: int, true: int, literals: dict[int, int]) -> None:
        """The same with a variable for each gate that could fire."""
        possible = true + sum(1 << at for at in literals)
        firing = [
            self.builder.all_of([number + 1, *(literals[at] for at in members(inputs & ~true))])
            for inputs, number in self.node.gates.items()
            if not inputs & ~possible
        ]
        self.builder.clauses += [(-state, *firing), *((state, -fires) for fires in firing)]
