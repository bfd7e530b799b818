import numpy as np
import pytest
from PySide6.QtCore import Qt

import nndgui
from driver import RIGHT, SHIFT
from nndgui.demo import ASK, tup
from nndgui.model.asking import numbers_in, open_questions


def test_one_pull_on_the_line_solves_the_and_gate(drive):
    d = drive("nnd4db")
    assert d.results["errors"] == 2
    d.drag(("plane", (2, -1.5)), (2, -0.5), release=False)
    assert (d.parameters["w"], d.parameters["b"]) == ([2, 2], -3)  # already during the drag
    assert d.results["errors"] == 0
    d.release(d.where(("plane", (2, -0.5))))
    assert len(d.parameters["points"]) == 4
    assert d.page.session.ticks.earned == {0, 1}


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
    assert d.parameters["points"] == []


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


def test_the_rule_jumps_from_mistake_to_mistake_and_by_passes(drive):
    d = drive("nnd4pr", preset="P4.4", steps=0)
    d.button("Next mistake")
    assert (d.results["w"], d.results["b"]) == ([-2, -2], -1)
    d.button("Next mistake")
    assert (d.results["w"], d.results["index"]) == ([-3, -1], 3)
    d.click("points row", 0)
    d.button("Next pass")
    assert d.page.session.moment().k == 4


def test_without_a_bias_the_starting_line_only_turns(drive):
    d = drive("nnd4pr")
    d.drag("handle", (0, 2), index=1)
    assert d.parameters["w"] == pytest.approx([-np.hypot(1, 0.8), 0])
    assert d.results["b"] == 0


def test_points_are_reordered_in_the_table(drive):
    d = drive("nnd4pr")
    d.button("Points")
    d.type_in_place("q of points row", "3", index=0)
    assert (d.parameters["points"], d.parameters["targets"]) == ([[-1, 2], [0, -1], [1, 2]], [0, 0, 1])


def test_random_weights_differ_each_time(drive):
    d, seen = drive("nnd4pr"), set()
    for _ in range(3):
        d.button("Random weights")
        seen.add((*d.parameters["w"], d.parameters["b"]))
    assert len(seen) == 3
    assert np.abs(list(seen)).max() <= 1


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"preset": "XOR"}, "no boundary separates"),
        ({"points": [[1, 1], [2, 2]], "targets": [0, 1]}, "need a bias"),
        ({"max_steps": 1}, "more steps"),
    ],
)
def test_a_failed_run_says_why(drive, values, words):
    assert words in drive("nnd4pr", steps=9999, **values).texts("")


def test_the_weight_vector_is_dragged_in_the_cube(drive):
    d = drive("nnd4pr", preset="Orange")
    d.drag("weight vector", (0.5, 1.5, 0.5))
    assert d.parameters["w"] == [0.5, 1.5, 0.5]


def test_the_start_is_dragged_at_any_step_and_the_whole_run_follows(drive):
    d = drive("nnd4pr", steps=99)
    d.drag("weight vector", (1, -1.5))
    assert d.parameters["w"] == [1, -1.5]
    assert (d.results["updates"], d.results["converged"]) == (1, True)


def test_every_update_of_the_test_problem_is_in_view(drive):
    plot = drive("nnd4pr", steps=2).panel("plane")
    assert plot.area.grown(-8).holds(*plot.px((3, -0.8))[0])


def test_points_are_added_in_the_cube_even_when_it_is_empty(drive):
    d = drive("nnd4pr", preset="Orange")
    d.click(("plane", (0, 1, 1)))
    d.click(("plane", (0, -1, 1)), button=RIGHT)
    assert (d.parameters["points"][2:], d.parameters["targets"][2:]) == ([[0, 1, 1], [0, -1, 1]], [1, 0])
    d.button("Clear points")
    d.drag("class to add", (0, 0.5, -1), index=0)
    assert (d.parameters["points"], d.parameters["targets"]) == ([[0, 0.5, -1]], [0])


def test_the_log_has_a_row_for_each_neuron(drive):
    d = drive("nnd4pr", preset="Four classes")
    d.click("points row", 5)
    assert d.page.session.moment().k == 2


def test_an_arrow_that_is_cut_at_the_edge_is_taken_there(drive):
    d = drive("nnd4db", w=[40, 10])
    d.drag("weight vector", (2, -2))
    assert d.parameters["w"] == [2, -2]


def test_a_point_under_the_tip_still_shows_its_class(drive):
    plot = drive("nnd4db", preset="P4.1 (c)").panel("plane")
    top = plot.over[-1]
    assert (top.xy, top.shape, top.hollow) == (plot.px((2, -2)).tobytes(), "circle", False)


def test_no_point_is_hidden_under_the_palette(drive):
    d = drive("nnd4db", snap=0)
    d.drag("class to add", by=(9, 0))
    assert len(d.parameters["points"]) == 4


def test_the_read_out_has_the_score_and_no_false_equation(drive):
    d = drive("nnd4db", w=[0, 0])
    assert "1 of 4 wrong" in d.texts("line") and "no line" in d.texts("line")
    d.set(w=[2, 2], b=-4)
    assert "4 of 4 right" in d.texts("line") and d.results["margin"] == 0


