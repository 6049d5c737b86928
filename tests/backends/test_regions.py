from dataclasses import replace
from random import Random

import pytest

from logicfit import Program, Run, Sum
from logicfit.compiling.program import Bound
from logicfit.solving.checking import within_bounds
from logicfit.testing import all_solutions
from logicfit.testing.checks import Case, check_own
from logicfit_backends.cpsat import CpSat
from logicfit_backends.ilp import Ilp
from logicfit_backends.regions import Region, solutions


def two_limits(seed, variables):
    """A program with a limit on each of two objectives that pull in different directions."""
    random, numbers = Random(seed), range(1, variables + 1)

    def literals(count):
        return [random.choice((v, -v)) for v in random.sample(numbers, count)]

    sums = [Sum(tuple((random.randint(1, most), v) for v in literals(5))) for most in (30, 3)]
    return Program(
        variables,
        clauses=tuple(tuple(literals(random.randint(2, 4))) for _ in range(random.randint(0, 6))),
        bounds=tuple(Bound(total, total.most * random.randint(2, 6) // 10) for total in sums),
        objectives=tuple(sums),
        shown=tuple(v for v in numbers if random.random() < 0.7),
    )


@pytest.mark.parametrize("near_misses", [False, True])
def test_each_assignment_is_listed_once_whatever_the_finder_gives(near_misses):
    random = Random(0)

    def finder(program):
        loose = replace(program, bounds=()) if near_misses and program.shown else program
        mentioned = {abs(v) for clause in program.clauses for v in clause}
        mentioned |= {abs(v) for total, _ in program.bounds for _, v in total.terms}
        return random.choice([s & mentioned for s in all_solutions(loose)] or [None])

    for seed in range(40):
        program = two_limits(seed, 6)
        right = all_solutions(program)
        listed = list(solutions(Region(program).narrowed(), finder))
        assert all(solution in right for solution in listed), seed
        shown = sorted(sorted(solution.intersection(program.shown)) for solution in listed)
        assert shown == sorted(map(sorted, {s.intersection(program.shown) for s in right})), seed


@pytest.mark.parametrize(("backend", "seeds"), [(CpSat, 80), (Ilp, 12)])
def test_two_limits_hold_apart(backend, seeds):
    for seed in range(seeds):
        check_own(backend(), "enumerate", Case.of(two_limits(seed, 8)), Run())


def test_narrowing_fixes_all_that_clauses_and_bounds_force():
    budget = Bound(Sum(((3, 2), (2, 3), (1, 4), (1, 5))), 4)
    program = Program(5, clauses=((-1, 2), (3, 4, 5)), bounds=(budget,), shown=(1, 3, 4))
    part = Region(program).narrowed([1])
    assert (part.true, part.program.clauses, part.program.shown) == ({1, 2}, ((4, 5),), (4,))
    assert not within_bounds(part.program, {4, 5})
    assert part.narrowed([-4, -5]).empty
