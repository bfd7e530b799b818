"""The mathematics of chapters 18 to 21 against SciPy, at the stiff ends of the sliders too."""

import math
import subprocess
import sys
from itertools import zip_longest

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from nndgui.engine.algebra.formula import formula
from nndgui.engine.dynamics.continuous_hopfield import Hopfield
from nndgui.engine.dynamics.grossberg import Competition, Shunting, adaptive_weights, difference_equation, feedback
from nndgui.engine.dynamics.integrator import Escaped, Tolerance, TooFast, pieces, solve
from nndgui.engine.dynamics.laps import circle
from nndgui.engine.dynamics.stability import Pendulum, Typed
from nndgui.engine.unsupervised.art import art1, prototypes

TICKS = np.linspace(0, 1, 501)


def reference(rate, y0, t, method="LSODA"):
    return solve_ivp(lambda _, y: rate(y), (0, t[-1]), y0, method, t, rtol=1e-11, atol=1e-13).y.T


def whole(blocks):
    return np.vstack(list(blocks))


def test_a_stiff_system_takes_few_steps_and_is_right_between_them():
    calls = []

    def rate(y):
        calls.append(y)
        return [-1e7 * (y[0] - math.cos(y[1])), 1.0]

    y = whole(solve(rate, [0.0, 0.0], 5 * TICKS, Tolerance()))
    assert y[1:, 0] == pytest.approx(np.cos(5 * TICKS[1:]), abs=1e-5)
    assert len(calls) < 5000


def test_stiff_systems_can_take_turns():
    def steps(speed):
        return pieces(lambda y: [-1e7 * (y[0] - math.cos(y[1])), speed], [0.0, 0.0], 5, Tolerance())

    in_turns = zip(*zip_longest(steps(1.0), steps(2.0)), strict=True)
    for speed, taken in zip((1.0, 2.0), in_turns, strict=True):
        assert list(filter(None, taken)) == list(filter(None, steps(speed)))


def test_a_stiff_system_escapes_where_its_rate_stops_being_defined():
    with pytest.raises(Escaped) as caught:
        whole(solve(lambda y: [-1e5 * (y[0] - math.sqrt(y[1])), -1.0], [1.0, 1.0], 2 * TICKS, Tolerance()))
    assert caught.value.t == pytest.approx(1)


