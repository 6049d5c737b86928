"""A model as SBML Level 3 with the qual package."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from logicfit.values.model import Gate

_ROOT = {
    "xmlns": "http://www.sbml.org/sbml/level3/version1/core",
    "xmlns:qual": "http://www.sbml.org/sbml/level3/version1/qual/version1",
    "level": "3",
    "version": "1",
    "qual:required": "true",
}
_MATHML = "http://www.w3.org/1998/Math/MathML"
# No species' id starts with an underscore, so ids that do cannot clash with one.
_COMPARTMENT = "_cell"


def sbml(rules: Mapping[str, Sequence[Gate] | None], ids: Mapping[str, str]) -> str:
    """The document for each node's gates. A node with None is an input, which has no transition."""
    root = Element("sbml", _ROOT)
    model = SubElement(root, "model", id="_model")
    compartments = SubElement(model, "listOfCompartments")
    SubElement(compartments, "compartment", id=_COMPARTMENT, constant="true")
    species = _qual(model, "listOfQualitativeSpecies")
    for node, gates in rules.items():
        _qual(
            species,
            "qualitativeSpecies",
            id=ids[node],
            name=node,
            compartment=_COMPARTMENT,
            constant="true" if gates is None else "false",
            maxLevel="1",
        )
    if driven := {node: gates for node, gates in rules.items() if gates is not None}:
        transitions = _qual(model, "listOfTransitions")
        for node, gates in driven.items():
            _transition(transitions, ids[node], gates, ids)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}'


def _transition(
    parent: Element, target: str, gates: Sequence[Gate], ids: Mapping[str, str]
) -> None:
    transition = _qual(parent, "transition", id=f"_to_{target}")
    if literals := {one for gate in gates for one in gate.inputs}:
        inputs = _qual(transition, "listOfInputs")
        for source in sorted({source for source, _ in literals}):
            on, off = (source, 1) in literals, (source, -1) in literals
            sign = "dual" if on and off else "positive" if on else "negative"
            _qual(
                inputs, "input", qualitativeSpecies=ids[source], transitionEffect="none", sign=sign
            )
    outputs = _qual(transition, "listOfOutputs")
    _qual(outputs, "output", qualitativeSpecies=target, transitionEffect="assignmentLevel")
    terms = _qual(transition, "listOfFunctionTerms")
    _qual(terms, "defaultTerm", resultLevel="0")
    if gates:
        math = SubElement(_qual(terms, "functionTerm", resultLevel="1"), "math", xmlns=_MATHML)
        either = _apply(math, "or") if len(gates) > 1 else math
        for gate in gates:
            every = _apply(either, "and") if len(gate.inputs) > 1 else either
            for source, wanted in gate.inputs:
                test = _apply(every, "eq")
                SubElement(test, "ci").text = ids[source]
                SubElement(test, "cn", type="integer").text = "1" if wanted > 0 else "0"


def _qual(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, f"qual:{tag}", {f"qual:{k}": v for k, v in attributes.items()})


def _apply(parent: Element, operator: str) -> Element:
    applied = SubElement(parent, "apply")
    SubElement(applied, operator)
    return applied
