from itertools import permutations
from random import Random
from statistics import fmean

import pytest
from benchmarks.cohorts import trial
from cohorts import follows_a, follows_b, write_cohort

from logicfit import InputError
from logicfit.workflows.cohort.cohort import cohort
from logicfit.workflows.cohort.groups import read_groups
from logicfit.workflows.cohort.permutation import permutation_test


def explained(column, labels):
    means = {g: fmean(v for v, h in zip(column, labels, strict=True) if h == g) for g in labels}
    total = sum((value - fmean(column)) ** 2 for value in column)
    return round(sum((means[g] - fmean(column)) ** 2 for g in labels) / total, 9) if total else 0


@pytest.mark.parametrize("labels", ["aaabbbb", "aabbcc", "abbbb"])
def test_p_values_are_those_of_the_step_down_definition(labels):
    random = Random(labels)
    columns = [[random.choice([0, 0.5, 1, g == "a"]) for g in labels] for _ in range(6)]
    columns += [[0.5] * len(labels), [g == "a" for g in labels]]
    every = [
        [explained(column, other) for column in columns] for other in set(permutations(labels))
    ]
    seen = [explained(column, labels) for column in columns]

    def step(level):
        weaker = [at for at, value in enumerate(seen) if value <= level]
        return fmean(max(row[at] for at in weaker) >= level for row in every)

    sizes = [labels.count(group) for group in sorted(set(labels))]
    found = permutation_test(list(zip(*columns, strict=True)), sizes, 1000, 0)
    alone = [fmean(row[at] >= value for row in every) for at, value in enumerate(seen)]
    assert found.exact and found.alone == pytest.approx(alone)
    assert found.corrected == pytest.approx([max(step(v) for v in seen if v >= s) for s in seen])


def test_random_permutations_keep_the_level_over_many_edges():
    random, runs, reported = Random(1), 400, 0
    for seed in range(runs):
        values = [[random.random() for _ in range(20)] for _ in range(14)]
        reported += min(permutation_test(values, [6, 8], 100, seed).corrected) <= 0.05
    # The rate is 5% at most, so this is two standard errors above it.
    assert 0 < reported <= 0.072 * runs


def test_a_planted_difference_is_found_and_none_is_invented():
    assert [trial(3, planted, size=8, nodes=10, noise=0.2) for planted in (0, 1)] == [False, True]


def test_one_sample_on_each_side_gets_a_bootstrap_confidence(tmp_path):
    files = write_cohort(tmp_path, {"p": follows_a, "q": follows_b, "twin": follows_a})
    found = cohort(*files, groups={"p": "u", "q": "v"}, one=True, jobs=1).comparison
    tests = {str(test.edge): test for test in found.edges}
    assert found.replicates == 100 and not found.testable
    assert tests["b->x"].higher == "v" and 0.6 < tests["b->x"].confidence < 1
    same = cohort(*files, groups={"p": "u", "twin": "v"}, bootstrap=5, one=True, jobs=1).comparison
    assert {test.confidence for test in same.edges} == {None}


@pytest.mark.parametrize(
    "text",
    [
        "sample,group\np,u\nq,v\nr,NA\n",
        "p\tu\nq\tv\n",
        "\ufeffGroup;Cell line\r\nu;p\r\nv ; q\r\n;r\r\n",
        "age,Donor,group\n40,p,u\n50,q,v\n",
        "Study,MS,2017\n\nsample,group\np,u\nq,v\n",
        "line,diagnosis\np,u\nq,v\n",
    ],
)
def test_groups_are_read_as_people_write_them(tmp_path, text):
    (tmp_path / "groups.csv").write_text(text, encoding="utf-8")
    assert read_groups(tmp_path / "groups.csv", list("pqr")) == {"u": ["p"], "v": ["q"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,group\np,u\nQ,v\n", "line 3: the data has no sample 'Q' .nearest: q"),
        ("sample,group\np,u\nq,v\x1b\n", "unprintable"),
        ("sample,group\np,u\nq,v\np,v\n", "p is in both u and v"),
        ("sample,group\np,u\nq,u\n", "two groups"),
        ("sample,group\np,Ill\nq,ill\nr,well\n", "differ only in case"),
        ("sample,age,sex\np,1,f\nq,2,m\n", "one headed group"),
    ],
)
def test_a_doubtful_table_of_groups_is_refused(tmp_path, text, cause):
    (tmp_path / "groups.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_groups(tmp_path / "groups.csv", list("pqr"))
