"""What outside solvers print or save: the competitions' output, and ILP solvers' solution files."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from logicfit.errors import InputError
from logicfit.messages import quoted

_STATUSES = {
    "OPTIMUM": "optimal",
    "OPTIMAL": "optimal",
    "SATISFIABLE": "feasible",
    "UNSATISFIABLE": "infeasible",
}
_BITS = re.compile(r"[01]+")
_LITERAL = re.compile(r"([-~]?)\+?x?([0-9]{1,18})")
_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
# CBC puts a running number first. HiGHS, SCIP and Gurobi start with the name.
_NAMED_VALUE = re.compile(rf"(?:[0-9]+\s+)?x([0-9]+)\s+({_NUMBER})(?!\S)")
_ILP_OPTIMAL = re.compile(r"Optimal\b|solution status: optimal")
_ILP_INFEASIBLE = re.compile(r"(Integer |solution status: )?infeasible\b", re.IGNORECASE)
_TOLERANCE = 1e-4


@dataclass
class Output:
    """A solver's answer, taken in line by line.

    Attributes:
        variables: How many variables a solution must at least give a value.
        status: What the solver claims: `optimal`, `feasible`, `infeasible` or `unknown`.
        ended: Whether there was an `s` line.
        cost: The value on the last `o` line.
        values: The last assignment, which may still be growing.
        earlier: The one before it.
        complaint: The first line that speaks of an error.
    """

    variables: int
    status: str = "unknown"
    ended: bool = False
    cost: int | None = None
    values: dict[int, bool] | None = None
    earlier: dict[int, bool] | None = None
    complaint: str = ""
    _open: bool = field(default=False, repr=False)
    _literals: bool = field(default=False, repr=False)

    def read(self, line: str) -> None:
        """Take in an `s`, `o` or `v` line of a MaxSAT or pseudo-Boolean solver. Others are ignored.

        A `v` line has a 0 or 1 for each variable, or literals such as `1 -2` or `x1 -x2`. One
        assignment may take several lines, and a solver may print several assignments.
        """
        kind, *words = line.split() or [""]
        if kind == "v":
            self._assign(words)
        elif kind == "s" and words:
            self.status = _STATUSES.get(words[0].upper(), "unknown")
            self.ended, self._open = True, False
        elif kind == "o" and words and re.fullmatch(_NUMBER, words[0]):
            whole = re.fullmatch(r"([-+]?[0-9]+)(\.0*)?", words[0])
            self.cost, self._open = int(whole[1]) if whole else None, False
        elif not self.complaint and "error" in line.lower():
            self.complaint = line[:300]

    @property
    def solution(self) -> frozenset[int] | None:
        """The true variables of the last assignment that was not cut short."""
        for values in self.values, self.earlier:
            if values is not None and max(values, default=0) >= self.variables:
                return frozenset(variable for variable, value in values.items() if value)
        return None

    def _assign(self, words: list[str]) -> None:
        digits = "".join(words)
        bits = _BITS.fullmatch(digits) and len(words) in (1, len(digits))
        if bits and not (self._open and self._literals):
            values = self._current()
            values.update(enumerate((digit == "1" for digit in digits), len(values) + 1))
            return
        values, self._literals = self._current(), True
        for word in words:
            if not (literal := _LITERAL.fullmatch(word)):
                raise InputError(f"a v line has {quoted(word)}, which is no literal")
            if not (variable := int(literal[2])):
                self._open = False
                continue
            if variable in values:
                self._open = False
                values, self._literals = self._current(), True
            values[variable] = not literal[1]

    def _current(self) -> dict[int, bool]:
        if not self._open or self.values is None:
            self.earlier, self.values = self.values, {}
            self._open, self._literals = True, False
        return self.values


def read_ilp_solution(lines: Iterable[str], variables: int) -> Output:
    """A file with a line for each variable, such as `x12 1`. One that has no line is 0."""
    values: dict[int, bool] = {}
    status = "feasible"
    for line in map(str.strip, lines):
        if _ILP_INFEASIBLE.match(line):
            return Output(variables, "infeasible")
        if _ILP_OPTIMAL.match(line):
            status = "optimal"
        # HiGHS goes on to give each variable's dual value, so the first line for it counts.
        elif (named := _NAMED_VALUE.match(line)) and int(named[1]) not in values:
            if min(abs(value := float(named[2])), abs(value - 1)) > _TOLERANCE:
                raise InputError(f"x{named[1]} is {named[2]}, and not 0 or 1")
            values[int(named[1])] = value > 0.5
    if not values:
        return Output(variables)
    return Output(variables, status, values={variables: False} | values)
