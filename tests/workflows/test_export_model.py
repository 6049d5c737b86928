import random
import re
from dataclasses import replace
from itertools import compress, product

import biodivine_aeon as aeon
import libsbml
import pytest

import logicfit
from logicfit import Edge, Gate, Input, InputError, Model, Setup, export_model, read_network
from logicfit.values.labels import parse_label
from logicfit.values.memories import memory
from logicfit.values.model import nodes_of
from logicfit.values.treatments import Treatment
from logicfit.workflows.export.model_files import MODEL_FORMATS


def model_of(*labels):
    return Model(frozenset(map(parse_label, labels)))


MODEL = model_of("e<-a+!b", "e<-!a+b", "f<-e", "f<-!idle", "g<-!e+idle")
SETUP = Setup(("a", "b", "unused"), ("e",), ("f", "g", "silent"))
ODD = ["NF-kB", "NF_kB", "NF kB", "GSK3A/GSK3B", "4EBP1", "true", "and1", "κ", '<a b="&amp;\\">']
ODD_MODEL = Model(frozenset(Gate(name, (Input("EGF", 1),)) for name in ODD))


def random_case(seed):
    rng = random.Random(seed)
    nodes = [f"n{number}" for number in range(7)]
    gates = {
        Gate(
            nodes[at],
            tuple(Input(n, rng.choice((1, -1))) for n in sorted(rng.sample(nodes[:at], width))),
        )
        for at in range(3, 7)
        for width in rng.choices((1, 2, 3), k=rng.randrange(4))
    }
    return Model(frozenset(gates)), Setup(tuple(nodes[:2]), (), tuple(nodes[2:]))


CASES = [(MODEL, SETUP), (model_of(), SETUP), *map(random_case, range(12))]


def sbml_model(path):
    document = libsbml.readSBMLFromFile(str(path))
    document.checkConsistency()
    faults = (document.getError(n) for n in range(document.getNumErrors()))
    assert [fault.getMessage() for fault in faults if not fault.isWarning()] == []
    return document, document.getModel().getPlugin("qual")


@pytest.mark.parametrize("suffix", ["sbml", "bnet"])
@pytest.mark.parametrize(("model", "setup"), CASES)
def test_aeon_finds_one_steady_state_for_each_treatment_and_it_is_the_prediction(
    tmp_path, model, setup, suffix
):
    export_model(model, path := tmp_path / f"model.{suffix}", setup=setup)
    network = aeon.BooleanNetwork.from_file(str(path)).infer_valid_graph()
    names = network.variable_names()
    states = aeon.FixedPoints.symbolic_vertices(aeon.AsynchronousGraph(network))
    expected = []
    for doses in product((0, 1), repeat=len(setup.stimuli)):
        values = replace(model, setup=setup).simulate(dict(zip(setup.stimuli, doses, strict=True)))
        expected.append([values.get(name, 0) for name in names])
    assert {*setup.cues, *setup.readouts} <= set(names)
    assert sorted([int(state[name]) for name in names] for state in states) == sorted(expected)


@pytest.mark.parametrize(("model", "setup"), [*CASES, (ODD_MODEL, None)])
def test_libsbml_finds_no_error(tmp_path, model, setup):
    export_model(model, tmp_path / "model.xml", setup=setup)
    sbml_model(tmp_path / "model.xml")


def test_sbml_declares_signs_and_marks_only_stimuli_constant(tmp_path):
    export_model(MODEL, tmp_path / "model.sbml", setup=SETUP)
    _document, qual = sbml_model(tmp_path / "model.sbml")
    signs = {
        (entry.getQualitativeSpecies(), t.getOutput(0).getQualitativeSpecies()): entry.getSign()
        for t in qual.getListOfTransitions()
        for entry in t.getListOfInputs()
    }
    assert signs == {
        ("a", "e"): libsbml.INPUT_SIGN_DUAL,
        ("b", "e"): libsbml.INPUT_SIGN_DUAL,
        ("e", "f"): libsbml.INPUT_SIGN_POSITIVE,
        ("idle", "f"): libsbml.INPUT_SIGN_NEGATIVE,
        ("e", "g"): libsbml.INPUT_SIGN_NEGATIVE,
        ("idle", "g"): libsbml.INPUT_SIGN_POSITIVE,
    }
    constant = [s.getName() for s in qual.getListOfQualitativeSpecies() if s.getConstant()]
    assert constant == ["a", "b", "unused"]


