"""The matrix worksheet against NumPy and SciPy, and the guesses that its exact results accept."""

import numpy as np
import pytest
from scipy import integrate, linalg

import nndgui
from nndgui.model.asking import is_right, numbers_in, open_questions
from nndgui.model.changes import ASK
from nndgui.model.session import Session


def worked(operation, **values):
    return nndgui.run("worksheet", operation=operation, **values)


def complex_result(results, name):
    return np.array(results[name]) + 1j * np.array(results[name + "_imaginary"])


def close(wanted):
    return pytest.approx(np.array(wanted), rel=1e-7, abs=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_matrix_calculations_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    rows, inner, columns = rng.integers(1, 5, 3)
    a, b = rng.integers(-3, 4, (rows, inner)) / 2, rng.integers(-3, 4, (inner, columns))
    low_rank = a @ b
    assert np.array(worked("product", a=a, b=b, c=low_rank)["sum"]) == close(2 * low_rank)
    assert np.array(worked("kronecker", a=a, b=b)["product"]) == close(np.kron(a, b))
    assert np.array(worked("pseudoinverse", a=low_rank)["pseudoinverse"]) == close(linalg.pinv(low_rank, rtol=1e-10))
    assert worked("rank", vectors=low_rank)["rank"] == np.linalg.matrix_rank(low_rank)
    square = rng.normal(size=(rows + inner, rows + inner))
    results = worked("inverse", a=square)
    assert np.array(results["inverse"]) == close(linalg.inv(square))
    assert results["determinant"] == pytest.approx(linalg.det(square))


@pytest.mark.parametrize("size", range(1, 9))
@pytest.mark.parametrize("whole", [True, False])
def test_eigenvectors_are_not_turned(size, whole):
    a = np.random.default_rng(size).normal(0, 2, (size, size))
    a = a.round() if whole else a
    results = worked("eigen", a=a)
    values, vectors = complex_result(results, "eigenvalues"), complex_result(results, "eigenvectors")
    assert np.poly(values) == close(np.poly(a))
    assert results["diagonalizable"] and vectors @ a.T == close(values[:, None] * vectors)


@pytest.mark.parametrize("seed", range(8))
def test_a_hidden_jordan_block_has_one_eigenvalue_and_one_eigenvector(seed):
    rng = np.random.default_rng(seed)
    jordan = np.diag([2, 2, 2, -1, -1]) + np.diag([1, 1, 0, 0], 1)
    lower, upper = np.tril(rng.integers(-1, 2, (5, 5)), -1), np.triu(rng.integers(-1, 2, (5, 5)), 1)
    mixing = (np.eye(5) + lower) @ (np.eye(5) + upper)
    results = worked("eigen", a=(mixing @ jordan @ linalg.inv(mixing)).round() / 10)
    assert results["eigenvalues"] == close([-0.1, -0.1, 0.2, 0.2, 0.2])
    assert len(results["eigenvectors"]) == 3 and results["diagonalizable"] is False


def test_a_badly_scaled_matrix_keeps_its_rank_and_its_close_eigenvalues():
    assert np.array(worked("inverse", a=[[1e-6, 0], [0, 1e6]])["inverse"]) == close([[1e6, 0], [0, 1e-6]])
    assert worked("inverse", a=[[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])["inverse"] is None
    assert worked("eigen", a=[[1, 1000], [0, 1.00001]])["eigenvalues"] == close([1, 1.00001])


def test_a_tiny_determinant_is_not_written_as_zero():
    session = Session.open("worksheet", None, 0, saved={"operation": "inverse", "a": np.eye(4) / 10_000})
    session.work()
    session.edit({ASK: True})
    assert numbers_in(*open_questions(session.moment())) == [1e-16]


def test_inner_products_of_functions_are_their_integrals():
    functions = [lambda t: t * np.exp(-2 * t), lambda t: np.cos(3 * t + 1) ** 2, lambda t: (t - 1) ** 3 / 2]
    results = worked("angles", space="formulas", formulas="t e^(-2t); cos(3t + 1)^2; (t - 1)^3 / 2", interval=[-1, 4])
    wanted = [[integrate.quad(lambda t, f=f, g=g: f(t) * g(t), -1, 4)[0] for f in functions] for g in functions]
    assert np.array(results["inner_products"]) == close(wanted)
    cosine = wanted[0][1] / np.sqrt(wanted[0][0] * wanted[1][1])
    assert results["angles"][0][1] == pytest.approx(np.degrees(np.arccos(cosine)))


def test_gram_schmidt_on_powers_gives_the_legendre_polynomials():
    results = worked("gram_schmidt", space="formulas", formulas="1; t; t^2; t^3; t^4")
    for degree, found in enumerate(results["orthogonal"]):
        legendre = np.polynomial.legendre.leg2poly([0] * degree + [1])
        assert found[: degree + 1] == close(legendre / legendre[-1])


def test_the_integral_starts_at_zero():
    values = {"formulas": "t e^(2t); sin(t)", "range_formulas": "1; e^(2t); t e^(2t); cos(t)", "operator": "integral"}
    results = worked("operator", space="formulas", **values)
    assert np.transpose(results["matrix"]) == close([[1 / 4, -1 / 4, 1 / 2, 0], [1, 0, 0, -1]])


@pytest.mark.parametrize("text", ["__import__('os')", "t^13", "1/t", "sin(t^2)", "e^(99t)", "sqrt(t)", "1;" * 9])
def test_formulas_outside_the_limits_are_refused(text):
    with pytest.raises(ValueError, match="formulas"):
        worked("rank", space="formulas", formulas=text)


def test_sizes_that_do_not_fit_end_the_run_with_their_cause():
    session = Session.open("worksheet", saved={"operation": "product", "b": [[1, 2, 3]]})
    session.work()
    assert session.run.status == "cannot_compute" and "1×3" in session.run.message


@pytest.mark.parametrize(
    ("values", "step", "right", "wrong"),
    [
        ({}, 0, ["λ^2 - 5λ + 4", "(lambda - 1)(lambda - 4)"], ["λ^2 + 5λ + 4", "2"]),
        ({}, 5, ["[1/3 1/3; 1/3 -2/3]", "0.333, 0.333, 0.333, -0.667"], ["1 3 1 3 1 3 -2 3", "[1/3 1/3; 1/3 2/3]"]),
        ({"a": [[1, -1], [1, 1]]}, 1, ["1 + j, 1 - j", "1+j 1-j"], ["1 1", "1+j"]),
        ({"operation": "angles"}, 1, ["sqrt(5)", "√5", "2.236", "2,2361"], ["5"]),
        ({"operation": "gram_schmidt", "space": "formulas", "formulas": "1+t; 1-t"}, 3, ["1/2 - 3/2 t"], ["1/2 - t"]),
    ],
)
def test_a_guess_may_have_fractions_roots_and_symbols(values, step, right, wrong):
    session = Session.open("worksheet", None, step, saved=values)
    session.work()
    session.edit({ASK: True})
    (result,) = open_questions(session.moment())
    assert [guess for guess in right + wrong if is_right(guess, result)] == right
