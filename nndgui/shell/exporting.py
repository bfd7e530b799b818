"""Exports from the menu: choosing a size and a file, then progress that can be cancelled."""

from __future__ import annotations

from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QProgressDialog, QSpinBox

from nndgui.kit.theme import theme
from nndgui.kit.widgets import label
from nndgui.model.demo import END

from . import dialogs
from .export import FORMATS, LONGEST_SIDE, Export, export_demo, export_handout

if TYPE_CHECKING:
    from .window import Window


class Progress(QProgressDialog):
    """Runs an export between frames. It shows itself only if that takes a while."""

    def __init__(self, window: Window, export: Export, path: Path) -> None:
        super().__init__("", "Cancel", 0, 1000, window)
        self.main, self._export, self._path = window, export, path
        self.setWindowTitle("Export")
        self.setLabel(label(f"Writing {path.name}"))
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
            self.main.notice.say(
                f"Wrote {self._path.name}" + (f"; {end.value}" if end.value else "."), good=not end.value
            )
            self.abandon()
        except Exception as error:
            self.main.notice.say(f"Cannot export: {error}")
            self.abandon()

    def abandon(self) -> None:
        self._timer.stop()
        self._export.close()
        self.reset()
        self.hide()
        self.deleteLater()


def ask_size(window: Window, width: int, height: int) -> tuple[int, int, bool] | None:
    dialog = QDialog(window)
    dialog.setWindowTitle("Export")
    form, dark = QFormLayout(dialog), QCheckBox("Dark theme")
    dark.setChecked(theme().dark)
    sides = [QSpinBox(minimum=16, maximum=LONGEST_SIDE, value=side, suffix=" px") for side in (width, height)]
    for name, side in zip(("Width", "Height"), sides, strict=True):
        side.setAccessibleName(name)
        form.addRow(name, side)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(dark)
    form.addRow(buttons)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    accepted = dialog.exec()
    dialog.deleteLater()
    return (sides[0].value(), sides[1].value(), dark.isChecked()) if accepted else None


def export_picture(window: Window, kind: str) -> None:
    if not window.page:
        return
    view, session = window.page.view, window.page.session.copy()
    size = (1, 1, False) if kind == ".csv" else ask_size(window, view.width(), view.height())
    if size and (path := dialogs.choose_to_save(window, "Export", Path(session.demo.card.id + kind), FORMATS[kind])):
        if kind in (".gif", ".csv"):
            session.position = END
        Progress(window, export_demo(session, path, *size), path)


def export_lesson(window: Window) -> None:
    lesson = window.documents.lesson
    if not lesson.slides:
        window.notice.say("A handout needs a lesson. Add the demo to one first.")
    elif path := dialogs.choose_to_save(window, "Export", Path(f"{Path(lesson.name).stem}.pdf"), "PDF handout"):
        Progress(window, export_handout(lesson, path), path)
