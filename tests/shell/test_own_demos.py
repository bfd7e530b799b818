"""A teacher's own demo: by its file, from the folder of demos, in a lesson, and while it is being edited."""

import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

import nndgui
from nndgui import folders
from nndgui.cli import main
from nndgui.model import own_code
from nndgui.model.lesson import Lesson
from nndgui.model.registry import all_cards, card_in, cards, find
from nndgui.sharing import as_command, from_text

MINE = '''"""Halving.

Each step multiplies x by the factor.

Topics: zebra
"""
from nndgui.demo import *


class Halving(Demo):
    start = Number(8, "start", 0, 100)
    factor = Number(0.5, "factor", 0, 1)
    presets = {"Slow": {"factor": 0.9}}

    def steps(self):
        for k in range(5):
            yield self.start * self.factor**k

    def results(self, at):
        return {"x": at.step}

    def draw(self, stage, at):
        plot = stage.plot("x", "x", ("k", 0, 5), ("x", 0, 100))
        plot.dots([(at.k, at.step)], color="accent")

    def working(self, at):
        return [num(at.step)]
'''
MISTAKES = {
    "syntax": ("range(5):", "range(5)", 16),
    "import": ("from nndgui.demo import *", "import no_such_module", 7),
    "exit": ("from nndgui.demo import *", "raise SystemExit", 7),
    "declaration": ('Number(8, "start"', 'Number("eight", "start"', 11),
    "taken name": ("    start =", "    values =", 11),
    "preset": ('{"factor": 0.9}', '{"facter": 0.9}', 13),
    "steps": ("self.factor**k", "self.factor**k / (k - 1)", 17),
    "value in steps": ("self.factor**k", "float('x')", 17),
    "draw": ("plot.dots", "plot.dost", 24),
    "colour": ('"accent"', '"acent"', 24),
    "working": ("num(at.step)", "num(at.stpe)", 27),
}


def write(path, text=MINE):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def write_by_renaming(path, text):
    write(path.with_suffix(".tmp"), text).replace(path)


def lesson_of(path, *slides):
    return write(path, json.dumps({"format": 2, "slides": slides}))


@pytest.fixture
def mine(tmp_path):
    return write(tmp_path / "mine.py")


@pytest.fixture
def folder():
    return folders.demo_folder()


@pytest.fixture
def tripwire(tmp_path):
    """The text of a demo that leaves a trace when it is run. The test fails if it has been."""
    trace = tmp_path / "has run"
    yield MINE + f"open({str(trace)!r}, 'w').close()\n"
    assert not trace.exists()


def complaint(driver):
    """What the window says of a mistake, over the page or in the place of the picture."""
    page, notice = driver.page, driver.window.notice
    if notice.isVisible():
        return notice.text.text()
    return page.fault.message.text() if page and page.fault and page.fault.isVisible() else ""


# Commands and scripts


