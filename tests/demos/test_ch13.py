import numpy as np
import pytest

import nndgui
from driver import RIGHT, tone
from nndgui.model.run import verdict
from nndgui.model.session import Session
from nndgui.picture import Stage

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
    assert tone(d) == "warn"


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
    d.click(("errors", (3, 0.1)))
    assert d.page.session.moment().k == 3
    d.drag("end of the data", (0, 0), index=1)
    assert d.parameters["data_range"] == pytest.approx([-1, 0], abs=0.011)
    d.button("New seed")
    assert d.parameters["seed"] == 1


def test_a_thumbnail_shows_the_fit_that_its_ratio_gives(drive):
    d = drive("nnd13reg", **QUICK)
    d.click("ratio", 2)
    assert d.parameters["rho"] == 0.25
    at = d.page.session.moment()
    assert at.side_result(at.demo.finished_fit, 0.25).x == pytest.approx(d.results["x"])
    d.click(("fit", (-0.25, 1)))
    assert len(d.parameters["targets"]) == 6


@pytest.mark.parametrize(
    ("preset", "least", "most"), [("Figure", 4, 8), ("Twice", 4, 8), ("Harder", 15, 22), ("Every", 9, 10)]
)
def test_the_data_decide_how_many_parameters_are_used(preset, least, most):
    assert least < nndgui.run("nnd13breg", preset=preset)["gamma"] < most


def test_a_collapse_to_a_flat_line_is_named(drive):
    d = drive("nnd13breg", hidden=2, init="small", frequency=4, max_steps=40)
    assert d.results["gamma"] < 1 and tone(d) == "bad"
    assert "second" in [mark.color for mark in d.panel("fit").marks], "the fit with no penalty is drawn too"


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
    d.show_all()
    d.type_in_place("t of examples row", "3", index=1)
    assert d.parameters["targets"] == [1, 3]
    d.set(learning_rate=0.7)
    assert tone(d) == "bad"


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
    d.set(rho=1)
    assert d.panel("weights").view == view


def test_linked_methods_are_said_to_agree_only_where_they_do(drive):
    d = drive("nnd13esr", link=True)
    assert tone(d) == "good"
    d.set(learning_rate=0.66)
    assert d.results["distance"] > 0.25 and tone(d) == "warn"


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
    assert " 2.4" in d.texts("now") and "−2.4" in d.texts("now")


def test_measuring_follows_the_faint_forecast(drive):
    d = drive("nnd13spn")
    faint = next(mark for mark in d.panel("estimates").marks if mark.color == "accent" and mark.alpha < 1)
    forecast = d.panel("estimates").locate(*np.frombuffer(faint.xy)[20:22])
    d.button("Measure ten")
    assert forecast == pytest.approx([11, d.results["x_mp"]])


def test_extrapolation_is_named_only_where_the_data_leave_room_for_it(drive):
    d = drive("nnd13es", preset="Extrapolation", max_steps=20)
    assert d.page.session.demo.strays(np.array(d.results["best_x"])) and tone(d) == "warn"
    d.set(data_range=[-1, 1])
    assert not d.page.session.demo.strays(np.array(d.results["best_x"]))


@pytest.mark.parametrize("demo", ["nnd13reg", "nnd13breg"])
def test_the_data_range_is_dragged_and_a_point_removed(drive, demo):
    d = drive(demo, **QUICK)
    d.drag("end of the data", (0, 0), index=0)
    d.click("point", 1, RIGHT)
    assert np.ravel(d.parameters["points"]) == pytest.approx([0, 0.5, 0.75, 1], abs=0.011)


@pytest.mark.parametrize(("demo", "values"), [("nnd13reg", {}), ("nnd13reg", {"rho": 1}), ("nnd13breg", {})])
def test_rounding_does_not_decide_the_status_at_a_minimum(demo, values):
    statuses = {nndgui.run(demo, frequency=1 + nudge * 1e-13, **values)["status"] for nudge in range(4)}
    assert statuses == {"converged"}


def test_the_turn_of_figure_13_4_fills_much_of_its_plot():
    session = Session.open("nnd13es", "Figure 13.4")
    session.work()
    stage, results = Stage(), session.results()
    stage.compose(session.moment(), 1076, 620)
    plot = stage.panels["errors"]
    assert results["validation_error"] - results["best_validation_error"] > (plot.top - plot.bottom) / 3


def estimates(**values):
    found = nndgui.run("nnd13spn", **values)
    return found["x_ml"], found["x_mp"]


