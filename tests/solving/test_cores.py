"""The core-guided loop, on a solver that tries every assignment."""

from itertools import product
from random import Random

import pytest

from logicfit import Bound, Sum
from logicfit.solving.cores import LIGHT, THOROUGH, Descent, tighten
from logicfit.solving.relaxation import Relaxation

VARIABLES = 7


class BruteForce:
    """Each solution is the set of its true literals. A core is all that was assumed."""

    def __init__(self, solutions):
        self.solutions, self.variables = solutions, VARIABLES

    def solve(self, false):
        self.assumed = list(false)
        return any(solution.isdisjoint(false) for solution in self.solutions)

    def refutes(self, false, conflicts):
        refused = self.assumed
        if self.solve(false):
            self.assumed = refused
            return False
        return True

    def core(self):
        return self.assumed

    def forbid(self, literals):
        self.solutions = [s for s in self.solutions if s.isdisjoint(literals)]

    def at_least(self, count, literals):
        self.variables += 1
        for solution in self.solutions:
            if len(solution.intersection(literals)) >= count:
                solution.add(self.variables)
        return self.variables


def drawn(seed):
    random = Random(seed)
    everything = [
        set(literals) for literals in product(*((v, -v) for v in range(1, VARIABLES + 1)))
    ]
    total = Sum(tuple((random.randint(1, 9), v) for v in range(1, VARIABLES + 1)))
    return random.sample([s for s in everything if len(s & set(range(8))) > 2], 12), total


@pytest.mark.parametrize("effort", [LIGHT, THOROUGH])
@pytest.mark.parametrize("seed", range(25))
def test_the_lower_bound_ends_at_the_least_value(seed, effort):
    solutions, total = drawn(seed)
    least = min(map(total.value, solutions))
    descent, solver = Descent(Relaxation.of(total), total.most, effort), BruteForce(solutions)
    while not descent.done:
        descent.step(solver)
    assert descent.relaxation.lower == least


@pytest.mark.parametrize("tolerance", [-1, 0, 3, 10])
@pytest.mark.parametrize("seed", range(15))
def test_a_tightened_bound_keeps_its_solutions_and_has_the_tolerance_as_its_limit(seed, tolerance):
    solutions, total = drawn(seed)
    limit = min(map(total.value, solutions)) + tolerance
    wanted = [solution for solution in solutions if total.value(solution) <= limit]
    solver = BruteForce(solutions)
    rewritten, slack = tighten(Bound(total, limit), solver)
    assert [s for s in solver.solutions if rewritten.value(s) <= slack] == wanted
    assert slack == tolerance or slack < 0 > tolerance
