"""Small shapes that are painted once and then copied, which is many times quicker than painting them again."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap


class Stamp(NamedTuple):
    pixmap: QPixmap
    half: int
    """Half its side, in pixels of the device."""
    ratio: float

    def put(self, painter: QPainter, x: float, y: float) -> None:
        """Its middle goes to the nearest pixel of the device, so that it is copied and not resampled."""
        pixmap, half, ratio = self
        painter.drawPixmap(QPointF((round(x * ratio) - half) / ratio, (round(y * ratio) - half) / ratio), pixmap)


def stamped(draw: Callable[[QPainter], object], reach: float, ratio: float) -> Stamp:
    """`draw` paints a shape within `reach` of the origin. `ratio` is the device's pixel ratio."""
    half = math.ceil(reach * ratio)
    pixmap = QPixmap(2 * half, 2 * half)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half / ratio, half / ratio)
        draw(painter)
    return Stamp(pixmap, half, ratio)
