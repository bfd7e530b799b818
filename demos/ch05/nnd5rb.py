"""Reciprocal basis.

The coefficients of a vector $𝐱$ in a basis $𝐯₁, 𝐯₂$ are its inner products with the reciprocal basis $𝐫₁, 𝐫₂$.

Do: Drag x, v₁ or v₂. Make the angle between v₁ and v₂ small, and watch the vectors r grow.
Book: p. 5-13
Topics: vector expansion, change of basis, coordinates, dual basis, matrix inverse, linear independence
Order: 2
"""

from collections.abc import Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from nndgui.demo import (
    CAMERA,
    Array,
    Axis,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Numbers,
    Panel,
    Stage,
    Verdict,
    _,
    answer,
    derived,
    extent,
    norm,
    num,
    sub,
    tint,
    tup,
    unit,
)
from nndgui.engine.algebra.bases import gram_schmidt, reciprocal_basis
from nndgui.engine.arrays import padded, replaced
from nndgui.picture.diagrams.vectors import draw_vectors, vector_panel

from ._basis_view import draw_expansion, draw_reading
from ._space import COLORS, VectorSpace, draw_span, exact_matrix, lifted

CAMERAS = {"standard": [116, 11], "slanted": [-30, 14]}
"""From where the bases of P5.8, and the parts of its x, stand furthest apart."""
X_COLOR = "purple"


