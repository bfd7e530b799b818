"""What the demos of ART1 share: its block diagram, rows of cells to click, lamps and the vigilance gauge."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Stage, _, num
from nndgui.engine.transfer import ON_BOUNDARY
from nndgui.picture.diagrams.blocks import block, wire
from nndgui.picture.diagrams.pixels import pixel_grid

from ..families.flow import EPSILON, Flow

LAYER_1, LAYER_2, ORIENTING = _("Layer 1"), _("Layer 2"), _("Orienting subsystem")
BINARY: Any = {"among": (0, 1), "whole": True}
RESET, RESONANCE = "purple", "green"
"""The colours of the two outcomes. A reset is a normal part of the search, so it is not red."""
FAST_EPSILON = EPSILON.but(0.1, lo=0.01, hi=1, group="More")
SHORT_DURATION = Flow.duration.but(0.2, lo=0.01, hi=1)


def draw_architecture(stage: Stage, *lit: str, color: str = "accent") -> None:
    """Figure 19.1, with some parts lit."""
    canvas = stage.canvas("architecture", _("The colored part of ART1 is at work"), 260, 166)
    thin_wire = partial(wire, canvas, color="muted", width=1.3)
    thin_wire([(2, 100), (42, 100)], "$𝐩$")
    thin_wire([(108, 100), (186, 100)], "$𝐚¹$", side="below")
    thin_wire([(220, 116), (220, 132), (88, 132), (88, 116)])
    canvas.text((148, 132), _("expectation"), color="muted", size=0.95, side="below", gap=1)
    thin_wire([(238, 116), (238, 147), (62, 147), (62, 116)], dash="dash")
    canvas.text((148, 147), _("gain control"), color="muted", size=0.95, side="above", gap=2)
    thin_wire([(16, 100), (16, 22), (88, 22)])
    thin_wire([(126, 100), (126, 41)])
    thin_wire([(178, 22), (220, 22), (220, 84)], _("reset"), side="right")
    for name, at, size in (
        (LAYER_1, (75, 100), (66, 32)),
        (LAYER_2, (220, 100), (66, 32)),
        (ORIENTING, (133, 22), (90, 38)),
    ):
        block(canvas, at, name, size=size, color=color if name in lit else "muted", lit=name in lit)


def cell_row(
    canvas: Canvas,
    name: str,
    label: str,
    values: Array,
    at: tuple[float, float],
    side: float,
    change: Callable[[Array], Changes],
    *,
    cell_width: float = 0.0,
) -> None:
    """Zeros and ones to click, from the left edge `at`, with their label before them."""
    x, y = at
    corner, opposite = (x, y - side / 2), (x + (cell_width or side) * len(values), y + side / 2)
    canvas.text(at, label, side="left", gap=7)
    pixel_grid(canvas, name, values[None], corner, opposite, change=lambda new: change(new[0]), levels=(0, 1), digits=1)


def lamp(canvas: Canvas, at: Any, on: bool, color: str, *, size: float = 26, text: str = "") -> None:
    if on:
        canvas.dots(at, color=color, size=1.5 * size, alpha=0.22)
    canvas.badge(at, text, size=size, color=color if on else "faint", fill=color if on else "paper")


def gauge(
    canvas: Canvas,
    start: tuple[float, float],
    width: float,
    match: float | None,
    rho: float,
    change: Callable[[float], Changes],
    *,
    threshold: float | None = None,
    decided: bool = True,
) -> tuple[float, float]:
    """The match as a bar from 0 to 1, against the vigilance. Below `threshold`, which is usually ρ, there is a reset.

    Returns the place of the handle that sets the vigilance.
    """
    x, y = start
    limit = rho if threshold is None else threshold

    def place(share: float) -> float:
        return x + width * min(share, 1)

    def move(point: Array) -> Changes:
        return change(float(np.clip(round((point[0] - x) / width, 2), 0, 1)))

    canvas.boxes((x, y - 11), (place(limit), y + 11), color=RESET, alpha=0.16)
    canvas.boxes((place(limit), y - 11), (x + width, y + 11), color=RESONANCE, alpha=0.16)
    if match is not None:
        outcome = RESET if match < limit - ON_BOUNDARY else RESONANCE
        color = outcome if decided else "accent"
        canvas.boxes((x, y - 6), (place(match), y + 6), color=color)
        text = _("match {match}").format(match=num(match, digits=2))
        canvas.label((place(match), y - 11), text, color=color, size=1.0, side="below", gap=3)
    canvas.text((x, y), "0", color="muted", size=1.0, side="left", gap=9)
    canvas.text((x + width, y), "1", color="muted", size=1.0, side="right", gap=9)
    handle = (place(rho), y + 19)
    canvas.line([(place(rho), y - 11), (place(rho), y + 16)], width=2.0)
    canvas.handle("vigilance", handle, move, color="ink", shape="down", size=13, axis="x")
    text = _("vigilance $ρ = {rho}$").format(rho=num(rho, digits=3))
    canvas.label(handle, text, size=1.0, side="right" if rho < 0.4 else "left", gap=12)
    if limit != rho:
        canvas.line([(place(limit), y - 14), (place(limit), y + 36)], color=RESET, width=1.6, dash="dash")
        canvas.label((place(limit), y + 36), f"$ρb⁺/b⁻ = {num(limit, digits=3)}$", color=RESET, side="above", gap=1)
    return handle


def resizer(canvas: Canvas, noun: str, at: tuple[float, float], less: Changes | None, more: Changes | None) -> None:
    """A − and a + button, each while it has something to do."""
    for verb, sign, shift, changes in (("remove", "−", -14, less), ("add", "+", 14, more)):
        if changes:
            canvas.button(f"{verb} {noun}", (at[0] + shift, at[1]), sign, changes, color="muted")
