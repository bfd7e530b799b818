"""What both forms of the network diagram share: its description, the book's symbols, and the braces."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import Changes
from nndgui.model.numbers import sub, sup
from nndgui.picture.canvas import Canvas
from nndgui.picture.colors import sign_color
from nndgui.picture.marks import Text
from nndgui.picture.sketch import FONT, pairs
from nndgui.picture.stage import Stage

Place = tuple[str, int, int, int]
"""("w", layer, neuron, input), ("b", layer, neuron, 0) or ("p", 0, input, 0), all counted from 0.

A `Tag` may also be at (kind, layer, neuron, 0), where the kind is "n" or "a" for those signals, "s" for a note under
the f block, such as the sensitivity, and "e" for a note after the output arrow, such as the error.
"""
Change = Callable[[Place, float], Changes | None]
Names = tuple[Sequence[str], Sequence[str]]
"""Of the inputs and of the outputs, as markup."""
Picture = Callable[[Canvas, int, Array, float], None]
"""Draws neuron i about a point, reaching so far to each side."""

BRACE_HEIGHT = 34
"""With the equation under it."""
LIT_COLOR = "gold"
_QUARTER = np.linspace(0, np.pi / 2, 6)


class Stack(NamedTuple):
    """One layer as it is drawn: S×R weights, S biases, and if they are known, its net inputs and outputs."""

    w: Any
    b: Any
    transfer: str
    n: Any = None
    a: Any = None
    colors: Sequence[str] = ()
    """One for each neuron."""
    radial: bool = False
    """A radial basis layer has a ‖dist‖ block and a product in place of the sum."""
    equation: str = ""
    """Markup under the brace, in place of the book's equation."""
    picture: Picture | None = None
    """Draws something larger in place of each f block, such as a map of the neuron's response."""


class Tag(NamedTuple):
    """What stands at one `Place`, where that is not the plain number. Whatever is left empty stays as it was."""

    text: str = ""
    color: str = ""
    """Also of a weight's or bias's wire."""
    click: Changes | None = None
    """Makes it a button, which is filled if the place is `lit`. The button's name is the place's `symbol_of`."""


class Drawn(NamedTuple):
    """The network, and all that is to be written on it."""

    layers: Sequence[Stack]
    sizes: tuple[int, ...]
    p: Array | None
    lit: Collection[Place]
    tags: Mapping[Place, Tag]
    names: Names

    @property
    def structure(self) -> tuple[Any, ...]:
        """All that the blocks and braces depend on."""
        kinds = [(one.transfer, tuple(one.colors), one.radial, one.equation, not one.picture) for one in self.layers]
        return self.sizes, *kinds, *map(tuple, self.names)

    @property
    def by_neuron(self) -> bool:
        """Whether colours tell neurons apart. They then cannot also tell signs."""
        return any(len(layer.colors) for layer in self.layers)

    def neuron_color(self, m: int, i: int) -> str:
        return self.layers[m].colors[i] if m >= 0 and len(self.layers[m].colors) else "ink"

    def wire_color(self, place: Place, value: float) -> str:
        kind, m, i, j = place
        if place in self.tags and self.tags[place].color:
            return self.tags[place].color
        if not self.by_neuron:
            return sign_color(value)
        if kind == "w" and not len(self.layers[m].colors):
            return self.neuron_color(m - 1, j)
        return self.neuron_color(m, i)


def symbol_of(place: Place, sizes: Sequence[int]) -> str:
    """The book's symbol for a place in a network with these sizes. It is also the name of its grip."""
    kind, m, i, j = place
    inputs, neurons, alone = sizes[m], sizes[m + 1], len(sizes) == 2
    if kind == "p":
        return "p" + (sub(i + 1) if inputs > 1 else "")
    if kind == "w":
        indices = () if inputs == neurons == 1 else (j + 1,) if alone and neurons == 1 else (i + 1, j + 1)
    else:
        indices = (i + 1,) if neurons > 1 else ()
    return kind + ("" if alone else sup(m + 1)) + sub(*indices)


def places(sizes: Sequence[int]) -> list[Place]:
    """Every weight and bias, in the order of the vector x."""
    return [
        (kind, m, i, j)
        for m, (inputs, neurons) in enumerate(pairwise(sizes))
        for kind, columns in (("w", inputs), ("b", 1))
        for i in range(neurons)
        for j in range(columns)
    ]


def link_width(weight: float, largest: float) -> float:
    return 1.0 + 4.0 * min(abs(weight) / largest, 1.0) if weight == weight else 1.0


def equation_of(drawn: Drawn, m: int) -> str:
    """Layer m's equation, with vectors and matrices in bold."""
    layer, inputs, neurons = drawn.layers[m], drawn.sizes[m], drawn.sizes[m + 1]
    index = sup(m + 1) if len(drawn.layers) > 1 else ""
    source = ("𝐚" if inputs > 1 else "a") + sup(m) if m else "𝐩" if inputs > 1 else "p"
    if layer.radial:
        return f"$a{index}ᵢ = {layer.transfer}(‖{source} − ᵢ𝐰{index}‖b{index}ᵢ)$"
    a, b = ("𝐚", "𝐛") if neurons > 1 else ("a", "b")
    w = "𝐖" if layer.w.size > 1 else "w"
    return f"${a}{index} = {layer.transfer}({w}{index}{source} + {b}{index})$"


def text_width(stage: Stage, text: str) -> float:
    """In nominal pixels."""
    return stage.size_of(Text(0, 0, text, FONT))[0]


def draw_braces(canvas: Canvas, drawn: Drawn, edges: Sequence[float], top: float) -> None:
    """A brace between each two `edges`. Under it is the equation or, if any is too long, the transfer function."""
    spans = [(left + 3, right - 3) for left, right in pairwise(edges)]
    equations = [layer.equation or equation_of(drawn, m) for m, layer in enumerate(drawn.layers)]
    transfers = [layer.transfer for layer in drawn.layers]
    numbers = [str(m + 1) for m in range(len(spans))]

    def fit(texts: Sequence[str]) -> bool:
        widths = (text_width(canvas.stage, text) for text in texts)
        return all(0.78 * width <= right - left for width, (left, right) in zip(widths, spans, strict=True))

    texts = equations if fit(equations) else transfers if fit(transfers) else numbers
    for (left, right), text in zip(spans, texts, strict=True):
        radius = min(9, (right - left) / 2)
        across, down = radius * (1 - np.cos(_QUARTER)), radius * np.sin(_QUARTER)
        brace = np.vstack([pairs(left + across, top - down), pairs(right - across, top - down)[::-1]])
        canvas.line(brace, color="muted", width=1.3)
        canvas.text(((left + right) / 2, top - 21), text, fit=max(right - left, 1))
