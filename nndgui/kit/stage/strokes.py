"""Lines, painted fast. Qt needs 300 ms for a thick jagged polyline, and 3 ms for the same as separate segments."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from struct import Struct

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPen

from nndgui.engine.arrays import Array
from nndgui.kit.theme import qcolor
from nndgui.picture.clipping import clip_segments
from nndgui.picture.marks import POINT, Rect, Stroke

from .buffers import draw_lines, polygon

Points = Array
"""As x + iy. They take fewer calls of NumPy than rows of two do."""
DASHES = {"dash": (5.0, 3.5), "dot": (1.2, 2.6), "dashdot": (6.0, 2.6, 1.2, 2.6)}
_LONGEST_THICK = 120_000
"""Pixels of line beyond which a scribble is a blot anyway, and is drawn with the thin, fast pen."""
_HAIRLINE = 0.0
"""To Qt, a pen of this width is one pixel of the device wide."""
_OVERLAP = 0.5
_OPAQUE = 0.7
"""Above this opacity, segments may overlap to hide their seams."""
_SHORT = 3000
"""A line of fewer pixels that starts near its rectangle never gets far enough from it to need cutting."""
NO_PEN = Qt.PenStyle.NoPen
_FLAT, _SQUARE = Qt.PenCapStyle.FlatCap, Qt.PenCapStyle.SquareCap
_SEGMENT = Struct("4d")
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


def _dashed(a: Points, way: Points, lengths: Array, pattern: Array) -> tuple[Points, Points]:
    """The starts and ends of the dashes of segments that are walked one after another."""
    ends = lengths.cumsum()
    period = pattern.sum()
    switches = (np.arange(0, ends[-1], period)[:, None] + (pattern.cumsum() - pattern)).ravel()
    cuts = np.concatenate([switches[switches < ends[-1]], ends])
    cuts.sort()
    middle = (cuts[:-1] + cuts[1:]) / 2
    drawn = (switches.searchsorted(middle) & 1).nonzero()[0]
    which = ends[:-1].searchsorted(middle[drawn])
    start, u, a = (ends - lengths)[which], (way / lengths)[which], a[which]
    return a + (cuts[drawn] - start) * u, a + (cuts[drawn + 1] - start) * u


def _segments(
    xy: bytes, width: float, dash: str, pairs: bool, is_opaque: bool, area: Rect, slack: float
) -> tuple[Array, float, Qt.PenCapStyle]:
    """The rows (x₀, y₀, x₁, y₁) to paint, their whole length, and the cap that hides their seams."""
    points, cap = np.frombuffer(xy, complex), _FLAT
    if len(points) > 300 and not pairs and width > 1:
        points = _as_points(_thinned(_as_rows(points)))
    a, b = (points[::2], points[1::2]) if pairs else (points[:-1], points[1:])
    lengths = np.abs(way := b - a)
    total = float(np.add.reduce(lengths))
    stays_near = slack and total < _SHORT and not pairs and area.grown(slack).holds(*POINT.unpack_from(xy))
    if not stays_near and (clip := area.grown(width + _MARGIN)).grown(slack).cuts(_as_rows(points)):
        a, b = map(_as_points, clip_segments(_as_rows(a), _as_rows(b), clip))
        lengths = np.abs(way := b - a)
        total = float(np.add.reduce(lengths))
    if math.isnan(total) or np.count_nonzero(lengths) < len(lengths):  # it has gaps, or points that are repeated
        drawn = lengths > 0
        a, b, way, lengths = a[drawn], b[drawn], way[drawn], lengths[drawn]
        total = float(np.add.reduce(lengths))
    if dash and 0 < total < _LONGEST_THICK:
        a, b = _dashed(a, way, lengths, np.array(DASHES[dash]) * max(width, 1.3) ** 0.8)
    elif width > 1 and is_opaque and not pairs and len(a) > 1:
        if total > 5 * width * len(a):
            cap = _SQUARE
        else:
            b = b + way * (_OVERLAP / lengths)
    lines = np.empty((len(a), 2), complex)
    lines[:, 0], lines[:, 1] = a, b
    return lines.view(float), total, cap


_kept_segments = lru_cache(512)(_segments)
"""A curve that only fades need not be worked out again."""


def _as_rows(points: Points) -> Array:
    return points[:, None].view(float)


def _as_points(rows: Array) -> Points:
    return np.ascontiguousarray(rows).view(complex)[:, 0]


def segments_and_pen(mark: Stroke, clip: Rect, dark: bool) -> tuple[Array, QPen]:
    """The rows (x₀, y₀, x₁, y₁) that show a stroke within `clip` on a screen, and the pen to paint them with."""
    xy, color, alpha, width, dash, pairs, _data = mark
    if _is_one_segment(mark, clip):
        return np.frombuffer(xy).reshape(1, 4), _dash_pen(color, dark, alpha, width, dash)
    if 0 < len(xy) < 600 * POINT.size:
        lines, total, cap = _kept_segments(xy, width, dash, pairs, alpha > _OPAQUE, clip, SLACK)
    else:
        lines, total, cap = _segments(xy, width, dash, pairs, alpha > _OPAQUE, clip, 0)
    is_blot = total > _LONGEST_THICK or len(lines) > 4000
    return lines, pen(color, dark, alpha, _HAIRLINE if is_blot else width, cap)


def _is_one_segment(mark: Stroke, clip: Rect) -> bool:
    if len(mark.xy) != _SEGMENT.size:
        return False
    x0, y0, x1, y1 = _SEGMENT.unpack(mark.xy)
    margin = mark.width + _MARGIN
    return clip.reaches(x0, y0, margin) and clip.reaches(x1, y1, margin) and (x0, y0) != (x1, y1)


def paint_stroke(painter: QPainter, mark: Stroke, clip: Rect, dark: bool, vector: bool) -> None:
    if not mark.xy:
        return
    if _is_one_segment(mark, clip):
        painter.setPen(_dash_pen(mark.color, dark, mark.alpha, mark.width, mark.dash))
        painter.drawLine(QLineF(*_SEGMENT.unpack(mark.xy)))
    elif vector:
        _paint_polylines(painter, mark, clip, dark)
    else:
        lines, line_pen = segments_and_pen(mark, clip, dark)
        painter.setPen(line_pen)
        draw_lines(painter, lines)


def _paint_polylines(painter: QPainter, mark: Stroke, clip: Rect, dark: bool) -> None:
    """Segments that meet are joined again, so that a drawing program sees one curve."""
    lines, _total, cap = _segments(mark.xy, mark.width, mark.dash, mark.pairs, mark.alpha > _OPAQUE, clip, 0)
    if not len(lines):
        return
    painter.setPen(pen(mark.color, dark, mark.alpha, mark.width, cap if mark.dash else Qt.PenCapStyle.RoundCap))
    gaps = np.hypot(*(lines[1:, :2] - lines[:-1, 2:]).T)
    for part in np.split(lines, np.flatnonzero(gaps > 1.01 * _OVERLAP) + 1):
        painter.drawPolyline(polygon(np.vstack([part[:, :2], part[-1:, 2:]])))
