import numpy as np
import pytest

import nndgui
from nndgui.model.changes import END, FIGURES


def test_a_start_in_the_middle_hollow_frees_gradient_descent(drive):
    d = drive("random-search", max_steps=20)
    assert d.results["gradient_f"] > 3
    d.drag("start", (0.5, -0.5))
    assert d.parameters["x0"] == pytest.approx([0.5, -0.5], abs=0.05)
    assert d.results["gradient_f"] < 0.1


def test_clicks_propose_moves_from_where_the_last_one_ended(drive):
    d = drive("random-search", population=1, max_steps=5)
    d.click(("map", (2.1, -3.5)))
    assert d.results["accepted"] == 1 and "kept" in d.texts("map")
    d.click(("map", (2.3, -1)))
    assert np.array(d.parameters["moves"]) == pytest.approx(np.array([[0, -2.3], [1, 2.8]]), abs=0.05)
    assert d.results["accepted"] == 1 and "rejected" in d.texts("map")
    d.button("Clear moves")
    assert d.parameters["moves"] == []


def test_many_starts_and_the_other_views(drive):
    d = drive("random-search", max_steps=3, surface="neuron", many_starts=True, show_surface=True)
    assert "from 100 starts" in d.texts("starts")
    d.button("Evaluations")
    assert "evaluations" in d.texts("progress")


def test_dragging_turns_and_stretches_the_valley(drive):
    d = drive("optimizers", max_steps=40)
    d.drag("start in a small map", by=(30, 0), index=3)
    assert d.parameters["x0"][0] > -2.4 and d.parameters["x0"][1] == pytest.approx(1, abs=0.02)
    d.set(**{FIGURES: ["map"]})
    d.drag("axis of the valley", (1, 1), index=0)
    assert np.array(d.parameters["hessian"]) == pytest.approx(np.array([[11, -9], [-9, 11]]), abs=0.3)
    d.drag("start", (2, -1))
    assert d.parameters["x0"] == pytest.approx([2, -1], abs=0.03)


def test_hiding_a_method_keeps_the_run(drive):
    d = drive("optimizers", max_steps=40, learning_rates=[1, 0.2, 0.5, 0.05, 1, 0.1])
    run = d.page.session.run
    assert "Diverged: Gradient descent" in d.texts("")
    d.click("method", 0)
    assert "descent" not in d.parameters["shown"] and d.page.session.run is run
    d.click("method", 0)
    assert len(d.parameters["shown"]) == 6


@pytest.mark.parametrize(("mode", "moved"), [("batch", 64), ("layer", 0)])
def test_shifting_a_sample_moves_everything_or_nothing(drive, mode, moved):
    d = drive("normalization", mode=mode)
    d.drag("mean of sample 2", by=(40, 0))
    assert f" {moved} of the 64" in d.texts("")


def test_editing_pointing_and_undoing_the_normalisation(drive):
    d = drive("normalization")
    d.type_in_place("input cell", "7", index=5)
    assert d.parameters["x"][0][1][0][1] == 7 and " 16 of the 64" in d.texts("")
    assert "{7 − " in d.page.side.working.lines[-1]
    before = d.texts("input")
    d.hover("output cell", 0)
    assert d.texts("input") != before, "the numbers of another channel are shown"
    d.button("Restore the input")
    assert np.array(d.results["y"]) == pytest.approx(np.array(d.parameters["x"]))
    d.click("mode", 3)
    d.type("shape", "3", index=1)
    assert (d.parameters["mode"], d.parameters["groups"], np.shape(d.results["y"])) == ("group", 1, (4, 3, 2, 2))


def test_normalisation_at_its_edges():
    assert nndgui.run("normalization", x=[[[[0.1] * 3]]], epsilon=0, beta=2)["y"] == [[[[2, 2, 2]]]]
    assert nndgui.run("normalization", x=[[[[5]]]], inference=True, running_mean=1, running_variance=4, epsilon=0)[
        "y"
    ] == [[[[2]]]]
    one = [nndgui.run("normalization", preset="Batch of one", mode=mode)["y"] for mode in ("batch", "instance")]
    assert one[0] == one[1]
    for mode in ("group", "batch"):
        with pytest.raises(ValueError, match="3 does not divide 4"):
            nndgui.run("normalization", mode=mode, groups=3)
    assert np.shape(nndgui.run("normalization", shape=[2, 3, 2, 2])["mean"]) == (2, 3)


def test_drawing_on_the_pad_and_sweeping_the_labels(drive):
    d = drive("pretraining", pretrain_steps=10, train_steps=5, samples=60, sweep=True)
    run, recording = d.page.session.run, d.page.session.demo.pretraining
    d.button("Draw an image")
    d.drag(("pad", (10, 150)), (150, 150))
    assert d.parameters["p"] == [[1] * 8] + [[-1] * 8] * 7 and d.page.session.run is run
    d.set(**{FIGURES: ["data", "accuracy"]})
    d.click("example", 1)
    assert np.ravel(d.parameters["p"]).tolist() == d.page.session.demo.examples.p[1].tolist()
    d.drag("labels", (10, 50))
    assert d.parameters["labeled"] == 10 and d.page.session.demo.pretraining is recording
    d.seek(9)
    assert d.results["test_accuracy"] is None
    d.seek(10)
    assert d.results["moved"] == [0, 0, 0]


def test_each_method_has_a_small_map_of_its_own(drive):
    d = drive("optimizers", steps=END, max_steps=10, shown=["descent", "adam"])
    (descent, _), (adam, _) = d.panel("lanes").curves
    moves = np.array(d.results["x"])[[0, 5]] - d.parameters["x0"]
    drawn = np.array([descent[-1] - descent[0], adam[-1] - adam[0]])
    assert drawn / drawn[0, 0] == pytest.approx(moves / moves[0, 0])


def test_inference_is_not_mistaken_for_undoing_and_an_input_can_be_dragged(drive):
    d = drive("normalization", inference=True)
    assert "running values" in d.texts("")
    d.drag("input cell", by=(40, 0), index=5)
    assert " 1 of the 64" in d.texts("")
