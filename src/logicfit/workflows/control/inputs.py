"""What `control` works on: a family and scenarios that belong together."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats.caspo import read_setup
from logicfit.formats.common.ledger import saved_result
from logicfit.formats.problem_json import stored_network
from logicfit.formats.result_json import FamilySource, expecting_result, read_family
from logicfit.formats.scenarios import Scenario, ScenarioSource, read_scenarios
from logicfit.messages import listing, nearest
from logicfit.values.dataset import Setup
from logicfit.values.memories import spelled_as_memory
from logicfit.values.model import nodes_of
from logicfit.values.network import Network, edges_of
from logicfit.workflows.control.bypassed import Restored, bypassed_nodes, restore
from logicfit.workflows.control.circuits import Circuit, unrolled
from logicfit.workflows.control.ensemble import facts

MAX_MODELS = 20_000_000


@dataclass(frozen=True)
class ControlInputs:
    """A family and its scenarios, ready for simulation.

    Attributes:
        given: The scenarios as the user gave them.
        scenarios: The same, with each treatment replaced by the nodes that it holds.
        circuits: For each candidate, its circuit. It is empty where no model has the candidate.
        nodes: The nodes that a scenario or a strategy may name.
    """

    family: Family
    given: tuple[Scenario, ...]
    scenarios: tuple[Scenario, ...]
    circuits: tuple[Circuit, ...]
    nodes: frozenset[str]
    notices: tuple[str, ...]


def prepare(networks: FamilySource, source: ScenarioSource, bypassed: bool) -> ControlInputs:
    """Read the family and the scenarios, and check that they belong together."""
    given = read_scenarios(source)
    family, network = _read_models(networks)
    used = [gate for gate, models in family.occurrences().items() if models]
    nodes = nodes_of(family.candidates).union(family.setup.nodes)
    restored = Restored({gate: (gate,) for gate in used}, [])
    if any(one.delay for gate in used for one in gate.inputs):
        # The models do not say where on a bypassed path the delay lies.
        hidden = bypassed_nodes(used, network) if network and bypassed else []
        restored = Restored({gate: unrolled(gate, family.setup.steps) for gate in used}, hidden)
    elif network and bypassed:
        restored = restore(used, network)
        nodes.update(set(bypassed_nodes(family.candidates, network)).difference(restored.left_out))
    scenarios = tuple(_without_treatments(scenario, family.setup, nodes) for scenario in given)
    refuse_unknown(
        (node for one in scenarios for node, _ in facts(one.constraints) + facts(one.goals)), nodes
    )
    circuits = tuple(restored.circuits.get(gate, ()) for gate in family.candidates)
    notices = tuple(_notices(family, restored.left_out))
    return ControlInputs(family, given, scenarios, circuits, frozenset(nodes), notices)


def refuse_unknown(named: Iterable[str], nodes: Collection[str]) -> None:
    """Raise if a name is not among the nodes."""
    if unknown := set(named).difference(nodes):
        node = min(unknown)
        raise InputError(
            f"the models have no node {node}{nearest(node, nodes)}. If compression removed it,"
            " learn with --compress none"
        )


def _read_models(networks: FamilySource) -> tuple[Family, Network | None]:
    """The family, and the compressed network that it was learned on, if that is known."""
    path = Path(networks).expanduser() if isinstance(networks, str | PathLike) else None
    saved = path and (path.suffix == ".json" or (path / "result.json").exists())
    if saved or isinstance(getattr(networks, "family", networks), Family):
        # A learned family keeps its own setup: under another, all its models would be listed.
        family = read_family(networks)
        network = family.network
    else:
        family = read_family(networks, _setup_for_list(path))
        network = _network_beside(path, family) if path and path.is_file() else None
    if not family:
        raise InputError("there are no models to control")
    if family.total > MAX_MODELS:
        raise InputError(
            f"the family has {family.total:,} models, past the limit of {MAX_MODELS:,}. Learn it"
            " with a smaller tolerance"
        )
    return family, network


def _setup_for_list(path: Path | None) -> Setup:
    """A list of models needs a setup only for its treatments and times."""
    beside = path and (path if path.is_dir() else path.parent) / "setup.json"
    setup = read_setup(beside) if beside and beside.exists() else None
    return setup if setup and (setup.treatments or setup.times) else Setup((), (), ())


def _network_beside(path: Path, family: Family) -> Network | None:
    """The network of the result beside a list of models, if the models are of that network."""
    if "network" not in (saved := saved_result(path.parent)):
        return None
    with expecting_result(path.with_name("result.json")):
        if saved["settings"]["compress"] != "structural":
            return None
        network = stored_network(saved["network"])
    edges = {edge for gate in family.candidates for edge in edges_of(gate)}
    return network if edges <= set(network.edges) else None


def _without_treatments(scenario: Scenario, setup: Setup, nodes: Collection[str]) -> Scenario:
    """A constraint on a treatment holds its targets. A name that is also a node means the node."""
    treatments = {one.name: one for one in setup.treatments if one.name not in nodes}
    named = {name: sign for name, sign in scenario.constraints.items() if name in treatments}
    if not named:
        return scenario
    applied = [treatments[name] for name, sign in named.items() if sign > 0]
    withheld = [treatments[name] for name, sign in named.items() if sign < 0]
    held = {node: -1 for one in withheld for node in one.stimulates}
    held |= {node: 1 for one in applied for node in one.stimulates + one.activates}
    for name, sign in scenario.constraints.items():
        if name not in named and (sign or name not in held):
            held[name] = sign
    held |= {node: -1 for one in applied for node in one.inhibits}
    return Scenario(held, scenario.goals)


def _notices(family: Family, left_out: Collection[str]) -> Iterator[str]:
    if any(bucket.weight > 1 for bucket in family.buckets):
        yield (
            "these are behaviors, and models of one behavior can differ under an intervention:"
            " give networks.csv for strategies that work in every model"
        )
    if left_out:
        yield (
            f"no strategy forces {listing(left_out)}, as compression bypassed them and the models"
            " do not say what they carry. To include them, learn with --compress none"
        )
    from_csv = family.dataset is None and not family.setup.times
    if from_csv and (names := sorted(filter(spelled_as_memory, nodes_of(family.candidates)))):
        yield (
            f"{listing(names)} counts as a node. If it is a delayed input, give the folder that"
            " `learn` wrote, which has the times"
        )
