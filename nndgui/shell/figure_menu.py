"""The switch that shows all of a demo's figures, and the menu from which they are chosen singly."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from nndgui.kit.host import Host
from nndgui.kit.widgets.parts import box, button, tool
from nndgui.language import _
from nndgui.model.changes import ENLARGED, FIGURES
from nndgui.model.notation import spoken
from nndgui.picture import Stage


class FigureMenu(QWidget):
    def __init__(self, host: Host, stage: Callable[[], Stage]) -> None:
        super().__init__()
        self._host = host
        self._stage = stage
        self.all = button(_("All panels"), self.toggle_all, _("Show every panel of this demo, or only the main ones"))
        self.all.setCheckable(True)
        self.chooser = tool("down", _("Choose panels"), self._pop_up)
        self.chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill)
        box(False, self.all, self.chooser, gap=0, on=self)

    def refresh(self) -> None:
        stage = self._stage()
        self.setEnabled(len(stage.figures) > 1)
        self.all.setEnabled(len(stage.figures) > len(stage.usual_figures) or self._hides_some())
        self.all.setChecked(self.all.isEnabled() and not self._hides_some())

    def _hides_some(self) -> bool:
        stage = self._stage()
        return len(stage.shown_figures) < len(stage.figures)

    def toggle_all(self) -> None:
        self._show(list(self._stage().figures) if self._hides_some() else [])

    def _toggle(self, name: str) -> None:
        stage = self._stage()
        self._show([other for other in stage.figures if (other in stage.shown_figures) != (other == name)])

    def _show(self, names: list[str]) -> None:
        own_choice = names and names != self._stage().usual_figures
        self._host.edit({FIGURES: names if own_choice else None, ENLARGED: None})
        self.refresh()

    def _pop_up(self) -> None:
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _fill(self) -> None:
        stage = self._stage()
        self.menu.clear()
        for name, label in stage.figures.items():
            entry = self.menu.addAction(spoken(label).replace("&", "&&"), partial(self._toggle, name))
            entry.setCheckable(True)
            entry.setChecked(name in stage.shown_figures)
            entry.setEnabled(stage.shown_figures != [name])
        self.menu.addSeparator()
        self.menu.addAction(_("Main panels only"), partial(self._show, []))
