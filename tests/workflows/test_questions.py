"""`evidence`, `front` and the questions under them, against brute force."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count

import faulty_backends as faulty
import pytest

from logicfit import CheckError, Edge, Network, Run, Stopped, Sum, learn, read_result, save
from logicfit.examples import example
from logicfit.problem.problem import compile_problem
from logicfit.solving.plugins import get_backend
from logicfit.testing import random_instance
from logicfit.testing.definitions import Score
from logicfit.testing.features import FEATURES, random_features
from logicfit.workflows.evidence.evidence import evidence, evidence_of, evidence_summary
from logicfit.workflows.front.front import front, front_of
from logicfit.workflows.questions.findings import problem_fingerprint
from logicfit.workflows.questions.questions import Questions

SEEDS = {"auto": range(12), "sat": range(12, 50), "asp": [50, 51], "reference": range(4)}
CASES = [(name, seed, random_features(seed)) for name, seeds in SEEDS.items() for seed in seeds]
CASES += [("sat", seed, (feature,)) for seed, feature in enumerate(FEATURES)]
CASES += [(name, 3, ("costs", "penalty", "times")) for name in ("reference", "cpsat", "ilp")]


@cache
def case(seed, features):
    one = random_instance(seed, 300, features)
    return compile_problem(one.network, one.dataset, one.settings), one.oracle()


def score(model):
    return None if model is None else Score(Fraction(model.error), Fraction(model.size))


def toy():
    files = example("toy")
    return files.network, files.data


@pytest.mark.parametrize(("backend", "seed", "features"), CASES)
def test_evidence_is_that_of_brute_force(backend, seed, features):
    problem, truth = case(seed, features)
    found = evidence_of(problem, get_backend(backend), Run())
    assert found.complete and all(one.proved for one in found.edges)
    assert {one.edge: score(one.best) for one in found.edges} == truth.evidence()
    for one in filter(lambda one: one.best is not None, found.edges):
        assert not truth.judge.has(one.best.gates, one.edge)
        rank = truth.judge.rank
        assert one.increase == rank(score(one.best))[0] - rank(truth.optimum)[0]


@pytest.mark.parametrize(("backend", "seed", "features"), CASES)
def test_the_front_is_that_of_brute_force(backend, seed, features):
    problem, truth = case(seed, features)
    found = front_of(problem, get_backend(backend), Run())
    assert found.complete and not found.unproved
    assert list(map(score, found.points)) == truth.front()
    assert [truth.models[model.gates] for model in found.points] == truth.front()


@pytest.mark.parametrize("seed", range(12))
def test_the_optimum_with_an_edge_is_that_of_brute_force(seed):
    one = random_instance(seed, 300, random_features(seed))
    one = replace(one, settings=replace(one.settings, connected=True))
    problem, truth = compile_problem(one.network, one.dataset, one.settings), one.oracle()
    questions = Questions(problem, get_backend("sat"), Run())
    for edge in problem.network.edges:
        best = questions.ask((questions.having(edge),), "")
        scores = (s for gates, s in truth.models.items() if truth.judge.has(gates, edge))
        expected = min(scores, key=truth.judge.rank, default=None)
        assert score(best and questions.model(best)) == expected


def test_an_input_that_two_gates_share_counts_twice_on_the_front(tmp_path):
    """The data is (a AND b) OR (a AND c), which uses three inputs and has size 4."""
    rows = [(a, b, c, 10, a & (b | c)) for a in (0, 1) for b in (0, 1) for c in (0, 1)]
    lines = ["TR:a,TR:b,TR:c,DA:ALL,DV:r", *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "data.csv").write_text("\n".join(lines))
    found = front([(source, 1, "r") for source in "abc"], tmp_path / "data.csv")
    assert [(m.size, m.error) for m in found.points] == [(0, 30_000), (1, 10_000), (4, 0)]


def stopped_at_many_moments(workflow, problem, stop):
    """The results of runs that are stopped ever later, until one finishes."""
    for last in (n * (n + 1) // 2 for n in count()):
        ticks = count()

        def tick(ticks=ticks, last=last):
            if next(ticks) >= last:
                raise stop

        if (found := workflow(problem, get_backend("sat"), Run(tick=tick))).complete:
            return
        assert found.stopped == ("time-limit" if stop is Stopped else "interrupt")
        yield found


STOPS = [(17, (), Stopped), (12, ("penalty", "costs"), KeyboardInterrupt)]


@pytest.mark.parametrize(("seed", "features", "stop"), STOPS)
def test_stopped_evidence_claims_only_what_is_true(seed, features, stop):
    problem, truth = case(seed, features)
    expected, rank, settled = truth.evidence(), truth.judge.rank, set()
    for found in stopped_at_many_moments(evidence_of, problem, stop):
        settled.add(sum(one.proved for one in found.edges))
        for one in found.edges:
            assert one.bound <= rank(expected[one.edge])[0]
            assert score(one.best) == expected[one.edge] or not one.proved
            assert (one.increase is not None) == one.proved
    assert len(settled) > 2


@pytest.mark.parametrize(("seed", "features", "stop"), STOPS)
def test_a_stopped_front_has_only_true_points(seed, features, stop):
    problem, truth = case(seed, features)
    lengths = set()
    for found in stopped_at_many_moments(front_of, problem, stop):
        points = list(map(score, found.points))
        assert len(found.summary()["front"]) == len(points)
        assert points == truth.front()[len(truth.front()) - len(points) :]
        assert "Incomplete" in found.figure().svg
        lengths.add(len(points))
    assert len(lengths) > 2


@pytest.mark.parametrize(("workflow", "penalty"), [(evidence, 0), (front, 0), (front, 5)])
def test_a_false_optimum_is_shown_up_by_a_later_answer(workflow, penalty):
    class TakesTheLargestModelAtFirst(faulty.Sound):
        def optimize(self, program, run):
            if not program.bounds:
                absent = Sum(tuple((units, -gate) for units, gate in program.objectives[1].terms))
                program, run = replace(program, objectives=(absent,)), run.quiet()
            return super().optimize(program, run)

    with pytest.raises(CheckError, match="is wrong: it missed"):
        workflow(*toy(), penalty=penalty, backend=TakesTheLargestModelAtFirst())


def test_a_required_edge_has_no_model_without_it_and_comes_first():
    first = evidence(*toy(), require=["c-|g"]).edges[0]
    assert (first.edge, first.best, first.proved) == (Edge("c", -1, "g"), None, True)


def test_the_fingerprint_changes_with_what_decides_the_optimum_and_nothing_else(tmp_path):
    def fingerprint(network=None, **settings):
        return problem_fingerprint(learn(network or toy()[0], toy()[1], **settings).problem)

    prior = learn(*toy()).inputs.network
    changes = [
        *({}, {"length": 1}, {"connected": False}, {"factor": 10}, {"penalty": 0.1}),
        *({"max_size": 3}, {"forbid": ["a->d"]}, {"require": ["a->d"]}),
        {"network": Network(prior.edges, costs={Edge("a", 1, "d"): 2})},
    ]
    assert len({fingerprint(**change) for change in changes}) == len(changes)
    assert fingerprint(fit=0.1, size=2, presolve=False) == fingerprint()


@pytest.mark.parametrize("seed", range(3))
def test_a_saved_result_has_the_fingerprint_of_its_problem(seed, tmp_path):
    result = random_instance(seed, 300, FEATURES).learn()
    save(result, tmp_path)
    assert problem_fingerprint(read_result(tmp_path).problem) == problem_fingerprint(result.problem)


def test_saved_evidence_is_used_only_for_its_own_problem_and_unedited(tmp_path):
    def proved(problem):
        return evidence_summary(problem, tmp_path, time_limit=0)["complete"]

    found = evidence(*toy())
    path, _ = found.save(tmp_path)
    assert proved(found.problem)
    assert not proved(learn(*toy(), penalty=0.1).problem)
    path.write_text(path.read_text() + " ")
    assert not proved(found.problem)


def test_frames_have_a_row_for_each_edge_and_each_point():
    found = evidence(*toy())
    assert list(found.to_frame()["edge"]) == [str(one.edge) for one in found.edges]
    found = front(*toy())
    assert list(found.to_frame()["size"]) == [model.size for model in found.points]
