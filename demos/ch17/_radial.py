"""What the demos of chapter 17 share: a network set by hand, and a sine wave to be fitted."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.radial import Radial
from nndgui.model.demo import Changes, Demo, action, derived
from nndgui.model.notation import num, par, signed, sub
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.network import editing

from ..ch13._data import FAR, POINTS, TARGETS, Examples, Sampled, check_pairs
from ._diagram_view import draw_diagram
from ._response_view import without

S = TypeVar("S")
MOST_NEURONS = 6
NEURONS = (1, MOST_NEURONS)


def check_neurons(demo: Demo[Any]) -> None:
    check_pairs(demo, "w1", "b1")
    check_pairs(demo, "w1", "w2")


def matched(demo: Demo[Any], changes: dict[str, Any]) -> dict[str, Any]:
    """When an edit changes the length of w1, b1 or w2, the other two follow. New entries repeat old ones."""
    names = ("w1", "b1", "w2")
    size = next((len(changes[name]) for name in names if isinstance(changes.get(name), list | np.ndarray)), 0)
    rows = np.arange(size) % len(demo.values["w1"])
    return {name: demo.values[name][rows] for name in names if size} | changes


def counted(changes: dict[str, Any]) -> dict[str, Any]:
    """When an edit gives own centers, the slider for the number of hills counts them."""
    own = len(changes["w1"]) if isinstance(changes.get("w1"), list | np.ndarray) else 0
    return {"hidden": own} | changes if own else changes


class ByHand(Demo[None]):
    w1 = Numbers([[-1], [1]], "centers w¹", -4, 4, shape=[NEURONS, 1], limits=FAR, symbol="w¹", sliders=True)
    b1 = Numbers([2, 2], "biases b¹", -4, 8, shape=[NEURONS], limits=FAR, sliders=True, help="Larger is narrower.")
    w2 = Numbers([1, 1], "heights w²", -2, 2, shape=[NEURONS], limits=FAR, sliders=True)
    b2 = Number(0, "offset b²", -2, 2, limits=FAR)
    seed = Seed(group="More")

    def check(self) -> None:
        check_neurons(self)
        check_pairs(self)

    def follow(self, changes: dict[str, Any]) -> Changes:
        return matched(self, changes)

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

    @action("Add neuron", enabled=lambda demo: len(demo.w1) < MOST_NEURONS)
    def add_neuron(self, at: Moment[None]) -> Changes:
        """Add a hill where there is most room."""
        places = np.outer([0, 1.5, -1.5, 0.5, -0.5, 1, -1], np.ones(self.w1.shape[1]))
        center = places[np.argmax(self.net.distances(places).min(axis=1))]
        return {"w1": np.vstack([self.w1, center]), "b1": np.append(self.b1, 2), "w2": np.append(self.w2, 1)}

    @action("Remove neuron", enabled=lambda demo: len(demo.w1) > 1)
    def remove_neuron(self, at: Moment[None]) -> Changes:
        """Remove the last hill. A right click on a center removes that one."""
        return without(self.net, -1).weights

    @action("Random")
    def random(self, at: Moment[None]) -> Changes:
        """Draw every weight and bias from its slider's range."""
        rng, changes = stream(self.seed, "weights"), {}
        for name, old in self.net.weights.items():
            declared = getattr(type(self), name)
            changes[name] = np.round(rng.uniform(declared.lo, declared.hi, np.shape(old)), 1)
        return changes | {"seed": (self.seed + 1) % 2**31}

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return {"a1": self.probed[0], "a2": self.probed[1], "outputs": self.net.a2(self.data.p)}

    def draw_network(self, stage: Stage) -> None:
        draw_diagram(stage, self.net, self.probe, *self.probed, editing(self, "w1", "b1", "w2", "b2", p="p"))

    def working(self, at: Moment[None]) -> list[str]:
        net, (a1, a2) = self.net, self.probed
        form = "exp(−({}·{})²)" if net.transfer == "radbas" else "{}·{}"
        lines = [f"$a¹ᵢ = {form.format('‖𝐩 − ᵢ𝐰¹‖', 'b¹ᵢ')}$"]
        for i, (distance, bias, a) in enumerate(zip(net.distances(self.probe), net.b1, a1, strict=True)):
            lines += [f"$a¹{sub(i + 1)} = {form.format(num(distance), par(bias))} = {num(a)}$"]
        products = " + ".join(f"{par(w, 3)}·{par(a, 3)}" for w, a in zip(net.w2, a1, strict=True))
        return [*lines, f"$a² = {products} {signed(net.b2, 3)} = {num(a2)}$"]


class Fitted(Sampled[S]):
    points, targets = POINTS.but(lo=-2, hi=2), TARGETS.but(lo=-2, hi=4)

    def fit_results(self, net: Radial) -> dict[str, Any]:
        return net.weights | {"outputs": net.a2(self.data.p), "sse": net.sse(*self.data)}


class SineFit(Fitted[S]):
    samples = Integer(10, "points Q", 2, 20, limits=(1, 200), group="The data")
    noise = Number(0, "noise σ", 0, 1, limits=(0, 100), group="The data")
    frequency = Number(0.5, "frequency", 0.0625, 1, limits=(0, 100), group="The data", help="Cycles per unit of p.")
    phase = Number(90, "phase in degrees", 0, 360, limits=(-3600, 3600), group="More")
    spacing = Choice("even", "spacing of the inputs", ["even", "random"], group="More")

    generators = ("samples", "noise", "spacing")

    def truth(self, p: Array) -> Array:
        return 1 + np.sin(2 * np.pi * self.frequency * p[:, 0] + np.radians(self.phase))

    def generate(self) -> Examples:
        q, even = self.samples, self.spacing == "even"
        p = (np.linspace(-2, 2, q) if even else np.sort(stream(self.seed, "inputs").uniform(-2, 2, q)))[:, None]
        return Examples(p, self.truth(p) + self.noise * stream(self.seed, "noise").standard_normal(q))
