"""The book's solved problems and exercises, as settings of the demos. They are data, in `resources/problems/`."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from nndgui.folders import RESOURCES
from nndgui.language import _

from .changes import ASK, PROBLEM, STEP, Changes, DisplayState
from .numbers import quoted
from .registry import Card, find

_NUMBER = re.compile(r"(?:(?:problem|exercise)\s*)?([pe])\s*(\d{1,2})[.,](\d{1,3})[\s.,:]*\(?([a-z]*)\)?(?:, [a-z]+)*")


class Problem(NamedTuple):
    number: str
    """Such as E9.4."""
    demo: str
    """For a proof, the nearest demo."""
    read: str = ""
    """What to read off, in our own words."""
    part: str | None = None
    parameters: Mapping[str, Any] = {}
    display: Mapping[str, Any] = {}
    proof: bool = False

    @property
    def name(self) -> str:
        return f"{self.number} {self.part}" if self.part else self.number

    @property
    def card(self) -> Card:
        return find(self.demo)

    @property
    def sentence(self) -> str:
        """What stands above the picture, as markup."""
        if self.proof:
            text = _("{problem} is a proof or derivation, with no numbers to work. The nearest demo is {title} ({id}).")
            return text.format(problem=self.name, title=self.card.title, id=self.demo)
        return _("{problem}: {task}").format(problem=self.name, task=_(self.read))

    def setting(self) -> Changes:
        """Its numbers, and the figures and zoom that suit them."""
        display: Changes = {DisplayState(name, None): value for name, value in self.display.items()}
        return {**self.parameters, **display, PROBLEM: self.name}

    def opening(self) -> Changes:
        """Its setting as a student meets it: at the start, with all results hidden."""
        return self.setting() if self.proof else {**self.setting(), STEP: 0, ASK: True}


@cache
def _of_chapter(chapter: int) -> list[Problem]:
    file = RESOURCES / "problems" / f"ch{chapter:02}.json"
    records = json.loads(file.read_bytes()) if file.exists() else []
    return [Problem(record.pop("problem"), **record) for record in records]


@cache
def problems() -> list[Problem]:
    """Every part of every problem, in the book's order."""
    files = sorted((RESOURCES / "problems").glob("ch*.json"))
    return [problem for file in files for problem in _of_chapter(int(file.stem[2:]))]


def problems_of(card: Card) -> list[Problem]:
    return [problem for problem in problems() if problem.demo == card.id and not problem.proof]


def _spelled(text: object) -> re.Match[str] | None:
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", str(text)).strip().lower())


def names_a_problem(text: object) -> bool:
    return _spelled(text) is not None


def parts_of(text: object) -> list[Problem]:
    """The parts of the problem that is typed as `E9.4` or `e9.4 (ii)`. One entry may stand for “i, ii”."""
    if not (spelled := _spelled(text)):
        return []
    kind, chapter, number, part = spelled.groups()
    parts = [one for one in _of_chapter(int(chapter)) if one.number == f"{kind.upper()}{int(chapter)}.{int(number)}"]
    return [one for one in parts if one.part is None or part in one.part.split(", ")] if part else parts


def find_problem(text: object) -> Problem:
    """The first part that `text` names, or a ValueError."""
    if parts := parts_of(text):
        return parts[0]
    spelled = _spelled(text)
    if spelled and (whole := parts_of("{}{}.{}".format(*spelled.groups()))):
        message = _("{problem} has no part {part}; it has {parts}")
        known = "; ".join(str(one.part) for one in whole)
        raise ValueError(message.format(problem=whole[0].number, part=quoted(spelled[4]), parts=known))
    raise ValueError(_("chapters 2 to 21 have no problem {problem}").format(problem=quoted(text)))
