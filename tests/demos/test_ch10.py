import numpy as np
import pytest
from tables import load, paste, table_of

import nndgui
from driver import tone
from nndgui.model.asking import is_right, open_questions
from nndgui.model.changes import ASK, END, STEP
from nndgui.model.problems import find_problem


def test_initial_weights_are_dragged_and_the_strips_move_the_timeline(drive):
    d = drive("nnd10nc")
    d.drag("initial weights", (0.4, -0.8))
    assert d.parameters["w"] == pytest.approx([0.4, -0.8], abs=0.02)
    d.click(("hum", (0.25, 0.8)))
    assert len(d.results["restored"]) == 46
    d.set(learning_rate=0.8, **{STEP: 90})
    assert tone(d) == "bad"


def test_without_noise_nothing_is_learned():
    results = nndgui.run("nnd10nc", noise_amplitude=0, w=[0, -2])
    assert (results["w"], results["max_learning_rate"]) == ([0, -2], None)


def test_drawing_makes_the_signal_ones_own(drive):
    d = drive("nnd10eeg")
    before = d.results["original"]
    assert d.results["synthetic"] and "aliased to 80" in d.texts("spectrum")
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
    assert tone(d) == "warn"


def test_the_echo_path_is_reshaped_and_delayed(drive):
    d = drive("echo")
    d.drag("echo path", (1, -0.5), index=1)
    assert d.results["w"][1] == pytest.approx(-0.5, abs=0.03)
    path = d.parameters["echo_path"]
    d.drag("delay of the echo", (10, -0.6))
    assert d.parameters["echo_path"] == [0] * 9 + path and tone(d) == "warn"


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
    assert d.results["a"] == pytest.approx(results["a"] - 2 * results["w"][0]) and tone(d) == "bad"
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
    d = drive("nnd10lc", preset="P10.4", steps=END)
    d.drag("point", (-1, 1), index=1)
    d.drag("initial weights", (-1, -1))
    d.click(("plane", (2, 0)))
    assert d.results["w"] == pytest.approx([1, 0]) and d.results["a"] == pytest.approx(2)


def test_sizes_that_do_not_fit_are_refused():
    for values in ({"targets": [1]}, {"targets": []}, {"w": [1, 2]}, {"b": [1, 2]}, {"probabilities": [0] * 6}):
        with pytest.raises(ValueError, match=f"^{next(iter(values))}: "):
            nndgui.run("nnd10lc", **values)


def test_initial_weights_are_typed_and_neurons_come_and_go(drive):
    d = drive("nnd10lc", preset="Orange", show_start=True, use_bias=True, steps=0)
    d.type_in_place("neuron 1 of start row", "2", index=1)
    d.type_in_place("neuron 1 of start row", "-1", index=3)
    assert (d.results["w"], d.results["b"]) == ([0, 2, 0], -1)
    d.click("add a neuron")
    d.type_in_place("t₂ of table row", "5")
    assert d.parameters["targets"] == [[-1, 5], [1, 0]] and d.results["b"] == [-1, 0]
    d.click("remove a neuron")
    assert d.results["w"] == [[0, 2, 0]]


@pytest.mark.parametrize("sample", ["oops", "nan", "inf", "1e999"])
def test_a_pasted_sample_that_is_no_number_is_refused_by_its_line(drive, sample):
    d = drive("nnd10eeg", samples=50)
    table = table_of(d, "signal")
    paste(table, f"0.5\n-0.25\n{sample}\n1\n2\n")
    assert "row 3" in table.message.text() and not len(table.cells)


@pytest.mark.parametrize("text", ["0.5\n-0.25\n1\n", "0.5, -0.25, 1", "0.5 -0.25 1", "µV\r\n0,5\r\n-0,25\r\n1,0"])
def test_a_signal_is_pasted_as_a_column_or_a_row(drive, text):
    d = drive("nnd10eeg", samples=50)
    table = table_of(d, "signal")
    paste(table, text)
    table.apply()
    d.settle()
    assert d.results["original"] == [0.5, -0.25, 1] and "your signal" in d.texts("restored")


def test_a_signal_is_loaded_from_a_file(drive, qtbot, tmp_path):
    d, samples = drive("nnd10eeg", samples=50), np.round(np.sin(np.arange(300) / 9), 4)
    np.savetxt(path := tmp_path / "eeg.txt", samples, "%g")
    table = table_of(d, "signal")
    load(table, path, qtbot)
    table.apply()
    d.settle()
    assert d.results["original"] == samples.tolist() and not d.results["synthetic"]


