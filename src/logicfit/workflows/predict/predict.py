"""`classify` and `predict`: a family's behaviors, and what they predict for each readout."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from logicfit.errors import InputError
from logicfit.family.behaviors import Behaviors
from logicfit.family.family import Family
from logicfit.family.functions import Functions, gates_in_order, neighbourly, within_memory
from logicfit.formats.caspo import SetupSource
from logicfit.formats.conditions import ConditionSource, read_conditions
from logicfit.formats.result_json import FamilySource, read_family
from logicfit.solving.backend import start_run
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model
from logicfit.values.shares import share
from logicfit.values.simulation import Plate
from logicfit.workflows.predict.predictions import Predictions, models_on


def classify(
    networks: FamilySource,
    setup: SetupSource | None = None,
    *,
    time_limit: float | None = None,
    progress: Callable[[], None] | None = None,
) -> Behaviors:
    """The distinct behaviors of a family, best first. It takes what `read_family` takes.

    Args:
        time_limit: Seconds, counted from when the files have been read. The result then covers
            the models sorted so far, and its `stopped` says so.
        progress: Called a few times a second.

    Raises:
        Stopped: The behaviors are too many or too large to hold.
    """
    family = read_family(networks, setup)
    return family.behaviors(start_run(time_limit, report=progress).check, partial=True)


def predict(
    networks: FamilySource,
    setup: SetupSource | None = None,
    conditions: ConditionSource | None = None,
    *,
    time_limit: float | None = None,
    progress: Callable[[], None] | None = None,
) -> Predictions:
    """The mean and variance of each readout over a family's models, at each of its times.

    Args:
        conditions: A file, a frame or a list. By default, every combination of the cues that
            the models use as inputs. Any other cue can only switch itself, as a readout.
        time_limit: Seconds, counted from when the files have been read.
        progress: Called a few times a second.

    Raises:
        Stopped: Time ran out, or the behaviors are too many or too large to hold.
    """
    family = read_family(networks, setup)
    if not family:
        raise InputError("there is no model to predict with")
    given = None if conditions is None else read_conditions(conditions, family.setup)
    check = start_run(time_limit, report=progress).check
    models = [behavior.model for behavior in family.behaviors(check)]
    if given is not None:
        agreement = _agreement_on(models, Plate(family.setup, given), check)
        return Predictions(family, family.setup, agreement, given)
    varied = _cues_in_use(models, family.setup)
    with within_memory():
        return Predictions(family, varied, _agreement(models, varied, check))


def means(
    family: Family, conditions: Sequence[Condition], steps: Sequence[int] | None = None
) -> dict[str, list[float]]:
    """For each readout and condition, the share of the family's models that switch it on.

    In a time course, `steps` gives the step of each condition's time. Without it, the lists run
    through all the conditions at the first time, then all at the second, and so on.
    """
    plate, behaviors = Plate(family.setup, conditions), family.behaviors()
    wanted = range(plate.width) if steps is None else map(plate.position, range(len(steps)), steps)
    positions, total = list(wanted), behaviors.models
    return {
        name: [share(counts[at], total) for at in positions]
        for name, counts in zip(family.setup.readouts, models_on(behaviors, plate), strict=True)
    }


def _cues_in_use(models: Sequence[Model], setup: Setup) -> Setup:
    used = {one.node for gate in set(gates_in_order(models)) for one in gate.inputs}
    seen = used.union(setup.readouts)
    return replace(
        setup,
        stimuli=tuple(name for name in setup.stimuli if name in seen),
        inhibitors=tuple(name for name in setup.inhibitors if name in used),
        treatments=tuple(one for one in setup.treatments if not seen.isdisjoint(one.targets)),
    )


def _agreement_on(models: Sequence[Model], plate: Plate, check: Callable[[], None]) -> float:
    first, disputed = plate.readouts(models[0]), 0
    for model in models[1:]:
        check()
        for vector, other in zip(plate.readouts(model), first, strict=True):
            disputed |= vector ^ other
    return share(plate.width - disputed.bit_count(), plate.width)


def _agreement(models: Sequence[Model], setup: Setup, check: Callable[[], None]) -> float:
    space = Functions(setup, neighbourly(gates_in_order(models)))
    first = space.readouts(models[0])
    others = [{function} for function in first]
    for model in models[1:]:
        check()
        for functions, function in zip(others, space.readouts(model), strict=True):
            functions.add(function)
    agreed = space.true
    for function, functions in zip(first, others, strict=True):
        for other in functions:
            check()
            agreed &= function.equiv(other)
    return space.share(agreed)
