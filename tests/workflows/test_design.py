import random
from decimal import Decimal
from functools import cache, reduce
from itertools import combinations, product
from operator import or_

import pytest
from families import every_condition, random_course_family, truth_table
from tables import rows

import logicfit
from logicfit import CheckError, Family, InputError, Model, Setup, Stopped
from logicfit.values.labels import parse_label
from logicfit.values.model import Gate, Input
from logicfit.values.treatments import Treatment
from logicfit.workflows.design import budget, planning, set_cover
from logicfit_backends.asp import Asp

BACKENDS = ["asp", "ilp", "cpsat"]


def family(setup, *models):
    return Family.of([Model(frozenset(map(parse_label, gates.split()))) for gates in models], setup)


def random_case(seed):
    rng = random.Random(seed)
    stimuli, inner = ("a", "b", "c")[: rng.randint(2, 3)], ["p", "q", "r"]
    inhibitors = tuple(rng.sample([*inner, "a"], rng.randint(0, 4 - len(stimuli))))
    setup = Setup(stimuli, inhibitors, tuple(rng.sample(inner, rng.randint(1, 3))))

    def gate():
        at = rng.randrange(3)
        sources = sorted(rng.sample([*stimuli, *inner[:at]], rng.randint(1, 2)))
        return Gate(inner[at], tuple(Input(u, rng.choice([1, 1, -1])) for u in sources))

    common, pool = [gate(), gate()], [gate() for _ in range(7)]
    models = [
        Model(frozenset(common + rng.sample(pool, rng.randint(0, 3))))
        for _ in range(rng.randint(3, 8))
    ]
    if seed % 2:
        # With each model's mirror image in the family, designs come in pairs that tie.
        mirror = str.maketrans("ab", "ba")
        models += [
            Model(frozenset(parse_label(str(g).translate(mirror)) for g in m)) for m in models
        ]
    every = list(product((0, 1), repeat=len(setup.cues)))
    return Family.of(models, setup), {
        "stimuli": rng.choice([None, None, None, 2, 1]),
        "inhibitors": rng.choice([None, None, 1, 0]),
        "nexp": rng.choice([1, 1, 2, 3, 4]),
        "allowed": rng.choices(every, k=len(every)) if rng.random() < 0.25 else None,
        "relax": rng.random() < 0.5,
    }


