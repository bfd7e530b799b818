"""The worksheet's calculations with matrices: products, inverses and the change of basis."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, CannotCompute, _, sub
from nndgui.engine.algebra.elimination import (
    Pivot,
    determinant,
    eliminate,
    inverse,
    product,
    pseudoinverse,
    rank_factors,
)

from ._sheet_line import Line, Lines
from ._sheet_numbers import exact, factor, grid, matrix

MOST_ENTRY_LINES = 9
"""A product with more entries is worked a row at a time."""
LARGEST_KRONECKER = 16


def size_of(a: Array) -> str:
    return "{}×{}".format(*a.shape)


def require_square(a: Array) -> None:
    if a.shape[0] != a.shape[1]:
        raise CannotCompute(_("A must be square, but it is {size}.").format(size=size_of(a)))


def product_lines(a: Array, b: Array, c: Array) -> Lines:
    """AB, and AB + C if there is a C."""
    if a.shape[1] != len(b):
        message = _("A is {a} and B is {b}. B needs as many rows as A has columns.")
        raise CannotCompute(message.format(a=size_of(a), b=size_of(b)))
    ab = product(a, b)
    if len(c) and c.shape != ab.shape:
        raise CannotCompute(_("AB is {ab} and C is {c}. They need the same size.").format(ab=size_of(ab), c=size_of(c)))
    if ab.size <= MOST_ENTRY_LINES:
        for i, j in np.ndindex(ab.shape):
            reason = _("Multiply row {i} of $𝐀$ by column {j} of $𝐁$.").format(i=i + 1, j=j + 1)
            terms = " + ".join(f"{factor(x)}·{factor(y)}" for x, y in zip(a[i], b[:, j], strict=True))
            yield Line(reason, f"[𝐀𝐁]{sub(i + 1, j + 1)} = {terms}", exact(ab.item(i, j)))
    else:
        for i in range(len(a)):
            reason = _("Multiply row {i} of $𝐀$ by each column of $𝐁$.").format(i=i + 1)
            yield Line(reason, matrix(a[[i]]) + matrix(b), matrix(ab[[i]]))
    yield Line(_("Put the entries together."), "𝐀𝐁", matrix(ab), {"product": ab})
    if len(c):
        yield Line(
            _("Add $𝐂$, entry by entry."), f"𝐀𝐁 + 𝐂 = {matrix(ab)} + {matrix(c)}", matrix(ab + c), {"sum": ab + c}
        )


def kronecker_lines(a: Array, b: Array) -> Lines:
    whole = np.kron(a, b)
    if max(whole.shape) > LARGEST_KRONECKER:
        message = _("The product would be {size}. It may have {most} rows and {most} columns at most.")
        raise CannotCompute(message.format(size=size_of(whole), most=LARGEST_KRONECKER))
    for (i, j), entry in np.ndenumerate(a):
        rule = f"a{sub(i + 1, j + 1)}𝐁 = {factor(entry)}{matrix(b)}"
        yield Line(_("Each entry of $𝐀$ multiplies the whole of $𝐁$."), rule, matrix(entry * b))
    blocks = grid([f"a{sub(i + 1, j + 1)}𝐁" for j in range(a.shape[1])] for i in range(len(a)))
    yield Line(_("Put each block in the place of its entry."), f"𝐀 ⊗ 𝐁 = {blocks}", matrix(whole), {"product": whole})


def elimination_lines(start: Array, pivots: list[Pivot]) -> Lines:
    """A line for each pivot that changes the matrix."""
    before = start
    for pivot in pivots:
        if pivot.source == pivot.row:
            reason = _("Divide row {row} by ${value}$. Subtract multiples of it to clear the rest of column {column}.")
        else:
            reason = _(
                "Swap rows {row} and {source}. Divide row {row} by ${value}$, and clear the rest of column {column}."
            )
        places = {"row": pivot.row + 1, "source": pivot.source + 1, "column": pivot.column + 1}
        if not np.array_equal(before, pivot.after):
            yield Line(reason.format(value=exact(pivot.value), **places), matrix(before), matrix(pivot.after), sign="→")
        before = pivot.after


def inverse_lines(a: Array) -> Lines:
    require_square(a)
    rule, det, result = "det 𝐀", determinant(a), inverse(a)
    if len(a) == 2:
        rule += f" = {factor(a[0, 0])}·{factor(a[1, 1])} − {factor(a[0, 1])}·{factor(a[1, 0])}"
    remark = _("The determinant is zero, so $𝐀$ has no inverse.") if result is None else ""
    found = {"determinant": det, "inverse": None}
    yield Line(_("An inverse exists if the determinant is not zero."), rule, exact(det), found, remark=remark)
    if result is None:
        return
    both = np.hstack([a, np.eye(len(a))])
    yield Line(_("Write the identity matrix beside $𝐀$."), grid([["𝐀", "𝐈"]]), matrix(both))
    yield from elimination_lines(both, eliminate(both, len(a)))
    reason = _("The left half is now $𝐈$, so the right half is the inverse.")
    yield Line(reason, "𝐀^{−1}", matrix(result), {"inverse": result})


def pseudoinverse_lines(a: Array) -> Lines:
    plus, (columns, rows) = pseudoinverse(a), rank_factors(a)
    rank, found = len(rows), {"pseudoinverse": plus}
    yield Line(_("The rank decides which formula applies."), "rank 𝐀", str(rank), {"rank": rank})
    if rank == a.shape[1]:
        square, inverted = product(a.T, a), product(plus, plus.T)
        yield Line(_("The columns are independent."), f"𝐀ᵀ𝐀 = {matrix(a.T)}{matrix(a)}", matrix(square))
        yield Line(_("Invert this matrix."), f"(𝐀ᵀ𝐀)^{{−1}} = {matrix(square)}^{{−1}}", matrix(inverted))
        rule = f"𝐀^{{+}} = (𝐀ᵀ𝐀)^{{−1}}𝐀ᵀ = {matrix(inverted)}{matrix(a.T)}"
        yield Line(_("Multiply by the transpose."), rule, matrix(plus), found)
    elif rank == len(a):
        square, inverted = product(a, a.T), product(plus.T, plus)
        yield Line(_("The rows are independent."), f"𝐀𝐀ᵀ = {matrix(a)}{matrix(a.T)}", matrix(square))
        yield Line(_("Invert this matrix."), f"(𝐀𝐀ᵀ)^{{−1}} = {matrix(square)}^{{−1}}", matrix(inverted))
        rule = f"𝐀^{{+}} = 𝐀ᵀ(𝐀𝐀ᵀ)^{{−1}} = {matrix(a.T)}{matrix(inverted)}"
        yield Line(_("Multiply by the transpose."), rule, matrix(plus), found)
    elif rank:
        yield Line(_("Write $𝐀 = 𝐂𝐅$. The matrix $𝐂$ has the first independent columns of $𝐀$."), "𝐂", matrix(columns))
        yield Line(_("The columns of $𝐅$ make each column of $𝐀$ from those of $𝐂$."), "𝐅", matrix(rows))
        rule = "𝐀^{+} = 𝐅ᵀ(𝐅𝐅ᵀ)^{−1}(𝐂ᵀ𝐂)^{−1}𝐂ᵀ"
        yield Line(_("Multiply the pseudoinverses of the two factors."), rule, matrix(plus), found)
    else:
        yield Line(_("The pseudoinverse of a zero matrix is its transpose."), "𝐀^{+}", matrix(plus), found)


def change_of_basis_lines(a: Array, domain: Array, range_basis: Array) -> Lines:
    """Eq. (6.33). The bases are rows."""
    rows, columns = a.shape
    if domain.shape != (columns, columns) or range_basis.shape != (rows, rows):
        message = _("A is {size}. The domain needs {n} basis vectors of {n} entries, and the range needs {m} of {m}.")
        raise CannotCompute(message.format(size=size_of(a), n=columns, m=rows))
    inverted = inverse(range_basis.T)
    if inverted is None or inverse(domain) is None:
        raise CannotCompute(_("The vectors are dependent, so they are not a basis."))
    images = product(a, domain.T)
    changed = product(inverted, images)
    yield Line(_("The new basis vectors of the domain are the columns of a matrix."), "𝐁_t", matrix(domain.T))
    yield Line(_("The new basis vectors of the range are the columns of a matrix."), "𝐁_w", matrix(range_basis.T))
    rule = f"𝐁_w^{{−1}} = {matrix(range_basis.T)}^{{−1}}"
    yield Line(_("The rows of the inverse are the reciprocal basis."), rule, matrix(inverted), {"reciprocal": inverted})
    yield Line(_("Transform each basis vector of the domain."), f"𝐀𝐁_t = {matrix(a)}{matrix(domain.T)}", matrix(images))
    rule = f"𝐀′ = 𝐁_w^{{−1}}𝐀𝐁_t = {matrix(inverted)}{matrix(images)}"
    yield Line(_("Expand the images in the basis of the range."), rule, matrix(changed), {"matrix": changed})
