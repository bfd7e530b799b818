from functools import partial
from itertools import cycle, islice

import numpy as np
import pytest
from scipy import optimize, signal
from scipy.sparse.linalg import cg
from sklearn.linear_model import SGDRegressor

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.network import Network, SquaredError
from nndgui.engine.optimization import optimizers
from nndgui.engine.optimization.line_search import golden_section
from nndgui.engine.optimization.optimizers import until

P = np.linspace(-2, 2, 15)[:, None]
ERROR = SquaredError(Network((1, 1, 1), ("tansig", "purelin")), P, np.tanh(2 * P - 0.5) + 0.1 * np.cos(5 * P))
START = np.array([1.0, 0.0, 0.5, 0.0])


def residuals(x):
    return (ERROR.t - ERROR.network.output(x, P)).ravel()


@pytest.mark.parametrize(
    "method",
    [
        partial(optimizers.steepest_descent, alpha=0.04),
        partial(optimizers.momentum, alpha=0.2, gamma=0.8),
        partial(optimizers.variable_rate, alpha=0.01, gamma=0.8),
        *(
            partial(optimizers.conjugate_gradient, formula=formula, search=partial(golden_section, tolerance=1e-7))
            for formula in ("fletcher_reeves", "polak_ribiere", "hestenes_stiefel")
        ),
        optimizers.levenberg_marquardt,
    ],
)
def test_each_method_finds_scipys_minimum(method):
    *_, last = until(method(ERROR, START), 3000, tolerance=1e-5)
    assert last.x == pytest.approx(optimize.least_squares(residuals, START, method="lm").x, abs=1e-3)


def test_momentum_is_steepest_descent_through_a_first_order_filter():
    steps = list(islice(optimizers.momentum(ERROR, START, 0.1, 0.7), 20))
    filtered = signal.lfilter([0.3], [1, -0.7], [-0.1 * step.g for step in steps[:-1]], axis=0)
    assert np.diff([step.x for step in steps], axis=0) == pytest.approx(filtered)


def test_incremental_updates_are_those_of_scikit_learn():
    line = SquaredError(Network((1, 1), ("purelin",)), P, ERROR.t)
    *_, last = islice(optimizers.incremental(line, np.zeros(2), 0.02, cycle([range(15)])), 4)
    theirs = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.04, shuffle=False, max_iter=3, tol=None)
    theirs.fit(P, ERROR.t.ravel())
    assert last.x == pytest.approx([theirs.coef_[0], theirs.intercept_[0]])


def test_conjugate_gradient_takes_scipys_path_on_a_quadratic():
    a, d, theirs = np.diag([1.0, 3, 9]) + 0.5, np.array([1.0, -2, 3]), []
    cg(a, -d, rtol=1e-12, callback=lambda x: theirs.append(x.copy()))
    legs = optimizers.conjugate_gradient(Quadratic(a, d), np.zeros(3), search=partial(golden_section, tolerance=1e-8))
    assert np.array([leg.x for leg in islice(legs, 1, 4)]) == pytest.approx(np.array(theirs[:3]), abs=1e-5)


@pytest.mark.parametrize("centre", [0.003, 0.7, 1.9, 13.0])
@pytest.mark.parametrize("tolerance", [1e-2, 1e-6, 1e-11])
def test_golden_section_meets_its_tolerance_with_one_evaluation_per_reduction(centre, tolerance):
    calls = []

    def function(x):
        calls.append(x)
        return abs(x[0] - centre) ** 1.5

    found = golden_section(function, np.zeros(1), centre**1.5, np.ones(1), tolerance=tolerance)
    assert len(calls) == found.evaluations
    assert found.brackets[-1].b - found.brackets[-1].a < tolerance
    theirs = optimize.minimize_scalar(lambda x: function([x]), method="golden", tol=1e-14).x
    assert found.distance == pytest.approx(theirs, abs=tolerance)


def test_the_marquardt_step_is_damped_least_squares_and_survives_a_singular_matrix():
    j, e = np.random.default_rng(0).normal(size=(9, 3)), np.arange(9.0)
    theirs = optimize.lsq_linear(np.vstack([j, 0.3**0.5 * np.eye(3)]), np.append(-e, np.zeros(3))).x
    assert optimizers.marquardt_step(j.T @ j, j.T @ e, 0.3) == pytest.approx(theirs)
    assert optimizers.marquardt_step(np.ones((2, 2)), np.ones(2), 0) == pytest.approx([-0.5, -0.5])


def test_a_diverging_run_ends_on_a_finite_point():
    run, steps = until(optimizers.steepest_descent(Quadratic(np.eye(2), np.zeros(2)), np.ones(2), 3), 1000), []
    with pytest.raises(StopIteration, match="diverged"):
        while True:
            steps.append(next(run))
    assert 1e6 < np.abs(steps[-1].x).max() < 3e6
