"""Directional derivatives.

The slope depends on the direction p. It is greatest along the gradient ∇F, and zero along the contour line.

Do: Drag the tip of p around the point, and watch the slope. Then drag the point.
Book: p. 8-6
Topics: gradient, slope, curvature, second derivative, Hessian, eigenvectors, contour
Order: 3
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    VIEW,
    Array,
    Axis,
    Challenge,
    Changes,
    Demo,
    Featured,
    Figure,
    Moment,
    Numbers,
    Plot,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    extent,
    frac,
    mat,
    norm,
    num,
    row,
    span,
    sub,
    terms,
    unit,
)
from nndgui.engine.algebra.bases import angle_of, direction
from nndgui.engine.algebra.taylor import Expansion
from nndgui.engine.arrays import perpendicular
from nndgui.picture.diagrams.vectors import kept_in_view

from ..families.function import ELLIPTIC_BOWL, FUNCTIONS, TypedFunction, is_sloping
from ..families.quadratic import EIGEN_COLORS
from ..families.window import Window

ANGLES = np.linspace(0, 360, 121)
ALL_DIRECTIONS = np.array([direction(angle) for angle in ANGLES])
HOME = Window(-1.2, 2, -1.2, 2)
WIDER = {"plane": (-1.5, 3, -1.5, 3)}
"""A view that holds the book's long directions."""
ALONG_P, GRADIENT, POINT = "accent", "rose", "second"
GRADIENT_SHARE = 0.35
"""Of the plot's height. A longer gradient is drawn at this length."""


def sloping(demo: "DirectionalDerivatives") -> bool:
    return is_sloping(demo.local)


