"""Quadratic function.

The eigenvalues of the Hessian decide the shape of a quadratic function, and the eigenvectors are its axes.

Do: Drag an eigenvalue through zero: the bowl becomes a valley, and then a saddle. Drag an eigenvector to turn it.
Book: p. 8-19
Topics: performance surface, Hessian, eigenvalues, eigenvectors, saddle, minimum, contour
Order: 4
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    CAMERA,
    VIEW,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    DisplayState,
    Featured,
    Figure,
    Moment,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    frac,
    mat,
    num,
    sub,
    terms,
    tup,
)
from nndgui.engine.algebra.quadratic import Eigensystem
from nndgui.engine.arrays import replaced
from nndgui.picture.axes import nice

from ..families.quadratic import EIGEN_COLORS, QuadraticForm
from ..families.window import Window

KINDS = {
    "strong minimum": _("Both eigenvalues are positive, so $F$ is a bowl with a \\bold{{strong minimum}} at {x}."),
    "strong maximum": _("Both eigenvalues are negative, so $F$ is a dome with a \\bold{{strong maximum}} at {x}."),
    "saddle": _("The eigenvalues have opposite signs, so $F$ has a \\bold{{saddle point}} at {x}."),
    "weak minimum": _("One eigenvalue is zero, so $F$ is a valley with a \\bold{{weak minimum}} along a line."),
    "weak maximum": _("One eigenvalue is zero, so $F$ is a ridge with a \\bold{{weak maximum}} along a line."),
    "no stationary point": _("$F$ slopes along an eigenvector with $λ = 0$, so it has \\bold{{no stationary point}}."),
    "flat": _("$𝐀$ and $𝐝$ are zero, so $F$ is \\bold{{constant}}."),
}
HOME = Window.around((0, 0), 2)
CATCH = 0.015
"""The share of its axis within which a dragged eigenvalue clings to 0."""
LARGEST_FIRST = DisplayState("largest first", False)
"""Whether the eigenvectors are numbered and signed as in Eqs. (8.57) and (8.60), where λ₁ is the larger eigenvalue."""
CENTRED = {"d": [0, 0], "c": 0}


def steady(values: Array, lo: float, hi: float) -> tuple[float, float]:
    """An axis that grows from lo…hi in a few large steps, so that it mostly holds still while a slider moves."""
    low, high = float(values.min()), float(values.max())
    step = nice(max(high, hi, -low) / 3)
    return lo if low >= lo else step * math.floor(low / step), hi if high <= hi else step * math.ceil(high / step)


class QuadraticFunction(Demo[None]):
    form = QuadraticForm()
    hessian = QuadraticForm.hessian.but([[1.5, -0.7], [-0.7, 1]], lo=-5, hi=5, sliders=True, group="")
    d = QuadraticForm.d.but([0.25, 0.25], group="")
    c = QuadraticForm.c.but(1, group="")

    first = ("hessian", "d")
    presets = {
        "Circular hollow (Figure 8.6)": CENTRED | {"hessian": [[2, 0], [0, 2]]},
        "Elliptical hollow (Figure 8.7)": CENTRED | {"hessian": [[2, 1], [1, 2]]},
        "Saddle (Figure 8.8)": CENTRED | {"hessian": [[-0.5, -1.5], [-1.5, -0.5]], LARGEST_FIRST: True},
        "Stationary valley (Figure 8.9)": CENTRED | {"hessian": [[1, -1], [-1, 1]], LARGEST_FIRST: True},
        "Falling valley (P8.7)": {"hessian": [[1, 1], [1, 1]], "d": [1, -1], "c": 0, CAMERA: {"surface": [20, 24]}},
    }
    challenges = (
        Challenge(
            _("Make a saddle whose Hessian has only positive entries."),
            lambda d, r: r["kind"] == "saddle" and (d.hessian > 0).all(),
            {"hessian": [[1, 2], [2, 1]]},
        ),
        Challenge(
            _("Make a function with no stationary point."),
            lambda d, r: r["kind"] == "no stationary point",
            {"hessian": [[1, 0], [0, 0]]},
        ),
    )

    @action(_("Center"), enabled=lambda demo: demo.form.quadratic.stationary is not None)
    def centre(self, at: Moment[None]) -> Changes:
        """Bring the stationary point into the middle of the view."""
        return {VIEW: {"contours": Window.around(self.form.quadratic.centre, 2)}}

    def numbered(self, at: Moment[None]) -> Eigensystem:
        """The eigenvalues and eigenvectors in the order in which the page numbers them."""
        eigen = self.form.quadratic.eigen
        return Eigensystem(eigen.values[::-1], -eigen.vectors[::-1]) if LARGEST_FIRST.of(at.display) else eigen

    def results(self, at: Moment[None]) -> dict[str, Any]:
        quadratic = self.form.quadratic
        x = quadratic.stationary
        return {
            "eigenvalues": quadratic.eigen.values,
            "eigenvectors": quadratic.eigen.vectors,
            "kind": quadratic.kind,
            "stationary": x,
            "f": None if x is None else quadratic.value(x),
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        quadratic = self.form.quadratic
        return Verdict(KINDS[quadratic.kind].format(x=tup(quadratic.stationary, digits=3)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("contours", _("Contours"), self.draw_contours),
            Figure("surface", _("Surface"), self.draw_surface, weight=2.5),
            Figure("eigenvalues", _("Eigenvalues"), self.draw_eigenvalues),
            more=[Figure("slices", _("Slices"), self.draw_slices, weight=1.5)],
            share=0.52,
        )

    def window(self, stage: Stage) -> Window:
        return HOME.following(self.form.quadratic.centre).held(stage)

    def draw_contours(self, stage: Stage, at: Moment[None]) -> None:
        plot = stage.plot(
            "contours", _("The eigenvectors are the axes of the contours"), *self.window(stage).axes(), square=True
        )
        plot.contours(self.form.quadratic, levels=10, cells=48)
        self.form.draw_eigenvectors(plot, self.numbered(at), labelled=not at.asking)

    def along_eigenvectors(self, at: Moment[None], distances: Array) -> Array:
        """For each eigenvector, the points at these distances from the center."""
        return self.form.quadratic.centre + distances[:, None] * self.numbered(at).vectors[:, None]

    def draw_surface(self, stage: Stage, at: Moment[None]) -> None:
        quadratic, window = self.form.quadratic, self.window(stage).as_zoomed(stage, "contours")
        up = ("$F$", *steady(quadratic(window.points(5)), 0, 5))
        title = _("A positive eigenvalue bends the surface upward")
        box = stage.space("surface", title, *window.axes(), up, height=0.85, camera=(-18, 28))
        box.surface(quadratic, cells=14)
        x = self.along_eigenvectors(at, np.linspace(-0.75, 0.75, 49) * (window.right - window.left))
        for curve, color in zip(np.dstack([x, quadratic(x)]), EIGEN_COLORS, strict=True):
            box.line(box.inside(curve), color=color, width=3)
        if (centre := quadratic.stationary) is not None:
            box.dots(box.inside((*centre, quadratic.value(centre))), color="ink", size=10)

    def draw_slices(self, stage: Stage, at: Moment[None]) -> None:
        distances = np.linspace(-2, 2, 25)
        slices = self.form.quadratic(self.along_eigenvectors(at, distances))
        up = ("$F$", *steady(slices, -2, 5))
        plot = stage.plot("slices", _("$F$ along each eigenvector"), (_("distance"), -2, 2), up)
        for i, (heights, color) in enumerate(zip(slices, EIGEN_COLORS, strict=True)):
            name = f"$𝐳{sub(i + 1)}$"
            plot.curve(distances, heights, color=color, width=3, dash="dash" if i else "", name=name, pin=True)

    def draw_eigenvalues(self, stage: Stage, at: Moment[None]) -> None:
        values, vectors = self.numbered(at)
        rows = (1, 0)
        up = Axis("", -0.6, 1.6, ticks={1: "$λ₁$", 0: "$λ₂$"})
        plot = stage.plot("eigenvalues", _("The eigenvalues are the curvatures"), ("", *steady(values, -3, 3)), up)
        if at.asking:
            plot.note("?", size=1.5)
            return
        catch = CATCH * (plot.right - plot.left)

        def slid(i: int, point: Array) -> Changes:
            value = 0.0 if abs(point[0]) < catch else round(point[0], 2)
            return self.form.rebuilt(replaced(values, i, value), vectors)

        ends = np.column_stack([values, rows])
        plot.bars(rows, values, color=EIGEN_COLORS, width=0.3, sideways=True)
        plot.handles("eigenvalue", ends, slid, color=EIGEN_COLORS, axis="x", key_step=0.25)
        for end, color in zip(ends, EIGEN_COLORS, strict=True):
            plot.label(end, num(end[0], digits=3), color=color, side="right" if end[0] >= 0 else "left", gap=12)
        plot.prompt((min(values[0], 0), rows[0]), _("Drag an eigenvalue"), side="left")

    def working(self, at: Moment[None]) -> list[str]:
        quadratic = self.form.quadratic
        lines = [f"$F(𝐱) = {frac(1, 2)}𝐱ᵀ𝐀𝐱 + 𝐝ᵀ𝐱 + c$", f"$F(𝐱) = {self.form.polynomial}$"]
        rows = [terms(zip((*a, d), ("x₁", "x₂", ""), strict=True)) for a, d in zip(quadratic.a, self.d, strict=True)]
        lines += [f"$∇F = 𝐀𝐱 + 𝐝 = \\mat{{{';'.join(rows)}}}$", f"$∇²F = 𝐀 = {mat(quadratic.a)}$"]
        for i, (value, z) in enumerate(zip(*self.numbered(at), strict=True)):
            lines.append(Featured(f"$λ{sub(i + 1)} = {answer(num(value))}$,   $𝐳{sub(i + 1)} = {col(z)}$"))
        if (x := quadratic.stationary) is not None:
            inverse = "⁺" if quadratic.eigen.kind == "singular" else "⁻¹"
            lines.append(f"$𝐱^* = −𝐀{inverse}𝐝 = {answer(col(x))}$")
            lines.append(f"$F(𝐱^*) = {answer(num(quadratic.value(x)))}$")
        return lines
