"""Poslin network function.

Each ReLU neuron adds one bend: its bias places the bend, and its weights set the change of slope.

Do: Drag a bend sideways, the curve up or down, or the probe. Drag a number in the diagram sideways, or click it and
type. Right-click a bend to remove its neuron.
Book: sequel, p. 2-8
Topics: ReLU, piecewise linear, function approximation, hidden neurons
Order: 1
"""

from itertools import pairwise
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.network import Layer
from nndgui.engine.piecewise import linear_pieces
from nndgui.model.demo import Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import count, num, par, signed, sub, tint
from nndgui.model.parameters import Choice, Number, Seed
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Plot, Stage, extent
from nndgui.picture.neuron import response, transfer_box
from nndgui.picture.sketch import pairs

from ._hidden import MOST, PER_NEURON, HiddenLayer
from ._wiring import wiring

SYMBOLS = dict(zip(PER_NEURON, ("w¹", "b¹", "w²"), strict=True))
VARIED = {f"{name}_{i}": SYMBOLS[name] + sub(i) for i in range(1, MOST + 1) for name in PER_NEURON}


def traces(demo: "PoslinNetworkFunction", wanted: Any) -> bool:
    p = np.linspace(-2, 2, 41)
    return bool(np.abs(demo.forward(p)[-1].a[:, 0] - wanted(p)).max() < 0.1)


