"""Scaling.

Large inputs push a sigmoid layer into its flat parts, where it learns slowly. Normalizing the inputs prevents this.

Do: Drag the center of the raw inputs toward zero, and drag the diamonds to shrink the ellipse.
Book: sequel, p. 4-13
Topics: normalization, standardization, whitening, saturation, batch normalization, preprocessing
Order: 1
"""

from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Numbers,
    Stage,
    Verdict,
    _,
    answer,
    col,
    derived,
    frac,
    mat,
    sentences,
    stream,
    tint,
)
from nndgui.engine.deep.normalization import covariance, normalized_inputs
from nndgui.engine.deep.signal_flow import forward, histogram, rms, saturated, unit_noise
from nndgui.model.changes import FIGURES

from ._layers import OUTPUT_RANGE, RandomLayers
from ._scaling_view import BINS, COLORS, NET_RANGE, Survey, Tally, draw_cloud, draw_layers, draw_nets, edit_ellipse

AT_ONCE = 20_000
"""Up to so many values a layer, all is computed within a frame."""
LAYERS = 4
FADED = 0.05
"""A signal with an RMS below this has almost disappeared."""
METHODS = {"none": _("none"), "range": _("range −1…1"), "standard": _("mean 0, variance 1"), "whiten": _("whiten")}


