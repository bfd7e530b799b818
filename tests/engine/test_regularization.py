from itertools import islice

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import approx_fprime, minimize_scalar
from sklearn.linear_model import BayesianRidge, Ridge

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.network import Network, SquaredError
from nndgui.engine.optimization.optimizers import levenberg_marquardt, until
from nndgui.engine.supervised.regularization import (
    Penalized,
    bayesian_regularization,
    curvatures,
    effective_parameters,
    regularized_minimum,
)
from nndgui.engine.supervised.signal_in_noise import Prior, log_normal

RNG = np.random.default_rng(0)
P = RNG.normal(size=(30, 3))
T = P @ [[1.0], [-2.0], [0.5]] + 0.3 + 0.4 * RNG.normal(size=(30, 1))
U = np.column_stack([P, np.ones(30)])
LINEAR = SquaredError(Network((3, 1), ["purelin"]), P, T)


def test_the_penalized_gradient_matches_finite_differences():
    network = Network((3, 4, 1), ("tansig", "purelin"))
    objective = Penalized(SquaredError(network, P, T, 0.5), 0.3, 2.0)
    x = np.random.default_rng(1).normal(size=network.count)
    f, g = objective.evaluate(x)
    assert f == pytest.approx(objective.value(x))
    assert g == pytest.approx(approx_fprime(x, objective.value), abs=1e-4)
    assert 2 * objective.scale * objective.normal_equations(x)[1] == pytest.approx(g)


def test_marquardt_on_the_penalized_error_ends_at_the_ridge_solution():
    *_, last = until(levenberg_marquardt(Penalized(LINEAR, 3.0), np.zeros(4)), 50)
    assert last.x == pytest.approx(Ridge(3.0, fit_intercept=False).fit(U, T[:, 0]).coef_, abs=1e-7)


def test_gamma_is_the_books_trace_formula_and_the_rank_without_a_penalty():
    j = np.random.default_rng(2).normal(size=(5, 9))
    alpha, beta = 0.7, 3.0
    trace = np.trace(np.linalg.inv(2 * beta * j.T @ j + 2 * alpha * np.eye(9)))
    assert effective_parameters(curvatures(j), alpha / beta) == pytest.approx(9 - 2 * alpha * trace)
    assert effective_parameters(curvatures(np.vstack([j, j])), 0) == 5


def test_bayesian_regularization_of_a_linear_neuron_is_bayesian_ridge_regression():
    *_, last = islice(bayesian_regularization(LINEAR, np.ones(4), 0.01, 10), 50)
    ridge = BayesianRidge(fit_intercept=False, tol=1e-12, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0).fit(U, T[:, 0])
    assert last.x == pytest.approx(ridge.coef_, abs=1e-6)
    assert (2 * last.alpha, 2 * last.beta) == pytest.approx((ridge.lambda_, ridge.alpha_), rel=1e-5)


@pytest.mark.parametrize(("a", "d"), [([[2, 1], [1, 2]], [-2, -1]), ([[2, 2], [2, 2]], [-2, -2])])
def test_the_regularized_minimum_runs_from_the_start_to_the_nearest_minimum(a, d):
    a, d, x0 = np.array(a, float), np.array(d, float), np.array([0.3, -0.8])
    start, middle, end = regularized_minimum(Quadratic(a, d), x0, [np.inf, 0.7, 0])
    assert start == pytest.approx(x0)
    assert middle == pytest.approx(np.linalg.solve(a + 1.4 * np.eye(2), 1.4 * x0 - d))
    assert end == pytest.approx(x0 - np.linalg.pinv(a) @ (a @ x0 + d))


@pytest.mark.parametrize("kind", ["gaussian", "exponential", "laplace"])
@pytest.mark.parametrize(("x_ml", "spread"), [(1.4, 1 / 3), (0.6, 1.0), (-2.0, 0.5)])
def test_the_posterior_peaks_where_it_should_and_has_unit_area(kind, x_ml, spread):
    prior = Prior(kind, 0.5, 2.0)
    least = 0 if kind == "exponential" else -9

    def cost(x):
        return -float(log_normal(x, x_ml, spread) + prior.log_density(x))

    found = minimize_scalar(cost, bounds=(least, 9), options={"xatol": 1e-8}).x
    assert prior.most_probable(x_ml, spread) == pytest.approx(found, abs=1e-5)
    area = quad(lambda x: np.exp(-cost(x)), least, 9, points=[0.5])[0]
    assert prior.posterior(np.array([0.7]), x_ml, spread) == pytest.approx(np.exp(-cost(0.7)) / area, rel=5e-3)


def test_a_posterior_far_from_its_prior_does_not_underflow():
    prior, spread = Prior("gaussian", -3, 0.01), 0.01 / 200
    peak, variance = prior.most_probable(3.0, spread), 1 / (1 / spread + 100)
    assert prior.posterior(np.array([peak]), 3.0, spread) == pytest.approx((2 * np.pi * variance) ** -0.5, rel=5e-3)
