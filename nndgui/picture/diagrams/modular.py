"""The block diagram of a dynamic network in the book's abbreviated notation, laid out by itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, unit
from nndgui.engine.dynamics.layered_delays import DynamicNetwork, Simulation
from nndgui.model.numbers import sub, sup
from nndgui.picture.canvas import Canvas
from nndgui.picture.colors import series
from nndgui.picture.stage import Stage

from .delays import brief
from .neuron import transfer_box

Pair = tuple[str, str]
"""A source and the layer that it feeds. All links between the two share one block."""
ROW, TRACK, LAYER, INPUT = 54.0, 6.0, 192.0, 34.0
"""The height of a block's row, the distance between wires, and the widths of a layer (without delays) and an input."""
SYMBOLS = {"dot": "", "dist": "‖dist‖", "negdist": "−‖dist‖", "sqdist": "‖dist‖²", "cosine": "cos"}


def bold(signal: str) -> str:
    return {"p": "𝐩", "a": "𝐚"}[signal[0]] + sup(int(signal[1:]))


def matrix_name(source: str, to: str) -> str:
    return f"{'𝐈𝐖' if source[0] == 'p' else '𝐋𝐖'}^{{{to[1:]},{source[1:]}}}"


def signal_color(signal: str) -> str:
    return "ink" if signal[0] == "p" else series(int(signal[1:]) - 1)


class Plan(NamedTuple):
    """Where everything is, with y growing upward from the foot of the drawing."""

    size: tuple[float, float]
    frames: dict[str, tuple[Array, Array]]
    """Two opposite corners for each input and layer."""
    ports: dict[str, Array]
    blocks: dict[Pair, Array]
    wires: dict[Pair, Array]

    def node(self, layer: str) -> Array:
        return self.ports[layer] - (100, 0)

    def layer_at(self, point: Array) -> str | None:
        inside = (name for name, (low, high) in self.frames.items() if ((low <= point) & (point <= high)).all())
        return next((name for name in inside if name[0] == "a"), None)


def grouped(network: DynamicNetwork) -> dict[Pair, list[int]]:
    groups: dict[Pair, list[int]] = {}
    for k, link in enumerate(network.links):
        groups.setdefault((link.source, link.to), []).append(k)
    return groups


