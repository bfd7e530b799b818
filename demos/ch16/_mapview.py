"""The pictures of a feature map: its prototypes among the inputs, its neurons in their own order, and a film."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.demo import END, STEP, Array, Canvas, Changes, Moment, Plot, Stage, Status, _, pairs
from nndgui.engine.unsupervised.feature_map import MapTraining, grid_places
from nndgui.picture.diagrams.mesh import draw_mesh, grid_colors

from ._map_state import MapState
from ._room import Frame

FILM_STEPS = (0, 100, 250, 500, 1000)
"""A map unfolds early. The last frame is the end of the run."""
FILM_COLUMNS, FILM_ROWS = 2, 3
CAPTION_HEIGHT = 22
CALM_RATE = 0.25
"""At a larger learning rate links cross all the time, so crossings are not marked."""


class Focus(NamedTuple):
    """The neuron that is pointed out, its neighborhood, and the input that it wins."""

    winner: int
    neighbors: Array
    p: Array | None


def go_to(k: int, training: MapTraining) -> Changes:
    return {STEP: END if k >= len(training.order) else max(k, 0)}


def draw_prototypes(plot: Plot, at: Moment[MapTraining], state: MapState, focus: Focus | None) -> None:
    xy = state.w[:, :2]
    size = 14 if len(xy) <= 49 else 9 if len(xy) <= 120 else 7
    is_chain = min(state.grid) == 1
    if is_chain:
        plot.offer(xy, "accent")
    draw_mesh(plot, xy, *state.grid, size=size)
    plot.key(_("prototypes"), "muted" if is_chain else "accent", style="circle", hollow=is_chain)
    is_calm = state.training.rates[at.k] < CALM_RATE or at.status != Status.RUNNING
    if is_calm and 0 < len(state.crossings) <= len(state.links):
        crossed = state.links[np.unique(state.crossings)]
        width = 2.5 if len(crossed) < 40 else 1 / plot.scale
        plot.segments(xy[crossed[:, 0]], xy[crossed[:, 1]], color="bad", width=width, name=_("crossing"))
        if not is_chain:
            plot.label(xy[crossed[0]].mean(axis=0), _("twist"), color="bad", size=1.3, side="right", gap=50, bold=True)
    if focus:
        plot.dots(xy[focus.neighbors], size=size + 8, shape="ring", alpha=0.6, name=_("neighborhood"))
        plot.dots(xy[focus.winner], size=size + 15, shape="ring")
        plot.text(xy[focus.winner], _("winner"), size=1.1, side="above left", gap=size + 6, bold=True, plate=True)
        if focus.p is not None:
            plot.line([xy[focus.winner], focus.p[:2]], width=1.4)
            plot.dots(focus.p[:2], size=15, shape="star", name="$𝐩$")


def winding_places(count: int, width: float, height: float) -> Array:
    """The (row, column) of each neuron of a chain that winds back and forth to fill a panel."""
    columns = max(round((count * max(width, 1) / max(height, 1)) ** 0.5), 1)
    row, column = grid_places(-(-count // columns), columns)[:count].T
    return np.column_stack([row, np.where(row % 2, columns - 1 - column, column)])


def draw_neurons(stage: Stage, state: MapState, focus: Focus | None) -> None:
    """The neurons in their own order, with the winner's neighborhood marked."""
    canvas = stage.full_canvas("neurons", _("The winner and its neighbors learn"), 40, 40)
    width, height = canvas.width, canvas.height
    is_chain = min(state.grid) == 1
    places = winding_places(len(state.w), width, height) if is_chain else grid_places(*state.grid)
    last_row, last_column = places.max(axis=0)
    pitch = min(width / (last_column + 1), height / (last_row + 1), 70)
    row, column = places.T
    xy = pairs(width / 2 + pitch * (column - last_column / 2), height / 2 - pitch * (row - last_row / 2))

    def numbered() -> None:
        color, thickness = ("muted", 4) if is_chain else ("faint", 1.5)
        canvas.segments(xy[state.links[:, 0]], xy[state.links[:, 1]], color=color, width=thickness)
        canvas.dots(xy, color=grid_colors(*state.grid), size=max(0.62 * pitch, min(0.85 * pitch, 20)))
        for i, spot in enumerate(xy if pitch >= 20 else ()):
            canvas.text(spot, str(i + 1), color="paint_black", size=min(pitch / 27, 1.15))

    canvas.backdrop(("neurons", state.grid), numbered)
    if focus:
        if pitch < 26:  # rings would run through the numbers, so the others fade instead
            others = np.delete(xy, focus.neighbors, axis=0)
            canvas.boxes(others - pitch / 2, others + pitch / 2, color="paper", alpha=0.55)
        else:
            canvas.dots(xy[focus.neighbors], size=0.8 * pitch, shape="ring", alpha=0.6)
        spot = xy[focus.winner]
        canvas.box(spot - pitch / 2, spot + pitch / 2, outline="ink", width=2.5, radius=pitch)
        if pitch < 20:
            canvas.label(spot, str(focus.winner + 1), gap=pitch, bold=True)
    canvas.grip_areas("neuron", xy - pitch / 2, xy + pitch / 2, glow=False)


