"""`generate`: the benchmark method of Videla et al., section 5.1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random

from logicfit.arguments import Number, amount, whole_number
from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats import caspo
from logicfit.formats.caspo import SetupSource, read_setup
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic
from logicfit.formats.inputs import NetworkSource, read_network
from logicfit.formats.midas import write_midas
from logicfit.formats.sif import write_sif
from logicfit.messages import listing
from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.model import Gate, Input, Model
from logicfit.values.network import Network
from logicfit.values.simulation import Plate
from logicfit_compare.generation import networks

FILES = ("pkn.sif", "data.csv", "setup.json", "gold.csv")
MAX_NODES = 100_000
MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Instance:
    """A network, and data simulated from its gold model."""

    network: Network
    dataset: Dataset
    gold: Model

    def save(self, folder: FilePath) -> list[Path]:
        """Write pkn.sif, data.csv, setup.json and gold.csv, which reads as a networks.csv."""
        paths = [Path(folder, name).expanduser() for name in FILES]
        write_sif(self.network, paths[0])
        write_midas(self.dataset, paths[1])
        with atomic(paths[2]) as file:
            caspo.write_setup(self.dataset.setup, file)
        with atomic(paths[3]) as file:
            caspo.write_networks(Family.of([self.gold], self.dataset.setup), file)
        return paths


def generate(
    network: NetworkSource | None = None,
    setup: SetupSource | None = None,
    *,
    kind: str | None = None,
    nodes: int | None = None,
    conditions: int | None = None,
    noise: Number = 0.1,
    seed: int = 0,
) -> Instance:
    """Draw a gold model, simulate it, add Gaussian noise and cut the values to [0, 1].

    The network, the gold model and the conditions depend on the seed and not on the noise.

    Args:
        network: The network to draw the model from. By default, a random one.
        setup: Its stimuli, inhibitors and readouts. By default its sources are the stimuli, and
            the other roles are drawn.
        kind: Of the random network: `signalling` (the default) or `cascade`.
        nodes: Of the random network. 30 by default.
        conditions: How many random conditions to draw. By default a cascade gets 1.6 a node, and
            any other network each stimulus or none by each inhibitor or none.
        noise: The standard deviation.
    """
    deviation, seed = float(amount("noise", noise)), whole_number("seed", seed, 0)
    if conditions is not None:
        conditions = whole_number("conditions", conditions, 1)
    random = Random(seed)
    if network is None:
        if setup is not None:
            raise InputError("a setup needs the network that it belongs to")
        graph, roles = _random_network(kind, 30 if nodes is None else nodes, random)
        if kind == "cascade" and conditions is None:
            conditions = min(8 * len(graph.nodes) // 5, 1 << len(roles.cues))
    else:
        if kind is not None or nodes is not None:
            raise InputError("kind and nodes describe a random network, so give them or a network")
        graph = read_network(network)
        roles = networks.random_setup(graph, random) if setup is None else read_setup(setup)
        if unknown := sorted({*roles.cues, *roles.readouts} - set(graph.nodes)):
            raise InputError(f"the setup has names that the network lacks: {listing(unknown)}")
        if not (roles.stimuli and roles.readouts):
            raise InputError("the setup needs a stimulus and a readout")
    number = conditions or (len(roles.stimuli) + 1) * (len(roles.inhibitors) + 1)
    if number * (len(roles.cues) + len(roles.readouts)) > MAX_CELLS:
        raise InputError(
            f"{number:,} conditions would pass the limit of {MAX_CELLS:,} cells. Lower --conditions"
        )
    gold = gold_model(graph, roles, random)
    if conditions:
        rows = networks.random_conditions(roles, conditions, random)
    else:
        rows = networks.pairwise_conditions(roles)
    return Instance(graph, _simulate(gold, roles, rows, deviation, random), gold)


def _random_network(kind: str | None, nodes: int, random: Random) -> tuple[Network, Setup]:
    if (draw := networks.KINDS.get("signalling" if kind is None else kind)) is None:
        raise InputError(f"kind must be one of {', '.join(networks.KINDS)}, not {kind!r}")
    if whole_number("nodes", nodes, 4) > MAX_NODES:
        raise InputError(f"nodes must be at most {MAX_NODES:,}")
    return draw(nodes, random)


def gold_model(network: Network, setup: Setup, random: Random) -> Model:
    """A random model in which each gate lies on a path from a stimulus to a readout.

    Nodes get their rules in a random order in which each follows one of its inputs, and draw
    only on earlier nodes, so there is no cycle. Gates share no input, so none is redundant.
    """
    inputs: dict[str, dict[str, list[int]]] = {node: {} for node in network.nodes}
    targets: dict[str, list[str]] = {node: [] for node in network.nodes}
    for source, sign, target in network.edges:
        inputs[target].setdefault(source, []).append(sign)
        targets[source].append(target)
    settled: set[str] = set()
    gates: list[Gate] = []
    wave = list(setup.stimuli)
    while wave:
        random.shuffle(wave)
        for node in wave:
            if node not in setup.stimuli:
                offered = [Input(s, random.choice(signs)) for s, signs in inputs[node].items()]
                gates += _rule(node, [i for i in offered if i.source in settled], random)
            settled.add(node)
        wave = sorted({target for node in wave for target in targets[node]} - settled)
    needed, kept = set(setup.readouts), []
    for gate in reversed(gates):
        if gate.target in needed:
            needed.update(source for source, _ in gate.inputs)
            kept.append(gate)
    return Model(frozenset(kept))


def _rule(target: str, offered: list[Input], random: Random) -> list[Gate]:
    """One to three inputs. An OR is likelier than an AND, which few conditions would switch on."""
    chosen = random.sample(offered, min(random.choice((1, 1, 2, 2, 3)), len(offered)))
    terms = [[chosen[0]]]
    for one in chosen[1:]:
        if random.random() < (0.2 if one.sign > 0 else 0.8):
            terms[-1].append(one)
        else:
            terms.append([one])
    return [Gate(target, tuple(sorted(term))) for term in terms]


def _simulate(
    gold: Model, setup: Setup, conditions: Sequence[Condition], deviation: float, random: Random
) -> Dataset:
    vectors = Plate(setup, conditions).readouts(gold)

    def observe(state: int) -> Decimal:
        value = min(max(0.0, random.gauss(state, deviation)), 1.0)
        return Decimal(f"{round(value, 4):g}")

    columns = [unpack(vector, len(conditions)) for vector in vectors]
    values = tuple(tuple(map(observe, row)) for row in zip(*columns, strict=True))
    return Dataset(setup, tuple(conditions), values, Decimal(30))
