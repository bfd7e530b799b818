import pytest

import nndgui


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
    assert "stays at 0" in shown and not any(word in shown for word in ("∞", "undefined", "nan", "inf"))
    assert nndgui.run("nnd21hn", gain=0, steps=0)["a"] == [0, 0]
    with pytest.raises(ValueError, match="gain"):
        nndgui.run("nnd21hn", gain=-1)


def test_an_asymmetric_matrix_is_warned_of(drive):
    d = drive("nnd21hn")
    d.type("w", "-3", index=1)
    assert "not symmetric" in d.texts("") and "too fast" not in d.texts("plane")
    d.set(w=[[1, 12], [-12, 1]], gain=3, duration=50)
    assert d.results["status"] == "finished" and "too fast to join" in d.texts("plane")


def test_a_saddle_is_told_from_a_valley(drive):
    d = drive("nnd21hn", preset="Saddle")
    assert "a nudge" in d.texts("")
    d.set(high_gain=True, w=[[-1, -1], [-1, -1]], a0=[0.5, 0.1])
    assert "flat" in d.texts("")


def test_zero_biases_fit_any_number_of_neurons():
    ring = {"w": [[0, 1, 1], [1, 0, 1], [1, 1, 0]], "a0": [0.5, 0.2, -0.1]}
    assert nndgui.run("nnd21hn", **ring)["a"] == pytest.approx(nndgui.run("nnd21hn", **ring, b=[0, 0, 0])["a"])
    with pytest.raises(ValueError, match="b: needs 3"):
        nndgui.run("nnd21hn", **ring, b=[1, 0])


def test_recall_in_grids(drive):
    d = drive("nnd21hn", preset="Recall")
    assert d.results["a"] == d.parameters["patterns"][2] and "stored pattern 3" in d.texts("")
    d.click("start", 0)
    d.click("pattern 1", 24)
    assert (d.parameters["a0"][0], d.parameters["patterns"][0][24]) == (0, 1)
    d.set(a0=[-value for value in d.parameters["patterns"][1]])
    assert "negative of pattern 2" in d.texts("")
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
