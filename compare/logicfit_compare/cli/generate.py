"""Make a benchmark instance: a gold model, and its simulated data with noise."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from typing import Any

from logicfit.cli.output import add_json_option, announce_written, exit_status, show
from logicfit.errors import InputError
from logicfit.formats.common.writing import reserve_folder
from logicfit.formats.result_json import read_family
from logicfit.messages import count
from logicfit.problem.settings import Settings
from logicfit.workflows.learn.learn import learn
from logicfit_compare.generation.instances import FILES, generate
from logicfit_compare.generation.networks import KINDS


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
    for name, told in ("delay", "the longest delay"), ("length", "the most inputs of a gate"):
        told += " in the gold model (default: %(default)s)"
        add(f"--{name}", metavar="N", type=int, default=getattr(Settings, name), help=told)
    add("--noise", metavar="S", default="0.1", help="the standard deviation (default: 0.1)")
    add("--seed", metavar="N", type=int, default=0, help="(default: 0)")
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
    instance = generate(args.network, args.setup, **keywords)
    network, dataset, gold = instance.network, instance.dataset, instance.gold
    if args.out:
        announce_written(instance.save(args.out))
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
    if args.recovery is True:
        result = learn(
            network, dataset, compress="none", length=args.length, delay=args.delay, count=True
        )
        family, stopped = result.family, result.stopped
    elif args.recovery:
        family = read_family(args.recovery, dataset.setup)
    if args.recovery and not stopped:
        from logicfit_compare.generation.recovering import recovery

        found = recovery(family, gold)
        measures = {name: share for name, share in asdict(found).items() if share is not None}
        summary["recovery"] = {"models": family.total, **measures}
        lines += [
            f"\nRecovery by {count(family.total, 'model')}:",
            f"  {found.precision:7.2%}  of their gates are gold",
            f"  {found.recall:7.2%}  of the gold gates are in a model, on average",
            f"  {found.equivalent:7.2%}  of them behave exactly as the gold model",
            f"  {found.accuracy:7.2%}  of their predictions are right, over all conditions",
        ]
        if found.feedback is not None:
            lines.append(
                f"  {found.feedback:7.2%}  of the gold feedback edges are in a model, on average"
            )
    show(args, summary, "\n".join(lines))
    return exit_status(stopped)
