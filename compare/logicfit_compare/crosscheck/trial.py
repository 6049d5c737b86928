"""Deciding which answers to a learning problem are wrong.

No solver is trusted and no vote is taken. A model is scored again from the definitions, and then
counts against whoever gave it wrongly, or whoever claimed that there is no such model.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations
from math import isclose

from logicfit import Model
from logicfit.testing.checks import claimed_score
from logicfit.testing.definitions import Judge, Score
from logicfit_compare.crosscheck.answers import Answer
from logicfit_compare.crosscheck.entrants import ORACLE, Contest


@dataclass(eq=False)
class Side:
    """The backends that gave one answer."""

    answer: Answer
    labels: list[str]
    sound: bool = field(default=True, init=False)

    @property
    def name(self) -> str:
        return " and ".join(self.labels)


@dataclass
class Trial:
    """Records in a contest each fault that the answers show."""

    contest: Contest
    judge: Judge

    def examine(self, sides: list[Side]) -> None:
        for side in sides:
            if family := side.answer.family:
                for model in dict.fromkeys((family[0], family[-1])):
                    self._admits(side, model)
        found = {side: side.answer.family[0] for side in sides if side.sound and side.answer.family}
        if found:
            self._check_claims(sides, found)
        self._check_against_oracle([side for side in sides if side.sound])

    def _check_claims(self, sides: list[Side], found: dict[Side, Model]) -> None:
        """Hold each side's optimum, bound and family against the best models that were found."""
        ranks = {side: self.judge.rank(claimed_score(model)) for side, model in found.items()}
        finder = min(found, key=ranks.__getitem__)
        best = found[finder]
        better = f"{finder.name} found a model with {claimed_score(best)}"
        for side in sides:
            if side.answer.proved and not side.answer.family:
                claim = "it claimed that no model meets the demands"
                self._blame(side, "false-infeasible", f"{claim}, but {better}", best)
            elif side.answer.proved and side in found and ranks[side] > ranks[finder]:
                claim = f"it claimed that {claimed_score(found[side])} is optimal"
                self._blame(side, "false-optimum", f"{claim}, but {better}", best)
            elif side.sound and side.answer.bound > ranks[finder][0]:
                objective = "error with its penalty" if self.judge.settings.penalty else "error"
                claim = f"it claimed that no {objective} is below {side.answer.bound}"
                self._blame(side, "false-bound", f"{claim}, but {better}", best)
        most = self.judge.limits(claimed_score(best))
        proved = [side for side in found if side.sound and side.answer.proved]
        for side in proved:
            self._admits(side, side.answer.family[-1], most)
        for side, other in permutations(proved, 2):
            if other.answer.family.complete:
                self._confront(side, other, most)
        self._check_behaviors([s for s in proved if s.sound and s.answer.family.complete])

    def _confront(self, side: Side, other: Side, most: Score) -> None:
        """Look for a model that one side has and the other, which claims to have all, lacks."""
        model = side.answer.beyond(other.answer)
        if model is None or not self._admits(side, model, most):
            return
        score = self.judge.score(model.gates)
        if side.answer.repeats(model):
            self._blame(side, "invalid", f"it listed a model with {score} twice", model)
        else:
            reason = f"it claimed a complete family, but lacks a model with {score}"
            self._blame(other, "lost", f"{reason} that {side.name} found", model)

    def _admits(self, side: Side, model: Model, most: Score | None = None) -> bool:
        """Whether a side's model is what the side says. If not, the side is blamed."""
        if complaint := self._complaint(model, most):
            self._blame(side, "invalid", complaint, model)
        return not complaint

    def _complaint(self, model: Model, most: Score | None) -> str | None:
        if flaw := self.judge.flaw(model.gates):
            return f"it gave gates that are no model: {flaw}"
        score = self.judge.score(model.gates)
        if model.error is not None and score != claimed_score(model):
            return f"it gave {claimed_score(model)} for a model with {score}"
        if model.mse is not None and not isclose(model.mse, mse := self.judge.mse(model.gates)):
            return f"it gave mse {model.mse} for a model with mse {float(mse)}"
        if most and (score.error > most.error or score.size > most.size):
            return f"it gave a model with {score}, but the family ends at {most}"
        return None

    def _check_behaviors(self, sides: list[Side]) -> None:
        """These have the same models. Truth tables settle a difference in their behaviors."""
        counted = {s: s.answer.behaviors for s in sides if s.answer.behaviors is not None}
        if len({tuple(counts) for counts in counted.values()}) > 1:
            tables = Counter(self.judge.behavior(m.gates) for m in sides[0].answer.family)
            for side, counts in counted.items():
                if counts != (right := sorted(tables.values())):
                    reason = f"its behaviors have {counts} models, but truth tables give {right}"
                    self._blame(side, "behaviors", reason, None)

    def _check_against_oracle(self, sides: list[Side]) -> None:
        """No single model shows these claims to be wrong, so it takes brute force."""
        for truth in (side.answer for side in sides if ORACLE in side.labels):
            for side in (side for side in sides if not side.answer.stopped):
                if side.answer.lean not in (None, truth.lean):
                    reason = (
                        f"it counted {side.answer.lean} lean models, and there are {truth.lean}"
                    )
                    self._blame(side, "lean", reason, None)
                for conflict in side.answer.conflicts - truth.conflicts:
                    reason = f"{' and '.join(sorted(conflict))} is not a smallest conflict"
                    self._blame(side, "conflict", reason, None)

    def _blame(self, side: Side, kind: str, reason: str, witness: Model | None) -> None:
        side.sound = False
        for label in side.labels:
            self.contest.blame(label, kind, reason, witness)
