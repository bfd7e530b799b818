"""One iteration of backpropagation with every intermediate number kept (pp. 11-14 to 11-17)."""

from __future__ import annotations

from typing import NamedTuple

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.network import Layer, Network


class Iteration(NamedTuple):
    """The weights x before and after one example (p, t), and what lies between. Lists have an item per layer."""

    x: Array
    p: Array
    t: Array
    layers: list[Layer]
    e: Array
    s: list[Array]
    gradient: Array
    x_after: Array
    e_after: Array


def iterate(network: Network, x: Array, p: Array, t: Array, alpha: float) -> Iteration:
    """Eqs. (11.41) to (11.47). Every sensitivity is found before any weight changes."""
    layers = network.forward(x, p[None])
    e = t - layers[-1].a[0]
    s = network.sensitivities(layers, -2 * e[None])
    gradient = network.gradient(layers, s)
    after = x - alpha * gradient
    return Iteration(x, p, t, layers, e, [sm[0] for sm in s], gradient, after, t - network.output(after, p[None])[0])


def differentiate(network: Network, x: Array, p: Array, t: Array) -> Iteration:
    """The same recursion for the first output a in place of the squared error: sᵐ = ∂a/∂nᵐ. No weight changes."""
    layers = network.forward(x, p[None])
    e = t - layers[-1].a[0]
    s = next(network.by_output(layers))
    return Iteration(x, p, t, layers, e, [sm[0] for sm in s], network.gradient(layers, s), x, e)


def input_slopes(iteration: Iteration) -> Array:
    """The sensitivities carried back once more, to the inputs: (W¹)ᵀs¹."""
    return iteration.layers[0].w.T @ iteration.s[0]


def finite_difference(network: Network, iteration: Iteration, index: int, h: float) -> float:
    """∂(eᵀe)/∂x[index] without calculus: nudge that weight by ±h and see what the error does."""
    x, p, t = iteration[:3]
    up, down = (t - network.output(replaced(x, index, x[index] + nudge), p[None])[0] for nudge in (h, -h))
    return float(up @ up - down @ down) / (2 * h)
