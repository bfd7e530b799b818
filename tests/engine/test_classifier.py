from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import log_loss

from nndgui.engine.classifier import CrossEntropy, Dropout
from nndgui.engine.lockstep import Recording, held
from nndgui.engine.network import Network, pack
from nndgui.engine.pretraining import SHAPES, contrastive_divergence, images, random_shapes

RNG = np.random.default_rng(0)
P, T, X = RNG.normal(size=(9, 2)), np.eye(2)[np.arange(9) % 2], RNG.normal(size=32)


def objective(output="softmax", hidden=6):
    return CrossEntropy(Network((2, hidden, 2), ("tansig", output)), P, T)


@pytest.mark.parametrize("output", ["softmax", "logsig"])
def test_loss_and_gradient(output):
    f = objective(output)
    a = f.network.output(X, P)
    theirs = log_loss(T, a) if output == "softmax" else 2 * log_loss(T.ravel(), a.ravel())
    assert f.evaluate(X)[0] == pytest.approx(theirs)
    assert f.evaluate(X)[1] == pytest.approx(approx_fprime(X, f.value, 1e-7), abs=1e-5)
    assert np.isfinite(f.value(1e5 * X))


def test_dropout_trains_the_network_of_the_active_neurons_alone():
    dropout = Dropout(objective(), 0.5, np.random.default_rng(1))
    f, g = dropout.evaluate(X)
    on, unpack = dropout.mask, dropout.objective.network.unpack

    def thinned(x):
        (w1, b1), (w2, b2) = unpack(x)
        return pack(w1[on], b1[on], w2[:, on], b2)

    small_f, small_g = objective(hidden=on.sum()).evaluate(thinned(X))
    assert 0 < on.sum() < 6 and f == pytest.approx(small_f)
    assert thinned(g) == pytest.approx(small_g) and np.count_nonzero(g) == len(small_g)
    assert dropout.whole(X) / X == pytest.approx([1] * 18 + [0.5] * 12 + [1] * 2)


def test_with_every_neuron_off_only_the_output_bias_learns():
    assert np.flatnonzero(Dropout(objective(), 0, RNG).evaluate(X)[1]).tolist() == [30, 31]


def test_shapes_and_their_noise():
    assert (SHAPES > 0).sum(axis=1).tolist() == [32, 32, 34, 34, 28, 28]
    assert not random_shapes(RNG).sum(axis=1).any()
    flipped = images(SHAPES, 600, 0.25, np.random.default_rng(0)) != np.tile(SHAPES, (100, 1))
    assert flipped.mean() == pytest.approx(0.25, abs=0.01)


def test_one_step_of_contrastive_divergence_an_image_at_a_time():
    x, v = np.random.default_rng(2).uniform(-0.1, 0.1, 130), images(SHAPES, 6, 0.1, np.random.default_rng(3))
    w, b, change = x[:128].reshape(2, 64), x[128:], 0
    for v0, draw in zip(v, np.random.default_rng(4).random((6, 2)), strict=True):
        h0 = expit(w @ v0 + b)
        v1 = np.tanh(w.T @ (draw < h0))
        h1 = expit(w @ v1 + b)
        change += 0.3 / 6 * pack(np.outer(h0, v0) - np.outer(h1, v1), h0 - h1)
    _, second = islice(contrastive_divergence(x, v, np.random.default_rng(4)), 2)
    assert second.x == pytest.approx(x + change)


def test_a_recording_computes_each_step_once():
    recording = Recording(held(iter([1, 2, 3])))
    assert list(islice(recording, 2)) == [1, 2]
    assert list(islice(recording, 5)) == [1, 2, 3, 3, 3]
