"""The HTML report on a result, and its figures."""

from logicfit.reporting.page import Report, report
from logicfit.reporting.svg import Figure

__all__ = ["Figure", "Report", "report"]
