import json
import re
import tomllib
from pathlib import Path

import pytest
from faulty_backends import Sound
from installing import install, offering, run_module

from logicfit import InputError
from logicfit.solving.plugins import get_backend

HOOK = "from logicfit import *\n@hookimpl\ndef logicfit_backend(): return {}\n"
BROKEN = {
    "no-solver": ("import a_solver_that_is_absent", "No module named 'a_solver_that_is_absent'"),
    "bad-syntax": ("def", "SyntaxError"),
    "exits": ("raise SystemExit('no licence')", "no licence"),
    "no-hook": ("", "needs a logicfit_backend hook"),
    "misspelt": (HOOK.format(1).replace("_backend", "_backends"), "unknown hook"),
    "not-a-class": (HOOK.format(1), "returns a Backend class"),
    "other-name": (offering("faulty_backends", "Sound"), "but its class 'sound'"),
    "no-solve": (HOOK.format("type('B', (Backend,), {'name': 'no-solve'})"), "abstract"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    texts = {name: text for name, (text, _) in BROKEN.items()}
    texts["only-solves"] = offering("faulty_backends", "OnlySolves")
    modules = {name: f"plugin{number}" for number, name in enumerate(texts)}
    for name, text in texts.items():
        (folder / f"{modules[name]}.py").write_text(text)
    (folder / "rival.py").write_text("")
    install(folder, modules | {"reference": "rival"})
    (folder / "pkn.sif").write_text("a 1 b\n")
    (folder / "data.csv").write_text("TR:a,DV:b\n1,0.9\n0,0\n")
    return folder


def learn_with(folder, backend):
    words = "learn", "pkn.sif", "data.csv", "--backend", backend, "--json"
    return run_module(folder, "logicfit", *words)


def test_each_broken_plugin_is_listed_with_its_cause_beside_those_that_work(folder):
    ran = run_module(folder, "logicfit", "backends", "--json")
    listed = {info["name"]: info for info in json.loads(ran.stdout)["backends"]}
    assert ran.returncode == 0
    for name, (_, cause) in BROKEN.items():
        assert not listed[name]["available"]
        assert cause in listed[name]["problem"]
    assert listed["only-solves"]["abilities"] == ["solve"]
    assert listed["asp"]["abilities"] == ["solve", "optimize", "enumerate", "optima"]


def test_a_person_sees_versions_and_options(cli):
    ran = cli("backends")
    assert re.search(r"asp +clingo 5\.\S+\n +abilities: solve, .*\n +options: +strategy", ran.out)


def test_a_plugin_learns_though_others_are_broken(folder):
    assert json.loads(learn_with(folder, "only-solves").stdout)["best"] == ["b<-a"]


@pytest.mark.parametrize(
    ("backend", "message"),
    [("exits", "exits is unavailable: SystemExit: no licence"), ("reference", "Uninstall one")],
)
def test_choosing_a_broken_or_doubled_plugin_names_the_cause(folder, backend, message):
    ran = learn_with(folder, backend)
    assert ran.returncode == 2
    assert message in ran.stderr


@pytest.mark.parametrize(
    ("backend", "options", "message"),
    [
        ("gurobi", {}, r"no backend 'gurobi'\. Installed: asp"),
        ("asp", {"solver": "x"}, r"no option 'solver'\. It has: strategy"),
        ("asp", {"input": "x"}, "must be ground or text"),
        (Sound(), {"a": "b"}, "constructor"),
    ],
)
def test_a_wrong_name_or_option_is_refused(backend, options, message):
    with pytest.raises(InputError, match=message):
        get_backend(backend, options)


def test_the_tutorials_backend_passes_the_tutorials_test(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL))
    for name in "logicfit_glucose.py", "test_glucose.py":
        (tmp_path / name).write_text(files[name])
    install(tmp_path, tomllib.loads(files["pyproject.toml"])["project"]["entry-points"]["logicfit"])
    # The slow planted family is tried on a backend of this kind in test_conformance_suite.py.
    ran = run_module(tmp_path, "pytest", "-q", "-k", "not planted_family")
    assert ran.returncode == 0, ran.stdout
