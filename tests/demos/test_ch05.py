import numpy as np
import pytest


def test_dragging_a_tip_onto_the_other_vectors_line_and_off_again(drive):
    d = drive("nnd5gs")
    d.drag("y", (-1, -0.5), index=1)
    assert d.results["rank"] == 1
    d.drag("y", (-1, 2), index=1)
    assert d.results["v"] == [[2, 1], [-1, 2]]


def test_swapping_normalizing_and_replaying(drive):
    d = drive("nnd5gs")
    d.button("Swap order")
    assert d.results["v"] == pytest.approx(np.array([[1, 2], [1.2, -0.6]]))
    d.set(normalize=True)
    assert np.linalg.norm(d.results["v"], axis=1) == pytest.approx([1, 1])
    rest = d.pixels()
    d.button("Replay")
    assert d.pixels() != rest


def test_in_space_a_tip_moves_parallel_to_a_face(drive):
    d = drive("nnd5gs")
    d.button("3 dimensions")
    assert d.results["rank"] == 3
    d.drag("y", index=2, by=(30, 25))
    assert (np.array(d.parameters["vectors"][2]) != (1, 1, 2)).sum() == 2
    d.button("2 dimensions")
    assert d.parameters["vectors"] == [[2, 1], [1, 2]]


def test_the_basis_and_x_move_in_either_plot(drive):
    d = drive("nnd5rb")
    d.drag("v in slanted", (2, 0), index=0)
    d.drag("x in slanted", (-1, 2))
    assert d.results["coefficients"] == pytest.approx([-1, 1])
    d.show_all()
    d.drag("v in standard", (-2, 0), index=1)
    assert d.results["reciprocal"] is None


def test_typing_a_coefficient_moves_x(drive):
    d = drive("nnd5rb", basis=[[1, 0.5], [-1, 1]], x=[-1, 1])
    d.show_all()
    d.type_in_place("coefficient of v1", "2")
    assert d.parameters["x"] == pytest.approx([1, 2])
    d.button("3 dimensions")
    assert len(d.results["coefficients"]) == 3


def test_the_rulers_read_the_coefficients_while_x_is_dragged(drive):
    d = drive("nnd5rb")
    d.show_all()
    d.drag("x in slanted", (1, -1), release=False)
    assert "𝐫₁ᵀ𝐱 = 1$" in d.texts("rulers") and "𝐫₂ᵀ𝐱 = −1$" in d.texts("rulers")


def test_the_cubes_of_the_solved_problem_turn_each_by_itself(drive):
    d = drive("nnd5rb", preset="P5.8")
    left, right = (d.panel(name).camera for name in ("standard", "slanted"))
    d.drag(("slanted", (9, 0, 0)), by=(40, 0))
    assert d.panel("standard").camera == left and d.panel("slanted").camera != right


def test_the_handles_of_the_solved_problem_stand_apart(drive):
    tips = drive("nnd5rb", preset="P5.8", size=(1024, 768)).grip("v in slanted").px
    assert np.linalg.norm(tips - np.roll(tips, 1, axis=0), axis=1).min() > 18


def test_both_plots_hold_still_while_a_tip_is_dragged_and_then_make_room(drive):
    d = drive("nnd5gs")
    before = d.panel("orthogonal").view
    d.drag("y", (2.4, 2.4), index=0, release=False)
    assert d.panel("orthogonal").view == before
    d.release(d.where("y", 0))
    assert d.panel("orthogonal").right > before[1]
