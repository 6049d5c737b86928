"""Optimization and enumeration on any backend, with every answer and claim checked."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from logicfit.compiling.linear import combined
from logicfit.compiling.program import Program, Solution, Sum
from logicfit.errors import CheckError, InputError
from logicfit.solving import lexicographic
from logicfit.solving.backend import Backend, Run, Stopped
from logicfit.solving.checking import checked, within_bounds
from logicfit.solving.scaling import Scaling


@dataclass
class Search:
    """One program on one backend.

    Each method raises `Stopped` if the search ends early, and `CheckError` if the backend fails or
    gives a wrong answer. What was known until then stays in the attributes.

    Attributes:
        watch: Called whenever `best` or `lower` has improved.
        found_by: Who found `best`: the backend's name, or the one given to `note`.
        best: The lexicographically least solution seen.
        lower: The greatest proved lower bound on the first objective.
        proved: Whether `best` is known to be optimal.
    """

    backend: Backend
    program: Program
    run: Run
    watch: Callable[[], None] = lambda: None
    found_by: str | None = None
    best: Solution | None = None
    lower: int = 0
    proved: bool = False

    def __post_init__(self) -> None:
        if self.backend.direct and self.program.problem is None:
            raise InputError(f"backend {self.backend.name} only learns models. Choose another")
        self.backend = self.backend.remembering()
        self._scaling = Scaling(self.backend.max_weight, self.backend.max_total)
        self._values = lru_cache(maxsize=2)(self.program.values)

    @cached_property
    def _posed(self) -> Program:
        """The program as the backend gets it."""
        as_it_is = self.backend.tightens or self.backend.direct
        return self.program if as_it_is else self.program.tightened(self.run.check)

    def optimum(self) -> Solution | None:
        """A lexicographically least solution, or None if there is no solution."""
        if not self.proved:
            with self._blame():
                self._prove(self._optimum(self._posed))
        return self.best

    def solutions(self, *limits: int | None) -> Iterator[Solution]:
        """One solution for each assignment of the shown variables, within limits on objectives."""
        program = self._posed.within(*limits)
        known = self.best if self.best is not None and within_bounds(program, self.best) else None
        seen = set()
        with self._blame():
            for solution in self._solutions(program):
                seen.add(program.view(solution))
                yield solution
            if known is not None and program.view(known) not in seen:
                raise CheckError(f"it lost a solution found earlier, with {self._score(known)}")

    def optima(self) -> Iterator[Solution]:
        """One optimal solution for each assignment of the shown variables that has any."""
        program = self._posed
        if self.proved or not self.backend.offers("optima") or not self._at_once(program):
            if (best := self.optimum()) is not None:
                yield from self.solutions(*program.values(best))
            return
        with self._blame():
            for solution in self._distinct(program, "optima"):
                self._prove(solution)
                yield solution
            self._prove(self.best if self.proved else None)

    def note(self, solution: Solution, found_by: str | None = None) -> None:
        """Keep a checked solution if it is the best yet."""
        values = self._values
        if within_bounds(self.program, solution) and (
            self.best is None or values(solution) < values(self.best)
        ):
            if self.proved:
                raise CheckError(self._refuted(self.best, solution))
            self.best, self.found_by = solution, found_by or self.backend.name
            self.watch()

    def _raise_bound(self, lower: int) -> None:
        if lower > self.lower:
            self.lower = lower
            self.watch()

    def _prove(self, claimed: Solution | None) -> None:
        values = self._values
        if self.best is not None and (claimed is None or values(claimed) > values(self.best)):
            raise CheckError(self._refuted(claimed, self.best))
        self.proved = True
        if claimed is not None and self.program.objectives:
            self.lower = values(claimed)[0]
            self.watch()

    def _refuted(self, claimed: Solution | None, better: Solution) -> str:
        claim = "no solution" if claimed is None else f"the optimum {self._score(claimed)}"
        return f"it claimed {claim}, but there is one with {self._score(better)}"

    def _score(self, solution: Solution) -> str:
        origin = self.program.origin
        return origin.describe(solution) if origin else str(self.program.values(solution))

    @contextmanager
    def _blame(self) -> Iterator[None]:
        try:
            yield
        except (Stopped, InputError):
            raise
        except MemoryError:
            raise Stopped("out-of-memory") from None
        except CheckError as error:
            raise CheckError(f"backend {self.backend.name} is wrong: {error}") from error
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise CheckError(f"backend {self.backend.name} failed: {cause}") from error

    def _accept(self, program: Program, answer: Solution) -> Solution:
        solution = checked(program, answer)
        if not within_bounds(program, solution):
            raise CheckError(f"its solution with {self._score(solution)} is outside the bounds")
        self.note(solution)
        return solution

    def _reporting(self, program: Program, scale: int = 1) -> Run:
        """The run to give a backend. `scale` turns its bounds into ours, and 0 drops them."""
        self.run.check()
        return replace(
            self.run,
            found=lambda answer: self.note(checked(program, answer)),
            bound=lambda value: self._raise_bound(value * scale),
        )

    def _one(self, program: Program, method: str, scale: int = 0) -> Solution | None:
        answer = getattr(self.backend, method)(program, self._reporting(program, scale))
        solution = None if answer is None else self._accept(program, answer)
        if answer is None or method == "optimize":
            # Some solvers claim a proof when their time runs out, so a late claim is not taken.
            self.run.check()
        return solution

    def _optimum(self, program: Program, first: bool = True) -> Solution | None:
        if not program.objectives:
            with closing(self._solutions(replace(program, shown=()))) as any_one:
                return next(any_one, None)
        if self._scaling.needed(program):
            return self._scaled_optimum(program, first)
        return self._narrow_optimum(program, int(first))

    def _narrow_optimum(self, program: Program, scale: int) -> Solution | None:
        def optimize(
            part: Program, turn: Sequence[Sum], known: Solution | None, run: Run
        ) -> Solution | None:
            first = scale if known is None else 0
            return self._one(replace(part, objectives=tuple(turn)), "optimize", first)

        run = replace(self._reporting(program, scale), found=self.note)
        if not self.backend.offers("optimize"):
            solve = partial(self._one, method="solve")
            return lexicographic.optimum(program, lexicographic.bisecting(solve), run)
        if self._at_once(program):
            return self._one(program, "optimize", scale)
        return lexicographic.optimum(program, optimize, run, self._scaling)

    def _at_once(self, program: Program) -> bool:
        """Whether the backend can be given all the program's objectives as they are."""
        if self._scaling.needed(program):
            return False
        return self.backend.ranks or self._scaling.fits(combined(program.objectives).terms)

    def _scaled_optimum(self, program: Program, first: bool) -> Solution | None:
        """Solve with weights rounded down, then compare exactly all that could do as well."""
        objective, *rest = program.objectives
        divisor = self._scaling.divisor(objective)
        coarse = self._scaling.relax(program)
        while (start := self._narrow_optimum(coarse, divisor * first)) is not None:
            if within_bounds(program, start):
                break
            coarse = coarse.excluding(start)
        else:
            return None
        program = program.within(objective.value(start))
        if divisor == 1:
            parts = [program]
        else:
            weighed = replace(program, shown=tuple(abs(v) for _, v in objective.terms))
            rivals = list(self._solutions(weighed))
            least = min(map(objective.value, [start, *rivals]))
            parts = [weighed.fixing(s) for s in rivals if objective.value(s) == least]
        optima = [self._optimum(replace(part, objectives=tuple(rest)), False) for part in parts]
        return min((s for s in optima if s is not None), key=program.values, default=None)

    def _solutions(self, program: Program) -> Generator[Solution, None, None]:
        if not self._scaling.needed(program):
            yield from self._distinct(program, "enumerate")
            return
        seen = set()
        for solution in self._distinct(self._scaling.relax(program), "enumerate"):
            shown = program.view(solution)
            if within_bounds(program, solution) and shown not in seen:
                seen.add(shown)
                yield solution

    def _distinct(self, program: Program, method: str) -> Iterator[Solution]:
        """The backend's own enumeration, or else one solve for each solution."""
        seen = set()
        with closing(self._listed(program, method)) as solutions:
            for solution in solutions:
                if (key := program.view(solution)) in seen:
                    raise CheckError(f"it repeated a solution with {self._score(solution)}")
                seen.add(key)
                yield solution
                self.run.check()
        self.run.check()

    def _listed(self, program: Program, method: str) -> Generator[Solution, None, None]:
        if not self.backend.offers(method):
            yield from self._stepwise(program)
            return
        run = self._reporting(program, int(method == "optima"))
        answers = iter(getattr(self.backend, method)(program, run))
        try:
            for answer in answers:
                yield self._accept(program, answer)
        finally:
            if isinstance(answers, Generator):
                answers.close()

    def _stepwise(self, program: Program) -> Iterator[Solution]:
        """One call for each solution, with those already found ruled out.

        A solver proves a tight bound far sooner as an objective, where it can use cores, than as
        a constraint. So where it can optimize, bounds on objectives are lifted, and solutions come
        in order until one is past them.
        """
        limits = dict(program.bounds)
        ranked = [total for total in program.objectives if total in limits]
        if not (ranked and self.backend.offers("optimize")):
            while (solution := self._one(program, "solve")) is not None:
                yield solution
                program = program.excluding(solution)
            return
        # Order and bounds agree on the last objective, and on a first that is held at its least.
        held = (
            self.proved
            and ranked[0] == self.program.objectives[0]
            and limits[ranked[0]] == self.lower
        )
        ranked = list(dict.fromkeys([ranked[0], ranked[-1]] if held else ranked[-1:]))
        kept = tuple(bound for bound in program.bounds if bound.total not in ranked)
        lifted = replace(program, bounds=kept, objectives=tuple(ranked))
        while (solution := self._narrow_optimum(lifted, 0)) is not None:
            if not within_bounds(program, solution):
                return
            yield solution
            lifted = lifted.excluding(solution)