class PoslinNetworkFunction(HiddenLayer):
    p = Number(0.5, "input p", -2, 2)
    vary = Choice(
        "none", "vary", {"none": "none", "b2": "b²"} | VARIED, help="Also draw the response with this ±0.5 and ±1."
    )
    seed = Seed(place="none")

    first = ("transfer", "vary", "w1", "b1", "w2", "b2", "p")
    presets = {
        "Ramp (Figure 2.11)": {},
        "Varying a bias (Figure 2.12)": {"vary": "b1_2"},
        "P2.2": {"w1": [[2], [1]], "b1": [0, 1], "w2": [1, -1]},
        "E2.2": {"w1": [[-1], [1]], "b1": [0.5, 1], "w2": [1, 1], "b2": -1},
        "Triangle, Eq. (2.6)": {"b1": [0, -0.5], "w2": [2, -4]},
    }
    challenges = (
        Challenge("Build a = |p|.", lambda d, r: traces(d, np.abs), {"w1": [[1], [-1]], "b1": [0, 0], "w2": [1, 1]}),
        Challenge(
            "Build a tent: 0 outside −1…1, and 1 at p = 0. It takes a third neuron.",
            lambda d, r: traces(d, lambda p: np.maximum(1 - np.abs(p), 0)),
            {"w1": [[1], [1], [1]], "b1": [1, 0, -1], "w2": [1, -2, 1]},
        ),
    )

    def new_neuron(self) -> tuple[Any, float, float]:
        """It bends in the middle of the longest piece in view, toward the axis."""
        edges = np.concatenate([[-2], np.clip(self.pieces[0], -2, 2), [2]])
        longest = int(np.diff(edges).argmax())
        turn = -0.5 if self.forward(2)[-1].a.item() > 0 else 0.5
        return [1], -round(edges[longest : longest + 2].mean(), 2), turn

    @action("Random")
    def randomize(self, at: Moment[None]) -> Changes:
        """Draw every weight and bias evenly from its slider's range."""
        rng, reach = stream(self.seed + 1, "weights"), {"w1": 10, "b1": 10, "w2": 2, "b2": 2}
        drawn = {name: np.round(rng.uniform(-r, r, np.shape(self.values[name])), 2) for name, r in reach.items()}
        return drawn | {"seed": self.seed + 1}

    @derived
    def pieces(self) -> tuple[Array, Array]:
        bends, slopes = linear_pieces(self.w1[:, 0], self.b1, self.w2)
        return bends, slopes if self.transfer == "poslin" else slopes[:0]

    def results(self, at: Moment[None]) -> dict[str, Any]:
        (hidden, last), (bends, slopes) = self.probed, self.pieces
        return {"a": last.a.item(), "a1": hidden.a[0], "breakpoints": bends, "slopes": slopes}

    def verdict(self, at: Moment[None]) -> Verdict:
        (bends, slopes), neurons = self.pieces, count(len(self.w1), "neuron")
        if self.transfer == "purelin":
            return Verdict("With purelin, any number of neurons makes just one straight line.", "warn")
        if self.transfer != "poslin":
            return Verdict(f"Each neuron adds one scaled and shifted copy of {self.transfer}.")
        beyond = int((np.abs(bends) > 2).sum())
        said = f"\\bold{{{neurons}, {count(len(bends), 'bend')}, {count(len(slopes), 'straight piece')}.}}"
        return Verdict(f"{said} Beyond −2…2: {count(beyond, 'bend')}." if beyond else said)

    def curve(self, plot: Plot) -> tuple[Array, list[Layer]]:
        """Inputs that include every neuron's corners, and the network's answers to them."""
        own = [
            response(self.transfer, plot.left, plot.right, w, b)[:, 0] for (w,), b in zip(self.w1, self.b1, strict=True)
        ]
        p = np.unique(np.concatenate(own))
        return p, self.forward(p)

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        size = len(self.w1)
        lower = "table" if size <= 4 else "network"
        rows = "response network", "parts network", f"parts {lower}"
        stage.layout(*rows, widths=(1.12, 1), heights=(1.7, 0.3 + 0.12 * max(4 - size, 0), 0.3 + 0.12 * min(size, 4)))
        plot = stage.plot("response", "Response", ("", -2, 2), ("$a$", -3, 3), link="p")
        self.draw_variations(plot)
        p, (hidden, last) = self.curve(plot)
        plot.curve(p, last.a[:, 0], "accent", 3, pin=True)
        self.draw_bends(plot)
        a = self.probed[-1].a.item()
        plot.dots((self.p, a), "ink", 9)
        plot.probe("probe", self.p, lambda value: {"p": value}, label=f"$a = {num(a, 3)}$")
        for n, (start, end) in enumerate(pairwise(np.unique([plot.left, *self.inside(plot), plot.right]))):
            ends = np.linspace(start, end, 5)[:: 4 if self.transfer == "poslin" else 1]
            for m, (one, other) in enumerate(pairwise(pairs(ends, self.forward(ends)[-1].a[:, 0]))):
                name = f"curve, piece {n + 1}" + f".{m}" * bool(m)
                plot.grip_line(name, one, other, slide=lambda d: {"b2": round(self.b2 + d[1], 2)}, axis="y")

        reach = extent(2 * self.w1[:, 0] * self.w2 if self.transfer in ("poslin", "purelin") else self.w2, least=3)
        parts = stage.plot("parts", "Each neuron's $w²ᵢa¹ᵢ$", ("$p$", -2, 2), (" ", *reach), link="p")
        lit = stage.lit("bend") if stage.lit("bend") is not None else stage.hovered("layer 1 neuron")
        for i, color in enumerate(self.colors):
            parts.curve(p, self.w2[i] * hidden.a[:, i], color, 4.5 if i == lit else 2.5)
        parts.vline(self.p, "muted")
        parts.dots(pairs(self.p, self.w2 * self.probed[0].a[0]), self.colors, 8)
        wiring(self, stage, "Network", self.draw_neuron, f"$a = {num(a, 3)}$", 17)
        if lower == "table":
            self.draw_table(stage, lit)

    def draw_neuron(self, canvas: Canvas, i: int, at: Array, half: float) -> None:
        hidden, color = self.probed[0], self.colors[i]
        transfer_box(canvas, at, self.transfer, 2 * half, color)
        for symbol, values, way in (("n", hidden.n, -1), ("a", hidden.a, 1)):
            spot = at + (way * (half + 21), 3)
            canvas.text(spot, num(values[0, i], 3), color, 0.92, "above", gap=1, fit=38)
            if canvas.height > 85 * len(self.w1):
                canvas.text(spot + (0, 15), f"${symbol}¹{sub(i + 1)}$", "muted", 0.92, "above", gap=1)

    def inside(self, plot: Plot) -> Array:
        return np.clip(self.pieces[0], plot.left, plot.right)

    def draw_variations(self, plot: Plot) -> None:
        name, _, number = self.vary.partition("_")
        if number and int(number) > len(self.w1):
            plot.note(f"There is no neuron {number} to vary.", side="below")
        elif name != "none":
            index, value = int(number) - 1 if number else (), np.asarray(self.values[name])
            for by in (-1, -0.5, 0.5, 1):
                other = self.but(**{name: replaced(value, index, np.clip(value[index] + by, -1e9, 1e9))})
                p, (_, last) = other.curve(plot)
                color, label = ("green", "+0.5, +1") if by > 0 else ("rose", "−0.5, −1")
                plot.curve(p, last.a[:, 0], color, 1.5, alpha=0.8 - 0.35 * abs(by), name=label)

    def draw_bends(self, plot: Plot) -> None:
        w, slopes = self.w1[:, 0], self.pieces[1]
        edges = np.concatenate([[plot.left], self.inside(plot), [plot.right]])
        for (start, end), slope in zip(pairwise(edges), slopes, strict=False):
            p = np.linspace(start, end, 21)
            seen = p[np.abs(self.forward(p)[-1].a[:, 0] - (plot.top + plot.bottom) / 2) < (plot.top - plot.bottom) / 2]
            if len(seen) and end - start > 0.04 * (plot.right - plot.left):
                middle = seen.mean()
                inward = "left" if middle > 0 else "right"
                side: Any = f"{'above' if (slope > 0) == (middle > 0) else 'below'} {inward}" if slope else "below"
                text = "slope " * (len(slopes) <= 5) + num(slope, 3)
                plot.label((middle, self.forward(middle)[-1].a.item()), text, "accent", side=side)
        places = -self.b1 / np.where(w != 0, w, np.nan)
        heights = np.clip(self.forward(np.nan_to_num(places))[-1].a[:, 0], plot.bottom, plot.top)
        plot.handles(
            "bend",
            pairs(places, heights),
            lambda i, q: {"b1": replaced(self.b1, i, round(-w[i] * q[0], 6))},
            self.colors,
            axis="x",
            snap=0.02,
            click=lambda i, _: {"vary": "none" if self.vary == f"b1_{i + 1}" else f"b1_{i + 1}"},
            remove=lambda i, _: self.without(i),
        )

    def draw_table(self, stage: Stage, lit: int | None) -> None:
        def row(i: int) -> list[Any]:
            w, turn = self.w1[i, 0], self.w2[i] * abs(self.w1[i, 0])
            side = "right" if w > 0 else "left" if w else "–"
            return [str(i + 1), -self.b1[i] / w if w else None, *((side, turn) if self.transfer == "poslin" else "––")]

        columns, colors = ["neuron", "bend at", "active on", "slope change"], self.colors.__getitem__
        stage.table("table", "", columns, len(self.w1), row, current=lit, colors=colors, shares=[3, 3, 4, 5], digits=3)

    def working(self, at: Moment[None]) -> list[str]:
        hidden, last = self.probed
        lines = [
            f"${tint(color, 'a¹' + sub(i + 1))} = {self.transfer}({num(w)}·{par(self.p)} {signed(b)}) = {num(a)}$"
            for i, ((w,), b, a, color) in enumerate(zip(self.w1, self.b1, hidden.a[0], self.colors, strict=True))
        ]
        total = " + ".join(f"{par(w, 3)}·{par(a, 3)}" for w, a in zip(self.w2, hidden.a[0], strict=True))
        return [*lines, f"$a = {total} {signed(self.b2)} = {num(last.a.item())}$"]
