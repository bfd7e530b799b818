"""A slide's question for homework: its text, the results that it asks for, and the parameters that vary."""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from nndgui.language import _

from .demo import Demo
from .numbers import nearest, quoted
from .parameters import LARGEST, Scalar

MOST_VARIED = 200
"""Numbers in one question, counting each element of a vector or matrix."""


class Grid(NamedTuple):
    """The round numbers that one element may take."""

    lowest: float
    highest: float
    spacing: float

    @property
    def size(self) -> int:
        lowest, highest, spacing = (Decimal(str(number)) for number in self)
        return int((highest - lowest) / spacing) + 1

    def value(self, index: int) -> float:
        """Decimal arithmetic keeps 0.1 + 2·0.1 at 0.3."""
        return float(Decimal(str(self.lowest)) + index * Decimal(str(self.spacing)))


class Question(NamedTuple):
    text: str
    ask: tuple[str, ...]
    vary: Mapping[str, Grid]

    def record(self) -> dict[str, Any]:
        """As a file holds it."""
        return {"text": self.text, "ask": list(self.ask), "vary": {name: list(one) for name, one in self.vary.items()}}


def size_of(value: Any) -> int:
    """How many numbers a numeric parameter's value has."""
    return int(getattr(value, "size", 1))


def read_question(record: Any, demo: Demo[Any]) -> Question:
    """The question in a slide's record, or a ValueError that names what is wrong with it."""
    if not isinstance(record, dict):
        raise ValueError(_("“question” must be an object with “text”, “ask” and “vary”"))
    text, ask, vary = record.get("text", ""), record.get("ask"), record.get("vary") or {}
    if not isinstance(text, str):
        raise ValueError(_("the question's “text” must be text"))
    if not (isinstance(ask, list) and ask and all(isinstance(name, str) for name in ask)):
        raise ValueError(_("the question's “ask” must list the names of one or more results"))
    if not isinstance(vary, dict):
        raise ValueError(_("the question's “vary” must be an object that names parameters"))
    grids = {name: _grid(name, numbers, demo) for name, numbers in vary.items()}
    if sum(size_of(demo.values[name]) for name in grids) > MOST_VARIED:
        raise ValueError(_("a question can vary at most {most} numbers").format(most=MOST_VARIED))
    return Question(text, tuple(dict.fromkeys(ask)), grids)


def _grid(name: str, numbers: Any, demo: Demo[Any]) -> Grid:
    if name not in demo.parameters:
        message = _("the question varies {name}, which is not a parameter; {nearest}")
        raise ValueError(message.format(name=quoted(name), nearest=nearest(name, demo.parameters)))
    if not isinstance(demo.parameters[name], Scalar):
        raise ValueError(_("the question cannot vary {name}, which holds no numbers").format(name=name))
    is_triple = isinstance(numbers, list) and len(numbers) == 3
    if not (is_triple and all(type(number) in (int, float) and abs(number) <= LARGEST for number in numbers)):
        raise ValueError(_("to vary {name}, give three numbers: [lowest, highest, spacing]").format(name=name))
    grid = Grid(*numbers)
    if grid.lowest > grid.highest:
        raise ValueError(_("the lowest value of {name} is above its highest").format(name=name))
    if grid.spacing <= 0 or not math.isfinite((grid.highest - grid.lowest) / grid.spacing):
        raise ValueError(_("the spacing of {name} must be above 0").format(name=name))
    return grid
