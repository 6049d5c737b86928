import random
from itertools import combinations, pairwise

import pytest

from logicfit.workflows.report.layout import Item, Link, place
from logicfit.workflows.report.ranking import rank


def random_arcs(seed):
    rng = random.Random(seed)
    nodes = [f"n{number}" for number in range(14)]
    arcs = {(rng.choice(nodes), rng.choice(nodes[2:])): rng.uniform(0.2, 1) for _ in range(24)}
    return {(a, b): weight for (a, b), weight in arcs.items() if a != b}, nodes[:2]


def laid_out(arcs, top):
    rows = rank(arcs, top)
    numbers = {name: at for at, name in enumerate(rows)}
    items = [Item(row, 30 + 10 * len(name)) for name, row in rows.items()]
    links = [Link(numbers[a], numbers[b], weight) for (a, b), weight in arcs.items()]
    return items, links, place(items, links)


@pytest.mark.parametrize("seed", range(6))
def test_no_box_overlaps_another_or_a_passing_link(seed):
    items, links, placed = laid_out(*random_arcs(seed))
    boxes = [(x, item) for x, item in zip(placed.middles, items, strict=True)]
    lanes = [(x, Item(layer, 0)) for route in placed.routes for x, layer in route[1:-1]]
    for (x, one), (y, other) in combinations(boxes + lanes, 2):
        assert one.layer != other.layer or abs(x - y) > (one.width + other.width) / 2
    for link, route in zip(links, placed.routes, strict=True):
        assert (route[0][0], route[-1][0]) == (placed.middles[link.start], placed.middles[link.end])
        assert all(abs(a[1] - b[1]) == 1 for a, b in pairwise(route))


def test_a_tree_is_drawn_without_crossings():
    rng = random.Random(1)
    _, _, placed = laid_out({(f"n{rng.randrange(n)}", f"n{n}"): 1 for n in range(1, 30)}, ["n0"])
    steps = [step for route in placed.routes for step in pairwise(route)]
    for (a, b), (c, d) in combinations(steps, 2):
        assert a[1] != c[1] or (a[0] - c[0]) * (b[0] - d[0]) >= 0


def test_signals_run_down_from_the_stimuli_and_only_the_feedback_runs_up():
    arcs = dict.fromkeys([("z", "c"), ("c", "b"), ("b", "a"), ("a", "c"), ("late", "a")], 1)
    assert rank(arcs, ["z"]) == {"z": 0, "c": 1, "b": 2, "late": 2, "a": 3}
