"""A finished picture, and saving it as SVG, PNG or PDF."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic_bytes

FORMATS = ("svg", "png", "pdf")

_PNG_SCALE, _MOST_PIXELS = 3, 8000


@dataclass(frozen=True)
class Figure:
    """A picture. A notebook shows it, and `save` writes it as a file.

    Attributes:
        svg: The picture as SVG text, in which every name is escaped.
        width: In pixels, as is `height`.
    """

    title: str
    svg: str = field(repr=False)
    width: int
    height: int

    def save(self, path: FilePath) -> None:
        """Write the format that the name ends in: `.svg`, `.png` or `.pdf`."""
        content = self.to_bytes(Path(path).suffix.lower().removeprefix("."))
        with atomic_bytes(path) as file:
            file.write(content)

    def to_bytes(self, format: str) -> bytes:
        """The content of a file in one of `FORMATS`."""
        if format not in FORMATS:
            raise InputError(
                f"a figure cannot be saved as {format or 'a file with no ending'}. "
                "End the name in .svg, .png or .pdf"
            )
        if format == "svg":
            return f"{self.svg}\n".encode()
        import vl_convert

        if format == "pdf":
            return vl_convert.svg_to_pdf(self.svg)
        scale = min(_PNG_SCALE, _MOST_PIXELS / max(self.width, self.height))
        return vl_convert.svg_to_png(self.svg, scale)

    def _repr_svg_(self) -> str:
        return self.svg