@pytest.mark.parametrize("seed", range(6))
def test_two_neurons_learn_as_the_rule_does_number_by_number(seed):
    rng, bias = np.random.default_rng(seed), seed % 2
    points, t = rng.integers(-2, 3, (5, 2 + seed % 3 // 2)).tolist(), rng.integers(0, 2, (2, 5)).tolist()
    w, b = rng.integers(-2, 3, (2, len(points[0]))).tolist(), [1, -1]
    values = {"w": w[0], "w_second": w[1], "b": bias, "b_second": -bias, "targets": t[0], "targets_second": t[1]}
    got = nndgui.run("nnd4pr", steps=23, points=points, neurons=2, learning_rate=0.5, use_bias=bias, **values)

    def error(i, q):
        return t[i][q] - (np.dot(w[i], points[q]) + b[i] * bias >= 0)

    for k in range(23):
        if not any(error(i, q) for i in (0, 1) for q in range(5)):
            break
        for i in (0, 1):
            e = error(i, k % 5)
            w[i], b[i] = [x + 0.5 * e * p for x, p in zip(w[i], points[k % 5], strict=True)], b[i] + 0.5 * e
    assert [got["w"], got["w_second"], got["b"], got["b_second"]] == [*w, b[0] * bias, b[1] * bias]
    assert got["errors"] == sum(any(error(i, q) for i in (0, 1)) for q in range(5))


def test_tab_selects_the_next_point(drive):
    d = drive("nnd4db")
    d.click("point", 2)
    d.key(Qt.Key.Key_Tab)
    d.key(Qt.Key.Key_Right)
    assert d.parameters["points"] == [[0, 0], [0, 1], [1, 0], [1.25, 1]]


def test_the_palette_chooses_the_class_that_a_click_adds(drive):
    d = drive("nnd4db")
    d.click("class to add", 0)
    d.click(("plane", (-2, -2)))
    assert (d.parameters["points"][4:], d.parameters["targets"][4:]) == ([[-2, -2]], [0])


def test_with_a_bias_the_starting_line_is_shifted(drive):
    d = drive("nnd4pr", use_bias=True, w=[1, 0])
    d.drag(("plane", (0, -2.5)), (-2, -2.5))
    assert (d.parameters["w"], d.parameters["b"]) == ([1, 0], 2)


def test_no_handle_covers_a_point_of_the_xor_problem(drive):
    d = drive("nnd4pr", preset="XOR: never converges", size=(1024, 768))
    assert np.linalg.norm(d.grip("handle").px[:, None] - d.grip("point").px, axis=2).min() > 30


def test_the_points_that_the_rule_learns_are_edited_in_the_plane(drive):
    d = drive("nnd4pr")
    d.click(("plane", (-2, -2)))
    d.drag("point", (-2, -1), index=3)
    d.double_click("point", 3)
    d.click("point", 1, button=RIGHT)
    assert (d.parameters["points"], d.parameters["targets"]) == ([[1, 2], [0, -1], [-2, -1]], [1, 0, 0])


def test_ask_marks_the_next_example_and_asks_for_the_books_numbers(drive):
    d = drive("nnd4pr", steps=0)
    d.set(**{ASK: True})
    book = [([1, 2], -0.6, 0, 1, [2, 1.2]), ([-1, 2], 0.4, 1, -1, [3, -0.8]), ([0, -1], 0.8, 1, -1, [3, 0.2])]
    for k, (p, n, a, e, w) in enumerate(book):
        d.seek(k)
        plane = d.panel("plane")
        marked = [mark.xy for mark in plane.marks if getattr(mark, "color", "") == "paint_yellow"]
        assert marked == [plane.px(np.array(p)).tobytes()]
        assert not [mark for mark in plane.marks if getattr(mark, "color", "") == "bad"]
        asked = dict.fromkeys(open_questions(d.page.session.moment()))
        assert [numbers_in(one) for one in asked] == [[n], [a], [e], w]
        assert tup(d.results["w"]) in d.texts("plane") and tup(w) not in d.texts()


def test_with_targets_of_minus_one_the_rule_takes_double_steps():
    values = {"points": [[2, 2], [1, -2], [-2, 2], [-1, 1]], "w": [0, 0], "use_bias": True}
    results = nndgui.run("nnd4pr", targets=[-1, 1, -1, 1], **values)
    assert (results["w"], results["b"], results["outputs"]) == ([-4, -6], 2, [-1, 1, -1, 1])  # twice those of P4.4


def test_the_targets_follow_the_transfer_function(drive):
    d = drive("nnd4db")
    d.set(transfer="hardlims")
    assert d.parameters["targets"] == [-1, -1, -1, 1] and d.results["outputs"] == [-1, 1, 1, 1]
    d.set(transfer="hardlim")
    assert d.parameters["targets"] == [0, 0, 0, 1]
    d.set(targets=[-1, 1, 1, 1])
    assert d.parameters["transfer"] == "hardlims" and d.results["errors"] == 0


def test_a_test_input_is_classified_and_changes_no_weight(drive):
    d = drive("nnd4pr", steps=3, test_inputs=[[2, -2]])
    assert d.results["test_outputs"] == [[1]]
    d.drag("test input", (-2, -2))
    assert d.parameters["test_inputs"] == [[-2, -2]] and d.results["test_outputs"] == [[0]]
    assert d.results["w"] == pytest.approx([3, 0.2])


def test_the_margin_challenge_needs_every_neuron_to_be_right(drive):
    d = drive("nnd4db", preset="Four classes (P4.3)", b_second=6)
    demo, results = d.page.session.demo, d.results
    assert results["errors"] and results["margin"] > 0.35
    assert not demo.challenges[1].met(demo, results)
