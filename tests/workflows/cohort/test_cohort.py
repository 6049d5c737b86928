import json
from dataclasses import asdict
from fractions import Fraction

import pytest
from cohorts import NETWORK, follows_a, follows_b, random_cohort, write_cohort
from faulty_backends import Sound

from logicfit import InputError, Stopped, learn, read_result
from logicfit.workflows.cohort.clustering import cluster
from logicfit.workflows.cohort.cohort import cohort
from logicfit.workflows.cohort.index import folder_names


@pytest.fixture
def files(tmp_path):
    return write_cohort(tmp_path, {"p": follows_a, "q": follows_b, "r": follows_a})


class StopsOnOneSample(Sound):
    """Ends each search for the sample whose x follows b, once it has given some model."""

    stop = None

    def optimize(self, program, run):
        problem = program.problem
        if self.stop and problem and any(0 < row[0] < 1 for row in problem.dataset.values):
            run.found(frozenset())
            raise self.stop
        return super().optimize(program, run)


def stopping(stop):
    backend = StopsOnOneSample()
    backend.stop = stop
    return backend


def test_each_samples_folder_holds_what_learn_finds(files, tmp_path):
    found = cohort(*files, out=tmp_path / "out", jobs=2)
    for name in "pqr":
        alone, saved = learn(*files, cell_line=name), read_result(tmp_path / "out" / name)
        assert saved.family.fingerprint == alone.family.fingerprint
        assert saved.inputs.cell_line == name and saved.complete
        assert found.summary()["samples"][name]["error"] == alone.error


