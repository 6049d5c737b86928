"""What the network's paths say of an experiment, before any data is fitted."""

from __future__ import annotations

from collections.abc import Iterable

from logicfit.messages import listing
from logicfit.values.dataset import Setup
from logicfit.values.network import Network


def unreached(network: Network, setup: Setup) -> tuple[str, ...]:
    """The readouts to which the network has no path from a stimulus or an activated node."""
    reached = _reach((*setup.stimulated, *setup.activated), _arcs(network, setup))
    return tuple(name for name in setup.readouts if name not in reached)


def idle_cues(network: Network, setup: Setup) -> tuple[str, ...]:
    """The cues from whose targets the network has no path to a readout."""
    reaching = _reach(
        setup.readouts, ((target, source) for source, target in _arcs(network, setup))
    )
    idle = (
        cue.name
        for cue in setup.effects
        if reaching.isdisjoint((*cue.stimulates, *cue.inhibits, *cue.activates))
    )
    return tuple(dict.fromkeys(idle))


def path_notices(network: Network, setup: Setup) -> tuple[str, ...]:
    """Notices of the edges that no model can use, and of the paths that seem to be broken."""
    stimuli = set(setup.stimulated)
    loops = {source for source, _, target in network.edges if source == target}
    inward = {f"{s} -> {t}" for s, _, t in network.edges if t in stimuli and s != t}
    cut_off = unreached(network, setup)
    found = {
        # In a time course, a self-loop can have a delay.
        "a self-loop gives no candidate: {}": sorted(loops) if setup.steps == 1 else (),
        "an edge into a stimulus gives no candidate: {}. Give a mutant, which keeps its inputs,"
        " with --treatments": sorted(inward),
        "no stimulus reaches {}": cut_off,
        "{} differ only in case, and are separate nodes": _twins(network, setup, bool(cut_off)),
    }
    return tuple(notice.format(listing(some)) for notice, some in found.items() if some)


def _twins(network: Network, setup: Setup, cut_off: bool) -> list[str]:
    """Names that differ only in case, if a readout is cut off or one of them is a loose end."""
    spellings: dict[str, list[str]] = {}
    for node in network.nodes:
        spellings.setdefault(node.casefold(), []).append(node)
    fed = {*setup.stimulated, *setup.activated, *(edge.target for edge in network.edges)}
    read = {*setup.readouts, *(edge.source for edge in network.edges)}
    whole = fed & read
    return [
        " and ".join(names)
        for names in spellings.values()
        if len(names) > 1 and (cut_off or not whole.issuperset(names))
    ]


def _arcs(network: Network, setup: Setup) -> list[tuple[str, str]]:
    stimuli = set(setup.stimulated)
    return [(source, target) for source, _, target in network.edges if target not in stimuli]


def _reach(starts: Iterable[str], arcs: Iterable[tuple[str, str]]) -> set[str]:
    successors: dict[str, set[str]] = {}
    for source, target in arcs:
        successors.setdefault(source, set()).add(target)
    queue = list(starts)
    reached = set(queue)
    for node in queue:
        fresh = successors.get(node, set()) - reached
        reached |= fresh
        queue += fresh
    return reached
