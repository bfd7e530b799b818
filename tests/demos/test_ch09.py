import numpy as np
import pytest
from PySide6.QtTest import QTest

import nndgui
from driver import LEFT
from nndgui.model.session import Session


def test_the_path_follows_the_start_and_the_best_rate_balances_the_factors(drive):
    d = drive("nnd9sdq", learning_rate=0.041)
    assert "overshoots" in d.texts("")
    d.drag("start", (-0.7, 0.6))
    assert d.parameters["x0"] == pytest.approx([-0.7, 0.6], abs=0.01)
    d.button("Best rate")
    assert d.results["status"] == "converged" and sum(d.results["factors"]) == pytest.approx(0)


def test_the_bowl_is_moved_and_turned_by_hand(drive):
    d = drive("nnd9sdq")
    d.drag("stationary point", (-0.4, -0.3))
    assert d.results["x"] == pytest.approx([-0.4, -0.3], abs=0.01)
    d.drag("eigenvector", (0.1, -0.8), index=0)
    assert d.parameters["hessian"] == pytest.approx(np.array([[26, 24], [24, 26]]), abs=1)
    d.type_in_place("eigenvalue 1", "-1")
    assert d.results["eigenvalues"] == pytest.approx([-1, 50]) and "no minimum" in d.texts("")
    d.set(d=[5, 5])
    d.button("Center")
    assert d.panel("contours").area.holds(*d.where("stationary point"))
    d.click("table row", 0)
    assert d.results["status"] == "running"


def test_the_limit_itself_flips_for_ever_and_the_slider_reaches_both_sides_of_it(drive):
    assert nndgui.run("nnd9sdq", learning_rate=0.04)["status"] == "max_steps"
    d = drive("nnd9sdq")
    for rate, status in [(0.039, "converged"), (0.041, "diverged")]:
        d.slide("learning_rate", rate / 0.06)
        assert d.parameters["learning_rate"] == pytest.approx(rate, abs=5e-4) and d.results["status"] == status


def test_both_methods_share_a_start(drive):
    d = drive("nnd9mc", show_newton=True, show_surface=True, table="cg")
    d.drag("start of cg", (-0.9, 0.1))
    assert d.results["steps_cg"] == 2 < d.results["steps_sd"]
    d.set(hessian=[[1, 0], [0, -1]], x0=[0.1, 0.5])
    assert (d.results["status_sd"], d.results["status"]) == ("unbounded", "unbounded")
    d.set(x0=[0, 0])
    assert (d.results["status_cg"], d.results["alpha_cg"]) == ("converged", None)


def test_newtons_destination_jumps_over_the_basin_map(drive):
    d = drive("nnd9nm", basins=True, compare=True)
    assert all(name in d.texts("legend") for name in ("global minimum", "local minimum", "saddle"))
    jobs = list(d.page.session.jobs.values())
    d.drag("start", (0.75, 0.75))
    assert "saddle" in d.texts("") and "not a minimum" in d.texts("")
    assert list(d.page.session.jobs.values()) == jobs  # the map does not depend on the start
    d.seek(0)
    assert "at $𝐱₀$" in d.texts("model")


def test_a_click_picks_the_minimum_and_a_high_rate_erases_the_global_basin(drive):
    d = drive("nnd9sd", max_steps=150)
    d.click(("contours", (-1.5, 0)))
    assert "local minimum" in d.texts("")
    d.set(learning_rate=0.1, basins=True)
    assert "never settles" in d.texts("legend") and "global" not in d.texts("legend")


def test_the_basins_of_a_typed_function_are_found():
    session = Session.open("nnd9nm", values={"function": "x1^3 - 3*x1 + x2^2"})
    basins = session.moment(whole=True).later(session.demo.basin_map, -2, 2, -2, 2)
    assert [name for name, _ in basins.legend] == ["minimum [1, 0]", "saddle [−1, 0]"]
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
        ("nnd9sdq", {"learning_rate": 0.04}, "flips from side to side"),
        ("nnd9sdq", {"learning_rate": 0}, "stands still"),
        ("nnd9sdq", {"learning_rate": 0.05, "x0": [0.5, 0]}, "but the start is on"),
        ("nnd9sdq", {"hessian": [[1, 1], [1, 1]], "d": [1, -1]}, "no minimum"),
        ("nnd9sd", {"function": "sqrt(x1) + x2^2", "x0": [0.1, 0]}, "undefined or too large"),
        ("nnd9sd", {"x0": [1.5, -1], "learning_rate": 0.1}, "overshot"),
    ],
)
def test_the_verdict_says_why_the_search_ended(demo, values, words):
    session = Session.open(demo, values=values)
    assert words in session.demo.verdict(session.moment(whole=True)).text


def test_a_search_that_is_thrown_out_keeps_its_last_plane_in_view(drive):
    d = drive("nnd9sd", preset="Thrown out")
    assert "at $𝐱₀$" in d.texts("model") and "out of view" in d.texts("model")


@pytest.mark.parametrize(
    ("demo", "grip"), [("nnd9sdq", "start"), ("nnd9mc", "start of sd"), ("nnd9nm", "start"), ("nnd9sd", "start")]
)
def test_a_pinned_path_stays_while_the_start_is_dragged_away(drive, demo, grip):
    d = drive(demo)
    QTest.mouseClick(d.page.pin, LEFT)
    d.drag(grip, (-0.8, 0.7))
    assert d.parameters["x0"] == pytest.approx([-0.8, 0.7], abs=0.03)
    assert len(d.page.session.display["pins"]) == 1
