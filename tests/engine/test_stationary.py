import numpy as np
import pytest

from nndgui.engine.algebra.formula import formula
from nndgui.engine.algebra.stationary import stationary_points


def found(text):
    return stationary_points(formula(text, *(("x1", "x2") if "x1" in text else ("x",))))


@pytest.mark.parametrize("seed", range(5))
def test_a_polynomial_has_the_real_roots_of_its_derivative(seed):
    polynomial = np.polynomial.Polynomial(np.random.default_rng(seed).uniform(-3, 3, 7).round(2))
    roots = polynomial.deriv().roots()
    points = found(" + ".join(f"({c})*x^{k}" for k, c in enumerate(polynomial.coef))).points
    assert sorted(point.x[0] for point in points) == pytest.approx(sorted(roots[roots.imag == 0].real))


def test_himmelblaus_function_has_four_minima_four_saddles_and_a_maximum():
    points, has_more = found("(x1^2 + x2 - 11)^2 + (x1 + x2^2 - 7)^2")
    assert sorted(point.eigen.kind for point in points) == ["maximum", *["minimum"] * 4, *["saddle"] * 4]
    assert not has_more


@pytest.mark.parametrize(
    ("text", "x"), [("x^3", [0]), ("x^4 - 4x^3 + 6x^2 - 4x + 1", [1]), ("(1 + x1 + x2)^2 + x1^4/4", [0, -1])]
)
def test_a_point_without_curvature_is_found_once_and_exactly(text, x):
    (point,), has_more = found(text)
    assert (point.x.tolist(), point.eigen.kind, has_more) == (x, "singular", False)


@pytest.mark.parametrize("text", ["x", "tanh(99x)", "exp(-x)", "1/x^2", "log(x)", "x1^2 + x2", "sqrt(x1^2 + x2^2)"])
def test_poles_corners_and_flat_tails_are_not_stationary(text):
    assert not found(text).points


@pytest.mark.parametrize("text", ["cos(x)", "(x1 - x2)^2", "(x1^2 - 1.5*x1*x2 + 2*x2^2)*x1^2"])
def test_waves_and_valleys_have_more_points_than_are_kept(text):
    assert found(text).has_more