class ReciprocalBasis(VectorSpace):
    x = Numbers([0, 1.5], _("vector $𝐱$"), -3, 3, shape=[(2, 3)], help=_("Its coefficients in the standard basis."))
    basis = Numbers([[2, 1], [1, 2]], _("basis $𝐯$, one per row"), -3, 3, shape=[(2, 3), (2, 3)], symbol="v")

    first = ("x", "basis")
    presets = {
        "Figure 5.2": {},
        "P5.8": {"basis": [[1, 1, 1], [1, 2, 3], [1, 3, 2]], "x": [6, 9, 9], CAMERA: CAMERAS},
        "Orthonormal": {"basis": [[0.8, 0.6], [-0.6, 0.8]]},
        "Nearly parallel": {"basis": [[2, 1], [2, 1.2]]},
    }
    challenges = (
        Challenge(
            _("Find a basis that is its own reciprocal."),
            lambda d, r: r["independent"] and np.allclose(r["reciprocal"], d.basis, atol=0.02),
            {"basis": [[0.8, 0.6], [-0.6, 0.8]]},
        ),
        Challenge(
            _("Make a coefficient larger than 10 without making x longer."),
            lambda d, r: r["independent"] and np.abs(r["coefficients"]).max() > 10 and norm(d.x) <= 1.5,
            {"basis": [[2, 1], [2, 1.1]]},
        ),
    )

    def check(self) -> None:
        if len(self.basis) != self.dimensions:
            raise ValueError(_("basis: needs 2 vectors of 2 entries, or 3 of 3"))
        if len(self.x) != self.dimensions:
            raise ValueError(_("x: needs {size} numbers, as each basis vector has").format(size=self.dimensions))

    def follow(self, changes: dict[str, Any]) -> Changes:
        return {"x": padded(self.x, len(changes["basis"]))} | changes if "basis" in changes else changes

    @property
    def dimensions(self) -> int:
        return self.basis.shape[1]

    def resized(self, dimensions: int) -> Changes:
        return {"basis": lifted(self.basis, dimensions), "x": [*self.x[:2], 1][:dimensions]}

    @derived
    def reciprocal(self) -> Array | None:
        return reciprocal_basis(self.basis)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        r = self.reciprocal
        return {"reciprocal": r, "coefficients": None if r is None else r @ self.x, "independent": r is not None}

    def verdict(self, at: Moment[None]) -> Verdict:
        r = self.reciprocal
        if r is None:
            return Verdict(_("These vectors are dependent, so they are not a basis and have no reciprocal."), "bad")
        if np.allclose(r, self.basis):
            return Verdict(_("An orthonormal basis is its own reciprocal: each $𝐫$ equals its $𝐯$."), "good")
        if max(norm(one) * norm(v) for one, v in zip(r, self.basis, strict=True)) > 8:
            return Verdict(_("The basis is nearly dependent, so its reciprocal vectors are very long."), "warn")
        products = [tint(COLORS[i], f"$𝐫{sub(i + 1)}ᵀ𝐱 = {num(c, digits=3)}$") for i, c in enumerate(r @ self.x)]
        text = _("The inner products tell how much of each $𝐯$ is in $𝐱$: {products}.")
        return Verdict(text.format(products=",  ".join(products)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        reciprocal = Figure("standard", _("Reciprocal basis"), self.draw_reciprocal, weight=3.2)
        rulers = Figure("rulers", _("Inner products as readings"), self.draw_rulers, weight=3.2)
        helper, *more = (rulers, reciprocal) if self.dimensions == 2 else (reciprocal,)
        more.append(Figure("expansions", _("Coefficients"), self.draw_sums))
        more.append(Figure("matrices", _("Matrices"), self.draw_matrices))
        stage.show(Figure("slanted", _("Expansion in the basis"), self.draw_parts), helper, more=more, share=0.5)

    def panel(self, stage: Stage, name: str, title: str) -> Panel:
        """Planes have the same axes. A long x would shrink the bases in a cube to a knot, so only one cube holds it."""
        everything = np.vstack([self.basis, self.x])
        if self.dimensions == 2:
            return vector_panel(stage, name, title, everything, link="vectors")
        return vector_panel(stage, name, title, everything if name == "slanted" else self.basis)

    def names(self, symbol: str) -> list[str]:
        return [f"${symbol}{sub(i + 1)}$" for i in range(self.dimensions)]

    def draw_basis(self, panel: Panel, names: list[str], width: float) -> None:
        if self.reciprocal is None:
            draw_span(panel, gram_schmidt(self.basis).v, "bad")
        name = f"v in {panel.name}"
        draw_vectors(panel, name, self.basis, names, COLORS, change=lambda v: {"basis": v}, width=width)

    def draw_x(self, panel: Panel) -> None:
        name, label = f"x in {panel.name}", f"$𝐱 = {tup(self.x, digits=3)}$"
        draw_vectors(panel, name, self.x[None], [label], [X_COLOR], change=lambda tips: {"x": tips[0]}, width=4.5)

    def draw_parts(self, stage: Stage, at: Moment[None]) -> None:
        panel = self.panel(stage, "slanted", _("$𝐱$ is a sum of multiples of the basis vectors"))
        r = None if at.asking else self.reciprocal
        if r is not None:
            draw_expansion(panel, self.basis, r @ self.x)
        named_by_parts = r is not None and self.dimensions == 3
        self.draw_basis(panel, ["", "", ""] if named_by_parts else self.names("𝐯"), 3.5)
        self.draw_x(panel)
        panel.prompt(self.x, _("Drag the vector"), side="left")

    def draw_reciprocal(self, stage: Stage, at: Moment[None]) -> None:
        if self.dimensions == 2:
            title = _("$𝐫₁$ is perpendicular to $𝐯₂$, and $𝐫₂$ to $𝐯₁$")
        else:
            title = _("Each $𝐫$ is perpendicular to the other two $𝐯$")
        panel, r, names = self.panel(stage, "standard", title), self.reciprocal, self.names("𝐯")
        if r is None:
            self.draw_basis(panel, names, 2)
            return
        if np.allclose(r, self.basis):
            self.draw_basis(panel, [f"{v} = {one}" for v, one in zip(names, self.names("𝐫"), strict=True)], 4)
        else:
            self.draw_basis(panel, names, 2)
            draw_vectors(panel, "", r, self.names("𝐫"), COLORS, width=4)
        for one, color in zip(r, COLORS, strict=False):
            panel.offer([0 * one, one], color)
        for i, j in permutations(range(self.dimensions), 2):
            panel.right_angle(0 * self.x, unit(r[i]), unit(self.basis[j]), color=COLORS[i])

    def draw_rulers(self, stage: Stage, at: Moment[None]) -> None:
        axis, r = Axis("", *extent(self.x, least=1.8)), self.reciprocal
        plot = stage.plot("rulers", _("Each $𝐫$ measures one coefficient, like a ruler"), axis, axis, equal=True)
        if r is not None:
            draw_vectors(plot, "", r, self.names("𝐫"), COLORS, width=4)
        if r is not None and not at.asking:
            for i in range(len(r)):
                draw_reading(plot, r, self.x, i)
        self.draw_x(plot)

    def draw_sums(self, stage: Stage, at: Moment[None]) -> None:
        """Both expansions, with coefficients that can be dragged or typed."""
        size, r = self.dimensions, self.reciprocal
        canvas = stage.canvas("expansions", _("The same $𝐱$ in the standard basis $𝐬$ and in $𝐯$"), 40 + 105 * size, 66)

        def typed(basis: Array, values: Array, i: int, new: float) -> Changes:
            return {"x": np.round(replaced(values, i, new) @ basis, 12)}

        def expansion(y: float, letter: str, basis: Array, values: Array, colors: Sequence[str], hidden: bool) -> None:
            names = self.names({"s": "𝐬", "v": "𝐯"}[letter])
            for i, (value, color) in enumerate(zip(values.tolist(), colors, strict=False)):
                x, change = 40 + 105 * i, partial(typed, basis, values, i)
                canvas.text((x + 4, y), "$+$" if i else "$𝐱 =$", size=1.2, side="left")
                name, text = f"coefficient of {letter}{i + 1}", "?" if hidden else ""
                canvas.number(name, (x + 36, y), value, change, color=color, text=text, size=1.05)
                canvas.text((x + 76, y), names[i], color=color, size=1.2)

        expansion(49, "s", np.eye(size), self.x, ["muted"] * size, hidden=False)
        if r is not None:
            expansion(17, "v", self.basis, r @ self.x, COLORS, hidden=at.asking)

    def draw_matrices(self, stage: Stage, at: Moment[None]) -> None:
        r = self.reciprocal
        canvas = stage.canvas("matrices", _("The rows of $𝐁^{−1}$ are the $𝐫$"), 340, 70)
        inverse = _("no inverse") if r is None else f"$𝐁^{{−1}} = {exact_matrix(r)}$"
        canvas.text((170, 35), f"$𝐁 = {exact_matrix(self.basis.T)}$,  {inverse}", size=1.3, fit=336)

    def working(self, at: Moment[None]) -> list[str]:
        r = self.reciprocal
        if r is None:
            return [Featured(f"$det 𝐁 = {answer(0)}$"), _("The vectors do not span the space.")]
        lines = ["$𝐑ᵀ = 𝐁^{−1}$", f"$= {exact_matrix(self.basis.T)}^{{−1}} = {exact_matrix(r)}$"]
        lines.append("# " + _("Each row gives one coefficient"))
        for i, one in enumerate(r):
            product = f"{exact_matrix(one[None])}{exact_matrix(self.x)}"
            lines.append(Featured(f"$𝐫{sub(i + 1)}ᵀ𝐱 = {product} = {answer(num(one @ self.x))}$"))
        return lines
