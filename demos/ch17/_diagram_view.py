"""The diagram of a radial basis network: a row per neuron, with a ‖dist‖ block and a product in place of the sum."""

from __future__ import annotations

from nndgui.engine.arrays import Array
from nndgui.engine.radial import Radial
from nndgui.model.notation import num, sub
from nndgui.picture import Stage
from nndgui.picture.blocks import block
from nndgui.picture.network import Change, Place
from nndgui.picture.neuron import transfer_box

from ._response_view import colors_of


def diagram_share(net: Radial) -> float:
    """How high the diagram's cell should be, next to 1 for all the rest."""
    return (0.3, 0.44, 0.62, 0.6, 0.72, 0.85)[len(net.w1) - 1]


def draw_diagram(stage: Stage, net: Radial, p: Array, a1: Array, a2: float, change: Change) -> None:
    """Every weight is dragged sideways or typed. Up to three neurons have their bias below, as in the book."""
    count, inputs = net.w1.shape
    hanging = count <= 3
    pitch, first = 68 if hanging else 42, 108 + 92 * inputs
    dist, times = first + 34, first + (120 if hanging else 190)
    box, total = times + 72, times + 270
    canvas = stage.canvas("network", "", total + 85, max(pitch * count, 90), stretch=True)
    middle = canvas.height / 2 + 14 * hanging
    rows = [middle + pitch * ((count - 1) / 2 - i) for i in range(count)]
    colors, distances = colors_of(net), net.distances(p)

    def chip(place: Place, x: float, y: float, symbol: str, value: float, color: str) -> None:
        text = f"${symbol} = {num(value, 3)}$"
        canvas.number(symbol, (x, y), value, lambda new: change(place, new), color, text=text, size=0.9)

    def signal(x: float, y: float, value: float, color: str) -> None:
        canvas.text((x, y), num(round(value, 4), 3), color, 0.9, "below", gap=2, fit=46)
        canvas.lift()

    def wiring() -> None:
        canvas.arrow((total, middle), (total + 80, middle), "ink", 1.6)
        canvas.line([(total, middle), (total + 30, middle - 40)], "ink", 1.6)
        canvas.text((total + 42, middle), "$a²$", "muted", 0.85, "above", gap=1)
        for i, (y, color) in enumerate(zip(rows, colors, strict=True)):
            canvas.line([(80, middle), (100, y), (total - 48, y), (total, middle)], color, 1.6)
            if hanging:
                canvas.line([(times, y), (times, y - 30)], color, 1.6)
            block(canvas, (dist, y), "‖dist‖", (50, 28), color)
            canvas.badge((times, y), "×", 24, color)
            transfer_box(canvas, (box, y), net.transfer, 30, color)
            for x, symbol in ((times + 34, "n¹"), (box + 42, "a¹")):
                canvas.text((x, y), f"${symbol}{sub(i + 1)}$", "muted", 0.85, "above", gap=1)
        canvas.dots((80, middle), "ink", 7)
        canvas.badge((total, middle), "Σ", 30)

    canvas.backdrop((net.w1.shape, net.transfer), wiring)
    # What the first sliders change comes last, so that all before it is painted only once.
    for j, value in enumerate(p.tolist()):
        y = middle + 26 * ((inputs - 1) / 2 - j)
        chip(("p", 0, j, 0), 36, y, "p" + sub(j + 1) * (inputs > 1), value, "ink")
    neurons = [(i, y, sub(i + 1), color) for i, (y, color) in enumerate(zip(rows, colors, strict=True))]
    for i, y, tag, color in neurons:
        chip(("w", 1, 0, i), total - 98, y, "w²" + tag, net.w2[i], color)
    chip(("b", 1, 0, 0), total + 34, middle - 44, "b²", net.b2, "ink")
    for i, y, tag, color in reversed(neurons):
        for j, value in enumerate(net.w1[i].tolist()):
            chip(("w", 0, i, j), 154 + 92 * j, y, "w¹" + (sub(i + 1, j + 1) if inputs > 1 else tag), value, color)
        chip(("b", 0, i, 0), *((times, y - 32) if hanging else (times - 54, y)), "b¹" + tag, net.b1[i], color)
    for i, y, _, color in reversed(neurons):
        for x, value in ((dist + 48, distances[i]), (times + 34, distances[i] * net.b1[i]), (box + 42, a1[i])):
            signal(x, y, float(value), color)
    signal(total + 42, middle, a2, "ink")
