import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale, scale

from nndgui.engine.deep.normalization import mixed, normalized_inputs, pooled_moments

X = np.random.default_rng(0).normal(2, 3, (3, 6, 2, 4))
P = np.random.default_rng(1).normal(size=(50, 2)) @ [[4, 1], [0, 1]] + (8, -4)


@pytest.mark.parametrize(("mode", "axes"), [("batch", (0, 2, 3)), ("layer", (1, 2, 3)), ("instance", (2, 3))])
def test_pools_are_numpys_axes(mode, axes):
    for got, statistic in zip(pooled_moments(X, mode), (np.mean, np.var), strict=True):
        assert got == pytest.approx(np.broadcast_to(statistic(X, axes, keepdims=True)[..., 0, 0], (3, 6)))


def test_groups_are_runs_of_channels():
    assert pooled_moments(X, "group", 2).variance == pytest.approx(X.reshape(3, 2, -1).var(axis=2).repeat(3, axis=1))


def test_a_constant_pool_is_exact():
    mean, variance = pooled_moments(np.full((3, 1, 1, 3), 0.1), "batch")
    assert (mean == 0.1).all() and not variance.any()
    assert (mixed(np.array([mean] * 3), np.array([0.3, -1, 2])) == 0.1).all()


def test_inputs_match_scikit_learn():
    assert normalized_inputs(P, "range") == pytest.approx(minmax_scale(P, (-1, 1)))
    assert normalized_inputs(P, "standard") == pytest.approx(scale(P))
    theirs = PCA(whiten=True).fit_transform(P)[:, ::-1] * (50 / 49) ** 0.5
    for size in (1, 1e-8):
        assert np.abs(normalized_inputs(size * P, "whiten")) == pytest.approx(np.abs(theirs))


@pytest.mark.parametrize("method", ["range", "standard", "whiten"])
def test_a_constant_input_becomes_zero(method):
    scaled = normalized_inputs(np.array([[0.1, 1], [0.1, 2], [0.1, 6]]), method)
    assert not scaled[:, 0].any() and scaled[:, 1].any()
