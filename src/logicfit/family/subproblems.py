"""Large neighbourhood search: the backend solves the problem on one small network after another.

Each of those networks holds the best model, so its optimum is at least as good. That optimum is a
model of the whole network too, but nothing is proved about the whole.
"""

from __future__ import annotations

import time
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from random import Random

from logicfit.family.loading import TooLarge, lower_in_time
from logicfit.family.neighbourhoods import Neighbourhoods
from logicfit.problem.checking import model_of
from logicfit.problem.demands import Named, read_statements
from logicfit.problem.lowering import TooManyClauses, lower_for_direct
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped
from logicfit.solving.search import Search
from logicfit.values.network import Edge, Network, edges_of

_PROPOSALS = 8
"""How many make the first neighbourhood."""
_MOST_PROPOSALS = 60
_AIM = 0.25
"""The seconds that a neighbourhood should take at first. Its size follows from that."""
_PATIENCE = 4
"""A neighbourhood is given up after this many times as long."""


class Subproblems:
    """The search in the neighbourhoods of one problem."""

    def __init__(self, problem: Problem, backend: Backend, run: Run) -> None:
        self._problem, self._backend, self._run = problem, backend, run
        self._random = Random(run.seed)
        settings = problem.settings
        self._named = named = read_statements(problem.network, problem.dataset.setup, settings)
        wanted = {text: part for text, part in named.parts.items() if text not in settings.forbid}
        self._demanded = set(Named(wanted).edges)
        self._neighbourhoods = Neighbourhoods(problem, self._random, self._demanded)
        self._proposals, self._aim = _PROPOSALS, _AIM

    def best_near(self, selection: int) -> int | None:
        """The best model in a new neighbourhood of this one, if the backend finds it in time."""
        own = (edge for gate in model_of(self._problem, selection) for edge in edges_of(gate))
        drawn = self._neighbourhoods.around(selection, self._proposals)
        started, smallest = time.monotonic(), self._proposals == 1
        search = self._searched(self._restricted({*own, *drawn, *self._demanded}))
        self._adapt(time.monotonic() - started, bool(search and search.proved))
        # A search that is cut short leaves a model with many needless gates, which would make
        # every later neighbourhood hard. So that is taken only if no smaller one can be tried.
        if search is None or search.best is None or not (search.proved or smallest):
            return None
        model = Wiring.of(search.program).model(search.best)
        candidates, rank = self._problem.candidates, attrgetter("rank")
        return sum(1 << bisect_left(candidates, gate.rank, key=rank) for gate in model.gates)

    def _adapt(self, seconds: float, solved: bool) -> None:
        """Choose the size of the next neighbourhood, and its time."""
        if not solved:
            self._aim *= 2 if self._proposals == 1 else 1
            self._proposals = max(self._proposals // 2, 1)
        elif seconds < self._aim:
            self._proposals = min(self._proposals + 1, _MOST_PROPOSALS)
        elif self._proposals > _PROPOSALS:
            self._proposals = max(3 * self._proposals // 4, _PROPOSALS)
        else:
            # The data is large or the backend slow, so even small neighbourhoods take long.
            self._aim *= 1.25

    def _restricted(self, edges: set[Edge]) -> Problem:
        """The same problem on these edges alone."""
        problem, named = self._problem, self._named
        whole, settings = problem.network, problem.settings
        network = Network(
            tuple(edges),
            (*problem.dataset.setup.nodes, *(reading.node for reading in named.readings)),
            tuple(gate for gate in whole.gates if edges.issuperset(edges_of(gate))),
            costs={edge: whole.cost(edge) for edge in edges},
        )
        forbid = [t for t in settings.forbid if edges.issuperset(Named({t: named.parts[t]}).edges)]
        settings = replace(settings, compress="none", forbid=forbid)
        return compile_problem(network, problem.dataset, settings)

    def _searched(self, part: Problem) -> Search | None:
        """The search of a subproblem, after its share of the time. None if it did not start."""
        backend, run = self._backend, self._run
        deadline = time.monotonic() + _PATIENCE * self._aim
        # The run is a new one, as its bounds and statistics say nothing about the whole problem.
        own = Run(
            deadline if run.deadline is None else min(deadline, run.deadline),
            seed=self._random.getrandbits(30),
            tick=run.tick,
        )
        search = None
        with suppress(Stopped, TooLarge, TooManyClauses):
            program = lower_for_direct(part) if backend.direct else lower_in_time(part, own)
            search = Search(backend, program, own)
            search.optimum()
        return search
