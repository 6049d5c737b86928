from random import Random

import pytest

from logicfit import Backend, InputError, Network, Stopped, get_backend, learn
from logicfit.cli.learn_text import advise_time_limit
from logicfit.family import fallback, loading
from logicfit.family.detours import Detours
from logicfit.family.subproblems import Subproblems
from logicfit.problem.checking import model_of, score, simulate
from logicfit.problem.problem import compile_problem
from logicfit.problem.settings import Settings
from logicfit.solving.backend import Run
from logicfit.testing import random_features, random_instance
from logicfit.values.bits import members
from logicfit.values.dataset import Setup
from logicfit_compare import generate


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """No neighbourhood runs out of time, so each test takes the same steps on any machine."""
    monkeypatch.setattr("logicfit.family.subproblems._AIM", 100)


def dense(nodes=90, inputs=7):
    """A large prior with many loops, and noisy data from one of its models."""
    random = Random(1)
    stimuli, names = ["s0", "s1", "s2"], [f"n{number}" for number in range(nodes)]
    edges = [(stimulus, 1, name) for stimulus in stimuli for name in random.sample(names[6:], 3)]
    for name in names:
        edges += [(s, random.choice([1, 1, -1]), name) for s in random.sample(names, inputs)]
    setup = Setup(tuple(stimuli), ("n6",), tuple(names[:4]))
    return generate(Network(edges), setup=setup, length=2, noise=0.1, seed=2)


def searched(problem, steps, backend="asp"):
    subproblems, selection = Subproblems(problem, get_backend(backend), Run()), 0
    for _ in range(steps):
        if (found := subproblems.best_near(selection)) is not None:
            yield (selection := found)


@pytest.mark.parametrize("seed", range(40))
def test_each_step_gives_a_model_that_meets_the_demands_and_is_no_worse(seed):
    instance = random_instance(seed, 300, random_features(seed))
    problem = compile_problem(instance.network, instance.dataset, instance.settings)
    models, ranks = instance.oracle().models, []
    for selection in searched(problem, 3):
        assert model_of(problem, selection).gates in models
        error = problem.costs.error(simulate(problem, selection))
        ranks.append(problem.rank(error, problem.size(selection)))
    assert ranks == sorted(ranks, reverse=True)


def test_a_detour_delivers_the_vector_that_it_is_offered_for():
    made = dense()
    problem = compile_problem(made.network, made.dataset, Settings(length=1, compress="none"))
    carriers = {at: node.forced for at, node in enumerate(problem.nodes) if node.is_source}
    offers = Detours(problem, Random(0)).offers(0, carriers, (), 6)
    assert len(offers) > 2 * len(carriers)
    for vector, detour in offers.items():
        selection = 0
        for source, sign, target, _ in detour:
            node = problem.nodes[target]
            selection |= 1 << node.gates[1 << node.inputs.index((source, sign))]
        values = problem.plate.values(model_of(problem, selection))
        assert values[problem.nodes[0].name] == vector


def test_a_few_neighbourhoods_do_as_well_as_the_gold_model():
    made = dense()
    problem = compile_problem(made.network, made.dataset, Settings(length=2, compress="none"))
    gold = score(problem, sum(1 << problem.candidates.index(gate) for gate in made.gold.gates))
    *_, selection = searched(problem, 4)
    found = score(problem, selection)
    assert found.error <= gold.error < problem.costs.constant and found.size <= gold.size


def test_a_required_edge_far_from_the_model_is_connected():
    made = dense()
    edge = next(e for e in made.network.edges if (e.target == "n50" and e.source != "n50"))
    settings = Settings(length=2, compress="none", require=[str(edge)])
    problem = compile_problem(made.network, made.dataset, settings)
    *_, selection = searched(problem, 3)
    gates = [problem.candidates[number] for number in members(selection)]
    assert any(g.target == "n50" and (edge.source, edge.sign) in g.inputs for g in gates)


class Watched(Backend):
    """Solves as `asp` does, and notes each program's candidates. It gives up on a large prior."""

    name = "watched"

    def __init__(self):
        self.sizes = []

    def solve(self, program, run):
        return get_backend("asp").solve(program, run)

    def optimize(self, program, run):
        self.sizes.append(len(program.problem.candidates))
        if loading.is_large_prior(program.problem):
            raise Stopped
        return get_backend("asp").optimize(program, run)


def test_neighbourhoods_come_before_the_whole_network(monkeypatch):
    monkeypatch.setattr(fallback, "_FRUITLESS", 1)
    made, backend = dense(), Watched()
    result = learn(made.network, made.dataset, length=1, backend=backend)
    assert max(backend.sizes[:-1]) < backend.sizes[-1] == len(result.problem.candidates)
    assert (result.status, result.found_by) == ("feasible", "local-search")
    assert result.error < result.problem.costs.constant


def test_an_unproved_model_is_taken_only_from_the_smallest_neighbourhood():
    class Hasty(Watched):
        def optimize(self, program, run):
            run.found(super().optimize(program, run))
            raise Stopped

    made = dense()
    problem = compile_problem(made.network, made.dataset, Settings(length=1))
    subproblems = Subproblems(problem, Hasty(), Run())
    assert [subproblems.best_near(0) is None for _ in range(4)] == [True, True, True, False]


def test_optima_of_neighbourhoods_prove_nothing_about_the_whole_network():
    made, backend = dense(), Watched()
    result = learn(made.network, made.dataset, length=2, backend=backend, time_limit=1)
    assert all(size < len(result.problem.candidates) for size in backend.sizes)
    assert (result.status, result.complete, result.stopped) == ("feasible", False, "time-limit")
    assert result.found_by == "local-search" and not result.statistics
    assert result.bound == result.problem.least_error <= result.error


def test_without_local_search_the_backend_gets_only_the_whole_network():
    made, backend = dense(), Watched()
    result = learn(made.network, made.dataset, length=1, backend=backend, local_search=False)
    assert set(backend.sizes) == {len(result.problem.candidates)}
    assert (result.status, result.found_by) == ("unknown", None)


def test_too_many_clauses_are_refused_with_options_that_work(monkeypatch):
    monkeypatch.setattr("logicfit.problem.lowering.MAX_CLAUSES", 10)
    made = dense(inputs=3)
    for given in {"length": 2}, {"time_limit": 60}:
        with pytest.raises(InputError, match="--length 2 --one --time-limit 60"):
            learn(made.network, made.dataset, **given)
    assert learn(made.network, made.dataset, length=2, time_limit=1).status == "feasible"


def test_a_search_with_no_time_limit_is_warned_of_only_on_a_large_prior(capsys):
    for made, warned in (dense(), True), (dense(inputs=3), False):
        advise_time_limit(compile_problem(made.network, made.dataset, Settings(length=2)))
        assert ("--length 2 --one --time-limit 60" in capsys.readouterr().err) == warned
