"""Tables on the stage: the rows of the data, and the Apply stage with a network's answers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    DisplayState,
    Figure,
    Moment,
    Stage,
    Verdict,
    _,
    literal,
    ngettext,
    num,
    sentences,
    tint,
)
from nndgui.model.changes import SCROLL
from nndgui.model.data.table import MOST_ROWS, Table
from nndgui.picture.listing import Listing

from ._common import ROWS, SET_COLORS, corner, place, select, selection, short
from ._sheet import OnTable

FROM_TOP = DisplayState("from row 1", False)
COLUMN_PAGES = {"rows": DisplayState("page of rows", 0), "answers": DisplayState("page of answers", 0)}
PREVIEW = 300
"""The Apply stage shows the answers for so many rows; all are saved."""
ROW_NUMBERS = 45
"""The width of a table's first column."""
ANSWER_HEADINGS = {
    "extrapolating": _("extrapolating"),
    "winner": _("winner"),
    "map_row": _("map row"),
    "map_column": _("map column"),
    "distance": _("distance"),
}
ANSWER_TEMPLATES = {"predicted": _("predicted {name}"), "output": _("output {name}"), "forecast": _("forecast {name}")}
"""For the columns whose saved name is such a word, an underscore, and the name of a target or a class."""
WARNINGS = {"no": _("no"), "yes": _("yes")}


def _width(heading: str) -> int:
    """The nominal pixels that a column needs for its heading and its numbers."""
    letters = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in heading)
    return 14 + 7 * min(max(letters, 8), 22)


def _columns_in_view(stage: Stage, name: str, headings: Mapping[str, str]) -> tuple[list[str], int]:
    """The columns of a wide table that there is room for, and how many such pages there are."""
    room = stage.room(name)[0] - ROW_NUMBERS
    pages = [list[str]()]
    used = 0
    for one, heading in headings.items():
        if pages[-1] and used + _width(heading) > room:
            pages = [*pages, []]
            used = 0
        pages[-1].append(one)
        used += _width(heading)
    return pages[place(stage.display, COLUMN_PAGES[name], len(pages))], len(pages)


def _room_of_page_buttons(pages: int) -> int:
    return 56 if pages > 1 else 0


def _turn_pages(page: Listing, pages: int) -> None:
    now = place(page.stage.display, COLUMN_PAGES[page.name], pages)
    for by, text, across in ((-1, "‹", 44), (1, "›", 20)) if pages > 1 else ():
        name = f"{'later' if by > 0 else 'earlier'} columns of {page.name}"
        page.button(name, corner(page, across, 16), text, {COLUMN_PAGES[page.name]: (now + by) % pages}, color="muted")


def draw_rows(demo: OnTable[Any], stage: Stage, *, all_rows: bool = False) -> None:
    """The selected rows, or else all, in the colours of their sets. Numbers can be typed over."""
    sheet = demo.sheet
    data = demo.data
    chosen = selection(stage, sheet.length)
    listed = chosen if len(chosen) > all_rows else np.arange(sheet.length)
    targets = list(demo.roles.targets)
    headings = {name: demo.shown(name) for name in (*targets, *sheet.names)}
    names, pages = _columns_in_view(stage, "rows", headings)
    columns = [sheet[n] for n in names]

    def row(i: int) -> list[Any]:
        cells = [column.cells(listed[i : i + 1])[0] for column in columns]
        shown = ("" if c is None else short(demo.shown(c)) if isinstance(c, str) else c for c in cells)
        return [str(listed[i] + 1), *shown]

    def color(i: int) -> str:
        k = min(int(np.searchsorted(data.rows, listed[i])), len(data.rows) - 1)
        return SET_COLORS[data.sets[k]] if data.rows[k] == listed[i] else "muted"

    def change(column: str, i: int, value: float) -> Changes:
        return {"table": sheet.edited(int(listed[i]), {column: value})}

    title = _("The rows, colored by set")
    if listed is chosen:
        title = ngettext("{n} selected row", "{n} selected rows", len(chosen)).format(n=len(chosen))
    page = stage.table(
        "rows",
        title,
        [_("row"), *(short(headings[name]) for name in names)],
        len(listed),
        row,
        current=int(chosen[0]) if len(chosen) and listed is not chosen else None,
        click=lambda i: select(listed[i]),
        edit={j + 1: partial(change, column.name) for j, column in enumerate(columns) if column.numeric},
        colors=color,
        shares=[ROW_NUMBERS, *(_width(headings[name]) for name in names)],
    )
    for grip in page.grips:
        grip.values = [0.0 if isinstance(value, str) else value for value in grip.values]
    _turn_pages(page, pages)
    if len(chosen):

        def delete(_point: Array) -> Changes:
            return {"table": sheet.select(np.delete(np.arange(sheet.length), chosen)), ROWS: None}

        left = _room_of_page_buttons(pages)
        page.button("delete the selected rows", corner(page, left + 104, 16), _("Delete"), delete, color="bad")
        page.button("clear the selection", corner(page, left + 40, 16), _("Deselect"), {ROWS: None}, color="muted")