def _plan(inputs: list[str], order: list[str], pairs: list[Pair], delays: dict[str, int], across: int) -> Plan:
    """Layers stand in columns by depth, which wrap after `across`. Each signal has its own track beside the columns
    that it passes, and its own lane above its row if it must skip one or go back. A layer's loop to itself runs
    along the foot of its frame to its lowest block, and so crosses nothing.

    `delays` holds the longest delay into each layer.
    """
    depth: dict[str, int] = {}
    for name in order:
        depth[name] = 1 + max((depth[source] for source, to in pairs if to == name and source in depth), default=-1)
    place, first = {name: (0, row) for row, name in enumerate(inputs)}, 0
    for band in range(max(depth.values()) // across + 1):
        for column in range(across):
            stacked = [name for name in order if depth[name] == band * across + column]
            place |= {name: (column + 1, first + k) for k, name in enumerate(stacked)}
        first = 1 + max(row for _, row in place.values())
    columns = 1 + max(column for column, _ in place.values())

    tracks: list[dict[str, int]] = [{} for _ in range(columns + 1)]
    lanes: list[dict[str, int]] = [{} for _ in range(first)]
    for source, to in pairs:
        (column, row), entry = place[source], place[to][0]
        needs_lane = entry != column + 1 and source != to
        for used in (tracks[column + 1], tracks[entry], *([lanes[row]] if needs_lane else [])):
            used.setdefault(source, len(used))
    loops_last = sorted(pairs, key=lambda pair: pair[0] == pair[1])
    feeds = {name: [pair for pair in loops_last if pair[1] == name] for name in place}
    tall = {name: 48 if name in inputs else max(ROW * len(feeds[name]), 88) + 6 for name in place}
    longest = [max((delays[name] for name in order if place[name][0] == k), default=0) for k in range(columns)]
    lines = [26.0 + 38 * min(delay, 2) if delay else 0.0 for delay in longest]
    wide = [INPUT, *(LAYER + line for line in lines[1:])]
    gaps = [2.0, *(14 + TRACK * len(used) for used in tracks[1:])]
    xs = np.cumsum([0.0, *np.add(wide, gaps[:-1])]) + gaps
    heights = [max(tall[name] for name in place if place[name][1] == row) for row in range(first)]
    tops = np.cumsum([height + 5 + TRACK * len(used) for height, used in zip(heights, lanes, strict=True)][::-1])[::-1]
    tops = tops - [3 + TRACK * len(used) for used in lanes]

    plan = Plan((float(xs[-1]), float(tops[0] + 4 + TRACK * len(lanes[0]))), {}, {}, {}, {})
    for name, (column, row) in place.items():
        x, y = xs[column], tops[row] - heights[row] / 2
        plan.frames[name] = np.array([x, y - tall[name] / 2]), np.array([x + wide[column], y + tall[name] / 2])
        plan.ports[name] = np.array([x + wide[column], y + 4])
        for k, pair in enumerate(feeds[name]):
            plan.blocks[pair] = np.array([x + lines[column] + 32, y + 4 + ROW * ((len(feeds[name]) - 1) / 2 - k)])
    for source, to in pairs:
        (column, row), entry, (x, y), end = place[source], place[to][0], plan.ports[source], plan.blocks[source, to]
        out, into = (xs[k] - 8 - TRACK * tracks[k][source] for k in (column + 1, entry))
        if source == to:
            out, lane = x, plan.frames[to][0][1] + 1
        else:
            lane = tops[row] + 4 + TRACK * lanes[row][source] if entry != column + 1 else y
        way = [(x, y), (out, y), (out, lane), (into, lane), (into, end[1]), (end[0] - 26, end[1])]
        plan.wires[source, to] = np.array(way)
    return plan


def lay_out(stage: Stage, network: DynamicNetwork, inputs: list[str], room: tuple[float, float]) -> Plan:
    """The arrangement that can be drawn largest in this room."""
    pairs = list(grouped(network))
    delays = {name: max((network.links[k].delay for k in into), default=0) for name, into in network.into.items()}

    def best() -> Plan:
        plans = (_plan(inputs, network.order, pairs, delays, across) for across in range(5, 0, -1))
        return max(plans, key=lambda plan: min(room[0] / plan.size[0], room[1] / plan.size[1], 0.9))

    return stage.keep(("plan", *inputs, *network.order, *pairs, *delays.values(), room), best)


def block_diagram(
    stage: Stage,
    name: str,
    title: str,
    plan: Plan,
    run: Simulation,
    t: int,
    lit: Mapping[str | Pair, str],
    *,
    color_of: Callable[[str], str] = signal_color,
    with_sizes: bool = True,
) -> Canvas:
    """The delay lines show what they hold at time t. `lit` tints layers, inputs and blocks with a colour each."""
    canvas, network, groups = stage.canvas(name, title, *plan.size), run.network, grouped(run.network)
    for layer in network.layers:
        canvas.box(*plan.frames[layer], fill="grid", alpha=0.55, radius=8)
    for pair, way in plan.wires.items():
        color, at, node = color_of(pair[0]), plan.blocks[pair], plan.node(pair[1])
        canvas.line(way[:-1], color=color, width=1.5)
        canvas.arrow(way[-2], way[-1], color=color, width=1.3)
        if way[3, 0] < way[2, 0]:  # the signal goes back
            canvas.arrow(way[2], (way[2] + way[3]) / 2, color=color, width=1.5)
        bend = at + np.array([44, 0])
        canvas.line([at, bend, node + 11 * unit(bend - node)], color="muted", width=1.3)
    for signal, port in plan.ports.items():
        color, size = color_of(signal), run.signals[signal].shape[-1]
        if signal in network.layers:
            _layer(canvas, network, signal, plan.node(signal), port, color)
        else:
            canvas.line([port - (14, 0), port], color=color, width=1.5)
            canvas.box(port + np.array([-22, -13]), port + np.array([-14, 13]), fill=color, radius=1)
        canvas.text(
            port + np.array([-17, -23 if signal[0] == "p" else -13]), f"${bold(signal)}$", color=color, size=0.95
        )
        if signal[0] == "a" and with_sizes:
            canvas.text(port + np.array([-17, -27]), f"{size}×1", color="muted", size=0.78)
    for pair, members in groups.items():
        at, links = plan.blocks[pair], [network.links[k] for k in members]
        canvas.box(at - (26, 12), at + np.array([26, 12]), fill="paper", outline="ink", width=1.3)
        canvas.text(at, f"${matrix_name(*pair)}$", size=0.92, fit=48)
        functions = dict.fromkeys(SYMBOLS[link.function] for link in links)
        delays = "d = " + ",".join(str(link.delay) for link in links) if any(link.delay for link in links) else ""
        shape = "{}×{}".format(*links[0].w.shape) if with_sizes else ""
        caption = " ".join(filter(None, [shape, *functions, delays]))
        canvas.text(at + np.array([0, -19]), caption, color="muted", size=0.78, fit=74 if delays else 56)
    for pair, members in groups.items():
        if depth := max(network.links[k].delay for k in members):
            held = np.array([run.read(pair[0], t - d) for d in range(1, depth + 1)]).T
            left, (x, y) = plan.frames[pair[1]][0][0] + 4, plan.blocks[pair]
            _delay_line(canvas, held, left, x - 38, y, color_of(pair[0]))
    for part, color in lit.items():
        if isinstance(part, str):
            canvas.box(*plan.frames[part], fill=color, alpha=0.08, outline=color, width=2, radius=8)
        else:
            canvas.box(*block_corners(plan.blocks[part]), fill=color, alpha=0.15, outline=color, width=2.2)
    return canvas


def block_corners(at: Array) -> tuple[Array, Array]:
    return at - (27, 13), at + np.array([27, 13])


def _layer(canvas: Canvas, network: DynamicNetwork, name: str, node: Array, port: Array, color: str) -> None:
    layer, bias = network.layers[name], node - (0, 35)
    canvas.line([bias, node, node + np.array([52, 0])], color="muted", width=1.3)
    canvas.line([node + np.array([52, 0]), port], color=color, width=1.5)
    canvas.badge(node, "+" if layer.net == "sum" else "×", size=23)
    canvas.box(bias - (13, 11), bias + np.array([13, 11]), fill="paper", outline="ink", width=1.3)
    canvas.text(bias, f"$𝐛{sup(int(name[1:]))}$", size=0.92)
    transfer_box(canvas, node + np.array([54, 0]), layer.transfer, size=28, color=color)


def _delay_line(canvas: Canvas, held: Array, left: float, right: float, y: float, color: str) -> None:
    """A column per delay. Where numbers will not fit, shades stand for them."""
    rows, depth = held.shape
    half, width = 12.0 if rows == 1 else 18.0, (right - left - 14) / depth
    canvas.box((left, y - half), (right, y + half), fill="paper", outline=color, width=1.3, radius=2)
    canvas.box((left, y - half), (left + 14, y + half), fill=color, radius=2)
    canvas.text((left + 7, y), "D" if depth == 1 else f"D{sub(depth)}", color="paper", size=0.8, bold=True, fit=13)
    if rows > 3 or depth > 3:
        reach = np.abs(held).max() or 1.0
        canvas.cells(held, (left + 14, y - half), (right, y + half), colors="signed", limits=(-reach, reach))
        return
    for (i, d), value in np.ndenumerate(held):
        at = left + 14 + (d + 0.5) * width, y + half - (i + 0.5) * 2 * half / rows
        canvas.text(at, brief(value, 2), color=color, size=0.85 if rows < 3 else 0.7, fit=width - 3)
