"""From a table to a network's inputs, by the steps of chapter 22. All that is estimated comes from training rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.workbench.losses import take_rows
from nndgui.engine.workbench.preprocessing import TRAIN, Components, Scaling, code_width, encode
from nndgui.language import N_, _
from nndgui.model.numbers import num, quoted

from .cells import text_of
from .column import Column, stray_text
from .table import Table

MOST_CATEGORIES = 50
"""A column of text with more values is taken for an id."""
MOST_INPUTS, MOST_NUMBERS = 2000, 12_000_000
FUNCTION_LABELS = {"logarithm": N_("logarithm"), "reciprocal": N_("reciprocal")}


def _label(category: Any) -> str | None:
    return category if isinstance(category, str) else text_of(category)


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
            raise ValueError(
                _("column {name} holds categories, which have no {function}").format(
                    name=quoted(column.name), function=_(FUNCTION_LABELS[function])
                )
            )
        values, index = column.categories()
        used = np.flatnonzero(np.bincount(index[rows] + 1)[1:])
        return cls(column.name, (*(values[i] for i in used), *[None] * gaps))

    def width(self, encoding: str) -> int:
        return 1 + self.flagged if self.categories is None else code_width(len(self.categories), encoding)

    def headings(self, encoding: str, shown: Callable[[Any], str]) -> list[str]:
        name = shown(self.name)
        if self.categories is None:
            value = {"": "{}", "logarithm": "ln {}", "reciprocal": "1/{}"}[self.function].format(name)
            flag = _("{name} present").format(name=name)
            return [value + f"(t−{self.delay})" * bool(self.delay), *[flag] * self.flagged]
        if encoding == "one_hot":
            return [f"{name}: {_('missing') if value is None else shown(value)}" for value in self.categories]
        if encoding == "binary":
            return [_("{name} bit {j}").format(name=name, j=j + 1) for j in range(self.width(encoding))]
        return [name] * self.width(encoding)

    def undefined(self, p: Array) -> Array:
        """Where the function has no value."""
        return p <= 0 if self.function == "logarithm" else np.abs(p) < (1e-100 if self.function else 0)

    def numbers(self, column: Column, rows: Any) -> Array:
        """The rows' values after the function, or each one's index among the categories, −1 if it is not one."""
        if self.categories is not None:
            known = {_label(value): i for i, value in enumerate(self.categories)}
            values, index = column.categories()
            return np.array([known.get(_label(value), -1) for value in (*values, None)])[index[rows]]
        if not column.numeric:
            raise ValueError(_("{stray}, where a number is needed").format(stray=stray_text(column)))
        p = column.values[rows]
        if self.function and (wrong := self.undefined(p)).any():
            row, value = np.arange(len(column.values))[rows][wrong][0], num(p[wrong][0])
            raise ValueError(
                _("row {row} of column {name} is {value}, which has no {function}").format(
                    row=row + 1, name=quoted(self.name), value=value, function=_(FUNCTION_LABELS[self.function])
                )
            )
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
            raise ValueError(
                _("column {widest} has only one value, so the network would have no input").format(
                    widest=quoted(widest)
                )
            )
        if width > MOST_INPUTS or width * len(self.rows) > MOST_NUMBERS:
            problem = _("coded, the table has over {numbers:,} numbers, the limit; leave out {name} or use binary")
            if width > MOST_INPUTS:
                problem = _("coded, the table has over {inputs:,} inputs, the limit; leave out {name} or use binary")
            raise ValueError(problem.format(inputs=MOST_INPUTS, numbers=MOST_NUMBERS, name=quoted(widest)))


@dataclass(frozen=True)
class Recipe:
    """The preprocessing that belongs to a trained network, which any table with its input columns can go through."""

    inputs: tuple[Input, ...]
    encoding: str
    means: tuple[float, ...]
    scaling: Scaling
    projection: Components | None = None

    def headings(self, shown: Callable[[Any], str] = str) -> list[str]:
        """For the screen. `shown` gives the text for the name of a column or a category."""
        return [heading for one in self.inputs for heading in one.headings(self.encoding, shown)]

    @cached_property
    def sources(self) -> list[str]:
        """The table's column behind each coded one."""
        return [one.name for one in self.inputs for __ in range(one.width(self.encoding))]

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
