import json
import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QSlider

from driver import LEFT, NO_BUTTON, PLAIN, difference, send_mouse
from nndgui.kit.theme import theme
from nndgui.model.session import Session
from nndgui.sharing import as_command, as_python, from_text
from nndgui.shell.home import built_in_lessons
from nndgui.shell.preferences import recent_files

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_preparing_saving_and_reopening_a_lesson(drive, tmp_path, monkeypatch):
    d, path = drive("nnd9sdq"), tmp_path / "new.nnd"
    d.key(Key.Key_L, CTRL)
    QTest.mouseClick(d.page.pin, LEFT)
    d.set(learning_rate=0.041)
    d.wheel(("contours", (0, 0)), 3)
    d.seek(9)
    view, picture = d.panel("contours").view, d.pixels()
    d.key(Key.Key_L, CTRL)
    d.window.open_demo("nnd4db")
    d.key(Key.Key_L, CTRL)

    slides = d.window.sidebar.slides
    slides.list.setCurrentRow(1)
    slides.rename()
    QTest.keyClicks(slides.title, "Too fast")
    QTest.keyClicks(slides.notes, "Ask why.")
    QTest.mouseClick(slides.tools["up"], LEFT)
    slides.list.setCurrentRow(2)
    QTest.mouseClick(slides.tools["remove"], LEFT)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "new"), ""))
    d.key(Key.Key_S, CTRL)
    assert not d.window.isWindowModified()

    saved = json.loads(path.read_bytes())["slides"]
    assert [(s["title"], s["notes"], s["parameters"]["learning_rate"]) for s in saved] == [
        ("Too fast", "Ask why.", 0.041),
        ("Steepest descent on a quadratic", "", 0.035),
    ]
    again = drive(path)
    assert again.panel("contours").view == view and again.pixels() == picture


def test_adding_from_a_slide_leaves_that_slide_as_it_was(drive, file):
    d = drive(file)
    d.set(b=-3)
    d.key(Key.Key_L, CTRL)
    assert [slide.record["parameters"]["b"] for slide in d.window.documents.lesson.slides[:2]] == [-1, -3]


