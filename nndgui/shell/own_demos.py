"""Keeps a window up to date with the files of the user's own demos."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from nndgui.folders import demo_folder
from nndgui.language import _
from nndgui.model.carrying import carried
from nndgui.model.registry import Card, all_cards, card_in, folder_files, in_use
from nndgui.model.session import Session

if TYPE_CHECKING:
    from .window import Window

SETTLE_MS = 100
"""An editor saves in several moves, and the file may be empty or missing in between."""


class OwnDemos(QObject):
    """A version that does not load changes nothing: its mistake is shown, and the last good version stays."""

    _active: ClassVar[set[OwnDemos]] = set()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._watcher: QFileSystemWatcher | None = None
        self._timer = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._timer.timeout.connect(self._files_changed)
        self._held: dict[str, Card] = {}
        """The version that this window has of each own demo that it has opened."""
        self._refused: set[Card] = set()
        """The versions whose mistake has been shown."""
        self._awaited: Card | None = None
        """A demo that could not be opened, and opens at its next good save unless the user has moved on."""
        self._complaint = ""
        self._listed = all_cards()

    def open(self, card: Card) -> None:
        """Show an own demo, or the mistake in it."""
        try:
            kind = card.load()
        except ValueError as mistake:
            self._awaited = card
            self._complain(card, mistake)
            self._watch()
        else:
            self._window.open_session(self._window.desk.demos.get(card.id) or Session(kind))

    def show_folder(self) -> None:
        folder = demo_folder()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self._watch()
        if not (folder.is_dir() and QDesktopServices.openUrl(QUrl.fromLocalFile(folder))):
            self._window.notice.say(_("The folder {folder} cannot be opened.").format(folder=folder))

    def page_changed(self) -> None:
        self._awaited = None
        self._take_stock()

    def stop(self) -> None:
        self._timer.stop()
        if self._watcher:
            self._watcher.deleteLater()
            self._watcher.blockSignals(True)
            self._watcher = None
        self._active.discard(self)
        if not self._active:
            in_use.clear()

    def _take_stock(self) -> bool:
        """Bring the watches and the contents up to date. Returns whether the list of demos has changed."""
        window = self._window
        cards = [session.demo.card for session in window.desk.demos.values()]
        cards += [slide.card for slide in window.documents.lesson.slides if slide.card]
        self._held |= {card.id: card for card in cards if card.source}
        in_use.update(self._held)
        self._watch()
        before, self._listed = self._listed, all_cards()
        if changed := before != self._listed:
            window.sidebar.contents.fill()
        return changed

    def _watch(self) -> None:
        """Saving by renaming ends the watch on a file. So its folder is watched too, and this is done again."""
        cards = [*self._held.values(), *([self._awaited] if self._awaited else [])]
        files = {*folder_files().values(), *(card.source.path for card in cards if card.source)}
        files |= {file.resolve() for file in files}
        paths = {str(path) for path in (demo_folder(), *files, *(file.parent for file in files)) if path.exists()}
        if paths and not self._watcher:
            self._active.add(self)
            self._watcher = QFileSystemWatcher(self)
            self._watcher.fileChanged.connect(self._soon)
            self._watcher.directoryChanged.connect(self._soon)
        if self._watcher and (new := paths - {*self._watcher.files(), *self._watcher.directories()}):
            self._watcher.addPaths(list(new))

    def _soon(self) -> None:
        if not self._timer.isActive():  # a busy folder must not put it off for ever
            self._timer.start()

    def _files_changed(self) -> None:
        window = self._window
        if window.page and window.page.session.in_gesture:
            self._soon()
            return
        self._watch()
        for old in list(self._held.values()):
            if new := self._next_version(old):
                self._reload(new)
        if self._awaited and (new := self._next_version(self._awaited)):
            self.open(new)
        if window.documents.lesson.retry_bad_slides():
            window.sidebar.refresh()
        if self._take_stock() and not window.page:
            awaited = self._awaited
            window.go_home()
            self._awaited = awaited

    def _next_version(self, old: Card) -> Card | None:
        """The file's present version, if that is new and loads. One that has been deleted goes on as it is."""
        try:
            new = card_in(old.source.path) if old.source else old
        except ValueError:
            return None
        if new is old or new in self._refused:
            return None
        try:
            new.load()
        except ValueError as mistake:
            self._complain(new, mistake)
            return None
        if self._window.notice.text.text() == self._complaint:
            self._window.notice.hide()
        return new

    def _complain(self, card: Card, mistake: ValueError) -> None:
        if self._awaited and self._awaited.id == card.id:
            template = _("{mistake}\nThe demo will open when you save the corrected file.")
        else:
            template = _("{mistake}\nUntil you save the corrected file, you see the last version that loaded.")
        self._refused.add(card)
        self._complaint = template.format(mistake=mistake)
        self._window.notice.say(self._complaint)

    def _reload(self, card: Card) -> None:
        window, kind = self._window, card.load()
        shown = window.session if window.page else None
        in_use[card.id] = self._held[card.id] = card
        window.desk.renew(card)
        if not shown or shown.demo.card.id != card.id:
            return
        if not (slide := window.slide):
            window.open_session(window.desk.demos[card.id])
            return
        window.open_slide(slide)
        if window.presenter and window.page:  # what is dragged during a lecture is not in the slide
            window.page.player.change(partial(window.page.session.restore, carried(shown, kind).state))
