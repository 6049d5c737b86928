"""Finding backends. The built-in ones come through the same hook as any other."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points

import pluggy

from logicfit.errors import InputError
from logicfit.solving.backend import Backend

DEFAULT_BACKEND = "auto"

hookimpl = pluggy.HookimplMarker("logicfit")


class _Hooks:
    @pluggy.HookspecMarker("logicfit")
    def logicfit_backend(self) -> type[Backend]:
        """Return the plugin's subclass of `Backend`."""
        raise NotImplementedError


@dataclass(frozen=True)
class BackendInfo:
    """An installed backend with what it can do, or the `problem` that keeps it from running."""

    name: str
    version: str | None = None
    abilities: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    problem: str | None = None


def backends() -> list[BackendInfo]:
    """Every installed backend, including those that cannot run."""
    return [_describe(point) for point in _entry_points()]


def get_backend(backend: str | Backend, options: Mapping[str, object] | None = None) -> Backend:
    """The backend of this name, made with these options. A `Backend` object passes through."""
    options = options or {}
    if isinstance(backend, Backend):
        if options:
            raise InputError("options go to a backend's constructor, or with a backend's name")
        return backend
    points = [point for point in _entry_points() if point.name == backend]
    if not points:
        names = ", ".join(point.name for point in _entry_points())
        raise InputError(f"there is no backend {backend!r}. Installed: {names}")
    if len(points) > 1:
        modules = " and ".join(point.value for point in points)
        raise InputError(f"{modules} both offer a backend named {backend!r}. Uninstall one")
    try:
        kind = _load(points[0])
        if unknown := options.keys() - _options(kind):
            known = ", ".join(_options(kind)) or "none"
            raise InputError(f"backend {backend} has no option {min(unknown)!r}. It has: {known}")
        return kind(**options)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"backend {backend} is unavailable: {_cause(error)}") from error


@cache
def _entry_points() -> list[EntryPoint]:
    return sorted(set(entry_points(group="logicfit")), key=lambda point: point.name)


def _load(point: EntryPoint) -> type[Backend]:
    # A manager for each plugin, so that a broken one affects no other and none is imported unasked.
    manager = pluggy.PluginManager("logicfit")
    manager.add_hookspecs(_Hooks)
    manager.register(point.load(), point.name)
    manager.check_pending()
    offered: list[object] = manager.hook.logicfit_backend()
    kind = offered[0] if offered else None
    if not (isinstance(kind, type) and issubclass(kind, Backend)):
        raise TypeError(f"{point.value} needs a logicfit_backend hook that returns a Backend class")
    if kind.name != point.name:
        raise TypeError(f"its entry point is named {point.name!r} but its class {kind.name!r}")
    return kind


def _options(kind: type[Backend]) -> tuple[str, ...]:
    return tuple(inspect.signature(kind).parameters)


def _describe(point: EntryPoint) -> BackendInfo:
    try:
        backend = _load(point)()
    except (Exception, SystemExit) as error:
        return BackendInfo(point.name, problem=_cause(error))
    abilities = ("solve", *filter(backend.offers, ("optimize", "enumerate", "optima")))
    return BackendInfo(point.name, backend.version, abilities, _options(type(backend)))


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
