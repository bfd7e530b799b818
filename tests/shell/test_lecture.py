"""A whole lecture: the clicker, Ask, jumps, notes, ink, pins, text slides and the manual."""

import json

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit

from driver import NO_BUTTON, send_mouse
from nndgui.cli import main
from nndgui.model.asking import is_right
from nndgui.model.changes import FIGURES, INK
from nndgui.model.lesson import Lesson
from nndgui.model.notation import col, literal, num
from nndgui.picture.marks import Stroke
from nndgui.shell.go_to import GoTo
from nndgui.shell.manual import Manual

Key, CONTROL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
DESCENT = {"demo": "nnd9sdq", "parameters": {"x0": [0.5, 0.5], "learning_rate": 0.01}, "step": 0}
WORDS = {"title": "Why <b>not</b>?", "text": "- The rate $\\alpha$ matters\n$$x_{k+1} = x_k$$\n\\bold{a} costs $5"}
PLAIN = {"demo": "nnd4db", "title": "A line"}


@pytest.fixture
def lesson(tmp_path):
    def write(*slides):
        path = tmp_path / "lecture.nnd"
        path.write_text(json.dumps({"format": 2, "slides": slides}))
        return path

    return write


@pytest.fixture
def present(drive, lesson):
    def start(*slides):
        d = drive(lesson(*slides))
        d.key(Key.Key_F5)
        return d

    return start


def place(d):
    """The slide's number from 0, and the step."""
    return d.window.desk.lesson.index(d.window.slide), d.page.session.moment().k


def presses(d, key, count):
    return [d.key(key) or place(d) for _ in range(count)]


def test_the_clicker_goes_through_the_stages_of_backpropagation_and_back(present):
    d = present({"demo": "nnd11bc", "step": 0}, PLAIN)
    assert presses(d, Key.Key_PageDown, 8) == [*((0, k) for k in range(1, 8)), (1, 0)]
    assert presses(d, Key.Key_PageUp, 3) == [(0, 7), (0, 6), (0, 5)]


def test_the_clicker_plays_a_long_run_and_a_second_press_ends_it(present):
    d = present(DESCENT, PLAIN)
    d.key(Key.Key_PageDown)
    assert d.page.player.playing
    d.key(Key.Key_PageDown)
    assert not d.page.player.playing and d.results["status"] == "converged"
    assert presses(d, Key.Key_PageUp, 1) == [(0, 0)]


def test_the_clicker_does_as_the_teacher_prepared(drive, lesson):
    d = drive(lesson(DESCENT, DESCENT | {"clicker": "skip"}, PLAIN))
    d.window.show_slides()
    fields = d.window.sidebar.slides.clicker
    fields.pacing.setCurrentIndex(1)
    fields.until.setValue(2)
    assert d.window.slide.record["clicker"] == "steps"
    d.key(Key.Key_F5)
    assert presses(d, Key.Key_PageDown, 4) == [(0, 1), (0, 2), (1, 0), (2, 0)]


def test_the_arrows_step_after_a_handle_was_dragged(present):
    d = present(DESCENT)
    d.drag("start", (0.3, 0.4))
    start = d.parameters["x0"]
    assert presses(d, Key.Key_Right, 2) == [(0, 1), (0, 2)] and d.parameters["x0"] == start


def go_to(d, words):
    dialog = next(one for one in d.window.findChildren(GoTo) if one.isVisible())
    QTest.keyClicks(dialog.search, words)
    QTest.keyClick(dialog.search, Key.Key_Return)
    d.window.activateWindow()
    d.settle()


def test_a_jump_and_a_detour_come_back_to_the_same_place(present):
    d = present(PLAIN, PLAIN, DESCENT)
    d.key(Key.Key_3)
    go_to(d, "")
    presses(d, Key.Key_Right, 2)
    d.key(Key.Key_F, CONTROL)
    go_to(d, "nnd2n1")
    assert d.window.presenter and d.window.session.demo.card.id == "nnd2n1"
    d.key(Key.Key_Backspace)
    assert place(d) == (2, 2)


def test_the_notes_show_on_a_single_screen_only_when_asked_for(present):
    d = present(PLAIN | {"notes": "<i>Ask</i> why."}, PLAIN | {"notes": "Secret."})
    glance = d.window.presenter.glance
    assert not glance.isVisible()
    d.key(Key.Key_N)
    assert glance.isVisible() and glance.text() == "<i>Ask</i> why."
    d.key(Key.Key_PageDown)
    assert not glance.isVisible()


def write(d, panel, start, end):
    overlay = d.window.presenter.overlay
    send_mouse(overlay, QEvent.Type.MouseButtonPress, d.where((panel, start)))
    send_mouse(overlay, QEvent.Type.MouseMove, d.where((panel, end)), NO_BUTTON)
    send_mouse(overlay, QEvent.Type.MouseButtonRelease, d.where((panel, end)), buttons=NO_BUTTON)


