"""Two sound backends on `asp`, and others with one deliberate fault each."""

import ctypes
import time
from dataclasses import replace
from itertools import islice

from logicfit import Backend, Stopped
from logicfit.compiling.linear import combined
from logicfit.compiling.program import Bound, Sum
from logicfit_backends.asp import Asp


class OnlySolves(Backend):
    name = "only-solves"
    max_total = 10_000

    def solve(self, program, run):
        return Asp().solve(program, run)


class Sound(OnlySolves):
    name = "sound"
    max_total = Asp.max_total
    ranks = True

    def optimize(self, program, run):
        return Asp().optimize(program, run)

    def enumerate(self, program, run):
        return Asp().enumerate(program, run)


class CombinesTheObjectives(OnlySolves):
    """It counts on its `max_total` to hold for the one function that it minimizes."""

    name = "combines"

    def optimize(self, program, run):
        total, _ = Sum.of(combined(program.objectives).terms)
        assert total.most <= self.max_total
        return Asp().optimize(replace(program, objectives=(total,)), _unheard(run))


class LosesAModel(Sound):
    """It keeps the best, which logicfit would miss."""

    name = "loses"

    def enumerate(self, program, run):
        found = sorted(super().enumerate(program, run), key=lambda s: _values(program, s))
        return found[:-1] if len(found) > 2 else found


class RepeatsAModel(Sound):
    name = "repeats"

    def enumerate(self, program, run):
        found = list(super().enumerate(program, run))
        return found + found[:1]


class AllowsACycle(Sound):
    name = "cyclic"

    def optimize(self, program, run):
        return super().optimize(replace(program, arcs=()), run)

    def enumerate(self, program, run):
        return super().enumerate(replace(program, arcs=()), run)


class ClaimsAFalseOptimum(Sound):
    """It never sees the true optima, so none of its own answers contradicts it."""

    name = "false-optimum"

    def optimize(self, program, run):
        return super().optimize(self._blind(program, run), _unheard(run))

    def enumerate(self, program, run):
        return super().enumerate(self._blind(program, run), run)

    def _blind(self, program, run):
        if not program.objectives:
            return program
        first = replace(program, bounds=(), objectives=program.objectives[:1])
        best = super().optimize(first, _unheard(run))
        if best is None:
            return program
        total, least = program.objectives[0], _values(program, best)[0]
        flipped = type(total)(tuple((weight, -literal) for weight, literal in total.terms))
        worse = replace(program, bounds=(*program.bounds, Bound(flipped, total.most - least - 1)))
        return worse if self.solve(worse, run) is not None else program


class SwapsTheObjectives(Sound):
    name = "swaps"

    def optimize(self, program, run):
        swapped = replace(program, objectives=program.objectives[::-1])
        return super().optimize(swapped, _unheard(run))


class IgnoresTheDeadline(Sound):
    name = "late"

    def solve(self, program, run):
        return super().solve(program, replace(run, deadline=None))

    def optimize(self, program, run):
        if run.remaining is not None and run.remaining < 1:
            time.sleep(run.remaining + 2.2)
        return super().optimize(program, replace(run, deadline=None))


class GivesUp(OnlySolves):
    name = "gives-up"

    def solve(self, program, run):
        try:
            return super().solve(program, run)
        except Stopped:
            return None


class HoldsTheGil(OnlySolves):
    name = "holds-the-gil"

    def solve(self, program, run):
        # A call through PyDLL keeps the GIL, as many a solver's bindings do.
        ctypes.PyDLL(None).sleep(60)


class Rewrites(Sound):
    """The base of the faults that change a program in a way that small problems never show."""

    def solve(self, program, run):
        return super().solve(self.rewritten(program), run)

    def optimize(self, program, run):
        return super().optimize(self.rewritten(program), run)

    def enumerate(self, program, run):
        return super().enumerate(self.rewritten(program), run)


class DropsSolutionsOfLargeNetworks(Sound):
    def enumerate(self, program, run):
        found = list(super().enumerate(program, run))
        return found[:-1] if program.problem and len(program.problem.nodes) > 25 else found


class CapsItsPool(Sound):
    def enumerate(self, program, run):
        return islice(super().enumerate(program, run), 200)


class CutsLongClauses(Rewrites):
    def rewritten(self, program):
        return replace(program, clauses=tuple(clause[:32] for clause in program.clauses))


class AvoidsWideGates(Rewrites):
    def rewritten(self, program):
        gates = program.problem.candidates if program.problem else ()
        banned = [(-v,) for v, gate in enumerate(gates, 1) if len(gate.inputs) == 4]
        return replace(program, clauses=(*program.clauses, *banned))


class ForbidsLongPaths(Rewrites):
    def rewritten(self, program):
        paths = [[arc] for arc in program.arcs]
        for _ in range(4):
            paths = [[*p, arc] for p in paths for arc in program.arcs if arc.tail == p[-1].head]
        banned = [tuple(-arc.literal for arc in path) for path in paths]
        return replace(program, clauses=(*program.clauses, *banned))


def _values(program, solution):
    return program.values(program.origin.complete(solution) if program.origin else solution)


def _unheard(run):
    return replace(run, found=lambda _: None, bound=lambda _: None)
