"""Paints typeset text."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nndgui.kit.theme import qcolor
from nndgui.kit.typeset import font, layout
from nndgui.picture.marks import Text

from .strokes import NO_PEN, pen


def paint_text(painter: QPainter, mark: Text, dark: bool) -> None:
    box = layout(mark.text, mark.size, mark.bold, mark.wrap)
    # From a whole pixel, text that moves keeps its look, and Qt need not draw its glyphs anew.
    x, y = round(mark.x), round(mark.y + box.ascent)
    if mark.upright:
        painter.save()
        painter.translate(round(mark.x + box.ascent), mark.y + box.width)
        painter.rotate(-90)
        x, y = 0, 0
    if mark.plate:
        plate = QRectF(x - 2, y - box.ascent, box.width + 4, box.ascent + box.descent)
        painter.setPen(NO_PEN)
        painter.setBrush(qcolor("paper", dark, 0.78))
        painter.drawRoundedRect(plate, 3, 3)
    last_face, last_color = None, None
    for across, down, text, face, color in box.runs:
        if face != last_face:
            painter.setFont(font(last_face := face))
        if color != last_color:
            painter.setPen(pen((last_color := color) or mark.color, dark, 1.0, 1.0))
        painter.drawText(QPointF(x + across, y + down), text)
    for rule in box.rules:
        painter.setPen(pen(rule.color or mark.color, dark, 1.0, rule.width, Qt.PenCapStyle.RoundCap))
        crisp = (round(x + rule.points[0][0]) + 0.5 - rule.points[0][0], y)
        painter.drawPolyline([QPointF(u + crisp[0], round(v + crisp[1]) + 0.5) for u, v in rule.points])
    if mark.upright:
        painter.restore()
