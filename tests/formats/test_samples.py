import pytest

from logicfit import InputError, read_data, read_inputs
from logicfit.formats.samples import read_samples

NETWORK = [("EGF", 1, "ERK")]
TWO = "ID:CellLine,TR:EGF,DA:ALL,DV:ERK\nA,1,0,0\nB,1,30,0.2\nA,1,30,0.9\n"
ONE = "TR:cells:CellLine,TR:EGF,DA:ALL,DV:ERK\n1,1,30,0.5\n"


@pytest.fixture
def write(tmp_path):
    def run(name, text=ONE):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return run


def test_each_sample_is_what_its_cell_line_gives(write):
    path = write("both.csv", TWO)
    samples = read_samples(NETWORK, path)
    assert list(samples) == ["A", "B"]
    for name, inputs in samples.items():
        alone = read_inputs(NETWORK, path, cell_line=name)
        assert (inputs.dataset, inputs.files, inputs.cell_line) == (
            alone.dataset,
            alone.files,
            name,
        )
    assert list(read_samples(NETWORK, path, samples=["B"])) == ["B"]


def test_samples_that_share_a_name_go_by_their_files_or_folders(write):
    paths = [write("x.csv"), write("d1/data.csv"), write("d2/data.csv"), write("both.csv", TWO)]
    assert list(read_samples(NETWORK, paths)) == ["x", "d1", "d2", "A", "B"]


def test_samples_may_be_named_in_python(write):
    data = {"one": write("x.csv"), "two": read_data(write("x.csv"), NETWORK)}
    assert list(read_samples(NETWORK, data)) == ["one", "two"]


def test_a_new_name_need_be_met_in_only_one_file(write):
    paths = [write("x.csv"), write("y.csv", ONE.replace("ERK", "pERK"))]
    samples = read_samples(NETWORK, paths, rename={"pERK": "ERK"})
    assert samples["x"].dataset == samples["y"].dataset


def test_a_faulty_cohort_is_refused_by_cause(write):
    with pytest.raises(InputError, match="given twice"):
        read_samples(NETWORK, [write("x.csv")] * 2)
    with pytest.raises(InputError, match="x has 30; y has 60"):
        read_samples(NETWORK, [write("x.csv"), write("y.csv", ONE.replace("30", "60"))])
    with pytest.raises(InputError, match=r"sample B: .*line 3"):
        read_samples(NETWORK, write("both.csv", TWO.replace("0.2", "2")))
    with pytest.raises(InputError, match="no sample C"):
        read_samples(NETWORK, write("both.csv", TWO), samples="C")
