import subprocess
import sys
import time
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from ortools.sat.python import cp_model_helper as sat

from logicfit import Program, Run, Stopped, Sum
from logicfit.compiling.program import Definition
from logicfit.solving.backend import start_run
from logicfit.solving.checking import checked
from logicfit.solving.search import Search
from logicfit.testing.programs import hard_program
from logicfit_backends.cpsat import CpSat


def hard_cover():
    """A vertex cover: solutions come at once, and a proof takes far too long."""
    random, vertices = Random(0), range(1, 401)
    edges = tuple(pair for pair in combinations(vertices, 2) if random.random() < 0.05)
    cost = Sum(tuple((random.randint(1, 50), vertex) for vertex in vertices))
    return Program(len(vertices), clauses=edges, objectives=(cost,))


def altered(monkeypatch, alter):
    """Have `alter` see the solver and its parameters before each solve."""

    class Solver(sat.SolveWrapper):
        def set_parameters(self, parameters):
            self.parameters = parameters

        def solve(self, model):
            alter(self, self.parameters)
            super().set_parameters(self.parameters)
            return super().solve(model)

    monkeypatch.setattr(sat, "SolveWrapper", Solver)


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_listing_is_exact_with_an_objective_hidden_variables_and_any_workers(threads):
    either = Definition(5, "or", (1, 2, 3))
    program = Program(5, (either,), ((5,),), objectives=(Sum(((1, 4),)),), shown=(1, 2))
    for ability in CpSat().enumerate, CpSat().optima:
        listed = ability(program, Run(threads=threads))
        assert sorted(sorted(solution & {1, 2}) for solution in listed) == [[], [1], [1, 2], [2]]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_keeps_true_solutions_and_a_bound(threads):
    program, found, bounds = hard_cover(), [], [0]

    def tick():
        if found and bounds[-1]:
            raise Stopped

    run = replace(start_run(60, threads), found=found.append, bound=bounds.append, tick=tick)
    with pytest.raises(Stopped):
        CpSat().optimize(program, run)
    assert 0 < bounds[-1] < min(program.values(checked(program, s))[0] for s in found)


def test_a_feasible_status_is_no_proof():
    found = []
    with pytest.raises(Stopped):
        CpSat("stop_after_first_solution=true").optimize(hard_cover(), Run(found=found.append))
    assert found


def test_an_unknown_status_does_not_end_a_list_and_the_conflicts_are_counted():
    with pytest.raises(Stopped):
        list(CpSat({"max_number_of_conflicts": 50}).enumerate(hard_program(), run := Run()))
    assert run.statistics["conflicts"] >= 50


def test_two_workers_include_a_core_guided_one(monkeypatch):
    log = []

    def listen(solver, parameters):
        parameters.merge_text_format("log_search_progress: true  log_to_stdout: false")
        solver.add_log_callback(log.append)

    altered(monkeypatch, listen)
    with pytest.raises(Stopped):
        CpSat().optimize(hard_cover(), start_run(0.3, threads=2))
    assert "1 full problem subsolver: [core]" in "".join(log)


def test_a_stop_before_the_solve_starts_is_not_lost(monkeypatch):
    altered(monkeypatch, lambda *_: time.sleep(0.3))
    with pytest.raises(Stopped):
        CpSat().optimize(hard_program(), start_run(0.15))


@pytest.mark.parametrize("weight", [2**47, 2**53, 2**62, 2**80])
def test_weights_that_floats_confuse_are_told_apart(weight):
    cost = Sum(((weight + 2, 1), (weight + 1, 2), (weight + 3, 3)))
    program = Program(3, clauses=((1, 2, 3),), objectives=(cost, Sum(((1, 2),))))
    assert Search(CpSat(), program, Run()).optimum() == {2}


def test_every_ctrl_c_reaches_python_and_pandas_is_not_loaded():
    script = """
import os, signal, sys, threading
from logicfit import Run
from logicfit.testing.programs import hard_program
from logicfit_backends.cpsat import CpSat
signal.signal(signal.SIGINT, signal.default_int_handler)
program = hard_program()
for _ in range(2):
    try:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        CpSat().optimize(program, Run())
    except KeyboardInterrupt:
        print("interrupted")
print("pandas" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert ran.stdout.split() == ["interrupted", "interrupted", "False"]
