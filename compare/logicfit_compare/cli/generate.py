"""Make a benchmark instance: a gold model, and its simulated data with noise."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from logicfit import Family, Model
from logicfit.cli.learn_text import so_far
from logicfit.cli.output import add_json_option, announce_written, exit_status, show
from logicfit.cli.progress import progress_line
from logicfit.errors import InputError
from logicfit.formats.common.writing import reserve_folder
from logicfit.formats.result_json import read_family
from logicfit.messages import count
from logicfit.problem.settings import Settings
from logicfit.workflows.learn.learn import learn
from logicfit_compare.generation.instances import FILES, Instance, generate
from logicfit_compare.generation.networks import KINDS

_MEASURES = {
    "precision": "of their gates are gold",
    "recall": "of the gold gates are in a model, on average",
    "equivalent": "of them behave exactly as the gold model",
    "accuracy": "of their predictions are right, over all conditions",
    "feedback": "of the gold feedback edges are in a model, on average",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("network", metavar="PKN", nargs="?", help="the network (default: a random one)")
    add("--setup", metavar="FILE", help="a setup.json with PKN's cues and readouts")
    add("--kind", choices=KINDS, help="of the random network (default: signalling)")
    add("--nodes", metavar="N", type=int, help="of the random network (default: 30)")
    add("--conditions", metavar="N", type=int, help="draw this many random conditions")
    treating = parser.add_mutually_exclusive_group().add_argument
    treating("--treatments", metavar="FILE", help="also apply the treatments of this table")
    treating(
        "--random-treatments",
        dest="treatments",
        metavar="N",
        type=int,
        help="also apply this many random drugs and mutations",
    )
    add("--times", metavar="T,T,...", help="simulate a time course, with delays and feedback")
    for name, told in (
        ("delay", "the longest delay in the gold model (default: %(default)s)"),
        ("length", "the most inputs of a gate in the gold model (default: any)"),
    ):
        add(f"--{name}", metavar="N", type=int, default=getattr(Settings, name), help=told)
    add("--noise", metavar="S", default="0.1", help="the standard deviation (default: 0.1)")
    add("--seed", metavar="N", type=int, default=0, help="for all random choices (default: 0)")
    add(
        "--out",
        metavar="DIR",
        help="write the network, the data, the setup and the gold model here",
    )
    add(
        "--recovery",
        metavar="NETWORKS",
        nargs="?",
        const=True,
        help="compare this family, or else the optimal one, with the gold model",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.out or args.recovery):
        raise InputError("give --out DIR to write the instance, or --recovery to learn from it")
    if args.out:
        reserve_folder(args.out, FILES, [args.network, args.setup, args.treatments])
    names = "kind", "nodes", "conditions", "treatments", "times", "delay", "length", "noise", "seed"
    keywords = {name: getattr(args, name) for name in names}
    with progress_line("simulating the data"):
        instance = generate(args.network, args.setup, **keywords)
        paths = instance.save(args.out) if args.out else []
    announce_written(paths)
    network, dataset, gold = instance.network, instance.dataset, instance.gold
    summary: dict[str, Any] = {
        "nodes": len(network.nodes),
        "edges": len(network.edges),
        "conditions": (conditions := len(dataset.conditions) // dataset.setup.steps),
        **{role: len(names) for role, names in dataset.setup.as_json().items()},
        "size": gold.size,
        "gold": list(map(str, gold)),
    }
    course = f" at {dataset.setup.steps} times" if dataset.setup.times else ""
    lines = [
        f"Network: {count(len(network.nodes), 'node')}, {count(len(network.edges), 'edge')}",
        f"Data:    {count(dataset.observations, 'observation')} in"
        f" {count(conditions, 'condition')}{course}, noise {args.noise}",
        f"Gold:    {count(len(gold.gates), 'gate')}, size {gold.size}",
    ]
    stopped = None
    if args.recovery:
        with progress_line() as say:
            family, stopped = _family(args, instance, say)
            if not stopped:
                summary["recovery"] = measures = _recovery(family, gold, say)
                lines.append(f"\nRecovery by {count(family.total, 'model')}:")
                lines += [
                    f"  {measures[n]:7.2%}  {t}" for n, t in _MEASURES.items() if n in measures
                ]
    show(args, summary, "\n".join(lines))
    return exit_status(stopped)


def _family(
    args: argparse.Namespace, instance: Instance, say: Callable[[str], None]
) -> tuple[Family, str | None]:
    """The family to compare with the gold model, and why learning it stopped early, if it did."""
    if args.recovery is not True:
        return read_family(args.recovery, instance.dataset.setup), None
    result = learn(
        instance.network,
        instance.dataset,
        compress="none",
        length=args.length,
        delay=args.delay,
        count=True,
        progress=lambda progress: say(so_far(progress)),
    )
    return result.family, result.stopped


def _recovery(family: Family, gold: Model, say: Callable[[str], None]) -> dict[str, float]:
    from logicfit_compare.generation.recovering import recovery

    say("comparing with the gold model")
    shares = asdict(recovery(family, gold))
    return {"models": family.total, **{name: s for name, s in shares.items() if s is not None}}
