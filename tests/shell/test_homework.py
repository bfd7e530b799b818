"""Homework sheets, handouts, films and frames, through the command and the menus."""

import csv
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QPushButton, QSpinBox

import nndgui
from nndgui.cli import main
from nndgui.model.lesson import Lesson
from nndgui.model.notation import literal, num, typed_markup
from nndgui.model.question import read_question
from nndgui.model.session import Session
from nndgui.shell.export.menu import Progress
from nndgui.shell.export.sheets import export_homework

QUESTION = {"text": "Take two steps by hand.", "ask": ["x"], "vary": {"x0": [1, 9, 1]}}
DESCENT = {"demo": "nnd9sdq", "parameters": {"learning_rate": 0.013}, "step": 2, "question": QUESTION}


@pytest.fixture
def lesson(tmp_path, qapp):
    def write(*slides):
        path = tmp_path / "lesson.nnd"
        path.write_text(json.dumps({"format": 2, "slides": slides}))
        return path

    return write


def export(*words):
    return main(["export", *map(str, words)])


def key_of(folder):
    rows = list(csv.DictReader((folder / "key.csv").read_text(encoding="utf-8-sig").splitlines()))
    return [row | {"value": json.loads(row["value"])} for row in rows]


def values(rows, kind, name):
    return [row["value"] for row in rows if (row["kind"], row["name"]) == (kind, name)]


def text_of(path):
    return " ".join(page.extract_text() for page in PdfReader(path).pages)


def test_each_student_gets_other_numbers_and_only_the_key_has_the_answers(lesson, tmp_path):
    assert export(lesson({"demo": "nnd4db"}, DESCENT), "--students", 12, "-o", tmp_path / "sheets") == 0
    names = {file.name for file in (tmp_path / "sheets").iterdir()}
    assert names == {"key.pdf", "key.csv", *(f"{k:02}.pdf" for k in range(1, 13))}
    rows = key_of(tmp_path / "sheets")
    starts, answers = values(rows, "given", "x0"), values(rows, "answer", "x")
    assert {row["slide"] for row in rows} == {"2"} and len({tuple(x0) for x0 in starts}) == 12
    assert np.isin(starts, range(1, 10)).all()
    assert np.allclose(answers, np.array(starts) * (1 - 0.013 * np.array([2, 50])) ** 2)
    sheet, key = text_of(tmp_path / "sheets" / "03.pdf"), text_of(tmp_path / "sheets" / "key.pdf")
    assert "0.013" in sheet and num(answers[2][0], 5) in key
    assert not any(num(x, 3)[:-1] in sheet for x in answers[2] if x > 1)


def test_a_students_numbers_depend_on_neither_the_export_nor_the_size_of_the_class(lesson, tmp_path):
    for folder, students in (("few", 2), ("more", 4)):
        assert export(lesson(DESCENT), "--students", students, "-o", tmp_path / folder) == 0
    assert key_of(tmp_path / "few") == key_of(tmp_path / "more")[:4]
    assert values(key_of(tmp_path / "few"), "given", "x0") == [[4, 4], [8, 3]], "a key must fit old sheets"


def test_variants_that_diverge_or_leave_nothing_to_do_are_drawn_again(lesson, tmp_path):
    question = QUESTION | {"vary": {"learning_rate": [0, 0.09, 0.01]}}
    assert export(lesson(DESCENT | {"question": question}), "--students", 4, "-o", tmp_path / "sheets") == 0
    assert sorted(values(key_of(tmp_path / "sheets"), "given", "learning_rate")) == [0.01, 0.02, 0.03, 0.04]


def test_a_negative_answer_is_a_number_in_the_key(lesson, tmp_path):
    question = {"text": "", "ask": ["n"], "vary": {"p": [-3, -1, 0.5]}}
    slide = {"demo": "nnd2n1", "parameters": {"w": 2, "b": -2}, "question": question}
    assert export(lesson(slide), "--students", 3, "-o", tmp_path / "sheets") == 0
    rows = key_of(tmp_path / "sheets")
    assert values(rows, "answer", "n") == [2 * p - 2 for p in values(rows, "given", "p")]


@pytest.mark.parametrize(
    ("question", "students", "cause"),
    [
        (QUESTION, 82, "81"),
        (QUESTION, 1001, "1000"),
        (QUESTION | {"ask": ["xx"]}, 2, "xx"),
        (QUESTION | {"vary": {"x00": [1, 2, 1]}}, 2, "x00"),
        (QUESTION | {"vary": {"x0": [1, 2, 0]}}, 2, "spacing"),
        (QUESTION | {"vary": {"learning_rate": [1, 5, 1]}}, 2, "diverge"),
        (None, 2, "question"),
    ],
)
def test_homework_that_cannot_be_made_writes_nothing(lesson, tmp_path, capsys, question, students, cause):
    assert export(lesson(DESCENT | {"question": question}), "--students", students, "-o", tmp_path / "sheets") == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "sheets").exists()


