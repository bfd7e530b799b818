import numpy as np
import pytest
from numpy.polynomial.chebyshev import chebvander
from sklearn.linear_model import Lasso, Ridge

from nndgui.engine.supervised.linear_penalties import augmented, regression


def data(samples, degree, sets=3):
    p = np.linspace(-1, 1, samples)
    t = np.sin(np.pi * p)[:, None] + 0.3 * np.random.default_rng(0).normal(size=(samples, sets))
    return chebvander(p, degree), t, regression(chebvander(p, 20), t).first(degree)


def l1(problem, strength):
    return [x for x in problem.l1(strength) if x is not None][-1]


@pytest.mark.parametrize(("samples", "degree"), [(15, 12), (6, 9), (40, 1)])
def test_l2_and_l1_match_scikit_learn(samples, degree):
    g, t, problem = data(samples, degree)
    lasso = Lasso(0.05 / 2, tol=1e-12, max_iter=10**5)
    for x, model in ((problem.l2(0.05), Ridge(0.05 * samples)), (l1(problem, 0.05), lasso)):
        model.fit(g[:, 1:], t)
        assert pytest.approx(model.coef_.reshape(3, -1), abs=1e-7) == x[1:].T
        assert x[0] == pytest.approx(model.intercept_, abs=1e-7)
    assert problem.l2(0) == pytest.approx(np.linalg.pinv(g) @ t)


@pytest.mark.parametrize(("samples", "degree"), [(15, 20), (21, 20), (3, 20), (15, 12)])
@pytest.mark.parametrize("strength", [1e-5, 1e-3, 10])
def test_l1_meets_the_conditions_for_a_minimum_where_inputs_are_nearly_dependent(samples, degree, strength):
    g, t, problem = data(samples, degree, 10)
    x = l1(problem, strength)
    slope = 2 * g.T @ (g @ x - t) / samples
    assert np.abs(slope[0]).max() < 1e-10
    assert np.abs(slope[1:]).max() <= strength + 1e-9
    assert np.abs(slope[1:] + strength * np.sign(x[1:]))[x[1:] != 0].max(initial=0) < 1e-9


@pytest.mark.parametrize("alpha", [0.1, 2.0])
def test_weight_decay_is_the_epochs_one_by_one_frozen_where_they_diverge(alpha):
    g, t, problem = data(15, 12)
    x = np.zeros((13, 3))
    for _ in range(37):
        x = np.vstack([x[0], 0.98 * x[1:]]) - alpha * 2 * g.T @ (g @ x - t) / 15
        if np.abs(x).max() > 1e6:
            break
    assert problem.decay(alpha, 0.02, 37) == pytest.approx(x, abs=1e-6)


def test_long_weight_decay_is_l2():
    *_, problem = data(15, 12)
    assert problem.decay(0.1, 0.02, 5000) == pytest.approx(problem.l2(0.1))


def test_augmentation_mirrors_first_and_keeps_inputs_in_range():
    p, t = augmented(np.array([0.5, 1.0]), np.array([2.0, 3.0]), True, 5, 0.3, np.random.default_rng(0))
    assert p[:4].tolist() == [0.5, 1, -0.5, -1]
    assert t.tolist() == [2, 3, -2, -3] * 6
    assert np.abs(p).max() == 1 and len(np.unique(p)) > 10
