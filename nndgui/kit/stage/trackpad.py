"""Tells two fingers on a trackpad from the wheel of a mouse. Qt reports both as a wheel."""

from __future__ import annotations

import sys

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent

NOTCH = 120
"""A wheel's click, in Qt's eighths of a degree."""
_PIXELS_PER_NOTCH = 60
_PIXELS_PER_DOUBLING = 250


def slide_of(event: QWheelEvent) -> QPointF | None:
    """How many pixels the fingers have moved the content, or None for a wheel.

    macOS and Wayland tell the phase of a slide. X11 tells only its pixels, and Windows only fractions of a notch.
    """
    angle, pixels = event.angleDelta(), event.pixelDelta()
    is_fine = angle.x() != 0 or angle.y() == 0 or angle.y() % NOTCH != 0
    has_phase = event.phase() != Qt.ScrollPhase.NoScrollPhase
    if not has_phase and not (is_fine and (sys.platform == "win32" or not pixels.isNull())):
        return None
    return QPointF(angle) * (_PIXELS_PER_NOTCH / NOTCH) if pixels.isNull() else QPointF(pixels)


def zoom_of(slide: QPointF) -> float:
    """The magnification of a slide with Ctrl held, which is also how Windows reports a pinch."""
    return 2 ** (slide.y() / _PIXELS_PER_DOUBLING)
