import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox
from pytest import approx
from tables import load, paste, table_of

import nndgui
from driver import RIGHT, tone
from nndgui.model.changes import ASK, END, FIGURES
from nndgui.model.migration import from_format_1


def test_play_shows_the_network_learning_from_step_0(drive):
    d = drive("nnd11fa", steps=0)
    assert d.results["iterations"] == 0
    d.page.player.play()
    d.play_out()
    assert d.results["mse"] <= 1e-4 and tone(d) == "good"
    d.click(("error", (4, 0.1)))
    assert d.results["iterations"] == 3


def test_a_stroke_replaces_its_span_and_keeps_its_latest_value_where_it_doubles_back(drive):
    d = drive("nnd11fa", max_steps=3)
    d.drag(("fit", (-1, 2.8)), (1, 2.8), (1, 2.5), (0, 2.5))
    targets = d.results["targets"]
    assert targets[11:20] == approx([2.8] * 9, abs=0.02)
    assert targets[21:30] == approx([2.5] * 9, abs=0.02)
    assert targets[5] == approx(2)
    d.click(("fit", (1.7, 2.6)))
    assert d.results["targets"][37] == approx(2.6, abs=0.05)


def test_the_sine_turns_into_knots_and_shapes_fill_the_curve(drive):
    d = drive("nnd11fa", max_steps=3)
    d.drag(("fit", (0.5, 2)), (0.5, 2.7))
    assert len(d.parameters["curve"]) == 25 and d.results["targets"][25] == approx(2.7, abs=0.03)
    d.click("triangle target")
    d.click("knot", 1, button=RIGHT)
    assert d.parameters["curve"] == [[-2, 0], [0, 0], [1, 2], [2, 0]]
    d.slide("difficulty", 0)
    assert d.parameters["curve"] == []


def test_continuing_keeps_the_weights_until_a_new_start_is_asked_for(drive):
    d = drive("nnd11fa", steps=5, show_shares=True)
    before = d.results
    d.button("Continue from here")
    assert (d.results["iterations"], d.results["mse"], d.parameters["w1"]) == (0, before["mse"], before["w1"])
    d.button("New start")
    assert (d.parameters["seed"], d.parameters["w1"]) == (1, [])
    d.hover("layer 1 neuron", 2)
    assert "w²₁,₃a¹₃" in d.texts("fit")


def test_a_race_lasts_until_all_have_finished_and_changes_no_result(drive):
    d = drive("nnd11fa", compare=["sdbp"], max_steps=60, steps=END)
    assert d.page.session.moment().k == 60
    assert dict(d.results) == nndgui.run("nnd11fa", max_steps=60)
    assert "goal reached" in d.texts("race") and "steepest descent | 60" in d.texts("race")


def test_sizes_may_be_typed_past_their_sliders_but_endless_incremental_runs_are_refused():
    assert nndgui.run("nnd11fa", steps=0, hidden=30, samples=500)["parameter_count"] == 91
    with pytest.raises(ValueError, match=r"^max_steps: at most 5000 incremental passes"):
        nndgui.run("nnd11fa", compare=["incremental"], samples=1000, max_steps=20_000)


def test_the_start_does_not_depend_on_the_data_or_the_algorithm():
    other = nndgui.run("nnd11fa", steps=0, noise=0.3, samples=9, algorithm="incremental")
    assert other["w2"] == nndgui.run("nnd11fa", steps=0)["w2"]


@pytest.mark.parametrize(
    ("values", "expected", "reason"),
    [
        ({"preset": "Figure 11.11"}, "good", "reached the goal"),
        ({"preset": "local minimum"}, "warn", "stuck"),
        ({"noise": 0.2, "max_steps": 50}, "good", "as small as the noise"),
        ({"algorithm": "sdbp", "max_steps": 20}, "warn", "step limit"),
        ({"algorithm": "sdbp", "learning_rate": 1, "max_steps": 20}, "bad", "has grown"),
        ({"algorithm": "sdbp", "learning_rate": 9}, "bad", "diverged"),
    ],
)
def test_the_reason_for_stopping_sets_the_tone(drive, values, expected, reason):
    d = drive("nnd11fa", steps=END, **values)
    assert tone(d) == expected and reason in d.texts("")


