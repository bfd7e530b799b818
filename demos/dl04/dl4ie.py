"""Initialization effect.

If the initial weights are too small or too large, the signal and the gradient shrink or grow in every layer.

Do: Slide the weight scale until both bold curves are level, or choose Xavier or He weights.
Book: sequel, p. 4-13
Topics: weight initialization, Xavier, Glorot, He, Kaiming, orthogonal, vanishing gradient, exploding gradient, symmetry
Order: 2
"""

import math
from collections.abc import Callable, Generator, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Stage,
    Verdict,
    _,
    answer,
    derived,
    frac,
    num,
    sentences,
    stream,
)
from nndgui.engine.deep.signal_flow import (
    Passage,
    distinct_rows,
    histogram,
    initial_weights,
    rms,
    saturated,
    there_and_back,
    unit_noise,
)

from ..families.hidden_layer import transfer_names
from ._depth_view import BINS, REACH, Look, draw_histograms, draw_matrices, draw_outputs, draw_sizes, tiny
from ._layers import OUTPUT_RANGE, SCALED, SCHEMES, RandomLayers

MOST_VALUES = 2_500_000
"""Of net inputs in memory at once."""
PREVIEW_EXAMPLES, PREVIEW_WEIGHTS = 24, 120_000
"""While the whole batch is on its way, so many examples stand in for it, in a network of at most so many weights."""
MOST_WEIGHTS = 100 * 128**2
VANISHED, EXPLODED = 1e-3, 1e3
"""The ratios between the last and the first size beyond which training fails."""
RIVALS = {"xavier": _("with Xavier weights"), "he": _("with He weights")}


class Sizes(NamedTuple):
    """The RMS of the signal and of the gradient in layers 0 to M, and that of all weights."""

    a_rms: Array
    g_rms: Array
    w_rms: float

    @property
    def forward_ratio(self) -> float:
        return float(self.a_rms[-1] / self.a_rms[0])

    @property
    def backward_ratio(self) -> float:
        return float(self.g_rms[0] / self.g_rms[-1])


class Details(NamedTuple):
    looks: list[Look]
    zero_share: float
    distinct: int

    @property
    def saturated(self) -> list[float]:
        return [look.saturated for look in self.looks]


def is_healthy(ratio: float) -> bool:
    return VANISHED <= ratio <= EXPLODED


def both_healthy(results: Any) -> bool:
    return all(0.05 < (results[name] or 0) < 20 for name in ("forward_ratio", "backward_ratio"))


