"""The layers and connections of a modular network: reading them, checking them, and editing them as a whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Choice, Integer, Numbers, Text, _
from nndgui.engine.arrays import sized
from nndgui.engine.dynamics.layered_delays import WEIGHT_FUNCTIONS, DynamicLayer, DynamicNetwork, Link, simulation_order
from nndgui.model.numbers import nearest, quoted
from nndgui.model.parameters import Parameter, plain

Record = dict[str, Any]
MOST_INPUTS, MOST_LAYERS, MOST_NEURONS, MOST_CONNECTIONS, LONGEST_DELAY = 3, 10, 8, 200, 9
TRANSFER_NAMES = ("purelin", "poslin", "logsig", "tansig", "hardlim", "radbas", "softplus")
VECTOR = Numbers([0], "", -5, 5, shape=[(1, MOST_NEURONS)])

LAYER: dict[str, Parameter[Any]] = {
    "transfer": Choice("purelin", "", TRANSFER_NAMES),
    "b": VECTOR,
    "net": Choice("sum", "", ("sum", "product")),
    "target": VECTOR,
}
CONNECTION: dict[str, Parameter[Any]] = {
    "from": Text("", ""),
    "to": Text("", ""),
    "w": Numbers([[0]], "", -5, 5, shape=[(1, MOST_NEURONS)] * 2),
    "function": Choice("dot", "", tuple(WEIGHT_FUNCTIONS)),
    "delay": Integer(0, "", 0, LONGEST_DELAY),
}
REQUIRED = ("transfer", "b", "from", "to", "w")


def read_list(value: Any, least: int, most: int, read: Callable[[Any], Any]) -> list[Any]:
    if not isinstance(value, list) or not least <= len(value) <= most:
        raise ValueError(_("must be a list of {least} to {most} entries").format(least=least, most=most))
    items = []
    for number, item in enumerate(value, 1):
        try:
            items.append(plain(read(item)))
        except ValueError as error:
            raise ValueError(_("entry {number}: {error}").format(number=number, error=error)) from None
    return items


def _record(item: Any, fields: Mapping[str, Parameter[Any]]) -> Record:
    if not isinstance(item, dict):
        raise ValueError(_("must be a record with {fields}").format(fields=", ".join(fields)))
    for key in item.keys() - fields.keys():
        raise ValueError(_("has no field {name}; {advice}").format(name=quoted(key), advice=nearest(key, fields)))
    record = {}
    for key, field in fields.items():
        if item.get(key) is not None:
            try:
                record[key] = field.clean(item[key])
            except ValueError as error:
                raise ValueError(f"{key} {error}") from None
        elif key in REQUIRED:
            raise ValueError(_("needs {name}").format(name=quoted(key)))
    return record


def read_layers(value: Any) -> list[Record]:
    return read_list(value, 1, MOST_LAYERS, lambda item: _record(item, LAYER))


def read_connections(value: Any) -> list[Record]:
    return read_list(value, 0, MOST_CONNECTIONS, lambda item: _record(item, CONNECTION))


def layer(transfer: str, b: list[float], **more: Any) -> Record:
    return {"transfer": transfer, "b": b, **more}


def connection(source: str, to: str, w: Any, **more: Any) -> Record:
    return {"from": source, "to": to, "w": np.atleast_2d(w).tolist(), **more}


class Blueprint(NamedTuple):
    """A network and its inputs, whose last axis is their size. An edit returns a new blueprint."""

    inputs: list[Array]
    layers: list[Record]
    connections: list[Record]

    @property
    def sizes(self) -> dict[str, int]:
        inputs = {f"p{k + 1}": p.shape[-1] for k, p in enumerate(self.inputs)}
        return inputs | {f"a{m + 1}": len(one["b"]) for m, one in enumerate(self.layers)}

    @property
    def links(self) -> list[Link]:
        return [
            Link(c["from"], c["to"], np.array(c["w"]), c.get("delay", 0), c.get("function", "dot"))
            for c in self.connections
        ]

    def network(self) -> DynamicNetwork:
        layers = [DynamicLayer(one["transfer"], np.array(one["b"]), one.get("net", "sum")) for one in self.layers]
        return DynamicNetwork(layers, self.links)

    def loop(self) -> list[str]:
        """A ring of layers without a delay, if there is one."""
        names, links = [name for name in self.sizes if name[0] == "a"], self.links
        order = simulation_order(names, links)
        stuck = [name for name in names if name not in order]
        way = stuck[:1]
        while way and way[0] not in way[1:]:
            way.insert(0, next(k.source for k in links if k.to == way[0] and k.source in stuck and not k.delay))
        return way and way[: way.index(way[0], 1) + 1]

    def check(self) -> None:
        sizes = self.sizes
        for m, one in enumerate(self.layers, 1):
            if "target" in one and len(one["target"]) != len(one["b"]):
                message = _("layers: the target of a{m} must have the length {size}, not {given}")
                raise ValueError(message.format(m=m, size=len(one["b"]), given=len(one["target"])))
        for link in self.links:
            arrow = f"{link.source}→{link.to}"
            for name in (link.source, link.to):
                if name not in sizes:
                    message = _("connections: there is no signal {name}, only {signals}")
                    raise ValueError(message.format(name=quoted(name), signals=", ".join(sizes)))
            if link.to[0] == "p":
                raise ValueError(_("connections: {link} must end at a layer, not at an input").format(link=arrow))
            if link.w.shape != (shape := (sizes[link.to], sizes[link.source])):
                message = _("connections: w of {link} must be {shape}, not {given}")
                raise ValueError(
                    message.format(link=arrow, shape="{}×{}".format(*shape), given="{}×{}".format(*link.w.shape))
                )
        if loop := self.loop():
            raise ValueError(_("connections: {loop} is a loop without a delay").format(loop="→".join(loop)))

    def fitted(self) -> Blueprint:
        """With matrices cut or padded to their signals, and without connections to signals that are gone."""
        sizes = self.sizes
        kept = [c for c in self.connections if c["from"] in sizes and c["to"] in sizes]
        return self._replace(connections=[c | {"w": sized(c["w"], sizes[c["to"]], sizes[c["from"]])} for c in kept])

    def with_input(self, k: int, values: Array) -> Blueprint:
        return self._replace(inputs=[*self.inputs[:k], values, *self.inputs[k + 1 :]])

    def with_layer(self, m: int, **fields: Any) -> Blueprint:
        new = self.layers[m] | fields
        if fields.get("net") == "product" and not np.any(new["b"]):
            new["b"] = np.ones(len(new["b"]))
        return self._replace(layers=[*self.layers[:m], new, *self.layers[m + 1 :]])

    def with_connection(self, k: int, **fields: Any) -> Blueprint:
        return self._replace(connections=[c | fields if j == k else c for j, c in enumerate(self.connections)])

    def without_connection(self, k: int) -> Blueprint:
        return self._replace(connections=self.connections[:k] + self.connections[k + 1 :])

    def connected(self, source: str, to: str, delay: int = 0) -> Blueprint:
        """The new matrix passes its source on unchanged, as far as the sizes allow."""
        new = connection(source, to, np.eye(self.sizes[to], self.sizes[source]), **({"delay": delay} if delay else {}))
        return self._replace(connections=[*self.connections, new])

    def resized(self, signal: str, size: int) -> Blueprint:
        k = int(signal[1:]) - 1
        if signal[0] == "p":
            return self.with_input(k, sized(self.inputs[k], size)).fitted()
        vectors = {key: sized(values, size) for key, values in self.layers[k].items() if key in ("b", "target")}
        return self.with_layer(k, **vectors).fitted()

    def without(self, signal: str) -> Blueprint:
        """Later signals of its kind move up by one."""
        kind, number = signal[0], int(signal[1:])

        def renamed(name: str) -> str:
            return f"{kind}{int(name[1:]) - 1}" if name[0] == kind and int(name[1:]) > number else name

        kept = [c for c in self.connections if signal not in (c["from"], c["to"])]
        return Blueprint(
            [p for k, p in enumerate(self.inputs, 1) if f"p{k}" != signal],
            [one for m, one in enumerate(self.layers, 1) if f"a{m}" != signal],
            [c | {"from": renamed(c["from"]), "to": renamed(c["to"])} for c in kept],
        )

    def refilled(self, rng: np.random.Generator) -> Blueprint:
        drawn = [c | {"w": np.round(rng.uniform(-1, 1, np.shape(c["w"])), 2)} for c in self.connections]
        return self._replace(connections=drawn)
