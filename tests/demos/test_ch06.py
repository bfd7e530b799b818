import numpy as np
import pytest
from PySide6.QtCore import Qt


def turn_shown(d):
    return next(text for text in d.texts("plane").split(" | ") if text.removesuffix("°").isdigit() and "°" in text)


def shows_image(d):
    return "$𝐀𝐮$" in d.texts("plane").split(" | ")


def test_vectors_and_images_fix_the_matrix(drive):
    d = drive("nnd6lt")
    for grip, index, to in [
        ("vector", 0, (2, 2)),
        ("vector", 1, (-1, 1)),
        ("image", 0, (-1, 0)),
        ("image", 1, (-1, -0.5)),
    ]:
        d.drag(grip, to, index=index)
    assert d.results["matrix"] == pytest.approx(np.array([[0.25, -0.75], [0.25, -0.25]]))
    d.type_in_place("a12", "1")
    assert d.results["matrix"] == pytest.approx(np.array([[0.25, 1], [0.25, -0.25]]))
    d.drag("vector", (1, 1), index=1)
    assert set(d.results.values()) == {None}


def test_an_eigenvector_lights_up_and_diagonalizes(drive):
    d = drive("nnd6lt")
    d.drag("test vector", (2, 1))
    assert d.page.session.demo.aligned and d.results["image"] == [4, 2]
    d.button("Use eigenvectors as basis")
    assert d.results["matrix_in_basis"] == pytest.approx(np.diag([0.5, 2]))
    d.drag("basis", (0, 0), index=0)
    assert d.results["matrix_in_basis"] is None


def test_clicks_win_the_game_and_then_count_no_more(drive):
    d = drive("nnd6eg", custom=True)
    for point in [(0, 1.5), (-1.5, 0), (1.2, -1.2), (0, -1.5)]:
        d.click(("plane", point))
    assert d.parameters["guesses"] == pytest.approx([90, 180, 315], abs=0.5)
    assert (d.results["status"], d.results["tries_left"]) == ("won", 9)
    d.button("New game")
    assert (d.parameters["guesses"], d.parameters["seed"]) == ([], 1)


def test_only_practice_answers_the_pointer_and_the_matrix_stays_hidden(drive):
    d = drive("nnd6eg")
    free_turn = turn_shown(d)
    d.hover(("plane", (0.5, 0.1)))
    assert shows_image(d) and turn_shown(d) == free_turn and d.results["tries_left"] == 10
    d.set(practice=True)
    assert turn_shown(d) != free_turn and "\\mat" not in d.texts() + str(d.page.side.working.lines)


def test_a_guess_can_be_aimed_and_made_with_the_keyboard(drive):
    d = drive("nnd6eg")
    d.drag("aim", (0, 1))
    d.key(Qt.Key.Key_Return)
    assert d.parameters["guesses"] == pytest.approx([90], abs=0.5)


def test_the_slider_blends_the_picture_but_not_the_matrix(drive):
    d = drive("nnd6lt")
    picture, matrix = d.pixels(), d.results["matrix"]
    d.slide("blend", 0.5)
    assert d.parameters["blend"] == pytest.approx(0.5, abs=0.02)
    assert d.pixels() != picture and d.results["matrix"] == matrix


def test_the_second_basis_leaves_both_plots_their_range(drive):
    d = drive("nnd6lt", size=(1024, 768), show_basis=True)
    assert d.panel("pairs").view == pytest.approx(d.panel("plane").view, abs=0.05)
    assert len(d.grip("image").px) == 2 and np.isfinite(d.grip("image").px).all()


def test_practice_shows_a_pair_before_the_pointer_comes(drive):
    assert shows_image(drive("nnd6eg", preset="Practice"))


def test_ten_misses_lose_the_game_and_reveal_the_matrix(drive):
    d = drive("nnd6eg", guesses=[100] * 9)
    assert "\\mat" not in d.texts("score")
    d.click(("plane", (0, 0.5)))
    assert d.results["status"] == "lost" and "\\mat" in d.texts("score") and "λ₂" in d.texts("plane")
