"""Starting Qt, or saying what is missing. Qt itself would abort the process with a core dump."""

from __future__ import annotations

import ctypes
import os
import sys
from typing import TYPE_CHECKING, Any

from .language import _, language
from .language.catalogues import ENGLISH
from .system import LIBRARIES, install_command, missing_font

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_WITHOUT_WINDOW = {"win32": "windows"}
"""Qt's platform for exports, where it is not `offscreen`. That one knows none of the fonts of Windows."""
_SYSTEM_FONTS = {"win32": "Segoe UI", "darwin": "Helvetica Neue"}

_ours: Any = None
"""The application, if we made it. Holding it keeps it alive between calls of `show`."""


class CannotStart(RuntimeError):
    """Qt cannot run here; the message says what to do."""


def _missing_libraries(names: list[str]) -> list[str]:
    missing = []
    for name in names:
        try:
            ctypes.CDLL(name)
        except OSError:
            missing.append(name)
    return missing


def _advice(problem: str, libraries: list[str]) -> CannotStart:
    packages = sorted({LIBRARIES[name] for name in libraries})
    if packages:
        return CannotStart(
            _("{problem}: {names} missing. On Debian or Ubuntu: {command}").format(
                problem=problem, names=", ".join(libraries), command=install_command(packages)
            )
        )
    if getattr(sys, "frozen", False):
        return CannotStart(_("{problem}. Unpack the whole archive again.").format(problem=problem))
    return CannotStart(
        _("{problem}. Reinstall Qt with: {executable} -m pip install --force-reinstall PySide6-Essentials").format(
            problem=problem, executable=sys.executable
        )
    )


def _check_x11() -> None:
    """On X11, make sure that Qt's libraries are there and that the display answers."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or platform not in ("", "xcb") or (not platform and os.environ.get("WAYLAND_DISPLAY")):
        return
    without = _("Start it from a desktop session or with ssh -X; “nndgui run” and “nndgui export” need no display.")
    if not os.environ.get("DISPLAY"):
        raise CannotStart(_("there is no display. {without}").format(without=without))
    if missing := _missing_libraries(list(LIBRARIES)):
        raise _advice(_("Qt cannot open a window"), missing)
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise CannotStart(
            _("the display {display} does not answer. {without}").format(display=os.environ["DISPLAY"], without=without)
        )
    # The connection stays open: an X server without clients resets itself, and would refuse Qt a moment later.


def font_advice() -> str:
    """What to install if no font has the language in use. It is in English, since a translation would not show."""
    if language() == ENGLISH or not (package := missing_font(language())):
        return ""
    advice = "No font for the language “{code}” is installed. On Debian or Ubuntu, run “{command}” and start again."
    return advice.format(code=language(), command=install_command([package]))


def choose_a_real_font(app: QApplication) -> None:
    """The offscreen platform asks for “Sans Serif”, a name that only Linux understands."""
    if app.platformName() == "offscreen" and sys.platform in _SYSTEM_FONTS:
        font = app.font()
        font.setFamily(_SYSTEM_FONTS[sys.platform])
        app.setFont(font)


def application(*, display: bool = True) -> tuple[QApplication, bool]:
    """The QApplication, and whether running its event loop is up to us."""
    global _ours
    try:
        from PySide6.QtCore import QThread, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        missing = _missing_libraries(list(LIBRARIES)) if sys.platform == "linux" else []
        raise _advice(_("Qt cannot load ({error})").format(error=error), missing) from None
    if isinstance(app := QApplication.instance(), QApplication):
        return app, app is _ours and QThread.currentThread().loopLevel() == 0
    if display:
        _check_x11()

    def on_message(kind: QtMsgType, _context: object, text: str) -> None:
        print(f"nndgui: {text}", file=sys.stderr, flush=True)
        if kind == QtMsgType.QtFatalMsg:
            os._exit(1)

    previous = qInstallMessageHandler(on_message)
    options = [] if display else ["-platform", _WITHOUT_WINDOW.get(sys.platform, "offscreen")]
    _ours = QApplication(["nndgui", *options])
    qInstallMessageHandler(previous)
    _ours.setApplicationName("nndgui")
    choose_a_real_font(_ours)
    if not display and (advice := font_advice()):
        print(f"nndgui: {advice}", file=sys.stderr)
    return _ours, True
