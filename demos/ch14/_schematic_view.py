"""A dynamic network in the schematic form of Figure P14.1, with its inputs and layers in one row.

A connection that skips a layer runs above the row, and one that goes back runs below it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Stage, _

from ._architecture_lines import Line, Sizes
from ._connections import Connection, Connections, is_unbroken

WIDTH, SLOT, TRACK, ENTRY, EXIT, FOOT = 30, 28, 9, 44, 13, 20
"""A box's width, the distances between its entries and between wires, the room before and after it, and its foot."""
RADIUS = 11
LIT = "accent"
TAG = 19
TAGS = {"X": ("second", -1), "U": (LIT, 0)}
"""The color of each set's tag, and where it begins, in tag widths from the middle of the layer."""


class Box(NamedTuple):
    left: float
    bottom: float
    top: float


class Schematic(NamedTuple):
    """The outputs of all boxes are at the height 0."""

    inputs: dict[int, Box]
    layers: dict[int, Box]
    wires: dict[Connection, Array]


def _lanes(spans: dict[Connection, tuple[float, float]]) -> dict[Connection, int]:
    """Short wires lie nearest to the row. Wires share a lane if they do not overlap."""
    lanes: dict[Connection, int] = {}
    for wire, (left, right) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        taken = {lane for other, lane in lanes.items() if spans[other][0] <= right and left <= spans[other][1]}
        lanes[wire] = min(set(range(len(taken) + 1)) - taken)
    return lanes


def lay_out(connections: Connections, sizes: Sizes) -> Schematic:
    def distance(wire: Connection) -> int:
        """How many places to the right it goes."""
        return wire.to - wire.source + (len(sizes.inputs) if wire.from_input else 0)

    inputs = {number: Box((number - 1) * (WIDTH + 2 * EXIT), -32, 32) for number in sizes.inputs}
    layers: dict[int, Box] = {}
    entries: dict[Connection, tuple[float, float]] = {}
    x: float = max(box.left for box in inputs.values()) + WIDTH + EXIT
    for m in sizes.layers:
        wires = sorted((wire for wire in connections if wire.to == m), key=lambda wire: -abs(distance(wire)))
        above = [wire for wire in wires if distance(wire) > 1]
        below = [wire for wire in wires if distance(wire) < 1]
        for side, sign in ((above, 1), (below, -1)):
            entries |= {wire: (x + TRACK * (i + 1), sign * SLOT * (i + 1)) for i, wire in enumerate(side)}
        x += TRACK * max(len(above), len(below)) + ENTRY
        layers[m] = Box(x, -SLOT * max(len(below), 1) - FOOT, SLOT * max(len(above), 1) + RADIUS)
        x += WIDTH + EXIT
    starts = {wire: (inputs if wire.from_input else layers)[wire.source].left + WIDTH for wire in connections}
    ways = {wire: np.array([(starts[wire], 0), (layers[wire.to].left, 0)]) for wire in connections}
    top = max(box.top for box in layers.values()) + TAG + 7
    bottom = min(box.bottom for box in layers.values()) - 25
    for first_lane, sign in ((top, 1), (bottom, -1)):
        side = [wire for wire, (_x, y) in entries.items() if y * sign > 0]
        ends = {wire: (starts[wire] + EXIT, entries[wire][0]) for wire in side}
        for wire, lane in _lanes({wire: (min(pair), max(pair)) for wire, pair in ends.items()}).items():
            (out, down), y, entry = ends[wire], first_lane + sign * TRACK * lane, entries[wire][1]
            corners = [(out, 0), (out, y), (down, y), (down, entry)]
            ways[wire] = np.array([(starts[wire], 0), *corners, (layers[wire.to].left, entry)])
    return Schematic(inputs, layers, ways)


def _draw_delay_line(canvas: Canvas, at: Array, delays: Sequence[int]) -> None:
    """A ring holds the longest delay. It is double if the delays begin at 0. Other delays are listed in a square."""
    if not is_unbroken(delays) or delays[0] > 1:
        canvas.badge(at, ",".join(map(str, delays)), size=2.4 * RADIUS, round=False)
        return
    if not delays[0]:
        canvas.badge(at, size=2.45 * RADIUS)
    canvas.badge(at, size=1.85 * RADIUS)
    canvas.text(at, str(delays[-1]), size=0.85)


