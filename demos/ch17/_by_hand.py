"""What the two demos share in which a radial basis network is set by hand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    Demo,
    Featured,
    Moment,
    Number,
    Numbers,
    Seed,
    Stack,
    Stage,
    _,
    action,
    answer,
    derived,
    network_diagram,
    num,
    par,
    signed,
    stream,
    sub,
)
from nndgui.engine.supervised.radial_basis import Radial
from nndgui.picture.diagrams.network import editing

from ..families.checks import check_lengths
from ..families.samples import FAR, Examples
from ._neurons import check_neurons, matched
from ._response_view import without

MOST_NEURONS = 6
NEURONS = (1, MOST_NEURONS)
FREE_PLACES = (0, 1.5, -1.5, 0.5, -0.5, 1, -1)
"""Where a new neuron may go, on each axis."""


class ByHand(Demo[None]):
    """A demo adds the parameters `p`, `points` and `targets`, whose shapes depend on the number of inputs."""

    w1 = Numbers([[-1], [1]], _("centers $𝐖¹$"), -4, 4, shape=[NEURONS, 1], limits=FAR, symbol="w¹", sliders=True)
    b1 = Numbers(
        [2, 2],
        _("biases $𝐛¹$"),
        -4,
        8,
        shape=[NEURONS],
        limits=FAR,
        sliders=True,
        symbol="b¹",
        help=_("A larger bias makes a narrower hill."),
    )
    w2 = Numbers([1, 1], _("heights $𝐖²$"), -2, 2, shape=[NEURONS], limits=FAR, symbol="w²", sliders=True)
    b2 = Number(0, _("output bias $b²$"), -2, 2, limits=FAR)
    seed = Seed(group="More")

    def check(self) -> None:
        check_neurons(self)
        check_lengths(self, "points", "targets")

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow(matched(self, changes))

    @derived
    def net(self) -> Radial:
        return Radial(self.w1, self.b1, self.w2, self.b2)

    @property
    def data(self) -> Examples:
        return Examples(self.read("points"), self.read("targets"))

    @property
    def probe(self) -> Array:
        return np.atleast_1d(self.read("p"))

    @derived
    def probed(self) -> tuple[Array, float]:
        """a¹ and a² at the probe."""
        a1 = self.net.a1(self.probe)
        return a1, float(a1 @ self.w2) + self.b2

    @action(_("Add neuron"), enabled=lambda demo: len(demo.w1) < MOST_NEURONS)
    def add_neuron(self, at: Moment[None]) -> Changes:
        """Add a hill where there is most room."""
        places = np.outer(FREE_PLACES, np.ones(self.w1.shape[1]))
        center = places[np.argmax(self.net.distances(places).min(axis=1))]
        return {"w1": np.vstack([self.w1, center]), "b1": np.append(self.b1, 2), "w2": np.append(self.w2, 1)}

    @action(_("Remove neuron"), enabled=lambda demo: len(demo.w1) > 1)
    def remove_neuron(self, at: Moment[None]) -> Changes:
        """Remove the last hill. A right click on a center removes that hill."""
        return without(self.net, -1).weights

    @action(_("Random"))
    def random(self, at: Moment[None]) -> Changes:
        """Give every weight and bias a random value."""
        rng, changes = stream(self.seed, "weights"), {}
        for name, old in self.net.weights.items():
            declared = getattr(type(self), name)
            changes[name] = np.round(rng.uniform(declared.lo, declared.hi, np.shape(old)), 1)
        return changes | {"seed": Seed.after(self.seed)}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        a1, a2 = self.probed
        return {"a1": a1, "a2": a2, "outputs": self.net.a2(self.data.p)}

    def draw_network(self, stage: Stage, at: Moment[None], colors: Sequence[str]) -> None:
        """The diagram, in which every weight is dragged sideways or typed. Ask hides its signals."""
        net, (a1, a2) = self.net, self.probed
        radial = Stack(net.w1, net.b1, net.transfer, colors=colors, radial=True)
        linear = Stack(net.w2, net.b2, "purelin")
        if not at.asking:
            radial = radial._replace(n=net.distances(self.probe) * net.b1, a=a1)
            linear = linear._replace(n=a2, a=a2)
        title = _("Each neuron measures the distance from the input to its center")
        change = editing(self, "w1", "b1", "w2", "b2", p="p")
        network_diagram(stage, "network", title, [radial, linear], p=self.probe, change=change)

    def working(self, at: Moment[None]) -> list[str]:
        net, (a1, a2) = self.net, self.probed
        form = "exp(−({}·{})²)" if net.transfer == "radbas" else "{}·{}"
        lines: list[str] = [Featured(f"$a¹ᵢ = {form.format('‖𝐩 − ᵢ𝐰¹‖', 'b¹ᵢ')}$")]
        outputs = [answer(par(a, digits=3)) for a in a1]
        for i, (distance, bias) in enumerate(zip(net.distances(self.probe), net.b1, strict=True)):
            lines.append(f"$a¹{sub(i + 1)} = {form.format(num(distance), par(bias))} = {outputs[i]}$")
        products = " + ".join(f"{par(w, digits=3)}·{a}" for w, a in zip(net.w2, outputs, strict=True))
        total = f"$a² = 𝐖²𝐚¹ + b² = {products} {signed(net.b2, digits=3)} = {answer(num(a2, digits=3))}$"
        return [*lines, Featured(total)]
