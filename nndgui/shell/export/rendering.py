"""A moment's picture on any paint device. No window is needed."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from nndgui.kit.stage.painting import Painting
from nndgui.kit.theme import qcolor
from nndgui.kit.typeset import measure
from nndgui.language import _
from nndgui.model.run import Moment
from nndgui.model.session import Session
from nndgui.picture import Stage


def magnification(width: int, height: int) -> float:
    """Very small and very large pictures are an ordinary one, scaled."""
    return min(width / 740, height / 540, max(min(width / 1280, height / 800), 1.0))


def paint(
    painter: QPainter,
    at: Moment[Any],
    width: float,
    height: float,
    dark: bool,
    vector: bool,
    stage: Stage | None = None,
) -> None:
    """Paint the stage, background included, from the painter's origin."""
    painter.fillRect(QRectF(0, 0, width + 1, height + 1), qcolor("window", dark))
    for layer in (stage or Stage(measure)).compose(at, width, height).values():
        Painting(painter, dark, vector).paint(*layer)


def picture(at: Moment[Any], width: int, height: int, dark: bool = False, stage: Stage | None = None) -> QImage:
    """Passing the same `stage` for the frames of a film keeps what they share."""
    factor = magnification(width, height)
    shrink = max(min(factor, 1.0), max(width, height) / 20_000)
    image = QImage(round(width / shrink), round(height / shrink), QImage.Format.Format_RGB32)
    if image.isNull():
        raise ValueError(
            _("there is not enough memory for a picture of {width}x{height}").format(width=width, height=height)
        )
    image.setDevicePixelRatio(ratio := max(factor, 1.0))
    with QPainter(image) as painter:
        paint(painter, at, image.width() / ratio, image.height() / ratio, dark, False, stage)
    image.setDevicePixelRatio(1)
    if shrink == 1:
        return image
    return image.scaled(width, height, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)


def try_out(session: Session) -> None:
    """Compose the picture. Display state that it draws without, but not with, is a ValueError."""
    at = session.moment()
    try:
        Stage().compose(at, 1280, 800)
    except Exception:
        at.display = {}
        Stage().compose(at, 1280, 800)
        raise ValueError(_("its display state is damaged")) from None