def test_the_echo_canceller_agrees_with_the_equations_written_out():
    v, path, k = np.random.default_rng(0).uniform(-1, 1, 150), [0.5, 0, -0.3], np.arange(150)
    m, s = np.convolve(v, path)[:150], 0.5 * np.sin(2 * np.pi * k / 25) * ((k >= 20) & (k < 60))
    w, a = np.zeros(41), []
    for n in k:
        z = np.array([v[n - i] if n >= i else 0 for i in range(41)])
        a.append(w @ z)
        w = w if 20 <= n < 60 else w + 2 * 0.03 * (s[n] + m[n] - a[n]) * z
    results = nndgui.run("echo", far_signal=v, echo_path=path, noise=0, talk=[20, 60], freeze=True, delays=40)
    assert results["w"] == pytest.approx(w)
    assert results["mismatch"] == pytest.approx(np.linalg.norm(np.pad(path, (0, 38)) - w))
    assert results["suppression"] == pytest.approx(10 * np.log10(np.sum(m[50:] ** 2) / np.sum((m - a)[50:] ** 2)))


def test_too_eager_a_filter_is_not_praised(drive):
    d = drive("nnd10eeg", preset="Too eager")
    assert tone(d) == "warn" and "distorts" in d.texts("")


def test_the_test_row_shares_its_target_with_the_nearest_pattern(drive):
    d = drive("nnd10lc", preset="Orange", p=[1, 1, 0])
    d.type_in_place("t of table row", "3", index=2)
    assert d.parameters["targets"] == [-1, 3]


def test_the_sliders_reshape_and_move_the_contours_and_the_wheel_zooms_in(drive):
    d = drive("nnd10nc")
    d.slide("frequency", 0.5)
    assert d.results["eigenvalues"] == pytest.approx([1.44, 1.44], abs=0.05)
    d.slide("path_gain", 1)
    d.slide("path_phase", 0.5)
    assert d.results["w_opt"] == pytest.approx([1.5, 0], abs=0.02)
    width = d.panel("surface").right - d.panel("surface").left
    d.wheel(("surface", d.results["w_opt"]), 5)
    plot = d.panel("surface")
    assert plot.right - plot.left < 0.7 * width and plot.left < 1.5 < plot.right


@pytest.mark.parametrize(("preset", "expected"), [("P10.8", "good"), ("Not separable", "warn")])
def test_an_inexact_fit_is_told_from_a_failure_to_classify(drive, preset, expected):
    assert tone(drive("nnd10lc", preset=preset)) == expected


def test_a_student_works_through_e10_11_and_then_checks_a_variant(drive):
    d = drive("nnd10lc")
    d.set(**find_problem("E10.11").opening())
    by_hand = [["0", "-1", "0.2 -0.4"], ["1", "-0.5 -0.5"], ["1.5 -1; -1 1.5"], ["-1 -1", "0"], ["0.5", "2.5", "0.4"]]
    for k, guesses in enumerate(by_hand):
        d.seek(k)
        asked = open_questions(d.page.session.moment())
        assert all(any(is_right(guess, result) for guess in guesses) for result in asked) and asked
        assert ("least error" in d.texts("plane")) == (k >= 4)
    d.seek(END)
    assert "0.4" in d.texts("sheet") and "minimum" in d.texts("surface")
    d.type_in_place("t of table row", "3", index=3)
    points = np.array(d.parameters["points"])
    assert d.results["w_opt"] == pytest.approx(np.linalg.lstsq(points, [-1, -1, 1, 3])[0])


def test_a_signal_and_its_autocorrelation_give_the_same_predictor():
    k = np.arange(12)
    y = np.sin(np.pi * k / 6) + 0.5 * np.cos(np.pi * k / 2)
    of_signal = nndgui.run("nnd10lc", signal="sin(k pi/6) + cos(k pi/2)/2", period=12, steps=0)
    of_means = nndgui.run("nnd10lc", autocorrelation=[np.mean(y * y[k - n]) for n in range(3)], max_steps=2000)
    best = np.linalg.lstsq(np.column_stack([y[k - 1], y[k - 2]]), y)[0]
    assert of_signal["w_opt"] == pytest.approx(best) and of_means["w"] == pytest.approx(best)


@pytest.mark.parametrize("values", [{"autocorrelation": [1, 2, 0]}, {"signal": "1/(k - 3)"}, {"signal": "x"}])
def test_an_impossible_signal_is_refused(values):
    with pytest.raises(ValueError, match=f"^{next(iter(values))}: "):
        nndgui.run("nnd10lc", **values)


def test_the_working_has_r_h_and_the_optimal_weights_until_ask_hides_them(drive):
    # By hand: R = ¾p₁p₁ᵀ + ¼p₂p₂ᵀ, h = ¾·1·p₁ + ¼·3·p₂, and x* solves both patterns exactly.
    d = drive("nnd10lc", preset="P10.4", targets=[1, 3], probabilities=[0.75, 0.25])
    assert (d.results["r"], d.results["h"], d.results["c"]) == ([[1, 0.5], [0.5, 1]], [1.5, 0], 3)
    matrices = ("{1&0.5;0.5&1}", "{1.5&0}", "{2&−1}")
    assert all(matrix in " ".join(d.page.side.working.lines) for matrix in matrices)
    d.set(**{ASK: True})
    assert not any(matrix in " ".join(d.page.side.working.lines) for matrix in matrices)
