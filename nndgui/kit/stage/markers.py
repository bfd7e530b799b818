"""Marker shapes. Except in vector files, each is painted once and then stamped."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from nndgui.engine.arrays import Array
from nndgui.kit.theme import qcolor
from nndgui.picture.marks import FEW_POINTS, POINT, Markers, Rect

from .buffers import draw_stamps, polygon
from .stamps import Stamp, stamped
from .strokes import pen

_POLYGONS = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "triangle": [(0, -1.25), (1.15, 0.8), (-1.15, 0.8)],
    "down": [(0, 1.25), (1.15, -0.8), (-1.15, -0.8)],
    "star": [(r * math.sin(k * math.pi / 5), -r * math.cos(k * math.pi / 5)) for k, r in enumerate((1.35, 0.6) * 5)],
}
_STROKES: dict[str, list[tuple[float, float, float, float]]] = {
    "cross": [(-0.85, -0.85, 0.85, 0.85), (-0.85, 0.85, 0.85, -0.85)],
    "plus": [(-1, 0, 1, 0), (0, -1, 0, 1)],
    "tick": [(-0.9, 0.05, -0.25, 0.7), (-0.25, 0.7, 0.95, -0.6)],
    "alert": [(0, -1, 0, 0.2), (0, 0.95, 0, 1)],
    "info": [(0, -1, 0, -0.95), (0, -0.2, 0, 1)],
}


def _shape(painter: QPainter, shape: str, r: float) -> None:
    if shape in _POLYGONS:
        painter.drawPolygon(polygon(np.array(_POLYGONS[shape]) * r))
    elif shape in _STROKES:
        painter.drawLines([QLineF(r * a, r * b, r * c, r * d) for a, b, c, d in _STROKES[shape]])
    elif shape in ("circle", "ring"):
        painter.drawEllipse(QPointF(), r, r)
    else:
        raise KeyError(f"there is no marker “{shape}”")


def _draw(painter: QPainter, mark: Markers, dark: bool) -> None:
    """One marker at the origin."""
    kind, _, shape = mark.shape.rpartition(" ")
    r, color, paper = mark.size / 2, qcolor(mark.color, dark, mark.alpha), qcolor("paper", dark, mark.alpha)
    rounded = Qt.PenCapStyle.RoundCap
    painter.setPen(Qt.PenStyle.NoPen)
    if kind == "grip":  # a raised knob, so that it looks as if it can be taken
        for brush, radius in ((qcolor("ink", dark, 0.14), r + 1.6), (color, r), (paper, 0.7 * r), (color, 0.36 * r)):
            painter.setBrush(brush)
            _shape(painter, shape, radius)
    elif kind == "sign":
        painter.setBrush(color)
        _shape(painter, "circle", r)
        painter.setPen(pen("paper", dark, 1.0, r / 4.2, rounded))
        _shape(painter, shape, r * 0.48)
    elif mark.hollow or shape == "ring" or shape in _STROKES:
        width = min(max(mark.size / 6, 1.2), 1.4 + mark.size / 16)
        painter.setPen(pen(mark.color, dark, mark.alpha, width * (1.25 if shape in _STROKES else 1), rounded))
        painter.setBrush(Qt.BrushStyle.NoBrush if shape == "ring" else paper)
        _shape(painter, shape, r - width / 3)
    else:
        if mark.size >= 8:
            painter.setBrush(qcolor("paper", dark, 0.8 * mark.alpha))
            _shape(painter, shape, r + 0.8)
        is_data_point = mark.color == "ink" and mark.size >= 9 and shape in ("circle", "square")
        painter.setBrush(qcolor("solid", dark, mark.alpha) if is_data_point else color)
        _shape(painter, shape, r)


def marker_reach(size: float) -> float:
    """How far from its middle a marker of this size may be painted."""
    return 0.7 * size + 3


@lru_cache(1024)
def _stamp(shape: str, size: float, color: str, alpha: float, hollow: bool, dark: bool, ratio: float) -> Stamp:
    mark = Markers(b"", shape, size, color, alpha, hollow)
    return stamped(lambda painter: _draw(painter, mark, dark), marker_reach(size), ratio)


def _in_view(mark: Markers, clip: Rect) -> Array:
    xy = np.frombuffer(mark.xy).reshape(-1, 2)
    xy = xy[clip.grown(mark.size).mask(xy)]
    if len(xy) > 150:  # of several on one pixel, one is enough
        xy = xy[np.sort(np.unique(np.round(xy) @ (1.0, 65536.0), return_index=True)[1])]
    return xy


def paint_markers(painter: QPainter, mark: Markers, clip: Rect, dark: bool) -> None:
    """As true shapes."""
    for x, y in _in_view(mark, clip).tolist():
        painter.translate(x, y)
        _draw(painter, mark, dark)
        painter.translate(-x, -y)


def stamp_markers(painter: QPainter, mark: Markers, clip: Rect, dark: bool, ratio: float) -> None:
    xy, shape, size, color, alpha, hollow, _data = mark
    stamp = _stamp(shape, round(min(size, 400) * 2) / 2, color, alpha, hollow, dark, ratio)
    if len(xy) > POINT.size * FEW_POINTS:
        draw_stamps(painter, np.rint(_in_view(mark, clip) * ratio) / ratio, stamp.pixmap)
        return
    for x, y in POINT.iter_unpack(xy):
        if clip.reaches(x, y, size):
            stamp.put(painter, x, y)
