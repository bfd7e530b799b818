"""Lines, painted fast. Qt needs 300 ms for a thick jagged polyline, and 3 ms for the same as separate segments."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from nndgui.engine.arrays import Array
from nndgui.kit.theme import qcolor
from nndgui.picture.clipping import clip_segments
from nndgui.picture.marks import Rect, Stroke

from .buffers import draw_lines, polygon

DASHES = {"dash": (5.0, 3.5), "dot": (1.2, 2.6), "dashdot": (6.0, 2.6, 1.2, 2.6)}
_LONGEST_THICK = 120_000
"""Pixels of line beyond which a scribble is a blot anyway, and is drawn with the thin, fast pen."""
_HAIRLINE = 0.0
"""To Qt, a pen of this width is one pixel of the device wide."""
_OVERLAP = 0.5
_MARGIN = 4
"""Lines are cut so many pixels outside their rectangle."""
SLACK = 500
"""On a screen, Qt cuts a shape that reaches no further than this beyond its rectangle sooner than NumPy would."""


def pieces(xy: Array) -> Iterator[Array]:
    """The runs of rows between NaN rows."""
    start = 0
    for end in (*np.isnan(xy[:, 0] + xy[:, 1]).nonzero()[0].tolist(), len(xy)):
        if end - start > 1:
            yield xy[start:end]
        start = end + 1


@lru_cache(1024)
def pen(color: str, dark: bool, alpha: float, width: float, cap: Qt.PenCapStyle = Qt.PenCapStyle.FlatCap) -> QPen:
    return QPen(qcolor(color, dark, alpha), width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)


@lru_cache(1024)
def _dash_pen(color: str, dark: bool, alpha: float, width: float, dash: str) -> QPen:
    made = QPen(pen(color, dark, alpha, width))
    if dash:
        made.setDashPattern([length * max(width, 1.3) ** 0.8 / max(width, 1.0) for length in DASHES[dash]])
    return made


def _thinned(xy: Array) -> Array:
    """Without points that add nothing: those in the same pixel as the last, or inside a dense signal's envelope."""
    if len(xy) > 1500 and (np.diff(xy[:, 0]) >= 0).all() and np.isfinite(xy).all():
        starts = np.flatnonzero(np.diff(np.floor(xy[:, 0]), prepend=-np.inf))
        if 3 * len(starts) < len(xy):
            low, high = np.minimum.reduceat(xy[:, 1], starts), np.maximum.reduceat(xy[:, 1], starts)
            falls = xy[starts, 1] > (low + high) / 2
            y = np.column_stack([np.where(falls, high, low), np.where(falls, low, high)])
            return np.column_stack([np.repeat(xy[starts, 0], 2), y.ravel()])
    cell = np.floor(xy * 0.7)
    keep = np.ones(len(xy), dtype=bool)
    keep[1:-1] = (cell[1:-1, 0] != cell[:-2, 0]) | (cell[1:-1, 1] != cell[:-2, 1])
    return xy[keep]


def _dashed(a: Array, b: Array, lengths: Array, pattern: Array) -> tuple[Array, Array]:
    """The dashes of segments that are walked one after another."""
    ends = np.cumsum(lengths)
    period = pattern.sum()
    switches = (np.arange(0, ends[-1], period)[:, None] + (pattern.cumsum() - pattern)).ravel()
    cuts = np.sort(np.concatenate([switches[switches < ends[-1]], ends]))
    middle = (cuts[:-1] + cuts[1:]) / 2
    drawn = np.searchsorted(switches, middle) % 2 == 1
    which = np.minimum(np.searchsorted(ends, middle[drawn]), len(ends) - 1)
    start, u = (ends - lengths)[which, None], ((b - a) / lengths[:, None])[which]
    return a[which] + (cuts[:-1][drawn, None] - start) * u, a[which] + (cuts[1:][drawn, None] - start) * u


class _Shape(NamedTuple):
    """What a stroke's segments depend on, so that a curve which only fades need not be worked out again."""

    xy: bytes
    width: float
    dash: str
    pairs: bool
    opaque: bool


