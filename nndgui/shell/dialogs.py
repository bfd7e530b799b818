"""Questions, file choosers, and the strip that reports what went wrong."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QMessageBox, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.icons import icon
from nndgui.kit.widgets.parts import box, label, ok_or_cancel, tool
from nndgui.language import N_, _
from nndgui.model.data.table import SUFFIXES

from .preferences import last_folder

Role = QMessageBox.ButtonRole
ABOVE_THE_TIMELINE = 56
"""Pixels between a notice and the foot of the window."""


def ask(parent: QWidget, question: str, answers: Mapping[str, QMessageBox.ButtonRole]) -> str:
    """The English answer chosen. The first is the default, and Esc gives the one with the reject role."""
    dialog = QMessageBox(QMessageBox.Icon.Question, "nndgui", "", parent=parent)
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setText(question)
    buttons = [dialog.addButton(_(text), role) for text, role in answers.items()]
    dialog.setDefaultButton(buttons[0])
    dialog.exec()
    dialog.deleteLater()
    return next((text for text, one in zip(answers, buttons, strict=True) if one is dialog.clickedButton()), "")


def tell(message: str) -> None:
    """Show why the program cannot go on, when it has no window to say it in."""
    dialog = QMessageBox(QMessageBox.Icon.Warning, "nndgui", "")
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setText(message)
    dialog.exec()


def _may_replace(parent: QWidget, question: str) -> bool:
    return ask(parent, question, {N_("Cancel"): Role.RejectRole, N_("Replace"): Role.DestructiveRole}) == "Replace"


def choose_to_open(parent: QWidget) -> Path | None:
    patterns = " ".join("*" + ending for ending in (".nnd", *SUFFIXES))
    kinds = _("Lessons and tables") + f" ({patterns});;" + _("All files") + " (*)"
    name = QFileDialog.getOpenFileName(parent, _("Open"), str(last_folder()), kinds)[0]
    return Path(name) if name else None


def choose_to_save(parent: QWidget, title: str, suggestion: Path, kind: str) -> Path | None:
    """A file with the suggestion's ending. Adding that ending never replaces a file unasked."""
    ending = suggestion.suffix
    name = QFileDialog.getSaveFileName(parent, title, str(last_folder() / suggestion), f"{kind} (*{ending})")[0]
    if not name or name.lower().endswith(ending):
        return Path(name) if name else None
    path = Path(name + ending)
    question = _("{name} exists. Replace it?").format(name=path.name)
    return path if not path.exists() or _may_replace(parent, question) else None


def choose_folder(parent: QWidget, title: str, replaced: str) -> Path | None:
    """A folder to write into. If it holds the file `replaced`, the user is asked first."""
    name = QFileDialog.getExistingDirectory(parent, title, str(last_folder()))
    if not name or not Path(name, replaced).exists():
        return Path(name) if name else None
    question = _("This folder holds {name} from an earlier export. Replace those files?").format(name=replaced)
    return Path(name) if _may_replace(parent, question) else None


def fill_in(parent: QWidget, title: str, fields: Mapping[str, QWidget]) -> bool:
    """Show a form with these labelled fields, and tell whether it was accepted. They can be read afterwards."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    form = QFormLayout(dialog)
    for name, field in fields.items():
        field.setAccessibleName(name)
        form.addRow(name, field)
    form.addRow(ok_or_cancel(dialog, dialog.accept))
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    accepted = dialog.exec()
    for field in fields.values():
        field.setParent(None)
    dialog.deleteLater()
    return bool(accepted)


class Notice(QWidget):
    """A message that floats over the foot of the picture, where it hides no control. Good news goes away by itself."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self._color = label(wrap=True), "bad"
        self.text.setObjectName("notice")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._dismiss = tool("close", _("Dismiss"), self.hide)
        theme().changed.connect(self._follow_theme)
        box(False, self.text, self._dismiss, margins=(14, 6, 6, 6), on=self).setStretch(0, 1)
        self._timer = QTimer(self, singleShot=True, interval=2500)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def _follow_theme(self) -> None:
        self._dismiss.setIcon(icon("close", theme().dark))

    def say(self, message: str, good: bool = False) -> None:
        self._color = "good" if good else "bad"
        self.text.setText(message[:1500])
        self.place()
        self.show()
        self.raise_()
        self.update()
        (self._timer.start if good else self._timer.stop)()

    def place(self) -> None:
        room, px = self.window().size(), theme().px
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()[:200]) + px(70)
        width = min(wanted, room.width() - 40, px(760))
        height = self.heightForWidth(width)
        top = room.height() - px(ABOVE_THE_TIMELINE) - height
        self.setGeometry((room.width() - width) // 2, max(top, 0), width, height)

    def hideEvent(self, event: object) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().color(self._color))
            painter.fillRect(self.rect().adjusted(5, 1, -1, -1), theme().color("paper"))
