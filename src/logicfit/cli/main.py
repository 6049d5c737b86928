"""Find the command, run it, and turn its outcome into an exit status."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from textwrap import fill
from types import ModuleType

from logicfit import __version__
from logicfit.cli.streams import forgiving_streams
from logicfit.errors import LogicfitError
from logicfit.formats.common.signals import interrupting

JOBS = {
    "Start here": ("demo", "normalize", "match", "check"),
    "Learn models": ("learn", "front", "cohort"),
    "Judge them": ("report", "evidence", "diagnose", "crossval"),
    "Use them": ("classify", "predict", "design", "control", "export"),
    "Test and compare solvers": ("backends", "verify", "compare", "bench", "generate", "fuzz"),
}
"""The commands as `--help` groups them. Any other that is installed comes last."""
COMMANDS = tuple(name for names in JOBS.values() for name in names)

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if argv is None:
        _spare_the_collector()
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Greek letter in a name must not end the run where the terminal cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    with interrupting() as signals, forgiving_streams() as failures:
        status = _run(words)
    if signals and status == _INTERRUPTED:
        return 128 + signals[0]
    if failures and not status:
        return _PIPE_CLOSED if isinstance(failures[0], BrokenPipeError) else _fail(failures[0], 2)
    return status


def _spare_the_collector() -> None:
    """Looking for garbage among the imports, and again at exit, takes a tenth of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _run(words: list[str]) -> int:
    try:
        args = _parser(words[0] if words else "").parse_args(words)
        status: int = args.run(args)
    except LogicfitError as error:
        return _fail(error, error.exit_status)
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        return _fail(error, 2)
    except MemoryError:
        return _fail("out of memory. A smaller --length or smaller tolerances need less", 1)
    except KeyboardInterrupt:
        print("logicfit: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status


def _fail(cause: object, status: int) -> int:
    print(f"logicfit: error: {cause}", file=sys.stderr)
    return status


def _parser(wanted: str) -> argparse.ArgumentParser:
    """A parser for the wanted command alone, which starts sooner, or else for all of them."""
    modules = _commands(wanted)
    parser = argparse.ArgumentParser(
        prog="logicfit",
        description="Learn every Boolean logic model of a signalling network that fits the data.",
        epilog="\n".join(_overview(modules)),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"logicfit {__version__}")
    commands = parser.add_subparsers(
        required=True, metavar="COMMAND", help="one of those below. Each has its own --help"
    )
    for name, module in modules.items():
        command = commands.add_parser(name, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _commands(wanted: str) -> dict[str, ModuleType]:
    """The commands' modules. Each has a docstring, `configure(parser)` and `run(args) -> status`.

    A command of `JOBS` is a module of this package, unless an entry point provides it.
    """
    paths = {name: f"logicfit.cli.{name}" for name in COMMANDS}
    if not (wanted in paths and find_spec(paths[wanted])):
        from importlib.metadata import entry_points

        paths = {name: path for name, path in paths.items() if find_spec(path)}
        paths |= {point.name: point.value for point in entry_points(group="logicfit.commands")}
    return {name: import_module(paths[name]) for name in ([wanted] if wanted in paths else paths)}


def _overview(modules: Mapping[str, ModuleType]) -> Iterator[str]:
    for job, names in (JOBS | {"From plugins": tuple(sorted(modules.keys() - COMMANDS))}).items():
        if present := [name for name in names if name in modules]:
            yield f"{job}:"
            for name in present:
                summary = (modules[name].__doc__ or "").partition("\n")[0]
                yield fill(f"  {name:<10} {summary}", 79, subsequent_indent=" " * 13)
            yield ""