def test_the_handles_of_a_step_change_one_thing_each(drive):
    d = drive("nnd11nf")
    d.drag("center 1", (0.5, 0))
    assert d.results["centers"] == approx([0.5, -1], abs=0.01)
    d.drag("height 1", (1, 2.5))
    assert d.parameters["w2"] == approx([1.53, 1], abs=0.03)
    d.drag("slope 2", (-1.5, 0.25))
    assert d.parameters["w1"][1] == approx([2], abs=0.2)
    assert d.results["centers"][1] == approx(-1)
    d.drag("baseline", (-2, -0.5))
    assert d.parameters["b2"] == approx(-0.5, abs=0.02)
    d.set(w1=[[0], [10]])
    assert d.results["centers"][0] is None
    assert "center 1" not in [grip.name for grip in d.view.stage.grips]


def test_marks_probe_diagram_and_random_values(drive):
    d = drive("nnd11nf")
    d.click(("response", (-0.5, 2)))
    assert d.results["sse"] == approx(1, abs=0.05)
    d.drag("probe", (1, 0))
    assert d.results["a"] == approx(1.5, abs=0.03)
    d.hover("b¹₂")
    assert "−20, −10, 0, 10, 20" in d.texts("response")
    d.hover("b²")
    assert "−4, −2, 0, 2, 4" in d.texts("response") and d.panel("response").top >= 6
    d.type_in_place("w²₁,₂", "-2")
    assert d.parameters["w2"] == [1, -2]
    d.hover("probe")
    d.click("mark", button=RIGHT)
    d.button("Random weights")
    assert d.parameters["points"] == [] and d.parameters["w2"] != [1, -2]


def test_the_diagram_fills_in_and_a_weight_is_checked_by_a_finite_difference(drive):
    d = drive("nnd11bc", steps=0)
    assert "0.446" not in d.texts("network")
    d.seek(END)
    assert all(number in d.texts("network") for number in ("0.321", "0.446", "1.261", "−0.0495", "0.09 → 0.171"))
    d.hover("w¹₂,₁")
    assert d.texts("stages").count(f"{d.results['grad_w1'][1][0]:.6g}") == 2


@pytest.mark.parametrize(("k", "result"), [(0, "0.32"), (1, "0.446"), (2, "1.261"), (3, "2.52"), (5, "0.732")])
def test_ask_keeps_the_next_result_off_the_page_until_the_step_is_taken(drive, k, result):
    d = drive("nnd11bc", steps=k)
    d.show_all()
    d.set(**{ASK: True})
    assert result not in d.texts() + str(d.page.side.working.lines)
    d.seek(k + 1)
    assert result in d.texts("network") and result in d.texts("sheet")


@pytest.mark.parametrize("quiz", [True, False])
def test_the_parameter_quiz_opens_with_ask_on(drive, quiz):
    assert drive("nnd11bc", quiz=quiz).page.session.moment().asking == quiz
    slide = from_format_1({"demo": "nnd11bc", "parameters": {"quiz": quiz}, "step": 3})
    assert (ASK.of(slide.get("display", {})), slide["step"], slide["parameters"]["quiz"]) == (quiz, 3, False)


def test_sizes_change_and_keep_the_weights_that_remain(drive):
    d = drive("nnd11bc", steps=END, targets=[[1]])
    d.set(**{FIGURES: ["network", "sizes"]})
    for name in ("add input", "add neuron in layer 1", "remove neuron in layer 2"):
        d.click(name)
    assert np.shape(d.parameters["w1"]) == (3, 2) and d.parameters["w1"][1][0] == -0.41
    assert (d.page.session.moment().k, len(d.results["e"]), d.results["a2"]) == (4, 3, None)
    d.click("add neuron in layer 2")
    assert np.shape(d.parameters["w2"]) == (1, 3)


