"""The tests that every backend must pass, for a plugin's own pytest run."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from types import MappingProxyType

import pytest

from logicfit.solving.backend import Backend, start_run
from logicfit.solving.plugins import get_backend
from logicfit.testing.brute_force import Truth
from logicfit.testing.checks import ABILITIES, Case, assert_matches_oracle, check_own, check_search
from logicfit.testing.features import FEATURES, random_features
from logicfit.testing.instances import Instance, random_instance
from logicfit.testing.planted import planted_instance, planted_program
from logicfit.testing.programs import random_program
from logicfit.testing.stopping import check_stops

_MODELS = 500
_SECONDS = 60
_MEDIUM_SECONDS = 600
_LARGE_WEIGHTS = (10**6, 2**31, 2**53, 10**30)


class Conformance:
    """Subclass this under a name that pytest collects, and say which backend to test.

        class TestMine(Conformance):
            backend = "mine"

    Nothing is skipped. An ability that the backend lacks is tested as logicfit builds it on
    `solve`, and a `direct` backend gets learning problems in place of general Programs.

    Attributes:
        backend: An installed backend's name, or a `Backend` object that can be pickled.
        options: The options of a named backend.
        seeds: Those of the random problems that each test tries.
        medium_seeds: Those of the larger problems with planted answers.
        features: Those of `FEATURES` that the problems may have. Only a `direct` backend has a
            reason to leave some out, and it should raise `InputError` for those.
    """

    backend: str | Backend
    options: Mapping[str, object] = MappingProxyType({})
    threads: int = 1
    seeds: range = range(40)
    medium_seeds: range = range(2)
    features: Collection[str] = FEATURES

    def test_learns_the_oracles_family(self) -> None:
        for seed, solver in self._trials():
            features = random_features(seed, self.features)
            instance, truth = _solved(seed, features)
            with _about(f"random_instance({seed}, {_MODELS}, {features})"):
                for one in (False, True) if seed % 4 == 0 else (False,):
                    result = instance.learn(
                        backend=solver,
                        one=one,
                        threads=self.threads,
                        seed=seed,
                        time_limit=_SECONDS,
                    )
                    assert_matches_oracle(result, truth)

    @pytest.mark.parametrize("ability", ABILITIES)
    def test_agrees_with_brute_force(self, ability: str) -> None:
        for seed, solver in self._trials():
            check = check_own if solver.offers(ability) else check_search
            name, case = _case(seed, 9, solver.direct)
            with _about(name):
                check(solver, ability, case, start_run(_SECONDS, self.threads, seed))

    def test_is_exact_on_large_weights(self) -> None:
        for seed, solver in self._trials():
            name, case = _case(seed, _LARGE_WEIGHTS[seed % len(_LARGE_WEIGHTS)], solver.direct)
            with _about(name):
                run = start_run(_SECONDS, self.threads, seed)
                check_search(solver, ABILITIES[1 + seed % 3], case, run)

    def test_learns_a_planted_family_of_medium_size(self) -> None:
        solver = get_backend(self.backend, self.options)
        for seed in self.medium_seeds:
            instance, truth = _planted(seed)
            with _about(f"planted_instance({seed})"):
                result = instance.learn(
                    backend=solver, threads=self.threads, seed=seed, time_limit=_MEDIUM_SECONDS
                )
                assert_matches_oracle(result, truth)

    def test_solves_planted_programs_of_medium_size(self) -> None:
        """A `direct` backend takes no general Programs. Learning gives it the same difficulties."""
        solver = get_backend(self.backend, self.options)
        seeds = range(0) if solver.direct else self.medium_seeds
        for seed in seeds:
            run = start_run(_MEDIUM_SECONDS, self.threads, seed)
            with _about(f"planted_program({seed}, ties=False)"):
                program, solutions = planted_program(seed, ties=False)
                check_search(solver, "optimize", Case(program, solutions), run)
                best = min(solutions, key=program.values)
                only = Case(program.within(*solutions[best]), {best: solutions[best]})
                check_own(solver, "solve", only, run)
        # Where logicfit lists solutions by repeated calls, there is no list that could be cut.
        for ability in filter(solver.offers, ("enumerate", "optima") if seeds else ()):
            with _about("planted_program(0, ties=True)"):
                run = start_run(_MEDIUM_SECONDS, self.threads)
                check_own(solver, ability, Case(*planted_program(0, ties=True)), run)

    def test_stops_at_a_deadline_and_at_ctrl_c(self) -> None:
        check_stops(self.backend, dict(self.options), self.threads)

    def _trials(self) -> Iterator[tuple[int, Backend]]:
        """One backend object for all seeds, so that what it keeps between calls is tested too."""
        solver = get_backend(self.backend, self.options)
        return ((seed, solver) for seed in self.seeds)


_planted = cache(planted_instance)


@cache
def _solved(seed: int, features: tuple[str, ...]) -> tuple[Instance, Truth]:
    instance = random_instance(seed, _MODELS, features)
    return instance, instance.oracle()


@cache
def _case(seed: int, weight: int, direct: bool) -> tuple[str, Case]:
    if not direct:
        return f"random_program({seed}, {weight})", Case.of(random_program(seed, weight))
    small = random_instance(seed, 60)
    settings = replace(small.settings, discretization="round", factor=weight)
    name = f"random_instance({seed}, 60), rounded at factor {weight}"
    return name, Case.learning(replace(small, settings=settings), seed)


@contextmanager
def _about(problem: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note(f"The problem is logicfit.testing.{problem}")
        raise