def test_cancelled_homework_writes_nothing(lesson, tmp_path, drive, qtbot):
    folder = tmp_path / "sheets"
    progress = Progress(drive("nnd2n1").window, export_homework(Lesson.read(lesson(DESCENT)), folder, 60), folder)
    qtbot.waitUntil(lambda: progress.value() > 310, timeout=60_000)
    progress.findChild(QPushButton).click()
    assert not folder.exists()


JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["x", "x0", "progress"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["x0", "c", "progress"]), inner),
)


@given(st.fixed_dictionaries({}, optional={"text": JSON, "ask": st.just(["x"]) | JSON, "vary": JSON}))
def test_any_question_is_read_or_refused(record):
    try:
        question = read_question(record, Session.open("nnd9sdq").demo)
    except ValueError as error:
        assert str(error)
    else:
        assert all(grid.size >= 1 for grid in question.vary.values())


def test_a_teacher_sets_a_question_in_the_dialog_and_exports_sheets(drive, tmp_path, monkeypatch, qtbot):
    d = drive("nnd9sdq", steps=1)

    def fill_question(dialog):
        ok = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
        ok.click()
        assert dialog.problem.text()
        dialog.text.setPlainText("Find $x_1$.")
        dialog.results.item(0).setCheckState(Qt.CheckState.Checked)
        dialog.varying.rows["x0"][0].click()
        dialog.varying.rows["x0"][1][2].setText("0,5")
        ok.click()
        return dialog.result()

    monkeypatch.setattr(QDialog, "exec", fill_question)
    d.window.menus.actions["Question for homework"].trigger()
    assert d.window.slide.record["question"] == {"text": "Find $x_1$.", "ask": ["x"], "vary": {"x0": [-1, 1, 0.5]}}
    monkeypatch.setattr(QDialog, "exec", lambda dialog: dialog.findChild(QSpinBox).setValue(3) or 1)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    d.window.menus.actions["Homework sheets"].trigger()
    qtbot.waitUntil((tmp_path / "key.pdf").exists, timeout=30_000)
    rows = key_of(tmp_path)
    assert values(rows, "answer", "x") == [
        nndgui.run("nnd9sdq", steps=1, x0=x0)["x"] for x0 in values(rows, "given", "x0")
    ]
    d.window.menus.actions["Undo"].trigger()
    assert d.window.slide.question is None


def test_only_what_stands_between_dollar_signs_is_mathematics():
    assert typed_markup(r"\bold{a} $x_1$ {b}") == literal(r"\bold{a} ") + "$x_1$" + literal(" {b}")
    assert typed_markup(r"$5 and $10, \$x$") == literal("$5 and $10, $x$")


def test_a_handout_has_the_values_and_the_working_and_obeys_ask(lesson, tmp_path):
    path = lesson(DESCENT | {"step": 1})
    second, first = (num(0.5 * (1 - 0.026) ** k) for k in (2, 1))
    assert export(path, "-o", tmp_path / "a.pdf") == export(path, "--ask", "-o", tmp_path / "b.pdf") == 0
    told, asked = text_of(tmp_path / "a.pdf"), text_of(tmp_path / "b.pdf")
    assert "0.013" in told and first in told and not re.search("drag|click|press", told, re.IGNORECASE)
    assert "?" in asked and second not in asked


def film(path):
    frames = [(np.array(one.convert("RGB")), one.info["duration"]) for one in ImageSequence.Iterator(Image.open(path))]
    return [pixels for pixels, _ in frames], sum(duration for _, duration in frames[:-1])


def test_a_gif_takes_a_range_and_a_speed_and_never_shows_the_future(tmp_path, qapp):
    def gif(name, *words):
        assert export("nnd9sdq", "--size", "400x300", "--steps", 2, "-o", tmp_path / name, *words) == 0
        return film(tmp_path / name)

    whole, usual = gif("whole.gif", "--speed", "4")
    later, slow = gif("later.gif", "--from", "1")
    assert slow == pytest.approx(4 * usual / 2, rel=0.15)
    assert export("nnd9sdq", "--size", "400x300", "--steps", 1, "--ask", "-o", tmp_path / "1.png") == 0
    assert export("nnd9sdq", "--size", "400x300", "--steps", 1, "-o", tmp_path / "told.png") == 0
    asked, told = (np.array(Image.open(tmp_path / name).convert("RGB"), int) for name in ("1.png", "told.png"))
    assert (np.abs(later[0] - asked) > 40).sum() < 0.3 * (np.abs(later[0] - told) > 40).sum()
    assert len(whole) < len(later)


@pytest.mark.parametrize("ending", ["png", "pdf"])
def test_frames_are_numbered_by_step(tmp_path, qapp, ending):
    assert export("nnd9sdq", "--frames", "--from", 1, "--steps", 3, "-o", tmp_path / f"run.{ending}") == 0
    files = sorted(tmp_path.glob("run*"))
    assert [file.name for file in files] == [f"run-{k}.{ending}" for k in (1, 2, 3)]
    assert len({file.read_bytes() for file in files}) == 3


def test_with_ask_on_a_table_of_steps_ends_at_the_slides_step(lesson, tmp_path):
    assert export(lesson(DESCENT | {"display": {"ask": True}}), "-o", tmp_path / "a.csv") == 0
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 1 + 3
