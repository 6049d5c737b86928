from itertools import product

from logicfit.compiling.linear import combined, to_linear
from logicfit.testing import all_solutions, random_program


def value(terms, true):
    return sum(coefficient for coefficient, variable in terms if variable in true)


def test_the_rows_have_the_programs_solutions():
    tried = 0
    for seed in range(150):
        program = random_program(seed)
        linear = to_linear(program)
        if linear.variables <= 9:
            tried += 1
            points = (set(p) - {0} for p in product(*((0, v + 1) for v in range(linear.variables))))
            kept = [p for p in points if all(value(t, p) >= least for t, least in linear.rows)]
            own = sorted(sorted(v for v in point if v <= program.variables) for point in kept)
            assert own == sorted(map(sorted, all_solutions(program))), seed
    assert tried > 50


def test_the_combined_objective_ranks_as_the_objectives_do_in_turn():
    for seed in range(150):
        program = random_program(seed)
        terms, _ = combined(program.objectives)
        pairs = sorted({(values, value(terms, s)) for s, values in all_solutions(program).items()})
        assert [one for _, one in pairs] == sorted({one for _, one in pairs}), seed
