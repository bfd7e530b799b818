"""The equations of a dynamic network: their terms give the true gradient, and connections are read as typed."""

import numpy as np
import pytest

import nndgui
from nndgui.engine.dynamics.architecture import Architecture
from nndgui.engine.dynamics.layered_delays import DynamicLayer, DynamicNetwork, Link, Simulation, central_differences

TIMES = 5


def random_architecture(rng):
    """Connections without a delay go from lower to higher layers, so that there is a simulation order."""
    dl = {(m + 1, m): [0] for m in range(1, 5)}
    for to, source in rng.integers(1, 6, (6, 2)).tolist():
        choices = [[1], [1, 2], [0, 1], [0]] if to > source else [[1], [2], [1, 2]]
        dl[to, source] = choices[rng.integers(len(choices))]
    return Architecture({(1, 1): [0, 1]}, dl, [3, 5])


@pytest.mark.parametrize("seed", range(6))
def test_the_terms_of_both_methods_add_up_to_the_gradient(seed):
    """Each layer is one neuron, and the gradient is that by the biases."""
    rng = np.random.default_rng(seed)
    net = random_architecture(rng)
    lw = {(*pair, d): rng.uniform(-1, 1) for pair, delays in net.dl.items() for d in delays}
    links = [Link("p1", "a1", np.ones((1, 1)), d) for d in net.di[1, 1]]
    links += [Link(f"a{source}", f"a{to}", np.array([[w]]), d) for (to, source, d), w in lw.items()]
    network = DynamicNetwork([DynamicLayer("tansig", rng.uniform(-0.5, 0.5, 1)) for _m in net.layers], links)
    inputs, targets = {"p1": rng.normal(size=(TIMES, 1))}, {f"a{u}": rng.normal(size=(TIMES, 1)) for u in net.targets}
    numeric = central_differences(network, inputs, targets, {})
    wanted = [numeric[network.places[f"a{m}"]].item() for m in net.layers]

    run = Simulation(network, inputs).run()
    a = {m: run.signals[f"a{m}"][:, 0] for m in net.layers}
    explicit = {u: -2 * (targets[f"a{u}"][:, 0] - a[u]) for u in net.targets}
    s = np.zeros((6, 6, TIMES))
    for m in reversed(net.order()):
        for u in net.reached(m):
            onward = sum(s[u, to] * lw[to, m, 0] for to in net.backward(m))
            s[u, m] = (1 if u == m else onward) * (1 - a[m] ** 2)
    outputs = [u for u in net.order() if u in net.output_layers]

    forward = np.zeros((6, 6, TIMES))
    for t in range(TIMES):
        for u in outputs:
            paths = [path for path in net.paths if path.end == u and path.delay <= t]
            terms = (s[u, x, t] * lw[x, start, d] * forward[start, :, t - d] for start, x, d, _end in paths)
            forward[u, :, t] = s[u, :, t] + sum(terms)
    assert sum(forward[u, 1:] @ explicit[u] for u in net.targets) == pytest.approx(wanted, abs=1e-6)

    backward = np.zeros((6, TIMES))
    for t in reversed(range(TIMES)):
        for u in reversed(outputs):
            paths = [path for path in net.paths if path.start == u and t + path.delay < TIMES]
            terms = (lw[x, u, d] * s[end, x, t + d] * backward[end, t + d] for _start, x, d, end in paths)
            backward[u, t] = (explicit[u][t] if u in explicit else 0) + sum(terms)
    assert np.einsum("umt,ut->m", s, backward)[1:] == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize(
    "typed",
    [
        "p→1, 1→2, 2→1 (1, 2, 3)",
        "P1 -> A1;A1 -> A2; a2->a1(1:3);",
        "2>1 (3); p>1 (0); 1>2 (); 2>1 (1 – 2)",
        "ｐ＞１；１＞２；２＞１（１..３）",
    ],
)
def test_connections_may_be_spelled_in_many_ways(typed):
    assert nndgui.run("lddn", connections=typed) == nndgui.run("lddn", connections="p>1; 1>2; 2>1 (1-3)")


@pytest.mark.parametrize(
    "typed", ["", "1>2", "p>0", "p>13", "p4>1", "p>1 (3-1)", "p>1 (-1)", "p>1 (10)", "p>1 (1", "p"]
)
def test_bad_connections_are_refused(typed):
    with pytest.raises(ValueError, match="connections"):
        nndgui.run("lddn", connections=typed)


def test_a_loop_without_a_delay_has_no_gradient():
    for topic in ("bptt", "rtrl", "output"):
        assert nndgui.run("lddn", connections="p>1; 1>2; 2>1 (0-1)", topic=topic)["status"] == "cannot_compute"


def test_a_click_gives_a_connection_a_delay_line(drive):
    d = drive("lddn", connections="p>1; 1>2")
    d.click("delay line", 1)
    assert d.parameters["connections"] == "p1>1; 1>2 (1)"
    assert d.results["output_layers"] == [1, 2]


def test_step_0_names_every_result_as_describe_needs():
    first, last = nndgui.run("lddn", steps=0), nndgui.run("lddn")
    assert first.keys() == last.keys()
    assert first["input_layers"] is None and last["input_layers"] == [1, 2]
