"""Exports from the menu: choosing a size and a file, then progress that can be cancelled."""

from __future__ import annotations

from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QProgressDialog, QSpinBox

from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import label
from nndgui.language import _
from nndgui.model.changes import ASK, END
from nndgui.model.homework import MOST_STUDENTS
from nndgui.shell import dialogs

from .devices import Export
from .files import FASTEST, FORMATS, LONGEST_SIDE, PICTURES, SLOWEST, WHOLE_RUN, Film, export_demo
from .handout import export_handout
from .sheets import export_homework
from .web import export_page

if TYPE_CHECKING:
    from nndgui.shell.window import Window


class Progress(QProgressDialog):
    """Runs an export between frames. It shows itself only if that takes a while."""

    def __init__(self, window: Window, export: Export, path: Path) -> None:
        super().__init__("", _("Cancel"), 0, 1000, window)
        self.main, self._export, self._path = window, export, path
        self.setWindowTitle(_("Export"))
        self.setLabel(label(_("Writing {name}").format(name=path.name)))
        self.setMinimumDuration(300)
        self.setAutoClose(False)
        self.setAutoReset(False)
        self.canceled.connect(self.abandon)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._work)
        self._timer.start(0)

    def _work(self) -> None:
        deadline = perf_counter() + 0.015
        try:
            while (done := next(self._export)) is not None and perf_counter() < deadline:
                pass
            self.setValue(round(999 * done))
        except StopIteration as end:
            text = _("Wrote {name}; {remark}") if end.value else _("Wrote {name}.")
            self.main.notice.say(text.format(name=self._path.name, remark=end.value), good=not end.value)
            self.abandon()
        except Exception as error:
            self.main.notice.say(_("Cannot export: {problem}").format(problem=error))
            self.abandon()

    def abandon(self) -> None:
        self._timer.stop()
        self._export.close()
        self.reset()
        self.hide()
        self.deleteLater()


def _size_fields(window: Window) -> tuple[QSpinBox, QSpinBox, QCheckBox]:
    assert window.page
    view = window.page.view
    width = QSpinBox(minimum=16, maximum=LONGEST_SIDE, value=view.width(), suffix=" px")
    height = QSpinBox(minimum=16, maximum=LONGEST_SIDE, value=view.height(), suffix=" px")
    dark = QCheckBox()
    dark.setChecked(theme().dark)
    return width, height, dark


def _last_step(window: Window) -> int:
    """With Ask on, a run is exported only as far as the class has seen it."""
    assert window.session
    return window.session.moment().k if ASK.of(window.session.display) else END


def _start(window: Window, kind: str, step: int, size: tuple[int, int, bool], film: Film = WHOLE_RUN) -> None:
    assert window.session
    session = window.session.copy()
    session.position = step
    if path := dialogs.choose_to_save(window, _("Export"), Path(session.demo.card.id + kind), _(FORMATS[kind])):
        Progress(window, export_demo(session, path, *size, film), path)


def export_picture(window: Window, kind: str) -> None:
    assert window.session
    width, height, dark = _size_fields(window)
    if dialogs.fill_in(window, _("Export"), {_("Width"): width, _("Height"): height, _("Dark theme"): dark}):
        _start(window, kind, window.session.position, (width.value(), height.value(), dark.isChecked()))


def export_steps(window: Window) -> None:
    _start(window, ".csv", _last_step(window), (1, 1, False))


def export_film(window: Window, numbered: bool) -> None:
    """A GIF, or a `numbered` picture for each step."""
    assert window.session
    at = window.session.moment()
    most = min(_last_step(window), at.count - 1)
    first, last = QSpinBox(maximum=most), QSpinBox(maximum=most, value=most)
    first.valueChanged.connect(last.setMinimum)
    speed = QDoubleSpinBox(minimum=SLOWEST, maximum=FASTEST, value=1, singleStep=0.25, suffix=" ×")
    kinds = QComboBox()
    kinds.addItems([_(FORMATS[kind]) for kind in PICTURES])
    width, height, dark = _size_fields(window)
    fields = {
        _("First step"): first,
        _("Last step"): last,
        **({_("Format"): kinds} if numbered else {_("Speed"): speed}),
        _("Width"): width,
        _("Height"): height,
        _("Dark theme"): dark,
    }
    if dialogs.fill_in(window, _("Export"), fields):
        kind = PICTURES[kinds.currentIndex()] if numbered else ".gif"
        step = _last_step(window) if last.value() == most else last.value()  # the run may still be growing
        size = width.value(), height.value(), dark.isChecked()
        _start(window, kind, step, size, Film(first.value(), speed.value(), numbered))


def _file_for_lesson(window: Window, ending: str, kind: str) -> Path | None:
    lesson = window.documents.lesson
    if not lesson.slides:
        window.notice.say(_("This export needs a lesson. Add the demo to one first."))
        return None
    if not window.documents.settle_edits():
        return None
    return dialogs.choose_to_save(window, _("Export"), Path(Path(lesson.name).stem + ending), kind)


def export_lesson(window: Window, with_notes: bool) -> None:
    if path := _file_for_lesson(window, "-notes.pdf" if with_notes else ".pdf", _("PDF handout")):
        Progress(window, export_handout(window.documents.lesson, path, with_notes=with_notes), path)


def export_web_page(window: Window) -> None:
    if path := _file_for_lesson(window, ".html", _("Web page")):
        Progress(window, export_page(window.documents.lesson, path), path)


def export_sheets(window: Window) -> None:
    lesson = window.documents.lesson
    if not any(slide.question for slide in lesson.slides):
        window.notice.say(_("Homework needs a question. Show a slide, and choose Lesson ▸ Question for homework."))
        return
    students = QSpinBox(minimum=1, maximum=MOST_STUDENTS, value=30)
    if not (window.documents.settle_edits() and dialogs.fill_in(window, _("Homework"), {_("Students"): students})):
        return
    if folder := dialogs.choose_folder(window, _("Choose a folder for the sheets"), replaced="key.pdf"):
        Progress(window, export_homework(lesson, folder, students.value()), folder)
