"""Scaling.

Off-center, badly scaled inputs saturate a sigmoid layer however well its weights were chosen. Normalizing cures it.

Do: Drag the cloud's center or the two axes of its ellipse. Click one of a layer's dots to see that neuron's histograms
alone, and again to see all.
Book: sequel, p. 4-13
Topics: normalization, standardization, whitening, saturation, batch normalization, preprocessing
Order: 1
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.normalization import covariance, normalized_inputs
from nndgui.engine.signal_flow import forward, histogram, rms, saturated, unit_noise
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, derived
from nndgui.model.notation import col, frac, mat, num
from nndgui.model.parameters import Choice, Integer, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage

from . import _scaling_view as view
from ._layers import OUTPUT_RANGE, SCALED, RandomLayers
from ._scaling_view import BINS, NET_RANGE, Survey, Tally

AT_ONCE = 20_000
"""Up to so many values a layer, all is computed within a frame."""


class Scaling(RandomLayers):
    normalize = Choice("standard", "normalize", ["none", "range", "standard", "whiten"])
    mean = Numbers([8, -4], "input mean", -10, 10, shape=[2], symbol="μ")
    covariance = Numbers([[16, 3], [3, 1]], "input covariance", -100, 100, shape=[2, 2], group="More")
    samples = Integer(2000, "examples", 100, 10_000, limits=(2, 10_000), log=True, group="More")
    hidden = Integer(8, "neurons per layer", 2, 64, limits=(1, 64), group="More")
    points = Numbers([], "own inputs", -10, 10, shape=[(0, 10_000), 2], symbol="p", group="More")
    w1 = Numbers([], "own weights W¹", -2, 2, shape=[(0, 64), 2], group="More")

    first = ("normalize", "batch_norm", "transfer", "init", "scale", "mean")
    presets = {
        "Standardized": {},
        "Raw": {"normalize": "none"},
        "Rescued by batch normalization": {"normalize": "none", "batch_norm": True},
        "Small weights": {"init": "gaussian"},
        "Whitening (P4.3)": {"normalize": "whiten"},
    }
    challenges = (
        Challenge(
            "Move and shrink the cloud until under 5% of the raw copy's first layer is saturated.",
            lambda d, r: d.init == "xavier" and r["saturated_raw"] and r["saturated_raw"][0] < 0.05,
            {"mean": [0, 0], "covariance": [[1, 0], [0, 1]]},
        ),
        Challenge(
            "Good inputs are not enough: with them, saturate half of the last tansig layer.",
            lambda d, r: (
                d.normalize != "none" and d.transfer == "tansig" and r["saturated"] and r["saturated"][3] > 0.5
            ),
            {"init": "gaussian", "scale": 3},
        ),
    )

    def check(self) -> None:
        (a, b), (c, d) = self.covariance
        if not (abs(b - c) <= 1e-9 * abs(b) and a > 0 and b * b < a * d * (1 - 1e-12)):
            raise ValueError("covariance: must be symmetric and positive definite")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Editing one off-diagonal entry changes the other."""
        if np.shape(changes.get("covariance", ())) == (2, 2):
            (a, b), (c, d) = changes["covariance"]
            new = b if b != self.covariance[0, 1] else c
            changes["covariance"] = [[a, new], [new, d]]
        return changes

    def adjust(self) -> dict[str, Adjust]:
        cloud = dict.fromkeys(("mean", "covariance", "samples", "distribution"), Adjust(enabled=not len(self.points)))
        return cloud | {"scale": Adjust(enabled=self.init in SCALED), "hidden": Adjust(enabled=not len(self.w1))}

    @derived
    def noise(self) -> Array:
        return unit_noise(self.distribution, (self.samples, 2), stream(self.seed, "data"))

    @derived
    def inputs(self) -> Array:
        return self.points if len(self.points) else self.mean + self.noise @ np.linalg.cholesky(self.covariance).T

    @derived
    def scaled(self) -> Array:
        return normalized_inputs(self.inputs, self.normalize)

    @derived
    def weights(self) -> list[Array]:
        first = self.w1 if len(self.w1) else self.drawn(0, self.hidden, 2)
        return [first, *(self.drawn(m, len(first), len(first)) for m in (1, 2, 3))]

    def survey(self) -> Iterator[Survey | None]:
        copies: list[list[Tally]] = []
        for p, batch_norm in ((self.scaled, self.batch_norm), (self.inputs, False)):
            copies.append([])
            for _, _, n, a, _ in forward(self.weights, p, self.f, batch_norm):
                yield None
                nets = histogram(n, *NET_RANGE, BINS, by_column=True)
                yield None
                outputs = histogram(a, *OUTPUT_RANGE[self.transfer], BINS, by_column=True)
                copies[-1].append(Tally(nets, outputs, saturated(n, a, self.f), rms(n), rms(a)))
                yield None
        yield Survey(*copies)

    @derived
    def quick_survey(self) -> Survey | None:
        return list(self.survey())[-1] if len(self.inputs) * len(self.weights[0]) <= AT_ONCE else None

    def shown(self, at: Moment[None]) -> Survey | None:
        return self.quick_survey or at.lately(self.survey)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        def by_layer(copy: str, field: str) -> Callable[[], list[float] | None]:
            def values() -> list[float] | None:
                survey = self.quick_survey or at.later(self.survey)
                return [float(np.mean(getattr(layer, field))) for layer in getattr(survey, copy)] if survey else None

            return values

        return {
            "scaled": self.scaled,
            "scaled_mean": lambda: self.scaled.mean(axis=0),
            "scaled_covariance": lambda: covariance(self.scaled),
            "n1": lambda: next(forward(self.weights, self.scaled, self.f, self.batch_norm)).n,
            **{name: by_layer("treated", name) for name in ("n_rms", "a_rms", "saturated")},
            "saturated_raw": by_layer("raw", "saturated"),
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if not (survey := self.shown(at)):
            return Verdict("Passing the examples through the layers…")
        treated, raw = (copy[0].saturated.mean() for copy in survey)
        said = f"\\bold{{{treated:.0%} of the first layer is {self.stuck},}} "
        if self.normalize != "none" or self.batch_norm:
            said += f"against {raw:.0%} with raw inputs."
        else:
            said += "where it can hardly learn." if treated >= 0.2 else "even with raw inputs."
        if survey.treated[-1].n_rms < 0.05:
            return Verdict(f"{said} But the signal fades away.", "warn")
        return Verdict(said, "plain" if self.transfer == "poslin" else "good" if treated < 0.2 else "bad")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        view.draw(self, stage, at)

    def working(self, at: Moment[None]) -> list[str]:
        p, scaled = self.inputs[0], self.scaled[0]
        rules = {
            "range": frac("2(p − p_{min})", "p_{max} − p_{min}") + " − 1",
            "standard": frac("p − μ", "σ"),
            "whiten": "𝚲^{−1/2}𝐁ᵀ(𝐩 − 𝛍)",
        }
        fate = f"becomes ${rules[self.normalize]}$" if self.normalize in rules else "stays as it is"
        lines = [f"Example 1 {fate}:", f"${col(p, 3)} → {col(scaled, 3)}$"]
        lines += [f"Covariance after: ${mat(covariance(self.scaled), 3)}$"]
        if survey := self.shown(at):
            lines += ["# RMS of n in layers 1 to 4", ",  ".join(num(layer.n_rms, 3) for layer in survey.treated)]
        return lines
