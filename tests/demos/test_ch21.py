import math

import numpy as np
import pytest
from scipy.integrate import quad, solve_ivp

import nndgui
from driver import tone
from nndgui.engine.dynamics.continuous_hopfield import Hopfield
from nndgui.engine.dynamics.hopfield_design import Rule, designed
from nndgui.engine.supervised.hebb import flipped
from nndgui.model.problems import find_problem


def test_the_start_is_dragged_into_the_other_basin(drive):
    d = drive("nnd21hn")
    d.drag("start", (0.9, -0.3))
    assert d.results["a"] == pytest.approx([0.573, 0.573], abs=0.01)
    d.click(("plane", (-1.12, 0)))
    assert d.parameters["a0"][0] == -1 and len(d.page.session.display["pins"]) == 2
    d.type("b", "3", index=0)
    assert len(d.results["minima"]) == 1


def test_corners_are_stored_and_dropped(drive):
    d = drive("nnd21hn")
    d.click("store [1, 1]")
    d.click("store [−1, 1]")
    assert d.results["w"] == [[2, 0], [0, 2]] and len(d.results["minima"]) == 4 and "pattern 2" in d.texts("")
    d.click("store [1, 1]")
    d.set(zero_diagonal=True)
    assert d.results["w"] == [[0, -1], [-1, 0]]


def test_at_gain_0_the_output_stays_at_0(drive):
    d = drive("nnd21hn", show_surface=True)
    d.slide("gain", 0)
    assert d.parameters["gain"] == 0.1
    d.type("gain", "0")
    assert (d.results["a"], d.results["v"], d.results["minima"]) == ([0, 0], 0, [[0, 0]])
    shown = d.texts() + " ".join(d.page.session.demo.working(d.page.session.moment()))
    assert tone(d) == "warn" and not any(word in shown for word in ("∞", "undefined", "nan", "inf"))
    assert nndgui.run("nnd21hn", gain=0, steps=0)["a"] == [0, 0]
    with pytest.raises(ValueError, match="gain"):
        nndgui.run("nnd21hn", gain=-1)


def test_an_asymmetric_matrix_is_warned_of(drive):
    d = drive("nnd21hn")
    d.type("w", "-3", index=1)
    assert tone(d) == "warn" and "too fast" not in d.texts("plane")
    d.set(w=[[1, 12], [-12, 1]], gain=3, duration=50)
    assert d.results["status"] == "finished" and "too fast to join" in d.texts("plane")


def test_a_saddle_is_told_from_a_valley(drive):
    d = drive("nnd21hn", preset="Saddle")
    assert d.parameters["a0"] == [-0.5, 0.5] and d.results["a"] == pytest.approx([0, 0], abs=1e-3)
    at_the_saddle = d.texts("")
    assert tone(d) == "warn"
    d.set(high_gain=True, w=[[-1, -1], [-1, -1]], a0=[0.1, 0.1])
    assert d.results["a"] == pytest.approx([0, 0], abs=1e-3)
    assert tone(d) == "warn" and d.texts("") != at_the_saddle


def test_zero_biases_fit_any_number_of_neurons():
    ring = {"w": [[0, 1, 1], [1, 0, 1], [1, 1, 0]], "a0": [0.5, 0.2, -0.1]}
    assert nndgui.run("nnd21hn", **ring)["a"] == pytest.approx(nndgui.run("nnd21hn", **ring, b=[0, 0, 0])["a"])
    with pytest.raises(ValueError, match="b: needs 3"):
        nndgui.run("nnd21hn", **ring, b=[1, 0])


