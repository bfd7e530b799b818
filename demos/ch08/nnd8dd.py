"""Directional derivatives.

The slope depends on the direction: it is greatest along the gradient and zero along the contour.

Do: Press anywhere in the contours to place the point, and pull to aim p. Then drag the point, the arrow's tip or the
marker on an angle plot.
Book: p. 8-6
Topics: gradient, slope, curvature, second derivative, Hessian, eigenvectors, contour
Order: 3
"""

import math
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, perpendicular, unit
from nndgui.engine.bases import angle_of, direction
from nndgui.engine.taylor import Expansion
from nndgui.model.demo import VIEW, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, frac, mat, num, row, sub
from nndgui.model.parameters import Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, sign_color, span
from nndgui.picture.vectors import kept_in_view

from ._function import FUNCTIONS, FunctionDemo, draw_gradient
from ._quadratic import EIGEN_COLORS

ANGLES = np.linspace(0, 360, 121)
ROUND = np.array([direction(angle) for angle in ANGLES])
WIDER = {"plane": (-1.5, 3, -1.5, 3)}
"""A view that holds the book's long directions."""


def sloping(demo: "DirectionalDerivatives") -> bool:
    return demo.local.defined and norm(demo.local.g) > 1e-9


class DirectionalDerivatives(FunctionDemo[None]):
    direction = Numbers([1, 0], "direction p", -2, 2, shape=[2], help="Its length does not matter.")
    x0 = Numbers([0.5, 0.5], "point x", -2, 2, shape=[2])
    function = FunctionDemo.function.but(FUNCTIONS["Eq. (8.14)"])

    presets = {
        "Zero slope, Eq. (8.16)": {"direction": [2, -1], VIEW: WIDER},
        "Steepest (Figure 8.2)": {"direction": [1, 2], VIEW: WIDER},
        "P8.3": {"function": FUNCTIONS["P8.3"], "x0": [0, 0], "direction": [0, 1]},
        "E8.3 ii": {"function": "5*x1^2 - 6*x1*x2 + 5*x2^2 + 4*x1 + 4*x2", "x0": [1, 1], "direction": [-1, 1]},
    }
    challenges = (
        Challenge(
            "Aim p so that the slope is zero although the gradient is not.",
            lambda d, r: r["slope"] is not None and abs(r["slope"]) < 0.02 * norm(r["gradient"]),
            {"direction": [2, -1]},
        ),
        Challenge(
            "Find the direction of greatest curvature.",
            lambda d, r: r["curvature"] is not None and r["curvature"] > d.local.eigen.values[1] - 0.005,
            {"direction": [0, 1]},
        ),
    )

    @derived
    def local(self) -> Expansion:
        return Expansion(self.formula, self.x0)

    def aimed(self, way: Array) -> Changes:
        return {"direction": unit(way) * (norm(self.direction) or 1.0)}

    @action("Along ∇F", enabled=sloping)
    def uphill(self, at: Moment[None]) -> Changes:
        """Aim p along the gradient, where the slope is greatest."""
        return self.aimed(self.local.g)

    @action("Against ∇F", enabled=sloping)
    def downhill(self, at: Moment[None]) -> Changes:
        """Aim p against the gradient: the direction of steepest descent."""
        return self.aimed(-self.local.g)

    @action("Along the contour", enabled=sloping)
    def level(self, at: Moment[None]) -> Changes:
        """Aim p at right angles to the gradient, where the slope is zero."""
        return self.aimed(-perpendicular(self.local.g))

    @action("Along z₁", enabled=lambda demo: demo.local.defined)
    def flattest(self, at: Moment[None]) -> Changes:
        """Aim p along the Hessian's first eigenvector, where the curvature is least."""
        return self.aimed(self.local.eigen.vectors[0]) if self.local.eigen else {}

    @action("Along z₂", enabled=lambda demo: demo.local.defined)
    def sharpest(self, at: Moment[None]) -> Changes:
        """Aim p along the Hessian's second eigenvector, where the curvature is greatest."""
        return self.aimed(self.local.eigen.vectors[1]) if self.local.eigen else {}

    @derived
    def derivatives(self) -> tuple[float, float] | None:
        """The slope and the curvature along p."""
        if not self.direction.any() or not self.local.defined:
            return None
        p = self.direction / np.abs(self.direction).max()
        return float(self.local.slope(p)), float(self.local.curvature(p))

    def results(self, at: Moment[None]) -> dict[str, Any]:
        slope, curvature = self.derivatives or (None, None)
        return {"f": self.local.f, "gradient": self.local.g, "slope": slope, "curvature": curvature}

    def verdict(self, at: Moment[None]) -> Verdict:
        if not self.local.defined:
            return Verdict("$F$ or a derivative is undefined at this point.", "bad")
        if not self.derivatives:
            return Verdict("$𝐩 = 0$ points nowhere. Pull the arrow out of the point.", "warn")
        if not sloping(self):
            return Verdict("This is a stationary point: the slope is 0 in every direction.")
        slope, most = self.derivatives[0], norm(self.local.g)
        if abs(slope) < 1e-3 * most:
            return Verdict(
                f"$𝐩$ runs along the contour, so the slope is \\bold{{{'all but ' * (abs(slope) > 1e-9)}0}}.", "good"
            )
        way = "uphill" if slope > 0 else "downhill"
        if abs(slope) > 0.9999 * most:
            return Verdict(f"This is the steepest way {way}: the slope is \\bold{{{num(slope)}}}.", "good")
        return Verdict(
            f"Along $𝐩$, $F$ goes {way} with slope \\bold{{{num(slope)}}}. The steepest slope here is {num(most)}."
        )

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        rows = "plane slice", "plane slope", "plane curvature", "gauge curvature"
        stage.layout(*rows, widths=(1.25, 1), heights=(1.25, 1, 0.5, 0.62))
        local, x, p = self.local, self.x0, self.direction
        slope, curvature = self.derivatives or (math.nan, math.nan)
        most = norm(local.g) if local.defined else 0.0

        plot = stage.plot("plane", "", ("$x₁$", -2, 2), ("$x₂$", -2, 2), equal=True)
        plot.contours(self.formula, self.levels)
        self.draw_landmarks(plot)
        if sloping(self):
            plot.contours(self.formula, [local.f], "muted", 1.6, fill="")
            plot.straight(x, perpendicular(local.g), "muted", 1.4, dash="dash")
            plot.right_angle(x, unit(local.g), perpendicular(unit(local.g)))
        plot.arrow(x, x + p, "accent", 4, label=f"$𝐩$: slope {num(slope, 3)}")
        draw_gradient(plot, local, 0.28)
        plot.background("place and aim", stroke=self.pulled)
        plot.handle("point", x, lambda to: {"x0": to}, "second")
        plot.handle(
            "direction",
            kept_in_view(plot, x, x + p),
            lambda to: {"direction": np.round(to - x, 12)},
            shape="diamond",
            size=12,
        )

        distance = np.linspace(-2, 2, 121)
        heights = self.formula(x + np.outer(distance, unit(p)))
        cut = stage.plot("slice", "", ("distance along $𝐩$", -2, 2), ("$F$", *span(heights[20:-20], pad=0.25)))
        cut.curve(distance, heights, "ink", 3, name="$F$", pin=True)
        cut.curve(distance, local.f + slope * distance, "accent", 2, name="tangent")
        parabola = local.f + slope * distance + curvature * distance**2 / 2
        cut.curve(distance, parabola, "paint_orange", 2.2, dash="dash", name="parabola")
        cut.dots((0, local.f), "second", 10)

        turn = self.angle_plot(stage, "slope", "", local.slope(ROUND), slope, extent(1.5 * most, least=0.1), "accent")
        for sign, text in ((1, "‖∇F‖"), (-1, "−‖∇F‖")):
            turn.hline(sign * most, "rose", label=f"${text}$")
        bends = local.curvature(ROUND)
        turn = self.angle_plot(stage, "curvature", "angle of $𝐩$", bends, curvature, span(bends, pad=0.4), "second")
        for i, value in enumerate(local.eigen.values if local.eigen else ()):
            turn.hline(value, EIGEN_COLORS[i], label=f"$λ{sub(i + 1)} = {num(value, 3)}$")

        marks = {-1.0: num(-most, 3), 0: "0", 1: num(most, 3)}
        gauge = stage.plot("gauge", "Slope along $𝐩$", Axis("", -1.1, 1.1, ticks=marks), Axis(ticks={}))
        gauge.text((-1, 0.76), "steepest down", "muted", side="right")
        gauge.text((1, 0.76), "steepest up", "muted", side="left")
        share = slope / most if most else 0
        gauge.boxes((0, 0.08), (share, 0.44), sign_color(slope), 0.5)
        gauge.line([(share, 0), (share, 0.52)], "ink", 3)

    def pulled(self, stroke: Array) -> Changes:
        way = np.round(stroke[-1] - stroke[0], 12)
        return {"x0": stroke[0]} | ({"direction": way} if way.any() else {})

    def angle_plot(
        self, stage: Stage, name: str, label: str, values: Array, now: float, limits: tuple[float, float], color: str
    ) -> Plot:
        def turned(point: Array) -> Changes:
            return self.aimed(direction(point[0]))

        marks: dict[float, str] = {angle: f"{angle}°" for angle in range(0, 361, 90)}
        plot = stage.plot(name, "", Axis(label, 0, 360, ticks=marks), (name, *limits))
        plot.curve(ANGLES, values, color, 2.2, pin=True)
        plot.background(f"aim in {name}", place=turned, snap=1)
        plot.handle(f"angle in {name}", (angle_of(self.direction), now), turned, color, size=13, axis="x", snap=1)
        return plot

    def working(self, at: Moment[None]) -> list[str]:
        local, p = self.local, self.direction
        lines = [f"$F = {num(local.f)}$,  $∇F = {col(local.g)}$"]
        if self.derivatives:
            slope, curvature = self.derivatives
            lines += [
                "# Slope, Eq. (8.12)",
                f"${frac('𝐩ᵀ∇F', '‖𝐩‖')} = {frac(row(p, 3) + col(local.g, 3), num(norm(p)))} = {num(slope)}$",
                "# Curvature, Eq. (8.13)",
                f"$𝐀 = {mat(local.a, 3)}$",
                f"${frac('𝐩ᵀ𝐀𝐩', '‖𝐩‖²')} = {frac(num(p @ local.a @ p), num(p @ p))} = {num(curvature)}$",
            ]
        return lines
