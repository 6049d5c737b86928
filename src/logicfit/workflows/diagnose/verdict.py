"""What a diagnosis comes to, in plain sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from logicfit.messages import count, listing
from logicfit.values.shares import percent
from logicfit.workflows.diagnose.shuffles import Chance, Comparison

if TYPE_CHECKING:
    from logicfit.workflows.diagnose.diagnosis import Diagnosis

_LEVEL = 0.05
_PARTS = {
    "boolean": "is what no Boolean model can fit",
    "network": "is what no model of this network can fit",
    "other_readouts": "is lost to other readouts",
    "undecided": "is undecided",
}


def verdict(found: Diagnosis) -> Iterator[str]:
    """The fit against constants and shuffles, where the error lies, and the best repair."""
    if found.best is None or found.best.mse is None or found.constant_mse is None:
        return
    mse, constant = found.best.mse, found.constant_mse
    measured = [one for one in found.readouts if one.observations]
    better = [one.readout for one in measured if one.beats_constant]
    yield (
        f"Overall, the model fits {'better' if mse < constant else 'no better'} than a constant,"
        f" each readout's mean: its mse is {mse:.4f}, against {constant:.4f}. It beats that on"
        f" {len(better):,} of {count(len(measured), 'readout')}"
        + (f": {listing(better)}." if 0 < len(better) < len(measured) else ".")
    )
    if test := found.shuffled_data:
        yield _against(test, "shuffled data")
    if test := found.shuffled_networks:
        yield _against(test, "shuffled networks")
    if found.best.error:
        yield _parts(found, float(found.best.error))
    if found.repairs:
        yield from _best_repair(found)
    elif found.open_repairs == 0:
        yield f"None of {count(found.considered_repairs, 'change')} of one edge improves the fit."


def unproved(found: Diagnosis) -> Iterator[str]:
    """Each part of the diagnosis that was left open."""
    if found.status == "infeasible":
        return
    if found.best is None:
        yield "No model was found, so nothing was diagnosed."
        return
    if found.status != "optimal":
        yield "The model is not proved optimal, so no repairs were looked for."
    if names := [one.readout for one in found.readouts if not one.proved]:
        yield f"The split of the error is not proved for {listing(names)}."
    if undecided := sum(t.undecided for t in (found.shuffled_data, found.shuffled_networks) if t):
        yield f"Undecided: {count(undecided, 'shuffle')}. The p-values count those as good fits."
    if found.open_repairs:
        yield (
            f"Neither solved nor ruled out: {found.open_repairs:,} of"
            f" {count(found.considered_repairs, 'change')}. Each listed repair is proved, but"
            " others may be better."
        )
    elif found.open_repairs is None and found.stopped and found.status == "optimal":
        yield "No repairs were looked for."
    if found.chance and (left := found.chance.trials - found.chance.finished):
        yield f"Unfinished: {count(left, 'trial')} of what chance alone gains."


def _against(test: Comparison, what: str) -> str:
    worse = test.shuffles - test.as_good - test.undecided
    if test.p_value <= _LEVEL:
        claim = f"The fit is better than with {what}"
    elif worse == test.shuffles:
        claim = f"There are too few shuffles to tell the fit from that with {what}"
    elif (1 + test.as_good) / (1 + test.shuffles) <= _LEVEL or test.as_good == 0:
        claim = f"It is undecided whether the fit is better than with {what}"
    else:
        claim = f"The fit is not clearly better than with {what}"
    rest = f", and {test.undecided:,} undecided" if test.undecided else ""
    return (
        f"{claim}: {worse:,} of {count(test.shuffles, 'shuffle')} fit worse{rest}"
        f" (p {'<=' if test.undecided else '='} {test.p_value:.3g})."
    )


def _parts(found: Diagnosis, error: float) -> str:
    words = dict(_PARTS)
    if found.problem.settings.penalty:
        words["other_readouts"] += " or to the penalty"
    totals = {part: sum(float(getattr(one, part)) for one in found.readouts) for part in words}
    said = [
        f"{percent(total / error)} {words[part]}"
        for part, total in totals.items()
        if total or part != "undecided"
    ]
    return f"Of the error, {', '.join(said[:-1])}, and {said[-1]}."


def _best_repair(found: Diagnosis) -> Iterator[str]:
    repair = found.repairs[0]
    change = "add" if repair.kind == "add" else "flip a sign, to give"
    yield (
        f"The best repair{' found' if found.open_repairs else ''} is to {change} {repair.edge}."
        f" It gains {repair.gain:,}, and takes the mse to {repair.best.mse:.4f}."
    )
    if found.chance:
        yield _chance(found.chance, sum(bool(one.beats_chance) for one in found.repairs))


def _chance(chance: Chance, beating: int) -> str:
    if not chance.finished:
        return "What chance alone would gain is unknown."
    found = (
        f"With the residuals shuffled, a quick search gained up to {chance.gain:,} by chance alone,"
        f" in {count(chance.finished, 'trial')}."
    )
    if chance.finished < chance.trials:
        return found
    return f"{found} {count(beating, 'listed repair')} {'gains' if beating == 1 else 'gain'} more."