def test_commands_and_scripts_take_the_file(mine, tmp_path, capsys, qapp):
    write(mine, MINE + "print('debugging')\n")
    assert main(["run", str(mine), "--set", "start=16", "--steps", "2"]) == 0
    assert json.loads(capsys.readouterr().out) == {"x": 4, "status": "running"}
    assert main(["describe", str(mine), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["presets"] == ["Slow"]
    assert main(["export", str(mine), "-o", str(tmp_path / "mine.pdf")]) == 0
    assert nndgui.run(mine, preset="slow", steps=1)["x"] == pytest.approx(7.2)
    write(mine, MINE.replace("Number(8", "Number(4"))
    assert nndgui.run(mine, steps=0)["x"] == 4


@pytest.mark.parametrize("kind", [kind for kind in MISTAKES if kind != "working"])
def test_a_command_gives_a_mistakes_line(kind, mine, tmp_path, capsys, qapp):
    old, new, line = MISTAKES[kind]
    write(mine, MINE.replace(old, new))
    assert main(["export", str(mine), "-o", str(tmp_path / "mine.png")]) == 2
    (said,) = capsys.readouterr().err.splitlines()
    assert f"mine.py, line {line}:" in said
    if kind not in ("draw", "colour"):
        with pytest.raises(ValueError, match=f"line {line}:"):
            nndgui.run(mine)


@pytest.mark.parametrize(
    ("start", "title"),
    [
        ("", "mine"),
        ('""""""\n', "mine"),
        ("#!/usr/bin/env python\n# A comment\n\n'''\n  Mine.\n\n  Order: first\n'''\n", "Mine"),
        ('\ufeff"α and β"\r\n', "α and β"),
    ],
)
def test_any_docstring_or_none_will_do(mine, start, title):
    write(mine, start + "from nndgui.demo import Demo\nclass Mine(Demo):\n    '''Not the title.'''\n")
    assert card_in(mine).title == title
    assert nndgui.run(mine) == {}


def test_a_method_that_forgets_to_return_is_named(mine):
    write(mine, MINE.replace('return {"x": at.step}', '{"x": at.step}'))
    with pytest.raises(ValueError, match="line 19:"):
        nndgui.run(mine)


def test_a_run_without_an_end_is_stopped(mine, monkeypatch):
    monkeypatch.setattr(own_code, "MOST_STEPS", 50)
    write(mine, MINE.replace("for k in range(5):", "while k := 1:"))
    assert nndgui.run(mine)["status"] == "cannot_compute"


def test_a_demo_imports_the_files_beside_it(mine):
    helper = write(mine.with_name("_shared.py"), "START = 3\n")
    write(mine, "from _shared import START\n" + MINE.replace("Number(8", "Number(START"))
    assert nndgui.run(mine, steps=0)["x"] == 3
    write(helper, "\nSTART = 1 / 0\n")
    write(mine, mine.read_text(encoding="utf-8") + "\n")
    with pytest.raises(ValueError, match=r"_shared\.py, line 2:"):
        nndgui.run(mine)


def test_finding_and_running_one_imports_no_qt(folder):
    write(folder / "mine.py")
    script = "import sys, nndgui; assert nndgui.run('mine')['x'] == 0.5; assert 'PySide6' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


# The folder


def test_the_folder_is_where_qt_keeps_data(monkeypatch, qapp):
    monkeypatch.delenv("NNDGUI_HOME")
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    assert str(folders.home()) == os.path.normpath(f"{data}/nndgui")


def test_listing_runs_nothing_and_hides_no_built_in_demo(folder, tripwire, capsys):
    for name in ("Hebb_rule 2.py", "nnd4db.py", "nnd13uh.py", "run.py", "_shared.py", ".#mine.py", "notes.txt"):
        write(folder / name, tripwire.replace("Topics", "Also: nnd2n1\nTopics"))
    write(folder / "broken.py", '"""Broken, but listed."""\ndef (')
    (folder / "binary.py").write_bytes(bytes(range(256)))
    (folder / "directory.py").mkdir()
    assert main(["list", "--json"]) == 0
    own = {row["id"]: row["title"] for row in json.loads(capsys.readouterr().out) if row["chapter"] == "own"}
    assert own.keys() == {"hebb-rule-2", "my-nnd4db", "my-nnd13uh", "my-run", "broken", "binary"}
    assert own["broken"] == "Broken, but listed"
    assert all(find(code).id in cards() for code in ("nnd4db", "nnd13uh", "nnd2n1"))


def test_the_gallery_and_the_search_follow_the_folder(folder, drive, qtbot, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    d = drive()
    d.window.menus.actions["Open the folder of my demos"].trigger()
    assert folder.samefile(opened[0].toLocalFile())
    write(folder / "mine.py")
    write(folder / "broken.py", "def (")
    contents = d.window.sidebar.contents
    qtbot.waitUntil(lambda: {"mine", "broken"} <= contents.items.keys())
    assert "Halving" in [tile.title for tile in d.window.frame.content.tiles]
    QTest.keyClicks(contents.search, "zebra")
    QTest.keyClick(contents.search, Qt.Key.Key_Return)
    assert d.results["x"] == 0.5


# Lessons and pasted text


def test_no_lesson_or_pasted_text_loads_code_from_a_path(tmp_path, folder, tripwire, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    beside = write(tmp_path / "mine.py", tripwire)
    write(folder.parent / "mine.py", tripwire)
    write(folder / "inner" / "mine.py", tripwire)
    names = ["mine", "mine.py", "./mine.py", "../mine", "../../mine.py", "inner/mine", "inner.mine"]
    for name in (*names, str(beside), str(beside.with_suffix("")), beside.as_uri()):
        lesson = lesson_of(tmp_path / "lesson.nnd", {"demo": name, "file": str(beside), "source": str(beside)})
        assert main(["run", str(lesson)]) == 2
        assert str(folder) in capsys.readouterr().err
        calls = (f"nndgui '{name}'", f"nndgui run '{name}'", f"nndgui.show({name!r})", f"nndgui.run({name!r})")
        for text in (*calls, lesson.read_text()):
            with pytest.raises(ValueError, match="no demo"):
                from_text(text)


def test_running_a_file_does_not_give_it_an_id(mine):
    nndgui.run(mine)
    assert "mine" not in all_cards()


def test_a_slide_is_saved_by_id_and_waits_for_its_file(mine, folder, tmp_path, drive, qtbot):
    d = drive(mine, start=32)
    assert str(mine) in as_command(d.page.session)
    d.window.editor.add()
    d.window.open_demo("nnd2n1")
    d.window.editor.add()
    d.window.documents.lesson.save(saved := tmp_path / "lesson.nnd")
    d.window.close()
    assert "mine.py" not in saved.read_text(encoding="utf-8")

    folder.mkdir(parents=True)
    lesson = drive(saved).window.documents.lesson
    assert str(folder) in lesson.slides[0].problem
    mine.rename(folder / "mine.py")
    qtbot.waitUntil(lambda: not lesson.slides[0].problem)
    assert lesson.slides[0].live().results()["x"] == Lesson.read(saved).slides[0].live().results()["x"] == 2


# Editing


@pytest.mark.parametrize("save", [write, write_by_renaming])
def test_a_save_reloads_and_keeps_what_fits(mine, save, drive, qtbot):
    d = drive(mine, start=32, steps=2)
    save(mine, MINE.replace("Number(0.5", "Number(0.25"))
    qtbot.waitUntil(lambda: d.parameters == {"start": 32, "factor": 0.25})
    assert d.results["x"] == 2
    save(mine, MINE.replace("0, 100)\n", "0, 10, limits=(0, 10))\n").replace("range(5)", "range(2)"))
    qtbot.waitUntil(lambda: d.parameters == {"start": 8, "factor": 0.5})
    assert d.results["x"] == 4


def test_the_window_shows_each_mistake_and_recovers(mine, drive, qtbot):
    d = drive(mine, factor=0.25)
    for old, new, line in map(MISTAKES.get, ("syntax", "declaration", "steps", "draw", "colour", "working")):
        write(mine, MINE.replace(old, new))
        qtbot.waitUntil(lambda line=line: f"mine.py, line {line}:" in complaint(d))
        write(mine)
        qtbot.waitUntil(lambda: not complaint(d))
        assert d.results["x"] == 8 / 4**4


def test_a_file_that_is_broken_at_first_opens_when_it_is_mended(mine, drive, qtbot):
    write(mine, "\ndef (")
    d = drive()
    d.window.own_demos.open(card_in(mine))
    assert "mine.py, line 2:" in complaint(d)
    write_by_renaming(mine, MINE)
    qtbot.waitUntil(lambda: d.page is not None)
    assert d.results["x"] == 0.5 and not complaint(d)


@pytest.mark.parametrize("presenting", [False, True])
def test_slides_follow_the_file_and_outlast_a_broken_one(folder, tmp_path, presenting, drive, qtbot):
    mine = write(folder / "mine.py")
    d = drive(lesson_of(tmp_path / "a.nnd", *({"demo": "mine", "parameters": {"start": x}} for x in (16, 32))))
    slides = d.window.documents.lesson.slides
    if presenting:
        d.window.present()
    write(mine, "def (")
    qtbot.waitUntil(lambda: bool(complaint(d)))
    d.window.open_slide(slides[1])
    d.page.player.edit({"start": 48})
    write(mine, MINE.replace("factor", "ratio").replace("**k", "**k + 1"))
    qtbot.waitUntil(lambda: d.parameters == {"start": 48, "ratio": 0.5})
    assert d.window.desk.unsaved != presenting
    d.window.open_slide(slides[0])
    assert d.results["x"] == 2
