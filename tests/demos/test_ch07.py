import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

import nndgui
from driver import LEFT
from nndgui.model.run import verdict


def test_painting_goes_column_by_column(drive):
    d = drive("nnd7sh", p=[-1] * 30)
    d.drag("p", d.grip("p").anchors[11], index=1)  # down the second column, through three rows
    assert [k for k, value in enumerate(d.parameters["p"]) if value > 0] == [6, 7, 8]
    d.click("pattern 2", 0)
    assert d.parameters["patterns"][1][0] == 1


def test_copying_hiding_and_noise(drive):
    d = drive("nnd7sh")
    d.click("test pattern 3")
    d.button("Add noise")
    assert d.results["distances"][2] == 7
    d.click("test pattern 3")
    d.button("Hide two thirds")
    assert d.results["a"] == nndgui.run("nnd7sh", preset="Figure 7.4")["a"] and d.results["match"] is None


def test_seven_digits_overload_the_hebb_rule_only(drive):
    d = drive("nnd7sh")
    for digit in range(3, 7):
        d.click(f"add digit {digit}")
    assert d.results["recalled"] == 4
    d.button("Pseudoinverse")
    assert d.results["recalled"] == 7
    d.set(capacity=True)
    rates = d.page.session.demo.error_rates
    assert (rates["Hebb"][:, -1] > rates["Pseudoinverse"][:, -1]).all() and len(d.panel("capacity").curves) == 6


def test_resizing_and_removing_keep_targets_with_their_patterns(drive):
    d = drive("nnd7sh", preset="P7.2", targets=[[1], [-1]])
    d.type_in_place("rows", "4")
    assert d.parameters["patterns"][0] == [1, 1, -1, -1, 1, -1, -1, -1]
    d.click("add a blank")
    d.click("remove pattern 1")
    assert d.parameters["targets"] == [[-1], [-1]]


def test_pointing_at_a_weight_reads_it(drive):
    d = drive("nnd7sh", preset="P7.2")
    d.hover("weight", 2)
    assert "w₁,₃ = −2" in d.texts("weights")


def test_the_noise_slider_shows_the_pixels_that_will_flip(drive):
    d = drive("nnd7sh")
    before = d.parameters["p"]
    d.slide("flips", 0.2)
    assert "will flip" in d.texts("recall") and d.parameters["p"] == before
    crosses = next(mark for mark in d.panel("recall").marks if getattr(mark, "shape", "") == "cross")
    cells = [d.view.gestures.grip_at(*xy)[1] for xy in np.frombuffer(crosses.xy).reshape(-1, 2)]
    d.button("Add noise")
    flipped = np.reshape(d.parameters["p"], (6, 5), "F") != np.reshape(before, (6, 5), "F")
    assert np.flatnonzero(flipped).tolist() == sorted(cells) and len(cells) == 3
    assert "will flip" not in d.texts("recall")


def test_hiding_half_lightens_the_lower_three_rows(drive):
    d = drive("nnd7sh", p=[1] * 30)
    d.button("Hide half")
    assert d.parameters["p"] == [1, 1, 1, -1, -1, -1] * 5


def test_the_capacity_test_is_ticked_on(drive):
    d = drive("nnd7sh")
    box = d.control("capacity").findChild(QCheckBox)
    QTest.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))
    d.settle()
    assert len(d.panel("capacity").curves) == 6


@pytest.mark.parametrize("rule", ["hebb", "pseudoinverse"])
@pytest.mark.parametrize("use_bias", [False, True])
def test_the_binary_network_has_the_net_input_of_the_bipolar_one(rule, use_bias):
    *patterns, p = np.random.default_rng(0).integers(0, 2, (4, 9))
    binary = nndgui.run("nnd7sh", rule=rule, use_bias=use_bias, transfer="hardlim", patterns=patterns, p=p)
    bipolar = nndgui.run("nnd7sh", rule=rule, use_bias=use_bias, patterns=2 * np.array(patterns) - 1, p=2 * p - 1)
    assert np.allclose(binary["n"], bipolar["n"]) and np.allclose(binary["n"], binary["w"] @ p + binary["b"])
    assert np.array_equal(2 * np.array(binary["a"]) - 1, bipolar["a"])


def test_the_pictures_follow_the_coding(drive):
    d = drive("nnd7sh")
    before = d.parameters
    d.set(transfer="hardlim")
    assert set(np.ravel(d.parameters["patterns"])) == {0, 1} and d.results["match"] == 0
    d.set(transfer="hardlims")
    assert d.parameters == before
    d.set(transfer="hardlim")
    d.click("add digit 3")
    d.click("test pattern 4")
    d.button("Add noise")
    assert d.results["distances"][3] == 7
    d.click("pattern 1", 1)
    d.button("Hide half")
    d.type_in_place("rows", "7")
    assert set(np.ravel([*d.parameters["patterns"], d.parameters["p"]])) == {0, 1}


def test_a_linear_associator_with_a_bias_is_the_least_squares_fit(drive):
    patterns, targets = [[2, 4], [4, 2], [-2, -2], [-3, 1]], [[26], [26], [-26], [-5]]
    values = {"transfer": "purelin", "rule": "pseudoinverse", "use_bias": True}
    d = drive("nnd7sh", patterns=patterns, targets=targets, p=[0, 3], **values)
    d.drag("pattern", (3, 1), index=1)
    assert d.parameters["patterns"][1] == [3, 1]
    fit, (error,), *_rest = np.linalg.lstsq(np.column_stack([d.parameters["patterns"], np.ones(4)]), targets)
    assert np.allclose([*d.results["w"][0], *d.results["b"]], fit.ravel())
    assert d.results["squared_error"] == pytest.approx(error) and d.results["a"] == d.results["n"]
    assert verdict(d.page.session.moment()).tone == "good"