def _shape(mark: Stroke) -> _Shape:
    return _Shape(mark.xy, mark.width, mark.dash, mark.pairs, mark.alpha > 0.7)


def _segments(mark: _Shape, area: Rect, slack: float = 0.0) -> tuple[Array, float, Qt.PenCapStyle]:
    """The rows (x₀, y₀, x₁, y₁) to paint, their whole length, and the cap that hides their seams."""
    xy, cap, clip = np.frombuffer(mark.xy).reshape(-1, 2), Qt.PenCapStyle.FlatCap, area.grown(mark.width + _MARGIN)
    if len(xy) > 300 and not mark.pairs and mark.width > 1:
        xy = _thinned(xy)
    a, b = (xy[::2], xy[1::2]) if mark.pairs else (xy[:-1], xy[1:])
    if clip.grown(slack).cuts(xy):
        a, b = clip_segments(a, b, clip)
    way = b - a
    lengths = np.hypot(way[:, 0], way[:, 1])
    if np.count_nonzero(drawn := lengths > 0) < len(lengths):  # not so in a gap
        a, b, way, lengths = a[drawn], b[drawn], way[drawn], lengths[drawn]
    total = float(lengths.sum())
    if mark.dash and 0 < total < _LONGEST_THICK:
        a, b = _dashed(a, b, lengths, np.array(DASHES[mark.dash]) * max(mark.width, 1.3) ** 0.8)
    elif mark.width > 1 and mark.opaque and not mark.pairs and len(a) > 1:
        if total > 5 * mark.width * len(a):
            cap = Qt.PenCapStyle.SquareCap
        else:
            b = b + way * (_OVERLAP / lengths[:, None])
    return np.concatenate((a, b), axis=1), total, cap


_kept_segments = lru_cache(512)(_segments)


def segments_and_pen(mark: Stroke, clip: Rect, dark: bool) -> tuple[Array, QPen]:
    """The rows (x₀, y₀, x₁, y₁) that show a stroke within `clip` on a screen, and the pen to paint them with."""
    size = len(mark.xy) // 16
    if _is_one_segment(mark, clip):
        return np.frombuffer(mark.xy).reshape(1, 4), _dash_pen(mark.color, dark, mark.alpha, mark.width, mark.dash)
    lines, total, cap = _kept_segments(_shape(mark), clip, SLACK) if size < 600 else _segments(_shape(mark), clip)
    is_blot = total > _LONGEST_THICK or len(lines) > 4000
    return lines, pen(mark.color, dark, mark.alpha, _HAIRLINE if is_blot else mark.width, cap)


def _is_one_segment(mark: Stroke, clip: Rect) -> bool:
    if len(mark.xy) != 32:
        return False
    x0, y0, x1, y1 = struct.unpack("4d", mark.xy)
    margin = mark.width + _MARGIN
    return clip.reaches(x0, y0, margin) and clip.reaches(x1, y1, margin) and (x0, y0) != (x1, y1)


def paint_stroke(painter: QPainter, mark: Stroke, clip: Rect, dark: bool, vector: bool) -> None:
    if not mark.xy:
        return
    if vector and not _is_one_segment(mark, clip):
        _paint_polylines(painter, mark, clip, dark)
        return
    lines, line_pen = segments_and_pen(mark, clip, dark)
    painter.setPen(line_pen)
    draw_lines(painter, lines)


def _paint_polylines(painter: QPainter, mark: Stroke, clip: Rect, dark: bool) -> None:
    """Segments that meet are joined again, so that a drawing program sees one curve."""
    lines, _total, cap = _segments(_shape(mark), clip)
    if not len(lines):
        return
    painter.setPen(pen(mark.color, dark, mark.alpha, mark.width, cap if mark.dash else Qt.PenCapStyle.RoundCap))
    gaps = np.hypot(*(lines[1:, :2] - lines[:-1, 2:]).T)
    for part in np.split(lines, np.flatnonzero(gaps > 1.01 * _OVERLAP) + 1):
        painter.drawPolyline(polygon(np.vstack([part[:, :2], part[-1:, 2:]])))
