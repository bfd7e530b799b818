"""A pin is named by the values in which it differs from the other pins and from the screen."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from nndgui.language import _

from .demo import Demo
from .notation import num, spoken, tup
from .parameters import Choice, Parameter, plain

MOST_NAMED = 3
LONGEST_VECTOR = 3
LONGEST_TEXT = 24


def _brief(value: Any) -> Any:
    """A small value as it is, and a checksum in place of a large array. Tables are not looked at."""
    if isinstance(value, np.ndarray):
        is_small = value.ndim == 1 and len(value) <= LONGEST_VECTOR
        return plain(value) if is_small else {"checksum": zlib.crc32(value.tobytes())}
    return value if isinstance(value, bool | int | float | str) else None


def brief_values(demo: Demo[Any]) -> dict[str, Any]:
    """What a pin keeps of the values that it was made at."""
    return {name: _brief(value) for name, value in demo.values.items() if demo.parameters[name].place != "stage"}


def _said(parameter: Parameter[Any], value: Any) -> str:
    label = parameter.label.strip() or parameter.name
    last_word = label.split()[-1]
    name = last_word if len(last_word) <= 2 else label
    if isinstance(value, bool):
        return (_("{name} on") if value else _("{name} off")).format(name=name)
    if isinstance(parameter, Choice) and isinstance(value, str) and value in parameter.options:
        return spoken(parameter.options[value])
    if isinstance(value, int | float):
        return f"{name} = {num(value, digits=3)}"
    if isinstance(value, list) and all(isinstance(number, int | float) for number in value):
        return f"{name} = {tup(value, digits=3)}"
    if isinstance(value, str) and len(value) <= LONGEST_TEXT:
        return f"{name} = {value}"
    return _("other {name}").format(name=label)


def pin_names(pins: Sequence[dict[str, Any]], demo: Demo[Any]) -> list[str]:
    """The name of each pin, as plain text. A pin that has no values, such as a renamed one, goes by its label."""
    now = brief_values(demo)
    valued = [pin["values"] for pin in pins if "values" in pin]
    differing = [name for name in now if any(values.get(name) != now[name] for values in valued)]
    telling = differing or [name for name in now if now[name] is not None and not isinstance(now[name], dict)][:1]

    def name_of(pin: dict[str, Any]) -> str:
        if "values" not in pin or not telling:
            return pin["label"] or _("pinned")
        parts = [_said(demo.parameters[name], pin["values"].get(name)) for name in telling[:MOST_NAMED]]
        return ", ".join(parts) + ("…" if len(telling) > MOST_NAMED else "")

    return [name_of(pin) for pin in pins]
