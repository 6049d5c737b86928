import json
from dataclasses import replace

import faulty_backends as faulty
import pytest
from installing import install, offering, run_module

import logicfit
from logicfit import InputError
from logicfit.family.buckets import Bucket
from logicfit.testing import Instance
from logicfit.values.labels import parse_label
from logicfit_backends.reference import Reference
from logicfit_compare import assert_agree, compare

# c and d would explain each other at no cost, if a cycle were allowed.
PKN = "a 1 c\nb 1 c\na 1 d\nc 1 d\nd 1 c\nc 1 e\nb -1 e\n"
DATA = """TR:a,TR:b,DV:c,DV:d,DV:e
0,0,0.7,0.8,0.6
1,0,0.9,0.6,0.7
0,1,0.6,0.4,0.2
1,1,0.8,0.9,0.4
"""
PAPER = {"connected": False, "rest": "never", "compress": "caspo"}
WIDE = {"fit": 0.5, "size": 2}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "pkn.sif").write_text(PKN)
    (tmp_path / "data.csv").write_text(DATA)
    return tmp_path / "pkn.sif", tmp_path / "data.csv"


def truth_of(files, **settings):
    inputs = logicfit.read_inputs(*files)
    return Instance(inputs.network, inputs.dataset, logicfit.Settings(**settings)).oracle()


def test_all_backends_agree_by_default(cli, files, tmp_path):
    ran = cli("compare", *files, "--fit", 0.5, "--size", 2, "--json", "--out", tmp_path)
    assert (ran.status, ran.json["agree"]) == (0, True)
    assert {"asp", "cpsat", "ilp", "reference"} <= {run["backend"] for run in ran.json["runs"]}
    assert {run["models"] for run in ran.json["runs"]} == {len(truth_of(files, **WIDE).family)}
    assert json.loads((tmp_path / "comparison.json").read_text()) == ran.json


@pytest.mark.parametrize(
    ("name", "settings", "models"),
    [("dream", {"fit": 0.1, "size": 2}, 178), ("liver", {"fit": 0.02}, 192)],
)
def test_the_backends_agree_on_public_data(shared, name, settings, models):
    paths = (shared / "data" / name / file for file in ("pkn.sif", "data.csv"))
    agreed = assert_agree(*paths, 30, backends="reference,asp,ilp,cpsat", **PAPER, **settings)
    assert agreed.runs[0].figures["models"] == models


@pytest.mark.parametrize("scope", ["one", "count", "behaviors"])
def test_each_scope_agrees_with_the_oracle(files, scope):
    keywords = {**WIDE, scope: True, "discretization": "exact"}
    assert compare(*files, backends="asp,reference,oracle", **keywords).agree


@pytest.mark.parametrize(
    ("kind", "words", "reason"),
    [
        ("LosesAModel", (), "lacks a model"),
        ("RepeatsAModel", (), "repeated"),
        ("AllowsACycle", (), "cycle"),
        ("ClaimsAFalseOptimum", (), "is optimal, but asp found a model"),
        ("SwapsTheObjectives", (), "optim"),
        ("IgnoresTheDeadline", ("--time-limit", 0.3), "after the time limit"),
    ],
)
def test_the_command_names_each_faulty_plugin(files, tmp_path, kind, words, reason):
    name = getattr(faulty, kind).name
    (tmp_path / "plugin.py").write_text(offering("faulty_backends", kind))
    install(tmp_path, {name: "plugin"})
    options = "--fit", 0.5, "--size", 2, "--backends", f"asp,{name}", "--json"
    ran = run_module(tmp_path, "logicfit", "compare", *files, *options, *words)
    verdict = json.loads(ran.stdout)
    assert (ran.returncode, verdict["agree"], verdict["culprits"]) == (1, False, [name])
    assert reason in verdict["faults"][0]["reason"]


