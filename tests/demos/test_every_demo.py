"""What holds for each demo, by its being registered. NNDGUI_EFFORT=40 makes the random tests 40 times longer."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLineEdit, QScrollBar

import nndgui
from answers import assert_agrees
from driver import Driver, difference
from nndgui.kit.typeset import measure
from nndgui.model.changes import END
from nndgui.model.parameters import Choice, plain
from nndgui.model.registry import cards
from nndgui.model.run import Results
from nndgui.model.session import Session
from nndgui.picture import Stage
from nndgui.picture.marks import Text
from nndgui.shell.export.rendering import picture
from strategies import edits, random_event

EFFORT = int(os.environ.get("NNDGUI_EFFORT", "1"))
CASES = [
    case for file in sorted(Path(__file__).parents[1].glob("cases/*.json")) for case in json.loads(file.read_bytes())
]
NO_NUMBER = re.compile(r"\b(nan|inf|None)\b|np\.float|array\(")
"""What Python writes for a value that has not gone through `num`."""
every_demo = pytest.mark.parametrize("demo", cards())


@every_demo
def test_known_answers(demo):
    cases = [case for case in CASES if case["demo"] == demo]
    assert cases, "add a known answer to tests/cases/, as docs/writing-a-demo.md shows"
    for case in cases:
        results = nndgui.run(demo, steps=case.get("steps"), **case.get("set", {}))
        assert_agrees(results, case)


@every_demo
def test_introduces_itself(demo):
    card, kind = cards()[demo], cards()[demo].load()
    assert card.title and card.teaches and card.do and card.topics and card.order
    assert len(card.teaches) <= 190 and len(card.do) <= 190, "more than two lines in a small window"
    assert kind.presets and 1 <= len(kind.challenges) <= 3 and any(one.met for one in kind.challenges)


def assert_drawn(stage, at, case):
    """The demo has put something into its panels and has a working, and no text shows a number that is missing."""
    assert any(panel.marks or panel.labels for panel in stage.shown), case
    working = at.demo.working(at)
    assert working, case
    texts = [mark.text for panel in stage.shown for mark in panel.finish() if isinstance(mark, Text)]
    assert not [text for text in (*texts, *working) if NO_NUMBER.search(text)], case


def assert_composes(at, case=None):
    stage = Stage()
    stage.compose(at, 740, 560)
    assert_drawn(stage, at, case)


def assert_composes_before_its_end_is_known(session):
    """A slice of computing may end between the last step and the generator's return."""
    status, session.run.status = session.run.status, None
    at = session.moment()
    assert at.status == "running"
    assert_composes(at)
    session.run.status = status


def painted(at):
    """The stage of a moment's picture, and the pixels inside each of its panels as rows of blue, green and red."""
    stage = Stage(measure)
    image = picture(at, 740, 560, stage=stage)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(560, 740, 4)
    areas = (map(round, panel.area) for panel in stage.shown)
    return stage, [
        pixels[y + 2 : y + h - 2 : 2, x + 2 : x + w - 2 : 2, :3].reshape(-1, 3).copy() for x, y, w, h in areas
    ]


def has_colour(pixels):
    """Paper, grids and axes are grey, so colour comes from what the demo has drawn."""
    blue, green, red = pixels.T.astype(np.int16)
    return (abs(blue - green) + abs(green - red) > 60).any()


