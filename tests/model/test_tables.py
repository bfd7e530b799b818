"""Tables as people save them give the clean table, or a message that names the cause."""

import csv
import datetime
import json
import tracemalloc

import numpy as np
import openpyxl
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import nndgui
from nndgui.model.data import table as limits
from nndgui.model.data.mending import mended
from nndgui.model.data.parameters import CREDITS, TableParameter, shipped
from nndgui.model.data.reading import load_table, read_file, read_text
from nndgui.model.data.table import Table
from nndgui.model.data.writing import write_csv
from nndgui.model.parameters import plain

CLEAN = [["size", "mass", "kind"], [1.5, 1234.5, "Müller"], [-2, 12000, "grün"], [0.25, None, "Müller"], [3, 7, "grün"]]
TEXT = "size,mass,kind\n1.5,1234.5,Müller\n-2,12000,grün\n0.25,,Müller\n3,7,grün\n"
GERMAN = TEXT.replace(",", ";").replace(".", ",")
FORMS = {
    "plain": TEXT,
    "semicolons and decimal commas": GERMAN,
    "tabs": TEXT.replace(",", "\t"),
    "Windows line ends": TEXT.replace("\n", "\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "spaces around cells": TEXT.replace(",", " , "),
    "empty rows": TEXT.replace("\n", "\n,,\n\n"),
    "a title": "Samples, spring 2024\n\n" + TEXT,
    "a padded title": "Samples;;\n;;\n" + GERMAN,
    "export details": "Exported,2024-05-01\nRows,4\n\n" + TEXT,
    "group names": "measured,,\n" + TEXT,
    "a unit in each cell": "size,mass,kind\n1.5 cm,1234.5,Müller\n-2 cm,12000,grün\n0.25 cm,,Müller\n3 cm,7,grün\n",
    "units": TEXT.replace("kind\n", "kind\ncm,kg,\n"),
    "totals and a note": TEXT + "Total,13241.5,\n\nSource: own data\n",
    "runs of spaces": TEXT.replace(",,", ",?,").replace(",", "   "),
    "spaces, then a tab": TEXT.replace(",,", ",?,").replace(",M", "\tM").replace(",g", "\tg").replace(",", " "),
    "tabs that line up": TEXT.replace(",,", ",?,").replace("3,7", "3,,7").replace(",", "\t"),
    "a repeated header": TEXT.replace("0.25", "size,mass,kind\n0.25"),
    "a separator line": "sep=;\n" + GERMAN,
    "a trailing separator": TEXT.replace("\n", ",\n"),
    "a code fence": f"```csv\n{TEXT}```\n",
    "thousands commas": TEXT.replace("1234.5", '"1,234.5"').replace("12000", '"12,000"'),
    "thousands points": GERMAN.replace("1234,5", "1.234,5").replace("12000", "12.000"),
    "thousands spaces": GERMAN.replace("1234,5", "1\u00a0234,5"),
    "other minus signs": TEXT.replace("-2", "−2"),
    "accountants' negatives": TEXT.replace("-2", "(2)"),
    "per cent and currency": TEXT.replace("0.25", "25%").replace(",7,", ",$7,"),
    "words for a gap": TEXT.replace(",,", ",#N/A,"),
    "loose accents": TEXT.replace("ü", "u\u0308", 1),
    "another spelling": TEXT.replace("7,grün", "7,Grün."),
}


def cells_of(table):
    table = mended(table)
    return [table.names, *table.rows()]


def saved(tmp_path, data, name="t.csv"):
    (path := tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")
    return path


@pytest.mark.parametrize("form", FORMS)
def test_a_form_of_csv_gives_the_clean_table(form):
    assert cells_of(read_text(FORMS[form]).table) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_of_excel(tmp_path, encoding):
    assert cells_of(load_table(saved(tmp_path, GERMAN.encode(encoding)))) == CLEAN


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("T °C", "cp1252"), ("µm", "cp1252"), ("温度", "gb18030"), ("a −0.5", "utf-8"), ("Doë Fîsä", "utf-8")],
)
def test_one_word_is_enough_to_tell_chinese_from_western_text(tmp_path, name, encoding):
    assert load_table(saved(tmp_path, f"{name},y\n1,2\n3,4\n".encode(encoding))).names == [name, "y"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1.5,,\n1,2,3\n4,5,6\n7,8,9\n", 4),
        ("?,?,u\n1,2,u\n3,4,v\n5,6,u\n", 4),
        ("week,y\nweek 1,5\nweek 2,6\nweek 3,7\nweek 4,\n", 4),
        ("rating,x\ngood,5\nbad,7\ngood,9\naverage,1\n", 4),
        ("rating,x\ngood,5\nbad,7\ngood,9\naverage,7\n", 3),
        ("outlook,play\nsun,play\nrain,stay\nsun,play\n", 3),
        ("name,x\nAnn,5\nBo,7\nCy,9\n,\nPrepared by the lab,\n", 3),
    ],
)
def test_a_row_that_could_be_data_is_kept(text, rows):
    assert read_text(text).table.length == rows


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["566", "1.410", "956"], [566, 1410, 956]),
        (["2", "1.125", "3"], [2, 1.125, 3]),
        (["$11,320", "$9,840"], [11320, 9840]),
        (["11.320 €", "9.840 €"], [11320, 9840]),
        ([1, 2, 3, 4, 5, -999], [1, 2, 3, 4, 5, None]),
        ([10, 30, 50, 70, 90, 99, 99], [10, 30, 50, 70, 90, 99, 99]),
        ([-200, -200, -100, 0, 100, 200, 300], [-200, -200, -100, 0, 100, 200, 300]),
    ],
)
def test_a_column_is_read_as_a_whole(cells, values):
    assert mended(Table.of_rows([["a"], *([cell] for cell in cells)]))["a"].cells() == values


