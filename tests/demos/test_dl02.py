import numpy as np
import pytest

import nndgui
from driver import RIGHT
from nndgui.demos.dl02._folds import cut
from nndgui.model.changes import FIGURES
from nndgui.picture.marks import Image


def test_dragging_a_bend_the_curve_and_the_probe(drive):
    d = drive("dl2pnf")
    d.drag("bend", (1.5, 2), index=0)
    assert d.parameters["b1"] == [-1.5, 1] and d.results["breakpoints"] == [-1, 1.5]
    d.drag(("response", (-1.6, 0)), (-1.6, -0.5))
    assert d.parameters["b2"] == pytest.approx(-0.5, abs=0.03)
    d.drag("probe", (-0.5, 0))
    assert d.results["a"] == pytest.approx(0, abs=0.05)
    d.type_in_place("b²", "1")
    d.click("bend", 1)
    assert (d.parameters["b2"], d.parameters["vary"]) == (1, "b1_2") and "+0.5, +1" in d.texts("response")


def test_neurons_come_and_go(drive):
    d = drive("dl2pnf")
    d.button("Add neuron")
    assert d.results["breakpoints"] == [-1, 0, 1]
    d.click("bend", 0, RIGHT)
    d.button("Remove neuron")
    assert d.parameters["b1"] == [1]
    d.button("Random")
    first = d.parameters["w1"]
    d.button("Random")
    assert d.parameters["w1"] != first != [[1]]


def test_folds_shift_and_turn_and_the_camera_stays(drive):
    d = drive("dl2pdr")
    d.drag(("surface", (1, 1, 0)), by=(30, 10))
    camera = d.panel("surface").camera
    d.drag(("plane", (1.8, -0.8)), (2.3, -0.8))
    assert d.parameters["b1"][0] == pytest.approx(-1.5, abs=0.03)
    foot = d.grip("arrow 1").anchors[0] - 0.4 * np.sqrt([0.5, 0.5])
    d.drag("arrow 1", foot + (1, 0))
    assert d.parameters["w1"][0] == pytest.approx([2**0.5, 0], abs=0.03)
    assert foot @ d.parameters["w1"][0] + d.parameters["b1"][0] == pytest.approx(0, abs=0.01)
    d.drag("probe", (2.8, 2.8))
    assert d.results["a"] == -1 and d.panel("surface").camera == camera != (-32, 26)


def test_weights_are_edited_in_the_diagram_and_the_boundary_is_pinned(drive):
    d = drive("dl2pdr", view="2d")
    d.type_in_place("w¹₃,₂", "2")
    d.drag("b¹₂", by=(-50, 0))
    assert d.parameters["w1"][2] == [-1, 2] and d.parameters["b1"][1] < 3
    boundary = d.panel("plane").curves[0][0]
    assert np.nanmax(np.abs(d.page.session.demo.n2(boundary))) < 0.1


def test_examples_of_either_class(drive):
    d = drive("dl2pdr", view="2d")
    d.click(("plane", (2.7, 2.7)))
    assert (d.parameters["targets"], d.results["correct"]) == ([1], 0)
    d.double_click("example")
    assert (d.parameters["targets"], d.results["correct"]) == ([-1], 1)
    d.click("example class -1")
    d.click(("plane", (-0.7, -0.7)))
    d.drag("example", (1.3, 1), index=1)
    d.click("example", 0, RIGHT)
    assert (d.parameters["points"], d.parameters["targets"], d.results["correct"]) == ([[1.3, 1]], [-1], 0)
    assert nndgui.run("dl2pdr", preset="XOR")["correct"] == 4


def test_the_cobweb_follows_the_input_the_peak_and_the_sweep(drive):
    d = drive("dl2cf")
    d.drag("input", (0.8, 0))
    assert d.results["path"] == pytest.approx([0.8, 0.4, 0.8], abs=0.01)
    d.drag("peak", (0.5, 0.3))
    assert d.parameters["height"] == 0.3 and (d.results["flat_share"], d.results["shallow_neurons"]) == (1, None)
    d.button("Sweep")
    assert d.page.session.phase < 1 and d.grip("input").anchors[0, 0] == d.page.session.phase


