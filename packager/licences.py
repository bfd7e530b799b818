"""The licence of everything in the app, from the files that came with it."""

from __future__ import annotations

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from . import HERE, ROOT
from .contents import Entry, dependencies, is_from_system

_NOTICE = re.compile(r"licen[cs]e|copying|notice|\.spdx$", re.IGNORECASE)
_OF_QT = ("pyside6-essentials", "shiboken6")
"""Their wheels hold no licence, and no other wheel has the LGPL 3, so its text is kept here."""


def _of_wheel(name: str, wheel: metadata.Distribution) -> list[Path]:
    in_metadata = (file for file in wheel.files or () if file.parts[0].endswith(".dist-info"))
    files = [Path(file.locate()) for file in in_metadata if _NOTICE.search("/".join(file.parts[1:]))]
    return [*files, *(HERE / "licence_texts").iterdir()] if name in _OF_QT else files


def _of_python() -> list[Path]:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return [file for folder in folders for file in folder.glob("LICENSE*.txt")]


def _of_system(library: str) -> list[Path]:
    """What the distribution's own package says."""
    if shutil.which("dpkg-query"):
        owner = subprocess.check_output(["dpkg-query", "--search", f"*/{Path(library).name}"], text=True)
        return [Path("/usr/share/doc", owner.partition(":")[0], "copyright")]
    if shutil.which("rpm"):
        names = subprocess.check_output(["rpm", "--query", "--licensefiles", "--file", library], text=True)
        return [Path(name) for name in names.splitlines() if name.startswith("/")]
    return []


def _of_conda(sources: set[Path]) -> Iterator[tuple[str, list[Path]]]:
    """A Python from conda has its libraries in packages of their own."""
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if any(Path(sys.base_prefix, file).absolute() in sources for file in package["files"]):
            folder = Path(package["link"]["source"], "info", "licenses")
            yield f"{package['name']}-{package['version']}", [file for file in folder.rglob("*") if file.is_file()]


def _notices(binaries: Iterable[Entry]) -> dict[str, list[Path]]:
    wheels = dependencies() | {"pyinstaller": metadata.distribution("pyinstaller")}
    sources = [source for _place, source, _kind in binaries]
    return {
        "nndgui": [ROOT / "LICENSE", ROOT / "resources" / "data" / "README.md"],
        **dict(_of_conda({Path(source).absolute() for source in sources})),
        f"python-{platform.python_version()}": _of_python(),
        **{f"{name}-{wheel.version}": _of_wheel(name, wheel) for name, wheel in wheels.items()},
        **{Path(source).name: _of_system(source) for source in sources if is_from_system(source)},
    }


def gather(folder: Path, binaries: Iterable[Entry]) -> None:
    """Write a file for each part of the app. A part without a licence is named, for whoever hands the app on."""
    folder.mkdir()
    for name, files in _notices(binaries).items():
        texts = [f"===== {file.name} =====\n\n".encode() + file.read_bytes() for file in files if file.is_file()]
        if texts:
            (folder / f"{name}.txt").write_bytes(b"\n\n".join(texts))
        else:
            print(f"No licence was found for {name}. Add it before you hand the app on.", file=sys.stderr)
