"""The lines that describe a dynamic network: its sets, the equations of its response, and its first output."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from nndgui.demo import CannotCompute, _, num, par, pgettext
from nndgui.engine.dynamics.architecture import Architecture, Delays
from nndgui.engine.dynamics.memory_cells import fixed_points

from ._connections import Connection

EMPTY_SET = "∅"


class Line(NamedTuple):
    """What one step writes down."""

    reason: str
    equations: Sequence[tuple[str, str]]
    """The two sides of each, as mathematics."""
    found: Mapping[str, list[Any]] = {}
    """What it adds to each result."""
    layers: Collection[int] = ()
    connections: Collection[Connection] = ()
    """These and the layers are highlighted."""
    rule: str = ""

    def written(self, result: Callable[[str], str] = str) -> list[str]:
        return [f"${left} = {result(right)}$" for left, right in self.equations]


class Sizes(NamedTuple):
    """The size of each input and of each layer, by its number. It is a symbol if the user has given no number."""

    inputs: Mapping[int, int | str]
    layers: Mapping[int, int | str]


def braces(members: Iterable[object]) -> str:
    listed = ", ".join(map(str, members))
    return f"\\{{{listed}\\}}" if listed else EMPTY_SET


def time(shift: int) -> str:
    return f"(t{num(shift)})" if shift < 0 else f"(t+{shift})" if shift else "(t)"


def signal(letter: str, number: int, shift: int = 0) -> str:
    return f"{letter}^{{{number}}}{time(shift)}"


def weight_matrix(connection: Connection, delay: int) -> str:
    return f"{'𝐈𝐖' if connection.from_input else '𝐋𝐖'}^{{{connection.to},{connection.source}}}({delay})"


def source_signal(connection: Connection, delay: int) -> str:
    return signal("𝐩" if connection.from_input else "𝐚", connection.source, -delay)


def weights_into(net: Architecture, m: int) -> list[tuple[Connection, int]]:
    """The connection and the delay of each weight matrix of layer m."""
    from_inputs = [(Connection(p, m, from_input=True), d) for p in net.inputs_of(m) for d in net.di[m, p]]
    return from_inputs + [(Connection(source, m), d) for source in net.forward(m) for d in net.dl[m, source]]


def between(pairs: Iterable[tuple[int, int]], *, from_input: bool = False) -> list[Connection]:
    return [Connection(source, to, from_input) for to, source in pairs]


def _each_layer(reason: str, result: str, symbol: str, sets: Mapping[int, list[int]], lit: list[Connection]) -> Line:
    """A set for each layer, whose number replaces the # in `symbol`."""
    equations = [(symbol.replace("#", str(m)), braces(members)) for m, members in sets.items()]
    rows = [[m, members] for m, members in sets.items()]
    return Line(reason, equations or [(symbol.replace("#", "m"), EMPTY_SET)], {result: rows}, connections=lit)


def _delay_sets(reason: str, result: str, symbol: str, delays: Delays, lit: list[Connection]) -> Line:
    equations = [(f"{symbol}_{{{m},{source}}}", braces(members)) for (m, source), members in delays.items()]
    rows = [[m, source, list(members)] for (m, source), members in delays.items()]
    return Line(reason, equations or [(f"{symbol}_{{m,l}}", EMPTY_SET)], {result: rows}, connections=lit)


def order_line(net: Architecture) -> Line:
    reason = _("In the simulation order, a layer comes after all layers that feed it with the delay 0.")
    return Line(
        reason, [("\\text{" + pgettext("sequence", "order") + "}", braces(net.order()))], {"order": net.order()}
    )


def _dimensions_line(net: Architecture, sizes: Sizes) -> Line:
    equations, rows = [], []
    for m in net.layers:
        for connection, delay in weights_into(net, m):
            columns = (sizes.inputs if connection.from_input else sizes.layers)[connection.source]
            equations.append((f"\\text{{dim}} {weight_matrix(connection, delay)}", f"{sizes.layers[m]}×{columns}"))
            rows.append([sizes.layers[m], columns])
    reason = _("A weight matrix has a row for each neuron of its layer, and a column for each element of its source.")
    return Line(reason, equations, {"dimensions": rows})


