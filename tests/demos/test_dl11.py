import pytest
from PySide6.QtCore import Qt

import nndgui
from driver import tone
from nndgui.model.changes import END, FIGURES


def test_inputs_and_weights_are_dragged_and_typed(drive):
    d = drive("dl11san", steps=99)
    d.drag("input", (1, 2.5), index=1)
    d.set(**{FIGURES: ["table"]})
    d.type_in_place("p(t) in table", "0,25", index=0)
    d.set(**{FIGURES: ["signals", "diagram", "h"]})
    d.drag("weight", (2, -1), index=2)
    assert d.parameters["p"][:3] == [0.25, 2.5, 2] and d.results["a"][2] == 1
    d.click("add a tap to iw")
    d.button("Longer")
    assert d.parameters["iw"] == [0, 0.5, -1, 0] and len(d.results["a"]) == 10
    d.click("remove a tap from iw")
    d.click(("a", (3, 1)))
    assert d.results["p_tdl"] == [2, 2.5]


def test_the_buttons_fill_the_input(drive):
    d = drive("dl11san", steps=99, show_copies=True)
    d.button("Impulse")
    assert d.results["a"] == d.results["h"]
    d.button("Step")
    assert d.results["a"][-1] == 1
    d.button("Noisy sine")
    d.button("Triangle")
    assert d.parameters["p"] == [0, 1, 2, 3, 2, 1] + [0] * 24


def test_the_lock_keeps_the_level_from_either_weight(drive):
    d = drive("dl11ssr", keep_level=True)
    d.set(**{FIGURES: ["diagram"]})
    d.type_in_place("lw(1)", "0.9")
    assert d.parameters["iw"] == [0, 0.1]
    d.type_in_place("iw(1)", "0.25")
    d.click("add a tap to lw")
    assert d.parameters["lw"] == [0.75, 0]


def test_a_run_stops_when_the_output_passes_the_limit(drive):
    d = drive("dl11ssr", p=[1] + [0] * 59, lw=[2], steps=END)
    assert (d.results["status"], d.results["memory"], len(d.results["a"])) == ("diverged", None, 43)
    assert tone(d) == "bad"


def test_real_poles_pair_up_move_together_and_part_again(drive):
    d = drive("dl11ir")

    def poles():
        return [complex(*pole) for pole in d.results["poles"]]

    d.drag("pole", (0.9, 0.5), index=0)
    assert poles() == pytest.approx([0.9, 0.4])
    d.drag("pole", (0.45, 0), (0.45, 0.4), (-0.2, 0.7), index=0)
    assert poles() == pytest.approx([-0.2 + 0.7j, -0.2 - 0.7j])
    d.drag("pole", (0, -1), index=1)
    assert d.parameters["lw"] == [0, -1] and tone(d) == "warn"
    d.drag("pole", (0, 0), (0.8, 0), index=0)
    assert poles() == pytest.approx([0.8, -0.1])


def test_the_books_sine_wave_is_on_the_circle():
    found = nndgui.run("dl11ir", preset="Sine wave")
    assert found["radius"] == pytest.approx(1) and found["stable"] is False


def test_a_cancelled_pole_is_not_said_to_grow(drive):
    d = drive("dl11ir", iw=[1, -2], lw=[2])
    assert not any(d.results["h"][1:]) and not d.results["stable"]
    assert tone(d) == "warn"


def test_the_smoothed_input_is_dragged_and_sliders_move_the_weights(drive):
    d = drive("dl11ssr", steps=99)
    d.drag("input", (0, 2), index=0)
    assert d.results["a"][1] == pytest.approx(1, abs=0.06)
    d.slide("lw", 0.9)
    assert tone(d) == "bad"


@pytest.mark.parametrize(("own", "other"), [(0.5, 0.9), (0.9, 0.5)])
def test_the_memory_is_compared_with_that_of_another_feedback_weight(drive, own, other):
    d = drive("dl11ssr", lw=[own])
    for lw in (own, other):
        forgotten = next(t for t in range(1, 99) if 0.5 * lw ** (t - 1) < 0.01)
        assert f"{forgotten} steps" in d.texts("h")


def test_a_slider_moves_the_poles(drive):
    d = drive("dl11ir")
    d.slide("lw", 0.1, index=1)
    assert d.results["radius"] == pytest.approx((-d.parameters["lw"][1]) ** 0.5) and not d.results["stable"]


def test_the_smoothed_input_is_typed_and_filled_and_a_tap_removed(drive):
    d = drive("dl11ssr", preset="P11.2")
    d.set(**{FIGURES: ["diagram"]})
    d.click("remove a tap from lw")
    d.button("Impulse")
    d.set(**{FIGURES: ["table"]})
    d.type_in_place("p(t) in table", "2")
    assert d.results["a"][:3] == [0, 4, 8]


def test_the_cursor_runs_below_the_values_and_is_dragged_and_keyed(drive):
    d = drive("dl11san", preset="Difference")
    assert d.where("cursor of a")[1] > d.panel("a").area.bottom + 4
    d.drag("cursor of a", (2, 0))
    assert len(d.results["a"]) == 3
    d.key(Qt.Key.Key_Right)
    assert len(d.results["a"]) == 4
    d.button("Shorter")
    assert len(d.parameters["p"]) == 8
