import numpy as np
import pytest

import nndgui
from driver import RIGHT

QUICK = {"hidden": 3, "max_steps": 8, "samples": 5, "noise": 0}


def test_early_stopping_keeps_the_best_weights_and_not_the_last():
    stopped, whole = nndgui.run("nnd13es", stop_early=True), nndgui.run("nnd13es")
    assert stopped["x"] == nndgui.run("nnd13es", steps=stopped["best_step"] + 10)["x"]
    assert stopped["best_x"] == nndgui.run("nnd13es", steps=stopped["best_step"])["x"]
    assert whole["train_error"] < stopped["train_error"]
    assert whole["test_error"] > 2 * stopped["best_test_error"]


def test_validation_points_never_enter_the_update():
    other = nndgui.run("nnd13es", steps=5, validation_points=[[0.3]], validation_targets=[9])
    assert other["x"] == nndgui.run("nnd13es", steps=5)["x"]


def test_without_a_validation_point_the_run_does_not_stop_early(drive):
    d = drive("nnd13es", points=[[0]], targets=[1], stop_early=True, patience=1)
    assert (d.results["status"], d.results["best_step"]) == ("converged", None)
    assert "no validation point" in d.texts("errors")


def test_both_sets_are_edited_and_points_change_sides(drive):
    d = drive("nnd13es", **QUICK)
    d.drag("point", (0.1, 1.2), index=2)
    assert d.parameters["points"][2] == pytest.approx([0.1], abs=0.01)
    assert d.parameters["validation_points"] == [[-0.75], [-0.25], [0.25], [0.75]]
    d.double_click(("now", (0.5, 1)))
    assert [0.5] in d.parameters["validation_points"] and len(d.parameters["points"]) == 4
    d.button("Add △")
    d.click(("now", (-0.5, 0.8)))
    assert len(d.parameters["validation_targets"]) == 6
    d.click(("now", (-0.5, -1)), button=RIGHT)
    assert len(d.parameters["targets"]) == 3
    d.button("Discard my points")
    assert d.parameters["points"] == d.parameters["validation_points"] == []


def test_the_error_plot_seeks_and_the_data_range_is_dragged(drive):
    d = drive("nnd13es", **QUICK)
    d.click(("errors", (4, 1)))
    assert "step 3" in d.texts("now")
    d.drag("end of the data", (0, 0), index=1)
    assert d.parameters["data_range"] == pytest.approx([-1, 0], abs=0.011)
    assert "extrapolation" in d.texts("now")
    d.button("New seed")
    assert d.parameters["seed"] == 1


def test_a_thumbnail_shows_the_fit_that_its_ratio_gives(drive):
    d = drive("nnd13reg", **QUICK)
    d.click("take ρ = 0.25")
    assert d.parameters["rho"] == 0.25
    assert f"= {d.results['gamma']:.2g}" in d.texts("ratio2")
    d.click(("fit", (-0.25, 1)))
    assert len(d.parameters["targets"]) == 6


@pytest.mark.parametrize(
    ("preset", "least", "most"), [("Figure", 4, 8), ("Twice", 4, 8), ("Harder", 15, 22), ("Every", 9, 10)]
)
def test_the_data_decide_how_many_parameters_are_used(preset, least, most):
    assert least < nndgui.run("nnd13breg", preset=preset)["gamma"] < most


def test_a_collapse_to_a_flat_line_is_named(drive):
    d = drive("nnd13breg", hidden=2, init="small", frequency=4, show_plain=True, max_steps=40)
    assert "flat line" in d.texts("") and "no penalty" in d.texts("fit")


def test_both_markers_slide_along_their_paths(drive):
    d = drive("nnd13esr")
    d.drag("stopping point", nndgui.run("nnd13esr", steps=4)["x"])
    assert d.results["equivalent_rho"] == pytest.approx(2.5)
    d.drag("regularized minimum", (0.625, 0.125))
    assert d.parameters["rho"] == pytest.approx(0.5, abs=0.03)
    d.set(link=True)
    d.drag("regularized minimum", nndgui.run("nnd13esr", rho=1)["x_mp"])
    assert d.results["equivalent_rho"] == pytest.approx(1)
    d.drag("start in descent", (0.2, -0.5))
    assert d.parameters["x0"] == pytest.approx([0.2, -0.5], abs=0.01)
    d.type_in_place("t of examples row", "3", index=1)
    assert d.parameters["targets"] == [1, 3]
    d.set(learning_rate=0.7)
    assert "diverges" in d.texts("")


