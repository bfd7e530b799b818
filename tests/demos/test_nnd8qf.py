import numpy as np
import pytest


def test_dragging_the_stationary_point_sets_d(drive):
    d = drive("nnd8qf")
    d.drag("stationary point", (1, 0.5))
    assert d.parameters["d"] == pytest.approx(-np.array([[1.5, -0.7], [-0.7, 1]]) @ (1, 0.5), abs=0.03)


def test_dragging_an_eigenvector_turns_both(drive):
    d = drive("nnd8qf", hessian=[[1, 0], [0, 3]], d=[0, 0])
    d.drag("eigenvector", (1, 1), index=0)
    assert d.parameters["hessian"] == pytest.approx(np.array([[2, -1], [-1, 2]]), abs=0.03)


def test_an_eigenvalue_catches_at_zero_on_its_way_to_a_saddle(drive):
    d = drive("nnd8qf")
    d.drag("eigenvalue", (0.06, 1), index=0)
    assert d.results["kind"] == "weak minimum"
    d.drag("eigenvalue", (-2, 1), index=0)
    assert d.results["kind"] == "saddle"


def test_one_off_diagonal_entry_changes_the_other(drive):
    d = drive("nnd8qf")
    d.type("hessian", "0,3", index=2)
    assert d.parameters["hessian"] == [[1.5, 0.3], [0.3, 1]]


def test_the_axes_stay_until_centre_is_pressed_or_the_stationary_point_leaves_them(drive):
    d = drive("nnd8qf", hessian=[[1, 0], [0, 1]], d=[-5, 0])
    assert d.panel("contours").right == pytest.approx(7, abs=0.02)
    d.set(d=[-1, 0])
    assert d.panel("contours").right == pytest.approx(2, abs=0.02)
    d.button("Center")
    assert d.panel("contours").right == pytest.approx(3, abs=0.02)


def test_an_entry_slides_and_the_surface_turns(drive):
    d = drive("nnd8qf")
    d.slide("hessian", 0.2)
    assert d.parameters["hessian"][0][0] == pytest.approx(-3, abs=0.1) and d.results["kind"] == "saddle"
    before = d.panel("surface").camera
    d.drag("view of surface", by=(40, 10))
    assert d.panel("surface").camera != before


def test_figure_8_8_numbers_and_signs_the_eigenvectors_as_the_book_does(drive):
    d = drive("nnd8qf", preset="Figure 8.8")
    assert d.grip("eigenvalue").anchors[:, 0] == pytest.approx([1, -2])
    assert np.sign(d.grip("eigenvector").anchors).tolist() == [[-1, 1], [-1, -1]]
    d.drag("eigenvalue", (2, 0), index=1)
    assert d.results["eigenvalues"] == pytest.approx([1, 2], abs=0.03)
