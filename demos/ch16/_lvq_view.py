"""The plane of an LVQ network: its class regions, inputs and prototypes, and the moves of one step."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, Moment, Stage, Status, _, series
from nndgui.engine.unsupervised.competitive import LvqStep, net_inputs, winner
from nndgui.picture import shape_of
from nndgui.picture.grips import REACH
from nndgui.picture.sketch import SIDES

from ..families.input_space import Room
from ._presenting import symbol
from ._room import Frame, input_room, mark_winners, spots

LONG_TRAIL = 60
"""A trail of more steps is drawn as a hairline, which is quicker."""
FADED = 0.35
"""The opacity of what has no part in a step."""


def plane(stage: Stage, name: str, title: str, frame: Frame) -> Room:
    axes = frame.axes()
    if len(axes) == 2:
        axes[1] = axes[1]._replace(lo=axes[1].lo - 0.1 * frame.reach)  # room for the buttons
    return input_room(stage, name, title, axes)


def draw_classes(
    room: Room, at: Moment[LvqStep], classes: Array, points: Array, targets: Array, *, focused: bool = False
) -> None:
    """The prototypes lie under the inputs and are larger, so that neither hides the other.

    If the picture is `focused`, all that has no part in the step is faded until the run ends.
    """
    step = at.step
    focused = focused and step.q is not None and at.status == Status.RUNNING
    alpha = FADED if focused else 1.0
    moving = [i for i in (step.winner, step.second) if i is not None]
    wrong = classes[winner(net_inputs(at.glide("w"), points))] != targets
    w, points = spots(room, at.glide("w")), spots(room, points)
    colors = [series(c) for c in classes]
    mark_winners(room, w, "distance", colors)
    width = 2 if at.k < LONG_TRAIL else 1 / room.scale
    for i, color in enumerate(colors):
        trail = spots(room, at.series("w")[: at.k, i])
        room.line(np.vstack([trail, w[i]]), color=color, width=width, alpha=0.6 * alpha, pin=True)
    room.dots(w, color=colors, size=26, shape="diamond", hollow=True, alpha=alpha)
    room.key(_("prototype"), "ink", style="diamond", hollow=True)
    for c in np.unique(targets).tolist():
        name = _("class {number}").format(number=c + 1)
        room.dots(points[targets == c], color=series(c), size=14, shape=shape_of(c), alpha=alpha, name=name)
    if wrong.any():
        room.dots(points[wrong], color="bad", size=26, shape="ring", alpha=alpha, name=_("wrong"))
    if focused and step.q is not None:
        room.dots(w[moving], color=[colors[i] for i in moving], size=26, shape="diamond", hollow=True)
        room.dots(points[step.q], color=series(targets[step.q]), size=18, shape=shape_of(targets[step.q]))
    for i, color in enumerate(colors):
        name = f"${symbol(i, '¹')}$"
        if not room.pointer_to(w[i], color=color, label=name) and (i in moving or not focused):
            room.label(w[i], name, color=color, size=1.25, side="right" if focused else "below right", gap=19)
    _draw_moves(room, at, points, focused=focused)


def _draw_moves(room: Room, at: Moment[LvqStep], points: Array, *, focused: bool) -> None:
    step, old, w = at.step, spots(room, at.previous.w), spots(room, at.glide("w"))
    if step.q is None:
        return
    p = points[step.q]
    room.dots(p, size=38, alpha=0.15)
    if not at.asking:
        room.label(p, _("input $𝐩$"), size=1.15, side="below left", gap=22)
    for i, pulled in ((step.winner, step.correct), (step.second, True)):
        if i is not None and (at.step.w != at.previous.w).any():
            room.line([old[i], p], width=1.4, dash="dot")
            color = ("good" if pulled else "bad") if focused else "ink"
            room.arrow(old[i], w[i], color=color, width=4.5)
            text = _("pulled") if pulled else _("pushed")
            size = 1.5 if focused else 1.2
            room.label((old[i] + w[i]) / 2, text, color=color, size=size, side="left", gap=20, bold=True)


def knob_places(room: Room, starts: Array, points: Array) -> Array:
    """A handle that would cover a point stands aside, so that both can be grabbed."""
    taken, reach = room.px(points), REACH * max(room.scale, 1)
    directions = np.array([way for way in reversed(SIDES.values()) if any(way)])
    shifts = 1.8 * reach * directions / np.linalg.norm(directions, axis=1, keepdims=True)

    def is_free(xy: Array) -> bool:
        return bool((np.linalg.norm(taken - xy, axis=1) > reach).all())

    knobs = starts.astype(float)
    for i, xy in enumerate(room.px(starts)):
        if not is_free(xy):
            free = (to for to in xy + shifts if room.area.holds(*to) and is_free(to))
            x, y = next(free, xy)
            knobs[i] = room.locate(x, y, near=starts[i])
    return knobs
