"""Tables on their way in and out: the preview, the choice of demo, sheets, and files that must not be lost."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtWidgets import QApplication

import nndgui
from nndgui.cli import main
from nndgui.kit.data.dialog import TableDialog
from nndgui.model.data.writing import write_csv
from nndgui.model.lesson import Lesson
from nndgui.model.session import Session
from nndgui.shell import clipboard, dialogs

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


@pytest.mark.parametrize("name", ["t.data", "t.v2", "t"])
def test_a_table_is_opened_whatever_its_ending(drive, qtbot, tmp_path, name):
    write_csv(path := tmp_path / name, LINE)
    assert previewed(drive(), qtbot, path).model.table.tolist() == LINE


def test_the_preview_offers_the_labels_and_what_is_hidden(drive, qtbot, tmp_path):
    book = openpyxl.Workbook()
    for row in [["kind", "x"], *(["ab"[k % 2], k + 0.5] for k in range(30))]:
        book.active.append(row)
    book.active.row_dimensions[5].hidden = True
    book.save(path := tmp_path / "t.xlsx")
    dialog = previewed(d := drive("classify", max_steps=2), qtbot, path)
    assert (dialog.model.rowCount(), dialog.target.currentText()) == (29, "kind")
    dialog.use.click()
    d.settle()
    assert "hidden" in d.results["notes"][0]
    dialog = previewed(d, qtbot, path)
    dialog.hidden.click()
    qtbot.waitUntil(lambda: dialog.model.rowCount() == 30)


PEOPLE = [["mail", "x", "y"], *([f"p{k}@example.org", k, k % 7] for k in range(20))]


def test_no_form_on_the_clipboard_holds_an_unused_column(drive):
    d = drive("fit", table=PEOPLE, max_steps=2)
    clipboard.copy_python(d.window)
    data = QApplication.clipboard().mimeData()
    assert not any(b"example.org" in bytes(data.data(form).data()) for form in data.formats())
    assert d.parameters["table"] == PEOPLE
    before = d.results["outputs"]
    clipboard.paste(d.window)
    d.settle()
    assert d.parameters["table"][0] == ["x", "y"] and d.results["outputs"] == before


@pytest.mark.parametrize(("answer", "kept"), [("Leave them out", False), ("Keep them", True)])
def test_saving_asks_once_about_unused_columns(interactive, answers, monkeypatch, tmp_path, answer, kept):
    d = interactive(Session.open("fit", None, None, {"table": PEOPLE, "max_steps": 2}))
    path, documents = tmp_path / "people.nnd", d.window.documents
    monkeypatch.setattr(dialogs, "choose_to_save", lambda *_: path)
    answers += ["Cancel", answer]
    assert not documents.save() and not path.exists()
    for save in (documents.save, documents.save, documents.save_demo):
        assert save() and ("example.org" in path.read_text()) == kept
    d.settle()
    assert Lesson.read(path).slides[0].live().results()["outputs"] == d.results["outputs"]
    assert d.parameters["table"] == PEOPLE
