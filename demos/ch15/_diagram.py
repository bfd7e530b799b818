"""The associators with every number on its wire, and each learning weight as "old → new"."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.notation import num, sub
from nndgui.picture import Canvas, Stage, sign_color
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


def _input(canvas: Canvas, at: Array, sense: str, symbol: str, p: Any) -> None:
    canvas.text(at + (-7, 8), sense, "muted", 0.85, "left", gap=0)
    canvas.text(at + (-7, -7), f"${symbol} = {num(p, 2)}$", "ink", 0.95, "left", gap=0, fit=at[0] - 8)
    canvas.dots(at, "teal" if p else "faint", 9)


def _weight(canvas: Canvas, at: Any, symbol: str, w: float, new: float | None, color: str) -> None:
    changed = new is not None and num(new, 3) != num(w, 3)
    text = f"${symbol}: {num(w, 3)} → {num(new, 3)}$" if changed else f"${symbol} = {num(w, 3)}$"
    canvas.text(at, text, color, 0.95, plate=True, fit=118)


def _neuron(canvas: Canvas, at: Array, transfer: str, tag: str, n: Any, a: Any, color: str) -> None:
    canvas.arrow(at, at + (126, 0), color, 1.6)
    canvas.badge(at, "Σ", 26, color)
    transfer_box(canvas, at + (72, 0), transfer, 27, color)
    for x, symbol, value in ((36, "n", n), (105, "a", a)):
        canvas.text(at + (x, 0), f"${symbol}{tag}$", "muted", 0.95, "above")
        shown = num(value if value is None else round(value, 3), 3)
        canvas.text(at + (x, 0), shown, color, 0.95, "below", gap=5, fit=40)


def neuron_diagram(stage: Stage, links: Sequence[Link], b: float, n: Any, a: Any, reach: float) -> Canvas:
    """One hard-limit neuron. A link of weight `reach` is as thick as links get."""
    canvas = stage.canvas("network", "", 350, 190, stretch=True)
    node = np.array([222.0, 105.0])
    levels = np.linspace(168, 22, len(links)) if len(links) > 2 else (148, 62)
    for link, y in zip(links, levels, strict=True):
        w = link.w if link.new is None else link.new
        color = "muted" if link.new is None else sign_color(w)
        canvas.line([(66, y), (184, y), node], color, 1.5 * link_width(w, reach) - 0.5, alpha=0.75)
    for link, y in zip(links, levels, strict=True):
        _input(canvas, np.array([66, y]), link.sense, link.symbol, link.p)
        _weight(canvas, (126, y + 12), link.weight, link.w, link.new, "muted" if link.new is None else "accent")
    canvas.line([node - (0, 48), node], "muted", link_width(b, reach), alpha=0.75)
    canvas.text(node + (8, -58), f"$b = {num(b, 3)}$", "muted", 0.95)
    _neuron(canvas, node, "hardlim", "", n, a, "good" if a else "ink")
    return canvas


def outstar_diagram(stage: Stage, senses: Sequence[str], p0: Any, p: Any, w: Array, new: Array, n: Any, a: Any) -> None:
    """Three neurons that each get one measurement, and all the one signal p."""
    canvas = stage.canvas("network", "", 364, 200, stretch=True)
    nodes, source = np.array([(236.0, y) for y in (182, 126, 70)]), np.array([74.0, 16.0])
    for j, (node, color) in enumerate(zip(nodes, ELEMENT_COLORS, strict=True)):
        canvas.line([(74, node[1]), node], "muted", 1.4, alpha=0.75)
        x, y = 84 + 8 * j, node[1] - 30
        way = [source, (x, source[1]), (x, y), (218, y), node]
        canvas.line(way, color, 1.2 * link_width(new[j], 1), alpha=0.75)
    for j, (node, color) in enumerate(zip(nodes, ELEMENT_COLORS, strict=True)):
        values = [None if vector is None else vector[j] for vector in (p0, n, a)]
        _input(canvas, np.array([74, node[1]]), senses[j], f"p⁰{sub(j + 1)}", values[0])
        _weight(canvas, (162, node[1] - 19), f"w{sub(j + 1)}", w[j], new[j], color)
        _neuron(canvas, node, "satlins", sub(j + 1), values[1], values[2], color)
    _input(canvas, source, "sight", "p", p)
