import numpy as np
import pytest
from scipy.optimize import approx_fprime

from nndgui.engine.deep.signal_flow import (
    distinct_rows,
    forward,
    histogram,
    initial_weights,
    rms,
    saturated,
    there_and_back,
)
from nndgui.engine.transfer import TRANSFERS


def drawn(scheme, s=100, r=100):
    return initial_weights(scheme, s, r, 0.3, 5, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("scheme", "variance"), [("uniform", 0.03), ("gaussian", 0.09), ("xavier", 0.005), ("he", 0.02)]
)
def test_variances(scheme, variance):
    assert drawn(scheme, 300).var() == pytest.approx(variance, rel=0.03)


def test_sparse_and_orthogonal():
    assert (np.count_nonzero(drawn("sparse"), axis=1) == 5).all() and drawn("sparse", 4, 3).all()
    assert drawn("orthogonal") @ drawn("orthogonal").T == pytest.approx(np.eye(100))
    assert (np.diag(drawn("orthogonal").T @ drawn("gaussian")) > 0).all()


@pytest.mark.parametrize("stretch", [2, 5])
@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_backward_pass_matches_finite_differences(batch_norm, stretch):
    rng, f = np.random.default_rng(0), TRANSFERS["tansig"]
    weights, p, g = list(rng.normal(size=(5, 3, 3))), rng.normal(size=(6, 3)), rng.normal(size=(6, 3))

    def error(w1):
        return np.sum(g * list(forward([w1.reshape(3, 3), *weights[1:]], p, f, batch_norm))[-1].a)

    found = list(filter(None, there_and_back(weights, p, g, f, batch_norm, stretch)))
    assert len(found) == 5
    assert (found[-1][2].T @ p).ravel() == pytest.approx(approx_fprime(weights[0].ravel(), error, 1e-8), abs=1e-4)


@pytest.mark.parametrize("size", [0, 1e-250, 1, 1e250])
def test_rms_at_any_size(size):
    assert rms(size * np.array([1.0, 7])) == pytest.approx(5 * size, rel=1e-12, abs=0)


@pytest.mark.parametrize(("name", "edge"), [("tansig", 1.8184), ("logsig", 3.6369), ("poslin", 0)])
def test_saturation_starts_where_the_slope_is_a_tenth(name, edge):
    n, f = np.array([[-edge - 1e-3, -edge + 1e-3]]), TRANSFERS[name]
    assert saturated(n, f.f(n), f).tolist() == [1, 0]


def test_histograms_count_outliers_in_the_edge_bins():
    x = np.random.default_rng(0).normal(size=(200, 2))
    theirs = [np.histogram(np.clip(column, -1, 1), 8, (-1, 1))[0] / 200 for column in x.T]
    assert histogram(x, -1, 1, 8, by_column=True) == pytest.approx(np.array(theirs))


def test_neurons_differ_by_weights_or_by_gradient():
    w = np.array([[1.0, 2], [3, 4], [1, 2 + 1e-12], [3, 4]])
    assert distinct_rows(w, np.zeros((4, 2))) == 2
    assert distinct_rows(w, 1e-30 * np.array([[1.0], [1], [1], [2]])) == 3
