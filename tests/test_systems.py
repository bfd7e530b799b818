"""What differs on Windows and macOS, as far as any system can show it."""

import errno
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

import nndgui.demos
from nndgui import association, cli, sharing, startup, system
from nndgui.cli.arguments import settings
from nndgui.model import registry
from nndgui.model.atomic import replacing
from nndgui.model.data.reading import load_table
from nndgui.model.data.writing import write_csv
from nndgui.model.session import Session
from nndgui.shell import dialogs
from nndgui.shell.file_opener import open_files_from_finder

AWKWARD = [
    "weight (kg)",
    "it's",
    'say "a"',
    "$cost",
    "5% of 9%",
    "a`b!",
    "c:\\d\\",
    "“高”",
    "a−b",
    "x^2 & y",
    "12",
    "",
    "a\nb",
]


def lesson_file(folder, *demos):
    (folder / "a.nnd").write_text(json.dumps({"format": 2, "slides": [{"demo": demo} for demo in demos]}))
    return folder / "a.nnd"


def in_a_browser(request, svg, png):
    page = request.getfixturevalue("browser").new_page(viewport={"width": 900, "height": 560}, offline=True)
    page.goto(svg.as_uri())
    page.screenshot(path=png)


def in_resvg(request, svg, png):
    if not shutil.which("resvg"):
        pytest.skip("needs resvg, which Debian 12 lacks and conda-forge has")
    subprocess.run(["resvg", svg, png], check=True)


@pytest.mark.parametrize("show", [in_a_browser, in_resvg])
def test_an_svg_looks_as_on_screen(show, request, tmp_path, qapp):
    """Blurring forgives how edges are smoothed. Text in another font, or none, then still differs by about 100."""
    slides = [{"demo": "nnd11bc"}, {"title": "Descent", "text": r"The rate $\alpha$ in $\frac{1}{2} x^T A x$"}]
    (lesson := tmp_path / "a.nnd").write_text(json.dumps({"format": 2, "slides": slides}))
    svg, ours, theirs = (tmp_path / name for name in ("a.svg", "ours.png", "theirs.png"))
    for slide in ("1", "2"):
        for file in (svg, ours):
            assert cli.main(["export", str(lesson), "--slide", slide, "--size", "900x560", "-o", str(file)]) == 0
        show(request, svg, theirs)
        one, other = (Image.open(file).convert("L").filter(ImageFilter.GaussianBlur(3)) for file in (ours, theirs))
        assert np.abs(np.array(one, int) - np.array(other, int)).max() < 45


@pytest.mark.parametrize("value", [*AWKWARD, AWKWARD, [[1, -2.5]], True, None, "true"], ids=ascii)
def test_a_setting_for_windows_has_nothing_that_a_shell_acts_on_and_reads_back(value):
    word = sharing._setting_for_windows("name", value)
    assert not set(word) & set('"$`%!“”„\n') and not word.endswith("\\")
    assert settings(shlex.split(sharing._joined_for_windows([word]))) == {"name": value}


def test_a_command_copied_on_windows_quotes_a_formula_once_and_can_be_pasted(monkeypatch):
    demo = next(
        card.id for card in registry.cards().values() if card.chapter.number == 20 and "g2" in card.load().parameters
    )
    session = Session.open(demo, values={"g2": "-a1^5 - a2"})
    monkeypatch.setattr(sys, "platform", "win32")
    command = sharing.as_command(session)
    assert ' --set "g2=-a1^5 - a2"' in command
    assert sharing.from_text(command).demo.values["g2"] == "-a1^5 - a2"


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="needs gio, of Debian's libglib2.0-bin")
@pytest.mark.parametrize("folder", ["plain", 'my "程序" $HOME `a` \\ it\'s'], ids=["plain", "awkward"])
def test_the_desktop_hands_a_lesson_to_the_packaged_app_wherever_it_lies(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (program := tmp_path / folder / "nndgui").parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o755)
    for place in (tmp_path / "before it was moved" / "nndgui", program):
        association.in_desktop_files(place, place.with_suffix(".png"))
    lesson = str(lesson_file(tmp_path, "nnd4db"))
    given = subprocess.check_output(["gio", "launch", tmp_path / "applications" / "nndgui.desktop", lesson], text=True)
    assert given.splitlines() == [association.NO_CONSOLE, lesson]


