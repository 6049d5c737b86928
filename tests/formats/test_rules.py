"""Networks that come as Boolean rules: .bnet and SBML-qual."""

import pytest

from logicfit import InputError, read_network


@pytest.fixture
def read(tmp_path):
    def run(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        network = read_network(tmp_path / name)
        edges = [f"{a}{'>' if sign > 0 else '|'}{b}" for a, sign, b in network.edges]
        return " ".join([*edges, *map(str, network.gates)])

    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("targets, factors\n# note\nc, a & !b\na, a\nb, 0\n", "a>c b|c c<-a+!b"),
        ("d, a | b & c", "a>d b>d c>d d<-b+c"),
        ("d, (a || b) && !!c", "a>d b>d c>d d<-a+c d<-b+c"),
        ("c, !(a & !b)", "a|c b>c"),
        ("c, NOT (a OR b) AND 1", "a|c b|c c<-!a+!b"),
        ("b, a & b", "a>b b>b"),
        ("c, a, 0.4\nc, !b, 0.6", "a>c b|c"),
    ],
)
def test_a_bnet_rule_gives_edges_and_gates(read, text, expected):
    assert read("n.bnet", text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b, a\nc <- a", "line 2: expected a target, a comma and a rule"),
        ("c, a b", "expected & or | before 'b'"),
        ("c, (a & b", "bracket is left open"),
        ("c, a &", "found the end"),
        ("c, maj(a, b, d)", r"'maj\(' is of BoolNet's extended"),
        ("c, a[-1]", r"'\[-1\]' is of BoolNet's extended"),
        ("c, a ^ b", r"before '\^'"),
        ("c, " + "(" * 20_000, "nested too deeply"),
        ("c, " + "&".join(f"(a{i}|b{i})" for i in range(40)), "limit of 10,000 AND terms"),
    ],
)
def test_a_faulty_bnet_rule_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read("n.bnet", text)


def sbml(math, default=0, a='q:id="a"'):
    term = f'<q:functionTerm q:resultLevel="{1 - default}"><math>{math}</math></q:functionTerm>'
    return f"""<?xml version="1.0"?>
    <sbml xmlns="urn:core" xmlns:q="urn:qual"><model>
      <q:qualitativeSpecies {a}/><q:qualitativeSpecies q:id="b"/><q:qualitativeSpecies q:id="c"/>
      <q:transition q:id="t">
        <q:input q:id="theta" q:thresholdLevel="1" q:qualitativeSpecies="a" q:sign="positive"/>
        <q:input q:qualitativeSpecies="b" q:sign="dual"/>
        <q:output q:qualitativeSpecies="c"/>
        <q:defaultTerm q:resultLevel="{default}"/>{term if math else ""}
      </q:transition>
    </model></sbml>"""


def apply(operator, *operands):
    return f"<apply><{operator}/>{''.join(operands)}</apply>"


A = apply("geq", "<ci> a </ci>", "<ci> theta </ci>")
NOT_B = apply("eq", "<cn>0</cn>", "<ci>b</ci>")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (sbml(apply("and", A, NOT_B)), "a>c b|c c<-a+!b"),
        (sbml(apply("and", A, NOT_B), default=1), "a|c b>c"),
        (sbml(apply("implies", A, apply("not", NOT_B))), "a|c b>c"),
        (sbml(apply("xor", A, NOT_B)), "a|c a>c b|c b>c c<-!a+!b c<-a+b"),
        (sbml(""), "a>c b|c b>c"),
        (sbml(A, a='q:id="a" q:maxLevel="2"'), "a>c b|c b>c"),
        (sbml(A.replace("geq", "gt")), "a>c b|c b>c"),
        (sbml(A.replace("geq", "gt"), a='q:id="a" q:maxLevel="1"'), ""),
        (sbml(f"<apply>{A}</apply>"), "a>c"),
        (sbml("<apply></apply>"), "a>c b|c b>c"),
        (sbml(A, a='q:id="a" q:name="NF-kB"'), "NF-kB>c"),
        (sbml(A, a='q:id="a" q:name="b"'), "a>c"),
    ],
)
def test_an_sbml_transition_gives_edges_and_gates(read, text, expected):
    assert read("n.sbml", text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sbml(A)[:-20], "not well-formed XML"),
        ("<sbml><model><species id='a'/></model></sbml>", "not SBML-qual"),
        (sbml(A, a='q:id="z"'), "transition t: the input 'a' is not among the species"),
        (sbml(apply("plus", A, A)), "<plus>"),
        (sbml(apply("eq", "<ci>a</ci>", "<ci>b</ci>")), "must compare a species with a level"),
        (sbml("").replace("dual", "unknown"), "b has neither a sign nor"),
    ],
)
def test_faulty_sbml_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read("n.xml", text)


def test_a_long_chain_of_brackets_reads_as_a_flat_rule(read):
    assert read("n.bnet", "c, " + "(" * 2000 + "a" + " | !b)" * 2000) == "a>c b|c"
    assert read("n.sbml", sbml("<apply><or/>" * 2000 + A + f"{NOT_B}</apply>" * 2000)) == "a>c b|c"


@pytest.mark.parametrize(
    "text",
    [
        "targets, factors\nc, a & !b\n",
        "a, a\nc, a & !b\n",
        "a = b = True\nc = Random\n1: c *= a and not b\n",
        sbml(apply("and", A, NOT_B)),
    ],
)
def test_rules_are_recognized_under_any_suffix(read, text):
    assert read("n.txt", text) == "a>c b|c c<-a+!b"


def test_maboss_rules_are_refused_as_rules(read):
    with pytest.raises(InputError, match="MaBoSS rules"):
        read("n.txt", "node c\n{\n logic = a AND NOT b;\n}\n")


def test_rules_with_an_equals_sign_are_known_under_any_suffix(read):
    assert read("rules.txt", "d = c\nc = a AND NOT b\n") == "a>c b|c c>d c<-a+!b"
