"""The field in which a student types a guess while Ask is on."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from nndgui.kit.widgets.parts import box, label
from nndgui.language import _
from nndgui.model.asking import is_right, open_questions, typed_numbers
from nndgui.model.run import Moment


class Guess(QWidget):
    found = Signal()
    """A guess was right, so there is more to show."""

    def __init__(self) -> None:
        super().__init__()
        self.solved: set[str] = set()
        """The results of the step being asked for that have been guessed."""
        self._asked: object = None
        self._open: list[str] = []
        self.field = QLineEdit(maxLength=2000)
        self.field.setPlaceholderText(_("Your guess for a “?”"))
        self.field.setAccessibleName(_("Your guess"))
        self.field.returnPressed.connect(self._judge)
        self.reply = label(wrap=True, bold=True)
        box(True, self.field, self.reply, gap=3, on=self)
        self.hide()

    def show_moment(self, at: Moment[Any]) -> None:
        if (asked := (at.demo, at.k, at.asking)) != self._asked:
            self._asked = asked
            self.solved = set()
            self.field.clear()
            self._say("")
        self._open = open_questions(at, self.solved) if at.asking else []
        self.setHidden(not (self._open or self.solved))

    def _judge(self) -> None:
        guess = self.field.text()
        result = next((text for text in self._open if is_right(guess, text)), None)
        if result is None:
            self._say(_why_not(guess))
            self.field.selectAll()
            return
        self.solved.add(result)
        self.field.clear()
        self._say(_("That is right."))
        self.found.emit()

    def _say(self, text: str) -> None:
        self.reply.setText(text)
        self.reply.setHidden(not text)
        self.field.setAccessibleDescription(text)


def _why_not(guess: str) -> str:
    try:
        typed_numbers(guess.replace(",", " "))
    except ValueError:
        return _("Type a number, or several with spaces between them.")
    return _("That is not right. Try again.")
