"""Compares a guess with a result that is written with fractions, roots or symbols, by the values of both."""

from __future__ import annotations

import re
from functools import cache

import numpy as np

from nndgui.engine.algebra.formula import Formula
from nndgui.engine.arrays import Array

_SYMBOLS = ("t", "j", "l", "a", *(f"{letter}{index}" for letter in "auvy" for index in range(1, 10)))
_PLAIN = str.maketrans({"𝐮": "u", "𝐯": "v", "𝐲": "y", "λ": "l", "{": "(", "}": ")"})
_MOST_ENTRIES = 256


@cache
def _points() -> Array:
    """Two formulas that agree at these values of the symbols count as equal."""
    return np.random.default_rng(0).uniform(0.2, 0.9, (3, len(_SYMBOLS)))


def _values(text: str) -> Array:
    text = re.sub(r"√\s*([\d.]+)", r"√(\1)", text).replace("√", " sqrt")
    text = re.sub(r"(?<![\w.^/])(\d+/\d+)(?=\s*[^\W\d])", r"(\1)", text)  # 3/2 t is three halves of t
    return np.broadcast_to(Formula(text, _SYMBOLS)(_points()), len(_points()))


def exact_entries(markup: str) -> list[Array] | None:
    """The values of each entry of a result, row by row. It is None for plain numbers and for words."""
    text = re.sub(r"\\mat\{(.*)\}", r"\1", markup.strip("$ "))
    text = re.sub(r"\\sqrt\{([^{}]*)\}", r" sqrt(\1)", text)
    text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text).translate(_PLAIN)
    if not re.search("[a-z/]", text):
        return None
    try:
        return [_values(entry) for entry in re.split("[;&,]", text)]
    except ValueError:
        return None


def guessed_entries(guess: str) -> list[list[Array]]:
    """Each way to read a guess as entries: with semicolons between them, with commas too, and with spaces too."""
    text = re.sub(r"[\[\]'ᵀ]", " ", guess.replace("lambda", "λ").translate(_PLAIN))
    readings = []
    for separator in (";", "[;,]", r"[;,\s]"):
        entries = [entry for entry in re.split(separator, text) if entry.strip()]
        try:
            readings.append([_values(entry) for entry in entries[: _MOST_ENTRIES + 1]])
        except ValueError:
            continue
    return readings
