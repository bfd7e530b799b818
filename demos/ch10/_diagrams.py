"""Block diagrams of a noise canceller (p. 10-15) and of an echo canceller (Figure 10.10)."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from nndgui.picture import Canvas, Stage
from nndgui.picture.blocks import block, wire
from nndgui.picture.colors import legible

TOP, MIDDLE, LOW = 78, 46, 14


def _diagram(stage: Stage, draw: Callable[..., None], *arguments: str) -> Canvas:
    """A canvas with the blocks and wires on it, which are drawn once and then kept."""
    canvas = stage.canvas("diagram", "", 710, 100)
    canvas.backdrop((draw, arguments), lambda: draw(canvas, *arguments))
    return canvas


def noise_canceller(stage: Stage, values: Mapping[str, str], source: str) -> None:
    """`values` holds the text for the wires v, m, s, t, a and e."""
    canvas = _diagram(stage, _noise_blocks, source)
    for symbol, at in (("s", (158, TOP)), ("v", (158, LOW)), ("t", (460, TOP))):
        canvas.text(at, values[symbol], side="above")
    canvas.text((382, MIDDLE + 4), values["m"], side="right")
    canvas.text((628, TOP), f"restored: {values['e']}", "second", side="above", fit=158)
    canvas.text((543, MIDDLE - 4), values["a"], "accent", side="right", fit=98)


def _noise_blocks(canvas: Canvas, source: str) -> None:
    wire(canvas, [(110, TOP), (369, TOP)])
    wire(canvas, [(110, LOW), (485, LOW)])
    wire(canvas, [(205, LOW), (205, MIDDLE), (230, MIDDLE)])
    wire(canvas, [(320, MIDDLE), (380, MIDDLE), (380, TOP - 11)])
    wire(canvas, [(391, TOP), (529, TOP)])
    wire(canvas, [(540, LOW), (540, TOP - 11)], color="accent")
    wire(canvas, [(551, TOP), (706, TOP)], color="second")
    wire(canvas, [(650, TOP), (650, LOW), (595, LOW)], color="second", dash="dash", width=1.2)
    block(canvas, (56, TOP), source, (108, 25))
    block(canvas, (56, LOW), "noise source", (108, 25))
    block(canvas, (275, MIDDLE), "noise path", (90, 25))
    block(canvas, (540, LOW), "adaptive filter", (110, 25), "accent", lit=True)
    for x in (380, 540):
        canvas.badge((x, TOP), "Σ", 22)
    canvas.text((552, TOP - 17), "−", "accent", 1.2)
    canvas.text((654, MIDDLE), "adjusts", "second", 0.85, "right")


def echo_canceller(stage: Stage, values: Mapping[str, str]) -> None:
    canvas = _diagram(stage, _echo_blocks)
    canvas.text((335, 84), values["v"], side="below", gap=3)
    canvas.text((8, 29), values["s"], side="below right", gap=0)
    canvas.text((142, 78), "leaks " + values["m"], side="left", fit=138)
    canvas.text((203, 14), values["t"], side="above", fit=98)
    canvas.text((338, 14), values["e"], "second", side="above", fit=112)
    canvas.text((300, 49), values["a"], "accent", side="right")


def _echo_blocks(canvas: Canvas) -> None:
    """This end of the line, and the far end, dimmed, as its mirror image."""
    _end(canvas, (34, 150, 268, 398), 84, 14, ("ink", "accent"))
    _end(canvas, (680, 610, 538, 452), 14, 84, ("faint", "faint"))
    for y in (14, 84):
        block(canvas, (425, y), "line", (54, 22), "muted")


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
    canvas.badge((adaline, outgoing), "−", 20, legible(color))
