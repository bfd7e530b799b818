"""The connections of a dynamic network as a line of text, such as `p→1; 1→2; 2→1 (1-3)`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nndgui.demo import _
from nndgui.model.numbers import quoted

MOST_LAYERS, MOST_INPUTS, MOST_CONNECTIONS, LONGEST_DELAY, LONGEST_TEXT = 12, 3, 30, 9, 1000
_BETWEEN_CONNECTIONS = re.compile(r"[;,\n](?![^()]*\))")
_CONNECTION = re.compile(r"(?:(p)(\d?)|a?(\d+)) *(?:→|-?>) *a?(\d+) *(?:\(([^()]*)\))?", re.ASCII)
_RANGE = r" *(?:[-–−:]|\.\.) *"
_DELAYS = re.compile(r"(\d+)(?::(\d+))?", re.ASCII)


class Connection(NamedTuple):
    source: int
    to: int
    from_input: bool = False


Connections = Mapping[Connection, Sequence[int]]
"""The delays of each connection."""


def _read_delays(text: str) -> set[int]:
    delays: set[int] = set()
    for word in re.findall(r"[^ ,;]+", re.sub(_RANGE, ":", text)):
        found = _DELAYS.fullmatch(word)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
        if not first <= last <= LONGEST_DELAY:
            message = _("{text} must be delays from 0 to {most}, such as (1) or (0-2)")
            raise ValueError(message.format(text=quoted(text), most=LONGEST_DELAY))
        delays.update(range(first, last + 1))
    return delays or {0}


def _read_connection(text: str) -> tuple[Connection, set[int]]:
    if not (found := _CONNECTION.fullmatch(text)):
        raise ValueError(_("{text} is not a connection such as p>1, 1>2 or 2>1 (1-3)").format(text=quoted(text)))
    letter, input_number, layer, to, delays = found.groups()
    connection = Connection(int(layer or input_number or 1), int(to), bool(letter))
    most_sources = MOST_INPUTS if letter else MOST_LAYERS
    if not (1 <= connection.source <= most_sources and 1 <= connection.to <= MOST_LAYERS):
        message = _("in {text}, layers must be 1 to {layers}, and inputs p1 to p{inputs}")
        raise ValueError(message.format(text=quoted(text), layers=MOST_LAYERS, inputs=MOST_INPUTS))
    return connection, _read_delays(delays or "")


def read_connections(text: str) -> Connections:
    """A connection that is typed twice has the delays of both."""
    if len(text) > LONGEST_TEXT:
        raise ValueError(_("must have at most {most} characters").format(most=LONGEST_TEXT))
    connections: dict[Connection, list[int]] = {}
    parts = _BETWEEN_CONNECTIONS.split(unicodedata.normalize("NFKC", text).lower())
    for part in filter(None, map(str.strip, parts)):
        connection, delays = _read_connection(part)
        connections[connection] = sorted(delays.union(connections.get(connection, ())))
    if not any(connection.from_input for connection in connections):
        raise ValueError(_("must include a connection from an input, such as p>1"))
    if len(connections) > MOST_CONNECTIONS:
        raise ValueError(_("must have at most {most} connections").format(most=MOST_CONNECTIONS))
    return connections


def is_unbroken(delays: Sequence[int]) -> bool:
    return delays[-1] - delays[0] == len(delays) - 1


def written(connections: Connections) -> str:
    parts = []
    for connection, delays in connections.items():
        arrow = f"{'p' if connection.from_input else ''}{connection.source}>{connection.to}"
        is_range = len(delays) > 1 and is_unbroken(delays)
        listed = f"{delays[0]}-{delays[-1]}" if is_range else ", ".join(map(str, delays))
        parts.append(f"{arrow} ({listed})" if any(delays) else arrow)
    return "; ".join(parts)
