"""What the study runs: its solvers, its instances and its limits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from logicfit.values.network import Edge, Network
from logicfit_compare.generation.instances import Instance, generate

ASP, ILP = "ASP", ("CBC", "HiGHS")
SOLVERS: dict[str, dict[str, Any]] = {
    ASP: {"backend": "asp"},
    "CBC": {"backend": "ilp"},
    "HiGHS": {"backend": "ilp", "options": {"solver": "highs"}},
    "CP-SAT": {"backend": "cpsat"},
    "MaxSAT": {"backend": "sat"},
}
PLAIN = "plain ASP"
PLAIN_SOLVER = {"backend": "reference", "options": {"strategy": "bb"}}
"""The definitions as a first-order encoding, with branch and bound: the paper's kind of method."""

SCHEMES: dict[str, dict[str, object]] = {
    "binary": {"discretization": "binary"},
    "10-valued": {"discretization": "floor", "factor": 10},
    "100-valued": {"discretization": "floor", "factor": 100},
}
FINEST = "100-valued"
MIDDLE = 0.3
"""The noise of the data set whose optimal error the tolerances are shares of, as in the paper."""


class Source(NamedTuple):
    """A published study, whose instances are the folders that begin with its prefix and a dash."""

    prefix: str
    title: str
    repository: str
    length: int = 0


SOURCES = (
    Source("aml", "Chebouba et al., leukaemia patients", "LokmaneChebouba/MLASP-Scen2", 2),
    Source("breast", "HPN-DREAM, breast cancer lines", "misbahch6/caspo-ts"),
    Source("crc", "Eduati et al. 2017, colorectal cancer lines", "saezlab/CRC-pathway-biomarkers"),
    Source("flt3", "FLT3-ITD leukaemia", "SaccoPerfettoLab/FLT3-ITD_driven_AML_Boolean_models", 2),
    Source("ms", "combiMS, blood cells in multiple sclerosis", "saezlab/combiMS"),
)


class Shape(NamedTuple):
    """Generated networks of one shape, one for each of `sizes`.

    Attributes:
        kind: As for `generate`, and so are `noise` and `conditions`.
        feedback: The further edges for each node, which join inner nodes at random.
    """

    kind: str
    sizes: tuple[int, ...]
    noise: float
    conditions: int | None = None
    feedback: float = 0

    def instance(self, nodes: int, seed: int) -> Instance:
        data: dict[str, Any] = {"conditions": self.conditions, "noise": self.noise, "seed": seed}
        plain = generate(kind=self.kind, nodes=nodes, **data)
        if not self.feedback:
            return plain
        network, setup, random = plain.network, plain.dataset.setup, Random(seed)
        inner = [node for node in network.nodes if node not in setup.stimuli]
        pairs = (random.sample(inner, 2) for _ in range(round(self.feedback * nodes)))
        further = (Edge(source, random.choice((1, 1, -1)), target) for source, target in pairs)
        return generate(Network((*network.edges, *further)), setup, **data)


SPARSE = "sparse"
SHAPES = {
    "signalling": Shape("signalling", (30, 45, 60, 90, 120, 150), 0.5),
    "cascade": Shape("cascade", (20, 30, 40, 50, 60, 70), 0.4),
    "feedback": Shape("signalling", (12, 16, 20, 24, 28, 32), 0.5, feedback=0.7),
    SPARSE: Shape("signalling", (100, 200, 400, 800, 1600, 2400), 0.3, conditions=3),
    "clean": Shape("cascade", (30, 60, 120, 180, 240, 300), 0.05, conditions=30),
}
"""The last two are where ILP might win, since few conditions or little noise keep its LP tight."""


@dataclass(frozen=True)
class Design:
    """The defaults give docs/study.md.

    Attributes:
        per_study: How many instances of each published study are taken, in order of name.
        paper_network: The keywords of `generate` for the paper's experiments. Seed 8 gives about
            the paper's 180 candidates.
        noises: The standard deviations there, among them `MIDDLE`.
        listed_noise: The one at which every solver lists the widest family of each figure.
        fits: Tolerances on error, in percent.
        sizes: Tolerances on size.
    """

    solvers: Mapping[str, Mapping[str, Any]] = field(default_factory=SOLVERS.copy)
    shapes: Mapping[str, Shape] = field(default_factory=SHAPES.copy)
    per_study: int = 3
    seeds: tuple[int, ...] = (0, 1, 2)
    time_limit: float = 4
    jobs: int = 1
    paper_network: Mapping[str, int] = field(default_factory=lambda: {"nodes": 30, "seed": 8})
    noises: tuple[float, ...] = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
    listed_noise: float = 0.5
    fits: tuple[int, ...] = (2, 4, 6, 8)
    sizes: tuple[int, ...] = (2, 4, 6, 8)

    @property
    def fit_names(self) -> dict[int, str]:
        return {share: f"error +{share}%" for share in self.fits}

    @property
    def size_names(self) -> dict[int, str]:
        return {extra: f"size +{extra}" for extra in self.sizes}
