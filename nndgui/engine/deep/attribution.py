"""Four ways to share a network's decision among its inputs (sequel, chapter 9).

All explain the net input n of one output neuron c, and pass something back from it through the layers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.network import Layer, Network


class Explanation(NamedTuple):
    """The share of each input, and what was passed back to the inputs and to each layer's neurons."""

    shares: Array
    backward: list[Array]


def _chosen(layers: Sequence[Layer], c: int) -> Array:
    return np.zeros_like(layers[-1].n) + np.eye(layers[-1].n.shape[1])[c]


def output_gradient(network: Network, x: Array, p: Array, c: int) -> Array:
    """Eq. (9.10): ∂a_c/∂p for each row of p."""
    layers = network.forward(x, p)
    return network.sensitivities(layers, _chosen(layers, c))[0] @ layers[0].w


def _mean_gradients(network: Network, x: Array, p: Array, c: int) -> list[Array]:
    """∂n_c/∂p and ∂n_c/∂a of each hidden layer, averaged over the rows of p."""
    layers = network.forward(x, p)
    s = network.sensitivities(layers, _chosen(layers, c), at_net_input=True)
    return [*((sm @ layer.w).mean(axis=0) for sm, layer in zip(s, layers, strict=True)), s[-1][0]]


def saliency(network: Network, x: Array, p: Array, c: int) -> Explanation:
    """Eq. (9.11): gradient times input."""
    backward = _mean_gradients(network, x, p[None], c)
    return Explanation(backward[0] * p, backward)


def integrated_gradient(network: Network, x: Array, p: Array, baseline: Array, c: int, points: int) -> Explanation:
    """Eq. (9.15): the mean gradient on the way from the baseline, both ends included, times that way."""
    backward = _mean_gradients(network, x, np.linspace(baseline, p, points), c)
    return Explanation(backward[0] * (p - baseline), backward)


def relevance(network: Network, x: Array, p: Array, c: int, epsilon: float) -> Explanation:
    """Eqs. (9.18), (9.28): each neuron hands what it holds to its inputs, in proportion to what they gave it."""
    layers = network.forward(x, p[None])
    backward = [(_chosen(layers, c) * layers[-1].n)[0]]
    for layer in reversed(layers):
        total = epsilon + layer.w @ layer.p[0]
        backward.insert(0, layer.p[0] * (backward[0] / np.where(np.abs(total) > 1e-12, total, np.inf) @ layer.w))
    return Explanation(backward[0], backward)


def deeplift(network: Network, x: Array, p: Array, baseline: Array, c: int) -> Explanation:
    """Eqs. (9.41) to (9.48): backpropagation with the slope Δa/Δn between input and baseline in place of f′."""
    layers = network.forward(x, np.array([p, baseline]))
    backward = [_chosen(layers, c)[0]]
    backward.insert(0, backward[0] @ layers[-1].w)
    for layer, transfer in zip(layers[-2::-1], network.transfers[-2::-1], strict=True):
        dn, da = layer.n[0] - layer.n[1], layer.a[0] - layer.a[1]
        slope = np.divide(da, dn, out=transfer.slope(layer.n[0], layer.a[0]), where=np.abs(dn) > 1e-9)
        backward.insert(0, backward[0] * slope @ layer.w)
    return Explanation(backward[0] * (p - baseline), backward)
