import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox
from pytest import approx

import nndgui
from driver import LEFT, PLAIN, RIGHT
from nndgui.model.changes import END, FIGURES, VIEW
from nndgui.model.session import Session
from nndgui.picture.marks import Fill

METHODS = ["nnd12sd1", "nnd12sd2", "nnd12mo", "nnd12vl", "nnd12cg", "nnd12m"]


@pytest.mark.parametrize("demo", [*METHODS, "nnd12ls", "nnd12ms"])
def test_the_result_follows_the_start_during_the_drag(drive, demo):
    d = drive(demo)
    d.drag("start", (1, 3), release=False)
    assert d.parameters["x0"] == approx([1, 3], abs=0.1)
    steps = d.results.get("iterations")
    assert d.results["f"] == nndgui.run(demo, steps=steps, x0=d.parameters["x0"])["f"]


def test_two_clicks_on_the_diagram_choose_a_pair_and_buttons_the_books(drive):
    d = drive("nnd12sd1", max_steps=5)
    d.set(**{FIGURES: ["contours", "network"]})
    d.click("b²")
    d.click("w¹₂,₁")
    assert d.parameters["pair"] == ["b2", "w1_2"]
    assert d.page.session.demo.ground.window == (-11, 9, 0, 20)
    for _ in range(3):
        d.button("Train another pair")
    assert [d.parameters[name] for name in ("x0", "learning_rate", "max_steps")] == [[-1, 1.5], 12.5, 60]
    assert d.results["x"] == approx([-5, 5], abs=1e-3)


def test_further_starts_and_rivals_change_no_result(drive):
    d = drive("nnd12m", preset="All methods")
    d.button("Add a start")
    d.drag("other start", (12, 12))
    assert d.parameters["other_starts"][0] == approx([12, 12], abs=0.1)
    assert dict(d.results) == nndgui.run("nnd12m")
    at = d.page.session.moment()
    assert at.demo.tracks(at)[2].x[-1].tolist() == nndgui.run("nnd12mo")["x"]
    d.click("other start", button=RIGHT)
    assert d.parameters["other_starts"] == []


def test_the_surface_is_turned_panned_and_reshaped(drive):
    d = drive("nnd12sd1", max_steps=5)
    d.set(**{FIGURES: ["contours", "surface"]})
    camera, left = d.panel("surface").camera, d.panel("contours").left
    d.drag("view of surface", by=(40, 0))
    d.drag(("contours", (8, 8)), by=(40, 0))
    assert d.panel("surface").camera != camera and d.panel("contours").left < left
    d.click(("contours", (10, 6)))
    assert d.parameters["x0"] == approx([10, 6], abs=0.1)
    d.set(w1=[[3], [10]], x0=[3, 1])
    assert (d.results["status"], d.results["iterations"]) == ("converged", 0)


def test_equal_biases_stay_equal(drive):
    d = drive("nnd12sd1", preset="Saddle", steps=END, max_steps=1000)
    assert d.results["x"][0] == d.results["x"][1] == approx(0, abs=1e-3)
    assert "saddle" in d.texts("")


@pytest.mark.parametrize(
    ("demo", "values", "said"),
    [
        ("nnd12m", {"x0": [-3, 10]}, "local minimum"),
        ("nnd12cg", {"pair": ["b1_1", "b1_2"], "x0": [8, 8], "formula": "none"}, "saddle point"),
        ("nnd12cg", {}, "13 steps"),
        ("nnd12vl", {"max_steps": 100}, "near the minimum"),
        ("nnd12mo", {}, "Without momentum the search does not"),
        ("nnd12mo", {"preset": "E12.3"}, "Without momentum the search diverges"),
    ],
)
def test_the_verdict_names_where_a_run_has_come_to_rest(drive, demo, values, said):
    assert said in drive(demo, steps=END, **values).texts("")


def test_the_rate_is_dragged_against_the_stability_limit(drive):
    d = drive("nnd12sd2", max_steps=152)
    d.set(**{FIGURES: ["limit"]})
    assert np.diff(d.page.session.moment().series("f")).max() > 0
    d.drag("learning rate", (1, 2))
    assert (
        d.parameters["learning_rate"] == approx(2, abs=0.1) and np.diff(d.page.session.moment().series("f")).max() < 0
    )
    d.click(("limit", (100, 30)))
    assert d.results["iterations"] == approx(100, abs=1)
    assert np.sum(d.results["example_gradients"], axis=0) == approx(d.results["gradient"])


