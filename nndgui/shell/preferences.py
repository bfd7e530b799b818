"""What the application remembers between starts. NNDGUI_HOME moves it, and the recovery files, elsewhere."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT = 8


def home() -> Path:
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("NNDGUI_HOME") or Path(standard, "nndgui"))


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
