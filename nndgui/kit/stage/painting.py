"""Paints marks with a QPainter, on screen or into a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from nndgui.engine.arrays import Array
from nndgui.kit.theme import qcolor
from nndgui.kit.typeset import font, layout
from nndgui.picture.clipping import clip_polygon
from nndgui.picture.colors import RAMPS, ramp_table, rgb
from nndgui.picture.marks import AxisStart, Boxes, Clip, Fill, Image, Mark, Markers, Quads, Rect, Rounded, Stroke, Text

from .buffers import draw_rects, polygon
from .markers import paint_markers
from .strokes import SLACK, paint_stroke, pen, pieces

_SMOOTH = QPainter.RenderHint.Antialiasing


class Painting:
    """`vector` keeps every mark a true shape, for SVG and PDF. Text outside `exposed` is passed over.

    On a `fine` screen the edges of facets and tiles are not smoothed, which halves their cost.
    """

    def __init__(
        self, painter: QPainter, dark: bool, vector: bool = False, exposed: Rect | None = None, fine: bool = False
    ) -> None:
        self.exposed, self._fine = exposed, fine
        self.painter, self.dark, self.vector = painter, dark, vector
        self.clip = Rect(0, 0, 0, 0)

    def paint(self, cell: Rect, marks: Sequence[Mark], start: int = 0, stop: int | None = None) -> None:
        """Paint `marks[start:stop]` of the layer in `cell`."""
        self.clip_to(next((mark.rect for mark in reversed(marks[:start]) if type(mark) is Clip), cell))
        with np.errstate(all="ignore"):
            for mark in marks[start:stop]:
                _PAINTERS[type(mark)](self, mark)
        self.painter.setClipping(False)

    def clip_to(self, rect: Rect) -> None:
        """Make the painter ready for marks that are cut to this rectangle."""
        self.clip = rect
        self.painter.setRenderHint(_SMOOTH)
        self.painter.setClipRect(_whole_pixels(rect))

    def _stroke(self, mark: Stroke) -> None:
        paint_stroke(self.painter, mark, self.clip, self.dark, self.vector)

    def _markers(self, mark: Markers) -> None:
        paint_markers(self.painter, mark, self.clip, self.dark, self.vector)

    def _fill(self, mark: Fill) -> None:
        painter, path, bounds = self.painter, QPainterPath(), self.clip.grown(8 if self.vector else SLACK)
        xy = np.frombuffer(mark.xy).reshape(-1, 2)
        rings = [clip_polygon(ring, bounds) for ring in pieces(xy)] if bounds.cuts(xy) else list(pieces(xy))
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
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(qcolor(mark.color, self.dark, mark.alpha))
        self.painter.setRenderHint(_SMOOTH, bool(rows[:, 2:].min() < 3))
        draw_rects(self.painter, rows)
        self.painter.setRenderHint(_SMOOTH)

    def _rounded(self, mark: Rounded) -> None:
        painter, radius = self.painter, min(mark.radius, mark.rect.w / 2, mark.rect.h / 2)
        if not abs(mark.rect.x) + abs(mark.rect.y) < 1e6:
            return
        painter.setPen(pen(mark.outline, self.dark, 1.0, mark.width) if mark.outline else Qt.PenStyle.NoPen)
        painter.setBrush(qcolor(mark.fill, self.dark, mark.alpha) if mark.fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(*mark.rect), radius, radius)

    def text(self, mark: Text) -> None:
        painter, box = self.painter, layout(mark.text, mark.size, mark.bold, mark.wrap)
        x, y = mark.x, round(mark.y + box.ascent)
        if self.exposed and not mark.upright:
            (left, top, w, h), pad = self.exposed, 0.4 * mark.size
            is_beside = x + box.width + pad < left or x - pad > left + w
            if is_beside or y + box.descent + pad < top or mark.y - pad > top + h:
                return
        if mark.upright:
            painter.save()
            painter.translate(round(mark.x + box.ascent), mark.y + box.width)
            painter.rotate(-90)
            x, y = 0, 0
        if mark.plate:
            plate = QRectF(x - 2, y - box.ascent, box.width + 4, box.ascent + box.descent)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolor("paper", self.dark, 0.78))
            painter.drawRoundedRect(plate, 3, 3)
        last_face, last_color = None, None
        for across, down, text, face, color in box.runs:
            if face != last_face:
                painter.setFont(font(last_face := face))
            if color != last_color:
                painter.setPen(pen((last_color := color) or mark.color, self.dark, 1.0, 1.0))
            painter.drawText(QPointF(x + across, y + down), text)
        for rule in box.rules:
            painter.setPen(pen(rule.color or mark.color, self.dark, 1.0, rule.width, Qt.PenCapStyle.RoundCap))
            crisp = (round(x + rule.points[0][0]) + 0.5 - rule.points[0][0], y)
            painter.drawPolyline([QPointF(u + crisp[0], round(v + crisp[1]) + 0.5) for u, v in rule.points])
        if mark.upright:
            painter.restore()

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
        # Reading polygons from a stream is the one way to fill them that costs no Python per point.
        records = np.empty(len(mark.paint) // 3, dtype=[("count", ">i4"), ("xy", ">f8", 8)])
        records["count"], records["xy"] = 4, np.frombuffer(mark.xy).reshape(-1, 8)
        data = QByteArray(records.tobytes())
        stream, quad, painter = QDataStream(data), QPolygonF(), self.painter
        painter.setPen(QPen(qcolor("paint_black", self.dark, 0.1), 0.4) if self.vector else Qt.PenStyle.NoPen)
        painter.setRenderHint(_SMOOTH, not self._fine)
        for sheet, level, light in zip(mark.paint[::3], mark.paint[1::3], mark.paint[2::3], strict=True):
            stream >> quad
            painter.setBrush(_facet_brush(mark.sheets[sheet], level, light, self.dark))
            painter.drawConvexPolygon(quad)
        painter.setRenderHint(_SMOOTH)


_PAINTERS: dict[type, Callable[[Painting, Any], None]] = {
    Clip: lambda painting, mark: painting.clip_to(mark.rect),
    AxisStart: lambda painting, mark: None,
    Stroke: Painting._stroke,
    Markers: Painting._markers,
    Fill: Painting._fill,
    Boxes: Painting._boxes,
    Rounded: Painting._rounded,
    Text: Painting.text,
    Image: Painting._image,
    Quads: Painting._quads,
}


@lru_cache(256)
def _whole_pixels(rect: Rect) -> QRect:
    return QRectF(*rect).toRect()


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
