"""Questions, file choosers, and the strip that reports what went wrong."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets import box, label, tool
from nndgui.model.table import SUFFIXES

from .preferences import last_folder

Role = QMessageBox.ButtonRole


def ask(parent: QWidget, question: str, answers: Mapping[str, QMessageBox.ButtonRole]) -> str:
    """The answer chosen. The first is the default, and Esc gives the one with the reject role."""
    dialog = QMessageBox(QMessageBox.Icon.Question, "nndgui", "", parent=parent)
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setText(question)
    buttons = [dialog.addButton(text, role) for text, role in answers.items()]
    dialog.setDefaultButton(buttons[0])
    dialog.exec()
    dialog.deleteLater()
    return next((text for text, one in zip(answers, buttons, strict=True) if one is dialog.clickedButton()), "")


def choose_to_open(parent: QWidget) -> Path | None:
    kinds = f"Lessons and tables (*.nnd {' '.join('*' + s for s in SUFFIXES)});;All files (*)"
    name = QFileDialog.getOpenFileName(parent, "Open", str(last_folder()), kinds)[0]
    return Path(name) if name else None


def choose_to_save(parent: QWidget, title: str, suggestion: Path, kind: str) -> Path | None:
    """A file with the suggestion's ending. Adding that ending never replaces a file unasked."""
    ending = suggestion.suffix
    name = QFileDialog.getSaveFileName(parent, title, str(last_folder() / suggestion), f"{kind} (*{ending})")[0]
    if not name or name.lower().endswith(ending):
        return Path(name) if name else None
    path, answers = Path(name + ending), {"Cancel": Role.RejectRole, "Replace": Role.DestructiveRole}
    return path if not path.exists() or ask(parent, f"{path.name} exists. Replace it?", answers) == "Replace" else None


class Notice(QWidget):
    """A message that floats over the top of the window. Good news goes away by itself."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self._color = label(wrap=True), "bad"
        self.text.setObjectName("notice")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        box(False, self.text, tool("close", "Dismiss", self.hide), margins=(14, 6, 6, 6), on=self).setStretch(0, 1)
        self._timer = QTimer(self, singleShot=True, interval=2500)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, message: str, good: bool = False) -> None:
        self._color = "good" if good else "bad"
        self.text.setText(message[:1500])
        room = self.window().width()
        width = min(
            self.text.fontMetrics().horizontalAdvance(message[:200]) + theme().px(70), room - 40, theme().px(760)
        )
        self.setGeometry((room - width) // 2, theme().px(34), width, self.heightForWidth(width))
        self.show()
        self.raise_()
        self.update()
        (self._timer.start if good else self._timer.stop)()

    def hideEvent(self, event: object) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().color(self._color))
            painter.fillRect(self.rect().adjusted(5, 1, -1, -1), theme().color("paper"))