def set_lines(net: Architecture, sizes: Sizes) -> Iterator[Line]:
    x, u = net.input_layers, net.output_layers
    inputs, links, delayed = between(net.di, from_input=True), between(net.dl), between(net.delayed)
    reason = _("An input layer has an input weight, or a delay line in front of one of its weights.")
    yield Line(reason, [("X", braces(x))], {"input_layers": x}, x, inputs + delayed)
    reason = _("An output layer is compared with a target, or it feeds a delay line.")
    yield Line(reason, [("U", braces(u))], {"output_layers": u}, u, delayed)
    reason = _("$I_m$ holds the inputs that feed layer $m$. Empty sets are left out.")
    yield _each_layer(reason, "inputs", "I_{#}", {m: net.inputs_of(m) for m, _source in net.di}, inputs)
    reason = _("These are the delays from each input to each layer. The layer is named first.")
    yield _delay_sets(reason, "input_delays", "DI", net.di, inputs)
    reason = _("These are the delays between layers. The layer that is fed is named first.")
    yield _delay_sets(reason, "layer_delays", "DL", net.dl, links)
    reason = _("$L^f_m$ holds the layers that feed layer $m$.")
    yield _each_layer(reason, "forward", "L^f_{#}", {m: net.forward(m) for m in net.layers}, links)
    reason = _("$L^b_m$ holds the layers that layer $m$ feeds without a delay line.")
    direct = [link for link in links if link not in delayed]
    yield _each_layer(reason, "backward", "L^b_{#}", {m: net.backward(m) for m in net.layers}, direct)
    reason = _("These output layers feed each input layer through a delay line. Empty sets are left out.")
    sources = {m: net.delayed_sources(m) for m in x if net.delayed_sources(m)}
    yield _each_layer(reason, "delayed_sources", "E^U_{LW}(#)", sources, delayed)
    reason = _("Each output layer feeds these input layers through a delay line. Empty sets are left out.")
    ends = {m: net.delayed_ends(m) for m in u if net.delayed_ends(m)}
    yield _each_layer(reason, "delayed_ends", "E^X_{LW}(#)", ends, delayed)
    yield order_line(net)
    yield _dimensions_line(net, sizes)


def response_lines(net: Architecture) -> Iterator[Line]:
    """Eqs. (14.1) and (14.2) for each layer."""
    yield order_line(net)
    rule = "𝐚^m(t) = 𝐟^m(\\sum_{l,d}𝐈𝐖^{m,l}(d)𝐩^l(t−d) + \\sum_{l,d}𝐋𝐖^{m,l}(d)𝐚^l(t−d) + 𝐛^m)"
    for m in net.order() or net.layers:
        weights = weights_into(net, m)
        terms = [weight_matrix(*weight) + source_signal(*weight) for weight in weights]
        total = " + ".join([*terms, f"𝐛^{{{m}}}"])
        reason = _("Layer {m} adds its bias and one term for each delay of each connection.").format(m=m)
        lit = [connection for connection, _delay in weights]
        yield Line(reason, [(signal("𝐚", m), f"𝐟^{{{m}}}({total})")], {}, [m], lit, rule)


def first_output_lines(net: Architecture, sizes: Sizes, weight: float, p: float, before: float) -> Iterator[Line]:
    """a(1) of tansig layers with equal weights and no bias. All neurons of a layer then have the same output."""
    if not (order := net.order(self_loops=False)):
        raise CannotCompute(_("A loop through several layers has no delay, so no layer of it can be computed first."))
    outputs: dict[int, float] = {}
    for m in order:
        drive, loop, terms = 0.0, 0.0, []
        for connection, delay in weights_into(net, m):
            size = (sizes.inputs if connection.from_input else sizes.layers)[connection.source]
            count = size if isinstance(size, int) else 1
            factors = f"{par(weight)}·" if count == 1 else f"{count}·{par(weight)}·"
            if connection == Connection(m, m) and not delay:
                loop = count * weight
                terms.append(f"{factors}a^{{{m}}}(1)")
                continue
            if connection.from_input:
                value = 0.0 if delay else p
            elif delay:
                value = before
            else:
                value = outputs[connection.source]
            drive += count * weight * value
            terms.append(factors + par(value))
        solutions = fixed_points(drive, loop, "tansig").tolist()
        if len(solutions) > 1:
            several = _("Layer {m} feeds itself without a delay, and its equation has several solutions: {values}.")
            raise CannotCompute(several.format(m=m, values=", ".join(map(num, solutions))))
        outputs[m] = solutions[0] if loop else math.tanh(drive)
        if loop:
            reason = _("The output of layer {m} is on both sides. It can only be found by trying values.")
        else:
            reason = _("All neurons of layer {m} have this output.")
        left = f"a^{{{m}}}(1) = tansig({' + '.join(terms) or 0})"
        yield Line(reason.format(m=m), [(left, num(outputs[m]))], {"a": [[m, outputs[m]]]}, [m])
