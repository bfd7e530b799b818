"""Linear least squares.

The hills stay fixed, and one set of linear equations gives their heights. They must overlap to give a smooth fit.

Do: In the lower plot, drag a diamond to change the width of the hills, or drag a peak to move one hill.
Book: p. 17-18
Topics: RBF, normal equations, ridge regression, overlap, pseudoinverse
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Switch,
    Verdict,
    _,
    answer,
    derived,
    frac,
    mat,
    norm,
    num,
    pairs,
    sentences,
    span,
    tup,
)
from nndgui.engine.algebra.least_squares import with_ones
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.radial_basis import HALF_HEIGHT, Radial, largest_gap, lowe_bias, solved

from ..families.samples import FAR, Examples, draw_editable_targets
from ._fitted import Fitted, SineWave
from ._matrix_view import draw_normal_equations, draw_regressors
from ._neurons import counted
from ._normal_equations import draw_error_contours, error_line, is_small, product_lines, without_noise
from ._response_view import (
    bias_for,
    colors_of,
    draw_errors,
    draw_hills,
    draw_response,
    draw_terms,
    hills_axis,
    input_axis,
    response_plot,
    shoulders,
)

TEST_INPUTS = np.linspace(-2, 2, 201)[:, None]
FIGURE = {"samples": 6, "frequency": 0.125, "phase": 0, "bias_rule": "manual"}
NOISY = {"hidden": 9, "frequency": 0.25, "noise": 0.5, "seed": 3, "bias_rule": "overlap"}


class LinearLeastSquares(Fitted[None]):
    hidden = Integer(5, _("hills $S¹$"), 2, 12, limits=(1, 30))
    bias_rule = Choice(
        "lowe", _("bias rule"), {"overlap": _("hills cross at 0.5"), "lowe": _("Eq. (17.9)"), "manual": _("by hand")}
    )
    bias = Number(
        1,
        _("bias $b¹$ by hand"),
        0.1,
        10,
        log=True,
        limits=(0, 1000),
        help=_("Setting it changes the bias rule to “by hand”."),
    )
    rho = Number(0, _("penalty $ρ$"), 0.001, 20, log=True)
    first_center = Number(
        -2, _("first center"), -2, 2, limits=FAR, group="More", help=_("It shifts all hills together.")
    )
    w1 = Numbers([], _("your own centers $𝐖¹$"), -4, 4, shape=[(0, 30), 1], limits=FAR, group="More")
    output_bias = Switch(True, _("output bias $b²$"), group="More")
    transfer = Choice("radbas", _("transfer function $f¹$"), ["radbas", "purelin"], group="More")
    view = Choice("u", _("matrices"), {"u": _("Matrix U"), "equations": _("Normal equations")}, place="stage")
    wave = SineWave()

    first = ("hidden", "bias_rule", "bias")
    needs = (
        Needs("bias", "bias_rule", "manual", implied=True),
        Needs("first_center", "w1", EMPTY, implied=True),
        Needs("hidden", "w1", EMPTY, unless=lambda demo: demo.hidden == len(demo.w1), implied=True),
    )
    presets = {
        "Figure 17.7": FIGURE | {"hidden": 3, "bias": 0.5, "view": "equations"},
        "Figure 17.8": FIGURE | {"hidden": 6, "bias": 8},
        "Fitting noise": NOISY,
        "Exercise E17.3": {
            "hidden": 2,
            "w1": [[-1], [1]],
            "bias_rule": "manual",
            "bias": 0.5,
            "output_bias": False,
            "points": [[1], [0], [-1]],
            "targets": [-1, 0, 1],
            "show_truth": False,
        },
    }
    challenges = (
        Challenge(
            _("Make the curve pass through every point, but stay far from the true function between them."),
            lambda d, r: d.show_truth and r["sse"] < 1e-6 and r["test_error"] > 0.1,
            {"hidden": 10, "bias_rule": "manual", "bias": 10},
        ),
        Challenge(
            _("Choose “Fitting noise”. Use ρ to bring the test error below 0.13."),
            lambda d, r: d.noise >= 0.5 and d.rho > 0 and r["test_error"] < 0.13,
            NOISY | {"rho": 0.2},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        grid: dict[str, Any] = {"w1": []} if changes.keys() & {"hidden", "first_center"} else {}
        return super().follow(grid | counted(changes))

    def generate(self) -> Examples:
        return self.wave.generate()

    def adjust(self) -> dict[str, Adjust]:
        mark = (
            (HALF_HEIGHT * 2 / self.gap, _("cross at 0.5"))
            if self.bias_rule == "manual"
            else (self.net.b1[0], _("in use"))
        )
        return {"bias": Adjust(marks=(mark,))}

    @derived
    def centers(self) -> Array:
        return self.w1 if len(self.w1) else self.first_center + np.linspace(0, 4, self.hidden)[:, None]

    @derived
    def gap(self) -> float:
        return largest_gap(self.centers)

    @derived
    def net(self) -> Radial:
        by_rule = 2 * HALF_HEIGHT / self.gap if self.bias_rule == "overlap" else lowe_bias(self.centers)
        bias = self.bias if self.bias_rule == "manual" else by_rule
        return solved(self.centers, bias, *self.data, self.rho, self.output_bias, self.transfer)

    @derived
    def u(self) -> Array:
        a1 = self.net.a1(self.data.p)
        return with_ones(a1) if self.output_bias else a1

    @property
    def x(self) -> Array:
        """The weights of layer 2, and its bias if it has one."""
        return np.append(self.net.w2, self.net.b2)[: self.u.shape[1]]

    @derived
    def test_error(self) -> float:
        return self.net.sse(TEST_INPUTS, self.wave.truth(TEST_INPUTS)) / len(TEST_INPUTS)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        u = self.u
        return self.fit_results(self.net) | {
            "u": u,
            "utu": u.T @ u,
            "utt": self.data.t @ u,
            "test_error": self.test_error,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        sse, is_tested = self.net.sse(*self.data), self.source.show_truth
        said = _("The sum of squared errors is {sse}.").format(sse=num(sse, digits=3))
        if is_tested:
            said = _("The sum of squared errors is {sse}, and the test error is {test}.")
            said = said.format(sse=num(sse, digits=2), test=num(self.test_error, digits=2))
        is_ambiguous = not self.rho and np.linalg.matrix_rank(self.u) < self.u.shape[1]
        if is_ambiguous:
            said = sentences(said, _("Many solutions exist; this is the smallest."))
        if self.transfer == "radbas" and len(self.centers) > 1 and self.net.b1[0] * self.gap > 3.5:
            return Verdict(sentences(_("The hills overlap too little."), said), "warn")
        if is_tested and self.test_error < 0.01:
            return Verdict(sentences(_("The fit is good."), said), "good")
        if (
            is_tested
            and not self.source.is_own
            and 3 * sse / self.wave.samples < self.test_error < 10 * self.wave.noise**2
        ):
            return Verdict(sentences(_("The network fits the noise."), said), "warn")
        if sse < 1e-12:
            said = sentences(_("The curve passes through every point."), said)
        return Verdict(said, "warn" if is_ambiguous else "plain")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        fit = Figure("fit", _("The fit and its hills"), self.draw_fit)
        matrix = Figure("u", _("The matrix U"), self.draw_matrix)
        equations = Figure("equations", _("The normal equations"), self.draw_equations)
        contours = [Figure("contours", _("Contours of the error"), self.draw_contours)] if len(self.x) == 2 else []
        if self.view == "u":
            stage.show(fit, matrix, more=[equations, *contours], share=0.7)
        else:
            stage.show(fit, equations, more=[matrix, *contours], share=0.56)

    def draw_contours(self, stage: Stage, at: Moment[None]) -> None:
        draw_error_contours(stage, self.u, self.data.t, self.rho, self.x, hidden=at.asking)

    def draw_matrix(self, stage: Stage, at: Moment[None]) -> None:
        draw_regressors(stage, _("$𝐔$: each hill at each point"), self.u, colors_of(self.net))

    def draw_equations(self, stage: Stage, at: Moment[None]) -> None:
        draw_normal_equations(stage, self.u, self.data.t, self.rho, None if at.asking else self.x)

    def draw_fit(self, stage: Stage, at: Moment[None]) -> None:
        net, data = self.net, self.data
        stage.layout("response", "hills", heights=(2.3, 1))
        plot = response_plot(
            stage, "response", _("Layer 2 scales each hill and adds them"), input_axis(data, net.w1), data
        )
        self.source.draw_truth(plot, self.wave.truth)
        draw_editable_targets(plot, data)
        if not at.asking:
            plot.hline(net.b2, color="muted", dash="dot", label="$b²$")
            draw_terms(plot, net, base=net.b2)
            draw_errors(plot, net, data)
            draw_response(plot, net)
        across = Axis("", plot.left, plot.right, ticks={})
        title = _("Layer 1 is fixed, with $b¹$ = {bias}").format(bias=num(net.b1[0], digits=3))
        ends = np.array([[plot.left], [plot.right]])
        up = hills_axis() if self.transfer == "radbas" else Axis("$a¹$", *span(net.a1(ends), least=(-0.2, 1.2)))
        strip = stage.plot("hills", title, across, up)
        draw_hills(strip, net)
        self.draw_grips(strip)

    def draw_grips(self, strip: Plot) -> None:
        net, colors = self.net, colors_of(self.net)
        centers = net.w1[:, 0]

        def shifted(to: Array) -> Changes:
            way = to[0] - centers.mean()
            return {"w1": np.round(net.w1 + way, 3)} if len(self.w1) else {"first_center": round(centers[0] + way, 3)}

        def widened(i: int, to: Array) -> Changes:
            return {"bias": bias_for(to[0] - centers[i])}

        def moved(i: int, to: Array) -> Changes:
            return {"w1": replaced(net.w1, i, to[0])}

        strip.line(pairs([centers.min(), centers.max()], 0), color="muted", width=3, alpha=0.5)
        strip.handle("grid", (centers.mean(), 0), shifted, color="muted", shape="triangle", size=12, axis="x")
        if self.transfer != "radbas":
            strip.handles("center", pairs(centers, 0), moved, color=colors, size=12, axis="x")
            return
        strip.handles("shoulder", pairs(shoulders(net), 0.5), widened, color=colors, shape="diamond", size=11, axis="x")
        strip.prompt((shoulders(net)[0], 0.5), _("Drag to widen"), side="right")
        strip.handles("center", pairs(centers, 1), moved, color=colors, size=12, axis="x")

    def working(self, at: Moment[None]) -> list[str]:
        net, gap = self.net, num(self.gap)
        bias = num(net.b1[0])
        rules = {
            "overlap": frac("2\\sqrt{ln 2}", "d_{max}") + f" = {frac(num(2 * HALF_HEIGHT), gap)}",
            "lowe": frac("\\sqrt{S¹}", "d_{max}") + f" = {frac(num(len(net.w1) ** 0.5), gap)}",
        }
        if self.bias_rule in rules:
            lines = [
                _("{gap} is the largest gap between centers.").format(gap="$d_{max}$"),
                f"$b¹ = {rules[self.bias_rule]} = {bias}$",
            ]
        else:
            lines = [f"$b¹ = {bias}$"]
        if is_small(self.u):
            lines += [f"$𝐔 = {mat(self.u)}$", *product_lines(self.u, self.data.t)]
        output_bias = [f"$b² = {answer(num(without_noise(net.b2, norm(self.x))))}$"] if self.output_bias else []
        return [
            *lines,
            Featured(f"$𝐱 = [𝐔ᵀ𝐔 + ρ𝐈]⁻¹𝐔ᵀ𝐭$,  $ρ = {num(self.rho)}$"),
            Featured(f"$𝐖² = {answer(tup(without_noise(net.w2, norm(self.x)), digits=3))}$"),
            *output_bias,
            error_line(self.data.t, net.a2(self.data.p)),
        ]
