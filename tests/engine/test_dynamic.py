import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.spatial.distance import cdist

from nndgui.engine.dynamics.layered_delays import (
    WEIGHT_FUNCTIONS,
    DynamicLayer,
    DynamicNetwork,
    Link,
    Simulation,
    bptt,
    central_differences,
    rtrl,
    simulation_order,
)
from nndgui.engine.dynamics.memory_cells import (
    SequenceError,
    carried,
    fixed_points,
    flexible_transmitter,
    loop_factors,
    lstm,
    lstm_gradient,
    recur,
)
from nndgui.engine.network import Network

ONE, ZERO = np.ones((1, 1)), np.zeros(1)


def slopes(function, x, h=1e-6):
    """Central differences, one element at a time."""
    steps = h * np.eye(x.size).reshape(-1, *x.shape)
    return np.array([(function(x + step) - function(x - step)) / (2 * h) for step in steps]).reshape(x.shape)


@pytest.mark.parametrize("function", WEIGHT_FUNCTIONS)
@pytest.mark.parametrize("net", ["sum", "product"])
def test_both_gradients_match_finite_differences(function, net):
    draw = np.random.default_rng(1).normal
    layers = [
        DynamicLayer("softplus", draw(size=1)),
        DynamicLayer("tansig", draw(size=2), net),
        DynamicLayer("radbas", draw(size=3)),
    ]
    links = [
        Link("p1", "a3", draw(size=(3, 2)) / 2, 1, function),
        Link("a2", "a3", draw(size=(3, 2)) / 2, 2),
        Link("a3", "a2", draw(size=(2, 3)) / 2, 0, function),
        Link("a2", "a2", draw(size=(2, 2)) / 2, 1, function),
        Link("a2", "a1", draw(size=(1, 2))),
        Link("a3", "a1", draw(size=(1, 3))),
    ]
    network, inputs, before = DynamicNetwork(layers, links), {"p1": draw(size=(4, 2))}, {"a2": draw(size=(1, 2))}
    targets = {"a1": draw(size=(4, 1)), "a2": draw(size=(4, 2))}

    def f(x):
        signals = Simulation(network, inputs, before, x).run().signals
        return sum(np.square(target - signals[name]).sum() for name, target in targets.items())

    run, expected = Simulation(network, inputs, before).run(), slopes(f, network.x)
    assert network.order == ["a3", "a2", "a1"]
    for method in (rtrl, bptt):
        assert sum(term.gradient for term in method(run, targets)) == pytest.approx(expected, abs=1e-6)
    assert central_differences(network, inputs, targets, before) == pytest.approx(expected, abs=1e-6)


def test_weight_functions_match_scipy_and_have_no_slope_where_undefined():
    w, x = np.random.default_rng(0).normal(size=(2, 3, 4))
    x, z = x[:1], {name: one.z for name, one in WEIGHT_FUNCTIONS.items()}
    assert z["dist"](w, x) == pytest.approx(cdist(x, w)[0]) and z["negdist"](w, x) == pytest.approx(-cdist(x, w)[0])
    assert z["sqdist"](w, x) == pytest.approx(cdist(x, w, "sqeuclidean")[0])
    assert z["cosine"](w, x) == pytest.approx(1 - cdist(x, w, "cosine")[0])
    assert not np.any(WEIGHT_FUNCTIONS["dist"].slopes(x, x))
    assert not z["cosine"](w, 0 * x).any() and not np.any(WEIGHT_FUNCTIONS["cosine"].slopes(w, 0 * x))


