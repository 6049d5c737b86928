"""The search for all optimal designs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise

from logicfit.errors import CheckError
from logicfit.solving.backend import Backend, Run, Stopped
from logicfit.solving.search import Search
from logicfit.workflows.design.budget import contenders
from logicfit.workflows.design.designs import Classes, Design, pairs_within
from logicfit.workflows.design.needs import essential, needs_of
from logicfit.workflows.design.points import Point
from logicfit.workflows.design.scoring import Scorer
from logicfit.workflows.design.set_cover import SetCover, kinds_of
from logicfit.workflows.design.slots import Slots
from logicfit.workflows.design.space import Pair, Space

PAIRS_AT_ONCE = 20_000
DESIGNS_AT_ONCE = 1024


@dataclass
class Planner:
    """One search. What was known when it raised `Stopped` stays in the attributes.

    The number of pairs grows with the square of the number of behaviors, so the search uses
    counterexample-guided abstraction refinement (CEGAR). The solver sees only some pairs at first.
    Each pair that its answer fails to tell apart is a counterexample, and is added. A design that
    is optimal for some pairs, and that misses no other, is optimal for all.

    Attributes:
        optima: The designs that are proved optimal.
        best: The best design seen that keeps to `nexp`, whatever pairs it confuses.
    """

    space: Space
    scorer: Scorer
    nexp: int
    max_designs: int
    backend: Backend
    run: Run
    optima: dict[tuple[Point, ...], Design] = field(default_factory=dict)
    best: Design | None = None

    def __post_init__(self) -> None:
        self._first_alike = {at: members[0] for members in self.space.inseparable for at in members}
        self._pairs: dict[Pair, None] = {}
        self._listable = True

    def find(self, relax: bool) -> None:
        """Find the designs that tell apart all separable pairs, or else under `relax` the most."""
        start = self.scorer.design([])
        if not self._track(start):
            self.optima[()] = start
            return
        self.best = self._greedy(start.confused)
        while self._attempt(False):
            pass
        if not self.optima and self.best.confused == self.space.inseparable:
            raise CheckError(f"backend {self.backend.name} is wrong: it claimed there is no design")
        if relax and not self.optima:
            while self._attempt(True):
                pass
            if not self.optima:
                raise CheckError(f"backend {self.backend.name} is wrong: it found no design")

    def _attempt(self, relax: bool) -> bool:
        """Solve for the pairs tracked so far. True where that showed that more must be tracked."""
        space, check = self.space, self.run.check
        needs = needs_of(space, self._pairs, check)
        if not relax:
            needs = essential(needs, check)
        kinds = kinds_of(space, needs, check) if self._listable else None
        self._listable = kinds is not None
        if relax and kinds:
            useful = contenders([kind.meets for kind in kinds], self.nexp, check)
            kinds = [kind for kind in kinds if kind.meets in useful]
        lowering = Slots(space, needs, check) if kinds is None else SetCover(space, needs, kinds)
        for program in lowering.programs(self.nexp, relax):
            search = Search(self.backend, program, self.run)
            try:
                designs = chain.from_iterable(map(lowering.designs, search.optima()))
                for design in self._scored(designs):
                    self._note(design)
                    if self._track(design):
                        return True
                    self._accept(design, relax)
            except (Stopped, KeyboardInterrupt):
                if search.best is not None and not self.optima:
                    self._note(self.scorer.design(next(lowering.designs(search.best))))
                raise
            if search.best is not None:
                break
        return False

    def _scored(self, designs: Iterator[Sequence[Point]]) -> Iterator[Design]:
        """Score designs in batches, as many points take little longer to simulate than one.

        A batch grows with the optima kept, so that the first answers are not held back.
        """
        while batch := list(islice(designs, min(len(self.optima) or 1, DESIGNS_AT_ONCE))):
            self.scorer.simulate(chain.from_iterable(batch))
            for points in batch:
                self.run.check()
                yield self.scorer.design(points)

    def _accept(self, design: Design, relax: bool) -> None:
        """Keep what the solver calls optimal, unless simulation says otherwise."""
        assert self.best is not None
        if design.cost != self.best.cost or not (
            relax or design.confused == self.space.inseparable
        ):
            raise CheckError(
                f"backend {self.backend.name} is wrong: its optimal design has the cost"
                f" {design.cost}, and the best one seen has {self.best.cost}"
            )
        if self.optima and design.cost != next(iter(self.optima.values())).cost:
            raise CheckError(f"backend {self.backend.name} is wrong: it bettered its own optimum")
        if design.points not in self.optima and 0 < self.max_designs == len(self.optima):
            raise Stopped("max-designs")
        self.optima[design.points] = design

    def _note(self, design: Design) -> None:
        if self.best is None or design.cost < self.best.cost:
            self.best = design

    def _track(self, design: Design) -> bool:
        """Track the pairs that a design confuses needlessly. True where any of them is new."""
        if pairs_within(design.confused) == pairs_within(self.space.inseparable):
            return False
        new = (pair for pair in self._confused(design) if pair not in self._pairs)
        some = dict.fromkeys(islice(new, PAIRS_AT_ONCE))
        self._pairs |= some
        return bool(some)

    def _confused(self, design: Design) -> Iterator[Pair]:
        """Near pairs first, so that any first few thousand are spread over all the behaviors."""
        classes, gap = list(design.confused), 1
        while classes:
            for members in classes:
                for one, other in zip(members, members[gap:], strict=False):
                    if self._first_alike.get(one, one) != self._first_alike.get(other, other):
                        yield one, other
            gap += 1
            classes = [members for members in classes if len(members) > gap]

    def _greedy(self, confused: Classes) -> Design:
        """A quick design, to have one after a stop and to hold the solver's claims against."""
        space, points = self.space, list[Point]()
        while confused != space.inseparable and len(points) < self.nexp:
            region = space.allowed
            neighbours = (pair for members in confused for pair in pairwise(members))
            for need in needs_of(space, neighbours, self.run.check):
                narrower = (region & part for part in need.regions)
                region = next((part for part in narrower if part != space.false), region)
            points.append(next(space.cheapest(region)))
            confused = space.confused_after(points[-1], confused)
        return self.scorer.design(points)
