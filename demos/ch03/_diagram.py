"""The two recurrent networks in the book's abbreviated notation, with their matrices written in."""

from __future__ import annotations

from nndgui.engine.arrays import Array
from nndgui.model.notation import mat
from nndgui.picture import Canvas, Stage
from nndgui.picture.blocks import block, wire
from nndgui.picture.neuron import transfer_box

_Y = 106
"""The level of the signal. The numbers have a row of their own, each array under its symbol."""


def _weights(canvas: Canvas, x: float, symbol: str, written: str, middle: float, width: float) -> None:
    block(canvas, (x, _Y), f"${symbol}$", (30, 26), "accent")
    canvas.line([(x, _Y - 13), (x, _Y - 26)], "accent", 1.2, dash="dot")
    canvas.text((middle, _Y - 26), f"${written}$", "accent", 1.05, "below", gap=1, fit=width)


def _signal(canvas: Canvas, x: float, symbol: str, values: Array, width: float) -> None:
    canvas.text((x, _Y), f"${symbol}$", "ink", 1.0, "above", fit=width)
    canvas.text((x, _Y - 26), f"${mat(values[:, None].round(4), 3)}$", "ink", 1.05, "below", gap=1, fit=width)


def _layer(canvas: Canvas, left: float, right: float, name: str) -> None:
    canvas.box((left, 1), (right, 159), "accent", 0.06, radius=8)
    canvas.text(((left + right) / 2, 151), name, "muted", 0.9)


def _loop(canvas: Canvas, source: float, left: float, weights: float, transfer: str, delay: float) -> None:
    """A recurrent layer's first state from `source`, its transfer function, its delay and the way back."""
    start = [(source, _Y), (left - 8, _Y), (left - 8, 139), (delay, 139), (delay, _Y + 13)]
    wire(canvas, start, dash="dash", color="muted")
    wire(canvas, [(weights + 15, _Y), (delay - 56, _Y)], width=1.2)
    wire(canvas, [(delay - 30, _Y), (398, _Y)])
    wire(canvas, [(delay + 19, _Y), (delay + 19, 5), (left, 5), (left, _Y), (weights - 15, _Y)], color="second")
    transfer_box(canvas, (delay - 43, _Y), transfer, 26)
    canvas.badge((delay, _Y), "D", 26, round=False)


def hamming_diagram(stage: Stage, p: Array, w1: Array, a1: Array, w2: Array, a2: Array, t: int) -> None:
    """Figure 3.5. Four rows of W² have no room for numbers, so they are written with ε."""
    canvas = stage.canvas("network", "", 400, 160)
    _layer(canvas, 41, 158, "feedforward layer")
    _layer(canvas, 196, 399, "recurrent layer")
    wire(canvas, [(2, _Y), (50, _Y)])
    for way in ([(80, _Y), (97, _Y)], [(115, _Y), (129, _Y)], [(106, 126), (106, _Y + 9)]):
        wire(canvas, way, width=1.2)
    _loop(canvas, 155, 200, 243, "poslin", 332)
    canvas.text((106, 133), f"$𝐛¹$: all {len(p)}", "accent")
    canvas.badge((106, _Y), "+", 18)
    transfer_box(canvas, (142, _Y), "purelin", 26)
    symbols = ";".join("&".join("1" if i == j else "−ε" for j in range(len(w2))) for i in range(len(w2)))
    _weights(canvas, 65, "𝐖¹", mat(w1, 2), 99, 112)
    _weights(canvas, 243, "𝐖²", mat(w2, 2) if len(w2) < 4 else f"\\mat{{{symbols}}}", 275, 146)
    for x, symbol, values, width in ((20, "𝐩", p, 40), (177, "𝐚¹", a1, 38), (376, f"𝐚²({t})", a2, 46)):
        _signal(canvas, x, symbol, values, width)


def hopfield_diagram(stage: Stage, p: Array, w: Array, b: Array, a: Array, t: int) -> None:
    """Figure 3.6."""
    canvas = stage.canvas("network", "", 400, 160)
    _layer(canvas, 56, 399, "recurrent layer, starting from $𝐚(0) = 𝐩$")
    _loop(canvas, 2, 60, 130, "satlins", 312)
    wire(canvas, [(222, 80), (222, _Y - 11)], width=1.2)
    canvas.badge((222, _Y), "+", 22)
    _weights(canvas, 130, "𝐖", mat(w, 2), 130, 130)
    canvas.text((222, _Y - 26), f"${mat(b[:, None], 2)}$", "accent", 1.05, "below", gap=1, fit=52)
    canvas.text((250, 62), "$= 𝐛$", "accent", 1.05, "right")
    _signal(canvas, 25, "𝐩", p, 48)
    _signal(canvas, 366, f"𝐚({t})", a, 62)
