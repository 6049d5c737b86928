import json
import os
import shutil
from dataclasses import replace
from decimal import Decimal

import pytest

import logicfit
from logicfit import Dataset, InputError, Setup, read_family, read_result, save
from logicfit.family.expansion import Expander
from logicfit.formats import caspo
from logicfit.problem.constraints import Constraint, On
from logicfit.values.treatments import Treatment
from logicfit.workflows.learn import storage

EXAMPLE = logicfit.example()


def learned(**keywords):
    return logicfit.learn(EXAMPLE.network, EXAMPLE.data, **{"fit": 0.05} | keywords)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"count": True, "behaviors": True},
        {"one": True},
        {"max_models": 7},
        {"backend": "reference", "fit": 0},
        {"discretization": "exact"},
        {"time_limit": 0},
        {"penalty": "0.3", "require": ["AKT->IKK"], "forbid": ["ERK->RSK"], "max_size": 30},
        {"max_size": 1, "require": ["STAT3<-IL6+!p38"]},
        {"constraints": [Constraint([(1, "AKT->IKK"), (2, On("CREB", ["IL6"]))], 0)], "fit": 0},
        {"formulation": {"differences": "on"}, "connected": False, "fit": 0},
    ],
    ids=str,
)
def test_a_result_comes_back_as_it_was_saved(tmp_path, keywords):
    result = learned(**keywords)
    save(result, tmp_path)
    again = read_result(tmp_path)
    assert again.summary() == result.summary()
    assert [(m, m.error, m.mse) for m in again.family] == [
        (m, m.error, m.mse) for m in result.family
    ]
    assert again.inputs.fingerprint == result.inputs.fingerprint
    assert again.problem.network.paths == result.problem.network.paths
    assert (again.problem.dataset, again.problem.settings) == (
        result.problem.dataset,
        result.problem.settings,
    )


@pytest.mark.parametrize("limit", [None, 2])
def test_costs_treatments_and_times_come_back(tmp_path, limit):
    files = logicfit.example("transient")
    network = logicfit.read_network(files.network)
    data = logicfit.read_data(files.data, network, "all")
    drugs = Treatment("drug A", inhibits=("MEK",)), Treatment("B", activates=("PI3K",))
    data = replace(data, setup=replace(data.setup, inhibitors=(), treatments=drugs))
    costs = {("EGF", 1, "RAS"): Decimal("0.25"), ("ERK", -1, "RAS"): Decimal("1.5")}
    result = logicfit.learn(replace(network, costs=costs), data, fit=1, size=1, max_models=limit)
    save(result, tmp_path)
    again = read_result(tmp_path)
    assert again.summary() == result.summary() and result.best.memories and result.size % 1
    assert [(m, m.size) for m in again.family] == [(m, m.size) for m in result.family]
    assert (again.problem.dataset, again.inputs.network.costs) == (
        data,
        result.inputs.network.costs,
    )


def test_opening_a_result_and_taking_one_model_builds_one_group(tmp_path, monkeypatch):
    save(result := learned(), tmp_path)
    built, build = [], Expander.diagram
    monkeypatch.setattr(Expander, "diagram", lambda *given: built.append(1) or build(*given))
    logicfit.export_model(tmp_path / "networks.csv", tmp_path / "last.bnet", number=result.models)
    assert len(built) == 1 < len(result.representatives)


def test_the_csv_files_hold_the_family_and_its_behaviors(tmp_path):
    result = learned(behaviors=True)
    save(result, tmp_path)
    (tmp_path / "result.json").unlink()
    listed = read_family(tmp_path / "networks.csv")
    assert (list(listed), listed.fingerprint) == (list(result.family), result.family.fingerprint)
    for name in "networks.csv", "behaviors.csv":
        found = read_family(tmp_path / name).behaviors()
        assert set(found) == set(result.behaviors)


