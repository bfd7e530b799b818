"""The menus, the list of keys, and About."""

from __future__ import annotations

import html
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTextBrowser

from nndgui import __version__
from nndgui.kit.fields import Field
from nndgui.kit.theme import ZOOMS, theme
from nndgui.kit.widgets import box

from .page import Page
from .preferences import recent_files, settings

if TYPE_CHECKING:
    from .window import Window

Key = QKeySequence.StandardKey
EXPORTS = {
    "&PNG picture…": ".png",
    "&SVG drawing…": ".svg",
    "P&DF page…": ".pdf",
    "&GIF of the run…": ".gif",
    "&CSV of the steps…": ".csv",
}
OTHER_KEYS = {
    "Timeline": {"Space": "Play or pause", "← →": "Step back or forward", "Home, End": "To the start or the end"},
    "In the picture": {
        "Tab, Shift+Tab": "Select the next or previous handle",
        "[ ]": "Select the previous or next point of a set",
        "Arrow keys": "Move what is selected, or the view",
        "Enter": "Click what is selected, or type its number",
        "Delete": "Remove the selected point",
        "+ −, wheel": "Zoom a plot",
        "Esc": "Cancel the drag, or clear the selection",
        "Double-click on a title": "Enlarge that plot alone, and back",
    },
    "Presenting": {
        "Page Down, Page Up": "Next or previous slide",
        "P, E": "Take or put down the pen; erase",
        "H": "Highlight the pointer",
        "C": "Show all controls and the working",
        "B or .": "Blank the screen",
        "Esc": "Leave",
    },
}
ABOUT = f"""<h3>nndgui {__version__}</h3>
<p>A live panel for every demonstration in <i>Neural Network Design</i>, 2nd edition, by Martin T. Hagan,
Howard B. Demuth, Mark H. Beale and Orlando De Jesús, and in its sequel on deep learning.</p>
<p>This is an independent implementation, which the book's authors have not endorsed. MIT licence.</p>"""


