"""`control`: from a family and scenarios to every subset-minimal strategy."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product
from time import perf_counter

from logicfit.arguments import whole_number
from logicfit.errors import CheckError, InputError
from logicfit.family.expansion import keep_going
from logicfit.family.family import Family
from logicfit.formats.result_json import FamilySource
from logicfit.formats.scenarios import Scenario, ScenarioSource, signed
from logicfit.solving.backend import Backend, Run, Stopped, reason_of, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.solving.search import Search
from logicfit.values.bits import members
from logicfit.workflows.control.chains import interchangeable
from logicfit.workflows.control.circuits import real_node
from logicfit.workflows.control.ensemble import Ensemble, Fact, distinct, facts, upstream
from logicfit.workflows.control.inputs import ControlInputs, prepare, refuse_unknown
from logicfit.workflows.control.strategies import Strategies, Strategy, StrategyCheck
from logicfit.workflows.control.strategy_program import StrategyProgram


def control(
    networks: FamilySource,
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

    Args:
        networks: A Result, a Family, a networks.csv, a frame like it, or `learn`'s folder.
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
    inputs = prepare(networks, scenarios, bypassed)
    family, cases = inputs.family, inputs.scenarios
    found: list[tuple[Fact, ...]] = []
    run = start_run(time_limit, threads, seed, (lambda: progress(len(found))) if progress else None)
    started = perf_counter()
    spared = {node for case in cases for node in case.constraints if not allow_constraints}
    spared |= {node for case in cases for node in case.goals if not allow_goals}
    stopped, undriven = None, []
    try:
        selections = list(distinct(inputs.circuits, family.selections(), cases, run.check))
        everyone = Ensemble(inputs.circuits, selections, cases)
        undriven = [goal for goal in everyone.undriven_goals() if goal in spared]
        for strategy in _minimal(inputs, everyone, selections, spared, size, solver, run):
            found.append(strategy)
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    seconds = {"read": started - opened, "search": perf_counter() - started}
    return Strategies(
        tuple(map(dict, sorted(found, key=lambda strategy: (len(strategy), strategy)))),
        stopped,
        inputs.given,
        family.total,
        family.complete,
        family.fingerprint,
        inputs.notices,
        {
            "size": size,
            "allow_constraints": allow_constraints,
            "allow_goals": allow_goals,
            "bypassed": bypassed,
            "backend": solver.name,
        },
        seconds,
        tuple(undriven),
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
    smaller = ensemble.smaller(forced)
    return StrategyCheck(None, None if smaller is None else dict(smaller))


def read_control_inputs(
    networks: FamilySource, scenarios: ScenarioSource
) -> tuple[Family, tuple[Scenario, ...]]:
    """The family and the scenarios, if they belong together."""
    inputs = prepare(networks, scenarios, bypassed=True)
    return inputs.family, inputs.scenarios


def _minimal(
    inputs: ControlInputs,
    everyone: Ensemble,
    selections: Sequence[int],
    spared: Collection[str],
    size: int,
    backend: Backend,
    run: Run,
) -> Iterator[tuple[Fact, ...]]:
    """The strategies by increasing size, by counterexample-guided abstraction refinement (CEGAR).

    The solver sees only the counterexamples: the models and scenarios in which one of its answers
    has failed. If a smallest answer for those works in all models, and contains no earlier
    strategy, then it is minimal for all models too.
    """
    circuits, scenarios = inputs.circuits, inputs.scenarios
    helpful = {(real_node(name), sign) for name, sign in upstream(everyone.having, scenarios)}
    options = interchangeable((f for f in helpful if f[0] and f[0] not in spared), everyone)
    program = StrategyProgram(options, size)
    counterexamples: set[tuple[int, int]] = set()
    while True:
        search = Search(backend, program.build(), run)
        seen = Ensemble(circuits, sorted({model for model, _ in counterexamples}), scenarios)
        for strategy in map(program.strategy, search.optima()):
            failures = [
                (selections[next(members(failing))], number)
                for number, scenario in enumerate(scenarios)
                if (failing := everyone.failures(scenario, strategy))
            ]
            if not counterexamples.isdisjoint(failures):
                raise CheckError(f"backend {backend.name}: {dict(strategy)} fails when simulated")
            for model, number in failures:
                counterexamples.add((model, number))
                gates = dict.fromkeys(gate for at in members(model) for gate in circuits[at])
                program.require(list(gates), scenarios[number])
            if failures:
                break
            if seen.smaller(strategy) is not None:
                raise CheckError(
                    f"backend {backend.name} is wrong: {dict(strategy)} is not minimal"
                )
            for same in product(*(options[fact] for fact in strategy)):
                run.check()
                yield tuple(sorted(same))
            if not strategy:
                return
            program.exclude(strategy)
        if search.best is None:
            return
