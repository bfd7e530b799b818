import numpy as np
import pytest
from PySide6.QtTest import QTest

import nndgui
from driver import LEFT, RIGHT
from nndgui.model.asking import open_questions
from nndgui.model.changes import FIGURES


def test_dragging_the_cloud_and_picking_a_neuron(drive):
    d = drive("dl4sc", samples=200)
    raw = d.results["saturated_raw"][0]
    d.set(**{FIGURES: ["layers"]})
    whole = d.texts("layers")
    d.click("neuron of layer 1", 2)
    assert d.texts("layers") != whole
    d.click("neuron of layer 1", 2)
    assert d.texts("layers") == whole
    d.set(**{FIGURES: None})
    d.drag("center", (0, 0))
    assert d.parameters["mean"] == pytest.approx([0, 0], abs=0.1)
    d.drag("axis of the ellipse", (2, 0), index=1)
    assert np.array(d.parameters["covariance"]) == pytest.approx(np.diag([1, 0.42]), abs=0.12)
    assert d.results["saturated_raw"][0] < 0.05 < raw


def test_scaling_refuses_a_bad_covariance_and_never_redraws():
    for covariance in ([[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[-1, 0], [0, -1]]):
        with pytest.raises(ValueError, match="symmetric and positive definite"):
            nndgui.run("dl4sc", covariance=covariance)
    plain, treated = (nndgui.run("dl4sc", samples=400, hidden=64, normalize="none", batch_norm=on) for on in (0, 1))
    assert plain["saturated"] == plain["saturated_raw"] == treated["saturated_raw"]


def test_the_layer_cursor_computes_nothing_again(drive):
    d = drive("dl4ie", hidden=16, samples=32)
    d.set(**{FIGURES: ["outputs", "histograms"]})
    jobs = dict(d.page.session.jobs)
    d.drag("layer cursor", (12, 1e-3))
    assert "layer 12" in d.texts("a") and d.page.session.jobs == jobs
    d.click(("outputs", (5, 0.5)))
    assert d.parameters["layer"] == 5


@pytest.mark.parametrize(("scale", "edge"), [(0, "lo"), (1e9, "hi")])
def test_zeros_and_overflow_are_drawn_at_the_edge(drive, scale, edge):
    d = drive("dl4ie", hidden=4, samples=8, layers=60, transfer="purelin", scale=scale)
    for name, last in (("sizes", -1), ("gradients", 0)):
        plot = d.panel(name)
        assert plot.curves[0][0][last, 1] == getattr(plot.y, edge)
    assert d.page.session.demo.verdict(d.page.session.moment(whole=True)).tone == "bad"


def test_the_rival_weights_are_kept_while_the_scale_changes(drive):
    d = drive("dl4ie", hidden=16, samples=32)
    jobs = list(d.page.session.jobs.values())
    d.set(scale=0.2)
    (rival,) = (job for job in d.page.session.jobs.values() if job in jobs)
    assert d.panel("sizes").curves[0][0][:, 1].tolist() == d.results["a_rms"]
    assert rival.latest.a_rms.tolist() == nndgui.run("dl4ie", hidden=16, samples=32, init="xavier")["a_rms"]


def test_the_first_edit_copies_the_points(drive):
    d = drive("dl4do", samples=10, hidden=6, max_steps=4, thinned=True)
    points, targets = d.page.session.demo.examples
    d.double_click("plain point", 3)
    assert d.parameters["points"] == points.tolist() and d.parameters["targets"][3] == 1 - targets[3]
    d.click(("dropout", (1.4, -1.4)))
    d.drag("plain point", (1.4, 1.4), index=10)
    d.click("dropout point", 3, RIGHT)
    assert len(d.parameters["points"]) == 10 and d.parameters["points"][-1] == pytest.approx([1.4, 1.4], abs=0.02)
    run, before = d.page.session.run, d.results["plain_a"]
    d.drag("plain probe", (-1, -1.3))
    assert d.results["plain_a"] != before and d.page.session.run is run
    d.button("New data")
    assert (d.parameters["points"], d.parameters["seed"]) == ([], 1)


def test_a_step_that_was_not_kept_is_replayed_exactly():
    size = {"hidden": 201, "samples": 10}
    skipped, last = nndgui.run("dl4do", steps=2, **size), nndgui.run("dl4do", max_steps=2, **size)
    assert skipped | {"status": "max_steps"} == last


def test_the_curves_of_a_scheme_are_pinned(drive):
    d = drive("dl4ie", hidden=16, samples=32)
    QTest.mouseClick(d.page.pin, LEFT)
    d.set(init="xavier")
    assert len(d.page.session.display["pins"]) == 1


def test_equal_weights_are_said_to_add_up_in_full(drive):
    d = drive("dl4ie", preset="Symmetric", transfer="purelin", samples=32)
    assert d.results["a_rms"][3] / d.results["a_rms"][2] == pytest.approx(1.28)
    session = d.page.session
    assert "1.28" in open_questions(session.moment(whole=True))
