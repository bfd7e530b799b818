"""Regularization.

A penalty on large weights makes the curve smooth. With too little penalty the network fits the noise.

Do: Move the slider for ρ, or click one of the four small pictures. You can also drag the points.
Book: p. 13-10
Topics: generalization, overfitting, weight decay, penalty, effective number of parameters, polynomial
Order: 2
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Axis,
    Challenge,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Stage,
    Status,
    Steps,
    Trace,
    Verdict,
    _,
    answer,
    col,
    derived,
    extent,
    frac,
    history,
    mat,
    num,
    sentences,
    span,
    sub,
    tup,
)
from nndgui.engine.network import Network
from nndgui.engine.optimization.optimizers import Damped, SumOfSquares
from nndgui.engine.supervised.regularization import Smoothed, power_derivatives, smoothed_parameters

from ..families.samples import MU, MU_FACTOR, draw_editable_targets
from ._exits import mark_exits
from ._fit import NOISE_NEEDS_GENERATED_DATA, NoisyFit, ending
from ._ratios_view import Thumbnail, draw_ratios
from ._repeats import Repeats

RATIOS = (0.0, 0.01, 0.25, 1.0)
"""Those of Figure 13.6."""
DERIVATIVES = {"slope": 1, "curvature": 2}
"""Which derivative of the polynomial each penalty squares."""
BY_HAND = 3
"""Up to this order, the working shows the polynomial's equations."""
WEIGHTS = "purple"
WEIGHT_TICKS = {float(np.arcsinh(2 * value)): num(value) for value in (-1000, -100, -10, -1, 0, 1, 10, 100, 1000)}


class Quality(NamedTuple):
    """How well a finished network fits, in a few words and in a sentence."""

    remark: str
    sentence: str


OVERFITTED = Quality(_("fits the noise"), _("The network fits the noise."))
TOO_SMOOTH = Quality(_("too smooth"), _("The curve is too smooth."))
LOCAL = Quality(_("good near data"), _("The fit is good only near the data."))
GOOD = Quality(_("good"), _("The fit is good."))


