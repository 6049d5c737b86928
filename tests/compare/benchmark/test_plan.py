import pytest

from logicfit import InputError
from logicfit_compare import generate
from logicfit_compare.benchmark.plan import read_plan
from logicfit_compare.benchmark.runs import tasks

SMALL = {"small": {"generate": {"nodes": 6}}}


def plan(**content):
    return read_plan({"instances": SMALL, "solvers": {"asp": {}}, **content})


def test_lists_and_ranges_in_generate_give_an_instance_for_each_combination():
    read = plan(
        instances={"net": {"generate": {"nodes": [6, 8], "seed": {"from": 1, "to": 2}}}},
        seeds={"from": 3, "to": 5},
    )
    assert list(read.instances) == [f"net nodes={n} seed={s}" for n in (6, 8) for s in (1, 2)]
    made = generate(nodes=8, seed=1)
    assert read.instances["net nodes=8 seed=1"] == (made.network, made.dataset)
    assert read.seeds == (3, 4, 5)


def test_a_list_of_times_is_one_time_course():
    read = plan(instances={"net": {"generate": {"nodes": 6, "times": [10, 30], "treatments": 1}}})
    assert read.instances["net"][1].setup.times == (10, 30)


def test_a_pattern_gives_an_instance_for_each_match_with_the_entrys_settings(tmp_path):
    root = tmp_path / "odd [1]"
    for seed, name in enumerate(["b-2", "b-1", "c[1]"]):
        generate(nodes=6, seed=seed).save(root / name)
    (root / "b-notes").mkdir()
    (root / "plan.toml").write_text(
        "[solvers]\nasp = {}\n[settings]\nlength = 3\nsize = 1\n[instances]\n"
        "b = { folder = 'b-*', settings = { length = 2 } }\nc = 'c[1]'\n"
        "d = { network = 'b-1/pkn.sif', data = 'b-[1]/*a.csv' }\n"
    )
    asked = {task.row.instance: task.settings for task in tasks(read_plan(root / "plan.toml"))}
    lengths = {"b b-1": 2, "b b-2": 2, "c": 3, "d b-1/data.csv": 3}
    assert asked == {name: {"length": length, "size": 1} for name, length in lengths.items()}


def test_lists_in_options_and_formulation_give_a_solver_for_each_combination():
    entry = {"options": {"solver": ["cbc", "highs"]}, "formulation": {"differences": ["on", "off"]}}
    read = plan(solvers={"ilp": entry}, settings={"formulation": {"rules": "gates"}})
    found = {t.row.solver: (t.solver.options, t.settings["formulation"]) for t in tasks(read)}
    assert found == {
        f"ilp solver={s} differences={d}": ({"solver": s}, {"rules": "gates", "differences": d})
        for s in ("cbc", "highs")
        for d in ("on", "off")
    }


def test_whatever_changes_a_run_changes_its_key():
    changes = [
        {},
        {"solvers": {"asp": {"presolve": False}}},
        {"solvers": {"asp": {"local_search": True}}},
        {"solvers": {"asp": {"formulation": {"differences": "off"}}}},
        {"settings": {"connected": False}},
        {"instances": {"small": SMALL["small"] | {"settings": {"length": 1}}}},
        {"time_limit": 5},
    ]
    keys = [key for change in changes for key in next(tasks(plan(**change))).keys]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"instances": {"a": "nowhere-*"}}, "matches no folder with a pkn.sif"),
        ({"instances": {"a": {"generate": {"seed": []}}}}, "seed is empty"),
        ({"seeds": {"first": 1}}, "a range for seeds is written"),
        ({"seeds": {"from": 0, "to": 10**12}}, "more than 10,000"),
        ({"instances": {"a": {"generate": {"seed": [1] * 2, "nodes": 4}}}}, "comes up twice"),
        ({"instances": {"a": {"generate": {"seed": [1] * 200, "nodes": [4] * 200}}}}, "40,000"),
        ({"solvers": {"asp": {"formulation": {"rules": "none"}}}}, "solver asp: rules must be"),
        ({"instances": {"a": {"generate": {}, "settings": {"lenght": 2}}}}, "nearest: length"),
        (
            {
                "instances": {"a": {"generate": {}, "settings": {"length": 2}}},
                "settings": {"short": {"length": 1}, "any": {}},
            },
            "fix length, which the named sets of settings vary",
        ),
    ],
)
def test_a_faulty_grid_or_pattern_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        plan(**content)
