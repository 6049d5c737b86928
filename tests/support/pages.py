"""Reading reports and figures in tests."""

import re
from decimal import Decimal
from functools import partial
from html.parser import HTMLParser
from xml.etree.ElementTree import fromstring

import logicfit
from logicfit import Dataset, Setup, learn

SVG = "{http://www.w3.org/2000/svg}"

report = partial(logicfit.report, solve=False)
"""The report without the evidence and the front, which take a solver's time."""


class Page(HTMLParser):
    """The tags of a page, and the text that a reader sees outside the figures."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(re.sub(r"<(svg|style|script)\b.*?</\1>", r"<\1></\1>", html, flags=re.S))
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.words.append(data)


def texts(figure, tag="text"):
    return [element.text for element in fromstring(figure.svg).iter(SVG + tag)]


def tiny(rows, **settings):
    """One stimulus, one readout, and (dose, value) rows."""
    conditions, values = zip(*(((d,), (v and Decimal(v),)) for d, v in rows), strict=True)
    data = Dataset(Setup(("a",), (), ("b",)), conditions, values)
    return learn([("a", 1, "b")], data, **settings)


def text_of(page, section):
    """What a reader sees in one section, outside its figures."""
    return Page(re.search(f'<section id="{section}".*?</section>', page.html, re.S)[0]).text


def notes(figure):
    """The sentences under a figure."""
    return " ".join(line.text for line in fromstring(figure.svg).iterfind(".//*[@class='note']"))


def dataset(setup, table, steps=()):
    """Data from rows such as `10 0.9 0`: the digits of the condition, then the values."""
    rows = [row.split() for row in table.split(",")]
    conditions = tuple(tuple(map(int, row[0])) for row in rows)
    values = tuple(tuple(map(Decimal, row[1:])) for row in rows)
    return Dataset(setup, conditions, values, steps=steps)
