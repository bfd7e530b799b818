"""The worksheet's calculation of eigenvalues, eigenvectors and the diagonal form."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nndgui.demo import Array, CannotCompute, _, sub, sup
from nndgui.engine.algebra.eigen import Eigenspace, characteristic_polynomial, eigenspaces, shifted
from nndgui.engine.algebra.elimination import denoised, inverse

from ._sheet_line import Line, Lines
from ._sheet_matrices import require_square
from ._sheet_numbers import combination, exact, grid, matrix

LARGEST_ENTRY = 1e30
"""Its eighth power is still a number."""
Meaning = Callable[[str, Array], Line]
"""Given an eigenvector's subscript and column, the line that says which vector of another space it stands for."""


def eigen_lines(a: Array, meaning: Meaning | None = None) -> Lines:
    require_square(a)
    if not abs(a).max() < LARGEST_ENTRY:
        raise CannotCompute(_("The entries of this matrix are too large for its eigenvalues to be found."))
    yield polynomial_line(a)
    spaces = eigenspaces(a)
    values = np.array([space.value for space in spaces for _copy in range(space.multiplicity)])
    names = ", ".join(f"λ{sub(i + 1)}" for i in range(len(a)))
    found = {"eigenvalues": values.real, "eigenvalues_imaginary": values.imag}
    reason = _("The eigenvalues are the roots of this polynomial, from the smallest real part up.")
    yield Line(reason, names, ", ".join(map(exact, values)), found)
    vectors: list[Array] = []
    for space in spaces:
        for z in space.vectors:
            vectors.append(z)
            index = sub(len(vectors))
            drawn = {} if meaning or z.imag.any() else {f"𝐳{index}": z.real}
            found = {"eigenvectors": np.real(vectors), "eigenvectors_imaginary": np.imag(vectors)}
            rule = f"{matrix(shifted(a, space.value))}𝐳{index} = 0,   𝐳{index}"
            yield Line(eigenvector_reason(space, z), rule, matrix(z), found, drawn)
            if meaning:
                yield meaning(index, z)
    yield from diagonal_lines(a, values, vectors)


def polynomial_line(a: Array) -> Line:
    """Eq. (6.49)."""
    coefficients = (-1) ** len(a) * characteristic_polynomial(a).astype(float)
    powers = ["", "λ", *(f"λ{sup(k)}" for k in range(2, len(a) + 1))]
    cells = [[exact(entry) for entry in row] for row in a.tolist()]
    for i, entry in enumerate(a.diagonal()):
        cells[i][i] = combination([(entry, ""), (-1, "λ")])
    return Line(
        _("Subtract $λ$ from the diagonal, and find the determinant."),
        f"|𝐀 − λ𝐈| = det{grid(cells)}",
        combination(zip(coefficients[::-1], powers[::-1], strict=True)),
        {"polynomial": coefficients[::-1]},
    )


def eigenvector_reason(space: Eigenspace, z: Array) -> str:
    if len(space.vectors) > 1:
        reason = _("Solve $[𝐀 − λ𝐈]𝐳 = 0$ for $λ = {value}$. It has several independent solutions, and this is one.")
    elif np.array_equal(z, z.round()):
        reason = _("Solve $[𝐀 − λ𝐈]𝐳 = 0$ for $λ = {value}$. Take the smallest whole numbers, with the first positive.")
    else:
        reason = _("Solve $[𝐀 − λ𝐈]𝐳 = 0$ for $λ = {value}$. Let the first entry that is not zero be 1.")
    return reason.format(value=exact(space.value))


def diagonal_lines(a: Array, values: Array, vectors: Sequence[Array]) -> Lines:
    """Eq. (6.69)."""
    b = np.transpose(vectors)
    inverted = inverse(b) if len(vectors) == len(a) else None
    remark = _("There are too few independent eigenvectors for a basis, so $𝐀$ has no diagonal form.")
    yield Line(
        _("The eigenvectors are the columns of a matrix."),
        "𝐁",
        matrix(b),
        {"diagonalizable": inverted is not None},
        remark=remark if inverted is None else "",
    )
    if inverted is None:
        return
    inverted = denoised(inverted)
    yield Line(_("Invert this matrix."), f"𝐁^{{−1}} = {matrix(b)}^{{−1}}", matrix(inverted))
    yield Line(
        _("Change to the basis of the eigenvectors."),
        f"𝐀′ = 𝐁^{{−1}}𝐀𝐁 = {matrix(inverted)}{matrix(a)}{matrix(b)}",
        matrix(np.diag(values)),
        remark=_("In the basis of its eigenvectors, the matrix is diagonal and holds the eigenvalues."),
    )
