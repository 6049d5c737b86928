import json
import signal
import subprocess
import sys

import logicfit
from logicfit.formats.midas import write_midas
from logicfit.formats.sif import write_sif
from logicfit_compare import generate

EXAMPLE = logicfit.example()
FILES = EXAMPLE.network, EXAMPLE.data


def test_a_person_sees_what_was_read_and_the_optimum_as_rules(cli):
    toy = logicfit.example("toy")
    ran = cli("learn", toy.network, toy.data, "--discretization", "floor", "--factor", 10)
    assert ran.status == 0
    assert "8 observations in 4 rows" in ran.err
    for text in "Optimum: error 88", "g = NOT c AND e", "1 model, complete":
        assert text in ran.out


def test_a_very_wide_node_is_named_before_the_search(cli, tmp_path):
    names = [f"s{number}" for number in range(11)]
    (tmp_path / "pkn.sif").write_text("".join(f"{name} 1 r\n" for name in names))
    (tmp_path / "data.csv").write_text(f"TR:{',TR:'.join(names)},DV:r\n{'1,' * 11}1\n")
    files = tmp_path / "pkn.sif", tmp_path / "data.csv"
    assert "r has 11 inputs and 2,047 candidates" in cli("learn", *files).err
    assert "slow" not in cli("learn", *files, "--length", 2).err


def test_json_is_alone_on_standard_output(cli):
    summary = cli("learn", *FILES, "--fit", 0.05, "--count", "--behaviors", "--json").json
    assert (summary["status"], summary["complete"], summary["backend"]) == ("optimal", True, "asp")
    assert sum(row["models"] for row in summary["distribution"]) == summary["models"]
    assert summary["always"] + summary["sometimes"] + summary["never"] == summary["candidates"]
    assert summary["behaviors"] > 1


def test_a_limit_exits_3_and_later_commands_say_so(cli, tmp_path):
    ran = cli("learn", *FILES, "--fit", 0.05, "--max-models", 5, "--out", tmp_path)
    assert (ran.status, "INCOMPLETE" in ran.out) == (3, True)
    assert len((tmp_path / "networks.csv").read_text().splitlines()) == 6
    for command in "classify", "predict":
        assert "incomplete" in cli(command, tmp_path / "networks.csv").err


def test_a_counted_family_can_be_classified_from_its_folder(cli, tmp_path):
    learned = cli(
        "learn", *FILES, "--size", 2, "--count", "--behaviors", "--json", "--out", tmp_path
    )
    classified = cli("classify", tmp_path, "--json").json
    assert (classified["models"], classified["behaviors"]) == (
        learned.json["models"],
        learned.json["behaviors"],
    )


def test_an_output_folder_that_cannot_be_made_exits_2_before_the_search(cli, tmp_path):
    (tmp_path / "file").touch()
    ran = cli("learn", *FILES, "--out", tmp_path / "file")
    assert (ran.status, "Network:" in ran.err) == (2, False)


def test_learn_imports_no_heavy_library():
    script = (
        "import sys; from logicfit.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", script, "learn", *FILES], capture_output=True)
    modules = set(ran.stdout.decode().split())
    assert "clingo" in modules
    assert not modules & {"numpy", "pandas", "jinja2", "pulp", "ortools", "oxidd"}


def test_ctrl_c_saves_the_best_model_and_exits_130(tmp_path):
    made = generate(kind="cascade", nodes=80, conditions=64, noise=1, seed=1)
    write_sif(made.network, tmp_path / "pkn.sif")
    write_midas(made.dataset, tmp_path / "data.csv")
    command = [sys.executable, "-m", "logicfit", "learn", "pkn.sif", "data.csv", "--out", "."]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("best so far" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    saved = json.loads((tmp_path / "result.json").read_text())
    assert (saved["status"], saved["complete"], saved["models"]) == ("feasible", False, 1)


def test_conflicting_demands_exit_2_and_are_named(cli):
    toy = logicfit.example("toy")
    demands = "--require", "d<-a", "--require", "c->e", "--forbid", "a->d"
    ran = cli("learn", toy.network, toy.data, *demands, "--json")
    assert (ran.status, ran.json["status"], ran.json["models"]) == (2, "infeasible", 0)
    assert "--require d<-a; --forbid a->d" in ran.err
    assert "c->e" not in ran.err


def test_the_gate_table_leads_with_lean_shares(cli, tmp_path):
    # One lean model has r<-a. It can be padded in 16 ways, or take the longer route to r.
    pads = range(16)
    edges = ["a 1 r", "a 1 x", "x 1 r", *(f"s 1 p{n}" for n in pads)]
    (tmp_path / "pkn.sif").write_text("\n".join(edges))
    header = ",".join(["TR:a", "TR:s", "DV:r", *(f"DV:p{n}" for n in pads)])
    (tmp_path / "data.csv").write_text(f"{header}\n1,0,1{',0' * 16}\n")
    files = tmp_path / "pkn.sif", tmp_path / "data.csv"
    ran = cli("learn", *files, "--size", 1, "--count")
    assert "Lean: 1." in ran.out
    assert "100.00%   94.44%  r<-a" in ran.out


def test_a_node_with_no_rule_is_said_to_be_always_off(cli, tmp_path):
    (tmp_path / "pkn.sif").write_text("a 1 s\nk -1 r\n")
    (tmp_path / "data.csv").write_text("TR:a,DV:r\n0,1\n1,1\n")
    words = "learn", tmp_path / "pkn.sif", tmp_path / "data.csv", "--no-connected"
    assert "k is always off" in cli(*words).out
    assert cli(*words, "--json").json["always_off"] == ["k"]