@pytest.mark.parametrize("right", ["asp", "reference", "oracle"])
@pytest.mark.parametrize("kind", [faulty.LosesAModel, faulty.ClaimsAFalseOptimum])
def test_one_witness_refutes_a_majority(files, right, kind):
    verdict = compare(*files, backends=[kind(), kind(), right], **WIDE)
    assert verdict.culprits == [kind.name, f"{kind.name}#2"]
    witness = frozenset(map(parse_label, verdict.faults[0].witness))
    assert witness in truth_of(files, **WIDE).family
    assert witness not in {m.gates for m in logicfit.learn(*files, backend=kind(), **WIDE).family}


def test_a_backend_that_lists_models_itself_and_loses_one_is_named(files):
    class Forgets(Reference):
        def enumerate(self, program, run):
            found = list(super().enumerate(program, run))
            found.remove(max(found, key=lambda s: program.values(program.origin.complete(s))))
            return found

    (fault,) = compare(*files, backends=[Forgets(), "asp"], **WIDE).faults
    assert (fault.backend, fault.kind) == ("reference", "lost")


def spoiled(monkeypatch, spoil):
    """Make the engine, and not a solver, spoil the models of every `asp` run."""
    learn = Instance.learn

    def spoiling(self, **keywords):
        result = learn(self, **keywords)
        if result.solver["backend"] != "asp":
            return result
        old = result.family
        buckets = spoil([bucket.first(bucket.models) for bucket in old.buckets])
        family = logicfit.Family(old.candidates, old.setup, buckets, True, old.dataset)
        return replace(result, family=family, representatives={})

    monkeypatch.setattr(Instance, "learn", spoiling)


def inserted(buckets, bucket):
    return [buckets[0], bucket, *buckets[1:]]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda b: inserted(b, b[1]), "twice"),
        (lambda b: inserted(b, b[1]._replace(error=b[1].error + 1)), "for a model with error"),
        (lambda b: inserted(b, b[1]._replace(models=1, source=[0b1011])), "no model"),
        (lambda b: [b[0]._replace(mse=0.5), *b[1:]], "mse 0.5"),
        (lambda b: [*b, Bucket(53_200, None, 0, 1, [0])], "the family ends at"),
    ],
)
def test_a_model_is_scored_again_before_it_counts_against_another(
    files, monkeypatch, spoil, reason
):
    spoiled(monkeypatch, spoil)
    verdict = compare(*files, backends="asp,reference", **WIDE)
    assert verdict.culprits == ["asp"]
    assert reason in verdict.faults[0].reason


def test_backends_that_share_a_wrong_score_do_not_agree(files, monkeypatch):
    error = logicfit.problem.problem.Problem.reported
    monkeypatch.setattr(logicfit.Problem, "reported", lambda self, n: error(self, n) + 1)
    assert compare(*files, backends="asp,reference").culprits == ["asp", "reference"]


def test_wrong_behaviors_are_settled_by_truth_tables(files, monkeypatch):
    behaviors = logicfit.Family.behaviors
    monkeypatch.setattr(logicfit.Family, "behaviors", lambda *given: behaviors(*given)[1:])
    (fault,) = compare(*files, backends="oracle,asp", behaviors=True, **WIDE).faults
    assert (fault.backend, fault.kind) == ("asp", "behaviors")


def test_a_false_bound_is_refuted_though_its_run_stopped(files):
    class Boasts(faulty.Sound):
        def optimize(self, program, run):
            run.bound(program.objectives[0].most)
            raise logicfit.Stopped

    (fault,) = compare(*files, backends=[Boasts(), "asp"]).faults
    assert (fault.backend, fault.kind) == ("sound", "false-bound")


def test_a_crash_is_a_fault_and_the_others_still_run(files):
    class Crashes(faulty.OnlySolves):
        def solve(self, program, run):
            raise RuntimeError("no licence")

    verdict = compare(*files, backends=[Crashes(), "asp", "reference"])
    assert [run.stopped for run in verdict.runs] == ["failed", None, None]
    assert "RuntimeError: no licence" in str(verdict)


@pytest.mark.parametrize("limit", [("--time-limit", 0), ("--max-models", 2)])
def test_a_stopped_run_is_inconclusive(cli, files, limit):
    ran = cli("compare", *files, "--backends", "asp,reference", "--fit", 1, "--json", *limit)
    assert (ran.status, ran.json["agree"], ran.json["verdict"]) == (3, None, "inconclusive")


