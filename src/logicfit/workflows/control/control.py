"""`control`: from a family and scenarios to every subset-minimal strategy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from time import perf_counter

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.family.expansion import keep_going
from logicfit.family.family import Family
from logicfit.formats.result_json import FamilySource
from logicfit.formats.scenarios import Scenario, ScenarioSource, signed
from logicfit.solving.backend import Backend, Stopped, reason_of, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.values.bits import members
from logicfit.workflows.control.cohorts import CohortModels, prepare_samples
from logicfit.workflows.control.ensemble import Ensemble, distinct, facts, smaller
from logicfit.workflows.control.inputs import prepare, refuse_unknown
from logicfit.workflows.control.search import Found, SampleModels, minimal_strategies
from logicfit.workflows.control.strategies import Strategies, Strategy, StrategyCheck


def control(
    networks: FamilySource | CohortModels,
    scenarios: ScenarioSource,
    *,
    size: int = 0,
    allow_constraints: bool = False,
    allow_goals: bool = False,
    bypassed: bool = True,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    progress: Callable[[int], None] | None = None,
) -> Strategies:
    """Find all subset-minimal sets of forced values that reach the goals in every model.

    A node with no gate, no constraint and no intervention is unknown, and a goal must be decided.
    In a time course, forced values hold throughout, and the goals are for the last time.
    After a time limit or Ctrl-C the result holds the smallest strategies, and is not `complete`.

    Across a cohort, the strategies work in all the samples or, if none does, in as many as any can.

    Args:
        networks: A Result, a Family, a networks.csv, a frame like it, or `learn`'s folder. Or a
            Cohort, its folder, or any of the former under each sample's name.
        scenarios: A scenarios.csv, a frame like it, or `Scenario` objects.
        size: The most nodes that a strategy may force. 0 sets no limit.
        allow_constraints: Constraint nodes may be forced too, which overrides their constraints.
        allow_goals: Goal nodes may be forced too.
        bypassed: The nodes that compression bypassed may be forced too, where they are known.
        time_limit: Seconds, counted from when the files have been read.
        progress: Called a few times a second with the number of strategies found.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    size = whole_number("size", size, 0)
    solver = get_backend(backend, options)
    opened = perf_counter()
    read = prepare_samples(networks, scenarios, bypassed)
    cases = [case for inputs in read.inputs for case in inputs.scenarios]
    found: list[Found] = []
    run = start_run(time_limit, threads, seed, (lambda: progress(len(found))) if progress else None)
    started = perf_counter()
    spared = {node for case in cases for node in case.constraints if not allow_constraints}
    spared |= {node for case in cases for node in case.goals if not allow_goals}
    stopped, undriven = None, set()
    try:
        samples = [SampleModels.of(inputs, run) for inputs in read.inputs]
        undriven = spared.intersection(g for one in samples for g in one.ensemble.undriven_goals())
        for strategy in minimal_strategies(samples, spared, size, solver, run):
            found.append(strategy)
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    seconds = {"read": started - opened, "search": perf_counter() - started}
    found.sort(key=lambda one: (len(one.forced), one.forced))
    return Strategies(
        tuple(dict(one.forced) for one in found),
        stopped,
        read.inputs[0].given,
        sum(inputs.family.total for inputs in read.inputs),
        read.complete,
        read.fingerprint,
        read.notices,
        {
            "size": size,
            "allow_constraints": allow_constraints,
            "allow_goals": allow_goals,
            "bypassed": bypassed,
            "backend": solver.name,
        },
        seconds,
        tuple(sorted(undriven)),
        read.names,
        tuple(tuple(read.names[at] for at in one.samples) for one in found if read.names),
    )


def check_strategy(
    networks: FamilySource, scenarios: ScenarioSource, strategy: Strategy
) -> StrategyCheck:
    """Say whether a strategy works in every model, and whether it is minimal. No solver is used."""
    if not isinstance(strategy, Mapping):
        raise InputError("a strategy maps nodes to 1 (on) or -1 (off), such as {'MEK': -1}")
    inputs = prepare(networks, scenarios, bypassed=True)
    forced, cases = facts(signed(strategy)), inputs.scenarios
    refuse_unknown(strategy, inputs.nodes)
    positions = distinct(inputs.circuits, inputs.family.selections(), cases, keep_going)
    ensemble = Ensemble(inputs.circuits, list(positions), cases)
    for number, scenario in enumerate(cases):
        if failing := ensemble.failures(scenario, forced):
            return StrategyCheck((list(positions.values())[next(members(failing))], number), None)
    subset = smaller(forced, [ensemble], needed=1)
    return StrategyCheck(None, None if subset is None else dict(subset))


def read_control_inputs(
    networks: FamilySource, scenarios: ScenarioSource
) -> tuple[Family, tuple[Scenario, ...]]:
    """The family and the scenarios, if they belong together."""
    inputs = prepare(networks, scenarios, bypassed=True)
    return inputs.family, inputs.scenarios
