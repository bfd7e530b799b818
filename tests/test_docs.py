"""The examples in the manual run, and what it shows of the code is the code."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from nndgui.cli import main
from nndgui.model import lesson_file
from nndgui.model.lesson import Lesson
from nndgui.model.registry import cards
from nndgui.shell.home import thumbnail

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(name, language):
    return re.findall(f"^```{language}\n(.*?)^```", PAGES[name].read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("name", PAGES)
def test_examples_run_and_links_lead_somewhere(name, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    Path("lecture.nnd").write_text(blocks("file-format.md", "json")[0])
    for text in blocks(name, "(?:sh|python)"):
        for table in set(re.findall(r"(?<!-o )\b[\w-]+\.csv", text)):
            shutil.copy(ROOT / "resources" / "data" / "iris.csv", table)
    for line in "".join(blocks(name, "sh")).splitlines():
        if re.match(r"nndgui (list|describe|run|export)", line):
            assert main(shlex.split(line, comments=True)[1:]) == 0, line
    names = {}
    for code in blocks(name, "python") if name != "writing-a-demo.md" else ():
        exec(code, names)
    for text in blocks(name, "json"):
        assert "slides" not in json.loads(text) or not Lesson(lesson_file.parse(text)).problems()
    for link in re.findall(r'(?:\]\(|src=")([^)":#]+)[)"#]', PAGES[name].read_text(encoding="utf-8")):
        assert (PAGES[name].parent / link).exists(), link


def test_the_guides_example_is_a_real_demo():
    assert blocks("writing-a-demo.md", "python") == [(ROOT / "demos/ch02/nnd2n1.py").read_text(encoding="utf-8")]


def test_every_demo_has_thumbnails_and_is_in_the_index():
    index = PAGES["demos.md"].read_text(encoding="utf-8")
    for card in cards().values():
        assert thumbnail(card.id, False).exists() and thumbnail(card.id, True).exists()
        assert f"**{card.title}**<br>`{card.id}`" in index
