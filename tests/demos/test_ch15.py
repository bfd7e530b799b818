import numpy as np
import pytest
from scipy.spatial.distance import pdist

import nndgui
from driver import RIGHT, tone
from nndgui.model.changes import ASK, FIGURES
from nndgui.model.session import Session
from nndgui.picture.diagrams.network import symbol_of


def test_a_class_conditions_the_neuron_by_hand(drive):
    d = drive("nnd15uh", learning_rate=0.5)
    d.show_all()
    d.button("Empty the belt")
    assert d.results["a"] is None and not d.results["learned"]
    d.button("Banana")
    assert d.page.player.playing
    d.play_out()
    d.click("first scanner")
    d.button("Banana")
    d.play_out()
    assert d.parameters["sequence"] == [["banana", 1], ["banana", 0]]
    assert d.results["outputs"] == [1, 1] and "0.5 → 1" in d.texts("network")
    d.set(**{FIGURES: ["belt"]})
    d.click("switch")
    d.button("Random fruit")
    assert d.parameters["sequence"][2][1] == 1


def test_the_row_of_fruit_moves_switches_removes_and_replays(drive):
    d = drive("nnd15uh", sequence=[["banana", 0], ["apple", 1], ["orange", 1]])
    assert "1 wrong" in d.texts("belt")
    d.drag("fruit", by=d.where("fruit", 2) - d.where("fruit", 0), index=0)
    d.click("scanner of fruit", 2)
    d.click("fruit", 1, button=RIGHT)
    assert d.parameters["sequence"] == [["apple", 1], ["banana", 1]]
    d.click("fruit", 0)
    d.play_out()
    assert d.results["outputs"] == [0]


def test_a_long_row_is_zoomed_and_edits_the_fruit_that_is_shown(drive):
    d = drive("nnd15uh", sequence=[["apple", 1]] * 199 + [["banana", 1]])
    d.wheel(("weight", (200, 0.8)), 15)
    d.click("scanner of fruit", -1)
    assert d.parameters["sequence"][-1] == ["banana", 0]


def test_threshold_initial_weight_and_ceiling_are_dragged(drive):
    d = drive("nnd15hd")
    d.drag("ceiling", (1, 1))
    assert d.parameters["decay"] == pytest.approx(0.2, abs=0.01)
    d.drag("threshold", (1, 0.8))
    d.drag("initial weight", (0, 0.3))
    assert (d.parameters["b"], d.parameters["w"]) == pytest.approx((-0.8, 0.3), abs=0.02)


def test_the_map_sets_both_rates_and_old_curves_fade_until_cleared(drive):
    d = drive("nnd15edr")
    d.show_all()
    d.drag("rates", (0.2, 0.6))
    assert d.results["w_max"] == pytest.approx(3)
    d.drag("stop", (10.5, 1))
    assert d.parameters["stop_after"] == 10 and not d.results["learned"]
    d.drag("stop", (40, 1))
    assert d.parameters["stop_after"] is None
    d.button("Random rates")
    assert d.parameters["decay"] != 0.2 and len(d.page.session.display["pins"]) == 3
    d.button("Clear old curves")
    assert "pins" not in d.page.session.display
    d.set(learning_rate=0.1, decay=0.5)
    assert tone(d) == "warn"


@pytest.mark.parametrize("stimulus", ["steady", "alternating"])
def test_the_maximum_goes_where_it_is_dragged(drive, stimulus):
    d = drive("nnd15edr", stimulus=stimulus)
    d.drag("ceiling", (1, 4))
    assert d.results["w_max"] == pytest.approx(4, abs=0.05)


def test_the_graphical_instar_by_hand(drive):
    d = drive("nnd15gis")
    d.drag("change", (0.6, 0.7))
    assert d.parameters["learning_rate"] == 0.8
    d.drag("input", (-1, 0.5))
    assert d.parameters["points"] == [pytest.approx([-1, 0.5], abs=0.01)] * 4
    d.drag("initial weight", (0, -1))
    d.button("Update")
    d.play_out()
    assert d.results["w"] == pytest.approx([-0.8, 0.2], abs=0.02)
    d.seek(4)
    d.button("Update")
    d.play_out()
    assert len(d.parameters["points"]) == 5 and d.results["status"] == "finished"
    d.click(("plane", (1, 1)))
    d.click("input", 0, button=RIGHT)
    assert d.parameters["points"] == [pytest.approx([1, 1], abs=0.01)]


