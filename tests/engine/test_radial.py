from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import rbf_kernel

from nndgui.engine.algebra.least_squares import least_squares, orthogonal_least_squares, polynomial_fit
from nndgui.engine.supervised.handmade_networks import polyline, staircase
from nndgui.engine.supervised.radial_basis import RadialError, chosen_centres, hills
from nndgui.engine.unsupervised.kmeans import kmeans, nearest_centre, prototypes, starting_centres

RNG = np.random.default_rng(0)
POINTS, U, T = RNG.normal(size=(80, 2)), RNG.normal(size=(12, 7)), RNG.normal(size=12)


def test_hills_are_gaussian_kernels():
    assert hills(POINTS, POINTS[:4], -1.5) == pytest.approx(rbf_kernel(POINTS, POINTS[:4], gamma=2.25))


def test_the_gradient_matches_finite_differences_with_an_input_on_a_centre():
    p = np.linspace(-2, 2, 9)[:, None]
    errors, x = RadialError(p, np.sin(p[:, 0])), np.array([0.5, -1.2, 1.3, -0.7, 0.8, -1.1, 0.2])
    assert errors.evaluate(x)[1] == pytest.approx(approx_fprime(x, errors.value), abs=1e-5)
    assert 2 * errors.normal_equations(x)[1] == pytest.approx(errors.evaluate(x)[1])


def test_least_squares_is_ridge_regression_or_the_pseudoinverse():
    assert least_squares(U, T, 0.4) == pytest.approx(Ridge(0.4, fit_intercept=False).fit(U, T).coef_)
    assert least_squares(U[:4], T[:4]) == pytest.approx(np.linalg.pinv(U[:4]) @ T[:4])


def test_a_polynomial_is_found_whatever_the_scale_of_its_inputs():
    p, x = np.linspace(-1, 1, 12) * 1e4, 1e-4 ** np.arange(7.0)
    assert polynomial_fit(p, np.polyval(x[::-1], p), 6) == pytest.approx(x, rel=1e-8, abs=0)


def test_orthogonal_least_squares_makes_the_choices_of_refitting_every_candidate():
    u = np.column_stack([U, U[:, 0] - U[:, 1]])

    def left(columns):
        return np.square(T - u[:, columns] @ np.linalg.lstsq(u[:, columns], T)[0]).sum() / (T @ T)

    *steps, last = orthogonal_least_squares(u, T)
    assert len(last.selected) == 7  # the eighth column depends on the others
    for step in steps:
        before = left(list(step.selected))
        gains = [before - left([*step.selected, i]) for i in range(8)]
        assert step.o == pytest.approx(gains, abs=1e-10)
        assert gains[step.winner] == pytest.approx(max(gains))


def test_there_are_as_many_chosen_centres_as_asked_for_even_with_few_points():
    assert chosen_centres(np.array([[0.0], [1.0]]), np.array([0.0, 1.0]), 2.0, 3).tolist() == [[1], [0], [1]]


def test_kmeans_settles_where_scikit_learn_does():
    *_, centres = islice(kmeans(POINTS, POINTS[:5]), 50)
    theirs = KMeans(5, init=POINTS[:5], n_init=1, tol=0).fit(POINTS)
    assert centres == pytest.approx(theirs.cluster_centers_)
    assert nearest_centre(POINTS, centres).tolist() == theirs.labels_.tolist()
    settled = prototypes(POINTS, 5, np.random.default_rng(1))
    assert KMeans(5, init=settled, n_init=1).fit(POINTS).cluster_centers_ == pytest.approx(settled)


def test_starting_centres_differ_and_one_that_wins_nothing_stays():
    points = np.array([[0.0]] * 20 + [[1.0], [2.0]])
    assert sorted(starting_centres(points, 3, np.random.default_rng(0)).ravel()) == [0, 1, 2]
    assert list(islice(kmeans(points, np.array([[0.0], [50.0]])), 2))[1][1] == 50


def test_ramps_interpolate_and_sharp_steps_pass_through_the_knots():
    knots, p = np.linspace(0, 5, 8), np.linspace(0, 5, 50)
    assert polyline(knots, np.cos(knots)).output(p) == pytest.approx(np.interp(p, knots, np.cos(knots)))
    assert staircase(knots, np.cos(knots), 50).output(knots) == pytest.approx(np.cos(knots), abs=1e-9)
