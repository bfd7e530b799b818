"""Starting Qt, or saying what is missing. Qt itself would abort the process with a core dump."""

from __future__ import annotations

import ctypes
import os
import sys
from typing import TYPE_CHECKING, Any

from .system import LIBRARIES, install_command

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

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
            f"{problem}: {', '.join(libraries)} missing. On Debian or Ubuntu: {install_command(packages)}"
        )
    return CannotStart(
        f"{problem}. Reinstall Qt with: {sys.executable} -m pip install --force-reinstall PySide6-Essentials"
    )


def _check_x11() -> None:
    """On X11, make sure that Qt's libraries are there and that the display answers."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or platform not in ("", "xcb") or (not platform and os.environ.get("WAYLAND_DISPLAY")):
        return
    without = "Start it from a desktop session or with ssh -X; “nndgui run” and “nndgui export” need no display."
    if not os.environ.get("DISPLAY"):
        raise CannotStart(f"there is no display. {without}")
    if missing := _missing_libraries(list(LIBRARIES)):
        raise _advice("Qt cannot open a window", missing)
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise CannotStart(f"the display {os.environ['DISPLAY']} does not answer. {without}")
    # The connection stays open: an X server without clients resets itself, and would refuse Qt a moment later.


def application(*, display: bool = True) -> tuple[QApplication, bool]:
    """The QApplication, and whether running its event loop is up to us."""
    global _ours
    try:
        from PySide6.QtCore import QThread, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        missing = _missing_libraries(list(LIBRARIES)) if sys.platform == "linux" else []
        raise _advice(f"Qt cannot load ({error})", missing) from None
    if isinstance(app := QApplication.instance(), QApplication):
        return app, app is _ours and QThread.currentThread().loopLevel() == 0
    if display:
        _check_x11()

    def on_message(kind: QtMsgType, _context: object, text: str) -> None:
        print(f"nndgui: {text}", file=sys.stderr, flush=True)
        if kind == QtMsgType.QtFatalMsg:
            os._exit(1)

    previous = qInstallMessageHandler(on_message)
    _ours = QApplication(["nndgui"] if display else ["nndgui", "-platform", "offscreen"])
    qInstallMessageHandler(previous)
    _ours.setApplicationName("nndgui")
    return _ours, True