class Regularization(NoisyFit[Damped]):
    rho = Number(
        0.01, _("ratio $ρ = α/β$"), 1e-4, 1, log=True, help=_("A larger ratio gives large weights a larger penalty.")
    )
    model = Choice("network", _("model"), {"network": _("network"), "polynomial": _("polynomial")})
    order = Integer(4, _("order $k$"), 1, 10, limits=(1, 20))
    penalty = Choice(
        "weights",
        _("penalty on"),
        {"weights": _("the weights"), "slope": _("the first derivative"), "curvature": _("the second derivative")},
        help=_("The squares of the weights are summed, or those of a derivative at the training points."),
    )
    repeats = Repeats()
    mu = MU
    mu_factor = MU_FACTOR

    first = ("rho", "noise", "hidden")
    needs = (
        NOISE_NEEDS_GENERATED_DATA,
        Needs("order penalty", "model", "polynomial", implied=True),
        Needs("hidden init x0", "model", "network"),
    )
    presets = {
        "Figure 13.6, a good fit": {},
        "Figure 13.6, overfit": {"rho": 0},
        "Figure 13.6, too smooth": {"rho": 1},
        "Polynomial through five points (like P13.6)": {
            "model": "polynomial",
            "rho": 0,
            "samples": 5,
            "frequency": 0.25,
            "noise": 0.15,
        },
        "Exercise E13.3": {
            "model": "polynomial",
            "order": 1,
            "points": [[1], [2]],
            "targets": [4, 6],
            "rho": 1,
            "show_truth": False,
        },
    }
    challenges = (
        Challenge(
            _("Make the network pass through every noisy point."),
            lambda d, r: d.noise > 0 and d.model == "network" and r["train_error"] < 1e-4,
            {"rho": 0},
        ),
        Challenge(
            _("Make the network use fewer than three parameters."),
            lambda d, r: d.model == "network" and r["status"] != Status.RUNNING and r["gamma"] < 3,
            {"rho": 1},
        ),
        Challenge(_("Double the noise. Does the best ρ rise or fall?")),
    )

    def adjust(self) -> dict[str, Adjust]:
        unused = ("order", "penalty") if self.model == "network" else ("hidden", "init", "x0")
        return dict.fromkeys(unused, Adjust(visible=False))

    # The polynomial is one linear neuron that is fed the powers of p.

    @derived
    def network(self) -> Network:
        return super().network if self.model == "network" else Network((self.order, 1), ("purelin",))

    def inputs(self, p: Array) -> Array:
        return p if self.model == "network" else p ** np.arange(1, self.order + 1)

    def start(self) -> Array:
        return super().start() if self.model == "network" else np.zeros(self.order + 1)

    def listed(self, x: Array) -> Array:
        """The book writes a polynomial's constant first."""
        return x if self.model == "network" else np.roll(x, 1)

    @property
    def penalizes_weights(self) -> bool:
        return self.model == "network" or self.penalty not in DERIVATIVES

    def powers(self, times: int = 0) -> Array:
        """G, or a derivative of it, with the constant last as among the weights."""
        return power_derivatives(self.data.p[:, 0], np.roll(np.arange(self.order + 1), -1), times)

    @derived
    def derivatives(self) -> Array:
        return self.powers(DERIVATIVES[self.penalty])

    def objective(self, rho: float) -> SumOfSquares:
        return super().objective(rho) if self.penalizes_weights else Smoothed(self.errors, rho, self.derivatives)

    def gamma_at(self, x: Array, rho: float) -> float:
        if self.penalizes_weights:
            return super().gamma_at(x, rho)
        return smoothed_parameters(self.powers(), rho, self.derivatives)

    def penalized_sum(self, x: Array) -> Array:
        """E_W, for one x or for rows of them."""
        return np.square(x if self.penalizes_weights else x @ self.derivatives.T).sum(axis=-1)

    def test_errors(self, seed: int) -> Iterator[tuple[float, ...] | None]:
        """Those of the finished fits with this ρ and with no penalty, for this seed."""
        other, found = self.but(seed=seed), []
        for rho in (self.rho, 0.0):
            for step in other.train(rho):
                x = step.x
                yield None
            found.append(other.test.value(x))
        yield tuple(found)

    def steps(self) -> Steps[Damped]:
        return self.train(self.rho)

    def results(self, at: Moment[Damped]) -> dict[str, Any]:
        x = at.step.x
        return super().results(at) | {"x": self.listed(x), "f": at.step.f, "gamma": lambda: self.gamma_at(x, self.rho)}

    @derived
    def noise_left(self) -> float:
        """The mean squared error of the true function itself on the data."""
        return float(np.mean((self.data.t - self.truth(self.data.p)) ** 2))

    def quality(self, x: Array) -> Quality:
        train, noise = self.errors.value(x) / len(self.data.t), self.noise_left
        if noise > 1e-6 and train < 0.3 * noise:
            return OVERFITTED
        if train > 1.5 * noise + 0.005:
            return TOO_SMOOTH
        return LOCAL if self.test.value(x) > noise + 0.005 else GOOD

    def verdict(self, at: Moment[Damped]) -> Verdict:
        x = at.step.x
        used = _("The number of parameters in use is {gamma} of {n}.")
        used = used.format(gamma=num(self.gamma_at(x, self.rho), digits=3), n=len(x))
        if at.status == Status.RUNNING:
            return Verdict(sentences(_("Training has not finished."), used))
        if not self.source.show_truth:
            return Verdict(sentences(*ending(at), used))
        quality = self.quality(x)
        tested = _("The test error is {error}.").format(error=num(self.test.value(x), digits=2))
        return Verdict(sentences(quality.sentence, tested, used), "good" if quality is GOOD else "warn")

    def draw(self, stage: Stage, at: Moment[Damped]) -> None:
        helpers = [
            Figure("ratios", _("Four values of ρ"), self.draw_thumbnails, weight=2.2),
            Figure("weights", _("The weights"), self.draw_weights),
        ]
        more = [Figure("terms", _("Error and penalty"), self.draw_terms)]
        if repeats := self.repeats.figures(self.test_errors, [f"$ρ$ = {num(self.rho)}", _("no penalty")]):
            helpers, more = repeats, helpers + more
        stage.show(Figure("fit", _("The fit"), self.draw_fit), *helpers, more=more, share=0.56)

    def draw_fit(self, stage: Stage, at: Moment[Damped]) -> None:
        plot = self.fit_plot(stage, "fit", _("The fit with $ρ$ = {rho}").format(rho=num(self.rho)))
        draw_editable_targets(plot, self.data)
        self.draw_range(plot)
        self.draw_network(plot, at.step.x, name=Regularization.model.options[self.model])

    def draw_thumbnails(self, stage: Stage, at: Moment[Damped]) -> None:
        thumbnails = []
        for rho in RATIOS:
            fit = None if at.asking else at.side_result(self.finished_fit, rho, stale=True)
            if fit is None:
                thumbnails.append(Thumbnail(rho))
                continue
            # A stale fit may be that of another network, which cannot be judged.
            can_judge = self.source.show_truth and len(fit.x) == self.network.count
            thumbnails.append(Thumbnail(rho, fit.curve, self.quality(fit.x).remark if can_judge else ""))
        draw_ratios(stage, thumbnails, self.data.rows, np.array(self.extent), self.rho)

    def draw_weights(self, stage: Stage, at: Moment[Damped]) -> None:
        """A network's bars are on a compressed scale that holds still, so that they are seen to shrink."""
        x = self.listed(at.step.x)
        n = len(x)
        if self.model == "network":
            neurons = n // 3
            ticks = {(k + 0.5) * neurons - 0.5: name for k, name in enumerate(("$𝐰¹$", "$𝐛¹$", "$𝐰²$, $b²$"))}
            heights = np.arcsinh(2 * x)
            up = Axis("", *extent(heights, least=4.5), ticks=WEIGHT_TICKS)
        else:
            ticks = {k: f"$x{sub(k)}$" for k in range(0, n, 1 + n // 9)}
            heights, up = x, Axis("", *extent(x, least=2))
        title = _("The penalty keeps the weights small") if self.rho else _("With no penalty the weights stay large")
        if not self.penalizes_weights:
            title = _("The weights of the polynomial")
        plot = stage.plot("weights", title, Axis("", -1, n, ticks=ticks), up)
        plot.bars(np.arange(n), heights, color=WEIGHTS, width=0.8)

    def draw_terms(self, stage: Stage, at: Moment[Damped]) -> None:
        f, penalty = at.series("f"), self.rho * self.penalized_sum(at.series("x"))
        traces = [Trace(f - penalty, color="accent", name=_("error $E_D$"))]
        if self.rho:
            traces += [Trace(penalty, color=WEIGHTS, name=_("penalty $ρE_W$")), Trace(f, color="ink", name="$F$")]
        lo, hi = span(f, f - penalty, penalty[-1], least=(0.01, 100), log=True)
        title = _("Training lowers error plus penalty")
        plot = history(stage, at, "terms", title, traces, log=True, log_steps=True, limits=(max(lo, 1e-4), hi))
        mark_exits(plot, np.arange(1, at.k + 2), (f - penalty)[: at.k + 1], "accent")

    def working(self, at: Moment[Damped]) -> list[str]:
        x = at.step.x
        error, size = answer(num(self.errors.value(x))), answer(num(self.penalized_sum(x)))
        gamma = answer(num(self.gamma_at(x, self.rho)))
        total = Featured(f"$F = E_D + ρE_W = {error} + {num(self.rho)}·{size} = {answer(num(at.step.f))}$")
        if self.model == "network":
            return [
                "$[𝐉ᵀ𝐉 + (ρ + μ)𝐈]Δ𝐱 = −(𝐉ᵀ𝐞 + ρ𝐱)$",
                total,
                _("With the eigenvalues $λᵢ$ of $𝐉ᵀ𝐉$, the number of parameters in use is"),
                f"$γ = \\sum_{{i=1}}^{{n}}{frac('λᵢ', 'λᵢ + ρ')} = {gamma}$",
                *ending(at),
            ]
        return [
            *self.equation_lines(),
            _("At step {k}, $𝐱$ = {x}.").format(k=at.k, x=answer(tup(self.listed(x)))),
            total,
            _("The number of parameters in use is $γ = {gamma}$.").format(gamma=gamma),
            *ending(at),
        ]

    def equation_lines(self) -> list[str]:
        """The equations of P13.6 and E13.1, which the minimum solves."""
        left = "𝐆ᵀ𝐆 + ρ𝐈" if self.penalizes_weights else "𝐆ᵀ𝐆 + ρ𝐃ᵀ𝐃"
        lines = [_("The minimum solves {equation}.").format(equation=f"$[{left}]𝐱 = 𝐆ᵀ𝐭$")]
        lines.append(_("$𝐆$ has a row $[1, p, …, p^k]$ for each point."))
        if not self.penalizes_weights:
            lines.append(_("$𝐃$ has the penalized derivative of each row."))
        if self.order > BY_HAND:
            return lines
        matrix, half_gradient = self.objective(self.rho).normal_equations(self.start())
        return [
            *lines,
            f"${left} = {answer(mat(np.roll(matrix, 1, axis=(0, 1))))}$",
            f"$𝐆ᵀ𝐭 = {answer(col(-self.listed(half_gradient)))}$",
        ]
