"""Marquardt step.

A small μ gives the long Gauss-Newton step. A large μ gives a short, safe step in the direction of steepest descent.

Do: Drag the tip of the thick arrow to change μ. Drag the start.
Book: p. 12-19
Topics: Levenberg-Marquardt, Gauss-Newton, Jacobian, damping, trust region
Order: 7
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    VIEW,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Moment,
    Stage,
    Switch,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    mat,
    num,
    sub,
    tup,
)

from ._marquardt import Damping
from ._on_surface import OnSurface
from ._surface import BY_HAND, SYMBOLS, NetworkSurface
from ._surface_view import network_figures, start_handle

P12_5: dict[str, Any] = {"w1": [[1]], "b1": [0], "w2": [2], "b2": 1, "transfer1": "square", "transfer2": "purelin"}


class MarquardtStep(OnSurface[None]):
    damping = Damping()
    ground = NetworkSurface()
    show_jacobian = Switch(False, _("Jacobian"), place="stage", help=_("Show a row of derivatives for each example."))

    first = ("mu", "x0")
    presets = {
        "Figure 12.17": {"mu": 0.001},
        "Nearly steepest descent": {"mu": 1},
        "P12.5": P12_5
        | {"x0": [1, 2], "points": [[1], [2]], "targets": [1, 2], "show_jacobian": True}
        | {VIEW: {"contours": (-2, 3, -2, 3)}},
    }
    challenges = (
        Challenge(_("Find a μ whose step raises the error."), lambda d, r: r["f_new"] > r["f"], {"mu": 0.001}),
        Challenge(_("Take steps until the error is below 0.001."), lambda d, r: r["f"] < 0.001, {"x0": [10, 1.001]}),
    )

    @derived
    def full_jacobian(self) -> Array:
        errors = self.ground.errors
        return -errors.network.jacobian(errors.network.forward(errors.full(self.ground.x0), errors.p[:, None]))

    @action(_("Take this step"))
    def take_step(self, at: Moment[None]) -> Changes:
        """Move the start to the tip of the arrow."""
        return {"x0": self.ground.x0 + self.damping.dx}

    @property
    def accepted(self) -> bool:
        return self.damping.f_new < self.damping.linear.f

    def results(self, at: Moment[None]) -> dict[str, Any]:
        linear = self.damping.linear
        return {
            "f": linear.f,
            "gradient": 2 * linear.jte,
            "errors": linear.e,
            "jacobian": linear.j,
            "full_jacobian": lambda: self.full_jacobian,
            "dx": self.damping.dx,
            "dx_gauss_newton": linear.gauss_newton,
            "f_new": self.damping.f_new,
            "accepted": self.accepted,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if not self.damping.moves:
            return Verdict(_("The step is almost zero, because the gradient is very small compared with $μ$."))
        values = {"old": num(self.damping.linear.f), "new": num(self.damping.f_new)}
        if self.accepted:
            text = _("This step is \\bold{{accepted}}, because it lowers the error from {old} to {new}.")
            return Verdict(text.format(**values), "good")
        text = _(
            "This step is \\bold{{rejected}}, because it raises the error from {old} to {new}. $μ$ must be larger."
        )
        return Verdict(text.format(**values), "bad")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        table = [Figure("table", _("Jacobian"), self.draw_jacobian, weight=0.6)]
        helpers, hidden = (table, []) if self.show_jacobian else ([], table)
        stage.show(
            Figure("contours", _("Steps"), self.draw_contours),
            Figure("mu", _("Error against μ"), lambda stage, at: self.damping.draw_errors(stage)),
            *helpers,
            more=[
                Figure("near", _("Directions"), lambda stage, at: self.damping.draw_close_up(stage)),
                *hidden,
                *network_figures(self.ground, self.ground.x0),
            ],
            share=0.5 if self.show_jacobian else 0.6,
        )

    def draw_contours(self, stage: Stage, at: Moment[None]) -> None:
        title = _("A larger $μ$ makes the step shorter, and turns it")
        plot = self.contour_plot(stage, at, title, self.damping.window)
        self.damping.draw_steps(plot)
        start_handle(plot, self.ground, prompt=False)

    def draw_jacobian(self, stage: Stage, at: Moment[None]) -> None:
        j, p, e = self.full_jacobian, self.ground.errors.p, self.damping.linear.e
        unknown = ["?"] * (1 + j.shape[1])
        stage.table(
            "table",
            _("The derivative of each error with respect to each parameter"),
            ["$p$", "$e$", *(f"${SYMBOLS[name]}$" for name in self.ground.names)],
            len(j),
            lambda q: [p[q], *(unknown if at.asking else [e[q], *j[q]])],
            shares=[0.5, 0.8, *np.ones(j.shape[1])],
            digits=3,
        )

    def jacobian_lines(self) -> list[str]:
        """Eqs. (12.43) to (12.47): each example goes forward and back, and gives one row."""
        errors = self.ground.errors
        first, second = layers = errors.network.forward(errors.full(self.ground.x0), errors.p[:, None])
        s1, s2 = errors.network.sensitivities(layers, -np.ones_like(second.a))
        lines = [
            "$\\tilde{s}² = −\\dot{f}²(n²)$,  $\\tilde{𝐬}¹ = \\dot{𝐅}¹(𝐧¹)(𝐖²)ᵀ\\tilde{s}²$",
            "$𝐉_q = [(\\tilde{𝐬}¹)ᵀp,  (\\tilde{𝐬}¹)ᵀ,  \\tilde{s}²(𝐚¹)ᵀ,  \\tilde{s}²]$",
        ]
        for q, e in enumerate(self.damping.linear.e):
            lines += [
                "# " + _("Example {q}, with p = {p}").format(q=q + 1, p=num(errors.p[q])),
                f"$𝐚¹ = {answer(col(first.a[q]))}$,  $a² = {answer(num(second.a[q, 0]))}$,  $e = {answer(num(e))}$",
                f"$\\tilde{{s}}² = {answer(num(s2[q, 0]))}$,  $\\tilde{{𝐬}}¹ = {answer(col(s1[q]))}$",
                f"$𝐉{sub(q + 1)}$ = {answer(tup(self.full_jacobian[q]))}",
            ]
        return [*lines, "# " + _("The step for the two trained parameters")]

    def working(self, at: Moment[None]) -> list[str]:
        damping, linear = self.damping, self.damping.linear
        jtj, jte, jacobian = mat(linear.jtj), col(linear.jte), []
        if self.show_jacobian and len(linear.e) <= BY_HAND:
            jtj, jte, jacobian = answer(jtj), answer(jte), self.jacobian_lines()
        return [
            *jacobian,
            Featured(f"$Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{{−1}}𝐉ᵀ𝐞 = {answer(col(damping.dx))}$"),
            f"$𝐉ᵀ𝐉 = {jtj}$",
            f"$𝐉ᵀ𝐞 = {jte}$",
            f"$F: {num(linear.f)} → {answer(num(damping.f_new))}$",
            "# " + _("Gauss-Newton, with μ = 0"),
            f"$Δ𝐱 = {answer(col(linear.gauss_newton))}$",
        ]
