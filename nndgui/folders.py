"""Where the user's settings, recovery files and own demos are kept. NNDGUI_HOME moves them elsewhere."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from pathlib import Path

RESOURCES = Path(import_module("nndgui.resources").__path__[0])
"""What is installed with the program: lessons, problems, tables and pictures."""


def data_folder() -> Path:
    """What Qt calls the generic data location. Commands must find it without Qt."""
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    named = os.environ.get(variable, "")
    return Path(named if os.path.isabs(named) else os.path.expanduser(usual))


def home() -> Path:
    return Path(os.environ.get("NNDGUI_HOME") or data_folder() / "nndgui")


def demo_folder() -> Path:
    """The only place where an id leads to a user's code."""
    return home().absolute() / "demos"
