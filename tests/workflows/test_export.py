import re
import subprocess
from dataclasses import asdict, replace
from fractions import Fraction

import clingo
import highspy
import pulp
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import logicfit
from logicfit import Dataset, InputError, Network, Settings, Setup
from logicfit.testing import Instance, random_instance
from logicfit.values.labels import parse_label


def with_clingo(path):
    solver = clingo.Control(["--opt-mode=optN", "--models=0"], logger=lambda _, m: pytest.fail(m))
    solver.load(str(path))
    solver.ground()
    with solver.solve(yield_=True) as answers:
        return [
            (a.cost, frozenset(parse_label(s.arguments[0].string) for s in a.symbols(shown=True)))
            for a in answers
            if a.optimality_proven
        ]


def chosen(path, true):
    """The gates of these variables, read from the file's own comments."""
    text = re.sub(r"\n[\\*c] \.\.\. ", "", path.read_text(encoding="utf-8"))
    legend = re.findall(r"^[\\*c] (?:x|variable )(\d+) = (.*)$", text, re.MULTILINE)
    return frozenset(parse_label(name) for number, name in legend if int(number) in true)


def with_highs(path):
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0)
    assert solver.readModel(str(path)) == highspy.HighsStatus.kOk
    solver.run()
    values = zip(solver.getLp().col_names_, solver.getSolution().col_value, strict=True)
    true = {int(name[1:]) for name, value in values if value > 0.5}
    return [([round(solver.getObjectiveValue())], chosen(path, true))]


def with_cbc(path):
    words = [pulp.PULP_CBC_CMD.pulp_cbc_path, path.name, "-solve", "-solution", "answer"]
    subprocess.run(words, cwd=path.parent, check=True, capture_output=True, timeout=60)
    verdict, *lines = path.with_name("answer").read_text().splitlines()
    assert verdict.startswith("Optimal")
    true = {int(name[1:]) for _, name, value, _ in map(str.split, lines) if float(value) > 0.5}
    return [([round(float(verdict.split()[-1]))], chosen(path, true))]


def with_rc2(path):
    with RC2(WCNF(from_string=path.read_text(encoding="utf-8"))) as solver:
        true = set(solver.compute())
        return [([solver.cost], chosen(path, true))]


ROUTES = pytest.mark.parametrize(
    ("format", "solve"),
    [
        ("asp", with_clingo),
        ("lp", with_highs),
        ("lp", with_cbc),
        ("mps", with_highs),
        ("mps", with_cbc),
        ("wcnf", with_rc2),
    ],
)


def assert_solves_to_the_optimum(instance, path, format, solve):
    settings = replace(instance.settings, fit=0, fit_abs=0, size=0)
    keywords = {k: v for k, v in asdict(settings).items() if k not in ("fit", "fit_abs", "size")}
    exported = logicfit.export(
        instance.network, instance.dataset, out=path, format=format, **keywords
    )
    truth, answers = replace(instance, settings=settings).oracle(), solve(path)
    assert answers
    for objective, gates in answers:
        assert gates in truth.family
        error, size = exported.score(*objective)
        assert (Fraction(error), size) == truth.optimum
        base, unit = map(Fraction, re.search(r"= (\S+) \+ (\S+) \*", exported.formula).groups())
        assert base + unit * (objective[0] // (exported.scale or 1)) == error
    if format == "asp":
        assert len(answers) == len(truth.family)


@ROUTES
def test_a_solver_finds_the_optimum_in_the_file(tmp_path, format, solve):
    written = 0
    for seed in range(25):
        try:
            path = tmp_path / f"problem.{format}"
            assert_solves_to_the_optimum(random_instance(seed, 300), path, format, solve)
            written += 1
        except InputError as error:
            assert "exactly only up to" in str(error)
    assert written >= 18


@ROUTES
def test_names_stay_text(tmp_path, format, solve):
    names = ['"). #show a. %* \\', "*\\ End ENDATA 0", "NF-\N{GREEK SMALL LETTER KAPPA}B+" * 80]
    edges = [(source, 1, "p wcnf 1") for source in names]
    rows = (1, 1, 1), (0, 1, 1), (1, 0, 1), (1, 1, 0)
    dataset = Dataset(Setup(tuple(names), (), ("p wcnf 1",)), rows, ((1,), (0,), (0,), (0,)))
    instance = Instance(Network(edges), dataset, Settings())
    assert_solves_to_the_optimum(instance, tmp_path / f"problem.{format}", format, solve)


@ROUTES
def test_a_problem_with_no_candidates_has_the_empty_model(tmp_path, format, solve):
    dataset = Dataset(Setup(("a",), (), ("b",)), ((1,),), ((1,),))
    instance = Instance(Network((), ("a", "b")), dataset, Settings())
    assert_solves_to_the_optimum(instance, tmp_path / f"problem.{format}", format, solve)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pkn.sif").write_text("a 1 c\nb 1 c\n")
    (tmp_path / "data.csv").write_text("TR:a,TR:b,DV:c\n1,1,0.912345678901234567891\n0,0,0\n")
    (tmp_path / "long.csv").write_text("TR:a,TR:b,DV:c\n1,1,0.912345678901234567891\n1,0,0.3\n")
    return tmp_path


@pytest.mark.parametrize("format", ["asp", "lp", "mps", "wcnf"])
def test_weights_too_large_for_the_format_are_refused(cli, files, format):
    words = "--discretization", "exact", "--format", format, "--out", "big"
    ran = cli("export", "pkn.sif", "long.csv", *words)
    assert (ran.status, "smaller --factor" in ran.err) == (2, True)
    assert not (files / "big").exists()


def test_the_suffix_lp_means_asp_and_the_command_says_so(cli, files):
    ran = cli("export", "pkn.sif", "data.csv", "--out", "p.lp", "--json")
    assert ran.json["format"] == "asp"
    assert ran.json["gates"] == {"1": "c<-a", "2": "c<-b", "3": "c<-a+b"}
    assert "--format lp" in ran.err
    assert len(with_clingo(files / "p.lp")) == 2


def test_the_same_command_exports_a_chosen_model(cli, files):
    cli("learn", "pkn.sif", "data.csv", "--out", "out")
    assert cli("export", "out", "--out", "1.bnet").status == 0
    assert cli("export", "out/networks.csv", "--model", 2, "--out", "2.bnet").status == 0
    rules = {(files / f"{n}.bnet").read_text().splitlines()[-1] for n in (1, 2)}
    assert rules == {"c, a", "c, b"}
    assert "has 2 models" in cli("export", "out", "--model", 3, "--out", "3.bnet").err
    assert "overwrite" in cli("export", "out", "--format", "sif", "--out", "out/result.json").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pkn.sif data.csv --out p.txt", "choose from asp, lp"),
        ("pkn.sif data.csv --out p.sbml", "holds one model"),
        ("pkn.sif --out p.mps", "takes PKN DATA"),
        ("pkn.sif data.csv --format mps --out data.csv", "overwrite"),
    ],
)
def test_arguments_that_do_not_go_together_are_refused(cli, files, words, message):
    ran = cli("export", *words.split())
    assert (ran.status, message in ran.err) == (2, True)