def test_ctrl_c_ends_the_comparison(files):
    class Interrupted(faulty.OnlySolves):
        def solve(self, program, run):
            raise KeyboardInterrupt

    verdict = compare(*files, backends=["asp", Interrupted(), "reference"])
    assert (verdict.interrupted, verdict.agree, len(verdict.runs)) == (True, None, 2)


def test_the_assertion_gives_the_culprit_and_the_witness(files):
    with pytest.raises(AssertionError, match=r"(?s)loses is wrong.*witness: \w+<-"):
        assert_agree(*files, backends=["asp", faulty.LosesAModel()], **WIDE)
    with pytest.raises(AssertionError, match="INCONCLUSIVE"):
        assert_agree(*files, backends="asp,reference", time_limit=0)


def test_families_too_large_to_list_are_compared_in_compact_form():
    idle = [(source, 1, f"h{number}") for number in range(30) for source in "ab"]
    dataset = logicfit.Dataset(logicfit.Setup(("a", "b"), (), ("c",)), ((1, 0),), ((1,),))
    keywords = {"size": 60, "compress": "none", "connected": False, "count": True}
    agreed = assert_agree([("a", 1, "c"), *idle], dataset, backends="asp,cpsat", **keywords)
    assert agreed.runs[0].figures["models"] > 5**29


def test_an_options_value_may_have_commas(files):
    labels = ["asp:strategy=usc,oll,7", "reference:strategy=bb,lin", "oracle"]
    assert [run.backend for run in compare(*files, backends=",".join(labels)).runs] == labels


def test_a_false_claim_that_no_model_is_left_is_refuted(files):
    class Despairs(faulty.OnlySolves):
        def solve(self, program, run):
            return None if program.problem.settings.require else super().solve(program, run)

    (fault,) = compare(*files, backends=[Despairs(), "asp"], require="d->c").faults
    assert (fault.backend, fault.kind) == ("only-solves", "false-infeasible")
    assert any(gate.startswith("c<-") and "d" in gate for gate in fault.witness)


def test_a_conflict_that_is_not_smallest_is_refuted_by_the_oracle(files, monkeypatch):
    demands = {"require": ["c->d", "d->c"], "forbid": "b->c", "backends": "asp,oracle"}
    assert compare(*files, **demands).agree
    learn = Instance.learn

    def padded(self, **keywords):
        result = learn(self, **keywords)
        return replace(result, conflict=(*result.conflict, "--forbid b->c"))

    monkeypatch.setattr(Instance, "learn", padded)
    assert [(f.backend, f.kind) for f in compare(*files, **demands).faults] == [("asp", "conflict")]


def test_someone_who_compares_two_results_is_sent_to_cohort(cli, tmp_path):
    ran = cli("compare", tmp_path, tmp_path)
    assert (ran.status, "logicfit cohort" in ran.err) == (2, True)


def test_an_option_goes_to_the_backends_that_have_it(files):
    chosen = "asp,asp:input=text,cpsat"
    verdict = compare(*files, backends=chosen, options={"strategy": "bb"})
    assert [run.backend for run in verdict.runs] == chosen.split(",")
    with pytest.raises(InputError, match="no optimization strategy"):
        compare(*files, backends="cpsat,asp", options={"strategy": "?"}, on_start=pytest.fail)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--backends asp", "at least two"),
        ("--backends asp,aps", "no backend 'aps'"),
        ("--backends asp,asp:text", "NAME:KEY=VALUE"),
        ("--backends asp,reference --set solver=highs", "none of the backends"),
        ("--nexp 3", "needs --design"),
        ("--design --fit 0.1", "none of the options for learning"),
        ("--control --one", "does not go with --control"),
        ("--design --backends asp,reference", "only learns"),
    ],
)
def test_bad_usage_is_refused(cli, files, words, message):
    ran = cli("compare", *files, *words.split())
    assert (ran.status, message in ran.err) == (2, True)