def test_switching_to_the_quadratic_brings_a_start_a_rate_and_the_roots(drive):
    d = drive("nnd12mo", steps=END)
    d.set(surface="quadratic")
    d.show_all()
    assert (d.parameters["x0"], d.results["status"]) == ([0.5, 0.5], "converged")
    d.slide("momentum", 0)
    d.slide("learning_rate", 1)
    assert d.results["radius"] > 1 and d.results["status"] == "diverged"


def test_rejections_and_curves_lead_to_their_iterations(drive):
    d = drive("nnd12vl", steps=0)
    d.button("Next rejection")
    assert (d.results["iterations"], d.results["accepted"]) == (31, False)
    assert d.results["f_trial"] > 1.04 * d.results["f"]
    d.click(("rate", (4, 10)))
    assert d.results["iterations"] == 4
    assert d.parameters["learning_rate"] == 7


def test_the_first_direction_and_interval_are_dragged(drive):
    d = drive("nnd12ls")
    d.drag("end of the first interval", (4, 1), index=1)
    assert d.parameters["interval"] == approx([1.28, 4], abs=0.03)
    assert d.results["probes"] == []
    d.drag("direction", (-4, 5))
    assert d.results["direction"] == approx([0, 0.2128], abs=0.005)
    d.seek(3)
    d.show_all()
    d.click("table row", 1)
    assert d.page.session.moment().step.reduced == 2
    d.button("Automatic")
    assert d.parameters["direction"] == d.parameters["interval"] == []


def test_a_leg_opens_as_a_line_search_with_the_same_end(drive):
    d = drive("nnd12cg", steps=2)
    x = d.results["x"]
    d.button("Open this line search")
    d.seek(10_000)
    assert d.page.session.demo.card.id == "nnd12ls" and d.results["x"] == approx(x)


def test_a_marquardt_iteration_opens_as_a_step_that_is_then_taken(drive):
    d = drive("nnd12m", steps=1)
    d.button("Open this step")
    d.button("Take this step")
    assert d.parameters["x0"] == approx(nndgui.run("nnd12m", steps=2)["x"])


def test_mu_is_set_by_the_tip_or_the_cursor(drive):
    d = drive("nnd12ms")
    d.drag("step", (-3.97, 3.64))
    assert d.parameters["mu"] == approx(0.001, rel=0.15) and not d.results["accepted"]
    d.show_all()
    d.drag("μ", (1, 1))
    assert d.parameters["mu"] == approx(1, rel=0.15) and d.results["accepted"]
    d.type("mu", "0")
    assert d.results["dx"] == d.results["dx_gauss_newton"]


