"""Patterns for the Hopfield memory: letters of 8×8 pixels, or rows of ±1."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Numbers, _
from nndgui.model.numbers import quoted

LETTERS = {
    "T": "FFFF181818181818",
    "H": "C3C3C3FFFFC3C3C3",
    "X": "C3E77E3C3C7EE7C3",
    "C": "3F7FE0C0C0E07F3F",
    "E": "FFFFC0FCFCC0FFFF",
    "F": "FFFFC0FCFCC0C0C0",
    "L": "C0C0C0C0C0C0FFFF",
}
"""A byte for each row, with the highest bit on the left."""
MOST = 256
MOST_PATTERNS = 64
_ROWS = Numbers([[1, 1]], "", -1, 1, shape=[(1, MOST_PATTERNS), (2, MOST)], among=(-1, 1), whole=True)


def read_patterns(value: Any) -> Any:
    if not isinstance(value, str):
        return _ROWS.clean(value).tolist()
    letters = value.strip().upper()
    if not 1 <= len(letters) <= MOST_PATTERNS or set(letters) - set(LETTERS):
        message = _("{value} must be 1 to {most} of the letters {letters}, or rows of 1 and -1")
        raise ValueError(message.format(value=quoted(value), most=MOST_PATTERNS, letters="".join(LETTERS)))
    return letters


def pattern_rows(patterns: Any) -> Array:
    if not isinstance(patterns, str):
        return np.array(patterns, dtype=float)
    packed = np.frombuffer(bytes.fromhex("".join(LETTERS[letter] for letter in patterns)), np.uint8)
    return 2.0 * np.unpackbits(packed).reshape(-1, 64) - 1
