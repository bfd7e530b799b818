"""Users' tables in the workbench: nothing is garbled, flattered or leaked, and what is reinterpreted is said."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import nndgui
from nndgui.cli import main
from nndgui.model import lesson_file
from nndgui.model.data.reading import load_table
from nndgui.model.data.unused import unused_columns
from nndgui.model.lesson import restore, snapshot
from nndgui.model.session import Session
from nndgui.sharing import as_command, as_python, from_text

FILES = Path(__file__).parents[1] / "files"
TABLES = FILES / "tables"


def run(demo, table, **values):
    return nndgui.run(demo, table=TABLES / table if isinstance(table, str) else table, **{"steps": 0} | values)


def said(results, word):
    return any(word in note for note in results["notes"])


@pytest.mark.parametrize(
    ("demo", "table", "rows", "inputs", "word"),
    [
        ("classify", "numbered_rows.csv", 60, 2, "Id"),
        ("classify", "numbered_rows_no_header.csv", 60, 3, "column 1"),
        ("classify", "unnamed_index.csv", 60, 2, "column 1"),
        ("fit", "counted_input.csv", 40, 1, None),
        ("classify", "words_no_header.csv", 40, 7, "header"),
        ("fit", "gap_code.csv", 35, 2, "200"),
        ("classify", "na_label.csv", 40, 2, "NA"),
        ("classify", "spaces_with_label.txt", 40, 3, None),
        ("classify", "spaces_with_gaps.txt", 40, 9, None),
        ("fit", "spaces_then_quoted_name.txt", 40, 6, "column 3"),
        ("classify", "doubled_tabs.txt", 40, 3, None),
        ("fit", "r_row_names.txt", 40, 2, "column 1"),
        ("classify", "label_first.csv", 60, 3, "tree"),
        ("fit", "matlab.mat", 40, 2, None),
        ("fit", "far_colour.xlsx", 40, 2, None),
        ("classify", "merged.xlsx", 40, 2, "merged"),
    ],
)
def test_every_row_is_used_and_no_id(demo, table, rows, inputs, word):
    results = run(demo, table)
    assert np.shape(results["points"]) == (rows, inputs)
    assert word is None or said(results, word)


@pytest.mark.parametrize(("name", "first"), [("PassengerId", 7), ("sample_no", 100), ("patient", 101), ("学号", 2024)])
def test_an_id_is_an_input_only_if_asked_for(name, first):
    rows = [[name, "x", "kind"], *([first + k, k * 7 % 5, "ab"[k // 15]] for k in range(30))]
    assert np.shape(run("classify", rows)["points"]) == (30, 1)
    assert np.shape(run("classify", rows, input_columns=[name, "x"])["points"]) == (30, 2)


@pytest.mark.parametrize(
    "times",
    [
        ["2019-12-31", "2020-01-01", "2020-01-02", "2020-02-01"],
        ["31.12.2019", "01.01.2020", "02.01.2020", "01.02.2020"],
        ["12/31/2019", "1/1/2020", "1/2/2020", "2/1/2020"],
        ["Nov-19", "Dec-19", "Jan-20", "Feb-20"],
        ["2019Q4", "2020Q1", "2020Q2", "2020Q3"],
        ["2019年9月", "2019年10月", "2020年1月", "2020年2月"],
        ["1/1/2020 9:00 AM", "1/1/2020 11:00 AM", "1/1/2020 12:30 PM", "1/1/2020 1:00 PM"],
        [1999, 2000, 2001, 2002],
    ],
)
def test_a_series_runs_forward_in_time(times):
    rows = [[time, k] for k, time in enumerate(times)]
    forward, turned = (run("predict", [["time", "y"], *body], split=[1, 0, 0]) for body in (rows, rows[::-1]))
    assert forward["series"] == turned["series"] == [0, 1, 2, 3]
    assert len(turned["notes"]) == len(forward["notes"]) + 1
    assert run("predict", [["time", "y"], *rows[::-1]], split=[1, 0, 0], row_order="table")["series"] == [3, 2, 1, 0]


def test_months_that_start_again_are_an_input_and_no_clock():
    rows = [["sale_year", "month", "y"], *([2020 - k // 12, 12 - k % 12, k] for k in range(36))]
    results = run("predict", rows)
    assert results["series"][0] == 35 and np.shape(results["points"]) == (34, 4)


def exported(tmp_path, demo, table, second):
    words = ["--table", str(TABLES / table), "--set", f"apply_to={TABLES / second}", "--steps", "10"]
    assert main(["export", demo, *words, "--predictions", "-o", str(tmp_path / "out.csv")]) == 0
    return list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    ("demo", "table", "second"),
    [
        ("fit", "colours.csv", "ids.csv"),
        ("fit", "dollars.csv", "dollars.csv"),
        ("fit", "gap_code.csv", "gap_code.csv"),
        ("predict", "months.csv", "months_ahead.csv"),
    ],
)
def test_saved_answers_hold_the_table_s_cells_as_written(tmp_path, demo, table, second):
    given = list(csv.reader((TABLES / second).read_text().splitlines()))
    assert [row[: len(given[0])] for row in exported(tmp_path, demo, table, second)] == given


def test_an_export_prints_the_notes_and_takes_any_ending(tmp_path, capsys):
    (second := tmp_path / "rows.v2").write_bytes((TABLES / "plain.data").read_bytes())
    assert len(exported(tmp_path, "fit", "plain.data", second)) == 41
    assert run("fit", "plain.data")["notes"][0] in capsys.readouterr().err


def test_ids_survive_saving_and_reach_scripts_as_text():
    tables = {"table": load_table(TABLES / "colours.csv"), "apply_to": load_table(TABLES / "ids.csv")}
    text = lesson_file.dump([snapshot(Session.open("fit", None, 0, tables))])
    row = restore(lesson_file.parse(text)["slides"][0]).results()["predictions"][1]
    assert row[:5] == ["02134", "123456789012345678", "1E5", 5, "blue"]


@pytest.mark.parametrize(
    ("first", "second", "clean"),
    [
        (["red", "blue"], "BLUE", "blue"),
        (["007", "x12"], "007", "007"),
        (["02134", "00501"], 501, "00501"),
        (["EU", "NA", "AS"], "NA", "NA"),
        (["1 cm", "2.5 cm"], "2 cm", 2),
        (["1,5", "2.000,5"], "1.250", 1250),
        ([1.5, 2000.5], "1,250", 1250),
        ([1, 2, 3, 4, 5, -999], -999, None),
    ],
)
def test_a_second_table_is_read_like_the_first(first, second, clean):
    rows = [["a", "y"], *([first[k % len(first)], k % 7] for k in range(30))]
    ours, theirs = (run("fit", rows, apply_to=[["a"], [cell]]) for cell in (second, clean))
    assert ours["predictions"][1][1] == theirs["predictions"][1][1] and not said(ours, "new category")


@pytest.mark.parametrize(
    ("first", "second"), [(["1 cm", "2 cm"], "5 mm"), (["$1", "$2"], "€1"), (["5%", "20%"], 12), ([1, 2], "1,250")]
)
def test_a_second_table_in_another_unit_is_refused(first, second):
    with pytest.raises(ValueError, match=r"apply_to: .*“size”"):
        run("fit", [["size", "y"], *([first[k % 2], k % 7] for k in range(30))], apply_to=[["size"], [second]])


def test_a_doubtful_number_is_refused_only_where_it_is_used():
    rows = [["a", "b", "y"], *(["1,234" if k == 2 else k % 3, k % 4, k % 5] for k in range(20))]
    with pytest.raises(ValueError, match="row 3 of column “a” holds “1,234”"):
        run("fit", rows)
    assert sum(run("fit", rows, input_columns=["b"])["counts"]) == 20


def test_a_signal_comes_from_a_file(tmp_path):
    signal = np.sin(np.arange(60) / 3).round(3).tolist()
    (path := tmp_path / "signal.dat").write_text("\n".join(map(str, signal)))
    assert nndgui.run("nnd10eeg", signal=str(path)) == nndgui.run("nnd10eeg", signal=signal)


PEOPLE = [
    ["name", "day", "x", "kind", "mail", "y"],
    *([f"Person {k}", f"2020-01-{28 - k:02}", k * 7 % 5, "ab"[k % 2], f"p{k}@example.org", k % 3] for k in range(24)),
]


@pytest.mark.parametrize("demo", ["fit", "classify", "cluster", "predict"])
@pytest.mark.parametrize("copy", [as_command, as_python])
def test_a_copy_gives_the_same_numbers_without_the_unused_columns(demo, copy):
    session = Session.open(demo, None, 2, {"table": PEOPLE, "apply_to": PEOPLE, "max_steps": 3})
    text = copy(session)
    assert {"name", "mail"} <= set(unused_columns(session)) and "Person" not in text and "example.org" not in text
    ours, theirs, key = session.results(), from_text(text).results(), "w" if demo == "cluster" else "outputs"
    assert ours[key] == theirs[key] and ours["predictions"][-1][-2:] == theirs["predictions"][-1][-2:]


def test_slides_of_version_0_1_keep_their_numbers_where_the_rules_have_changed():
    """Both files were written by commit 1582a80, and are never regenerated."""
    slides = lesson_file.read(FILES / "format-1-tables.nnd")["slides"]
    for slide, old in zip(slides, json.loads((FILES / "format-1-tables.json").read_text()), strict=True):
        results, key = restore(slide).results(), "w" if slide["demo"] == "cluster" else "outputs"
        assert (results["counts"], len(results["points"][0])) == (old["counts"], old["inputs"])
        assert np.ravel(results[key])[:8] == pytest.approx(old[key], rel=1e-4, abs=1e-5)
        if old["answers"]:
            answers = [cell for cell in results["predictions"][-1] if isinstance(cell, float)]
            assert answers == pytest.approx(old["answers"], rel=1e-4)