@pytest.mark.parametrize(
    ("demo", "values"),
    [
        ("nnd12mo", {"momentum": 1}),
        ("nnd12m", {"mu_factor": 1}),
        ("nnd12m", {"surface": "quadratic"}),
        ("nnd12ls", {"direction": [0, 0]}),
        ("nnd12ls", {"interval": [1, 1]}),
        ("nnd12ls", {"epsilon": 0}),
        ("nnd12sd1", {"pair": ["b2", "b2"]}),
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(demo, values):
    with pytest.raises(ValueError, match=f"^{next(iter(values))}: "):
        nndgui.run(demo, **values)


@pytest.mark.parametrize(
    ("demo", "name"), [("nnd12sd2", "learning_rate"), ("nnd12cg", "reset"), ("nnd12m", "mu"), ("nnd12m", "mu_factor")]
)
def test_the_path_follows_a_slider(drive, demo, name):
    d = drive(demo, max_steps=4)
    before = d.results["x"]
    d.slide(name, 0.8)
    assert before != d.results["x"] == nndgui.run(demo, max_steps=4, **{name: d.parameters[name]})["x"]


def test_with_batching_switched_off_a_step_follows_one_example(drive):
    d = drive("nnd12sd2", max_steps=1)
    QTest.mouseClick(d.control("batch").findChild(QCheckBox), LEFT, PLAIN, QPoint(8, 8))
    d.settle()
    first = np.array(nndgui.run("nnd12sd2", steps=0)["example_gradients"][0])
    assert d.results["x"] == approx(-4 - 7 * first, abs=1e-12)


def test_the_formula_is_chosen_from_its_menu(drive):
    d = drive("nnd12cg", steps=1)
    assert d.results["beta"] != 0
    QTest.keyClick(d.control("formula").findChild(QComboBox), Qt.Key.Key_End)
    d.settle()
    assert (d.parameters["formula"], d.results["beta"]) == ("none", 0)


def test_a_click_on_the_error_curve_goes_to_its_iteration(drive):
    d = drive("nnd12cg")
    d.click(("error", (11, 0.8)))
    assert d.results["iterations"] == 10


def test_a_gradient_too_short_to_see_is_enlarged_and_says_so(drive):
    d = drive("nnd12cg")
    d.seek(3)
    assert "enlarged 100" in d.texts("contours")
    d.seek(0)
    assert "enlarged" not in d.texts("contours")


def test_each_rejected_trial_is_labelled_with_its_mu_on_the_plot_or_at_its_edge(drive):
    d = drive("nnd12m", steps=4)
    assert "$μ = 1.6×10⁻⁵, 8×10⁻⁵, 0.0004$" in d.texts("contours")
    d.set(**{VIEW: {"contours": (-5, 15, -5, 15)}})
    assert "$μ = 0.0004$" in d.texts("contours") and "$μ = 1.6×10⁻⁵, 8×10⁻⁵$" in d.texts("contours")
    d.wheel(("contours", (8, 8)), -20)
    assert all(f"$μ = {mu}$" in d.texts("contours") for mu in ("0.0004", "8×10⁻⁵", "1.6×10⁻⁵"))


def test_the_close_up_turns_the_step_and_keeps_its_length_on_screen(drive):
    d = drive("nnd12ms")
    d.show_all()
    d.drag("direction of the step", (0, 0.8))
    assert d.parameters["mu"] == approx(0.001, rel=0.15)
    d.set(mu=100)
    assert np.hypot(*d.grip("direction of the step").anchors[0]) == approx(1)
    assert d.results["dx"] == approx(-np.array(d.results["gradient"]) / 200, rel=0.01)
    d.set(x0=[10, 1])
    assert "no step" in d.texts("near")


def test_the_graph_follows_the_shrinking_interval_and_the_verdict_foretells_each_cut(drive):
    d = drive("nnd12ls", searches=1)
    for k in (7, 10, 15, 22):
        d.seek(k)
        (a, b), graph, right_goes = d.results["interval"], d.panel("line"), "right of" in d.texts("")
        assert graph.left < a < b < graph.right and b - a > 0.1 * (graph.right - graph.left)
        d.seek(k + 1)
        assert (d.results["interval"][0] == a) == right_goes
    d.seek(100)
    assert d.panel("line").left < 0


@pytest.mark.parametrize("demo", METHODS)
def test_the_arrow_at_the_edge_stands_where_the_path_leaves(drive, demo):
    rate = {} if demo in ("nnd12cg", "nnd12m") else {"learning_rate": 1}
    d = drive(demo, x0=[1.5, 14.5], other_starts=[], steps=END, max_steps=700 if rate else 20, **rate)
    plot = d.panel("contours")
    tips = {tuple(np.frombuffer(m.xy)[:2]) for m in plot.marks if isinstance(m, Fill) and m.color == "second"}
    assert d.results["x"][1] > plot.top and len(tips) == 1
    assert tips.pop()[0] == approx(plot.px((1.5, 15))[0, 0], abs=8)


def test_a_negative_error_says_why_its_scale_stays_linear(drive):
    assert "stays linear" in drive("nnd12mo", preset="E12.3", error_scale="log").texts("error")


@pytest.mark.parametrize("factor", [1, 1 + 1e-13, 1 - 1e-13, 1 + 3e-13])
def test_conjugate_gradient_ends_alike_whatever_the_rounding(factor):
    results = nndgui.run("nnd12cg", x0=[-4 * factor, -4 * factor])
    assert (results["status"], results["iterations"], results["arrival"]) == ("converged", 13, 13)


@pytest.mark.parametrize("demo", ["nnd12cg", "nnd12m"])
def test_the_opening_draws_steepest_descent_from_the_same_start(drive, demo):
    at = drive(demo).page.session.moment()
    (rival,) = at.demo.tracks(at)
    assert rival.x[-1].tolist() == nndgui.run("nnd12sd1")["x"]


def test_a_rival_on_a_quadratic_gets_a_stable_rate():
    at = Session.open("nnd12cg", "Two steps on a quadratic").moment(whole=True)
    assert at.demo.tracks(at)[0].x[-1] == approx([0, 0], abs=1e-6)