def test_ink_has_colors_and_undo_and_stays_on_what_it_marks(present):
    d = present(DESCENT | {"clicker": "skip"}, PLAIN)
    d.key(Key.Key_P)
    write(d, "contours", (0, 0), (0.5, 0.5))
    d.key(Key.Key_K)
    write(d, "contours", (0.1, 0), (0.2, 0))
    assert len({stroke["color"] for stroke in INK.of(d.page.session.display)}) == 2
    d.key(Key.Key_Z, CONTROL)
    for key in (Key.Key_PageDown, Key.Key_PageUp, Key.Key_C, Key.Key_Escape, Key.Key_F5):
        d.key(key)
    d.set(**{FIGURES: ["contours"]})
    plot = d.panel("contours")
    (stroke,) = [mark for mark in plot.over if isinstance(mark, Stroke)]
    assert np.frombuffer(stroke.xy) == pytest.approx(plot.px([(0, 0), (0.5, 0.5)]).ravel())


def test_a_pin_is_named_by_what_differs_and_can_be_renamed(drive, monkeypatch):
    d = drive("nnd9sdq", learning_rate=0.035)
    d.key(Key.Key_P, CONTROL)
    d.set(c=2)
    assert "c = 0" in d.panel("contours").keys
    d.set(c=0, learning_rate=0.01)
    assert "α = 0.035" in d.panel("contours").keys
    monkeypatch.setattr(QDialog, "exec", lambda dialog: dialog.findChild(QLineEdit).setText("$fast$") or 1)
    d.window.menus.actions["Rename the pins"].trigger()
    d.set(c=1)
    assert literal("$fast$") in d.panel("contours").keys


def test_ask_hides_the_next_step_until_it_is_guessed(drive):
    d = drive("nnd9sdq", x0=[0.5, 0.5], learning_rate=0.01, steps=10**6)
    d.key(Key.Key_A, CONTROL | SHIFT)
    side = d.page.side
    assert d.page.session.moment().k == 0 and "0.49" not in " ".join(side.working.lines)
    assert str(len(d.page.session.run.steps) - 1) not in d.page.timeline.count.text()
    d.enter(side.guess.field, "0.49 0.3")
    assert not side.guess.solved
    d.enter(side.guess.field, "[0.49, 0.25]")
    assert side.guess.solved and "0.49" in " ".join(side.working.lines)


@pytest.mark.parametrize(
    ("guess", "result", "right"),
    [
        ("0,333", num(1 / 3), True),
        ("1/3", num(1 / 3), True),
        ("0.3", num(1 / 3), False),
        ("-2", num(-2), True),
        ("2", num(-2), False),
        ("1,2", col([1, 2]), True),
        ("[1,5; -2]", col([1.5, -2]), True),
        ("(1, -2)", col([1, -2]), True),
        ("1", col([1, 2]), False),
        ("1e-5", num(1e-5), True),
        ("-2.5e-7", num(-2.5e-7), True),
        ("100", num(100), True),
        ("10.5", num(10.5), True),
        ("", num(0), False),
    ],
)
def test_a_guess_is_read_as_it_is_typed(guess, result, right):
    assert is_right(guess, result) == right


def test_a_text_slide_is_typed_saved_and_undone(drive, tmp_path):
    d = drive("nnd4db")
    d.key(Key.Key_T, CONTROL)
    slides = d.window.sidebar.slides
    QTest.keyClicks(slides.title, "Plan")
    slides.points.insertPlainText(WORDS["text"])
    d.settle()
    assert all(part in d.texts() for part in ("Plan", "$\\alpha$", "$x_{k+1} = x_k$", literal("\\bold{a} costs $5")))
    d.window.desk.lesson.save(tmp_path / "a.nnd")
    assert Lesson.read(tmp_path / "a.nnd").slides[0].record == {"title": "Plan", "text": WORDS["text"], "notes": ""}
    d.window.menus.actions["Undo"].trigger()
    d.settle()
    assert "Plan" in d.texts() and "alpha" not in d.texts()


def test_a_text_slide_shares_a_page_of_the_handout_and_exports_alone(lesson, tmp_path, qapp):
    path = str(lesson(WORDS, PLAIN))
    assert main(["export", path, "-o", str(tmp_path / "a.pdf")]) == 0
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert all(part in page.extract_text() for part in ("<b>not</b>", "α", "\\bold{a} costs $5", "A line"))
    assert main(["export", path, "--slide", "1", "-o", str(tmp_path / "a.svg")]) == 0
    assert "&lt;b&gt;not" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_the_slide_list_shows_each_slides_own_picture(drive, lesson, qtbot):
    d = drive(lesson(WORDS, PLAIN))
    d.window.show_slides()
    items = d.window.sidebar.slides.list

    def pictures():
        return [items.item(k).data(Qt.ItemDataRole.DecorationRole).toImage() for k in range(2)]

    blank = pictures()[0]
    qtbot.waitUntil(lambda: blank not in pictures(), timeout=20_000)
    assert pictures()[0] != pictures()[1]


def test_help_opens_the_manual_and_its_links_lead_on(drive):
    d = drive("nnd4db")
    d.window.menus.actions["Manual"].trigger()
    text = d.window.findChild(Manual).text
    assert "Page Down" in text.toPlainText()
    text.setSource(QUrl("scripting.md"))
    assert "nndgui.run" in text.toPlainText()


def test_a_new_lesson_leaves_a_text_slide_for_the_gallery(drive, lesson):
    d = drive(lesson(WORDS))
    d.window.menus.actions["New lesson"].trigger()
    assert d.window.page is None
