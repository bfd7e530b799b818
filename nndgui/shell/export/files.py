"""One demo as a file: a picture, a film, numbered frames, or a table of its steps."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QBuffer, QRect, QSize, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from nndgui.kit.typeset import measure
from nndgui.language import N_, _
from nndgui.model.atomic import filling, replacing
from nndgui.model.changes import ASK
from nndgui.model.data.writing import write_csv
from nndgui.model.numbers import quoted
from nndgui.model.run import Moment
from nndgui.model.session import Session
from nndgui.model.step_rows import step_table
from nndgui.picture import Stage

from .devices import PIXELS_PER_INCH, Export, device, pdf_writer, ready
from .rendering import magnification, paint, picture

FORMATS = {
    ".png": N_("PNG picture"),
    ".svg": N_("SVG drawing"),
    ".pdf": N_("PDF page"),
    ".gif": N_("GIF of the run"),
    ".csv": N_("CSV of the steps"),
}
PICTURES = (".png", ".svg", ".pdf")
LONGEST_SIDE, MOST_PIXELS, MOST_GIF_PIXELS = 20_000, 200_000_000, 3840 * 2160
MOST_NUMBERED_FRAMES = 1000
SLOWEST, FASTEST = 0.05, 20.0


class Film(NamedTuple):
    """Which part of a run is shown, and how. It ends at the session's step."""

    first: int = 0
    speed: float = 1.0
    numbered: bool = False
    """Whether each step is a picture file of its own."""


WHOLE_RUN = Film()


def export_demo(
    session: Session, path: Path, width: int = 1280, height: int = 800, dark: bool = False, film: Film = WHOLE_RUN
) -> Export:
    """The picture at the session's step, or the run up to that step, in the format that the file's ending names."""
    kind = path.suffix.lower()
    _check(path, width, height, film)
    at = yield from ready(session)
    if film.first > at.k:
        message = _("the first step, {first}, comes after the last, {last}")
        raise ValueError(message.format(first=film.first, last=at.k))
    if kind == ".csv":
        rows, left_out = yield from step_table(at)
        write_csv(path, [rows[0], *rows[1 + film.first :]])
        remark = _("too large for a row per step, and left out: {results}")
        return remark.format(results=", ".join(left_out)) if left_out else ""
    if kind != ".gif" and not film.numbered:
        _write_picture(at, path, width, height, dark)
        return ""
    if at.demo.has_steps():
        at.display = {**at.display, ASK.name: True}  # no frame shows the future
    if film.numbered:
        return (yield from _write_frames(at, path, width, height, dark, film.first))
    from .gif import write_gif

    with replacing(path) as file:
        yield from write_gif(file, at, width, height, dark, film.first, film.speed)
    return ""


def _check(path: Path, width: int, height: int, film: Film) -> None:
    kind = path.suffix.lower()
    endings = PICTURES if film.numbered else tuple(FORMATS)
    if kind not in endings:
        message = _("cannot export {name}: the name must end in {endings}")
        raise ValueError(message.format(name=quoted(path.name), endings=", ".join(endings)))
    most = MOST_GIF_PIXELS if kind == ".gif" else MOST_PIXELS
    if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE and width * height <= most):
        message = _("the size must be 1 to {side} pixels a side and at most {most:,} in all")
        raise ValueError(message.format(side=LONGEST_SIDE, most=most))
    if not SLOWEST <= film.speed <= FASTEST:
        raise ValueError(_("the speed must be from {slowest} to {fastest:g}").format(slowest=SLOWEST, fastest=FASTEST))
    if film.first < 0:
        raise ValueError(_("the first step must be 0 or more"))


def _write_frames(at: Moment[Any], path: Path, width: int, height: int, dark: bool, first: int) -> Export:
    """`name-0.png`, `name-1.png` and so on by step, as Beamer's \\multiinclude and \\animategraphics read them."""
    steps = range(first, at.k + 1)
    if len(steps) > MOST_NUMBERED_FRAMES:
        message = _("that would be {count} frames; choose a range of at most {most} steps")
        raise ValueError(message.format(count=len(steps), most=MOST_NUMBERED_FRAMES))
    stage = Stage(measure)
    with filling(path.parent) as folder:
        for k in steps:
            _write_picture(at.at(k), folder / f"{path.stem}-{k}{path.suffix}", width, height, dark, stage)
            yield (k + 1 - first) / len(steps)
    return ""


def _write_picture(
    at: Moment[Any], path: Path, width: int, height: int, dark: bool, stage: Stage | None = None
) -> None:
    kind = path.suffix.lower()
    with device(path) as buffer:
        if kind == ".png":
            picture(at, width, height, dark, stage).save(buffer, "PNG", 70)  # type: ignore[call-overload]
            return
        factor = magnification(width, height)
        target = (_svg if kind == ".svg" else _page)(buffer, at.demo.card.title, width, height)
        with QPainter(target) as painter:
            painter.scale(factor, factor)
            paint(painter, at, width / factor, height / factor, dark, True, stage)


def _svg(buffer: QBuffer, title: str, width: int, height: int) -> QSvgGenerator:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, cannot clip
    svg.setOutputDevice(buffer)
    svg.setTitle(title)
    svg.setDescription("")
    svg.setResolution(PIXELS_PER_INCH)
    svg.setSize(QSize(width, height))
    svg.setViewBox(QRect(0, 0, width, height))
    return svg


def _page(buffer: QBuffer, title: str, width: int, height: int) -> QPdfWriter:
    points = QSizeF(width, height) * (72 / PIXELS_PER_INCH)
    return pdf_writer(buffer, title, QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
