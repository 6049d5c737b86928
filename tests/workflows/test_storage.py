import json

import pytest

import logicfit
from logicfit import Dataset, InputError, Setup, read_family, read_result, save
from logicfit.formats import caspo
from logicfit.testing import assert_matches_oracle, oracle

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


def test_format_1_still_opens(request):
    result = read_result(request.path.parents[1] / "support" / "format-1")
    assert (result.error, result.size, result.models, result.complete) == (88, 7, 159, True)
    problem = result.problem
    assert_matches_oracle(result, oracle(problem.network, problem.dataset, problem.settings))


def test_the_csv_files_hold_the_family_and_its_behaviors(tmp_path):
    result = learned(behaviors=True)
    save(result, tmp_path)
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
    [({"format": 99}, "upgrade"), ({"models": 1}, "not a result"), ({"family": 3}, "not a result")],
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