def test_the_work_runs_on_a_dask_cluster(files, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    local |= {"processes": False, "local_directory": tmp_path}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        found = cohort(*files, scheduler=cluster.scheduler_address)
    assert found.summary() == cohort(*files, jobs=1).summary()


def test_a_forced_difference_says_by_how_much(files):
    found = cohort(*files, jobs=1)
    assert [tuple(one.values()) for one in found.summary()["differences"]] == [
        ("b->x", 12000, {"q": 12000}, {"p": 10000, "r": 10000}),
        ("a->x", 6000, {"p": 20000, "r": 20000}, {"q": 6000}),
    ]


@pytest.mark.parametrize("seed", range(24))
def test_the_evidence_is_that_of_brute_force(seed):
    instances = random_cohort(seed, 2, 150)
    data, first = {name: one.dataset for name, one in instances.items()}, instances["s0"]
    backend = "reference" if seed % 6 == 0 else "auto"
    keywords = asdict(first.settings) | {"one": True, "evidence": True, "backend": backend}
    found = cohort(first.network, data, jobs=1, **keywords)
    rises = {}
    for name, truth in ((name, one.oracle()) for name, one in instances.items()):
        judge = truth.judge
        for edge, having in ((edge, side) for edge in judge.network.edges for side in (0, 1)):
            some = [s for g, s in truth.models.items() if judge.has(g, edge) == having]
            least = min((judge.rank(score)[0] for score in some), default=None)
            rises[name, edge, having] = least - judge.rank(truth.optimum)[0] if some else None
    for name, sample in found.samples.items():
        for edge, cost in sample.evidence.items():
            assert [c and Fraction(c) for c in cost] == [rises[name, edge, side] for side in (0, 1)]
    sides = [{edge for (_, edge, s), rise in rises.items() if rise and s == at} for at in (0, 1)]
    assert {one.edge for one in found.differences} == sides[0] & sides[1]


def test_one_optimum_spends_nothing_on_evidence(files):
    summary = cohort(*files, one=True, jobs=1).summary()
    assert summary["differences"] is None and summary["complete"]
    assert not any(edge["without"] for edge in summary["edges"])


def test_an_unproved_sample_is_marked_everywhere_and_left_out_of_the_test(files, tmp_path):
    groups, out = {"p": "one", "q": "one", "r": "two"}, tmp_path / "out"
    found = cohort(*files, backend=stopping(Stopped()), groups=groups, out=out, jobs=1)
    assert (found.status, found.stopped) == ("feasible", "time-limit")
    assert [sample.proved for sample in found.samples.values()] == [True, False, True]
    assert found.comparison.groups == {"one": ["p"], "two": ["r"]} and not found.differences
    assert "q (not proved)" in (out / "cohort-shares.csv").read_text()
    assert "NOT PROVED optimal" in (out / "report.html").read_text("utf-8")
    assert read_result(out / "q").status == "feasible"


def test_a_joint_fit_on_an_unproved_sample_shares_gates_but_claims_no_optimum(tmp_path):
    samples = {"p": follows_a, "q": follows_b, "r": lambda a, b: (b, b)}
    files = write_cohort(tmp_path, samples)
    found = cohort(*files, backend=stopping(Stopped()), joint=True, one=True, jobs=1)
    assert {one["status"] for one in found.summary()["samples"].values()} == {"feasible"}
    assert "y<-x" in map(str, found.joint.models["p"])


def test_an_interrupted_run_resumes_with_the_unfinished_samples(files, tmp_path):
    out = tmp_path / "out"
    first = cohort(*files, backend=stopping(KeyboardInterrupt()), joint=True, out=out, jobs=1)
    assert [one.status for one in first.samples.values()] == ["optimal", "feasible", "unknown"]
    assert (first.stopped, first.joint.status) == ("interrupt", "unknown")
    second = cohort(*files, backend=stopping(None), out=out, jobs=1)
    assert [one.resumed for one in second.samples.values()] == [True, False, False]
    third = cohort(*files, backend=stopping(AssertionError("no search is left")), out=out, jobs=1)
    assert third.complete and third.differences == second.differences != []


@pytest.mark.parametrize("change", [{"length": 1}, {"one": True}, {"backend": "sat"}, {}])
def test_only_the_same_question_on_the_same_data_is_resumed(files, tmp_path, change):
    cohort(*files, out=tmp_path / "out", evidence=False, jobs=1)
    write_cohort(tmp_path, {"p": follows_a, "q": follows_a})
    again = cohort(*files, out=tmp_path / "out", evidence=False, jobs=1, **change)
    assert [one.resumed for one in again.samples.values()] == [not change, False]


def test_any_name_gets_a_folder_of_its_own_and_stays_text(tmp_path):
    names = ["../up", "A", "a", "=1+1", "<b>x</b>", "cohort.json", "nul", "é" * 300, "HT-29"]
    files = write_cohort(tmp_path, dict.fromkeys(names, follows_a))
    cohort(*files, out=tmp_path / "out", one=True, jobs=1)
    samples = json.loads((tmp_path / "out/cohort.json").read_text())["samples"]
    for name in names:
        assert read_result(tmp_path / "out" / samples[name]["folder"]).inputs.cell_line == name
    folders = {path.parent for path in tmp_path.rglob("result.json")}
    assert {path.parent.name for path in folders} == {"out"}
    assert len({path.name.lower() for path in folders}) == len(names)
    assert folder_names(names)["HT-29"] == "HT-29"
    assert "\n'=1+1," in (tmp_path / "out/cohort-samples.csv").read_text("utf-8")
    assert "<b>x</b>" not in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_users_file_is_not_overwritten(files, tmp_path):
    (tmp_path / "out/q").mkdir(parents=True)
    (tmp_path / "out/q/networks.csv").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        cohort(*files, out=tmp_path / "out", jobs=1)
    assert not (tmp_path / "out/p").exists()


def test_samples_with_other_readouts_differ_only_where_both_can(tmp_path):
    (tmp_path / "p.csv").write_text("TR:a,TR:b,DA:ALL,DV:x,DV:y\n1,0,5,0,1\n0,1,5,1,0\n")
    (tmp_path / "q.csv").write_text("TR:a,TR:b,DA:ALL,DV:x\n1,0,5,0\n0,1,5,1\n")
    found = cohort(NETWORK, sorted(tmp_path.glob("*.csv")), joint=True, jobs=1)
    assert found.joint.union == 2 and not found.differences
    assert found.to_frame("shares").set_index("edge").isna().loc["a->y"].tolist() == [False, True]
    assert "differ in their cues or readouts" in found.report().html


def test_each_saved_table_is_also_a_frame(files, tmp_path):
    import pandas

    found = cohort(*files, joint=True, groups={"p": "u", "q": "v"}, bootstrap=3, jobs=1)
    found.save(tmp_path / "out")
    for table in "samples", "shares", "edges", "differences", "joint", "groups":
        saved, frame = pandas.read_csv(tmp_path / f"out/cohort-{table}.csv"), found.to_frame(table)
        assert saved.shape == frame.shape and list(saved.iloc[:, 0]) == list(frame.iloc[:, 0]) != []
    cohort(*files, out=tmp_path / "out", jobs=1)
    assert not list((tmp_path / "out").rglob("*joint*"))


def test_clusters_join_at_their_mean_distance():
    tree = cluster([[0], [10], [1], [13]])
    assert tree.order == [0, 2, 1, 3]
    assert [merge.distance for merge in tree.merges] == [1, 3, 11]


def test_the_liver_lines_differ_from_primary_cells_as_published(shared):
    files = shared / "cohorts/liver/pkn.sif", shared / "cohorts/liver/data.csv"
    shares = cohort(*files, compress="caspo", evidence=False, jobs=1).to_frame("shares")
    using = {row.edge: set(row.index[1:][row.values[1:] > 0]) for _, row in shares.iterrows()}
    for edge in "ins->pi3k", "jnk->cjun", "mek->p90rsk":
        assert using[edge] == {"hepg2", "hep3b", "huh7", "focus"}
    assert "prihu" in using["p38->hsp27"]
