"""The calls that docs/reference.md shows are calls that the code takes."""

import inspect
import re
from pathlib import Path

import pytest

import logicfit
import logicfit_compare

PAGE = (Path(__file__).parents[1] / "docs/reference.md").read_text("utf-8")
CALLS = dict(re.findall(r"`(\w+)\(([^`]*)\)`", PAGE))
PACKAGES = {name: package for package in (logicfit, logicfit_compare) for name in package.__all__}


def test_each_public_function_is_shown_with_its_arguments():
    functions = {name for name in PACKAGES if inspect.isfunction(getattr(PACKAGES[name], name))}
    assert functions - set(CALLS) == {"assert_agree"}


@pytest.mark.parametrize("name", sorted(CALLS.keys() & PACKAGES.keys()))
def test_the_arguments_have_those_names_in_that_order(name):
    parameters = list(inspect.signature(getattr(PACKAGES[name], name)).parameters)
    shown = re.sub(r"\*\*\w+", "", CALLS[name])
    positional, _, keywords = (re.findall(r"\w+", part) for part in shown.partition("*"))
    assert positional == parameters[: len(positional)]
    assert set(keywords) <= set(parameters)
