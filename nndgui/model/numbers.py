"""Numbers as people type them and as they want to read them, the same in every locale."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import Any

from nndgui.language import _
from nndgui.language.full_width import narrowed

_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "’": "'", "\u00a0": " ", "\u202f": " ", "\u2009": " "})
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?", re.ASCII)
_POWER = re.compile(r"\s*[×·*]\s*10(\^[+-]?\d+|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)$")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTS = str.maketrans("-0123456789", "₋₀₁₂₃₄₅₆₇₈₉")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", "^")


def quoted(value: Any) -> str:
    """A user's value, short enough for a one-line message."""
    text = " ".join(str(value).split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def nearest(name: Any, names: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest right one."""
    by_lower_case = {known.lower(): known for known in names}
    found = get_close_matches(str(name)[:100].lower(), by_lower_case, n=1, cutoff=0)
    if not found:
        return _("there are none")
    return _("the nearest is “{name}”").format(name=by_lower_case[found[0]])


def parse_number(text: str, *, whole: bool = False) -> float:
    """Read `0.02`, `0,02`, `2e-2`, `−3`, `1/3` or `1 000,5`. What could mean two numbers, such as `1,000`, is refused.

    A lone point is always the decimal point, as in everything we show, except where a `whole` number is wanted.
    """
    typed = _POWER.sub(lambda m: "e" + m[1].translate(_LOWERED), narrowed(text).translate(_SIGNS).strip().lower())
    typed = re.sub(r"^([+-]) +", r"\1", typed)
    if not typed:
        raise ValueError(_("type a number"))
    if typed.count("/") == 1:
        top, bottom = (parse_number(part) for part in typed.split("/"))
        if not bottom:
            raise ValueError(_("{text} divides by zero").format(text=quoted(text)))
        return top / bottom
    grouped, plain = _GROUPED.fullmatch(typed), _PLAIN.fullmatch(typed)
    if grouped and plain and (whole or grouped[2] == ","):
        small, large = float(typed.replace(",", ".")), typed.replace(grouped[2], "")
        raise ValueError(
            _("{text} could be {small:g} or {large}; type one of those").format(
                text=quoted(text), small=small, large=large
            )
        )
    if plain:
        value = float(typed.replace(",", "."))
    elif grouped:
        value = float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    else:
        raise ValueError(_("{text} is not a number").format(text=quoted(text)))
    if not math.isfinite(value):
        raise ValueError(_("{text} is too large").format(text=quoted(text)))
    return value


def typed(value: float, digits: int = 6) -> str:
    """A number as a field shows it; `parse_number` reads it back."""
    text = f"{value:.0f}" if abs(value) < 1e7 and float(value).is_integer() else f"{value:.{digits}g}"
    if "e" in text:
        mantissa, power = text.split("e")
        return f"{mantissa}e{int(power)}"
    return "0" if text == "-0" else text


def num(value: Any, digits: int = 4) -> str:
    """A number for reading: `digits` significant digits, a true minus sign, powers of ten, and never −0."""
    if value is None:
        return "–"
    value = float(value)
    size = abs(value)
    if size < 1e-13:  # rounding noise
        return "0"
    if not math.isfinite(size):
        return "undefined" if math.isnan(size) else "∞" if value > 0 else "−∞"
    if 1e-4 <= size < 1e6:
        text = f"{size:.0f}" if size >= 10 ** (digits - 1) else f"{size:.{digits}g}"
    else:
        mantissa, power = f"{size:.{min(digits, 3) - 1}e}".split("e")
        mantissa = mantissa.rstrip("0").rstrip(".")
        text = ("" if mantissa == "1" else mantissa + "×") + "10" + sup(int(power))
    return "−" + text if value < 0 else text


def fraction(value: float, digits: int = 4) -> str:
    """`0.6667 = 2/3` where a denominator up to 12 is exact, and otherwise the same as `num`."""
    exact = Fraction(value).limit_denominator(12) if math.isfinite(value) else Fraction(0)
    if exact.denominator == 1 or abs(exact - value) > 1e-9:
        return num(value, digits)
    return f"{num(value, digits)} = {exact}".replace("-", "−")


@lru_cache(256, typed=True)
def sup(index: int) -> str:
    return str(index).translate(SUPERSCRIPTS)


@lru_cache(256, typed=True)
def sub(*indices: int) -> str:
    """Subscript digits: `"w" + sub(1, 2)` is w₁,₂."""
    return ",".join(str(index).translate(SUBSCRIPTS) for index in indices)
