import os
import subprocess
import sys
from statistics import NormalDist

import pytest

from logicfit import Family, InputError, Model, Settings, Setup, learn, read_family, read_inputs
from logicfit.problem.candidates import candidates
from logicfit.testing import Judge
from logicfit.values.labels import parse_label
from logicfit_compare import generate, recovery
from logicfit_compare.generation.gold import feedback_edges


@pytest.mark.parametrize("seed", range(5))
def test_the_default_network_has_the_size_of_the_papers(seed):
    instance = generate(seed=seed)
    setup, conditions = instance.dataset.setup, instance.dataset.conditions
    assert (len(instance.network.nodes), len(instance.network.edges)) == (30, 56)
    assert (len(setup.stimuli), len(setup.inhibitors), len(setup.readouts)) == (7, 7, 12)
    assert len(set(conditions)) == 64
    assert all(sum(row[:7]) <= 1 and sum(row[7:]) <= 1 for row in conditions)


@pytest.mark.parametrize("kind", ["signalling", "cascade"])
@pytest.mark.parametrize("nodes", [4, 5, 7, 9, 16, 33, 200])
def test_the_gold_model_is_a_model_of_its_network(kind, nodes):
    for seed in range(4):
        instance = generate(kind=kind, nodes=nodes, seed=seed, conditions=3)
        assert len(instance.network.nodes) == nodes
        assert instance.gold.rules
        assert instance.gold.gates <= set(candidates(instance.network, instance.dataset.setup))
        assert nodes < 16 or any(source > target for source, _, target in instance.network.edges)


@pytest.mark.parametrize("seed", range(3))
def test_without_noise_the_optimum_is_exact_and_no_larger_than_the_gold_model(seed):
    instance = generate(kind="cascade", nodes=20, noise=0, seed=seed)
    result = learn(instance.network, instance.dataset, compress="none", one=True)
    assert result.error == 0 and 0 < result.size <= instance.gold.size


def test_noise_is_gaussian_and_changes_nothing_else():
    clean, noisy = (generate(noise=noise, conditions=400) for noise in (0, 0.3))
    assert (clean.network, clean.gold) == (noisy.network, noisy.gold)
    rows = zip(clean.dataset.values, noisy.dataset.values, strict=True)
    gaps = [abs(a - b) for pair in rows for a, b in zip(*pair, strict=True)]
    for gap in 0, 0.3, 0.6:
        share = sum(seen > gap for seen in gaps) / len(gaps)
        assert share == pytest.approx(1 - NormalDist(0, 0.3).cdf(gap), abs=0.02)


def test_a_given_network_may_have_cycles_both_signs_and_nodes_that_nothing_reaches():
    edges = [("s", 1, "a"), ("s", -1, "a"), ("a", 1, "b"), ("b", -1, "a"), ("b", 1, "b")]
    edges += [("b", 1, "r"), ("x", 1, "y"), ("y", 1, "x"), ("y", 1, "r")]
    for seed in range(10):
        instance = generate(edges, seed=seed, noise=0)
        assert instance.dataset.setup.stimuli == ("s",)
        assert learn(instance.network, instance.dataset, compress="none", one=True).error == 0


def test_every_possible_condition_can_be_asked_for():
    assert len(set(generate(nodes=16, conditions=64).dataset.conditions)) == 64


def test_the_files_read_back_and_are_the_same_in_any_process(tmp_path):
    instance = generate(kind="cascade", nodes=24, seed=3)
    paths = instance.save(tmp_path / "here")
    inputs = read_inputs(*paths[:2])
    assert (inputs.network, inputs.dataset) == (instance.network, instance.dataset)
    assert list(read_family(paths[3])) == [instance.gold]
    words = ["generate", "--kind", "cascade", "--nodes", "24", "--seed", "3", "--out", tmp_path]
    env = os.environ | {"PYTHONHASHSEED": "1"}
    subprocess.run([sys.executable, "-m", "logicfit", *words], check=True, env=env)
    assert all(path.read_bytes() == (tmp_path / path.name).read_bytes() for path in paths)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"nodes": 3}, "nodes must be"),
        ({"nodes": 50_000}, "Lower --conditions"),
        ({"nodes": 4, "conditions": 5}, "allow only 4"),
        ({"noise": -1}, "noise must be"),
        ({"times": "0,30"}, "two or more times after 0"),
        ({"treatments": 99}, "room for at most"),
        ({"treatments": [("drug", "MEK", "inhibits")]}, "lacks: MEK"),
        ({"kind": "tree"}, "kind must be"),
        ({"network": [("a", 1, "b")], "nodes": 9}, "random network"),
        ({"network": [("a", 1, "b"), ("b", 1, "a")]}, "name the stimuli"),
        ({"network": [("a", 1, "b")], "setup": Setup(("a",), (), ("c",))}, "lacks: c"),
    ],
)
def test_bad_arguments_are_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        generate(**keywords)


