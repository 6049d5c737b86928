"""Memories, the sources of delayed inputs.

The memory `cJun[-1]` is on once cJun has been on at a time at least one step earlier. It is a
node like any other to the gates that read it, so a cycle that passes through it is no cycle.
"""

from __future__ import annotations

import re

_MEMORY = re.compile(r"(.+)\[-([1-9][0-9]{0,8})\]")


class _NodeName(str):
    """The name of a real node that is spelled like a memory."""

    __slots__ = ()


def memory(node: str, delay: int) -> str:
    """The source of an input that reads a node with this delay. With 0, it is the node itself."""
    return f"{node}[-{delay}]" if delay else node


def split_source(source: str) -> tuple[str, int]:
    """The node that a source reads, and the delay: the inverse of `memory`."""
    if source[-1:] != "]" or isinstance(source, _NodeName):
        return source, 0
    match = _MEMORY.fullmatch(source)
    return (match[1], int(match[2])) if match else (source, 0)


def spelled_as_memory(name: object) -> bool:
    """Whether a name has the form `Ras[-2]`."""
    return isinstance(name, str) and name[-1:] == "]" and bool(_MEMORY.fullmatch(name))


def as_node(name: str) -> str:
    """The same name, marked so that it is never taken for a memory."""
    return _NodeName(name) if spelled_as_memory(name) else name
