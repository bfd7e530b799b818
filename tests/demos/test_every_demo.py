"""What holds for each demo, by its being registered. NNDGUI_EFFORT=40 makes the random tests 40 times longer."""

import json
import os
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
from driver import Driver
from nndgui.model.demo import END
from nndgui.model.parameters import Choice, plain
from nndgui.model.registry import cards
from nndgui.model.run import Results
from nndgui.model.session import Session
from nndgui.picture import Stage
from nndgui.shell.rendering import picture
from strategies import edits, random_event

EFFORT = int(os.environ.get("NNDGUI_EFFORT", "1"))
CASES = [
    case for file in sorted(Path(__file__).parents[1].glob("cases/*.json")) for case in json.loads(file.read_bytes())
]
every_demo = pytest.mark.parametrize("demo", cards())


def agrees(got, want, tol):
    if isinstance(want, dict):
        return np.size(got) > 0 and np.all(
            (want.get("min", -np.inf) <= np.array(got)) & (np.array(got) <= want.get("max", np.inf))
        )
    if isinstance(want, list):
        return len(got) == len(want) and all(agrees(g, w, tol) for g, w in zip(got, want, strict=True))
    return got == want if want is None or isinstance(want, str | bool) else abs(got - want) <= tol


@every_demo
def test_known_answers(demo):
    cases = [case for case in CASES if case["demo"] == demo]
    assert cases, "add a known answer to tests/cases/, as docs/writing-a-demo.md shows"
    for case in cases:
        results = nndgui.run(demo, steps=case.get("steps"), **case.get("set", {}))
        for key, want in case["expect"].items():
            name, *indices = key.split(".")
            got = results[name]
            for index in indices:
                got = got[int(index)]
            assert agrees(got, want, case.get("tol", 1e-9)), f"{case['source']}: {key} is {got}, not {want}"


@every_demo
def test_introduces_itself(demo):
    card, kind = cards()[demo], cards()[demo].load()
    assert card.title and card.teaches and card.do and card.topics and card.order
    assert len(card.teaches) <= 190 and len(card.do) <= 190, "more than two lines in a small window"
    assert kind.presets and 1 <= len(kind.challenges) <= 3 and any(one.met for one in kind.challenges)


@every_demo
def test_presets_run_and_draw(demo, qapp):
    for preset in (None, *cards()[demo].load().presets):
        session = Session.open(demo, preset, END)
        assert session.results().get("status") != "cannot_compute", preset
        for k in (0, len(session.run.steps) // 2, END):
            session.position = k
            at = session.moment()
            assert Stage().compose(at, 740, 560) and at.demo.working(at), preset
        assert not picture(at, 740, 560).isNull()
        if isinstance(views := session.demo.parameters.get("view"), Choice):
            for view in views.options:
                session.edit({"view": view})
                assert Stage().compose(at := session.moment(), 740, 560) and at.demo.working(at), (preset, view)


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
            at.demo.adjust(), at.demo.working(at)
        assert Results(at)
        assert not picture(at, 640, 480).isNull()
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


def difference(a, b):
    """The share of bytes that differ visibly."""
    return np.mean(
        np.abs(np.frombuffer(a.constBits(), np.uint8).astype(int) - np.frombuffer(b.constBits(), np.uint8)) > 8
    )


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


@every_demo
def test_the_last_step_draws_before_the_run_is_known_to_have_ended(demo, qapp):
    """A slice of computing may end between the last step and the generator's return."""
    session = Session.open(demo, steps=END)
    session.work()
    session.run.status = None
    at = session.moment()
    assert at.status == "running"
    assert Stage().compose(at, 740, 560) and at.demo.working(at)
