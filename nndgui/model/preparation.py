"""From a table to a network's inputs, by the steps of chapter 22. All that is estimated comes from training rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.losses import take_rows
from nndgui.engine.preprocessing import TRAIN, Components, Scaling, code_width, encode

from .cells import text_of
from .numbers import num, quoted
from .table import Column, Table, stray_text

MOST_CATEGORIES = 50
"""A column of text with more values is taken for an id."""
MOST_INPUTS, MOST_NUMBERS = 2000, 12_000_000


def unusable(column: Column) -> str:
    """Why a column is not an input unless it is asked for."""
    if column.gaps == len(column.values):
        return "it is empty"
    if column.dates:
        return "it holds dates"
    many = len(column.labels or ())
    return f"it has {many} different values, like an id" if many > MOST_CATEGORIES else ""


class Input(NamedTuple):
    """How one column becomes numbers: by its `categories`, where None is the missing one, or through `function`."""

    name: str
    categories: tuple[Any, ...] | None = None
    function: str = ""
    flagged: bool = False
    delay: int = 0

    @classmethod
    def of(cls, column: Column, rows: Array, categorical: bool, function: str, flag: bool) -> Input:
        gaps = bool(column.gaps) and bool(np.isnan(column.values[rows]).any())
        if column.numeric and not categorical:
            made = cls(column.name, None, function, flag and gaps)
            if function:
                made.numbers(column, rows)
            return made
        if function:
            raise ValueError(f"column {quoted(column.name)} holds categories, which have no {function}")
        values, index = column.categories()
        used = np.flatnonzero(np.bincount(index[rows] + 1)[1:])
        return cls(column.name, (*(values[i] for i in used), *[None] * gaps))

    def width(self, encoding: str) -> int:
        return 1 + self.flagged if self.categories is None else code_width(len(self.categories), encoding)

    def headings(self, encoding: str) -> list[str]:
        if self.categories is None:
            name = {"": "{}", "logarithm": "ln {}", "reciprocal": "1/{}"}[self.function].format(self.name)
            return [name + f"(t−{self.delay})" * bool(self.delay), *[f"{self.name} present"] * self.flagged]
        if encoding == "one_hot":
            return [f"{self.name}: {'missing' if value is None else value}" for value in self.categories]
        return [self.name + (f" bit {j + 1}" if encoding == "binary" else "") for j in range(self.width(encoding))]

    def undefined(self, p: Array) -> Array:
        """Where the function has no value."""
        return p <= 0 if self.function == "logarithm" else np.abs(p) < (1e-100 if self.function else 0)

    def numbers(self, column: Column, rows: Any) -> Array:
        """The rows' values after the function, or each one's index among the categories, −1 if it is not one."""
        if self.categories is not None:
            known = {text_of(value): i for i, value in enumerate(self.categories)}
            values, index = column.categories()
            return np.array([known.get(text_of(value), -1) for value in (*values, None)])[index[rows]]
        if not column.numeric:
            raise ValueError(f"{stray_text(column)}, where a number is needed")
        p = column.values[rows]
        if self.function and (wrong := self.undefined(p)).any():
            row, value = np.arange(len(column.values))[rows][wrong][0], num(p[wrong][0])
            raise ValueError(f"row {row + 1} of column {quoted(self.name)} is {value}, which has no {self.function}")
        return p if not self.function else np.log(p) if self.function == "logarithm" else 1 / p


class Roles(NamedTuple):
    """What is done with a table: the rows that are kept, the inputs, the targets, and remarks for the user."""

    rows: Array
    inputs: tuple[Input, ...]
    targets: tuple[str, ...]
    notes: tuple[str, ...]

    def width(self, encoding: str) -> int:
        return sum(one.width(encoding) for one in self.inputs)

    def check_size(self, encoding: str) -> None:
        width, widest = self.width(encoding), max(self.inputs, key=lambda one: one.width(encoding)).name
        if not width:
            raise ValueError(f"column {quoted(widest)} has only one value, so the network would have no input")
        if width > MOST_INPUTS or width * len(self.rows) > MOST_NUMBERS:
            limit = f"{MOST_INPUTS:,} inputs" if width > MOST_INPUTS else f"{MOST_NUMBERS:,} numbers"
            raise ValueError(f"coded, the table has over {limit}, the limit; leave out {quoted(widest)} or use binary")


@dataclass(frozen=True)
class Recipe:
    """The preprocessing that belongs to a trained network, which any table with its input columns can go through."""

    inputs: tuple[Input, ...]
    encoding: str
    means: tuple[float, ...]
    scaling: Scaling
    projection: Components | None = None

    @cached_property
    def headings(self) -> list[str]:
        return [heading for one in self.inputs for heading in one.headings(self.encoding)]

    @cached_property
    def sources(self) -> list[str]:
        """The table's column behind each coded one."""
        return [one.name for one in self.inputs for _ in range(one.width(self.encoding))]

    def coded(self, numbers: Sequence[Array]) -> Array:
        parts: list[Array] = []
        for one, p, mean in zip(self.inputs, numbers, self.means, strict=True):
            if one.categories is not None:
                parts.extend(encode(p, len(one.categories), self.encoding))
            else:
                gaps = np.isnan(p)
                parts += [np.where(gaps, mean, p) if gaps.any() else p, *[~gaps] * one.flagged]
        return np.array(parts, dtype=float).T

    def scaled(self, table: Table) -> Array:
        """Every row of a table. A value that the function cannot take, in a row that was left out, is a gap."""
        numbers = []
        for one in self.inputs:
            column = table[one.name]
            if one.function:
                column = Column(one.name, np.where(one.undefined(column.values), np.nan, column.values))
            numbers.append(one.numbers(column, slice(None)))
        return self.scaling(self.coded(numbers))

    def projected(self, scaled: Array) -> Array:
        return self.projection(scaled) if self.projection else scaled


