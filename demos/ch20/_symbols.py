"""Typed formulas as sums of products, so that dV/dt can be written out and factored as by hand.

A factor is its own markup: a variable, or something that is not multiplied out, such as sin(a₂).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby
from operator import and_
from typing import NamedTuple

from nndgui.demo import sup, terms
from nndgui.engine.algebra.elimination import as_fraction
from nndgui.engine.algebra.formula import Formula

Product = tuple[str, ...]
"""Factors in sorted order. A power repeats its factor."""
Sum = dict[Product, Fraction]
"""The coefficient of each product. None is 0."""

ONE: Sum = {(): Fraction(1)}
MOST_TERMS = 40
HIGHEST_DEGREE = 24
LONGEST_FACTOR = 120
LARGEST_COEFFICIENT = 10**15


class TooLong(ArithmeticError):
    """The formula would be too long to read."""


def _collected(parts: Iterable[tuple[Product, Fraction]]) -> Sum:
    total: Sum = {}
    for product, coefficient in parts:
        total[product] = total.get(product, 0) + coefficient
    total = {product: coefficient for product, coefficient in total.items() if coefficient}
    is_large = any(len(product) > HIGHEST_DEGREE or abs(c) > LARGEST_COEFFICIENT for product, c in total.items())
    if is_large or len(total) > MOST_TERMS:
        raise TooLong
    return total


def _add(*sums: Sum) -> Sum:
    return _collected(part for one in sums for part in one.items())


def _multiply(f: Sum, g: Sum) -> Sum:
    return _collected((tuple(sorted(p + q)), c * d) for p, c in f.items() for q, d in g.items())


def _number(value: float) -> Sum:
    if not abs(value) <= LARGEST_COEFFICIENT:
        raise TooLong
    return _collected([((), as_fraction(value) or Fraction(str(value)))])


def _factor(markup: str) -> Sum:
    if len(markup) > LONGEST_FACTOR:
        raise TooLong
    return {(markup,): Fraction(1)}


def _power(base: Sum, exponent: Sum) -> Sum:
    times = exponent.get((), 0)
    if exponent.keys() == ONE.keys() and times in range(HIGHEST_DEGREE + 1):
        return reduce(_multiply, [base] * int(times), ONE)
    return _factor(f"({_written(base)})^{{{_written(exponent)}}}")


def _apply(operation: str, operands: list[Sum]) -> Sum:
    match operation, operands:
        case "+", [f, g]:
            return _add(f, g)
        case "-", [f, g]:
            return _add(f, _multiply(_number(-1), g))
        case "*", [f, g]:
            return _multiply(f, g)
        case "/", [f, g] if g.keys() == ONE.keys():
            return _multiply(f, {(): 1 / g[()]})
        case "/", [f, g]:
            return _quotient(f, g) or _multiply(f, _power(g, _number(-1)))
        case "^", [f, g]:
            return _power(f, g)
    return _factor(f"\u200a{operation}({_written(operands[0])})")


def _highest_first(f: Sum) -> list[Product]:
    return sorted(f, key=lambda product: (-len(product), product))


def _quotient(f: Sum, divisor: Sum) -> Sum | None:
    """Long division, or None if it leaves a remainder."""
    if not divisor:
        return None
    quotient: Sum = {}
    lead = _highest_first(divisor)[0]
    while f:
        first = _highest_first(f)[0]
        if not Counter(lead) <= Counter(first):
            return None
        term = {tuple((Counter(first) - Counter(lead)).elements()): f[first] / divisor[lead]}
        quotient = _add(quotient, term)
        f = _apply("-", [f, _multiply(term, divisor)])
    return quotient


def _written_product(factors: Sequence[str]) -> str:
    written = ""
    for factor, equal_ones in groupby(factors):
        power = len(list(equal_ones))
        if power == 1:
            written += factor
        else:
            written += (f"({factor})" if factor.endswith("}") else factor) + sup(power)
    return written


def _written(f: Sum) -> str:
    return terms((float(f[product]), _written_product(product)) for product in _highest_first(f)).strip()


def _factored(f: Sum, candidates: Iterable[Sum]) -> str:
    """The sum as a product of its common factor, of those candidates that divide it, and of the rest."""
    if len(f) < 2:
        return _written(f)
    common = tuple(reduce(and_, map(Counter, f)).elements())
    f = _quotient(f, {common: Fraction(1)}) or f
    brackets = []
    for candidate in candidates:
        while quotient := _quotient(f, candidate):
            brackets.append(f"({_written(candidate)})")
            f = quotient
    if len(f) > 1 and not (common or brackets):
        return _written(f)
    if len(f) == 1:
        return terms([(float(f[()]), _written_product([*common, *brackets]))]).strip()
    coefficient = min(f.values(), key=abs)
    rest = _written(_multiply(f, {(): 1 / coefficient}))
    return terms([(float(coefficient), _written_product([*common, *brackets, f"({rest})"]))]).strip()


class Derivative(NamedTuple):
    """The parts of dV/dt = ∇Vᵀg, as markup."""

    gradient: list[str]
    dv_dt: str


def derivative_along(v: Formula, g: Sequence[Formula], names: Sequence[str]) -> Derivative | None:
    """It is None if it is too long to read. The sums that the user has typed are tried as factors."""
    typed_sums: list[Sum] = []

    def apply(operation: str, operands: list[Sum]) -> Sum:
        result = _apply(operation, operands)
        if len(result) > 1:
            typed_sums.append(result)
        return result

    variables = [_factor(name) for name in names]
    try:
        rates = [one.interpret(variables, _number, apply) for one in g]
        gradient = [v.interpret(variables, _number, apply, by=i) for i in range(len(names))]
        typed_sums.sort(key=lambda one: (max(map(len, one)), len(one)))
        total = _add(*map(_multiply, gradient, rates))
        return Derivative([_factored(slope, typed_sums) for slope in gradient], _factored(total, typed_sums))
    except TooLong:
        return None
