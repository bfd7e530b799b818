import numpy as np
import pytest
from PySide6.QtCore import Qt

from driver import RIGHT, SHIFT


def test_one_pull_on_the_line_solves_the_and_gate(drive):
    d = drive("nnd4db")
    assert "2 of 4 wrong" in d.texts("")
    d.drag(("plane", (2, -1.5)), (2, -0.5), release=False)
    assert (d.parameters["w"], d.parameters["b"]) == ([2, 2], -3)  # already during the drag
    assert "All 4 right" in d.texts("")
    d.release(d.where(("plane", (2, -0.5))))
    assert len(d.parameters["points"]) == 4
    assert d.page.session.ticked == {0, 1}


def test_handles_at_the_intercepts_give_the_books_weights(drive):
    d = drive("nnd4db")
    d.drag("handle", (0, 1.5), index=0)
    d.drag("handle", (1.5, 0), index=1)
    assert d.parameters["w"] == pytest.approx([2, 2])
    assert d.parameters["b"] == pytest.approx(-3)


def test_a_handle_passes_through_vertical_and_half_a_turn_swaps_the_classes(drive):
    d = drive("nnd4db", w=[0, 2], b=0, points=[], targets=[])
    d.drag("handle", (-1.5, 2), index=1)
    assert (d.parameters["w"], d.parameters["b"]) == ([-2, 0], -3)
    d.drag("handle", (-2.5, 0), index=1)
    assert (d.parameters["w"], d.parameters["b"]) == ([0, -2], 0)


def test_a_handle_on_the_other_and_the_tip_on_the_origin_keep_their_last_place(drive):
    d = drive("nnd4db", w=[0, 2], b=0, points=[], targets=[])
    d.drag("handle", (-1.5, 0), index=1)
    assert d.parameters["w"] == [0, 2]
    d.drag("weight vector", (0, 0))
    assert d.parameters["w"] == [0, 1]


def test_the_tip_turns_the_line_about_its_middle_or_with_shift_keeps_the_bias(drive):
    d = drive("nnd4db")
    d.drag("weight vector", (-1, 2.5))
    assert d.parameters["w"] == [-1, 2.5]
    assert d.parameters["b"] == pytest.approx(-np.dot([-1, 2.5], [0.25, 0.25]))
    bias = d.parameters["b"]
    d.drag("weight vector", (2, -2), modifiers=SHIFT)
    assert (d.parameters["w"], d.parameters["b"]) == ([2, -2], bias)


def test_the_tip_is_pulled_out_of_the_origin(drive):
    d = drive("nnd4db", w=[0, 0])
    assert "there is no line" in d.texts("plane")
    d.drag("weight vector", (1, -2))
    assert (d.parameters["w"], d.parameters["b"]) == ([1, -2], -1)


def test_points_are_added_moved_relabelled_and_removed(drive):
    d = drive("nnd4db")
    d.click(("plane", (-2, -2)))
    d.click(("plane", (2, 1)), button=RIGHT)
    d.drag("class to add", (-2, 0.5), index=0)
    assert d.parameters["points"][4:] == [[-2, -2], [2, 1], [-2, 0.5]]
    assert d.parameters["targets"][4:] == [1, 0, 0]
    d.drag("point", (-1, -2), index=4)
    d.double_click("point", 4)
    assert (d.parameters["points"][4], d.parameters["targets"][4]) == ([-1, -2], 0)
    d.click("point", 6, button=RIGHT)
    d.drag("point", (9, 0), index=5)
    d.click("point", 4)
    d.key(Qt.Key.Key_Delete)
    assert d.parameters["targets"] == [0, 0, 0, 1]
    d.button("Clear points")
    assert d.results["errors"] == 0
    assert "No points" in d.texts("")


def test_a_drag_is_one_undo_step_and_escape_cancels_it(drive):
    d = drive("nnd4db")
    d.drag("boundary", (1, 0), (2, 0), (2, 1))
    d.page.player.change(d.page.session.undo)
    assert d.parameters["b"] == -1
    d.drag("weight vector", (1, -1), release=False)
    d.key(Qt.Key.Key_Escape)
    assert (d.parameters["w"], d.parameters["b"]) == ([2, 2], -1)


def test_arrow_keys_move_the_selection_by_one_grid_step(drive):
    d = drive("nnd4db")
    d.click("point", 3)
    d.key(Qt.Key.Key_Right)
    d.set(snap=0)
    d.key(Qt.Key.Key_Up)
    assert d.parameters["points"][3] == [1.25, 1.05]


def test_table_cells_flip_and_hover(drive):
    d = drive("nnd4db")
    d.type_in_place("p₁ of points row", "−0,5", index=1)
    d.type_in_place("t of points row", "1", index=1)
    assert (d.parameters["points"][1], d.parameters["targets"][1]) == ([-0.5, 1], 1)
    d.button("Flip sides")
    assert (d.parameters["w"], d.parameters["b"]) == ([-2, -2], 1)
    d.hover("point", 3)
    assert "(−2)·1 + (−2)·1 + 1 = −3" in d.texts("plane")


def test_relabelling_cycles_through_the_four_marks(drive):
    d = drive("nnd4db", preset="Four classes")
    marks = []
    for _ in range(4):
        d.double_click("point", 0)
        marks.append((d.parameters["targets"][0], d.parameters["targets_second"][0]))
    assert marks == [(1, 0), (0, 1), (1, 1), (0, 0)]
    d.drag("weight vector (second neuron)", (2, -2.5))
    assert d.parameters["w_second"] == [2, -2.5]
