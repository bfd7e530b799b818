import numpy as np
import pytest

from nndgui.engine.algebra.bases import angle_of, gram_schmidt, reciprocal_basis, spectrum, turn
from nndgui.engine.algebra.eigen_game import hidden_matrix, play
from nndgui.engine.supervised.hebb import associate, error_rate, flipped

rng = np.random.default_rng


def test_gram_schmidt_is_the_qr_decomposition():
    y = rng(0).normal(size=(3, 3))
    (q, r), found = np.linalg.qr(y.T), gram_schmidt(y)
    assert found.v == pytest.approx((q * np.diag(r)).T)
    assert found.v + found.projections == pytest.approx(y)


def test_a_plane_has_no_third_direction_however_close_the_first_two_are():
    assert gram_schmidt(np.array([[1, 1], [1, 1 + 1e-8], [3, -2]])).v.any(axis=1).tolist() == [True, True, False]
    assert gram_schmidt(np.array([[0, 0], [1, 2]])).v.tolist() == [[0, 0], [1, 2]]


def test_reciprocal_vectors_answer_only_to_their_own_basis_vector():
    basis = rng(1).normal(size=(3, 3))
    assert reciprocal_basis(basis) @ basis.T == pytest.approx(np.eye(3))
    assert reciprocal_basis(1e-6 * basis) is not None
    assert reciprocal_basis(np.array([[0.1, 0.3], [0.2, 0.6]])) is None


def test_spectrum_agrees_with_lapack():
    for a in rng(2).integers(-3, 4, (200, 2, 2)).astype(float):
        found, values = spectrum(a), np.sort_complex(np.linalg.eigvals(a))
        if found.pair:
            assert complex(*found.pair) == pytest.approx(values[1])
        else:
            assert found.values == pytest.approx(values.real, abs=1e-6)
            assert found.vectors @ a.T == pytest.approx(found.values[: len(found.vectors), None] * found.vectors)
    assert spectrum(2 * np.eye(2)).vectors.tolist() == [[1, 0], [0, 1]]


def test_every_hidden_matrix_keeps_the_games_promises():
    for seed in range(40):
        values, vectors, _ = spectrum(hidden_matrix(seed))
        small, large = np.sort(np.abs(values)).round(9)
        assert 0.3 <= small <= 0.5 and 0.8 <= large <= 1 and turn(*vectors) > 40 - 1e-6
        assert all(round(angle_of(z), 6) % 10 == 0 for z in vectors)


def test_the_game_ends_with_the_tenth_miss_and_the_tolerance_is_inclusive():
    a = np.array([[-1.0, 1], [0, -2]])
    rounds = list(play(a, [45] * 10 + [0], 5, False))
    assert (len(rounds), rounds[-1].status) == (11, "lost")
    assert [len(one.found) for one in play(a, [5.1, 185, 140], 5, False)] == [0, 0, 1, 2]


def test_the_pseudoinverse_rule_is_least_squares_even_with_repeated_patterns():
    patterns, targets = rng(3).choice([-1.0, 1], (4, 8))[[0, 1, 2, 3, 3]], rng(4).normal(size=(5, 2))
    assert associate(patterns, targets, "pseudoinverse") == pytest.approx(np.linalg.lstsq(patterns, targets)[0].T)
    assert associate(patterns, targets, "hebb") == pytest.approx(sum(map(np.outer, targets, patterns)))


def test_noise_flips_different_pixels_and_the_identity_restores_none():
    patterns = np.ones((20, 30))
    assert ((flipped(patterns, 7, rng(5)) < 0).sum(axis=1) == 7).all()
    assert [error_rate(w, patterns, 2, rng(5), 2) for w in (np.eye(30), np.ones((30, 30)))] == [1, 0]
