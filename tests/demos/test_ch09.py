import numpy as np
import pytest
from PySide6.QtTest import QTest

import nndgui
from driver import LEFT
from nndgui.demos.families.window import Window
from nndgui.model.asking import numbers_in
from nndgui.model.changes import ASK, END
from nndgui.model.problems import find_problem
from nndgui.model.session import Session
from nndgui.picture import Stage


def test_the_path_follows_the_start_and_the_best_rate_balances_the_factors(drive):
    d = drive("nnd9sdq", learning_rate=0.041, steps=END)
    assert d.results["status"] == "diverged"
    d.drag("start", (-0.7, 0.6))
    assert d.parameters["x0"] == pytest.approx([-0.7, 0.6], abs=0.01)
    d.button("Best rate")
    assert d.results["status"] == "converged" and sum(d.results["factors"]) == pytest.approx(0)


def test_the_bowl_is_moved_and_turned_by_hand(drive):
    d = drive("nnd9sdq", steps=END)
    d.drag("stationary point", (-0.4, -0.3))
    assert d.results["x"] == pytest.approx([-0.4, -0.3], abs=0.01)
    d.drag("eigenvector", (0.1, -0.8), index=0)
    assert d.parameters["hessian"] == pytest.approx(np.array([[26, 24], [24, 26]]), abs=1)
    d.type_in_place("eigenvalue 1", "-1")
    assert d.results["eigenvalues"] == pytest.approx([-1, 50]) and "no minimum" in d.texts("")
    d.set(d=[5, 5])
    d.button("Center")
    assert d.panel("contours").area.holds(*d.where("stationary point"))
    d.show_all()
    d.click("table row", 0)
    assert d.results["status"] == "running"


def test_the_limit_itself_flips_for_ever_and_the_slider_reaches_both_sides_of_it(drive):
    assert nndgui.run("nnd9sdq", learning_rate=0.04)["status"] == "max_steps"
    d = drive("nnd9sdq", steps=END)
    for rate, status in [(0.039, "converged"), (0.041, "diverged")]:
        d.slide("learning_rate", rate / 0.06)
        assert d.parameters["learning_rate"] == pytest.approx(rate, abs=5e-4) and d.results["status"] == status


def test_both_methods_share_a_start(drive):
    d = drive("nnd9mc", show_newton=True, show_surface=True, table="cg", steps=END)
    d.drag("start of cg", (0.6, 0.1))
    assert d.results["steps_cg"] == 2 < d.results["steps_sd"]
    d.set(hessian=[[1, 0], [0, -1]], x0=[0.1, 0.5])
    assert (d.results["status_sd"], d.results["status"]) == ("unbounded", "unbounded")
    d.set(x0=[0, 0])
    assert (d.results["status_cg"], d.results["alpha_cg"]) == ("converged", None)


def test_newtons_destination_jumps_over_the_basin_map(drive):
    d = drive("nnd9nm", basins=True, compare=True, steps=END)
    assert all(name in d.texts("legend") for name in ("global minimum", "local minimum", "saddle"))
    jobs = list(d.page.session.jobs.values())
    d.drag("start", (0.75, 0.75))
    assert (d.results["status"], d.results["kind"]) == ("converged", "saddle")
    assert list(d.page.session.jobs.values()) == jobs  # the map does not depend on the start


@pytest.mark.parametrize(("figure", "x1", "x2"), [("9.8", 0.75, 0.75), ("9.9", 1.15, 0.75)])
def test_newtons_figures_show_one_jump_to_the_center_of_a_saddle(drive, figure, x1, x2):
    u = x2 - x1
    gradient = [-4 * u**3 + 8 * x2 - 1, 4 * u**3 + 8 * x1 + 1]
    hessian = [[12 * u**2, 8 - 12 * u**2], [8 - 12 * u**2, 12 * u**2]]
    target = (x1, x2) - np.linalg.solve(hessian, gradient)
    d = drive("nnd9nm", preset=figure)
    assert d.results["x"] == pytest.approx(target) and "saddle" in d.panel("model").title
    d.set(**{ASK: True})
    assert not d.panel("model").keys


def test_the_two_starts_end_in_different_minima(drive):
    d = drive("nnd9sd", steps=END)
    assert d.results["x"] == pytest.approx([0.55, -0.55], abs=0.01)
    assert d.page.session.demo.second_search[0].x[-1] == pytest.approx([-0.42, 0.42], abs=0.01)
    d.drag("second start", (0, -1))
    assert d.page.session.demo.second_search[0].x[-1] == pytest.approx(d.results["x"], abs=1e-3)


def test_a_click_picks_the_minimum_and_a_high_rate_erases_the_global_basin(drive):
    d = drive("nnd9sd", max_steps=150, steps=END)
    d.click(("contours", (-1.5, 0)))
    assert d.results["x"] == pytest.approx([-0.42, 0.42], abs=0.01)
    d.set(learning_rate=0.1, basins=True)
    assert "does not converge" in d.texts("legend") and "global" not in d.texts("legend")


