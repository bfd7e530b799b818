"""`python -m packager [HOOK.py]` writes the app and its archive into dist/. The app runs a hook first as it starts."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from PIL import Image

from . import HERE, ROOT, project

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
BUILD, DIST = ROOT / "build" / SYSTEM, ROOT / "dist"
ICON_PIXELS = 1024


def copy_package() -> None:
    """Lay nndgui out as it is when installed, with the demos, docs and resources inside."""
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "nndgui", BUILD / "nndgui", ignore=no_caches)
    for name in ("demos", "docs", "resources"):
        shutil.copytree(ROOT / name, BUILD / "nndgui" / name, ignore=no_caches)
    shutil.copy(HERE / "entry.py", BUILD)  # PyInstaller looks first beside it


def draw_icons() -> None:
    """The window's own icon, in each system's format."""
    from PySide6.QtGui import QGuiApplication

    from nndgui.kit.widgets.icons import application_icon

    app = QGuiApplication(["nndgui", "-platform", "offscreen"])
    application_icon(ICON_PIXELS).pixmap(ICON_PIXELS).save(str(BUILD / "nndgui.png"))
    app.shutdown()
    with Image.open(BUILD / "nndgui.png") as picture:
        picture.save(BUILD / "nndgui.ico")
        picture.save(BUILD / "nndgui.icns")


def freeze(hooks: list[str]) -> Path:
    """Run PyInstaller, and return the folder that users get."""
    options = ["--log-level", "WARN", "--workpath", BUILD / "work", "--distpath", BUILD / "frozen"]
    command = [sys.executable, "-m", "PyInstaller", *options, HERE / "nndgui.spec", "--", BUILD, *hooks]
    subprocess.run([str(word) for word in command], cwd=ROOT, check=True)
    folder = DIST / f"nndgui-{project()['version']}-{SYSTEM}"
    shutil.rmtree(folder, ignore_errors=True)
    DIST.mkdir(exist_ok=True)
    if SYSTEM == "macos":
        folder.mkdir()
        shutil.move(BUILD / "frozen" / "nndgui.app", folder)
    else:
        shutil.move(BUILD / "frozen" / "nndgui", folder)
    if SYSTEM == "linux":
        shutil.copy(BUILD / "nndgui.png", folder)
    shutil.copytree(BUILD / "licences", folder / "licences")
    return folder


def archive(folder: Path) -> Path:
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(folder), "zip", DIST, folder.name))
    if SYSTEM == "macos":  # Python's zip files would lose the bundle's links
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, f"{folder}.zip"], check=True)
        return Path(f"{folder}.zip")
    with tarfile.open(f"{folder}.tar.xz", "w:xz", preset=1) as packed:  # higher presets take minutes
        packed.add(folder, folder.name)
    return Path(f"{folder}.tar.xz")


def main() -> None:
    print("Building the app; this takes a minute or two.", file=sys.stderr)
    shutil.rmtree(BUILD, ignore_errors=True)
    copy_package()
    draw_icons()
    packed = archive(freeze([str(Path(hook).resolve()) for hook in sys.argv[1:]]))
    print(f"{packed} ({packed.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
