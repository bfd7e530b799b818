from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.optimization.adaptive_rates import AdaDelta, AdaGrad, Adam, RMSprop, adam_descent, rate_factors
from nndgui.engine.optimization.landscapes import Banana, Ripples, Saddle, SineNeuron, Valley
from nndgui.engine.optimization.optimizer_race import frozen, race
from nndgui.engine.optimization.optimizers import momentum

A = np.array([[3.0, 1], [1, 5]])
BOWL = Quadratic(A, np.zeros(2))


@pytest.mark.parametrize(
    "surface", [Valley(np.array([[1.0, 4], [0, 9]])), Saddle(), Banana(), Ripples(1.3), SineNeuron()]
)
def test_gradients_match_finite_differences(surface):
    points = np.random.default_rng(0).uniform(-2, 2, (4, 2))
    expected = [approx_fprime(x, surface, 1e-7) for x in points]
    assert surface.gradient(points) == pytest.approx(np.array(expected), abs=1e-4)


def test_adam_matches_scikit_learn():
    x = np.array([1.0, -2])
    theirs = AdamOptimizer([x.copy()], 0.1, epsilon=1e-14)
    ours = list(islice(adam_descent(BOWL, x, 0.1, Adam(epsilon=1e-14)), 31))
    x = x.copy()
    for _ in range(30):
        theirs.update_params([x], [A @ x])
    assert ours[-1].x == pytest.approx(x)


def test_a_steady_gradient_gives_each_rule_its_closed_form():
    g, k = np.array([3.0, -0.5]), 7
    rules = [AdaGrad(), RMSprop(0.8), Adam()]
    for _ in range(k):
        rules = [rule.after(g) for rule in rules]
    for rule, size in zip(rules, (k**-0.5, (1 - 0.8**k) ** -0.5, 1), strict=True):
        assert rule.direction == pytest.approx(size * np.sign(g))
        assert rule.gain * g == pytest.approx(rule.direction)
    assert AdaDelta(0.9).after(g).direction == pytest.approx(g * 0.01 / np.sqrt(0.1 * g * g + 1e-4))


@pytest.mark.parametrize(
    ("schedule", "warmup", "factors"),
    [
        ("constant", 4, [0.25, 0.5, 0.75, 1]),
        ("step", 0, [1, 1, 0.25, 0.25]),
        ("exponential", 0, [1, 0.5, 0.25, 0.125]),
        ("inverse", 0, [1, 2 / 3, 0.5, 0.4]),
        ("cosine", 0, [1, 0.853553, 0.5, 0.146447]),
        ("cyclic", 0, [0.1, 1, 0.1, 1]),
    ],
)
def test_schedules(schedule, warmup, factors):
    assert rate_factors(schedule, 4, 0.25, 2, warmup) == pytest.approx(factors, abs=1e-6)


def test_one_method_diverges_and_stays_put_while_the_others_go_on():
    x0, rates = np.array([1.0, 1]), np.array([3, 0.1, 0.1, 0.1, 1, 0.1])
    laps = list(race(Valley(A), x0, rates, [1] * 40, np.zeros((40, 2)), 0.9, 0.9, Adam()))
    assert frozen(laps[-1].x).tolist() == [True] + [False] * 5
    assert (laps[-1].x[0] == laps[20].x[0]).all()
    assert laps[-1].x[1] == pytest.approx(next(islice(momentum(BOWL, x0, 0.1, 0.9), 40, None)).x)
