"""A quadratic function as parameters, and how it is drawn and edited. Chapters 8, 9 and 12 share this."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, unit
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import Changes, Demo, derived
from nndgui.model.notation import num, sub, terms
from nndgui.model.parameters import Number, Numbers
from nndgui.picture import Plot

S = TypeVar("S")
EIGEN_COLORS = ("green", "purple")


def multiplied_out(a: Array, d: Array, c: float) -> str:
    """½xᵀAx + dᵀx + c as a polynomial in x₁ and x₂."""
    coefficients = (a[0, 0] / 2, a[0, 1], a[1, 1] / 2, *d, c)
    return terms(zip(coefficients, ("x₁²", "x₁x₂", "x₂²", "x₁", "x₂", ""), strict=True))


class QuadraticDemo(Demo[S]):
    hessian = Numbers([[2, 0], [0, 50]], "Hessian A", -50, 50, shape=[2, 2], group="The quadratic")
    d = Numbers([0, 0], "linear term d", -5, 5, shape=[2], group="The quadratic")
    c = Number(0, "constant c", -5, 5, group="The quadratic")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Editing one off-diagonal entry changes the other."""
        if np.shape(changes.get("hessian", ())) == (2, 2):
            a = np.array(changes["hessian"], dtype=float)
            a[0, 1] = a[1, 0] = a[0, 1] if a[0, 1] != self.hessian[0, 1] else a[1, 0]
            changes["hessian"] = a
        return changes

    @derived
    def quadratic(self) -> Quadratic:
        return Quadratic(self.hessian, self.d, self.c)

    @property
    def polynomial(self) -> str:
        return multiplied_out(self.quadratic.a, self.d, self.c)

    def rebuilt(self, values: Array, vectors: Array) -> Changes:
        """A = ZΛZᵀ, with d moved along so that the stationary point stays where it is."""
        a, centre = np.round(vectors.T * values @ vectors, 12), self.quadratic.stationary
        a = (a + a.T) / 2
        return {"hessian": a} if centre is None else {"hessian": a, "d": np.round(-a @ centre, 12)}

    def draw_eigenvectors(self, plot: Plot, *, editable: bool = True, away: Array | None = None) -> None:
        """The stationary point or line with the eigenvectors on it. Dragging them moves and turns the quadratic.

        The arrows point `away` from a point, so that they do not lie on a path that comes from there.
        """
        quadratic = self.quadratic
        (values, vectors), centre = quadratic.eigen, quadratic.centre
        if away is not None:
            vectors = vectors * np.where(vectors @ (away - centre) > 1e-9, -1.0, 1.0)[:, None]
        length = 0.27 * min(plot.right - plot.left, plot.top - plot.bottom)
        if quadratic.kind.startswith("weak"):
            plot.straight(centre, along := vectors[np.argmin(np.abs(values))], "ink", 2.5)
            plot.label(
                centre - length * along, "stationary points", side="below right" if along[1] > 0 else "below left"
            )
        for i, (value, z, color) in enumerate(zip(values, vectors, EIGEN_COLORS, strict=True)):
            plot.arrow(centre, centre + length * z, color, 2.2, label=f"$λ{sub(i + 1)} = {num(value, 3)}$")
        if quadratic.stationary is not None:
            plot.pointer_to(centre, "ink", "$𝐱^*$")
            if editable:
                plot.handle("stationary point", centre, lambda x: {"d": np.round(-quadratic.a @ x, 12)}, "ink", size=12)
            else:
                plot.dots(centre, "ink", 12, shape="star")

        def turned(i: int, x: Array) -> Changes | None:
            z = unit(x - centre)
            return self.rebuilt(values, np.array([z, perpendicular(z)])[:: 1 - 2 * i]) if norm(z) else None

        if editable:
            plot.handles("eigenvector", centre + length * vectors, turned, EIGEN_COLORS, shape="diamond", size=9)
