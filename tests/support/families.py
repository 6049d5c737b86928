"""Random families with treatments and slow feedback, and a simulator that follows the docs."""

from decimal import Decimal
from functools import cache
from itertools import product
from random import Random

from logicfit import Family, Gate, Input, Model, Setup
from logicfit.values.labels import parse_label
from logicfit.values.memories import memory
from logicfit.values.treatments import Treatment

INNER = "w", "x", "y", "z"


def family_of(setup, *models):
    return Family.of([Model(frozenset(map(parse_label, gates))) for gates in models], setup)


def random_course_family(seed, models=12):
    """The models choose among a few rules for each node. Some seeds give only one time."""
    random = Random(seed)
    steps = random.choice([1, 2, 3, 4])
    setup = Setup(
        ("a",),
        (random.choice(INNER),),
        ("y", "z"),
        treatments=(
            Treatment("serum", stimulates=("b",), activates=(random.choice(INNER),)),
            Treatment("drug", inhibits=tuple(random.sample(("a", *INNER), 2))),
        ),
        times=tuple(Decimal(10 * n) for n in range(1, steps + 1) if steps > 1),
    )

    def gate(target):
        fast = ["a", "b", *INNER[: INNER.index(target)]]
        inputs = []
        for node in random.sample(["a", "b", *INNER] if steps > 1 else fast, random.randint(1, 2)):
            slow = steps > 1 and (node not in fast or random.random() < 0.2)
            delay = random.randrange(1, steps) if slow else 0
            inputs.append(Input(memory(node, delay), random.choice([1, 1, -1])))
        return Gate(target, tuple(sorted(inputs)))

    rules = [
        [{gate(node) for _ in range(n)} for n in (1, 1, 2, random.randrange(2))] for node in INNER
    ]
    chosen = (frozenset().union(*map(random.choice, rules)) for _ in range(models))
    return Family.of(map(Model, chosen), setup)


def every_condition(setup):
    return list(product((0, 1), repeat=len(setup.cues)))


def readouts_by_step(model, setup, condition):
    applied = [cue for cue, on in zip(setup.effects, condition, strict=True) if on]

    @cache
    def on(node, step):
        if any(node in cue.inhibits for cue in applied):
            return False
        if any(node in cue.stimulates + cue.activates for cue in applied):
            return True
        gates = (gate for gate in model.gates if gate.target == node)
        return any(all(reads(one, step) == (one.sign > 0) for one in g.inputs) for g in gates)

    def reads(one, step):
        return any(on(one.node, s) for s in (range(step - one.delay + 1) if one.delay else [step]))

    return [tuple(int(on(name, step)) for name in setup.readouts) for step in range(setup.steps)]


def truth_table(model, setup):
    """The readouts for each condition, and within that for each step."""
    return tuple(row for c in every_condition(setup) for row in readouts_by_step(model, setup, c))
