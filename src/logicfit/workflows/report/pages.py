"""Making an HTML page from the report's parts, which other pages may use too.

A page's template extends `base.html`, which has the styles and the script, and takes macros for
figures, heat maps and the search for a node from `parts.html`.
"""

from __future__ import annotations

from typing import Any

from logicfit import __version__
from logicfit.drawing.templates import templates
from logicfit.messages import count, listing
from logicfit.values.shares import percent
from logicfit.workflows.report.wording import chain, effects, number, rule, written


def render(package: str, template: str, facts: dict[str, Any]) -> str:
    """Fill in a template of a package's `templates` folder."""
    pages = templates(package, __package__)
    filters = chain, count, effects, listing, number, percent, rule, written
    pages.filters |= {function.__name__: function for function in filters}
    return pages.get_template(template).render(facts, version=__version__)
