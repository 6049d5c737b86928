"""The best changes to a network, by branch and bound.

Each change has a lower bound on the optimum of the changed network. The bounds are raised, by ever
dearer means, until each change is either solved or too poor to be listed. What is listed is always
the optimum of the changed network itself, compiled as `learn` would compile it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from logicfit.errors import CheckError, InputError
from logicfit.family.loading import TooLarge
from logicfit.problem.checking import model_of, score
from logicfit.problem.demands import demands_of
from logicfit.problem.problem import Problem, compile_problem
from logicfit.solving.backend import Backend, Run
from logicfit.values.model import Model
from logicfit.values.network import Edge, Network
from logicfit.workflows.diagnose.changes import Change, changed, possible_changes
from logicfit.workflows.diagnose.floors import Floors
from logicfit.workflows.diagnose.narrowing import (
    Interval,
    Objective,
    share_of,
    until_time_is_up,
)
from logicfit.workflows.diagnose.paths import Paths
from logicfit.workflows.diagnose.promise import promise
from logicfit.workflows.diagnose.relays import Relay, common_base
from logicfit.workflows.diagnose.sprinting import Sprinter
from logicfit.workflows.questions.questions import Known, Questions

_FEWEST = 3
"""A relay pays from this many edges up."""
_SHARE = 0.5
"""The share of the time that is left that one search may take."""


class Solved(NamedTuple):
    """A change, and the proved optimum of the changed network."""

    change: Change
    objective: Objective
    model: Model

    @property
    def rank(self) -> tuple[object, ...]:
        """Of two that are as good, a flip comes first, as it adds no edge."""
        return self.objective, self.model.size, self.change.kind != "flip", str(self.change.edge)


@dataclass
class Ranking:
    """The search for the changes that lower the optimum most. It can be stopped and resumed.

    Attributes:
        network: The user's network, and `floors` has the problem that it was compiled to.
        most: How many changes to list. 0 sets no limit.
        per_node: How many of them may be added edges into one node. 0 sets no limit.
        any_node: As for `possible_changes`.
        alone: For some readouts, an error that no model of the problem is below.
        bounds: For each change that is not solved, an objective that it cannot go below.
    """

    network: Network
    floors: Floors
    optimum: Known
    backend: Backend
    most: int
    per_node: int
    any_node: bool
    alone: Mapping[int, Objective] = field(default_factory=dict)
    bounds: dict[Change, Objective] = field(init=False)

    def __post_init__(self) -> None:
        self._problem = problem = self.floors.problem
        setup = problem.dataset.setup
        self._sprinter = Sprinter()
        self._paths = Paths(self.network, setup)
        changes = possible_changes(self.network, setup, self.any_node)
        self._promise = promise(self.floors, self.optimum.selection, changes)
        changes.sort(key=self._promise.__getitem__, reverse=True)
        self.bounds = dict(self._first_bounds(changes))
        self.considered = len(changes)
        self._solved: list[Solved] = []
        self.listed: list[Solved] = []
        self._worst: dict[str | None, Objective] = {}
        # Many changes give the same network once it is compressed.
        self._seen: dict[Network, tuple[Objective, Model | None]] = {
            problem.network: (self.optimum.objective, None)
        }

    def open(self) -> list[Change]:
        """The changes that might yet belong in the list, the most promising first."""
        return [change for change, bound in self.bounds.items() if self._matters(change, bound)]

    def ties(self, one: Solved) -> list[Edge]:
        """The added edges into the same node that are as good as a listed one, but not listed."""
        return [
            other.change.edge
            for other in self._solved
            if one.change.kind == other.change.kind == "add"
            and (other.objective, other.change.edge.target)
            == (one.objective, one.change.edge.target)
            and other not in self.listed
        ]

    def try_promising(self, most: int | None, run: Run) -> None:
        """Solve the most promising flip and added edge of each readout, up to a number in all."""
        first: dict[tuple[str, str], Change] = {}
        for change in self.open():
            if self._promise[change] > 0:
                first.setdefault((change.kind, change.edge.target), change)
        for change in list(first.values())[:most]:
            self._solve(change, run)

    def search(self, run: Run) -> None:
        """Work until no change is open, or each open one has had its turn."""
        # Good changes come first, because they rule others out, and in case time runs out.
        self.try_promising(self.most or None, run)
        for change in self.open():
            if change.kind == "flip":
                self._solve(change, run)
        for target in dict.fromkeys(one.edge.target for one in self.open() if one.kind == "add"):
            self._bound_together(target, run)
        for change in self.open():
            self._solve(change, run)

    def _first_bounds(self, changes: Sequence[Change]) -> Iterator[tuple[Change, Objective]]:
        """A change can help only the readouts downstream of it. The others keep their floors."""
        floors, paths = self.floors, self._paths
        # A change can open new ways to meet a demand, so bounds that rest on one may not last.
        alone = {} if demands_of(self._problem.settings) else self.alone
        least = {one: alone.get(one) or floors.of_this_network(one) for one in floors.readouts}
        room = {self._problem.nodes[r].name: least[r] - floors.of_any_network(r) for r in least}

        @cache
        def bound(target: str) -> Objective:
            return sum(least.values()) - sum(room.get(node, 0) for node in paths.downstream(target))

        return ((change, bound(change.edge.target)) for change in changes)

    def _matters(self, change: Change, objective: Objective) -> bool:
        """Whether a change with this objective would be listed, or tie with one that is."""
        lists = (None, change.edge.target) if change.kind == "add" else (None,)
        return objective < self.optimum.objective and all(
            objective <= self._worst.get(key, objective) for key in lists
        )

    def _is_open(self, change: Change) -> bool:
        return change in self.bounds and self._matters(change, self.bounds[change])

    def _raise_bound(self, change: Change, bound: Objective) -> None:
        self.bounds[change] = max(self.bounds[change], bound)

    def _bound_together(self, target: str, run: Run) -> None:
        """Bound the added edges into one node by a relay, and solve those that it names."""
        run.check()
        edges = [edge for kind, edge in self.open() if kind == "add" and edge.target == target]
        # Where the relay's problem cannot be made, each edge is left to be solved alone.
        with suppress(InputError, TooLarge):
            if len(edges) < _FEWEST:
                return
            base, group = common_base(self.network, self._problem, edges, run)
            if len(group) >= _FEWEST:
                relay = Relay(self._problem, base, group, self.backend, run)
                for sign in 1, -1:
                    self._ask(relay, [Change("add", e) for e in group if e.sign == sign], run)

    def _ask(self, relay: Relay, changes: list[Change], run: Run) -> None:
        def enough(known: Interval) -> bool:
            return not self._matters(changes[0], known.lower)

        solver = self.backend.remembering()
        while changes := list(filter(self._is_open, changes)):
            run.check()
            edges = [change.edge for change in changes]
            turn = share_of(run, _SHARE)
            search = partial(self._sprinter.narrow, solver, run=turn, enough=enough)
            known, edge = relay.best(edges, search)
            unusable = known.proved and known.upper is None
            for change in changes:
                self._raise_bound(change, self.optimum.objective if unusable else known.lower)
            if edge is None:
                return
            self._solve(Change("add", edge), run)
            changes.remove(Change("add", edge))
            if not known.proved:
                return

    def _solve(self, change: Change, run: Run) -> None:
        """Search the changed network, until its optimum is proved or no longer matters."""
        if not self._is_open(change):
            return
        run.check()
        try:
            repaired = changed(self.network, [change])
            problem = compile_problem(repaired, self._problem.dataset, self._problem.settings)
            bound, model = self._seen.get(problem.network) or (Floors(problem).total, None)
            if model is None and self._matters(change, bound):
                bound, model = self._optimum_of(problem, change, share_of(run, _SHARE))
        except InputError:
            # `learn` would refuse this network: it is too large, or lacks an edge that is demanded.
            del self.bounds[change]
            self.considered -= 1
            return
        self._seen[problem.network] = bound, model
        if model is None:
            self._raise_bound(change, bound)
        else:
            self._list(Solved(change, bound, model))
            del self.bounds[change]

    def _optimum_of(
        self, problem: Problem, change: Change, run: Run
    ) -> tuple[Objective, Model | None]:
        """A lower bound, and the model if that is its proved objective."""
        questions = Questions(problem, self.backend, run)
        known = Interval(0)
        with until_time_is_up():
            known = self._sprinter.narrow(
                questions.backend,
                questions.program,
                run,
                lambda so_far: not self._matters(change, so_far.lower),
            )
        if not known.proved:
            return known.lower, None
        if known.upper is None:
            return self.optimum.objective, None
        error, size, mse = score(questions.problem, known.selection)
        return known.upper, Model(model_of(problem, known.selection).gates, error, mse, size)

    def _list(self, solved: Solved) -> None:
        if solved.objective < min(self.bounds[solved.change], self.optimum.objective):
            edge = solved.change.edge
            raise CheckError(
                f"backend {self.backend.name} is wrong: its bound for {edge} is beaten"
            )
        if solved.objective >= self.optimum.objective:
            return
        self._solved = sorted([*self._solved, solved], key=lambda one: one.rank)
        listed, added = [], Counter[str]()
        for one in self._solved:
            if one.change.kind == "add":
                added[target := one.change.edge.target] += 1
                if added[target] == self.per_node:
                    self._worst[target] = one.objective
                elif 0 < self.per_node < added[target]:
                    continue
            listed.append(one)
        self.listed = listed[: self.most or None]
        if self.most and len(listed) >= self.most:
            self._worst[None] = self.listed[-1].objective
