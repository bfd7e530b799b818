"""The pictures of the race of optimizers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Plot, Stage, _, ngettext, norm, pairs, span
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.optimization.landscapes import Landscape, Saddle, Valley
from nndgui.engine.optimization.optimizer_race import METHODS, frozen
from nndgui.picture import shape_of
from nndgui.picture.clipping import clip_segments
from nndgui.picture.colors import legible
from nndgui.picture.contours import grid
from nndgui.picture.marks import Rect

NAMES = (_("Gradient descent"), _("Momentum"), "AdaGrad", "RMSprop", "AdaDelta", "Adam")
COLORS = ("ink", "orange", "green", "purple", "gold", "rose")
GOAL = 0.001
RIM = 2.0
"""The valley's handles lie on the contour at this height."""
CAPTION_HEIGHT = 26
BANDS = 8


class Race(NamedTuple):
    """The run as it stands at one step. Arrays have an entry for each method."""

    surface: Landscape
    minima: Array
    paths: Array
    """The points of the steps so far, the last one on its way there."""
    shown: Sequence[int]

    @property
    def start(self) -> Array:
        return self.paths[0, 0]


class Lane(NamedTuple):
    """One method's small map: the part of the plane from `low` to `high`, drawn at `corner` with this `gain`."""

    corner: Array
    low: Array
    high: Array
    gain: float

    def placed(self, x: Array) -> Array:
        return self.corner + self.gain * (x - self.low)

    def located(self, place: Array) -> Array:
        x = self.low + (place - self.corner) / self.gain
        return np.round(np.clip(x, self.low, self.high), 2)


def draw_lanes(stage: Stage, race: Race, title: str) -> None:
    """The same map once for each method, so that no path hides another."""
    canvas = stage.full_canvas("lanes", title, 150, 150)
    width, height = canvas.width, canvas.height
    if not race.shown:
        canvas.note(_("All methods are hidden."))
        return
    columns = 1 if len(race.shown) <= 2 else 2
    pitch = np.array([width / columns, height / math.ceil(len(race.shown) / columns)])
    size = np.maximum(pitch - (8, CAPTION_HEIGHT + 4), 10)
    low, high = _window(race, size)
    bands = stage.keep(("bands", race.surface, *low, *high), lambda: _bands(race.surface, low, high))
    lanes = []
    for place, i in enumerate(race.shown):
        row, column = divmod(place, columns)
        corner = np.array([column * pitch[0] + 4, height - (row + 1) * pitch[1]])
        lanes.append(Lane(corner, low, high, float(size[0] / (high - low)[0])))
        canvas.image(bands, corner, corner + size, colors="depth", limits=(0, BANDS), smooth=True)
        canvas.text(
            corner + (0, size[1] + CAPTION_HEIGHT / 2), NAMES[i], color=COLORS[i], size=1.25, side="right", bold=True
        )
    for lane, i in zip(lanes, race.shown, strict=True):
        _draw_path(canvas, lane, race, i)
    starts = [lane.placed(race.start) for lane in lanes]
    canvas.handles("start in a small map", starts, lambda k, to: {"x0": lanes[k].located(to)}, color="accent", size=13)
    canvas.prompt(starts[0], _("Drag the start"), side="right")


def _window(race: Race, size: Array) -> tuple[Array, Array]:
    """The corners of a view that has the shape of `size`. It holds still while the start stays in the usual view."""
    is_level = isinstance(race.surface, Saddle) or (isinstance(race.surface, Valley) and not race.surface.a[0, 1])
    reach = 1.3 if is_level else 2.3  # a slanted or curved valley leads the paths further up and down
    across, up = span(race.start[0], least=(-3, 2)), span(race.start[1], least=(-reach, reach))
    low, high = np.array([across, up]).T
    half = size * np.max((high - low) / size) / 2
    return (low + high) / 2 - half, (low + high) / 2 + half


def _bands(surface: Landscape, low: Array, high: Array) -> Array:
    """The height of the surface in whole bands, which crowd toward the low ground. The first row is the top."""
    heights = surface(grid(np.linspace(low[0], high[0], 240), np.linspace(high[1], low[1], 120)))
    shares = (heights - heights.min()) / (np.ptp(heights) or 1.0)
    return np.floor(BANDS * shares**0.4)


def _draw_path(canvas: Canvas, lane: Lane, race: Race, i: int) -> None:
    path, tip = race.paths[:, i], race.paths[-1, i]
    inside = np.asarray(((lane.low <= path) & (path <= lane.high)).all(axis=1))
    canvas.dots(lane.placed(race.minima), color="muted", size=15, shape="plus")
    if inside.all():
        canvas.line(lane.placed(path), color=COLORS[i], width=2.4, pin=True)
    else:
        starts, ends = clip_segments(path[:-1], path[1:], Rect(*lane.low, *(lane.high - lane.low)))
        canvas.segments(lane.placed(starts), lane.placed(ends), color=COLORS[i], width=2.4)
    if inside[-1]:
        canvas.dots(lane.placed(tip), color=COLORS[i], size=13)
    else:
        said = _("diverged") if frozen(tip) else _("outside the picture")
        canvas.text(lane.placed((lane.low + lane.high) / 2), said, color=COLORS[i], size=1.15, bold=True, plate=True)


