"""What the SIF and MIDAS writers write, the readers read back."""

from decimal import Decimal

import pytest

from logicfit import Dataset, Gate, Input, InputError, Network, Setup, read_data, read_network
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.table import read_table, write_rows
from logicfit.formats.midas import write_midas
from logicfit.formats.sif import write_sif

NAMES = ["a", "Gl", "Gli", "TNF alpha", "a Gl", "A/B", "a,1,b", '5"x', "#1", "=1+1", "'@x", "GO:7"]
NAMES += ["1", "-", "inhibits", "NOCYTO", "x:Stimuli", "ALL", "source"]


@pytest.mark.parametrize("name", NAMES)
def test_a_network_survives(tmp_path, name):
    edges = [(name, 1, "y"), ("z", -1, "y"), ("y", 1, name), ("y", -1, name), ("a", 1, "Gl")]
    gate = Gate("y", (Input(name, 1), Input("z", -1)))
    costly = Network(edges, ("lone one",), (gate,), costs={edges[0]: Decimal("1.234")})
    for network in Network(edges, gates=(gate,)), Network(edges[-1:], (name,)), costly:
        write_sif(network, tmp_path / "pkn.sif")
        assert read_network(tmp_path / "pkn.sif") == network


def test_a_node_named_like_an_and_gate_is_refused(tmp_path):
    with pytest.raises(InputError, match="and1"):
        write_sif(Network([("a", 1, "and1")]), tmp_path / "pkn.sif")


@pytest.mark.parametrize("time", [Decimal("7.5"), None])
@pytest.mark.parametrize("name", NAMES)
def test_a_data_set_survives(tmp_path, name, time):
    values = ((Decimal("1E-9"), None, Decimal("0.2900")), (None, None, None))
    setup = Setup((name,), (name,), (name, "y", f"{name}i"))
    dataset = Dataset(setup, ((1, 0), (0, 1)), values, time)
    write_midas(dataset, tmp_path / "data.csv")
    assert read_data(tmp_path / "data.csv", Network((), setup.readouts)) == dataset


def test_names_stay_text_in_a_spreadsheet_and_come_back_unchanged(tmp_path):
    names = ["=A1", "+x", "-x", "@x", "'=x", "'x", "x"]
    cells = list(map(as_text, names))
    assert not any(cell[0] in "=+-@" for cell in cells)
    write_rows(cells, [cells[::-1]], tmp_path / "t.csv")
    table = read_table(tmp_path / "t.csv")
    assert (list(table.header), list(table.rows)) == (names, [(2, names[::-1])])
