"""The space of measurements: a cube for fruit, and a plane for inputs of two elements."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

import numpy as np

from nndgui.demo import Array, Axis, Changes, Plot, Space, Stage, _, extent, span
from nndgui.engine.arrays import replaced
from nndgui.picture.diagrams.fruit import SENSORS

Room = Plot | Space
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_EDGES = _CORNERS[np.argwhere(np.triu(np.abs(_CORNERS[:, None] - _CORNERS).sum(axis=2) == 1)).T]


def input_space(stage: Stage, *data: Array, title: str = "") -> Room:
    """A panel named `space` that holds all rows of `data`."""
    rows = np.vstack(data)
    if rows.shape[1] == 2:
        across, up = (span(column - 0.3, column + 0.3, least=(-0.3, 1.2), pad=0) for column in rows.T)
        return stage.plot("space", title, ("$p₁$", *across), ("$p₂$", *up), equal=True)
    lo, hi = extent(rows, least=1)
    # The numbers stand halfway to the positive ends, since the prototypes cover the corners.
    ticks = {0: "", hi / 2: f"+{hi / 2:g}"}
    x, y, z = (Axis(_(name), lo, hi, ticks=ticks) for name, _low, _high in SENSORS)
    # The camera faces so that a drag changes the texture.
    cube = stage.space("space", title, x, y, z._replace(label=""), height=1, camera=(68, 20))
    lid = np.where(_CORNERS[1::2], hi, lo)
    cube.label(lid[cube.px(lid)[:, 0].argmin()], z.label, size=1.0, side="above", gap=15)  # clear of a prototype there
    starts, ends = np.where(_EDGES, hi, lo)
    cube.segments(starts, ends, color="edge", width=1)
    return cube


def held(p: Array, *data: Array) -> Array:
    """A dragged point, kept in the cube. The plane has no walls."""
    reach = extent(*data, least=1)[1] if len(p) == 3 else np.inf
    return np.round(np.clip(p, -reach, reach), 2)


def draw_input(room: Room, p: Array, move: Callable[[Array], Changes | None]) -> None:
    """The current input with guide lines to the walls, to be dragged."""
    if isinstance(room, Space):
        feet = np.array([replaced(p, j, room.lo[j] if room.toward[j] >= 0 else room.hi[j]) for j in range(3)])
        room.dots(feet, color="muted", size=4)
    else:
        feet = np.diag(p)
    room.segments(p, feet, color="muted", width=1.1, dash="dot")
    room.handle("input", p, move, color="ink", label="$𝐩$", size=17, key_step=0.05)
