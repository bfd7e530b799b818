"""The layered digital dynamic network of chapter 14, with the weight functions and net inputs of the sequel's
chapter 7. Without delays it is a layered feedforward network.

Signals have names: inputs p1, p2, … and layer outputs a1, a2, … All weights and biases form one vector x: for each
layer, the matrices that feed it (row by row) and then its bias. A simulation also takes a stack of such vectors.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import pack
from nndgui.engine.transfer import TRANSFERS

Signals = Mapping[str, Array]
"""A row per time for each name."""


class WeightFunction(NamedTuple):
    """z from a matrix w and a row x. Row i of the two `slopes` is ∂zᵢ/∂wᵢ and ∂zᵢ/∂x, or 0 where undefined."""

    z: Callable[[Array, Array], Array]
    slopes: Callable[[Array, Array], tuple[Array, Array]]


def _length(v: Array) -> Array:
    return np.sqrt(np.vecdot(v, v))


def _over_length(v: Array, of: Array) -> Array:
    length = _length(of)[..., None]
    return v / np.where(length > 0, length, np.inf)


def _unit(v: Array) -> Array:
    return _over_length(v, v)


def _cosine_slopes(w: Array, x: Array) -> tuple[Array, Array]:
    u, v = _unit(w), _unit(x)
    z = np.vecdot(u, v)[:, None]
    return _over_length(v - z * u, w), _over_length(u - z * v, x)


WEIGHT_FUNCTIONS = {
    "dot": WeightFunction(np.vecdot, lambda w, x: (x, w)),
    "dist": WeightFunction(lambda w, x: _length(w - x), lambda w, x: (_unit(w - x), _unit(x - w))),
    "negdist": WeightFunction(lambda w, x: -_length(w - x), lambda w, x: (_unit(x - w), _unit(w - x))),
    "sqdist": WeightFunction(lambda w, x: np.vecdot(w - x, w - x), lambda w, x: (2 * (w - x), 2 * (x - w))),
    "cosine": WeightFunction(lambda w, x: np.vecdot(_unit(w), _unit(x)), _cosine_slopes),
}


class DynamicLayer(NamedTuple):
    transfer: str
    b: Array
    net: str = "sum"
    """`sum` adds the bias and every incoming z; `product` multiplies them, element by element."""


class Link(NamedTuple):
    source: str
    to: str
    w: Array
    delay: int = 0
    function: str = "dot"


def simulation_order(names: Sequence[str], links: Sequence[Link]) -> list[str]:
    """Again and again, the first layer whose undelayed sources are done. It stops short at a loop without a delay."""
    order, left = [], list(names)
    while ready := [m for m in left if not any(k.to == m and k.source in left and not k.delay for k in links)]:
        order.append(ready[0])
        left.remove(ready[0])
    return order


class DynamicNetwork:
    def __init__(self, layers: Sequence[DynamicLayer], links: Sequence[Link]) -> None:
        self.layers, self.links = {f"a{m + 1}": layer for m, layer in enumerate(layers)}, tuple(links)
        self.order = simulation_order(list(self.layers), links)
        self.into = {name: [k for k, link in enumerate(links) if link.to == name] for name in self.layers}
        """The indices of the links that feed each layer."""
        self.places: dict[int | str, slice] = {}
        """Where x holds a link's matrix, by its index, and a layer's bias, by its name."""
        self._parts: dict[int | str, Array] = {}
        for name, layer in self.layers.items():
            self._parts.update({k: links[k].w for k in self.into[name]})
            self._parts[name] = layer.b
        end = 0
        for key, part in self._parts.items():
            self.places[key] = slice(end, end := end + part.size)
        self.x = pack(*self._parts.values())

    def part(self, x: Array, key: int | str) -> Array:
        """One matrix or bias out of x, or out of a gradient."""
        return x[..., self.places[key]].reshape(x.shape[:-1] + self._parts[key].shape)


class Simulation:
    """The signals of a network over time. Whatever has not been computed or given is zero."""

    def __init__(
        self, network: DynamicNetwork, inputs: Signals, before: Signals | None = None, x: Array | None = None
    ) -> None:
        """`before` holds signals at t = −1, −2, …"""
        x = network.x if x is None else x
        self.network, self.before, self.length = network, before or {}, len(next(iter(inputs.values())))
        self.weights = {key: network.part(x, key) for key in network.places}
        self.n = {name: np.zeros((self.length, *self.weights[name].shape)) for name in network.layers}
        self.signals = {**inputs, **{name: np.zeros_like(n) for name, n in self.n.items()}}

    def read(self, name: str, t: int) -> Array:
        if t >= 0:
            return self.signals[name][t]
        earlier = self.before.get(name, ())
        return earlier[-t - 1] if -t <= len(earlier) else np.zeros(self.signals[name].shape[-1])

    def z(self, k: int, t: int) -> Array:
        """What link k delivers. An empty delay still goes through the weight function."""
        source, _, _, delay, function = self.network.links[k]
        return WEIGHT_FUNCTIONS[function].z(self.weights[k], self.read(source, t - delay)[..., None, :])

    def advance(self, t: int) -> None:
        """Eqs. (14.1) and (14.2), layer by layer in simulation order."""
        network = self.network
        for name in network.order:
            layer, n = network.layers[name], self.weights[name]
            for k in network.into[name]:
                n = n + self.z(k, t) if layer.net == "sum" else n * self.z(k, t)
            self.n[name][t], self.signals[name][t] = n, TRANSFERS[layer.transfer].f(n)

    def run(self) -> Simulation:
        for t in range(self.length):
            self.advance(t)
        return self

    def error(self, targets: Signals) -> Array:
        """Σe(t)² over the output layers, for each time. Time is the last axis."""
        errors = (t - np.moveaxis(self.signals[name], 0, -2) for name, t in targets.items())
        return sum((np.vecdot(e, e) for e in errors), np.zeros(self.length))

    def slope(self, name: str, t: int) -> Array:
        return TRANSFERS[self.network.layers[name].transfer].slope(self.n[name][t], self.signals[name][t])

    def explicit(self, name: str, t: int) -> tuple[Array, list[tuple[str, int, Array]]]:
        """E = ∂n/∂x with all signals held still, and (layer, time, ∂n/∂a) for each layer output that is read."""
        network, b = self.network, self.weights[name]
        into, eye = network.into[name], np.eye(len(b))
        others = [np.ones(len(b))] * (len(into) + 1)
        if network.layers[name].net == "product":
            factors = [b, *(self.z(k, t) for k in into)]
            others = [math.prod(factors[:j] + factors[j + 1 :], start=others[j]) for j in range(len(factors))]
        e, sources = np.zeros((len(b), len(network.x))), []
        e[:, network.places[name]] = eye * others[0]
        for k, other in zip(into, others[1:], strict=True):
            source, _, w, delay, function = network.links[k]
            dz_dw, dz_dx = WEIGHT_FUNCTIONS[function].slopes(w, self.read(source, t - delay)[None])
            e[:, network.places[k]] = (eye[:, :, None] * (other[:, None] * dz_dw)).reshape(len(b), -1)
            if source in network.layers and t >= delay:
                sources.append((source, t - delay, other[:, None] * dz_dx))
        return e, sources


class Term(NamedTuple):
    """One time step's share of the gradient, and by layer, what the method carries on to its next time step."""

    gradient: Array
    carried: dict[str, Array]


