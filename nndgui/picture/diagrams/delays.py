"""The parts of a dynamic network's diagram: delays, gates, weights, and the numbers that signals hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from nndgui.engine.arrays import Array, replaced
from nndgui.language import _
from nndgui.model.changes import Changes
from nndgui.model.numbers import num
from nndgui.picture.canvas import Canvas
from nndgui.picture.flat import Flat
from nndgui.picture.stage import Stage

Change = Callable[[float], Changes | None]
INPUT, OUTPUT, FEEDBACK, ADMITTED = "ink", "accent", "second", "teal"
LARGEST_ZOOM = 1.4
OPEN_FROM, SHUT_BELOW = 0.9, 0.1
"""A gate between these values is partly open."""


def entry(name: str, values: Array, index: Any) -> Change:
    """The change that sets one element of an array parameter."""
    return lambda value: {name: replaced(values, index, value)}


def earlier(signal: str, delay: int) -> str:
    return f"{signal}(t−{delay})" if delay else f"{signal}(t)"


def brief(value: float, places: int = 3) -> str:
    """A number for a small box: no more decimal places than these, however small it is."""
    if not abs(value) < 10:
        return num(value, places)
    rounded = round(float(value), places)
    return "≈0" if abs(value) > 1e-13 and not rounded else num(rounded, places + 1)


def filling_canvas(stage: Stage, name: str, title: str, least: tuple[float, float]) -> Canvas:
    """A canvas that fills its panel, and is at least so wide and so high."""
    width, height = (max(side, 1.0) for side in stage.room(name))
    zoom = min(width / least[0], height / least[1], LARGEST_ZOOM)
    return stage.canvas(name, title, width / zoom, height / zoom)


def delay_block(canvas: Canvas, at: Any, color: str) -> None:
    """The book's square with a D in it."""
    x, y = at
    canvas.box((x - 11, y - 11), (x + 11, y + 11), fill="paper", outline=color, width=1.8, radius=2)
    canvas.text(at, "D", color=color, size=1.05, bold=True)


def held_box(
    canvas: Canvas, at: Any, value: float | None, *, color: str = "ink", delay: bool = True, width: float = 56
) -> None:
    """A box, 24 high, with the number that a signal has now. A delay's box has a D on it."""
    x, y = at
    left, right = x - width / 2, x + width / 2
    canvas.box((left, y - 12), (right, y + 12), fill="paper", outline=color, radius=3 if delay else 12)
    if delay:
        canvas.box((left, y - 12), (left + 14, y + 12), fill=color, radius=3)
        canvas.text((left + 7, y), "D", color="paper", size=1.05, bold=True)
    if value is not None:
        middle, room = (x + 7, width - 15) if delay else (x, width - 6)
        canvas.text((middle, y), brief(value), color=color, fit=room)


def valve(canvas: Canvas, at: Any, opening: float | None, color: str) -> None:
    """A gate across a level wire: two leaves that have drawn back by the share `opening`."""
    x, y = at
    gap = 11 * min(max(opening or 0.0, 0.0), 1.0)
    for side in (-1, 1):
        canvas.box((x - 6, y + side * gap), (x + 6, y + side * (gap + 13)), fill=color, radius=0)
        canvas.line([(x - 12, y + side * (gap + 13)), (x + 12, y + side * (gap + 13))], color=color, width=3)


def gate_state(opening: float | None) -> str:
    """How far a gate is open, in words."""
    if opening is None:
        return ""
    if opening >= OPEN_FROM:
        return _("open")
    return _("shut") if opening < SHUT_BELOW else _("partly open")


def weight_chip(
    canvas: Flat,
    symbol: str,
    at: Any,
    weight: float,
    change: Change,
    *,
    color: str = "ink",
    named: bool = True,
    reach: float = 4,
) -> None:
    """A weight on its wire, to drag sideways or type over."""
    text = f"${symbol} = {num(weight, 3)}$" if named else num(weight, 3)
    canvas.number(symbol, at, weight, change, color=color, text=text, reach=reach)
