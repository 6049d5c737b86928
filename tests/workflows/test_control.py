import random
from functools import cache
from itertools import combinations, product

import pytest
from families import INNER, random_course_family
from tables import rows

import logicfit
from logicfit import CheckError, Dataset, Family, InputError, Model, Scenario, Setup, Stopped
from logicfit.problem.compression import decompress
from logicfit.values.labels import parse_label
from logicfit.values.model import Gate, Input
from logicfit.values.treatments import Treatment
from logicfit.workflows.control import inputs as control_inputs
from logicfit_backends.asp import Asp
from logicfit_compare import generate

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
    monkeypatch.setattr(control_inputs, "MAX_MODELS", 1)
    with pytest.raises(InputError, match="2 models, past the limit"):
        logicfit.control(family("g<-a", "g<-b"), Scenario({}, {"g": 1}))


def minimal_sets(nodes, works, most):
    """The subset-minimal ways to force at most this many of the nodes, by trying each."""
    found = []
    for size in range(most + 1):
        for chosen, signs in product(combinations(nodes, size), product((1, -1), repeat=size)):
            forced = dict(zip(chosen, signs, strict=True))
            if not any(other.items() <= forced.items() for other in found) and works(forced):
                found.append(forced)
    return sorted(sorted(forced.items()) for forced in found)


def kleene(gates, held, goal, step=0):
    """A node's value at a step, with 0 for unknown."""

    @cache
    def value(node, step):
        rule = [gate for gate in gates if gate.target == node]
        if node in held or not rule:
            return held.get(node, 0)
        return max(min(one.sign * read(one, step) for one in gate.inputs) for gate in rule)

    def read(one, step):
        steps = range(step - one.delay + 1) if one.delay else [step]
        return max((value(one.node, earlier) for earlier in steps), default=-1)

    return value(goal, step)


@pytest.mark.parametrize("seed", range(30))
def test_in_a_time_course_the_goals_are_for_the_last_time(seed):
    models, sign = random_course_family(seed, 3), (1, -1)[seed % 2]
    last = models.setup.steps - 1

    def works(forced):
        return all(kleene(m.gates, {"a": 1} | forced, "z", last) == sign for m in models)

    found = logicfit.control(models, Scenario({"a": 1}, {"z": sign}), size=3)
    expected = minimal_sets(["b", *INNER[:-1]], works, 3)
    assert sorted(sorted(s.items()) for s in found.strategies) == expected


def test_a_scenario_may_apply_a_treatment():
    treatments = Treatment("G12D", activates=("ras",)), Treatment("drug", inhibits=("pi3k", "x"))
    setup = Setup(("egf",), (), ("growth",), treatments=treatments)
    models = Family.of(family("ras<-egf pi3k<-ras raf<-ras growth<-raf growth<-pi3k"), setup)
    scenario = Scenario({"G12D": 1, "drug": 1}, {"growth": -1})
    assert logicfit.control(models, scenario).strategies == ({"raf": -1},)


def learned(edges, rule, **settings):
    """The result for complete data in which r follows a rule of the stimuli a and b."""
    network = [(source, -1 if sign == "|" else 1, target) for source, sign, target in edges.split()]
    conditions = tuple(product((0, 1), repeat=2))
    values = tuple((int(rule(*condition)),) for condition in conditions)
    data = Dataset(Setup(("a", "b"), (), ("r",)), conditions, values)
    return logicfit.learn(logicfit.Network(network, nodes=("a", "b")), data, **settings)


@pytest.mark.parametrize(
    ("edges", "rule"),
    [
        ("a>p p>q q>r", lambda a, b: a),
        ("a|p p|q q>r b>s s|r", lambda a, b: a and not b),
        ("a>p p>h b>h h>k k>r", lambda a, b: a or b),
        ("a>h b>h h>p h>q p>r q>r", lambda a, b: a and b),
        ("a>h h>p h|q p>r q|r", lambda a, b: a),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_bypassed_nodes_give_the_strategies_of_the_whole_network(edges, rule, sign):
    a, b = next((a, b) for a in (0, 1) for b in (0, 1) if bool(rule(a, b)) != (sign > 0))
    scenario = Scenario({"a": 2 * a - 1, "b": 2 * b - 1}, {"r": sign})
    compressed, whole = learned(edges, rule), learned(edges, rule, compress="none")
    assert len(compressed.problem.network.nodes) == 3
    expected = logicfit.control(whole, scenario).strategies
    assert logicfit.control(compressed, scenario).strategies == expected != ()
    assert logicfit.control(compressed, scenario, bypassed=False).nodes == []
    assert logicfit.check_strategy(compressed, scenario, expected[-1]).minimal


@pytest.mark.parametrize("seed", range(25))
def test_strategies_work_in_the_models_of_the_users_network(seed):
    made, rng = generate(nodes=14, noise=0.3, seed=seed), random.Random(seed)
    result = logicfit.learn(made.network, made.dataset, fit=0.05, max_models=20)
    setup, network = made.dataset.setup, result.problem.network
    whole = Family.of((decompress(model, network) for model in result.family), setup)
    driven = [name for name in setup.readouts if name in result.best.rules] or setup.readouts
    held = {name: rng.choice([1, -1]) for name in setup.stimuli}
    scenario = Scenario(held, {rng.choice(driven): rng.choice([1, -1])})
    found = logicfit.control(result, scenario, size=2).strategies
    ((goal, sign),) = scenario.goals.items()
    assert all(kleene(m.gates, held | one, goal) == sign for one in found for m in whole)
    if all(len(paths) == 1 for paths in network.paths.values()):
        assert found == logicfit.control(whole, scenario, size=2).strategies


def test_a_saved_list_of_models_and_a_scenario_can_name_bypassed_nodes(tmp_path):
    logicfit.save(learned("a>p p>q q>r", lambda a, b: a), tmp_path)
    found = logicfit.control(tmp_path / "networks.csv", Scenario({"a": 1}, {"q": -1}))
    assert found.strategies == ({"p": -1},)
    assert found.to_frame().to_dict("list") == {"p": [-1]}


def test_nodes_on_more_paths_than_compression_lists_are_named_and_never_forced():
    result = learned(" ".join(f"a>{node} {node}>r" for node in "cdefghijk"), lambda a, b: a)
    found = logicfit.control(result, Scenario({"a": 1}, {"r": -1}))
    assert found.strategies == () and "no strategy forces c, d" in found.notices[0]


def test_a_goal_that_no_rule_drives_is_named(cli, tmp_path):
    logicfit.save(learned("a>r", lambda a, b: 0), tmp_path)
    (scenarios := tmp_path / "wanted.csv").write_text("SC:a,SG:r\n1,-1\n")
    ran = cli("control", tmp_path, scenarios)
    assert "No rule drives r" in ran.out and "--allow" not in ran.out
    assert cli("control", tmp_path, scenarios, "--json").json["undriven"] == ["r"]
