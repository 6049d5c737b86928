import hashlib
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from logicfit import Dataset, Gate, Input, InputError, Network, Setup, read_data, read_inputs

NETWORK = Network([("a", 1, "b")])
DATASET = Dataset(Setup(("a",), (), ("b",)), ((1,),), ((Decimal(1),),), Decimal(5))


@pytest.fixture
def files(tmp_path):
    (tmp_path / "pkn.sif").write_text("a 1 b\nb 1 b\nb -1 a\n")
    (tmp_path / "data.csv").write_text("TR:a,DA:b,DV:b\n1,5,1\n")
    return tmp_path / "pkn.sif", tmp_path / "data.csv"


def test_files_are_hashed_and_objects_are_not(files):
    digest = hashlib.sha256(files[1].read_bytes()).hexdigest()
    assert read_inputs(NETWORK, files[1]).files == {
        "data": {"name": str(files[1]), "sha256": digest}
    }


def test_edges_that_give_no_candidate_are_kept_and_announced(files):
    inputs = read_inputs(*files)
    assert len(inputs.network.edges) == 3
    assert inputs.notices == (
        "a self-loop gives no candidate: b",
        "an edge into a stimulus gives no candidate: b -> a. Give a mutant, which keeps its"
        " inputs, with --treatments",
    )


def test_clean_files_load_no_heavy_library(files):
    code = "import sys, logicfit; logicfit.read_inputs(*sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, *files], text=True).split()
    assert "logicfit.formats.midas" in loaded
    assert not {"numpy", "pandas", "python_calamine", "xml", "difflib", "charset_normalizer"} & set(
        loaded
    )


def test_floats_and_arrays_become_plain_values():
    given = replace(DATASET, conditions=np.ones((3, 1)), values=[[0.29], [np.nan], [True]], time=5)
    dataset = read_data(given, NETWORK)
    assert dataset.values == ((Decimal("0.29"),), (None,), (Decimal(1),))
    assert repr(dataset.conditions) == "((1,), (1,), (1,))"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"setup": Setup(("A",), (), ("b",))}, r"stimulus A \(nearest: a\)"),
        ({"setup": Setup(("a",), (), ("b", "b"))}, "readout b 2 times"),
        ({"conditions": ((2,),)}, "row 1: the condition must be 0 or 1"),
        ({"conditions": ((1, 0),)}, "row 1: the condition must be 0 or 1"),
        ({"conditions": ()}, "0 conditions for 1 rows"),
        ({"values": ((),)}, "a value for each"),
        ({"values": ((1.5,),)}, r"outside \[0, 1\]"),
        ({"values": ((Decimal("1e-999999"),),)}, "exponent"),
        ({"time": 10}, "of time 10, not 5"),
    ],
)
def test_a_faulty_data_set_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        read_inputs(NETWORK, replace(DATASET, **change), 5)


def test_a_declared_gate_must_be_made_of_edges():
    network = replace(NETWORK, gates=(Gate("b", (Input("a", -1),)),))
    with pytest.raises(InputError, match="not an edge"):
        read_inputs(network, DATASET)


def test_a_path_that_a_slip_of_case_breaks_is_announced():
    network = [("a", 1, "Raf"), ("RAF", 1, "b")]
    assert read_inputs(network, DATASET).notices == (
        "no stimulus reaches b",
        "RAF and Raf differ only in case, and are separate nodes",
    )
    assert read_inputs([*network, ("Raf", 1, "RAF")], DATASET).notices == ()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("IL-1β", "utf-8"), ("NF-κB", "utf-8-sig"), ("NF-κB", "utf-16"), ("µ-opioid", "cp1252")],
)
def test_names_survive_each_encoding(tmp_path, name, encoding):
    (tmp_path / "pkn.sif").write_text(f"a 1 {name}\n", encoding)
    (tmp_path / "data.csv").write_text(f"TR:a,DA:{name},DV:{name}\n1,5,1\n", encoding)
    assert read_data(tmp_path / "data.csv", tmp_path / "pkn.sif").setup.readouts == (name,)


def renamed_to_a_node_with_no_inputs(folder, old, new="MEK"):
    (data := folder / "data.csv").write_text(f"TR:{old},DA:ERK,DV:ERK\n0,5,0\n1,5,1\n")
    return read_inputs([("MEK", 1, "ERK")], data, rename={old: new})


@pytest.mark.parametrize("drug", ["PD98059", "trametinib", "anti-MEK", "MEK inhibitor", "X:Drug"])
def test_a_drug_is_not_made_a_stimulus_of_a_target_with_no_inputs(tmp_path, drug):
    with pytest.raises(InputError, match="MEK:Inhibitors"):
        renamed_to_a_node_with_no_inputs(tmp_path, drug)
    inputs = renamed_to_a_node_with_no_inputs(tmp_path, drug, "MEK:Inhibitors")
    assert inputs.dataset.setup.inhibitors == ("MEK",)


def test_any_other_name_is_a_stimulus_with_a_notice_unless_that_is_stated(tmp_path):
    inputs = renamed_to_a_node_with_no_inputs(tmp_path, "serum")
    assert inputs.dataset.setup.stimuli == ("MEK",)
    assert "--rename serum=MEK:Inhibitors" in inputs.notices[0]
    assert not renamed_to_a_node_with_no_inputs(tmp_path, "serum", "MEK:Stimuli").notices
    assert not renamed_to_a_node_with_no_inputs(tmp_path, "Mek").notices
