"""Reading CBC's log, in the form of CBC 2.10 and in the tables of later versions."""

from __future__ import annotations

import re
from dataclasses import dataclass

from logicfit import Run
from logicfit_backends.ilp.question import Question

OPTIMAL = "Result - Optimal solution found"
INFEASIBLE = re.compile(
    r"Result - (Problem proven|Linear relaxation) infeasible|Problem is infeasible"
    r"|[\w -]+(: infeasibility proved| says infeasible)"
)
VERSION = re.compile(r"^(?:Version:|CBC) (\S+)", re.MULTILINE)
COMPLAINT = re.compile(
    r"^(No match for|Unrecognized|Illegal|<?Possible options|String of|\S+ was provided for).*",
    re.MULTILINE,
)
"""What CBC says of an argument that it cannot use. CBC 2.10 then goes on without it."""

_NUMBER = r"-?\d[\d.e+-]*"
_PRINTED = 1e-5
"""The relative error of a number in the log, which has six digits or more."""

# Not the line that ends a search, which may have the best solution in the bound's place.
_PROGRESS = tuple(
    map(
        re.compile,
        (
            rf"Continuous objective value is (?P<bound>{_NUMBER})",
            rf"Cbc0010I After (?P<nodes>\d+) nodes.* best possible (?P<bound>{_NUMBER})",
            rf".{{0,5}}LP Optimal .* Obj: (?P<bound>{_NUMBER})",
            rf"(?P<nodes>\d+) +\d+ +\d+ .* (?P<bound>{_NUMBER}) +(\S+%|[—-]) +[\d.]+$",
        ),
    )
)
_TOTAL = re.compile(r"(Enumerated nodes|Total iterations): +(\d+)")
_IMPROVED = re.compile(r"[★*]|.*Integer solution of")


@dataclass
class Log:
    """What one run of CBC has said so far.

    Attributes:
        verdict: The line that says how the search ended.
        improved: Whether CBC has found a solution.
    """

    question: Question
    run: Run
    verdict: str | None = None
    improved: bool = False
    nodes: int = 0
    iterations: int = 0

    def read(self, line: str) -> None:
        """Take in a line, and report any bound in it."""
        if line.startswith("Result - ") or INFEASIBLE.match(line):
            self.verdict = line
        elif _IMPROVED.match(line):
            self.improved = True
        elif match := next(filter(None, (form.match(line) for form in _PROGRESS)), None):
            self.nodes = int(match.groupdict().get("nodes", 0))
            self.question.report_bound(float(match["bound"]), _PRINTED, self.nodes, self.run)
        else:
            self.count(line)

    def count(self, line: str) -> None:
        """Take only the totals from a line, since nothing else is trusted after a stop."""
        if total := _TOTAL.match(line):
            if total[1] == "Enumerated nodes":
                self.nodes = int(total[2])
            else:
                self.iterations = int(total[2])