class Menus:
    """Every action also belongs to the window, so that its keys work while presenting hides the menu bar."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.actions: dict[str, QAction] = {}
        self._need_page: list[QAction] = []
        self._file(window.menuBar().addMenu("&File"))
        self._edit(window.menuBar().addMenu("&Edit"))
        self._view(window.menuBar().addMenu("&View"))
        self._run(window.menuBar().addMenu("&Run"))
        self._lesson(window.menuBar().addMenu("&Lesson"))
        about = window.menuBar().addMenu("&Help")
        self._add(about, "&Keys", self.show_keys, "F1")
        self._add(about, "&About nndgui", lambda: QMessageBox.about(window, "About nndgui", ABOUT))

    def _add(self, menu: QMenu, text: str, act: Callable[[], object], *keys: str | Key, page: bool = False) -> QAction:
        action = menu.addAction(text)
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
        self._add(menu, "New &window", lambda: type(window)(interactive=documents.interactive).show(), Key.New)
        self._add(menu, "&Open…", documents.open, Key.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._fill_recent, recent))
        menu.addSeparator()
        self._add(menu, "&Save", documents.save, Key.Save)
        self._add(menu, "Save &as…", partial(documents.save, ask_name=True), Key.SaveAs, "Ctrl+Shift+S")
        self._add(menu, "Save this &demo alone…", documents.save_demo, page=True)
        exports = menu.addMenu("&Export")
        for text, kind in EXPORTS.items():
            self._add(exports, text, self._call("exporting", "export_picture", kind), page=True)
        self._add(exports, "&Handout of the lesson…", self._call("exporting", "export_lesson"))
        menu.addSeparator()
        self._add(menu, "&Close window", window.close, Key.Close)
        self._add(menu, "&Quit", window.close_all, Key.Quit, "Ctrl+Q")

    def _fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(path.name.replace("&", "&&"), partial(self.window.documents.open, path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        self._on_page(menu, "&Undo", lambda page: page.player.change(page.session.undo), Key.Undo)
        self._on_page(
            menu, "&Redo", lambda page: page.player.change(page.session.redo), Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"
        )
        self._on_page(menu, "Reset the &demo", Page.reset, "Ctrl+R")
        menu.addSeparator()
        self._add(menu, "Copy the p&icture", self._call("clipboard", "copy_picture"), "Ctrl+Shift+C", page=True)
        self._add(menu, "&Copy as a command", self._call("clipboard", "copy_command"), Key.Copy, page=True)
        self._add(menu, "Copy as P&ython", self._call("clipboard", "copy_python"), page=True)
        self._add(menu, "&Paste a state", self._call("clipboard", "paste"), Key.Paste)

    def _view(self, menu: QMenu) -> None:
        window = self.window
        self._add(menu, "&Home", window.go_home, "Ctrl+Shift+H")
        self._add(menu, "&Find a demo", window.search, Key.Find, "Ctrl+K")
        self._add(menu, "Side &list", lambda: window.sidebar.toggle(), "Ctrl+B")
        menu.addSeparator()
        self._on_page(menu, "&Pin the curves", Page.add_pin, "Ctrl+P")
        self._on_page(menu, "&Clear the pins", lambda page: page.player.edit({"@pins": None}), "Ctrl+Shift+P")
        self._on_page(menu, "&Enlarge the next plot", Page.enlarge_next, "Ctrl+E")
        self._on_page(menu, "&Reset all views", lambda page: page.player.edit(page.session.plain_view()))
        menu.addSeparator()
        self._add(menu, "L&arger", partial(self._zoom, 1), Key.ZoomIn, "Ctrl+=")
        self._add(menu, "&Smaller", partial(self._zoom, -1), Key.ZoomOut)
        self._add(menu, "&Normal size", partial(self._zoom, 0), "Ctrl+0")
        menu.addSeparator()
        group = QActionGroup(menu)
        for mode, text in (("system", "Theme of the s&ystem"), ("light", "L&ight theme"), ("dark", "&Dark theme")):
            group.addAction(self._add(menu, text, partial(self._look, mode=mode))).setCheckable(True)
        self._themes = dict(zip(("system", "light", "dark"), group.actions(), strict=True))
        self._add(
            menu, "Switch light and dar&k", lambda: self._look(mode="light" if theme().dark else "dark"), "Ctrl+D"
        )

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
        self._on_page(menu, "&Play or pause\tSpace", lambda page: page.player.toggle())
        self._on_page(menu, "Step &forward\t→", lambda page: page.player.step(1))
        self._on_page(menu, "Step &back\t←", lambda page: page.player.step(-1))
        self._on_page(menu, "To the &start\tHome", lambda page: page.player.seek(0))
        self._on_page(menu, "To the &end\tEnd", lambda page: page.player.to_end())

    def _lesson(self, menu: QMenu) -> None:
        window = self.window
        self._add(menu, "&Add to lesson", window.add_slide, "Ctrl+L", page=True)
        self._add(menu, "&Show the slides", window.show_slides)
        self._add(menu, "&New lesson", window.documents.new)
        menu.addSeparator()
        self._add(menu, "&Present", window.present, "F5", "Shift+F5")

    def refresh(self) -> None:
        page = self.window.page
        for action in self._need_page:
            action.setEnabled(page is not None)
        self.actions["Undo"].setEnabled(bool(page and page.session.can_undo))
        self.actions["Redo"].setEnabled(bool(page and page.session.can_redo))
        self._themes[theme().mode].setChecked(True)

    def show_keys(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        in_menus = {
            a.shortcut().toString(native): name for name, a in self.actions.items() if not a.shortcut().isEmpty()
        }
        rows = ""
        for heading, keys in (OTHER_KEYS | {"Menus": in_menus}).items():
            rows += f"<tr><td colspan=2><h3>{heading}</h3></td></tr>"
            rows += "".join(f"<tr><td><b>{html.escape(key)}</b></td><td>{does}</td></tr>" for key, does in keys.items())
        dialog, text = QDialog(self.window), QTextBrowser()
        dialog.setWindowTitle("Keys")
        text.setAccessibleName("Keys")
        text.setHtml(f"<table cellpadding=3>{rows}</table>")
        box(True, text, on=dialog)
        dialog.resize(theme().px(540), theme().px(600))
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()
