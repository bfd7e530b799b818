"""The menus, the list of keys, and About."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTextBrowser

from nndgui import __version__
from nndgui.kit.theme import ZOOMS, theme
from nndgui.kit.widgets.fields import Field
from nndgui.kit.widgets.parts import box
from nndgui.language import N_, _

from .languages import fill_menu
from .page import Page
from .preferences import recent_files, settings

if TYPE_CHECKING:
    from .window import Window

Key = QKeySequence.StandardKey
_ADDED_KEY = re.compile(r"\([A-Z]\)")
"""A Chinese menu entry has its letter in brackets, as in 文件(F)."""
EXPORTS = {
    N_("&PNG picture…"): ".png",
    N_("&SVG drawing…"): ".svg",
    N_("P&DF page…"): ".pdf",
}
OTHER_KEYS = {
    N_("Timeline"): {
        N_("Space"): N_("Play or pause"),
        "← →": N_("Step back or forward"),
        N_("Home, End"): N_("To the start or the end"),
    },
    N_("In the picture"): {
        N_("Tab, Shift+Tab"): N_("Select the next or previous handle"),
        "[ ]": N_("Select the previous or next point of a set"),
        N_("Arrow keys"): N_("Move what is selected, or the view"),
        N_("Enter"): N_("Click what is selected, or type its number"),
        N_("Delete key"): N_("Remove the selected point"),
        N_("+ −, wheel"): N_("Zoom a plot"),
        N_("Two fingers"): N_("Pinch to zoom a plot, and slide to pan it"),
        N_("Long press"): N_("A right click, for a finger or a pen"),
        N_("Esc"): N_("Cancel the drag, or clear the selection"),
        N_("Double-click on a title"): N_("Enlarge that plot alone, and back"),
    },
    N_("Presenting"): {
        N_("Page Down, Page Up"): N_("On or back: through the slide's steps, and then to another slide"),
        N_("G, or a number"): N_("Go to a slide, or search for a demo"),
        N_("Backspace"): N_("Back to the slide, from a demo outside the lesson"),
        "A": N_("Ask the class, or stop asking"),
        "N": N_("Glance at the notes"),
        "P, K, E": N_("Take or put down the pen; change its color; erase"),
        "H": N_("Highlight the pointer"),
        "C": N_("Show all controls and the working"),
        "S": N_("Swap the screens of the picture and the notes"),
        "B or .": N_("Blank the screen"),
        N_("Esc"): N_("Leave"),
    },
}
ABOUT = (
    N_(
        "A live panel for every demonstration in “Neural Network Design”, 2nd edition, by Martin T. Hagan, "
        "Howard B. Demuth, Mark H. Beale and Orlando De Jesús, and in its sequel on deep learning."
    ),
    N_("This is an independent implementation, which the book's authors have not endorsed. It has the MIT licence."),
    N_("The Chinese translation was made by a language model."),
)


class Menus:
    """Every action also belongs to the window, so that its keys work while presenting hides the menu bar."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.actions: dict[str, QAction] = {}
        """By their English text."""
        self._need_page: list[QAction] = []
        self._able: tuple[bool, bool] | None = None
        """Whether there was a page, and a slide, at the last refresh."""
        self._file(window.menuBar().addMenu(_("&File")))
        self._edit(window.menuBar().addMenu(_("&Edit")))
        self._view(window.menuBar().addMenu(_("&View")))
        self._run(window.menuBar().addMenu(_("&Run")))
        self._lesson(window.menuBar().addMenu(_("&Lesson")))
        about = window.menuBar().addMenu(_("&Help"))
        self._add(about, N_("&Manual"), self._call("manual", "show_manual"))
        self._add(about, N_("&Keys"), self.show_keys, "F1")
        self._add(about, N_("&About nndgui"), self.show_about)

    def remove(self) -> None:
        """Take all entries and their keys out of the window."""
        for action in self.actions.values():
            self.window.removeAction(action)
            action.setEnabled(False)
            action.deleteLater()
        for entry in self.window.menuBar().actions():
            self.window.menuBar().removeAction(entry)
            entry.menu().deleteLater()

    def _add(self, menu: QMenu, text: str, act: Callable[[], object], *keys: str | Key, page: bool = False) -> QAction:
        action = menu.addAction(_(text))
        action.triggered.connect(lambda: self._do(act))
        if keys:
            bound = (
                k
                for key in keys
                for k in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
            )
            action.setShortcuts(list({k.toString(): k for k in bound}.values()))
            self.window.addAction(action)
        self._need_page += [action] * page
        self.actions[text.replace("&", "").rstrip("…")] = action
        return action

    def _do(self, act: Callable[[], object]) -> None:
        """A number that is typed but not yet entered counts, since a menu or its key leaves the focus where it is."""
        if isinstance(field := self.window.focusWidget(), Field) and field.isModified():
            field.commit()
        act()

    def _on_page(self, menu: QMenu, text: str, act: Callable[[Page], object], *keys: str | Key) -> None:
        self._add(menu, text, lambda: self.window.page and act(self.window.page), *keys, page=True)

    def _call(self, module: str, function: str, *arguments: Any) -> Callable[[], object]:
        """A function of a module that start-up should not pay for."""
        return lambda: getattr(import_module(f"nndgui.shell.{module}"), function)(self.window, *arguments)

    def _file(self, menu: QMenu) -> None:
        window, documents = self.window, self.window.documents
        self._add(menu, N_("New &window"), lambda: type(window)(interactive=documents.interactive).show(), Key.New)
        self._add(menu, N_("&Open…"), documents.open, Key.Open)
        recent = menu.addMenu(_("Open &recent"))
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        self._add(menu, N_("Open the &folder of my demos"), window.own_demos.show_folder)
        menu.addSeparator()
        self._add(menu, N_("&Save"), documents.save, Key.Save)
        self._add(menu, N_("Save &as…"), partial(documents.save, ask_name=True), Key.SaveAs, "Ctrl+Shift+S")
        self._add(menu, N_("Save this &demo alone…"), documents.save_demo, page=True)
        exports = menu.addMenu(_("&Export"))
        for text, kind in EXPORTS.items():
            self._add(exports, text, self._call("export.menu", "export_picture", kind), page=True)
        self._add(exports, N_("&GIF of the run…"), self._call("export.menu", "export_film", False), page=True)
        self._add(exports, N_("Numbered &frames…"), self._call("export.menu", "export_film", True), page=True)
        self._add(exports, N_("&CSV of the steps…"), self._call("export.menu", "export_steps"), page=True)
        exports.addSeparator()
        self._add(exports, N_("&Handout of the lesson…"), self._call("export.menu", "export_lesson", False))
        self._add(exports, N_("Handout with your &notes…"), self._call("export.menu", "export_lesson", True))
        self._add(exports, N_("We&b page of the lesson…"), self._call("export.menu", "export_web_page"))
        self._add(exports, N_("Home&work sheets…"), self._call("export.menu", "export_sheets"))
        menu.addSeparator()
        self._add(menu, N_("&Close window"), window.close, Key.Close)
        self._add(menu, N_("&Quit"), window.close_all, Key.Quit, "Ctrl+Q")

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(path.name.replace("&", "&&"), partial(self.window.documents.open, path))
        if menu.isEmpty():
            menu.addAction(_("None yet")).setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        travel = self.window.editor.travel
        self._add(menu, N_("&Undo"), partial(travel, back=True), Key.Undo)
        self._add(menu, N_("&Redo"), partial(travel, back=False), Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self._on_page(menu, N_("Reset the &demo"), lambda page: page.reset(), "Ctrl+R")
        menu.addSeparator()
        self._add(menu, N_("Copy the p&icture"), self._call("clipboard", "copy_picture"), "Ctrl+Shift+C", page=True)
        self._add(menu, N_("&Copy as a command"), self._call("clipboard", "copy_command"), Key.Copy, page=True)
        self._add(menu, N_("Copy as P&ython"), self._call("clipboard", "copy_python"), page=True)
        self._add(menu, N_("&Paste a state"), self._call("clipboard", "paste"), Key.Paste)

    def _view(self, menu: QMenu) -> None:
        window = self.window
        self._add(menu, N_("&Home"), window.go_home, "Ctrl+Shift+H")
        self._add(menu, N_("&Find a demo"), window.search, Key.Find, "Ctrl+K")
        self._add(menu, N_("Side &list"), lambda: window.sidebar.toggle(), "Ctrl+B")
        menu.addSeparator()
        self._on_page(menu, N_("&Pin the curves"), Page.add_pin, "Ctrl+P")
        self._on_page(menu, N_("&Clear the pins"), Page.clear_pins, "Ctrl+Shift+P")
        self._on_page(menu, N_("Rena&me the pins…"), Page.rename_pins)
        self._on_page(menu, N_("All pa&nels"), lambda page: page.figures.toggle_all(), "Ctrl+M")
        self._on_page(menu, N_("&Enlarge the next plot"), Page.enlarge_next, "Ctrl+E")
        self._on_page(menu, N_("&Reset all views"), lambda page: page.player.edit(page.session.plain_view()))
        menu.addSeparator()
        self._add(menu, N_("L&arger"), partial(self._zoom, 1), Key.ZoomIn, "Ctrl+=")
        self._add(menu, N_("&Smaller"), partial(self._zoom, -1), Key.ZoomOut)
        self._add(menu, N_("&Normal size"), partial(self._zoom, 0), "Ctrl+0")
        menu.addSeparator()
        group = QActionGroup(menu)
        for mode, text in (
            ("system", N_("Theme of the s&ystem")),
            ("light", N_("L&ight theme")),
            ("dark", N_("&Dark theme")),
        ):
            group.addAction(self._add(menu, text, partial(self._look, mode=mode))).setCheckable(True)
        self._themes = dict(zip(("system", "light", "dark"), group.actions(), strict=True))
        self._add(
            menu, N_("Switch light and dar&k"), lambda: self._look(mode="light" if theme().dark else "dark"), "Ctrl+D"
        )
        languages = menu.addMenu(_("Lan&guage"))
        languages.aboutToShow.connect(partial(fill_menu, languages, window))

    def _zoom(self, way: int) -> None:
        now = theme().zoom
        beyond = [zoom for zoom in ZOOMS[:: way or 1] if (zoom - now) * way > 0.01]
        self._look(zoom=1.0 if not way else beyond[0] if beyond else now)

    def _look(self, mode: str | None = None, zoom: float | None = None) -> None:
        theme().apply(mode, zoom)
        if self.window.documents.interactive:
            settings().setValue("theme", theme().mode)
            if not self.window.presenter:
                settings().setValue("zoom", theme().zoom)
        self.refresh()

    def _run(self, menu: QMenu) -> None:
        """These keys go first to what has the focus, so they are handled by the window and only shown here."""
        self._on_page(menu, N_("&Play or pause\tSpace"), lambda page: page.player.toggle())
        self._on_page(menu, N_("Step &forward\t→"), lambda page: page.player.step(1))
        self._on_page(menu, N_("Step &back\t←"), lambda page: page.player.step(-1))
        self._on_page(menu, N_("To the &start\tHome"), lambda page: page.player.seek(0))
        self._on_page(menu, N_("To the &end\tEnd"), lambda page: page.player.to_end())
        menu.addSeparator()
        self._on_page(menu, N_("&Ask the class"), Page.toggle_ask, "Ctrl+Shift+A")

    def _lesson(self, menu: QMenu) -> None:
        window = self.window
        self._add(menu, N_("&Add to lesson"), window.editor.add, "Ctrl+L", page=True)
        self._add(menu, N_("Add a &text slide"), window.editor.add_text, "Ctrl+T")
        self._add(menu, N_("&Update the slide"), window.editor.update, "Ctrl+Shift+L")
        self._add(menu, N_("&Revert to the slide"), window.editor.revert, "Ctrl+Shift+R")
        self._add(menu, N_("&Question for homework…"), self._call("question_dialog", "edit_question"), page=True)
        self._add(menu, N_("&Show the slides"), window.show_slides)
        self._add(menu, N_("&New lesson"), window.documents.new)
        menu.addSeparator()
        self._add(menu, N_("&Present"), window.present, "F5", "Shift+F5")

    def refresh(self) -> None:
        window = self.window
        able = (window.page is not None, window.slide is not None)
        if able != self._able:
            self._able = has_page, has_slide = able
            for action in self._need_page:
                action.setEnabled(has_page)
            for name in ("Update the slide", "Revert to the slide"):
                self.actions[name].setEnabled(has_slide)
        self.actions["Undo"].setEnabled(window.editor.can_travel(back=True))
        self.actions["Redo"].setEnabled(window.editor.can_travel(back=False))
        self._themes[theme().mode].setChecked(True)

    def show_about(self) -> None:
        paragraphs = "".join(f"<p>{html.escape(_(paragraph))}</p>" for paragraph in ABOUT)
        QMessageBox.about(self.window, _("About nndgui"), f"<h3>nndgui {__version__}</h3>{paragraphs}")

    def show_keys(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        in_menus = {
            action.shortcut().toString(native): _ADDED_KEY.sub("", action.iconText())
            for action in self.actions.values()
            if not action.shortcut().isEmpty()
        }
        sections = {_(heading): {_(key): _(does) for key, does in keys.items()} for heading, keys in OTHER_KEYS.items()}
        rows = ""
        for heading, keys in (sections | {_("Menus"): in_menus}).items():
            rows += f"<tr><td colspan=2><h3>{html.escape(heading)}</h3></td></tr>"
            for key, does in keys.items():
                rows += f"<tr><td><b>{html.escape(key)}</b></td><td>{html.escape(does)}</td></tr>"
        dialog, text = QDialog(self.window), QTextBrowser()
        dialog.setWindowTitle(_("Keys"))
        text.setAccessibleName(_("Keys"))
        text.setHtml(f"<table cellpadding=3>{rows}</table>")
        box(True, text, on=dialog)
        dialog.resize(theme().px(540), theme().px(600))
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()
