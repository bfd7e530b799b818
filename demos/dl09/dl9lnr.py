"""Linearized network response.

Near one input a deep network acts like a single neuron whose weights are the gradient. That explanation changes from
place to place, and is empty where the response is flat.

Do: Drag the input p and the baseline. Click a method's bars to see what it passes back through the network.
Book: sequel, p. 9-10
Topics: explanation, saliency, integrated gradients, LRP, relevance, DeepLIFT, tangent plane, attribution
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, sized
from nndgui.engine.attribution import Explanation, deeplift, integrated_gradient, output_gradient, relevance, saliency
from nndgui.engine.network import Layer, Network, pack
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Verdict, derived
from nndgui.model.notation import col, count, num, terms, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ..dl02._examples import check_limits
from ..dl02._hidden import transfer_names
from ..dl02._radial import RADIAL
from . import _explaining_view as view
from ._explaining_view import FLAT, METHODS

TWO_LAYERS = {"transfer": "poslin", "b2": [-1, 1], "w3": [], "b3": []}
XOR = TWO_LAYERS | {"w1": [[1, -1], [-1, 1]], "b1": [-0.5, -0.5], "w2": [[1, 1], [-1, -1]]}
XOR |= {"p": [0, 3], "path_points": 3, "limits": [-0.5, 3.5]}


def weights(name: str, label: str, *shape: Any) -> Numbers:
    return Numbers(
        RADIAL[name], label, -5, 5, shape=shape, optional=name[1] == "3", sliders=False, group="More: the weights"
    )


class LinearizedResponse(Demo[None]):
    p = Numbers([0, -1], "input p", -2, 2, shape=[2])
    baseline = Numbers([0, 0], "baseline", -2, 2, shape=[2], symbol="p̄")
    path_points = Integer(
        50, "points T on the path", 2, 200, limits=(2, 5000), help="For the integrated gradient; both ends count."
    )
    epsilon = Number(0, "ε of LRP", 0, 1)
    transfer = Choice("logsig", "hidden transfer", transfer_names("logsig", "tansig", "poslin"), group="More")
    limits = Numbers([-2, 2], "range of the axes", -12, 12, shape=[2], names=["from", "to"], group="More")
    w1, b1 = weights("w1", "W¹", (1, 8), 2), weights("b1", "b¹", (1, 8))
    w2, b2 = weights("w2", "W²", (1, 8), (1, 8)), weights("b2", "b²", (1, 8))
    w3, b3 = weights("w3", "W³", (0, 8), (1, 8)), weights("b3", "b³", (0, 8))
    method = Choice("saliency", "method", METHODS, place="none")
    view = Choice("surface", "view", {"surface": "Surface", "cut": "Along the gradient"}, place="stage")

    presets = {
        "Eq. (9.10)": {},
        "Flat summit": {"p": [0, 0], "baseline": [0, -2]},
        "XOR (P9.1 to P9.4)": XOR,
        "XOR valley": XOR | {"p": [3, 3], "baseline": [0, 3]},
        "E9.2": TWO_LAYERS
        | {"w1": [[1, -1], [-1, 1], [0, -1]], "b1": [-5, -5, -3], "w2": [[1, 1, 1], [-1, -1, -1]]}
        | {"p": [0, -5], "limits": [-12, 12]},
    }
    challenges = (
        Challenge(
            "Find a place where the gradient explains almost nothing, but the integrated gradient does.",
            lambda d, r: norm(r["gradient"]) < 0.03 and np.abs(r["integrated"]).max() > 0.5,
            {"p": [0, 0], "baseline": [0, -2]},
        ),
        Challenge(
            "Make the path so coarse that the integrated gradient misses its sum by over 0.2.",
            lambda d, r: abs(r["integrated"].sum() - r["deeplift"].sum()) > 0.2,
            {"p": [0, -2], "path_points": 2},
        ),
    )

    @property
    def given(self) -> list[tuple[Array, Array]]:
        return [(self.w1, self.b1), (self.w2, self.b2), *([(self.w3, self.b3)] if len(self.w3) or len(self.b3) else [])]

    def check(self) -> None:
        check_limits(self.limits)
        inputs = 2
        for m, (w, b) in enumerate(self.given, 1):
            if len(b) != len(w):
                raise ValueError(f"b{m}: needs {count(len(w), 'number')}, one for each row of w{m}")
            if w.shape[1] != inputs:
                raise ValueError(f"w{m}: needs {count(inputs, 'number')} in each row, one for each row of w{m - 1}")
            inputs = len(w)

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A row added to or taken from a table is a neuron, and the other tables follow."""
        inputs = 2
        fitted: dict[str, Array] = {}
        for w, b in (("w1", "b1"), ("w2", "b2"), ("w3", "b3")) if changes.keys() & RADIAL.keys() else ():
            size = len(changes.get(w, changes.get(b, self.values[w])))
            fitted |= {w: sized(self.values[w], size, inputs), b: sized(self.values[b], size)}
            inputs = size
        return fitted | changes

    def adjust(self) -> dict[str, Adjust]:
        return dict.fromkeys(("p", "baseline"), Adjust(range=(self.limits[0], self.limits[1])))

    @derived
    def network(self) -> Network:
        sizes = [len(b) for _, b in self.given]
        return Network((2, *sizes), [self.transfer] * (len(sizes) - 1) + ["logsig" if sizes[-1] == 1 else "softmax"])

    @derived
    def x(self) -> Array:
        return pack(*(part for layer in self.given for part in layer))

    def last(self, p: Array) -> Layer:
        return self.network.forward(self.x, p.reshape(-1, 2))[-1]

    @derived
    def winner(self) -> int:
        return int(self.last(self.p).n.argmax())

    def output(self, p: Array) -> Array:
        return self.last(p).a[:, self.winner].reshape(p.shape[:-1])

    def net(self, p: Array) -> float:
        return float(self.last(p).n[0, self.winner])

    @derived
    def tangent(self) -> tuple[Array, float]:
        """The weights and the bias of the single neuron."""
        gradient = output_gradient(self.network, self.x, self.p[None], self.winner)[0]
        return gradient, float(self.output(self.p) - gradient @ self.p)

    @derived
    def explanations(self) -> dict[str, Explanation]:
        what, c = (self.network, self.x, self.p), self.winner
        return {
            "saliency": saliency(*what, c),
            "integrated": integrated_gradient(*what, self.baseline, c, self.path_points),
            "lrp": relevance(*what, c, self.epsilon),
            "deeplift": deeplift(*what, self.baseline, c),
        }

    def results(self, at: Moment[None]) -> dict[str, Any]:
        (gradient, offset), outputs = self.tangent, self.last(self.p).a[0]
        found = {"outputs": outputs, "winner": self.winner, "a": outputs[self.winner], "n": self.net(self.p)}
        return found | {"gradient": gradient, "offset": offset} | {k: v.shares for k, v in self.explanations.items()}

    @property
    def linear(self) -> str:
        (g1, g2), offset = self.tangent
        return terms([(round(g1, 12), "p₁"), (round(g2, 12), "p₂"), (offset, "")], 2)

    def verdict(self, at: Moment[None]) -> Verdict:
        if norm(self.tangent[0]) < FLAT:
            differs = abs(self.net(self.p) - self.net(self.baseline)) > FLAT
            more = " Comparing with the baseline still does." if differs else ""
            return Verdict(f"\\bold{{The response is flat here,}} so the gradient explains nothing.{more}", "warn")
        return Verdict(f"Near $𝐩 = {tup(self.p, 3)}$ the network acts like one neuron: $\\bold{{a ≈ {self.linear}}}$")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        view.draw(self, stage)

    def working(self, at: Moment[None]) -> list[str]:
        (shares, backward), n = self.explanations[self.method], self.net(self.p)
        way = self.p if self.method == "saliency" else self.p - self.baseline
        rule = {
            "saliency": "∇n ∘ 𝐩",
            "integrated": "mean ∇n ∘ (𝐩 − \\bar{𝐩})",
            "lrp": "Σⱼ rⱼ w_{ji}aᵢ/(ε + Σₖ w_{jk}aₖ)",
            "deeplift": "multipliers ∘ (𝐩 − \\bar{𝐩})",
        }[self.method]
        product = "" if self.method == "lrp" else f" = {col(backward[0], 3)} ∘ {col(way, 3)}"
        return [
            f"# Output {self.winner + 1} at p",
            f"$n = {num(n)}$, $a = {num(self.output(self.p))}$",
            f"$∇a = {tup(self.tangent[0], 3)}$",
            f"# {METHODS[self.method]} explains {'n' if self.method in ('saliency', 'lrp') else 'Δn'}",
            f"${rule}{product} = {col(shares, 3)}$",
        ]
