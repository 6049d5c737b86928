"""Drawing in SVG. A figure has no ids, styles or scripts, so that it suits slide programs."""

from __future__ import annotations

from dataclasses import dataclass, field
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic

INK, MUTED, FAINT = "#1c2630", "#5b6773", "#dde2e7"
BLUE, ORANGE = "#17508f", "#e8710a"

_MARGIN = 12
_LONGEST_LABEL = 26
_NARROW, _WIDE = "ijlft.,:;!|'I/()[] -r", "mwMW@%"


@dataclass(frozen=True)
class Figure:
    """A picture. A notebook shows it, and `save` writes it as an SVG file."""

    title: str
    svg: str = field(repr=False)
    width: int

    def save(self, path: FilePath) -> None:
        with atomic(path) as file:
            file.write(f"{self.svg}\n")

    def _repr_svg_(self) -> str:
        return self.svg


class Canvas:
    """Shapes and text, in pixels from the top left. The XML library escapes every name."""

    def __init__(self, parent: Element | None = None) -> None:
        self.element = Element("g") if parent is None else SubElement(parent, "g")

    def group(self, tip: str, **attributes: object) -> Canvas:
        """A canvas for shapes that share a tooltip."""
        group = Canvas(self.element)
        group.element.attrib.update(_attributes(attributes))
        SubElement(group.element, "title").text = tip
        return group

    def add(self, tag: str, tip: str = "", **attributes: object) -> Element:
        element = SubElement(self.element, tag, _attributes(attributes))
        if tip:
            SubElement(element, "title").text = tip
        return element

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str,
        tip: str = "",
        **more: object,
    ) -> None:
        self.add("rect", tip, x=x, y=y, width=width, height=height, fill=fill, **more)

    def dot(self, x: float, y: float, r: float, fill: str, tip: str = "", **more: object) -> None:
        self.add("circle", tip, cx=x, cy=y, r=r, fill=fill, **more)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, stroke: str = FAINT, **more: object
    ) -> None:
        self.add("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)

    def polygon(self, points: list[tuple[float, float]], fill: str, **more: object) -> None:
        self.add("polygon", "", points=" ".join(map(pair, points)), fill=fill, **more)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 12,
        anchor: str = "start",
        fill: str = INK,
        turn: int = 0,
        **more: object,
    ) -> float:
        """Write a line whose middle is at height y, and return where it ends if set from x."""
        if turn:
            more["transform"] = f"rotate({turn} {x:.1f} {y:.1f})"
        more |= {"font_size": size, "text_anchor": anchor, "fill": fill}
        self.add("text", "", x=x, y=y + 0.35 * size, **more).text = text
        return x + text_width(text, size)

    def figure(self, title: str, width: float, height: float) -> Figure:
        """The finished picture, on white and with a margin."""
        width, height = round(width) + 2 * _MARGIN, round(height) + 2 * _MARGIN
        root = Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "viewBox": f"0 0 {width} {height}",
                "width": str(width),
                "height": str(height),
                "font-family": "Helvetica, Arial, sans-serif",
                "role": "img",
                "aria-label": title,
            },
        )
        SubElement(root, "rect", width=str(width), height=str(height), fill="white")
        self.element.set("transform", f"translate({_MARGIN} {_MARGIN})")
        root.append(self.element)
        return Figure(title, tostring(root, "unicode"), width)


def pair(point: tuple[float, float]) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def text_width(text: str, size: float = 12) -> float:
    """About how wide a line is in Helvetica."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in _NARROW:
        return 0.31
    if letter in _WIDE or east_asian_width(letter) in "WF":
        return 0.95
    return 0.71 if letter.isupper() else 0.56


def short(text: str, longest: int = _LONGEST_LABEL) -> str:
    """A label cut in the middle, since long names often differ only at their ends."""
    half = (longest - 1) // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


def shade(share: float, colour: str = BLUE) -> str:
    """From nearly white at 0 to the colour at 1."""
    ends = zip(bytes.fromhex("f1f5f9"), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(low + share * (high - low)) for low, high in ends).hex()


def _attributes(attributes: dict[str, object]) -> dict[str, str]:
    return {
        key.strip("_").replace("_", "-"): str(
            round(value, 2) if isinstance(value, float) else value
        )
        for key, value in attributes.items()
    }
