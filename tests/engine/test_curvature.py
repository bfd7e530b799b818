from itertools import islice

import numpy as np
import pytest
from scipy.optimize import minimize_scalar, rosen_der, rosen_hess

from nndgui.engine.algebra.formula import formula
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.algebra.taylor import Expansion
from nndgui.engine.optimization import basins
from nndgui.engine.optimization.optimizers import steepest_descent
from nndgui.engine.optimization.second_order import exact_descent, newton, until_it_fails

ROSENBROCK = formula("100*(x2 - x1^2)^2 + (1 - x1)^2", "x1", "x2")
TWO_MINIMA = formula("(x2-x1)^4 + 8*x1*x2 - x1 + x2 + 3", "x1", "x2")
X = np.array([-1.2, 1.0])


def run_out(generator):
    items = []
    while True:
        try:
            items.append(next(generator))
        except StopIteration as end:
            return items, end.value


def test_an_expansion_agrees_with_scipy_and_with_differences_along_a_line():
    local, p, h = Expansion(ROSENBROCK, X), np.array([3.0, 4.0]), 1e-4
    assert local.g == pytest.approx(rosen_der(X)) and local.a == pytest.approx(rosen_hess(X))
    before, after = ROSENBROCK(X + np.outer((-h, h), p / 5))
    assert local.slope(p) == pytest.approx((after - before) / (2 * h))
    assert local.curvature(p) == pytest.approx((after - 2 * local.f + before) / h**2, rel=1e-5)
    assert local.approximation(p) == pytest.approx(Quadratic(local.a, local.d, local.c).value(p))


def test_newton_solves_rosenbrocks_valley():
    points, status = run_out(until_it_fails(newton(ROSENBROCK, X), 50, 1e-8))
    assert points[1].x == pytest.approx(X - np.linalg.solve(rosen_hess(X), rosen_der(X)))
    assert status == "converged" and points[-1].x == pytest.approx([1, 1])


def test_a_failure_at_the_last_step_is_named():
    assert run_out(until_it_fails(newton(formula("x1^2 + x2", "x1", "x2"), X), 0, 1e-4))[1] == "singular"
    saddle = Quadratic(np.diag([1.0, -3.0]), np.zeros(2))
    assert run_out(until_it_fails(exact_descent(saddle, X), 9, 1e-4))[1] == "unbounded"


@pytest.mark.parametrize("rule", ["fletcher_reeves", "polak_ribiere", "hestenes_stiefel"])
def test_conjugate_directions_finish_in_as_many_steps_as_there_are_variables(rule):
    root = np.random.default_rng(0).normal(size=(4, 4))
    quadratic = Quadratic(root @ root.T + np.eye(4), np.arange(4.0))
    first, *_, last = islice(exact_descent(quadratic, np.ones(4), rule), 5)
    assert first.alpha == pytest.approx(minimize_scalar(lambda alpha: quadratic.value(first.x + alpha * first.p)).x)
    assert last.x == pytest.approx(np.linalg.solve(quadratic.a, -quadratic.d))


@pytest.mark.parametrize("alpha", [None, 0.03, 0.12])
def test_a_basin_map_ends_where_single_searches_do(alpha):
    starts = np.vstack([np.random.default_rng(1).uniform(-1.5, 1.5, (25, 2)), [0, 3**-0.5]])
    sweep = basins.descent_sweep(TWO_MINIMA, alpha) if alpha else basins.newton_sweep(TWO_MINIMA)
    names = {basins.Fate.CONVERGED: "converged", basins.Fate.DIVERGED: "diverged", basins.Fate.UNSETTLED: "max_steps"}
    outcomes, ends = run_out(basins.destinations(sweep, starts, 80, 1e-4))[1]
    for x, outcome, end in zip(starts, outcomes, ends, strict=True):
        method = steepest_descent(TWO_MINIMA, x, alpha) if alpha else newton(TWO_MINIMA, x)
        points, status = run_out(until_it_fails(method, 80, 1e-4))
        assert names.get(outcome, "singular") == status
        assert status != "converged" or end == pytest.approx(points[-1].x)


def test_ends_gather_into_places_even_across_a_cells_edge():
    places, labels = basins.gather(np.array([[0.049, 0], [0.051, 0], [0.048, 0], [1, 1], [1, 1], [5, 5]]), 0.1, 2)
    assert len(places) == 2 and labels.tolist() == [0, 0, 0, 1, 1, -1]
