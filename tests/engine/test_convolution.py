import numpy as np
import pytest
from scipy import ndimage, signal

import nndgui
from nndgui.engine.deep.convolution import pool

RNG = np.random.default_rng(0)
IMAGE = RNG.random((9, 12))


@pytest.mark.parametrize("shape", [(1, 1), (3, 3), (2, 5), (4, 2), (7, 7)])
@pytest.mark.parametrize(("padding", "stride"), [(0, 1), (1, 2), (3, 3), (2, 4)])
@pytest.mark.parametrize(
    ("operation", "theirs"), [("correlation", signal.correlate2d), ("convolution", signal.convolve2d)]
)
def test_the_layer_matches_scipy(shape, padding, stride, operation, theirs):
    kernel = np.random.default_rng(shape).normal(size=shape)
    got = nndgui.run("dl8cv", image=IMAGE, kernel=kernel, padding=padding, stride=stride, operation=operation, b=0.2)
    z = theirs(np.pad(IMAGE, padding), kernel, "valid")[::stride, ::stride]
    np.testing.assert_allclose(got["z"], z, atol=1e-12)
    np.testing.assert_allclose(got["a"], np.maximum(z + 0.2, 0), atol=1e-12)


@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (4, 2)])
def test_same_padding_matches_scipy_for_even_kernels_too(shape):
    kernel = np.random.default_rng(shape).normal(size=shape)
    z = nndgui.run("dl8cv", image=IMAGE, kernel=kernel, padding="same")["z"]
    np.testing.assert_allclose(z, signal.correlate2d(IMAGE, kernel, "same"), atol=1e-12)


@pytest.mark.parametrize(("kind", "theirs"), [("max", ndimage.maximum_filter), ("average", ndimage.uniform_filter)])
@pytest.mark.parametrize("stride", [1, 2, 3])
def test_pooling_matches_scipy(kind, theirs, stride):
    np.testing.assert_allclose(pool(IMAGE, kind, 3, stride), theirs(IMAGE, 3)[1:-1:stride, 1:-1:stride])


def test_what_does_not_fit_gives_empty_maps():
    got = nndgui.run("dl8cv", image=np.ones((2, 9)), padding=0)
    assert (got["z"], got["pooled"], got["size"]) == ([], [], [0, 0])
    got = nndgui.run("dl8cv", image=np.ones((4, 4)), padding=0)
    assert (got["size"], got["pooled"]) == ([2, 2], [])
