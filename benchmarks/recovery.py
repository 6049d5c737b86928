"""How often learning recovers the gold model of a generated time course, and its feedback.

python benchmarks/recovery.py --noise 0.2
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from statistics import mean

import logicfit
from logicfit import Edge, Gate, Model
from logicfit.values.network import edges_of
from logicfit.values.simulation import Plate
from logicfit_compare import Instance, generate, recovery
from logicfit_compare.generation.gold import feedback_edges


def courses(args: argparse.Namespace) -> Iterator[Instance]:
    """The generated courses whose gold models have feedback, from seed 0 on."""
    design = {"times": args.times, "conditions": args.conditions, "noise": args.noise}
    made = (generate(**design, seed=seed) for seed in count())
    return islice((one for one in made if feedback_edges(one.gold)), args.courses)


def shows(instance: Instance, edge: Edge) -> bool:
    """Whether the gold model would predict any observation differently without this edge."""
    gates = (
        Gate(
            gate.target,
            tuple(i for i, e in zip(gate.inputs, edges_of(gate), strict=True) if e != edge),
        )
        for gate in instance.gold.gates
    )
    without = Model(frozenset(gate for gate in gates if gate.inputs))
    plate = Plate(instance.dataset.setup, sorted(set(instance.dataset.conditions)))
    return plate.readouts(without) != plate.readouts(instance.gold)


def measures(instance: Instance) -> Iterator[tuple[str, float]]:
    """Shares from 0 to 1: some for the course, and one for each feedback edge."""
    network, dataset, gold = instance.network, instance.dataset, instance.gold
    family = logicfit.learn(network, dataset, compress="none", count=True).family
    found, slow = recovery(family, gold), family.edge_frequencies(slow=True)
    plate = Plate(dataset.setup, sorted(set(dataset.conditions)))
    exact = plate.readouts(family[0]) == plate.readouts(gold)
    yield "Courses whose optimum predicts every observation as the gold model does", exact
    yield "Courses where some optimal model has the gold model's behavior", found.equivalent > 0
    yield "Optimal models with the gold model's behavior", found.equivalent
    yield "Predictions that are right, over every combination of cues", found.accuracy
    yield (
        "Courses whose optimum has no feedback edge that the gold model lacks",
        (feedback_edges(family[0]) <= feedback_edges(gold)),
    )
    for edge in feedback_edges(gold):
        kind = "changes some" if shows(instance, edge) else "changes no"
        yield f"Optimal models with a gold feedback edge that {kind} observation", slow.get(edge, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courses", type=int, default=50)
    parser.add_argument("--conditions", type=int)
    parser.add_argument("--noise", default="0.2")
    parser.add_argument("--times", default="10,30,90,270")
    args = parser.parse_args()
    shares = defaultdict(list)
    for instance in courses(args):
        for name, share in measures(instance):
            shares[name].append(share)
    for name, some in shares.items():
        print(f"{mean(some):7.2%} of {len(some):3}  {name}")


if __name__ == "__main__":
    main()