def test_scipy_is_loaded_only_for_a_stiff_system_and_in_another_thread():
    script = """
import sys, threading, nndgui
threads = set()
sys.addaudithook(lambda event, about: event == "import" and about[0] == "scipy" and threads.add(threading.get_ident()))
for demo in ("nnd18gl2", "nnd19al2", "nnd20ds", "nnd21hn"):
    nndgui.run(demo)
assert not threads
nndgui.run("nnd21hn", w=[[-12, 12], [12, -12]], gain=100, duration=50)
assert threads and threading.get_ident() not in threads
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_small_growing_part_of_a_stiff_system_is_not_smothered():
    y = whole(solve(lambda y: [-2000 * (y[0] - 1), 25 * y[1] * (1 - y[1])], [0.0, 1e-9], TICKS, Tolerance()))
    assert y[:, 1] == pytest.approx(1 / (1 + (1e9 - 1) * np.exp(-25 * TICKS)), abs=1e-5)


def test_blowing_up_is_reported_where_it_happens():
    with pytest.raises(Escaped) as caught:
        whole(solve(lambda y: [y[0] * y[0]], [1.0], 2 * TICKS, Tolerance(), bound=1000))
    assert caught.value.t == pytest.approx(0.999, abs=2e-4)


def test_what_cannot_be_followed_is_given_up_early():
    with pytest.raises(TooFast):
        whole(solve(lambda y: [y[1], -y[0]], [1.0, 0.0], 1e9 * TICKS, Tolerance()))


def test_the_shunting_equation():
    neuron = Shunting(np.array([100.0, 2]), np.array([3.0, 50]), 4, 2, 0.1)
    exact = reference(lambda n: sum(neuron.terms(n)) / 0.1, [-5, -5], TICKS / 50)
    assert neuron.response(TICKS / 50, -5) == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize("delta", [0.1, 0.3, 0.45])
def test_the_difference_equation(delta):
    n = [2.0]
    for j in range(20):
        n.append(n[-1] + delta / 0.2 * (3 * (j * delta < 1.0 - 1e-9) - n[-1]))
    assert difference_equation(np.arange(21.0), delta, 3, 0.2, 2, 1.0) == pytest.approx(n)


@pytest.mark.parametrize(
    ("kind", "f"),
    [
        ("sigmoid", lambda n: 20 * n**2 / (0.05**2 + n**2)),
        ("linear", lambda n: 20 * n),
        ("faster", lambda n: 20 * n**2),
        ("slower", lambda n: 20 * (1 - np.exp(-n))),
    ],
)
@pytest.mark.parametrize(("b_minus", "epsilon", "duration"), [(0, 0.05, 10), (3, 0.01, 1), (3, 1, 0.5)])
def test_layer_2_at_the_ends_of_its_sliders(kind, f, b_minus, epsilon, duration):
    u, n0, t, off = np.array([20, 19.5, 3]), np.array([0, 0.3, 1]), duration * TICKS, 0.1234 * duration

    def rate(n, u):
        a = f(np.maximum(n, 0))
        return (-n + (3 - n) * (a + u) - (n + b_minus) * (a.sum() - a)) / epsilon

    before = reference(lambda n: rate(n, u), n0, np.append(t[t < off], off))
    exact = np.vstack([before[:-1], reference(lambda n: rate(n, 0), before[-1], t[t >= off] - off)])
    layer = Competition(feedback(kind, 20, 0.05), 3, b_minus, epsilon)
    assert whole(layer.response(t, u, n0, off)) == pytest.approx(exact, abs=1e-4)


def test_rounding_never_breaks_a_tie():
    layer = Competition(feedback("faster", 20), 3, 3, 0.01)
    n = whole(layer.response(TICKS, np.array([0.1 + 0.2, 0.1, 0.3]), np.zeros(3)))
    assert (n[:, 0] == n[:, 2]).all() and n[-1, 0] > 0 > n[-1, 1]


@pytest.mark.parametrize("decay", [None, 0, 0.7])
def test_adaptive_weights_turn_by_turn(decay):
    points, w = np.array([[0.9, 0.2], [0.3, 0.6]]), np.array([[0.1, 1], [0.5, 0]])
    start, inside = w, np.array([0.05, 0.13])
    for turn in range(7):
        n1, n2 = points[turn % 2], np.eye(2)[turn % 2][:, None]

        def rate(flat, n1=n1, n2=n2):
            w = flat.reshape(2, 2)
            return (3 * n2 * (n1 - w) if decay is None else 3 * (n2 * n1 - decay * w)).ravel()

        exact = reference(rate, w.ravel(), inside).reshape(-1, 2, 2)
        assert adaptive_weights(0.13 * turn + inside, points, start, 0.13, 3, decay) == pytest.approx(exact, abs=1e-7)
        w = exact[-1]


def test_art1_settles_with_each_pattern_covering_its_expectation():
    patterns = np.random.default_rng(1).integers(2, size=(8, 12))
    rounds = list(art1(np.tile(patterns, (12, 1)), 12, 1, 0.7, 2, True))
    assert rounds[-9].resets == rounds[-1].resets and (rounds[-9].w21 == rounds[-1].w21).all()
    for p, step in zip(patterns, rounds[-8:], strict=True):
        assert step.winner == np.argmax(prototypes(step.w21, 2) @ p) and (step.w21[:, step.winner] <= p).all()


@pytest.mark.parametrize(
    ("pendulum", "a0", "duration"),
    [
        (Pendulum(1, 9.8, 9.8, 1.96), [2, 1.5], 200),
        (Pendulum(0.1, 1, 20, 20), [10, 3], 200),
        (Pendulum(1, 1, 20, 0), [2.5, 1], 60),
        (Pendulum(1, 9.8, 9.8, 0), [3.1, 0], 200),
    ],
)
def test_the_pendulum(pendulum, a0, duration):
    m, l, g, c = pendulum
    t, method = duration * TICKS, "LSODA" if c else "DOP853"
    exact = reference(lambda a: [a[1], -g / l * math.sin(a[0]) - c / (m * l) * a[1]], a0, t, method)
    a = whole(pendulum.path(np.array(a0, dtype=float), t))
    assert a == pytest.approx(exact, abs=1e-4)
    assert c or np.ptp(pendulum.v(a)) < 1e-3
    step = 1e-6 * pendulum.g(a)
    assert pendulum.dv_dt(a) == pytest.approx((pendulum.v(a + step) - pendulum.v(a - step)) / 2e-6, abs=1e-4)


@pytest.mark.parametrize("level", [0, 30, 192.08, 400])
def test_the_pendulums_contours_keep_to_their_level(level):
    pendulum = Pendulum(1, 9.8, 9.8, 0)
    points = pendulum.contour(level, -15, 15)
    assert pendulum.v(points[np.isfinite(points[:, 0])]) == pytest.approx(level, abs=1e-9)
    assert np.nanmax(points[:, 0]) >= 4 * np.pi


def test_a_typed_system_and_its_equilibria():
    g1, g2, v = (formula(text, "a1", "a2") for text in ("a2", "a1 - a1^3 - 0.2*a2", "a2^2/2 - a1^2/2 + a1^4/4"))
    system = Typed((g1, g2), v)
    a = whole(system.path(np.array([2.0, 2]), 50 * TICKS))
    exact = reference(lambda a: [a[1], a[0] - a[0] ** 3 - 0.2 * a[1]], [2, 2], 50 * TICKS)
    assert a == pytest.approx(exact, abs=1e-4)
    assert system.dv_dt(a) == pytest.approx(-0.2 * a[:, 1] ** 2)
    with np.errstate(all="ignore"):
        points, growth = system.equilibria(4)
    assert points == pytest.approx(np.array([[-1, 0], [0, 0], [1, 0]]))
    assert (growth > 0).tolist() == [False, True, False]


def hopfield_reference(w, b, gain, a0, t):
    def output(n):
        return 2 / np.pi * np.arctan(gain * np.pi * n / 2)

    return output(reference(lambda n: -n + w @ output(n) + b, 2 / (gain * np.pi) * np.tan(np.pi * a0 / 2), t))


@pytest.mark.parametrize(
    ("w", "b", "gain", "duration"),
    [
        ([[0, 1], [1, 0]], [0, 0], 1.4, 10),
        ([[-12, 12], [12, -12]], [3, -1], 100, 50),
        ([[12, -12], [-12, 3]], [12, 0], 100, 0.5),
        ([[1, 2], [-2, 1]], [0, 0], 3, 3),
        ([[0.5, 2, -2], [-2, 0.5, 2], [2, -2, 0]], [0, 0, 0], 100, 0.5),
        ([[0, 3, -2], [3, -12, 1], [-2, 1, 0]], [1, 0, 0], 100, 50),
    ],
)
def test_the_hopfield_network(w, b, gain, duration):
    network, a0 = Hopfield(np.array(w, float), np.array(b, float), gain), np.array([-0.95, 0.7, 0.1][: len(b)])
    a = whole(network.path(a0, duration * TICKS, 0.1))
    assert a == pytest.approx(hopfield_reference(network.w, network.b, gain, a0, duration * TICKS / 0.1), abs=1e-4)
    assert (np.diff(network.v(a)) < 1e-6).all() == (network.w == network.w.T).all()


@pytest.mark.parametrize(("w", "b"), [([[0, 3], [-3, 0]], [0, 0]), ([[0.4, 3], [-2, 0]], [0.5, -0.3])])
def test_laps_that_are_read_off_polynomials_are_those_of_the_equations(w, b):
    network, a0 = Hopfield(np.array(w, float), np.array(b, float), 12), np.array([-0.5, 0.7])
    exact = hopfield_reference(network.w, network.b, 12, a0, 30 * TICKS)
    assert whole(network.path(a0, 30 * TICKS, 1)) == pytest.approx(exact, abs=1e-5)


def test_a_hundred_thousand_laps_are_followed_to_the_end():
    def rate(y):
        growth = 1 - y[0] * y[0] - y[1] * y[1]
        return growth * y[0] + 1200 * y[1], growth * y[1] - 1200 * y[0]

    t = 500 * TICKS
    radius = 1 / np.sqrt(1 + 99 * np.exp(-2 * t))
    exact = radius[:, None] * np.column_stack([np.sin(1200 * t), np.cos(1200 * t)])
    assert whole(circle(rate, [0.0, 0.1], t, 1e-12)) == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize(("w", "gain"), [([[0.02, 12], [-12, 0.01]], 100), ([[3, 12], [-12, 3]], math.inf)])
def test_the_fastest_oscillations_of_the_sliders_end(w, gain):
    a = whole(Hopfield(np.array(w, float), np.zeros(2), gain).path(np.array([-0.95, 0.7]), 50 * TICKS, 0.1))
    assert len(a) == len(TICKS) and np.ptp(a[-100:]) > 1


def test_a_start_on_the_ridge_stays_on_it_at_any_gain():
    for gain in (1.4, 100, math.inf):
        a = whole(Hopfield(np.array([[0.0, 1], [1, 0]]), np.zeros(2), gain).path(np.array([-0.9, 0.9]), 50 * TICKS, 1))
        assert (a[:, 0] == -a[:, 1]).all() and np.abs(a[-1]).max() < 1e-4


def test_high_gain_is_steepest_descent_that_slides_along_the_walls():
    w, b, a = np.array([[7.0, 6], [6, -9]]), np.array([0, 0.5]), np.array([0.25, -0.1])
    network = Hopfield(w, b, math.inf)
    path = whole(network.path(a, TICKS, 1))
    for row in path:
        assert row == pytest.approx(a, abs=1e-3)
        for _ in range(10):
            a = np.clip(a + 2e-4 * (w @ np.clip(a + 1e-4 * (w @ a + b), -1, 1) + b), -1, 1)
    assert network.minima().tolist() == [[-1, -0.611], [1, 0.722]]


@pytest.mark.parametrize(
    ("w", "b", "gain"),
    [([[0, 1], [1, 0]], [0.05, 0], 1.4), ([[9, 2], [2, 6]], [1, -2], 30), ([[7, 6], [6, -9]], [2, 0], 100)],
)
def test_minima_and_basins_are_where_paths_end(w, b, gain):
    network = Hopfield(np.array(w, float), np.array(b, float), gain)
    minima, line = network.minima(), np.arange(-5, 6, 2) / 6
    ends = np.array([whole(network.path(np.array([x, y]), np.array([0, 200]), 1))[-1] for y in -line for x in line])
    gaps = np.abs(ends[:, None] - minima).max(axis=2)
    assert gaps.min(axis=1).max() < 1e-3 and len(set(gaps.argmin(axis=1))) == len(minima)
    assert (network.basins(minima, 6).ravel() == gaps.argmin(axis=1)).mean() > 0.9
