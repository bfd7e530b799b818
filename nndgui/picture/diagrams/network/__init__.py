"""The neuron-by-neuron diagram of a network, as the book draws it: Σ and f blocks, and a brace under each layer."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import replaced
from nndgui.model.changes import Changes
from nndgui.model.demo import Demo
from nndgui.picture.canvas import Canvas
from nndgui.picture.panel import TITLE_HEIGHT
from nndgui.picture.stage import Stage

from .numbered import Numbered, best_plan
from .outline import Outline
from .parts import Change, Drawn, Names, Place, Stack, Tag, link_width, places, symbol_of

__all__ = ["Change", "Place", "Stack", "Tag", "editing", "link_width", "network_diagram", "places", "symbol_of"]

LARGEST_ZOOM = 1.4
READABLE_ZOOM, LEAST_ZOOM = 0.66, 0.45
"""Numbers are given up below the first, or below the second if the user works with them."""
MOST_SHOWN, MOST_EDITED = 9, 24
"""Weights of one layer."""


def editing(demo: Demo[Any], *names: str, p: str = "") -> Change:
    """A `change` that writes to the parameters named for W¹, b¹, W², b², … and for the input, whatever their shapes."""

    def change(place: Place, value: float) -> Changes | None:
        kind, m, i, j = place
        name = p if kind == "p" else names[2 * m + (kind == "b")]
        if not name:
            return None
        old = np.asarray(demo.values[name])
        index = (i, j) if old.ndim == 2 else i + j if old.ndim else ()  # a flat list is a single row or column
        return {name: replaced(old, index, value)}

    return change


def _with_arrays(layer: Stack) -> Stack:
    b = np.asarray(layer.b).ravel()
    return Stack(np.asarray(layer.w).reshape(len(b), -1), b, *layer[2:])


def network_diagram(
    stage: Stage,
    name: str,
    title: str,
    layers: Sequence[Stack],
    *,
    p: Any = None,
    change: Change | None = None,
    reach: float = 6.0,
    lit: Collection[Place] = (),
    tags: Mapping[Place, Tag] | None = None,
    compact: bool = False,
    names: Names = ((), ()),
) -> Canvas:
    """Draw the `layers` from left to right in the panel `name`, in as much detail as it has room for.

        hidden = Stack(self.w1, self.b1, "logsig", n1, a1, colors=("green", "purple"))
        output = Stack(self.w2, self.b2, "purelin", n2, a2)
        network_diagram(stage, "network", title, [hidden, output], self.p, editing(self, "w1", "b1", "w2", "b2"))

    With room, each weight reads "w¹₁,₁ = 10". With less it reads "10". With still less, with many neurons, or if
    `compact`, only the wires' widths show the weights, and a crowded layer becomes one tall Σ and one tall f block.
    The numbers of a 1-2-1 network need about 620×200 nominal pixels with symbols, and 380×150 without.

    With `change`, weights, biases and inputs are dragged sideways (by `reach` over a hand's width) or typed in place.
    `tags` replace the text, colour or click of single places: see `Tag`. With either, the numbers stay much longer.
    The weights and biases in `lit` stand out. `names` are written beside the inputs and the outputs.
    Wires have the colours of their neurons if any layer has `colors`, and otherwise those of their signs.
    Pointing at neuron i of layer m (from 1) makes `stage.hovered(f"layer {m} neuron")` i.
    """
    layers = [_with_arrays(layer) for layer in layers]
    sizes = (layers[0].w.shape[1], *(len(layer.b) for layer in layers))
    drawn = Drawn(layers, sizes, None if p is None else np.ravel(p), lit, tags or {}, names)
    width, height = stage.room(name)
    width, height = max(width, 60), max(height + (0 if title else TITLE_HEIGHT), 40)
    in_use = bool(change or tags)
    if not compact and max(layer.w.size for layer in layers) <= (MOST_EDITED if in_use else MOST_SHOWN):
        plan = best_plan(stage, drawn, width, height)
        zoom = min(plan.zoom(width, height), LARGEST_ZOOM)
        if zoom >= (LEAST_ZOOM if in_use else READABLE_ZOOM) or (in_use and max(sizes) <= 3):
            canvas = stage.canvas(name, title, width / zoom, height / zoom)
            Numbered(canvas, drawn, plan, change, reach).draw()
            return canvas
    canvas = stage.canvas(name, title, width, height)
    Outline(canvas, drawn).draw()
    return canvas
