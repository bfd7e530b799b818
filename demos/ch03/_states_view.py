"""How the outputs of the Hamming and Hopfield networks change from step to step."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from nndgui.demo import Axis, Moment, Plot, Stage, _, extent, num, pairs, span
from nndgui.picture import shape_of
from nndgui.picture.diagrams.fruit import SENSORS, draw_fruit

from ._settling import gliding_state, known_states, time_plot
from ._sorting import COLORS, Sorting

GROUP_WIDTH = 0.8
"""Of the bars of one step, as a share of the distance between steps."""
FAINT = 0.25
NUMBER_WIDTH, NAME_WIDTH, FRUIT_WIDTH = 34, 44, 40
"""The nominal pixels that these need."""
NUMBER_HEADROOM = 30
"""Nominal pixels above the highest bar, for its number."""
FRUIT_HEADROOM = 56
"""Nominal pixels above the curves, for the fruit and their labels."""
ELEMENT_COLORS = ("blue", "purple", "gold")


def _pixels_per_step(plot: Plot) -> float:
    return plot.area.w / plot.scale / (plot.right - plot.left)


def draw_contest(stage: Stage, at: Moment[Sorting], names: Sequence[str]) -> None:
    """A bar for each neuron of the Hamming network at each step. The later bars are faint."""
    t, states = at.step.t, known_states(at)
    lo, hi = stage.spaced("states", *span(states, least=(0, 1), pad=0), above=NUMBER_HEADROOM)
    title = _("The neurons inhibit each other until only the best score is left")
    plot = time_plot(stage, at, title, Axis(_("output $𝐚²(t)$"), lo, hi))
    times, now = np.arange(len(states)), gliding_state(at)
    width = GROUP_WIDTH / len(names)
    room = width * _pixels_per_step(plot)
    plot.boxes((t - 0.5, plot.bottom), (t + 0.5, plot.top), color="paint_yellow", alpha=0.16)
    for i, (name, color, values) in enumerate(zip(names, COLORS, states.T, strict=False)):
        places = times + width * (i + 0.5) - GROUP_WIDTH / 2
        plot.offer(pairs(places, values), color)
        plot.bars(places[t + 1 :], values[t + 1 :], color=color, width=width, alpha=FAINT)
        plot.bars(places[: t + 1], [*values[:t], now[i]], color=color, width=width)
        if room < NAME_WIDTH or values[0] < 0.15 * hi:
            plot.key(name, color)
        else:
            plot.text((places[0], 0), name, color="paper", size=1.15, side="above", gap=8, bold=True, fit=room - 4)
        if t and values[t - 1] > values[t]:
            _draw_loss(plot, places[t], width, values[t - 1], now[i], color)
        for k in range(len(values)):
            if room < (0.6 if k == t else 1.0) * NUMBER_WIDTH:  # narrow bars are numbered only at the present step
                continue
            top = (places[k], max(values[k], 0))
            text = num(round(values[k], 4), digits=4 if room > 60 else 3)
            size = 1.3 if k == t else 1.1
            plot.text(top, text, color=color if k <= t else "muted", size=size, side="above", bold=k == t, fit=room - 2)


def _draw_loss(plot: Plot, place: float, width: float, before: float, now: float, color: str) -> None:
    """Outline the part of a bar that the last step has taken away."""
    left, right = place - 0.48 * width, place + 0.48 * width
    plot.line([(left, now), (left, before), (right, before), (right, now)], color=color, width=1.5, dash="dash")
    plot.key(_("lost in this step"), "muted", style="dash")


def draw_elements(stage: Stage, at: Moment[Sorting], ending: str) -> None:
    """A curve for each element of the Hopfield network's state, under the fruit that the states describe.

    `ending` names the prototype at which the state ends, if there is one.
    """
    t, states = at.step.t, known_states(at)
    is_fruit = states.shape[1] == len(SENSORS)
    names = [_(sensor[0]) for sensor in SENSORS] if is_fruit else ["$a₁$", "$a₂$"]
    lo, hi = extent(states[0], least=1.15)
    title = _("Step by step, the state moves toward a prototype")
    limits = stage.spaced("states", lo, hi, above=FRUIT_HEADROOM if is_fruit else 0)
    plot = time_plot(stage, at, title, Axis("$𝐚(t)$", *limits))
    times = np.arange(len(states))
    time_now = t - (1 - at.phase) if t else 0
    plot.boxes((t - 0.5, plot.bottom), (t + 0.5, plot.top), color="paint_yellow", alpha=0.16)
    for values, color in zip(states.T, ELEMENT_COLORS, strict=False):
        plot.curve(times, values, color=color, width=2, alpha=0.35, pin=True)
    for i, (values, tip, color) in enumerate(zip(states.T, gliding_state(at), ELEMENT_COLORS, strict=False)):
        done = np.vstack([pairs(times, values)[:t], (time_now, tip)])
        plot.line(done, color=color, width=3)
        plot.dots(done[-40:], color=color, size=9, shape=shape_of(i))
        plot.label(done[-1], names[i], color=color, size=1.15, side="below" if tip > 0 else "above", gap=9, bold=True)
    if is_fruit:
        every = math.ceil(FRUIT_WIDTH / _pixels_per_step(plot))
        for k in range(0, len(states), every):
            draw_fruit(plot, (k, hi), states[k], 17, alpha=1.0 if k <= t else 0.45)
        above_fruit = plot.offset((0, hi), 0, FRUIT_HEADROOM - 12)[1]
        plot.label((0, above_fruit), _("measured fruit"), size=1.1, side="right", gap=-22, bold=True)
        if len(states) == len(at.step.states) and len(states) > 2:
            plot.label((times[-1], above_fruit), ending, size=1.1, side="left", gap=-22, bold=True)
