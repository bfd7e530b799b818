"""Run by `start.py check` with the Python of a fresh environment that has only the wheel in it."""

import json
import subprocess
import sys
from pathlib import Path

import nndgui

ROOT = Path(__file__).resolve().parents[1]


def command(*words):
    return subprocess.run([Path(sys.executable).with_name("nndgui"), *words], check=True, stdout=subprocess.PIPE).stdout


installed = Path(nndgui.__file__).parent
assert ROOT not in installed.parents
for folder in ("demos", "docs", "resources"):
    for file in (ROOT / folder).rglob("*.*"):
        assert file.suffix == ".pyc" or (installed / file.relative_to(ROOT)).exists(), f"the wheel lacks {file}"
demos = json.loads(command("list", "--json"))
for demo in demos:  # with the declared dependencies alone
    assert nndgui.run(demo["id"], steps=1)
assert json.loads(command("run", "nnd4db", "--set", "b=-3"))["errors"] == 0
command("export", "nnd9sdq", "-o", "picture.png")
assert Path("picture.png").read_bytes().startswith(b"\x89PNG")
print(f"the wheel works, with {len(demos)} demos")
