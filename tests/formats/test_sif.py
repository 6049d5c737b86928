import pandas as pd
import pytest

from logicfit import InputError, Network, read_network

EXPECTED = Network([("a", 1, "b"), ("a", 1, "c"), ("c", -1, "b")])


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "pkn.sif").write_bytes(text.encode())
        return read_network(tmp_path / "pkn.sif")

    return run


@pytest.mark.parametrize(
    "text",
    [
        "a\t1\tb\na\t1\tc\nc\t-1\tb\n",
        "\ufeffa 1 b c\r\n\r\n  c   -1\tb \r\na 1 b",
        "a\tactivates\tb\tc\t\rc\tInhibits\tb\t\t\r",
        "# from the review\na +1 b c # both\nc \N{MINUS SIGN}1 b\n",
        '"a",1,"b"\na, 1, c\n,,\nc,-1,b\n',
        "Edges from a to c\nfrom to sign\na b 1\na c 1\nc b -1\n",
        "Source;Target;Sign;PMID\na;b;1;17\na;c;1;\nc;b;-1;18\n",
    ],
)
def test_each_form_gives_the_same_network(read, text):
    assert read(text) == EXPECTED


def test_names_keep_their_case_their_spaces_and_their_commas(read):
    network = read("TNF alpha\t1\tNF-kB\nPI(3,4,5)P3 1 nf-kb\nlone\n")
    assert network.nodes == ("NF-kB", "PI(3,4,5)P3", "TNF alpha", "lone", "nf-kb")


def test_a_name_is_one_node_however_its_accents_and_spaces_were_typed(read):
    network = read("caf\xe9 1 b\ncafe\u0301 1 c\nTNF\xa0a\t1\tb\nTNF a\t1\tc\n")
    assert network.nodes == ("TNF a", "b", "c", "caf\xe9")


def test_an_and_node_gives_edges_and_a_gate_for_each_target(read):
    network = read("a 1 and1\nb -1 and1\nand1 1 c d\n")
    assert network.edges == (("a", 1, "c"), ("a", 1, "d"), ("b", -1, "c"), ("b", -1, "d"))
    assert list(map(str, network.gates)) == ["c<-a+!b", "d<-a+!b"]


def test_an_and_node_that_inhibits_gives_the_negated_edges(read):
    assert read("a 1 AND7\nb -1 AND7\nAND7 -1 c\n") == Network([("a", -1, "c"), ("b", 1, "c")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "there are no edges"),
        ("a 1 b\n\na pp b\n", "line 3: 'pp' is not a sign"),
        ("a 0 b\n", "'0' is not a sign"),
        ("a 1\n", "line 1: expected a source, a sign and a target"),
        ("a,b\n", "line 1: expected a source, a sign and a target"),
        ("a\t1\tb\t0.8\n", "'0.8' stands among the targets"),
        ("a 1 b c -1 d\n", "'-1' stands among the targets"),
        ("a\t1\tb c\nb\t1\tc\n", "line 1: 'b c' could be one target or several"),
        ("source,sign,target,ref\na,1,,17\n", "line 2: '' cannot name a node"),
        ("a 1 b\u200b\n", "cannot name a node"),
        ("a 1 and1\n", "and1 has no target"),
        ("and1 1 a\n", "and1 has no input"),
        ("a 1 and1\nand1 1 and2\nand2 1 b\n", "line 2: the AND node and1 feeds another"),
        ("TR:a,DA:b,DV:b\n1,0,1\n", "looks like MIDAS data"),
    ],
)
def test_a_faulty_line_is_refused_by_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_triples_frames_and_workbooks_give_the_same_network(tmp_path):
    frame = pd.DataFrame(EXPECTED.edges, columns=["source", "sign", "target"])
    frame.to_excel(tmp_path / "pkn.xlsx", index=False)
    assert read_network(iter(EXPECTED.edges)) == EXPECTED
    assert read_network(pd.DataFrame(list(map(tuple, EXPECTED.edges)))) == EXPECTED
    assert read_network(frame[["target", "source", "sign"]]) == EXPECTED
    assert read_network(tmp_path / "pkn.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (pd.DataFrame([["b", 1, "c"]], columns=["a", "1", "b"]), "header=None"),
        ([("a", 1, "b"), ("a", "b")], "edge 2"),
        ([("a", 2, "b")], "edge 1: '2' is not a sign"),
        (Network([("a", 0, "b")]), "sign 0"),
        (7, "not int"),
    ],
)
def test_faulty_objects_are_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_network(source)
