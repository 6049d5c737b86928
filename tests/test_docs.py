"""The manual stays true to the code."""

import re
from pathlib import Path

import pytest

import logicfit
import logicfit_compare
from logicfit.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_reference_has_every_command_and_public_name():
    named = set(re.findall(r"`(\w+)", (ROOT / "docs/reference.md").read_text("utf-8")))
    assert {*COMMANDS, *logicfit.__all__, *logicfit_compare.__all__} <= named


@pytest.mark.parametrize("page", ["README.md", "docs/families.md"])
def test_the_python_examples_learn_the_shipped_family(page):
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)), names)
    assert len(names["family"] if "family" in names else names["result"].family) == 39
