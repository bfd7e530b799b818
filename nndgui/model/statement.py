"""A demo's values and results in words and symbols, for paper."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from nndgui.language import _

from .demo import Adjust
from .needs import blocked
from .notation import literal, mat, num
from .parameters import Menu, Parameter, plain, same, starts_folded
from .run import Moment, Results

GIVEN_DIGITS = 10
MOST_IN_A_ROW = 12
MOST_NUMBERS = 400
"""A larger array or table is described by its size."""


def written(value: Any, digits: int = GIVEN_DIGITS) -> str:
    """Any plain value as markup. A long one is a list that wraps."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if value is None:
        return _("none")
    if isinstance(value, int | float):
        return f"${num(value, digits)}$"
    if isinstance(value, dict):
        return "; ".join(f"{literal(key)}: {written(item, digits)}" for key, item in value.items())
    if not isinstance(value, list):
        return literal(value)
    cells = np.array(value, dtype=object)
    if cells.size > MOST_NUMBERS:
        return _("a table of {size} values").format(size=" × ".join(map(str, cells.shape)))
    numeric = all(type(cell) in (int, float) for cell in cells.flat)
    if numeric and 0 < cells.ndim <= 2 and max(cells.shape) <= MOST_IN_A_ROW and cells.size:
        return f"${mat(cells.astype(float), digits=digits, most=MOST_IN_A_ROW)}$"
    return "[" + ", ".join(written(item, digits) for item in value) + "]"


def _shown(parameter: Parameter[Any], value: Any) -> str:
    if isinstance(parameter, Menu):
        chosen = value if isinstance(value, tuple) else (value,)
        return ", ".join(parameter.options[key] for key in chosen) or _("none")
    return written(plain(value))


def _read_by(at: Moment[Any]) -> set[str]:
    """The parameters on which the run and its results depend."""
    watched = at.demo.watched()
    Results(Moment(at.run, at.k, demo=watched)).plain()
    return at.run.demo.reads | watched.reads


def stated(at: Moment[Any], always: Collection[str] = ()) -> list[str]:
    """A line for each value that a reader needs in order to repeat the calculation, and for those named `always`.

    Left out are the values that change no result, empty lists, and fine settings that are at their defaults.
    """
    demo = at.demo
    idle = blocked(demo).keys() | (demo.parameters.keys() - _read_by(at))
    adjusted = demo.adjustments()
    lines = []
    for name, parameter in demo.parameters.items():
        value = demo.values[name]
        is_data = isinstance(value, np.ndarray)
        is_fine = parameter.place == "stage" or starts_folded(parameter.group)
        is_plain = is_fine and not is_data and same(value, parameter.default)
        is_unused = name in idle or not adjusted.get(name, Adjust()).visible or plain(value) in (None, [], "")
        if name in always or not (is_plain or is_unused):
            lines.append(_("{name}: {value}").format(name=parameter.markup, value=_shown(parameter, value)))
    return lines
