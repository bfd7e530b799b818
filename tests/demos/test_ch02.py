import pytest

import nndgui


def test_the_three_handles_set_input_bias_and_weight(drive):
    d = drive("nnd2n1")
    d.drag("operating point", (-2, 0.5))
    assert d.parameters["p"] == pytest.approx(-2, abs=0.02)
    d.drag("crossing", (-1, 0))
    assert d.parameters["b"] == pytest.approx(2, abs=0.05)
    d.set(b=0)
    d.drag("tilt", (-2, 1))
    assert (d.parameters["w"], d.parameters["b"]) == (pytest.approx(-0.5, abs=0.02), 0)


def test_numbers_in_the_diagram_are_dragged_and_typed(drive):
    d = drive("nnd2n1")
    d.drag("w", by=(-60, 0))
    assert d.parameters["w"] < 1.5
    d.type_in_place("b", "0,25")
    assert d.parameters["b"] == 0.25


def test_without_a_weight_there_is_no_crossing(drive):
    d = drive("nnd2n1", w=0)
    assert d.results["crossing"] is None
    assert "crossing" not in [grip.name for grip in d.view.stage.grips]


def test_logsig_does_not_overflow():
    assert nndgui.run("nnd2n1", w=1, p=-1000, b=0)["a"] == pytest.approx(0)


def test_moving_the_input_along_the_line_keeps_the_output(drive):
    d = drive("nnd2n2")
    before = d.results["a"]
    d.drag("input", (-0.5, -1))
    assert d.parameters["p"] == pytest.approx([-0.5, -1], abs=0.02)
    assert d.results["a"] == pytest.approx(before, abs=0.02)


def test_the_tip_sets_the_weights_and_the_line_the_bias(drive):
    d = drive("nnd2n2")
    d.drag("weight vector", (0, 1.5))
    assert (d.parameters["w"], d.parameters["b"]) == ([0, 1.5], 0.5)
    d.drag("line", (-1, 1))
    assert (d.parameters["w"], d.parameters["b"]) == ([0, 1.5], pytest.approx(-1.5, abs=0.03))


def test_the_plane_widens_for_the_solved_problem_and_the_surface_turns(drive):
    d = drive("nnd2n2", preset="P2.3", transfer="hardlim")
    assert d.panel("plane").top > 6
    d.set(show_surface=True)
    before = d.pixels()
    d.drag("view of plane", by=(60, 10))
    assert d.pixels() != before


def test_a_weight_of_two_is_dragged_in_the_diagram(drive):
    d = drive("nnd2n2")
    d.drag("w₁", by=(-60, 0))
    assert d.parameters["w"][0] < 0.5 and d.parameters["w"][1] == -1


def test_a_linear_output_has_a_scale_that_suits_the_wide_plane_and_holds_still_in_a_drag(drive):
    d = drive("nnd2n2", preset="E2.3")
    scale = d.panel("plane").under
    assert "−20" in d.texts("plane")
    d.drag("input", (1, -1), release=False)
    assert d.panel("plane").under == scale


def test_an_input_is_dragged_in_the_diagram(drive):
    d = drive("nnd2n1")
    d.drag("p", by=(-60, 0))
    assert d.parameters["p"] < 1