def film_steps(at: Moment[MapTraining]) -> list[int]:
    """The step of each frame. While Ask is on, they do not depend on the length of the run."""
    if at.asking:
        return [k for k in FILM_STEPS if k <= at.k]
    last = len(at.step.order)
    if last > FILM_STEPS[-1]:
        return [*FILM_STEPS, last]
    return sorted({round(last * frame / len(FILM_STEPS)) for frame in range(len(FILM_STEPS) + 1)})


def draw_film(stage: Stage, at: Moment[MapTraining], grid: tuple[int, int], frame: Frame) -> None:
    """Small pictures of the map at a few steps. A click goes to that step."""
    training, steps = at.step, film_steps(at)
    canvas = stage.full_canvas("film", _("The map unfolds as it learns"), 90, 90)
    width, height = canvas.width, canvas.height
    rows, columns = (FILM_ROWS, FILM_COLUMNS) if height > 0.9 * width else (FILM_COLUMNS, FILM_ROWS)
    across, down = width / columns, height / rows
    side = min(across - 8, down - CAPTION_HEIGHT - 2)
    row, column = grid_places(rows, columns)[: len(steps)].T
    corners = pairs(across * (column + 0.5) - side / 2, height - down * (row + 0.5) - (side - CAPTION_HEIGHT) / 2)
    captions = [_("step {k}").format(k=k) for k in steps]

    def blanks() -> None:
        canvas.boxes(corners, corners + side, color="grid", alpha=0.6)
        for corner, caption in zip(corners, captions, strict=True):
            canvas.text(corner + (side / 2, -CAPTION_HEIGHT / 2), caption, fit=across - 4)

    canvas.backdrop(("film", *steps), blanks)
    for corner, k in zip(corners, steps, strict=True):
        if k < at.count:
            magnification = side / (2 * frame.reach)
            origin = corner + side / 2 - magnification * frame.middle
            picture = partial(_draw_frame, canvas, (origin, magnification), training, grid, k)
            canvas.backdrop((training, k, magnification, *origin), picture)
    now = corners[np.searchsorted(steps, at.k, "right") - 1]
    canvas.box(now, now + side, outline="ink", width=2)
    canvas.grip_areas(
        "frame", corners, corners + side, click=lambda i, _point: go_to(steps[i], training), labels=captions
    )


def _draw_frame(
    canvas: Canvas, placing: tuple[Array, float], training: MapTraining, grid: tuple[int, int], k: int
) -> None:
    origin, magnification = placing
    draw_mesh(canvas, origin + magnification * training.weights(k)[:, :2], *grid, size=0)
