"""Asking for the optimum of one problem again and again, under different further bounds.

Each question is the problem's program with other bounds, so a backend that remembers keeps its
solver and its cores from one to the next. Every model that is met on the way is kept. It may answer
a later question, and it shows up any claim of the solver that it refutes.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from logicfit.compiling.program import Bound, Program, Solution, Sum
from logicfit.errors import CheckError
from logicfit.family.conflict import smallest_conflict
from logicfit.family.loading import TooLarge, lower_in_time
from logicfit.problem.checking import model_of, score
from logicfit.problem.demands import Demand, demands_of
from logicfit.problem.lowering import lower_for_direct
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped, reason_of
from logicfit.solving.search import Search
from logicfit.values.model import Model
from logicfit.values.network import Edge, edges_of

Question = tuple[Bound, ...]
"""Further bounds, on sums of the variables of gates, states or facts. With none, it asks for the
problem's own optimum."""


class Known(NamedTuple):
    """A model that was met, with its figures in the problem's units. The least is the best."""

    objective: int | Fraction
    size: int
    error: int
    selection: int
    solution: Solution

    @property
    def rank(self) -> tuple[int | Fraction, int]:
        return self.objective, self.size

    def meets(self, question: Question) -> bool:
        return all(total.value(self.solution) <= limit for total, limit in question)


class Answer(NamedTuple):
    """What is known of one question.

    Attributes:
        best: The best model met that keeps to its bounds.
        proved: Whether that is the optimum or, if there is none, whether no model keeps to them.
        bound: An objective that no such model is below.
    """

    best: Known | None
    proved: bool
    bound: int | Fraction


class Step(NamedTuple):
    """The question that the solver is working on.

    Attributes:
        question: In words, such as `the optimum`.
        error: That of the best model for it so far, as is `size`. None before the first.
    """

    question: str
    error: int | Decimal | None = None
    size: int | Decimal | None = None


