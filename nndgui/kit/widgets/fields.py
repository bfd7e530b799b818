"""A text field that commits on Enter, and keeps the last good value when it is given nonsense."""

from __future__ import annotations

import html
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QToolTip, QWidget

from .flat import Entry


class Field(Entry):
    refused = Signal(str)
    """Why the text was refused; empty once all is well again."""
    done = Signal()

    def __init__(self, name: str, accept: Callable[[str], str], parent: QWidget | None = None) -> None:
        """`accept` takes the text and returns an empty string, or returns or raises (ValueError) a message."""
        super().__init__(name, parent)
        self._accept, self._good, self._clicked = accept, "", False
        self.setMaxLength(1_000_000)
        self.editingFinished.connect(self.commit)

    def show_text(self, text: str) -> None:
        """The value has changed by another route."""
        self._good = text
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self._mark("")

    def commit(self) -> None:
        message = ""
        if self.text() != self._good:  # what is shown is rounded, so untouched text must not replace the value
            try:
                message = self._accept(self.text())
            except ValueError as error:
                message = str(error)
        if not message:
            self.show_text(self._good)
        self._mark(message)
        if not message or not self.hasFocus():
            self.done.emit()

    def _mark(self, message: str) -> None:
        if message or self.wrong:
            self.wrong = bool(message)
            self.update()
            self.setAccessibleDescription(message)
            self.refused.emit(message)

    def explain(self, message: str) -> None:
        """Show a message in a tip under the field, where there is no room for a label."""
        QToolTip.showText(
            self.mapToGlobal(self.rect().bottomLeft()), message and f"<p>{html.escape(message)}</p>", self
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc gives the keys back to the timeline, and so does Enter in a field that the mouse chose."""
        if event.key() == Qt.Key.Key_Escape:
            event.setAccepted(self.text() != self._good)
            self.show_text(self._good)
            self.done.emit()
            self.clearFocus()
        else:
            super().keyPressEvent(event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                event.accept()
                if self._clicked and not self.wrong:
                    self.clearFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._clicked = event.reason() == Qt.FocusReason.MouseFocusReason

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.done.emit()
