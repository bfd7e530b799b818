import json
import os
import subprocess
import sys

import numpy as np
import pytest

import nndgui
from nndgui.cli import main
from nndgui.model.registry import cards


def printed(capsys, *words):
    assert main(words) == 0
    return capsys.readouterr().out


def python(*words, **env):
    clean = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, text=True, env=clean | env, timeout=120
    )


def test_list_and_describe(capsys):
    listed = json.loads(printed(capsys, "list", "--json"))
    assert len(listed) == len(cards()) == 116
    assert {"id": "nnd15uh", "also": ["nnd13uh"], "title": "Unsupervised Hebb", "chapter": 15} in listed
    about = json.loads(printed(capsys, "describe", "nnd9sdq", "--json"))
    assert about["parameters"]["x0"]["default"] == [0.5, 0.5]
    assert "P9.1" in about["presets"] and {"x", "status", "factors"} <= set(about["results"])
    assert "learning_rate = 0.035" in printed(capsys, "describe", "nnd9sdq")
    assert "Decision boundaries" in printed(capsys, "list")


def test_run_takes_json_bare_words_presets_and_steps(capsys):
    out = printed(capsys, "run", "NND9SDQ", "--preset", "figure 9.1", "--set", "x0=[0.5, −0.5]", "--steps", "2")
    assert json.loads(out)["x"] == pytest.approx([0.4802, -0.125])
    out = printed(capsys, "run", "nnd2n1", "--set", "transfer=PURELIN", "--set", "w=0,5", "--steps", "99")
    assert json.loads(out)["a"] == -1.25


def test_python_takes_arrays_and_gives_plain_values():
    results = nndgui.run("nnd9sdq", steps=np.int64(1), x0=np.array([1, 0]), learning_rate=np.float32(0.25))
    assert json.loads(json.dumps(results))["x"] == [0.5, 0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run nnd4bd", "nearest is “nnd4db”"),
        ("nnd4bd", "nearest is “nnd4db”"),
        ("run nnd9sdq --set learningrate=1", "nearest is “learning_rate”"),
        ("run nnd9sdq --set learning_rate=fast", "learning_rate: “fast” is not a number"),
        ("run nnd9sdq --set learning_rate=NaN", "not a number"),
        ("run nnd9sdq --set x0=[1,2,3]", "x0: needs 2 numbers, not 3"),
        ("run nnd2n1 --set transfer=logsg", "nearest is “logsig”"),
        ("run nnd4db --preset XRO", "no preset"),
        ("run nnd4db --set b", "NAME=VALUE"),
        ("run nnd4db --steps -1", "steps must be"),
        ("run nnd4db --steps two", "--steps"),
        ("run", "required"),
        ("export nnd4db -o a.bmp", ".png"),
        ("export nnd4db -o a.png --size big", "WxH"),
        ("export nnd4db -o a.png --size 99999x99999", "20000"),
        ("export nnd4db -o nowhere/a.png", "cannot write"),
        ("missing.nnd", "missing.nnd"),
        ("export bad.nnd -o a.pdf", "slide 2 “nnd4db”: b:"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(capsys, qapp, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    slides = [{"demo": "nnd4db"}, {"demo": "nnd4db", "parameters": {"b": []}}]
    (tmp_path / "bad.nnd").write_text(json.dumps({"slides": slides}))
    assert main(words.split()) == 2
    out, error = capsys.readouterr()
    assert not out and error.count("\n") == 1 and cause in error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_the_window_says_what_to_do_and_export_works(tmp_path):
    done = python("-m", "nndgui", "nnd4db", QT_QPA_PLATFORM="")
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "no display" in done.stderr
    done = python("-m", "nndgui", "export", "nnd4db", "-o", tmp_path / "a.png", QT_QPA_PLATFORM="xcb")
    assert (done.returncode, done.stderr) == (0, "") and (tmp_path / "a.png").exists()


def test_when_qt_cannot_load_there_is_advice_and_no_traceback():
    done = python("-c", "import sys; sys.modules['PySide6'] = None; from nndgui.cli import main; sys.exit(main([]))")
    assert done.returncode == 1 and "pip install" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="without a console, Qt says this in a box that waits for a click")
def test_when_qt_has_no_platform_it_says_so_and_does_not_abort():
    done = python("-m", "nndgui", QT_QPA_PLATFORM="none-such")
    assert done.returncode == 1 and "platform plugin" in done.stderr


SHOW_TWICE = """
import nndgui
from PySide6.QtCore import QTimer
from nndgui.shell.window import Window
show = Window.show
Window.show = lambda self: (show(self), self.page.player.play(), QTimer.singleShot(30, self.close))
for demo in ("nnd9sdq", "playground"):
    window = nndgui.show(demo, steps=1)
    print(window.isVisible(), "status" in window.results)
"""


def test_show_blocks_works_again_and_quits_cleanly_during_playback():
    done = python("-c", SHOW_TWICE)
    assert (done.returncode, done.stdout.split()) == (0, ["False", "True"] * 2)
    assert not [line for line in done.stderr.splitlines() if "This plugin does not support" not in line]


CLICK = """
from PySide6.QtWidgets import QApplication
app = QApplication([])
import sys; sys.path.insert(0, sys.argv[1])
from driver import Driver
d = Driver("nnd4db", snap=0)
d.click(("plane", (-2, 1)))
x, y = d.where(("plane", (-2, 1))) * d.window.devicePixelRatioF()
print(*d.parameters["points"][-1], d.pixels().pixelColor(round(x), round(y)).lightness())
"""


@pytest.mark.parametrize("factor", ["1.25", "1.5", "2"])
def test_at_any_scale_factor_a_click_lands_under_the_pointer(factor):
    x, y, lightness = map(float, python("-c", CLICK, os.path.dirname(__file__), QT_SCALE_FACTOR=factor).stdout.split())
    assert (x, y) == pytest.approx((-2, 1), abs=0.01) and lightness < 80


SHIFTED_PIXELS = """
import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication
app = QApplication([])
import sys; sys.path.insert(0, sys.argv[1])
from driver import Driver
d = Driver("nnd14fir", size=(1000, 700))

def on_screen():
    d.settle()
    image = d.window.screen().grabWindow(d.window.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)

for height in range(24, 28):
    d.window.menuBar().setFixedHeight(height)
    painted = on_screen()
    d.hover("iw(0)")
    d.view.gestures.hover(None)
    d.view.viewport().update()
    print((np.abs(on_screen() - painted) > 40).sum())
"""


def test_at_125_percent_a_picture_looks_the_same_whether_it_is_copied_or_painted():
    """The stage's corner then falls between the pixels of the device, at a place that the menu bar's height moves."""
    counts = python("-c", SHIFTED_PIXELS, os.path.dirname(__file__), QT_SCALE_FACTOR="1.25").stdout.split()
    assert max(map(int, counts)) < 100
