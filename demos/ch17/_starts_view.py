"""The pictures of training a radial basis network from two different starts."""

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import STEP, Array, Axis, Changes, Moment, Plot, Stage, _, num, pairs, span
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.radial_basis import Radial, unpacked
from nndgui.picture.history import last_step_shown
from nndgui.picture.sketch import Side

from ..families.samples import Examples
from ._journeys_view import mark_lost_centers
from ._response_view import draw_outlines, draw_terms, edit_hills, input_axis, outlines, samples

OWN, RIVAL = "accent", "second"
STARTS_HEIGHT, HILLS_HEIGHT, HILLS_SIZE = 0.04, 0.1, 0.16
"""Shares of a plot's height: where the starting centers lie, where the hills stand, and how tall they are."""
LONGEST_LINEAR_RUN = 60
REACH = 2.4
"""Of the p axis. Trained centers often lie a little beyond the data."""


class Course(NamedTuple):
    """A run from one start, with a row of weights and an error for each step. It is shown at step `k`."""

    name: str
    color: str
    weights: Array
    errors: Array
    k: int

    @property
    def start(self) -> Radial:
        return unpacked(self.weights[0])


def course_plot(stage: Stage, name: str, title: str, data: Examples, centers: Array) -> Plot:
    """Axes for the targets, with room below them for the hills."""
    lo, hi = span(data.t, pad=0.12) if np.ptp(data.t) else (data.t[0] - 2, data.t[0] + 2)
    up = Axis("$a²$", lo - 0.4 * (hi - lo), hi)
    return stage.plot(name, title, input_axis(data, centers, reach=REACH), up, link="response")


def _height(plot: Plot, share: float) -> float:
    return plot.bottom + share * (plot.top - plot.bottom)


def draw_course(plot: Plot, course: Course, net: Radial) -> None:
    """The network's curve, and below it the hills, each joined to the place where it started."""
    ground, size = _height(plot, HILLS_HEIGHT), HILLS_SIZE * (plot.top - plot.bottom)
    hills = [hill * (1, size) + (0, ground) for hill in outlines(plot, net)]
    draw_outlines(plot, hills, [course.color] * len(hills), base=ground, width=1.3)
    plot.key(_("hills"), course.color, alpha=0.3)
    starts = pairs(course.start.w1[:, 0], _height(plot, STARTS_HEIGHT))
    plot.segments(starts, pairs(net.w1[:, 0], ground), color=course.color, width=1.5)
    plot.dots(starts, color=course.color, size=11, shape="diamond", name=_("starts"))
    mark_lost_centers(plot, net.w1[:, 0], ground + size, [course.color] * len(net.w1))
    p = samples(plot, net)
    a = net.a2(p[:, None])
    plot.curve(p, a, color=course.color, width=3.4, pin=course.color == OWN)
    if not ((plot.bottom < a) & (a < plot.top)).any():
        plot.note(_("The network's curve is outside the plot."), color="bad", side="above")


def drag_centers(plot: Plot, start: Radial) -> None:
    def moved(i: int, to: Array) -> Changes:
        return start._replace(w1=replaced(start.w1, i, to[0])).weights

    places = pairs(start.w1[:, 0], _height(plot, STARTS_HEIGHT))
    plot.handles("starting center", places, moved, color=OWN, shape="diamond", size=14, axis="x")
    plot.prompt(places[0], _("Drag a start"), side="above right")


def draw_start(stage: Stage, data: Examples, start: Radial) -> None:
    """The terms of the network before training, with grips for all of its weights."""
    heights = Axis("$w²a¹$", *span(start.b2, 1.1 * start.w2, least=(-2, 2), pad=0.12))
    across = input_axis(data, start.w1, reach=REACH)
    plot = stage.plot("start", _("The hills before training"), across, heights)
    draw_terms(plot, start)
    edit_hills(plot, start, lambda new: new.weights, removable=False)


def draw_error_curves(stage: Stage, at: Moment[Any], own: Course, rival: Course | None, goal: float) -> None:
    """The error of both runs against the step. A click goes to that step."""
    courses = [own] if rival is None else [rival, own]
    last = max(last_step_shown(at), *(len(course.errors) - 1 for course in courses))
    is_log = last > LONGEST_LINEAR_RUN
    first = int(is_log)  # where step 0 lies
    ticks = {k + 1.0: str(k) for k in (0, 1, 10, 100, 1000, 10000)} if is_log else None
    across = Axis(_("step"), first, first + 1.02 * last, log=is_log, whole=True, ticks=ticks)
    lo, hi = span(*(course.errors for course in courses), least=(max(goal / 2, 1e-6), 100), log=True)
    up = Axis("$F$", max(lo, 1e-16 * hi), hi, log=True)
    plot = stage.plot("errors", _("Where the error ends depends on the start"), across, up)
    plot.background("step in errors", place=lambda point: {STEP: max(round(point[0]) - first, 0)})
    for course in courses:
        curve = pairs(np.arange(len(course.errors)) + first, course.errors)
        if course.k < len(curve) - 1:
            plot.line(curve, color=course.color, width=1.5, alpha=0.3)
        plot.line(curve[: course.k + 1], color=course.color, width=3, pin=course is own)
        plot.dots(curve[course.k], color=course.color, size=11)
        said = _("{start}: {error}").format(start=course.name, error=num(course.errors[course.k], digits=3))
        side: Side = "above right" if course is own else "below left"
        plot.label(curve[course.k], said, color=course.color, size=1.15, side=side, gap=10, bold=True)
    plot.level("goal", max(goal, plot.bottom), lambda y: {"goal": float(f"{y:.2g}")}, color="muted", label=_("goal"))
