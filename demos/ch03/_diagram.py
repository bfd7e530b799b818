"""The two recurrent networks in the book's abbreviated notation, with their matrices written in."""

from __future__ import annotations

from nndgui.engine.arrays import Array
from nndgui.model.notation import mat
from nndgui.picture import Canvas, Stage
from nndgui.picture.blocks import block, wire
from nndgui.picture.neuron import transfer_box

_Y = 92
"""The level of the signal."""


def _matrix(canvas: Canvas, x: float, y: float, symbol: str, values: Array, width: float) -> None:
    """A weight matrix or bias as a box, with its symbol on top."""
    values = values.reshape(len(values), -1)
    half = 7.5 * len(values) + 5
    canvas.box((x - width / 2, y - half), (x + width / 2, y + half), "paper", outline="accent", radius=5)
    canvas.text((x, y), f"${mat(values, 2)}$", "accent", 0.85, fit=width - 5)
    canvas.text((x, y + half), f"${symbol}$", "accent", 1.0, "above", gap=1)


def _signal(canvas: Canvas, x: float, symbol: str, values: Array, width: float = 40) -> None:
    canvas.text((x, _Y), f"${symbol}$", "ink", 0.95, "above", gap=2)
    canvas.text((x, _Y), f"${mat(values[:, None].round(4), 3)}$", "ink", 0.85, "below", gap=4, fit=width)


def hamming_diagram(stage: Stage, p: Array, w1: Array, a1: Array, w2: Array, a2: Array, t: int) -> None:
    """Figure 3.5. The numbers have a row of their own, each array under its symbol."""
    canvas, y = stage.canvas("network", "", 400, 160), 106
    for left, right, text in ((41, 158, "feedforward layer"), (196, 399, "recurrent layer")):
        canvas.box((left, 1), (right, 159), "accent", 0.06, radius=8)
        canvas.text(((left + right) / 2, 151), text, "muted", 0.9)
    wire(canvas, [(2, y), (50, y)])
    wire(canvas, [(80, y), (97, y)], width=1.2)
    wire(canvas, [(115, y), (129, y)], width=1.2)
    wire(canvas, [(106, 126), (106, y + 9)], width=1.2)
    wire(canvas, [(155, y), (192, y), (192, 139), (332, 139), (332, y + 13)], dash="dash", color="muted")
    wire(canvas, [(258, y), (276, y)], width=1.2)
    wire(canvas, [(302, y), (398, y)])
    wire(canvas, [(351, y), (351, 5), (200, 5), (200, y), (228, y)], color="second")
    canvas.text((106, 133), f"$𝐛¹$: all {len(p)}", "accent")
    canvas.badge((106, y), "+", 18)
    transfer_box(canvas, (142, y), "purelin", 26)
    transfer_box(canvas, (289, y), "poslin", 26)
    canvas.badge((332, y), "D", 26, round=False)
    for x, symbol, values, middle, width in ((65, "𝐖¹", w1, 99, 112), (243, "𝐖²", w2, 275, 146)):
        block(canvas, (x, y), f"${symbol}$", (30, 26), "accent")
        canvas.line([(x, y - 13), (x, y - 26)], "accent", 1.2, dash="dot")
        canvas.text((middle, y - 26), f"${mat(values, 2)}$", "accent", 1.05, "below", gap=1, fit=width)
    for x, symbol, values, width in ((20, "𝐩", p, 40), (177, "𝐚¹", a1, 38), (376, f"𝐚²({t})", a2, 46)):
        canvas.text((x, y), f"${symbol}$", "ink", 1.0, "above", fit=width)
        canvas.text((x, y - 26), f"${mat(values[:, None].round(4), 3)}$", "ink", 1.05, "below", gap=1, fit=width)


def hopfield_diagram(stage: Stage, p: Array, w: Array, b: Array, a: Array, t: int) -> None:
    """Figure 3.6."""
    canvas = stage.canvas("network", "", 430, 160)
    canvas.box((52, 2), (428, 158), "accent", 0.06, radius=8)
    wire(canvas, [(4, _Y), (44, _Y), (44, 146), (334, 146), (334, _Y + 14)], dash="dash", color="muted")
    canvas.text((262, 146), "$𝐚(0) = 𝐩$", "muted", 0.9, "below")
    wire(canvas, [(176, _Y), (262, _Y)])
    wire(canvas, [(232, 44), (232, _Y - 10)])
    wire(canvas, [(290, _Y), (426, _Y)])
    wire(canvas, [(360, _Y), (360, 9), (62, 9), (62, _Y), (78, _Y)], color="second")
    _matrix(canvas, 128, _Y, "𝐖", w, 100)
    _matrix(canvas, 210, 42, "𝐛", b, 52)
    canvas.badge((232, _Y), "+", 19)
    transfer_box(canvas, (277, _Y), "satlins", 29)
    canvas.badge((334, _Y), "D", 27, round=False)
    _signal(canvas, 22, "𝐩", p)
    _signal(canvas, 394, f"𝐚({t})", a, 62)