def test_hidden_rows_and_columns_are_read_only_if_asked_for(tmp_path):
    path = workbook(tmp_path, data=[[], *([None, *row] for row in CLEAN)])
    book = openpyxl.load_workbook(path)
    book["data"].row_dimensions[4].hidden = book["data"].column_dimensions["C"].hidden = True
    book.save(path)
    table = load_table(path)
    assert table.tolist() == [CLEAN[i][::2] for i in (0, 1, 3, 4)] and len(table.notes) == 2
    assert read_file(path, hidden=True).table.tolist() == CLEAN


@pytest.mark.parametrize("examples_are_columns", [False, True])
def test_the_variables_of_a_matlab_file_are_one_table(tmp_path, examples_are_columns):
    p, t = np.arange(24.0).reshape(12, 2), np.arange(12.0)[:, None] ** 2
    variables = {"t": t.T, "p": p.T} if examples_are_columns else {"t": t, "p": p}
    scipy.io.savemat(path := tmp_path / "t.mat", variables | {"rate": 0.1})
    table = load_table(path)
    assert table.tolist() == [["p1", "p2", "t"], *np.hstack([p, t]).tolist()] and "rate" in table.notes[0]
    with pytest.raises(ValueError, match="MATLAB"):
        load_table(saved(tmp_path, TEXT, "wrong.mat"))


def test_without_a_header_the_columns_are_numbered_unless_told_otherwise():
    body = TEXT.split("\n", 1)[1]
    assert read_text(body).table.tolist() == [["column 1", "column 2", "column 3"], *CLEAN[1:]]
    assert read_text(body, header=True).table.names == ["1.5", "1234.5", "Müller"]
    assert read_text("0 0 1\n0,5  1 -1\n").table.rows() == [[0, 0, 1], [0.5, 1, -1]]
    assert read_text("1\n2\noops\n4").table.rows() == [["1"], ["2"], ["oops"], ["4"]]


def test_one_column_with_decimal_commas_is_told_from_two_of_whole_numbers():
    assert read_text("y\n1,5\n−2,25\n3\n").table.rows() == [[1.5], [-2.25], [3]]
    assert read_text("0,5\n-0,25\n0,75").table.rows() == [[0.5], [-0.25], [0.75]]
    assert read_text("0,5\n1,25").table.rows() == [[0, 5], [1, 25]]


def test_a_header_of_wavelengths_is_a_header():
    rows = "".join(f"0.{i},0.2,0.1,{'ab'[i % 2]}\n" for i in range(10))
    assert read_text("400,410,420,class\n" + rows).table.names == ["400", "410", "420", "class"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT.replace("-2,12000,", "-2,"), "row 3 has 2 cells, but the header has 3"),
        (TEXT.replace("3,7,", "3,7,8,"), "row 5 has 4 cells"),
        (TEXT.replace("mass", "size"), "columns 1 and 2 are both named “size”"),
        (TEXT.replace("12000", "inf"), "row 3 of column “mass”"),
        (TEXT.replace("12000,", '12000,"'), "quotation mark in row 3"),
        ("a,b\n", "no rows of data"),
        ("", "empty"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, cause):
    with pytest.raises(ValueError, match=f"t.csv: .*{cause}"):
        load_table(saved(tmp_path, text))


