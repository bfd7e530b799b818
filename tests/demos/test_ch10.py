import numpy as np
import pytest

import nndgui


def test_initial_weights_are_dragged_and_the_strips_move_the_timeline(drive):
    d = drive("nnd10nc")
    d.drag("initial weights", (1.5, 1))
    assert d.parameters["w"] == pytest.approx([1.5, 1], abs=0.02)
    d.click(("difference", (0.25, 1)))
    assert len(d.results["restored"]) == 46
    d.set(learning_rate=0.8, **{"@step": 90})
    assert "periodic" in d.texts("")


def test_without_noise_nothing_is_learned():
    results = nndgui.run("nnd10nc", noise_amplitude=0)
    assert (results["w"], results["max_learning_rate"]) == ([0, -2], None)


def test_drawing_makes_the_signal_ones_own(drive):
    d = drive("nnd10eeg")
    before = d.results["original"]
    assert "synthetic EEG-like signal" in d.texts("restored") and "aliased to 80" in d.texts("spectrum")
    d.drag(("restored", (1, 1.5)), (1.5, 1.5))
    assert d.results["original"][205:295] == pytest.approx([1.5] * 90, abs=0.06)
    assert d.results["original"][:195] == before[:195] and "synthetic" not in d.texts()
    d.button("Back to the synthetic signal")
    assert d.results["original"] == before


def test_a_large_signal_gets_the_offer_to_rescale(drive):
    d = drive("nnd10eeg", signal=500 + 80 * np.sin(np.arange(3000) / 5))
    assert "Center and rescale" in d.texts("")
    d.button("Center and rescale")
    assert (np.mean(d.parameters["signal"]), np.std(d.parameters["signal"])) == pytest.approx((0, 0.25))
    d.set(frequency=50)
    assert "cannot be cancelled" in d.texts("")


def test_the_echo_path_is_reshaped_and_delayed(drive):
    d = drive("echo")
    d.drag("echo path", (1, -0.5), index=1)
    assert d.results["w"][1] == pytest.approx(-0.5, abs=0.03)
    path = d.parameters["echo_path"]
    d.drag("delay of the echo", (10, -0.8))
    assert d.parameters["echo_path"] == [0] * 9 + path and "too short" in d.texts("")


def test_the_talk_is_moved_and_resized(drive):
    d = drive("echo")
    d.drag(("with", (600, -1)), (900, -1))
    assert d.parameters["talk"] == pytest.approx([800, 1000], abs=5)
    d.drag("end of talk in without", (1190, 1), index=1)
    assert d.results["suppression"] < 25


def test_the_meter_previews_a_pixel_and_follows_the_step(drive):
    d = drive("nnd10lc")
    results = d.results
    d.hover("p", 0)
    assert "→" in d.texts("meter")
    d.click("p", 0)
    assert d.results["a"] == pytest.approx(results["a"] - 2 * results["w"][0]) and "Misled" in d.texts("")
    d.seek(0)
    assert d.results["a"] == 0


def test_patterns_and_targets_are_edited_together(drive):
    d = drive("nnd10lc", probabilities=[1, 1, 1, 1, 1, 2])
    d.type_in_place("target 2,1", "30")
    d.click("remove pattern 1")
    d.click("test pattern 1")
    d.button("Flip a test pixel")
    d.button("Add pattern")
    d.click("pattern 2", 0)
    points = np.array(d.parameters["points"])
    assert d.parameters["targets"] == [30, 0, 0, -60, -60, 0] and len(d.parameters["probabilities"]) == 6
    assert (points[0] != points[-1]).sum() == 1 and points[1, 0] == -1


def test_points_are_dragged_on_the_plane(drive):
    d = drive("nnd10lc", preset="P10.4")
    d.drag("point", (-1, 1), index=1)
    d.drag("initial weights", (-1, -1))
    d.click(("plane", (2, 0)))
    assert d.results["w"] == pytest.approx([1, 0]) and d.results["a"] == pytest.approx(2)


def test_sizes_that_do_not_fit_are_refused():
    for values in ({"targets": [1]}, {"targets": []}, {"w": [1, 2]}, {"b": [1, 2]}, {"probabilities": [0] * 6}):
        with pytest.raises(ValueError, match=f"^{next(iter(values))}: "):
            nndgui.run("nnd10lc", **values)
