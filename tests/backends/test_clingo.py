from random import Random

import pytest

from logicfit import Dataset, Network, Program, Run, Settings, Setup, Sum
from logicfit.compiling.program import Bound, Definition
from logicfit.solving import cores
from logicfit.solving.plugins import get_backend
from logicfit.testing import Instance, all_solutions, assert_matches_oracle
from logicfit_backends import aspif
from logicfit_backends.clingo_cores import Session
from logicfit_backends.clingo_runs import control


def test_reference_keeps_to_a_limit_on_two_observations_that_always_agree():
    conditions = (0, 0, 0), (0, 1, 0), (0, 1, 0), (1, 1, 0)
    values = (1, None), (0, 1), (0, None), (0, 1)
    instance = Instance(
        Network([("d", -1, "e"), ("d", 1, "e"), ("d", 1, "g")], ("b",)),
        Dataset(Setup(("b", "d"), ("g",), ("e", "g")), conditions, values),
        Settings("binary", fit_abs=2, compress="none"),
    )
    assert_matches_oracle(instance.learn(backend="reference"), instance.oracle())


def equivalences(seed):
    """A bound on copies of three variables, which clingo's equivalence preprocessing gets wrong."""
    random = Random(seed)

    def literal(below):
        return random.choice((1, -1)) * random.randrange(1, below)

    definitions = tuple(
        Definition(v, "or", (literal(random.choice((4, 4, v))),) * (random.random() < 0.7))
        for v in range(4, 12)
    )
    total = Sum(tuple((1, v) for v in random.sample(range(4, 12), random.randint(4, 8))))
    bounds = (Bound(total, random.randrange(total.most)),)
    objectives = (total,) * random.randint(0, 1)
    return Program(11, definitions, bounds=bounds, objectives=objectives, shown=(1, 2, 3))


@pytest.mark.parametrize("source", ["ground", "text"])
def test_asp_keeps_to_a_bound_on_equivalent_variables(source):
    backend = get_backend("asp", {"input": source})
    for program in map(equivalences, range(400)):
        assert set(backend.enumerate(program, Run())) == set(all_solutions(program))


def test_a_core_that_propagation_finds_holds_no_bystander():
    aspif.load(solver := control(Run()), Program(50, clauses=((1, 25, 50),)), (), Run())
    session = Session(solver, Run(), 50)
    assert session.refute(range(1, 51)) == [1, 25, 50]
    assert session.refute(range(2, 51)) is None


@pytest.mark.parametrize("loose", [0, cores._LOOSE])
def test_a_bound_rewritten_by_its_cores_has_the_same_solutions(loose, monkeypatch):
    monkeypatch.setattr(cores, "_LOOSE", loose)
    backend, numbers = get_backend("asp"), range(1, 10)
    for random in map(Random, range(100)):
        clauses = tuple(
            tuple(v * random.choice((1, 1, 1, -1)) for v in random.sample(numbers, size))
            for size in random.choices((2, 3, 5), k=12)
        )
        total = Sum(tuple((random.randint(1, 20), v) for v in numbers))
        whole = Program(9, clauses=clauses, objectives=(total,), shown=tuple(numbers))
        least = min(map(total.value, all_solutions(whole)), default=0)
        program = whole.within(least + random.randint(-1, 20))
        assert set(backend.enumerate(program, Run())) == set(all_solutions(program))
