"""Find the fewest experiments that tell the behaviors of a family apart."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from math import comb

from logicfit.cli import settings
from logicfit.cli.output import add_json_option, conclude, show, state, warn_if_incomplete
from logicfit.cli.progress import progress_line
from logicfit.formats.common.writing import reserve_folder
from logicfit.messages import count, listing
from logicfit.solving.backend import Stopped
from logicfit.values.dataset import Setup
from logicfit.workflows.design.design import MAX_DESIGNS, NEXP, design
from logicfit.workflows.design.design_files import FILES, save_designs
from logicfit.workflows.design.designs import Classes, Design, Designs, pairs_within

_DESIGNS_SHOWN = 5
_CLASSES_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    settings.add_family_arguments(parser)
    group = parser.add_argument_group("the experiments")
    for cues in "stimuli", "inhibitors":
        group.add_argument(
            f"--{cues}", metavar="N", type=int, help=f"the most {cues} in each (default: any)"
        )
    group.add_argument(
        "--nexp",
        metavar="N",
        type=int,
        default=NEXP,
        help="the most experiments in a design (default: %(default)s)",
    )
    group.add_argument(
        "--list", metavar="FILE", help="the experiments to choose from, in TR: columns"
    )
    group.add_argument(
        "--relax", action="store_true", help="if not all pairs can be told apart, the most that can"
    )
    settings.add_backend_options(parser)
    settings.add_run_options(parser)
    group = parser.add_argument_group("the answer")
    group.add_argument(
        "--max-designs",
        metavar="N",
        type=int,
        default=MAX_DESIGNS,
        help="the most designs to list, 0 for no limit (default: %(default)s)",
    )
    group.add_argument("--out", metavar="DIR", help=f"write {' and '.join(FILES)} here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.out:
        reserve_folder(args.out, FILES, [args.networks, args.setup, args.list])
    with progress_line() as say:
        found = design(
            args.networks,
            args.setup,
            stimuli=args.stimuli,
            inhibitors=args.inhibitors,
            nexp=args.nexp,
            allowed=args.list,
            relax=args.relax,
            max_designs=args.max_designs,
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            progress=lambda best, optimal: say(_so_far(best, optimal)),
        )
    written = save_designs(found, args.out) if args.out else []
    warn_if_incomplete(found.family_complete)
    show(args, found.summary(), "\n".join(_lines(found)))
    return conclude(args, found.stopped, written)


def _so_far(best: Design | None, optimal: int) -> str:
    if best is None:
        return "no design yet"
    told = f"{count(best.pairs, 'pair')} told apart by {count(len(best.experiments), 'experiment')}"
    return (
        f"optimum: {told}; {count(optimal, 'design')} found" if optimal else f"best so far: {told}"
    )


def _lines(found: Designs) -> Iterator[str]:
    if found.behaviors is not None:
        total = len(found.behaviors)
        yield f"Behaviors: {total:,}, in {count(comb(total, 2), 'pair')}"
    yield from _classes("No allowed experiment tells apart", found.inseparable, found)
    if (best := found.best) is None:
        if found.stopped:
            yield f"No design found: {Stopped(found.stopped)}."
        elif found.inseparable:
            yield "No design tells all pairs apart. --relax finds the best for the other pairs."
        else:
            yield (
                f"No design of at most {count(found.settings['limits']['nexp'], 'experiment')}"
                " tells all pairs apart. Raise --nexp, or use --relax for the most pairs."
            )
        return
    if not best.experiments:
        yield "No experiment is needed." if not best.confused else "No experiment would help."
        return
    quality = "optimal" if found.status == "optimal" else "not proved optimal"
    seconds = found.seconds["search"]
    yield f"Designs: {len(found.designs):,} {quality}, {state(found.stopped)} ({seconds:.2f} s)"
    yield (
        f"Each has {count(len(best.experiments), 'experiment')} and tells"
        f" {count(best.pairs, 'pair')} apart, with {count(best.differences, 'difference')}"
    )
    for number, shown in enumerate(found.designs[:_DESIGNS_SHOWN]):
        yield f"\nDesign {number}"
        yield from _table(shown, found.setup)
        if shown.confused != found.inseparable:
            yield from _classes("It does not tell apart", shown.confused, found)
    if len(found.designs) > _DESIGNS_SHOWN:
        yield f"\nand {len(found.designs) - _DESIGNS_SHOWN:,} more, which --out lists"


def _table(shown: Design, setup: Setup) -> Iterator[str]:
    experiments = shown.experiments
    columns = {
        "stimulate": [", ".join(e.stimuli) or "-" for e in experiments],
        "inhibit": [", ".join(e.inhibitors) or "-" for e in experiments],
    }
    if setup.treatments:
        columns["treat with"] = [", ".join(e.treatments) or "-" for e in experiments]
    if setup.times:
        columns["measure at"] = [str(e.time) for e in experiments]
    padded = [
        [cell.ljust(max(map(len, [heading, *cells]))) for cell in [heading, *cells]]
        for heading, cells in columns.items()
    ]
    pairs = ["pairs", *(f"{e.pairs:,}" for e in experiments)]
    for *cells, told in zip(*padded, pairs, strict=True):
        yield f"  {'  '.join(cells)}  {told:>{max(map(len, pairs))}}"


def _classes(lead: str, classes: Classes, found: Designs) -> Iterator[str]:
    """Name the behaviors by number, and by the gates in which their models differ."""
    if not (classes and found.behaviors):
        return
    yield f"{lead} {count(pairs_within(classes), 'pair')}, those within each of these classes:"
    for members in classes[:_CLASSES_SHOWN]:
        models = [found.behaviors[at].model.gates for at in members]
        gates = sorted(frozenset.union(*models) - frozenset.intersection(*models))
        yield f"  behaviors {listing(at + 1 for at in members)} (differing in {listing(gates, 4)})"
    if len(classes) > _CLASSES_SHOWN:
        yield f"  and {len(classes) - _CLASSES_SHOWN:,} more, which --json lists"