def test_a_dropped_file_opens_its_good_slides_as_plain_text(drive, file, qtbot):
    d, data = drive(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    at = QPointF(600, 400)
    QApplication.sendEvent(d.window, QDragEnterEvent(at.toPoint(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    QApplication.sendEvent(d.window, QDropEvent(at, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    qtbot.waitUntil(lambda: d.page is not None)
    assert "slide 2 “Lost”: there is no demo “gone”" in d.window.notice.text.text()
    assert (d.page.title.text(), d.page.title.textFormat()) == ("<b>One</b> 神经", Qt.TextFormat.PlainText)
    assert d.window.sidebar.slides.notes.toPlainText() == "<i>first</i>"


def test_closing_with_an_unsaved_lesson_asks(interactive, file, answers):
    d = interactive()
    d.window.documents.open(file)
    assert recent_files() == [file]
    d.set(b=-3)
    answers += ["Cancel"]
    assert not d.window.close()
    answers += ["Save"]
    assert d.window.close()
    saved = json.loads(file.read_bytes())["slides"]
    assert saved[0]["parameters"]["b"] == -3 and saved[1] == {"demo": "gone", "title": "Lost"}


def test_a_scripts_window_never_asks(drive, file, answers):
    d = drive(file)
    d.set(b=-3)
    assert d.window.close()


CRASH = """
import os, signal, sys
from PySide6.QtCore import QTimer
from nndgui.startup import application
app, _ = application()
from nndgui.shell.window import Window
window = Window(interactive=True)
window.show()
window.open_demo("nnd4db")
window.page.player.edit({"b": 2.5})
window.editor.add()
recovery = window.documents.recovery
watch = QTimer(interval=20, timeout=lambda: recovery.path.exists() and os.kill(os.getpid(), signal.SIGKILL))
watch.start()
app.exec()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGKILL")
def test_after_a_crash_the_next_start_offers_the_work_back(interactive, answers):
    assert subprocess.run([sys.executable, "-c", CRASH], capture_output=True, timeout=100).returncode == -signal.SIGKILL
    answers += ["Restore"]
    d = interactive()
    assert d.parameters["b"] == 2.5 and d.window.documents.lesson.unsaved
    answers += ["Discard"]
    d.window.close()
    assert interactive().page is None


def test_presenting_with_a_clicker_pen_and_blank_screen(drive, file):
    d = drive(file)
    scale = d.view.stage.scale
    d.key(Key.Key_F5)
    presenter = d.window.presenter
    assert d.window.isFullScreen() and d.window.sidebar.isHidden() and d.view.stage.scale > scale
    assert 1 <= len([s for s in d.page.findChildren(QSlider) if s.isVisible()]) <= 5
    d.set(b=-3)
    d.key(Key.Key_PageDown)
    assert d.results["x"][1] == pytest.approx(0.5 * 1.05**12) and d.page.source.text() == "2 / 2"
    d.key(Key.Key_PageUp)
    assert d.parameters["b"] == -3

    d.key(Key.Key_C)
    assert d.page.side.working.isVisible() and d.parameters["b"] == -3
    d.key(Key.Key_C)
    before = d.pixels()
    d.key(Key.Key_P)
    send_mouse(presenter.overlay, QEvent.Type.MouseButtonPress, (100, 200))
    send_mouse(presenter.overlay, QEvent.Type.MouseMove, (300, 260), NO_BUTTON)
    assert d.view.viewport().childAt(100, 200) is presenter.overlay and difference(d.pixels(), before)
    d.key(Key.Key_E)
    d.key(Key.Key_P)
    assert not difference(d.pixels(), before)
    d.key(Key.Key_H)
    d.hover(("plane", (-2, -2)))
    assert difference(d.pixels(), before)
    d.key(Key.Key_B)
    assert d.window.grab().toImage().pixelColor(300, 300).name() == "#000000"
    d.key(Key.Key_Escape)
    assert presenter.blank.isHidden() and d.window.isFullScreen()
    d.key(Key.Key_Escape)
    assert not d.window.isFullScreen() and theme().zoom == 1
    assert d.parameters["b"] == -1 and not d.window.documents.lesson.unsaved


def test_a_state_is_copied_into_another_window(drive):
    first, second = drive("nnd9sdq", learning_rate=0.041, steps=7), drive("nnd4db")
    first.wheel(("contours", (0, 0)), 2)
    first.window.menus.actions["Copy as a command"].trigger()
    assert QApplication.clipboard().text() == "nndgui nnd9sdq --set learning_rate=0.041 --steps 7"
    second.key(Key.Key_V, CTRL)
    assert second.results == first.results
    assert second.page.session.display == first.page.session.display
    first.window.menus.actions["Copy the picture"].trigger()
    assert QApplication.clipboard().image().size() == first.view.viewport().size()
    QApplication.clipboard().clear()


@pytest.mark.parametrize("write", [as_command, as_python])
def test_copied_text_reproduces_the_state(write):
    session = Session.open("nnd9sd", None, 3, {"function": "x1^2 + sin(x2)", "x0": [1 / 3, -1e-7]})
    assert from_text(write(session)).results() == session.results()


@pytest.mark.parametrize(
    "text", ["", "hello", "nndgui.show(__import__('os').abort())", "nndgui nnd4db --help", "nndgui 'x"]
)
def test_other_pasted_text_is_refused_and_never_run(text):
    with pytest.raises(ValueError):
        from_text(text)


def test_a_built_in_lesson_opens_as_a_copy(drive):
    path, _details = built_in_lessons()[0]
    d = drive()
    d.window.documents.open(path, as_copy=True)
    assert d.window.documents.lesson.path is None and d.page


def test_a_number_typed_without_enter_is_saved(drive, file):
    d = drive(file)
    field = d.control("b").findChild(QLineEdit)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "2.5")
    d.key(Key.Key_S, CTRL)
    assert json.loads(file.read_bytes())["slides"][0]["parameters"]["b"] == 2.5


def test_a_file_that_changed_elsewhere_is_not_replaced_unasked(interactive, file, answers):
    d = interactive()
    d.window.documents.open(file)
    file.write_text(newer := json.dumps({"slides": [{"demo": "nnd4db"}]}))
    os.utime(file, (1, 1))
    answers += ["Cancel"]
    assert not d.window.documents.save() and file.read_text() == newer


def test_damaged_display_state_costs_only_itself(drive, tmp_path):
    slide = {"demo": "nnd4db", "title": "Odd", "parameters": {"b": -3}, "display": {"class": "a"}}
    (tmp_path / "a.nnd").write_text(json.dumps({"slides": [slide]}))
    d = drive(tmp_path / "a.nnd")
    assert d.results["errors"] == 0 and "“Odd”" in d.window.notice.text.text()


def test_presenting_starts_on_the_slide_just_added(drive):
    d = drive("nnd4db")
    d.key(Key.Key_L, CTRL)
    d.key(Key.Key_F5)
    assert d.page.source.text() == "1 / 1"
