"""The menu of languages, and what must be made anew when the language changes."""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QMenu

from nndgui.language import language
from nndgui.language.catalogues import ENGLISH, languages, remember_language
from nndgui.model.registry import switch_language

if TYPE_CHECKING:
    from .window import Window


@cache
def _qt_translator() -> QTranslator:
    return QTranslator(QCoreApplication.instance())


def translate_qt() -> None:
    """Put Qt's own dialogs and buttons into the language in use."""
    translator = _qt_translator()
    if translator.language().startswith(language()) or (language() == ENGLISH and translator.isEmpty()):
        return
    QCoreApplication.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if translator.load(QLocale(QLocale(language()).name()), "qtbase", "_", folder):
        QCoreApplication.installTranslator(translator)


def fill_menu(menu: QMenu, window: Window) -> None:
    """Each language is named in itself, so that it can be found from any other."""
    menu.clear()
    for code in languages():
        name = "English" if code == ENGLISH else QLocale(code).nativeLanguageName() or code
        entry = menu.addAction(name, partial(choose, window, code))
        entry.setCheckable(True)
        entry.setChecked(code == language())


def choose(window: Window, code: str) -> None:
    try:
        switch_language(code)
    except ValueError as error:
        window.notice.say(str(error))
        return
    if window.documents.interactive:
        remember_language(code)
    translate_qt()
    for one in window.open_windows():
        one.follow_language()
