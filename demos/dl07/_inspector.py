"""The panel that edits the numbers, size and functions of the selected input, layer or connection."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Stage, _, num, pairs
from nndgui.engine.arrays import replaced
from nndgui.engine.dynamics.layered_delays import WEIGHT_FUNCTIONS
from nndgui.picture import sign_color
from nndgui.picture.diagrams.modular import bold, grouped, matrix_name
from nndgui.picture.diagrams.neuron import transfer_box
from nndgui.picture.sketch import FONT

from ._blueprint import MOST_NEURONS, TRANSFER_NAMES, Blueprint
from ._modular import SELECTED, Modular

WIDTH, LINE, REACH = 300, 25, 3
"""Of the drawing, of each of its rows, and of a slider."""
LABELS = {"sum": _("sum"), "product": _("product"), "size": _("size"), "delay": _("delay")}
Edit = Callable[[Any], Blueprint]


class Form:
    """Rows of buttons and numbers, filled from the left. An edit is a function from a value to a new blueprint."""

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
        self.canvas.text(self._next(text, 8), text, color=color, size=0.92)

    def button(
        self, name: str, text: str, changes: Callable[[], Changes | None], on: bool = False, color: str = "accent"
    ) -> None:
        self.canvas.button(name, self._next(text, 16), text, lambda _point: changes(), color=color, on=on)

    def apply(self, edit: Edit, value: Any) -> Changes:
        return self.demo.saved(edit(value))

    def choice(self, options: Any, chosen: str, edit: Edit) -> None:
        for option in options:
            self.button(option, LABELS.get(option, option), partial(self.apply, edit, option), option == chosen)

    def counter(self, name: str, value: int, least: int, most: int, edit: Edit) -> None:
        self.text(LABELS[name])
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
            self.canvas.number(label, at, value, partial(change, index), color=color, size=min(pitch / 54, 0.92))
        self.line(len(np.atleast_2d(values)))

    def slider(self, name: str, value: float, edit: Edit, left: float, width: float) -> None:
        middle, half = left + (width - 56) / 2, (width - 72) / 2
        x = middle + half * min(max(value / REACH, -1), 1)
        self.canvas.line([(middle - half, self.y), (middle + half, self.y)], color="edge", width=4)
        self.canvas.line([(middle, self.y), (x, self.y)], color=sign_color(value), width=4)

        def slid(point: Array) -> Changes:
            return self.apply(edit, round(REACH * min(max((point[0] - middle) / half, -1), 1), 2))

        self.canvas.handle(f"slider of {name}", (x, self.y), slid, size=12, axis="x")
        self.canvas.number(name, (left + width - 28, self.y), value, partial(self.apply, edit), text=num(value, 3))

    def delete(self, part: str | int) -> None:
        self.x = self.canvas.width - 60
        self.button("delete", _("Delete"), partial(self.demo.delete, part), color="bad")


def inspect(stage: Stage, demo: Modular[Any], part: str | int) -> Canvas:
    if isinstance(part, int):
        return _connection(stage, demo, part)
    return (_input if part[0] == "p" else _layer)(stage, demo, part)


def _input(stage: Stage, demo: Modular[Any], name: str) -> Canvas:
    blueprint, k = demo.blueprint, int(name[1:]) - 1
    form = Form(stage, demo, _("Input ${name}$").format(name=bold(name)), 4)
    form.counter("size", blueprint.sizes[name], 1, MOST_NEURONS, partial(blueprint.resized, name))
    if len(blueprint.inputs) > 1:
        form.delete(name)
    form.line()
    if blueprint.inputs[k].ndim == 1:
        form.text(f"${bold(name)}$")
        form.numbers("p", blueprint.inputs[k], partial(blueprint.with_input, k))
    if not stage.on_paper:
        form.text(_("Drag from its round handle to a layer."))
    return form.canvas


def _layer(stage: Stage, demo: Modular[Any], name: str) -> Canvas:
    blueprint, m = demo.blueprint, int(name[1:]) - 1
    record = blueprint.layers[m]
    title = _("Layer {number}: {transfer}").format(number=m + 1, transfer=record["transfer"])
    form = Form(stage, demo, title, 6.4 if demo.takes_targets else 5.4)
    canvas = form.canvas
    form.line(0.2)
    icons = pairs(22 + 42 * np.arange(len(TRANSFER_NAMES)), form.y)
    for at, transfer in zip(icons, TRANSFER_NAMES, strict=True):
        transfer_box(canvas, at, transfer, size=30, color="accent" if transfer == record["transfer"] else "faint")
    canvas.grip_areas(
        "transfer function",
        icons - 16,
        icons + 16,
        labels=TRANSFER_NAMES,
        click=lambda k, _point: demo.saved(blueprint.with_layer(m, transfer=TRANSFER_NAMES[k])),
    )
    if (lit := stage.lit("transfer function")) is not None:
        canvas.label(icons[lit], TRANSFER_NAMES[lit], side="below", gap=16)
    form.line(1.3)
    form.choice(("sum", "product"), record.get("net", "sum"), lambda net: blueprint.with_layer(m, net=net))
    form.counter("size", blueprint.sizes[name], 1, MOST_NEURONS, partial(blueprint.resized, name))
    form.line()
    form.text(_("weights"))
    for (source, to), (k, *_others) in grouped(demo.network).items():
        if to == name and form.x < WIDTH - 60:
            form.button(f"weights from {source}", f"${matrix_name(source, to)}$", partial(dict, {SELECTED: k}))
    form.line()
    form.text(_("bias"))
    form.numbers("bias", np.array(record["b"]), lambda b: blueprint.with_layer(m, b=b))
    if demo.takes_targets:
        if "target" in record:
            form.text(_("target"))
            form.numbers("target", np.array(record["target"]), lambda t: blueprint.with_layer(m, target=t))
            text, target = _("Remove the target"), None
        else:
            text, target = _("Set a target"), np.ones(blueprint.sizes[name])
        form.button("target", text, lambda: demo.saved(blueprint.with_layer(m, target=target)))
    if len(blueprint.layers) > 1:
        form.delete(name)
    return canvas


def _connection(stage: Stage, demo: Modular[Any], k: int) -> Canvas:
    blueprint, (source, to, w, delay, function) = demo.blueprint, demo.network.links[k]
    taps = grouped(demo.network)[source, to]
    matrix = matrix_name(source, to) + (f"({delay})" if demo.longest_delay else "")
    title = _("${matrix}$ connects ${source}$ to layer {number}").format(
        matrix=matrix, source=bold(source), number=to[1:]
    )
    form = Form(stage, demo, title, len(w) + (3 if len(taps) > 1 else 2))
    form.choice(WEIGHT_FUNCTIONS, function, lambda name: blueprint.with_connection(k, function=name))
    form.line()
    if w.size == 1:
        form.slider("weight", w[0, 0], lambda value: blueprint.with_connection(k, w=[[value]]), 0, WIDTH)
        form.line()
    else:
        form.numbers("weight", w, lambda new: blueprint.with_connection(k, w=new), 0)
    if demo.longest_delay:
        form.counter("delay", delay, 0, demo.longest_delay, lambda d: blueprint.with_connection(k, delay=d))
        form.button("add a tap", _("Add tap"), partial(demo.connect, source, to))
    form.delete(k)
    if len(taps) > 1:
        form.line()
        form.text(_("taps"))
        for j in taps:
            form.button(f"connection {j + 1}", str(demo.network.links[j].delay), partial(dict, {SELECTED: j}), j == k)
    return form.canvas


def sliders(stage: Stage, demo: Modular[Any], scalars: list[int]) -> None:
    """One for each of these connections, in as many columns as it takes."""
    columns = int(np.sqrt(len(scalars) / 6)) or 1
    rows = -(-len(scalars) // columns)
    form = Form(stage, demo, _("Weights"), rows, 270 * columns)
    top = form.y

    def weighted(k: int, value: float) -> Blueprint:
        return demo.blueprint.with_connection(k, w=[[value]])

    for number, k in enumerate(scalars):
        source, to, w, delay, _function = demo.network.links[k]
        form.x, form.y = 270 * (number // rows), top - form.pitch * (number % rows)
        left = form.x + 72
        form.text(f"${matrix_name(source, to)}({delay})$", "ink")
        form.slider(f"weight {k + 1}", w[0, 0], partial(weighted, k), left, 196)
