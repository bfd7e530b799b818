"""Pictures of a demo as files. No window is needed."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage, QPainter

from nndgui.kit.painting import Painting
from nndgui.kit.theme import qcolor
from nndgui.kit.typeset import measure
from nndgui.model.run import Moment
from nndgui.model.session import Session
from nndgui.picture import Stage


def picture(at: Moment[Any], width: int, height: int, dark: bool = False) -> QImage:
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(qcolor("window", dark))
    layers = Stage(measure).compose(at, width, height)
    with QPainter(image) as painter:
        for layer in layers.values():
            Painting(painter, dark).paint(*layer)
    return image


def export_demo(session: Session, path: Path, width: int, height: int, dark: bool) -> None:
    if not picture(session.moment(whole=True), width, height, dark).save(str(path)):
        raise ValueError(f"cannot write {path}")