def test_three_layers_of_any_sizes_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    shapes = {"w1": (5, 4), "b1": 5, "w2": (4, 5), "b2": 4, "w3": (1, 4), "b3": 1}
    given = {name: rng.uniform(-1, 1, shape) for name, shape in shapes.items()}
    p, h = rng.uniform(-1, 1, 4), 1e-6

    def output(p, w1=given["w1"]):
        second = np.tanh(given["w2"] @ (w1 @ p + given["b1"]) ** 2 + given["b2"])
        return (given["w3"] @ second + given["b3"]).item()

    values = given | {"points": [p], "transfer1": "square", "transfer2": "tansig"}
    slopes = [(output(p + h * unit) - output(p - h * unit)) / (2 * h) for unit in np.eye(4)]
    assert nndgui.run("nnd11bc", calculation="derivative", **values)["derivative"] == approx(slopes, abs=1e-6)
    nudge = h * np.outer(np.eye(5)[3], np.eye(4)[2])
    up, down = ((2 - output(p, given["w1"] + sign * nudge)) ** 2 for sign in (1, -1))
    assert nndgui.run("nnd11bc", targets=[[2]], **values)["grad_w1"][3][2] == approx((up - down) / (2 * h), abs=1e-6)


def test_a_design_grows_row_by_row_and_is_judged_on_all_its_inputs(drive):
    xor = {"points": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[0], [1], [1], [0]], "calculation": "output"}
    d = drive("nnd11bc", w1=[[2, 2]], b1=[-1], w2=[[1]], b2=[-1.5], transfer1="hardlim", transfer2="hardlim", **xor)
    d.seek(END)
    assert tone(d) == "warn"
    d.set(w1=[[2, 2], [-1, -1]])
    assert (d.parameters["b1"], d.parameters["w2"]) == ([-1, 0], [[1, 0]])
    d.set(b1=[-1, 1.5], w2=[[1, 1]])
    assert tone(d) == "good" and d.results["outputs"] == xor["targets"]
    d.drag("input", (0.5, 0.5))
    assert d.results["a2"] == [1] and tone(d) == "warn"
    d.set(**{FIGURES: ["network", "sizes"]})
    d.click("add neuron in layer 3")
    assert np.shape(d.parameters["w3"]) == (1, 1)


def test_further_inputs_go_on_from_the_updated_weights(drive):
    d = drive("nnd11bc", steps=END)
    updated = d.results["w1"]
    d.click(("response", (-0.6, 2)))
    assert (d.parameters["points"], d.results["w1"], d.results["e"]) == ([[1], [-0.6]], updated, None)
    d.drag("example", (-1, 0))
    d.type_in_place("b²", "1")
    assert (d.parameters["points"], d.parameters["w1"], d.parameters["b2"]) == ([[-1]], updated, [1])
    d.button("Next input")
    d.button("Random weights")
    assert len(d.parameters["points"]) == 2 and d.parameters["w1"] != updated


def test_impossible_calculations_are_explained(drive):
    with pytest.raises(ValueError, match="w2: each row needs a number for each row of w1"):
        nndgui.run("nnd11bc", w2=[[1, 2, 3]])
    d = drive("nnd11bc", transfer1="reciprocal", b1=[0.27, 1], steps=END)
    assert "no reciprocal" in d.texts("")


def test_the_large_network_overfits_and_other_starts_agree_only_at_the_data(drive):
    d = drive("nnd11gn", show_others=True)
    assert d.results["max_error"] > 0.3 and tone(d) == "bad"
    assert d.panel("second").cell.x < d.panel("first").cell.x
    at = d.page.session.moment()
    spread = np.ptp(at.side_result(at.demo.other_starts), axis=0)
    assert spread[::20].max() < 0.1 and spread.max() > 0.5


def test_data_points_and_the_probe_are_dragged(drive):
    d = drive("nnd11gn", max_steps=5)
    d.drag("point", (0.4, 2.5), index=6)
    d.click(("second", (1, -0.5)))
    d.click("point", 0, button=RIGHT)
    assert len(d.parameters["points"]) == 11
    assert [d.parameters["targets"][q] for q in (5, 10)] == approx([2.5, -0.5], abs=0.03)
    d.drag("probe (second)", (1.4, 0))
    assert d.parameters["p"] == approx(1.4, abs=0.02)
    d.type("samples", "21")
    assert d.results["sample_count"] == 21


def test_a_weight_and_the_input_are_edited_on_the_diagram(drive):
    d = drive("nnd11bc", steps=1)
    d.drag("w¹₁,₁", by=(30, 0))
    d.type_in_place("p", "2")
    w = d.parameters["w1"][0][0]
    assert w > -0.27 and d.results["n1"][0] == approx(2 * w - 0.48)