def draw_order(stage: Stage, shown: Sequence[int], arrivals: Sequence[int | None], lost: Array, k: int) -> None:
    """A bar for the steps that each method needs, which is strong as far as step k. A click hides a method."""
    width, pitch = 290, 56
    title = _("Steps needed to reach $F < {goal}$").format(goal=GOAL)
    canvas = stage.canvas("order", title, width, pitch * len(METHODS), stretch=True)
    order = sorted(range(len(METHODS)), key=lambda i: math.inf if arrivals[i] is None else float(arrivals[i] or 0))
    longest = max(1, *(k if steps is None else steps for steps in arrivals))
    tops = canvas.height - pitch * np.argsort(order) - 27
    for i, (top, steps) in enumerate(zip(tops, arrivals, strict=True)):
        color = COLORS[i] if i in shown else "faint"
        name = NAMES[i] if i in shown else _("{method} (hidden)").format(method=NAMES[i])
        canvas.text((2, top + 14), name, color=legible(color), size=1.15, side="right", gap=0, bold=True, fit=170)
        if steps is not None:
            said = ngettext("{k} step", "{k} steps", steps).format(k=steps)
            canvas.box((2, top), (2 + (width - 4) * steps / longest, top - 24), fill=color, alpha=0.45)
        else:
            said = _("diverged") if lost[i] else _("not yet")
        done = k if steps is None else min(steps, k)
        canvas.box(
            (2, top), (2 + (width - 4) * done / longest, top - 24), fill=color, alpha=0.25 if steps is None else 1
        )
        canvas.text(
            (width - 2, top + 14),
            said,
            color="bad" if lost[i] and steps is None else "ink",
            size=1.15,
            side="left",
            gap=0,
            fit=120,
        )

    def toggle(i: int, point: Array) -> Changes:
        return {"shown": [METHODS[one] for one in sorted(set(shown) ^ {i})]}

    canvas.grip_areas("method", pairs(0, tops - 27), pairs(width, tops + 27), click=toggle, labels=NAMES)


def draw_surface(stage: Stage, race: Race) -> None:
    top = span(1.5 * race.surface(race.start), least=(0, 4))[1]
    box = stage.space("map", _("All paths on the surface"), ("$x₁$", -3, 3), ("$x₂$", -2, 2), ("$F$", 0, top))
    box.surface(race.surface)
    for i in race.shown:
        way = box.inside(np.column_stack([race.paths[:, i], race.surface(race.paths[:, i])]))
        box.line(way, color=COLORS[i], name=NAMES[i], pin=True)
        box.dots(way[-1], color=COLORS[i], size=11, shape=shape_of(i))


def draw_map(stage: Stage, race: Race) -> None:
    up = span(race.start[1], least=(-1.7, 1.7))
    plot = stage.plot(
        "map", _("All paths together"), ("$x₁$", *span(race.start[0], least=(-3, 3))), ("$x₂$", *up), equal=True
    )
    plot.contours(race.surface, levels=10, color="edge")
    plot.dots(race.minima, color="muted", size=16, shape="plus")
    plot.background("place the start", place=lambda x: {"x0": x})
    for i in race.shown:
        plot.line(race.paths[:, i], color=COLORS[i], name=NAMES[i], pin=True)
        plot.dots(race.paths[-1, i], color=COLORS[i], size=11, shape=shape_of(i))
        plot.pointer_to(race.paths[-1, i], color=COLORS[i], label=NAMES[i])
    if isinstance(race.surface, Valley):
        _valley_handles(plot, race.surface)
    plot.handle("start", race.start, lambda x: {"x0": x}, label="$𝐱₀$")


def _valley_handles(plot: Plot, valley: Valley) -> None:
    values, vectors = valley.eigen
    if values[0] <= 0:
        return

    def reshaped(i: int, x: Array) -> Changes | None:
        if norm(x) < 0.1:
            return None
        along, across = x / norm(x), perpendicular(x) / norm(x)
        z = np.array([along, across] if i == 0 else [across, along])
        return {"hessian": np.round(z.T * replaced(values, i, 2 * RIM / (x @ x)) @ z, 3)}

    tips = vectors * np.sqrt(2 * RIM / values)[:, None]
    plot.segments((0, 0), tips, color="muted", dash="dot")
    plot.handles("axis of the valley", tips, reshaped, color="muted", shape="diamond", size=12)
