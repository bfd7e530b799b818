"""From chapter 14 on: a given value takes effect or is refused, and a headline reports what happened."""

import json

import numpy as np
import pytest

import nndgui
from nndgui.model.changes import END
from nndgui.model.lesson import Lesson
from nndgui.model.run import verdict
from nndgui.model.session import Session

OWN_POINTS = {"points": [[-1], [0], [1]], "targets": [0, 1, 0]}


def headline(demo, **values):
    return verdict(Session.open(demo, steps=END, values=values).moment(whole=True))


@pytest.mark.parametrize(
    ("demo", "values", "switch"),
    [
        ("nnd14fir", {"inputs": [1, 2], "duration": 9}, "inputs"),
        ("nnd14rnt", {"period": 5}, "waveform"),
        ("nnd15gis", {"b": -1}, "p0"),
        ("nnd16cl", {"order": [0], "max_steps": 9}, "order"),
        ("nnd16fm1", {"points": [[0, 0]], "region": "ring"}, "points"),
        ("nnd17lls", {"bias": 2, "bias_rule": "lowe"}, "bias_rule"),
        ("nnd17lls", OWN_POINTS | {"noise": 0.1}, "targets"),
        ("nnd17no", {"learning_rate": 1}, "algorithm"),
        ("nnd18gl2", {"transfer": "linear", "knee": 0.5}, "transfer"),
        ("nnd21hn", {"patterns": [[1, 1]], "b": [1, 0]}, "patterns"),
        ("normalization", {"running_mean": 2}, "inference"),
        ("optimizers", {"decay": 0.1}, "schedule"),
        ("regularizers", {"decay": 0.1}, "method"),
        ("boltzmann", {"cooling": 0.6}, "mode"),
        ("dl3gd", {"batch_size": 2}, "mode"),
        ("dl3aa", {"x0": [1, 1]}, "problem"),
        ("dl4sc", {"scale": 1}, "init"),
        ("dl11ssr", {"lw": [0.9], "keep_level": True}, "iw"),
        ("dl12par", {"gain": 3}, "transfer"),
    ],
)
def test_a_blocked_value_is_refused_with_the_name_of_its_switch(demo, values, switch):
    with pytest.raises(ValueError, match=rf"\b{switch}\b"):
        nndgui.run(demo, steps=1, **values)


@pytest.mark.parametrize(
    ("demo", "preset", "values", "result", "expected"),
    [
        ("nnd14iir", "Exercise E14.2", {"waveform": "impulse"}, "a", [2 * 1 + 0.5 * 4]),
        ("nnd17lls", None, {"bias": 0.5}, "b1", [0.5] * 5),
        ("nnd17no", None, {"w1": [[0.3]], "max_steps": 0}, "w1", [[0.3]]),
        ("nnd20ds", None, {"g1": "0", "g2": "0"}, "a", [1.3, 1.3]),
        ("build-a-sine", None, {"w1": [3]}, "w1", [3]),
        ("rbf-clustering", None, OWN_POINTS | {"w1": [[0]], "neighbors": 3, "spread": 3, "max_steps": 0}, "b1", [0.5]),
    ],
)
def test_a_value_brings_its_switch_along(demo, preset, values, result, expected):
    assert np.allclose(nndgui.run(demo, preset=preset, steps=1, **values)[result], expected)


@pytest.mark.parametrize("demo", ["nnd16cl", "nnd16fm1", "nnd16fm2"])
def test_own_points_come_in_their_order_unless_they_are_shuffled(demo):
    points = np.random.default_rng(0).uniform(-1, 1, (5, 2))
    in_order = nndgui.run(demo, points=points, order=[0, 1, 2, 3, 4, 0, 1])["w"]
    assert nndgui.run(demo, points=points, max_steps=7)["w"] == in_order
    assert nndgui.run(demo, points=points, max_steps=7, shuffle=True)["w"] != in_order
    assert nndgui.run(demo, points=points, max_steps=7, seed=1)["w"] != in_order


