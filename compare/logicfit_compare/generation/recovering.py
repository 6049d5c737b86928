"""`recovery`: how close a learned family is to the gold model."""

from __future__ import annotations

from dataclasses import dataclass

from logicfit.errors import InputError
from logicfit.family.functions import Functions, neighbourly
from logicfit.formats.result_json import FamilySource, read_family
from logicfit.values.model import Model
from logicfit_compare.generation.gold import feedback_edges


@dataclass(frozen=True)
class Recovery:
    """Shares from 0 to 1, with each model of the family counting once.

    Gates are compared by name, so `precision`, `recall` and `feedback` suit a family learned
    without compression. The other two do not depend on it.

    Attributes:
        precision: Of the gates in the family's models, those that the gold model has.
        recall: Of the gold model's gates, those that a model has, on average.
        equivalent: The models with the gold model's behavior.
        accuracy: The predictions that equal the gold model's, over all readouts and every
            combination of cues.
        feedback: Of the gold model's feedback edges, those that a model has with a delay, on
            average. None if the gold model has no feedback.
    """

    precision: float
    recall: float
    equivalent: float
    accuracy: float
    feedback: float | None = None


def recovery(family: FamilySource, gold: Model) -> Recovery:
    """Compare a family with the gold model, by gates and by behavior, without listing it."""
    family = read_family(family)
    if not family:
        raise InputError("the family has no model to compare with the gold model")
    shares = family.frequencies()
    used, right = sum(shares.values()), sum(shares.get(gate, 0) for gate in gold)
    functions = Functions(family.setup, neighbourly(g for r in gold.rules.values() for g in r))
    truth = functions.readouts(gold)
    models = equivalent = 0
    wrong = 0.0
    for behavior in family.behaviors():
        predicted = functions.readouts(behavior.model)
        models += behavior.models
        equivalent += behavior.models * (predicted == truth)
        differences = (functions.share(a ^ b) for a, b in zip(predicted, truth, strict=True))
        wrong += behavior.models * sum(differences)
    loops = feedback_edges(gold)
    slow = family.edge_frequencies(slow=True) if loops else {}
    return Recovery(
        precision=right / used if used else 1.0,
        recall=right / len(gold.gates) if gold.gates else 1.0,
        equivalent=equivalent / models,
        accuracy=1 - wrong / (models * len(truth)),
        feedback=sum(slow.get(edge, 0) for edge in loops) / len(loops) if loops else None,
    )
