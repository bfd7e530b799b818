"""Predict and reveal: what the working says while Ask hides the steps to come, and whether a guess is right."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from nndgui.language import _
from nndgui.language.full_width import narrowed

from .demo import Verdict
from .exact_answers import exact_entries, guessed_entries
from .notation import Featured, answers, spoken, unanswered
from .numbers import parse_number
from .run import Moment, verdict

_NUMBER = re.compile(r"[−-]? ?(?:(?:\d+\.?\d*×)?10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|\d+\.?\d*)", re.ASCII)
_COLOR = re.compile(r"\\color\{[^}]*\}")
CLOSE_ENOUGH = 0.005
"""A guess may be off by this share of the answer, which allows for rounding to three digits."""


def headline_of(at: Moment[Any]) -> Verdict | None:
    """The sentence above the picture. While Ask is on it knows of no later step, and gives no result away."""
    if not at.asking:
        return verdict(at)
    if not at.demo.has_steps():
        return Verdict(_("Work out each “?” in the calculation.")) if open_questions(at) else verdict(at)
    return verdict(at.without_future())


def asked_lines(at: Moment[Any]) -> Sequence[str]:
    """The working that the class is asked to complete: that of the next step. After the last step there is none."""
    if not at.demo.has_steps():
        return at.demo.working(at)
    following = at.next_moment()
    return at.demo.working(following) if following else ()


def _step_working(at: Moment[Any], solved: Collection[str] = ()) -> Sequence[str]:
    """While Ask is on it is that of the next step, with a question mark for each result that is not `solved`."""
    asked = asked_lines(at) if at.asking else ()
    if not asked:
        return at.demo.working(at)
    return [type(line)(unanswered(line, solved)) for line in asked]


def _revealed(at: Moment[Any]) -> list[list[str]]:
    """While Ask is on, the equations that answer the question before. Each is one line or two."""
    if not (at.asking and at.k and (asked := asked_lines(at))):
        return []
    repeated = {spoken(line) for line in asked if not answers(line)}
    lines = at.demo.working(at.without_future())
    equations = []
    for before, line in pairwise(["", *lines]):
        if answers(line) and spoken(line) not in repeated:
            goes_on = line.lstrip("$ ").startswith("=") and not answers(before)
            equations.append([before, line] if goes_on else [line])
    return equations


def working(at: Moment[Any], solved: Collection[str] = ()) -> Sequence[str]:
    """The lines on screen. While Ask is on, they answer the question before and then ask the next."""
    if revealed := _revealed(at):
        return [*chain(*revealed), "# " + _("Next, step {k}").format(k=at.k + 1), *_step_working(at, solved)]
    return _step_working(at, solved)


def equation(at: Moment[Any]) -> list[str]:
    """The part of the working that a presenter shows: the featured lines, or else the first with mathematics."""
    lines = _step_working(at)
    featured: list[str] = [line for line in lines if isinstance(line, Featured)]
    shown = featured or [line for line in lines if "$" in line and not line.startswith("# ")][:1]
    answered = [one for one in _revealed(at) if isinstance(one[-1], Featured)]
    return [*chain(*answered[-1:]), *shown]


def open_questions(at: Moment[Any], solved: Collection[str] = ()) -> list[str]:
    """The results that are hidden, as markup, in the order of the working."""
    return [text for line in asked_lines(at) for text in answers(line) if text not in solved]


def numbers_in(markup: str) -> list[float]:
    """The numbers of a result as they are shown, row by row."""
    found = _NUMBER.findall(_COLOR.sub("", markup))
    return [parse_number(re.sub(r"^(\W*)(?=10[^\d.]|10[⁰¹²³⁴⁵⁶⁷⁸⁹])", r"\g<1>1×", text)) for text in found]


def typed_numbers(guess: str) -> list[float]:
    """A number, or a vector or matrix as `[1, -2]`, `1 -2` or `1,5; 2`. Anything else is a ValueError."""
    words = re.split(r"[\s;]+|,(?=\s|[−+-])|(?<=[\])]),", narrowed(guess))
    parts = [word.strip("[](){}ᵀ'") for word in words]
    return [parse_number(part) for part in parts if part]


def is_right(guess: str, result: str) -> bool:
    """Whether a typed guess agrees with a hidden result. `1,2` is tried as one number and as two."""
    if exact := exact_entries(_COLOR.sub("", result)):
        readings = (entries for entries in guessed_entries(guess) if len(entries) == len(exact))
        return any(all(map(_is_close, np.ravel(entries), np.ravel(exact))) for entries in readings)
    wanted = numbers_in(result)
    if not wanted:
        return guess.strip().casefold() == result.strip().casefold()
    for reading in (guess, guess.replace(",", " ")):
        try:
            typed = typed_numbers(reading)
        except ValueError:
            continue
        if len(typed) == len(wanted) and all(map(_is_close, typed, wanted)):
            return True
    return False


def _is_close(typed: float, wanted: float) -> bool:
    exact = wanted.is_integer() and abs(wanted) < 1000
    return abs(typed - wanted) <= (1e-9 if exact else CLOSE_ENOUGH * abs(wanted))
