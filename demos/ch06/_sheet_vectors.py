"""The worksheet's calculations with a set of vectors of any space: angles, rank, Gram-Schmidt and expansions."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from nndgui.demo import Array, CannotCompute, _, frac, num, sub
from nndgui.engine.algebra.bases import angle_between, gram_schmidt
from nndgui.engine.algebra.elimination import (
    determinant,
    difference,
    eliminate,
    null_space,
    product,
    pseudoinverse,
    solve,
)

from ._sheet_line import Line, Lines
from ._sheet_matrices import elimination_lines
from ._sheet_numbers import combination, exact, grid, matrix, over
from ._sheet_spaces import Columns, Formulas


def names_of(space: Columns, letter: str, vectors: Array) -> list[str]:
    """A single x needs no subscript."""
    if letter == "x" and len(vectors) == 1:
        return [space.symbol(letter)]
    return [space.symbol(letter, sub(i + 1)) for i in range(len(vectors))]


def inner_products(space: Columns, vectors: Array) -> Array:
    return np.array([[space.inner(u, v) for v in vectors] for u in vectors])


def inner_line(space: Columns, reason: str, names: tuple[str, str], u: Array, v: Array) -> Line:
    return Line(reason, f"({names[0]}, {names[1]}) = {space.inner_rule(u, v)}", exact(space.inner(u, v)))


def angle_lines(space: Columns, y: Array) -> Lines:
    names, products = names_of(space, "y", y), inner_products(space, y)
    norms, pairs = np.sqrt(products.diagonal()), list(combinations(range(len(y)), 2))
    for i, j in pairs:
        yield inner_line(space, _("Find the inner product."), (names[i], names[j]), y[i], y[j])
    units = []
    for i, name in enumerate(names):
        rule = f"‖{name}‖ = ({name}, {name})^{{1/2}} = ({space.inner_rule(y[i], y[i])})^{{1/2}}"
        found = {"inner_products": products, "norms": norms[: i + 1]}
        yield Line(
            _("The norm is the square root of a vector's inner product with itself."), rule, exact(norms[i]), found
        )
        units.append(y[i] / norms[i] if norms[i] else y[i])
        if norms[i]:
            rule, found = frac(name, f"‖{name}‖"), {"normalized": np.array(units)}
            yield Line(_("Divide the vector by its norm to normalize it."), rule, space.written(y[i] / norms[i]), found)
    angles = np.diag(np.where(norms, 0.0, math.nan))
    angles[~np.eye(len(y), dtype=bool)] = math.nan
    for i, j in pairs:
        if norms[i] and norms[j]:
            angles[i, j] = angles[j, i] = angle_between(y[i] @ space.embedding, y[j] @ space.embedding)
            cosine = frac(f"({names[i]}, {names[j]})", f"‖{names[i]}‖‖{names[j]}‖")
            numbers = over(exact(products[i, j]), f"{exact(norms[i])}·{exact(norms[j])}")
            rule = f"θ{sub(i + 1, j + 1)} = arccos{cosine} = arccos{numbers}"
            remark = "" if products[i, j] else _("The inner product is zero, so these two vectors are orthogonal.")
            result, found = f"{num(angles[i, j])}°", {"angles": angles.copy()}
            yield Line(_("Find the angle between the two vectors, in degrees."), rule, result, found, remark=remark)


def columns_line(space: Columns, symbol: str, names: list[str], vectors: Array) -> Line:
    reason = space.coordinate_note() or _("The vectors are the columns of a matrix.")
    return Line(reason, f"{symbol} = {grid([names])}", matrix(vectors.T))


def rank_lines(space: Columns, y: Array) -> Lines:
    names, pivots = names_of(space, "y", y), eliminate(y.T)
    rank = len(pivots)
    yield columns_line(space, "𝐘", names, y)
    yield from elimination_lines(y.T, pivots)
    if rank == len(y):
        remark = _("The vectors are independent. They span a space of dimension {rank}.").format(rank=rank)
    else:
        remark = _("The vectors are dependent. They span a space of dimension {rank}.").format(rank=rank)
    found = {"rank": rank, "independent": rank == len(y)}
    yield Line(_("The rank is the number of rows that are not zero."), "rank 𝐘", str(rank), found, remark=remark)
    for weights in null_space(y.T):
        last = np.flatnonzero(weights)[-1]
        earlier = combination(zip(-weights[:last], names, strict=False))
        yield Line(_("A column without a leading 1 is a sum of earlier columns."), names[last], earlier, remark=remark)
    if not isinstance(space, Formulas):
        products = inner_products(space, y)
        gramian = determinant(products) if rank == len(y) else 0.0
        reason = _("The Gramian is the determinant of all inner products. It is zero only for dependent vectors.")
        yield Line(reason, f"G = det{matrix(products)}", exact(gramian), {"gramian": gramian}, remark=remark)


def gram_schmidt_lines(space: Columns, y: Array, x: Array) -> Lines:
    """Eq. (5.20), and then each x in the orthogonal set."""
    y_names, names = names_of(space, "y", y), names_of(space, "v", y)
    orthogonal, v = gram_schmidt(y @ space.embedding), np.zeros_like(y)
    for k, shares in enumerate(orthogonal.coefficients):
        rule, numbers = f"{names[k]} = {y_names[k]}", ""
        for i in np.flatnonzero(v.any(axis=1)).tolist():
            along, square = space.inner(v[i], y[k]), space.inner(v[i], v[i])
            shares[i] = shares[i] if along else 0.0
            reason = _("Find the inner product of the next vector with an orthogonal one.")
            yield inner_line(space, reason, (names[i], y_names[k]), v[i], y[k])
            rule += f" − {frac(f'({names[i]}, {y_names[k]})', f'({names[i]}, {names[i]})')}{names[i]}"
            numbers += f" − {over(exact(along), exact(square))}{names[i]}"
        if orthogonal.v[k].any():
            v[k] = difference(y[k], product(shares, v))
        reason = _("Subtract the projections on the earlier vectors.") if k else _("The first vector stays as it is.")
        remark = "" if v[k].any() else _("Nothing remains, so the vectors are dependent.")
        rule += f" = {y_names[k]}{numbers}" if numbers else ""
        yield Line(reason, rule, space.written(v[k]), {"orthogonal": v[: k + 1].copy()}, {names[k]: v[k]}, remark)
        if v[k].any() and (k + 1 < len(y) or len(x)):
            reason = _("A projection on this vector needs its inner product with itself.")
            yield inner_line(space, reason, (names[k], names[k]), v[k], v[k])
    yield from projection_lines(space, v, x)


def projection_lines(space: Columns, v: Array, x: Array) -> Lines:
    """Eq. (5.27)."""
    names, coefficients, remainders = names_of(space, "v", v), np.zeros((len(x), len(v))), np.zeros_like(x)
    for k, name in enumerate(names_of(space, "x", x)):
        for j in np.flatnonzero(v.any(axis=1)).tolist():
            square = space.inner(v[j], v[j])
            coefficients[k, j] = space.inner(v[j], x[k]) / square
            rule = frac(f"({names[j]}, {name})", f"({names[j]}, {names[j]})")
            numbers = f"{exact(1 / square)}·{space.inner_rule(v[j], x[k])}"
            reason = _("Find the coefficient of ${v}$ in ${x}$.").format(v=names[j], x=name)
            yield Line(reason, f"{rule} = {numbers}", exact(coefficients[k, j]))
        total = product(coefficients[k], v)
        remainders[k] = difference(x[k], total)
        found = {"coefficients": coefficients[: k + 1].copy(), "remainders": remainders[: k + 1].copy()}
        line = sum_line(space, name, names, coefficients[k], total, reached=not remainders[k].any())
        yield line._replace(found=found)


def sum_line(space: Columns, name: str, names: list[str], coefficients: Array, total: Array, *, reached: bool) -> Line:
    """The check of an expansion."""
    expansion = combination(zip(coefficients, names, strict=True))
    if reached:
        remark = _("The sum is ${x}$, so its expansion is ${expansion}$.")
    else:
        remark = _("The sum is not ${x}$. This vector is outside the span, so it has no exact expansion.")
    reason = _("Check the expansion by adding its terms.")
    return Line(reason, expansion, space.written(total), remark=remark.format(x=name, expansion=expansion))


def expansion_lines(space: Columns, v: Array, x: Array) -> Lines:
    """Eqs. (5.33) and (5.38)."""
    if len(eliminate(v.T)) < len(v):
        raise CannotCompute(_("The vectors are dependent, so they are not a basis."))
    names, reciprocal = names_of(space, "v", v), pseudoinverse(v.T)
    yield columns_line(space, "𝐁", names, v)
    rule = f"𝐑ᵀ = 𝐁^{{−1}} = {matrix(v.T)}^{{−1}}" if len(v) == v.shape[1] else "𝐑ᵀ = (𝐁ᵀ𝐁)^{−1}𝐁ᵀ"
    reason = _("The rows of this matrix are the reciprocal basis vectors.")
    yield Line(reason, rule, matrix(reciprocal), {"reciprocal": reciprocal})
    coefficients = product(x, reciprocal.T)
    remainders = difference(x, product(coefficients, v))
    for k, name in enumerate(names_of(space, "x", x)):
        for j, r in enumerate(reciprocal):
            reason = _("Find the coefficient of ${v}$ in ${x}$.").format(v=names[j], x=name)
            yield Line(reason, f"(𝐫{sub(j + 1)}, {name}) = {matrix(r[None])}{matrix(x[k])}", exact(coefficients[k, j]))
        reached = solve(v.T, x[[k]].T) is not None
        line = sum_line(space, name, names, coefficients[k], product(coefficients[k], v), reached=reached)
        yield line._replace(found={"coefficients": coefficients[: k + 1], "remainders": remainders[: k + 1]})