@pytest.mark.parametrize("suffix", ["sbml", "bnet", "sif"])
@pytest.mark.parametrize(("model", "setup"), [CASES[0], *CASES[2:]])
def test_a_model_reads_back_as_a_network_with_its_gates(tmp_path, model, setup, suffix):
    export_model(model, path := tmp_path / f"model.{suffix}", setup=setup)
    network = read_network(path)
    assert set(network.edges) == {Edge(*one, g.target) for g in model for one in g.inputs}
    assert set(network.gates) == {gate for gate in model if len(gate.inputs) > 1}
    assert set(network.nodes) == {*nodes_of(model), *(setup.nodes if suffix != "sif" else ())}


def test_sif_has_no_direct_edge_for_the_input_of_an_and_gate(tmp_path):
    export_model(model_of("c<-a+!b", "d<-c"), tmp_path / "model.sif")
    lines = (tmp_path / "model.sif").read_text().splitlines()
    assert lines == ["c\t1\td", "a\t1\tand1", "b\t-1\tand1", "and1\t1\tc"]


def test_without_a_setup_nodes_with_no_gate_are_inputs(tmp_path):
    export_model(model_of("c<-a+!b"), tmp_path / "model.bnet")
    assert (tmp_path / "model.bnet").read_text() == "targets, factors\na, a\nb, b\nc, a & !b\n"


@pytest.mark.parametrize(("suffix", "changed"), [("sbml", 0), ("sif", 3), ("bnet", 7)])
def test_names_survive_or_are_mapped_visibly(tmp_path, suffix, changed):
    renamed = export_model(ODD_MODEL, path := tmp_path / f"model.{suffix}")
    assert len(renamed) == changed
    assert read_network(path).nodes == tuple(sorted(renamed.get(n, n) for n in ["EGF", *ODD]))
    if suffix == "bnet":
        assert aeon.BooleanNetwork.from_file(str(path)).variable_count() == len(ODD) + 1
        for old, new in renamed.items():
            assert f"# {new} stands for {old}\n" in path.read_text(encoding="utf-8")


def test_names_stay_text_in_dot(tmp_path):
    export_model(ODD_MODEL, path := tmp_path / "model.gv")
    labels = re.findall(r'label="((?:[^"\\]|\\.)*)", fill', path.read_text(encoding="utf-8"))
    shown = [re.sub(r"\\(.)", r"\1", label).replace("&amp;", "&") for label in labels]
    assert sorted(shown) == sorted(["EGF", *ODD])


def test_dot_shows_and_gates_inhibitions_and_nodes_that_stay_off(tmp_path):
    export_model(MODEL, path := tmp_path / "model.dot", setup=SETUP)
    text = path.read_text()
    assert (text.count("shape=point"), text.count("arrowhead=tee")) == (3, 4)
    assert re.findall(r'"(\w+)" \[.*"= 0"', text) == ["idle", "silent"]


def test_a_format_overrides_the_suffix_and_an_unknown_one_is_refused(tmp_path):
    export_model(MODEL, tmp_path / "model.txt", "bnet")
    assert (tmp_path / "model.txt").read_text().startswith("targets, factors")
    for name, chosen in ("model.png", None), ("model.sif", "png"):
        with pytest.raises(InputError, match=", ".join(MODEL_FORMATS)):
            export_model(MODEL, tmp_path / name, chosen)
        assert not (tmp_path / name).exists()


def test_sif_has_only_lines_that_cellnoptr_reads(tmp_path):
    model, setup = model_of("p38 MAPK<-EGF", "NF-kB<-p38 MAPK"), Setup(("EGF", "TNF"), (), ())
    assert export_model(model, tmp_path / "m.sif", setup=setup) == {"p38 MAPK": "p38_MAPK"}
    assert (tmp_path / "m.sif").read_text() == "EGF\t1\tp38_MAPK\np38_MAPK\t1\tNF-kB\n"


def synchronous(path):
    """AEON's reading of a file, as a function from a state to the next."""
    network = aeon.BooleanNetwork.from_file(str(path)).infer_valid_graph()
    graph = aeon.AsynchronousGraph(network)
    functions = {name: graph.mk_update_function(name) for name in network.variable_names()}
    variables = {
        name: graph.symbolic_context().find_network_bdd_variable(name) for name in functions
    }

    def step(state):
        values = {variables[name]: name in state for name in functions}
        return {name for name, f in functions.items() if f.r_restrict(values).is_true()}

    return step


