"""The network diagram on which one iteration of backpropagation is worked, and buttons that change its size."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

import numpy as np

from nndgui.demo import Canvas, Changes, Stack, Stage, _, network_diagram, ngettext, num, sub, tint
from nndgui.engine.network import Network
from nndgui.picture.diagrams.network import Change, Place, Tag, places, symbol_of
from nndgui.picture.diagrams.network.numbered import Numbered, best_plan
from nndgui.picture.diagrams.network.parts import Drawn

from ._calculation import COLORS, FEW_NEURONS, Calculation, Phase, Sheet, Task, phases, signal_text
from ._layers import NAMES

SIGNALS = {"n": Task.FORWARD, "a": Task.FORWARD, "s": Task.BACK, "e": Task.ERROR}
"""What computes each of a neuron's numbers."""
INLET_SPREAD = 5
"""How far from the middle of a Σ block its outer wires end."""
THREE_LAYERS_WIDTH = 600
"""In less room, the numbers of three layers would be too small to read."""


def chosen_weight(stage: Stage, network: Network) -> Place | None:
    """The weight or bias that is under the pointer, or selected with the keys."""
    sizes = network.sizes
    return next((place for place in places(sizes) if stage.lit(symbol_of(place, sizes)) is not None), None)


def _way_to_error(network: Network, chosen: Place | None) -> list[Place]:
    """The chosen weight, and the later weights through which it changes the error."""
    if not chosen:
        return []
    layer, neuron = chosen[1:3]
    later = [(kind, m, i, j) for kind, m, i, j in places(network.sizes) if kind == "w" and m > layer]
    return [chosen, *((kind, m, i, j) for kind, m, i, j in later if j == neuron or m > layer + 1)]


def _weight_tags(network: Network, sheet: Sheet, marked: Phase | None, chosen: Place | None) -> dict[Place, Tag]:
    """Weights have the color of the `marked` stage if it uses them. Updated ones show the old and the new value.

    While sensitivities go back, a weight that takes no part shows its value only if it is `chosen`.
    """
    it, tags = sheet.iteration, {}
    for place, old, new in zip(places(network.sizes), it.x.tolist(), it.x_after.tolist(), strict=True):
        kind, m = place[:2]
        update = Phase(Task.UPDATE, m)
        users = [Phase(Task.FORWARD, m), update]
        if kind == "w":
            users.append(Phase(Task.BACK, m - 1))
        if update in sheet.done:
            tags[place] = Tag(f"${num(old, digits=3)} → {num(new, digits=3)}$", update.color)
        elif marked and marked.task == Task.BACK and marked not in users and place != chosen:
            tags[place] = Tag(f"${symbol_of(place, network.sizes)}$", "muted")
        else:
            tags[place] = Tag(color=marked.color if marked and marked in users else "muted")
    return tags


def _signal_tags(network: Network, sheet: Sheet, marked: Phase | None) -> tuple[dict[Place, Tag], list[Place]]:
    """Each neuron's n, a, s and e, as question marks until they are known, and the places of the `marked` stage."""
    it, tags, lit = sheet.iteration, {}, []
    order = phases(network, sheet.calculation)
    feeding = order[: order.index(marked)][-1:] if marked else sheet.done
    for m, layer in enumerate(it.layers):
        values = {"n": layer.n[0], "a": layer.a[0], "s": it.s[m], "e": it.e}
        for kind, numbers in values.items():
            phase = Phase(SIGNALS[kind], m)
            if phase not in order:
                continue
            color = phase.color if phase == marked or phase in feeding else "muted"
            for i, value in enumerate(numbers.tolist()):
                place = (kind, m, i, 0)
                shown = signal_text(value) if phase in sheet.done else "?"
                if kind == "s":
                    text = f"${symbol_of(place, network.sizes)} = {shown}$"
                elif kind == "e":
                    index = sub(i + 1) if len(numbers) > 1 else ""
                    text = tint("ink", f"$t{index} = {num(it.t[i])}$") + f"\n$e{index} = {shown}$"
                else:
                    text = f"${shown}$"
                tags[place] = Tag(text, color)
                if phase == marked:
                    lit.append(place)
    return tags, lit


def draw_network(stage: Stage, network: Network, sheet: Sheet, marked: Phase | None, change: Change) -> None:
    """The numbers and weights of the `marked` stage stand out."""
    it = sheet.iteration
    legend = {
        Task.FORWARD: _("Outputs go forward →"),
        Task.BACK: _("← Sensitivities go back"),
        Task.UPDATE: _("Then the weights change"),
    }
    tasks = {phase.task for phase in phases(network, sheet.calculation)}
    colors = {task: COLORS[task] if not marked or marked.color == COLORS[task] else "muted" for task in tasks}
    title = "      ".join(tint(colors[task], text) for task, text in legend.items() if task in tasks)
    stacks = [Stack(layer.w, layer.b, f.name) for layer, f in zip(it.layers, network.transfers, strict=True)]
    signals, lit = _signal_tags(network, sheet, marked)
    chosen = chosen_weight(stage, network)
    tags = _weight_tags(network, sheet, marked, chosen) | signals
    if sheet.calculation == Calculation.UPDATE:
        lit += _way_to_error(network, chosen)
    room = stage.room("network")
    compact = len(stacks) > 2 and room[0] < THREE_LAYERS_WIDTH
    canvas = network_diagram(
        stage, "network", title, stacks, p=it.p, change=change, reach=3, lit=lit, tags=tags, compact=compact
    )
    if marked and marked.task == Task.BACK and not compact and max(network.sizes) <= FEW_NEURONS:
        _draw_way_back(canvas, Drawn(stacks, network.sizes, it.p, lit, tags, ((), ())), room, marked)


def _draw_way_back(canvas: Canvas, drawn: Drawn, room: tuple[float, float], phase: Phase) -> None:
    """Thick arrows go back along the wires that lead from the layer of this stage to the next, unless these cross."""
    later = phase.layer + 1
    if later == len(drawn.layers) or min(drawn.layers[later].w.shape) > 1:
        return
    row = Numbered(canvas, drawn, best_plan(canvas.stage, drawn, *room), None, 0).rows[later]
    for inlet, source in product(row.inlets, row.sources):
        toward = np.sign(source[1] - inlet[1]) if len(row.inlets) == 1 else 0
        canvas.arrow(inlet + (0, toward * INLET_SPREAD), source, color=phase.color, width=6)


def draw_sizes(stage: Stage, network: Network, resized: Callable[[int, int], Changes | None]) -> None:
    """A row for the inputs (column 0) and for each layer, between buttons that give it another size."""
    width, pitch = 250, 36
    sizes = (*network.sizes, 0)[: len(NAMES) + 1]
    canvas = stage.canvas("sizes", _("The size of the network"), width, len(sizes) * pitch)
    for column, size in enumerate(sizes):
        y = (len(sizes) - 0.5 - column) * pitch
        if column:
            name = f"neuron in layer {column}"
            text = ngettext("{n} neuron in layer {m}", "{n} neurons in layer {m}", size)
        else:
            name = "input"
            text = ngettext("{n} input", "{n} inputs", size)
        canvas.text((width / 2, y), text.format(n=size, m=column), fit=width - 80)
        if fewer := resized(column, size - 1):
            canvas.button(f"remove {name}", (20, y), "−", fewer)
        if more := resized(column, size + 1):
            canvas.button(f"add {name}", (width - 20, y), "+", more)
