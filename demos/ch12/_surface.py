"""The surface that the demos of chapter 12 search: a network's error over two of its parameters, or a quadratic."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.error_surface import ErrorSurface, error_surface
from nndgui.engine.network import Network, pack
from nndgui.engine.optimizers import levenberg_marquardt, until
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import VIEW, Adjust, Changes, Demo, action, derived
from nndgui.model.parameters import Choice, Choices, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid

from ..ch08._quadratic import QuadraticDemo
from ..ch11._training import check_lengths

S = TypeVar("S")
Window = tuple[float, float, float, float]

SYMBOLS = {"w1_1": "w¹₁,₁", "w1_2": "w¹₂,₁", "b1_1": "b¹₁", "b1_2": "b¹₂", "w2_1": "w²₁,₁", "w2_2": "w²₁,₂", "b2": "b²"}
BOOK_PAIRS: dict[tuple[str, ...], tuple[Window, tuple[float, float]]] = {
    ("w1_1", "w2_1"): ((-5, 15, -5, 15), (-4, -4)),
    ("w1_1", "b1_1"): ((-10, 30, -25, 15), (5, 5)),
    ("b1_1", "b1_2"): ((-10, 10, -10, 10), (-1, 1.5)),
}
"""The window and the start for Figures 12.3 to 12.5."""
TRANSFERS = ["logsig", "tansig", "purelin", "square"]
OF_NETWORK = ("w1", "b1", "w2", "b2", "transfer1", "transfer2", "points", "targets")
NETWORK, QUADRATIC = "More: the network", "More: the quadratic"
INPUTS = np.arange(-20, 21) / 10
ON_QUADRATIC = {"surface": "quadratic", "x0": [0.5, 0.5]}
P12_4 = {"surface": "quadratic", "hessian": [[2, 1], [1, 2]], "x0": [0.8, -0.25]}


class NetworkSurface(Demo[S]):
    x0 = Numbers([-4, -4], "start x₀", -5, 15, shape=[2], symbol="x")
    surface = Choice("network", "surface", ["network"], place="none")
    pair = Choices(["w1_1", "w2_1"], "free parameters", SYMBOLS, place="none", help="The two that make up x.")
    w1 = Numbers([[10], [10]], "weights W¹", -20, 20, shape=[(1, 2), 1], symbol="w¹", sliders=True, group=NETWORK)
    b1 = Numbers([-5, 5], "biases b¹", -20, 20, shape=[(1, 2)], symbol="b¹", group=NETWORK)
    w2 = Numbers([1, 1], "weights W²", -20, 20, shape=[(1, 2)], names=["w²₁,₁", "w²₁,₂"], group=NETWORK)
    b2 = Number(-1, "bias b²", -20, 20, group=NETWORK)
    transfer1 = Choice("logsig", "hidden layer f¹", TRANSFERS, group=NETWORK)
    transfer2 = Choice("logsig", "output layer f²", TRANSFERS, group=NETWORK)
    points = Numbers([], "other data", -2, 2, shape=[(0, 200), 1], names=["p"], beside=["targets"], group=NETWORK)
    targets = Numbers([], "targets t", 0, 1, shape=[(0, 200)], limits=(-1e9, None), place="none")

    @property
    def names(self) -> list[str]:
        """The network's parameters, in the order of its vector of weights."""
        return [name for name in SYMBOLS if len(self.w1) == 2 or not name.endswith("_2")]

    def check(self) -> None:
        check_lengths(self, "w1", "b1", "w2")
        check_lengths(self, "points", "targets")
        if len(self.pair) != 2 or not set(self.pair) <= set(self.names):
            raise ValueError(f"pair: needs two different names among {', '.join(self.names)}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Adding or removing a hidden neuron's row in W¹ does the same in b¹ and W²."""
        if (size := len(changes.get("w1", self.w1))) != len(self.w1):
            changes = {name: np.resize(self.values[name], size) for name in ("b1", "w2")} | changes
        return super().follow(changes)

    def adjust(self) -> dict[str, Adjust]:
        left, right, bottom, top = self.home
        hidden = dict.fromkeys(OF_NETWORK, Adjust(visible=self.on_network))
        return hidden | {"x0": Adjust(range=(min(left, bottom), max(right, top)))}

    @property
    def on_network(self) -> bool:
        return bool(self.surface == "network")

    @derived
    def errors(self) -> ErrorSurface:
        network = Network((1, len(self.w1), 1), (self.transfer1, self.transfer2))
        weights, own = pack(self.w1, self.b1, self.w2, self.b2), len(self.points)
        p = self.points[:, 0] if own else INPUTS
        t = self.targets if own else network.output(weights, p[:, None])[:, 0]
        return error_surface(network, weights, [self.names.index(name) for name in self.pair], p, t)

    @property
    def objective(self) -> ErrorSurface | Quadratic:
        return self.errors

    def refined(self) -> Iterator[ErrorSurface | Quadratic]:
        """A side computation that is ready one frame after the surface has changed. That frame draws it coarsely."""
        yield self.objective

    @derived
    def is_the_books(self) -> bool:
        return all(np.array_equal(self.read(name), self.parameters[name].default) for name in OF_NETWORK)

    def window_for(self, pair: tuple[str, ...]) -> tuple[Window, tuple[float, float]]:
        if self.is_the_books and pair in BOOK_PAIRS:
            return BOOK_PAIRS[pair]
        x, y = (float(self.errors.weights[self.names.index(name)]) for name in pair)
        return (x - 10, x + 10, y - 10, y + 10), (x - 6, y + 4)

    @derived
    def pair_window(self) -> Window:
        return self.window_for(self.pair)[0]

    @property
    def home(self) -> Window:
        """The range of the start's sliders."""
        return self.pair_window

    @property
    def window(self) -> Window:
        return self.home

    @derived
    def minima(self) -> Array:
        """Rows of the lowest points: the network's own values and their mirror image, or found by a search."""
        if not len(self.points):
            own = self.errors.weights[self.errors.pair]
            return np.array([own, own[::-1]] if self.errors.value(own[::-1]) < 1e-20 else [own])
        left, right, bottom, top = self.home
        points = grid(np.linspace(left, right, 21), np.linspace(bottom, top, 21))
        best = points.reshape(-1, 2)[np.argmin(np.nan_to_num(self.errors(points), nan=np.inf))]
        return deque(until(levenberg_marquardt(self.errors, best), 40), maxlen=1)[0].x[None]

    @property
    def lowest(self) -> Array:
        return self.minima

    @property
    def symbols(self) -> list[str]:
        return [SYMBOLS[name] for name in self.pair] if self.on_network else ["x₁", "x₂"]

    def freed(self, *pair: str) -> Changes:
        """Another pair, with a start in its window."""
        start = self.window_for(pair)[1]
        return {"surface": "network", "pair": pair, "x0": start, VIEW: {"contours": None}}

    def shared_with(self, demo: str, **values: Any) -> tuple[str, dict[str, Any]]:
        """What opens a sibling on the same surface."""
        names = ("surface", "pair", *OF_NETWORK) if self.on_network else ("surface", "hessian", "d", "c")
        return demo, {name: self.values[name] for name in names} | values

    @action("w¹₁,₁ and w²₁,₁")
    def first_pair(self, at: Moment[S]) -> Changes:
        """Figure 12.3: a plateau, a curved valley and a second minimum."""
        return self.freed("w1_1", "w2_1")

    @action("w¹₁,₁ and b¹₁")
    def second_pair(self, at: Moment[S]) -> Changes:
        """Figure 12.4: a twisted valley between two plateaus."""
        return self.freed("w1_1", "b1_1")

    @action("b¹₁ and b¹₂", enabled=lambda demo: len(demo.w1) == 2)
    def third_pair(self, at: Moment[S]) -> Changes:
        """Figure 12.5: two mirror solutions with a saddle between them."""
        return self.freed("b1_1", "b1_2")


class EitherSurface(NetworkSurface[S], QuadraticDemo[S]):
    """Adds the quadratic of the solved problems and exercises."""

    surface = Choice("network", "surface", ["network", "quadratic"], help="The quadratic is ½xᵀAx + dᵀx + c.")
    hessian = QuadraticDemo.hessian.but(group=QUADRATIC)
    d = QuadraticDemo.d.but(group=QUADRATIC)
    c = QuadraticDemo.c.but(group=QUADRATIC)

    @property
    def objective(self) -> ErrorSurface | Quadratic:
        return self.errors if self.on_network else self.quadratic

    @property
    def rate_limit(self) -> float:
        return self.quadratic.eigen.max_stable_rate or 1.0

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The other surface needs another start, and a learning rate of another size."""
        if changes.get("surface", self.surface) != self.surface:
            start = self.quadratic.centre + 0.5 if self.on_network else self.window_for(self.pair)[1]
            fresh: dict[str, Any] = {"x0": start, VIEW: {"contours": None}, "other_starts": [], "direction": []}
            if rate := self.parameters.get("learning_rate"):
                fresh["learning_rate"] = 0.875 * self.rate_limit if self.on_network else rate.default
            changes = {name: value for name, value in fresh.items() if name in (VIEW, *self.parameters)} | changes
        return super().follow(changes)

    def adjust(self) -> dict[str, Adjust]:
        adjusted = super().adjust() | dict.fromkeys(("hessian", "d", "c"), Adjust(visible=not self.on_network))
        if not self.on_network and "learning_rate" in self.parameters:
            limit = self.rate_limit
            adjusted["learning_rate"] = Adjust(range=(0, 3 * limit), marks=((limit, "2/λmax"),))
        return adjusted

    def around_center(self, reach: float) -> Window:
        x, y = self.quadratic.centre.tolist()
        return x - reach, x + reach, y - reach, y + reach

    @property
    def home(self) -> Window:
        return super().home if self.on_network else self.around_center(2)

    @property
    def window(self) -> Window:
        if self.on_network:
            return self.home
        return self.around_center(nice(max(1.02 * float(np.abs(self.x0 - self.quadratic.centre).max()), 1)))

    @property
    def lowest(self) -> Array:
        if self.on_network:
            return self.minima
        return self.quadratic.centre[None] if self.quadratic.kind.endswith("minimum") else np.empty((0, 2))
