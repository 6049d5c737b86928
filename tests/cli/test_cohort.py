import pytest
from cohorts import follows_a, follows_b, write_cohort


@pytest.fixture
def files(tmp_path):
    return write_cohort(tmp_path, {"p": follows_a, "q": follows_b, "r": follows_a})


def test_the_json_gives_each_samples_status_error_and_size(cli, files):
    ran = cli("cohort", *files, 10, "--joint", "--jobs", 1, "--json")
    sample = ran.json["samples"]["q"]
    assert ran.status == 0 and ran.json["union"] == 3
    assert (sample["status"], sample["error"], sample["size"]) == ("optimal", 800, 2)


def test_the_text_names_forced_differences_and_what_differs_between_groups(cli, tmp_path):
    samples = {f"{g}{n}": f for g, f in (("u", follows_a), ("v", follows_b)) for n in range(4)}
    (tmp_path / "groups.csv").write_text("".join(f"{name},{name[0]}\n" for name in samples))
    files = write_cohort(tmp_path, samples)
    ran = cli("cohort", *files, "--groups", tmp_path / "groups.csv", "--jobs", 1)
    assert "b->x  without: v0 +12,000" in ran.out and "0.0286  b->x  (differs)" in ran.out


def test_several_files_are_samples_named_after_them(cli, files, tmp_path):
    for name in "u", "v":
        (tmp_path / f"{name}.csv").write_text("TR:a,TR:b,DA:ALL,DV:x\n1,0,5,1\n1,0,30,0\n")
    data = tmp_path / "u.csv", tmp_path / "v.csv"
    samples = cli("cohort", files[0], *data, 5, "--one", "--jobs", 1, "--json").json["samples"]
    assert {name: one["size"] for name, one in samples.items()} == {"u": 1, "v": 1}


def test_a_samples_folder_and_the_cohorts_work_with_other_commands(cli, files, tmp_path):
    out = tmp_path / "out"
    assert cli("cohort", *files, "--joint", "--jobs", 1, "--out", out, "--report").status == 0
    assert cli("classify", out / "p", "--json").status == 0
    assert cli("classify", out / "p/joint-model.csv", "--json").json["behaviors"] == 1
    (tmp_path / "goals.csv").write_text("SC:a,SC:b,SG:x\n1,-1,1\n")
    ran = cli("control", out, tmp_path / "goals.csv", "--out", out)
    assert "These work in 2" in ran.out and "(not in q)" in ran.out
    assert (out / "strategy-samples.csv").read_text() == "strategy,p,q,r\n,1,0,1\n"
    everywhere = cli("control", out, tmp_path / "goals.csv", "--allow-constraints", "--json").json
    assert (everywhere["interventions"], everywhere["most"]) == ([{"b": 1}], 3)
    cli("cohort", *files, "--cell-line", "p", "--cell-line", "q", "--jobs", 1, "--out", out)
    assert not (out / "strategies.csv").exists()


def test_a_time_limit_gives_status_3_and_no_claim(cli, files, tmp_path):
    page = tmp_path / "page.html"
    ran = cli("cohort", *files, "--joint", "--time-limit", 0, "--jobs", 1, "--report", page)
    assert ran.status == 3 and "0 of 3 proved, INCOMPLETE" in ran.out
    assert "Joint optimum" not in ran.out and "Incomplete result" in page.read_text("utf-8")


def test_demands_that_conflict_give_status_2(cli, files):
    ran = cli("cohort", *files, "--require", "a->x", "--max-size", 0, "--jobs", 1, "--json")
    assert (ran.status, ran.json["status"]) == (2, "infeasible") and "sample p:" in ran.err
