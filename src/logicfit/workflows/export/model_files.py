"""One model in the formats that other tools read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats import maboss
from logicfit.formats.bnet import bnet_lines
from logicfit.formats.caspo import SetupSource, read_setup
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, refuse_overwriting, reserve_folder, writing
from logicfit.formats.dot import dot_lines
from logicfit.formats.edges import AND_NODE
from logicfit.formats.result_json import FamilySource
from logicfit.formats.sif import write_sif
from logicfit.messages import listing
from logicfit.values.dataset import Setup
from logicfit.values.digests import digest
from logicfit.values.model import Gate, Model
from logicfit.values.network import Edge, Network
from logicfit.workflows.export.choosing import Chosen, choose_model
from logicfit.workflows.export.rules import add_memories, add_treatments, file_names, rules_of

MODEL_FORMATS = ("sbml", "bnet", "sif", "dot", "maboss")

_SYNONYMS = {"xml": "sbml", "sbml-qual": "sbml", "gv": "dot", "bnd": "maboss"}
_HOLD_DELAYS = ("bnet", "dot")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# The words that readers of .bnet take for a constant, an operator or the header.
_RESERVED = re.compile(
    r"true|false|and|or|not|all|any|maj|(sum|time)(is|gt|lt)|targets|factors", re.IGNORECASE
)
# CellNOptR splits a line at spaces and knows no quotes, and it spells gates with + ! and =.
_SIF_NAME = re.compile(r"""(?![-@])[^\s"',;#+!=]+""")


def export_model(
    model: Model | FamilySource,
    path: FilePath,
    format: str | None = None,
    setup: SetupSource | None = None,
    *,
    number: int = 1,
) -> dict[str, str]:
    """Write a model, with no inhibitor applied, for another tool.

    A stimulus or a treatment becomes an input, and any other node with no gate the constant 0.

    Args:
        model: A model, or a result, folder or family to take it from. The file then says whether
            the optimum is unproved or the family incomplete.
        format: One of `MODEL_FORMATS`. By default, the path's suffix decides.
        setup: Says which nodes are stimuli, and adds the cues and readouts that the model does not
            use. A learned model brings its own. With none, each node with no gate is a stimulus.
        number: Which model of a family, from 1.

    Returns:
        For each name that the format cannot hold, the one written in its place.

    Raises:
        InputError: The model has a delay, and the format cannot hold one.
    """
    chosen = model_format(path, format)
    if isinstance(model, Model):
        refuse_overwriting([path], [setup], model.files)
        return _write(model, model.setup if setup is None else read_setup(setup), path, chosen, [])
    protect(path, model, setup)
    return write_chosen(choose_model(model, setup, number), path, chosen)


def model_format(path: FilePath, format: str | None) -> str:
    """The format that is asked for by name or by suffix."""
    chosen = (format or Path(path).suffix.removeprefix(".")).lower()
    if (chosen := _SYNONYMS.get(chosen, chosen)) not in MODEL_FORMATS:
        cause = f"{format!r} is not a model format" if format else f"{path} does not name a format"
        raise InputError(f"{cause}: choose from {', '.join(MODEL_FORMATS)}")
    return chosen


def protect(path: FilePath, source: FamilySource, setup: SetupSource | None) -> None:
    """Refuse to write over the family's files, or over those that it was learned from."""
    inputs: list[object] = [source, setup]
    if isinstance(source, str | PathLike):
        folder = given if (given := Path(source).expanduser()).is_dir() else given.parent
        inputs += [folder / name for name in ("networks.csv", "behaviors.csv", "setup.json")]
    family = getattr(source, "family", source)
    refuse_overwriting([path], inputs, family.files if isinstance(family, Family) else None)


def write_chosen(chosen: Chosen, path: FilePath, format: str) -> dict[str, str]:
    """`export_model` for a model that has been chosen, and one of `MODEL_FORMATS`."""
    notes = [f"Written by logicfit: {chosen.title}", *(f"Note: {n}" for n in chosen.notices)]
    return _write(chosen.model, chosen.setup, path, format, notes)


def _write(
    model: Model, setup: Setup | None, path: FilePath, format: str, notes: list[str]
) -> dict[str, str]:
    if model.memories and format not in _HOLD_DELAYS:
        raise InputError(
            f"the model reads {listing(model.memories)}, and {format} cannot hold a delay."
            f" Choose {' or '.join(_HOLD_DELAYS)}"
        )
    rules = rules_of(model, setup)
    if format != "dot" and setup:
        add_treatments(rules, setup)
    if format == "bnet" and model.memories:
        add_memories(rules, model)
    names = file_names(rules.gates, _SUITS.get(format, _is_identifier))
    # SBML-qual and DOT show each name as it is, beside an identifier.
    shown = {node: node for node in names} if format in ("sbml", "dot") else names
    renamed = {old: new for old, new in shown.items() if old != new}
    notes = [
        *notes,
        *(text.format(*map(shown.__getitem__, nodes)) for text, *nodes in rules.comments),
        *(f"{new} stands for {old}" for old, new in renamed.items()),
    ]
    target = Path(path).expanduser()
    chosen_names = _maboss_names(target) if format == "maboss" else []
    with writing(target.parent, chosen_names, digest(sorted(model.gates))):
        if format == "sif":
            write_sif(_network(rules.renamed(names)), target)
        elif format == "sbml":
            from logicfit.formats.sbml import sbml

            _write_lines(target, [sbml(rules.gates, names, notes)])
        elif format == "dot":
            _write_lines(target, dot_lines(rules.gates, names, setup, notes))
        elif format == "bnet":
            _write_lines(target, bnet_lines(rules.renamed(names), notes))
        else:
            gates = rules.renamed(names)
            readouts = [names[node] for node in (setup.readouts if setup else model.rules)]
            _write_lines(target, maboss.bnd_lines(gates, notes))
            _write_lines(target.with_suffix(".cfg"), maboss.cfg_lines(gates, readouts))
    return renamed


def _maboss_names(target: Path) -> list[str]:
    """The user names the network's file, and logicfit the configuration's."""
    names = [target.with_suffix(".cfg").name]
    reserve_folder(target.parent, names, also=[target])
    return names


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def _is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _RESERVED.fullmatch(name)


_SUITS: dict[str, Callable[[str], bool]] = {
    "sif": lambda name: bool(_SIF_NAME.fullmatch(name)) and not AND_NODE.match(name),
    "maboss": lambda name: _is_identifier(name) and not maboss.RESERVED.fullmatch(name),
}


def _network(rules: Mapping[str, Sequence[Gate] | None]) -> Network:
    """The AND gates are not also edges here, for each edge would be read as a gate of its own.

    A node with no edge is left out, because CellNOptR misreads a line with one name.
    """
    if not (gates := [gate for some in rules.values() for gate in some or ()]):
        raise InputError("the model has no gates, so a SIF file would be empty")
    return Network(
        tuple(Edge(*gate.inputs[0], gate.target) for gate in gates if len(gate.inputs) == 1),
        gates=tuple(gate for gate in gates if len(gate.inputs) > 1),
    )