@dataclass(frozen=True)
class Prepared:
    """A row for each kept row of the table: its number there, its set, and its inputs before and after PCA."""

    rows: Array
    sets: Array
    scaled: Array
    points: Array
    recipe: Recipe

    @cached_property
    def training(self) -> Array:
        return np.flatnonzero(self.sets == TRAIN)

    @cached_property
    def components(self) -> Components:
        return self.recipe.projection or Components.of(take_rows(self.scaled, self.training))

    @cached_property
    def sketched(self) -> Components:
        """The components for a picture: in a long table, those of a sample of the training rows."""
        every = self.training.size * self.scaled.shape[1] // 150_000 + 1
        if every == 1 or self.recipe.projection:
            return self.components
        return Components.of(take_rows(self.scaled, self.training[:: min(every, self.training.size // 500 + 1)]))

    def plane(self, index: Array) -> Array:
        """Some rows on the first two principal components."""
        return self.flattened(self.scaled[index])

    def flattened(self, scaled: Array) -> Array:
        return (scaled - self.sketched.mean) @ padded(self.sketched.vectors, 2).T


def prepare(table: Table, roles: Roles, sets: Array, encoding: str, scaling: str, pca: float) -> Prepared:
    training = np.flatnonzero(sets == TRAIN)
    rows = slice(None) if len(roles.rows) == table.length else roles.rows
    numbers = [one.numbers(table[one.name], rows) for one in roles.inputs]
    known = [p[training] for p in numbers]
    means = tuple(float(np.add.reduce(p, where=p == p)) / max(int(np.count_nonzero(p == p)), 1) for p in known)
    recipe = Recipe(roles.inputs, encoding, means, Scaling(np.zeros(1), np.ones(1)))
    recipe = replace(recipe, scaling=Scaling.of(recipe.coded(known), scaling))
    scaled = recipe.scaling(recipe.coded(numbers))
    if pca:
        recipe = replace(recipe, projection=Components.of(take_rows(scaled, training)).keeping(pca))
    return Prepared(roles.rows, sets, scaled, recipe.projected(scaled), recipe)
