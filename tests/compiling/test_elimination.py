from itertools import combinations, product
from random import Random

import pytest

from logicfit.compiling.elimination import forbid_unfounded
from logicfit.compiling.program import Builder, Reason, Support, holds

LITERALS = range(1, 6)
SOURCE, GUARD = 6, 7


def founded(supports, true):
    """Whether every true literal can be traced to the source."""
    reached = {SOURCE} & true
    for _, (literal, reasons) in product(LITERALS, supports):
        if literal in true and any(holds(g, true) and cause in reached for g, cause in reasons):
            reached.add(literal)
    return true & {*LITERALS, SOURCE} == reached


@pytest.mark.parametrize("seed", range(30))
def test_the_clauses_admit_exactly_the_founded_assignments(seed):
    random, builder = Random(seed), Builder(GUARD)
    always = builder.all_of([])
    for literal in LITERALS:
        causes = random.sample([v for v in range(1, SOURCE + 1) if v != literal], 2)
        reasons = (Reason(random.choice((always, always, GUARD, -GUARD)), c) for c in causes)
        builder.support(Support(literal, tuple(reasons)))
    forbid_unfounded(builder, builder.supports, lambda: None, 10_000)
    for size in range(GUARD + 1):
        for chosen in combinations(range(1, GUARD + 1), size):
            true = set(chosen)
            for variable, operator, literals in builder.definitions:
                if (all if operator == "and" else any)(holds(v, true) for v in literals):
                    true.add(variable)
            admitted = all(any(holds(v, true) for v in clause) for clause in builder.clauses)
            assert admitted == founded(builder.supports, true)
