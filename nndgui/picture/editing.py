"""Gestures that edit a data set or a sequence on a plot. The demo draws the marks; these make them answer."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.changes import Changes

from .grips import Reactions
from .plot import Plot
from .sketch import pairs


def edit_points(
    plot: Plot,
    name: str,
    rows: Array,
    change: Callable[[Array], Changes | None],
    *,
    new: tuple[float, ...] | None = (),
    double: Reactions | None = None,
    snap: float = 0.0,
) -> None:
    """Drag and remove the points whose coordinates are the first two columns of `rows`, and click to add one.

    Further columns, such as a class, go along; `new` fills them for an added point, and None allows no adding.
    `change` gets all rows after the edit.
    """
    plot.handles(
        name,
        rows[:, :2],
        lambda q, p: change(replaced(rows, (q, slice(2)), p)),
        color=None,
        snap=snap,
        double=double,
        remove=lambda q, _: change(np.delete(rows, q, axis=0)),
    )
    if new is not None:
        plot.background(f"add a {name}", click=lambda p: change(np.vstack([rows, [*p, *new]])), snap=snap)


def stroked(x: Array, values: Array, stroke: Array) -> Array:
    """`values` at ascending `x` after a stroke has passed over them; where it doubles back, the latest wins."""
    out = np.array(values, dtype=float)
    for a, b in zip(stroke, [*stroke[1:], stroke[-1]], strict=True):
        (x0, y0), (x1, y1) = sorted((a.tolist(), b.tolist()))
        covered = (x >= x0) & (x <= x1)
        out[covered] = np.interp(x[covered], (x0, x1), (y0, y1))
        out[np.argmin(np.abs(x - b[0]))] = b[1]
    return out


def edit_values(
    plot: Plot,
    name: str,
    x: Array,
    values: Array,
    change: Callable[[Array], Changes | None],
    *,
    limits: tuple[float, float] = (-np.inf, np.inf),
    snap: float = 0.0,
    sweep: bool = True,
    color: str | None = None,
) -> None:
    """Drag the tops of stems or bars, or `sweep` across them to draw the sequence. `change` gets all new values.

    With a `color`, the tops are drawn as handles.
    """

    def tidy(new: Array) -> Changes | None:
        rounded = np.round(np.round(new / snap) * snap, 12) if snap else np.round(new, 6)
        return change(np.where(new == values, values, np.clip(rounded, *limits)))

    def swept(stroke: Array) -> Changes | None:
        return tidy(stroked(np.asarray(x, dtype=float), values, stroke))

    def moved(k: int, point: Array) -> Changes | None:
        return tidy(replaced(values, k, point[1]))

    plot.handles(name, pairs(x, values), moved, color=color, size=12 if color else 15, axis="y", key_step=snap)
    if sweep and len(values):
        plot.grips[-1].stroke = lambda _, stroke: swept(stroke)
        plot.background(f"draw {name}", stroke=swept)