class InitializationEffect(RandomLayers):
    init = RandomLayers.init.but(
        "gaussian", options=SCHEMES | {"sparse": _("sparse"), "orthogonal": _("orthogonal"), "constant": _("all equal")}
    )
    scale = RandomLayers.scale.but(0.05)
    transfer = RandomLayers.transfer.but(options=transfer_names(*OUTPUT_RANGE))
    gain = Number(1, _("factor on all weights"), 0.25, 4, log=True, catch=[1])
    connections = Integer(8, _("connections per neuron"), 1, 64, limits=(1, 256))
    layers = Integer(20, _("layers $M$"), 1, 100)
    hidden = Integer(64, _("neurons per layer"), 2, 128, limits=(1, 256), group="More")
    samples = Integer(256, _("batch size"), 2, 2000, group="More")
    layer = Integer(1, _("layer to inspect"), 1, 100, group="More")

    first = ("scale", "init", "transfer")
    needs = (Needs("scale", "init", *SCALED), Needs("connections", "init", "sparse"))
    presets = {
        "Vanishing": {},
        "Exploding": {"transfer": "poslin", "scale": 0.5},
        "Xavier with tansig": {"init": "xavier"},
        "He with poslin": {"init": "he", "transfer": "poslin"},
        "Symmetric start": {"init": "constant", "scale": 0.02},
    }
    challenges = (
        Challenge(
            _("Find a Gaussian scale at which both factors are between 0.05 and 20. Compare it with 1/√64."),
            lambda d, r: d.init == "gaussian" and not d.batch_norm and d.layers >= 20 and both_healthy(r),
            {"scale": 0.13},
        ),
        Challenge(
            _("Make the gradient explode while every output stays between −1 and 1."),
            lambda d, r: d.transfer == "tansig" and (r["backward_ratio"] or 0) > 1e3,
            {"scale": 1},
        ),
    )

    def check(self) -> None:
        if self.layers * self.hidden**2 > MOST_WEIGHTS:
            message = _("hidden: {layers} layers can have at most {most} neurons each")
            raise ValueError(message.format(layers=self.layers, most=math.isqrt(MOST_WEIGHTS // self.layers)))

    def adjust(self) -> dict[str, Adjust]:
        return {
            "connections": Adjust(visible=self.init == "sparse"),
            "layer": Adjust(range=(1, max(self.layers, 2))),
        }

    @derived
    def batch(self) -> tuple[Array, Array]:
        """The inputs, and the gradient that enters the last layer. That is the same for all neurons."""
        p = unit_noise(self.distribution, (self.samples, self.hidden), stream(self.seed, "data"))
        g = stream(self.seed, "gradient").standard_normal((self.samples, 1))
        return p, np.repeat(g, self.hidden, axis=1)

    def weights(self, rival: str = "") -> Generator[None, None, list[Array]]:
        """Those that the user has chosen, or those of a `rival` scheme."""
        size = self.hidden
        weights = []
        for m in range(self.layers):
            if rival:
                weights.append(initial_weights(rival, size, size, 1.0, size, stream(self.seed, "weights", m)))
            else:
                weights.append(self.gain * self.drawn(m, size, size, self.connections))
            yield None
        return weights

    def passes(
        self, weights: list[Array], examples: int | None = None
    ) -> Iterator[tuple[Passage, Array, Array] | None]:
        p, g = (part[:examples] for part in self.batch)
        stretch = self.layers if self.layers * p.size <= MOST_VALUES else 8
        return there_and_back(weights, p, g, self.f, self.batch_norm, stretch)

    def sizes(self, rival: str = "", examples: int | None = None) -> Iterator[Sizes | None]:
        weights = yield from self.weights(rival)
        a_rms, g_rms = [], []
        for found in self.passes(weights, examples):
            if found:
                layer, g, s = found
                a_rms.append(rms(layer.a))
                g_rms.append(rms(g))
            yield None
        a_rms.append(rms(layer.p))
        g_rms.append(rms(s @ layer.w))
        yield Sizes(np.array(a_rms[::-1]), np.array(g_rms[::-1]), rms(np.array([rms(w) for w in weights])))

    @derived
    def preview(self) -> Sizes | None:
        return list(self.sizes(examples=PREVIEW_EXAMPLES))[-1]

    def sized(self, at: Moment[None]) -> Sizes | None:
        """The sizes to show. Until they are ready, a preview lets the curves follow a slider at once."""
        if self.layers * self.hidden**2 <= PREVIEW_WEIGHTS:
            return at.side_result(self.sizes) or self.preview
        return at.side_result(self.sizes, stale=True)

    def look(self, layer: Passage, g: Array, s: Array) -> Look:
        def on_own_scale(values: Array) -> Array:
            return histogram(values / (rms(values) or 1.0), -REACH, REACH, BINS)

        few = slice(max(8192 // self.hidden, 1))
        gradient = s.T @ layer.p
        return Look(
            outputs=histogram(layer.a[few], *OUTPUT_RANGE[self.transfer], BINS),
            a=on_own_scale(layer.a[few]),
            g=on_own_scale(g[few]),
            a_rms=rms(layer.a),
            g_rms=rms(g),
            w=layer.w,
            gradient=(gradient / (np.abs(gradient).max() or 1.0)).astype(np.float32),
            saturated=saturated(layer.n, layer.a, self.f).mean(),
        )

    def details(self) -> Iterator[Details | None]:
        weights = yield from self.weights()
        looks = []
        for found in self.passes(weights):
            yield None
            if found:
                layer, g, s = found
                looks.append(self.look(layer, g, s))
                yield None
        zero_share = float(np.mean([np.mean(w == 0) for w in weights]))
        yield Details(looks[::-1], zero_share, distinct_rows(layer.w, s.T @ layer.p))

    def results(self, at: Moment[None]) -> dict[str, Any]:
        sizes = cache(lambda: at.side_result(self.sizes))
        details = cache(lambda: at.side_result(self.details))

        def lazy(record: Callable[[], object], name: str) -> Callable[[], Any]:
            return lambda: getattr(record(), name, None)

        found = {name: lazy(sizes, name) for name in ("a_rms", "g_rms", "forward_ratio", "backward_ratio", "w_rms")}
        return found | {name: lazy(details, name) for name in ("saturated", "zero_share", "distinct")}

    def verdict(self, at: Moment[None]) -> Verdict:
        if not (sizes := self.sized(at)):
            return Verdict(_("The examples are passing through the layers…"))
        if self.init == "constant" and self.hidden > 1 and sizes.w_rms:
            return Verdict(_("\\bold{All neurons are equal.} They get equal gradients, so they stay equal."), "bad")
        forward, backward = sizes.forward_ratio, sizes.backward_ratio
        if is_healthy(forward) and is_healthy(backward):
            meaning = _("\\bold{The signal and the gradient both stay usable.}")
        else:
            meaning = sentences(
                _("\\bold{The signal vanishes.}") if forward < VANISHED else "",
                "" if forward <= EXPLODED else _("\\bold{The signal explodes.}"),
                _("\\bold{The gradient vanishes.}") if backward < VANISHED else "",
                "" if backward <= EXPLODED else _("\\bold{The gradient explodes.}"),
            )
        numbers = _("The layers multiply their sizes by {forward} and {backward}.")
        if is_healthy(forward) != is_healthy(backward):
            numbers = _("The layers multiply the signal by {forward} and the gradient by {backward}.")
        said = sentences(meaning, numbers.format(forward=tiny(forward), backward=tiny(backward)))
        return Verdict(said, "good" if is_healthy(forward) and is_healthy(backward) else "bad")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        flow = Figure("flow", _("Signal and gradient"), self.draw_flow)
        outputs = Figure("outputs", _("Outputs of all layers"), self.draw_outputs)
        histograms = Figure("histograms", _("Histograms of one layer"), self.draw_histograms)
        matrices = Figure("matrices", _("Weights of one layer"), self.draw_matrices)
        if self.init == "constant":
            stage.show(matrices, more=[flow, outputs, histograms])
        else:
            stage.show(flow, more=[outputs, histograms, matrices])

    def draw_flow(self, stage: Stage, at: Moment[None]) -> None:
        scheme = "he" if self.transfer == "poslin" else "xavier"
        is_rival = self.init == scheme and self.gain == 1
        rival = None if is_rival else at.side_result(self.sizes, scheme, stale=True)
        signals, gradients = [], []
        for sizes in (self.sized(at), rival):
            signals.append(sizes.a_rms if sizes else np.empty(0))
            gradients.append(sizes.g_rms if sizes else np.empty(0))
        draw_sizes(stage, self.layers, signals, gradients, RIVALS[scheme])

    def inspected(self, at: Moment[None]) -> tuple[int, Look | None]:
        """The number of the layer to inspect, and the look into it once that is ready."""
        details = at.side_result(self.details, stale=True)
        m = min(self.layer, len(details.looks) if details else self.layers)
        return m, details.looks[m - 1] if details else None

    def draw_outputs(self, stage: Stage, at: Moment[None]) -> None:
        details = at.side_result(self.details, stale=True)
        plot = draw_outputs(stage, self.layers, details.looks if details else [], self.transfer)

        def chosen(point: Array) -> Changes:
            return {"layer": min(max(round(point[0]), 1), self.layers)}

        m = min(self.layer, self.layers)
        plot.vline(m, color="ink")
        plot.background("choose a layer", place=chosen)
        foot = (m, plot.offset((m, plot.bottom), 0, 12)[1])
        plot.handle("layer cursor", foot, chosen, color="ink", size=12, axis="x", key_step=1)

    def draw_histograms(self, stage: Stage, at: Moment[None]) -> None:
        draw_histograms(stage, *self.inspected(at))

    def draw_matrices(self, stage: Stage, at: Moment[None]) -> None:
        draw_matrices(stage, *self.inspected(at))

    def working(self, at: Moment[None]) -> list[str]:
        lines: list[str] = [Featured("$𝐚^m = f(𝐖^m𝐚^{m−1})$"), "$𝐠^{m−1} = (𝐖^m)ᵀ(𝐠^m ∘ f′(𝐧^m))$"]
        if not (sizes := self.sized(at)):
            return lines
        # Equal weights add up the equal outputs before them, with nothing to cancel.
        if self.init == "constant":
            rule, written, terms = "S·w", str(self.hidden), float(self.hidden)
        else:
            rule, written, terms = "\\sqrt{S}·w", f"\\sqrt{{{self.hidden}}}", self.hidden**0.5
        depth = len(sizes.a_rms) - 1
        ratio = frac(tiny(sizes.a_rms[-1]), tiny(sizes.a_rms[0]))
        factor = num(sizes.forward_ratio ** (1 / depth), 3)
        return [
            *lines,
            "# " + _("The factor of one layer with $S$ neurons and weights of size $w$"),
            Featured(f"${rule} = {written}·{num(sizes.w_rms, 3)} = {answer(num(terms * sizes.w_rms, 3))}$"),
            "# " + _("The measured factor of all layers"),
            f"${ratio} = {answer(factor)}^{{{depth}}}$",
        ]
