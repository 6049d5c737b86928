import pytest

from logicfit import learn
from logicfit.testing import assert_matches_oracle, random_features, random_instance
from logicfit_backends import asp, cpsat
from logicfit_backends.stepwise import Effort
from logicfit_compare import generate

BACKENDS = pytest.mark.parametrize("backend", ["asp", "cpsat"])


@pytest.fixture
def give_up(monkeypatch):
    """Once this is called, each brief attempt fails. It gives the programs that were tightened."""

    def call():
        tightened = []

        def always(program, run):
            tightened.append(program.tightened())
            return tightened[-1]

        monkeypatch.setattr(asp, "STAGES", (("usc,oll,2", "no", "0"),))
        monkeypatch.setitem(cpsat._PARAMETERS, Effort.BRIEF, "max_deterministic_time: 0")
        for module in "asp", "stepwise":
            monkeypatch.setattr(f"logicfit_backends.{module}.tightened_if_worthwhile", always)
        return tightened

    return call


@BACKENDS
def test_the_search_for_hard_programs_matches_the_oracle(backend, give_up):
    tightened = give_up()
    for seed in range(60):
        instance = random_instance(seed, 200, random_features(seed))
        assert_matches_oracle(instance.learn(backend=backend), instance.oracle())
    assert sum(bool(program.supports) for program in tightened) > 5


@BACKENDS
@pytest.mark.parametrize("keywords", [{"size": 1}, {"threads": 2}])
def test_a_program_that_turns_out_hard_keeps_its_family(backend, keywords, give_up):
    made = generate(nodes=15, noise=0.7, seed=1)

    def family():
        result = learn(made.network, made.dataset, backend=backend, **keywords)
        return list(result.family.selections())

    expected, tightened = family(), give_up()
    assert family() == expected and tightened
