"""The stages of one iteration of backpropagation, and their equations."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, _, answer, col, frac, mat, num, par, row, sub, sup, tint
from nndgui.engine.network import Network
from nndgui.engine.supervised.backpropagation import Iteration, finite_difference, input_slopes
from nndgui.picture.diagrams.network import Place, places, symbol_of


class Calculation(StrEnum):
    """How far the calculation goes for each input."""

    UPDATE = "update"
    OUTPUT = "output"
    DERIVATIVE = "derivative"


class Task(StrEnum):
    FORWARD = "forward"
    ERROR = "error"
    BACK = "back"
    UPDATE = "update"
    INPUT = "input"


COLORS = {
    Task.FORWARD: "accent",
    Task.ERROR: "second",
    Task.BACK: "purple",
    Task.UPDATE: "green",
    Task.INPUT: "purple",
}
HEADINGS = {
    Task.FORWARD: _("Forward through layer {m}"),
    Task.ERROR: _("Error"),
    Task.BACK: _("Sensitivity of layer {m}"),
    Task.UPDATE: _("Update of layer {m}"),
    Task.INPUT: _("Back to the input"),
}
SLOPES = {
    "logsig": "(1 − a)a",
    "tansig": "1 − a²",
    "purelin": "1",
    "square": "2n",
    "cube": "3n²",
    "reciprocal": "−1/n²",
}
"""The derivatives of the smooth transfer functions."""
FEW_NEURONS = 3
"""Layers up to this size are shown neuron by neuron."""
NUDGE = 1e-4
"""The h of the finite difference that checks a derivative."""


class Phase(NamedTuple):
    """One stage of an iteration. Layers count from 0."""

    task: Task
    layer: int

    @property
    def heading(self) -> str:
        return HEADINGS[self.task].format(m=self.layer + 1)

    @property
    def color(self) -> str:
        return COLORS[self.task]


LAST_PHASE = Phase(Task.UPDATE, 0)


def phases(network: Network, calculation: Calculation) -> list[Phase]:
    layers = range(len(network.transfers))
    forward = [Phase(Task.FORWARD, m) for m in layers]
    back = [Phase(Task.BACK, m) for m in reversed(layers)]
    if calculation == Calculation.OUTPUT:
        return forward
    if calculation == Calculation.DERIVATIVE:
        return [*forward, *back, Phase(Task.INPUT, 0)]
    updates = [Phase(Task.UPDATE, m) for m in reversed(layers)]
    return [*forward, Phase(Task.ERROR, layers[-1]), *back, *updates]


class Sheet(NamedTuple):
    """The calculation for input q, of which the phases `done` are known."""

    q: int
    iteration: Iteration
    done: tuple[Phase, ...]
    calculation: Calculation


class Equation(NamedTuple):
    formula: str
    numbers: str
    """The right side with the numbers put in."""
    result: Array


def _factor(values: Any) -> str:
    array = np.asarray(values)
    if array.size == 1:
        return par(array.item())
    return col(array) if array.ndim == 1 else mat(array)


def _result(values: Array) -> str:
    """A result is never cut short, since it may be asked for."""
    if values.size == 1:
        return num(values.item())
    return col(values, most=values.size) if values.ndim == 1 else mat(values)


def equations(network: Network, sheet: Sheet, phase: Phase, alpha: float) -> list[Equation]:
    """Eqs. (11.42) to (11.47) for one stage."""
    it = sheet.iteration
    m = phase.layer
    layer, transfer = it.layers[m], network.transfers[m]
    up = sup(m + 1)
    source = f"𝐚{sup(m)}" if m else "𝐩"
    transposed = f"({source})ᵀ" if m else "𝐩ᵀ"
    inputs = row(layer.p) if layer.p.size > 1 else _factor(layer.p)
    output = f"∂a{sup(len(it.layers))}"
    match phase.task:
        case Task.FORWARD:
            numbers = f"{_factor(layer.w)}·{_factor(layer.p[0])} + {_factor(layer.b)}"
            return [
                Equation(f"𝐧{up} = 𝐖{up}{source} + 𝐛{up}", numbers, layer.n[0]),
                Equation(f"𝐚{up} = {transfer.name}(𝐧{up})", "", layer.a[0]),
            ]
        case Task.ERROR:
            return [Equation(f"𝐞 = 𝐭 − 𝐚{up}", f"{_factor(it.t)} − {_factor(layer.a[0])}", it.e)]
        case Task.BACK:
            slope = f"\\dot{{𝐅}}{up}(𝐧{up})"
            slopes = _factor(np.diag(transfer.slope(layer.n[0], layer.a[0])))
            of_error = sheet.calculation == Calculation.UPDATE
            if m < len(it.layers) - 1:
                rule = f"{slope}(𝐖{sup(m + 2)})ᵀ𝐬{sup(m + 2)}"
                numbers = f"{slopes}·{_factor(it.layers[m + 1].w.T)}·{_factor(it.s[m + 1])}"
            elif of_error:
                rule, numbers = f"−2{slope}𝐞", f"−2·{slopes}·{_factor(it.e)}"
            else:
                rule, numbers = slope, ""
            if not of_error:
                return [Equation(f"𝐬{up} = {output}/∂𝐧{up} = {rule}", numbers, it.s[m])]
            gradient = f"{frac('∂e²', f'∂𝐖{up}')} = 𝐬{up}{transposed}"
            return [
                Equation(f"𝐬{up} = {rule}", numbers, it.s[m]),
                Equation(gradient, "", network.unpack(it.gradient)[m][0]),
            ]
        case Task.INPUT:
            numbers = f"{_factor(layer.w.T)}·{_factor(it.s[0])}"
            return [Equation(f"{output}/∂𝐩 = (𝐖¹)ᵀ𝐬¹", numbers, input_slopes(it))]
        case Task.UPDATE:
            w, b = network.unpack(it.x_after)[m]
            step = f"{num(alpha)}·{_factor(it.s[m])}"
            return [
                Equation(f"𝐖{up}(k + 1) = 𝐖{up}(k) − α𝐬{up}{transposed}", f"{_factor(layer.w)} − {step}·{inputs}", w),
                Equation(f"𝐛{up}(k + 1) = 𝐛{up}(k) − α𝐬{up}", f"{_factor(layer.b)} − {step}", b),
            ]


def worked(network: Network, sheet: Sheet, phase: Phase, alpha: float) -> list[str]:
    """A line for each equation of a stage: the formula, the numbers and the result."""
    lines = []
    for formula, numbers, result in equations(network, sheet, phase, alpha):
        parts = (formula, numbers, tint(phase.color, answer(_result(result))))
        lines.append("$" + " = ".join(filter(None, parts)) + "$")
    return lines


def slope_rule(network: Network, phase: Phase) -> list[str]:
    """For a stage that needs it, the derivative of the layer's transfer function."""
    name = network.transfers[phase.layer].name
    if phase.task != Task.BACK or name not in SLOPES:
        return []
    text = _("The derivative of {transfer} is ${slope}$.")
    return [text.format(transfer=name, slope=f"\\dot{{f}}(n) = {SLOPES[name]}")]