@dataclass
class Questions:
    """One problem on one backend. Call `ask` inside `until_stopped`, and `answer` at any time.

    Attributes:
        on_step: Called with each new question, and with each better model for it.
        known: Every model that was met, the best first.
        stopped: Why the work ended early, if it did: a key of `solving.backend.REASONS`.
        conflict: As in `Finder`, once `optimum` has found that there is no model.
    """

    problem: Problem
    backend: Backend
    run: Run
    on_step: Callable[[Step], None] = lambda step: None
    stopped: str | None = None
    conflict: Sequence[Demand] = ()

    def __post_init__(self) -> None:
        self.backend = self.backend.remembering()
        if self.backend.direct:
            settings = replace(self.problem.settings, presolve=False)
            self.problem = replace(self.problem, settings=settings)
        self.known: list[Known] = []
        self._met: dict[Solution, Known] = {}
        self._models: dict[int, Model] = {}
        self._answers: dict[Question, Answer] = {(): Answer(None, False, self.problem.least_error)}

    @cached_property
    def program(self) -> Program:
        """The program that every question starts from."""
        if self.backend.direct:
            return lower_for_direct(self.problem)
        program = lower_in_time(self.problem, self.run)
        return program if self.backend.tightens else program.tightened(self.run.check)

    def without(self, edge: Edge) -> Bound:
        """The bound that forbids an edge, at every delay."""
        return Bound(Sum(tuple((1, gate) for gate in self._gates_with.get(edge, ()))), 0)

    def having(self, edge: Edge) -> Bound:
        """The bound that requires an edge.

        Where loose ends are allowed, this asks more than `require` does: the edge must have a path
        to a readout, as the program holds only trimmed models.
        """
        gates = self._gates_with.get(edge, ())
        return Bound(Sum(tuple((1, -gate) for gate in gates)), len(gates) - 1)

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Let a limit or Ctrl-C end the block, and note the reason."""
        try:
            yield
        except (Stopped, KeyboardInterrupt) as stop:
            self.stopped = reason_of(stop)
        except MemoryError:
            self.stopped = "out-of-memory"
        except TooLarge:
            self.stopped = "time-limit"

    def optimum(self) -> Known | None:
        """The problem's own optimum. If there is no model, this finds the demands that conflict."""
        best = self.ask((), "the optimum")
        if best is None and not self.conflict:
            self.conflict = demands_of(self.problem.settings)
            self.conflict = smallest_conflict(self.problem, self.backend, self.run)
        return best

    def ask(self, question: Question, words: str, looser: Question = ()) -> Known | None:
        """The optimum under further bounds, or None if no model keeps to them.

        Args:
            words: The question as the user is told it.
            looser: Bounds that follow from the question's and are easier for a solver. They are
                tried alone first, which is enough if their optimum keeps to the question too.

        Raises:
            Stopped: The search ended early. `answer` has what was known by then.
            CheckError: The backend failed or gave a wrong answer.
        """
        for bounds in [looser] * bool(looser) + [(*looser, *question)]:
            if not self.answer(question).proved:
                self._search(question, bounds, words)
        return self.answer(question).best

    def answer(self, question: Question) -> Answer:
        """What is known of a question, whether or not it was asked.

        Raises:
            CheckError: A model that was met refutes what the backend claimed.
        """
        best = next((known for known in self.known if known.meets(question)), None)
        own = self._answers.get(question)
        if own and own.proved:
            if best and (own.best is None or best.rank < own.best.rank):
                overlooked = Wiring.of(self.program).describe(best.solution)
                raise CheckError(f"backend {self.backend.name} is wrong: it missed {overlooked}")
            return own
        overall = self._answers[()]
        # An optimum of the problem is also one under any bounds that it keeps to.
        proved = overall.proved and (best and best.rank) == (overall.best and overall.best.rank)
        return Answer(best, proved, max(overall.bound, own.bound if own else 0))

    def model(self, known: Known) -> Model:
        """A known model, checked and scored in the user's units."""
        if (selection := known.selection) not in self._models:
            error, size, mse = score(self.problem, selection)
            gates = model_of(self.problem, selection).gates
            self._models[selection] = Model(gates, error, mse, size)
        return self._models[selection]

    def keep(self, solution: Solution) -> Known:
        """Add a checked solution of the program to the known models."""
        if solution not in self._met:
            wiring, (first, size) = Wiring.of(self.program), self.program.values(solution)
            error = wiring.error(first, size)
            known = Known(
                *self.problem.rank(error, size), error, wiring.selection(solution), solution
            )
            insort(self.known, known)
            self._met[solution] = known
        return self._met[solution]

    def _search(self, question: Question, bounds: Question, words: str) -> None:
        """Find the optimum under bounds that every model of the question keeps to."""
        problem, before = self.problem, self.answer(question)
        self.on_step(Step(words))
        program = self.program
        for bound in bounds:
            program = program.bounding(*bound)
        objectives = Wiring.of(program).objectives

        def watch() -> None:
            lower = max(before.bound, objectives.objective_at(search.lower))
            self._answers[question] = Answer(None, False, lower)
            if search.best is not None and (best := self.keep(search.best)).meets(question):
                error, size = problem.reported(best.error), problem.reported_size(best.size)
                self.on_step(Step(words, error, size))

        search = Search(self.backend, program, self.run, watch)
        if before.best:
            search.note(before.best.solution)
        if (found := search.optimum()) is None:
            self._answers[question] = Answer(None, True, before.bound)
        elif (best := self.keep(found)).meets(question):
            self._answers[question] = Answer(best, True, best.objective)

    @cached_property
    def _gates_with(self) -> dict[Edge, list[int]]:
        variables: dict[Edge, list[int]] = {}
        for variable, gate in enumerate(self.problem.candidates, 1):
            for edge in set(edges_of(gate)):
                variables.setdefault(edge, []).append(variable)
        return variables
