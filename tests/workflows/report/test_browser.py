"""The page as its reader meets it, in Chromium."""

import os
import shutil
from itertools import combinations

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

import logicfit

FILES = logicfit.example()
NAMES = "chromium", "chromium-browser", "google-chrome"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("chromium is not on the PATH")
    # Chromium refuses to start its sandbox as root. Playwright then passes --no-sandbox.
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, chromium_sandbox=not root)


@pytest.fixture(scope="module", params=[{}, {"max_models": 5}], ids=["complete", "incomplete"])
def opened(request, browser, tmp_path_factory):
    result = logicfit.learn(FILES.network, FILES.data, fit="0.05", **request.param)
    path = tmp_path_factory.mktemp("page") / "report.html"
    logicfit.report(result, path, solve=result.complete)
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(path.as_uri())
    yield page, result, errors
    page.close()


@pytest.fixture
def page(opened):
    page, _, errors = opened
    page.set_viewport_size({"width": 1280, "height": 900})
    page.get_by_label("Find a node").fill("")
    yield page
    assert not errors


def lit(page):
    tips = page.locator(".view.network .gate.lit > title").all_text_contents()
    return {tip.partition(":")[0] for tip in tips}


def test_only_an_incomplete_result_opens_with_a_warning(page, opened):
    assert page.get_by_role("alert").is_visible() != opened[1].complete


def test_clicking_a_node_lights_up_its_edges_and_lists_its_gates(page):
    node = page.locator('.view.network .node[data-node="AKT"]')
    node.click()
    assert "AKT ← PI3K" in lit(page)
    assert all("AKT" in gate for gate in lit(page))
    assert all(gate in page.locator(".found").inner_text() for gate in lit(page))
    other = page.locator(".view.network .gate:not(.lit)").first
    assert float(other.evaluate("gate => getComputedStyle(gate).opacity")) < 0.2
    node.press("Enter")
    assert (lit(page), page.locator(".found").inner_text()) == (set(), "")


def test_the_search_finds_a_bypassed_node_in_any_case_and_says_when_it_finds_none(page):
    search = page.get_by_label("Find a node")
    search.fill("mtor")
    assert [gate.split()[0] for gate in lit(page)] == ["S6K"]
    assert "mTOR (bypassed by compression)" in page.locator(".found").inner_text()
    search.fill("k")
    page.locator(".choices").get_by_role("button", name="ERK", exact=True).click()
    assert "ERK (readout)" in page.locator(".found").inner_text()
    search.fill("__proto__")
    assert (lit(page), page.locator(".found").inner_text()) == (set(), "No node has such a name.")


def test_a_cell_gives_its_values_on_a_click_and_by_the_arrow_keys(page, opened):
    first, second = opened[1].family.setup.readouts[:2]
    figure = page.locator('figure[data-name="fit"]')
    figure.locator(".cells rect").first.click()
    assert figure.locator("output").inner_text().startswith(f"{first}, untreated · measured 0.")
    for key in "ArrowLeft", "ArrowDown":
        page.keyboard.press(key)
    assert figure.locator("output").inner_text().startswith(f"{second}, untreated · measured 0.")
    page.keyboard.press("ArrowRight")
    assert "untreated" not in figure.locator("output").inner_text()


def test_at_640_pixels_every_cell_of_the_heat_map_is_shown_at_a_readable_size(page):
    cells = page.locator("#fit .cells rect:visible").count()
    page.set_viewport_size({"width": 640, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") <= 640
    boxes = page.locator("#fit .cells rect:visible").evaluate_all(
        "cells => cells.map(cell => cell.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == cells > 0
    assert all(box["width"] >= 10 and box["height"] >= 13 and box["right"] < 640 for box in boxes)


def test_no_legend_overlaps_itself_even_in_a_wide_font(page):
    legends = page.locator("svg:visible").evaluate_all(
        """figures => figures.map(svg => {
            svg.style.fontFamily = "monospace";
            const parts = [...svg.querySelectorAll(".legend > *")];
            const boxes = parts.map(part => part.getBoundingClientRect().toJSON());
            svg.style.fontFamily = "";
            return boxes;
        })"""
    )
    assert sum(map(len, legends)) > 30
    for a, b in (pair for boxes in legends for pair in combinations(boxes, 2)):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])


def test_printing_keeps_collapsed_tables_hidden_views_and_whole_figures(page):
    table = page.locator("#edges details")
    rarest = table.locator("tr").last.locator("td").first.text_content()
    document = pypdfium2.PdfDocument(page.pdf(format="A4"))
    sheets = [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in document]
    assert rarest in " ".join(sheets).rpartition("gates in use")[2]
    assert any("uses a grey edge" in sheet for sheet in sheets)
    # Each panel of the heat map has its heading and its key on one sheet.
    parts = [(sheet.count("Predicted by"), sheet.count("over 0.5 below")) for sheet in sheets]
    assert all(headings == keys for headings, keys in parts)
    assert sum(keys for _, keys in parts) == page.locator("#fit .panels figure").count() > 1
    assert table.get_attribute("open") is None


def test_the_button_saves_the_figure_with_its_notes(page, opened):
    with page.expect_download() as saving:
        page.locator('figure[data-name="network"]').get_by_text("Save SVG").click()
    saved = saving.value.path().read_text(encoding="utf-8")
    assert ("Incomplete result" in saved) != opened[1].complete
