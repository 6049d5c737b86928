import gc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from decimal import Decimal
from itertools import product
from threading import Event

import pytest

import logicfit
from logicfit import Dataset, InputError, Settings, Setup, learn
from logicfit.family import finder
from logicfit.problem.settings import SettingsKeywords
from logicfit.values.treatments import Treatment
from logicfit_backends import asp, reference
from logicfit_compare import generate

TOY, EXAMPLE = logicfit.example("toy"), logicfit.example()
BACKENDS = ["asp", "reference", "ilp", "cpsat"]


def one_readout(*values):
    rows = tuple((Decimal(value),) for value in values)
    return [("a", 1, "b")], Dataset(Setup(("a",), (), ("b",)), ((1,),) * len(rows), rows)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_toy_gives_the_papers_model(backend):
    settings = {"discretization": "floor", "factor": 10, "backend": backend}
    result = learn(TOY.network, TOY.data, **settings)
    assert (result.status, result.complete, result.error, result.size) == ("optimal", True, 88, 7)
    assert list(map(str, result.best)) == ["d<-a", "e<-b", "e<-c", "f<-d+e", "g<-!c+e"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_exact_finds_the_optimum_that_rounding_hides(backend):
    problem = one_readout("0.48", "0.49", "0.58")
    assert learn(*problem, discretization="floor", factor=10, backend=backend).size == 0
    exact = learn(*problem, discretization="exact", backend=backend)
    assert (repr(exact.best), exact.error) == ("Model(b<-a)", Decimal("0.7069"))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("last", "size"), [("1", 1), ("0", 0)])
def test_exact_heeds_the_sixtieth_digit(backend, last, size):
    problem = one_readout("0.25", "0.75" + "0" * 57 + last)
    assert learn(*problem, discretization="exact", backend=backend).size == size


@pytest.mark.parametrize("backend", ["asp", "reference"])
def test_max_models_keeps_an_optimum_and_is_not_complete(backend):
    whole = learn(EXAMPLE.network, EXAMPLE.data, fit=0.05)
    for limit in 1, whole.models - 1, whole.models:
        cut = learn(EXAMPLE.network, EXAMPLE.data, fit=0.05, max_models=limit, backend=backend)
        assert (cut.models, cut.error, cut.size) == (limit, whole.error, whole.size)
        assert set(cut.family) <= set(whole.family)
        assert cut.complete == (cut.stopped is None) == (limit == whole.models)


def test_one_is_optimal_but_not_complete():
    result = learn(EXAMPLE.network, EXAMPLE.data, one=True)
    assert (result.status, result.complete, result.stopped) == ("optimal", False, None)
    assert result.models == 1


def test_with_no_time_nothing_is_claimed():
    result = learn(TOY.network, TOY.data, time_limit=0)
    assert (result.status, result.complete, result.best) == ("unknown", False, None)
    assert result.bound <= learn(TOY.network, TOY.data).error


def test_ctrl_c_keeps_the_best_model_and_a_true_bound():
    made = generate(kind="cascade", nodes=80, conditions=64, noise=1, seed=1)

    def impatient(progress):
        if progress.error is not None:
            raise KeyboardInterrupt

    result = learn(made.network, made.dataset, compress="none", progress=impatient)
    assert (result.status, result.stopped, result.complete) == ("feasible", "interrupt", False)
    assert result.problem.least_error <= result.bound <= result.error


@pytest.mark.parametrize("budget", ["0", "1", "3", "10", "30"])
def test_an_attempt_that_runs_out_of_budget_loses_and_repeats_nothing(monkeypatch, budget):
    made = [generate(noise=0.7, seed=seed) for seed in range(4)]
    expected = [list(learn(m.network, m.dataset, backend="asp").family.selections()) for m in made]
    short = [(strategy, shrink, budget) for strategy, shrink, _ in asp.STAGES]
    monkeypatch.setattr(asp, "STAGES", (*short, asp.STAGES[-1]))
    assert [
        list(learn(m.network, m.dataset, backend="asp").family.selections()) for m in made
    ] == expected


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"fit": -0.1}, "fit must be"),
        ({"fit": "nan"}, "fit must be"),
        ({"factor": 0}, "factor must be"),
        ({"size": -1}, "size must be"),
        ({"time_limit": float("nan")}, "time-limit must be"),
        ({"threads": 0}, "threads must be"),
        ({"discretization": "up"}, "one of round"),
        ({"backend": "gurobi"}, "no backend 'gurobi'"),
        ({"options": {"speed": 1}}, "no option 'speed'"),
        ({"options": {"strategy": "luck"}}, "no optimization strategy"),
        ({"one": True, "count": True}, "exclude"),
    ],
)
def test_a_bad_argument_is_named(keywords, message):
    with pytest.raises(InputError, match=message):
        learn(TOY.network, TOY.data, **keywords)


