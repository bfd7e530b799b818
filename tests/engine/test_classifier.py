from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import log_loss

from nndgui.engine.deep.cross_entropy import CrossEntropy
from nndgui.engine.deep.dropout import TwoClasses, with_and_without_dropout
from nndgui.engine.deep.pretraining import SHAPES, contrastive_divergence, images, random_shapes
from nndgui.engine.lockstep import Recording, held
from nndgui.engine.network import Network, pack
from nndgui.engine.optimization.adaptive_rates import adam_descent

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


@pytest.mark.parametrize("transfer", ["tansig", "poslin"])
@pytest.mark.parametrize("hidden", [6, 4000])
def test_the_gap_of_two_outputs_does_the_work_of_their_softmax(transfer, hidden):
    network = Network((2, hidden, 2), (transfer, "softmax"))
    x = np.random.default_rng(1).normal(size=network.count)
    whole, quick = CrossEntropy(network, P, T), TwoClasses(network, P, T[:, 1])
    assert quick.score(x) == pytest.approx((whole.value(x), 1 - whole.accuracy(x)))
    assert quick.gradient(x) == pytest.approx(whole.evaluate(x)[1])


def test_dropout_trains_the_network_of_the_active_neurons_alone():
    network = objective().network
    examples = TwoClasses(network, P, T[:, 1])
    run = with_and_without_dropout(examples, X, 0.5, 0.1, np.random.default_rng(1))
    (first, on), (second, _), (third, _) = islice(run, 3)

    def thinned(x):
        (w1, b1), (w2, b2) = network.unpack(x)
        return pack(w1[on], b1[on], w2[:, on], b2)

    g, small = examples.gradient(X, on), objective(hidden=on.sum()).evaluate(thinned(X))[1]
    assert 0 < on.sum() < 6 and thinned(g) == pytest.approx(small) and np.count_nonzero(g) == len(small)
    assert first[1] / X == pytest.approx([1] * 18 + [0.5] * 12 + [1] * 2)
    assert np.sign(first[1] - second[1]).tolist() == np.sign(g).tolist()
    assert third[0] == pytest.approx(next(islice(adam_descent(objective(), X, 0.1), 2, None)).x)


def test_with_every_neuron_off_only_the_output_bias_learns():
    examples = TwoClasses(objective().network, P, T[:, 1])
    assert np.flatnonzero(examples.gradient(X, np.zeros(6, bool))).tolist() == [30, 31]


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
