"""The two recurrent networks in the book's abbreviated notation, with their matrices written in."""

from __future__ import annotations

from nndgui.demo import Array, Canvas, Stage, _, mat
from nndgui.picture.diagrams.blocks import block, wire
from nndgui.picture.diagrams.neuron import transfer_box

_Y = 106
"""The level of the signal. The numbers have a row of their own, each array under its symbol."""


def _weights(canvas: Canvas, x: float, symbol: str, written: str, middle: float, width: float) -> None:
    block(canvas, (x, _Y), f"${symbol}$", size=(30, 26), color="accent")
    canvas.line([(x, _Y - 13), (x, _Y - 26)], color="accent", width=1.2, dash="dot")
    canvas.text((middle, _Y - 26), f"${written}$", color="accent", size=1.05, side="below", gap=1, fit=width)


def _signal(canvas: Canvas, x: float, symbol: str, values: Array, width: float) -> None:
    canvas.text((x, _Y), f"${symbol}$", color="ink", size=1.0, side="above", fit=width)
    canvas.text(
        (x, _Y - 26), f"${mat(values[:, None].round(4), 3)}$", color="ink", size=1.05, side="below", gap=1, fit=width
    )


def _layer(canvas: Canvas, left: float, right: float, name: str) -> None:
    canvas.box((left, 1), (right, 159), fill="accent", alpha=0.06, radius=8)
    canvas.text(((left + right) / 2, 151), name, color="muted", size=0.9)


def _loop(canvas: Canvas, source: float, left: float, weights: float, transfer: str, delay: float) -> None:
    """A recurrent layer's first state from `source`, its transfer function, its delay and the way back."""
    start = [(source, _Y), (left - 8, _Y), (left - 8, 139), (delay, 139), (delay, _Y + 13)]
    wire(canvas, start, dash="dash", color="muted")
    wire(canvas, [(weights + 15, _Y), (delay - 56, _Y)], width=1.2)
    wire(canvas, [(delay - 30, _Y), (398, _Y)])
    wire(canvas, [(delay + 19, _Y), (delay + 19, 5), (left, 5), (left, _Y), (weights - 15, _Y)], color="second")
    transfer_box(canvas, (delay - 43, _Y), transfer, size=26)
    canvas.badge((delay, _Y), "D", size=26, round=False)


def hamming_diagram(stage: Stage, p: Array, w1: Array, a1: Array, w2: Array, a2: Array, t: int) -> None:
    """Draw Figure 3.5. Four rows of W² have no room for numbers, so they are written with ε."""
    canvas = stage.canvas("network", _("One layer scores, and the other competes"), 400, 160)
    _layer(canvas, 41, 158, _("feedforward layer"))
    _layer(canvas, 196, 399, _("recurrent layer"))
    wire(canvas, [(2, _Y), (50, _Y)])
    for way in ([(80, _Y), (97, _Y)], [(115, _Y), (129, _Y)], [(106, 126), (106, _Y + 9)]):
        wire(canvas, way, width=1.2)
    _loop(canvas, 155, 200, 243, "poslin", 332)
    canvas.text((106, 133), f"$b¹_i = {len(p)}$", color="accent")
    canvas.badge((106, _Y), "+", size=18)
    transfer_box(canvas, (142, _Y), "purelin", size=26)
    symbols = ";".join("&".join("1" if i == j else "−ε" for j in range(len(w2))) for i in range(len(w2)))
    _weights(canvas, 65, "𝐖¹", mat(w1, 2), 99, 112)
    _weights(canvas, 243, "𝐖²", mat(w2, 2) if len(w2) < 4 else f"\\mat{{{symbols}}}", 275, 146)
    for x, symbol, values, width in ((20, "𝐩", p, 40), (177, "𝐚¹", a1, 38), (376, f"𝐚²({t})", a2, 46)):
        _signal(canvas, x, symbol, values, width)


def hopfield_diagram(stage: Stage, p: Array, w: Array, b: Array, a: Array, t: int) -> None:
    """Draw Figure 3.6."""
    canvas = stage.canvas("network", _("The output is fed back as the next input"), 400, 160)
    _layer(canvas, 56, 399, _("recurrent layer, starting from $𝐚(0) = 𝐩$"))
    _loop(canvas, 2, 60, 130, "satlins", 312)
    wire(canvas, [(222, 80), (222, _Y - 11)], width=1.2)
    canvas.badge((222, _Y), "+", size=22)
    _weights(canvas, 130, "𝐖", mat(w, 2), 130, 130)
    canvas.text((222, _Y - 26), f"${mat(b[:, None], 2)}$", color="accent", size=1.05, side="below", gap=1, fit=52)
    canvas.text((250, 62), "$= 𝐛$", color="accent", size=1.05, side="right")
    _signal(canvas, 25, "𝐩", p, 48)
    _signal(canvas, 366, f"𝐚({t})", a, 62)