def test_stochastic_descent_takes_the_examples_in_their_order():
    # By hand: x = [0, 0] + 0.2·1·[1, 0], and then + 0.2·(2 − 0.2)·[1, 1].
    examples = {"points": [[1, 0], [1, 1], [5, 5]], "targets": [1, 2, 0], "x0": [0, 0]}
    results = nndgui.run("dl3gd", steps=2, mode="stochastic", learning_rate=0.1, **examples)
    assert results["x"] == pytest.approx([0.56, 0.36])


@pytest.mark.parametrize(
    ("demo", "budget", "is_there"),
    [
        ("dl3gd", 200, lambda results: results["f"] < 1e-4),
        ("nnd16lv1", 40, lambda results: not results["errors"]),
        ("nnd14rnt", 250, lambda results: np.hypot(*np.subtract(results["x"], 0.5)) < 0.02),
    ],
)
def test_the_headline_counts_the_steps_to_the_goal_and_not_the_budget(demo, budget, is_there):
    first = next(k for k in range(budget) if is_there(nndgui.run(demo, steps=k)))
    words = headline(demo, max_steps=budget).text.replace(".", " ").split()
    assert str(first) in words and str(budget) not in words


def test_a_hopfield_network_that_is_cut_short_has_not_come_to_rest():
    assert headline("nnd21hn").tone == "good"
    assert headline("nnd21hn", duration=0.05).tone == "plain"


def test_a_rate_that_throws_the_hills_away_is_not_called_a_local_minimum():
    assert headline("nnd17no", algorithm="sdbp", learning_rate=10).tone == "bad"
    assert headline("nnd17no", difficulty=5, hidden=4).tone == "warn"


def test_networks_of_unequal_size_are_compared_with_their_sizes():
    sizes = nndgui.run("dl2fa", steps=0, hidden=30)
    assert str(sizes["shallow_parameters"]) in headline("dl2fa", hidden=30, max_steps=1).text


@pytest.mark.parametrize(
    ("demo", "parameters", "step", "result", "released"),
    [
        ("nnd16cl", {}, 5, "w", [[0.7071, 0.7071], [-0.034491, -0.824925], [-0.462469, 0.742405]]),
        ("nnd16fm1", {"hidden": 2}, 5, "w", [[-0.061399, -0.1246, 0.990291], [0.013282, -0.128232, 0.974343]]),
        (
            "nnd16fm2",
            {"points": [[0.5, 0.1], [-0.3, 0.4], [0, -0.5]], "rows": 1, "columns": 2},
            5,
            "w",
            [[0.096848, 0.251177], [0.495276, 0.101769]],
        ),
        ("nnd16lv1", {}, 5, "w1", [[-0.75, 1.25], [1.25, -1.25], [1.25, 1.0], [-1.125, -1.5]]),
        ("nnd16lv2", {}, 5, "w1", [[2.125, 0.375], [-2.0, 1.375], [2.0, 1.0], [-1.75, -2.0]]),
        ("nnd17lls", {}, 0, "w2", [0.833025, -1.375492, 0.892312, -1.375492, 0.833025]),
        (
            "rbf-clustering",
            {"points": [[-1], [0], [2]], "targets": [0, 1, 0], "hidden": 2},
            1,
            "b1",
            [0.073544, 0.116235],
        ),
        ("nnd19a1", {}, 20, "categories", [0, 0, 1, 1, 1, 2, 0, 2, 2, 1]),
        ("nnd19a1", {"order": []}, 20, "categories", []),
        ("dl3gd", {"mode": "stochastic"}, 5, "x", [-1.0, -2.96]),
    ],
)
def test_a_slide_of_format_1_has_the_numbers_of_version_0_1(tmp_path, demo, parameters, step, result, released):
    path = tmp_path / "old.nnd"
    path.write_text(json.dumps({"format": 1, "slides": [{"demo": demo, "parameters": parameters, "step": step}]}))
    got = Lesson.read(path).slides[0].live().results()[result]
    assert np.array(got) == pytest.approx(np.array(released), abs=1e-6)