@cache
def brute_force(seed):
    """The optimal designs, their cost, and the number of inseparable pairs, by the definition."""
    models, options = random_case(seed)
    setup, split = models.setup, len(models.setup.stimuli)
    every = list(product((0, 1), repeat=len(setup.cues)))

    def readouts(model, condition):
        values = model.simulate(
            dict(zip(setup.stimuli, condition[:split], strict=True)),
            dict(zip(setup.inhibitors, condition[split:], strict=True)),
        )
        return tuple(values.get(name, 0) for name in setup.readouts)

    tables = {tuple(readouts(model, condition) for condition in every) for model in models}
    differences = {
        condition: [sum(map(int.__ne__, p[at], q[at])) for p, q in combinations(tables, 2)]
        for at, condition in enumerate(every)
        if condition in (options["allowed"] or every)
        and (options["stimuli"] is None or sum(condition[:split]) <= options["stimuli"])
        and (options["inhibitors"] is None or sum(condition[split:]) <= options["inhibitors"])
    }

    def missed(chosen):
        pairs = range(len(tables) * (len(tables) - 1) // 2)
        return sum(not any(differences[c][pair] for c in chosen) for pair in pairs)

    ranked = {}
    for size in range(options["nexp"] + 1):
        for chosen in combinations(differences, size):
            cost = (
                missed(chosen),
                size,
                -sum(sum(differences[c]) for c in chosen),
                sum(sum(c[:split]) for c in chosen),
                sum(sum(c[split:]) for c in chosen),
            )
            ranked.setdefault(cost, []).append(sorted(chosen))
    best = min(ranked)
    return (
        sorted(ranked[best]) if options["relax"] or not best[0] else [],
        best,
        missed(differences),
    )


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("listable", [True, False])
@pytest.mark.parametrize("pairs_at_once", [planning.PAIRS_AT_ONCE, 2])
def test_all_optimal_designs_are_those_of_brute_force(
    backend, listable, pairs_at_once, monkeypatch
):
    monkeypatch.setattr(set_cover, "MAX_KINDS", set_cover.MAX_KINDS * listable)
    monkeypatch.setattr(planning, "PAIRS_AT_ONCE", pairs_at_once)
    # With few steps the budget's presolve gives up on some cases, and the solver has them whole.
    monkeypatch.setattr(budget, "MAX_STEPS", 3 * pairs_at_once)
    for seed in range({"asp": 120, "cpsat": 25, "ilp": 8}[backend]):
        models, options = random_case(seed)
        expected, cost, inseparable = brute_force(seed)
        found = logicfit.design(models, backend=backend, **options)
        assert sorted(sorted(design.conditions) for design in found.designs) == expected, seed
        assert all(design.cost == cost for design in found.designs)
        assert not expected or logicfit.score_design(models, expected[0]).cost == cost
        assert sum(len(group) * (len(group) - 1) // 2 for group in found.inseparable) == inseparable
        assert found.complete and found.status == ("optimal" if expected else "infeasible")


def test_the_random_cases_hold_ties_tight_budgets_and_inseparable_pairs():
    answers = [brute_force(seed) for seed in range(120)]
    assert sum(len(designs) > 1 for designs, _, _ in answers) >= 10
    assert sum(bool(designs) and cost[0] > lost for designs, cost, lost in answers) >= 10
    assert sum(lost > 0 for _, _, lost in answers) >= 10


def test_presolve_keeps_just_the_sets_of_the_largest_unions():
    def union(sets):
        return reduce(or_, sets).bit_count()

    tight = 0
    for seed in range(200):
        rng = random.Random(seed)
        sets = list({rng.getrandbits(14) & rng.getrandbits(14) for _ in range(9)})
        choices = list(combinations(sets, size := rng.randint(1, 4)))
        if (most := max(map(union, choices))) < union(sets):
            tight += 1
            expected = {some for choice in choices if union(choice) == most for some in choice}
            assert budget.contenders(sets, size, lambda: None) == expected
    assert tight > 100


@pytest.mark.parametrize("backend", BACKENDS)
def test_liver_has_caspos_one_design(shared, cli, tmp_path, backend):
    caspo = shared / "data/liver/caspo"
    inputs = caspo / "behaviors.csv", caspo / "setup.json"
    ran = cli("design", *inputs, "--backend", backend, "--out", tmp_path, "--json")
    assert (ran.status, ran.json["designs"], ran.json["experiments"]) == (0, 1, 5)
    assert rows(tmp_path / "designs.csv") == rows(caspo / "designs.csv")


def test_models_of_one_behavior_count_once(shared):
    caspo = shared / "data/liver/caspo"
    best = logicfit.design(caspo / "networks.csv").best
    assert best.cost == (0, 5, -4412, 12, 7)
    assert logicfit.score_design(caspo / "behaviors.csv", caspo / "designs.csv") == best


def wide(modules):
    """Two cues for each readout. Behavior i has an AND at readout i where the others have an OR."""
    names = [f"{at:02}" for at in range(modules)]
    stimuli = tuple(cue + name for name in names for cue in "ab")
    models = [
        " ".join(f"r{n}<-a{n}+b{n}" if n == odd else f"r{n}<-a{n} r{n}<-b{n}" for n in names)
        for odd in [*names, None]
    ]
    return family(Setup(stimuli, (), tuple(f"r{name}" for name in names)), *models)


def test_forty_cues_are_not_listed():
    found = logicfit.design(wide(20), max_designs=50)
    assert (found.status, found.stopped, len(found.designs)) == ("optimal", "max-designs", 50)
    assert {design.cost for design in found.designs} == {(0, 1, -400, 20, 0)}


def test_forty_cues_with_one_optimum_are_solved_to_the_end():
    stimuli = tuple(f"s{at}" for at in range(40))
    setup = Setup(stimuli, (), tuple(f"r{at}" for at in range(40)))
    found = logicfit.design(family(setup, *(f"r{at}<-s{at}" for at in range(40))))
    assert found.complete and [design.conditions for design in found.designs] == [((1,) * 40,)]


def test_conditions_that_tie_give_a_design_each():
    assert len(logicfit.design(wide(3)).designs) == 8
    assert logicfit.design(wide(3), max_designs=8).complete
    assert not logicfit.design(wide(3), max_designs=7).complete


def test_ties_come_one_by_one_where_they_are_too_many_to_hold():
    def stop_once_there_are_some(best, optima):
        if optima:
            raise KeyboardInterrupt

    # Any one of the two cues of each of 40 nodes switches the readout on: 2 ** 40 ties.
    nodes = [f"n{at:02}" for at in range(40)]
    gates = " ".join(f"{node}<-{node}{cue}" for node in nodes for cue in "ab")
    setup = Setup(tuple(node + cue for node in nodes for cue in "ab"), (), ("r",))
    models = family(setup, gates, f"{gates} r<-{'+'.join(nodes)}")
    found = logicfit.design(models, max_designs=0, progress=stop_once_there_are_some)
    assert (found.status, found.stopped) == ("optimal", "interrupt")
    assert len({design.cost for design in found.designs}) == 1


def test_one_behavior_needs_no_experiment():
    found = logicfit.design(family(Setup(("a",), (), ("r",)), "r<-a", "r<-p p<-a"))
    assert found.status == "optimal" and [d.experiments for d in found.designs] == [()]


@pytest.mark.parametrize(
    ("stop", "reason"), [(Stopped, "time-limit"), (KeyboardInterrupt, "interrupt")]
)
def test_a_stop_keeps_a_design_and_claims_nothing(stop, reason):
    class Stopping(Asp):
        def optima(self, program, run):
            raise stop

    found = logicfit.design(wide(3), backend=Stopping())
    assert (found.status, found.stopped, found.complete) == ("feasible", reason, False)
    assert found.best.pairs == 6


def test_a_backend_that_wrongly_finds_no_design_is_caught():
    class Denying(Asp):
        def optima(self, program, run):
            return iter(())

    with pytest.raises(CheckError, match="no design"):
        logicfit.design(wide(3), backend=Denying())


def test_a_backend_whose_optimum_is_beaten_is_caught():
    class Wasteful(Asp):
        def optima(self, program, run):
            yield frozenset(range(1, program.variables + 1))

    with pytest.raises(CheckError, match="its optimal design"):
        logicfit.design(wide(3), backend=Wasteful(), stimuli=2)


@pytest.mark.parametrize("bad", [{"nexp": 0}, {"stimuli": -1}, {"inhibitors": 1.5}])
def test_bad_limits_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        logicfit.design(wide(2), **bad)


@pytest.mark.parametrize("listable", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_designs_with_treatments_and_times_are_those_of_brute_force(seed, listable, monkeypatch):
    monkeypatch.setattr(set_cover, "MAX_KINDS", set_cover.MAX_KINDS * listable)
    models = random_course_family(seed, 5)
    setup, limit = models.setup, [None, 1][seed % 2]
    pairs = list(combinations({truth_table(model, setup) for model in models}, 2))
    offered = {}
    for row, (condition, step) in enumerate(product(every_condition(setup), range(setup.steps))):
        a, inhibitor, serum, drug = condition
        if limit is None or inhibitor + drug <= limit:
            differences = [sum(map(int.__ne__, p[row], q[row])) for p, q in pairs]
            time = setup.times[step] if setup.times else None
            offered[condition, time] = differences, (a + serum, inhibitor + drug, step)

    def cost(chosen):
        differences, prices = ([offered[one][part] for one in chosen] for part in (0, 1))
        missed = sum(not any(some[at] for some in differences) for at in range(len(pairs)))
        totals = map(sum, zip(*prices, strict=True))
        return missed, len(chosen), -sum(map(sum, differences)), *totals

    costs = {frozenset(c): cost(c) for size in range(3) for c in combinations(offered, size)}
    best = min(costs.values())
    found = logicfit.design(models, inhibitors=limit, nexp=2, relax=True)
    designs = [frozenset((e.condition, e.time) for e in d.experiments) for d in found.designs]
    assert sorted(designs, key=sorted) == sorted((c for c in costs if costs[c] == best), key=sorted)
    assert len(found.to_frame()) == sum(map(len, designs))


def test_a_design_says_when_to_measure_and_with_which_treatment():
    drug = Treatment("U0126", inhibits=("mek",))
    setup = Setup(
        ("egf",), (), ("erk",), treatments=(drug,), times=tuple(map(Decimal, (5, 30, 60)))
    )
    models = family(setup, "mek<-egf erk<-egf+!mek[-1]", "mek<-egf erk<-egf+!erk[-1]")
    best = logicfit.design(models).best
    assert best.to_frame().values.tolist() == [["egf", "", "U0126", 30, 1]]
    scores = [logicfit.score_design(models, best.conditions, times=[t]).pairs for t in (5, 30)]
    assert scores == [0, 1]
    assert logicfit.score_design(models, best) == best
    with pytest.raises(InputError, match="5, 30, 60"):
        logicfit.score_design(models, best.conditions, times=[7])
