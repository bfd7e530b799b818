"""The vector spaces of the worksheet. Each holds its vectors as rows of coordinates, and knows how to write them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from nndgui.demo import Array, CannotCompute, _, sup
from nndgui.engine.algebra.elimination import product
from nndgui.engine.algebra.signals import Atom, Signal, in_atoms, read_signal, weighted_samples

from ._sheet_numbers import combination, exact, factor, grid, matrix

MOST_VECTORS = 8
CURVE_POINTS = 201
REAL_UNIT = Atom(imaginary=False, growth=0, frequency=0, power=0, cosine=True)
IMAGINARY_UNIT = REAL_UNIT._replace(imaginary=True)


def read_formulas(text: str) -> list[Signal]:
    """Functions of t or complex numbers, with semicolons between them."""
    parts = [part for part in text.strip().strip("{}[]").split(";") if part.strip()]
    if len(parts) > MOST_VECTORS:
        raise ValueError(_("there may be {most} formulas at most").format(most=MOST_VECTORS))
    signals = []
    for number, part in enumerate(parts, start=1):
        try:
            signals.append(read_signal(part.strip()))
        except ValueError as error:
            message = _("formula {number}: {reason} (a semicolon separates two formulas)")
            raise ValueError(message.format(number=number, reason=error)) from None
    return signals


@dataclass(frozen=True)
class Columns:
    """Columns of numbers with the usual inner product. The other spaces differ from it in a few ways each."""

    embedding: Array
    """Coordinates times this matrix have the space's inner product as their dot product."""
    letters: ClassVar[dict[str, str]] = {"x": "𝐱", "y": "𝐲", "v": "𝐯", "u": "𝐮", "z": "𝐳"}

    def inner(self, u: Array, v: Array) -> float:
        return float(product(u @ self.embedding, v @ self.embedding))

    def symbol(self, letter: str, index: str = "") -> str:
        return self.letters.get(letter, letter) + index

    def written(self, vector: Array) -> str:
        return matrix(vector)

    def inner_rule(self, u: Array, v: Array) -> str:
        """The inner product with the numbers put in."""
        return matrix(u[None]) + matrix(v)

    def coordinate_note(self) -> str:
        """A sentence on how a vector becomes a column, unless it is one already."""
        return ""


@dataclass(frozen=True)
class Matrices(Columns):
    """Square matrices, whose entries are listed row by row."""

    def square(self, vector: Array) -> Array:
        return vector.reshape(math.isqrt(len(vector)), -1)

    def written(self, vector: Array) -> str:
        return matrix(self.square(vector))

    def coordinate_note(self) -> str:
        return _("A matrix becomes a column of its entries, row by row.")


@dataclass(frozen=True)
class StepFunctions(Columns):
    """Functions that are constant on equal parts of an interval, written as the row of their values."""

    interval: Sequence[float]
    letters: ClassVar[dict[str, str]] = {}

    def written(self, vector: Array) -> str:
        return matrix(vector[None])

    def inner_rule(self, u: Array, v: Array) -> str:
        start, end = self.interval
        products = " + ".join(f"{factor(x)}·{factor(y)}" for x, y in zip(u, v, strict=True))
        return f"{exact((end - start) / len(u))}({products})"

    def coordinate_note(self) -> str:
        return _("A step function becomes the column of its values.")

    def curve(self, vector: Array) -> tuple[Array, Array]:
        start, end = self.interval
        return np.repeat(np.linspace(start, end, len(vector) + 1), 2)[1:-1], np.repeat(vector, 2)


def integral_sign(start: float, end: float, integrand: str) -> str:
    return f"\\int_{{{exact(start)}}}^{{{exact(end)}}}{integrand} dt"


def atom_name(atom: Atom) -> str:
    name = "j" if atom.imaginary else ""
    if atom.power:
        name += "t" if atom.power == 1 else "t" + sup(atom.power)
    if atom.growth:
        name += f"e^{{{combination([(atom.growth, 't')])}}}"
    if atom.frequency:
        name += f" {'cos' if atom.cosine else 'sin'}({combination([(atom.frequency, 't')])})"
    return name.strip()


@dataclass(frozen=True)
class Formulas(Columns):
    """Sums of some atoms, such as 1, t and sin t."""

    atoms: Sequence[Atom]
    letters: ClassVar[dict[str, str]] = {}

    def coordinates(self, signals: Sequence[Signal]) -> Array:
        rows = [[parts.get(atom, 0.0) for atom in self.atoms] for parts in map(in_atoms, signals)]
        return np.reshape(rows, (len(signals), len(self.atoms)))

    def written(self, vector: Array) -> str:
        return combination(zip(vector.tolist(), map(atom_name, self.atoms), strict=True))

    def coordinate_note(self) -> str:
        names = grid([[atom_name(atom) or "1" for atom in self.atoms]])
        return _("Each vector becomes the column of its coefficients of ${terms}$.").format(terms=names)


@dataclass(frozen=True)
class ComplexNumbers(Formulas):
    """Their inner product is Re(x)Re(y) + Im(x)Im(y)."""


@dataclass(frozen=True)
class Functions(Formulas):
    interval: Sequence[float]

    def inner_rule(self, u: Array, v: Array) -> str:
        start, end = self.interval
        return integral_sign(start, end, f"({self.written(u)})({self.written(v)})")

    def curve(self, vector: Array) -> tuple[Array, Array]:
        start, end = self.interval
        t = np.linspace(start, end, CURVE_POINTS)
        return t, vector @ np.array([atom.at(t) for atom in self.atoms])


def space_of_formulas(signals: Sequence[Signal], interval: Sequence[float]) -> Formulas:
    """The complex numbers if one of the signals has a j, and otherwise the functions that their terms span."""
    atoms = sorted({atom for signal in signals for atom in in_atoms(signal)}) or [REAL_UNIT]
    if not any(atom.imaginary for atom in atoms):
        return Functions(weighted_samples(atoms, *interval), atoms, interval)
    if not set(atoms) <= {REAL_UNIT, IMAGINARY_UNIT}:
        raise CannotCompute(_("Use either functions of t or complex numbers with j, but not both."))
    return ComplexNumbers(np.eye(2), [REAL_UNIT, IMAGINARY_UNIT])


def space_of_numbers(kind: str, size: int, interval: Sequence[float]) -> Columns:
    if kind == "steps":
        return StepFunctions(np.eye(size) * math.sqrt((interval[1] - interval[0]) / size), interval)
    if kind == "matrices":
        if math.isqrt(size) ** 2 != size:
            raise CannotCompute(_("A square matrix has 1, 4 or 9 entries, but a row has {size}.").format(size=size))
        return Matrices(np.eye(size))
    return Columns(np.eye(size))
