"""Marker shapes. On screen each is painted once and then stamped."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from nndgui.kit.theme import qcolor
from nndgui.picture.marks import FEW_POINTS, Markers, Rect

from .buffers import draw_stamps, polygon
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


@lru_cache(1024)
def _stamp(mark: Markers, dark: bool, ratio: float) -> QPixmap:
    half = math.ceil((0.7 * mark.size + 3) * ratio)
    stamp = QPixmap(2 * half, 2 * half)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(ratio, ratio)
        _draw(painter, mark, dark)
    stamp.setDevicePixelRatio(ratio)
    return stamp


def paint_markers(painter: QPainter, mark: Markers, clip: Rect, dark: bool, vector: bool) -> None:
    xy = np.frombuffer(mark.xy).reshape(-1, 2)
    if len(xy) > FEW_POINTS or vector:
        xy = xy[clip.grown(mark.size).mask(xy)]
    if len(xy) > 150:  # of several on one pixel, one is enough
        xy = xy[np.sort(np.unique(np.round(xy) @ (1.0, 65536.0), return_index=True)[1])]
    if vector:
        for x, y in xy.tolist():
            painter.translate(x, y)
            _draw(painter, mark, dark)
            painter.translate(-x, -y)
        return
    ratio = painter.device().devicePixelRatioF()
    stamp = _stamp(
        Markers(b"", mark.shape, round(min(mark.size, 400) * 2) / 2, mark.color, mark.alpha, mark.hollow), dark, ratio
    )
    side = stamp.width()
    if len(xy) <= FEW_POINTS:
        half = side / 2 / ratio
        for x, y in xy.tolist():
            if clip.reaches(x, y, mark.size):
                painter.drawPixmap(QPointF(x - half, y - half), stamp)
        return
    draw_stamps(painter, np.round(xy * ratio) / ratio, stamp)
