"""A quadratic function as parameters, and how it is drawn and edited. Chapters 8, 9 and 12 share this."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, Component, Number, Numbers, Plot, _, derived, norm, num, sub, terms, unit
from nndgui.engine.algebra.quadratic import Eigensystem, Quadratic
from nndgui.engine.arrays import perpendicular

EIGEN_COLORS = ("green", "purple")
GROUP = "More: the quadratic"


def multiplied_out(a: Array, d: Array, c: float) -> str:
    """½xᵀAx + dᵀx + c as a polynomial in x₁ and x₂."""
    coefficients = (a[0, 0] / 2, a[0, 1], a[1, 1] / 2, *d, c)
    return terms(zip(coefficients, ("x₁²", "x₁x₂", "x₂²", "x₁", "x₂", ""), strict=True))


class QuadraticForm(Component):
    """F(x) = ½xᵀAx + dᵀx + c in two variables."""

    hessian = Numbers([[2, 0], [0, 50]], _("Hessian $𝐀$"), -50, 50, shape=[2, 2], group=GROUP)
    d = Numbers([0, 0], _("linear term $𝐝$"), -5, 5, shape=[2], group=GROUP)
    c = Number(0, _("constant $c$"), -5, 5, group=GROUP)

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Editing one off-diagonal entry changes the other."""
        if np.shape(changes.get("hessian", ())) == (2, 2):
            a = np.array(changes["hessian"], dtype=float)
            edited = a[0, 1] if a[0, 1] != self.hessian[0, 1] else a[1, 0]
            a[0, 1] = a[1, 0] = edited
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
        a = np.round(vectors.T * values @ vectors, 12)
        a = (a + a.T) / 2
        centre = self.quadratic.stationary
        return {"hessian": a} if centre is None else {"hessian": a, "d": np.round(-a @ centre, 12)}

    def draw_eigenvectors(self, plot: Plot, eigen: Eigensystem, *, share: float = 0.27, labelled: bool = True) -> None:
        """The stationary point or line, with arrows that span a `share` of the plot. Dragging moves and turns them."""
        quadratic = self.quadratic
        values, vectors = eigen
        centre = quadratic.centre
        length = share * min(plot.right - plot.left, plot.top - plot.bottom)
        if quadratic.kind.startswith("weak"):
            along = vectors[np.argmin(np.abs(values))]
            plot.straight(centre, along, color="ink", width=2.5)
            plot.label(centre - length * along, _("stationary points"), side="below right")
        for i, (value, z, color) in enumerate(zip(values, vectors, EIGEN_COLORS, strict=True)):
            label = f"$λ{sub(i + 1)} = {num(value, digits=3)}$" if labelled else ""
            plot.arrow(centre, centre + length * z, color=color, width=2.8 if labelled else 1.5, label=label)

        def moved(x: Array) -> Changes:
            return {"d": np.round(-quadratic.a @ x, 12)}

        def turned(i: int, x: Array) -> Changes | None:
            z = unit(x - centre)
            if not norm(z):
                return None
            rows = [z, perpendicular(z)] if i == 0 else [perpendicular(z), z]
            return self.rebuilt(values, np.array(rows))

        if quadratic.stationary is not None:
            plot.pointer_to(centre, color="ink", label="$𝐱^*$")
            plot.handle("stationary point", centre, moved, color="ink", size=12)
        plot.handles("eigenvector", centre + length * vectors, turned, color=EIGEN_COLORS, shape="diamond", size=9)