def test_a_chain_is_the_multilayer_network_and_a_linear_loop_is_a_filter():
    chain, rng = Network((2, 3, 1), ("logsig", "purelin")), np.random.default_rng(0)
    x, p = rng.normal(size=chain.count), rng.normal(size=(8, 2))
    (w1, b1), (w2, b2) = chain.unpack(x)
    network = DynamicNetwork(
        [DynamicLayer("logsig", b1), DynamicLayer("purelin", b2)], [Link("p1", "a1", w1), Link("a1", "a2", w2)]
    )
    assert Simulation(network, {"p1": p}).run().signals["a2"] == pytest.approx(chain.output(x, p))

    links = [Link("p1", "a1", 0.6 * ONE, 1), Link("a1", "a1", 1.62 * ONE, 1), Link("a1", "a1", -ONE, 2)]
    a = Simulation(DynamicNetwork([DynamicLayer("purelin", ZERO)], links), {"p1": p[:, :1]}).run().signals["a1"]
    assert a[:, 0] == pytest.approx(lfilter([0, 0.6], [1, -1.62, 1], p[:, 0]))


def test_the_order_stops_short_at_a_loop_without_a_delay():
    links = [Link("a2", "a3", ONE), Link("a3", "a2", ONE)]
    assert simulation_order(["a1", "a2", "a3"], links) == ["a1"]


@pytest.mark.parametrize("transfer", ["tansig", "purelin"])
def test_the_single_neuron_is_a_case_of_the_network(transfer):
    (p, targets), x = np.random.default_rng(0).normal(size=(2, 9)), np.array([0.7, -0.9])
    network = DynamicNetwork(
        [DynamicLayer(transfer, ZERO)], [Link("p1", "a1", x[0] * ONE), Link("a1", "a1", x[1] * ONE, 1)]
    )
    a, error = recur(x[0] * p, x[1], transfer), SequenceError(p, targets, transfer)
    assert a == pytest.approx(Simulation(network, {"p1": p[:, None]}).run().signals["a1"][:, 0])
    assert error.value(x) == pytest.approx(np.square(targets - a).sum())
    assert error.evaluate(x)[1] == pytest.approx(slopes(error.value, x))
    assert error.mean_surface(x[None]) == pytest.approx(error.value(x) / 9, rel=1e-5)
    through_time = loop_factors(a, x[0], transfer) * carried(loop_factors(a, x[1], transfer))
    assert through_time == pytest.approx(slopes(lambda p: recur(x[0] * p, x[1], transfer)[-1], p), abs=1e-8)


def test_the_lstm_follows_its_equations_and_its_gradient_matches_finite_differences():
    draw = np.random.default_rng(0).normal
    p, iw, lw, b = draw(size=(6, 3)), draw(size=(4, 3)), 2 * draw(size=4), draw(size=4)
    cell, a, c = lstm(p, iw, lw, b), 0, 0
    for x, ours in zip(p, np.transpose(cell), strict=True):
        n = iw @ x + lw * a + b
        g, (i, f, o) = np.tanh(n[0]), 1 / (1 + np.exp(-n[1:]))
        c = i * g + f * c
        a = o * np.tanh(c)
        assert ours == pytest.approx([g, i, f, o, c, a])
    assert lstm_gradient(cell, iw, lw) == pytest.approx(slopes(lambda p: lstm(p, iw, lw, b).a[-1], p), abs=1e-8)


def test_the_flexible_transmitter_is_a_complex_product():
    p, r = np.random.default_rng(0).normal(size=7), 0.3
    for stimulus, *ours in zip(p, *flexible_transmitter(p, 0.8, -1.1, np.array([0.6, 0.9]), r, "tansig"), strict=True):
        z = complex(0.8 * stimulus, -1.1 * r) * (0.6 + 0.9j)
        r = np.tanh(z.imag)
        assert ours == pytest.approx([np.tanh(z.real), r])


def test_fixed_points():
    assert fixed_points(0, 1.4, "tansig") == pytest.approx([-0.814529, 0, 0.814529], abs=1e-5)
    assert fixed_points(50, 1, "logsig") == pytest.approx([1])
    assert fixed_points(1, 0.5, "purelin") == [2] and not len(fixed_points(1, 1, "purelin"))
