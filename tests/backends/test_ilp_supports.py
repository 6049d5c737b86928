from dataclasses import replace
from decimal import Decimal

import pulp
import pytest

from logicfit import Dataset, Edge, Network, Settings, Setup
from logicfit.compiling.linear import expression, to_linear
from logicfit.compiling.program import holds
from logicfit.problem.lowering import lower
from logicfit.problem.problem import compile_problem
from logicfit.solving.checking import within_bounds
from logicfit.testing import random_instance
from logicfit_backends.ilp.supports import with_support_rows


@pytest.mark.parametrize("presolve", [True, False])
def test_no_model_is_cut_off(presolve):
    rows = 0
    for seed in range(80):
        instance = random_instance(seed, 200)
        settings = replace(instance.settings, presolve=presolve)
        program = lower(compile_problem(instance.network, instance.dataset, settings)).tightened()
        linear = with_support_rows(program)
        rows += len(linear.bounds)
        numbers = {gate: v for v, gate in enumerate(program.problem.candidates, 1)}
        for gates in instance.oracle().models:
            true = set(program.origin.complete(frozenset(map(numbers.get, gates))))
            for variable, operator, literals in linear.definitions:
                if (all if operator == "and" else any)(holds(v, true) for v in literals):
                    true.add(variable)
            assert within_bounds(linear, true), seed
    assert rows > 50


def relaxation(program):
    """The least error over fractional points."""
    linear, model = to_linear(program), pulp.LpProblem()
    x = [model.add_variable(f"x{v}", 0, 1) for v in range(linear.variables + 1)]
    terms, constant = expression(program.objectives[0].terms)
    model += pulp.lpSum(c * x[v] for c, v in terms)
    for terms, least in linear.rows:
        model += pulp.lpSum(c * x[v] for c, v in terms) >= least
    model.solve(pulp.HiGHS(msg=False))
    objectives = program.origin.objectives
    return objectives.base + objectives.unit * (model.objective.value() + constant)


def test_fractional_points_cannot_follow_noise():
    # The readout is seen to fall as a second stimulus is added, which no model can do.
    edges = Edge("a", 1, "h"), Edge("b", 1, "h"), Edge("h", 1, "k"), Edge("k", 1, "r")
    values = (Decimal(1),), (Decimal(0),)
    dataset = Dataset(Setup(("a", "b"), (), ("r",)), ((1, 0), (1, 1)), values)
    settings = Settings("binary", compress="none")
    program = lower(compile_problem(Network(edges, ("a", "b", "h", "k", "r")), dataset, settings))
    assert relaxation(program) < 0.5
    assert relaxation(with_support_rows(program.tightened())) == pytest.approx(1)