def show_with_rows(
    demo: OnTable[Any], stage: Stage, main: Figure, *helpers: Figure, more: Sequence[Figure], share: float = 0.6
) -> None:
    """Like `stage.show`. While rows are selected, their list takes the place of the second helper."""
    rows = Figure("rows", _("Rows"), lambda stage, at: draw_rows(demo, stage))
    if len(selection(stage, demo.sheet.length)):
        stage.show(main, *helpers[:1], rows, more=[*helpers[1:], *more], share=share)
    else:
        stage.show(main, *helpers, more=[*more, rows], share=share)


def apply_verdict(demo: OnTable[Any]) -> Verdict:
    if not demo.apply_to:
        hint = _("Drop a second table with the same input columns here, or save these answers.")
        return Verdict(_("These are the answers for the first table."), hint=hint)
    rows = demo.apply_to.length
    text = ngettext("The network has answered {n} row.", "The network has answered {n} rows.", rows).format(n=rows)
    hint = _("Press “Save answers…” to keep the answers.")
    if notes := demo.notes_on_second_table():
        return Verdict(sentences(text, literal(notes[0])), "warn", hint)
    return Verdict(text, "good", hint)


def _answer_heading(demo: OnTable[Any], name: str, source: Table) -> str:
    """The heading on the screen of a column that the answers add to `source`."""
    if (taken := name.removesuffix("_new")) != name and taken in source.names:
        return _("{heading} (new)").format(heading=_answer_heading(demo, taken, source))
    if name in ANSWER_HEADINGS:
        return ANSWER_HEADINGS[name]
    if name == "predicted_class" and "class" not in demo.roles.targets:
        return _("predicted class")
    kind, _underscore, subject = name.partition("_")
    return ANSWER_TEMPLATES[kind].format(name=demo.shown(subject))


def _draw_answers(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    source: Table = demo.second or demo.sheet
    from_top = bool(FROM_TOP.of(stage.display))
    first = 0 if from_top else demo.first_of_interest
    most = PREVIEW if source.length > 10 * PREVIEW else MOST_ROWS

    def answer() -> tuple[Any, Table]:
        return (at.step, demo.values), demo.some_answers(at, source, range(first, first + most))

    table = stage.keep(("answers", id(at.step), id(demo.values), first), answer)[1]
    added = table.names[len(source.names) :]
    as_in_source: Callable[[str], str] = str if demo.second else demo.shown
    headings = {name: _answer_heading(demo, name, source) for name in added}
    headings |= {name: as_in_source(name) for name in source.names}
    names, pages = _columns_in_view(stage, "answers", headings)

    def text(name: str, cell: Any) -> str:
        if cell is None:
            return ""
        if isinstance(cell, str):
            if name not in added:
                return short(as_in_source(cell))
            return WARNINGS[cell] if name.startswith("extrapolating") else short(demo.shown(cell))
        return f"{cell:z.3f}".replace("-", "−") if name in added and name.startswith("output_") else num(cell, digits=5)

    def row(i: int) -> list[Any]:
        """The answers stand out from the table's own columns, and those that are extrapolated from the rest."""
        doubt = added[-1].startswith("extrapolating") and table[added[-1]].values[i] == 1
        cells = {name: text(name, table[name].as_written([i])[0]) for name in names}
        color = "warn" if doubt else "accent"
        return [str(first + i + 1), *(tint(color, c) if n in added else c for n, c in cells.items())]

    title = _("Answers for the second table") if demo.apply_to else _("Answers for the first table")
    if first > 0 or table.length < source.length:
        title = _("{title}: rows {first:,} to {last:,}").format(title=title, first=first + 1, last=first + table.length)
    in_view = [short(headings[name].replace("_", " "), 26) for name in names]
    shares = [ROW_NUMBERS, *(_width(headings[name]) for name in names)]
    page = stage.table("answers", title, [_("row"), *in_view], table.length, row, shares=shares)
    _turn_pages(page, pages)
    if demo.first_of_interest:
        where = corner(page, 48 + _room_of_page_buttons(pages), 16)
        changes: Changes = {FROM_TOP: not from_top, SCROLL: None}
        page.button("show the first rows", where, _("from row 1"), changes, color="muted", on=from_top)


def draw_applied(demo: OnTable[Any], stage: Stage, at: Moment[Any]) -> None:
    stage.show(Figure("answers", _("Answers"), partial(_draw_answers, demo)))