@every_demo
def test_presets_run_and_draw(demo, qapp):
    for preset in (None, *cards()[demo].load().presets):
        session = Session.open(demo, preset, END)
        assert session.results().get("status") != "cannot_compute", preset
        last = len(session.run.steps) - 1
        for k in sorted({0, (last + 1) // 2} - {last}):
            session.position = k
            assert_composes(session.moment(), (preset, k))
        session.position = END
        stage, panels = painted(at := session.moment())
        assert_drawn(stage, at, preset)
        assert any(map(has_colour, panels)), preset
        if preset is None:
            assert_composes_before_its_end_is_known(session)
        if isinstance(views := session.demo.parameters.get("view"), Choice):
            for view in views.options:
                session.edit({"view": view})
                assert_composes(session.moment(), (preset, view))


@every_demo
def test_challenges_are_unmet_at_first_and_met_by_their_solutions(demo):
    opening, finished = Session.open(demo), Session.open(demo, steps=END)
    for challenge in filter(lambda one: one.met, opening.demo.challenges):
        solved = Session.open(demo, steps=END)
        solved.edit(challenge.solution)
        for session, met in ((opening, False), (finished, False), (solved, True)):
            assert bool(challenge.met(session.demo, Results(session.moment(whole=True)))) == met, challenge.text


@every_demo
def test_the_same_parameters_give_the_same_run(demo):
    saved = json.loads(json.dumps(plain(Session.open(demo).demo.values), allow_nan=False))
    assert nndgui.run(demo, steps=12) == nndgui.run(demo, steps=12, **saved)


@every_demo
def test_random_parameters_raise_nothing(demo, qapp):
    @settings(max_examples=10 * EFFORT)
    @given(edits(cards()[demo].load()), st.integers(0, 8))
    def check(edit, step):
        preset, values = edit
        session = Session.open(demo, preset, step)
        for name, value in values.items():
            with suppress(ValueError):  # a refusal; anything raised after this is a fault
                session.edit({name: value})
        session.run.reach(step)
        at = session.moment()
        with np.errstate(all="ignore"):
            at.demo.adjustments(), at.demo.working(at)
        assert json.loads(json.dumps(Results(at).plain(), allow_nan=False))  # which computes the costly ones too
        _stage, panels = painted(at)
        assert any((pixels != pixels[:1]).any() for pixels in panels), "every panel is blank"
        session.rest()

    check()


@every_demo
def test_the_window(demo, qapp):
    """It opens, draws and names its controls; playing to a step draws what jumping there does; nothing stays behind."""
    before = set(QApplication.allWidgets())
    driver = Driver(demo, size=(1024, 768))
    assert driver.window.size().toTuple() == (1024, 768)
    assert driver.window.minimumSizeHint().height() <= 620, "too tall for a 720-line screen"
    assert driver.view.stage.shown and all(layer.marks for layer in driver.view.layers.values())
    assert driver.page.side.working.lines
    names = [grip.name for grip in driver.view.stage.grips]
    assert len(names) == len(set(names)), "grips need names of their own"
    driver.page.side.controls.unfold()
    for kind in (QAbstractButton, QAbstractSlider, QLineEdit, QComboBox):
        for widget in driver.page.findChildren(kind):
            assert isinstance(widget, QScrollBar) or widget.accessibleName() or widget.text(), widget

    if driver.page.session.demo.has_steps():
        driver.seek(0)
        driver.page.player.play()
        for _ in range(4):
            driver.page.player.advance(0.45)
            driver.view.viewport().repaint()
        driver.page.player.pause()
        k, played = driver.page.session.moment().k, driver.pixels()
        driver.seek(END)
        driver.view.clear()
        driver.page.player.redraw()
        driver.seek(k)
        assert difference(driver.pixels(), played) < 1e-4
        driver.page.player.play()
    driver.window.close()
    assert not any(timer.isActive() for timer in driver.window.findChildren(QTimer))
    driver.close()
    assert set(QApplication.allWidgets()) <= before


@every_demo
def test_random_events_raise_nothing(demo, drive):
    driver, rng = drive(demo, size=(1024, 768)), np.random.default_rng(list(demo.encode()))
    driver.page.side.controls.unfold()
    driver.page.player.opened.disconnect()
    for _ in range(25 * EFFORT):
        random_event(driver, rng)
    assert driver.page.stack.currentWidget() is driver.view


def test_computing_imports_no_qt():
    script = (
        "import sys, nndgui; from nndgui.model.registry import cards\n"
        "for demo in cards(): nndgui.run(demo, steps=1)\n"
        "print([name for name in sys.modules if name.startswith(('PySide6', 'pyqtgraph'))])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
