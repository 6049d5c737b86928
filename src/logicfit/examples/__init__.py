"""Three small studies to try logicfit on. The README.md in each folder says what is in it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, writing

EXAMPLES = ("toy", "signalling", "transient")


@dataclass(frozen=True)
class Example:
    """The files of an example. Only `signalling` has raw data and scenarios."""

    folder: Path

    @property
    def network(self) -> Path:
        return self.folder / "network.sif"

    @property
    def data(self) -> Path:
        """Normalized data, ready for `learn`."""
        return self.folder / "data.csv"

    @property
    def raw(self) -> Path:
        """Intensities, for `normalize`."""
        return self.folder / "raw.csv"

    @property
    def scenarios(self) -> Path:
        """Constraints and goals, for `control`."""
        return self.folder / "scenarios.csv"


def example(name: str = "signalling") -> Example:
    """The paths of the paper's `toy`, the `signalling` study or the `transient` time course."""
    if name not in EXAMPLES:
        raise InputError(f"there is no example {name!r}: choose from {', '.join(EXAMPLES)}")
    return Example(Path(__file__).with_name(name))


def copy_examples(folder: FilePath) -> list[Path]:
    """Copy each example into a folder of its name. A file that differs is never overwritten."""
    copies = {
        Path(folder, name, path.name).expanduser(): path.read_text(encoding="utf-8")
        for name in EXAMPLES
        for path in sorted(example(name).folder.iterdir())
    }
    for path, text in copies.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and is not the example's. Choose another folder")
    with writing():
        for path, text in copies.items():
            with atomic(path) as file:
                file.write(text)
    return list(copies)