def _products(network: Network, it: Iteration, phase: Phase) -> list[str]:
    """Before a layer of one neuron, each sensitivity is a product of three numbers."""
    m = phase.layer
    layer, later = it.layers[m], it.s[m + 1].item()
    slopes = network.transfers[m].slope(layer.n[0], layer.a[0])
    lines = [_("Multiply the slope, the weight and ${later}$.").format(later=f"s{sup(m + 2)}")]
    for i, (slope, weight, s) in enumerate(zip(slopes, it.layers[m + 1].w[0], it.s[m], strict=True)):
        symbol = symbol_of(("s", m, i, 0), network.sizes)
        product = f"{par(slope)}·{par(weight)}·{par(later)}"
        lines.append(f"${symbol} = {product} = {tint(phase.color, signal_text(s))}$")
    return lines


def signal_text(value: float) -> str:
    """A neuron's number, with as many digits as the book gives."""
    return num(value, digits=4 if abs(value) >= 1 else 3)


def outcomes(network: Network, sheet: Sheet, alpha: float) -> list[str]:
    """The formulas of the latest stage with their results. A vector is written as a row, which needs less height."""
    phase = sheet.done[-1]
    sizes = network.sizes[phase.layer + 1 :]
    if phase.task == Task.BACK and len(sizes) > 1 and sizes[0] <= FEW_NEURONS and sizes[1] == 1:
        return _products(network, sheet.iteration, phase)
    lines = []
    for formula, _numbers, result in equations(network, sheet, phase, alpha):
        is_column = result.size == len(result) > 1
        written = row(result, most=result.size) + "ᵀ" if is_column else _result(result)
        lines.append(f"${formula} = {tint(phase.color, written)}$")
    return lines


def chain_rule(network: Network, it: Iteration, place: Place, *, hidden: bool) -> list[str]:
    """One weight's derivative by backpropagation and by a finite difference. While `hidden`, it has no numbers."""
    kind, m, i, j = place
    index = places(network.sizes).index(place)
    symbol = symbol_of(place, network.sizes)
    product = f"s{sup(m + 1)}{sub(i + 1)}"
    numbers = ""
    if kind == "w":
        product += (f"a{sup(m)}" if m else "p") + sub(j + 1)
        numbers = f" = {par(it.s[m][i])}·{par(it.layers[m].p[0, j])}"
    rule = f"{frac('∂e²', '∂' + symbol)} = {product}"
    if hidden:
        return [f"${rule} = ?$"]
    difference = frac(f"e²({symbol} + h) − e²({symbol} − h)", "2h")
    return [
        f"${rule}{numbers} = {tint('gold', num(it.gradient[index], digits=6))}$",
        _("A small change of the weight, $h = {h}$, gives the same slope:").format(h=num(NUDGE)),
        f"${difference} = {tint('gold', num(finite_difference(network, it, index, NUDGE), digits=6))}$",
    ]
