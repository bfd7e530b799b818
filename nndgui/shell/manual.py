"""The manual, in a window of its own. Its pages are those of `docs/`, which are installed with the program."""

from __future__ import annotations

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from nndgui.folders import RESOURCES
from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import box, tool
from nndgui.language import _

PAGES = RESOURCES.parent / "docs"


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QTextBrowser(openExternalLinks=True)
        self.text.setAccessibleName(_("Manual"))
        self.text.document().setDocumentMargin(theme().px(18))
        self.text.setSource(QUrl.fromLocalFile(PAGES / "teaching.md"))
        back = tool("back", _("Back"), self.text.backward)
        home = tool("home", _("First page"), self.text.home)
        box(True, box(False, back, home, None), self.text, margins=(6, 6, 6, 6), on=self)
        self.resize(theme().px(860), theme().px(680))


def show_manual(parent: QWidget) -> None:
    Manual(parent).show()