@pytest.mark.parametrize("variance", [1e-6, 0.5, 30])
def test_typed_gaussians_agree_with_the_closed_form(variance):
    data = {"targets": [0.3, 1.9, -0.4]}
    exact = estimates(noise_variance=variance, **data)
    assert estimates(noise_variance=variance, prior_formula="exp(-x^2/4)", **data) == pytest.approx(exact, abs=1e-5)
    if variance > 0.1:  # a narrower one underflows
        assert estimates(likelihood_formula=f"exp(-(t-x)^2/{2 * variance})", **data) == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize(
    "text", ["1/x, 0 ≤ t ≤ x", "1/X IF t >= 0 and x >= t", "1/x, for 0,0 <= t < x", "x^-1; t > 0; t <= x"]
)
def test_a_condition_is_typed_in_several_ways(text):
    assert estimates(likelihood_formula=text, targets=[0.5, 1.2345])[0] == pytest.approx(1.2345)


@pytest.mark.parametrize("text", ["", "for x > 0", "x for", "x for x", "x for < x", "x for x = 1", "t", "x > 0"])
def test_a_bad_density_is_refused_by_name(text):
    with pytest.raises(ValueError, match="prior_formula"):
        estimates(prior_formula=text)


@pytest.mark.parametrize(
    ("likelihood", "targets"),
    [("1/x for 0 <= t <= x", [-1]), ("1 for x - 1 <= t <= x + 1", [0]), ("exp(-(t-x)^2)", [7])],
    ids=["impossible", "flat", "out of range"],
)
def test_no_estimate_is_made_up(likelihood, targets):
    session = Session.open("nnd13spn", saved={"likelihood": "typed", "prior": "typed", "prior_formula": "1"})
    session.edit({"likelihood_formula": likelihood, "targets": targets})
    assert session.results()["x_ml"] is session.results()["x_mp"] is None
    assert verdict(session.moment()).tone == "warn"
    Stage().compose(session.moment(), 1076, 620)


def test_a_click_adds_a_measurement_to_a_typed_likelihood(drive):
    d = drive("nnd13spn", likelihood_formula="1/x for 0 <= t <= x")
    d.click(("densities", (3, 0)))
    assert d.results["x_ml"] == pytest.approx(3, abs=0.02)


@pytest.mark.parametrize(("penalty", "times"), [("slope", 1), ("curvature", 2)])
def test_a_penalty_on_a_derivative_gives_the_solution_of_its_equations(penalty, times):
    p, t = np.array([-0.8, 0, 0.5, 0.9]), np.array([0.3, -1.0, 0.4, 2.0])
    g = np.vander(p, 4, increasing=True)
    d = np.column_stack([np.polynomial.Polynomial.basis(k).deriv(times)(p) for k in range(4)])
    got = nndgui.run("nnd13reg", order=3, penalty=penalty, rho=0.05, points=p[:, None], targets=t)
    solver = np.linalg.solve(g.T @ g + 0.05 * d.T @ d, g.T)
    assert got["x"] == pytest.approx(solver @ t, abs=1e-6)
    assert got["gamma"] == pytest.approx(np.trace(g @ solver))


def test_a_typed_function_gives_the_data_and_the_test():
    values = {"function": "ln(p)", "data_range": [1, 3], "test_samples": 5, "noise": 0.1, "noise_kind": "uniform"}
    demo = Session.open("nnd13es", saved={**values, "validation_samples": 2}).demo
    assert 0.05 < np.abs(demo.data.t - np.log(demo.data.p[:, 0])).max() <= 0.1
    assert demo.validation.p.ravel().tolist() == [1.5, 2.5]
    flat = nndgui.run("nnd13es", steps=0, x0=[0, 0, 0, 0], **values)
    assert flat["test_error"] == pytest.approx(np.mean(np.log([1, 1.5, 2, 2.5, 3]) ** 2))
    with pytest.raises(ValueError, match="function"):
        nndgui.run("nnd13es", function="ln(p)")


def test_the_test_range_stays_while_a_wide_data_range_is_dragged(drive):
    d = drive("nnd13reg", **QUICK, function="p", data_range=[-3, 3])
    d.drag("end of the data", (0, 0), index=1)
    assert d.parameters["data_range"] == pytest.approx([-3, 0], abs=0.03)
    assert d.parameters["test_range"] == [-3, 3]


def test_each_repeat_is_the_run_with_its_seed():
    values = QUICK | {"noise": 0.3}
    demo = Session.open("nnd13es", saved=values).demo
    alone = nndgui.run("nnd13es", seed=3, **values)
    assert [*demo.test_errors(3)][-1] == (alone["best_test_error"], alone["test_error"])
    demo = Session.open("nnd13reg", saved=values).demo
    alone = [nndgui.run("nnd13reg", seed=3, rho=rho, **values)["test_error"] for rho in (0.01, 0)]
    assert list([*demo.test_errors(3)][-1]) == alone
