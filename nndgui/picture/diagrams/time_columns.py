"""The numbers of several sequences, with a column for each time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.changes import Changes
from nndgui.picture.axes import Axis
from nndgui.picture.grips import CHIP
from nndgui.picture.marks import Mark, Rect, Text
from nndgui.picture.sketch import FONT, beside, pairs
from nndgui.picture.stage import Stage

from .delays import brief
from .sequences import Change, Clock, Strip


class Row(NamedTuple):
    label: str
    values: Array
    color: str = "ink"
    change: Change | None = None
    """Makes the row typeable. Such a row is given, so it is never blank."""


def time_table(stage: Stage, name: str, title: str, clock: Clock, rows: Sequence[Row], *, places: int = 4) -> None:
    """A column per time, filled in as far as the cursor. If not all columns fit, those around the cursor show."""
    window = clock.window(int((stage.room(name)[0] - 60) / _column_width(rows, places)))
    count, first = window.length, window.first - clock.first
    lines = [Row("$t$", clock.times, "muted"), *rows]
    table = Strip(stage, name, title, window, Axis("", 0.5 - len(lines), 0.5, ticks={}), timed=False)
    table.background(f"time in {name}", click=clock.seek)
    table.under = []
    area = table.area
    width, height = area.w / count, area.h / len(lines)
    size = min(FONT * table.scale, 0.86 * height)

    def written(cell: Rect, text: str, color: str) -> Mark:
        mark = stage.fitted(Text(0, 0, text, size, color), cell.w - 3, least=0)
        rect = beside(cell.x + cell.w / 2, cell.y + cell.h / 2, *stage.size_of(mark), "center", 0)
        return mark._replace(x=rect.x, y=rect.y)

    table.line([(table.left, -0.5), (table.right, -0.5)], color="edge", width=1)
    for i, row in enumerate(lines):
        top = area.y + i * height
        table.under.append(written(Rect(table.cell.x + 3, top, area.x - table.cell.x, height), row.label, row.color))
        given = row.change is not None or i == 0
        end = first + count if given else min(first + count, clock.done)
        values = row.values[first:end].tolist()
        for j, value in enumerate(values):
            table.marks.append(written(Rect(area.x + j * width, top, width, height), brief(value, places), row.color))
        if row.change:
            corners = pairs(window.times - 0.5, -i - 0.5), pairs(window.times + 0.5, 0.5 - i)
            table.add(
                f"{row.label.replace('$', '')} in {name}",
                "area",
                np.hstack([table.px(points) for points in corners]),
                pairs(window.times, -i),
                CHIP,
                values=values,
                columns=count,
                number=_typed(row.values, first, row.change),
            )


def _column_width(rows: Sequence[Row], places: int) -> float:
    """Short whole numbers need less room than fractions, and a minus sign more."""
    values = np.concatenate([row.values for row in rows])
    if (values == np.round(values)).all() and np.abs(values).max() < 100:
        return 27
    return 20 + 8 * places + 6 * bool((values < 0).any())


def _typed(values: Array, first: int, change: Change) -> Callable[[int, float], Changes | None]:
    return lambda j, value: change(replaced(values, first + j, value))