def test_measurements_and_the_prior_answer_to_the_hand(drive):
    d = drive("nnd13spn")
    d.click(("densities", (-2, 0)))
    d.drag("measurement", (2, 0.2), index=1)
    assert d.parameters["targets"] == pytest.approx([1, 2], abs=0.01)
    d.click("measurement", 1, RIGHT)
    d.drag("peak of the prior", (-1, (2 * np.pi) ** -0.5))
    assert (d.parameters["prior_mean"], d.parameters["prior_variance"]) == pytest.approx((-1, 1), abs=0.02)
    d.drag("signal", (2, 0))
    d.button("Measure ten")
    d.button("Measure")
    assert len(set(d.parameters["targets"])) == 12
    assert np.mean(d.parameters["targets"][1:]) == pytest.approx(2, abs=0.9)
    d.button("Clear")
    assert d.results["x_ml"] is None


def test_an_update_solves_the_penalized_equations_for_a_polynomial():
    p, t = np.array([-0.8, 0.1, 0.5, 0.9]), np.array([0.3, -1.0, 0.4, 2.0])
    g = np.vander(p, 3, increasing=True)
    got = nndgui.run("nnd13reg", steps=1, model="polynomial", order=2, rho=0.5, points=p[:, None], targets=t)
    assert got["x"] == pytest.approx(np.linalg.solve(g.T @ g + 0.51 * np.eye(3), g.T @ t))


def test_the_weight_bars_keep_their_scale_while_the_weights_shrink(drive):
    d = drive("nnd13reg", rho=0, max_steps=6)
    view = d.panel("weights").view
    assert "no penalty" in d.texts("terms")
    d.set(rho=1)
    assert d.panel("weights").view == view and "ρE_W" in d.texts("terms")


def test_linked_methods_are_said_to_agree_only_where_they_do(drive):
    d = drive("nnd13esr", link=True)
    assert "nearly the same" in d.texts("")
    d.set(learning_rate=0.66)
    assert d.results["distance"] > 0.25 and "only for small" in d.texts("")


def test_sliding_the_ratio_at_the_last_step_shows_the_new_finished_fit(drive):
    d = drive("nnd13reg", **QUICK)
    before = d.results["weight_sum"]
    d.slide("rho", 0.95)
    assert d.parameters["rho"] > 0.1 and d.results["status"] != "running"
    assert d.results["weight_sum"] < before


def test_bayesian_regularization_follows_edited_data(drive):
    d = drive("nnd13breg", **QUICK)
    before = d.results["gamma"]
    d.drag("point", (0.1, 1.2), index=2)
    d.click(("fit", (-0.25, 1)))
    d.click("point", 0, RIGHT)
    assert d.parameters["targets"] == pytest.approx([-1, 1.2, 1, 0, 1], abs=0.02)
    assert d.results["gamma"] != before


def test_a_curve_is_marked_where_it_leaves_the_plot(drive):
    d = drive("nnd13es", steps=0, x0=[1, 0, 3, 0], noise=0)  # a = 3 tanh p
    plot, exits = d.panel("now"), {}
    for mark in plot.marks:
        if getattr(mark, "shape", "") in ("triangle", "down") and mark.color == "accent":
            exits[mark.shape] = plot.locate(*np.frombuffer(mark.xy))[0]
    assert exits == pytest.approx({"triangle": np.arctanh(0.5), "down": -np.arctanh(0.5)}, abs=1e-3)
    assert "to 2.4" in d.texts("now") and "to −2.4" in d.texts("now")


def test_measuring_follows_the_faint_forecast(drive):
    d = drive("nnd13spn")
    faint = next(mark for mark in d.panel("estimates").marks if mark.color == "accent" and mark.alpha < 1)
    forecast = d.panel("estimates").locate(*np.frombuffer(faint.xy)[20:22])
    d.button("Measure ten")
    assert forecast == pytest.approx([11, d.results["x_mp"]])


def test_extrapolation_is_named_only_where_the_data_leave_room_for_it(drive):
    d = drive("nnd13es", preset="Extrapolation", max_steps=20)
    assert "Extrapolation" in d.texts("")
    d.set(data_range=[-1, 1])
    assert "Extrapolation" not in d.texts("")


@pytest.mark.parametrize("demo", ["nnd13reg", "nnd13breg"])
def test_the_data_range_is_dragged_and_a_point_removed(drive, demo):
    d = drive(demo, **QUICK)
    d.drag("end of the data", (0, 0), index=0)
    d.click("point", 1, RIGHT)
    assert np.ravel(d.parameters["points"]) == pytest.approx([0, 0.5, 0.75, 1], abs=0.011)
