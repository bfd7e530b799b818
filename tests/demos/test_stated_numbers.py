"""The numbers that an exercise states, and no others, give the answer that the book's equations give."""

import re

import numpy as np
import pytest
from pytest import approx

import nndgui
from nndgui.model.changes import END
from nndgui.model.run import verdict
from nndgui.model.session import Session

E12_4 = {"hessian": [[3, -1], [-1, 3]], "d": [4, -4], "x0": [0, 0], "learning_rate": 1, "momentum": 0.75}


def logsig(n):
    return 1 / (1 + np.exp(-n))


def test_momentum_carries_the_search_through_the_minimum_and_back():
    a, d = np.array(E12_4["hessian"]), np.array(E12_4["d"])
    x, dx = np.zeros(2), np.zeros(2)
    for k in range(1, 6):
        dx = 0.75 * dx - 0.25 * (a @ x + d)
        x = x + dx
        assert nndgui.run("nnd12mo", steps=k, **E12_4)["x"] == approx(x)
    end = nndgui.run("nnd12mo", **E12_4)
    assert (end["status"], end["arrival"]) == ("converged", 1)
    assert end["x"] == approx([-1, 1])


def test_the_variable_rate_keeps_its_momentum_where_the_gradient_is_zero():
    assert nndgui.run("nnd12vl", steps=1, **E12_4)["gradient"] == [0, 0]
    assert nndgui.run("nnd12vl", steps=2, **E12_4)["trial"] == approx([-1.75, 1.75])


def test_single_examples_move_the_weights_where_their_gradients_cancel():
    neuron = {"w1": [[0]], "b1": [0], "w2": [1], "b2": 0, "transfer1": "purelin", "transfer2": "purelin"}
    data = {"points": [[1], [1]], "targets": [1, -1], "learning_rate": 0.1}
    found = nndgui.run("nnd12sd2", steps=1, pair=["w1_1", "b1_1"], x0=[0, 0], batch=False, **neuron, **data)
    assert found["x"] == approx([0.2, 0.2])


@pytest.mark.parametrize(
    ("a", "d", "x", "alpha", "gamma"),
    [([[10, -6], [-6, 10]], [4, 4], [-1, -2.5], 0.4, 0.1), ([[2, 0], [0, 4]], [0, 0], [0, -1], 1, 0.2)],
    ids=["E12.7", "E12.8"],
)
def test_three_iterations_of_the_variable_rate(a, d, x, alpha, gamma):
    stated = {"learning_rate": alpha, "momentum": gamma, "increase": 1.5, "decrease": 0.5, "threshold": 0.05}
    found = nndgui.run("nnd12vl", steps=3, hessian=a, d=d, x0=x, **stated)
    a, d, x, dx, kept = np.array(a), np.array(d), np.array(x), 0, gamma
    for _ in range(3):
        dx = kept * dx - (1 - kept) * alpha * (a @ x + d)
        old, new = (y @ a @ y / 2 + d @ y for y in (x, x + dx))
        if new - old > 0.05 * abs(old):
            alpha, kept = alpha / 2, 0
        else:
            x, alpha, kept = x + dx, alpha * (1.5 if new < old else 1), gamma
    assert (found["x"], found["learning_rate"]) == (approx(x), approx(alpha))


def test_a_line_search_uses_the_stated_direction_as_it_is():
    e12_10 = {"hessian": [[4, 0], [0, 2]], "d": [-2, -1], "x0": [0, 0], "direction": [1, 1], "interval": [0, 3]}
    found = nndgui.run("nnd12ls", steps=1, **e12_10)
    inner = np.array([0.382 * 3, 0.618 * 3])
    assert found["inner"] == approx(inner)
    assert found["f_inner"] == approx(3 * inner**2 - 3 * inner)


@pytest.mark.parametrize(
    ("points", "targets", "probabilities", "alpha"),
    [
        ([[4, 2], [2, -4], [-4, 4]], [5, -2, 9], [0.25, 0.25, 0.5], 0.1),
        ([[-1, 2], [2, -1], [0, -1], [-1, 0]], [-1, -1, 1, 1], [0.25] * 4, 0.1),
        ([[2, 4], [4, 2], [-2, -2]], [26, 26, -26], [0.25, 0.25, 0.5], 0.5),
    ],
    ids=["E10.9", "E10.11", "E10.12"],
)
def test_lms_presents_the_first_pattern_first(points, targets, probabilities, alpha):
    stated = {"points": points, "targets": targets, "probabilities": probabilities, "learning_rate": alpha}
    found = nndgui.run("nnd10lc", steps=1, use_bias=False, **stated)
    p, t = np.array(points), np.array(targets)
    r = p.T * probabilities @ p
    assert found["w"] == approx(2 * alpha * t[0] * p[0])
    assert found["w_opt"] == approx(np.linalg.solve(r, p.T * probabilities @ t))
    assert found["max_learning_rate"] == approx(1 / np.linalg.eigvalsh(r).max())


