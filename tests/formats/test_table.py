import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from logicfit import InputError
from logicfit.formats.common.table import read_table


def read(tmp_path, content, name="table.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    table = read_table(tmp_path / name, "^DV:", "a DV: column")
    return [list(table.header), *(cells for _, cells in table.rows)]


@pytest.mark.parametrize(
    "text",
    [
        "TR:a,DV:b\n1,2\n,3\n",
        "TR:a;DV:b\r\n1;2\r\n;3",
        "TR:a\tDV:b\r1\t2\r\t3\r",
        "TR:a|DV:b\n1|2\n|3\n",
        '"TR:a"  "DV:b"\n1 2\n"" 3\n',
        '\ufeff TR:a , "DV:b"\n 1\xa0, 2\n ,3\n',
        "My plate, day 2\n\nsep=,\nTR:a,DV:b,,\n\n1,2,,\n,,,\n,3\n\n",
        "TR:a,DV:b\n1,2\nTR:a,DV:b\n,3\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [["TR:a", "DV:b"], ["1", "2"], ["", "3"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "found no header, which is a row with a DV: column"),
        ("title\n\nTR:a,DV:b\n\n1\n", "line 5: the row has 1 cell and the header has 2"),
        ("TR:a,DV:b\n1,0,5\n", "line 2: .* Decimal commas need quotes"),
        ('DV:b,ID:c\n1,"open\n2,x\n3,y\n', "line 2: .* quote left open"),
        (b"TR:\x81,DV:b\n", "not text in UTF-8"),
    ],
)
def test_a_broken_table_is_refused_by_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_rows_are_read_only_as_they_are_asked_for(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\nbroken\n")
    assert next(iter(read_table(tmp_path / "t.csv").rows)) == (2, ["1", "2"])


def test_a_long_file_is_not_loaded_for_its_first_row(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.write(b"a,b\n1,2\n")
        file.truncate(100 * 10**6)
    tracemalloc.start()
    first = next(iter(read_table(tmp_path / "t.csv").rows))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first == (2, ["1", "2"])
    assert peak < 10**7


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read_table(tmp_path / "absent.csv")


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_the_sheet_that_has_the_table(tmp_path):
    rows = [[], ["Title"], ["TR:a", "DV:b"], [1, 0.29], [], [None, "NA"]]
    table = read_table(workbook(tmp_path / "t.xlsx", notes=[["hello"]], data=rows), "^DV:")
    assert table.header == ("TR:a", "DV:b")
    assert list(table.rows) == [(4, ["1", "0.29"]), (6, ["", "NA"])]


def test_a_workbook_with_two_tables_is_refused(tmp_path):
    path = workbook(tmp_path / "t.xlsx", day1=[["DV:b"], [1]], day2=[["DV:b"], [0]])
    with pytest.raises(InputError, match="day1, day2"):
        read_table(path, "^DV:")


def test_a_stray_cell_far_out_is_refused_before_it_fills_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ100000"] = "DV:b", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="ZZ100000"):
        read_table(tmp_path / "t.xlsx")


def test_text_named_like_a_workbook_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a readable workbook"):
        read(tmp_path, "TR:a,DV:b\n", "t.xlsx")


def test_a_frame_gives_its_named_index_and_the_shortest_digits():
    frame = pd.DataFrame(
        {"a": [1, 0], "b": np.float32([0.29, np.nan]), "c": pd.array([None, 3], "Int64")}
    )
    table = read_table(frame.set_index("a"))
    assert table.header == ("a", "b", "c")
    assert [cells[:2] for _, cells in table.rows] == [["1", "0.29"], ["0", ""]]


def test_a_cell_merged_over_rows_holds_in_each_of_them(tmp_path):
    book = openpyxl.Workbook()
    for row in ["TR:a", "DV:b"], [1, 0.1], [None, 0.2], [None, 0.3]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "t.xlsx")
    assert [cells[0] for _, cells in read_table(tmp_path / "t.xlsx").rows] == ["1", "1", ""]


def test_an_error_cell_is_not_taken_for_an_empty_one(tmp_path):
    path = workbook(tmp_path / "t.xlsx", data=[["TR:a", "DV:b"], ["#REF!", "#N/A"]])
    assert list(read_table(path).rows) == [(2, ["#REF!", "#N/A"])]


def test_a_formula_that_was_never_calculated_is_not_taken_for_an_empty_cell(tmp_path):
    path = workbook(tmp_path / "t.xlsx", data=[["TR:a", "DV:b"], [1, 0.1], ["=A2", 0.2]])
    with pytest.raises(InputError, match="the cell A3 has a formula"):
        read_table(path, "^DV:")


def ods(path, *rows):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def cell(text, more=""):
    tag = "table:table-cell"
    return f'<{tag} office:value-type="string" {more}><text:p>{text}</text:p></{tag}>'


def test_merged_cells_and_formulas_of_an_ods_file_are_treated_alike(tmp_path):
    header = cell("DV:a") + cell("DV:b") + cell("TR:c")
    values = cell("0", 'table:number-columns-repeated="2"')
    merged = values + cell("1", 'table:number-rows-spanned="2"')
    path = ods(tmp_path / "t.ods", header, merged, values + "<table:covered-table-cell/>", values)
    assert [cells[2] for _, cells in read_table(path).rows] == ["1", "1", ""]
    with pytest.raises(InputError, match="row 2 and column 3 has a formula"):
        read_table(ods(path, header, values + '<table:table-cell table:formula="of:=1"/>'))
