"""Design where the points cannot be listed: the solver sets the point of each experiment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from oxidd.bdd import BDDFunction

from logicfit.compiling.program import Builder, Program, Solution, Sum
from logicfit.workflows.design.needs import Need
from logicfit.workflows.design.points import Point
from logicfit.workflows.design.space import Space


class Slots:
    """Each experiment has a *slot*: its own variables for a point, and its own copy of the BDDs."""

    def __init__(self, space: Space, needs: Sequence[Need], check: Callable[[], None]) -> None:
        self._space, self._needs, self._check = space, needs, check
        self._shortfalls = [part for column in space.readouts for part in self._shortfall(column)]
        self._slots: list[list[int]] = []

    def programs(self, nexp: int, relax: bool) -> Iterator[Program]:
        """Programs for more and more experiments. The first with a solution has the optima."""
        for experiments in [nexp] if relax else range(1, nexp + 1):
            yield self._program(experiments, relax)

    def designs(self, solution: Solution) -> Iterator[Sequence[Point]]:
        """The one design that a solution of the latest program stands for."""
        yield [tuple(int(cue in solution) for cue in slot) for slot in self._slots]

    def _shortfall(self, column: dict[BDDFunction, list[int]]) -> Iterator[tuple[int, BDDFunction]]:
        """How far a readout falls short of its most differences, as sets whose weights add up."""
        space = self._space
        by_on = {0: space.true}
        for function, behaviors in column.items():
            self._check()
            before, by_on = by_on, {}
            for on, region in before.items():
                for key, part in (on, region & ~function), (on + len(behaviors), region & function):
                    if part != space.false:
                        by_on[key] = by_on.get(key, space.false) | part
        levels = sorted(
            (on * (space.behaviors - on), on)
            for on in by_on
            if (by_on[on] & space.allowed).satisfiable()
        )
        below = space.false
        for (differences, on), (more, _) in pairwise(levels):
            below |= by_on[on]
            if more > differences:
                yield more - differences, below

    def _program(self, experiments: int, relax: bool) -> Program:
        space, builder = self._space, Builder()
        self._slots = [[builder.variable() for _ in range(space.width)] for _ in range(experiments)]
        true = builder.variable()
        builder.clauses.append((true,))
        circuits = [_Circuit(space, builder, slot, true) for slot in self._slots]
        builder.clauses += [(circuit.literal(space.listed),) for circuit in circuits]
        for slot in self._slots:
            for positions, limit in zip(space.priced, space.limits, strict=False):
                if limit is not None:
                    builder.at_most(((1, slot[at]) for at in positions), limit)
        for earlier, later in pairwise(self._slots):
            builder.clauses.append((_precedes(builder, earlier, later, true),))
        missed = []
        for regions, pairs in Counter(need.regions for need in self._needs).items():
            self._check()
            meeting = tuple(c.literal(region) for c in circuits for region in regions)
            if relax:
                missed.append((pairs, -builder.any_of(meeting)))
            else:
                builder.clauses.append(meeting)
        objectives = [
            missed,
            [(weight, c.literal(below)) for c in circuits for weight, below in self._shortfalls],
            *([(1, slot[at]) for slot in self._slots for at in some] for some in space.priced),
        ]
        shown = [cue for slot in self._slots for cue in slot]
        return builder.build([Sum.of(terms)[0] for terms in objectives if terms], shown)


class _Circuit:
    """Literals that say whether one experiment lies in a region."""

    def __init__(self, space: Space, builder: Builder, cues: Sequence[int], true: int) -> None:
        self._space, self._builder, self._cues, self._true = space, builder, cues, true
        self._literals = {space.true: true, space.false: -true}

    def literal(self, region: BDDFunction) -> int:
        if region not in self._literals:
            at, applied, unapplied = self._space.branches(region)
            cue, true, builder = self._cues[at], self._true, self._builder
            then, otherwise = self.literal(applied), self.literal(unapplied)
            if abs(then) == true:
                cue, then, otherwise = -cue, otherwise, then
            if abs(then) == true:
                literal = cue if then > 0 else -cue
            elif abs(otherwise) == true:
                literal = (
                    builder.any_of([-cue, then]) if otherwise > 0 else builder.all_of([cue, then])
                )
            else:
                both = [builder.all_of([cue, then]), builder.all_of([-cue, otherwise])]
                literal = builder.any_of(both)
            self._literals |= {region: literal, ~region: -literal}
        return self._literals[region]


def _precedes(builder: Builder, one: Sequence[int], other: Sequence[int], true: int) -> int:
    """Strict lexicographic order, so that no experiment and no design comes twice."""
    before = -true
    for mine, theirs in zip(one, other, strict=True):
        tied_or_less = builder.all_of([builder.any_of([-mine, theirs]), before])
        before = builder.any_of([builder.all_of([-mine, theirs]), tied_or_less])
    return before