def test_statistics_name_the_gates_that_go_together_or_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(caspo, "_CHUNK", 10)
    edges = [("a", 1, "x"), ("x", 1, "r"), ("a", 1, "y"), ("y", 1, "r")]
    data = Dataset(Setup(("a",), (), ("r",)), ((0,), (1,)), ((0,), (1,)))
    family = (result := logicfit.learn(edges, data, compress="none")).family
    save(result, tmp_path)
    column = {str(gate): [gate in model.gates for model in family] for gate in family.sometimes}
    rows = [line.split(",") for line in (tmp_path / "stats-networks.csv").read_text().split()[1:]]
    assert rows[0] == ["r<-x", "0.5", "x<-a", "r<-y;y<-a"]
    for name, _, together, apart in (row for row in rows if row[0] in column):
        opposite = [not chosen for chosen in column[name]]
        assert together == ";".join(n for n, c in column.items() if c == column[name] and n != name)
        assert apart == ";".join(n for n, c in column.items() if c == opposite)


def test_an_earlier_results_list_does_not_pass_for_this_ones(tmp_path):
    save(learned(behaviors=True), tmp_path)
    save(learned(count=True, size=1), tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        ".logicfit.json",
        "result.json",
        "setup.json",
        "stats-networks.csv",
    }


def test_a_failed_save_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    save(learned(fit=0), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(caspo, "write_statistics", full)
    with pytest.raises(OSError, match="No space"):
        save(learned(), tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_odd_names_stay_text_and_come_back(tmp_path):
    data = Dataset(Setup(("Ca2+", "a,b"), (), ("=SUM(A1)",)), ((1, 1), (1, 0)), ((1,), (0,)))
    result = logicfit.learn([("Ca2+", 1, "=SUM(A1)"), ("a,b", 1, "=SUM(A1)")], data, size=1)
    save(result, tmp_path)
    assert (tmp_path / "networks.csv").read_text().startswith("'=SUM(A1)<-Ca2%2B,")
    assert list(read_family(tmp_path / "networks.csv")) == list(result.family)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "upgrade"),
        ({"models": 1}, "not a result"),
        ({"family": 3}, "not a result"),
        ({"error": 0}, "has been changed"),
    ],
)
def test_a_damaged_or_newer_result_is_refused(tmp_path, change, message):
    save(learned(), tmp_path)
    path = tmp_path / "result.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        read_result(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b<-a,mse\n2,0.1\n", "line 2: b<-a is 2, not 0 or 1"),
        ("b<-a,c<-b\n1,\n", "line 2: c<-b is '', not a number"),
        ("b<-a,c<b\n1,1\n", "'c<b' is not a gate"),
        ("B<-a\n1\n", "the setup has b and the models B"),
        ("y<-x\n1\n", "none of the setup's nodes"),
        ("b<-a,b<-a\n1,1\n", "heads two columns"),
        ("b<-a,a<-c,c<-b\n1,1,1\n", "has a cycle"),
    ],
)
def test_a_faulty_list_of_models_is_refused_by_cause(tmp_path, text, message):
    (tmp_path / "networks.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_family(tmp_path / "networks.csv", Setup((), (), ("b",))).behaviors()


def test_column_order_remarks_and_missing_scores_change_nothing(tmp_path):
    (tmp_path / "networks.csv").write_text(",c<-b,Remarks,b<-a,mse\n0,1,fine,0,NA\n")
    family = read_family(tmp_path / "networks.csv", Setup(("a",), (), ("c",)))
    assert list(map(str, family.candidates)) == ["b<-a", "c<-b"]
    assert (repr(family[0]), family[0].mse) == ("Model(c<-b)", None)


def test_a_behavior_keeps_its_exact_number_of_models(tmp_path):
    (path := tmp_path / "behaviors.csv").write_text(f"r<-a,networks\n1,{10**20 + 1}\n")
    (behavior,) = read_family(path, Setup(("a",), (), ("r",))).behaviors()
    assert behavior.models == 10**20 + 1


def test_a_changed_list_neither_changes_the_result_nor_passes_for_it(tmp_path, caplog):
    save(result := learned(max_models=7), tmp_path)
    header, *rows = (path := tmp_path / "networks.csv").read_text().splitlines()
    assert read_family(path)[0].error == result.error
    path.write_text("\n".join([header, *reversed(rows)]))
    os.utime(path, (0, 2 * path.stat().st_mtime))
    assert list(read_result(tmp_path).family) == list(result.family)
    assert "networks.csv has been changed" in caplog.text
    first = read_family(path)[0]
    assert (first, first.error) == (result.family[-1], None)


def test_a_large_family_is_kept_whole_and_listed_only_on_request(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(storage, "MAX_LIST_BYTES", 1000)
    result = learned()
    assert tmp_path / "networks.csv" not in save(result, tmp_path)
    assert "networks.csv is left out" in caplog.text
    assert read_result(tmp_path).complete and list(read_family(tmp_path)) == list(result.family)
    with pytest.raises(InputError, match="Give that folder"):
        read_family(tmp_path / "networks.csv")
    assert tmp_path / "networks.csv" in save(learned(max_models=0), tmp_path)


def test_a_result_stands_for_its_family_and_a_wrong_type_is_named():
    result = learned()
    assert read_family(result) is result.family
    with pytest.raises(InputError, match="not a Model"):
        read_family(result.best)


@pytest.fixture
def study(cli, tmp_path, monkeypatch):
    """A folder of the user's, with a result in `out`."""
    monkeypatch.chdir(tmp_path)
    for path in EXAMPLE.network, EXAMPLE.data, EXAMPLE.scenarios:
        shutil.copy(path, tmp_path)
    assert cli("learn", "network.sif", "data.csv", "--fit", "0.05", "--out", "out").status == 0
    return tmp_path


def files_in(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file()}


def test_a_second_learn_clears_what_came_from_the_first_and_nothing_else(cli, study):
    for words in (
        "classify out --out out",
        "predict out --out out",
        "design out --out out",
        "control out scenarios.csv --out out",
        "report out --figures out/figures",
        "export out --out out/best.bnet",
        "predict out --out elsewhere",
    ):
        assert cli(*words.split()).status == 0
    (study / "out/notes.txt").write_text("mine")
    (study / "out/figures/mine.svg").write_text("mine")
    (study / "out/designs.csv").write_text("edited")
    assert cli("learn", "network.sif", "data.csv", "--out", "out").status == 0
    assert files_in(study / "out") == {
        *("result.json", "networks.csv", "stats-networks.csv", "setup.json"),
        *("notes.txt", "figures/mine.svg", "earlier-1/designs.csv", "earlier-1/best.bnet"),
    }
    assert files_in(study / "elsewhere") == {"predictions.csv"}


def test_learning_the_same_family_again_keeps_what_is_still_true(cli, study):
    cli("predict", "out", "--out", "out")
    cli("report", "out")
    cli("learn", "network.sif", "data.csv", "--fit", "0.05", "--out", "out")
    assert {"predictions.csv", "report.html"} & files_in(study / "out") == {"predictions.csv"}


@pytest.mark.parametrize(
    "words",
    [
        "export out --out network.sif",
        "export out/networks.csv --format bnet --out data.csv",
        "export network.sif data.csv --format mps --out out/setup.json",
        "report out --out data.csv",
        "learn network.sif data.csv --out new --report new/result.json",
        "learn network.sif data.csv --report out/networks.csv",
        "generate --out .",
        "generate --out out",
    ],
)
def test_no_command_replaces_an_input_or_a_result(cli, study, words):
    before = {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}
    ran = cli(*words.split())
    assert (ran.status, "Choose another" in ran.err or "choose another" in ran.err) == (2, True)
    assert {path: path.read_bytes() for path in study.rglob("*") if path.is_file()} == before


def test_a_result_beside_its_inputs_does_not_keep_them_from_being_made_again(cli, study):
    shutil.copy(EXAMPLE.raw, study)
    assert cli("learn", "network.sif", "data.csv", "--out", ".").status == 0
    assert cli("normalize", "raw.csv", "--out", "data.csv").status == 0


def test_an_input_is_known_from_elsewhere_after_it_was_edited_or_moved(cli, study, monkeypatch):
    (study / "network.sif").write_text("edited 1 since\n")
    (study / "data.csv").rename(study / "moved.csv")
    monkeypatch.chdir(study / "out")
    for name in "../network.sif", "../moved.csv":
        assert "overwrite the input" in cli("export", ".", "--format", "sif", "--out", name).err


def test_a_family_in_place_of_a_result_is_refused_by_name(tmp_path):
    family = learned(one=True).family
    with pytest.raises(InputError, match="not a Family"):
        save(family, tmp_path)
    with pytest.raises(InputError, match="not a Family"):
        read_result(family)