class DirectionalDerivatives(Demo[None]):
    direction = Numbers([1, 0], _("direction $𝐩$"), -2, 2, shape=[2], symbol="p", help=_("Its length has no effect."))
    x0 = Numbers([0.5, 0.5], _("point $𝐱$"), -2, 2, shape=[2], symbol="x")
    typed = TypedFunction()
    function = TypedFunction.function.but(ELLIPTIC_BOWL)

    first = ("direction", "x0")
    presets = {
        "Zero slope, Eq. (8.16)": {"direction": [2, -1], VIEW: WIDER},
        "Steepest (Figure 8.2)": {"direction": [1, 2], VIEW: WIDER},
        "P8.3": {"function": FUNCTIONS["P8.3"], "x0": [0, 0], "direction": [0, 1], VIEW: {"plane": (-3, 2, -2.5, 2.5)}},
        "E8.3 ii": {"function": "5*x1^2 - 6*x1*x2 + 5*x2^2 + 4*x1 + 4*x2", "x0": [1, 1], "direction": [-1, 1]},
    }
    challenges = (
        Challenge(
            _("Turn p so that the slope is zero, although the gradient is not."),
            lambda d, r: r["slope"] is not None and abs(r["slope"]) < 0.02 * norm(r["gradient"]),
            {"direction": [2, -1]},
        ),
        Challenge(
            _("Find the direction with the greatest curvature."),
            lambda d, r: r["curvature"] is not None and r["curvature"] > d.local.eigen.values[1] - 0.005,
            {"direction": [0, 1]},
        ),
    )

    @derived
    def local(self) -> Expansion:
        return Expansion(self.typed.formula, self.x0)

    @derived
    def derivatives(self) -> tuple[float, float] | None:
        """The slope and the curvature along p."""
        if not self.direction.any() or not self.local.defined:
            return None
        p = self.direction / np.abs(self.direction).max()
        return float(self.local.slope(p)), float(self.local.curvature(p))

    @property
    def slope(self) -> float:
        return self.derivatives[0] if self.derivatives else math.nan

    def aimed(self, way: Array) -> Changes:
        return {"direction": unit(way) * (norm(self.direction) or 1.0)}

    @action(_("Along ∇F"), enabled=sloping)
    def uphill(self, at: Moment[None]) -> Changes:
        """Turn p along the gradient, where the slope is greatest."""
        return self.aimed(self.local.g)

    @action(_("Against ∇F"), enabled=sloping)
    def downhill(self, at: Moment[None]) -> Changes:
        """Turn p against the gradient, in the direction of steepest descent."""
        return self.aimed(-self.local.g)

    @action(_("Along the contour"), enabled=sloping)
    def level(self, at: Moment[None]) -> Changes:
        """Turn p at right angles to the gradient, where the slope is zero."""
        return self.aimed(-perpendicular(self.local.g))

    def results(self, at: Moment[None]) -> dict[str, Any]:
        slope, curvature = self.derivatives or (None, None)
        return {"f": self.local.f, "gradient": self.local.g, "slope": slope, "curvature": curvature}

    def verdict(self, at: Moment[None]) -> Verdict:
        if not self.local.defined:
            return Verdict(_("$F$ or a derivative is undefined at this point."), "bad")
        if not self.derivatives:
            return Verdict(_("$𝐩$ is zero, so it has no direction."), "warn", _("Drag its tip away from the point."))
        if not sloping(self):
            return Verdict(_("This is a stationary point, so the slope is 0 in every direction."))
        slope, steepest = self.slope, norm(self.local.g)
        if abs(slope) < 1e-3 * steepest:
            text = _("$𝐩$ is along the contour line, so $F$ does not change. The slope is \\bold{{{slope}}}.")
        elif slope > 0.9999 * steepest:
            text = _("$𝐩$ is along the gradient, so $F$ rises fastest. The slope is \\bold{{{slope}}}.")
        elif slope < -0.9999 * steepest:
            text = _("$𝐩$ is against the gradient, so $F$ falls fastest. The slope is \\bold{{{slope}}}.")
        elif slope > 0:
            text = _("$F$ rises along $𝐩$, with slope \\bold{{{slope}}}. Along the gradient the slope is {steepest}.")
        else:
            text = _("$F$ falls along $𝐩$, with slope \\bold{{{slope}}}. Along the gradient the slope is {steepest}.")
        return Verdict(text.format(slope=num(slope), steepest=num(steepest)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("plane", _("Contours"), self.draw_plane),
            Figure("slope", _("Slope"), self.draw_slope),
            Figure("slice", _("Slice along p"), self.draw_slice),
            more=[Figure("curvature", _("Curvature"), self.draw_curvature)],
            share=0.56,
        )

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        local, x, p = self.local, self.x0, self.direction
        title = _("The gradient is at right angles to the contour line")
        plot = stage.plot("plane", title, *HOME.holding(x, x + unit(p)).axes(), equal=True)
        plot.contours(self.typed.formula, levels=self.typed.levels)
        if self.typed.landmarks:
            self.typed.draw_landmarks(plot)
        if sloping(self):
            uphill = unit(local.g)
            plot.contours(self.typed.formula, levels=[local.f], color="muted", width=2, fill="")
            plot.straight(x, perpendicular(uphill), color="muted", width=1.6, dash="dash", name=_("zero slope"))
            plot.right_angle(x, uphill, perpendicular(uphill))
            tip = x + uphill * min(norm(local.g), GRADIENT_SHARE * (plot.top - plot.bottom))
            plot.offer([x, tip], GRADIENT)
            plot.arrow(x, tip, color=GRADIENT, width=3.5, label=_("gradient $∇F$"))
        label = "$𝐩$" if at.asking else _("$𝐩$: slope {slope}").format(slope=num(self.slope, digits=3))
        plot.arrow(x, x + p, color=ALONG_P, width=4.5)
        end = kept_in_view(plot, x, x + p)
        plot.label(end, label, color=ALONG_P, size=1.15, side="above", gap=12)
        plot.background("place and aim", stroke=self.pulled)
        plot.handle("point", x, lambda to: {"x0": to}, color=POINT)
        plot.handle("direction", end, lambda to: {"direction": np.round(to - x, 12)}, shape="diamond", size=13)
        plot.prompt(end, _("Drag the tip"), side="below")

    def pulled(self, stroke: Array) -> Changes:
        """A press places the point, and the drag that follows draws p."""
        way = np.round(stroke[-1] - stroke[0], 12)
        return {"x0": stroke[0]} | ({"direction": way} if way.any() else {})

    def draw_slice(self, stage: Stage, at: Moment[None]) -> None:
        distances = np.linspace(-2, 2, 121)
        heights = self.typed.formula(self.x0 + np.outer(distances, unit(self.direction)))
        up = ("$F$", *span(heights[np.abs(distances) < 1.35], pad=0.25))
        plot = stage.plot("slice", _("$F$ along the direction $𝐩$"), (_("distance from $𝐱$"), -2, 2), up)
        plot.curve(distances, heights, color="ink", width=3, pin=True)
        plot.curve(distances, self.local.f + self.slope * distances, color=ALONG_P, width=3, name=_("tangent"))
        plot.dots((0, self.local.f), color=POINT, size=12)

    def draw_slope(self, stage: Stage, at: Moment[None]) -> None:
        steepest = norm(self.local.g) if self.local.defined else 0.0
        up = Axis(_("slope"), *extent(1.4 * steepest, least=0.1))
        title = _("The slope is greatest along the gradient")
        plot = self.angle_plot(stage, "slope", title, up, self.local.slope(ALL_DIRECTIONS), self.slope)
        if sloping(self):
            angle = angle_of(self.local.g)
            plot.dots((angle, steepest), color=GRADIENT, size=11)
            plot.label((angle, steepest), "$∇F$", color=GRADIENT, size=1.05, side="above")
            level = [((angle + turn) % 360, 0) for turn in (90, 270)]
            plot.dots(level, color="muted", size=9, hollow=True)
            plot.label(level[0], _("along the contour"), color="muted")

    def draw_curvature(self, stage: Stage, at: Moment[None]) -> None:
        curvatures = self.local.curvature(ALL_DIRECTIONS)
        up = Axis(_("curvature"), *span(curvatures, pad=0.4))
        now = self.derivatives[1] if self.derivatives else math.nan
        plot = self.angle_plot(stage, "curvature", _("The curvature lies between the eigenvalues"), up, curvatures, now)
        if not self.local.eigen:
            return
        for i, (value, z, color) in enumerate(zip(*self.local.eigen, EIGEN_COLORS, strict=True)):
            plot.hline(value, color=color, label=f"$λ{sub(i + 1)} = {num(value, digits=3)}$")
            place = plot.offset((plot.left, plot.top), 45 + 85 * i, -14)
            label = _("Along {vector}").format(vector=f"$𝐳{sub(i + 1)}$")
            plot.button(f"along eigenvector {i + 1}", place, label, self.aimed(z), color=color)

    def angle_plot(self, stage: Stage, name: str, title: str, up: Axis, values: Array, now: float) -> Plot:
        """A value for each direction, with a handle that turns p."""

        def turned(point: Array) -> Changes:
            return self.aimed(direction(point[0]))

        marks: dict[float, str] = {angle: f"{angle}°" for angle in range(0, 361, 90)}
        plot = stage.plot(name, title, Axis(_("angle of $𝐩$"), 0, 360, ticks=marks), up)
        plot.curve(ANGLES, values, color=ALONG_P, width=2.8, pin=True)
        plot.background(f"aim in {name}", place=turned, snap=1)
        place = (angle_of(self.direction), now)
        plot.handle(f"angle in {name}", place, turned, label="$𝐩$", shape="diamond", size=13, axis="x", snap=1)
        return plot

    def working(self, at: Moment[None]) -> list[str]:
        local, p = self.local, self.direction
        slope_rule = frac("𝐩ᵀ∇F", "‖𝐩‖")
        if not self.derivatives:
            return [Featured(f"${slope_rule}$"), f"$∇F = {col(local.g)}$"]
        slope, curvature = self.derivatives
        slope_numbers = frac(row(p, digits=3) + answer(col(local.g, digits=3)), num(norm(p)))
        curvature_numbers = frac(answer(num(p @ local.a @ p)), num(p @ p))
        lines = [
            "# " + _("Slope, Eq. (8.12)"),
            f"$∇F = {answer(col(local.g, digits=3))}$",
            Featured(f"${slope_rule} = {slope_numbers} = {answer(num(slope))}$"),
            "# " + _("Curvature, Eq. (8.13)"),
            f"$𝐀 = ∇²F = {answer(mat(local.a, digits=3))}$",
            f"${frac('𝐩ᵀ𝐀𝐩', '‖𝐩‖²')} = {curvature_numbers} = {answer(num(curvature))}$",
        ]
        if sloping(self):
            tangent = f"{terms(zip(local.g, ('x₁', 'x₂'), strict=True))} = {num(local.g @ self.x0)}"
            lines += ["# " + _("Tangent to the contour line"), "$∇FᵀΔ𝐱 = 0$", *([] if at.asking else [f"${tangent}$"])]
        return lines