def test_lowering_the_instars_threshold_lets_the_apple_pass(drive):
    d = drive("nnd15is", steps=7)
    assert d.results["accepts"] == [1, 0, 0, 0]
    d.drag("threshold", (0.5, -3))
    assert d.results["accepts"] == [1, 1, 0, 0]
    d.button("Angle")
    ticks = next(mark for mark in d.panel("match").marks if getattr(mark, "shape", "") == "sign tick")
    assert len(ticks.xy) // 16 == 2 and f"{d.results['angle']:.3g}°" in d.texts("match")
    d.seek(2)
    d.set(b=-2)
    assert "too short" in d.texts("match")


def test_a_false_memory_is_planted_and_recalled(drive):
    d = drive("nnd15os", steps=1)
    assert d.results["a"] == [0, 0, 0]
    d.drag("initial weight", (0, 1.1), index=1)
    assert d.results["a"] == pytest.approx([0, 1, 0], abs=0.02)


@pytest.mark.parametrize("sequence", [[["bananna", 1]], [["banana", 2]], ["banana"], [["apple", 1]] * 201, 3])
def test_a_bad_sequence_is_refused_by_name(sequence):
    with pytest.raises(ValueError, match=r"^sequence: "):
        nndgui.run("nnd15uh", sequence=sequence)


def test_a_negative_weight_and_a_long_run_can_be_typed(drive):
    d = drive("nnd15edr", w=-3, max_steps=400, stimulus="paired")
    assert d.results["w"] == pytest.approx(10)
    assert d.panel("weight").bottom < -3
    d.set(learning_rate=0)
    assert tone(d) == "warn"


@pytest.mark.parametrize(("demo", "fruit"), [("nnd15hd", "banana"), ("nnd15is", "orange"), ("nnd15os", "pineapple")])
def test_one_sighting_on_the_belt_is_enough_at_rate_one(drive, demo, fruit):
    d = drive(demo, learning_rate=1, sequence=[])
    d.set(**{FIGURES: ["belt"]})
    d.button(fruit.title())
    d.play_out()
    d.click("first scanner")
    d.button(fruit.title())
    d.play_out()
    assert d.parameters["sequence"] == [[fruit, 1], [fruit, 0]]
    assert tone(d) == "good"


@pytest.mark.parametrize(("demo", "fruit", "index"), [("nnd15is", "orange", 0), ("nnd15os", "pineapple", 9)])
def test_a_typed_measurement_is_what_is_learned(drive, demo, fruit, index):
    d = drive(demo, learning_rate=1, sequence=[[fruit, 1]])
    d.type("measurements", "0.5", index)
    assert d.results["w"][0] == 0.5


@pytest.mark.parametrize(
    ("demo", "values", "panel"),
    [
        ("nnd15uh", {"preset": "No limit"}, "weight"),
        ("nnd15is", {}, "weights"),
        ("nnd15os", {}, "weights"),
        ("nnd15gis", {"learning_rate": 1}, "plane"),
        ("nnd15gis", {"learning_rate": 0}, "plane"),
    ],
)
def test_no_two_knobs_touch(drive, demo, values, panel):
    d = drive(demo, size=(1024, 768), **values)
    knobs = np.vstack([grip.px for grip in d.panel(panel).grips if grip.kind == "point"])
    assert pdist(knobs).min() > 17


def test_at_rate_one_the_input_and_the_change_are_both_dragged(drive):
    d = drive("nnd15gis", learning_rate=1)
    d.drag("input", (0, 1))
    d.drag("change", (0.5, 0.25))
    assert d.parameters["points"][0] == pytest.approx([0, 1], abs=0.01)
    assert d.parameters["learning_rate"] == pytest.approx(0.5, abs=0.01)


