"""Tells the desktop that the packaged app opens `.nnd` files, for this user alone.

An archive has no installer, so the app does it whenever it starts from a new place. macOS reads it from the bundle.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from .folders import data_folder

NO_CONSOLE = "--no-console"
"""The desktop's entry passes this, so that a failure is shown in a window."""
MIME_TYPE = "application/x-nndgui"
WINDOWS_TYPE = "nndgui.lesson"

_DESKTOP_ENTRY = """[Desktop Entry]
Type=Application
Name=nndgui
Comment=Neural Network Design, live
Exec={program} {option} %f
Icon={icon}
Terminal=false
Categories=Education;Science;
MimeType={mime_type};
StartupWMClass=nndgui
"""
_MIME_ENTRY = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>nndgui lesson</comment>
    <glob pattern="*.nnd"/>
  </mime-type>
</mime-info>
"""


def associate() -> None:
    """Where that is not allowed, the app still opens files from its menu."""
    folder = Path(sys.executable).parent
    with suppress(OSError):
        if sys.platform == "win32":
            _in_registry(folder / "nndgui.exe")
        elif sys.platform == "linux":
            in_desktop_files(folder / "nndgui", folder / "nndgui.png")


def _in_registry(program: Path) -> None:
    if sys.platform != "win32":  # which also tells mypy
        return
    import ctypes
    import winreg

    user, classes = winreg.HKEY_CURRENT_USER, "Software\\Classes\\"
    command_key, command = rf"{WINDOWS_TYPE}\shell\open\command", f'"{program}" "%1"'
    with suppress(FileNotFoundError):
        if winreg.QueryValue(user, classes + command_key) == command:
            return
    values = {
        ".nnd": WINDOWS_TYPE,
        WINDOWS_TYPE: "nndgui lesson",
        rf"{WINDOWS_TYPE}\DefaultIcon": f"{program},0",
        command_key: command,
    }
    for key, value in values.items():
        winreg.SetValue(user, classes + key, winreg.REG_SZ, value)
    associations_changed = 0x08000000
    ctypes.windll.shell32.SHChangeNotify(associations_changed, 0, None, None)


def _desktop_string(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def _desktop_word(text: str) -> str:
    """One argument of `Exec`, quoted as the Desktop Entry Specification asks."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", text).replace("%", "%%")
    return text if re.fullmatch(r"[\w/.-]+", text) else _desktop_string(f'"{escaped}"')


def in_desktop_files(program: Path, icon: Path) -> None:
    entry = _DESKTOP_ENTRY.format(
        program=_desktop_word(str(program)), option=NO_CONSOLE, icon=_desktop_string(str(icon)), mime_type=MIME_TYPE
    )
    applications, mime = data_folder() / "applications", data_folder() / "mime"
    for file, text, refresher, folder in (
        (mime / "packages" / "nndgui.xml", _MIME_ENTRY, "update-mime-database", mime),
        (applications / "nndgui.desktop", entry, "update-desktop-database", applications),
    ):
        content = text.encode(errors="surrogateescape")
        if file.exists() and file.read_bytes() == content:
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        if shutil.which(refresher):
            subprocess.run([refresher, folder], capture_output=True, check=False)
