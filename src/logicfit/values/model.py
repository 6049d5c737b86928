"""Gates and the Boolean logic models made of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.values.cues import named_clamps
from logicfit.values.dataset import Setup
from logicfit.values.digests import ReadFiles
from logicfit.values.memories import as_node, split_source
from logicfit.values.treatments import B, Clamps


class Input(NamedTuple):
    """The input of a gate: sign 1 as it is, sign -1 negated.

    Its source is a node or, if the input is delayed, a node's memory such as `cJun[-1]`.
    """

    source: str
    sign: int

    @property
    def node(self) -> str:
        """The node that it reads, with or without a delay."""
        return split_source(self.source)[0]

    @property
    def delay(self) -> int:
        """How many times earlier the node must have been on. 0 reads it at the same time."""
        return split_source(self.source)[1]

    def __str__(self) -> str:
        return self.source if self.sign > 0 else f"!{self.source}"


class Gate(NamedTuple):
    """The AND of some inputs, sorted by source, that switches a target on."""

    target: str
    inputs: tuple[Input, ...]

    @property
    def rank(self) -> tuple[str, int, tuple[Input, ...]]:
        """The key that candidates are sorted by: target, then number of inputs, then inputs."""
        return self.target, len(self.inputs), self.inputs

    @property
    def size(self) -> int:
        """Its size where every edge costs 1: one for each input, and one more if it is delayed."""
        return sum([2 if one.delay else 1 for one in self.inputs])

    @property
    def formula(self) -> str:
        """Its inputs in words, such as `c AND NOT g`."""
        return " AND ".join(name if sign > 0 else f"NOT {name}" for name, sign in self.inputs)

    @property
    def in_words(self) -> str:
        """Such as `e <- c AND NOT g`."""
        return f"{self.target} <- {self.formula}"

    def without_memories(self) -> Gate:
        """The same gate, with every source taken for a real node, however it is spelled."""
        return Gate(self.target, tuple(Input(as_node(name), sign) for name, sign in self.inputs))

    def __str__(self) -> str:
        """The gate as caspo's files spell it, such as `g<-!c+e`."""
        return f"{self.target}<-{'+'.join(map(str, self.inputs))}"


