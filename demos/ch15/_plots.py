"""Weights against the step q."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.demo import (
    STEP,
    Array,
    Axis,
    Changes,
    Moment,
    Plot,
    Stage,
    Trace,
    _,
    extent,
    history,
    num,
    pairs,
    sub,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.unsupervised.associative import Association, decay_for
from nndgui.picture.diagrams.fruit import draw_fruit
from nndgui.picture.history import last_step_shown

from ._belt import SENSES
from ._sequence import ROW_HEIGHT, SWITCH_HEIGHT, axis_above_fruit

ELEMENT_COLORS = ("violet", "rose", "gold")
"""Of shape, texture and weight."""
FEW_STEPS = 20
"""Up to this length, a run's axis has no numbers in its margins."""
CAPTION_HEIGHT = 20
WIDE_BAR = 20
"""In nominal pixels. The bars of the first weights and of the goal have this width however long the run is."""


def against_q(
    stage: Stage, at: Moment[Association], name: str, title: str, y: Any, margins: tuple[float, float] = (38, 0)
) -> Plot:
    """A plot over the whole run, with `margins` of nominal pixels before and after it. A click goes to that step."""
    last = last_step_shown(at)
    end = last + max(0.5, 0.04 * last)
    width, _height = stage.room(name)
    steps_per_pixel = end / max(width - 60 - sum(margins), 60)
    before, after = (steps_per_pixel * margin for margin in margins)
    numbered = after and last <= FEW_STEPS and not at.asking
    each_step = {float(q): str(q) for q in range(last + 1)} if numbered else None
    plot = stage.plot(name, title, Axis(_("step $q$"), -before, end + after, whole=True, ticks=each_step), y)
    plot.background(f"step in {name}", place=lambda p: {STEP: max(round(p[0]), 0)})
    return plot


def draw_weight(plot: Plot, at: Moment[Association]) -> None:
    """A single weight, bold up to the current step and faint beyond. A marker is filled if the neuron fired."""
    xy = pairs(np.arange(at.count), at.series("w"))
    plot.offer(xy, "accent")
    gliding = at.phase < 1
    if at.k < at.count - 1 or gliding:
        plot.line(xy, color="accent", width=1.6, alpha=0.3)
    tip = xy[at.k] + (xy[max(at.k - 1, 0)] - xy[at.k]) * (1 - at.phase)
    plot.line(np.vstack([xy[: at.k], tip]), color="accent", width=3)
    reached = xy[: at.k if gliding else at.k + 1]
    fired = at.series("a")[: len(reached)]
    size = 12 if plot.right < 45 else 6
    plot.dots(reached[fired == 1], color="accent", size=size, name=_("the neuron fired"))
    plot.dots(reached[fired == 0], color="accent", size=size, hollow=True, name=_("it was silent"))
    if not gliding:
        plot.label(tip, f"$w = {num(at.step.w, digits=3)}$", color="accent", size=1.25, side="above left", gap=11)


def draw_maximum(plot: Plot, w_max: float, alpha: float, *, alternating: bool = False) -> None:
    """The line that a decaying weight approaches. Dragging it sets the decay rate."""

    def moved(y: float) -> Changes | None:
        return {"decay": round(decay_for(alpha, y, alternating), 3)} if alpha else None

    text = _("maximum weight: {w}").format(w=num(w_max, digits=3))
    plot.level("ceiling", w_max, moved, color="second")
    plot.label((0.6 * plot.right, w_max), text, color="second", size=1.15, side="above", gap=4)
    plot.prompt(plot.offset((plot.left, w_max), 14, 0), _("Drag the maximum"))
    plot.pointer_to((plot.right / 2, w_max), color="second", label=text)


def draw_without_decay(plot: Plot, at: Moment[Association], w: Array) -> None:
    """The weights `w` of the same neuron without decay, named where they end or leave the plot."""
    xy = pairs(np.arange(len(w)), w)[: at.count]
    plot.line(xy, color="muted", width=2.6, dash="dash")
    low_enough = xy[xy[:, 1] <= plot.top - 0.15 * (plot.top - plot.bottom)]
    if len(low_enough) > 1:
        plot.label(low_enough[-1], _("without decay"), color="muted", size=1.1, side="above left", bold=True)


def draw_gain_and_loss(stage: Stage, at: Moment[Association], alpha: float, gamma: float) -> None:
    gain = alpha * at.series("a") * at.series("p")
    loss = gamma * np.append(np.nan, at.series("w")[:-1])
    traces = [Trace(gain, "teal", _("gain $αap$")), Trace(loss, "purple", _("loss $γw$"))]
    history(stage, at, "update", _("Growth ends when loss equals gain"), traces, least=(0, 0.01))


def draw_elements(
    stage: Stage, at: Moment[Association], title: str, goal: Array, goal_name: str, draw_row: Callable[[Plot], None]
) -> None:
    """Three bars for the weights of each step, and after them the bars of the measurements that they approach."""
    w = at.series("w")
    lo, hi = extent(w.round(9), goal)
    headroom = (hi - lo) * CAPTION_HEIGHT / max(stage.room("weights")[1] - 2 * ROW_HEIGHT, CAPTION_HEIGHT)
    y = axis_above_fruit(stage, "weights", _("weights"), lo, hi + headroom)
    plot = against_q(stage, at, "weights", title, y, margins=(3.4 * WIDE_BAR, 7 * WIDE_BAR))
    wide = float(plot.offset((0, 0), WIDE_BAR, 0)[0])
    start_x = wide * (np.arange(3) - 2)
    goal_x = plot.right + wide * (np.arange(3) - 4)
    draw_row(plot)
    plot.boxes((plot.right - 6 * wide, plot.bottom), (plot.right, plot.top), color="faint", alpha=0.25)
    draw_fruit(plot, plot.offset((goal_x[1], plot.bottom), 0, SWITCH_HEIGHT + 1), goal, 16)
    plot.text(plot.offset((goal_x[1], plot.bottom), 0, 11), goal_name, bold=True)
    plot.text((goal_x[1], plot.top), _("true values"), size=1.1, side="below", gap=4, bold=True, fit=5.6 * WIDE_BAR)
    steps = np.arange(at.count)
    for j, color in enumerate(ELEMENT_COLORS):
        x = steps + 0.25 * (j - 1)
        plot.offer(pairs(x, w[:, j]), color)
        plot.bars(x[at.k + 1 :], w[at.k + 1 :, j], color=color, width=0.23, alpha=0.25)
        plot.bars(x[1 : at.k + 1], w[1 : at.k + 1, j], color=color, width=0.23)
        name = f"$w{sub(j + 1)}$: {SENSES[j]}"
        plot.bars([start_x[j], goal_x[j]], [w[0, j], goal[j]], color=color, width=0.9 * wide, name=name)

    def moved(j: int, to: Array) -> Changes:
        return {"w": replaced(w[0], j, round(min(max(to[1], lo), hi), 2))}

    knobs = pairs(start_x, w[0])
    plot.handles("initial weight", knobs, moved, color=ELEMENT_COLORS, size=13, axis="y", key_step=0.05 * hi)
    plot.prompt(knobs[1], _("Drag the start"), side="above")
