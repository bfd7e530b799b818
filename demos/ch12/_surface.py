"""The surface that the demos of chapter 12 search: a network's error over two of its parameters, or a quadratic."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    VIEW,
    Adjust,
    Array,
    Changes,
    Choice,
    Choices,
    Component,
    Moment,
    Needs,
    Number,
    Numbers,
    _,
    action,
    derived,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.network import Network, pack
from nndgui.engine.optimization.optimizers import levenberg_marquardt, until
from nndgui.engine.supervised.error_surface import ErrorSurface, error_surface
from nndgui.picture.axes import nice

from ..families.checks import check_lengths
from ..families.quadratic import QuadraticForm
from ..families.window import Window

Pair = tuple[str, ...]


class Framing(NamedTuple):
    """How the surface over a pair of parameters is first shown."""

    window: Window
    start: tuple[float, float]


SYMBOLS = {"w1_1": "w¹₁,₁", "w1_2": "w¹₂,₁", "b1_1": "b¹₁", "b1_2": "b¹₂", "w2_1": "w²₁,₁", "w2_2": "w²₁,₂", "b2": "b²"}
TWO_WEIGHTS: Pair = ("w1_1", "w2_1")
WEIGHT_AND_BIAS: Pair = ("w1_1", "b1_1")
TWO_BIASES: Pair = ("b1_1", "b1_2")
BOOK_PAIRS = {
    TWO_WEIGHTS: Framing(Window(-5, 15, -5, 15), (-4, -4)),
    WEIGHT_AND_BIAS: Framing(Window(-10, 30, -25, 15), (5, 5)),
    TWO_BIASES: Framing(Window(-10, 10, -10, 10), (-1, 1.5)),
}
"""Figures 12.3 to 12.5."""
TRANSFERS = ["logsig", "tansig", "purelin", "square"]
WEIGHTS = {"w1", "b1", "w2", "b2"}
OF_NETWORK = ("w1", "b1", "w2", "b2", "transfer1", "transfer2", "points", "targets")
OF_QUADRATIC = ("hessian", "d", "c")
NETWORK = "More: the network"
INPUTS = np.arange(-20, 21) / 10
ON_QUADRATIC: dict[str, Any] = {"surface": "quadratic", "x0": [0.5, 0.5]}
P12_4: dict[str, Any] = {"surface": "quadratic", "hessian": [[2, 1], [1, 2]], "x0": [0.8, -0.25]}
BY_HAND = 3
"""A student works up to so many examples or steps by hand."""
SAFE_SHARE = 0.875
"""Of the largest stable learning rate, as in Figure 9.2."""


class NetworkSurface(Component):
    """The error of a 1-2-1 network as a function of two of its parameters, and a start on it."""

    x0 = Numbers([-4, -4], _("start $𝐱₀$"), -5, 15, shape=[2], symbol="x")
    surface = Choice("network", _("surface"), {"network": _("network")}, place="none")
    pair = Choices(TWO_WEIGHTS, _("trained parameters"), SYMBOLS, place="none", help=_("These two make up x."))
    w1 = Numbers([[10], [10]], _("weights $𝐖¹$"), -20, 20, shape=[(1, 2), 1], symbol="w¹", sliders=True, group=NETWORK)
    b1 = Numbers([-5, 5], _("biases $𝐛¹$"), -20, 20, shape=[(1, 2)], symbol="b¹", group=NETWORK)
    w2 = Numbers([1, 1], _("weights $𝐖²$"), -20, 20, shape=[(1, 2)], names=["w²₁,₁", "w²₁,₂"], group=NETWORK)
    b2 = Number(-1, _("bias $b²$"), -20, 20, group=NETWORK)
    transfer1 = Choice("logsig", _("hidden layer $f¹$"), TRANSFERS, group=NETWORK)
    transfer2 = Choice("logsig", _("output layer $f²$"), TRANSFERS, group=NETWORK)
    points = Numbers([], _("own data"), -2, 2, shape=[(0, 200), 1], names=["p"], beside=["targets"], group=NETWORK)
    targets = Numbers([], _("targets $t$"), 0, 1, shape=[(0, 200)], limits=(-1e9, None), place="none")

    @property
    def names(self) -> list[str]:
        """The network's parameters, in the order of its vector of weights."""
        return [name for name in SYMBOLS if len(self.w1) == 2 or not name.endswith("_2")]

    def check(self) -> None:
        check_lengths(self.demo, "w1", "b1", "w2")
        check_lengths(self.demo, "points", "targets")
        if len(self.pair) != 2 or not set(self.pair) <= set(self.names):
            raise ValueError(
                "pair: " + _("needs two different names among {names}").format(names=", ".join(self.names))
            )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A hidden neuron comes or goes in W¹, b¹ and W² together. With own data, a trained weight moves the start."""
        if (size := len(changes.get("w1", self.w1))) != len(self.w1):
            return {name: np.resize(self.demo.values[name], size) for name in ("b1", "w2")} | changes
        if len(self.points) and changes.keys() <= WEIGHTS:
            edited = self.of(self.demo.but(**changes)).errors
            before, after = self.errors.weights[edited.pair], edited.weights[edited.pair]
            return {"x0": np.where(after != before, after, self.x0), **changes}
        return changes

    def start_at_weights(self, given: Collection[str]) -> Changes:
        """With own data a trained weight is not a target, so a call that gives it can only mean where to start."""
        is_given = [name.partition("_")[0] in given for name in self.pair]
        if "x0" in given or not (self.on_network and len(self.points) and any(is_given)):
            return {}
        return {"x0": np.where(is_given, self.errors.weights[self.errors.pair], self.x0)}

    def adjust(self) -> dict[str, Adjust]:
        left, right, bottom, top = self.home
        return {"x0": Adjust(range=(min(left, bottom), max(right, top)))}

    @property
    def on_network(self) -> bool:
        return bool(self.surface == "network")

    @derived
    def errors(self) -> ErrorSurface:
        network = Network((1, len(self.w1), 1), (self.transfer1, self.transfer2))
        weights = pack(self.w1, self.b1, self.w2, self.b2)
        if len(self.points):
            p, t = self.points[:, 0], self.targets
        else:
            p, t = INPUTS, network.output(weights, INPUTS[:, None])[:, 0]
        return error_surface(network, weights, [self.names.index(name) for name in self.pair], p, t)

    @property
    def objective(self) -> ErrorSurface | Quadratic:
        return self.errors

    @derived
    def is_the_books(self) -> bool:
        return all(np.array_equal(self.read(name), self.demo.parameters[name].default) for name in OF_NETWORK)

    def shows(self, pair: Pair) -> bool:
        """Whether this is the book's surface over that pair."""
        return self.on_network and self.pair == pair and self.is_the_books

    def framing(self, pair: Pair) -> Framing:
        if self.is_the_books and pair in BOOK_PAIRS:
            return BOOK_PAIRS[pair]
        x, y = (float(self.errors.weights[self.names.index(name)]) for name in pair)
        return Framing(Window.around((x, y), 10), (x - 6, y + 4))

    @derived
    def pair_window(self) -> Window:
        return self.framing(self.pair).window

    @property
    def home(self) -> Window:
        """The range of the start's sliders."""
        return self.pair_window

    @property
    def window(self) -> Window:
        return self.home.holding(self.x0)

    def window_with(self, worked: Sequence[Array]) -> Window:
        """On a quadratic the window also holds the points that a student finds by hand."""
        return self.window if self.on_network else self.window.holding(self.x0, *worked)

    @derived
    def minima(self) -> Array:
        """Rows of the lowest points: the network's own values and their mirror image, or found by a search."""
        if not len(self.points):
            own = self.errors.weights[self.errors.pair]
            return np.array([own, own[::-1]] if self.errors.value(own[::-1]) < 1e-20 else [own])
        points = self.pair_window.points(21)
        best = points.reshape(-1, 2)[np.argmin(np.nan_to_num(self.errors(points), nan=np.inf))]
        return deque(until(levenberg_marquardt(self.errors, best), 40), maxlen=1)[0].x[None]

    @property
    def lowest(self) -> Array:
        return self.minima

    @property
    def axis_labels(self) -> list[str]:
        if not self.on_network:
            return ["$x₁$", "$x₂$"]
        return [f"${x} = {SYMBOLS[name]}$" for x, name in zip(("x₁", "x₂"), self.pair, strict=True)]

    def along(self, x: Array, u: Array, distances: Array) -> Array:
        """F(x + λu) for each distance λ."""
        points, objective = x + np.outer(distances, u), self.objective
        return objective.values(*points.T) if isinstance(objective, ErrorSurface) else objective(points)

    def trained(self, pair: Pair) -> Changes:
        """Another pair, with a start in its window."""
        return {"surface": "network", "pair": pair, "x0": self.framing(pair).start, VIEW: {"contours": None}}

    def values_for_sibling(self) -> dict[str, Any]:
        """What opens another demo on the same surface."""
        names = ("pair", *OF_NETWORK) if self.on_network else OF_QUADRATIC
        return {name: self.demo.values[name] for name in ("surface", *names)}

    @action(_("Train another pair"), enabled=lambda surface: surface.on_network)
    def next_pair(self, at: Moment[Any]) -> Changes:
        """Go through the book's three pairs of parameters, Figures 12.3 to 12.5. The Network figure offers all."""
        offered = [pair for pair in BOOK_PAIRS if set(pair) <= set(self.names)]
        following = offered.index(self.pair) + 1 if self.pair in offered else 0
        return self.trained(offered[following % len(offered)])


