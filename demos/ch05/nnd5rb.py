"""Reciprocal basis.

One vector has different coordinates in different bases, and inner products with the reciprocal basis find them.

Do: Drag v₁, v₂ or x in either plot, or click a coefficient and type. Close the angle between v₁ and v₂ and watch the
reciprocal vectors grow.
Book: p. 5-13
Topics: vector expansion, change of basis, coordinates, dual basis, matrix inverse, linear independence
Order: 2
"""

import math
from itertools import permutations
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, padded, replaced, unit
from nndgui.engine.bases import gram_schmidt, reciprocal_basis
from nndgui.model.demo import VIEW, Challenge, Changes, Verdict, derived
from nndgui.model.notation import fraction, num, sub, tint
from nndgui.model.parameters import Numbers
from nndgui.model.run import Moment
from nndgui.picture import Panel, Plot, Space, Stage
from nndgui.picture.vectors import draw_vectors, vector_panel

from ._basis_view import draw_expansion, draw_reading
from ._space import COLORS, VectorSpace, draw_span, exact, exact_matrix, lifted

CAMERAS = {"standard": [116, 11], "slanted": [-30, 14]}
"""From where the bases of P5.8, and the parts of its x, stand furthest apart."""


class ReciprocalBasis(VectorSpace):
    x = Numbers([0, 1.5], "vector x", -3, 3, shape=[(2, 3)], help="In the standard basis.")
    basis = Numbers([[2, 1], [1, 2]], "basis v, one per row", -3, 3, shape=[(2, 3), (2, 3)], symbol="v")

    presets = {
        "Figure 5.2": {},
        "P5.8": {"basis": [[1, 1, 1], [1, 2, 3], [1, 3, 2]], "x": [6, 9, 9], "@camera": CAMERAS},
        "Orthonormal": {"basis": [[0.8, 0.6], [-0.6, 0.8]], VIEW: {"vectors": (-1.7, 1.7, -1.2, 2.2)}},
        "Nearly parallel": {"basis": [[2, 1], [2, 1.2]]},
    }
    challenges = (
        Challenge(
            "Find a basis that is its own reciprocal.",
            lambda d, r: r["independent"] and np.allclose(r["reciprocal"], d.basis, atol=0.02),
            {"basis": [[0.8, 0.6], [-0.6, 0.8]]},
        ),
        Challenge(
            "Make a coefficient larger than 10 without making x longer.",
            lambda d, r: r["independent"] and np.abs(r["coefficients"]).max() > 10 and norm(d.x) <= 1.5,
            {"basis": [[2, 1], [2, 1.1]]},
        ),
    )

    def check(self) -> None:
        if len(self.basis) != self.dimensions:
            raise ValueError("basis: needs 2 vectors of 2 entries, or 3 of 3")
        if len(self.x) != self.dimensions:
            raise ValueError(f"x: needs {self.dimensions} numbers, as each basis vector has")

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
        if (r := self.reciprocal) is None:
            return Verdict("These vectors are dependent, so they are no basis and have no reciprocal.", "bad")
        if np.allclose(r, self.basis):
            return Verdict("An orthonormal basis is its own reciprocal: each $𝐫$ lies on its $𝐯$.", "good")
        if max(norm(a) * norm(b) for a, b in zip(r, self.basis, strict=True)) > 8:
            return Verdict("The basis is nearly dependent, so its reciprocal vectors are very long.", "warn")
        parts = [tint(COLORS[i], f"{exact(c)} × $𝐯{sub(i + 1)}$") for i, c in enumerate(r @ self.x)]
        return Verdict(f"To reach $𝐱$, take {', then '.join(parts)}. Each number is an inner product $𝐫_iᵀ𝐱$.")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        flat, r = self.dimensions == 2, self.reciprocal
        share = 0.3 if flat and not stage.is_wide(1.6) else 0.0  # the rulers need the larger scale
        stage.layout(
            "standard standard slanted", "expansions matrices matrices", widths=(1, share, 1), heights=(4, 0.9)
        )
        everything = np.vstack([self.basis, self.x])
        held = everything if flat else self.basis  # a long x would shrink the bases to a knot
        link = "vectors" if flat else ""
        left = vector_panel(stage, "standard", "The reciprocal basis measures $𝐱$", held, link)
        right = vector_panel(stage, "slanted", "The basis builds $𝐱$", everything, link, ruled=False)
        if r is not None:
            draw_expansion(right, self.basis, r @ self.x)
            if isinstance(left, Plot):
                for i in range(2):
                    draw_reading(left, r, self.x, i)
        own = r is not None and np.allclose(r, self.basis)
        for panel in (left, right):
            if r is None:
                draw_span(panel, gram_schmidt(self.basis).v, "bad")
            names = self.names("𝐯")
            if own and panel is left:
                names = [f"{v} = {one}" for v, one in zip(names, self.names("𝐫"), strict=True)]
            if r is not None and not flat and panel is right:  # the parts of x name them
                names = [""] * 3
            draw_vectors(panel, f"v in {panel.name}", self.basis, names, COLORS, lambda v: {"basis": v})
            self.draw_x(stage, panel)
        if r is not None:
            for one, color in zip(r, COLORS, strict=False):
                left.offer([0 * one, one], color)
            draw_vectors(left, "", r, [] if own else self.names("𝐫"), COLORS, width=2.8, dash="dash")
            for i, j in permutations(range(self.dimensions), 2):
                left.right_angle(0 * self.x, unit(r[i]), unit(self.basis[j]), COLORS[i])
        if flat:  # in a cube, the axes bear these names
            draw_vectors(left, "", np.eye(2), self.names("𝐬"), ["muted"] * 2, width=1.5)
        self.draw_sums(stage)
        inverse = "no inverse" if r is None else f"$𝐁^{{−1}} = {exact_matrix(r)}$"
        canvas = stage.canvas("matrices", "", 340, 70)
        canvas.text((170, 35), f"$𝐁 = {exact_matrix(self.basis.T)}$,  {inverse}", size=1.3, fit=336)

    def names(self, symbol: str) -> list[str]:
        return [f"${symbol}{sub(i + 1)}$" for i in range(self.dimensions)]

    def draw_x(self, stage: Stage, panel: Panel) -> None:
        """x, or x/k in a cube that is too small for it. A drag keeps its k, so that the tip stays under the pointer."""
        k = max(math.ceil(np.max([self.x / panel.lo, self.x / panel.hi])), 1) if isinstance(panel, Space) else 1
        if panel.name in stage.hand.frozen:
            dragged = stage.display.get(f"x in {panel.name}")
            k = dragged["k"] if dragged and dragged["x"] == self.x.tolist() else k

        def moved(tips: Array) -> Changes:
            x = (k * tips[0]).round(12).tolist()
            return {"x": x, f"@x in {panel.name}": {"k": k, "x": x}}

        label = "$𝐱$" if k == 1 else f"$𝐱/{k}$"
        draw_vectors(panel, f"x in {panel.name}", self.x[None] / k, [label], ["purple"], moved)

    def draw_sums(self, stage: Stage) -> None:
        """Both expansions, with coefficients that can be dragged or typed."""
        n, r = self.dimensions, self.reciprocal
        canvas = stage.canvas("expansions", "", 40 + 105 * n, 66)

        def expansion(y: float, symbol: str, basis: Array, values: Array, colors: Any) -> None:
            for i, value in enumerate(values.tolist()):

                def typed(new: float, i: int = i) -> Changes:
                    return {"x": np.round(replaced(values, i, new) @ basis, 12)}

                x = 40 + 105 * i
                canvas.text((x + 4, y), "$+$" if i else "$𝐱 =$", size=1.2, side="left")
                canvas.number(f"coefficient of {symbol}{i + 1}", (x + 36, y), value, typed, colors[i], size=1.05)
                canvas.text((x + 76, y), self.names("𝐬" if symbol == "s" else "𝐯")[i], colors[i], 1.2)

        expansion(49, "s", np.eye(n), self.x, ["muted"] * 3)
        if r is not None:
            expansion(17, "v", self.basis, r @ self.x, COLORS)

    def working(self, at: Moment[None]) -> list[str]:
        lines = [f"$det 𝐁 = {num(np.linalg.det(self.basis))}$"]
        if (r := self.reciprocal) is None:
            return [*lines, "The vectors do not span the space."]
        lines += ["The rows of $𝐁^{−1}$ are the $𝐫_i$, so $𝐫_iᵀ𝐯_j$ is 1 if $i = j$, else 0."]
        for i, one in enumerate(r):
            k = sub(i + 1)
            lines += [f"$x{k}^v = 𝐫{k}ᵀ𝐱 = {exact_matrix(one[None])}{exact_matrix(self.x)} = {fraction(one @ self.x)}$"]
        return lines
