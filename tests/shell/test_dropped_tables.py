"""Tables on their way in and out: the preview, the choice of demo, sheets, and files that must not be lost."""

import numpy as np
import openpyxl
import pytest

import nndgui
from nndgui.cli import main
from nndgui.kit.table_dialog import TableDialog
from nndgui.model.csv_out import write_csv

LINE = [["id", "x", "y"], *([k % 3, k, 2 * k + 0.5] for k in range(30))]


def previewed(driver, qtbot, path):
    driver.window.documents.open(path)
    dialog = next(one for one in driver.window.findChildren(TableDialog) if one.isVisible())
    qtbot.waitUntil(dialog.use.isEnabled)
    return dialog


def test_probabilities_are_classified(drive, qtbot, tmp_path):
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], 40)
    write_csv(path := tmp_path / "t.csv", [["x", "a", "b", "c"], *([k, *row] for k, row in enumerate(shares.tolist()))])
    previewed(d := drive(), qtbot, path).use.click()
    d.settle()
    assert d.results["classes"] == ["a", "b", "c"]


def test_a_column_is_removed_in_the_preview_and_apply_says_what_it_does(drive, qtbot, tmp_path):
    write_csv(path := tmp_path / "t.csv", LINE)
    dialog = previewed(d := drive("fit", max_steps=2), qtbot, path)
    dialog.view.setCurrentIndex(dialog.model.index(0, 0))
    dialog.remove_column()
    assert dialog.target.currentText() == "y"
    dialog.use.click()
    assert d.parameters["table"][0] == ["x", "y"]
    d.button("Apply")
    assert previewed(d, qtbot, path).use.text() == "Apply the network to it"


@pytest.mark.parametrize("words", ["--table t.csv", "--set table=t.csv", "--table u.csv --set apply_to=./t.csv"])
def test_export_refuses_to_overwrite_a_table_that_it_reads(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "u.csv", LINE)
    write_csv(path := tmp_path / "t.csv", LINE)
    before = path.read_bytes()
    assert main(["export", "fit", *words.split(), "-o", str(path)]) == 2
    assert path.read_bytes() == before and "t.csv is a table that this command reads" in capsys.readouterr().err


def test_each_table_has_its_own_sheet(tmp_path):
    book = openpyxl.Workbook()
    for name, rows in (("2023", LINE), ("2024", LINE[:11])):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="apply_sheet"):
        nndgui.run("fit", table=path, sheet=2023, apply_to=path)
    results = nndgui.run("fit", table=path, sheet=2023, apply_to=path, apply_sheet=2024, steps=1)
    assert (len(results["outputs"]), len(results["predictions"])) == (30, 11)


def test_a_second_series_with_nothing_or_too_much_to_forecast_gets_a_note():
    rows = [["year", "y"], *([t, np.sin(t)] for t in range(40))]

    def notes(more):
        second = [*rows, *([40 + t, None] for t in range(more))]
        return " ".join(nndgui.run("predict", table=rows, apply_to=second, steps=0)["notes"])

    assert "no rows to forecast" in notes(0) and not notes(5) and "4,000 rows" in notes(4001)


def test_a_choice_may_be_given_as_it_is_shown_and_a_vague_preset_lists_its_matches():
    assert nndgui.run("fit", algorithm="levenberg-marquardt", steps=2) == nndgui.run("fit", algorithm="lm", steps=2)
    with pytest.raises(ValueError, match="fits several presets"):
        nndgui.run("nnd9sdq", preset="just")


@pytest.mark.parametrize("measured", [40, 3500])
def test_the_first_answers_for_a_long_second_series_are_shown(drive, measured):
    rows = [["year", "y"], *([t, np.sin(t) if t < measured else None] for t in range(3600))]
    d = drive("predict", table=rows[:41], apply_to=rows, max_steps=2, view="apply")
    assert "forecast" in d.texts("answers")
