"""`generate`: the benchmark method of Videla et al., section 5.1."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from math import prod
from pathlib import Path
from random import Random

from logicfit.arguments import Number, amount, whole_number
from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats import caspo
from logicfit.formats.caspo import SetupSource, read_setup
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, writing
from logicfit.formats.inputs import NetworkSource, read_network
from logicfit.formats.treatments import TreatmentSource, read_treatments
from logicfit.messages import listing
from logicfit.problem.settings import Settings
from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.model import Model
from logicfit.values.network import Network
from logicfit.values.simulation import Plate
from logicfit_compare.generation import networks
from logicfit_compare.generation.gold import gold_model
from logicfit_compare.problem_files import PROBLEM_FILES, write_problem

FILES = (*PROBLEM_FILES, "setup.json", "gold.csv")
MAX_NODES = 100_000
MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Instance:
    """A network, and data simulated from its gold model."""

    network: Network
    dataset: Dataset
    gold: Model

    def save(self, folder: FilePath) -> list[Path]:
        """Write the problem's files, setup.json, and gold.csv, which reads as a networks.csv.

        Raises:
            InputError: The folder has a file of such a name that logicfit did not write.
        """
        folder = Path(folder).expanduser()
        with writing(folder, FILES):
            paths = write_problem(self.network, self.dataset, folder)
            with atomic(setup := folder / "setup.json") as file:
                caspo.write_setup(self.dataset.setup, file)
            with atomic(gold := folder / "gold.csv") as file:
                caspo.write_networks(Family.of([self.gold], self.dataset.setup), file)
        return [*paths, setup, gold]


def generate(
    network: NetworkSource | None = None,
    setup: SetupSource | None = None,
    *,
    kind: str | None = None,
    nodes: int | None = None,
    conditions: int | None = None,
    treatments: TreatmentSource | int | None = None,
    times: str | Iterable[Number] | None = None,
    delay: int = Settings.delay,
    length: int = Settings.length,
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
        treatments: A table of treatments, or how many random ones to draw. They are applied as
            the inhibitors are, or as the stimuli are if they stimulate.
        times: Those of a time course. The gold model then has delayed inputs and feedback.
        delay: The longest delay in the gold model.
        length: The most inputs that a gate of the gold model has. 0 sets no limit.
        noise: The standard deviation.
    """
    deviation, seed = float(amount("noise", noise)), whole_number("seed", seed, 0)
    length, delay = whole_number("length", length, 0), whole_number("delay", delay, 0)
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
    if treatments is not None:
        roles = _with_treatments(roles, graph, treatments, random)
    if times is not None:
        roles = _with_times(roles, times)
    if unknown := sorted(set(roles.nodes) - set(graph.nodes)):
        raise InputError(f"the setup has names that the network lacks: {listing(unknown)}")
    if not (roles.stimulated and roles.readouts):
        raise InputError("the setup needs a stimulus and a readout")
    number = conditions or prod(len(cues) + 1 for cues in networks.kinds_of_cue(roles))
    if number * roles.steps * (len(roles.cues) + len(roles.readouts)) > MAX_CELLS:
        raise InputError(
            f"{number:,} conditions would pass the limit of {MAX_CELLS:,} cells. Lower --conditions"
        )
    gold = gold_model(graph, roles, random, length, min(delay, roles.steps - 1))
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


def _with_treatments(
    setup: Setup, network: Network, treatments: TreatmentSource | int, random: Random
) -> Setup:
    if isinstance(treatments, int):
        number = whole_number("treatments", treatments, 0)
        return replace(setup, treatments=networks.random_treatments(network, setup, number, random))
    return replace(setup, treatments=read_treatments(treatments))


def _with_times(setup: Setup, times: str | Iterable[Number]) -> Setup:
    given = times.split(",") if isinstance(times, str) else times
    ordered = sorted({amount("a time", time) for time in given})
    if len(ordered) < 2 or not ordered[0]:
        raise InputError("a time course needs two or more times after 0, such as 10,30,90")
    return replace(setup, times=tuple(ordered))


def _simulate(
    gold: Model, setup: Setup, conditions: Sequence[Condition], deviation: float, random: Random
) -> Dataset:
    vectors = Plate(setup, conditions).readouts(gold)

    def observe(state: int) -> Decimal:
        value = min(max(0.0, random.gauss(state, deviation)), 1.0)
        return Decimal(f"{round(value, 4):g}")

    columns = [unpack(vector, len(conditions) * setup.steps) for vector in vectors]
    values = tuple(tuple(map(observe, row)) for row in zip(*columns, strict=True))
    if not setup.times:
        return Dataset(setup, tuple(conditions), values, Decimal(30))
    steps = tuple(step for step in range(setup.steps) for _ in conditions)
    return Dataset(setup, tuple(conditions) * setup.steps, values, steps=steps)
