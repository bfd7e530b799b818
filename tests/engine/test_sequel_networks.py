"""Linear pieces, minibatches and attributions."""

from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.linear_model import SGDRegressor

from nndgui.engine.deep.attribution import deeplift, integrated_gradient, output_gradient, relevance, saliency
from nndgui.engine.deep.minibatch import minibatch_descent, minibatches
from nndgui.engine.deep.piecewise import Block, linear_pieces
from nndgui.engine.network import Network

P, BASELINE = np.array([0.7, -1.2]), np.array([-0.4, 0.3])


def test_slopes_between_bends_with_a_shared_bend_and_a_dead_neuron():
    w1, b1, w2 = np.array([2, -1, 0, 3, -0.5]), np.array([1, -0.5, 4, -3, 1]), np.array([1, 2, 5, -1, 0.5])
    bends, slopes = linear_pieces(w1, b1, w2)
    assert bends.tolist() == [-0.5, 1, 2]
    theirs = [approx_fprime([p], lambda p: w2 @ np.maximum(w1 * p + b1, 0))[0] for p in (-2, 0, 1.5, 3)]
    assert slopes == pytest.approx(theirs, abs=1e-5)


def test_the_cascade_is_a_sawtooth_and_equals_the_merged_network():
    p = np.linspace(0, 1, 101)
    assert Block("poslin", 1, 0).cascade(p, 4)[0][-1] == pytest.approx(
        np.arccos(np.cos(16 * np.pi * p)) / np.pi, abs=1e-7
    )
    block = Block("logsig", 0.9, 12)
    x = np.concatenate([block.w1, block.b1, block.inner.ravel(), block.b1, block.w2, [0]])
    network = Network((1, 2, 2, 1), ("logsig", "logsig", "purelin"))
    a, slope = block.cascade(p, 2)
    assert a[-1] == pytest.approx(network.output(x, p[:, None])[:, 0])
    assert slope[-1] == pytest.approx(output_gradient(network, x, p[:, None], 0)[:, 0])


def test_cyclic_descent_matches_scikit_learn():
    rng = np.random.default_rng(0)
    u, t = rng.normal(size=(5, 2)), rng.normal(size=5)
    theirs = SGDRegressor(penalty=None, fit_intercept=False, learning_rate="constant", eta0=0.1, shuffle=False)
    ours = next(islice(minibatch_descent(u, t, np.zeros(2), 0.05, 0, minibatches(5, 1)), 5, None))
    assert ours.x == pytest.approx(theirs.partial_fit(u, t).coef_)


def test_a_minibatch_never_repeats_an_example():
    assert [rows.tolist() for rows in islice(minibatches(4, 3), 2)] == [[0, 1, 2], [3, 0, 1]]
    assert all(sorted(rows) == [0, 1, 2] for rows in islice(minibatches(3, 9, np.random.default_rng(0)), 5))


@pytest.mark.parametrize("transfer", ["logsig", "tansig", "poslin"])
def test_attributions_keep_their_promises(transfer):
    network = Network((2, 5, 4, 3), (transfer, transfer, "softmax"))
    x = np.random.default_rng(3).normal(size=network.count)

    def net(p):
        return network.forward(x, p[None])[-1].n[0, 1]

    rise = net(P) - net(BASELINE)
    slope = approx_fprime(P, lambda p: network.output(x, p[None])[0, 1])
    assert output_gradient(network, x, P[None], 1)[0] == pytest.approx(slope, abs=1e-5)
    assert saliency(network, x, P, 1).shares == pytest.approx(approx_fprime(P, net) * P, abs=1e-5)
    assert integrated_gradient(network, x, P, BASELINE, 1, 4000).shares.sum() == pytest.approx(rise, abs=0.01)
    assert deeplift(network, x, P, BASELINE, 1).shares.sum() == pytest.approx(rise)
    assert [held.sum() for held in relevance(network, x, P, 1, 0).backward] == pytest.approx([net(P)] * 4)
    assert not deeplift(network, x, P, P, 1).shares.any()
