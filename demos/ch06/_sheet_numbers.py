"""How the worksheet writes numbers: as fractions and simple roots where they are exact, and with j if complex."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from nndgui.demo import frac, num, sup
from nndgui.engine.algebra.elimination import as_fraction

LARGEST_ROOT = 200
ROUND_DENOMINATOR = 16
"""Above this, a number that ends within a few decimals is written with them: 0.35, and not 7/20."""
LONGEST_NUMERATOR = 100_000
TINY = 1e-12
"""`num` takes smaller numbers for rounding noise. Here a zero is exact, and a tiny determinant is not zero."""


def _quotient(top: Any, bottom: int) -> str:
    return str(top) if bottom == 1 else frac(top, bottom)


@lru_cache(maxsize=4096)
def _positive(value: float) -> str:
    if (ratio := as_fraction(value)) and ratio.numerator < LONGEST_NUMERATOR:
        is_decimal = ratio.denominator > ROUND_DENOMINATOR and 1000 % ratio.denominator == 0
        return num(value, digits=7) if is_decimal else _quotient(ratio.numerator, ratio.denominator)
    if ratio and ratio.denominator == 1:
        return str(ratio)
    if (square := as_fraction(value * value)) and square.numerator < LONGEST_NUMERATOR:
        whole = square.numerator * square.denominator
        outside = next(k for k in range(math.isqrt(whole), 0, -1) if whole % (k * k) == 0)
        inside, shared = whole // outside**2, math.gcd(outside, square.denominator)
        if 1 < inside <= LARGEST_ROOT:
            factor = "" if outside == shared else outside // shared
            return _quotient(f"{factor}\\sqrt{{{inside}}}", square.denominator // shared)
    if 0 < value < TINY:
        mantissa, power = f"{value:.2e}".split("e")
        return f"{num(float(mantissa))}×10{sup(int(power))}"
    return num(value)


def exact(value: complex) -> str:
    if value.imag:
        return combination([(value.real, ""), (value.imag, "j")])
    size = _positive(abs(float(value.real)))
    return "−" + size if value.real < 0 and size != "0" else size


def factor(value: complex) -> str:
    """A number that something is multiplied by: in brackets if it has a sign or is a sum."""
    text = exact(value)
    return f"({text})" if text.startswith("−") or " " in text or "×" in text else text


def slashed(text: str) -> str:
    """Numbers with their fractions on one line."""
    return re.sub(r"\\frac\{((?:[^{}]|\{\d+\})*)\}\{(\d+)\}", r"\1/\2", text)


def over(top: str, bottom: str) -> str:
    """A fraction with only one bar."""
    return frac(slashed(top), slashed(bottom))


def combination(pairs: Iterable[tuple[complex, str]]) -> str:
    """A sum of (coefficient, symbol) as one would write it."""
    text = ""
    for value, symbol in pairs:
        negative = (value.real or value.imag) < 0
        size = factor(-value if negative else value)
        if size != "0":
            gap = " " if symbol[:3] in ("sin", "cos") else ""
            text += " − " if negative else " + "
            text += symbol if size == "1" and symbol else size + gap + symbol
    if not text:
        return "0"
    return "−" + text[3:] if text.startswith(" −") else text[3:]


def grid(cells: Iterable[Iterable[str]]) -> str:
    return "\\mat{" + ";".join("&".join(row) for row in cells) + "}"


def matrix(values: Any) -> str:
    """A matrix, or a vector as a column."""
    rows = np.reshape(values, (len(values), -1)).tolist()
    return grid([exact(entry) if entry.imag else slashed(exact(entry)) for entry in row] for row in rows)