class EitherSurface(NetworkSurface):
    """The network's error, or the quadratic of the solved problems and exercises."""

    surface = Choice(
        "network",
        _("surface"),
        {"network": _("network"), "quadratic": _("quadratic")},
        group="More",
        help=_("The quadratic is ½xᵀAx + dᵀx + c."),
    )
    form = QuadraticForm()

    needs = (
        Needs("hessian d c", "surface", "quadratic", implied=True),
        Needs(" ".join(("pair", *OF_NETWORK)), "surface", "network"),
    )

    @property
    def quadratic(self) -> Quadratic:
        return QuadraticForm.of(self.demo).quadratic

    @property
    def objective(self) -> ErrorSurface | Quadratic:
        return self.errors if self.on_network else self.quadratic

    @property
    def rate_limit(self) -> float:
        return self.quadratic.eigen.max_stable_rate or 1.0

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The other surface needs another start, and a learning rate of another size."""
        if changes.get("surface", self.surface) != self.surface:
            parameters = self.demo.parameters
            start = self.quadratic.centre + 0.5 if self.on_network else self.framing(self.pair).start
            fresh: dict[str, Any] = {"x0": start, VIEW: {"contours": None}}
            fresh |= {name: [] for name in ("other_starts", "direction") if name in parameters}
            if rate := parameters.get("learning_rate"):
                fresh["learning_rate"] = SAFE_SHARE * self.rate_limit if self.on_network else rate.default
            changes = fresh | changes
        return super().follow(changes)

    def adjust(self) -> dict[str, Adjust]:
        adjusted = super().adjust() | dict.fromkeys(OF_QUADRATIC, Adjust(visible=not self.on_network))
        if not self.on_network:
            adjusted |= dict.fromkeys(OF_NETWORK, Adjust(visible=False))
            if "learning_rate" in self.demo.parameters:
                limit = self.rate_limit
                adjusted["learning_rate"] = Adjust(range=(0, 3 * limit), marks=((limit, "2/λmax"),))
        return adjusted

    @property
    def home(self) -> Window:
        return super().home if self.on_network else Window.around(self.quadratic.centre, 2)

    @property
    def window(self) -> Window:
        if self.on_network:
            return super().window
        centre = self.quadratic.centre
        return Window.around(centre, nice(max(1.02 * float(np.abs(self.x0 - centre).max()), 1)))

    @property
    def lowest(self) -> Array:
        if self.on_network:
            return self.minima
        return self.quadratic.centre[None] if self.quadratic.kind.endswith("minimum") else np.empty((0, 2))
