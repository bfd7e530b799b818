"""What goes into the app, and what is left out."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.depend.bindepend import get_imports

from . import project

Entry = tuple[str, str, str]
"""A file as PyInstaller lists it: its place in the app, its source and its kind."""

UNUSED_MODULES = [
    *("tkinter", "curses", "readline", "sqlite3", "ssl", "_ssl", "_hashlib", "pydoc_data", "test"),
    *(f"scipy.{part}" for part in ("cluster", "datasets", "interpolate", "ndimage", "odr", "signal", "stats")),
    *(f"PySide6.Qt{part}" for part in ("DBus", "Network", "PrintSupport", "UiTools", "Xml")),
    *(f"pyqtgraph.{part}" for part in ("examples", "flowchart", "jupyter", "opengl")),
    *(f"PIL.{part}" for part in ("_avif", "_imagingcms", "_imagingft", "_imagingtk")),
]
FOR_OWN_DEMOS = ["statistics", "numpy.fft", "numpy.random", "scipy.linalg", "scipy.optimize", "scipy.special"]
"""A user's own demo may import these, whether or not ours do."""

QT_PLUGINS = (
    *("qxcb.", "qwayland", "qwindows.", "qcocoa.", "qoffscreen."),  # platforms
    *("xdg-shell", "bradient", "adwaita", "qxdgdesktopportal"),  # Wayland's windows, and the desktop's file chooser
    *("composeplatform", "ibusplatform"),  # input methods
    *("qgif.", "qjpeg.", "qwebp."),  # PNG is built in
)
QT_PARTS = (
    *("Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Test", "Widgets"),
    *("XcbQpa", "WaylandClient", "WaylandEglClientHwIntegration", "WlShellIntegration"),
)
"""pyqtgraph imports OpenGL and Test, although we use neither."""
X11_HELPERS = tuple(f"libxcb-{name}." for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util"))
"""Qt needs these, and many a desktop lacks them. Its other libraries must match the desktop, and come from there."""
BABEL_LOCALES = ("root.dat", "en.dat", "zh.dat", "zh_Hans.dat")
"""Babel reads a catalogue without the data of its language. All of them would take 30 MB."""


def dependencies() -> dict[str, metadata.Distribution]:
    """All that nndgui needs while it runs, by name."""
    found: dict[str, metadata.Distribution] = {}
    wanted: list[str] = project()["dependencies"]
    while wanted:
        need = Requirement(wanted.pop())
        name = canonicalize_name(need.name)
        if name not in found and (not need.marker or need.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            wanted += found[name].requires or []
    return found


def excluded_modules() -> list[str]:
    """The unused parts of our dependencies, and all else that happens to be installed, such as the test tools."""
    needed = {*dependencies(), "nndgui", "pyinstaller"}
    strangers = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and not needed & {*map(canonicalize_name, owners)}
    ]
    return [*UNUSED_MODULES, *strangers]


def our_modules(package: Path) -> list[str]:
    """Demos and dialogs are imported by name, which PyInstaller cannot follow."""
    files = (file.relative_to(package.parent).with_suffix("") for file in package.rglob("*.py"))
    return [".".join(file.parts).removesuffix(".__init__") for file in files if file.name != "__main__"]


def _qt_part(place: PurePath) -> str | None:
    """`Gui` for libQt6Gui.so.6, Qt6Gui.dll, and all that is in QtGui.framework or links to it."""
    for name in place.parts:
        stem = name.removeprefix("lib").partition(".")[0]
        if stem.startswith("Qt") and stem not in ("Qt", "Qt6") and "pyqtgraph" not in place.parts:
            return stem.removeprefix("Qt").removeprefix("6")
    return None


def _is_used(place: PurePath) -> bool:
    if "PySide6" in place.parts and "plugins" in place.parts:
        return place.name.removeprefix("lib").startswith(QT_PLUGINS)
    if place.suffix == ".qm":
        return place.name.startswith("qtbase_")  # of every language, since a teacher may add any
    if "locale-data" in place.parts:
        return place.name in BABEL_LOCALES
    return _qt_part(place) in (None, *QT_PARTS) and place.name != "opengl32sw.dll"


def is_from_system(source: str) -> bool:
    """Whether a library belongs to the Linux distribution, and not to Python or a wheel."""
    in_system = source.startswith(("/lib", "/usr/lib")) and "/python3" not in source
    return sys.platform == "linux" and in_system and not Path(source).name.startswith("libpython")


def used(binaries: Iterable[Entry], data: Iterable[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The libraries and the data files that stay."""
    binaries = [entry for entry in binaries if _is_used(PurePath(entry[0]))]
    of_python = (source for place, source, _kind in binaries if "lib-dynload" in place or "libpython" in place)
    for_python = {Path(name).name for source in of_python for name, _path in get_imports(source)}
    binaries = [
        (place, source, kind)
        for place, source, kind in binaries
        if not is_from_system(source) or place in for_python or place.startswith(X11_HELPERS)
    ]
    return binaries, [entry for entry in data if _is_used(PurePath(entry[0]))]
