"""What the rules chosen so far mean for the nodes that have yet to choose.

A group's diagram takes the nodes one at a time, as *layers*. The *frontier* after a layer is all
that the later nodes need to know of the earlier choices. Choices that leave the same frontier have
the same continuations, so they share a vertex. A set of nodes is an int with a bit for each layer.
"""

from __future__ import annotations

from typing import NamedTuple

from logicfit.family.diagram import Options
from logicfit.values.bits import members

Table = tuple[tuple[int, int], ...]
"""Pairs of a node, as a set of one, and a set of nodes."""


class Effect(NamedTuple):
    """All that a node's rule means for the other nodes.

    Attributes:
        extra: Its size, less that of the node's smallest rule.
        uses: The other nodes that it puts in use. An idle rule puts none in use.
        arcs: The nodes that it reads along arcs, which may form no cycle.
        needs_user: The node must be in use, as it has gates and is not a sink.
        refuses_users: The node must not be in use, as its rule is idle, or is empty in a
            connected model.
        feedback: Those of `uses` that it reads along feedback links.
        fed_by_loop: In a connected model, that a path from a source must enter through `feedback`.
    """

    extra: int
    uses: int
    arcs: int
    needs_user: bool
    refuses_users: bool
    feedback: int
    fed_by_loop: bool


class Move(NamedTuple):
    """All the rules of one node that have the same effect."""

    effect: Effect
    options: Options


class Paths(NamedTuple):
    """The paths that are still missing around slow cycles. Empty where a model can have none.

    Attributes:
        unreached: Each earlier node that no source reaches yet, with the later nodes that feed it.
        downstream: Each later node that is in use but reaches no sink yet, with the earlier nodes
            that it feeds.
        stranded: Sets of earlier nodes. Each needs a later node to use one of its members, as the
            way to a sink.
    """

    unreached: Table = ()
    downstream: Table = ()
    stranded: tuple[int, ...] = ()


class Frontier(NamedTuple):
    """What the later nodes need to know of the earlier choices.

    Attributes:
        extra: The size so far, less the least that those nodes could have had.
        unused: The earlier nodes that need a user and have none yet.
        refusing: The earlier nodes that must not be used.
        used: The later nodes that are in use already.
        upstream: Each earlier node that depends on later ones along arcs, with those nodes.
    """

    extra: int = 0
    unused: int = 0
    refusing: int = 0
    used: int = 0
    upstream: Table = ()
    paths: Paths = Paths()


def upstream_after(upstream: Table, node: int, arcs: int, readable: int) -> Table | None:
    """`Frontier.upstream` once a node has chosen these arcs. None if they close a cycle.

    Args:
        readable: The nodes that a later arc can start from. The others are forgotten.
    """
    feeding = _later_ancestors(upstream, node, arcs)
    return None if feeding & node else _substituted(upstream, node, feeding, readable)


def paths_after(frontier: Frontier, node: int, effect: Effect, usable: int) -> Paths | None:
    """`Frontier.paths` once a node has chosen. None if a missing path can no longer be made.

    Args:
        usable: The nodes that a later rule can put in use. The others are forgotten.
    """
    unreached = _unreached_after(frontier.paths.unreached, node, effect, usable)
    if unreached is None:
        return None
    downstream = dict(frontier.paths.downstream)
    fed = downstream.pop(node, None)
    reaches_sink = not effect.needs_user or (bool(frontier.used & node) and fed is None)
    below = node | (fed or 0)
    # A user off the loop answers for its own path to a sink, so it is as good as a sink.
    rescued = effect.uses if reaches_sink else effect.uses & ~effect.feedback
    for later, nodes in list(downstream.items()):
        if rescued & (later | nodes):
            del downstream[later]
        elif effect.uses & (later | nodes):
            downstream[later] |= below
    for layer in members(effect.feedback & _after(node) & ~frontier.used & ~rescued):
        downstream[1 << layer] = below
    # A set that this node uses now depends on this node's own path. If nothing uses this node yet,
    # `Frontier.unused` stands for that path.
    stranded = {nodes & usable for nodes in frontier.paths.stranded if not nodes & effect.uses}
    if fed is not None and not reaches_sink:
        stranded.add(below & usable)
    if 0 in stranded:
        return None
    remembered = sorted((later, nodes & usable) for later, nodes in downstream.items())
    return Paths(unreached, tuple(remembered), tuple(sorted(stranded)))


def _unreached_after(unreached: Table, node: int, effect: Effect, usable: int) -> Table | None:
    waiting = sum(earlier for earlier, _ in unreached)
    if not effect.fed_by_loop or effect.feedback & ~_after(node) & ~waiting:
        # A source reaches this node, and so all that it feeds.
        return tuple(row for row in unreached if row[0] & usable and not row[1] & node)
    feeding = _later_ancestors(unreached, node, effect.feedback) & ~node
    return _substituted(unreached, node, feeding, usable) if feeding else None


def _after(node: int) -> int:
    """The set of all the nodes after this one."""
    return -2 * node


def _later_ancestors(table: Table, node: int, inputs: int) -> int:
    """The nodes from this one on that feed it, directly or through earlier nodes."""
    feeding = inputs & _after(node)
    for earlier, ancestors in table:
        if inputs & earlier:
            feeding |= ancestors
    return feeding


def _substituted(table: Table, node: int, feeding: int, kept: int) -> Table:
    """The table once a node has become an earlier one: what it fed is now fed by what feeds it."""
    rows = [(one, later ^ node | feeding if later & node else later) for one, later in table]
    return tuple((one, later) for one, later in (*rows, (node, feeding)) if later and one & kept)
