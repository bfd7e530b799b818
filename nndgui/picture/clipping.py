"""Cutting lines and polygons to a rectangle. Painters flood or stall on coordinates far off the screen."""

from __future__ import annotations

import numpy as np

from nndgui.engine.arrays import Array

from .marks import Point, Rect


def clip_segment(a: Point, b: Point, rect: Rect) -> tuple[Point, ...]:
    """The ends of what is left of one segment, if anything. It is the commonest case, and far quicker without NumPy."""
    if rect.holds(*a) and rect.holds(*b):
        return a, b
    swap = abs(a[0]) + abs(a[1]) > abs(b[0]) + abs(b[1])
    (x, y), far = (b, a) if swap else (a, b)
    across, down = far[0] - x, far[1] - y
    enter, leave = 0.0, 1.0
    for start, step, low, high in ((x, across, rect.x, rect.right), (y, down, rect.y, rect.bottom)):
        if step:
            first, last = sorted(((low - start) / step, (high - start) / step))
            enter, leave = max(enter, first), min(leave, last)
        elif not low <= start <= high:
            return ()
    near, far = (x + enter * across, y + enter * down), (x + leave * across, y + leave * down)
    if enter < leave and rect.reaches(*near, margin=1) and rect.reaches(*far, margin=1):
        return (far, near) if swap else (near, far)
    return ()


def clip_segments(a: Array, b: Array, rect: Rect) -> tuple[Array, Array]:
    """The parts inside `rect` of the segments from rows `a` to rows `b` (Liang-Barsky), in their order."""
    if len(a) == 1:
        ends = np.array(clip_segment(a[0].tolist(), b[0].tolist(), rect), dtype=float).reshape(-1, 2)
        return ends[:1], ends[1:]
    if (whole := rect.mask(a) & rect.mask(b)).all():
        return a, b
    a, b, out = a.copy(), b.copy(), np.flatnonzero(~whole)
    with np.errstate(all="ignore"):
        # Measuring from the nearer end keeps the digits when the other one is at 10¹⁵.
        swap = (np.abs(a[out]).sum(axis=1) > np.abs(b[out]).sum(axis=1))[:, None]
        near, far = np.where(swap, b[out], a[out]), np.where(swap, a[out], b[out])
        d = far - near
        low, high = ((rect.x, rect.y) - near) / d, ((rect.right, rect.bottom) - near) / d
        enter = np.fmax(np.fmin(low, high), 0).max(axis=1, keepdims=True)
        leave = np.fmin(np.fmax(low, high), 1).min(axis=1, keepdims=True)
        near, far = near + enter * d, near + leave * d
    a[out], b[out] = np.where(swap, far, near), np.where(swap, near, far)
    loose = rect.grown(1)
    whole[out] = (enter < leave)[:, 0] & loose.mask(near) & loose.mask(far)
    return a[whole], b[whole]


def clip_to_side(polygon: Array, normal: Array, offset: float) -> Array:
    """The part of a polygon, in any dimension, where normal·p + offset ≥ 0 (Sutherland-Hodgman)."""
    side = polygon @ normal + offset
    inside = side >= 0
    if np.count_nonzero(inside) in (0, len(inside)):
        return polygon[inside]
    following = np.arange(1, len(polygon) + 1) % len(polygon)
    crosses = inside != inside[following]
    share = np.divide(side, side - side[following], out=np.zeros(len(side)), where=crosses)
    both = np.stack([polygon, polygon + share[:, None] * (polygon[following] - polygon)], axis=1)
    return both[np.column_stack([inside, crosses])]


def clip_polygon(polygon: Array, rect: Rect) -> Array:
    if rect.mask(polygon).all():
        return polygon
    polygon = polygon[np.isfinite(polygon).all(axis=1)]
    for normal, offset in (((1, 0), -rect.x), ((-1, 0), rect.right), ((0, 1), -rect.y), ((0, -1), rect.bottom)):
        polygon = clip_to_side(polygon, np.array(normal), offset)
    return polygon[rect.grown(1).mask(polygon)]
