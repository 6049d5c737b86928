"""SBML-qual, read as a network and written from a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, indent, tostring

from logicfit.errors import InputError
from logicfit.formats.common.reading import File
from logicfit.formats.common.validation import valid_name
from logicfit.formats.formulas import Formula, Operation, Rule, negation, network_of
from logicfit.formats.mathml import above_one, read_level, read_math
from logicfit.messages import quoted
from logicfit.values.model import Gate
from logicfit.values.network import Network

_SIGNS = {"positive": (1,), "negative": (-1,), "dual": (1, -1)}


def read_sbml(file: File) -> Network:
    """Read the edges and AND gates of an SBML-qual model.

    A transition gives its function's edges and gates. Where it has no function, or a species of
    more than two levels, it gives the signs that it declares for its inputs.
    """
    try:
        root = fromstring(file.content.lstrip())
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"{file.name}: the file is not well-formed XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    species = list(root.iter("qualitativeSpecies"))
    if not species:
        raise InputError(f"{file.name}: there is no qualitativeSpecies, so this is not SBML-qual")
    try:
        names = _names(species)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    levels = {s.get("id", ""): s.get("maxLevel", "").strip() for s in species}
    return network_of(_rules(file.name, root, names, levels), names.values())


def _names(species: list[Element]) -> dict[str, str]:
    """Each id's node: the species' name, which can hold `NF-kB`, unless another shares it."""
    names = {s.get("id", ""): " ".join(s.get("name", "").split()) for s in species}
    uses = Counter([*names, *(name for key, name in names.items() if name != key)])
    return {k: valid_name(name if name and uses[name] == 1 else k) for k, name in names.items()}


def _rules(
    file: str, root: Element, names: Mapping[str, str], levels: Mapping[str, str]
) -> Iterator[Rule]:
    for number, transition in enumerate(root.iter("transition"), 1):
        place = f"{file}, transition {transition.get('id', number)}"
        try:
            targets = [_species(output, names) for output in transition.iter("output")]
            if _is_boolean(transition, names, levels):
                formula = _function(transition, names)
            else:
                formula = _declared_signs(transition, names)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        for target in targets:
            yield place, names[target], formula


def _species(element: Element, names: Mapping[str, str]) -> str:
    key = element.get("qualitativeSpecies", "")
    if key not in names:
        raise InputError(f"the {element.tag} {quoted(key)} is not among the species")
    return key


def _is_boolean(transition: Element, names: Mapping[str, str], levels: Mapping[str, str]) -> bool:
    """Whether a transition has a function, over species of two levels.

    `levels` has each species' maxLevel. Where that is not given, the function shows it.
    """
    terms = list(transition.iter("functionTerm"))
    # CellNOptR gives an input a function that is an empty <apply>.
    if all(term.find("math/apply") is not None and term.find("math/*/*") is None for term in terms):
        return False
    ends = [*transition.iter("input"), *transition.iter("output")]
    if any(levels[_species(end, names)] not in ("", "0", "1") for end in ends):
        return False
    results = (term.get("resultLevel", "") for term in (*terms, *transition.iter("defaultTerm")))
    tested = above_one(transition, names, _thresholds(transition))
    return max(map(read_level, results)) <= 1 and all(levels[species] for species in tested)


def _thresholds(transition: Element) -> dict[str, str]:
    return {i.get("id", ""): i.get("thresholdLevel", "1") for i in transition.iter("input")}


def _declared_signs(transition: Element, names: Mapping[str, str]) -> Formula:
    literals: list[Formula] = []
    for entry in transition.iter("input"):
        name = names[_species(entry, names)]
        if entry.get("sign") not in _SIGNS:
            raise InputError(f"the input {name} has neither a sign nor a Boolean function")
        literals += [name if sign > 0 else negation(name) for sign in _SIGNS[entry.attrib["sign"]]]
    return Operation("or", tuple(literals))


def _function(transition: Element, names: Mapping[str, str]) -> Formula:
    thresholds = _thresholds(transition)
    terms: dict[bool, list[Formula]] = {True: [], False: []}
    for term in transition.iter("functionTerm"):
        math = term.find("math/*")
        if math is None:
            raise InputError("a functionTerm has no math")
        terms[_is_on(term)].append(read_math(math, names, thresholds))
    if any(map(_is_on, transition.iter("defaultTerm"))):
        return negation(Operation("or", tuple(terms[False])))
    return Operation("or", tuple(terms[True]))


def _is_on(term: Element) -> bool:
    return read_level(term.get("resultLevel", "")) > 0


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


def sbml(
    rules: Mapping[str, Sequence[Gate] | None], ids: Mapping[str, str], notes: Sequence[str] = ()
) -> str:
    """The document for each node's gates. A node with None is an input, which has no transition."""
    root = Element("sbml", _ROOT)
    model = SubElement(root, "model", id="_model")
    if notes:
        body = SubElement(SubElement(model, "notes"), "body", xmlns="http://www.w3.org/1999/xhtml")
        for text in notes:
            SubElement(body, "p").text = text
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
