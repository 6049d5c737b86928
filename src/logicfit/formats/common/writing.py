"""Writing files so that nothing is lost. Every command writes through this module.

A file whose name the user gave is checked with `refuse_overwriting` and written with `atomic`.
Files whose names logicfit chooses are checked with `reserve_folder` before the work, and written
inside `writing` after it.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, TextIO

from logicfit.errors import InputError
from logicfit.formats.common.batch import Batch
from logicfit.formats.common.ledger import RESULT_FILES, file_hash, read_ledger, saved_result
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.signals import postponing
from logicfit.values.digests import ReadFiles as ReadFiles

_OF_RESULT = (*RESULT_FILES, "behaviors.csv")
_EVERY_SIGNAL = 1_000_000
_batch: ContextVar[Batch | None] = ContextVar("batch", default=None)


def refuse_overwriting(
    outputs: Iterable[FilePath], inputs: Iterable[object], files: ReadFiles | None = None
) -> None:
    """Raise if an output is, under any name, an input, part of a saved result, or another output.

    Args:
        inputs: Those that are not paths are passed over. A saved result, or a part of one, also
            stands for the files that the result was learned from.
        files: The `inputs.files` of a result that is held in memory.
    """
    targets = list(map(_real, outputs))
    _refuse_inputs(targets, inputs, files)
    _refuse_parts_of_results(targets)


def reserve_folder(
    folder: FilePath,
    names: Collection[str],
    inputs: Iterable[object] = (),
    files: ReadFiles | None = None,
    *,
    also: Iterable[FilePath] = (),
    adopt: bool = False,
) -> list[Path]:
    """Make a folder for files of these names, check that they may be written, and give their paths.

    Call it before a long search, which would be lost if its answer could not be saved.

    Args:
        inputs: As for `refuse_overwriting`, and so is `files`.
        also: The run's other outputs.
        adopt: The folder is known to be logicfit's though it has no ledger. Files of these names
            are then set aside when they are replaced, and not refused.
    """
    folder, inputs, also = Path(folder).expanduser(), list(inputs), list(also)
    paths = [folder / name for name in names]
    refuse_overwriting(also, inputs, files)
    _refuse_inputs(list(map(_real, [*paths, *also])), inputs, files)
    _refuse_users_files(folder, names, adopt)
    for parent in {folder, *(_real(path).parent for path in also)}:
        parent.mkdir(parents=True, exist_ok=True)
        if not os.access(parent, os.W_OK):
            raise PermissionError(f"cannot write in {parent}")
    return paths


@contextmanager
def writing(
    folder: FilePath | None = None,
    names: Collection[str] = (),
    source: str | None = None,
    *,
    adopt: bool = False,
    finish: bool = True,
) -> Iterator[Batch]:
    """Make the files that `atomic` writes in the block appear together, or not at all.

    Args:
        folder: Where the files of `names` go.
        names: All that this command may write there. One that it wrote earlier and does not write
            now is removed. A file of the user's with such a name is refused.
        source: The fingerprint of the family, inputs or result that the files are computed from.
            When `learn` replaces the result beside them, it clears away those that are outdated.
        adopt: As for `reserve_folder`.
        finish: Whether Ctrl-C, SIGTERM and SIGHUP wait until the files are whole, unless they come
            twice. Turn it off where the block does long work and not only saves it.
    """
    home = None if folder is None else _real(folder)
    if home:
        _refuse_users_files(home, names, adopt)
    batch = Batch()
    with postponing(int(finish), _ask_for_patience):
        outer = _batch.set(batch)
        try:
            yield batch
            batch.enter_in_ledgers([home / name for name in names] if home else [], source)
            with postponing(_EVERY_SIGNAL):
                batch.commit(home)
        finally:
            _batch.reset(outer)
            for draft in batch.drafts.values():
                draft.unlink(missing_ok=True)


@contextmanager
def atomic(path: FilePath) -> Iterator[TextIO]:
    """Open a UTF-8 text file that replaces `path` only once it is whole. Makes missing folders."""
    with _draft(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def atomic_bytes(path: FilePath) -> Iterator[BinaryIO]:
    """The same as `atomic`, for a binary file."""
    with _draft(path) as draft, draft.open("wb") as file:
        yield file


@contextmanager
def _draft(path: FilePath) -> Iterator[Path]:
    given, target, batch = Path(path).expanduser(), _real(path), _batch.get()
    if given.exists() and not given.is_file():
        # A pipe or a device, such as /dev/stdout, is written to and never replaced.
        yield given
    elif batch is None:
        with writing(finish=False), _draft(path) as draft:
            yield draft
    elif target in batch.drafts:
        raise InputError(f"two outputs would both be {target}. Choose another name")
    else:
        try:
            yield batch.draft(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def _real(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _refuse_inputs(targets: list[Path], inputs: Iterable[object], files: ReadFiles | None) -> None:
    paths = [Path(path).expanduser() for path in inputs if isinstance(path, str | os.PathLike)]
    existing = [target for target in targets if target.is_file()]
    read = list((files or {}).values())
    paths += [Path(file["name"]).expanduser() for file in read]
    unplaced: list[str] = []
    results = {p if p.is_dir() else p.parent for p in paths if p.is_dir() or p.name in _OF_RESULT}
    for folder in results if existing else ():
        for file in saved_result(folder).get("inputs", {}).values():
            read.append(file)
            paths.append(folder / file.get("path", file["name"]))
            if "path" not in file:
                # Version 0.1.0 did not record the folder that the name was relative to.
                unplaced.append(Path(file["name"]).name)
    for target in existing:
        same = target.name in unplaced or any(p.exists() and p.samefile(target) for p in paths)
        if same or (read and file_hash(target) in {file["sha256"] for file in read}):
            raise InputError(f"--out would overwrite the input {target}. Choose another name")
    for at, target in enumerate(targets):
        if target.is_dir():
            raise InputError(f"{target} is a folder, so no file can take its name")
        for other in targets[:at]:
            if target.is_relative_to(other) or other.is_relative_to(target):
                both = min(target, other)
                raise InputError(f"two outputs would both be {both}. Choose another name")


def _refuse_parts_of_results(targets: Iterable[Path]) -> None:
    for target in targets:
        if target.name in RESULT_FILES and saved_result(target.parent):
            raise InputError(
                f"--out would overwrite {target}, a part of a saved result. Choose another name"
            )


def _refuse_users_files(folder: Path, names: Collection[str], adopt: bool) -> None:
    if "result.json" not in names:
        _refuse_parts_of_results(folder / name for name in names)
    ledger = read_ledger(folder)
    for path in filter(os.path.lexists, (folder / name for name in names)):
        entry = ledger.get(path.name)
        # A result that an older logicfit saved, or that was copied without its ledger, is ours too.
        known = entry or adopt or ("result.json" not in ledger and saved_result(folder))
        edited_input = entry and not (entry.source or adopt) and entry.sha256 != file_hash(path)
        if not known or edited_input or path.is_symlink() or not path.is_file():
            raise InputError(
                f"--out would overwrite {path}, which is not as logicfit wrote it."
                " Move it, or choose another folder"
            )


def _ask_for_patience() -> None:
    with suppress(OSError):
        os.write(2, b"\nlogicfit: saving first. Interrupt again to give that up\n")
