"""Marquardt step.

One number, μ, bends the step from the bold Gauss-Newton jump to a short, safe move down the gradient.

Do: Set μ by dragging the arrow's tip or the cursor in the plot of F, and watch the step turn. Drag the start.
Book: p. 12-19
Topics: Levenberg-Marquardt, Gauss-Newton, Jacobian, damping, trust region
Order: 7
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, unit
from nndgui.model.demo import VIEW, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, mat, num, tint
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, span
from nndgui.picture.sketch import pairs

from ._marquardt import MUS, ON_SLIDER, Marquardt
from ._surface import SYMBOLS
from ._surface_view import contour_plot, draw_network_views


class MarquardtStep(Marquardt):
    show_jacobian = Switch(False, "Jacobian", place="stage", help="A row for each example, for all parameters.")

    first = ("mu", "x0")
    presets = {
        "Figure 12.17": {"mu": 0.001},
        "Nearly steepest descent": {"mu": 1},
        "P12.5": {"w1": [[1]], "b1": [0], "w2": [2], "b2": 1, "transfer1": "square", "transfer2": "purelin"}
        | {"x0": [1, 2], "points": [[1], [2]], "targets": [1, 2], "show_jacobian": True}
        | {VIEW: {"contours": (-2, 3, -2, 3)}},
    }
    challenges = (
        Challenge("Find a μ whose step makes the error worse.", lambda d, r: r["f_new"] > r["f"], {"mu": 0.001}),
        Challenge("Take step after step until F is below 0.001.", lambda d, r: r["f"] < 0.001, {"x0": [10, 1.001]}),
    )

    @derived
    def f_new(self) -> float:
        return self.errors.value(self.x0 + self.dx)

    @derived
    def full_jacobian(self) -> Array:
        network = self.errors.network
        return -network.jacobian(network.forward(self.errors.full(self.x0), self.errors.p[:, None]))

    @action("Take this step")
    def take_step(self, at: Moment[None]) -> Changes:
        """Move the start to the arrow's tip."""
        return {"x0": self.x0 + self.dx}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        e, j, f, _, jte, gauss_newton = self.linear
        here = {"f": f, "gradient": 2 * jte, "errors": e, "jacobian": j, "full_jacobian": lambda: self.full_jacobian}
        return here | {"dx": self.dx, "dx_gauss_newton": gauss_newton, "f_new": self.f_new, "accepted": self.accepted}

    @property
    def accepted(self) -> bool:
        return self.f_new < self.linear.f

    def verdict(self, at: Moment[None]) -> Verdict:
        change = f"from {num(self.linear.f)} to {num(self.f_new)}"
        if not self.moves:
            return Verdict("There is next to no step to take: the gradient here is tiny beside μ.")
        angle = np.degrees(np.arccos(np.clip(-unit(self.linear.jte) @ unit(self.dx), -1, 1)))
        step = f"a step {angle:.0f}° off steepest descent" if angle >= 0.5 else "a step along steepest descent"
        if self.accepted:
            return Verdict(f"\\bold{{Accepted:}} {step} lowers $F$ {change}.", "good")
        return Verdict(f"\\bold{{Rejected:}} {step} takes $F$ {change}. Raise μ.", "bad")

    def lay_out(self, stage: Stage) -> None:
        if self.show_jacobian:
            stage.layout(
                "contours near", "table table", widths=(1.05, 1), heights=(1.9 if len(self.errors.p) > 3 else 3.6, 1)
            )
        elif stage.is_wide(2.3):
            rows = ("contours near mu mu", "contours near network response", "numbers numbers network response")
            stage.layout(*rows, widths=(2, 1.8, 1.05, 1.05), heights=(2.3, 1.3, 0.7))
        else:
            rows = ("contours contours near", "numbers numbers numbers", "network response mu")
            stage.layout(*rows, widths=(1.03, 1.07, 2), heights=(3.2, 0.6, 1.7))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        self.lay_out(stage)
        self.draw_steps(contour_plot(stage, self, at))
        self.draw_close_up(stage)
        e, _, _, jtj, jte, _ = self.linear
        if self.show_jacobian:
            j, p = self.full_jacobian, self.errors.p
            columns = ["$p$", "$e$", *(f"${SYMBOLS[name]}$" for name in self.names)]
            title = "The Jacobian: the derivative of each error with respect to each parameter"
            shares = [0.5, 0.8] + [1.0] * j.shape[1]
            stage.table("table", title, columns, len(j), lambda q: [p[q], e[q], *j[q]], shares=shares, digits=3)
            return
        self.draw_mu(stage)
        draw_network_views(stage, self, self.x0, self.x0 + self.dx, "after the step")
        numbers = (f"$𝐉ᵀ𝐉 = {mat(jtj, 3)}$", f"$𝐉ᵀ𝐞 = {col(jte, 3)}$", f"$Δ𝐱 = {tint('accent', col(self.dx, 3))}$")
        strip = stage.canvas("numbers", "", 560, 40, stretch=True)
        for x, room, text in zip((115, 320, 480), (225, 165, 145), numbers, strict=True):
            strip.text((x, 20), text, size=1.15, fit=room)

    def draw_mu(self, stage: Stage) -> None:
        f, after = self.linear.f, self.curve[ON_SLIDER, 2]
        top = span(np.minimum(after, 2 * f), min(self.f_new, 4 * f), 1.3 * f, 0, pad=0.04)[1]
        plot = stage.plot("mu", "$F$ after the step", Axis("$μ$", 1e-6, 1e3, True), ("", 0, top))
        plot.hline(f, "muted", label="$F$ before")
        plot.line(pairs(MUS[ON_SLIDER], after), "bad", 2.2, pin=True)
        plot.line(pairs(MUS[ON_SLIDER], np.where(after < f, after, np.nan)), "good", 2.6)
        mu = min(max(self.mu, 1e-6), 1e3)
        plot.probe("μ", mu, lambda mu: {"mu": mu}, "accent")
        plot.dots((mu, min(self.f_new, top)), "accent", 10, shape="circle" if self.f_new <= top else "triangle")
        plot.background("choose μ", place=lambda point: {"mu": point[0]})

    def working(self, at: Moment[None]) -> list[str]:
        _, _, f, jtj, jte, gauss_newton = self.linear
        return [
            "$Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{−1}𝐉ᵀ𝐞$",
            f"$𝐉ᵀ𝐉 + μ𝐈 = {mat(jtj + self.mu * np.eye(2), 3)}$",
            f"$𝐉ᵀ𝐞 = {col(jte)}$",
            f"$Δ𝐱 = {col(self.dx)}$",
            f"$F$: ${num(f)} → {num(self.f_new)}$",
            f"Gauss-Newton: $−𝐉^+𝐞 = {col(gauss_newton)}$",
        ]
