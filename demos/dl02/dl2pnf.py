"""Poslin network function.

Each ReLU neuron adds one bend to the response. Its bias places the bend, and its weights set the change of slope.

Do: Drag a bend sideways, or the curve up and down. Right-click a bend to remove its neuron.
Book: sequel, p. 2-8
Topics: ReLU, piecewise linear, function approximation, hidden neurons
Order: 1
"""

from itertools import pairwise
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Moment,
    Number,
    Plot,
    Seed,
    Stack,
    Stage,
    Verdict,
    _,
    action,
    answer,
    derived,
    network_diagram,
    ngettext,
    num,
    pairs,
    par,
    pgettext,
    sentences,
    signed,
    span,
    stream,
    sub,
    tint,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.deep.piecewise import linear_pieces
from nndgui.engine.network import Layer
from nndgui.picture.diagrams.network import editing
from nndgui.picture.diagrams.neuron import response
from nndgui.picture.sketch import Dash, Side

from ..families.hidden_layer import MOST, PER_NEURON, HiddenLayer

SYMBOLS = dict(zip(PER_NEURON, ("w¹", "b¹", "w²"), strict=True))
VARIED = {f"{name}_{i}": SYMBOLS[name] + sub(i) for i in range(1, MOST + 1) for name in PER_NEURON}
LEAST_WIDTH_FOR_OUTPUTS = 400
"""In a narrower diagram, the neurons' outputs would make all its numbers tiny."""
INPUTS = (-2, 2)
"""The range of p in view."""
MOST_NAMED_SLOPES = 5


def traces(demo: "PoslinNetworkFunction", wanted: Any) -> bool:
    """Whether the response is close to a function over all inputs in view."""
    p = np.linspace(*INPUTS, 41)
    return bool(np.abs(demo.output(p) - wanted(p)).max() < 0.1)


