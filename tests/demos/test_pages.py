"""What holds for each demo's page: a few large figures, a presenter's view, and an Ask that gives nothing away."""

import re

import numpy as np
import pytest

from nndgui.model.asking import equation, headline_of, open_questions, working
from nndgui.model.changes import ASK, END, ENLARGED, FIGURES, VIEW
from nndgui.model.notation import Featured, answers, col, num
from nndgui.model.registry import cards
from nndgui.model.run import Results
from nndgui.model.session import Session
from nndgui.picture import Plot, Stage
from nndgui.picture.marks import Text
from nndgui.shell.side import main_parameters

every_demo = pytest.mark.parametrize("demo", cards())
STAGE = (1076, 620)
MOST_PANELS = 4


def composed(session, presenting=False):
    stage = Stage()
    stage.presenting = presenting
    stage.compose(session.moment(), *STAGE)
    return stage


def computed(demo, steps=None, **values):
    session = Session.open(demo, None, steps, saved=values)
    session.work()
    return session


@every_demo
def test_it_opens_with_a_few_titled_panels_and_each_figure_can_be_chosen(demo):
    session = computed(demo)
    stage = composed(session)
    assert stage.figures, "name the main figure with stage.show"
    assert len(stage.shown) <= MOST_PANELS
    titled = {stage.figure_of(panel.name) for panel in stage.shown if panel.title}
    assert titled == set(stage.shown_figures), "each figure has a title that says what to notice"
    for name in stage.figures:
        session.edit({ENLARGED: name})
        alone = composed(session)
        assert alone.shown and {alone.figure_of(panel) for panel in alone.panels} == {name}
    session.edit({ENLARGED: None, FIGURES: list(stage.figures)})
    together = composed(session)
    assert together.shown_figures == list(stage.figures)
    grips = [grip.name for grip in together.grips]
    assert len(grips) == len(set(grips)), "grips need names of their own"


@every_demo
def test_the_picture_has_most_of_a_laptops_window(demo, drive):
    view = drive(demo, size=(1366, 768)).view
    assert view.width() * view.height() >= 0.6 * 1366 * 768


@every_demo
def test_a_presenter_gets_named_controls_one_helper_and_the_equation(demo):
    session = computed(demo)
    assert session.demo.first and main_parameters(session.demo)
    assert len(composed(session, presenting=True).shown_figures) <= 2
    lines = equation(session.moment())
    assert 1 <= len(lines) <= 3 and all(isinstance(line, Featured) for line in lines)


def shapes(stage):
    """All that the panels draw, without their axes."""
    return {panel.name: (panel.title, panel.keys, panel.marks, panel.labels) for panel in stage.shown}


def asking(demo, k, **values):
    session = computed(demo, k, **values)
    session.edit({ASK: True, FIGURES: list(composed(session).figures)})
    return session


@every_demo
def test_with_ask_on_the_picture_is_the_same_whatever_comes_later(demo):
    whole = asking(demo, 1)
    if len(whole.run.steps) < 4:
        pytest.skip("its run has no later steps to hide")
    stage = composed(whole)
    budget = {"max_steps": 2} if "max_steps" in whole.demo.parameters else {}
    cut = asking(demo, 1, **budget)
    if repr(cut.moment().step) != repr(whole.moment().step):  # the budget is part of the method
        cut = asking(demo, 1)
    del cut.run.steps[2:]
    cut.run.status = None
    views = {VIEW: {plot.link: plot.view for plot in stage.shown if isinstance(plot, Plot)}}
    for session in (whole, cut):
        session.edit(views)
    assert shapes(composed(cut)) == shapes(composed(whole))
    assert headline_of(cut.moment()) == headline_of(whole.moment())


def telling_numbers(values):
    """The numbers with so many digits that they cannot be on the page by chance, as they would be written."""
    if isinstance(values, dict | list):
        members = values.values() if isinstance(values, dict) else values[:50]
        return {text for member in members for text in telling_numbers(member)}
    if not isinstance(values, float) or not np.isfinite(values):
        return set()
    written = {num(abs(values), digits) for digits in (3, 4)}
    return {text for text in written if "." in text and len(text.replace(".", "").lstrip("0")) >= 3}


def numbers_written(lines):
    return set(re.findall(r"\d+\.\d+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?", " ".join(lines)))


@every_demo
def test_with_ask_on_the_working_asks_for_the_next_step_and_does_not_tell_it(demo):
    session = asking(demo, 0)
    last = len(session.run.steps) - 1
    if not session.demo.has_steps():
        assert open_questions(session.moment())
        return
    for k in sorted({0, min(2, last - 1)} if last else ()):
        session.position = k
        at = session.moment()
        assert open_questions(at), f"nothing is asked at step {k}"
        now = at.without_future()
        texts = [mark.text for marks in Stage().compose(at, *STAGE).values() for mark in marks.marks if is_text(mark)]
        known = telling_numbers(Results(now).plain()) | numbers_written([*at.demo.working(now), *texts])
        new = telling_numbers(Results(at.at(k + 1)).plain()) - known
        assert not new & numbers_written(working(at)), f"step {k} tells of step {k + 1}"
    session.position = END
    assert not open_questions(session.moment())


def is_text(mark):
    return isinstance(mark, Text)


def test_with_ask_on_a_step_answers_the_question_before():
    """Each step multiplies x by [1 − 2α, 1 − 50α]."""
    at = asking("nnd9sdq", 1, learning_rate=0.01, x0=[0.5, 0.5]).moment()
    for lines in (working(at), equation(at)):
        assert [text for line in lines for text in answers(line)] == [col([0.49, 0.25])]
        assert "?" in " ".join(lines) and "0.4802" not in " ".join(lines)
