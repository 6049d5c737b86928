"""The search for strategies, by counterexample-guided abstraction refinement (CEGAR).

The solver sees only the counterexamples: the models and scenarios in which one of its answers has
failed. If a smallest answer for those works in all models, and contains no earlier strategy, then
it is minimal for all models too. A single family is searched as a cohort of one sample.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from logicfit.errors import CheckError
from logicfit.solving.backend import Backend, Run
from logicfit.solving.search import Search
from logicfit.values.bits import members
from logicfit.workflows.control.chains import interchangeable
from logicfit.workflows.control.circuits import real_node
from logicfit.workflows.control.ensemble import Ensemble, Fact, distinct, smaller, upstream
from logicfit.workflows.control.inputs import ControlInputs
from logicfit.workflows.control.strategy_program import StrategyProgram


class Found(NamedTuple):
    """A strategy, and the numbers of the samples in whose every model it works."""

    forced: tuple[Fact, ...]
    samples: tuple[int, ...]


@dataclass(frozen=True)
class SampleModels:
    """One sample's distinct models, as selections and side by side."""

    inputs: ControlInputs
    selections: Sequence[int]
    ensemble: Ensemble

    @staticmethod
    def of(inputs: ControlInputs, run: Run) -> SampleModels:
        circuits, scenarios = inputs.circuits, inputs.scenarios
        selections = list(distinct(circuits, inputs.family.selections(), scenarios, run.check))
        return SampleModels(inputs, selections, Ensemble(circuits, selections, scenarios))

    def failures(self, strategy: Collection[Fact]) -> set[tuple[int, int]]:
        """For each scenario in which the strategy fails, one such model and the scenario."""
        return {
            (self.selections[next(members(failing))], number)
            for number, scenario in enumerate(self.inputs.scenarios)
            if (failing := self.ensemble.failures(scenario, strategy))
        }

    def among(self, counterexamples: Collection[tuple[int, int]]) -> Ensemble:
        """The models of these counterexamples alone."""
        models = sorted({model for model, _ in counterexamples})
        return Ensemble(self.inputs.circuits, models, self.inputs.scenarios)


def minimal_strategies(
    samples: Sequence[SampleModels], spared: Collection[str], size: int, backend: Backend, run: Run
) -> Iterator[Found]:
    """The minimal ones among the strategies that work in the most samples, by increasing size."""
    # What forcing a node does must be known in every sample, or it could do harm unseen.
    nodes = frozenset.intersection(*(one.inputs.nodes for one in samples)).difference(spared)
    ensembles = [one.ensemble for one in samples]
    helpful = {(real_node(n), s) for e in ensembles for n, s in upstream(e.having, e.scenarios)}
    options = interchangeable((fact for fact in helpful if fact[0] in nodes), ensembles)
    refinement = _Refinement(samples, StrategyProgram(options, size, len(samples)), backend, run)
    for needed in range(len(samples), 0, -1):
        found = None
        for found in refinement.strategies(needed):
            for same in product(*(options[fact] for fact in found.forced)):
                run.check()
                yield Found(tuple(sorted(same)), found.samples)
        if found:
            return


@dataclass
class _Refinement:
    samples: Sequence[SampleModels]
    program: StrategyProgram
    backend: Backend
    run: Run

    def __post_init__(self) -> None:
        self._counterexamples: list[set[tuple[int, int]]] = [set() for _ in self.samples]

    def strategies(self, needed: int) -> Iterator[Found]:
        """The minimal strategies that work in at least so many samples."""
        program, samples = self.program, self.samples
        while True:
            search = Search(self.backend, program.build(needed), self.run)
            seen = list(map(SampleModels.among, samples, self._counterexamples))
            for strategy in map(program.strategy, search.optima()):
                failures = [sample.failures(strategy) for sample in samples]
                working = tuple(at for at, failed in enumerate(failures) if not failed)
                if len(working) < needed:
                    self._learn(strategy, failures, needed)
                    break
                if smaller(strategy, seen, needed) is not None:
                    name = self.backend.name
                    raise CheckError(f"backend {name} is wrong: {dict(strategy)} is not minimal")
                yield Found(strategy, working)
                if not strategy:
                    return
                program.exclude(strategy)
            if search.best is None:
                return

    def _learn(
        self, strategy: Collection[Fact], failures: Sequence[set[tuple[int, int]]], needed: int
    ) -> None:
        """Show the solver where its answer fails."""
        if sum(map(set.isdisjoint, failures, self._counterexamples)) < needed:
            raise CheckError(f"backend {self.backend.name}: {dict(strategy)} fails when simulated")
        for at, (sample, known) in enumerate(zip(self.samples, self._counterexamples, strict=True)):
            circuits, scenarios = sample.inputs.circuits, sample.inputs.scenarios
            for model, number in sorted(failures[at] - known):
                gates = dict.fromkeys(
                    gate for chosen in members(model) for gate in circuits[chosen]
                )
                self.program.require(list(gates), scenarios[number], at)
            known |= failures[at]