def test_recall_in_grids(drive):
    d = drive("nnd21hn", preset="Recall")
    assert d.results["a"] == d.parameters["patterns"][2] and tone(d) == "good"
    d.click("start", 0)
    d.click("pattern 1", 24)
    assert (d.parameters["a0"][0], d.parameters["patterns"][0][24]) == (0, 1)
    d.set(a0=[-value for value in d.parameters["patterns"][1]])
    assert d.results["a"] == d.parameters["a0"] and tone(d) == "warn"
    d.click("store the start")
    d.click("remove pattern 1")
    assert len(d.parameters["patterns"]) == 3
    d.set(patterns=[[1] * 27])
    assert d.parameters["a0"][25:] == [0, 0]
    d.button("Forget patterns")
    assert len(d.results["a"]) == 2
    with pytest.raises(ValueError, match="a0: needs 3"):
        nndgui.run("nnd21hn", patterns=[[1, 1, 1]])


def test_the_surface_turns(drive):
    d = drive("nnd21hn", show_surface=True)
    camera = d.panel("surface").camera
    d.drag(("surface", (0, 0, 1)), by=(40, 10))
    assert d.panel("surface").camera != camera


def test_a_typed_bias_leaves_one_minimum(drive):
    d = drive("nnd21hn")
    d.type("b", "2")
    assert d.parameters["b"] == [2, 0] and len(d.results["minima"]) == 1


def test_outputs_from_0_to_1_follow_their_own_equation():
    w, b, gain, a0 = np.array([[1, -2], [-2, 0.5]]), np.array([0.7, 0.4]), 3, np.array([0.3, 0.6])

    def output(n):
        return 0.5 + np.arctan(gain * np.pi * n) / np.pi

    def net_input(a):
        return np.tan(np.pi * (a - 0.5)) / (gain * np.pi)

    a = output(solve_ivp(lambda t, n: -n + w @ output(n) + b, (0, 2), net_input(a0), rtol=1e-9, atol=1e-12).y[:, -1])
    v = -a @ w @ a / 2 - b @ a + sum(quad(net_input, 0.5, one)[0] for one in a)
    results = nndgui.run("nnd21hn", coding="zero_one", w=w, b=b, gain=gain, a0=a0, duration=2)
    assert results["a"] == pytest.approx(a, abs=1e-4) and results["v"] == pytest.approx(v, abs=1e-4)


def test_the_converter_rounds_its_input_from_a_dragged_start(drive):
    y = 2.1
    d = drive("nnd21hn", high_gain=True, w=[[0, -2], [-2, 0]], b=[y - 0.5, 2 * y - 2], a0=[-0.5, 0], show_surface=True)
    d.set(coding="zero_one")
    assert d.parameters["a0"] == [0.25, 0.5]
    d.drag("start", (-0.05, 0.7))
    assert d.parameters["a0"][0] == 0 and d.results["a"] == [0, 1] and d.results["stable_corners"] == [[0, 1]]


def test_li_and_michels_rule_gives_the_network_of_the_book():
    results = nndgui.run("nnd21hn", patterns=[[1, 1], [-1, 1]], rule="li_michel")
    assert (results["w"], results["b"]) == ([[1, 0], [0, -10]], [0, 11])


@pytest.mark.parametrize("rule", list(Rule))
def test_the_capacity_test_counts_what_the_exact_network_does(rule):
    digits = np.array(find_problem("E21.11").parameters["patterns"], dtype=float)
    network = Hopfield(*designed(digits, rule), math.inf)
    starts = flipped(digits[::2], 6, np.random.default_rng(0))
    exact = np.array([np.vstack(list(network.path(a0, np.array([0, 30.0]), 1)))[-1] for a0 in starts])

    def settled():
        yield (yield from network.settled(starts))

    assert list(settled())[-1] == pytest.approx(exact, abs=0.05)


def test_the_hebb_rule_fails_sooner_than_the_pseudoinverse_rule():
    hebb, pseudoinverse = (np.array(nndgui.run(f"E21.11 {part}", steps=0)["error_rates"]) for part in ("i", "ii"))
    assert hebb.shape == (7, 3) and not hebb[0].any() and (hebb[-1] > pseudoinverse[-1]).all()
