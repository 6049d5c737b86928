from dataclasses import replace

import faulty_backends as faulty
import pytest

import logicfit
from logicfit_compare import compare_control, compare_design

NETWORKS = "h<-a,h<-b,r<-h,r<-a,r<-b,r<-c\n1,0,1,0,0,0\n0,1,1,0,0,0\n1,1,1,0,0,1\n0,1,1,1,0,0\n"
SETUP = '{"stimuli": ["a", "b", "c"], "inhibitors": ["h"], "readouts": ["r"]}'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "networks.csv").write_text(NETWORKS)
    (tmp_path / "setup.json").write_text(SETUP)
    (tmp_path / "scenarios.csv").write_text("SG:r\n1\n")
    return tmp_path


@pytest.mark.parametrize(
    ("words", "noun"),
    [
        ("--design networks.csv setup.json --stimuli 2", "designs"),
        ("--control networks.csv scenarios.csv --size 2", "strategies"),
    ],
)
def test_every_backend_that_takes_programs_agrees(cli, folder, words, noun):
    ran = cli("compare", *words.split(), "--json")
    assert (ran.status, ran.json["agree"]) == (0, True)
    found = {run["backend"]: run[noun] for run in ran.json["runs"]}
    assert "reference" not in found
    assert found["asp"] == found["ilp"] == found["cpsat"] > 0


class FindsNothing(faulty.OnlySolves):
    name = "nothing"

    def solve(self, program, run):
        return None


def test_a_backend_that_finds_nothing_is_refuted_by_a_witness(folder):
    backends = [FindsNothing(), "asp"]
    design = compare_design("networks.csv", backends=backends)
    control = compare_control("networks.csv", "scenarios.csv", backends=backends)
    assert design.culprits == control.culprits == ["nothing"]
    assert control.faults[0].witness == ("h on",)


def spoil(monkeypatch, name, change):
    """Change what the function gives on `cpsat`."""
    function = getattr(logicfit, name)

    def spoiled(*given, **keywords):
        found = function(*given, **keywords)
        return change(found) if keywords["backend"].name == "cpsat" else found

    monkeypatch.setattr(logicfit, name, spoiled)


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ({"c": 1}, "misses a goal"),
        ({"h": 1, "c": 1}, "is not minimal"),
        ({"r": 1}, "outside the limits"),
        ({"h": 1}, "twice"),
    ],
)
def test_a_false_strategy_counts_against_whoever_gave_it(folder, monkeypatch, extra, reason):
    spoil(monkeypatch, "control", lambda f: replace(f, strategies=(*f.strategies, extra)))
    (fault,) = compare_control("networks.csv", "scenarios.csv", backends="asp,cpsat").faults
    assert (fault.backend, reason in fault.reason) == ("cpsat", True)


@pytest.mark.parametrize(
    ("conditions", "kind"),
    [
        ([(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0)], "false-optimum"),
        ([(1, 0, 0, 0)], "invalid"),
    ],
)
def test_a_worse_or_false_design_is_named(folder, monkeypatch, conditions, kind):
    worse = logicfit.score_design("networks.csv", conditions)
    spoil(monkeypatch, "design", lambda found: replace(found, designs=(worse,)))
    verdict = compare_design("networks.csv", backends="asp,cpsat")
    assert (verdict.culprits, verdict.faults[0].kind) == (["cpsat"], kind)
