"""Small problems for the tests of `diagnose`."""

from dataclasses import asdict
from decimal import Decimal
from itertools import product

from logicfit import Dataset, Setup

CROSSED = [("EGF", 1, "MEK"), ("MEK", -1, "ERK"), ("TNF", 1, "JNK"), ("IL6", 1, "JAK")]
"""A network in which one sign is wrong and one edge is missing, for `responses`."""


def problem_keywords(instance):
    settings = asdict(instance.settings)
    return {key: value for key, value in settings.items() if key not in ("fit", "fit_abs", "size")}


def table(setup, rows, steps=()):
    """A data set from pairs of a condition and its values."""
    values = tuple(tuple(Decimal(str(value)) for value in row) for _, row in rows)
    return Dataset(setup, tuple(condition for condition, _ in rows), values, steps=tuple(steps))


def responses():
    """ERK follows EGF unless MEK is inhibited, and JNK follows TNF or IL6."""
    setup = Setup(("EGF", "TNF", "IL6"), ("MEK",), ("ERK", "JNK"))
    rows = [
        ((egf, tnf, il6, drug), (0.9 if egf and not drug else 0.1, 0.8 if tnf or il6 else 0))
        for egf, tnf, il6, drug in product((0, 1), repeat=4)
    ]
    return table(setup, rows)