def test_without_a_console_a_command_ends_well_and_a_failure_to_open_is_shown(monkeypatch, tmp_path, qapp):
    told = []
    monkeypatch.setattr(dialogs, "tell", told.append)
    for words, code in ((["list"], 0), (["run", "nothing"], 2), ([str(tmp_path / "gone.nnd")], 2)):
        monkeypatch.setattr(sys, "stdout", None)
        monkeypatch.setattr(sys, "stderr", None)
        assert cli.main(words) == code
        sys.stdout.close(), sys.stderr.close()
    assert len(told) == 1 and "gone.nnd" in told[0]


def test_a_pipe_gets_greek_letters_whatever_the_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert cli.main(["describe", "nnd9sdq"]) == 0
    assert "α" in sys.stdout.buffer.getvalue().decode()


def test_a_pipe_that_is_closed_as_on_windows_ends_the_command_quietly(monkeypatch, tmp_path):
    class Closed(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "out").open("wb") as file:
        monkeypatch.setattr(sys, "stdout", Closed(file))
        monkeypatch.setattr(sys, "platform", "win32")
        assert cli.main(["list"]) == 0


def test_saving_over_a_file_that_is_open_elsewhere_names_the_cause_and_keeps_the_file(monkeypatch, tmp_path):
    def refuse(source, target):
        error = PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        error.winerror = 5
        raise error

    (target := tmp_path / "a.csv").write_text("old")
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refuse)
    with target.open(), pytest.raises(ValueError, match="another program"), replacing(target) as file:
        file.write(b"new")
    assert target.read_text() == "old" and os.listdir(tmp_path) == ["a.csv"]


def test_an_installation_without_demos_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(nndgui.demos, "__path__", [str(tmp_path)])
    with pytest.raises(ValueError, match="no demos"):
        registry.cards.__wrapped__()


def test_classes_that_begin_with_a_sign_are_read_back_as_they_were(tmp_path):
    classes = ["+", "-", "+ve", "-ve", "=1+1", "'-'"]
    write_csv(tmp_path / "a.csv", [["x", "class"], *enumerate(classes)])
    assert load_table(tmp_path / "a.csv").columns["class"].as_written() == classes
    assert "0,+\n1,-\n2,'+ve\n" in (tmp_path / "a.csv").read_text(encoding="utf-8")


def test_a_macs_delete_key_removes_a_slide(drive, tmp_path):
    d = drive(lesson_file(tmp_path, "nnd4db", "nnd2n1"))
    d.window.show_slides()
    d.window.sidebar.slides.list.setFocus()
    d.key(Qt.Key.Key_Backspace)
    assert [slide.card.id for slide in d.window.documents.lesson.slides] == ["nnd2n1"]


def test_leaving_full_screen_by_the_systems_button_ends_the_lecture_but_minimizing_does_not(drive):
    d = drive("nnd4db")
    d.window.present()
    d.window.showMinimized()
    d.settle()
    assert d.window.presenter
    d.window.showNormal()
    d.settle()
    assert not d.window.presenter and d.window.menuBar().isVisible()


def test_a_rehearsal_goes_on_in_an_ordinary_window(drive):
    d = drive("nnd4db")
    d.window.present()
    d.window.presenter.rehearse(QSize(1366, 768))
    d.settle()
    assert d.window.page.view.stage.presenting
    assert not d.window.isFullScreen()
    assert d.window.size() == QSize(1366, 768)


def test_a_file_from_the_finder_opens(drive, tmp_path, qtbot):
    d = drive()
    open_files_from_finder(d.window)
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(lesson_file(tmp_path, "nnd2n1"))))
    qtbot.waitUntil(lambda: d.page is not None)
    assert d.window.session.demo.card.id == "nnd2n1"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have the fonts")
def test_a_missing_font_is_found_out_and_its_package_named(tmp_path):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    code = f"import runpy; print(*map(runpy.run_path({system.__file__!r})['missing_font'], ['zh', 'ja', 'qps']))"
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    said = subprocess.check_output([sys.executable, "-I", "-c", code], env=environment, text=True)
    assert said.split() == ["fonts-wqy-microhei", "fonts-noto-cjk", "None"]
    assert system.missing_font("en") is None


def test_the_window_names_the_package_for_a_language_without_a_font(drive, monkeypatch):
    d = drive("nnd4db")
    monkeypatch.setattr(startup, "language", lambda: "zh")
    monkeypatch.setattr(startup, "missing_font", {"zh": "fonts-of-zh"}.get)
    d.window.follow_language()
    d.settle()
    assert d.window.notice.isVisible() and "apt-get install fonts-of-zh" in d.window.notice.text.text()
