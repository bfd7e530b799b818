"""The vectors that are typed into the worksheet, as numbers or as formulas, and the operator that acts on them."""

from __future__ import annotations

from functools import partial

import numpy as np

from nndgui.demo import Array, CannotCompute, Choice, Component, Numbers, Text, _
from nndgui.engine.algebra import signals
from nndgui.engine.algebra.elimination import product
from nndgui.engine.algebra.signals import Signal, read_signal

from ._sheet_operators import VectorSet
from ._sheet_spaces import MOST_VECTORS, Matrices, integral_sign, read_formulas, space_of_formulas, space_of_numbers

MOST_ENTRIES = 9
table = partial(Numbers, lo=-5, hi=5, limits=(-1e6, 1e6))
SOME_ROWS = [(1, MOST_VECTORS), (1, MOST_ENTRIES)]
ANY_ROWS = [(0, MOST_VECTORS), (1, MOST_ENTRIES)]
TYPING = _("Type or paste all of it into any field, as in [1 2; -1 0]. It may have 8 rows and 9 columns.")


class VectorInputs(Component):
    space = Choice(
        "columns",
        _("the vectors are"),
        {
            "columns": _("columns of numbers"),
            "formulas": _("functions or complex numbers"),
            "steps": _("step functions"),
            "matrices": _("square matrices"),
        },
        help=_("A step function is typed as its values on equal parts of the interval, and a matrix row by row."),
    )
    vectors = table([[2, 1], [1, 2]], _("vectors, one per row"), shape=SOME_ROWS, symbol="v", help=TYPING)
    range_basis = table(
        [], _("basis of the range"), shape=ANY_ROWS, symbol="u", help=_("If it is empty, the vectors serve for both.")
    )
    images = table(
        [],
        _("images of the vectors"),
        shape=ANY_ROWS,
        symbol="y",
        help=_("One per row. If it is empty, the operator multiplies by A, or adds to a square matrix its transpose."),
    )
    x = table([], _("vectors $𝐱$ to expand"), shape=ANY_ROWS, symbol="x", help=TYPING)
    formulas = Text(
        "1; t; t^2",
        _("vectors"),
        check=read_formulas,
        examples={
            _("polynomials"): "1; t; t^2",
            _("sinusoids"): "sin(t); cos(t)",
            _("exponentials"): "e^(5t); t e^(5t)",
            _("complex numbers"): "1 + j; 1 - j",
        },
        help=_("Up to 8, with semicolons between them: polynomials up to degree 12, sin, cos, exp, or numbers with j."),
    )
    range_formulas = Text(
        "", _("basis of the range"), check=read_formulas, help=_("If it is empty, the vectors serve for both.")
    )
    x_formulas = Text("", _("vectors $x$ to expand"), check=read_formulas)
    interval = Numbers(
        [-1, 1],
        _("interval of $t$"),
        -5,
        5,
        shape=[2],
        limits=(-10, 10),
        names=[_("from"), _("to")],
        sliders=False,
        help=_("The inner product of two functions is the integral of their product over this interval."),
    )
    operator = Choice(
        "derivative",
        _("operator"),
        {
            "derivative": _("derivative"),
            "integral": _("integral from 0"),
            "multiply": _("multiply and substitute"),
            "conjugate": _("complex conjugate"),
        },
    )
    factor = Text("1", _("multiply by"), check=read_signal)
    argument = Text("t", _("replace $t$ by"), check=read_signal)

    def ends(self) -> list[float]:
        start, end = self.interval.tolist()
        if end - start < 1e-6:
            raise CannotCompute(_("The end of the interval must be above its start."))
        return [start, end]

    def transformed(self, f: Signal) -> Signal:
        if self.operator == "multiply":
            return signals.multiply(read_signal(self.factor), signals.substitute(f, read_signal(self.argument)))
        operators = {"derivative": signals.derivative, "integral": signals.integral, "conjugate": signals.conjugate}
        return operators[self.operator](f)

    def operator_rule(self) -> str:
        if self.space != "formulas":
            return "A(𝐌) = 𝐌 + 𝐌ᵀ" if self.space == "matrices" else "A(𝐱) = 𝐀𝐱"
        if self.operator != "multiply":
            rules = {"derivative": "\\frac{dx}{dt}", "integral": "\\int_{0}^{t}x(τ) dτ", "conjugate": "x^{*}"}
            return f"A(x) = {rules[self.operator]}"
        factor, argument = map(self.written, (self.factor, self.argument))
        return "A(x) = " + ("" if factor == "1" else f"({factor})") + ("x" if argument == "t" else f"x({argument})")

    def inner_product_rule(self) -> str:
        start, end = self.ends()
        return f"(x, y) = {integral_sign(start, end, 'x(t)y(t)')}"

    def written(self, text: str) -> str:
        signal = read_signal(text)
        space = space_of_formulas([signal], (0, 1))
        return space.written(space.coordinates([signal])[0])

    def from_formulas(self, *, with_x: bool, with_operator: bool) -> VectorSet:
        vectors = read_formulas(self.formulas)
        if not vectors:
            raise CannotCompute(_("Type at least one vector."))
        x = read_formulas(self.x_formulas) if with_x else []
        range_basis = read_formulas(self.range_formulas) if with_operator else []
        try:
            images = [self.transformed(f) for f in vectors] if with_operator else []
        except ValueError as error:
            raise CannotCompute(_("An image cannot be written: {reason}.").format(reason=error)) from None
        space = space_of_formulas([*vectors, *x, *range_basis, *images], self.ends())
        return VectorSet(space, *map(space.coordinates, (vectors, x, range_basis, images)))

    def from_numbers(self, a: Array, *, with_x: bool, with_operator: bool) -> VectorSet:
        """Without typed images the operator is the matrix `a`, except on square matrices."""
        vectors, size = self.vectors, self.vectors.shape[1]
        space = space_of_numbers(self.space, size, self.ends() if self.space == "steps" else ())
        x = self.x if with_x and len(self.x) else vectors[:0]
        if x.shape[1] != size:
            raise CannotCompute(_("Each x needs {size} entries, as the vectors have.").format(size=size))
        if not with_operator:
            return VectorSet(space, vectors, x, vectors[:0], vectors[:0])
        if len(self.images):
            images = self.images
            if len(images) != len(vectors) or (self.space != "columns" and images.shape[1] != size):
                raise CannotCompute(_("Each of the vectors needs one image, of a size that fits."))
        elif isinstance(space, Matrices):
            images = np.array([(square + square.T).ravel() for square in map(space.square, vectors)])
        elif self.space == "steps" and a.shape != (size, size):
            raise CannotCompute(_("For these step functions, A must be {size}×{size}.").format(size=size))
        elif a.shape[1] == size:
            images = product(vectors, a.T)
        else:
            raise CannotCompute(_("A needs {size} columns, as the vectors have {size} entries.").format(size=size))
        if (self.range_basis if len(self.range_basis) else vectors).shape[1] != images.shape[1]:
            raise CannotCompute(
                _("The basis of the range needs vectors of {size} entries.").format(size=images.shape[1])
            )
        return VectorSet(space, vectors, x, self.range_basis, images)
