"""`control`: from a family and scenarios to every subset-minimal strategy."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from time import perf_counter

from logicfit.arguments import whole_number
from logicfit.errors import CheckError, InputError
from logicfit.family.expansion import keep_going
from logicfit.family.family import Family
from logicfit.formats.result_json import FamilySource, read_family
from logicfit.formats.scenarios import Scenario, ScenarioSource, read_scenarios, signed
from logicfit.messages import nearest
from logicfit.solving.backend import Backend, Run, Stopped, reason_of, start_run
from logicfit.solving.plugins import get_backend
from logicfit.solving.search import Search
from logicfit.values.bits import members
from logicfit.values.dataset import Setup
from logicfit.values.model import nodes_of
from logicfit.workflows.control.ensemble import Ensemble, Fact, distinct, facts, upstream
from logicfit.workflows.control.strategies import Strategies, Strategy, StrategyCheck
from logicfit.workflows.control.strategy_program import Lowering

MAX_MODELS = 20_000_000


def control(
    networks: FamilySource,
    scenarios: ScenarioSource,
    *,
    size: int = 0,
    allow_constraints: bool = False,
    allow_goals: bool = False,
    backend: str | Backend = "asp",
    options: Mapping[str, object] | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    progress: Callable[[int], None] | None = None,
) -> Strategies:
    """Find all subset-minimal sets of forced values that reach the goals in every model.

    A node with no gate, no constraint and no intervention is unknown, and a goal must be decided.
    After a time limit or Ctrl-C the result holds the smallest strategies, and is not `complete`.

    Args:
        networks: A Family, a networks.csv, a frame like it, or a folder that `learn` wrote.
        scenarios: A scenarios.csv, a frame like it, or `Scenario` objects.
        size: The most nodes that a strategy may force. 0 sets no limit.
        allow_constraints: Constraint nodes may be forced too, which overrides their constraints.
        allow_goals: Goal nodes may be forced too.
        time_limit: Seconds, counted from when the files have been read.
        progress: Called a few times a second with the number of strategies found.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    size = whole_number("size", size, 0)
    solver = get_backend(backend, options)
    opened = perf_counter()
    family, cases = read_control_inputs(networks, scenarios)
    found: list[tuple[Fact, ...]] = []
    run = start_run(time_limit, threads, seed, (lambda: progress(len(found))) if progress else None)
    started = perf_counter()
    spared = {node for case in cases for node in case.constraints if not allow_constraints}
    spared |= {node for case in cases for node in case.goals if not allow_goals}
    stopped = None
    try:
        for strategy in _minimal(family, cases, spared, size, solver, run):
            found.append(strategy)
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    seconds = {"read": started - opened, "search": perf_counter() - started}
    return Strategies(
        tuple(map(dict, sorted(found, key=lambda strategy: (len(strategy), strategy)))),
        stopped,
        cases,
        family.total,
        family.complete,
        family.fingerprint,
        tuple(_notices(family)),
        {
            "size": size,
            "allow_constraints": allow_constraints,
            "allow_goals": allow_goals,
            "backend": solver.name,
        },
        seconds,
    )


def check_strategy(
    networks: FamilySource, scenarios: ScenarioSource, strategy: Strategy
) -> StrategyCheck:
    """Say whether a strategy works in every model, and whether it is minimal. No solver is used."""
    family, cases = read_control_inputs(networks, scenarios)
    forced = facts(signed(strategy))
    _refuse_unknown(family, strategy)
    positions = distinct(family.candidates, family.selections(), cases, keep_going)
    ensemble = Ensemble(family.candidates, list(positions), cases)
    for number, scenario in enumerate(cases):
        if failing := ensemble.failures(scenario, forced):
            return StrategyCheck((list(positions.values())[next(members(failing))], number), None)
    smaller = ensemble.smaller(forced)
    return StrategyCheck(None, None if smaller is None else dict(smaller))


def _minimal(
    family: Family,
    scenarios: Sequence[Scenario],
    spared: Collection[str],
    size: int,
    backend: Backend,
    run: Run,
) -> Iterator[tuple[Fact, ...]]:
    """The strategies by increasing size.

    The solver sees only the models that have refuted one of its answers. Where a smallest answer
    for those works in all models, and contains no earlier strategy, it is minimal for all too.
    """
    candidates = family.candidates
    selections = list(distinct(candidates, family.selections(), scenarios, run.check))
    everyone = Ensemble(candidates, selections, scenarios)
    lowering = Lowering(
        (f for f in upstream(everyone.gates, scenarios) if f[0] not in spared), size
    )
    required: set[tuple[int, int]] = set()
    while True:
        search = Search(backend, lowering.program(), run)
        witnesses = Ensemble(candidates, sorted({model for model, _ in required}), scenarios)
        for strategy in map(lowering.strategy, search.optima()):
            refuting = [
                (selections[next(members(failing))], number)
                for number, scenario in enumerate(scenarios)
                if (failing := everyone.failures(scenario, strategy))
            ]
            if not required.isdisjoint(refuting):
                raise CheckError(f"backend {backend.name}: {dict(strategy)} fails when simulated")
            for model, number in refuting:
                required.add((model, number))
                lowering.require([candidates[at] for at in members(model)], scenarios[number])
            if refuting:
                break
            if witnesses.smaller(strategy) is not None:
                raise CheckError(
                    f"backend {backend.name} is wrong: {dict(strategy)} is not minimal"
                )
            yield strategy
            if not strategy:
                return
            lowering.exclude(strategy)
        if search.best is None:
            return


def read_control_inputs(
    networks: FamilySource, source: ScenarioSource
) -> tuple[Family, tuple[Scenario, ...]]:
    """The family and the scenarios, if they belong together."""
    scenarios = read_scenarios(source)
    # A learned family keeps its own setup: under another, all its models would be listed at once.
    learned = isinstance(networks, Family)
    if isinstance(networks, str | PathLike):
        path = Path(networks).expanduser()
        learned = path.suffix == ".json" or (path / "result.json").exists()
    family = read_family(networks, None if learned else Setup((), (), ()))
    if not family:
        raise InputError("there are no models to control")
    if family.total > MAX_MODELS:
        raise InputError(
            f"the family has {family.total:,} models, past the limit of {MAX_MODELS:,}. Learn it"
            " with --connected or a smaller tolerance"
        )
    named = {node for case in scenarios for node, _ in facts(case.constraints) + facts(case.goals)}
    _refuse_unknown(family, named)
    return family, scenarios


def _refuse_unknown(family: Family, nodes: Collection[str]) -> None:
    known = nodes_of(family.candidates)
    known.update(family.setup.cues, family.setup.readouts)
    if unknown := set(nodes) - known:
        node = min(unknown)
        raise InputError(
            f"the models have no node {node}{nearest(node, known)}. If compression removed it,"
            " learn with --compress none"
        )


def _notices(family: Family) -> Iterator[str]:
    if any(bucket.weight > 1 for bucket in family.buckets):
        yield (
            "these are behaviors, and models of one behavior can differ under an intervention:"
            " give networks.csv for strategies that work in every model"
        )
