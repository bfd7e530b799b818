"""Work in the background comes to an end, and onto the screen, with no further gesture."""

import gc
import math

import pytest

from nndgui.shell import player


def test_what_only_the_working_asks_for_is_computed(drive, qtbot, monkeypatch):
    page = drive("nnd9sdq").page
    kind, answers = type(page.session.demo), []

    def aside(demo):
        yield 42

    monkeypatch.setattr(kind, "aside", aside, raising=False)
    monkeypatch.setattr(kind, "working", lambda demo, at: answers.append(at.side_result(demo.aside)) or [])
    page.show_details()
    qtbot.waitUntil(lambda: 42 in answers)
    qtbot.waitUntil(lambda: not page.player.working)


def test_a_run_that_ends_while_a_frame_is_drawn_gets_another(drive, qtbot, monkeypatch):
    page = drive("nnd9sdq").page
    outcomes = []

    def show_moment(at):
        outcomes.append(at.outcome)
        page.session.work()  # as a run in a thread may

    monkeypatch.setattr(page.view, "show_moment", show_moment)
    page.session.edit({"learning_rate": 0.01})
    page.player.redraw()
    assert outcomes == ["running"]
    qtbot.waitUntil(lambda: outcomes[-1] != "running")


@pytest.mark.parametrize("end", ["commit", "cancel", "stop"])
def test_garbage_collection_waits_for_the_end_of_a_gesture(drive, end):
    player = drive("nnd9sdq").page.player
    player.begin()
    assert not gc.isenabled()
    getattr(player, end)()
    assert gc.isenabled()


def test_a_stopped_run_says_so_and_goes_on(drive):
    d = drive("nnd12sd1")
    d.page.player.edit({"max_steps": 20000, "learning_rate": 0.01})
    timeline = d.page.timeline
    assert timeline.count.text().endswith("…")
    timeline.hold.click()
    assert timeline.count.text().startswith("stopped") and timeline.hold.toolTip() == "Go on computing"
    timeline.hold.click()
    d.settle()
    assert timeline.count.text().endswith("/ 20000") and timeline.hold.toolTip() == "Stop computing"


def test_an_edit_whose_first_picture_is_the_old_one_gets_another_after_one_slice(drive, qtbot, monkeypatch):
    monkeypatch.setattr(player, "PROGRESS", math.inf)
    page, shown = drive("nnd12sd1").page, []
    monkeypatch.setattr(page.view, "show_moment", lambda at: shown.append(at.outcome))  # so no pixel changes
    page.player.edit({"max_steps": 20000, "learning_rate": 0.01})
    qtbot.waitUntil(lambda: len(shown) > 1)
    assert shown == ["running", "running"]