def _draw_layer(canvas: Canvas, origin: Array, box: Box, m: int, color: str) -> None:
    corners = origin + np.array([(box.left, box.bottom), (box.left + WIDTH, box.top)])
    canvas.box(*corners, fill=color, alpha=0.2 if color == LIT else 0.03, outline=color, width=2, radius=2)
    middle = origin + np.array([box.left + WIDTH / 2, 0])
    canvas.text(middle, str(m), color=color, size=1.3, bold=True)
    canvas.line(corners[0] + np.array([(0, FOOT), (WIDTH, FOOT)]), color=color, width=1.2)
    canvas.text(corners[0] + np.array([WIDTH, FOOT]) / 2, "$f$", color=color)


def _draw_tags(canvas: Canvas, top: Array, letters: Sequence[str]) -> None:
    """The sets that a layer is in: X on the side of its entries, and U on the side of its output."""
    for letter in letters:
        color, place = TAGS[letter]
        corner = top + np.array([place * TAG, 2])
        canvas.box(corner + np.array([1, 0]), corner + TAG - 1, fill=color, alpha=1, radius=3)
        canvas.text(corner + (TAG - 0.5) / 2, f"${letter}$", color="paper", size=1.1, bold=True)


def _title(connections: Connections) -> str:
    if any(is_unbroken(delays) and not delays[0] and any(delays) for delays in connections.values()):
        return _("A ring with the number $D$ has the delays 1 to $D$. A double ring also has the delay 0")
    return _("Each ring is a delay line, and its number is the longest delay")


def draw_schematic(
    stage: Stage,
    connections: Connections,
    sizes: Sizes,
    targets: Collection[int],
    sets: Mapping[str, Collection[int]],
    lit: Line,
    change_delays: Callable[[Connection], Changes],
) -> None:
    plan = stage.keep(("schematic", *connections), lambda: lay_out(connections, sizes))
    boxes = [*plan.inputs.values(), *plan.layers.values()]
    heights = np.concatenate([way[:, 1] for way in plan.wires.values()])
    low = min(heights.min() - 6, *(box.bottom - 22 for box in boxes))
    high = max(heights.max() + 6, *(box.top + TAG + 3 for box in boxes))
    right = boxes[-1].left + WIDTH + ENTRY
    canvas = stage.canvas("schematic", _title(connections), right + 10, high - low)
    origin = np.array([5, -low])
    for wire in sorted(connections, key=lambda wire: wire in lit.connections):
        way, color = plan.wires[wire] + origin, LIT if wire in lit.connections else "muted"
        canvas.line(way[:-1], color=color, width=2)
        canvas.arrow(way[-2], way[-1], color=color, width=1.8)
        if len(way) > 2:
            canvas.dots(way[1], color=color, size=6)
    places = np.array([plan.wires[wire][-1] for wire in connections]) + origin - (RADIUS + 15, 0)
    for delays, place in zip(connections.values(), places, strict=True):
        if any(delays):
            _draw_delay_line(canvas, place, delays)
    for number, box in plan.inputs.items():
        canvas.box(*origin + np.array([(box.left, box.bottom), (box.left + WIDTH, box.top)]), fill="ink", radius=2)
        canvas.text(origin + np.array([box.left + WIDTH / 2, 0]), f"$𝐩^{number}$", color="paper", size=1.1)
    for m, box in plan.layers.items():
        _draw_layer(canvas, origin, box, m, LIT if m in lit.layers else "ink")
        top = origin + np.array([box.left + WIDTH / 2, box.top])
        _draw_tags(canvas, top, [letter for letter, members in sets.items() if m in members])
        if m in targets:
            canvas.text(top + np.array([WIDTH / 2, -RADIUS]), _("target"), size=0.8, side="right", gap=3)
    for box, size in zip(boxes, [*sizes.inputs.values(), *sizes.layers.values()], strict=True):
        canvas.text(origin + np.array([box.left + WIDTH / 2, box.bottom]), f"${size}$", side="below", gap=2)
    canvas.arrow(origin + np.array([right - ENTRY, 0]), origin + np.array([right, 0]), color="muted", width=1.8)
    wires = list(connections)
    canvas.grip_areas("delay line", places - RADIUS, places + RADIUS, click=lambda i, _point: change_delays(wires[i]))
