import numpy as np
import pytest
from scipy.differentiate import jacobian
from scipy.special import expit

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.network import Network, SquaredError, pack
from nndgui.engine.optimization.optimizers import steepest_descent, until
from nndgui.engine.supervised.backpropagation import finite_difference, iterate
from nndgui.engine.supervised.curve_fitting import CurveError, initial_weights, together

SHAPES = [
    ((1, 5, 1), ("logsig", "purelin")),
    ((3, 2), ("square",)),
    ((2, 3, 2), ("poslin", "cube")),
    ((2, 3, 4, 3), ("tansig", "radbas", "softmax")),
    ((2, 2, 1), ("softplus", "reciprocal")),
]


def differences(function, x, h=1e-6):
    return np.array([(function(x + step) - function(x - step)) / (2 * h) for step in h * np.eye(len(x))]).T


def problem(sizes, transfers):
    rng, network = np.random.default_rng(1), Network(sizes, transfers)
    p, t = rng.normal(size=(7, sizes[0])), rng.normal(size=(7, sizes[-1]))
    return network, rng.uniform(-1, 1, network.count), SquaredError(network, p, t, 1 / 7)


@pytest.mark.parametrize(("sizes", "transfers"), SHAPES)
def test_gradient_and_jacobian_match_finite_differences(sizes, transfers):
    network, x, error = problem(sizes, transfers)
    f, g = error.evaluate(x)
    j = differences(lambda x: network.output(x, error.p).ravel(), x)
    assert f == pytest.approx(error.value(x))
    assert g == pytest.approx(differences(error.value, x), rel=1e-5, abs=1e-7)
    assert network.jacobian(network.forward(x, error.p)) == pytest.approx(j, rel=1e-5, abs=1e-7)
    jtj, jte = error.normal_equations(x)
    assert jtj == pytest.approx(j.T @ j, rel=1e-5, abs=1e-6)
    assert 2 * error.scale * jte == pytest.approx(g)
    assert np.mean([error.example_gradient(x, q) for q in range(7)], axis=0) == pytest.approx(g)


@pytest.mark.parametrize("transfer", ["logsig", "tansig", "poslin"])
def test_the_error_on_a_curve_is_that_of_the_general_network(transfer):
    network, x, general = problem((1, 4, 1), (transfer, "purelin"))
    error = CurveError(network, general.p[:, 0], general.t[:, 0])
    assert error.value(x) == pytest.approx(general.value(x))
    assert error.example_gradient(x, 3) == pytest.approx(general.example_gradient(x, 3))
    assert pack(*error.evaluate(x)) == pytest.approx(pack(*general.evaluate(x)))
    assert pack(*error.normal_equations(x)) == pytest.approx(pack(*general.normal_equations(x)))


def test_a_stack_of_weight_vectors_gives_the_books_response_for_each():
    network, p = Network((1, 2, 1), ("logsig", "purelin")), np.linspace(-2, 2, 9)
    stack = np.array([pack([10, 10], [-10, 10], [w, 1], 0) for w in (-1, 1)])
    wanted = [w * expit(10 * p - 10) + expit(10 * p + 10) for w in (-1, 1)]
    assert network.output(stack, p[:, None])[..., 0] == pytest.approx(np.array(wanted))


def test_one_iteration_follows_the_gradient_of_the_squared_error():
    network, x, error = problem((2, 3, 2), ("tansig", "logsig"))
    p, t = error.p[0], error.t[0]
    it = iterate(network, x, p, t, 0.1)
    exact = jacobian(lambda x: ((t - network.output(np.moveaxis(x, 0, -1), p[None])[..., 0, :]) ** 2).sum(-1), x).df
    assert it.x_after == pytest.approx(x - 0.1 * exact)
    assert [finite_difference(network, it, i, 1e-4) for i in range(len(x))] == pytest.approx(exact, abs=1e-7)
    assert it.e_after @ it.e_after < it.e @ it.e


def test_spread_weights_put_one_step_in_each_stretch_of_the_inputs():
    w, b, second = np.split(initial_weights("spread", 8, np.random.default_rng(0)), [8, 16])
    assert np.abs(w) == pytest.approx(5.6)
    assert np.floor((-b / w + 2) * 2).tolist() == list(range(8))
    assert np.abs(second).max() <= 0.5


def test_a_run_that_ends_early_stays_put_while_the_others_go_on():
    bowl = Quadratic(np.eye(2), np.zeros(2))
    rounds = [r for r in together([until(steepest_descent(bowl, np.ones(2), a), 4) for a in (1, 0.1)]) if r]
    assert [(fast.k, fast.status) for fast, _ in rounds] == [(0, "running")] + [(1, "converged")] * 4
    assert (rounds[-1][1].status, rounds[-1][1].x[0]) == ("max_steps", pytest.approx(0.9**4))
