"""Each readout's error in three parts, and the observations behind them."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from logicfit.problem.demands import demands_of
from logicfit.workflows.diagnose.paths import Paths
from logicfit.workflows.diagnose.readouts import ReadoutFits
from logicfit.workflows.diagnose.reasons import Reasons
from logicfit.workflows.diagnose.residuals import Disagreement, Misfit, Observations, Residual


class ReadoutError(NamedTuple):
    """One readout in the best model. The last four errors add up to `error`.

    Attributes:
        constant_mse: That of the readout's mean. None if it has no observation, as is `mse`.
        boolean: The part that no Boolean model of any network can fit.
        network: The further part that no model of this network can fit, even for it alone.
        other_readouts: The part that is given up to fit other readouts, or to save a penalty.
        undecided: What a search that was stopped left between those last two. 0 if `proved`.
    """

    readout: str
    observations: int
    error: int | Decimal
    mse: float | None
    constant_mse: float | None
    beats_constant: bool
    boolean: int | Decimal
    network: int | Decimal
    other_readouts: int | Decimal
    undecided: int | Decimal
    proved: bool


@dataclass(frozen=True)
class Split:
    """The tables that explain the best model's error. Each is in the order of the readouts."""

    readouts: list[ReadoutError] = field(default_factory=list)
    misfits: list[Misfit] = field(default_factory=list)
    residuals: list[Residual] = field(default_factory=list)
    replicates: list[Disagreement] = field(default_factory=list)


def split_error(fits: ReadoutFits) -> Split:
    """The tables for the best model known."""
    floors, problem, split = fits.floors, fits.floors.problem, Split()
    paths = Paths(problem.network, problem.dataset.setup)
    vectors = fits.vectors(fits.questions.known[0].selection)
    allow = "and the demands allow" if demands_of(problem.settings) else "allows"
    conflict = f"no rules that the network {allow} fit it along with the rest"
    for column, readout in enumerate(floors.readouts):
        own, alone, vector = Observations(problem, column), fits.known(readout), vectors[readout]
        why = Reasons(floors, paths, readout)
        unfit = floors.wrong(readout, fits.vectors(alone.selection)[readout])
        found = {at: why.at(at) or (conflict if alone.proved else None) for at in unfit}
        reasons = {at: reason for at, reason in found.items() if reason}
        parts = {
            at: "network" if at in reasons else "undecided" if at in found else "other_readouts"
            for at in floors.wrong(readout, vector)
        }
        split.readouts.append(_row(fits, readout, vector, own))
        split.misfits.extend(own.misfit(at, reason) for at, reason in reasons.items())
        split.residuals.extend(own.residuals(vector, parts, reasons))
        split.replicates.extend(own.disagreements())
    return split


def _row(fits: ReadoutFits, readout: int, vector: int, own: Observations) -> ReadoutError:
    floors, alone = fits.floors, fits.known(readout)
    assert alone.upper is not None
    error, boolean = floors.error(readout, vector), floors.of_any_network(readout)
    count = sum(map(len, own.values.values()))
    squared, constant = own.squared_error(vector), own.constant_error()
    reported = floors.problem.reported
    return ReadoutError(
        readout=own.readout,
        observations=count,
        error=reported(error),
        mse=squared / count if count else None,
        constant_mse=constant / count if count else None,
        beats_constant=squared < constant,
        boolean=reported(boolean),
        network=reported(alone.lower - boolean),
        other_readouts=reported(error - alone.upper),
        undecided=reported(alone.upper - alone.lower),
        proved=alone.proved,
    )