def test_reference_refuses_what_it_cannot_ground(monkeypatch):
    monkeypatch.setattr(reference, "MAX_RULES", 79)
    with pytest.raises(InputError, match="would ground 80 rules"):
        learn(TOY.network, TOY.data, backend="reference")


def test_the_typed_keywords_are_the_fields_of_the_settings():
    assert SettingsKeywords.__annotations__.keys() == {field.name for field in fields(Settings)}


def test_overlapping_calls_leave_the_collectors_threshold_as_it_was():
    before = gc.get_threshold()
    second_started, first_ended = Event(), Event()

    def outlast_the_first(*_):
        second_started.set()
        assert first_ended.wait(60)

    with ThreadPoolExecutor() as pool:
        second = []

        def start_the_second(*_):
            second.append(pool.submit(learn, TOY.network, TOY.data, on_read=outlast_the_first))
            assert second_started.wait(60)

        learn(TOY.network, TOY.data, on_read=start_the_second)
        first_ended.set()
        assert second[0].result().complete
    assert gc.get_threshold() == before


def test_a_family_of_billions_is_kept_whole_by_default():
    edges = [(f"s{n}", 1, f"r{n}") for n in range(32)]
    setup = Setup(tuple(s for s, _, _ in edges), (), tuple(r for _, _, r in edges))
    result = learn(edges, Dataset(setup, ((0,) * 32,), ((0,) * 32,)), size=32)
    assert (result.complete, result.models, result.summary()["lean"]) == (True, 2**32, 1)


def test_by_default_a_search_stops_once_it_has_too_many_groups_and_models(monkeypatch):
    monkeypatch.setattr(finder, "MAX_MODELS", 3)
    monkeypatch.setattr(finder, "MAX_ANSWERS", 2)
    assert learn(EXAMPLE.network, EXAMPLE.data, fit=0.2).stopped == "max-models"
    assert learn(EXAMPLE.network, EXAMPLE.data, fit=0.05, max_models=0).complete


def test_events_end_with_the_proof_and_credit_the_solver():
    events = []
    result = learn(EXAMPLE.network, EXAMPLE.data, on_event=events.append)
    assert [event.bound for event in events] == sorted(event.bound for event in events)
    assert (events[-1].proved, events[-1].error, events[-1].gap) == (True, result.error, 0)
    assert events[-1].found_by == result.found_by == "solver"


def test_a_mutant_needs_no_ligand_and_keeps_its_rule_in_the_wild_type():
    mutant, drug = Treatment("G12D", activates=("Ras",)), Treatment("drug", inhibits=("Ras",))
    setup = Setup(("EGF",), (), ("Erk",), treatments=(mutant, drug))
    conditions = tuple(product((0, 1), repeat=3))
    values = tuple((int((egf or mutated) and not drugged),) for egf, mutated, drugged in conditions)
    edges, data = [("EGF", 1, "Ras"), ("Ras", 1, "Erk")], Dataset(setup, conditions, values)
    result = learn(edges, data)
    assert (result.error, repr(result.best)) == (0, "Model(Erk<-Ras, Ras<-EGF)")
    assert repr(learn(edges, data.take(range(4))).best) == "Model(Erk<-Ras)"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_transient_is_explained_by_slow_feedback(backend):
    setup = Setup(("EGF",), (), ("Erk", "Dusp"), times=(Decimal(10), Decimal(60)))
    values = ((0, 0), (1, 1), (0, 0), (0, 0))
    data = Dataset(setup, ((0,), (1,), (0,), (1,)), values, steps=(0, 0, 1, 1))
    edges = [("EGF", 1, "Erk"), ("Erk", 1, "Dusp"), ("Dusp", -1, "Erk")]
    result = learn(edges, data, backend=backend)
    assert (result.error, result.size, result.models) == (0, 4, 1)
    assert repr(result.best) == "Model(Dusp<-Erk, Erk<-!Dusp[-1]+EGF)"
    assert learn(edges, data, delay=0, backend=backend).error == 20_000


@pytest.mark.parametrize(
    ("folder", "length", "delay", "optimum"),
    [
        ("late-feedback", 0, 0, (98_454, 9)),
        ("late-feedback", 0, 1, (66_054, 13)),
        ("toy-pb", 0, 1, (993_268, 17)),
        ("toy-pb", 0, 4, (888_268, 22)),
        ("hepatocyte", 2, 0, (1_671_311, 25)),
        ("hepatocyte", 2, 1, (1_586_111, 49)),
    ],
)
def test_public_time_courses_have_their_known_optima(shared, folder, length, delay, optimum):
    files = (shared / "courses" / folder / name for name in ("pkn.sif", "data.csv"))
    result = learn(*files, "all", compress="caspo", length=length, delay=delay)
    assert (result.error, result.size) == optimum
