"""Initialization effect.

Signals and gradients shrink or grow geometrically with depth unless the initial weights have the right size. Neurons
that start equal stay equal.

Do: Slide the scale until both curves lie flat, or choose a scheme. Drag the cursor to look into a layer. Pin the curves
to compare schemes.
Book: sequel, p. 4-13
Topics: weight initialization, Xavier, Glorot, He, Kaiming, orthogonal, vanishing gradient, exploding gradient, symmetry
Order: 2
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.signal_flow import Passage, distinct_rows, histogram, rms, saturated, there_and_back, unit_noise
from nndgui.model.demo import Adjust, Challenge, Verdict
from nndgui.model.notation import count, frac, num, sup
from nndgui.model.parameters import Integer, Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, span
from nndgui.picture.sketch import pairs

from ..dl02._hidden import transfer_names
from ._layers import OUTPUT_RANGE, SCALED, SCHEMES, RandomLayers, draw_histogram

BINS, REACH = 25, 3.5
"""A layer's own histograms reach so many times its RMS."""
MOST_VALUES = 2_500_000
"""Of net inputs in memory at once."""


class Look(NamedTuple):
    """Into one layer: its outputs on the common scale, a and g on their own, W, and W's gradient over its largest."""

    outputs: Array
    a: Array
    g: Array
    w: Array
    gradient: Array
    saturated: float


class Survey(NamedTuple):
    a_rms: Array
    g_rms: Array
    looks: list[Look]
    w_rms: float
    zero_share: float
    distinct: int

    @property
    def forward_ratio(self) -> float:
        return float(self.a_rms[-1] / self.a_rms[0])

    @property
    def backward_ratio(self) -> float:
        return float(self.g_rms[0] / self.g_rms[-1])

    @property
    def saturated(self) -> list[float]:
        return [look.saturated for look in self.looks]


def health(ratio: float) -> str:
    return "vanishing" if ratio < 1e-3 else "healthy" if ratio <= 1e3 else "exploding"


def tiny(value: float) -> str:
    """A number that may truly be far below rounding noise."""
    return f"10{sup(round(math.log10(value)))}" if 0 < value < 1e-12 else num(value, 2) if value == value else "∞"


def both_healthy(results: Any) -> bool:
    return all(0.05 < (results[name] or 0) < 20 for name in ("forward_ratio", "backward_ratio"))


