import pytest

import nndgui
from driver import RIGHT
from nndgui.model.changes import FIGURES


def test_the_start_and_the_examples(drive):
    d = drive("dl3gd", view="examples", downhill=True, max_steps=20)
    d.drag("start", (0, -1))
    assert d.parameters["x0"] == pytest.approx([0, -1], abs=0.02)
    d.drag("example", (-2, 0), index=3)
    assert d.results["hessian"] == [[18, -8], [-8, 12]]
    d.type_in_place("target 4", "2")
    assert d.results["minimum"] == pytest.approx([-1, -1])
    d.click(("examples", (2, 2)))
    d.click("example", 0, RIGHT)
    assert (d.parameters["points"][-1], d.parameters["targets"]) == ([2, 2], [-1, 1, 2, 0])


def test_each_kind_of_descent_is_drawn_beside_the_other_at_a_matching_rate(drive):
    batch = {"mode": "batch", "learning_rate": 0.01}
    stochastic = {"mode": "stochastic", "order": "random", "learning_rate": 0.04}
    ends = [nndgui.run("dl3gd", max_steps=9, **values)["x"] for values in (batch, stochastic)]
    for values in (batch, stochastic):
        paths = drive("dl3gd", max_steps=9, **values).panel("contours").curves
        assert [points[-1].tolist() for points, _color in paths] == ends


def test_divergence_and_degenerate_data():
    assert nndgui.run("dl3gd", preset="Unstable")["diverged"]
    assert nndgui.run("dl3gd", points=[[1, 1]], targets=[2])["minimum"] == pytest.approx([1, 1])
    assert nndgui.run("dl3gd", points=[[0, 0]], targets=[2])["max_rate"] is None
    fitted_first = {"mode": "stochastic", "order": "cyclic", "x0": [1, 0]}
    assert nndgui.run("dl3gd", steps=1, **fitted_first)["status"] == "running"
    assert nndgui.run("dl3gd", steps=2, rate_decay=1, x0=[0, 0])["x"] == pytest.approx([-0.04 - 0.005 * 3.84] * 2)


def test_a_bar_chooses_the_weight_and_a_problem_brings_its_rates(drive):
    d = drive("dl3aa", max_steps=10)
    d.set(**{FIGURES: ["changes", "weight"]})
    d.click("bar", 20)
    assert "b¹₁" in d.texts("weight")
    d.set(**{FIGURES: None})
    d.button("Quadratic")
    assert (d.parameters["learning_rate"], d.parameters["adam_rate"]) == (0.01, 0.1)
    d.drag("start", (1, 0))
    d.seek(1)
    assert d.results["x_adam"] == pytest.approx([0.9, 0.1], abs=0.02)


def test_adam_goes_on_when_descent_diverges():
    results = nndgui.run("dl3aa", preset="Valley", steps=500, learning_rate=1)
    assert results["status"] == "max_steps" and results["f_adam"] < 1e-9 and results["f_gd"] > 1e12
