"""What the two demos of the sequel's chapter 7 share: a network in two tables, and the diagram that edits them."""

from __future__ import annotations

import zlib
from typing import Any, ClassVar, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.dynamic import DynamicNetwork, Simulation
from nndgui.model.demo import Changes, Demo, action, derived
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Stage
from nndgui.picture.modular import Pair, Plan, block_corners, block_diagram, bold, grouped, lay_out, signal_color

from ._tables import LONGEST_DELAY, MOST_INPUTS, MOST_LAYERS, Tables, layer

S = TypeVar("S")
SELECTED = "@selected"
"""Display state: a signal's name, or the index of a connection."""


class Modular(Demo[S]):
    dynamic: ClassVar[bool]
    """Whether connections may have delays. Otherwise layers may have targets."""

    @property
    def signals(self) -> list[Array]:
        """The inputs, with their size as the last axis."""
        raise NotImplementedError

    def with_inputs(self, inputs: list[Array]) -> Changes:
        return {"inputs": inputs}

    @derived
    def tables(self) -> Tables:
        return Tables(self.signals, self.read("layers"), self.read("connections"))

    @derived
    def network(self) -> DynamicNetwork:
        return self.tables.network()

    @property
    def input_names(self) -> list[str]:
        return [name for name in self.tables.sizes if name[0] == "p"]

    @property
    def order_line(self) -> str:
        return "Simulation order " + " → ".join(f"${bold(name)}$" for name in self.network.order)

    def check(self) -> None:
        self.tables.check()

    def saved(self, tables: Tables, select: str | int | None = "") -> Changes:
        """The changes that lead to these tables, and perhaps to another selection."""
        inputs = {} if tables.inputs is self.tables.inputs else self.with_inputs(tables.inputs)
        selection = {} if select == "" else {SELECTED: select}
        return {"layers": tables.layers, "connections": tables.connections, **inputs, **selection}

    def selected(self, at: Moment[S]) -> str | int | None:
        chosen = at.display.get(SELECTED[1:])
        return next(
            (part for part in (*self.tables.sizes, *range(len(self.tables.connections))) if part == chosen), None
        )

    def connect(self, source: str, to: str | None) -> Changes:
        """In a dynamic network, a new connection takes the shortest free delay that makes it computable."""
        tables = self.tables
        taken = [link.delay for link in tables.links if link[:2] == (source, to)]
        free = [d for d in range(LONGEST_DELAY + 1 if self.dynamic else 1) if d not in taken]
        if to and self.dynamic and tables.connected(source, to).loop():
            free = [d for d in free if d]
        if not to or not free:
            return {}
        return self.saved(tables.connected(source, to, free[0]), len(tables.connections))

    @action("Add layer", enabled=lambda demo: len(demo.tables.layers) < MOST_LAYERS)
    def add_layer(self, at: Moment[S]) -> Changes:
        """A new layer, fed by the selected signal or else by the last layer."""
        tables, chosen = self.tables, self.selected(at)
        source, new = chosen if isinstance(chosen, str) else self.network.order[-1], f"a{len(tables.layers) + 1}"
        grown = tables._replace(layers=[*tables.layers, layer("tansig", [0] * tables.sizes[source])])
        return self.saved(grown.connected(source, new), new)

    @action("Add input", enabled=lambda demo: len(demo.tables.inputs) < MOST_INPUTS)
    def add_input(self, at: Moment[S]) -> Changes:
        """A new input. Drag from its handle to a layer to connect it."""
        inputs = self.tables.inputs
        return self.saved(self.tables.with_input(len(inputs), np.ones_like(inputs[0][..., :1])), f"p{len(inputs) + 1}")

    @action("Random")
    def random(self, at: Moment[S]) -> Changes:
        """Refill all weights."""
        return self.saved(self.tables.refilled(stream(zlib.crc32(self.network.x.tobytes()), "weights")))

    def arrange(
        self, stage: Stage, *rows: str, widths: tuple[float, ...], heights: tuple[float, ...] = (1,), beside: str = ""
    ) -> Plan:
        """Lay out the stage: the diagram, as high as it needs up to 60 %, above these rows. Returns its plan.

        The last column is left to the panel `beside` it, if there is one.
        """
        width, height = stage.room("diagram")
        width *= 1 - bool(beside) * widths[-1] / sum(widths)
        plan = lay_out(stage, self.network, self.input_names, (width, 0.6 * height))
        needed = (plan.size[1] * min(width / plan.size[0], 1.25) + 40) / (height + 38)
        share = min(max(needed, 0.36), 0.6)
        stage.layout(
            "diagram " * (len(widths) - 1) + (beside or "diagram"),
            *rows,
            widths=widths,
            heights=(sum(heights) * share / (1 - share), *heights),
        )
        return plan

    def draw_diagram(
        self, stage: Stage, at: Moment[S], plan: Plan, run: Simulation, t: int, lit: dict[Any, str]
    ) -> Canvas:
        chosen, groups = self.selected(at), grouped(self.network)
        part: str | Pair | None = self.network.links[chosen][:2] if isinstance(chosen, int) else chosen
        canvas = block_diagram(stage, "diagram", self.order_line, plan, run, t, ({part: "ink"} if part else {}) | lit)
        names, pairs = list(self.tables.sizes), list(groups)
        canvas.background("deselect", click=lambda _: {SELECTED: None})
        frames = np.array([plan.frames[name] for name in names])
        canvas.grip_areas(
            "signal",
            frames[:, 0],
            frames[:, 1],
            labels=names,
            click=lambda k, _: {SELECTED: names[k]},
            remove=lambda k, _: self.delete(names[k]),
        )
        canvas.grip_areas(
            "weight block",
            *block_corners(canvas.rows([plan.blocks[pair] for pair in pairs])),
            labels=["→".join(pair) for pair in pairs],
            click=lambda k, _: {SELECTED: groups[pairs[k]][0]},
            remove=lambda k, _: self.delete(groups[pairs[k]][-1]),
        )
        self.draw_ports(canvas, at, plan)
        return canvas

    def draw_ports(self, canvas: Canvas, at: Moment[S], plan: Plan) -> None:
        """A wire is dragged from a port to a layer. A click on a port connects it to the selected layer."""
        names, chosen = list(self.tables.sizes), self.selected(at)
        held, end = canvas.stage.hovered("port"), at.display.get("wire")
        if held is not None and end and canvas.name in canvas.stage.hand.frozen:
            if target := plan.layer_at(np.array(end)):
                canvas.box(*plan.frames[target], "good", 0.15, outline="good", width=2, radius=8)
            canvas.arrow(plan.ports[names[held]], end, signal_color(names[held]), 2, dash="dash")
        canvas.handles(
            "port",
            [plan.ports[name] for name in names],
            lambda _, point: {"@wire": point.tolist()},
            [signal_color(name) for name in names],
            size=10,
            click=lambda k, _: self.connect(names[k], str(chosen) if chosen in self.network.layers else None),
        )
        canvas.grips[-1].release = lambda k, point: {**self.connect(names[k], plan.layer_at(point)), "@wire": None}

    def delete(self, part: str | int) -> Changes | None:
        """The last input and the last layer stay."""
        if isinstance(part, int):
            return self.saved(self.tables.without_connection(part), None)
        smaller = self.tables.without(part)
        if part[0] == "a":
            smaller = smaller._replace(inputs=self.tables.inputs)
        return self.saved(smaller, None) if smaller.inputs and smaller.layers else None
