"""Linearized network response.

Near one input, a deep network acts like one linear neuron whose weights are the gradient at that input.

Do: Drag the input p. Under Explanations, drag the baseline too, and click a method to see its calculation.
Book: sequel, p. 9-10
Topics: explanation, saliency, integrated gradients, LRP, relevance, DeepLIFT, tangent plane, attribution
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Number,
    Numbers,
    Stack,
    Stage,
    Verdict,
    _,
    answer,
    col,
    derived,
    frac,
    network_diagram,
    ngettext,
    norm,
    num,
    sentences,
    terms,
    tint,
    tup,
)
from nndgui.engine.arrays import sized
from nndgui.engine.deep.attribution import (
    Explanation,
    deeplift,
    integrated_gradient,
    output_gradient,
    relevance,
    saliency,
)
from nndgui.engine.network import Network, pack
from nndgui.picture.diagrams.network import Tag

from ..families.hidden_layer import transfer_names
from ..families.radial_network import RADIAL
from ..families.two_classes import check_limits
from ._explaining_view import EXPLAIN_THE_CHANGE, METHODS, PASSED_BACK, draw_shares, short
from ._tangent_view import FLAT, Response, Tangent, draw_cut, draw_plane, draw_surface, snap_of

EXPLANATIONS = "More: the explanations"
TWO_LAYERS = {"transfer": "poslin", "b2": [-1, 1], "w3": [], "b3": []}
XOR = TWO_LAYERS | {"w1": [[1, -1], [-1, 1]], "b1": [-0.5, -0.5], "w2": [[1, 1], [-1, -1]]}
XOR |= {"p": [0, 3], "path_points": 3, "limits": [-0.5, 3.5], "view": "shares"}


def weights(name: str, label: str, *shape: Any) -> Numbers:
    return Numbers(
        RADIAL[name], label, -5, 5, shape=shape, optional=name[1] == "3", sliders=False, group="More: the weights"
    )


class LinearizedResponse(Demo[None]):
    p = Numbers([0, -1], _("input $𝐩$"), -2, 2, shape=[2], symbol="p")
    baseline = Numbers([0, 0], _("baseline"), -2, 2, shape=[2], symbol="p̄", group=EXPLANATIONS)
    path_points = Integer(
        50,
        _("points $T$ on the path"),
        2,
        200,
        limits=(2, 5000),
        help=_("The integrated gradient uses so many points, including both ends."),
        group=EXPLANATIONS,
    )
    epsilon = Number(0, _("$ε$ of LRP"), 0, 1, group=EXPLANATIONS)
    transfer = Choice("logsig", _("hidden transfer"), transfer_names("logsig", "tansig", "poslin"), group="More")
    limits = Numbers([-2, 2], _("range of the axes"), -12, 12, shape=[2], names=[_("from"), _("to")], group="More")
    w1, b1 = weights("w1", "$𝐖¹$", (1, 8), 2), weights("b1", "$𝐛¹$", (1, 8))
    w2, b2 = weights("w2", "$𝐖²$", (1, 8), (1, 8)), weights("b2", "$𝐛²$", (1, 8))
    w3, b3 = weights("w3", "$𝐖³$", (0, 8), (1, 8)), weights("b3", "$𝐛³$", (0, 8))
    method = Choice("saliency", _("method"), METHODS, place="none")
    view = Choice(
        "surface",
        _("view"),
        {"surface": _("Surface"), "cut": _("Cross-section"), "shares": _("Explanations")},
        place="stage",
    )

    first = ("p",)
    presets = {
        "Eq. (9.10)": {},
        "Flat summit": {"p": [0, 0], "baseline": [0, -2], "view": "shares"},
        "XOR (P9.1 to P9.4)": XOR,
        "XOR valley": XOR | {"p": [3, 3], "baseline": [0, 3]},
        "E9.2": TWO_LAYERS
        | {"w1": [[1, -1], [-1, 1], [0, -1]], "b1": [-5, -5, -3], "w2": [[1, 1, 1], [-1, -1, -1]]}
        | {"p": [0, -5], "limits": [-12, 12], "view": "shares"},
    }
    challenges = (
        Challenge(
            _("Find an input where the gradient is almost zero, but the integrated gradient is not."),
            lambda d, r: norm(r["gradient"]) < 0.03 and np.abs(r["integrated"]).max() > 0.5,
            {"p": [0, 0], "baseline": [0, -2]},
        ),
        Challenge(
            _("Use so few points that the sum of the integrated gradient differs from Δn by more than 0.2."),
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
                message = ngettext(
                    "b{m}: needs {count} number, one for each row of w{m}",
                    "b{m}: needs {count} numbers, one for each row of w{m}",
                    len(w),
                )
                raise ValueError(message.format(m=m, count=len(w)))
            if w.shape[1] != inputs:
                message = ngettext(
                    "w{m}: needs {count} number in each row, one for each row of w{before}",
                    "w{m}: needs {count} numbers in each row, one for each row of w{before}",
                    inputs,
                )
                raise ValueError(message.format(m=m, count=inputs, before=m - 1))
            inputs = len(w)

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A row added to or taken from a table is a neuron, and the other tables follow."""
        if not changes.keys() & RADIAL.keys():
            return changes
        inputs = 2
        fitted: dict[str, Array] = {}
        for w, b in (("w1", "b1"), ("w2", "b2"), ("w3", "b3")):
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

    @derived
    def winner(self) -> int:
        return int(self.network.forward(self.x, self.p[None])[-1].n.argmax())

    @derived
    def response(self) -> Response:
        return Response(self.network, self.x, self.winner)

    @derived
    def tangent(self) -> Tangent:
        gradient = output_gradient(self.network, self.x, self.p[None], self.winner)[0]
        return Tangent(self.p, float(self.response.output(self.p)), gradient)

    @derived
    def change(self) -> float:
        """Of the winner's net input, from the baseline to p."""
        return self.response.net(self.p) - self.response.net(self.baseline)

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
        outputs = self.response.last(self.p).a[0]
        return {
            "outputs": outputs,
            "winner": self.winner,
            "a": outputs[self.winner],
            "n": self.response.net(self.p),
            "gradient": self.tangent.gradient,
            "offset": self.tangent.offset,
            **{method: explanation.shares for method, explanation in self.explanations.items()},
        }

    def verdict(self, at: Moment[None]) -> Verdict:
        if self.tangent.is_flat:
            said = _("\\bold{The response is flat here,} so the gradient explains nothing.")
            more = _("A comparison with the baseline still explains it.") if abs(self.change) > FLAT else ""
            return Verdict(sentences(said, more), "warn")
        g1, g2 = np.round(self.tangent.gradient, 12)
        linear = terms([(g1, "p₁"), (g2, "p₂"), (self.tangent.offset, "")], 2)
        said = _("Near $𝐩 = {p}$ the network acts like one linear neuron: ${equation}$")
        return Verdict(said.format(p=tup(self.p, 3), equation=f"\\bold{{a ≈ {linear}}}"))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        views = {
            "surface": Figure("surface", _("Surface and tangent plane"), self.draw_surface),
            "cut": Figure("cut", _("Cross-section"), self.draw_cut),
            "shares": Figure("shares", _("Four explanations"), self.draw_shares),
        }
        main = views.pop(self.view)
        network = Figure("network", _("Values passed back"), self.draw_network)
        plane = Figure("plane", _("Inputs and gradients"), self.draw_plane)
        stage.show(main, plane, more=[*views.values(), network], share=0.55)

    def draw_surface(self, stage: Stage, at: Moment[None]) -> None:
        draw_surface(stage, self.response, self.tangent, self.limits)

    def draw_cut(self, stage: Stage, at: Moment[None]) -> None:
        draw_cut(stage, self.response, self.tangent, self.limits)

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        plot = draw_plane(stage, self.response, self.tangent, self.limits)
        snap = snap_of(self.limits)
        if "shares" in stage.shown_figures:
            plot.line([self.baseline, self.p], color="ink", width=1.5, dash="dot")
            if self.path_points <= 12:
                plot.dots(np.linspace(self.baseline, self.p, self.path_points), color="ink", size=7)
            plot.handle(
                "baseline",
                self.baseline,
                lambda p: {"baseline": p},
                color="ink",
                label=_("baseline"),
                shape="diamond",
                snap=snap,
            )
        plot.background("place the input", place=lambda p: {"p": p}, snap=snap)
        plot.handle("input", self.p, lambda p: {"p": p}, color="ink", label="$𝐩$", snap=snap)
        plot.prompt(self.p, _("Drag the input"), side="below")

    def draw_shares(self, stage: Stage, at: Moment[None]) -> None:
        shares = {method: explanation.shares for method, explanation in self.explanations.items()}
        asked = self.method if at.asking else ""
        draw_shares(stage, shares, self.method, self.response.net(self.p), self.change, asked)

    def draw_network(self, stage: Stage, at: Moment[None]) -> None:
        at_inputs, *at_layers = self.explanations[self.method].backward
        tags = {("p", 0, j, 0): Tag("?" if at.asking else short(value), "green") for j, value in enumerate(at_inputs)}
        for m, values in enumerate(at_layers):
            tags |= {("a", m, i, 0): Tag(short(value), "green") for i, value in enumerate(values)}
        transfers = [transfer.name for transfer in self.network.transfers]
        layers = [Stack(w, b, transfer) for (w, b), transfer in zip(self.given, transfers, strict=True)]
        network_diagram(stage, "network", tint("green", PASSED_BACK[self.method]), layers, p=at_inputs, tags=tags)

    def working(self, at: Moment[None]) -> list[str]:
        p, a, gradient = self.tangent
        lines: list[str] = [
            "# " + _("The linear neuron for output {number}").format(number=self.winner + 1),
            f"$a(𝐩) = {num(a)}$",
            Featured(f"$𝐰 = ∇a(𝐩) = {col(gradient, 3)}$"),
            Featured(f"$b = a(𝐩) − 𝐰ᵀ𝐩 = {answer(num(self.tangent.offset, 3))}$"),
        ]
        if self.view != "shares":
            return lines
        shares, backward = self.explanations[self.method]
        rule = {
            "saliency": "∇n ∘ 𝐩",
            "integrated": frac(1, "T") + "\\sum_{t=1}^{T} ∇n(𝐩_t) ∘ (𝐩 − \\bar{𝐩})",
            "lrp": "\\sum_j r_j" + frac("w_{j,i}a_i", "ε + \\sum_k w_{j,k}a_k"),
            "deeplift": frac("Δn", "Δ𝐩") + " ∘ (𝐩 − \\bar{𝐩})",
        }[self.method]
        if self.method != "lrp":
            way = p - self.baseline if self.method in EXPLAIN_THE_CHANGE else p
            rule += f" = {col(backward[0], 3)} ∘ {col(way, 3)}"
        return [f"# {METHODS[self.method]}", f"${rule} = {answer(col(shares, 3))}$", *lines]
