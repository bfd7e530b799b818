"""The strip above a slide, which says whether the screen is what the slide stores."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import box, button, label
from nndgui.language import N_, _

if TYPE_CHECKING:
    from .window import Window

SAME = N_("This is slide {number}. It changes only when you update it.")
DIFFERENT = N_("The screen differs from slide {number}.")


class SlideStrip(QWidget):
    """It is there for as long as a slide is, so that the picture holds still at the first edit."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.main = window
        self.differs = False
        self.text = label(size=0.92)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.store = button(_("Update slide"), window.editor.update, _("Store the screen in this slide (Ctrl+Shift+L)"))
        self.revert = button(_("Revert"), window.editor.revert, _("Show the slide as it is stored (Ctrl+Shift+R)"))
        self.add = button(_("Add as new slide"), window.editor.add, _("Make a new slide of the screen (Ctrl+L)"))
        box(False, self.text, self.store, self.add, self.revert, margins=(10, 3, 8, 3), on=self).setStretch(0, 1)
        self.hide()

    def refresh(self) -> None:
        window, slide = self.main, self.main.slide
        self.setHidden(not (slide and window.page) or slide.is_text or window.presenter is not None)
        if not (slide and window.page):
            return
        differs = not slide.looks_like(window.page.session)
        self.text.setText(_(DIFFERENT if differs else SAME).format(number=window.desk.lesson.index(slide) + 1))
        self.store.setEnabled(differs)
        self.revert.setEnabled(differs)
        if differs != self.differs:
            self.differs = differs
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().color("paint_yellow", 0.3) if self.differs else theme().color("grid"))
