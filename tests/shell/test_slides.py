"""A slide changes only when the teacher says so, and every change to a lesson can be undone."""

import json
import os
import random
import subprocess
import sys

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from driver import LEFT, SHIFT
from nndgui.cli import main
from nndgui.shell.documents import LEAVE, UPDATE, WITHOUT_EDITS

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def stored(d, name="b"):
    return [slide.record["parameters"].get(name) for slide in d.window.desk.lesson.good_slides]


def choose(d, row):
    slides = d.window.sidebar.slides.list
    QTest.mouseClick(slides.viewport(), LEFT, pos=slides.visualItemRect(slides.item(row)).center())
    d.settle()


def test_edits_after_adding_reach_the_slide_by_update_only(drive):
    d = drive("nnd4db")
    d.key(Key.Key_L, CTRL)
    strip, size = d.window.frame.strip, d.view.size()
    assert strip.isVisible() and not strip.differs
    d.type("b", "2")
    assert strip.differs and stored(d) == [-1] and d.view.size() == size
    QTest.mouseClick(strip.store, LEFT)
    assert not strip.differs and stored(d) == [2]
    d.set(b=3)
    QTest.mouseClick(strip.revert, LEFT)
    assert not strip.differs and d.parameters["b"] == 2
    d.view.setFocus()
    d.key(Key.Key_Z, CTRL)
    assert d.parameters["b"] == 3


def test_playing_and_zooming_change_nothing_and_ask_nothing(interactive, file, answers):
    d = interactive()
    d.window.documents.open(file)
    choose(d, 2)
    d.seek(5)
    assert d.window.frame.strip.differs
    d.seek(12)
    assert not d.window.frame.strip.differs
    d.wheel(("contours", (0, 0)), 3)
    d.seek(5)
    assert d.window.frame.strip.differs and not d.window.isWindowModified()
    d.key(Key.Key_S, CTRL)
    slide = json.loads(file.read_bytes())["slides"][2]
    assert slide["step"] == 12 and "display" not in slide and d.window.close()


@pytest.mark.parametrize(("answer", "b"), [(UPDATE, 2), (LEAVE, -1)])
def test_edits_wait_on_their_slide_and_saving_asks_about_them(interactive, file, answers, answer, b):
    d = interactive()
    d.window.documents.open(file)
    d.set(b=2)
    choose(d, 2)
    answers += [answer]
    d.key(Key.Key_S, CTRL)
    assert json.loads(file.read_bytes())["slides"][0]["parameters"]["b"] == b
    choose(d, 0)
    assert d.parameters["b"] == 2 and d.window.isWindowModified() == (answer == LEAVE)


def test_closing_can_save_the_notes_without_an_experiment(interactive, file, answers):
    d = interactive()
    d.window.documents.open(file)
    d.set(b=2)
    QTest.keyClicks(d.window.sidebar.slides.notes, "Ask.")
    answers += [WITHOUT_EDITS]
    assert d.window.close()
    slide = json.loads(file.read_bytes())["slides"][0]
    assert slide["parameters"]["b"] == -1 and "Ask." in slide["notes"]


def test_a_pin_is_work(interactive, file, answers):
    d = interactive()
    d.window.documents.open(file)
    choose(d, 2)
    d.key(Key.Key_P, CTRL)
    answers += ["Cancel"]
    assert not d.window.close()


def test_every_change_is_undone_and_redone_in_order(drive):
    d, states = drive("nnd4db"), []
    d.window.show_slides()
    slides = d.window.sidebar.slides

    def state():
        lesson = d.window.desk.lesson
        return [(slide.title, slide.notes) for slide in lesson.slides], stored(d)

    def write(editor, text):
        editor.setFocus()
        editor.selectAll()
        QTest.keyClicks(editor, text)

    for change in (
        lambda: d.set(b=1),
        lambda: d.key(Key.Key_L, CTRL),
        lambda: d.set(b=2),
        lambda: d.key(Key.Key_L, CTRL),
        lambda: write(slides.title, "Two"),
        lambda: d.set(b=3),
        lambda: d.key(Key.Key_L, CTRL | SHIFT),
        lambda: QTest.mouseClick(slides.tools["up"], LEFT),
        lambda: write(slides.notes, "Ask why."),
        lambda: write(slides.notes, "Oops"),
        lambda: QTest.mouseClick(slides.tools["remove"], LEFT),
    ):
        states.append((state(), d.parameters["b"]))
        change()
        d.settle()
    states.append((state(), d.parameters["b"]))
    slides.notes.setFocus()
    for earlier in reversed(states[:-1]):
        d.key(Key.Key_Z, CTRL)
        assert (state(), d.parameters["b"]) == earlier
        assert slides.notes.toPlainText() == (d.window.slide.notes if d.window.slide else "")
    assert not d.window.menus.actions["Undo"].isEnabled()
    for later in states[1:]:
        d.key(Key.Key_Z, CTRL | SHIFT)
        assert (state(), d.parameters["b"]) == later


