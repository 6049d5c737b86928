"""`design`: from a family to every optimal set of experiments that tells its behaviors apart."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from time import perf_counter

from logicfit.arguments import Number, amount, whole_number
from logicfit.errors import InputError
from logicfit.family.behaviors import Behavior
from logicfit.family.expansion import keep_going
from logicfit.family.family import Family
from logicfit.formats.caspo import SetupSource
from logicfit.formats.conditions import ConditionSource, read_conditions
from logicfit.formats.result_json import FamilySource, read_family
from logicfit.messages import listing
from logicfit.solving.backend import Backend, Stopped, reason_of, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.workflows.design.designs import Design, Designs
from logicfit.workflows.design.planning import Planner
from logicfit.workflows.design.points import at_every_time, point_of
from logicfit.workflows.design.scoring import Scorer
from logicfit.workflows.design.space import Space

NEXP = 10
MAX_DESIGNS = 100_000


def design(
    networks: FamilySource,
    setup: SetupSource | None = None,
    *,
    stimuli: int | None = None,
    inhibitors: int | None = None,
    nexp: int = NEXP,
    allowed: ConditionSource | None = None,
    relax: bool = False,
    max_designs: int = MAX_DESIGNS,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    progress: Callable[[Design | None, int], None] | None = None,
) -> Designs:
    """Find all optimal sets of experiments that tell every pair of a family's behaviors apart.

    Optimal means, in order: fewest experiments, most (pair, readout) differences, fewest stimuli,
    fewest inhibitors. In a time course an experiment is measured at one time, and the last aim is
    the earliest times. After a time limit, `max_designs` or Ctrl-C the result holds the best
    designs found, and is not `complete`.

    Args:
        networks: A Result, a Family, a networks.csv or behaviors.csv, a frame, or `learn`'s folder.
        setup: A setup.json, its content or a Setup. By default, that of `networks`.
        stimuli: The most stimuli in one experiment. None sets no limit.
        inhibitors: The same for inhibitors. A treatment counts as an inhibitor if it inhibits some
            node, and otherwise as a stimulus.
        nexp: The most experiments in a design.
        allowed: The experiments to choose from, such as a table with TR: columns (`--list`).
        relax: Where no design tells all pairs apart, find those that tell the most apart.
        max_designs: Stop past this many optimal designs. 0 sets no limit.
        time_limit: Seconds, counted from when the files have been read.
        progress: Called a few times a second with the best design so far, and the number of
            designs proved optimal.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    stimuli = None if stimuli is None else whole_number("stimuli", stimuli, 0)
    inhibitors = None if inhibitors is None else whole_number("inhibitors", inhibitors, 0)
    nexp, max_designs = whole_number("nexp", nexp, 1), whole_number("max_designs", max_designs, 0)
    solver = get_backend(backend, options)
    opened = perf_counter()
    family = _read(networks, setup)
    listed = None if allowed is None else read_conditions(allowed, family.setup)
    planner: Planner | None = None

    def report() -> None:
        if progress:
            progress(*((planner.best, len(planner.optima)) if planner else (None, 0)))

    run = start_run(time_limit, threads, seed, report)
    started = perf_counter()
    behaviors = stopped = None
    try:
        behaviors = _behaviors(family, run.check)
        models = [behavior.model for behavior in behaviors]
        space = Space(models, family.setup, (stimuli, inhibitors), listed, run.check)
        planner = Planner(space, Scorer(models, family.setup), nexp, max_designs, solver, run)
        if relax or not space.inseparable:
            planner.find(relax)
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    except MemoryError:
        # The BDD library raises this at its fixed capacity, long before the machine is full.
        stopped = "memory"
    designs: list[Design] = []
    status = "unknown" if stopped else "infeasible"
    if planner and planner.optima:
        status = "optimal"
        designs = [planner.optima[key] for key in sorted(planner.optima, reverse=True)]
    elif planner and planner.best and (relax or not planner.best.confused):
        status, designs = "feasible", [planner.best]
    return Designs(
        tuple(designs),
        status,
        stopped,
        family.setup,
        behaviors,
        planner.space.inseparable if planner else (),
        family.complete,
        {
            "limits": {
                "stimuli": stimuli,
                "inhibitors": inhibitors,
                "nexp": nexp,
                "list": None if listed is None else len(set(listed)),
            },
            "relax": relax,
            "backend": solver.name,
        },
        {"read": started - opened, "search": perf_counter() - started},
        # It takes a pass over the family, which is no more than the behaviors have taken.
        None if behaviors is None else family.fingerprint,
    )


def score_design(
    networks: FamilySource,
    experiments: ConditionSource | Design,
    setup: SetupSource | None = None,
    times: Sequence[Number] | None = None,
) -> Design:
    """Say what some experiments tell apart, by simulation alone. `Design.cost` ranks designs.

    Args:
        experiments: A table with TR: columns, conditions, or a Design for the same setup. One that
            is repeated counts once.
        times: In a time course, when each of them is measured. By default, each at every time.
    """
    family = _read(networks, setup)
    setup = family.setup
    models = [behavior.model for behavior in _behaviors(family, keep_going)]
    if isinstance(experiments, Design):
        times = [one.time for one in experiments.experiments if one.time is not None] or None
        experiments = experiments.conditions
    empty = isinstance(experiments, list | tuple) and not experiments
    conditions = () if empty else read_conditions(experiments, setup)
    if times is None:
        return Scorer(models, setup).design(at_every_time(conditions, setup))
    wanted = [amount("times", time) for time in times]
    if len(wanted) != len(conditions) or not set(wanted) <= set(setup.times):
        raise InputError(
            "times must give each experiment one of the times of the course:"
            f" {listing(setup.times) or 'the family has only one time'}"
        )
    timed = zip(conditions, map(setup.times.index, wanted), strict=True)
    return Scorer(models, setup).design({point_of(one, step, setup) for one, step in timed})


def _read(networks: FamilySource, setup: SetupSource | None) -> Family:
    if not (family := read_family(networks, setup)):
        raise InputError("there are no models to tell apart")
    return family


def _behaviors(family: Family, check: Callable[[], None]) -> tuple[Behavior, ...]:
    """Best first, but a list of behaviors keeps its order, so that their numbers are its rows."""
    behaviors = family.behaviors(check)
    if len(behaviors) < family.total:
        return behaviors
    rows = {model: row for row, model in enumerate(family)}
    return tuple(sorted(behaviors, key=lambda behavior: rows[behavior.model]))
