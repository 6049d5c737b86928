from itertools import product
from random import Random

import pytest
from families import family_of

from logicfit import Scenario, Setup, check_strategy, control

NODES = "abcdg"


def random_family(random):
    def model():
        gates = []
        for at, target in list(enumerate(NODES))[2:]:
            sources = random.sample(NODES[:at], random.randint(1, 2))
            inputs = [random.choice(["", "", "!"]) + source for source in sorted(sources)]
            rule = ["+".join(inputs)] if random.random() < 0.5 else inputs
            gates += [f"{target}<-{one}" for one in rule]
        return gates

    setup = Setup(("a", "b"), (), ("g",))
    return family_of(setup, *(model() for _ in range(random.randint(1, 2))))


@pytest.mark.parametrize("seed", range(25))
def test_the_strategies_are_the_minimal_ones_that_work_in_the_most_samples(seed):
    random = Random(seed)
    families = {name: random_family(random) for name in "pqrs"}
    scenarios, size = [Scenario({"a": random.choice([1, -1])}, {"g": 1})], seed % 3
    works = {}
    for signs in product((0, 1, -1), repeat=3):
        strategy = {node: sign for node, sign in zip("bcd", signs, strict=True) if sign}
        if not size or len(strategy) <= size:
            works[frozenset(strategy.items())] = tuple(
                name
                for name in families
                if check_strategy(families[name], scenarios, strategy).works
            )
    most = max(map(len, works.values()))
    best = {forced: names for forced, names in works.items() if len(names) == most > 0}
    found = control(families, scenarios, size=size)
    forced = (frozenset(strategy.items()) for strategy in found.strategies)
    assert found.complete and found.most == most
    assert dict(zip(forced, found.works_in, strict=True)) == {
        one: names for one, names in best.items() if not any(other < one for other in best)
    }
