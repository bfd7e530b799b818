"""A default, preset or lesson slide makes the same point on a processor that rounds differently."""

from pathlib import Path

import pytest

from nndgui.model.changes import END
from nndgui.model.lesson import Lesson
from nndgui.model.registry import find
from nndgui.model.run import verdict
from nndgui.model.session import Session

LESSONS = Path(__file__).parents[2] / "resources" / "lessons"
SLOW = {"Race (E12.16)"}
NUDGED = {
    **dict.fromkeys(["nnd9sd", "nnd9nm", "nnd12sd1", "nnd12sd2", "nnd12mo", "nnd12vl", "nnd12cg", "nnd12m"], "x0"),
    **dict.fromkeys(["nnd11fa", "nnd11gn"], "difficulty"),
    **dict.fromkeys(["nnd13es", "nnd13reg", "nnd13breg"], "frequency"),
}
"""The demos whose runs can magnify an error, each with a parameter that reaches every step."""


def headline(session, factor):
    demo = session.demo.card.id
    values = session.demo.values | {NUDGED[demo]: session.demo.values[NUDGED[demo]] * factor}
    return verdict(Session.open(demo, steps=END, saved=values).moment(whole=True))


@pytest.mark.parametrize("demo", NUDGED)
def test_the_headline_survives_a_change_in_the_last_digits(demo):
    presets = [name for name, values in find(demo).load().presets.items() if values and name not in SLOW]
    sessions = {preset: Session.open(demo, preset) for preset in (None, *presets)}
    for file in LESSONS.glob("*.nnd"):
        sessions |= {slide.title: slide.live() for slide in Lesson.read(file).slides if slide.demo == demo}
    for name, session in sessions.items():
        assert headline(session, 1 + 1e-13) == headline(session, 1), name