class InitializationEffect(RandomLayers):
    init = RandomLayers.init.but(
        "gaussian", options=SCHEMES | {key: key for key in ("sparse", "orthogonal", "constant")}
    )
    scale = RandomLayers.scale.but(0.05)
    transfer = RandomLayers.transfer.but(options=transfer_names(*OUTPUT_RANGE))
    gain = Number(1, "gain", 0.25, 4, log=True, catch=[1], help="It multiplies the weights of any scheme.")
    connections = Integer(8, "connections per neuron", 1, 64, limits=(1, 256))
    layers = Integer(20, "layers M", 1, 100)
    hidden = Integer(64, "neurons per layer", 2, 128, limits=(1, 256), group="More")
    samples = Integer(256, "batch size", 2, 2000, group="More")
    layer = Integer(1, "layer inspected", 1, 100, group="More")

    first = ("init", "scale", "transfer", "batch_norm", "gain", "connections", "layers")
    presets = {
        "Vanishing": {},
        "Exploding": {"transfer": "poslin", "scale": 0.5},
        "Xavier with tansig": {"init": "xavier"},
        "He with poslin": {"init": "he", "transfer": "poslin"},
        "Symmetric start": {"init": "constant", "scale": 0.02},
    }
    challenges = (
        Challenge(
            "Find a Gaussian scale that keeps both ratios between 0.05 and 20. How does it compare with 1/√64?",
            lambda d, r: d.init == "gaussian" and not d.batch_norm and d.layers >= 20 and both_healthy(r),
            {"scale": 0.13},
        ),
        Challenge(
            "Make the gradient explode while every output stays within ±1.",
            lambda d, r: d.transfer == "tansig" and (r["backward_ratio"] or 0) > 1e3,
            {"scale": 1},
        ),
    )

    def check(self) -> None:
        if self.layers * self.hidden**2 > 100 * 128**2:
            raise ValueError(
                f"hidden: {self.layers} layers can have at most {int(1280 / self.layers**0.5)} neurons each"
            )

    def adjust(self) -> dict[str, Adjust]:
        return {
            "scale": Adjust(enabled=self.init in SCALED),
            "connections": Adjust(visible=self.init == "sparse"),
            "layer": Adjust(range=(1, max(self.layers, 2))),
        }

    def look(self, layer: Passage, g: Array, gradient: Array) -> Look:
        def own(values: Array) -> Array:
            return histogram(values / (rms(values) or 1.0), -REACH, REACH, BINS)

        few = slice(max(8192 // self.hidden, 1))
        outputs = histogram(layer.a[few], *OUTPUT_RANGE[self.transfer], BINS)
        shades = (gradient / (np.abs(gradient).max() or 1.0)).astype(np.float32)
        return Look(
            outputs, own(layer.a[few]), own(g[few]), layer.w, shades, saturated(layer.n, layer.a, self.f).mean()
        )

    def survey(self, opposite: bool = False) -> Iterator[Survey | None]:
        """One pass forward and back. With the `opposite` batch normalization, only the sizes are taken."""
        size, shape, weights = self.hidden, (self.samples, self.hidden), []
        for m in range(self.layers):
            weights.append(self.gain * self.drawn(m, size, size, self.connections))
            yield None
        p = unit_noise(self.distribution, shape, stream(self.seed, "data"))
        last = np.repeat(stream(self.seed, "gradient").standard_normal((self.samples, 1)), size, axis=1)
        stretch = self.layers if self.layers * p.size <= MOST_VALUES else 8
        a_rms, g_rms, looks = [], [], []
        for found in there_and_back(weights, p, last, self.f, self.batch_norm != opposite, stretch):
            yield None
            if found:
                layer, g, s = found
                a_rms.append(rms(layer.a))
                g_rms.append(rms(g))
                looks += [] if opposite else [self.look(layer, g, s.T @ layer.p)]
                yield None
        sizes = np.array([[*a_rms, rms(p)], [*g_rms, rms(s @ layer.w)]])[:, ::-1]
        w_rms, zeros = rms(np.array([rms(w) for w in weights])), float(np.mean([np.mean(w == 0) for w in weights]))
        yield Survey(sizes[0], sizes[1], looks[::-1], w_rms, zeros, distinct_rows(layer.w, s.T @ p))

    def results(self, at: Moment[None]) -> dict[str, Any]:
        def lazy(name: str) -> Callable[[], Any]:
            return lambda: getattr(at.later(self.survey), name, None)

        names = "a_rms g_rms forward_ratio backward_ratio saturated w_rms zero_share distinct"
        return {name: lazy(name) for name in names.split()}

    def verdict(self, at: Moment[None]) -> Verdict:
        if not (survey := at.lately(self.survey)):
            return Verdict("Passing the batch through the layers…")
        forward, backward = survey.forward_ratio, survey.backward_ratio
        said = f"The signal is \\bold{{{health(forward)}}} (ratio {tiny(forward)}) and the gradient "
        said += f"\\bold{{{health(backward)}}} (ratio {tiny(backward)})."
        if survey.distinct == 1 < self.hidden and survey.w_rms:
            return Verdict("\\bold{All neurons are alike,} and so are their gradients, so they stay alike.", "bad")
        return Verdict(said, "good" if health(forward) == health(backward) == "healthy" else "bad")

    def cursor(self, plot: Plot, name: str, m: int) -> None:
        def chosen(x: float) -> dict[str, int]:
            return {"layer": min(max(round(x), 1), self.layers)}

        plot.background(f"choose a layer in {plot.name}", place=lambda p: chosen(p[0]))
        plot.probe(name, m, chosen, "ink")
        plot.grips[-1].key_step = 1

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("sizes sizes outputs outputs", "a g w gradient", heights=(1.75, 1))
        survey, other = at.lately(self.survey), at.lately(self.survey, True)
        depth = len(survey.looks) if survey else self.layers
        m, x = min(self.layer, depth), Axis("layer", 0, depth + 0.6, whole=True)
        curves = [(one.a_rms, one.g_rms) for one in (survey, other) if one]
        lo, hi = span([1], *(np.concatenate(pair) for pair in curves), least=(0.1, 10), log=True)
        plot = stage.plot("sizes", "Size (RMS)", x, Axis("", lo, hi, log=True))
        for pair, main in zip(curves, (True, False), strict=False):
            for values, color, name in zip(pair, ("accent", "second"), ("signal $a$ →", "← gradient $g$"), strict=True):
                values = np.clip(np.nan_to_num(values, nan=hi), lo, hi)
                style: Any = {"width": 3, "name": name, "pin": True} if main else {"width": 1.5, "dash": "dash"}
                plot.curve(np.arange(len(values)), values, color, **style)
        plot.key(f"with{'out' * self.batch_norm} batch normalization", "muted", "dash")
        self.cursor(plot, "layer cursor", m)

        lo, hi = OUTPUT_RANGE[self.transfer]
        plot = stage.plot("outputs", "Histogram of each layer's outputs", x, ("$a$", lo, hi))
        if survey:
            shares = np.array([look.outputs for look in survey.looks])
            # Half of poslin's outputs are 0. That bin is cut off, or it would leave the others too thin to see.
            widest = shares[:, int(self.transfer == "poslin") :].max(axis=1, keepdims=True)
            half = 0.46 * np.minimum(shares / np.maximum(widest, 0.02), 1)
            middle, edges = np.arange(1, depth + 1)[:, None], np.linspace(lo, hi, BINS + 1)
            seen = half.ravel() > 0.01
            plot.boxes(pairs(middle - half, edges[:-1])[seen], pairs(middle + half, edges[1:])[seen], "accent", 0.8)
            plot.key(f"{count(survey.distinct, 'distinct neuron')} in layer 1", "accent", "circle")
            if self.transfer in ("poslin", "purelin") and shares[:, -1].max() > 0.1:
                plot.label((plot.right, edges[-2]), f"{num(hi)} or more", "accent", side="below left")
            self.inspect(stage, survey, m)
        self.cursor(plot, "layer cursor on the outputs", m)

    def inspect(self, stage: Stage, survey: Survey, m: int) -> None:
        look, ticks = survey.looks[m - 1], {-3.0: "−3", 0.0: "0", 3.0: "3"}
        for name, shares, size, color in (
            ("a", look.a, survey.a_rms[m], "accent"),
            ("g", look.g, survey.g_rms[m], "second"),
        ):
            x = Axis(f"× {tiny(size)}", -REACH, REACH, ticks=ticks)
            plot = stage.plot(name, f"${name}$ in layer {m}", x, Axis("", 0, 1.05 * shares.max(), ticks={}))
            draw_histogram(plot, -REACH, REACH, shares, color)
        for name, title, values in (
            ("w", f"$𝐖{sup(m)}$", look.w),
            ("gradient", f"Gradient of $𝐖{sup(m)}$", look.gradient),
        ):
            reach = min(3 * rms(values), float(np.abs(values).max())) or 1.0
            canvas = stage.canvas(name, title, 100, 100)
            canvas.image(values, (0, 0), (100, 100), limits=(-reach, reach))
            canvas.box((0, 0), (100, 100), outline="edge", width=1, radius=0)

    def working(self, at: Moment[None]) -> list[str]:
        lines = ["$𝐚^m = f(𝐖^m𝐚^{m−1})$", "$𝐠^{m−1} = (𝐖^m)ᵀ(𝐠^m ∘ f′(𝐧^m))$"]
        if not (survey := at.lately(self.survey)):
            return lines
        depth, size, w = len(survey.looks), len(survey.looks[0].w), survey.w_rms
        m, ratio = min(self.layer, depth), frac(tiny(survey.a_rms[-1]), tiny(survey.a_rms[0]))
        # Equal weights add up the equal outputs before them, with nothing to cancel.
        written, terms = (str(size), size) if self.init == "constant" else (f"\\sqrt{{{size}}}", size**0.5)
        return [
            *lines,
            f"Each $𝐖$ multiplies by about ${written}·{num(w, 3)} = {num(terms * w, 3)}$",
            f"Forward: ${ratio} = {num(survey.forward_ratio ** (1 / depth), 3)}^{{{depth}}}$",
            f"Layer {m}: {survey.saturated[m - 1]:.0%} {self.stuck}",
        ]
