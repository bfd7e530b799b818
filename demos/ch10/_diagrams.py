"""Block diagrams of a noise canceller (p. 10-15) and of an echo canceller (Figure 10.10)."""

from __future__ import annotations

from collections.abc import Mapping

from nndgui.picture import Canvas, Stage
from nndgui.picture.blocks import block, wire


def noise_canceller(stage: Stage, values: Mapping[str, str], source: str) -> None:
    """`values` holds the text for the wires v, m, s, t, a and e."""
    canvas, top, middle, low = stage.canvas("diagram", "", 710, 100), 78, 46, 14
    wire(canvas, [(110, top), (369, top)])
    wire(canvas, [(110, low), (485, low)])
    wire(canvas, [(205, low), (205, middle), (230, middle)])
    wire(canvas, [(320, middle), (380, middle), (380, top - 11)])
    wire(canvas, [(391, top), (529, top)])
    wire(canvas, [(540, low), (540, top - 11)], color="accent")
    wire(canvas, [(551, top), (706, top)], color="second")
    wire(canvas, [(650, top), (650, low), (595, low)], color="second", dash="dash", width=1.2)
    block(canvas, (56, top), source, (108, 25))
    block(canvas, (56, low), "noise source", (108, 25))
    block(canvas, (275, middle), "noise path", (90, 25))
    block(canvas, (540, low), "adaptive filter", (110, 25), "accent", lit=True)
    for x in (380, 540):
        canvas.badge((x, top), "Σ", 22)
    canvas.text((552, top - 17), "−", "accent", 1.2)
    canvas.text((654, middle), "adjusts", "second", 0.85, "right")
    for symbol, at in (("s", (158, top)), ("v", (158, low)), ("t", (460, top))):
        canvas.text(at, values[symbol], side="above")
    canvas.text((628, top), f"restored: {values['e']}", "second", side="above", fit=158)
    canvas.text((382, middle + 4), values["m"], side="right")
    canvas.text((543, middle - 4), values["a"], "accent", side="right", fit=98)


def echo_canceller(stage: Stage, values: Mapping[str, str]) -> None:
    """This end of the line with its signals, and the far end, dimmed, as its mirror image."""
    canvas = stage.canvas("diagram", "", 710, 100)
    _end(canvas, (34, 150, 268, 398), 84, 14, ("ink", "accent"))
    _end(canvas, (680, 610, 538, 452), 14, 84, ("faint", "faint"))
    for y in (14, 84):
        block(canvas, (425, y), "line", (54, 22), "muted")
    canvas.text((335, 84), values["v"], side="above", gap=0)
    canvas.text((335, 14), values["e"], "second", side="above")
    canvas.text((205, 14), values["t"], side="above", gap=1)
    canvas.text((8, 29), values["s"], side="below right", gap=0)
    canvas.text((142, 78), "leaks " + values["m"], side="left", fit=138)
    canvas.text((300, 52), values["a"], "accent", side="right")


def _end(canvas: Canvas, xs: tuple[int, ...], incoming: float, outgoing: float, colors: tuple[str, str]) -> None:
    (phone, hybrid, adaline, line), (color, accent), middle = xs, colors, (incoming + outgoing) / 2
    right, up = (1 if line > phone else -1), (1 if incoming > outgoing else -1)
    canvas.line([(phone, middle), (hybrid, middle)], color, 1.6)
    wire(canvas, [(line, incoming), (hybrid, incoming), (hybrid, middle + 12 * up)], color=color)
    wire(canvas, [(adaline, incoming), (adaline, middle + 12 * up)], color=color)
    wire(canvas, [(hybrid, middle), (hybrid, outgoing), (adaline - 10 * right, outgoing)], color=color)
    wire(canvas, [(adaline, middle), (adaline, outgoing + 10 * up)], color=accent)
    wire(canvas, [(adaline, outgoing), (line, outgoing)], color=color)
    for x, name, ink in ((phone, "phone", color), (hybrid, "hybrid", color), (adaline, "filter", accent)):
        block(canvas, (x, middle), name, (56, 24), ink, lit=ink == "accent")
    canvas.badge((adaline, outgoing), "−", 20, color)
