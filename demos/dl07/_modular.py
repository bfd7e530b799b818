"""What the two demos of the sequel's chapter 7 share: the blueprint of a network, and the diagram that edits it."""

from __future__ import annotations

import zlib
from typing import Any, ClassVar, TypeVar

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Demo, DisplayState, Moment, Stage, _, action, derived, stream
from nndgui.engine.dynamics.layered_delays import DynamicNetwork, Simulation
from nndgui.picture.diagrams.modular import (
    Pair,
    Plan,
    block_corners,
    block_diagram,
    bold,
    grouped,
    lay_out,
    signal_color,
)

from ._blueprint import MOST_INPUTS, MOST_LAYERS, Blueprint, layer

S = TypeVar("S")
SELECTED: DisplayState[str | int | None] = DisplayState("selected", None)
"""A signal's name, or the index of a connection."""
WIRE: DisplayState[list[float] | None] = DisplayState("wire", None)
"""The end of the wire that is being dragged."""


class Modular(Demo[S]):
    longest_delay: ClassVar[int]
    """That of any connection."""
    takes_targets: ClassVar[bool]
    """Whether a layer may have a target."""

    @property
    def signals(self) -> list[Array]:
        """The inputs, with their size as the last axis."""
        raise NotImplementedError

    def with_inputs(self, inputs: list[Array]) -> Changes:
        return {"inputs": inputs}

    @derived
    def blueprint(self) -> Blueprint:
        return Blueprint(self.signals, self.read("layers"), self.read("connections"))

    @derived
    def network(self) -> DynamicNetwork:
        return self.blueprint.network()

    @property
    def input_names(self) -> list[str]:
        return [name for name in self.blueprint.sizes if name[0] == "p"]

    @property
    def order_line(self) -> str:
        return " → ".join(f"${bold(name)}$" for name in self.network.order)

    def check(self) -> None:
        self.blueprint.check()

    def saved(self, blueprint: Blueprint, select: str | int | None = "") -> Changes:
        """The changes that lead to this blueprint, and perhaps to another selection."""
        inputs = {} if blueprint.inputs is self.blueprint.inputs else self.with_inputs(blueprint.inputs)
        selection: Changes = {} if select == "" else {SELECTED: select}
        return {"layers": blueprint.layers, "connections": blueprint.connections, **inputs, **selection}

    def selected(self, at: Moment[S]) -> str | int | None:
        chosen = SELECTED.of(at.display)
        return next(
            (part for part in (*self.blueprint.sizes, *range(len(self.blueprint.connections))) if part == chosen), None
        )

    def connect(self, source: str, to: str | None) -> Changes:
        """Where delays are allowed, a new connection takes the shortest free delay that makes it computable."""
        blueprint = self.blueprint
        taken = [link.delay for link in blueprint.links if link[:2] == (source, to)]
        free = [d for d in range(self.longest_delay + 1) if d not in taken]
        if to and self.longest_delay and blueprint.connected(source, to).loop():
            free = [d for d in free if d]
        if not to or not free:
            return {}
        return self.saved(blueprint.connected(source, to, free[0]), len(blueprint.connections))

    @action(_("Add layer"), enabled=lambda demo: len(demo.blueprint.layers) < MOST_LAYERS)
    def add_layer(self, at: Moment[S]) -> Changes:
        """Add a layer that is fed by the selected signal or else by the last layer."""
        blueprint, chosen = self.blueprint, self.selected(at)
        source, new = chosen if isinstance(chosen, str) else self.network.order[-1], f"a{len(blueprint.layers) + 1}"
        grown = blueprint._replace(layers=[*blueprint.layers, layer("tansig", [0] * blueprint.sizes[source])])
        return self.saved(grown.connected(source, new), new)

    @action(_("Add input"), enabled=lambda demo: len(demo.blueprint.inputs) < MOST_INPUTS)
    def add_input(self, at: Moment[S]) -> Changes:
        """Add an input. Drag from its handle to a layer to connect it."""
        inputs = self.blueprint.inputs
        return self.saved(
            self.blueprint.with_input(len(inputs), np.ones_like(inputs[0][..., :1])), f"p{len(inputs) + 1}"
        )

    @action(_("Random"))
    def random(self, at: Moment[S]) -> Changes:
        """Choose all weights at random."""
        return self.saved(self.blueprint.refilled(stream(zlib.crc32(self.network.x.tobytes()), "weights")))

    def plan(self, stage: Stage) -> Plan:
        return lay_out(stage, self.network, self.input_names, stage.room("diagram"))

    def color_of(self, signal: str) -> str:
        return signal_color(signal)

    def editable_diagram(
        self, stage: Stage, at: Moment[S], title: str, run: Simulation, t: int, lit: dict[Any, str]
    ) -> Canvas:
        chosen, groups, plan = self.selected(at), grouped(self.network), self.plan(stage)
        part: str | Pair | None = self.network.links[chosen][:2] if isinstance(chosen, int) else chosen
        if part:
            lit = {part: "ink"} | lit
        canvas = block_diagram(
            stage, "diagram", title, plan, run, t, lit, color_of=self.color_of, with_sizes=chosen is not None
        )
        names, pairs = list(self.blueprint.sizes), list(groups)
        canvas.background("deselect", click=lambda _point: {SELECTED: None})
        frames = np.array([plan.frames[name] for name in names])
        canvas.grip_areas(
            "signal",
            frames[:, 0],
            frames[:, 1],
            labels=names,
            click=lambda k, _point: {SELECTED: names[k]},
            remove=lambda k, _point: self.delete(names[k]),
        )
        canvas.grip_areas(
            "weight block",
            *block_corners(canvas.rows([plan.blocks[pair] for pair in pairs])),
            labels=["→".join(pair) for pair in pairs],
            click=lambda k, _point: {SELECTED: groups[pairs[k]][0]},
            remove=lambda k, _point: self.delete(groups[pairs[k]][-1]),
        )
        self.draw_ports(canvas, at, plan)
        return canvas

    def draw_ports(self, canvas: Canvas, at: Moment[S], plan: Plan) -> None:
        """A wire is dragged from a port to a layer. A click on a port connects it to the selected layer."""
        chosen, end = self.selected(at), WIRE.of(at.display)
        selected_layer = str(chosen) if chosen in self.network.layers else None
        dragging = canvas.name in canvas.stage.hand.frozen
        for name in self.blueprint.sizes:
            port, color = plan.ports[name], self.color_of(name)
            if dragging and end and canvas.stage.hovered(f"port {name}") is not None:
                if target := plan.layer_at(np.array(end)):
                    canvas.box(*plan.frames[target], fill="good", alpha=0.15, outline="good", width=2, radius=8)
                canvas.arrow(port, end, color=color, width=2, dash="dash")

            def clicked(_point: Array, source: str = name) -> Changes:
                return self.connect(source, selected_layer)

            def released(point: Array, source: str = name) -> Changes:
                return {**self.connect(source, plan.layer_at(point)), WIRE: None}

            canvas.handle(
                f"port {name}",
                port,
                lambda point: {WIRE: point.tolist()},
                color=color,
                size=10,
                click=clicked,
                release=released,
            )

    def delete(self, part: str | int) -> Changes | None:
        """The last input and the last layer stay."""
        if isinstance(part, int):
            return self.saved(self.blueprint.without_connection(part), None)
        smaller = self.blueprint.without(part)
        if part[0] == "a":
            smaller = smaller._replace(inputs=self.blueprint.inputs)
        return self.saved(smaller, None) if smaller.inputs and smaller.layers else None