class Scaling(RandomLayers):
    normalize = Choice("standard", _("normalize"), METHODS)
    mean = Numbers([8, -4], _("input mean"), -10, 10, shape=[2], symbol="μ")
    covariance = Numbers([[16, 3], [3, 1]], _("input covariance"), -100, 100, shape=[2, 2], group="More")
    samples = Integer(2000, _("number of examples"), 100, 10_000, limits=(2, 10_000), log=True, group="More")
    hidden = Integer(8, _("neurons per layer"), 2, 64, limits=(1, 64), group="More")
    points = Numbers([], _("your own inputs"), -10, 10, shape=[(0, 10_000), 2], symbol="p", group="More")
    w1 = Numbers([], _("your own weights $𝐖¹$"), -2, 2, shape=[(0, 64), 2], group="More")

    first = ("normalize", "mean", "batch_norm")
    needs = (
        Needs("scale", "init", "uniform", "gaussian"),
        Needs("mean covariance samples distribution", "points", EMPTY),
        Needs("hidden", "w1", EMPTY, unless=lambda demo: demo.hidden == len(demo.w1)),
    )
    presets = {
        "Standardized": {},
        "Raw": {"normalize": "none"},
        "Rescued by batch normalization": {"normalize": "none", "batch_norm": True},
        "Small weights": {"init": "gaussian", FIGURES: ["layers"]},
        "Whitening (P4.3)": {"normalize": "whiten"},
    }
    challenges = (
        Challenge(
            _("Move and shrink the raw inputs until less than 5% of their net inputs are saturated."),
            lambda d, r: d.init == "xavier" and r["saturated_raw"] and r["saturated_raw"][0] < 0.05,
            {"mean": [0, 0], "covariance": [[1, 0], [0, 1]]},
        ),
        Challenge(
            _("Keep the inputs normalized, and choose weights that saturate half of the last tansig layer."),
            lambda d, r: (
                d.normalize != "none" and d.transfer == "tansig" and r["saturated"] and r["saturated"][3] > 0.5
            ),
            {"init": "gaussian", "scale": 3},
        ),
    )

    def check(self) -> None:
        (a, b), (c, d) = self.covariance
        if not (abs(b - c) <= 1e-9 * abs(b) and a > 0 and b * b < a * d * (1 - 1e-12)):
            raise ValueError(_("covariance: must be symmetric and positive definite"))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Editing one off-diagonal entry changes the other."""
        if np.shape(changes.get("covariance", ())) == (2, 2):
            (a, b), (c, d) = changes["covariance"]
            new = b if b != self.covariance[0, 1] else c
            changes["covariance"] = [[a, new], [new, d]]
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return {"hidden": Adjust(enabled=not len(self.w1))}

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
        return [first, *(self.drawn(m, len(first), len(first)) for m in range(1, LAYERS))]

    def tallies(self, p: Array, batch_norm: bool, depth: int) -> Generator[None, None, list[Tally]]:
        tallies = []
        for layer in forward(self.weights[:depth], p, self.f, batch_norm):
            yield None
            nets = histogram(layer.n, *NET_RANGE, BINS, by_column=True)
            yield None
            outputs = histogram(layer.a, *OUTPUT_RANGE[self.transfer], BINS, by_column=True)
            tallies.append(Tally(nets, outputs, saturated(layer.n, layer.a, self.f), rms(layer.n), rms(layer.a)))
            yield None
        return tallies

    def survey(self, depth: int) -> Iterator[Survey | None]:
        """The first `depth` layers, with the chosen normalization and without any."""
        treated = yield from self.tallies(self.scaled, self.batch_norm, depth)
        raw = yield from self.tallies(self.inputs, False, depth)
        yield Survey(treated, raw)

    @property
    def is_small(self) -> bool:
        return len(self.inputs) * len(self.weights[0]) <= AT_ONCE

    @derived
    def first_layer(self) -> Survey | None:
        return list(self.survey(1))[-1]

    @derived
    def all_layers(self) -> Survey | None:
        return list(self.survey(LAYERS))[-1]

    def surveyed(self, at: Moment[None], depth: int, *, stale: bool = True) -> Survey | None:
        """A small network is surveyed at once, and a large one in the background."""
        if self.is_small:
            return self.first_layer if depth == 1 else self.all_layers
        return at.side_result(self.survey, depth, stale=stale)

    @derived
    def fades(self) -> bool:
        """Whether almost no signal reaches the last layer. A few hundred examples are enough to tell."""
        some = self.scaled[:: 1 + len(self.scaled) // 256]
        *_earlier, last = forward(self.weights, some, self.f, self.batch_norm)
        return rms(last.n) < FADED

    def results(self, at: Moment[None]) -> dict[str, Any]:
        def by_layer(copy: str, field: str) -> Callable[[], list[float] | None]:
            def values() -> list[float] | None:
                survey = self.surveyed(at, LAYERS, stale=False)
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
        if not (survey := self.surveyed(at, 1)):
            return Verdict(_("The examples are passing through the layer…"))
        treated, raw = (copy[0].saturated.mean() for copy in survey)
        normalized = self.normalize != "none" or self.batch_norm
        if self.transfer == "poslin":
            said = _("With poslin, {treated} of the first layer's outputs are off. With raw inputs, {raw} are off.")
        elif normalized:
            said = _("With normalization, {treated} of the first layer's outputs are saturated. Without it, {raw} are.")
        else:
            said = _("Without normalization, {raw} of the first layer's outputs are saturated.")
        said = said.format(treated=f"{treated:.0%}", raw=f"{raw:.0%}")
        if self.fades:
            return Verdict(sentences(said, _("But almost no signal reaches layer 4.")), "warn")
        if self.transfer == "poslin":
            return Verdict(said)
        return Verdict(said, "good" if treated < 0.2 else "bad")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("first layer", _("Net inputs of layer 1"), self.draw_first_layer),
            Figure("inputs", _("Inputs"), self.draw_inputs),
            more=[Figure("layers", _("All four layers"), self.draw_all_layers)],
            share=0.58,
        )

    def draw_first_layer(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("raw_nets", "nets")
        survey = self.surveyed(at, 1)
        if self.normalize != "none":
            title = _("Net inputs of layer 1 with normalized inputs")
        elif self.batch_norm:
            title = _("Net inputs of layer 1 with batch normalization")
        else:
            title = _("Net inputs of layer 1 without normalization")
        for name, heading, copy in (
            ("raw_nets", _("Net inputs of layer 1 with raw inputs"), "raw"),
            ("nets", title, "treated"),
        ):
            tally = getattr(survey, copy)[0] if survey else None
            draw_nets(stage, name, tint(COLORS[copy], heading), self, tally, COLORS[copy])

    def draw_inputs(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("before", "after")
        raw_ranges = (-4.0, 18.0), (-7.0, 3.0)
        title = tint(COLORS["raw"], _("The raw inputs"))
        before = draw_cloud(stage, "before", title, self.inputs, raw_ranges, COLORS["raw"])
        if not len(self.points):
            edit_ellipse(before, self.mean, self.covariance)
        if self.normalize == "none":
            title, ranges = _("The inputs are not normalized"), raw_ranges
        else:
            reach = 1.5 if self.normalize == "range" else 3.0
            title, ranges = _("The normalized inputs lie around zero"), ((-reach, reach), (-reach, reach))
        draw_cloud(stage, "after", tint(COLORS["treated"], title), self.scaled, ranges, COLORS["treated"])

    def draw_all_layers(self, stage: Stage, at: Moment[None]) -> None:
        draw_layers(stage, self, self.surveyed(at, LAYERS))

    def working(self, at: Moment[None]) -> list[str]:
        p = self.inputs

        def listed(symbol: str, values: Array) -> str:
            return f"${symbol} = {col(values, 3)}$"

        if self.normalize == "range":
            rule = frac("2(𝐩 − 𝐩_{min})", "𝐩_{max} − 𝐩_{min}") + " − 1"
            givens = [listed("𝐩_{min}", p.min(axis=0)), listed("𝐩_{max}", p.max(axis=0))]
        elif self.normalize == "standard":
            rule = frac("𝐩 − 𝛍", "𝛔")
            givens = [listed("𝛍", p.mean(axis=0)), listed("𝛔", p.std(axis=0))]
        elif self.normalize == "whiten":
            rule = "𝚲^{−1/2}𝐁ᵀ(𝐩 − 𝛍)"
            givens = [listed("𝛍", p.mean(axis=0)), f"$𝐁𝚲𝐁ᵀ = {mat(covariance(p), 3)}$"]
        else:
            rule, givens = "𝐩", []
        return [
            "# " + _("The first example"),
            ",  ".join([listed("𝐩", p[0]), *givens]),
            Featured(f"$𝐩^n = {rule} = {answer(col(self.scaled[0], 3))}$"),
            "# " + _("The covariance of all $𝐩^n$"),
            f"${mat(covariance(self.scaled), 3)}$",
        ]
