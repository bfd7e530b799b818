"""Tries the packaged app as a user without Python would: `python tests/packaged.py ARCHIVE [SCREENSHOT.png]`.

It runs on Linux, and needs an X display and xdotool. The Windows archive is run by Wine: see packager/wine.sh.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import scipy.io
from PIL import Image, ImageGrab
from pypdf import PdfReader

from nndgui.folders import RESOURCES
from nndgui.model.registry import cards

PATIENCE = 300
"""In seconds, for any one command."""
EVERY_DEMO = '''"""Runs each demo, and imports each part of the app."""
import importlib, pkgutil
import nndgui, scipy.optimize
from nndgui.demo import Demo
from nndgui.model.registry import cards

class Every(Demo):
    def results(self, at):
        return {"ran": RAN}

    def draw(self, stage, at):
        pass

for part in pkgutil.walk_packages(nndgui.__path__, "nndgui."):
    importlib.import_module(part.name)
RAN = [name for name in cards() if nndgui.run(name, steps=1)]
'''


class App:
    def __init__(self, archive, place):
        shutil.unpack_archive(archive, place)
        (self.folder,) = place.iterdir()
        self.on_wine = (self.folder / "nndgui.exe").exists()
        if self.on_wine:
            shutil.copy(self.folder / "_internal" / "ucrtbase.dll", self.folder)  # Wine's own is too poor for NumPy
            self.environment = dict(os.environ)
            self.for_commands = ["wine", self.folder / "nndgui-command.exe"]
            self.for_window = ["wine", self.folder / "nndgui.exe"]
        else:
            self.environment = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
            self.environment |= {"PATH": str(place), "HOME": str(Path.cwd()), "LANG": "C.UTF-8"}
            self.for_commands = self.for_window = [self.folder / "nndgui"]

    def command(self, *words):
        ended = subprocess.run(
            [*self.for_commands, *words], env=self.environment, input=b"", capture_output=True, timeout=PATIENCE
        )
        assert ended.returncode == 0, f"{words}: {ended.stderr.decode(errors='replace')}"
        return ended.stdout

    def answer(self, *words):
        return json.loads(self.command(*words))

    @contextmanager
    def window(self, command, title):
        started = subprocess.Popen(command, env=self.environment, stdin=subprocess.PIPE)
        try:
            found = ["xdotool", "search", "--sync", "--onlyvisible", "--name", title]
            number = subprocess.check_output(found, timeout=PATIENCE).split()[0]
            yield
            os.kill(int(subprocess.check_output(["xdotool", "getwindowpid", number])), signal.SIGTERM)
        finally:
            started.terminate()
            started.wait()


def lesson(name, *slides):
    Path(name).write_text(json.dumps({"format": 2, "slides": slides}))
    return name


def wait_for(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.2)


def every_demo_is_listed_and_runs(app):
    assert [row["id"] for row in app.answer("list", "--json")] == list(cards())
    Path("every.py").write_text(EVERY_DEMO)
    assert app.answer("run", "every.py")["ran"] == list(cards())


def a_network_learns_from_a_table(app):
    header, *rows = (line.split(",") for line in (RESOURCES / "data" / "iris.csv").read_text().splitlines())
    rows = [[*map(float, row[:-1]), row[-1]] for row in rows]
    shutil.copy(RESOURCES / "data" / "iris.csv", "花.csv")
    scipy.io.savemat("flowers.mat", {"flowers": [[*row[:-1], len(row[-1])] for row in rows]})
    workbook = openpyxl.Workbook()
    for row in (header, *rows):
        workbook.active.append(row)
    workbook.save("flowers.xlsx")
    # The library that reads workbooks needs bcryptprimitives.dll, which Wine 8 lacks.
    for table in ["花.csv", "flowers.mat"] + ([] if app.on_wine else ["flowers.xlsx"]):
        results = app.answer("run", "classify", "--table", table)
        assert len(results["classes"]) == 3 and min(results["accuracy"]) > 0.8, table


def exports_have_text(app):
    """Without a font each letter is the same box, and two words of one length would look alike."""
    for word in ("valley", "saddle"):
        app.command("export", lesson("word.nnd", {"text": word}), "-o", f"{word}.png")
    assert Image.open("valley.png").tobytes() != Image.open("saddle.png").tobytes()
    descent = lesson("descent.nnd", {"demo": "nnd9sdq", "parameters": {"max_steps": 2}})
    for kind in ("svg", "pdf", "gif", "html"):
        app.command("export", descent, "--size", "640x480", "-o", f"descent.{kind}")
    assert "minimum" in Path("descent.svg").read_text(encoding="utf-8")
    assert "minimum" in PdfReader("descent.pdf").pages[0].extract_text()
    assert Image.open("descent.gif").n_frames > 1
    assert "<script" in Path("descent.html").read_text(encoding="utf-8")


def it_has_its_languages_manual_and_licences(app):
    for file in RESOURCES.glob("translations/*.po"):
        assert app.command("list", "--language", file.stem) != app.command("list", "--language", "en")
    for name in ("qtbase_zh_CN.qm", "teaching.md"):
        assert any(app.folder.rglob(name)), name
    for part, words in {
        "nndgui": "MIT License",
        "python-3": "PYTHON SOFTWARE FOUNDATION LICENSE",
        "pyside6": "GNU LESSER GENERAL PUBLIC LICENSE",
        "scipy": "Version 3, 29 June 2007",  # the GPL, which the notice for Qt points to
    }.items():
        (file,) = app.folder.glob(f"licences/{part}*")
        assert words.encode() in file.read_bytes(), part


def its_window_opens_and_then_a_lesson_opens_with_it(app, screenshot=None):
    """The first start tells the system which program opens `.nnd` files."""
    path = str(Path(lesson("first lesson.nnd", {"demo": "nnd4db"})).resolve())
    if app.on_wine:
        opener = ["wine", "start", "/wait", "/unix", path]
        classes = r"HKCU\Software\Classes"
        asked = ["wine", "reg", "query", rf"{classes}\nndgui.lesson\shell", "/s"]
        with app.window(app.for_window, "^nndgui$"):
            wait_for(lambda: Path.cwd().name.encode() in subprocess.run(asked, capture_output=True).stdout)
        # Windows merges the user's classes into this key by itself, and Wine does not.
        subprocess.run(["wine", "reg", "copy", classes, r"HKLM\Software\Classes", "/s", "/f"], check=True)
    else:
        entry = Path(".local/share/applications/nndgui.desktop")
        opener = [shutil.which("gio"), "launch", entry, path]
        with app.window(app.for_window, "^nndgui$"):
            wait_for(entry.exists)
    with app.window(opener, "first lesson.* nndgui$"):
        if screenshot:
            time.sleep(10)  # for it to be painted
            ImageGrab.grab().save(screenshot)


def main():
    archive, *screenshot = (Path(word).resolve() for word in sys.argv[1:])
    assert archive.stat().st_size < 100e6
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        app = App(archive, Path(folder, "my 程序"))
        every_demo_is_listed_and_runs(app)
        a_network_learns_from_a_table(app)
        exports_have_text(app)
        it_has_its_languages_manual_and_licences(app)
        its_window_opens_and_then_a_lesson_opens_with_it(app, *screenshot)
    print(f"{archive.name} works, with {len(cards())} demos")


if __name__ == "__main__":
    main()
