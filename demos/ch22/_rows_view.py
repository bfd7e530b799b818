"""Tables on the stage: the rows of the data, and the Apply stage with a network's answers."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.demo import Changes, Verdict
from nndgui.model.notation import count, literal, num, tint
from nndgui.model.run import Moment
from nndgui.model.table import MOST_ROWS, Table
from nndgui.picture import Stage
from nndgui.picture.table import Page

from ._common import SET_COLORS, corner, place, select, selection, short

if TYPE_CHECKING:
    from ._sheet import OnTable

    Demo = OnTable[Any]

PREVIEW = 300
"""The Apply stage shows the answers for so many rows; all are saved."""
ROW_NUMBERS = 45
"""The width of a table's first column."""


def _width(name: str) -> int:
    """The nominal pixels that a column needs for its heading and its numbers."""
    return 14 + 7 * min(max(len(name), 8), 22)


def _columns_in_view(stage: Stage, name: str, names: list[str]) -> tuple[list[str], int]:
    """The columns of a wide table that there is room for, and how many such pages there are."""
    room, pages, used = stage.room(name)[0] - ROW_NUMBERS, [list[str]()], 0
    for one in names:
        if pages[-1] and used + _width(one) > room:
            pages, used = [*pages, []], 0
        pages[-1].append(one)
        used += _width(one)
    return pages[place(stage.display, f"page of {name}", len(pages))], len(pages)


def _turn_pages(page: Page, pages: int) -> None:
    now = place(page.stage.display, f"page of {page.name}", pages)
    for by, text, across in ((-1, "‹", 44), (1, "›", 20)) if pages > 1 else ():
        name = f"{'later' if by > 0 else 'earlier'} columns of {page.name}"
        page.button(name, corner(page, across, 16), text, {f"@page of {page.name}": (now + by) % pages}, "muted")


def draw_rows(demo: Demo, stage: Stage, name: str, *, all_rows: bool = False) -> None:
    """The selected rows, or else all, in the colours of their sets. Numbers can be typed over."""
    sheet, data = demo.sheet, demo.data
    chosen = selection(stage, sheet.length)
    listed = chosen if len(chosen) > all_rows else np.arange(sheet.length)
    targets = list(demo.roles.targets)
    names, pages = _columns_in_view(stage, name, targets + [n for n in sheet.names if n not in targets])
    columns = [sheet[n] for n in names]

    def row(i: int) -> list[Any]:
        cells = [column.cells(listed[i : i + 1])[0] for column in columns]
        return [str(listed[i] + 1), *("" if c is None else short(c) if isinstance(c, str) else c for c in cells)]

    def color(i: int) -> str:
        k = min(int(np.searchsorted(data.rows, listed[i])), len(data.rows) - 1)
        return SET_COLORS[data.sets[k]] if data.rows[k] == listed[i] else "muted"

    def change(column: str, i: int, value: float) -> Changes:
        return {"table": sheet.edited(int(listed[i]), {column: value})}

    page = stage.table(
        name,
        count(len(chosen), "selected row" if pages == 1 or stage.room(name)[0] > 330 else "row")
        if listed is chosen
        else "Rows",
        ["row", *map(short, names)],
        len(listed),
        row,
        current=int(chosen[0]) if len(chosen) and listed is not chosen else None,
        click=lambda i: select(listed[i]),
        edit={j + 1: partial(change, column.name) for j, column in enumerate(columns) if column.numeric},
        colors=color,
        shares=[ROW_NUMBERS, *map(_width, names)],
    )
    for grip in page.grips:
        grip.values = [0.0 if isinstance(value, str) else value for value in grip.values]
    _turn_pages(page, pages)
    if len(chosen):

        def delete(_: Array) -> Changes:
            return {"table": sheet.select(np.delete(np.arange(sheet.length), chosen)), "@rows": None}

        left = 56 * (pages > 1)
        page.button("delete the selected rows", corner(page, left + 104, 16), "Delete", delete, "bad")
        page.button("clear the selection", corner(page, left + 40, 16), "Deselect", {"@rows": None}, "muted")


def apply_verdict(demo: Demo) -> Verdict:
    if not demo.apply_to:
        return Verdict("Drop a second table with the same input columns here, or save the answers for this one.")
    text = f"The network has answered {count(demo.apply_to.length, 'row')}. Press “Save answers…” to keep them."
    news = demo.notes[len(demo.roles.notes) :]
    return Verdict(f"{text} {literal(news[0])}", "warn") if news else Verdict(text, "good")


def draw_applied(demo: Demo, stage: Stage, at: Moment[Any]) -> None:
    source: Table = demo.apply_to or demo.sheet
    from_top = bool(stage.display.get("from row 1"))
    first = 0 if from_top else demo.first_of_interest
    most = PREVIEW if source.length > 10 * PREVIEW else MOST_ROWS

    def answer() -> tuple[Any, Table]:
        return (at.step, demo.values), demo.some_answers(at, source, range(first, first + most))

    table = stage.keep(("answers", id(at.step), id(demo.values), first), answer)[1]
    added = table.names[len(source.names) :]
    names, pages = _columns_in_view(stage, "answers", added + source.names)

    def text(name: str, cell: Any) -> str:
        if isinstance(cell, str | None):
            return short(cell or "")
        return f"{cell:z.3f}".replace("-", "−") if name in added and name.startswith("output_") else num(cell, 5)

    def row(i: int) -> list[Any]:
        """The answers stand out from the table's own columns, and those that are extrapolated from the rest."""
        doubt = added[-1].startswith("extrapolating") and table[added[-1]].values[i] == 1
        cells = {name: text(name, table[name].cells([i])[0]) for name in names}
        color = "warn" if doubt else "accent"
        return [str(first + i + 1), *(tint(color, c) if n in added else c for n, c in cells.items())]

    title = f"Answers for {'the second table' if demo.apply_to else 'the table itself'}"
    title += f": rows {first + 1:,} to {first + table.length:,}" * (first > 0 or table.length < source.length)
    headings, shares = [short(name.replace("_", " "), 26) for name in names], [ROW_NUMBERS, *map(_width, names)]
    page = stage.table("answers", title, ["row", *headings], table.length, row, shares=shares)
    _turn_pages(page, pages)
    if demo.first_of_interest:
        where, changes = corner(page, 48 + 56 * (pages > 1), 16), {"@from row 1": not from_top, "@scroll answers": None}
        page.button("show the first rows", where, "from row 1", changes, "muted", on=from_top)