def test_undo_in_the_notes_goes_to_the_lesson_and_back_to_saved(drive, file):
    d = drive(file)
    notes = d.window.sidebar.slides.notes
    d.set(b=2)
    notes.setFocus()
    QTest.keyClicks(notes, "more")
    d.key(Key.Key_Z, CTRL)
    assert notes.toPlainText() == "<i>first</i>" and d.parameters["b"] == 2
    d.key(Key.Key_Z, CTRL)
    assert d.parameters["b"] == -1 and not d.window.isWindowModified()


@pytest.mark.parametrize("seed", range(3))
def test_any_work_on_a_lesson_can_be_undone_to_the_file(drive, file, seed):
    d, rng = drive(file), random.Random(seed)
    window, editor, slides = d.window, d.window.editor, d.window.sidebar.slides
    acts = [
        editor.add,
        editor.update,
        editor.revert,
        lambda: editor.travel(back=True),
        lambda: editor.travel(back=False),
        lambda: slides.list.setCurrentRow(rng.randrange(slides.list.count() or 1)),
        lambda: slides.tools[rng.choice(["up", "down", "remove"])].click(),
        lambda: QTest.keyClicks(slides.notes, "x"),
        lambda: window.open_demo("nnd4db"),
        lambda: d.set(**{"b" if "b" in d.parameters else "c": rng.randrange(5)}),
    ]
    for _ in range(40):
        rng.choice(acts)()
    while editor.can_travel(back=True):
        editor.travel(back=True)
    assert window.desk.lesson.slides == window.desk.lesson.saved


def test_reset_in_a_lecture_gives_what_was_prepared(drive, file):
    d = drive(file)
    choose(d, 2)
    free = drive("nnd9sdq", learning_rate=0.041, steps=12)
    for one in (d, free):
        one.window.activateWindow()
        one.settle()
        one.key(Key.Key_F5)
        one.set(learning_rate=0.01)
        one.seek(3)
        one.key(Key.Key_R, CTRL)
        assert (one.parameters["learning_rate"], one.page.session.moment().k) == (0.041, 12)


def test_the_side_list_is_as_it_was_after_presenting(drive, file):
    d = drive(file)
    width = d.window.sidebar.width()
    for key in (Key.Key_F5, Key.Key_C, Key.Key_Escape):
        d.key(key)
    assert d.window.sidebar.width() == width and d.window.sidebar.on_lesson


def test_the_side_list_names_the_file_after_the_first_save(drive, tmp_path, monkeypatch):
    d = drive("nnd4db")
    d.key(Key.Key_L, CTRL)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "week 1.nnd"), ""))
    d.key(Key.Key_S, CTRL)
    assert d.window.sidebar.slides.name.text() == "week 1.nnd"


SCREENS = """
import sys
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
app = QApplication([])
import nndgui
for own in app.screens():
    window = nndgui.show(sys.argv[1])
    window.setScreen(own)
    window.move(own.geometry().topLeft())
    app.processEvents()
    window.present()
    for _ in range(2):
        app.processEvents()
        notes = window.presenter.notes
        assert window.isFullScreen() and notes.text.toPlainText() == "<i>first</i>"
        print(window.screen().name(), notes.screen().name() if notes.isVisible() else "none")
        QTest.keyClick(window, Qt.Key.Key_S)
    window.close()
"""


@pytest.mark.parametrize(
    ("x", "expected"), [(1280, ["b a", "a b", "a b", "b a"]), (0, None)], ids=["extended", "mirrored"]
)
def test_the_notes_stay_where_the_teacher_works_and_s_swaps(file, tmp_path, x, expected):
    screens = [{"name": name, "x": left, "y": 0, "width": 1280, "height": 800} for name, left in (("a", 0), ("b", x))]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    done = subprocess.run([sys.executable, "-c", SCREENS, file], capture_output=True, text=True, env=env, cwd=tmp_path)
    lines = done.stdout.splitlines()
    assert lines == expected if expected else [line.split()[1] for line in lines] == ["none"] * 4, done.stderr


@pytest.mark.parametrize("asked", [False, True])
def test_a_handout_has_the_notes_only_if_asked(drive, tmp_path, monkeypatch, qtbot, asked):
    lesson, by_command, by_menu = tmp_path / "a.nnd", tmp_path / "command.pdf", tmp_path / "menu.pdf"
    lesson.write_text(json.dumps({"slides": [{"demo": "nnd4db", "notes": "Zebra"}]}))
    assert main(["export", str(lesson), "-o", str(by_command), *(["--notes"] if asked else [])]) == 0
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(by_menu), ""))
    drive(lesson).window.menus.actions["Handout with your notes" if asked else "Handout of the lesson"].trigger()
    qtbot.waitUntil(by_menu.exists, timeout=20_000)
    for path in (by_command, by_menu):
        assert ("Zebra" in PdfReader(path).pages[0].extract_text()) == asked