def test_a_knot_is_added_and_dragged_and_the_algorithm_is_chosen_from_its_menu(drive):
    d = drive("nnd11fa", max_steps=3, curve=[[-2, 0], [2, 0]], steps=END)
    d.click(("fit", (0, 2)))
    d.drag("knot", (1, 2.5), index=1)
    assert np.array(d.parameters["curve"]) == approx(np.array([[-2, 0], [1, 2.5], [2, 0]]), abs=0.05)
    before = d.results["mse"]
    QTest.keyClick(d.control("algorithm").findChild(QComboBox), Qt.Key.Key_Home)
    d.settle()
    assert d.parameters["algorithm"] == "incremental" and d.results["mse"] != before


def test_a_new_start_changes_the_fit_but_not_the_data(drive):
    d = drive("nnd11gn", max_steps=5)
    before = d.results
    d.button("New start")
    assert d.results["w1"] != before["w1"] and d.results["targets"] == before["targets"]


def test_a_race_names_its_leader_and_then_its_winner(drive):
    d = drive("nnd11fa", algorithm="sdbp", compare=["lm"], max_steps=30, steps=10)
    assert tone(d) == "plain" and "Levenberg" in d.texts("")
    d.seek(30)
    assert tone(d) == "good" and "Levenberg" in d.texts("") and "23" in d.texts("")


@pytest.mark.parametrize("way", ["paste", "load"])
def test_messy_pairs_are_read_drawn_across_their_range_and_rescaled(drive, qtbot, tmp_path, way):
    p = np.random.default_rng(0).permutation(21) / 2
    t = (20 + 8 * np.sin(p)).round(2)
    rows = "".join(f'{a};"{b}"\r\n'.replace(".", ",") for a, b in zip(p, t, strict=True))
    text = f"\ufeffLab 3\r\n\r\ntime (s);temperature °C\r\n{rows};\r\n"
    d = drive("nnd11fa", max_steps=40, steps=END)
    table = table_of(d, "points")
    if way == "paste":
        paste(table, text)
    else:
        (path := tmp_path / "lab.csv").write_bytes(text.encode())
        load(table, path, qtbot)
    table.apply()
    d.settle()
    assert d.results["targets"] == t.tolist() and d.page.session.demo.inputs[-1] == 10
    assert "Rescale data" in d.texts("") and "g(p)" not in d.texts("fit")
    d.button("Rescale data")
    assert np.ravel(d.parameters["points"]) == approx(0.4 * p - 2) and d.results["mse"] < 0.01


def test_own_data_outlast_a_click_and_give_way_to_a_stroke_or_a_shape(drive):
    own = {"points": [[-1], [1]], "targets": [0, 1]}
    d = drive("nnd11fa", max_steps=3, **own)
    d.click(("fit", (1.5, 2.5)))
    assert d.results["sample_count"] == 2
    d.click("sine target")
    assert d.results["sample_count"] == 41
    d.set(**own)
    d.drag(("fit", (-1, 2.8)), (1, 2.8))
    assert d.results["targets"][20] == approx(2.8, abs=0.02)


def test_a_network_that_misses_its_data_is_not_called_overfitted(drive):
    p = np.linspace(0, 10, 25)
    assert tone(drive("nnd11gn", points=p[:, None], targets=20 + 8 * np.sin(p), max_steps=20)) == "warn"


def test_with_ask_on_the_chain_rule_waits_for_the_sensitivity(drive):
    d = drive("nnd11bc")
    d.set(**{ASK: True})
    for k, shown in ((1, False), (4, False), (5, True)):
        d.seek(k)
        d.hover("w¹₂,₁")
        assert "∂" in d.texts("stages") and ("0.099722" in d.texts("stages")) == shown


def test_as_in_figure_11_15_the_large_network_is_worst_near_the_books_test_input():
    results = nndgui.run("nnd11gn", preset="Figures 11.14")
    miss = results["a"] - (1 + np.sin(np.pi / 4 * -0.2))
    assert results["mse"] < 1e-5 and 0.25 < miss < 0.45 and miss > 0.9 * results["max_error"]
