import numpy as np
import pytest

import nndgui
from driver import RIGHT


def test_the_guess_passes_through_its_handles_and_follows_the_contours(drive):
    d = drive("least-squares")
    d.drag("guess", (-2.25, 2.25))
    assert d.parameters["guess"] == pytest.approx([2.25, 0], abs=0.02)
    d.show_all()
    d.click(("contours", (0.55, 1.25)))
    assert d.results["guess_mse"] == pytest.approx(d.results["mse"], abs=0.01)
    d.type("degree", "2")
    d.drag("guess", (0, -1), index=1)
    assert len(d.parameters["guess"]) == 3 and d.parameters["guess"][0] == pytest.approx(-1, abs=0.02)


def test_the_hidden_answer_is_nowhere_on_screen(drive):
    d = drive("least-squares", hide_answer=True)
    d.show_all()
    shown = d.texts() + " ".join(d.page.side.working.lines)
    assert not any(number in shown for number in ("2.25", "2.247", "0.558", "0.5575"))
    d.button("Copy the answer")
    assert "2.25" in d.texts("fit")


def test_points_are_edited_and_the_last_one_stays(drive):
    d = drive("least-squares", points=[[0, 3]])
    d.click("point", 0, RIGHT)
    assert (d.results["unique"], d.results["r2"]) == (False, None)
    d.click(("fit", (1, 5)))
    d.drag("point", (1, 6), index=1)
    assert d.results["w"] == pytest.approx([3], abs=0.05)


def test_dragging_a_piece_copies_the_network_and_changes_only_that_piece(drive):
    d = drive("build-a-sine", hidden=4)
    before = d.results
    d.drag("position", (1.5, 0))
    assert d.parameters["construction"] == "manual" and d.parameters["b1"][1:] == before["b1"][1:]
    d.drag("shape", (2.5, 0.5))
    p = d.parameters
    assert [-p["b1"][0] / p["w1"][0], p["w1"][0], p["w2"][0]] == pytest.approx([1.5, 4, 0.51], abs=0.06)
    d.click("position", 1, RIGHT)
    assert len(d.results["w1"]) == 3
    three = d.results["b1"]
    d.button("Add neuron")
    assert len(d.results["w1"]) == 4
    d.button("Remove neuron")
    assert d.results["b1"] == three


def test_the_error_plot_sets_the_size_and_a_step_adds_a_neuron(drive):
    d = drive("build-a-sine")
    d.show_all()
    d.click(("sizes", (20, 0.1)))
    assert d.parameters["hidden"] == 20
    d.seek(0)
    assert (d.results["w1"], d.results["max_error"]) == ([], pytest.approx(1))


def test_the_penalty_is_dragged_along_its_curve(drive):
    d = drive("regularizers", method="none", repeats=10)
    before = d.results
    d.drag("setting", (1, 0.1))
    assert d.parameters["method"] == "l2" and d.parameters["strength"] == pytest.approx(1, abs=0.1)
    assert d.results["variance"] < before["variance"] and d.results["bias_squared"] > before["bias_squared"]
    d.set(against="degree")
    d.drag("setting", (5, 0.1))
    assert d.parameters["degree"] == 5
    d.show_all()
    d.click("weight", 2)
    assert "$w₃$" in d.texts("touching")


def test_own_points_change_the_featured_fit_but_not_the_averages(drive):
    d = drive("regularizers", repeats=10)
    before = d.results
    d.drag("point", (1.04, 1.5), index=14)
    assert d.parameters["points"][14] == pytest.approx([1, 1.5], abs=0.02)
    assert d.results["w"] != before["w"] and d.results["variance"] == before["variance"]
    d.set(method="decay", learning_rate=3)
    assert "diverged" in d.texts("")


def test_mirrored_data_leave_only_odd_weights():
    got = nndgui.run("regularizers", mirror=True)
    assert np.abs(got["w"][1::2]).max() < 1e-12 < np.abs(got["w"][::2]).min()


def test_a_bar_of_least_errors_sets_the_degree(drive):
    d = drive("least-squares", degree=2)
    d.show_all()
    d.click("degree", 4)
    assert len(d.results["w"]) == 4 and len(d.parameters["guess"]) == 5


def test_without_noise_every_augmented_data_set_gives_the_featured_fit():
    got = nndgui.run("regularizers", noise=0, mirror=True, copies=3, degree=25, repeats=2)
    p = np.linspace(-1, 1, 101)
    fit = np.polynomial.chebyshev.chebval(p, [got["b"], *got["w"]])
    assert got["bias_squared"] == pytest.approx(np.mean((fit - np.sin(np.pi * p)) ** 2))
