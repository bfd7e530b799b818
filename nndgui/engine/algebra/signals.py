"""Sums of terms c·tᵏ·eˢᵗ with complex c and s: polynomials, exponentials, sinusoids and complex numbers.

Different terms are independent functions, so such a sum has exact coordinates, and so have its derivative and integral.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import N_, _

from .elimination import CANCELLED
from .formula import formula

HIGHEST_DEGREE = 12
FASTEST_RATE = 10
MOST_TERMS = 16
SMALLEST_COEFFICIENT = 1e-24
LARGEST_COEFFICIENT = 1e12

Signal = dict[tuple[int, complex], complex]
"""The coefficient c for each power k and rate s."""
ONE: Signal = {(0, 0): 1}
TIME: Signal = {(1, 0): 1}
_KINDS = N_("use polynomials in t, sin, cos and exp of a·t + b, their sums and products, or complex numbers with j")


def _collected(terms: Iterable[tuple[int, complex, complex]]) -> Signal:
    """The sum of terms (k, s, c). One past a limit is a ValueError."""
    total: Signal = {}
    for power, rate, coefficient in terms:
        if power > HIGHEST_DEGREE:
            raise ValueError(_("the degree may be {most} at most").format(most=HIGHEST_DEGREE))
        if abs(rate) > FASTEST_RATE:
            raise ValueError(
                _("inside sin, cos and exp, the factor of t may be {most} at most").format(most=FASTEST_RATE)
            )
        if coefficient and not SMALLEST_COEFFICIENT <= abs(coefficient) <= LARGEST_COEFFICIENT:
            raise ValueError(_("a coefficient is too large or too small"))
        key = power, complex(round(rate.real, 13), round(rate.imag, 13))
        value = total.get(key, 0) + coefficient
        real, imaginary = (x if abs(x) > CANCELLED * abs(coefficient) else 0 for x in (value.real, value.imag))
        total[key] = complex(real, imaginary)
    total = {key: value for key, value in total.items() if value}
    if len(total) > MOST_TERMS:
        raise ValueError(_("a function may have {most} terms at most").format(most=MOST_TERMS))
    return total


def constant(value: complex) -> Signal:
    return _collected([(0, 0, value)])


def add(*signals: Signal) -> Signal:
    return _collected((k, s, c) for signal in signals for (k, s), c in signal.items())


def multiply(f: Signal, g: Signal) -> Signal:
    return _collected((k + m, s + r, c * d) for (k, s), c in f.items() for (m, r), d in g.items())


def scaled(factor: complex, f: Signal) -> Signal:
    return multiply(constant(factor), f)


def _exponential(f: Signal) -> Signal:
    offset, rate = f.get((0, 0), 0), f.get((1, 0), 0)
    if f.keys() - {(0, 0), (1, 0)}:
        raise ValueError(_(_KINDS))
    return _collected([(0, rate, cmath.exp(offset) if offset.real < 100 else math.inf)])


def _power(f: Signal, exponent: complex) -> Signal:
    if exponent.imag or exponent.real % 1:
        raise ValueError(_(_KINDS))
    if exponent.real < 0:
        if [k for k, _s in f] != [0]:
            raise ValueError(_(_KINDS))
        f = _collected((0, -s, 1 / c) for (_k, s), c in f.items())
    if abs(exponent) > HIGHEST_DEGREE:
        raise ValueError(_("a power may be {most} at most").format(most=HIGHEST_DEGREE))
    result = ONE
    for _time in range(int(abs(exponent))):
        result = multiply(result, f)
    return result


def _apply(operation: str, operands: list[Signal]) -> Signal:
    match operation, operands:
        case "+", [f, g]:
            return add(f, g)
        case "-", [f, g]:
            return add(f, scaled(-1, g))
        case "*", [f, g]:
            return multiply(f, g)
        case "/", [f, g]:
            return multiply(f, _power(g, -1))
        case "^", [f, g] if g.keys() <= ONE.keys():
            return _power(f, g.get((0, 0), 0))
        case "^", [f, g] if f.keys() == ONE.keys() and f[0, 0].real > 0:
            return _exponential(scaled(cmath.log(f[0, 0]), g))
        case "exp", [f]:
            return _exponential(f)
        case "sin" | "cos", [f]:
            weight = 0.5 if operation == "cos" else -0.5j
            forward, backward = _exponential(scaled(1j, f)), _exponential(scaled(-1j, f))
            return add(scaled(weight, forward), scaled(weight.conjugate(), backward))
    raise ValueError(_(_KINDS))


def read_signal(text: str) -> Signal:
    """A typed function of t, or a complex number with j. The text is only parsed, and a mistake is a ValueError."""
    return formula(text, "t", "j").interpret([TIME, constant(1j)], constant, _apply)


def derivative(f: Signal) -> Signal:
    return _collected(term for (k, s), c in f.items() for term in ((k, s, c * s), (k - 1, s, c * k)))


def integral(f: Signal) -> Signal:
    """From 0 to t, by parts."""
    terms: list[tuple[int, complex, complex]] = []
    for (k, s), c in f.items():
        if s:
            parts = [(k - i, s, c * (-1) ** i * math.perm(k, i) / s ** (i + 1)) for i in range(k + 1)]
            terms += [*parts, (0, 0, -parts[-1][2])]
        else:
            terms.append((k + 1, s, c / (k + 1)))
    return _collected(terms)


def substitute(f: Signal, argument: Signal) -> Signal:
    """f(argument(t))."""
    return add(
        *(scaled(c, multiply(_power(argument, k), _exponential(scaled(s, argument)))) for (k, s), c in f.items())
    )


def conjugate(f: Signal) -> Signal:
    return _collected((k, s.conjugate(), c.conjugate()) for (k, s), c in f.items())


class Atom(NamedTuple):
    """tᵏ·eᵃᵗ·cos(ωt) or tᵏ·eᵃᵗ·sin(ωt), times j if `imaginary`. Atoms sort in the order in which they are written."""

    imaginary: bool
    growth: float
    frequency: float
    power: int
    cosine: bool

    def at(self, t: Array) -> Array:
        wave = np.cos if self.cosine else np.sin
        return t**self.power * np.exp(self.growth * t) * wave(self.frequency * t)


def in_atoms(f: Signal) -> dict[Atom, float]:
    """The real coordinates of a signal. Those that are zero are left out."""
    found: dict[Atom, float] = {}
    mirrored = scaled(-1, conjugate(f))
    parts = {False: scaled(0.5, add(f, conjugate(f))), True: scaled(-0.5j, add(f, mirrored))}
    for imaginary, part in parts.items():
        for (k, s), c in part.items():
            if s.imag == 0:
                found[Atom(imaginary, s.real, 0, k, cosine=True)] = c.real
            elif s.imag > 0:
                found[Atom(imaginary, s.real, s.imag, k, cosine=True)] = 2 * c.real
                found[Atom(imaginary, s.real, s.imag, k, cosine=False)] = -2 * c.imag
    return {atom: value for atom, value in found.items() if value}


def weighted_samples(atoms: Iterable[Atom], start: float, end: float) -> Array:
    """A row for each atom, so that the dot product of two rows is the integral of the product of their atoms."""
    nodes, weights = np.polynomial.legendre.leggauss(16)
    pieces = 32
    half = (end - start) / pieces / 2
    middles = np.linspace(start + half, end - half, pieces)
    t = np.add.outer(middles, half * nodes).ravel()
    return np.array([atom.at(t) for atom in atoms]) * np.sqrt(half * np.tile(weights, pieces))
