import struct
from itertools import pairwise
from xml.etree.ElementTree import fromstring

import pytest

from logicfit import InputError
from logicfit.drawing.axes import Axis, linear_axis, log_axis
from logicfit.drawing.charts import Point, Series, chart

SVG = "{http://www.w3.org/2000/svg}"
POINTS = [Point(0, 1), Point(1, 10, "ten"), Point(2, 100, hollow=True)]


def drawn(*series, **more):
    return chart("t", linear_axis("x", [0, 2]), log_axis("y", [1, 100]), series, **more)


def corners(figure):
    line = next(fromstring(figure.svg).iter(SVG + "polyline"))
    return [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]


def test_powers_of_ten_are_evenly_spaced_on_a_log_axis():
    (_, a), (_, b), (_, c) = corners(drawn(Series("s", POINTS)))
    assert a - b == b - c > 0


def test_a_step_holds_each_value_until_the_next_point():
    a, b, c = corners(drawn(Series("s", POINTS)))
    assert corners(drawn(Series("s", POINTS, "step"))) == [a, (b[0], a[1]), b, (c[0], b[1]), c]


def test_a_scatter_has_markers_and_no_line():
    root = fromstring(drawn(Series("", POINTS, "scatter")).svg)
    assert [dot.get("fill") == "white" for dot in root.iter(SVG + "circle")] == [False, False, True]
    assert not list(root.iter(SVG + "polyline"))


@pytest.mark.parametrize(
    ("values", "whole", "labels"),
    [
        ([0, 0.3], False, "0.00 0.05 0.10 0.15 0.20 0.25 0.30"),
        ([0, 2], True, "0 1 2"),
        ([], True, "0 1"),
        ([471_403, 471_420], False, "471,400 471,405 471,410 471,415 471,420"),
        (
            [10**400, 4 * 10**400],
            False,
            "1.0e+400 1.5e+400 2.0e+400 2.5e+400 3.0e+400 3.5e+400 4.0e+400",
        ),
        ([-1, 1], False, "-1.0 -0.5 0.0 0.5 1.0"),
    ],
)
def test_ticks_are_round_and_distinct(values, whole, labels):
    assert list(linear_axis("", values, whole=whole).ticks.values()) == labels.split()


def test_values_that_an_axis_cannot_place_lie_at_its_ends():
    axis = log_axis("", [0, 0.5, 20])
    assert [axis.share(value) for value in (0, 0.1, 100, float("inf"))] == [0, 0, 1, 1]
    assert Axis("", 3, 3, {}).share(3) == 0.5


def test_legend_entries_wrap_and_overlap_nothing():
    figure = drawn(*(Series("WM" * length, POINTS) for length in (1, 9, 2, 30, 3, 3, 3, 12)))
    spans = []
    for entry in fromstring(figure.svg).iterfind(".//*[@class='legend']"):
        marker, words = entry.find(f".//{SVG}polyline"), entry.find(SVG + "text")
        start, end = (float(pair.split(",")[0]) for pair in marker.get("points").split())
        x, y, length = (float(words.get(key)) for key in ("x", "y", "textLength"))
        spans += [(y, start, end), (y, x, x + length)]
    assert len(spans) == 16
    assert all(a[0] < b[0] or a[2] < b[1] for a, b in pairwise(spans))
    assert max(end for _, _, end in spans) < figure.width


def test_names_and_notes_stay_text_in_the_picture():
    root = fromstring(drawn(Series("</svg>\x01&", POINTS), notes=["Incomplete <b>"]).svg)
    assert {"</svg>\ufffd&", "Incomplete <b>"} <= {text.text for text in root.iter(SVG + "text")}


def test_a_figure_is_saved_in_the_format_that_its_name_says(tmp_path):
    figure = drawn(Series("s", POINTS))
    for name in "a.svg", "a.PNG", "a.pdf":
        figure.save(tmp_path / name)
    assert (tmp_path / "a.svg").read_text(encoding="utf-8").strip() == figure.svg
    png = (tmp_path / "a.PNG").read_bytes()
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (3 * figure.width, 3 * figure.height)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF-")


@pytest.mark.parametrize("name", ["a.jpg", "a"])
def test_another_ending_is_refused_and_nothing_is_written(tmp_path, name):
    with pytest.raises(InputError, match=r"\.svg, \.png or \.pdf"):
        drawn().save(tmp_path / name)
    assert not list(tmp_path.iterdir())
