import re
import subprocess
from dataclasses import asdict, replace
from fractions import Fraction
from math import floor

import clingo
import competition_solver
import highspy
import pandas
import pulp
import pytest

import logicfit
from logicfit import Dataset, InputError, Network, Settings, Setup
from logicfit.problem.constraints import Constraint, On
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


def with_competition_solver(path):
    cost, true, _ = competition_solver.solve(path)
    return [([cost], chosen(path, true))]


ROUTES = pytest.mark.parametrize(
    ("format", "solve"),
    [
        ("asp", with_clingo),
        ("lp", with_highs),
        ("lp", with_cbc),
        ("mps", with_highs),
        ("mps", with_cbc),
        ("wcnf", with_competition_solver),
        ("wcnf-old", with_competition_solver),
        ("opb", with_competition_solver),
    ],
)


def by_formula(formula, objective):
    """The error and size that a reader of the file's comment would work out."""
    text = re.sub(r"[\d.]+", r"Fraction('\g<0>')", formula.replace(" mod ", " % "))
    names = {"objective": objective[0], "first": objective[0], "second": objective[-1]}
    return eval(re.sub(r"\w+ = | cost", "", text), {"Fraction": Fraction, "floor": floor, **names})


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
        assert by_formula(exported.formula, objective) == (Fraction(error), size)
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


@ROUTES
def test_demands_costs_a_penalty_and_delays_are_in_the_file(tmp_path, format, solve):
    files = logicfit.example("transient")
    network = replace(logicfit.read_network(files.network), costs={("RAS", 1, "MEK"): "0.5"})
    asked = {
        "length": 2,
        "penalty": "0.15",
        "require": ["AKT->FOS"],
        "forbid": ["EGF->PI3K"],
        "max_size": 12,
    }
    asked |= {"constraints": [Constraint([(1, On("AKT", ["EGF"], time=30))], 0)], "factor": 10}
    path = tmp_path / f"problem.{format}"
    exported = logicfit.export(network, files.data, "5,30", out=path, format=format, **asked)
    result = logicfit.learn(network, files.data, "5,30", **asked)
    (objective, gates), *_ = solve(path)
    assert gates in {model.gates for model in result.family} and result.best.memories
    scores = result.error, result.size
    assert exported.score(*objective) == by_formula(exported.formula, objective) == scores


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pkn.sif").write_text("a 1 c\nb 1 c\n")
    (tmp_path / "data.csv").write_text("TR:a,TR:b,DV:c\n1,1,0.912345678901234567891\n0,0,0\n")
    (tmp_path / "long.csv").write_text("TR:a,TR:b,DV:c\n1,1,0.912345678901234567891\n1,0,0.3\n")
    return tmp_path


@pytest.mark.parametrize("format", ["asp", "lp", "mps", "wcnf", "opb"])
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


@pytest.mark.parametrize("suffix", ["sbml", "bnet", "dot", "bnd"])
def test_a_file_says_what_is_not_proved(cli, files, suffix):
    result = logicfit.learn("pkn.sif", "data.csv")
    stopped = logicfit.learn("pkn.sif", "data.csv", one=True)
    results = {"whole": result, "one": stopped, "early": replace(stopped, status="feasible")}
    for name, said in (
        ("whole", []),
        ("one", ["incomplete"]),
        ("early", ["incomplete", "not proved"]),
    ):
        logicfit.save(results[name], name)
        logicfit.export_model(results[name], f"held.{suffix}")
        ran = cli("export", f"{name}/networks.csv", "--out", f"m.{suffix}", "--json")
        assert (ran.json["status"], ran.json["complete"]) == (results[name].status, not said)
        for text in ran.err, *((files / f"{stem}.{suffix}").read_text() for stem in ("m", "held")):
            assert [words for words in ("incomplete", "not proved") if words in text] == said


def test_cytoscapes_edges_have_the_evidence_that_forbidding_them_gives(cli, files):
    (files / "data.csv").write_text("TR:a,TR:b,DV:c\n1,0,0.9\n0,1,0.2\n0,0,0\n")
    result = logicfit.learn("pkn.sif", "data.csv")
    edges = pandas.read_csv(logicfit.export_tables(result, "tables")[0])
    without = logicfit.learn("pkn.sif", "data.csv", forbid=["a->c"])
    assert list(edges.evidence) == [without.error - result.error, 0] == [8000, 0]
    assert set(edges.evidence_status) == {"proved"}
    edges = pandas.read_csv(logicfit.export_tables(result, "tables", time_limit=0)[0])
    assert (edges.evidence_status[0], edges.evidence.isna()[0]) == ("unproved", True)


def test_cytoscapes_tables_have_shares_and_roles(cli, files):
    (files / "pkn.sif").write_text("a 1 h\nh 1 =c\nb 1 =c\nb -1 =c\n")
    (files / "data.csv").write_text("TR:a,TR:b,DV:=c\n1,1,0.9\n0,0,0\n")
    cli("learn", "pkn.sif", "data.csv", "--size", 1, "--out", "out")
    assert cli("export", "out", "--format", "cytoscape", "--out", "tables").status == 0
    edges, nodes = (pandas.read_csv(files / f"tables/{n}.csv") for n in ("edges", "nodes"))
    assert edges[["source", "interaction", "target", "share"]].to_numpy().tolist() == [
        ["a", "activates", "'=c", 0.5],
        ["b", "inhibits", "'=c", 0.0],
        ["b", "activates", "'=c", 0.5],
    ]
    assert (list(edges.share_of_all), edges.through[0]) == ([0.75, 0, 0.75], "h")
    assert (edges.in_best.sum(), edges.complete.all()) == (1, True)
    assert dict(zip(nodes.name, nodes.role, strict=True)) == {
        "'=c": "readout",
        "a": "stimulus",
        "b": "stimulus",
    }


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
