"""Comparing backends on experiment design and on control."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import logicfit
from logicfit import Design, Designs, Strategies, read_family
from logicfit.formats.caspo import SetupSource
from logicfit.formats.conditions import ConditionSource, read_conditions
from logicfit.formats.result_json import FamilySource
from logicfit.formats.scenarios import ScenarioSource
from logicfit.messages import switched
from logicfit.workflows.control.control import read_control_inputs
from logicfit.workflows.design.design import MAX_DESIGNS, NEXP
from logicfit.workflows.design.designs import Experiment
from logicfit_compare.crosscheck.entrants import Backends, Contest, Entrant, entrants
from logicfit_compare.crosscheck.verdicts import Comparison

Item = TypeVar("Item", bound=Hashable)
_Forced = tuple[tuple[str, int], ...]


class _Claim(NamedTuple, Generic[Item]):
    """A run's designs or strategies, whether none is better, and whether there is no other."""

    items: Sequence[Item]
    optimal: bool
    complete: bool


class _Checked(NamedTuple):
    """What simulation says of a design or a strategy: why it is none, its rank, and its parts."""

    flaw: str | None
    cost: tuple[int, ...]
    parts: Iterable[str]


def compare_design(
    networks: FamilySource,
    setup: SetupSource | None = None,
    *,
    backends: Backends = None,
    options: Mapping[str, object] | None = None,
    stimuli: int | None = None,
    inhibitors: int | None = None,
    nexp: int = NEXP,
    allowed: ConditionSource | None = None,
    relax: bool = False,
    max_designs: int = MAX_DESIGNS,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    on_start: Callable[[str], None] | None = None,
) -> Comparison:
    """`compare` for `logicfit.design`: check that the backends find the same optimal designs."""
    chosen, notices = entrants(backends, options, learning=False)
    contest, family = Contest(chosen, time_limit, on_start), read_family(networks, setup)
    listed = None if allowed is None else read_conditions(allowed, family.setup)

    def attempt(entrant: Entrant) -> Designs:
        return logicfit.design(
            family,
            stimuli=stimuli,
            inhibitors=inhibitors,
            nexp=nexp,
            allowed=listed,
            relax=relax,
            max_designs=max_designs,
            backend=entrant.solver(),
            time_limit=time_limit,
            threads=threads,
            seed=seed,
        )

    def figures(found: Designs) -> dict[str, Any]:
        summary = found.summary()
        return {key: summary[key] for key in ("designs", "experiments", "separated", "differences")}

    def check(given: Design) -> _Checked:
        design = given
        if given.conditions:
            times = [e.time for e in given.experiments if e.time is not None] or None
            design = logicfit.score_design(family, given.conditions, times=times)
        flaw = None
        if design.cost != given.cost or (design.confused and not relax):
            flaw = "does not tell apart what is claimed"
        if len(design.experiments) > nexp or not all(
            (stimuli is None or len(experiment.stimuli) <= stimuli)
            and (inhibitors is None or len(experiment.inhibitors) <= inhibitors)
            and (listed is None or experiment.condition in listed)
            for experiment in design.experiments
        ):
            flaw = "is outside the limits"
        return _Checked(flaw, design.cost, list(map(_described, design.experiments)))

    claims = {
        label: _Claim(found.designs, found.status in ("optimal", "infeasible"), found.complete)
        for label, found in contest.results(attempt, figures)
    }
    _examine(contest, claims, "design", check)
    return contest.comparison(notices)


def _described(experiment: Experiment) -> str:
    inhibitors = (f"{name}i" for name in experiment.inhibitors)
    cues = " + ".join([*experiment.stimuli, *inhibitors, *experiment.treatments]) or "untreated"
    return cues if experiment.time is None else f"{cues} at {experiment.time}"


def compare_control(
    networks: FamilySource,
    scenarios: ScenarioSource,
    *,
    backends: Backends = None,
    options: Mapping[str, object] | None = None,
    size: int = 0,
    allow_constraints: bool = False,
    allow_goals: bool = False,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    on_start: Callable[[str], None] | None = None,
) -> Comparison:
    """`compare` for `logicfit.control`: check that the backends find the same strategies."""
    chosen, notices = entrants(backends, options, learning=False)
    contest = Contest(chosen, time_limit, on_start)
    family, cases = read_control_inputs(networks, scenarios)
    spared = {node for case in cases for node in case.constraints if not allow_constraints}
    spared |= {node for case in cases for node in case.goals if not allow_goals}

    def attempt(entrant: Entrant) -> Strategies:
        return logicfit.control(
            family,
            cases,
            size=size,
            allow_constraints=allow_constraints,
            allow_goals=allow_goals,
            backend=entrant.solver(),
            time_limit=time_limit,
            threads=threads,
            seed=seed,
        )

    def check(forced: _Forced) -> _Checked:
        verdict = logicfit.check_strategy(family, cases, dict(forced))
        flaw = None if verdict.minimal else "is not minimal" if verdict.works else "misses a goal"
        if 0 < size < len(forced) or spared.intersection(dict(forced)):
            flaw = "is outside the limits"
        return _Checked(flaw, (), [switched(node, sign) for node, sign in forced])

    claims = {
        label: _Claim([tuple(sorted(s.items())) for s in found.strategies], False, found.complete)
        for label, found in contest.results(attempt, lambda f: {"strategies": len(f.strategies)})
    }
    _examine(contest, claims, "strategy", check)
    return contest.comparison(notices)


def _examine(
    contest: Contest,
    claims: Mapping[str, _Claim[Item]],
    noun: str,
    check: Callable[[Item], _Checked],
) -> None:
    """Check the first item that one run has and another lacks, and blame whom it refutes."""
    check = cache(check)
    for label, claim in claims.items():
        for item, times in Counter(claim.items).most_common(1):
            flaw = "is listed twice" if times > 1 else check(item).flaw
            if flaw:
                contest.blame(label, "invalid", f"its {noun} {flaw}", check(item).parts)
    for label, claim in claims.items():
        for other, rival in claims.items():
            known = set(rival.items)
            if (lone := next((item for item in claim.items if item not in known), None)) is None:
                continue
            flaw, cost, parts = check(lone)
            theirs = check(rival.items[0]).cost if rival.items else cost
            if flaw:
                contest.blame(label, "invalid", f"its {noun} {flaw}", parts)
            elif rival.optimal and cost < theirs:
                reason = f"it claimed an optimum, but {label} found a better {noun}"
                contest.blame(other, "false-optimum", reason, parts)
            elif rival.complete and cost == theirs:
                reason = f"it claimed a complete list, but lacks a {noun} that {label} found"
                contest.blame(other, "lost", reason, parts)
