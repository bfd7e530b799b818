import numpy as np

import nndgui
from driver import RIGHT

DEMO = "perceptron-vs-adaline"


def test_points_are_added_moved_relabelled_and_removed(drive):
    d = drive(DEMO, max_steps=80)
    d.click("class to add")
    d.click(("plane", (-2.5, 1)))
    d.drag("point", (-1.5, -1.5), index=8)
    assert (d.parameters["points"][8], d.parameters["targets"][8]) == ([-1.5, -1.5], [-1])
    d.double_click("point", 8)
    assert d.results["optimum_errors"] == 1
    d.click("point", 8, RIGHT)
    assert d.results["optimum_errors"] == 0


def test_the_start_is_dragged_and_outputs_come_and_go(drive):
    d = drive(DEMO, max_steps=40)
    d.click("show the start")
    d.drag("initial weights", (2, 0))
    d.drag(("plane", (-0.5, 2)), (0.5, 2))
    assert (d.results["perceptron_w"], d.results["perceptron_b"]) == ([[2, 0]], [-1])
    d.button("Add an output")
    d.button("Add an output")
    assert np.shape(d.results["adaline_w"]) == (3, 2)
    d.button("Remove an output")
    assert len(d.results["optimum_b"]) == 2


def test_a_diverged_rule_is_frozen_while_the_other_goes_on():
    early, late = (nndgui.run(DEMO, preset="Not separable", learning_rate=0.9, steps=k) for k in (200, 400))
    assert early["adaline_w"] == late["adaline_w"] and np.abs(late["adaline_w"]).max() > 1e6
    assert early["perceptron_w"] != late["perceptron_w"]


def test_zero_weights_have_no_margin():
    assert nndgui.run(DEMO, w=[[0, 0]], steps=0)["adaline_margin"] is None


def test_far_points_drag_least_squares_into_errors():
    results = nndgui.run(DEMO, preset="Far points")
    assert results["optimum_errors"] > results["perceptron_errors"] == 0


def test_far_points_are_shown_once_adaline_has_reached_the_optimum():
    results = nndgui.run(DEMO, preset="Far points")
    assert np.allclose(results["adaline_w"], results["optimum_w"], atol=0.03)
    assert results["adaline_errors"] == results["optimum_errors"]


def test_the_verdict_says_when_no_line_can_succeed(drive):
    assert "No line can separate" in drive(DEMO, preset="Not separable", max_steps=40).texts("")
    assert "No line" not in drive(DEMO, max_steps=1).texts("")
