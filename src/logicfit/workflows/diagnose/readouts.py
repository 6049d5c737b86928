"""The least error that the network allows each readout, when the others are ignored."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache, partial

from logicfit.compiling.program import Sum
from logicfit.problem.checking import simulate
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Run
from logicfit.workflows.diagnose.floors import Floors
from logicfit.workflows.diagnose.narrowing import Interval, narrow, share_of
from logicfit.workflows.questions.questions import Questions


@dataclass
class ReadoutFits:
    """Fits each readout alone, on the solver that found the optimum. That needs a known model."""

    questions: Questions
    floors: Floors
    _found: dict[int, Interval] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.vectors = cache(partial(simulate, self.floors.problem))

    def known(self, readout: int) -> Interval:
        """What is known of a readout's least error. Its model is the optimum, if none is better."""
        models = [self.questions.known[0].selection]
        lower = self.floors.of_this_network(readout)
        if found := self._found.get(readout):
            models.append(found.selection)
            lower = max(lower, int(found.lower))
        errors = {one: self.floors.error(readout, self.vectors(one)[readout]) for one in models}
        best = min(errors, key=errors.__getitem__)
        return Interval(lower, errors[best], best, lower == errors[best])

    def unproved(self) -> list[int]:
        return [readout for readout in self.floors.readouts if not self.known(readout).proved]

    def search(self, run: Run) -> None:
        """Work on each unproved readout. None may take all of the time that is left."""
        readouts = self.unproved()
        for done, readout in enumerate(readouts):
            run.check()
            share = min(1, 2 / (len(readouts) - done))
            self._found[readout] = self._fit(readout, share_of(run, share))

    def _fit(self, readout: int, run: Run) -> Interval:
        problem, program = self.floors.problem, self.questions.program
        wiring = Wiring.of(program)
        terms = zip(problem.costs.weights[readout], wiring.variables[readout], strict=True)
        total, constant = Sum.of(term for term in terms if term[1])
        base = self.floors.error(readout, problem.nodes[readout].surely_on)
        return narrow(
            self.questions.backend,
            replace(program, objectives=(total,)),
            run,
            value=lambda value: base + problem.costs.factor * (value + constant),
            start=wiring.solution(self.known(readout).selection),
        )