def test_incremental_training_takes_own_examples_in_their_order():
    points, targets = [1, -2, 0.5, 0, 2], [1.7, 0, 1.4, 1, 2]
    w1, b1, w2, b2 = np.array([-0.27, -0.41]), np.array([-0.48, -0.13]), np.array([0.09, -0.17]), 0.48
    stated = {"w1": w1[:, None], "b1": b1, "w2": w2, "b2": b2, "points": np.c_[points], "targets": targets}
    found = nndgui.run("nnd11fa", steps=1, algorithm="incremental", learning_rate=0.1, **stated)
    for p, t in zip(points, targets, strict=True):
        a1 = logsig(w1 * p + b1)
        s2 = -2 * (t - w2 @ a1 - b2)
        s1 = a1 * (1 - a1) * w2 * s2
        w1, b1, w2, b2 = w1 - 0.1 * s1 * p, b1 - 0.1 * s1, w2 - 0.1 * s2 * a1, b2 - 0.1 * s2
    assert (found["b1"], found["w2"], found["b2"]) == (approx(b1), approx(w2), approx(b2))


def test_the_jacobian_is_taken_at_the_stated_weights():
    w1, b1, w2, p = np.array([-0.27, -0.41]), np.array([-0.48, -0.13]), np.array([0.09, -0.17]), np.array([[1], [0]])
    e12_14 = {"w1": w1[:, None], "b1": b1, "w2": w2, "b2": 0.48, "transfer2": "purelin", "targets": [1.707, 1]}
    a1 = logsig(p * w1 + b1)
    s1 = a1 * (1 - a1) * w2
    jacobian = -np.column_stack([s1 * p, s1, a1, [1, 1]])
    assert nndgui.run("nnd12ms", points=p, **e12_14)["full_jacobian"] == approx(jacobian)


def test_with_own_data_a_free_weight_is_the_start_on_screen_and_in_a_copy():
    session = Session.open("nnd12ms", "P12.5")
    session.edit({"w2": [3]})
    assert session.demo.x0.tolist() == [1, 3]
    session.edit({"x0": [-4, -4]})
    assert nndgui.run("nnd12ms", **session.differences_in_effect()) == session.results()


def test_examples_without_probabilities_are_equally_likely():
    p = np.array([[1, 2], [-2, 1]])
    assert nndgui.run("nnd13esr", points=p, targets=[1, 3])["hessian"] == approx(p.T @ p)


@pytest.mark.parametrize("demo", ["nnd12sd1", "nnd12mo", "nnd12vl", "nnd12cg", "nnd12m"])
def test_the_headline_gives_the_first_arrival(demo):
    at = Session.open(demo, steps=END).moment(whole=True)
    first = next(k for k, step in enumerate(at.steps) if step.f < 1e-4)
    assert at.demo.results(at)["arrival"] == first <= at.k
    assert str(first) in re.findall(r"\d+", verdict(at).text)


@pytest.mark.parametrize(
    ("demo", "values", "switch"),
    [
        ("nnd7sh", {"zero_diagonal": True, "targets": [[1], [-1], [1]]}, "targets"),
        ("nnd10lc", {"b": 1, "use_bias": False}, "use_bias"),
        ("nnd10lc", {"p": [1, 1]}, "points"),
        ("echo", {"preset": "P10.1", "correlation": 0.5}, "far_signal"),
        ("nnd11bc", {"preset": "E11.9", "transfer2": "tansig"}, "w2"),
        ("nnd11fa", {"learning_rate": 0.5}, "algorithm"),
        ("nnd11gn", {"b2": 1}, "w1"),
        ("nnd12mo", {"surface": "network", "d": [1, 1]}, "surface"),
        ("nnd12sd2", {"hessian": [[1, 0], [0, 1]], "batch": False}, "surface"),
        ("nnd13reg", {"preset": "E13.3", "noise": 1}, "points"),
        ("nnd13esr", {"link": True, "rho": 2}, "link"),
        ("nnd13spn", {"prior": "exponential", "prior_mean": 1}, "prior"),
    ],
)
def test_a_blocked_value_is_refused_with_the_name_of_its_switch(demo, values, switch):
    with pytest.raises(ValueError, match=f"no effect .*{switch}"):
        nndgui.run(demo, steps=0, **values)


@pytest.mark.parametrize(
    ("demo", "values", "switch"),
    [
        ("nnd4db", {"w_second": [0, 1]}, {"neurons": 2}),
        ("nnd6eg", {"matrix": [[2, 0], [0, 3]]}, {"custom": True}),
        ("nnd10lc", {"seed": 3}, {"order": "random"}),
        ("nnd11fa", {"preset": "Figure 11.12", "hidden": 4}, {"w1": []}),
        ("nnd12sd1", {"d": [1, 1]}, {"surface": "quadratic"}),
        ("nnd13reg", {"order": 2}, {"model": "polynomial"}),
    ],
)
def test_a_value_brings_its_switch_along(demo, values, switch):
    assert nndgui.run(demo, steps=2, **values) == nndgui.run(demo, steps=2, **values, **switch)
