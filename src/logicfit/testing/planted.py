"""Problems too large for brute force, built so that their answers are known.

Small random problems never have a wide gate, a long clause, a long path or hundreds of solutions,
so they cannot show a fault that needs one.
"""

from __future__ import annotations

from decimal import Decimal
from itertools import pairwise, product
from random import Random

from logicfit.compiling.program import Arc, Builder, Program, Solution, Sum
from logicfit.problem.settings import Settings
from logicfit.testing.brute_force import Truth, truth_among
from logicfit.testing.definitions import Judge
from logicfit.testing.experiments import Experiments, Gates
from logicfit.testing.instances import Instance
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network, edges_of

_STIMULI = tuple(f"s{number}" for number in range(5))
_ROUTES = (2, 3, 3, 3, 4)
"""For some readouts, the number of equally good routes to each. Their product is 216."""


def planted_instance(seed: int) -> tuple[Instance, Truth]:
    """A learning problem of 35 to 60 nodes, and its family of 216 models in as many groups.

    The models have gates of four and five inputs, and a path around a cycle of 8 nodes or more.
    Every combination of stimuli is measured, and each value is nearer to the planted prediction
    than to the other. So the optima are the smallest models with the planted truth table. In the
    truth, `models` holds only these.
    """
    random = Random(seed)
    parts = [
        *(_wide(random, f"wide{length}", length) for length in (4, 5)),
        _ring(random, [f"ring{number}" for number in range(random.randint(8, 33))]),
        *(_routes(random, f"tie{at}", number) for at, number in enumerate(_ROUTES)),
    ]
    readouts, choices, decoys = zip(*parts, strict=True)
    family = [frozenset[Gate]().union(*chosen) for chosen in product(*choices)]
    edges = {edge for gates in family for gate in gates for edge in edges_of(gate)}.union(*decoys)
    setup = Setup(_STIMULI, (), readouts)
    conditions = tuple(product((0, 1), repeat=len(_STIMULI)))
    table = Experiments(setup, conditions).simulate(family[0])
    values = tuple(
        tuple(abs((number in on) - Decimal(random.randint(0, 40)) / 100) for on in table)
        for number in range(len(conditions))
    )
    # A tolerance that admits no further model still leads the search along another route.
    settings = Settings(compress="none", fit_abs=seed % 2)
    instance = Instance(Network(tuple(edges)), Dataset(setup, conditions, values), settings)
    judge = Judge(instance.network, instance.dataset, settings)
    return instance, truth_among(judge, {gates: judge.score(gates) for gates in family})


_Part = tuple[str, list[Gates], list[Edge]]
"""A readout, the smallest sets of gates that fit it, and further edges that none of them uses."""


def _wide(random: Random, readout: str, length: int) -> _Part:
    """An AND of stimuli."""
    inputs = [Input(name, random.choice((1, 1, -1))) for name in _STIMULI]
    gate = Gate(readout, tuple(sorted(random.sample(inputs, length))))
    return readout, [frozenset([gate])], [Edge(*one, readout) for one in inputs]


def _ring(random: Random, nodes: list[str]) -> _Part:
    """A cycle that one stimulus enters just after the readout. Others enter it elsewhere."""
    random.shuffle(nodes)
    stimulus, *others = random.sample(_STIMULI, 3)
    decoys = [Edge(nodes[-1], 1, nodes[0]), *(Edge(s, 1, random.choice(nodes)) for s in others)]
    return nodes[-1], [_path(random, [stimulus, *nodes])], decoys


def _routes(random: Random, readout: str, number: int) -> _Part:
    """Relays side by side, each from the same stimulus. The readout feeds back on one."""
    stimulus, relays = random.choice(_STIMULI), [f"{readout}_{at}" for at in range(number)]
    paths = [_path(random, [stimulus, relay, readout]) for relay in relays]
    return readout, paths, [Edge(readout, -1, random.choice(relays))]


def _path(random: Random, nodes: list[str]) -> Gates:
    """Gates along which the last node copies the first. An even number of them negate."""
    signs = [random.choice((1, 1, -1)) for _ in nodes[2:]]
    signs.append((-1) ** signs.count(-1))
    steps = zip(pairwise(nodes), signs, strict=True)
    return frozenset(Gate(target, (Input(source, sign),)) for (source, target), sign in steps)


def planted_program(seed: int, ties: bool) -> tuple[Program, dict[Solution, tuple[int, ...]]]:
    """A Program, and each of its 200 or more solutions with the values of its objectives.

    A solution has one literal of a long clause, and all but one of the arcs of a cycle.

    Args:
        ties: Whether all solutions are optimal. If not, the optimum has the clause's last literal.
    """
    random = Random(seed)
    choices, length = (34, 6) if ties else (random.randint(70, 130), random.randint(12, 30))
    builder = Builder(choices + length)
    clause, arcs = range(1, choices + 1), range(choices + 1, choices + length + 1)
    builder.clauses.append(tuple(clause))
    builder.at_most([(1, variable) for variable in clause], 1)
    builder.arcs += [Arc(variable, at, (at + 1) % length) for at, variable in enumerate(arcs)]
    builder.at_most([(1, -variable) for variable in arcs], 1)

    def weighed(literals: list[int]) -> Sum:
        weights = [*(1 if ties else random.randint(2, 9) for _ in literals[1:]), 1]
        return Sum(tuple(zip(weights, literals, strict=True)))

    objectives = weighed([*clause]), weighed([-variable for variable in arcs])
    program = builder.build(objectives, range(1, builder.variables + 1))
    solutions = (frozenset([one, *arcs]) - {gap} for one, gap in product(clause, arcs))
    return program, {solution: program.values(solution) for solution in solutions}
