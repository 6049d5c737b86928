import pytest

from logicfit import Gate, Input, InputError, Network, Setup
from logicfit.problem.candidates import candidates

NOTHING = Setup((), (), ())


def spelled(edges, setup=NOTHING, length=0, gates=()):
    return [str(gate) for gate in candidates(Network(edges, gates=gates), setup, length)]


def star(inputs):
    return Network([(f"s{number}", 1, "hub") for number in range(inputs)])


def test_no_gate_has_both_signs_of_one_source():
    edges = [("a", 1, "c"), ("a", -1, "c"), ("b", 1, "c")]
    assert spelled(edges) == ["c<-!a", "c<-a", "c<-b", "c<-!a+b", "c<-a+b"]


def test_self_loops_and_edges_into_stimuli_give_none():
    edges = [("a", 1, "b"), ("b", 1, "b"), ("b", -1, "a")]
    assert spelled(edges, Setup(("a",), (), ("b",))) == ["b<-a"]


def test_a_declared_gate_stays_whatever_the_length():
    gate = Gate("d", tuple(Input(source, 1) for source in "abc"))
    edges = [(source, 1, "d") for source in "abc"]
    assert spelled(edges, length=1, gates=(gate,)) == ["d<-a", "d<-b", "d<-c", "d<-a+b+c"]


@pytest.mark.parametrize(("inputs", "length"), [(25, 2), (2000, 1)])
def test_too_many_are_refused_with_the_node_and_a_length_that_fits(inputs, length):
    with pytest.raises(InputError, match=f"hub, which has {inputs} inputs.*--length {length} "):
        candidates(star(inputs), NOTHING)


def test_a_length_raises_the_limit():
    assert len(candidates(star(450), NOTHING, 2)) == 450 + 450 * 449 // 2 > 100_000
    with pytest.raises(InputError, match=r"limit of 1,000,000 .* --length 2 --one"):
        candidates(star(450), NOTHING, 3)


def test_a_length_brings_a_wide_node_within_the_limit():
    assert len(candidates(star(25), NOTHING, 2)) == 25 + 300
