from dataclasses import asdict, replace
from fractions import Fraction
from itertools import product

import pytest
from cohorts import follows_a, follows_b, random_cohort, write_cohort
from faulty_backends import OnlySolves, Sound

from logicfit import CheckError, InputError
from logicfit.workflows.cohort import joint_choices
from logicfit.workflows.cohort.cohort import cohort


def check_against_brute_force(instances, backend):
    first = instances["s0"]
    truths = [one.oracle() for one in instances.values()]
    data = {name: one.dataset for name, one in instances.items()}
    keywords = asdict(first.settings) | {"backend": backend, "joint": True, "one": True, "jobs": 1}
    found = cohort(first.network, data, **keywords).joint
    if not all(truth.models for truth in truths):
        assert found.status == "infeasible"
        return
    judge = truths[0].judge

    def rank(models):
        scores = [truth.models[gates] for truth, gates in zip(truths, models, strict=True)]
        union = judge.size(frozenset().union(*models))
        total = scores[0]._replace(error=sum(score.error for score in scores), size=union)
        return *judge.rank(total), sum(score.size for score in scores), total.error

    best = min(map(rank, product(*(truth.models for truth in truths))))
    chosen = rank([model.gates for model in found.models.values()])
    assert found.status == "optimal" and chosen[:3] == best[:3]
    assert tuple(map(Fraction, (found.union, found.size, found.error))) == chosen[1:]


def with_penalty(instances, penalty):
    settings = replace(instances["s0"].settings, penalty=penalty)
    return {name: replace(one, settings=settings) for name, one in instances.items()}


@pytest.mark.parametrize("seed", range(40))
def test_the_joint_optimum_is_that_of_brute_force(seed):
    instances = random_cohort(seed, *((2, 80) if seed % 2 else (3, 25)))
    check_against_brute_force(with_penalty(instances, "0.3" if seed % 3 == 0 else 0), "auto")


@pytest.mark.parametrize("penalty", [0, "0.2"])
@pytest.mark.parametrize("backend", ["asp", "sat", "cpsat", "ilp", "reference", OnlySolves()])
def test_every_backend_finds_it(backend, penalty):
    for seed in 101, 104:
        check_against_brute_force(with_penalty(random_cohort(seed, 2, 60), penalty), backend)


def test_many_tied_predictions_are_left_to_the_joint_search(monkeypatch):
    monkeypatch.setattr(joint_choices, "_MOST_TIES", 0)
    for seed in range(50, 56):
        check_against_brute_force(with_penalty(random_cohort(seed, 2, 60), 0), "auto")


def test_a_sample_takes_the_path_that_the_others_need(tmp_path):
    files = write_cohort(tmp_path, {"p": follows_a, "q": lambda a, b: (b, b)})
    found = cohort(*files, joint=True, one=True, jobs=1)
    assert sorted(map(str, found.joint.models["p"])) == ["x<-a", "y<-x"]
    assert (found.summary()["union"], found.summary()["samples"]["q"]["size"]) == (3, 2)


def test_the_penalty_is_paid_once_for_a_gate_that_samples_share(tmp_path):
    files = write_cohort(tmp_path, dict.fromkeys("pqr", lambda a, b: (0.6 * a, 0)))
    summary = cohort(*files, joint=True, one=True, penalty="0.5", jobs=1).summary()
    sample = summary["samples"]["p"]
    assert (sample["best"], sample["separate"]["best"], summary["union"]) == (["x<-a"], [], 1)


def test_a_backend_that_gives_a_sample_a_worse_model_is_caught(tmp_path):
    class Careless(Sound):
        def optimize(self, program, run):
            return super().optimize(program, run) if program.problem else frozenset()

    files = write_cohort(tmp_path, {"p": follows_a, "q": follows_b})
    with pytest.raises(CheckError, match="a sample may not have"):
        cohort(*files, joint=True, one=True, jobs=1, backend=Careless())


def test_a_direct_backend_refuses_to_list_too_many_models(tmp_path, monkeypatch):
    monkeypatch.setattr(joint_choices, "MAX_LISTED", 1)
    files = write_cohort(tmp_path, {"p": follows_a, "q": follows_b})
    with pytest.raises(InputError, match="Choose another backend"):
        cohort(*files, joint=True, one=True, jobs=1, backend="reference")
