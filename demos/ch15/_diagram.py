"""The associators with every number on its wire, and each learning weight as "old → new"."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import num, sub
from nndgui.picture import Canvas, Stage
from nndgui.picture.delays import brief
from nndgui.picture.network import link_width
from nndgui.picture.neuron import transfer_box

from ._plots import ELEMENT_COLORS


class Link(NamedTuple):
    """An input and its weight. A fixed weight has no `new` value."""

    sense: str
    symbol: str
    p: Any
    weight: str
    w: float
    new: float | None = None
    color: str = "accent"


def _input(canvas: Canvas, at: Array, sense: str, symbol: str, p: Any) -> None:
    canvas.text(at + (-7, 9), sense, "muted", 0.85, "left", gap=0)
    value = "" if p is None else f" = {num(p, 2)}"
    canvas.text(at + (-7, -8), f"${symbol}{value}$", "ink", 0.95, "left", gap=0, fit=at[0] - 8)
    canvas.dots(at, "teal" if p else "faint", 9)


def _weight(canvas: Canvas, at: Any, symbol: str, w: float, new: float | None, color: str) -> None:
    before, after = num(w, 3), num(w if new is None else new, 3)
    if new is not None and len(before + after) > 10 and brief(w, 2) != brief(new, 2):  # fewer digits, not smaller type
        before, after = brief(w, 2), brief(new, 2)
    text = f"${symbol} = {before}$" if before == after else f"${symbol}: {before} → {after}$"
    canvas.text(at, text, color, fit=112)


def _neuron(canvas: Canvas, at: Array, transfer: str, tag: str, n: Any, a: Any, color: str) -> None:
    canvas.arrow(at, at + (90, 0), color, 1.6)
    canvas.badge(at, "Σ", 26, color)
    transfer_box(canvas, at + (48, 0), transfer, 26, color)
    for x, symbol, value in ((24, "n", n), (72, "a", a)):
        canvas.text(at + (x, 0), f"${symbol}{tag}$", "muted", 0.95, "above")
        if value is not None:
            canvas.text(at + (x, -22), num(round(value, 2 if tag else 3), 3), color, fit=45)


def neuron_diagram(stage: Stage, links: Sequence[Link], b: float, n: Any, a: Any, reach: float) -> Canvas:
    """One hard-limit neuron. A link of weight `reach` is as thick as links get."""
    canvas = stage.canvas("network", "", 296, 196, stretch=True)
    node = np.array([202.0, 105.0])
    levels = np.linspace(168, 20, len(links)) if len(links) > 2 else (152, 58)
    for link, y in zip(links, levels, strict=True):
        w = link.w if link.new is None else link.new
        way = [(62, y), (176, y), node]
        canvas.line(way, "muted" if link.new is None else link.color, 1.5 * link_width(w, reach) - 0.5, alpha=0.75)
    for link, y in zip(links, levels, strict=True):
        _input(canvas, np.array([62, y]), link.sense, link.symbol, link.p)
        _weight(canvas, (120, y + 14), link.weight, link.w, link.new, "muted" if link.new is None else link.color)
    canvas.line([node + (0, 50), node], "muted", link_width(b, reach), alpha=0.75)
    canvas.text(node + (18, 60), f"$b = {num(b, 3)}$", "muted")
    _neuron(canvas, node, "hardlim", "", n, a, "good" if a else "ink")
    return canvas


def outstar_diagram(stage: Stage, senses: Sequence[str], p0: Any, p: Any, w: Array, new: Array, n: Any, a: Any) -> None:
    """Three neurons that each get one measurement, and all the one signal p."""
    canvas = stage.canvas("network", "", 312, 206, stretch=True)
    nodes, source = np.array([(218.0, y) for y in (186, 128, 70)]), np.array([64.0, 16.0])
    for j, (node, color) in enumerate(zip(nodes, ELEMENT_COLORS, strict=True)):
        canvas.line([(64, node[1]), node], "muted", 1.4, alpha=0.75)
        x, y = 72 + 7 * j, node[1] - 33
        way = [source, (x, source[1]), (x, y), (204, y), node]
        canvas.line(way, color, 1.2 * link_width(new[j], 1), alpha=0.75)
    for j, (node, color) in enumerate(zip(nodes, ELEMENT_COLORS, strict=True)):
        values = [None if vector is None else vector[j] for vector in (p0, n, a)]
        _input(canvas, np.array([64, node[1]]), senses[j], f"p⁰{sub(j + 1)}", values[0])
        _weight(canvas, (143, node[1] - 20), f"w{sub(j + 1)}", w[j], new[j], color)
        _neuron(canvas, node, "satlins", sub(j + 1), values[1], values[2], color)
    _input(canvas, source, "sight", "p", p)