def test_the_basins_of_a_typed_function_are_found():
    session = Session.open("nnd9nm", values={"function": "x1^3 - 3*x1 + x2^2"})
    basins = session.moment(whole=True).side_result(session.demo.basin_map, Window(-2, 2, -2, 2))
    assert [name for name, _ in basins.legend] == ["minimum [1, 0]", "saddle point [−1, 0]"]
    assert min(basins.cells.shape) >= 150 and basins.cells[0, [0, -1]].tolist() == [1, 0]


def test_a_dragged_eigenvalue_catches_at_zero_and_a_typed_one_does_not(drive):
    d = drive("nnd9mc", hessian=[[1, 0], [0, 3]])
    d.drag("eigenvalue 1", by=(-47 * d.panel("sd").scale, 0))
    assert d.parameters["hessian"] == [[0, 0], [0, 3]]
    d.type_in_place("eigenvalue 1", "0.05")
    assert d.parameters["hessian"] == [[0.05, 0], [0, 3]]


@pytest.mark.parametrize(
    ("demo", "values", "words"),
    [
        ("nnd9sdq", {"learning_rate": 0.01}, "No step overshoots"),
        ("nnd9sdq", {"learning_rate": 0.04}, "from side to side"),
        ("nnd9sdq", {"learning_rate": 0}, "does not move"),
        ("nnd9sdq", {"learning_rate": 0.05, "x0": [0.5, 0]}, "but the start is on"),
        ("nnd9sdq", {"hessian": [[1, 1], [1, 1]], "d": [1, -1]}, "no minimum"),
        ("nnd9sd", {"function": "sqrt(x1) + x2^2", "x0": [0.1, 0]}, "undefined or too large"),
        ("nnd9sd", {"x0": [1.5, -1], "learning_rate": 0.1}, "overshot"),
    ],
)
def test_the_verdict_says_why_the_search_ended(demo, values, words):
    session = Session.open(demo, steps=END, values=values)
    assert words in session.demo.verdict(session.moment(whole=True)).text


@pytest.mark.parametrize(
    ("demo", "grip"), [("nnd9sdq", "start"), ("nnd9mc", "start of sd"), ("nnd9nm", "start"), ("nnd9sd", "start")]
)
def test_a_pinned_path_stays_while_the_start_is_dragged_away(drive, demo, grip):
    d = drive(demo)
    QTest.mouseClick(d.page.pin, LEFT)
    d.drag(grip, (0.3, 0.2))
    assert d.parameters["x0"] == pytest.approx([0.3, 0.2], abs=0.03)
    assert len(d.page.session.display["pins"]) == 1


@pytest.mark.parametrize(("name", "bend"), [("E9.4 i", -25), ("E9.4 iv", -1775)])
def test_a_line_without_a_minimum_shows_its_curvature(name, bend):
    problem = find_problem(name)
    session = Session.open(problem.demo, saved=problem.opening())
    at = session.moment(whole=True)
    assert bend in numbers_in(" ".join(session.demo.working(at)))
    assert bend in numbers_in(session.demo.verdict(at).text)


def test_a_first_direction_may_point_uphill_but_may_not_be_zero():
    results = nndgui.run("E9.3", first_direction=[1, 2])
    assert [results["alpha_sd"], *results["x_sd"]] == pytest.approx([-5 / 9, 4 / 9, -1 / 9])
    with pytest.raises(ValueError, match="first_direction"):
        nndgui.run("nnd9mc", first_direction=[0, 0])


@pytest.mark.parametrize(
    ("demo", "plot", "values", "points"),
    [
        ("nnd9sdq", "contours", {"d": [-80, 1500], "x0": [41, -29]}, [(40, -30), (41, -29)]),
        ("nnd9mc", "cg", {"d": [9, 9], "x0": [5, 1]}, [(-3, -3), (5, 1)]),
        ("nnd9nm", "model", {"function": "(1+(x1+x2-5)^2)*(1+(3*x1-2*x2)^2)", "x0": [2, 2]}, [(2, 3), (2, 2)]),
        ("nnd9sd", "contours", {"function": "(x1-20)^2 + x2^2", "x0": [21, 1]}, [(20, 0), (21, 1)]),
    ],
)
def test_the_plots_follow_typed_numbers(demo, plot, values, points):
    stage = Stage()
    stage.compose(Session.open(demo, values=values).moment(whole=True), 1076, 620)
    panel = stage.panels[plot]
    assert panel.area.mask(panel.px(np.array(points))).all() and panel.top - panel.bottom < 20


def test_a_search_that_is_thrown_out_says_that_its_point_is_out_of_view(drive):
    d = drive("nnd9sd", preset="Thrown out", steps=END)
    d.show_all()
    assert "out of view" in d.texts("model")
