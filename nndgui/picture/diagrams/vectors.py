"""Vectors as arrows whose tips can be dragged."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, replaced, unit
from nndgui.model.changes import Changes
from nndgui.picture.axes import Axis, nice, span
from nndgui.picture.panel import Panel
from nndgui.picture.plot import Plot
from nndgui.picture.sketch import pairs
from nndgui.picture.stage import Stage


def fitted_axes(stage: Stage, name: str, vectors: Array, least: Sequence[tuple[float, float]]) -> list[Axis]:
    """Two axes that hold these rows and their `least` ranges. They hold still while any panel is being dragged in."""
    axes: list[Axis] = stage.keep(("fitted axes", name), list)
    if not (axes and stage.hand.frozen):
        axes[:] = [Axis("", *span(1.15 * column, least=one)) for column, one in zip(vectors.T, least, strict=True)]
    return axes


def vector_panel(stage: Stage, name: str, title: str, vectors: Array, *, link: str = "") -> Panel:
    """A plane on equal scales, or a cube, that holds the origin and these rows."""
    if vectors.shape[1] == 2:
        across, up = fitted_axes(stage, name, vectors, least=[(-1.2, 2.5), (-1.2, 2.5)])
        return stage.plot(name, title, across, up, equal=True, link=link)
    lo, hi = span(vectors, least=(-1, 1), pad=0)
    box = stage.space(
        name, title, ("$s₁$", lo, hi), ("$s₂$", lo, hi), ("$s₃$", lo, hi), height=1, link=link, camera=(-40, 36)
    )
    box.segments(np.diag(box.lo), np.diag(box.hi), color="faint")
    return box


def kept_in_view(panel: Panel, start: Any, end: Any) -> Array:
    """The end of an arrow, or the point where the edge of a plot cuts it, so that its handle stays within reach."""
    start, end = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
    if not isinstance(panel, Plot):
        return end
    inside = np.clip(end, (panel.left, panel.bottom), (panel.right, panel.top))
    shares = np.divide(inside - start, end - start, out=np.ones(2), where=(inside != end) & (end != start))
    return end if shares.min() == 1 else start + shares.min() * (end - start)


def draw_vectors(
    panel: Panel,
    name: str,
    vectors: Array,
    labels: Sequence[str],
    colors: Sequence[str],
    *,
    change: Callable[[Array], Changes | None] | None = None,
    width: float = 3.0,
    **style: Any,
) -> None:
    """Labelled arrows from the origin to each row. `change` gets all rows after a tip is dragged."""
    origin = np.zeros(vectors.shape[1])
    for vector, label, color in zip(vectors, labels, colors, strict=False):
        panel.arrow(origin, vector, color=color, width=width, label=label, **style)
    if change:
        tips = [kept_in_view(panel, origin, vector) for vector in vectors]
        panel.handles(
            name, tips, lambda i, p: change(replaced(vectors, i, p)), color=colors[: len(tips)], size=11, snap=0.1
        )


def draw_lattice(plot: Plot, basis: Array, color: str, alpha: float) -> None:
    """The slanted grid of whole multiples of two vectors. Where its lines would crowd, only some are drawn."""
    corners = pairs([plot.left, plot.right], [[plot.bottom], [plot.top]])
    size = norm(corners[-1] - corners[0])
    for across, along in (basis, basis[::-1]):
        if not (way := unit(along)).any():
            continue
        normal = perpendicular(way)
        gap, levels = abs(across @ normal), corners @ normal
        if gap > 1e-9 * size:
            gap *= max(nice(size / 50 / gap), 1)
            levels = gap * np.arange(np.ceil(levels.min() / gap), levels.max() / gap)
        else:  # the grid has collapsed onto one line
            levels = np.zeros(1)
        middles = np.outer(levels, normal) + corners.mean(axis=0) @ way * way
        plot.segments(
            middles - size / 2 * way, middles + size / 2 * way, color=color, width=1 / plot.scale, alpha=alpha
        )
