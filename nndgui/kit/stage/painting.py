"""Paints marks with a QPainter, on screen or into a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QRegion

from nndgui.engine.arrays import Array
from nndgui.kit.theme import qcolor
from nndgui.picture.clipping import clip_polygon
from nndgui.picture.colors import RAMPS, ramp_table, rgb
from nndgui.picture.marks import AxisStart, Boxes, Clip, Fill, Image, Mark, Markers, Quads, Rect, Rounded, Stroke, Text

from .bounds import bounds, pixels_of
from .buffers import draw_rects, polygon, quadrilaterals
from .lettering import paint_text
from .markers import paint_markers, stamp_markers
from .strokes import NO_PEN, SLACK, paint_stroke, pen, pieces

_SMOOTH = QPainter.RenderHint.Antialiasing
_NO_BRUSH = Qt.BrushStyle.NoBrush
_NOWHERE = Rect(0, 0, 0, 0)
_OFF_THE_TIE = np.array([1e-6, 1e-6, 0, 0])
"""An edge halfway between two pixels must round the same way in a panel's pixmap as on the screen."""


class Painting:
    """`vector` keeps every mark a true shape, for SVG and PDF.

    Painting `on_screen` at a high resolution does not smooth the edges of facets and tiles, which halves their cost.
    """

    def __init__(self, painter: QPainter, dark: bool, vector: bool = False, on_screen: bool = False) -> None:
        self.painter, self.dark, self.vector = painter, dark, vector
        self.ratio = painter.device().devicePixelRatioF()
        self.clip = _NOWHERE
        self.exposed: QRegion | None = None
        """Small marks outside it are passed over."""
        self._fine = on_screen and self.ratio >= 2
        painter.setRenderHint(_SMOOTH)

    def paint(self, cell: Rect, marks: Sequence[Mark]) -> None:
        """Paint the layer in `cell`."""
        self.clip_to(cell)
        with np.errstate(all="ignore"):
            self.paint_marks(marks)
        self.painter.setClipping(False)

    def paint_marks(self, marks: Sequence[Mark]) -> None:
        for mark in marks if self.exposed is None else filter(self.shows, marks):
            _PAINTERS[type(mark)](self, mark)

    def shows(self, mark: Mark) -> bool:
        return self.exposed is None or (found := bounds(mark)) is None or self.exposed.intersects(found)

    def lay_ground(self, pixels: QRect) -> None:
        """The window's colour. Its edges are not smoothed, since nothing lies under it."""
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.fillRect(pixels, qcolor("window", self.dark))
        self.painter.setRenderHint(_SMOOTH)

    def clip_to(self, rect: Rect) -> None:
        self.clip = rect
        self.painter.setClipRect(pixels_of(rect))

    def _stroke(self, mark: Stroke) -> None:
        paint_stroke(self.painter, mark, self.clip, self.dark, self.vector)

    def markers(self, mark: Markers) -> None:
        if self.vector:
            paint_markers(self.painter, mark, self.clip, self.dark)
        else:
            stamp_markers(self.painter, mark, self.clip, self.dark, self.ratio)

    def _fill(self, mark: Fill) -> None:
        painter, path, room = self.painter, QPainterPath(), self.clip.grown(8 if self.vector else SLACK)
        xy = np.frombuffer(mark.xy).reshape(-1, 2)
        rings = [clip_polygon(ring, room) for ring in pieces(xy)] if room.cuts(xy) else list(pieces(xy))
        for ring in rings:
            if len(ring) > 2:
                path.addPolygon(polygon(ring))
                path.closeSubpath()
        painter.setRenderHint(_SMOOTH, bool(mark.smooth) and not (self._fine and len(rings) > 50))
        painter.fillPath(path, qcolor(mark.color, self.dark, mark.alpha))
        painter.setRenderHint(_SMOOTH)

    def _boxes(self, mark: Boxes) -> None:
        if not len(rows := np.frombuffer(mark.xywh).reshape(-1, 4)):
            return
        self.painter.setPen(NO_PEN)
        self.painter.setBrush(qcolor(mark.color, self.dark, mark.alpha))
        self.painter.setRenderHint(_SMOOTH, bool(rows[:, 2:].min() < 3))
        draw_rects(self.painter, rows + _OFF_THE_TIE)
        self.painter.setRenderHint(_SMOOTH)

    def _rounded(self, mark: Rounded) -> None:
        painter, radius = self.painter, min(mark.radius, mark.rect.w / 2, mark.rect.h / 2)
        if not abs(mark.rect.x) + abs(mark.rect.y) < 1e6:
            return
        painter.setPen(pen(mark.outline, self.dark, 1.0, mark.width) if mark.outline else NO_PEN)
        painter.setBrush(qcolor(mark.fill, self.dark, mark.alpha) if mark.fill else _NO_BRUSH)
        painter.drawRoundedRect(QRectF(*mark.rect), radius, radius)

    def _text(self, mark: Text) -> None:
        paint_text(self.painter, mark, self.dark)

    def _image(self, mark: Image) -> None:
        if not mark.cells:
            return
        pixels = _pixel_table(mark.colors, self.dark, mark.alpha)[np.frombuffer(mark.cells, np.uint8)]
        pixels = pixels.reshape(-1, mark.columns)
        if self.vector and not mark.smooth:  # viewers blur a small embedded picture
            times = max(600 // max(pixels.shape), 1)
            pixels = pixels.repeat(times, axis=0).repeat(times, axis=1)
        form = QImage.Format.Format_RGB32 if pixels.min() >> 24 == 255 else QImage.Format.Format_ARGB32_Premultiplied
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
        self.painter.setRenderHint(_SMOOTH, False)
        self.painter.setBrush(Qt.GlobalColor.black)  # in a PDF, a picture takes the opacity of the last brush
        self.painter.drawImage(QRectF(*mark.rect), QImage(pixels.data, pixels.shape[1], len(pixels), form).copy())
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        self.painter.setRenderHint(_SMOOTH)

    def _quads(self, mark: Quads) -> None:
        painter, sheets, paint = self.painter, mark.sheets, mark.paint
        painter.setPen(QPen(qcolor("paint_black", self.dark, 0.1), 0.4) if self.vector else NO_PEN)
        painter.setRenderHint(_SMOOTH, not self._fine)
        facets = zip(quadrilaterals(mark.xy), paint[::3], paint[1::3], paint[2::3], strict=True)
        for quad, sheet, level, light in facets:
            painter.setBrush(_facet_brush(sheets[sheet], level, light, self.dark))
            painter.drawConvexPolygon(quad)
        painter.setRenderHint(_SMOOTH)


_PAINTERS: dict[type, Callable[[Painting, Any], None]] = {
    Clip: lambda painting, mark: painting.clip_to(mark.rect),
    AxisStart: lambda painting, mark: None,
    Stroke: Painting._stroke,
    Markers: Painting.markers,
    Fill: Painting._fill,
    Boxes: Painting._boxes,
    Rounded: Painting._rounded,
    Text: Painting._text,
    Image: Painting._image,
    Quads: Painting._quads,
}


def color_table(colors: str | tuple[str, ...], dark: bool) -> Array:
    """A row of red, green, blue and opacity, each up to 255, for each byte of an image."""
    table = np.zeros((256, 4))
    if isinstance(colors, str):
        table[:255, :3], table[:255, 3] = np.delete(ramp_table(colors, dark), 128, axis=0), 255
    for index, color in enumerate(colors[:255] if isinstance(colors, tuple) else ()):
        table[index] = (*rgb(color, dark), 255) if color else 0
    return table


@lru_cache(64)
def _pixel_table(colors: str | tuple[str, ...], dark: bool, alpha: float) -> np.typing.NDArray[np.uint32]:
    """The same as premultiplied ARGB."""
    return ((color_table(colors, dark) * alpha).round() @ (2**16, 2**8, 1, 2**24)).astype(np.uint32)


@lru_cache(4096)
def _facet_brush(sheet: tuple[str, float], level: int, light: int, dark: bool) -> QBrush:
    colors, alpha = sheet
    shade = 0.74 + 0.26 * light / 11
    red, green, blue = rgb(f"{colors}:{4 * level}" if colors in RAMPS else colors, dark)
    return QBrush(QColor(round(red * shade), round(green * shade), round(blue * shade), round(255 * alpha)))