def test_a_users_files_are_never_replaced(cli, tmp_path):
    assert cli("generate", "--nodes", 9, "--out", tmp_path).status == 0
    assert cli("generate", "--nodes", 8, "--out", tmp_path).status == 0
    (mine := tmp_path / "mine").mkdir()
    (mine / "data.csv").write_text("my data")
    assert cli("generate", "--out", mine).status == 2
    with pytest.raises(InputError, match="would overwrite"):
        generate().save(mine)
    assert [(file.name, file.read_text()) for file in mine.iterdir()] == [("data.csv", "my data")]


@pytest.mark.parametrize(("delay", "length"), [(0, 0), (1, 2), (2, 0), (1, 1)])
def test_a_course_with_treatments_is_what_its_connected_gold_model_predicts(delay, length):
    loops = 0
    for seed in range(12):
        shape = {"delay": delay, "length": length}
        made = generate(times="5,30,90", treatments=2, noise=0, seed=seed, **shape)
        judge = Judge(made.network, made.dataset, Settings(**shape))
        assert judge.flaw(made.gold.gates) is None
        assert judge.score(made.gold.gates) == (0, made.gold.size)
        loops += len(feedback_edges(made.gold))
    assert (loops > 2) if delay else (loops == 0)


def test_a_saved_course_with_treatments_reads_back(tmp_path):
    made = generate(nodes=12, times=[10, 30], treatments=2, seed=1)
    network, data, treatments, _, gold = made.save(tmp_path)
    assert read_inputs(network, data, "all", treatments=treatments).dataset == made.dataset
    assert list(read_family(gold)) == [made.gold]


def test_a_large_network_gets_an_experiment_of_a_usual_size():
    setup = generate(generate(kind="cascade", nodes=400).network).dataset.setup
    assert (len(setup.stimuli), len(setup.inhibitors), len(setup.readouts)) == (20, 20, 60)


def test_recovery_counts_the_feedback_edges_that_are_found_as_slow():
    def model(*labels):
        return Model(frozenset(map(parse_label, labels)))

    gold, setup = (
        model("x<-a+!y[-1]", "y<-x[-1]", "z<-y[-1]"),
        Setup(("a",), (), ("z",), times=(1, 2)),
    )
    assert set(map(str, feedback_edges(gold))) == {"y-|x", "x->y"}
    assert recovery(Family.of([gold, model("x<-a+!y[-1]", "y<-x")], setup), gold).feedback == 0.75


def test_recovery_counts_gates_behaviors_and_predictions():
    def model(*labels):
        return Model(frozenset(map(parse_label, labels)))

    gold = model("x<-a", "x<-b")
    models = [gold, model("x<-a"), model("m<-a", "x<-m", "x<-b"), model()]
    found = recovery(Family.of(models, Setup(("a", "b"), (), ("x",))), gold)
    assert (found.precision, found.recall) == (4 / 6, 4 / 8)
    assert (found.equivalent, found.accuracy) == (2 / 4, 1 - (1 + 3) / 16)


def test_the_command_rates_a_saved_family_as_it_does_its_own(cli, tmp_path):
    words = "generate", "--nodes", 16, "--noise", 0.3, "--json", "--recovery"
    own = cli(*words, "--out", tmp_path).json["recovery"]
    files = tmp_path / "pkn.sif", tmp_path / "data.csv"
    assert cli("learn", *files, "--compress", "none", "--out", tmp_path / "fit").status == 0
    assert cli(*words, tmp_path / "fit").json["recovery"] == own
    assert cli(*words, tmp_path / "gold.csv").json["recovery"] == dict.fromkeys(own, 1)
    assert cli("generate", files[0], "--out", tmp_path).status == 2
