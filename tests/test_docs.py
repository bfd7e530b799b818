"""The examples in the manual run, and what it shows of the code is the code."""

import inspect
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import nndgui.demo
from nndgui.cli import main
from nndgui.model import lesson_file
from nndgui.model.lesson import Lesson
from nndgui.model.registry import cards
from nndgui.shell.home import thumbnail

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}

NEWCOMER = f"""
import importlib, json, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from nndgui.model import registry
app, folder = QApplication([]), sys.argv[1]
sys.path += [{str(ROOT / "tests")!r}, {str(ROOT / "tests" / "demos")!r}]
importlib.import_module("nndgui.demos.ch15").__path__ = [folder]
registry.cards()["oja"] = registry._built_in_card(Path(folder, "oja.py"), registry.find("nnd15uh").chapter)
registry._codes.cache_clear()
import test_every_demo as every
import test_pages as pages
pages.test_it_opens_with_a_few_titled_panels_and_each_figure_can_be_chosen("oja")
pages.test_with_ask_on_the_working_asks_for_the_next_step_and_does_not_tell_it("oja")
every.CASES += json.loads(sys.argv[2])
every.test_introduces_itself("oja"), every.test_known_answers("oja"), every.test_the_window("oja", app)
every.test_presets_run_and_draw("oja", app), every.test_challenges_are_unmet_at_first_and_met_by_their_solutions("oja")
"""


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


@pytest.mark.parametrize("name", PAGES)
def test_links_into_a_page_lead_to_a_heading(name):
    for file, anchor in re.findall(r"\]\(([^):#]*)#([^)]+)\)", PAGES[name].read_text(encoding="utf-8")):
        text = (PAGES[name].parent / (file or name)).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.+)", text.lower(), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_guides_example_passes_the_tests_of_every_demo(tmp_path):
    (tmp_path / "oja.py").write_text(blocks("writing-a-demo.md", "python")[0], encoding="utf-8")
    subprocess.run([sys.executable, "-c", NEWCOMER, tmp_path, *blocks("writing-a-demo.md", "json")], check=True)


def test_the_pictures_calls_are_as_the_manual_writes_them():
    owners = {"stage": nndgui.demo.Stage, "plot": nndgui.demo.Plot, "space": nndgui.demo.Space, "": nndgui.demo}
    calls = re.findall(r"`(?:(\w+)\.)?(\w+)\(([^`]*)\)`", PAGES["picture.md"].read_text(encoding="utf-8"))
    assert len(calls) > 50
    for owner, name, arguments in calls:
        if name not in ("row", "draw"):  # which the author writes
            parameters = inspect.signature(getattr(owners[owner], name)).parameters
            assert set(re.findall(r"(\w+)=", arguments)) <= parameters.keys(), name


def test_every_demo_has_thumbnails_and_is_in_the_index():
    index = PAGES["demos.md"].read_text(encoding="utf-8")
    for card in cards().values():
        assert thumbnail(card.id, False).exists() and thumbnail(card.id, True).exists(), "run scripts/thumbnails.py"
        assert f"**{card.title}**<br>`{card.id}`" in index
