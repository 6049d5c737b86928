"""Changes to files that take effect together. Commands reach this through `writing`."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from logicfit.formats.common.ledger import LEDGER, Entry, file_hash, ledger_text, read_ledger


def note(text: str) -> None:
    """Tell the user what became of a file. Unless logging is set up, it goes to standard error."""
    import logging

    logging.getLogger("logicfit").warning("note: %s", text)


@dataclass
class Batch:
    """Until `commit`, which only renames and deletes, no file of the user's has changed.

    Attributes:
        drafts: For each file to write, the temporary file that holds its new content.
        removed: Files to delete.
        set_aside: Files to move into a new folder, because they may hold the user's own work.
    """

    drafts: dict[Path, Path] = field(default_factory=dict)
    removed: set[Path] = field(default_factory=set)
    set_aside: set[Path] = field(default_factory=set)

    def draft(self, path: Path) -> Path:
        """Where to write the new content of a file."""
        path.parent.mkdir(parents=True, exist_ok=True)
        self.drafts[path] = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.part")
        return self.drafts[path]

    def discard(self, path: Path, entry: Entry | None) -> None:
        """Delete a file if it is just as logicfit named and wrote it, and else set it aside."""
        if path.is_file() and path not in self.removed | self.set_aside:
            ours = entry and not entry.named and entry.sha256 == file_hash(path)
            (self.removed if ours else self.set_aside).add(path)

    def enter_in_ledgers(self, chosen: Collection[Path], source: str | None) -> None:
        """Discard the earlier files of the names that logicfit chose, and draft the new ledgers.

        A file that the user named is entered only where the folder has a ledger anyway.
        """
        for folder in {path.parent for path in [*chosen, *self.drafts, *self.removed]}:
            before = read_ledger(folder)
            for path in chosen:
                if path.parent == folder:
                    self.discard(path, before.get(path.name))
            gone = {*self.removed, *self.set_aside, *self.drafts}
            after = {name: entry for name, entry in before.items() if folder / name not in gone}
            for path, draft in self.drafts.items():
                if path.parent == folder and (path in chosen or (source and before)):
                    after[path.name] = Entry(file_hash(draft) or "", source, path not in chosen)
            if before and not after:
                self.removed.add(folder / LEDGER)
            elif after != before:
                self.draft(folder / LEDGER).write_text(ledger_text(after), encoding="ascii")

    def commit(self, home: Path | None) -> None:
        """Make the changes. What is set aside goes to a new folder in `home`."""
        if home and self.set_aside:
            shelf = next(p for n in count(1) if not os.path.lexists(p := home / f"earlier-{n}"))
            names = sorted(path.relative_to(home) for path in self.set_aside)
            for name in names:
                (shelf / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).rename(shelf / name)
            note(f"moved to {shelf}, in case you still want them: {', '.join(map(str, names))}")
        for path, draft in self.drafts.items():
            draft.replace(path)
        for path in self.removed - self.drafts.keys():
            path.unlink(missing_ok=True)
            if path.parent != home:
                # A folder of figures goes with the last of them.
                with suppress(OSError):
                    path.parent.rmdir()
