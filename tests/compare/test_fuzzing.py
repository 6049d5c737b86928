import shlex
from functools import reduce
from operator import or_
from pathlib import Path

import faulty_backends as faulty
import pytest

import logicfit
from logicfit.problem import presolve
from logicfit.testing import FEATURES, Instance, random_features, random_instance
from logicfit_compare import Failure, fuzz, fuzzing, shrink


def test_a_short_run_finds_all_backends_right(cli, tmp_path):
    ran = cli(
        "fuzz",
        "--instances",
        20,
        "--seed",
        500,
        "--models",
        300,
        "--jobs",
        1,
        "--out",
        tmp_path,
        "--json",
    )
    assert (ran.status, ran.json["agree"], ran.json["instances"]) == (0, True, 20), ran.out
    assert not any(tmp_path.iterdir())


@pytest.fixture
def planted(monkeypatch):
    """A presolve that forgets that the negation of a node other than a stimulus can be true."""
    can_be_on = presolve.can_be_on

    def forgetful(problem):
        vectors = can_be_on(problem)
        for number, node in enumerate(problem.nodes):
            if any(sign < 0 and problem.nodes[u].forced is None for u, sign in node.inputs):
                vectors[number] = reduce(or_, (vectors[u] for u, _ in node.inputs)) & node.allowed
        return vectors

    monkeypatch.setattr(presolve, "can_be_on", forgetful)


def test_a_fault_in_the_presolve_is_shrunk_to_files_and_a_command(cli, tmp_path, planted):
    words = "--backends", "asp,reference", "--jobs", 1, "--out", tmp_path / "my failures", "--json"
    ran = cli("fuzz", *words, "--models", 200, "--features", "")
    (failure,) = ran.json["failures"]
    assert (ran.status, failure["culprits"]) == (1, ["asp"])
    assert failure["nodes"] <= 4
    assert failure["rows"] <= 3
    assert Path(failure["folder"], "command.txt").read_text() == failure["command"] + "\n"
    again = cli(*shlex.split(failure["command"])[1:], "--json")
    assert (again.status, again.json["faults"]) == (1, failure["faults"])
    assert cli(*shlex.split(failure["command"])[1:], "--no-presolve").status == 0


def test_workers_find_the_same_failures():
    def failures(jobs):
        found = fuzz(12, backends=[faulty.LosesAModel()], max_failures=0, models=100, jobs=jobs)
        return [(failure.seed, failure.instance) for failure in found.failures]

    assert failures(1) == failures(2) != []


def test_a_run_that_passes_its_time_limit_is_inconclusive(cli):
    words = "--instances", 2, "--seed", 7, "--backends", "asp", "--time-limit", 0, "--jobs", 1
    ran = cli("fuzz", *words, "--json")
    assert (ran.status, ran.json["agree"], ran.json["inconclusive"]) == (3, None, [7, 8])


def test_shrinking_keeps_only_what_the_failure_needs():
    def has_an_inhibiting_edge(instance):
        return any(edge.sign < 0 for edge in instance.network.edges)

    small = shrink(random_instance(3), has_an_inhibiting_edge)
    assert len(small.network.edges) == len(small.dataset.values) == 1
    assert small.settings == logicfit.Settings(compress="none")


def test_shrinking_takes_out_every_feature_that_the_failure_does_not_need():
    small = shrink(random_instance(5, 200, FEATURES), lambda instance: instance.settings.forbid)
    assert small.settings == logicfit.Settings(compress="none", forbid=small.settings.forbid[:1])
    assert not (small.network.costs or small.dataset.setup.times)
    assert len(small.dataset.setup.cues) == 1


def test_the_saved_command_repeats_a_problem_with_every_feature(cli, tmp_path, monkeypatch):
    seen = []

    def crashing(self, **keywords):
        seen.append(self)
        raise RuntimeError

    monkeypatch.setattr(Instance, "learn", crashing)
    monkeypatch.setattr(fuzzing, "shrink", lambda instance, fails: instance)
    monkeypatch.setattr(fuzzing, "random_features", lambda *_: FEATURES)
    (failure,) = fuzz(1, seed=5, backends="asp", models=200, jobs=1, out=tmp_path).failures
    assert cli(*shlex.split(failure.command)[1:]).status == 1
    assert seen == [failure.instance] * 2


def test_a_saved_problem_reads_back_as_it_was(tmp_path):
    for seed in range(60):
        instance = random_instance(seed, 200, random_features(seed))
        Failure(seed, (), instance, (), ()).save(tmp_path)
        setup, table = instance.dataset.setup, tmp_path / "treatments.csv"
        assert table.exists() == bool(setup.treatments)
        inputs = logicfit.read_inputs(
            tmp_path / "pkn.sif",
            tmp_path / "data.csv",
            "all" if setup.times else None,
            treatments=table if setup.treatments else None,
        )
        assert (inputs.network, inputs.dataset) == (instance.network, instance.dataset)
