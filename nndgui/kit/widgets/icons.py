"""Icons, drawn from coordinates on a 24 × 24 grid so that they suit any theme and size."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

from nndgui.kit.stage.buffers import polygon
from nndgui.kit.stage.strokes import pen
from nndgui.kit.theme import qcolor
from nndgui.picture.diagrams.neuron import graph

_ARC = [(12 + 7.5 * np.cos(t), 12 + 7.5 * np.sin(t)) for t in np.linspace(-2.6, 2.7, 24)]
_FILLED: dict[str, list[Any]] = {
    "play": [[(7, 4.5), (19.5, 12), (7, 19.5)]],
    "pause": [[(6.5, 5), (9.5, 5), (9.5, 19), (6.5, 19)], [(14.5, 5), (17.5, 5), (17.5, 19), (14.5, 19)]],
    "start": [[(18, 6), (9, 12), (18, 18)], [(6, 6), (6, 18)]],
    "end": [[(6, 6), (15, 12), (6, 18)], [(18, 6), (18, 18)]],
    "stop": [[(7, 7), (17, 7), (17, 17), (7, 17)]],
    "pin": [[(9, 4), (15, 4), (15, 10), (18, 14), (6, 14), (9, 10)], [(12, 14), (12, 21)]],
}
_LINED: dict[str, list[Any]] = {
    "back": [[(15, 6), (8, 12), (15, 18)]],
    "forward": [[(9, 6), (16, 12), (9, 18)]],
    "up": [[(6, 15), (12, 8), (18, 15)]],
    "down": [[(6, 9), (12, 16), (18, 9)]],
    "reset": [_ARC, [(4.6, 3.8), (4.8, 8.8), (9.8, 8.8)]],
    "contents": [[(4, y), (20, y)] for y in (6, 12, 18)],
    "plus": [[(12, 5), (12, 19)], [(5, 12), (19, 12)]],
    "minus": [[(5, 12), (19, 12)]],
    "close": [[(6, 6), (18, 18)], [(6, 18), (18, 6)]],
    "home": [[(3, 12), (12, 4), (21, 12)], [(6, 10), (6, 20), (18, 20), (18, 10)]],
    "present": [[(3, 5), (21, 5), (21, 16), (3, 16), (3, 5)], [(12, 16), (12, 20)], [(8, 20), (16, 20)]],
    "pen": [[(4, 20), (5, 15), (16, 4), (20, 8), (9, 19), (4, 20)]],
    "todo": [[(12 + 8.5 * np.cos(t), 12 + 8.5 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 33)]],
    "search": [[(10 + 6 * np.cos(t), 10 + 6 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 25)], [(15, 15), (20, 20)]],
    "swatch": [
        [(12 + r * np.cos(t), 12 + r * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 25)] for r in (1, 2.5, 4, 5.5)
    ],
    "text": [[(5, 5), (19, 5)], [(12, 5), (12, 20)]],
    "done": [[(4.5, 12.5), (10, 18), (20, 6.5)]],
    "spot": [[(12 + r * np.cos(t), 12 + r * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 33)] for r in (1, 8)],
    "think": [[(9, 8), (14, 12), (9, 16)]],
}


def _sheet(size: int) -> tuple[QPixmap, QPainter]:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    painter = QPainter(pixmap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(size / 24, size / 24)
    return pixmap, painter


@cache
def icon(name: str, dark: bool, color: str = "ink") -> QIcon:
    """One of the shapes above, or the graph of a transfer function."""
    made = QIcon(_picture(name, dark, color))
    made.addPixmap(_picture(name, dark, "edge"), QIcon.Mode.Disabled)
    made.addPixmap(_picture(name, dark, "paper"), QIcon.Mode.Normal, QIcon.State.On)
    return made


def _picture(name: str, dark: bool, color: str) -> QPixmap:
    pixmap, painter = _sheet(72)
    with painter:
        painter.setPen(pen(color, dark, 1.0, 2.0, Qt.PenCapStyle.RoundCap))
        painter.setBrush(qcolor(color, dark))
        for points in _FILLED.get(name, ()):
            painter.drawPolygon(polygon(np.array(points)))
        for line in () if name in _FILLED else _LINED.get(name) or [graph(name) * (10, -8) + 12]:
            painter.drawPolyline(polygon(np.array(line)))
    return pixmap


@cache
def application_icon(size: int = 128) -> QIcon:
    """Two classes of points and the boundary between them."""
    pixmap, painter = _sheet(size)
    with painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolor("accent", False))
        painter.drawRoundedRect(QRectF(1, 1, 22, 22), 5, 5)
        painter.setBrush(qcolor("paint_yellow", False))
        for x, y in ((13.5, 6), (18, 10.5)):
            painter.drawEllipse(QPointF(x, y), 2.2, 2.2)
        painter.setPen(pen("paint_white", False, 1.0, 1.5, Qt.PenCapStyle.RoundCap))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawLine(QPointF(5, 5), QPointF(19, 19))
        for x, y in ((6, 13.5), (10.5, 18)):
            painter.drawEllipse(QPointF(x, y), 1.7, 1.7)
    return QIcon(pixmap)
