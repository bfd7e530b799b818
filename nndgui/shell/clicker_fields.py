"""The fields in which a teacher prepares what the clicker does on a slide."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from nndgui.kit.widgets.parts import Menu
from nndgui.language import N_, _
from nndgui.model.changes import END
from nndgui.model.clicker import Clicker, Pacing
from nndgui.model.lesson import Slide

PACINGS = {
    Pacing.AUTO: N_("steps or plays"),
    Pacing.STEPS: N_("goes step by step"),
    Pacing.PLAY: N_("plays the run"),
    Pacing.SKIP: N_("leaves the slide"),
}
LATEST_STEP = 1_000_000


class ClickerFields(QWidget):
    def __init__(self, changed: Callable[[Clicker], None]) -> None:
        super().__init__()
        self._changed = changed
        self.pacing = Menu(_("What the clicker does"))
        self.pacing.addItems([_(name) for name in PACINGS.values()])
        self.pacing.currentIndexChanged.connect(self._tell)
        self.until = QSpinBox(maximum=LATEST_STEP)
        self.until.setSpecialValueText(_("the end"))
        self.until.setKeyboardTracking(False)
        self.until.setAccessibleName(_("Last step for the clicker"))
        self.until.valueChanged.connect(self._tell)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Clicker"), self.pacing)
        form.addRow(_("Up to step"), self.until)

    def show_slide(self, slide: Slide | None) -> None:
        self.setHidden(not (slide and slide.card and slide.card.load().has_steps()))
        clicker = slide.clicker if slide else Clicker()
        with QSignalBlocker(self.pacing), QSignalBlocker(self.until):
            self.pacing.setCurrentIndex(list(PACINGS).index(clicker.pacing))
            self.until.setValue(0 if clicker.until == END else clicker.until)
        self.until.setEnabled(clicker.pacing != Pacing.SKIP)

    def _tell(self) -> None:
        self._changed(Clicker(list(PACINGS)[self.pacing.currentIndex()], self.until.value() or END))
