"""The panel that edits the numbers, size and functions of the selected input, layer or connection."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.dynamic import WEIGHT_FUNCTIONS
from nndgui.model.demo import Changes
from nndgui.model.notation import num
from nndgui.picture import Canvas, Stage, sign_color
from nndgui.picture.modular import bold, grouped, matrix_name
from nndgui.picture.neuron import transfer_box
from nndgui.picture.sketch import FONT, pairs

from ._modular import SELECTED, Modular
from ._tables import LONGEST_DELAY, MOST_NEURONS, TRANSFER_NAMES, Tables

WIDTH, LINE, REACH = 300, 25, 3
"""Of the drawing, of each of its rows, and of a slider."""
Edit = Callable[[Any], Tables]


class Form:
    """Rows of buttons and numbers, filled from the left. An edit is a function from a value to new tables."""

    def __init__(self, stage: Stage, demo: Modular[Any], title: str, rows: float, width: float = WIDTH) -> None:
        room = stage.room("inspector")
        height = max(LINE * rows + 4, width * room[1] / max(room[0], 1))
        self.demo, self.canvas = demo, stage.canvas("inspector", title, width, height)
        self.pitch = min((height - 4) / rows, 1.4 * LINE)
        self.x, self.y = 2.0, height - self.pitch / 2 - 1

    def line(self, rows: float = 1) -> None:
        self.x, self.y = 2.0, self.y - self.pitch * rows

    def _next(self, text: str, padding: float) -> tuple[float, float]:
        width = self.canvas.stage.measure(text, 0.92 * FONT, False, 0)[0] + padding
        self.x += width
        return self.x - width / 2, self.y

    def text(self, text: str, color: str = "muted") -> None:
        self.canvas.text(self._next(text, 8), text, color, 0.92)

    def button(self, name: str, text: str, changes: Callable[[], Changes | None], on: bool = False) -> None:
        color = "bad" if text == "Delete" else "accent"
        self.canvas.button(name, self._next(text, 16), text, lambda _: changes(), color, on)

    def apply(self, edit: Edit, value: Any) -> Changes:
        return self.demo.saved(edit(value))

    def choice(self, options: Any, chosen: str, edit: Edit) -> None:
        for option in options:
            self.button(option, option, partial(self.apply, edit, option), option == chosen)

    def counter(self, name: str, value: int, least: int, most: int, edit: Edit) -> None:
        self.text(name)
        self.button(f"decrease {name}", "−", partial(self.apply, edit, max(value - 1, least)))
        self.text(str(value), "ink")
        self.button(f"increase {name}", "+", partial(self.apply, edit, min(value + 1, most)))

    def numbers(self, name: str, values: Array, edit: Edit, left: float = 46) -> None:
        """A row for a vector, or for each row of a matrix."""
        pitch = min((self.canvas.width - left) / values.shape[-1], 54)

        def change(index: Any, value: float) -> Changes:
            return self.apply(edit, replaced(values, index, value))

        for index, value in np.ndenumerate(values):
            at = left + (index[-1] + 0.5) * pitch, self.y - self.pitch * sum(index[:-1])
            label, color = f"{name} {','.join(str(i + 1) for i in index)}", sign_color(value) if value else "muted"
            self.canvas.number(label, at, value, partial(change, index), color, size=min(pitch / 54, 0.92))
        self.line(len(np.atleast_2d(values)))

    def slider(self, name: str, value: float, edit: Edit, left: float, width: float) -> None:
        middle, half = left + (width - 56) / 2, (width - 72) / 2
        x = middle + half * min(max(value / REACH, -1), 1)
        self.canvas.line([(middle - half, self.y), (middle + half, self.y)], "edge", 4)
        self.canvas.line([(middle, self.y), (x, self.y)], sign_color(value), 4)

        def slid(point: Array) -> Changes:
            return self.apply(edit, round(REACH * min(max((point[0] - middle) / half, -1), 1), 2))

        self.canvas.handle(f"slider of {name}", (x, self.y), slid, size=12, axis="x")
        self.canvas.number(name, (left + width - 28, self.y), value, partial(self.apply, edit), text=num(value, 3))

    def delete(self, part: str | int) -> None:
        self.x = self.canvas.width - 60
        self.button("delete", "Delete", partial(self.demo.delete, part))


def inspect(stage: Stage, demo: Modular[Any], part: str | int) -> Canvas:
    if isinstance(part, int):
        return _connection(stage, demo, part)
    return (_input if part[0] == "p" else _layer)(stage, demo, part)


def _input(stage: Stage, demo: Modular[Any], name: str) -> Canvas:
    tables, k, form = demo.tables, int(name[1:]) - 1, Form(stage, demo, f"Input ${bold(name)}$", 4)
    form.counter("size", tables.sizes[name], 1, MOST_NEURONS, partial(tables.resized, name))
    if len(tables.inputs) > 1:
        form.delete(name)
    form.line()
    if not demo.dynamic:
        form.text(f"${bold(name)}$")
        form.numbers("p", tables.inputs[k], partial(tables.with_input, k))
    form.text("Drag from its round handle to a layer.")
    return form.canvas


def _layer(stage: Stage, demo: Modular[Any], name: str) -> Canvas:
    tables, m = demo.tables, int(name[1:]) - 1
    record = tables.layers[m]
    form = Form(stage, demo, f"Layer {m + 1}: {record['transfer']}", 5.4 if demo.dynamic else 6.4)
    canvas = form.canvas
    form.line(0.2)
    icons = pairs(22 + 42 * np.arange(len(TRANSFER_NAMES)), form.y)
    for at, transfer in zip(icons, TRANSFER_NAMES, strict=True):
        transfer_box(canvas, at, transfer, 30, "accent" if transfer == record["transfer"] else "faint")
    canvas.grip_areas(
        "transfer function",
        icons - 16,
        icons + 16,
        labels=TRANSFER_NAMES,
        click=lambda k, _: demo.saved(tables.with_layer(m, transfer=TRANSFER_NAMES[k])),
    )
    if (lit := stage.lit("transfer function")) is not None:
        canvas.label(icons[lit], TRANSFER_NAMES[lit], side="below", gap=16)
    form.line(1.3)
    form.choice(("sum", "product"), record.get("net", "sum"), lambda net: tables.with_layer(m, net=net))
    form.counter("size", tables.sizes[name], 1, MOST_NEURONS, partial(tables.resized, name))
    form.line()
    form.text("weights")
    for (source, to), (k, *_) in grouped(demo.network).items():
        if to == name and form.x < WIDTH - 60:
            form.button(f"weights from {source}", f"${matrix_name(source, to)}$", partial(dict, {SELECTED: k}))
    form.line()
    form.text("bias")
    form.numbers("bias", np.array(record["b"]), lambda b: tables.with_layer(m, b=b))
    if not demo.dynamic:
        if "target" in record:
            form.text("target")
            form.numbers("target", np.array(record["target"]), lambda t: tables.with_layer(m, target=t))
        text, target = ("Clear target", None) if "target" in record else ("Set a target", np.ones(tables.sizes[name]))
        form.button("target", text, lambda: demo.saved(tables.with_layer(m, target=target)))
    if len(tables.layers) > 1:
        form.delete(name)
    return canvas


def _connection(stage: Stage, demo: Modular[Any], k: int) -> Canvas:
    tables, (source, to, w, delay, function) = demo.tables, demo.network.links[k]
    taps = grouped(demo.network)[source, to]
    title = f"${matrix_name(source, to)}{f'({delay})' * demo.dynamic}$: from ${bold(source)}$ to layer {to[1:]}"
    form = Form(stage, demo, title, len(w) + 2 + (len(taps) > 1))
    form.choice(WEIGHT_FUNCTIONS, function, lambda name: tables.with_connection(k, function=name))
    form.line()
    if w.size == 1:
        form.slider("weight", w[0, 0], lambda value: tables.with_connection(k, w=[[value]]), 0, WIDTH)
        form.line()
    else:
        form.numbers("weight", w, lambda new: tables.with_connection(k, w=new), 0)
    if demo.dynamic:
        form.counter("delay", delay, 0, LONGEST_DELAY, lambda d: tables.with_connection(k, delay=d))
        form.button("add a tap", "Add tap", partial(demo.connect, source, to))
    form.delete(k)
    if len(taps) > 1:
        form.line()
        form.text("taps")
        for j in taps:
            form.button(f"connection {j + 1}", str(demo.network.links[j].delay), partial(dict, {SELECTED: j}), j == k)
    return form.canvas


def sliders(stage: Stage, demo: Modular[Any], scalars: list[int]) -> None:
    """One for each of these connections, in as many columns as it takes."""
    columns = int(np.sqrt(len(scalars) / 6)) or 1
    rows = -(-len(scalars) // columns)
    form = Form(stage, demo, "Weights", rows, 270 * columns)
    top = form.y

    def weighted(k: int, value: float) -> Tables:
        return demo.tables.with_connection(k, w=[[value]])

    for number, k in enumerate(scalars):
        source, to, w, delay, _ = demo.network.links[k]
        form.x, form.y = 270 * (number // rows), top - form.pitch * (number % rows)
        left = form.x + 72
        form.text(f"${matrix_name(source, to)}({delay})$", "ink")
        form.slider(f"weight {k + 1}", w[0, 0], partial(weighted, k), left, 196)
