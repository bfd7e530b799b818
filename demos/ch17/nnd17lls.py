"""Linear least squares.

With the hills fixed, one linear solve trains the network. Their overlap decides how well it fills the gaps.

Do: In the strip, drag a center, a shoulder, or the whole grid by the triangle. Drag, add or right-click points above.
Book: p. 17-18
Topics: RBF, normal equations, ridge regression, overlap, pseudoinverse
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.least_squares import with_ones
from nndgui.engine.radial import HALF_HEIGHT, Radial, solved
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, derived
from nndgui.model.notation import frac, num, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.sketch import pairs

from ..ch13._data import FAR
from ._matrix_view import draw_normal_equations, draw_regressors
from ._radial import SineFit, counted
from ._response_view import bias_for, colors_of, draw_errors, draw_response, response_plot, shoulders, strip_plot

TEST_INPUTS = np.linspace(-2, 2, 201)[:, None]
FIGURE = {"samples": 6, "frequency": 0.125, "phase": 0, "bias_rule": "manual"}
NOISY = {"hidden": 9, "frequency": 0.25, "noise": 0.5, "seed": 3}


class LinearLeastSquares(SineFit[None]):
    hidden = Integer(5, "hills S¹", 2, 12, limits=(1, 30))
    bias_rule = Choice(
        "overlap", "bias rule", {"overlap": "cross at 0.5", "lowe": "√S / Δ, Eq. (17.9)", "manual": "by hand"}
    )
    bias = Number(
        1, "bias b¹ by hand", 0.1, 10, log=True, limits=(0, 1000), help="Setting it switches the rule to “by hand”."
    )
    rho = Number(0, "penalty ρ", 0.001, 20, log=True)
    first_center = Number(-2, "first center", -2, 2, limits=FAR, group="More", help="Shifts the whole grid.")
    w1 = Numbers([], "own centers w¹", -4, 4, shape=[(0, 30), 1], limits=FAR, group="More")
    output_bias = Switch(True, "output bias b²", group="More")
    view = Choice("u", "matrices", {"u": "Matrix U", "equations": "Normal equations"}, place="stage")

    first = ("hidden", "bias", "rho", "bias_rule")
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
            "Hit every point exactly, yet miss the function badly in between.",
            lambda d, r: d.show_truth and r["sse"] < 1e-6 and r["test_error"] > 0.1,
            {"hidden": 10, "bias_rule": "manual", "bias": 10},
        ),
        Challenge(
            "Choose “Fitting noise”, and bring the test error below 0.13 with ρ.",
            lambda d, r: d.noise >= 0.5 and d.rho > 0 and r["test_error"] < 0.13,
            NOISY | {"rho": 0.2},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        grid: dict[str, Any] = {"w1": []} if changes.keys() & {"hidden", "first_center"} else {}
        return grid | ({"bias_rule": "manual"} if "bias" in changes else {}) | counted(changes)

    def adjust(self) -> dict[str, Adjust]:
        mark = (
            (HALF_HEIGHT * 2 / self.gap, "cross at 0.5") if self.bias_rule == "manual" else (self.net.b1[0], "in use")
        )
        return super().adjust() | {"bias": Adjust(marks=(mark,))}

    @derived
    def centers(self) -> Array:
        return self.w1 if len(self.w1) else self.first_center + np.linspace(0, 4, self.hidden)[:, None]

    @derived
    def gap(self) -> float:
        """Δ, the largest distance between neighboring centers."""
        largest = float(np.diff(np.sort(self.centers[:, 0])).max(initial=0))
        return largest if largest > 1e-12 else 4.0

    @derived
    def net(self) -> Radial:
        top = 2 * HALF_HEIGHT if self.bias_rule == "overlap" else len(self.centers) ** 0.5
        bias = self.bias if self.bias_rule == "manual" else top / self.gap
        return solved(self.centers, bias, *self.data, self.rho, self.output_bias)

    @derived
    def u(self) -> Array:
        a1 = self.net.a1(self.data.p)
        return with_ones(a1) if self.output_bias else a1

    @derived
    def test_error(self) -> float:
        return self.net.sse(TEST_INPUTS, self.truth(TEST_INPUTS)) / len(TEST_INPUTS)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        u = self.u
        return self.fit_results(self.net) | {
            "u": u,
            "utu": u.T @ u,
            "utt": self.data.t @ u,
            "test_error": self.test_error,
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        sse = self.net.sse(*self.data)
        said = f"Squared errors sum to {num(sse, 3)}"
        said += f"; test error {num(self.test_error, 3)}." if self.show_truth else "."
        many = not self.rho and np.linalg.matrix_rank(self.u) < self.u.shape[1]
        said += " Many solutions; this is the smallest." * bool(many)
        if len(self.centers) > 1 and self.net.b1[0] * self.gap > 3.5:
            return Verdict(f"\\bold{{The hills hardly overlap.}} {said}", "warn")
        if self.show_truth and self.test_error < 0.01:
            return Verdict(f"\\bold{{A good fit.}} {said}", "good")
        if self.show_truth and not len(self.points) and 3 * sse / self.samples < self.test_error < 10 * self.noise**2:
            return Verdict(f"\\bold{{It follows the noise.}} {said}", "warn")
        return Verdict(said, "warn" if many else "plain")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        net, data = self.net, self.data
        if self.view == "u":
            stage.layout("response u", "hills u", widths=(1.45, 1), heights=(3.4, 1))
            draw_regressors(stage, self.u, colors_of(net))
        else:
            stage.layout("response", "hills", "equations", heights=(2.6, 0.9, 2.2))
            draw_normal_equations(stage, self.u, data.t, self.rho, np.append(net.w2, net.b2)[: self.u.shape[1]])
        plot = response_plot(stage, data, net.w1)
        strip = strip_plot(stage, plot)
        self.draw_truth(plot)
        self.draw_data(plot)
        draw_response(plot, net, strip)
        draw_errors(plot, net, data)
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

        strip.line(pairs([centers.min(), centers.max()], 0), "muted", 3, alpha=0.5)
        strip.handle("grid", (centers.mean(), 0), shifted, "muted", shape="triangle", size=12, axis="x")
        strip.handles("shoulder", pairs(shoulders(net), 0.5), widened, colors, shape="diamond", size=8, axis="x")
        strip.handles("center", pairs(centers, 1), moved, colors, size=12, axis="x")

    def working(self, at: Moment[None]) -> list[str]:
        net, gap = self.net, num(self.gap)
        rule = {
            "overlap": frac("2\\sqrt{ln 2}", "Δ") + f" = {frac(num(2 * HALF_HEIGHT), gap)} = ",
            "lowe": frac("\\sqrt{S}", "Δ") + f" = {frac(num(len(net.w1) ** 0.5), gap)} = ",
        }
        return [
            f"$b¹ = {rule.get(self.bias_rule, '')}{num(net.b1[0])}$",
            f"$[𝐔ᵀ𝐔 + ρ𝐈]𝐱 = 𝐔ᵀ𝐭$ with $ρ = {num(self.rho)}$",
            f"$𝐰² = {tup(net.w2, 3)}$",
            f"$b² = {num(net.b2)}$",
        ]
