"""Times what is not a frame: scripts, commands, exports, homework, slides, Chinese, memory and quitting.

xvfb-run -a -s "-screen 0 1920x1080x24" python tests/benchmarks/commands.py [PART…]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

import nndgui
from driver import Driver
from nndgui.folders import RESOURCES
from nndgui.model.changes import END
from nndgui.model.parameters import Integer, Seed
from nndgui.model.registry import cards, switch_language
from nndgui.model.session import Session
from nndgui.model.threads import one_thread
from nndgui.shell.home import built_in_lessons

LONGEST = 15
SHEETS = 60
HOMEWORK_LIMIT = 15_000
"""Milliseconds, for all sheets and the key."""
QUESTIONS = [
    {"demo": "nnd9sdq", "step": 2, "question": {"text": "Take two steps.", "ask": ["x"], "vary": {"x0": [1, 9, 1]}}},
    {"demo": "nnd4pr", "step": 2, "question": {"text": "Take two steps.", "ask": ["w"], "vary": {"w": [-4, 4, 1]}}},
    {"demo": "nnd11bc", "step": "end", "question": {"text": "Update it.", "ask": ["b2"], "vary": {"b2": [0, 1, 0.01]}}},
]
LANGUAGES = ("en", "zh")


def timed(act, *arguments, **values):
    started = time.perf_counter()
    act(*arguments, **values)
    return 1e3 * (time.perf_counter() - started)


def report(title, times):
    worst = ", ".join(f"{name} {took:.0f}" for name, took in sorted(times.items(), key=lambda row: -row[1])[:6])
    print(f"{title}: median {np.median(list(times.values())):.1f} ms; slowest {worst}", flush=True)


def runs():
    for demo in cards():
        nndgui.run(demo, steps=0)
    report("nndgui.run at the defaults", {demo: timed(nndgui.run, demo) for demo in cards()})


def largest():
    """Every whole-number slider at its far end at once, as far as the demo allows that.

    A run that takes over `LONGEST` seconds is cut short, and its pace is given instead.
    """
    times = {}
    for demo, card in cards().items():
        kind, values = card.load(), {}
        for name, parameter in kind.parameters.items():
            if isinstance(parameter, Integer) and not isinstance(parameter, Seed):
                try:
                    Session.open(demo, values=values | {name: int(parameter.hi)})
                    values[name] = int(parameter.hi)
                except ValueError:
                    continue
        session, started = Session.open(demo, None, END, values), time.perf_counter()
        with one_thread():
            session.run.reach(END, started + LONGEST)
        if session.run.status:
            times[demo] = timed(nndgui.run, demo, **values)
        else:
            print(f"{demo}: {len(session.run.steps)} steps in {LONGEST} s, with {values}", flush=True)
    report("nndgui.run with every count at its slider's end", times)


def command_time(words, folder):
    """The median of three calls, with starting Python."""
    command = [sys.executable, "-m", "nndgui", *words]
    return np.median([timed(subprocess.run, command, cwd=folder, check=True, capture_output=True) for _ in range(3)])


def commands():
    lines = ["list", "describe nnd9sdq", "run nnd9sdq", "run classify"]
    lines += [f"export nnd9sdq -o a.{kind}" for kind in ("png", "svg", "pdf", "gif", "csv")]
    lines += ["export nnd9sdq -o a.png --size 16000x12000", "export nnd9sdq -o a.gif --size 3840x2160"]
    lines += ["export nnd12sd1 -o a.csv --set max_steps=20000", "export playground -o a.gif"]
    lessons = [["export", str(RESOURCES / "lessons" / "ch11.nnd"), "-o", name] for name in ("a.pdf", "a.html")]
    with tempfile.TemporaryDirectory() as folder:
        for words in [line.split() for line in lines] + lessons:
            took = command_time(words, folder)
            print(f"{took:8.0f} ms  nndgui {' '.join(Path(word).name for word in words)}", flush=True)


def homework():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lesson.nnd").write_text(json.dumps({"format": 2, "slides": QUESTIONS}))
        took = command_time(["export", "lesson.nnd", "--students", str(SHEETS), "-o", "sheets"], folder)
    print(f"{took:8.0f} ms  {SHEETS} sheets with {len(QUESTIONS)} questions; the limit is {HOMEWORK_LIMIT}", flush=True)


START = """
import os, sys
from PySide6.QtCore import QTimer
from nndgui import cli
from nndgui.startup import application
app, _ = application()
def leave_once_painted():
    if any(w.page.view.paint_seconds for w in app.topLevelWidgets() if hasattr(w, "page")):
        os._exit(0)
