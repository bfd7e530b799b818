"""The button that lists a demo's problems from the book."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from nndgui.language import _
from nndgui.model.notation import spoken
from nndgui.model.problems import Problem, problems_of
from nndgui.model.registry import Card


class ProblemMenu(QPushButton):
    def __init__(self, card: Card, chosen: Callable[[Problem], object]) -> None:
        super().__init__(_("Problems"))
        self._problems = problems_of(card)
        self._chosen = chosen
        self.setToolTip(_("The book's solved problems and exercises that this demo works"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(QMenu(self, toolTipsVisible=True))
        self.menu().aboutToShow.connect(self._fill)
        if not self._problems:
            self.hide()

    def _fill(self) -> None:
        for problem in self._problems if self.menu().isEmpty() else ():
            entry = self.menu().addAction(problem.name, partial(self._chosen, problem))
            entry.setToolTip(spoken(problem.sentence))
