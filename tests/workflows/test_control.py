import random
from functools import cache
from itertools import product

import pytest
from tables import rows

import logicfit
from logicfit import CheckError, Family, InputError, Model, Scenario, Setup, Stopped
from logicfit.values.labels import parse_label
from logicfit.values.model import Gate, Input
from logicfit.workflows.control import control as finding
from logicfit_backends.asp import Asp

BACKENDS = ["asp", "ilp", "cpsat"]
NODES = "abcdef"


def family(*models):
    parsed = [Model(frozenset(map(parse_label, gates.split()))) for gates in models]
    return Family.of(parsed, Setup((), (), ()))


def random_case(seed):
    """Every third case has cycles."""
    rng = random.Random(seed)

    def gate(at):
        sources = sorted(rng.sample(NODES[:at] if seed % 3 else NODES, rng.randint(1, 2)))
        return Gate(NODES[at], tuple(Input(u, rng.choice([1, 1, -1])) for u in sources))

    common = [gate(at) for at in range(3, 6)]
    pool = [gate(rng.randrange(2, 6)) for _ in range(6)]
    models = [
        Model(frozenset(common + rng.sample(pool, rng.randint(0, 3))))
        for _ in range(rng.randint(1, 5))
    ]
    scenarios = [
        Scenario(
            {node: rng.choice([1, -1, 0]) for node in rng.sample("abcd", rng.randint(0, 1))},
            {node: rng.choice([1, -1]) for node in rng.sample("ef", rng.choice([1, 1, 2]))},
        )
        for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    options = {
        "size": rng.choice([0, 0, 0, 2]),
        "allow_constraints": rng.random() < 0.5,
        "allow_goals": rng.random() < 0.3,
    }
    return Family.of(models, Setup((), (), tuple(NODES))), scenarios, options


def reaches(model, scenario, strategy):
    """Kleene's logic with 0 as unknown: AND is the least value and OR the greatest."""
    held = {node: sign for node, sign in scenario.constraints.items() if sign} | strategy
    values = dict.fromkeys(NODES, 0) | held
    for _ in NODES:
        for node in {gate.target for gate in model.gates} - held.keys():
            gates = [gate for gate in model.gates if gate.target == node]
            values[node] = max(min(values[u] * sign for u, sign in g.inputs) for g in gates)
    return all(values[node] == sign for node, sign in scenario.goals.items())


@cache
def working(seed):
    models, scenarios, _ = random_case(seed)
    cases = list(product(models, scenarios))
    every = (
        {node: sign for node, sign in zip(NODES, signs, strict=True) if sign}
        for signs in product((0, 1, -1), repeat=len(NODES))
    )
    return [s for s in every if all(reaches(model, scenario, s) for model, scenario in cases)]


def is_minimal(strategy, seed):
    return not any(other.items() < strategy.items() for other in working(seed))


@pytest.mark.parametrize("backend", BACKENDS)
def test_all_minimal_strategies_are_those_of_brute_force(backend):
    sizes = set()
    for seed in range({"asp": 120, "cpsat": 40, "ilp": 15}[backend]):
        models, scenarios, options = random_case(seed)
        spared = {n for s in scenarios for n in s.constraints if not options["allow_constraints"]}
        spared |= {n for s in scenarios for n in s.goals if not options["allow_goals"]}
        expected = [
            sorted(s.items())
            for s in working(seed)
            if spared.isdisjoint(s) and len(s) <= (options["size"] or 6) and is_minimal(s, seed)
        ]
        found = logicfit.control(models, scenarios, backend=backend, **options)
        assert sorted(sorted(s.items()) for s in found.strategies) == sorted(expected), seed
        assert found.complete
        sizes.update(map(len, expected))
    assert sizes >= {1, 2}


def test_checking_one_strategy_agrees_with_brute_force():
    for seed in range(60):
        models, scenarios, _ = random_case(seed)
        rng = random.Random(seed)
        tried = rng.sample(working(seed), min(4, len(working(seed))))
        tried += [{node: rng.choice([1, -1]) for node in rng.sample(NODES, 2)} for _ in range(3)]
        for strategy in tried:
            verdict = logicfit.check_strategy(models, scenarios, strategy)
            assert verdict.works == (strategy in working(seed))
            assert verdict.minimal == (verdict.works and is_minimal(strategy, seed))
            if verdict.failure:
                model, scenario = verdict.failure
                assert not reaches(models[model], scenarios[scenario], strategy)
            elif not verdict.minimal:
                assert verdict.smaller in working(seed)
                assert verdict.smaller.items() < strategy.items()


def test_two_values_that_only_work_together_are_not_minimal_where_none_is_needed():
    models, scenario = family("g<-a+b g<-!a+!b"), Scenario({"a": -1, "b": -1}, {"g": 1})
    assert logicfit.check_strategy(models, scenario, {"a": 1, "b": 1}).smaller == {}
    assert logicfit.control(models, scenario, allow_constraints=True).strategies == ({},)


def test_a_node_with_no_gate_is_unknown_rather_than_off():
    assert logicfit.control(family("g<-a"), Scenario({}, {"g": -1})).strategies == ({"a": -1},)


@pytest.mark.parametrize("backend", BACKENDS)
def test_liver_has_caspos_thirty_strategies(shared, cli, tmp_path, backend):
    liver = shared / "data/liver"
    inputs = liver / "caspo/networks.csv", liver / "scenarios.csv"
    ran = cli("control", *inputs, "--backend", backend, "--out", tmp_path, "--json")
    assert (ran.status, ran.json["strategies"], ran.json["complete"]) == (0, 30, True)
    for name in "strategies.csv", "stats-strategies.csv":
        assert rows(tmp_path / name) == rows(liver / "caspo" / name)


@pytest.mark.parametrize(
    ("stop", "reason"), [(Stopped, "time-limit"), (KeyboardInterrupt, "interrupt")]
)
def test_a_stop_keeps_the_smallest_strategies(stop, reason):
    class Stopping(Asp):
        def optima(self, program, run):
            for solution in super().optima(program, run):
                if program.values(solution) > (1,):
                    raise stop
                yield solution

    found = logicfit.control(family("g<-a g<-b+c"), Scenario({}, {"g": 1}), backend=Stopping())
    assert (found.strategies, found.stopped, found.complete) == (({"a": 1},), reason, False)


def test_a_backend_whose_strategy_is_not_minimal_is_caught():
    class Wasteful(Asp):
        def optima(self, program, run):
            yield next(super().optima(program.fixing(frozenset(program.shown)), run))

    with pytest.raises(CheckError, match="not minimal"):
        logicfit.control(family("g<-a g<-b"), Scenario({}, {"g": 1}), backend=Wasteful())


def test_a_misspelt_node_is_named_with_its_nearest():
    with pytest.raises(InputError, match=r"no node tgfa \(nearest: TGFa\)"):
        logicfit.control(family("g<-TGFa"), Scenario({"tgfa": 1}, {"g": 1}))


def test_a_family_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(finding, "MAX_MODELS", 1)
    with pytest.raises(InputError, match="2 models, past the limit"):
        logicfit.control(family("g<-a", "g<-b"), Scenario({}, {"g": 1}))