def rtrl(run: Simulation, targets: Signals) -> Iterator[Term]:
    """Real-time recurrent learning, forward from the first time. It carries J(t) = ∂a(t)/∂x."""
    j: list[dict[str, Array]] = []
    for t in range(run.length):
        j.append({})
        for name in run.network.order:
            e, sources = run.explicit(name, t)
            j[t][name] = run.slope(name, t)[:, None] * sum((dn_da @ j[u][m] for m, u, dn_da in sources), e)
        shares = (-2 * (target[t] - run.signals[name][t]) @ j[t][name] for name, target in targets.items())
        yield Term(sum(shares, np.zeros(len(run.network.x))), j[t])


def bptt(run: Simulation, targets: Signals) -> Iterator[Term]:
    """Backpropagation through time, backward from the last time. It carries the sensitivities s(t) = ∂F/∂n(t)."""
    da = {
        name: -2 * (targets[name] - run.signals[name]) if name in targets else np.zeros_like(n)
        for name, n in run.n.items()
    }
    for t in reversed(range(run.length)):
        gradient, s = np.zeros(len(run.network.x)), {}
        for name in reversed(run.network.order):
            e, sources = run.explicit(name, t)
            s[name] = run.slope(name, t) * da[name][t]
            gradient += s[name] @ e
            for m, u, dn_da in sources:
                da[m][u] += s[name] @ dn_da
        yield Term(gradient, s)


def central_differences(network: DynamicNetwork, inputs: Signals, targets: Signals, before: Signals) -> Array:
    """The gradient of F without any calculus."""
    h = 1e-6 * np.maximum(np.abs(network.x), 1.0)
    nudged = network.x + np.stack([np.diag(h), -np.diag(h)])
    up, down = Simulation(network, inputs, before, nudged).run().error(targets).sum(axis=-1)
    return (up - down) / (2 * h)


def recurrent_costs(n: int, neurons: int, delays: int) -> tuple[int, int]:
    """Multiplications per time step of RTRL and of BPTT, for one recurrent layer, one linear output and n weights."""
    through_layer = delays * neurons**2 + 2 * neurons
    return n * (through_layer + 1), through_layer + n