TREATMENTS = (
    Treatment("drug A", inhibits=("n3", "n0")),
    Treatment("n4", activates=("n4",)),
    Treatment("mix", stimulates=("n0", "n1"), inhibits=("n4",)),
)


def random_course(seed):
    """A model with delayed feedback, and a setup whose treatments have every kind of effect."""
    rng, (model, setup) = random.Random(seed), random_case(seed)
    gates = set()
    for gate in model:
        free = sorted({*setup.nodes} - {gate.target, *(one.node for one in gate.inputs)})
        slow = Input(memory(rng.choice(free), rng.choice((1, 1, 3))), rng.choice((1, -1, -1)))
        gates.add(
            Gate(gate.target, tuple(sorted([*gate.inputs, slow]))) if rng.random() < 0.6 else gate
        )
    setup = replace(setup, stimuli=("n0",), treatments=TREATMENTS, times=tuple(range(6)))
    return Model(frozenset(gates), setup=setup)


@pytest.mark.parametrize("model", [m for m in map(random_course, range(16)) if m.memories])
def test_aeons_synchronous_updates_replay_a_time_course_under_any_treatments(tmp_path, model):
    export_model(model, path := tmp_path / "model.bnet")
    step = synchronous(path)
    for applied in product((0, 1), repeat=4):
        state = set(compress(("n0_applied", "drug_A", "n4_2", "mix"), applied))
        treatments = list(compress(model.setup.cues[1:], applied[1:]))
        for values in model.simulate_course(["n0"] * applied[0], (), treatments):
            state = step(state)
            while "settled" not in state:
                state = step(state)
            assert {node: int(node in state) for node in values} == values


@pytest.mark.parametrize("format", ["sbml", "sif", "maboss"])
def test_a_format_that_cannot_hold_a_delay_refuses(tmp_path, format):
    with pytest.raises(InputError, match=r"b\[-1\], and \w+ cannot hold a delay"):
        export_model(model_of("b<-c", "c<-a+!b[-1]"), tmp_path / "model", format)
    assert not list(tmp_path.iterdir())


def test_dot_draws_delays_and_treatments(tmp_path):
    setup = Setup(("a",), (), ("b",), treatments=(Treatment("drug", inhibits=("c",)),))
    export_model(model_of("b<-c", "c<-a+!b[-2]"), path := tmp_path / "model.dot", setup=setup)
    assert re.search(r'"b" -> "and \d" .*tee, style=dashed, label=" delay 2"', path.read_text())
    assert '"treatment 1" -> "c" [style=dotted, arrowhead=tee]' in path.read_text()


def test_maboss_gets_the_rules_and_a_configuration_but_spares_the_users_own(tmp_path):
    model, setup = model_of("node<-a+!b", "c<-node"), Setup(("a",), (), ("c",))
    assert export_model(model, tmp_path / "m.bnd", setup=setup) == {"node": "node_2"}
    logic = re.findall(r"Node (\w+) \{\n  logic = (.*);", (tmp_path / "m.bnd").read_text())
    assert dict(logic) == {"a": "a", "b": "0", "node_2": "a & !b", "c": "node_2"}
    assert re.findall(r"(\w+).is_internal = 0", (tmp_path / "m.cfg").read_text()) == ["c"]
    (tmp_path / "mine.cfg").write_text("mine")
    with pytest.raises(InputError, match=r"mine\.cfg"):
        export_model(model, tmp_path / "mine.bnd")


def test_no_model_is_written_over_the_network_that_it_was_learned_from(tmp_path):
    (network := tmp_path / "pkn.sif").write_text(text := "a 1 b\nb 1 c\n")
    result = logicfit.learn(network, logicfit.Dataset(Setup(("a",), (), ("c",)), ((1,),), ((1,),)))
    logicfit.save(result, tmp_path / "saved")
    loaded = logicfit.read_family(tmp_path / "saved")
    for source in result, result.best, result.family.lean, loaded, loaded[0]:
        with pytest.raises(InputError, match="overwrite the input"):
            export_model(source, network)
    assert network.read_text() == text
