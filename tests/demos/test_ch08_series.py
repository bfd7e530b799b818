import math

import numpy as np
import pytest

from nndgui.demos.ch08._series_view import graph
from nndgui.engine.algebra.formula import formula
from nndgui.picture.contours import grid


def test_the_expansion_point_clings_to_quarter_turns(drive):
    d = drive("nnd8ts1", orders=[0, 1])
    assert "F₀ = F₁" in d.texts("curves")
    d.drag("expansion point", (1.6, 0))
    assert d.parameters["x0"] == math.pi / 2
    d.drag("comparison", (-3, 0))
    assert d.results["f"] == pytest.approx(math.cos(3), abs=0.01)


def test_a_bad_formula_leaves_the_picture_and_an_undefined_one_says_so(drive):
    d = drive("nnd8ts1")
    d.type("function", "cos(y)")
    assert d.parameters["function"] == "cos(x)"
    d.type("function", "log(x)")
    assert "undefined" in d.texts("")


def test_a_curve_is_broken_at_poles_but_not_where_it_is_steep():
    x = np.linspace(-2, 2, 100)
    assert [np.isnan(graph(formula(text, "x"), x, 4)[:, 0]).sum() for text in ("1/x", "tanh(99x)")] == [1, 0]


def test_a_click_on_a_marked_point_lands_exactly_on_it(drive):
    d = drive("nnd8ts2")
    d.click("marked point", 1)
    assert d.results["kind"] == "saddle" and d.results["gradient"] == pytest.approx([0, 0], abs=1e-9)
    d.show_all()
    d.drag("x in function", (1.25, -1.25))
    d.drag("x* in approximation", (1.4, -1.4))  # where F is far above the surface's lid
    assert d.results["approximation"] == pytest.approx(2.5**4 - 8 * 1.25**2 + 0.5, rel=0.15)


def test_one_gesture_places_the_point_and_aims(drive):
    d = drive("nnd8dd")
    d.drag(("plane", (-1, 0.5)), (-0.4, 1.3))
    assert (d.results["slope"], d.results["curvature"]) == pytest.approx((0.4, 3.28), abs=0.05)
    d.drag("direction", (-1, -0.5))
    d.drag("point", (1, 1))
    assert d.results["slope"] == pytest.approx(-4, abs=0.1)
    d.drag("angle in slope", (180, 0))
    assert d.results["slope"] == pytest.approx(-2, abs=0.15)


def test_buttons_aim_the_direction(drive):
    d = drive("nnd8dd")
    for button, slope in [("Along ∇F", 5**0.5), ("Against ∇F", -(5**0.5)), ("Along the contour", 0)]:
        d.button(button)
        assert d.results["slope"] == pytest.approx(slope)
    d.set(x0=[0, 0])
    with pytest.raises(AssertionError, match="no enabled button"):
        d.button("Along ∇F")


def test_orders_are_ticked_on_and_off(drive):
    d = drive("nnd8ts1")
    d.button("F₆")
    d.button("F₂")
    assert sorted(d.parameters["orders"]) == [0, 4, 6]
    assert "F₆" in d.texts("curves") and "F₂" not in d.texts("curves")


def test_the_error_is_small_at_the_opening_and_grows_as_x_is_dragged_away(drive):
    d = drive("nnd8ts2")
    f = formula(d.parameters["function"], "x1", "x2")
    assert abs(d.results["approximation"] - f.value(np.array(d.parameters["x"]))) < 0.15
    d.drag("x in function", (0.8, 0.6))
    assert d.results["approximation"] - f.value(np.array(d.parameters["x"])) == pytest.approx(4 * 1.2 - 1, abs=0.1)


def test_the_curvature_plot_and_the_first_eigenvector_aim_the_direction(drive):
    d = drive("nnd8dd")
    d.show_all()
    d.drag("angle in curvature", (90, 3))
    assert d.results["curvature"] == pytest.approx(4, abs=0.01)
    d.click("along eigenvector 1")
    assert d.results["curvature"] == pytest.approx(2)


def test_a_click_places_the_expansion_point_or_the_comparison(drive):
    d = drive("nnd8ts2")
    d.click(("function", (-1.2, -1.2)))
    assert d.parameters["x0"] == pytest.approx([-1.2, -1.2], abs=0.03)
    d = drive("nnd8ts1", preset="Two wells, Eq. (8.17)")
    d.click(("reach", (-1, 0)))
    assert d.parameters["x"] == pytest.approx(-1, abs=0.02) and "exact" in d.texts("")


def test_a_surface_that_is_cut_at_the_lid_and_the_floor_has_no_notches(drive):
    box = drive("nnd8ts2", overlay=True).panel("surface")
    xy = grid(*np.linspace(box.lo[:2], box.hi[:2], 15).T)
    x, y = box.boxed(np.dstack([xy, xy[..., 0]]))[..., :2].transpose(2, 0, 1)
    x, y, _ = box._facets(xy, 6 + 12 * (x + y)).T  # 0…12 in the strip |x + y| ≤ ½ of a square of side 2
    area = np.abs((x * np.roll(y, 1, axis=0) - y * np.roll(x, 1, axis=0)).sum(axis=0)).sum() / 2
    assert area == pytest.approx(4 - 1.5**2)


def test_the_stationary_points_of_a_typed_function_are_found_and_fill_the_plot(drive):
    d = drive("nnd8ts1")
    d.type("function", "x^4 - x^2/2 + 1")
    d.set(x=0.5, find_stationary=True)
    assert d.results["stationary_points"] == [-0.5, 0, 0.5]
    plot = d.panel("curves")
    assert plot.right - plot.left < 3 and plot.bottom < 15 / 16 < 1 < plot.top < 1.2


def test_a_typed_function_gets_marked_points_too(drive):
    d = drive("nnd8ts2", function="x1^3 - 3*x1 + x2^2")
    d.click("marked point", 0)
    assert d.parameters["x0"] == [-1, 0] and d.results["kind"] == "saddle"
