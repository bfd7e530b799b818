"""The input space of a competitive layer: a line, a plane or a cube, by the number of elements of an input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Axis, Plot, Stage, _, extent, span, sub
from nndgui.engine.arrays import sized

from ..families.input_space import Room
from ._regions import draw_walls, shade_winners

ELEMENTS = (1, 3)
"""The least and the most that an input can have."""
LINE_AXIS = Axis("", -0.6, 1.2, ticks={})
"""Inputs of one element lie on a line at the height 0."""


class Frame(NamedTuple):
    """What a picture shows: `reach` to each side of the `middle`."""

    middle: Array
    reach: float

    def axes(self) -> list[Axis]:
        return [Axis(f"$p{sub(j + 1)}$", x - self.reach, x + self.reach) for j, x in enumerate(self.middle.tolist())]


def frame_of(rows: Array, least: float) -> Frame:
    """The frame around the origin that holds the rows, or around the rows themselves if they lie to one side of it."""
    lo, hi = rows.min(axis=0), rows.max(axis=0)
    size, is_line = (hi - lo).max(), rows.shape[1] == 1
    if size and (is_line or np.abs(lo + hi).max() / 2 > size):
        lo, hi = np.transpose([span(column) for column in rows.T])
        return Frame((lo + hi) / 2, float((hi - lo).max() / 2))
    return Frame(np.zeros(rows.shape[1]), extent(rows, least=least)[1])


def input_room(stage: Stage, name: str, title: str, axes: Sequence[Axis]) -> Room:
    if len(axes) == 3:
        return stage.space(name, title, axes[0], axes[1], axes[2], height=1, link="plane")
    if len(axes) == 2:
        return stage.plot(name, title, axes[0], axes[1], equal=True, link="plane")
    return stage.plot(name, title, axes[0], LINE_AXIS, link="line")


def spots(room: Room, rows: Array) -> Array:
    """Where one vector or rows of them are drawn. Elements that the room has no axis for are left out."""
    return sized(rows, room.dimensions)


def mark_winners(room: Room, w: Array, kind: str, colors: Sequence[str]) -> None:
    """Show which part of the room each prototype wins."""
    if isinstance(room, Plot):
        shade_winners(room, spots(room, w), kind, colors)
    else:
        draw_walls(room, w, kind)


def check_elements(name: str, rows: Array, prototypes: Array) -> None:
    if len(rows) and rows.shape[-1] != prototypes.shape[1]:
        message = _("{name}: each input needs as many elements as a prototype, which is {needed} and not {given}")
        raise ValueError(message.format(name=name, needed=prototypes.shape[1], given=rows.shape[-1]))


def with_equal_elements(changes: dict[str, Any], old: Mapping[str, Array], elements: int) -> dict[str, Any]:
    """If an edit gives one of the `old` arrays another number of `elements`, the others are cut or filled with 0."""
    for name in old.keys() & changes.keys():
        shape = np.shape(changes[name])
        if len(shape) == old[name].ndim and shape[0] and shape[-1] != elements and shape[-1] <= max(ELEMENTS):
            return {other: sized(rows, shape[-1]) for other, rows in old.items()} | changes
    return changes
