"""What the demos of ART1 share: its block diagram, rows of cells to click, lamps and the vigilance gauge."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.picture import Canvas, Stage
from nndgui.picture.blocks import block, wire
from nndgui.picture.pixels import pixel_grid

from ..ch18._flow import EPSILON, Flow

BINARY: Any = {"among": (0, 1), "whole": True}


class Part(Flow):
    epsilon = EPSILON.but(0.1, lo=0.01, hi=1, group="More")
    duration = Flow.duration.but(0.2, lo=0.01, hi=1)


def draw_architecture(stage: Stage, *lit: str, title: str = "ART1", color: str = "accent") -> None:
    """Figure 19.1, with some parts lit."""
    canvas = stage.canvas("architecture", title, 260, 166)
    wire(canvas, [(2, 100), (42, 100)], "$𝐩$", "muted", 1.3)
    wire(canvas, [(108, 100), (186, 100)], "$𝐚¹$", "muted", 1.3, side="below")
    wire(canvas, [(220, 116), (220, 132), (88, 132), (88, 116)], "", "muted", 1.3)
    canvas.text((148, 132), "expectation", "muted", 0.95, "below", gap=1)
    wire(canvas, [(238, 116), (238, 147), (62, 147), (62, 116)], "", "muted", 1.3, dash="dash")
    canvas.text((148, 147), "gain control", "muted", 0.95, "above", gap=2)
    wire(canvas, [(16, 100), (16, 22), (88, 22)], "", "muted", 1.3)
    wire(canvas, [(126, 100), (126, 41)], "", "muted", 1.3)
    wire(canvas, [(178, 22), (220, 22), (220, 84)], "reset", "muted", 1.3, side="right")
    for name, at, size in (
        ("Layer 1", (75, 100), (66, 32)),
        ("Layer 2", (220, 100), (66, 32)),
        ("Orienting subsystem", (133, 22), (90, 38)),
    ):
        block(canvas, at, name, size, color if name in lit else "muted", lit=name in lit)


def cell_row(
    canvas: Canvas,
    name: str,
    label: str,
    values: Array,
    at: tuple[float, float],
    side: float,
    change: Callable[[Array], Changes] | None = None,
    wide: float = 0.0,
) -> None:
    """Zeros and ones from the left edge `at`, with their label before them. With `change` they can be clicked."""
    (x, y), width = at, (wide or side) * len(values)
    canvas.text(at, label, side="left", gap=7)
    corners = (x, y - side / 2), (x + width, y + side / 2)
    if change:
        pixel_grid(canvas, name, values[None], *corners, lambda new: change(new[0]), (0, 1), digits=1)
    else:
        canvas.cells(values[None], *corners, "amount", (0, 1), digits=1)


def lamp(canvas: Canvas, at: Any, on: bool, color: str, size: float = 26, text: str = "") -> None:
    if on:
        canvas.dots(at, color, 1.5 * size, alpha=0.22)
    canvas.badge(at, text, size, color if on else "faint", color if on else "paper")


def gauge(
    canvas: Canvas,
    start: tuple[float, float],
    width: float,
    match: float | None,
    rho: float,
    change: Callable[[float], Changes],
    threshold: float | None = None,
    decided: bool = True,
) -> None:
    """The match as a bar from 0 to 1, against the vigilance, which is dragged. Below `threshold` there is a reset."""
    x, y = start
    bar = rho if threshold is None else threshold

    def place(share: float) -> float:
        return x + width * min(share, 1)

    canvas.boxes((x, y - 11), (place(bar), y + 11), "bad", 0.14)
    canvas.boxes((place(bar), y - 11), (x + width, y + 11), "good", 0.14)
    if match is not None:
        color = "accent" if not decided else "bad" if match < bar - 1e-9 else "good"
        canvas.boxes((x, y - 6), (place(match), y + 6), color)
        canvas.label((place(match), y - 11), f"match {num(match, 2)}", color, side="below", gap=3)
    canvas.text((x, y), "0", "muted", 0.85, "left", gap=9)
    canvas.text((x + width, y), "1", "muted", 0.85, "right", gap=9)
    canvas.line([(place(rho), y - 11), (place(rho), y + 16)], "ink", 2.0)
    canvas.handle(
        "vigilance",
        (place(rho), y + 19),
        lambda q: change(float(np.clip(round((q[0] - x) / width, 2), 0, 1))),
        "ink",
        shape="down",
        size=13,
        axis="x",
    )
    canvas.label((place(rho), y + 19), f"$ρ = {num(rho, 3)}$", "ink", 1.0, "right" if rho < 0.8 else "left", gap=12)
    if bar != rho:
        canvas.line([(place(bar), y - 14), (place(bar), y + 36)], "bad", 1.6, dash="dash")
        canvas.label((place(bar), y + 36), f"$ρb⁺/b⁻ = {num(bar, 3)}$", "bad", side="above", gap=1)


def resizer(canvas: Canvas, noun: str, at: tuple[float, float], less: Changes | None, more: Changes | None) -> None:
    """A − and a + button, each while it has something to do."""
    for verb, sign, shift, changes in (("remove", "−", -14, less), ("add", "+", 14, more)):
        if changes:
            canvas.button(f"{verb} {noun}", (at[0] + shift, at[1]), sign, changes, "muted")
