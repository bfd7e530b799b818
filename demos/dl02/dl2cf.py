"""Cascaded function.

Each added ReLU layer doubles the number of linear pieces. Cascaded sigmoids grow flat stretches, where the gradient
vanishes.

Do: Drag p and follow it through the layers. Drag the block's peak down. Slide the number of layers, or press Sweep to
see the curve traced.
Book: sequel, pp. 2-11, 2-21, 4-3
Topics: depth, composition, ReLU, vanishing gradient, cobweb, sawtooth
Order: 3
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.piecewise import Block
from nndgui.model.demo import END, REPLAY, STEP, Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import col, count, mat, num, par, row, sup
from nndgui.model.parameters import Choice, Integer, Number
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, series, sign_color, span
from nndgui.picture.network import Stack, network_diagram
from nndgui.picture.sketch import pairs

from ._hidden import transfer_names
from ._radial import draw_links

FLAT = 0.5
INPUTS = np.linspace(0, 1, 2049)
"""Every other one is the center of one of 1024 cells."""


class Step(NamedTuple):
    times: int


class CascadedFunction(Demo[Step]):
    layers = Integer(3, "layers L", 2, 8, limits=(2, 12))
    transfer = Choice("poslin", "hidden transfer", transfer_names("poslin", "logsig"))
    p = Number(0.2, "input p", 0, 1, limits=(-100, 100))
    height = Number(1, "height h of the block", 0.3, 1, limits=(0, 10))
    gain = Number(15, "steepness c", 5, 30, limits=(0, 1000))

    pace = 0.5
    presets = {
        "Figure 2.16(a)": {},
        "Figure 2.16(b)": {"p": 0.8},
        "Six ReLU layers (Figure 4.2)": {"layers": 6},
        "Four logsig layers (P2.3)": {"layers": 4, "transfer": "logsig"},
        "Six logsig layers (Figure 4.1)": {"layers": 6, "transfer": "logsig"},
    }
    challenges = (
        Challenge(
            "Find a depth at which two layers would need over three times as many neurons.",
            lambda d, r: (r["shallow_neurons"] or 0) > 3 * r["deep_neurons"],
            {"layers": 6},
        ),
        Challenge(
            "Make the gradient vanish over more than half of the inputs.",
            lambda d, r: r["flat_share"] > 0.5,
            {"layers": 8, "transfer": "logsig", "gain": 30},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {"gain": Adjust(enabled=self.transfer == "logsig")}

    @action("Sweep")
    def sweep(self, at: Moment[Step]) -> Changes:
        """Move p from 0 to 1, tracing the network's response."""
        return {STEP: at.k or END, REPLAY: 6.0}

    @derived
    def block(self) -> Block:
        return Block(self.transfer, self.height, self.gain)

    @derived
    def curves(self) -> tuple[Array, Array]:
        return self.block.cascade(INPUTS, self.layers - 1)

    def steps(self) -> Steps[Step]:
        yield from map(Step, range(self.layers))
        return "finished"

    def flat(self, k: int) -> Array:
        return np.abs(self.curves[1][k, 1::2]) < FLAT

    @property
    def shallow_neurons(self) -> int | None:
        return 2 ** (self.layers - 1) if self.transfer == "poslin" and self.height == 1 else None

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        path, slopes = self.block.cascade(self.p, at.k)
        return {
            "a": path[-1],
            "path": path,
            "slope": slopes[-1],
            "flat_share": self.flat(at.k).mean(),
            "w_inner": self.block.inner,
            "b_inner": self.block.b1,
            "deep_neurons": 2 * (self.layers - 1),
            "shallow_neurons": self.shallow_neurons,
        }

    def verdict(self, at: Moment[Step]) -> Verdict:
        if not at.k:
            return Verdict("Before the first block, $a = p$. Step forward to apply $f$.")
        applied, flat = "$f$ applied " + {1: "once", 2: "twice"}.get(at.k, f"{at.k} times"), self.flat(at.k).mean()
        if self.shallow_neurons:
            return Verdict(f"\\bold{{{2**at.k} straight pieces from {2 * at.k} neurons:}} {applied}.", "good")
        said = f"\\bold{{Nearly flat over {flat:.0%} of the inputs:}} {applied}."
        return Verdict(said + " Little gradient gets through there." * bool(flat), "warn" if flat > 0.25 else "plain")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        stage.layout("cobweb network", "cobweb merged", "slope neurons", widths=(1.45, 1), heights=(1.1, 1.25, 1.15))
        # On the way to a step, as in a sweep, p runs from 0 to 1.
        p, traced = (self.p, len(INPUTS)) if at.phase >= 1 else (at.phase, round(at.phase * len(INPUTS)))
        (path, slopes), (curves, all_slopes) = self.block.cascade(p, at.k), self.curves
        plot = stage.plot("cobweb", "", ("", 0, 1), ("$a$", -0.02, 1.06))
        plot.line([(0, 0), (1, 1)], "faint", 1.3, dash="dash", name="$a = p$")
        plot.curve(INPUTS, curves[1], "muted", 2, name="block $f$")
        thin = 2.5 if at.k <= 4 else 1.8 if at.k == 5 else 1
        plot.curve(INPUTS[:traced], curves[at.k, :traced], "accent", thin, name=f"$f{sup(at.k)}$", pin=True)
        twice = np.repeat(path, 2)
        plot.line(np.vstack([(p, 0), pairs(twice[:-1], twice[1:])[1 : max(2 * at.k, 2)]]), "second", 2)
        plot.dots(pairs(path[:-1], path[1:]), "second", 7)
        plot.line([(path[max(at.k - 1, 0)], path[-1]), (p, path[-1]), (p, 0)], "second", 1.3, dash="dot")
        plot.dots((p, path[-1]), "accent", 13)
        plot.label((p, path[-1]), f"$a = {num(path[-1], 3)}$", "accent", side="above left", gap=10)
        full = float(Block(self.transfer, 1, self.gain).cascade(0.5, 1)[0][1]) or 1.0

        def lowered(q: Array) -> Changes:
            return {"height": min(max(round(q[1] / full, 2), 0.3), 1)}

        plot.handle("peak", (0.5, self.height * full), lowered, "muted", shape="diamond", size=12, axis="y")
        plot.background("place the input", place=lambda q: {"p": max(q[0], 0)})
        plot.handle("input", (p, 0), lambda q: {"p": max(q[0], 0)}, "second", label="$p$", axis="x")

        size, top = np.abs(all_slopes[at.k, 1::2]), span(np.abs(all_slopes), least=(1, 10), log=True)[1]
        least = 0.1 if self.shallow_neurons else 1e-4
        plot = stage.plot("slope", "", ("$p$", 0, 1), Axis("$|da/dp|$", least, top, log=True))
        edges = np.flatnonzero(np.diff(self.flat(at.k), prepend=False, append=False)) / 1024
        if len(edges):
            plot.boxes(pairs(edges[::2], least), pairs(edges[1::2], top), "bad", 0.14, name=f"flat: under {FLAT}")
        plot.curve(INPUTS[1::2], np.maximum(size, least), "accent", 2.5 if self.shallow_neurons else thin, pin=True)
        plot.vline(p, "second", dash="dot")
        plot.dots((p, max(abs(slopes[-1]), least)), "accent", 9)
        self.draw_network(stage, at.k)

    def draw_network(self, stage: Stage, k: int) -> None:
        block, deep = self.block, 2 * (self.layers - 1)
        label = self.transfer if self.layers < 6 else ""
        hidden = [
            Stack(block.inner if m else block.w1, block.b1, label, colors=[series(m + 2) if m < k else "faint"] * 2)
            for m in range(self.layers - 1)
        ]
        layers = [*hidden, Stack(block.w2, 0, "purelin" if label else "")]
        network_diagram(stage, "network", count(self.layers, "layer"), layers, compact=True)
        self.draw_weights(stage)
        most = max(self.shallow_neurons or 0, deep, 16)
        rows = Axis("", 1.6, -0.6, ticks={0: f"{self.layers} layers", 1: "2 layers"})
        plot = stage.plot("neurons", "Hidden neurons needed", Axis("", 0, 1.25 * most, whole=True), rows)
        plot.bars([0, 1], [deep, self.shallow_neurons or 0], ["accent", "muted"], sideways=True)
        plot.text((deep, 0), str(deep), side="right")
        wide = str(self.shallow_neurons or "known only for poslin at height 1")
        color = "ink" if self.shallow_neurons else "muted"
        plot.text((self.shallow_neurons or 0, 1), wide, color, side="right", wrap=130)

    def draw_weights(self, stage: Stage) -> None:
        """Every weight and bias on the first, one inner and the last layer, as all inner layers are alike."""
        block, repeats = self.block, self.layers - 2
        canvas = stage.canvas("merged", "Its weights, and biases in the neurons", 300, 118)
        weights = [block.w1[:, None], *[block.inner] * bool(repeats), block.w2[None]]
        if repeats > 1:
            canvas.box((104, 0), (240, 118), "faint", 0.15)
            canvas.text((166, 8), f"{repeats} such layers", "muted", 0.85)
        columns = draw_links(canvas, weights, [12, 78, 214, 288] if repeats else [12, 150, 288], 66)
        for w, (sources, sinks) in zip(weights, pairwise(columns), strict=True):
            for (i, j), weight in np.ndenumerate(w):
                at = sources[j] + (0.7 if w.shape == (2, 2) and i != j else 0.5) * (sinks[i] - sources[j])
                canvas.text(at, num(weight, 3), sign_color(weight), plate=True, bold=True)
        for m, nodes in enumerate(columns[1:-1]):
            for node, bias in zip(nodes, block.b1, strict=True):
                canvas.box(node - (23, 11), node + (23, 11), "paper", outline=series(m + 2), width=2, radius=11)
                canvas.text(node, num(bias), size=0.92, fit=42)
        canvas.badge(columns[0][0], "$p$", 22)
        canvas.badge(columns[-1][0], "$a$", 22)

    def working(self, at: Moment[Step]) -> list[str]:
        path, slopes = self.block.cascade(self.p, at.k)
        lines = [f"$f(p) = {row(self.block.w2, 3)} {self.transfer}(𝐖¹p + 𝐛)$"]
        lines += [f"$f({num(path[m])}) = {num(path[m + 1])}$" for m in range(at.k)]
        factors = " · ".join(par(own, 3) for own in self.block.cascade(path[:-1], 1)[1][1])
        product = f"{factors} = " * (at.k > 1)
        lines += ["# The chain rule", f"$da/dp = {product}{num(slopes[-1])}$"] if at.k else []
        merged = f"$𝐖 = {col(self.block.w1, 3)}{row(self.block.w2, 3)} = {mat(self.block.inner, 3)}$"
        return lines + (["# Two blocks merge in an inner layer", merged] if self.layers > 2 else [])
