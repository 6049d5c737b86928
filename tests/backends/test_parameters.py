import pytest

from logicfit import InputError, learn
from logicfit.solving.plugins import get_backend
from logicfit_compare import generate

BACKENDS = {
    "clingo": ("asp", {}),
    "cpsat": ("cpsat", {}),
    "cbc": ("ilp", {}),
    "highs": ("ilp", {"solver": "highs"}),
}


def backend(solver, parameters):
    name, options = BACKENDS[solver]
    return get_backend(name, {**options, "parameters": parameters})


@pytest.mark.parametrize(
    ("solver", "parameters"),
    [
        ("clingo", "--heuristic=Berkmin restarts=L,100 opt-usc-shrink=bin init-watches=first"),
        ("clingo", "configuration=trendy"),
        ("cpsat", {"linearization_level": 2, "optimize_with_core": False}),
        ("cbc", "gomoryCuts=root -nodeStrategy=depth"),
        ("highs", "presolve=off mip_heuristic_effort=0.3"),
    ],
)
def test_parameters_that_steer_the_search_leave_the_family_alone(solver, parameters):
    made = generate(nodes=10, noise=0.5)
    expected, result = (
        learn(made.network, made.dataset, backend=chosen, size=1, seed=1)
        for chosen in ("asp", backend(solver, parameters))
    )
    assert result.complete
    assert list(result.family.selections()) == list(expected.family.selections())


@pytest.mark.parametrize(
    ("solver", "parameters"),
    [
        *(("clingo", text) for text in ("opt-mode=ignore", "opt-mod=ignore", "models=1", "eq=3")),
        *(("clingo", text) for text in ("opt-stop=9", "supp-models=1", "enum-mode=brave")),
        *(("cpsat", text) for text in ("relative_gap_limit=0.5", "absolute_gap_limit=9")),
        ("cpsat", "enumerate_all_solutions=true"),
        *(("cbc", text) for text in ("ratioGap=0.5", "ratio=0.5", "cutoff=3", "increment=9")),
        *(("cbc", text) for text in ("seconds=1", "integerTolerance=0.4", "direction=max")),
        *(("highs", text) for text in ("mip_rel_gap=0.5", "objective_bound=3", "solver=ipm")),
        *(("highs", text) for text in ("mip_feasibility_tolerance=0.4", "solve_relaxation=true")),
    ],
)
def test_a_parameter_that_could_spoil_a_proof_is_refused(solver, parameters):
    with pytest.raises(InputError, match=f"{parameters.partition('=')[0]} cannot be passed"):
        backend(solver, parameters)


@pytest.mark.parametrize(
    ("solver", "parameters", "message"),
    [
        ("clingo", "heuristic=best", "heuristic=best"),
        ("clingo", "configuration=mine.cfg", "one of auto"),
        ("cpsat", "linearisation_level=2", "linearisation_level=2"),
        ("cpsat", "linearization_level: 2", "NAME=VALUE"),
        ("cpsat", "symmetry_level=1,relative_gap_limit:1", "NAME=VALUE"),
        ("cbc", "gomoryCuts=often", "options for gomoryCuts"),
        ("cbc", "gommoryCuts=on", "gommoryCuts"),
        ("highs", "presolve=maybe", "presolve=maybe"),
    ],
)
def test_a_mistyped_parameter_is_refused_before_the_search(solver, parameters, message):
    with pytest.raises(InputError, match=message):
        backend(solver, parameters)
