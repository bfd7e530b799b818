#!/usr/bin/env python3
"""Set nndgui up in .venv, then run it. This needs nothing but Python 3.11 or later.

python3 start.py [ARGUMENTS]    the app; the arguments are those of the nndgui command
python3 start.py test [OPTIONS] the tests; the options are pytest's
python3 start.py check          ruff, mypy, the import rules, and the wheel outside the checkout
python3 start.py package        an app that needs no Python, for this system, in dist/
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PYTHON = VENV / SCRIPTS / ("python.exe" if os.name == "nt" else "python")
LINKED = os.name != "nt"
"""As `python -m venv` does. A copy of a Python from uv or mise would not find its library on macOS."""


def call(*command: str | Path, cwd: Path | str = ROOT) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=cwd):
        raise SystemExit(code)


def has_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def missing_packages(command: str) -> list[str]:
    """The Debian packages that hold what this system lacks for a command."""
    system = runpy.run_path(str(ROOT / "nndgui" / "system.py"))
    python = f"python{sys.version_info.major}.{sys.version_info.minor}"
    missing = [package for library, package in system["LIBRARIES"].items() if not has_library(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if not PYTHON.exists() and not Path(sysconfig.get_path("stdlib"), "ensurepip").exists():
        missing.append(f"{python}-venv")
    if command == "test" and (font := system["missing_font"]("zh")):
        missing.append(font)
    if command == "test" and not has_library("libatomic.so.1"):  # for Playwright, which drives the browser
        missing.append("libatomic1")
    if command == "package" and not shutil.which("objdump"):
        missing.append("binutils")
    if command == "package" and sys.base_prefix == "/usr" and not has_library(f"lib{python}.so.1.0"):
        missing.append(f"lib{python}")
    return missing


def install_system_packages(command: str) -> None:
    if sys.platform != "linux" or not (missing := missing_packages(command)):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    if shutil.which("apt-get") and (not sudo or shutil.which("sudo")):
        print("Installing system packages:", *missing, file=sys.stderr)
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"], stdout=sys.stderr)
        if subprocess.call([*apt, "install", "-y", "--no-install-recommends", *missing], stdout=sys.stderr) == 0:
            return
    print("Some system packages are missing. On Debian or Ubuntu, run:", file=sys.stderr)
    print("  sudo apt-get install", *missing, file=sys.stderr)


def install(extra: str) -> None:
    """Make .venv and install the project there, unless that has been done for this pyproject.toml and folder."""
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed-{extra or 'app'}"
    if stamp.exists() and stamp.read_text() == state:
        return
    print("Setting up .venv; the first time takes a minute or two.", file=sys.stderr)
    if not (VENV / SCRIPTS / ("pip.exe" if os.name == "nt" else "pip")).exists():
        venv.create(VENV, with_pip=True, clear=True, symlinks=LINKED)
    call(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
    call(PYTHON, "-m", "compileall", "-q", "nndgui", "demos")
    stamp.write_text(state)


def check_wheel() -> None:
    """Build the wheel from a source archive, and use it where the checkout cannot be seen."""
    with tempfile.TemporaryDirectory() as folder:
        call(PYTHON, "-m", "build", "--quiet", "--outdir", folder)
        venv.create(Path(folder, "env"), with_pip=True, symlinks=LINKED)
        scripts = Path(folder, "env", SCRIPTS)
        call(scripts / "python", "-m", "pip", "install", "--quiet", *Path(folder).glob("*.whl"), cwd=folder)
        call(scripts / "python", ROOT / "tests" / "installed.py", cwd=folder)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  # this file is what an older Python gets to see
        raise SystemExit(f"nndgui needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command, *rest = sys.argv[1:] or [""]
    install_system_packages(command)
    install({"test": "test", "check": "dev", "package": "package"}.get(command, ""))
    if command == "test":
        call(PYTHON, "-m", "pytest", "-q", "-n", "auto", *rest)
    elif command == "check":
        call(PYTHON, "-m", "ruff", "check", ".")
        call(PYTHON, "-m", "ruff", "format", "--check", ".")
        call(PYTHON, "-m", "mypy")
        call(VENV / SCRIPTS / "lint-imports")
        check_wheel()
    elif command == "package":
        call(PYTHON, "-m", "packager")
    else:
        call(VENV / SCRIPTS / "nndgui", *sys.argv[1:], cwd=Path.cwd())


if __name__ == "__main__":
    main()
