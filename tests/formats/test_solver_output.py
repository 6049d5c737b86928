import pytest

from logicfit import InputError
from logicfit.formats.solver_output import Output, read_ilp_solution


def read(text, variables=4):
    output = Output(variables)
    for line in text.split("/"):
        output.read(line)
    return output


@pytest.mark.parametrize(
    "text",
    [
        "v 1001",
        "v 10/v 01",
        "v 1 0 0 1",
        "v 1 -2 -3 4",
        "v 1 -2/c between/v -3 4 0",
        "v 1/v -2/v -3/v 4/v 0",
        "v x1 -x2 ~x3 x4",
        "v -x3 x4/v x1 -x2",
        "o 9/v 1111/o 7/v 1001/s OPTIMUM FOUND",
        "v 1 2 3 4/v 1 -2 -3 4",
        "v 1 -2 -3 4 0/o 5/v -1 2",
        "\tv  1001 \r",
    ],
)
def test_each_form_of_v_line_gives_the_last_whole_assignment(text):
    assert read(text).solution == {1, 4}


@pytest.mark.parametrize(
    ("text", "status", "cost"),
    [
        ("o 12/o 7/s OPTIMUM FOUND", "optimal", 7),
        ("s SATISFIABLE/o -3", "feasible", -3),
        ("s UNSATISFIABLE", "infeasible", None),
        (f"o {2**62 + 1}.0/s UNKNOWN", "unknown", 2**62 + 1),
        ("c s OPTIMUM FOUND/solving/o/s UNSUPPORTED", "unknown", None),
    ],
)
def test_the_status_and_the_last_cost_are_read(text, status, cost):
    assert (read(text).status, read(text).cost, read(text).solution) == (status, cost, None)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Optimal - objective value 7.0/  0 x0 1 5/  1 x1 1 0/  4 x4 0.9999999 2", "optimal"),
        ("# Objective value = 7/x0 1/x1 1/x2 -0/x3 1e-09/x4 1", "feasible"),
        (
            "solution status: optimal solution found/x0 1 (obj:5)/x1 1 (obj:0)/x4 1 (obj:2)",
            "optimal",
        ),
    ],
)
def test_an_ilp_solvers_file_gives_the_true_variables(text, status):
    output = read_ilp_solution(text.split("/"), 9)
    assert (output.status, output.solution) == (status, {0, 1, 4})


def test_a_value_that_is_not_boolean_is_named():
    with pytest.raises(InputError, match="'y2', which is no literal"):
        read("v x1 y2")
    with pytest.raises(InputError, match=r"x1 is 0\.5"):
        read_ilp_solution(["x1 0.5"], 1)
