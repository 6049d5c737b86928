import pandas as pd
import pytest

from logicfit import InputError, Setup, read_data, read_inputs
from logicfit.formats.caspo import read_setup
from logicfit.formats.conditions import read_conditions
from logicfit.formats.midas import write_midas
from logicfit.formats.treatments import read_treatments, write_treatments
from logicfit.values.treatments import Treatment

NETWORK = [("EGF", 1, "KRAS"), ("KRAS", 1, "MEK"), ("KRAS", 1, "PI3K"), ("MEK", 1, "ERK")]
DUAL, MUTANT = Treatment("dual", inhibits=("MEK", "PI3K")), Treatment("KRAS", activates=("KRAS",))
SETUP = Setup(("EGF",), (), ("ERK",), treatments=(MUTANT, DUAL))
TABLE = "Effect,Treatment,Target,Note\ninhibits,dual,MEK,\nActivation,KRAS,KRAS,G12V\n"
TABLE += "inhibits,dual,PI3K,\n"


def frame(*headers):
    return pd.DataFrame([[1] * (len(headers) + 1)], columns=[*headers, "DV:ERK"])


def test_a_file_triples_and_values_give_the_same_treatments(tmp_path):
    path = tmp_path / "treatments.csv"
    path.write_text(TABLE)
    triples = [("dual", "MEK", "inhibits"), ("dual", "PI3K", "inhibits"), MUTANT]
    assert read_treatments(path) == read_treatments(triples) == (DUAL, MUTANT)
    write_treatments([MUTANT, DUAL], path)
    assert read_treatments(path) == (MUTANT, DUAL)


@pytest.mark.parametrize(
    "data",
    [
        frame("TR:KRAS", "TR:EGF", "TR:dual"),
        frame("TR:KRAS:Stimuli", "TR:EGF", "TR:dual:Drug"),
        frame("TR:KRAS", "TR:EGF", "TR:duali"),
        pd.DataFrame({"treatment": ["KRAS+EGF+dual"], "readout": "ERK", "value": 1}),
    ],
)
def test_a_column_named_as_a_treatment_is_that_treatment(data):
    assert read_data(data, NETWORK, treatments=[DUAL, MUTANT]).setup == SETUP


def test_a_mutant_needs_no_ligand_and_keeps_the_edge_into_it():
    inputs = read_inputs(NETWORK, frame("TR:KRAS"), treatments=[DUAL, MUTANT])
    assert (inputs.dataset.setup.stimulated, inputs.dataset.setup.activated) == ((), ("KRAS",))
    assert inputs.notices == ("left out the treatments that the data has no column for: dual",)


def test_a_stimulus_and_a_treatment_of_one_name_survive_writing(tmp_path):
    dataset = read_data(frame("TR:KRAS:Stimuli", "TR:KRAS"), NETWORK, treatments=[MUTANT])
    write_midas(dataset, tmp_path / "data.csv")
    assert dataset.setup.cues == ("KRAS", "KRAS")
    assert read_data(tmp_path / "data.csv", NETWORK, treatments=[MUTANT]) == dataset


def test_conditions_and_setups_are_in_terms_of_treatments():
    assert read_setup(SETUP.as_json()) == SETUP
    for source in (
        pd.DataFrame({"TR:dual": [1, 0], "TR:EGF": [1, 0]}),
        pd.DataFrame({"treatment": ["dual + EGF", "none"]}),
        [{"dual": 1, "EGF": 1}, {}],
        [(1, 0, 1), (0, 0, 0)],
    ):
        assert read_conditions(source, SETUP) == ((1, 0, 1), (0, 0, 0))


@pytest.mark.parametrize(
    ("treatments", "message"),
    [
        ([("KRAS", "KRAS", "boosts")], "row 1: 'boosts' is not inhibits"),
        ([("KRAS", "Kras", "activates")], r"no node Kras \(nearest: KRAS\)"),
        ([("Kras", "KRAS", "activates")], "has Kras, and .* TR:KRAS"),
        ([MUTANT, ("KRAS", "KRAS", "inhibits")], "both activates and inhibits"),
        ([("KRAS", "", "inhibits")], "needs a treatment, a target and an effect"),
        ([Treatment("KRAS")], "is not a treatment with a target"),
        (pd.DataFrame({"treatment": ["KRAS"], "target": ["KRAS"]}), "one column headed effect"),
    ],
)
def test_faulty_treatments_are_refused_by_cause(treatments, message):
    with pytest.raises(InputError, match=message):
        read_inputs(NETWORK, frame("TR:KRAS"), treatments=treatments)
