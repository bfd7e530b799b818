"""What the application remembers between starts."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import QSettings

from nndgui.folders import home

MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names = settings().value("recent", [], list)
    return [Path(name) for name in names if os.path.isfile(name)] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    files = dict.fromkeys([path.resolve(), *recent_files()])
    settings().setValue("recent", [str(file) for file in files][:MOST_RECENT])


def last_folder() -> Path:
    return next((file.parent for file in recent_files()), Path.home())