def test_a_workbook_with_notes_dates_and_an_offset(tmp_path):
    days = ["day", *(datetime.date(2024, 1, d) for d in range(1, 5))]
    rows = [["Samples"], [], *([None, day, *row] for day, row in zip(days, CLEAN, strict=True))]
    table = read_file(workbook(tmp_path, notes=[["Read me"]], data=rows)).table
    assert [row[1:] for row in table.tolist()] == CLEAN
    assert table["day"].dates and table["day"].cells()[0] == "2024-01-01"


@pytest.mark.parametrize("cells", [["1a", "2a", "3a"], ["1 m", "2 km", "3 m"], ["1 m", "2", "3 m"]])
def test_codes_and_mixed_units_stay_text(cells):
    assert read_text("x,y\n" + "".join(f"{cell},1\n" for cell in cells)).table["x"].cells() == cells


def test_rival_sheets_must_be_named(tmp_path):
    path = workbook(tmp_path, train=CLEAN, test=[*CLEAN[:4], [9, 9, "x"]])
    with pytest.raises(ValueError, match="“train”, “test”"):
        load_table(path)
    assert load_table(path, "test").tolist()[-1] == [9, 9, "x"]
    with pytest.raises(ValueError, match="the nearest is “test”"):
        load_table(path, "tset")
    with pytest.raises(ValueError, match="cannot be opened"):
        load_table(saved(tmp_path, TEXT, "wrong.xlsx"))


def test_a_long_table_is_read_in_little_memory_and_typed_as_a_whole():
    rows = [",".join(["007", *["0.1234"] * 19])] * 6000
    text = "\n".join([",".join(f"x{j}" for j in range(20)), *rows, rows[0].replace("007", "bond")])
    tracemalloc.start()
    table = read_text(text).table
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table["x0"].labels == ("007", "bond") and table["x1"].numeric and len(table.tolist()) == 6002
    assert peak < 55 * 6000 * 20  # a string for each cell would take 63 bytes


def test_limits_are_named(tmp_path):
    with pytest.raises(ValueError, match="200,000 rows"):
        read_text("1,2\n" * 200_100)
    with pytest.raises(ValueError, match="500 columns"):
        read_text(("1," * 600 + "1\n") * 3)
    with pytest.raises(ValueError, match="5,000,000 cells"):
        Table.of_rows([[0] * 100] * 50_002)
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="50 MB"):
        load_table(path)


def test_a_cell_in_the_far_corner_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path := tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="limit"):
        load_table(path)


CELLS = st.none() | st.booleans() | st.integers() | st.floats() | st.text("01,.-%e_ aN?\n−é", max_size=5)


@settings(max_examples=150)
@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=2, max_size=4))
def test_any_table_that_is_accepted_is_saved_and_reopened(rows):
    parameter = TableParameter(None, "table")
    try:
        table = parameter.clean(rows)
    except ValueError:
        return
    assert parameter.clean(json.loads(json.dumps(plain(table), allow_nan=False))) == table


def test_a_path_in_a_saved_value_is_never_read(tmp_path):
    with pytest.raises(ValueError, match="is not one of"):
        TableParameter("iris", "table", {"iris": "Iris"}).clean(str(saved(tmp_path, TEXT)))


def test_categories_sort_numbers_by_value_and_edits_change_the_type():
    table = Table.of_rows([["a"], [10], ["x"], ["2"], ["NA"]])
    assert table["a"].categories()[0] == ["2", "10", "x"] and table["a"].gaps == 1
    assert table.edited(1, {"a": "3"}).rows() == [[10], [3], [2], [None]]
    assert table.select(np.array([0, 2]))["a"].numeric


def test_saved_text_is_never_a_formula(tmp_path):
    write_csv(path := tmp_path / "out.csv", [["=1+1", " @x", "é,\n"], [-1.5, None, float("nan")]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=1+1", "' @x", "é,\n"], ["-1.5", "", ""]]


def test_the_shipped_tables_are_whole():
    assert {name: shipped(name).length for name in CREDITS} == {
        "iris": 150,
        "wine": 178,
        "breast_cancer": 569,
        "sunspots": 309,
    }


def test_a_script_takes_a_workbook_with_macros_by_its_name(tmp_path):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *([k, k * k] for k in range(30))]:
        book.active.append(row)
    for name in ("a.xlsx", "a.xlsm"):
        book.save(tmp_path / name)
    plain, macros = (nndgui.run("fit", table=str(tmp_path / name), steps=1) for name in ("a.xlsx", "a.xlsm"))
    assert macros == plain
