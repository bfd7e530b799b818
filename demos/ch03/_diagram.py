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
    """Figure 3.5."""
    canvas = stage.canvas("network", "", 470, 160)
    for left, right, text in ((36, 188, "feedforward layer"), (236, 468, "recurrent layer")):
        canvas.box((left, 2), (right, 158), "accent", 0.06, radius=8)
        canvas.text(((left + right) / 2, 150), text, "muted", 0.85)
    wire(canvas, [(2, _Y), (42, _Y)])
    wire(canvas, [(118, _Y), (155, _Y)])
    wire(canvas, [(135, 40), (135, _Y - 9)])
    wire(canvas, [(182, _Y), (230, _Y), (230, 139), (392, 139), (392, _Y + 14)], dash="dash", color="muted")
    wire(canvas, [(330, _Y), (340, _Y)], width=1.2)
    wire(canvas, [(366, _Y), (466, _Y)])
    wire(canvas, [(412, _Y), (412, 14), (241, 14), (241, _Y), (250, _Y)], color="second")
    _matrix(canvas, 81, _Y - 4, "𝐖¹", w1, 78)
    block(canvas, (118, 26), f"$𝐛¹$: all {len(p)}", (76, 26), "accent")
    canvas.badge((135, _Y), "+", 19)
    transfer_box(canvas, (169, _Y), "purelin", 27)
    _matrix(canvas, 291, _Y - 8, "𝐖²", w2, 84)
    transfer_box(canvas, (353, _Y), "poslin", 27)
    canvas.badge((392, _Y), "D", 26, round=False)
    _signal(canvas, 18, "𝐩", p, 35)
    _signal(canvas, 212, "𝐚¹", a1, 44)
    _signal(canvas, 440, f"𝐚²({t})", a2, 52)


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
