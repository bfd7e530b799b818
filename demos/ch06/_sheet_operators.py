"""The worksheet's calculation of the matrix of a linear operator."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, CannotCompute, _
from nndgui.engine.algebra.elimination import eliminate, product, solve

from ._sheet_eigen import eigen_lines
from ._sheet_line import Line, Lines
from ._sheet_numbers import combination, matrix
from ._sheet_spaces import Columns, ComplexNumbers
from ._sheet_vectors import names_of


class VectorSet(NamedTuple):
    """What was typed, as rows of coordinates. Only the matrix of an operator has images and a basis of the range."""

    space: Columns
    vectors: Array
    x: Array
    range_basis: Array
    images: Array


def operator_lines(given: VectorSet) -> Lines:
    """Eq. (6.6). With one basis for the domain and the range, the eigenvectors follow."""
    space, v, _x, range_basis, images = given
    u = range_basis if len(range_basis) else v
    if any(len(eliminate(basis.T)) < len(basis) for basis in (v, u)):
        raise CannotCompute(_("The vectors are dependent, so they are not a basis."))
    u_names = names_of(space, "u" if len(range_basis) else "v", u)
    columns = []
    for name, vector, image in zip(names_of(space, "v", v), v, images, strict=True):
        rule = f"A({name}) = A({space.written(vector)})"
        yield Line(_("Transform a basis vector."), rule, space.written(image), drawn={f"A({name})": image})
        column = solve(u.T, image[:, None])
        if column is None:
            raise CannotCompute(
                _("This image is outside the span of the basis. Give a basis of the range that holds it.")
            )
        columns.append(column[:, 0])
        reason = _("Expand the image in the basis of the range.")
        yield Line(reason, space.written(image), combination(zip(columns[-1], u_names, strict=True)))
    a = np.transpose(columns)
    yield Line(_("The coefficients of each image are one column of the matrix."), "𝐀", matrix(a), {"matrix": a})
    yield from check_lines(given, a, u, u_names)
    if not len(range_basis):
        yield from eigen_lines(a, partial(eigenvector_line, space, v))


def check_lines(given: VectorSet, a: Array, u: Array, u_names: list[str]) -> Lines:
    """Transform each x by way of the matrix."""
    space, transformed = given.space, []
    for name, vector in zip(names_of(space, "x", given.x), given.x, strict=True):
        column = solve(given.vectors.T, vector[:, None])
        if column is None:
            raise CannotCompute(_("The vector x is outside the span of the basis."))
        yield Line(_("Expand ${x}$ in the basis of the domain.").format(x=name), "𝐱^v", matrix(column))
        image = product(a, column[:, 0])
        transformed.append(image)
        found = {"transformed": np.array(transformed)}
        yield Line(_("Multiply by the matrix."), f"𝐀𝐱^v = {matrix(a)}{matrix(column)}", matrix(image), found)
        rule = f"A({name}) = {combination(zip(image, u_names, strict=True))}"
        yield Line(_("Turn the column back into a vector of the range."), rule, space.written(product(image, u)))


def eigenvector_line(space: Columns, v: Array, index: str, z: Array) -> Line:
    name, expansion = space.symbol("z", index), combination(zip(z, names_of(space, "v", v), strict=True))
    reason = _("The entries of the column are the coefficients of the basis vectors.")
    if z.imag.any() and isinstance(space, ComplexNumbers):  # the j of a coefficient is not the j of this space
        return Line(reason, name, expansion)
    vector = product(z, v)
    return Line(
        reason, f"{name} = {expansion}", space.written(vector), drawn={} if z.imag.any() else {name: vector.real}
    )