class PoslinNetworkFunction(HiddenLayer):
    p = Number(0.5, _("input $p$"), -2, 2)
    vary = Choice(
        "none",
        _("also vary"),
        {"none": _("nothing"), "b2": "b²"} | VARIED,
        help=_("Also draw the response with this number changed by ±0.5 and ±1."),
    )
    seed = Seed(place="none")

    first = ("b1", "w2", "w1")
    presets = {
        "Ramp (Figure 2.11)": {},
        "Varying a bias (Figure 2.12)": {"vary": "b1_2"},
        "P2.2": {"w1": [[2], [1]], "b1": [0, 1], "w2": [1, -1]},
        "E2.2": {"w1": [[-1], [1]], "b1": [0.5, 1], "w2": [1, 1], "b2": -1},
        "Triangle, Eq. (2.6)": {"b1": [0, -0.5], "w2": [2, -4]},
    }
    challenges = (
        Challenge(
            _("Build the function a = |p|."),
            lambda d, r: traces(d, np.abs),
            {"w1": [[1], [-1]], "b1": [0, 0], "w2": [1, 1]},
        ),
        Challenge(
            _("Build a triangle that is 1 at p = 0, and 0 outside −1…1. You need a third neuron."),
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

    @action(_("Random"))
    def randomize(self, at: Moment[None]) -> Changes:
        """Choose every weight and bias at random from its slider's range."""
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
        if self.transfer == "purelin":
            return Verdict(_("With purelin, any number of neurons makes only one straight line."), "warn")
        if self.transfer != "poslin":
            said = _("Each neuron adds one scaled and shifted copy of {transfer}.")
            return Verdict(said.format(transfer=self.transfer))
        bends, slopes = self.pieces
        if not len(bends):
            return Verdict(_("The response has no bend, because all weights of the first layer are 0."))
        said = ngettext(
            "The hidden layer makes {bends} bend, so the response has {pieces} straight pieces.",
            "The hidden layer makes {bends} bends, so the response has {pieces} straight pieces.",
            len(bends),
        ).format(bends=len(bends), pieces=len(slopes))
        if outside := int((np.abs(bends) > INPUTS[1]).sum()):
            more = ngettext("{count} bend is outside −2…2.", "{count} bends are outside −2…2.", outside)
            said = sentences(said, more.format(count=outside))
        return Verdict(said)

    def curve(self, left: float, right: float) -> tuple[Array, list[Layer]]:
        """Inputs that include every neuron's corners, and the network's answers to them."""
        own = [response(self.transfer, left, right, w, b)[:, 0] for (w,), b in zip(self.w1, self.b1, strict=True)]
        p = np.unique(np.concatenate(own))
        return p, self.forward(p)

    @derived
    def in_view(self) -> tuple[Array, list[Layer]]:
        return self.curve(*INPUTS)

    def output(self, p: Any) -> Array:
        return self.forward(p)[-1].a[:, 0]

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("response", _("Response"), self.draw_response),
            Figure("parts", _("Each neuron's part"), self.draw_parts),
            Figure("network", _("Network"), self.draw_network, weight=1.1),
            more=[Figure("table", _("Table of bends"), self.draw_table)],
            share=0.5,
        )

    def draw_response(self, stage: Stage, at: Moment[None]) -> None:
        title = _("The response bends where a neuron turns on") if self.transfer == "poslin" else _("The response")
        heights = span(self.in_view[1][-1].a, least=(-1, 3))
        plot = stage.plot("response", title, ("$p$", *INPUTS), ("$a$", *heights), link="p")
        self.draw_variations(plot)
        p, layers = self.curve(plot.left, plot.right)
        plot.curve(p, layers[-1].a[:, 0], color="accent", width=4, pin=True)
        edges = np.concatenate([[plot.left], np.clip(self.pieces[0], plot.left, plot.right), [plot.right]])
        self.label_slopes(plot, edges)
        self.draw_bends(plot)
        a = self.probed[-1].a.item()
        plot.dots((self.p, a), color="ink", size=11)
        plot.probe("probe", self.p, lambda value: {"p": value}, label="" if at.asking else f"$a = {num(a, 3)}$")
        self.grip_curve(plot, np.unique(edges))

    def grip_curve(self, plot: Plot, edges: Array) -> None:
        """A drag on any piece of the curve changes b². A curved piece is gripped as four straight ones."""

        def lifted(way: Array) -> Changes:
            return {"b2": round(self.b2 + way[1], 2)}

        parts = 1 if self.transfer == "poslin" else 4
        p = np.unique(np.linspace(edges[:-1], edges[1:], parts + 1))
        for n, (start, end) in enumerate(pairwise(pairs(p, self.output(p))), 1):
            plot.grip_line(f"curve, piece {n}", start, end, slide=lifted, axis="y")

    def draw_variations(self, plot: Plot) -> None:
        if self.vary == "none":
            return
        name, _separator, number = self.vary.partition("_")
        if number and int(number) > len(self.w1):
            plot.note(_("There is no neuron {number} to vary.").format(number=number), side="below")
            return
        index = int(number) - 1 if number else ()
        value = np.asarray(self.values[name])
        for by in (-1, -0.5, 0.5, 1):
            other = self.but(**{name: replaced(value, index, np.clip(value[index] + by, -1e9, 1e9))})
            p, layers = other.curve(plot.left, plot.right)
            dash: Dash = "dash" if by > 0 else "dot"
            label = "+0.5, +1" if by > 0 else "−0.5, −1"
            plot.curve(p, layers[-1].a[:, 0], color="accent", width=2, dash=dash, name=label)

    def label_slopes(self, plot: Plot, edges: Array) -> None:
        slopes = self.pieces[1]
        for (start, end), slope in zip(pairwise(edges), slopes, strict=False):
            p = np.linspace(start, end, 21)
            a = self.output(p)
            seen = (plot.bottom < a) & (a < plot.top)
            if not seen.any() or end - start < 0.04 * (plot.right - plot.left):
                continue
            text = num(slope, 3)
            if len(slopes) <= MOST_NAMED_SLOPES:
                text = _("slope {slope}").format(slope=text)
            side: Side = "above left" if slope > 0 else "above right" if slope < 0 else "above"
            plot.label((p[seen].mean(), a[seen].mean()), text, color="accent", size=1.15, side=side)

    def draw_bends(self, plot: Plot) -> None:
        w = self.w1[:, 0]
        places = -self.b1 / np.where(w != 0, w, np.nan)
        bends = pairs(places, np.clip(self.output(np.nan_to_num(places)), plot.bottom, plot.top))

        def moved(i: int, point: Array) -> Changes:
            return {"b1": replaced(self.b1, i, round(-w[i] * point[0], 6))}

        def varied(i: int, _point: Array) -> Changes:
            bias = f"b1_{i + 1}"
            return {"vary": "none" if self.vary == bias else bias}

        plot.handles(
            "bend",
            bends,
            moved,
            color=self.colors,
            size=19,
            axis="x",
            snap=0.02,
            click=varied,
            remove=lambda i, _point: self.without(i),
        )
        plot.prompt(bends[0], _("Drag a bend"))

    def lit_neuron(self, stage: Stage) -> int | None:
        bend = stage.lit("bend")
        return stage.hovered("layer 1 neuron") if bend is None else bend

    def draw_parts(self, stage: Stage, at: Moment[None]) -> None:
        heights = span(self.w2 * self.in_view[1][0].a, least=(-1, 1))
        title = _("The response is the sum of these parts and $b²$")
        plot = stage.plot("parts", title, ("$p$", *INPUTS), ("$w²ᵢa¹ᵢ$", *heights))
        p, (hidden, _last) = self.curve(plot.left, plot.right)
        lit = self.lit_neuron(stage)
        for i, color in enumerate(self.colors):
            part = self.w2[i] * hidden.a[:, i]
            plot.curve(p, part, color=color, width=5 if i == lit else 3)
            far = int(np.abs(part).argmax())
            if len(self.w1) <= 4:
                plot.label((p[far], part[far]), _("neuron {number}").format(number=i + 1), color=color, side="left")
        plot.vline(self.p, color="muted")

    def draw_network(self, stage: Stage, at: Moment[None]) -> None:
        hidden, last = self.probed
        layers = [Stack(self.w1, self.b1, self.transfer, colors=self.colors), Stack(self.w2, self.b2, "purelin")]
        if not at.asking and stage.room("network")[0] >= LEAST_WIDTH_FOR_OUTPUTS:
            layers = [layers[0]._replace(a=hidden.a), layers[1]._replace(a=last.a)]
        change = editing(self, "w1", "b1", "w2", "b2", p="p")
        network_diagram(
            stage, "network", _("Each hidden neuron has the color of its bend"), layers, p=self.p, change=change
        )

    def draw_table(self, stage: Stage, at: Moment[None]) -> None:
        def row(i: int) -> list[Any]:
            w = self.w1[i, 0]
            if not w:
                return [str(i + 1), "–", "–", "–"]
            if self.transfer != "poslin":
                return [str(i + 1), -self.b1[i] / w, "–", "–"]
            side = pgettext("side", "right") if w > 0 else pgettext("side", "left")
            return [str(i + 1), -self.b1[i] / w, side, self.w2[i] * abs(w)]

        stage.table(
            "table",
            _("Where each neuron bends the response"),
            [_("neuron"), _("bend at"), _("active side"), _("slope change")],
            len(self.w1),
            row,
            current=self.lit_neuron(stage),
            colors=self.colors.__getitem__,
            shares=[3, 3, 4, 5],
            digits=3,
        )

    def working(self, at: Moment[None]) -> list[str]:
        hidden, last = self.probed
        lines: list[str] = [Featured(f"$a¹ᵢ = {self.transfer}(w¹ᵢp + b¹ᵢ)$")]
        for i, color in enumerate(self.colors):
            n = f"{num(self.w1[i, 0])}·{par(self.p)} {signed(self.b1[i])}"
            lines.append(f"${tint(color, 'a¹' + sub(i + 1))} = {self.transfer}({n}) = {answer(num(hidden.a[0, i]))}$")
        products = [f"{par(w, 3)}·{par(a, 3)}" for w, a in zip(self.w2, hidden.a[0], strict=True)]
        if at.asking:
            products = [f"{par(w, 3)}·a¹{sub(i)}" for i, w in enumerate(self.w2, 1)]
        return [
            *lines,
            f"$a = \\sum_{{i=1}}^{{{len(self.w1)}}} w²ᵢa¹ᵢ + b²$",
            Featured(f"$a = {' + '.join(products)} {signed(self.b2)} = {answer(num(last.a.item()))}$"),
        ]