def test_probe_sizes_and_views_of_the_two_fits(drive):
    d = drive("dl2fa", max_steps=3, start="book", view="cut")
    deep = d.page.session.demo.deep_run
    d.drag("probe", (0, 1.99))
    assert d.results["target"] == pytest.approx(-1, abs=0.01)
    d.button("Equal sizes")
    assert d.results["shallow_parameters"] == d.results["deep_parameters"] == 25
    assert d.page.session.demo.deep_run is deep
    d.click(("map", (-1, 0)))
    assert d.results["deep_a"] == pytest.approx(0, abs=0.06)
    d.button("Network")
    d.seek(0)
    assert all(number in d.texts("network") for number in ("79.6", "−6.69", "−175"))
    assert len(images(d, "network")) == 4 + 2 + 1


def images(d, panel):
    return [mark for mark in d.panel(panel).marks if isinstance(mark, Image)]


def test_the_error_maps_share_a_scale_until_it_is_switched_off(drive):
    d = drive("dl2fa", max_steps=5, start="book")
    assert f"{d.results['shallow_rmse']:.2g}" in d.texts("shallow_error")
    d.set(**{FIGURES: ["sums"]})

    def contrast(name):
        return np.ptp(np.frombuffer(images(d, f"{name}_sum")[-1][1], np.uint8))

    assert f"{d.results['shallow_max_error']:.2g}" in d.texts("shallow_sum")
    assert contrast("deep") < 40 < 127 <= contrast("shallow")
    d.set(same_scale=False)
    assert contrast("deep") >= 127


def test_the_three_surfaces_turn_together(drive):
    d = drive("dl2fa", max_steps=1)
    d.set(**{FIGURES: ["target", "surfaces"]})
    before = d.panel("deep").camera
    d.drag(("target", (0, 0, 0)), by=(30, 10))
    assert d.panel("target").camera == d.panel("deep").camera == d.panel("shallow").camera != before


def test_the_cascade_shows_its_merged_weights(drive):
    d = drive("dl2cf", layers=4, height=0.5)
    d.set(**{FIGURES: ["network"]})
    numbers = [text.split("= ")[-1].strip("$") for text in d.texts("network").split(" | ")]
    assert (numbers.count("−2"), numbers.count("−0.5")) == (5, 3)


@pytest.mark.parametrize("layers", [2, 5, 8])
def test_the_bold_response_has_twice_the_pieces_for_each_layer(drive, layers):
    ((points, _color),) = drive("dl2cf", layers=layers).panel("depths").curves
    turns = np.count_nonzero(np.diff(np.sign(np.diff(points[:, 1]))))
    assert turns + 1 == 2 ** (layers - 1)


def test_folds_come_and_go_and_follow_a_slider(drive):
    d = drive("dl2pdr")
    area = d.results["area"]
    d.button("Add neuron")
    assert len(d.parameters["w1"]) == 5 and d.results["area"] < area
    d.button("Remove neuron")
    assert d.results["area"] == area
    d.slide("b2", 0.25)
    assert d.results["area"] == 0


def test_cut_facets_cover_the_same_ground_and_cross_no_fold():
    quads = np.array([[[-1.0, -1], [1, -1], [1, 1], [-1, 1]]])
    folds = [(1, 1, 0), (1, -1, 0), (0, 0, 0), (1, 0, -1), *np.random.default_rng(0).normal(size=(6, 3))]
    for *w, b in folds:
        quads = cut(quads, np.array(w), b)
    (ax, ay), (bx, by) = (quads[:, 2] - quads[:, 0]).T, (quads[:, 3] - quads[:, 1]).T
    assert np.abs(ax * by - ay * bx).sum() / 2 == pytest.approx(4)
    for *w, b in folds:
        n = quads @ w + b
        assert ((n.min(axis=1) > -1e-8) | (n.max(axis=1) < 1e-8)).all()
