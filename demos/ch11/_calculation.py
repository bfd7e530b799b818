"""The stages of one iteration of backpropagation, and the worksheet that writes them out."""

from __future__ import annotations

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


def equations(network: Network, it: Iteration, phase: Phase, alpha: float, hidden: bool = False) -> list[str]:
    """Formula, numbers and result. While `hidden`, the result is a question mark."""
    (kind, m), last = phase, len(it.layers) - 1
    layer, transfer, up = it.layers[m], network.transfers[m], sup(m + 1)
    source = f"𝐚{sup(m)}" if m else "𝐩"

    def show(values: Any, digits: int = 4) -> str:
        array = np.asarray(values)
        return par(array.item(), digits) if array.size == 1 else (col if array.ndim == 1 else mat)(array, digits)

    def line(formula: str, numbers: str, result: Any) -> str:
        answer = "?" if hidden else num(np.ravel(result)[0]) if np.size(result) == 1 else show(result)
        return f"${formula} = {numbers + ' = ' if numbers else ''}{tint(COLORS[kind], answer)}$"

    if kind == "forward":
        return [
            line(f"𝐧{up} = 𝐖{up}{source} + 𝐛{up}", f"{show(layer.w)}·{show(layer.p[0])} + {show(layer.b)}", layer.n[0]),
            line(f"𝐚{up} = {transfer.name}(𝐧{up})", "", layer.a[0]),
        ]
    if kind == "error":
        return [line(f"𝐞 = 𝐭 − 𝐚{up}", f"{show(it.t)} − {show(layer.a[0])}", it.e)]
    if kind == "back":
        slopes = show(np.diag(transfer.slope(layer.n[0], layer.a[0])))
        if m == last:
            return [line(f"𝐬{up} = −2\\dot{{𝐅}}{up}(𝐧{up})𝐞", f"−2·{slopes}·{show(it.e)}", it.s[m])]
        numbers = f"{slopes}·{show(it.layers[1].w.T)}·{show(it.s[1])}"
        return [line("𝐬¹ = \\dot{𝐅}¹(𝐧¹)(𝐖²)ᵀ𝐬²", numbers, it.s[m])]
    (w, b), step = network.unpack(it.x_after)[m], f"{num(alpha)}·{show(it.s[m])}"
    inputs = row(layer.p) if layer.p.size > 1 else show(layer.p)
    transposed = f"({source})ᵀ" if m else "𝐩ᵀ"
    return [
        line(f"𝐖{up} ← 𝐖{up} − α𝐬{up}{transposed}", f"{show(layer.w)} − {step}·{inputs}", w),
        line(f"𝐛{up} ← 𝐛{up} − α𝐬{up}", f"{show(layer.b)} − {step}", b),
    ]


def chain_rule(network: Network, it: Iteration, place: Place) -> list[str]:
    """One weight's derivative by backpropagation and by a finite difference."""
    (kind, m, i, j), index = place, places(network.sizes).index(place)
    symbol, s = symbol_of(place, network.sizes), f"s{sup(m + 1)}{sub(i + 1)}"
    source = (f"a{sup(m)}" if m else "p") + sub(j + 1)
    product = f"{s}{source} = {par(it.s[m][i])}·{par(it.layers[m].p[0, j])}" if kind == "w" else s
    difference = frac(f"e²({symbol} + h) − e²({symbol} − h)", "2h")
    return [
        f"# Chain rule for ${symbol}$, checked by nudging it by $h = {num(NUDGE)}$",
        f"${frac('∂e²', '∂' + symbol)} = {product} = {tint('gold', num(it.gradient[index], 6))}$",
        f"${difference} = {tint('gold', num(finite_difference(network, it, index, NUDGE), 6))}$",
    ]