timer = QTimer(interval=1, timeout=leave_once_painted)
timer.start()
sys.exit(cli.main(["nnd4db"]))
"""


def start_time(code, home):
    """Until the command has painted its first picture."""
    env = os.environ | {"NNDGUI_LANGUAGE": code, "NNDGUI_HOME": home}
    return timed(subprocess.run, [sys.executable, "-c", START], env=env, check=True, timeout=60)


def frame_time(code):
    """The median frame, with its working, through the first steps of a few demos."""

    def show(page, k):
        page.player.seek(k)
        page.show_details()
        QApplication.processEvents()

    switch_language(code)
    times = []
    for demo in ("nnd4pr", "nnd9sdq", "nnd11bc", "nnd12mo", "nnd16cl", "fit"):
        driver = Driver(demo, steps=END)
        times += [timed(show, driver.page, k) for k in range(min(driver.page.session.moment().count, 20))]
        driver.close()
    return np.median(times)


def chinese():
    """The two languages take turns, so that a busy machine slows both alike."""
    with tempfile.TemporaryDirectory() as home:
        print(f"{start_time('zh', home):8.0f} ms  the first start in Chinese, which compiles the catalogue")
        starts = [[start_time(code, home) for code in LANGUAGES] for _ in range(9)]
    frames = [[frame_time(code) for code in LANGUAGES] for _ in range(3)]
    switch_language("en")
    for title, times in (("start", starts), ("a frame", frames)):
        en, zh = np.median(times, axis=0)
        print(f"{title}: {zh:.1f} ms in Chinese and {en:.1f} ms in English, a ratio of {zh / en:.2f}", flush=True)


def slides():
    times = {}
    for path, _ in built_in_lessons():
        driver = Driver(path)
        driver.window.present()
        driver.settle()
        for slide in driver.window.documents.lesson.slides[1:]:
            times[slide.title] = timed(lambda d=driver: (d.window.presenter.turn(1), QApplication.processEvents()))
            driver.settle()
        driver.close()
    report("the next slide", times)


def memory():
    driver = Driver(size=(1920, 1080))
    for tour in range(3):
        times = {}
        for demo in cards():
            times[demo] = timed(lambda d=demo: (driver.window.open_demo(d), QApplication.processEvents()))
            driver.settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
        report(f"tour {tour + 1}: {resident:.0f} MB after it; opening", times)
    driver.close()


QUIT = """
import sys, tempfile, pathlib
from PySide6.QtCore import QTimer
from nndgui import cli
from nndgui.startup import application
app, _ = application()
def busy():
    from nndgui.shell.export.files import export_demo
    from nndgui.shell.export.menu import Progress
    window = next(w for w in app.topLevelWidgets() if hasattr(w, "page"))
    if sys.argv[1] == "export":
        path = pathlib.Path(tempfile.mkdtemp(), "a.gif")
        Progress(window, export_demo(window.session.copy(), path), path)
    window.page.player.play()
    QTimer.singleShot(int(sys.argv[2]), window.menus.actions["Quit"].trigger)
QTimer.singleShot(0, busy)
sys.exit(cli.main(sys.argv[3:]))
"""


def quitting():
    training = ["classify", "--set", "table=reactions", "--set", "hidden=[30,20]", "--set", "algorithm=lm"]
    for kind, words in (("playback", ["nnd16fm2"]), ("training", training), ("export", ["nnd9sdq"])):
        ends = [
            subprocess.run(
                [sys.executable, "-c", QUIT, kind, str(20 + 25 * k), *words], capture_output=True, timeout=60
            )
            for k in range(20)
        ]
        clean = sum(not end.returncode and not end.stderr for end in ends)
        print(f"quitting during {kind}: {clean} of 20 with status 0 and nothing on stderr", flush=True)
        print(*{end.stderr.decode()[-400:] for end in ends if end.stderr})


if __name__ == "__main__":
    app = QApplication([])
    parts = {part.__name__: part for part in (memory, runs, commands, homework, chinese, slides, quitting, largest)}
    for name in sys.argv[1:] or parts:
        parts[name]()
