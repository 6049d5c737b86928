"""Whatever is done to a file, it is read or refused with a message: never a traceback."""

import io
import random

import openpyxl
import pytest

from logicfit import InputError, check, normalize, read_network
from logicfit.formats.common.reading import File

RUNS = 1000
NETWORK = [("EGF", 1, "MEK"), ("MEK", 1, "ERK"), ("Gli", -1, "p38")]
MIDAS = b"""ID:well,TR:A:CellLine,TR:EGF,TR:Gli:Stimuli,TR:MEKi,DA:ERK,DA:ALL,DV:ERK,DV:p38
a,1,0,0,0,0,0,0.1,0.2
b,1,1,,0,30,30,0.9,NA
d,1,0,0,0,30,30,0.2,0.3
c,1,1,1,1,30,30,"0,5",1
"""
TIDY = b"""sample,treatment,time,readout,value
A,none,0,ERK,0.1
A,EGF+MEKi,30,ERK,0.9
A,EGF,60,p38,NA
A,Gli,60,p38,1
"""
SBML = b"""<sbml><qualitativeSpecies id="a" name="A"/><qualitativeSpecies id="b" maxLevel="1"/>
<transition><input id="t" qualitativeSpecies="a" sign="dual"/><output qualitativeSpecies="b"/>
<functionTerm resultLevel="1"><math><apply><not/><apply><geq/><ci>a</ci><ci>t</ci></apply></apply>
</math></functionTerm></transition></sbml>"""
PIECES = [
    *(bytes([byte]) for byte in b",;\t \n\r\"'#:.-+01i!&|()<>/\x00\xff"),
    *b"NA 1e999 1e308 1e-320 -0 1,234 and1 TR: DA: DV: :CellLine \xc2\xb2 \xd9\xa3".split(),
]


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in ["TR:EGF", "DA:ERK", "DV:ERK"], [1, 30, 0.5]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def mutated(content, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(content) + 1), rng.randrange(len(content) + 1)
        piece = rng.choice([rng.choice(PIECES), content[other : other + rng.randint(0, 30)]])
        content = content[:at] + piece + content[at + rng.choice([0, 1, 2, len(piece)]) :]
    return content


@pytest.mark.parametrize(
    ("name", "content", "read"),
    [
        ("a.csv", MIDAS, lambda file: str(check(NETWORK, file))),
        ("b.csv", MIDAS, normalize),
        ("c.csv", MIDAS, lambda file: normalize(file, baseline="control")),
        ("t.csv", TIDY, lambda file: str(check(NETWORK, file, "all"))),
        ("d.xlsx", workbook(), lambda file: check(NETWORK, file)),
        ("e.sif", b'a 1 b c\n"x y"\t-1\tand1\nb,activates,and1\nand1 1 d\n', read_network),
        ("f.sif", b"source;target;sign;cost\na;b;1;2\nb;c;-1;0,5\n", read_network),
        ("g.bnet", b"targets, factors\nc, !(a | b) & d\nd, 1\n", read_network),
        ("h.sbml", SBML, read_network),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_a_damaged_file_is_read_or_refused_by_name(name, content, read):
    read(File(name, content))
    rng = random.Random(name)
    for _ in range(RUNS):
        try:
            read(File(name, mutated(content, rng)))
        except InputError as error:
            assert name in str(error)
