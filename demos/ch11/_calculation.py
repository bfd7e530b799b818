"""The stages of one iteration of backpropagation, and the worksheet that writes them out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.backpropagation import Iteration, finite_difference
from nndgui.engine.network import Network
from nndgui.model.notation import col, frac, mat, num, par, row, sub, sup, tint
from nndgui.picture.network import Place, places, symbol_of

Phase = tuple[str, int]
"""(`forward`, `error`, `back` or `update`, the layer from 0)"""
COLORS = {"forward": "accent", "error": "second", "back": "purple", "update": "good"}
NUDGE = 1e-4


def phases(depth: int) -> list[Phase]:
    down = range(depth - 1, -1, -1)
    forward = [("forward", m) for m in range(depth)]
    return [*forward, ("error", depth - 1), *(("back", m) for m in down), *(("update", m) for m in down)]


class Sheet(NamedTuple):
    """The iteration for input q, of which the phases `done` are known."""

    q: int
    iteration: Iteration
    done: tuple[Phase, ...]

    @property
    def now(self) -> Phase:
        return self.done[-1] if self.done else ("", 0)


def heading(phase: Phase) -> str:
    kind, m = phase
    texts = {"forward": "Forward through", "back": "Sensitivity of", "update": "Update"}
    return f"{texts[kind]} layer {m + 1}" if kind in texts else "Error"


def neuron_symbol(letter: str, m: int, i: int, sizes: Sequence[int]) -> str:
    """Of the n, a, s or e of neuron i in layer m."""
    return letter + ("" if letter == "e" else sup(m + 1)) + (sub(i + 1) if sizes[m + 1] > 1 else "")


def new_numbers(sizes: Sequence[int], phase: Phase) -> set[str]:
    """The symbols of what a stage computes."""
    kind, m = phase
    if kind == "update":
        return {symbol_of(place, sizes) for place in places(sizes) if place[1] == m}
    letters = {"forward": "na", "error": "e", "back": "s"}.get(kind, "")
    return {neuron_symbol(letter, m, i, sizes) for letter in letters for i in range(sizes[m + 1])}


def formulas(network: Network, phase: Phase) -> tuple[str, ...]:
    """Eqs. (11.42) to (11.47) for one stage, before any number is put in."""
    kind, m = phase
    up, source = sup(m + 1), f"𝐚{sup(m)}" if m else "𝐩"
    slope, last = f"\\dot{{𝐅}}{up}(𝐧{up})", m == len(network.transfers) - 1
    transposed = f"({source})ᵀ" if m else "𝐩ᵀ"
    return {
        "forward": (f"𝐧{up} = 𝐖{up}{source} + 𝐛{up}", f"𝐚{up} = {network.transfers[m].name}(𝐧{up})"),
        "error": (f"𝐞 = 𝐭 − 𝐚{up}",),
        "back": (f"𝐬{up} = −2{slope}𝐞" if last else f"𝐬{up} = {slope}(𝐖²)ᵀ𝐬²",),
        "update": (f"𝐖{up} ← 𝐖{up} − α𝐬{up}{transposed}", f"𝐛{up} ← 𝐛{up} − α𝐬{up}"),
    }[kind]


def plan(network: Network) -> list[str]:
    """All stages, with their formulas alone."""
    return [
        tint(COLORS[phase[0]], f"{number}. {heading(phase)}:  ")
        + ",  ".join(f"${one}$" for one in formulas(network, phase))
        for number, phase in enumerate(phases(len(network.transfers)), 1)
    ]


def equations(network: Network, it: Iteration, phase: Phase, alpha: float, hidden: bool = False) -> list[str]:
    """Formula, numbers and result. While `hidden`, the result is a question mark."""
    (kind, m), last = phase, len(it.layers) - 1
    layer, transfer, written = it.layers[m], network.transfers[m], formulas(network, phase)

    def show(values: Any, digits: int = 4) -> str:
        array = np.asarray(values)
        return par(array.item(), digits) if array.size == 1 else (col if array.ndim == 1 else mat)(array, digits)

    def line(formula: str, numbers: str, result: Any) -> str:
        answer = "?" if hidden else num(np.ravel(result)[0]) if np.size(result) == 1 else show(result)
        return f"${formula} = {numbers + ' = ' if numbers else ''}{tint(COLORS[kind], answer)}$"

    if kind == "forward":
        return [
            line(written[0], f"{show(layer.w)}·{show(layer.p[0])} + {show(layer.b)}", layer.n[0]),
            line(written[1], "", layer.a[0]),
        ]
    if kind == "error":
        return [line(written[0], f"{show(it.t)} − {show(layer.a[0])}", it.e)]
    if kind == "back":
        slopes = show(np.diag(transfer.slope(layer.n[0], layer.a[0])))
        if m == last:
            return [line(written[0], f"−2·{slopes}·{show(it.e)}", it.s[m])]
        numbers = f"{slopes}·{show(it.layers[1].w.T)}·{show(it.s[1])}"
        return [line(written[0], numbers, it.s[m])]
    (w, b), step = network.unpack(it.x_after)[m], f"{num(alpha)}·{show(it.s[m])}"
    inputs = row(layer.p) if layer.p.size > 1 else show(layer.p)
    return [
        line(written[0], f"{show(layer.w)} − {step}·{inputs}", w),
        line(written[1], f"{show(layer.b)} − {step}", b),
    ]


def chain_rule(network: Network, it: Iteration, place: Place, hidden: bool) -> list[str]:
    """One weight's derivative by backpropagation and by a finite difference. While `hidden`, it has no numbers."""
    (kind, m, i, j), index = place, places(network.sizes).index(place)
    symbol, s = symbol_of(place, network.sizes), f"s{sup(m + 1)}{sub(i + 1)}"
    source = (f"a{sup(m)}" if m else "p") + sub(j + 1)
    derivative = frac("∂e²", "∂" + symbol)
    if hidden:
        return [
            f"# Chain rule for ${symbol}$",
            f"${derivative} = {s}{source if kind == 'w' else ''} = {tint('gold', '?')}$",
        ]
    product = f"{s}{source} = {par(it.s[m][i])}·{par(it.layers[m].p[0, j])}" if kind == "w" else s
    difference = frac(f"e²({symbol} + h) − e²({symbol} − h)", "2h")
    return [
        f"# Chain rule for ${symbol}$, checked by nudging it by $h = {num(NUDGE)}$",
        f"${derivative} = {product} = {tint('gold', num(it.gradient[index], 6))}$",
        f"${difference} = {tint('gold', num(finite_difference(network, it, index, NUDGE), 6))}$",
    ]
