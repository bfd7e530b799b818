from itertools import permutations

import numpy as np
import pytest
from scipy.differentiate import hessian

from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.network import Network, SquaredError
from nndgui.engine.optimization.optimizers import marquardt_step
from nndgui.engine.supervised.error_surface import error_surface, kind_of_point, marquardt_curve, momentum_roots
from nndgui.picture.contours import grid

P, X = np.linspace(-2, 2, 9), np.array([0.7, -1.3])


def surface_of(hidden, transfers, pair):
    network, rng = Network((1, hidden, 1), transfers), np.random.default_rng(hidden)
    return error_surface(network, rng.uniform(-2, 2, network.count), pair, P, rng.random(9))


@pytest.mark.parametrize("hidden", [1, 2])
@pytest.mark.parametrize("transfers", [("logsig", "logsig"), ("square", "tansig")])
def test_every_pair_gives_a_slice_of_the_whole_networks_error(hidden, transfers):
    for pair in permutations(range(3 * hidden + 1), 2):
        surface = surface_of(hidden, transfers, pair)
        whole = SquaredError(surface.network, P[:, None], surface.t[:, None])
        f, g = whole.evaluate(surface.full(X))
        assert (surface.value(X), surface.evaluate(X)[0]) == pytest.approx((f, f))
        assert surface.evaluate(X)[1] == pytest.approx(g[list(pair)])
        assert surface.example_gradients(X).sum(axis=0) == pytest.approx(g[list(pair)])
        jtj, jte = whole.normal_equations(surface.full(X))
        assert surface.normal_equations(X)[0] == pytest.approx(jtj[np.ix_(pair, pair)])
        assert surface.normal_equations(X)[1] == pytest.approx(jte[list(pair)])
        points = grid(np.linspace(-3, 3, 3), np.linspace(-2, 5, 2))
        wanted = [[whole.value(surface.full(x)) for x in row] for row in points]
        assert surface(points) == pytest.approx(np.array(wanted), rel=1e-4)


def test_the_largest_curvature_is_that_of_scipys_hessian():
    surface = surface_of(2, ("logsig", "logsig"), (0, 4))
    wanted = np.linalg.eigvalsh(hessian(lambda x: surface.values(*x), X).ddf)[-1]
    assert surface.largest_curvature(X[None], surface.evaluate(X)[1][None]) == pytest.approx([wanted], rel=1e-4)


@pytest.mark.parametrize(
    ("curvatures", "kind"), [((1, 2), "minimum"), ((-1, 2), "saddle"), ((-1, -2), "maximum"), ((0, 2), "flat")]
)
def test_a_stationary_point_is_told_by_its_curvatures(curvatures, kind):
    assert kind_of_point(Quadratic(np.diag(curvatures), np.zeros(2), 0.0), np.zeros(2)) == kind


def test_the_curve_holds_each_marquardt_step():
    jtj, jte = surface_of(2, ("logsig", "logsig"), (0, 4)).normal_equations(X)
    mus = np.array([1e-5, 0.01, 10])
    assert marquardt_curve(jtj, jte, mus) == pytest.approx(np.array([marquardt_step(jtj, jte, mu) for mu in mus]))


def test_momentum_roots_are_the_eigenvalues_of_its_recurrence():
    for value, roots in zip((2, 50), momentum_roots(np.array([2.0, 50.0]), 0.041, 0.2), strict=True):
        recurrence = [[0, 1], [-0.2, 1.2 - 0.8 * 0.041 * value]]
        assert np.sort_complex(roots) == pytest.approx(np.sort_complex(np.linalg.eigvals(recurrence)))