@dataclass(frozen=True)
class Model:
    """A set of gates. A node is the OR of its gates, and 0 if it has none.

    The inputs that are not delayed form no cycle. Equality looks at the gates alone.

    Attributes:
        error: None where the model has not been scored, as for `mse`.
        scored_size: Its size under the edge costs that it was learned with, if they are known.
        setup: The setup of its family, which gives `simulate` the treatments and the times.
        known: Further nodes that `simulate` accepts: those that its family's models can have.
        files: The files that it was learned from, which `export_model` does not overwrite.
    """

    gates: frozenset[Gate]
    error: int | Decimal | None = field(default=None, compare=False)
    mse: float | None = field(default=None, compare=False)
    scored_size: int | Decimal | None = field(default=None, compare=False)
    setup: Setup | None = field(default=None, compare=False)
    known: frozenset[str] = field(default=frozenset(), compare=False)
    files: ReadFiles | None = field(default=None, compare=False)

    @property
    def size(self) -> int | Decimal:
        """The sum of its inputs' costs, which are 1 by default. A delayed input adds 1 more."""
        if self.scored_size is None:
            return sum(gate.size for gate in self.gates)
        return self.scored_size

    @property
    def always_off(self) -> list[str]:
        """The nodes that it reads, but that neither a rule nor a cue of its setup can switch on."""
        switched = (*self.setup.stimulated, *self.setup.activated) if self.setup else ()
        return sorted(nodes_of(self.gates).difference(self.rules, switched))

    @cached_property
    def memories(self) -> Mapping[str, tuple[str, int]]:
        """For each memory that it reads, the node and the delay."""
        sources = sorted({source for gate in self.gates for source, _ in gate.inputs})
        return {source: parts for source in sources if (parts := split_source(source))[1]}

    @cached_property
    def rules(self) -> Mapping[str, tuple[Gate, ...]]:
        """The gates of each node that has any. A node comes after all of its inputs."""
        rules: dict[str, list[Gate]] = {}
        for gate in self:
            rules.setdefault(gate.target, []).append(gate)
        sources = {t: [i.source for g in gates for i in g.inputs] for t, gates in rules.items()}
        try:
            order = list(TopologicalSorter(sources).static_order())
        except CycleError as error:
            raise InputError(f"the model has a cycle: {' -> '.join(error.args[1])}") from None
        return {node: tuple(rules[node]) for node in order if node in rules}

    def settle(
        self, clamps: Clamps[B], false: B, true: B, memories: Mapping[str, B] | None = None
    ) -> dict[str, B]:
        """The values at one time. A node or a memory that is left out is `false`.

        With an int that has one bit per condition, this simulates them all at once.
        """
        values = dict(memories or ())
        for node in *clamps.stimulated, *clamps.activated:
            values[node] = clamps.value(node, false)
        for target, gates in self.rules.items():
            values[target] = clamps.value(target, any_fires(gates, values, false, true))
        return values

    def course(self, clamps: Clamps[B], steps: int, false: B, true: B) -> list[dict[str, B]]:
        """The values at each of `steps` times, while the cues hold."""
        if steps == 1 or not self.memories:
            return [self.settle(clamps, false, true)] * steps
        course: list[dict[str, B]] = []
        memories = dict.fromkeys(self.memories, false)
        for step in range(steps):
            for name, (node, delay) in self.memories.items():
                if delay <= step:
                    memories[name] = memories[name] | course[step - delay].get(node, false)
            course.append(self.settle(clamps, false, true, memories))
        return course

    def simulate(
        self,
        stimuli: Iterable[str] = (),
        inhibitors: Iterable[str] = (),
        treatments: Iterable[str] = (),
    ) -> dict[str, int]:
        """The value, 0 or 1, of the model's nodes under these cues, at the last time.

        Raises:
            InputError: A name is not that of a node, or of one of the setup's treatments.
        """
        return self.simulate_course(stimuli, inhibitors, treatments)[-1]

    def simulate_course(
        self,
        stimuli: Iterable[str] = (),
        inhibitors: Iterable[str] = (),
        treatments: Iterable[str] = (),
    ) -> list[dict[str, int]]:
        """The same at each time of the setup or, with no setup, until nothing can change."""
        own = nodes_of(self.gates)
        clamps = named_clamps(stimuli, inhibitors, treatments, self.setup, own | self.known)
        # Each memory switches on at most once, and then at most its delay after the last change.
        enough = 1 + sum(delay for _, delay in self.memories.values())
        nodes = sorted({*own, *clamps.stimulated, *clamps.activated})
        course = self.course(clamps, self.setup.steps if self.setup else enough, 0, 1)
        return [{node: values.get(node, 0) for node in nodes} for values in course]

    def __iter__(self) -> Iterator[Gate]:
        return iter(sorted(self.gates))

    def __str__(self) -> str:
        """One rule a line, such as `e = b OR (c AND NOT g)`."""
        width = max(map(len, self.rules), default=0)
        lines = [f"{node:<{width}} = {formula(gates)}" for node, gates in self.rules.items()]
        if self.setup and self.setup.cues:
            lines += (f"{node} is always off: it has no rule" for node in self.always_off)
        return "\n".join(lines) or "(no gates: every node but the stimuli stays 0)"

    def __repr__(self) -> str:
        return f"Model({', '.join(map(str, self))})"


def nodes_of(gates: Iterable[Gate]) -> set[str]:
    """The gates' targets and the nodes that they read."""
    return {name for gate in gates for name in (gate.target, *[one.node for one in gate.inputs])}


def any_fires(gates: Iterable[Gate], values: Mapping[str, B], false: B, true: B) -> B:
    """The OR of these gates, where a node that `values` lacks is `false`."""
    value = false
    for gate in gates:
        fires = true
        for source, sign in gate.inputs:
            seen = values.get(source, false)
            fires &= seen if sign > 0 else ~seen
        value |= fires
    return value


def formula(gates: tuple[Gate, ...]) -> str:
    """A rule in words, such as `b OR (c AND NOT g)`."""
    return " OR ".join(
        f"({gate.formula})" if len(gates) > 1 and len(gate.inputs) > 1 else gate.formula
        for gate in gates
    )
