"""Each public file is read rightly or refused by cause."""

import pytest

from logicfit import InputError, Network, check, normalize, read_inputs, read_network


@pytest.mark.parametrize(
    ("folder", "options", "shape", "candidates"),
    [
        ("paper-toy", {}, (3, 1, 2, 4), 20),
        ("rounding", {}, (1, 0, 1, 3), 1),
        ("liver", {}, (7, 7, 15, 64), 130),
        ("dream", {}, (4, 4, 7, 25), 77),
        ("egfr", {"time": 30, "cell_line": "HepG2"}, (1, 6, 11, 14), 406),
        ("toy-msb", {}, (2, 2, 4, 6), 10),
        ("toy-pb", {"time": 10}, (2, 2, 6, 10), 20),
    ],
)
def test_the_data_sets_are_read_whole(shared, folder, options, shape, candidates):
    path = shared / "data" / folder
    overview = check(path / "pkn.sif", path / "data.csv", compress="caspo", rest="never", **options)
    dataset = overview.inputs.dataset
    parts = dataset.setup.stimuli, dataset.setup.inhibitors, dataset.setup.readouts, dataset.values
    assert tuple(map(len, parts)) == shape
    assert overview.candidates == candidates


def test_the_networks_are_read_whole(shared):
    data = shared / "data"
    egfr = read_network(data / "egfr/pkn.sif")
    assert len(egfr.gates) == 98
    assert {"ERK12", "erk12"} <= set(egfr.nodes)
    assert read_network(data / "toy-pb/pkn.sbml") == read_network(data / "toy-pb/pkn.sif")
    gates = read_network(data / "toy-pb/pkn-and-gates.sif").gates
    assert list(map(str, gates)) == ["mkk4<-map3k1+map3k7", "sos<-egfr+!ph"]
    assert len(read_network(data / "forms/test_double.sif").edges) == 4
    assert len(read_network(data / "forms/PKN-test_4andgates.sif").edges) == 9


def nodes(names):
    return Network((), tuple(names.split()))


TOY = nodes("egf tnfa pi3k raf1 erk ap1 gsk3 p38 nfkb")
HPN = nodes("INH1 INH2 INH3 loLIG1 hiLIG1 loLIG2 hiLIG2" + "".join(f" AB{i}" for i in range(21)))
FILTERING = nodes("PI3Kp110 mTOR MEK TBK1 IKK PLX TAK1 EGFR EGF TNFa IGF1 TGFb HGF AKT cJun")


@pytest.mark.parametrize(
    ("name", "network", "options", "shape"),
    [
        ("test_4andgates", nodes("TGFe TGFc TGFb TNFa TGFa PI3K A"), {}, (5, 1, 1)),
        ("test_multiple_cellline", nodes("A B akt"), {"cell_line": "C2"}, (1, 1, 1)),
        ("test_no_celllines", TOY, {"time": 2}, (2, 2, 2)),
        ("test_no_time0", TOY, {"time": 2}, (2, 2, 2)),
    ],
)
def test_the_normalized_forms_are_read(shared, name, network, options, shape):
    dataset = read_inputs(
        network, shared / f"data/forms/MD-{name}.csv", rest="never", **options
    ).dataset
    assert (
        tuple(map(len, (dataset.setup.stimuli, dataset.setup.inhibitors, dataset.values))) == shape
    )


@pytest.mark.parametrize(
    ("name", "network", "shape"),
    [
        ("hpn_insilico", HPN, (4, 3, 60)),
        ("test_filtering", FILTERING, (6, 7, 2)),
        ("test_time0_to_duplicate", nodes("IFNG TNFA MP2K2 p38 creb"), (2, 2, 4)),
    ],
)
def test_the_raw_forms_are_refused_until_normalized(shared, name, network, shape):
    path = shared / f"data/forms/MD-{name}.csv"
    with pytest.raises(InputError, match="logicfit normalize"):
        read_inputs(network, path, 30)
    dataset = read_inputs(network, normalize(path), 30, rest="never").dataset
    assert (
        tuple(map(len, (dataset.setup.stimuli, dataset.setup.inhibitors, dataset.values))) == shape
    )


def test_the_invalid_files_are_refused(shared):
    data = shared / "data"
    with pytest.raises(InputError, match="'egf' starts with none of"):
        read_inputs(TOY, data / "forms/MD-test_wrong_header.csv")
    with pytest.raises(InputError, match="cannot fall below 0"):
        read_inputs(data / "hepatocyte/pkn.sif", data / "hepatocyte/normalized.csv", 30)
