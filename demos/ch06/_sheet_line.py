"""A line of the worksheet, which is one step of its timeline."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from nndgui.demo import Array, answer


class Line(NamedTuple):
    reason: str
    """A sentence that says what is done. It does not tell the result."""
    rule: str
    """The mathematics before the last `sign`: the rule, and then the numbers put in."""
    result: str
    found: Mapping[str, Any] = {}
    """The named results that are known from this line on."""
    drawn: Mapping[str, Array] = {}
    """The vectors that the picture gains, by their symbols."""
    remark: str = ""
    """A sentence about what the result means."""
    sign: str = "="

    @property
    def equation(self) -> str:
        return f"${self.rule} {self.sign} {answer(self.result)}$"


Lines = Iterator[Line]
