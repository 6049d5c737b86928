"""Drawing in SVG. A figure has no ids, styles or scripts, so that it suits slide programs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from logicfit.drawing.figure import Figure
from logicfit.drawing.text import FONTS, text_width, wrapped

INK, MUTED, GREY, FAINT = "#1c2630", "#5b6773", "#9aa4ae", "#dde2e7"
BLUE, ORANGE, RED = "#17508f", "#e8710a", "#b3300e"

_MARGIN = 12
_NOTE_SIZE, _NOTE_LINE, _NOTE_WIDTH = 11, 15, 300
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Canvas:
    """Shapes and text, in pixels from the top left. The XML library escapes every name."""

    def __init__(self, parent: Element | None = None) -> None:
        self.element = Element("g") if parent is None else SubElement(parent, "g")

    def group(self, tip: str = "", **attributes: object) -> Canvas:
        """A canvas for shapes that share a tooltip or some attributes."""
        group = Canvas(self.element)
        group.element.attrib.update(_attributes(attributes))
        if tip:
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

    def polyline(self, points: Iterable[tuple[float, float]], stroke: str, **more: object) -> None:
        corners = " ".join(map(pair, points))
        self.add("polyline", "", points=corners, fill="none", stroke=stroke, **more)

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

    def label(
        self, x: float, y: float, text: str, size: float = 11, fill: str = MUTED, **more: object
    ) -> float:
        """Write a line that ends where this returns, even where the viewer has a wider font."""
        more |= {"textLength": text_width(text, size), "lengthAdjust": "spacingAndGlyphs"}
        return self.text(x, y, text, size, "start", fill, 0, **more)

    def figure(self, title: str, width: float, height: float, notes: Iterable[str] = ()) -> Figure:
        """The finished picture, on white and with a margin.

        The notes stand under it. They say what it must not be seen without, such as that it shows
        only a part, and so they stay with it when it is saved.
        """
        for note in notes:
            width = max(width, _NOTE_WIDTH)
            height += 6
            for line in wrapped(note, width, _NOTE_SIZE):
                self.label(0, height + _NOTE_LINE / 2, line, _NOTE_SIZE, RED, class_="note")
                height += _NOTE_LINE
        width, height = round(width) + 2 * _MARGIN, round(height) + 2 * _MARGIN
        root = Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "viewBox": f"0 0 {width} {height}",
                "width": str(width),
                "height": str(height),
                "font-family": FONTS,
                "role": "img",
                "aria-label": title,
            },
        )
        SubElement(root, "rect", width=str(width), height=str(height), fill="white")
        self.element.set("transform", f"translate({_MARGIN} {_MARGIN})")
        root.append(self.element)
        svg = _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", tostring(root, "unicode"))
        return Figure(title, svg, width, height)


def pair(point: tuple[float, float]) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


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
