"""A slide's notes during a lecture: on the teacher's own screen, or for a glance over the picture."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QScreen
from PySide6.QtWidgets import QFrame, QLabel, QPlainTextEdit, QWidget

from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import box, label
from nndgui.language import _

GLANCE_SHARE = 0.42
"""Of the window's width."""


class Notes(QWidget):
    """What only the teacher sees."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(_("Notes"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.title, self.next = label(size=1.5, bold=True, wrap=True), label(color="muted", size=1.1, wrap=True)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName(_("Notes"))
        self.text.setFont(theme().font(1.35))
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay the presenter's
        hint = label(_("Press S to swap the screens."), "muted")
        box(True, self.title, self.text, self.next, hint, gap=12, margins=(20, 20, 20, 20), on=self)

    def show_texts(self, title: str, notes: str, following: str) -> None:
        self.title.setText(title)
        self.text.setPlainText(notes)
        self.next.setText(following)

    def show_on(self, screen: QScreen) -> None:
        self.setScreen(screen)
        self.setGeometry(screen.availableGeometry().adjusted(60, 60, -60, -60))
        self.show()


class Glance(QLabel):
    """The notes in small type in a corner. The class can see them too, so they come only when asked for."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, wordWrap=True, margin=theme().px(10), textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(_("Notes"))
        self.setFrameShape(QFrame.Shape.Box)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.hide()

    def toggle(self, notes: str) -> None:
        window = self.window()
        self.setFont(theme().font(0.85))
        self.setText(notes[:5000] or _("There are no notes."))
        width = round(GLANCE_SHARE * window.width())
        height = min(self.heightForWidth(width), window.height())
        self.setGeometry(window.width() - width, window.height() - height, width, height)
        self.setHidden(not self.isHidden())
        self.raise_()
