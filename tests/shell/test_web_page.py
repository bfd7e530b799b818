"""A lesson as a web page, in a real browser."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from PySide6.QtWidgets import QFileDialog

from nndgui.cli import main
from nndgui.shell.export.menu import Progress
from nndgui.shell.export.web.frames import MOST_FRAMES, steps_by_worth

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
HOSTILE = '</script><img src=x onerror="document.title=1"> <b>&amp; <!--'
SECRET = "a note for the teacher alone"
# F = x₁² + 25x₂², so each step multiplies x by [1 − 2α, 1 − 50α] = [0.98, 0.5].
DESCENT = {"demo": "nnd9sdq", "parameters": {"learning_rate": 0.01, "x0": [0.5, 0.5], "max_steps": 3}}
QUESTION = {"text": HOSTILE, "ask": ["x"], "vary": {}}
SLIDES = [
    {"title": HOSTILE, "text": f"{HOSTILE}\n{HOSTILE} $\\frac{{1}}{{2}}$", "notes": SECRET},
    DESCENT | {"title": "Descent", "step": 1, "notes": SECRET, "question": QUESTION},
    DESCENT | {"title": HOSTILE, "step": 0, "display": {"ask": True}},
    {"demo": "nnd2n1"},
]


@pytest.fixture(scope="module")
def written(tmp_path_factory, qapp):
    lesson = tmp_path_factory.mktemp("web") / "lesson.nnd"
    lesson.write_text(json.dumps({"format": 2, "title": HOSTILE, "slides": SLIDES}))
    assert main(["export", str(lesson), "-o", str(lesson.with_suffix(".html"))]) == 0
    return lesson.with_suffix(".html")


@pytest.fixture
def page(written, browser):
    page = browser.new_page(viewport=PHONE, has_touch=True, offline=True)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda one: one.url.startswith(("data:", written.as_uri())) or complaints.append(one.url))
    page.goto(written.as_uri())
    yield page
    assert not complaints


def said(page, selector):
    """What a screen reader gets."""
    return page.locator(selector).aria_snapshot()


def test_on_a_phone_a_student_steps_plays_and_asks_for_answers(page):
    assert page.title() == page.locator("#title").text_content() == HOSTILE
    assert page.locator("li").first.text_content() == HOSTILE
    assert page.locator("li img").get_attribute("alt") == f"{HOSTILE} 1/2"

    page.tap("#next")
    expect(page.locator("#place")).to_have_text("Step 1 of 3")
    assert "0.49; 0.25" in said(page, "#working")
    assert "0.49" not in said(page, "#more")
    page.tap("#more details:last-child summary")
    assert "0.49, 0.25" in said(page, "#more")
    main_figure = page.locator("#figures img").first
    before = main_figure.get_attribute("src")
    page.tap("#forward")
    assert "0.4802; 0.125" in said(page, "#working") and main_figure.get_attribute("src") != before
    page.locator("#scrub").fill("0")
    page.tap("#play")
    expect(page.locator("#place")).to_have_text("Step 3 of 3", timeout=20_000)
    expect(page.locator("#play")).to_have_text("Play")

    page.tap("#next")
    expect(page.locator("#place")).to_have_text("Step 0")
    assert page.locator("#scrub").is_hidden() and "0.49" not in said(page, "body")
    page.tap("#question summary")
    assert "0.49; 0.25" in said(page, "#question")
    page.tap("#forward")
    assert "0.4802" not in said(page, "body")

    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        for number in range(1, len(SLIDES) + 1):
            page.select_option("#slides", index=number - 1)
            page.wait_for_url(f"**#{number}")
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            for image in page.locator("img:visible").all():
                expect(image).to_have_js_property("complete", True)
                assert image.get_attribute("alt") and image.evaluate("image => image.naturalWidth")
                assert image.bounding_box()["width"] > 0.85 * int(image.get_attribute("width"))


def test_the_keyboard_reaches_everything(page):
    page.set_viewport_size(LAPTOP)
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=2)).to_have_text("Descent")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#place")).to_have_text("Step 2 of 3")
    reached = []
    for _ in range(6):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.ariaLabel || document.activeElement.textContent"))
    assert reached == ["Values", "Show the answer", "Step back", "Play", "Step forward", "Timeline"]
    page.keyboard.press("Home")
    assert page.locator("#scrub").get_attribute("aria-valuetext") == "Step 0 of 3"


def test_notes_stay_out(written):
    assert SECRET not in written.read_text(encoding="utf-8")


def test_a_page_needs_a_lesson_and_takes_no_notes(written, tmp_path, qapp):
    output = str(tmp_path / "page.html")
    assert main(["export", "nnd9sdq", "-o", output]) == 2
    assert main(["export", str(written.with_suffix(".nnd")), "--notes", "-o", output]) == 2
    assert not list(tmp_path.glob("page*"))


def test_the_menu_writes_a_page(drive, tmp_path, monkeypatch, qtbot):
    d = drive("nnd2n1")
    d.window.editor.add()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "class"), ""))
    d.window.menus.actions["Web page of the lesson"].trigger()
    qtbot.waitUntil(lambda: not d.window.findChildren(Progress), timeout=30_000)
    assert d.page.session.demo.card.title in (tmp_path / "class.html").read_text(encoding="utf-8")


@given(st.integers(0, 100_000), st.floats(0, 1))
def test_the_steps_include_the_slides_own_and_both_ends(last, share):
    opening = round(share * last)
    steps = steps_by_worth(opening, last)
    assert steps[0] == opening and {0, last} <= set(steps[:3])
    assert len(set(steps)) == len(steps) <= MOST_FRAMES and min(steps) >= 0 and max(steps) == last
    assert last >= MOST_FRAMES or sorted(steps) == list(range(last + 1))