def test_no_change_is_promised_after_the_last_input_if_the_next_step_is_silent(drive):
    d = drive("nnd15gis", preset="P15.5", steps=4)
    before = d.results["w"]
    assert "no change" in d.texts("plane")
    d.button("Update")
    d.play_out()
    assert d.results["w"] == before and "no change" not in d.texts("plane")


def test_the_verdict_blames_the_ceiling_only_where_it_is_too_low(drive):
    d = drive("nnd15hd", preset="Too leaky")
    assert "never be learned" in d.texts("")
    d.set(w=1)
    assert "forgotten" in d.texts("")
    d.seek(8)
    assert tone(d) == "plain" and d.results["w"] == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize("demo", ["nnd15hd", "nnd15is", "nnd15os"])
def test_every_row_of_fruit_is_edited_and_random_fruit_sent(drive, demo):
    d = drive(demo, sequence=[["banana", 0], ["apple", 1], ["orange", 1]])
    d.drag("fruit", by=d.where("fruit", 2) - d.where("fruit", 0), index=0)
    d.click("scanner of fruit", 2)
    d.click("fruit", 1, button=RIGHT)
    d.set(**{FIGURES: ["belt"]})
    d.click("switch")
    d.button("Random fruit")
    *edited, (_, scanner) = d.parameters["sequence"]
    assert edited == [["apple", 1], ["banana", 1]] and scanner == 0


def test_the_plain_hebb_neuron_has_its_threshold_and_initial_weight_dragged(drive):
    d = drive("nnd15uh")
    d.drag("threshold", (1, 0.8))
    d.drag("initial weight", (0, 0.3))
    assert (d.parameters["b"], d.parameters["w"]) == pytest.approx((-0.8, 0.3), abs=0.02)


def test_ask_shows_only_the_next_fruit_and_no_next_move(drive):
    d = drive("nnd15uh", steps=2)
    d.set(**{ASK: True})
    assert len(d.grip("fruit").px) == 3
    d = drive("nnd15gis")
    d.set(**{ASK: True})
    assert "change" not in [grip.name for grip in d.view.stage.grips]


def test_a_layer_of_instars_learns_row_by_row_and_only_where_a_neuron_fires():
    layer = {"points": [[1, 0, 1], [0, 1, 1]], "p0": [[1, 0], [0, 1]], "biases": [-0.75, -0.75]}
    results = nndgui.run("nnd15is", learning_rate=0.5, **layer)
    assert results["outputs"] == [[1, 0], [0, 1]]
    assert results["w"] == [[0.5, 0, 0.5], [0, 0.5, 0.5]]


@pytest.mark.parametrize(("transfer", "off"), [("hardlim", 0), ("hardlims", -1)])
def test_a_layer_of_outstars_recalls_in_either_coding(transfer, off):
    layer = {"points": [[1, 0], [0, 1]] * 2, "p0": [[1, off], [off, 1]], "biases": [-0.5, -0.5]}
    results = nndgui.run("nnd15os", learning_rate=1, transfer=transfer, **layer)
    assert results["outputs"][2:] == [[1, off], [off, 1]]


def test_a_layer_is_designed_in_its_diagram_and_its_arrays_follow_each_other(drive):
    d = drive("nnd15is", points=[[5, -5, 5]], biases=[0, 0], learning_rate=0)
    d.drag(symbol_of(("w", 0, 1, 2), (3, 2)), by=(-60, 0))
    assert d.parameters["weights"][0] == [0, 0, 0] and d.parameters["weights"][1][2] < 0
    d.seek(1)
    assert d.results["a"] == [1, 0]
    d.set(weights=[[1, 2]] * 3)
    assert (d.parameters["points"], d.parameters["biases"]) == ([[5, -5]], [0, 0, 0])
    d.set(points=[])
    d.button("Orange")
    assert d.parameters["sequence"][-1] == ["orange", 1]


def test_a_weight_that_has_yet_to_learn_has_not_forgotten():
    demo = Session.open("nnd15edr", "E15.1").demo
    assert not demo.challenges[1].met(demo, nndgui.run("nnd15edr", preset="E15.1", steps=1))
