"""Closing, crashing and saving lose no work."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QFileDialog

from nndgui.model import lesson_file
from nndgui.model.atomic import partial_prefix
from nndgui.model.lesson import Lesson
from nndgui.model.parameters import plain
from nndgui.model.session import Session
from nndgui.shell import recovery
from nndgui.shell.window import Window

ROWS = [["p", "t"], *([k, k * k] for k in range(12))]


def crash(*drivers):
    """Leave the recovery files behind, as a kill does."""
    files = {}
    for d in drivers:
        d.window.documents.recovery.save()
        d.window.documents.recovery.wait()
        files[d.window.documents.recovery.path] = d.window.documents.recovery.path.read_bytes()
        d.window.documents.interactive = False
        d.window.close()
    for path, data in files.items():
        path.write_bytes(data)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_restored_work_replaces_only_the_file_that_it_came_from(interactive, file, answers, elsewhere):
    d = interactive()
    d.window.documents.open(file)
    d.set(b=2)
    d.window.editor.update()
    crash(d)
    if elsewhere:  # of the same size and time
        before = file.stat()
        file.write_text(file.read_text().replace("first", "newer"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    answers += ["Restore", "Cancel"] if elsewhere else ["Restore"]
    assert interactive().window.documents.save() != elsewhere
    slide = Lesson.read(file).slides[0]
    assert (slide.notes, slide.live().demo.b) == (("<i>newer</i>", -1) if elsewhere else ("<i>first</i>", 2))


def test_edits_come_back_beside_their_slide(interactive, file, answers):
    d = interactive()
    d.window.documents.open(file, as_copy=True)
    d.window.open_slide(d.window.desk.lesson.slides[2])
    d.set(learning_rate=0.01)
    crash(d)
    answers += ["Restore"]
    d = interactive()
    assert d.parameters["learning_rate"] == 0.01 and d.window.slide.live().demo.learning_rate == 0.041


def test_each_window_that_died_is_offered_back(interactive, answers):
    drivers = [interactive(Session.open("nnd4db")) for _ in range(3)]
    for b, d in enumerate(drivers):
        d.set(b=b)
    crash(*drivers)
    answers += ["Later", "Restore", "Restore"]
    interactive()
    assert len({window.parameters["b"] for window in Window._open}) == 2
    assert len(list(recovery.abandoned())) == 1


def test_other_work_is_restored_beside_the_lesson_that_was_asked_for(interactive, drive, file, answers):
    d = interactive(Session.open("nnd2n1"))
    d.window.editor.add()
    crash(d)
    answers += ["Restore"]
    window = Window(interactive=True)
    window.documents.open(file)
    window.show()
    drive(window=window)
    assert sorted(len(one.desk.lesson.slides) for one in Window._open) == [1, 3]


def test_a_full_lesson_is_recovered_with_the_demos_beside_it(interactive, tmp_path, answers):
    (tmp_path / "a.nnd").write_text(json.dumps({"slides": [{"demo": "nnd2n1"}] * lesson_file.MOST_SLIDES}))
    d = interactive()
    d.window.documents.open(tmp_path / "a.nnd")
    d.window.desk.lesson.move(0, 1)
    d.window.open_demo("nnd4db")
    d.set(b=2)
    crash(d)
    answers += ["Restore"]
    assert interactive().window.desk.demos["nnd4db"].demo.b == 2


@pytest.mark.parametrize("fault", ["full disk", "no folder"])
def test_a_failed_recovery_write_is_told(interactive, monkeypatch, qtbot, fault):
    def full(_):
        raise OSError(28, "No space left on device")

    d = interactive(Session.open("nnd4db"))
    if fault == "full disk":
        monkeypatch.setattr(os, "fsync", full)
    else:
        recovery.folder().parent.mkdir(exist_ok=True)
        recovery.folder().touch()
    d.set(b=2)
    d.window.documents.recovery.save()
    qtbot.waitUntil(d.window.notice.isVisible)
    assert str(recovery.folder()) in d.window.notice.text.text() and not list(recovery.folder().glob("*.part"))


def test_a_start_clears_what_dead_windows_left_and_names_a_damaged_file(interactive, answers):
    alive = interactive(Session.open("nnd4db"))
    alive.set(b=2)
    own = alive.window.documents.recovery
    own.save()
    own.wait()
    growing, dead = (recovery.folder() / name for name in (f"{partial_prefix(own.path)}1.part", ".0a1b.part"))
    growing.touch()
    dead.touch()
    recovery.remove_leftovers()
    assert growing.exists() and not dead.exists()
    alive.window.close()
    (recovery.folder() / "1-a.nnd").write_text("{")
    assert "1-a.damaged" in interactive().window.notice.text.text()
    assert [path.name for path in recovery.folder().iterdir()] == ["1-a.damaged"]


def test_the_next_save_clears_what_a_killed_one_left(tmp_path):
    path = tmp_path / "a.nnd"
    code = "import os, sys\nfrom nndgui.model.atomic import replacing\nwith replacing(sys.argv[1]): os._exit(1)"
    subprocess.run([sys.executable, "-c", code, path])
    assert len(list(tmp_path.iterdir())) == 1
    lesson_file.write(path, [{"demo": "nnd4db"}])
    assert list(tmp_path.iterdir()) == [path]


def test_closing_asks_about_a_table_even_if_it_is_not_on_screen(interactive, answers, tmp_path, monkeypatch):
    d = interactive(Session.open("fit"))
    d.set(table=ROWS)
    d.window.open_demo("nnd4db")
    answers += ["Cancel"]
    assert not d.window.close()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: ("", ""))
    answers += ["Save"]
    assert not d.window.close()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.nnd"), ""))
    answers += ["Save"]
    assert d.window.close()
    assert plain(Lesson.read(tmp_path / "a.nnd").slides[0].live().demo.table) == ROWS


def test_closing_asks_about_a_corrected_table_but_not_one_as_the_command_gave_it(interactive, answers):
    untouched, corrected = (interactive(Session.open("fit", values={"table": ROWS})) for _ in range(2))
    untouched.set(hidden=[3])
    assert untouched.window.close()
    corrected.set(table=[*ROWS[:-1], [11, 120]])
    answers += ["Cancel"]
    assert not corrected.window.close()


def test_closing_asks_about_many_points_but_not_about_settings_or_presets(interactive, answers):
    d = interactive(Session.open("nnd4db"))
    for x in range(6):
        d.click(("plane", (x - 2.5, -2.5)))
    answers += ["Cancel"]
    assert not d.window.close()
    for preset in d.page.session.demo.presets:
        d.page.side.load_preset(preset)
        d.set(b=2)
        assert not d.window.desk.demos_with_own_data()
    assert d.window.close()
