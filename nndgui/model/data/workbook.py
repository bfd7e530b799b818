"""Reading a sheet of a workbook as its owner sees it: merged cells filled, and hidden rows and columns left out."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from nndgui.language import _, ngettext
from nndgui.model.numbers import nearest, quoted

from .finding import MARGIN, Line, Reading, locate
from .table import MOST_CELLS, Table, check_size

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>/]*><(?!/)')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class SheetError(ValueError):
    """What is wrong with one sheet of a workbook, whose other sheets may be fine."""

    def __init__(self, message: str, sheets: Sequence[str], sheet: str) -> None:
        super().__init__(message)
        self.sheets, self.sheet = sheets, sheet


class Hidden(NamedTuple):
    """Rows and columns of a sheet, counted from 0."""

    rows: set[int]
    columns: set[int]


def read_workbook(path: Path, sheet: str | None, header: bool | None, with_hidden: bool) -> Reading:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_unpacked(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = [s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible or s.name == sheet]
            names = [s.name for s in shown if s.typ == SheetTypeEnum.WorkSheet]
            if sheet is not None and sheet not in names:
                raise ValueError(
                    _("there is no sheet {sheet}; {nearest}").format(sheet=quoted(sheet), nearest=nearest(sheet, names))
                )
            merges = path.suffix.lower() != ".ods"  # the library cannot tell those of an ods file
            sheets = [book.get_sheet_by_name(n, load_merged_cells=merges) for n in names if sheet in (None, n)]
        if not (largest := max((s.height * s.width for s in sheets), default=0)):
            raise ValueError(_("the sheet is empty"))
        chosen = max(sheets, key=lambda s: s.height * s.width)
        hidden = _hidden(path, chosen)
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError) as error:
        raise ValueError(_("the workbook cannot be opened ({error})").format(error=error)) from None
    others = [s for s in sheets if s is not chosen and s.height > 4 and s.width > 1]
    rivals = [s.name for s in others if 5 * s.height * s.width >= largest]
    notes: list[str] = []
    try:
        check_size(chosen.height - MARGIN, chosen.width)
        reading = locate(_lines(chosen, Hidden(set(), set()) if with_hidden else hidden, notes), header)
    except ValueError as error:
        where = _("sheet {name}: ").format(name=quoted(chosen.name)) if len(names) > 1 else ""
        raise SheetError(f"{where}{error}", names, chosen.name) from None
    if others:
        notes.append(_("Only the sheet {name} is read.").format(name=quoted(chosen.name)))
    table = Table(reading.table.columns.values(), notes=[*notes, *reading.table.notes])
    return reading._replace(table=table, hidden=any(hidden), sheets=names, sheet=chosen.name, rivals=rivals)


def _lines(sheet: Any, hidden: Hidden, notes: list[str]) -> Iterator[Line]:
    """The rows that are shown. What was done to them is added to `notes`."""
    from python_calamine import MergedCellsNotLoaded, MergedCellsNotSupported

    (top, left), rows = sheet.start, sheet.to_python()
    try:
        merged = [(first - top, last - top, j - left) for (first, j), (last, _right) in sheet.merged_cell_ranges]
    except (MergedCellsNotLoaded, MergedCellsNotSupported):
        merged = []
    merged = [
        (first, last, j) for first, last, j in merged if 0 <= first < min(last, len(rows)) and 0 <= j < sheet.width
    ]
    for first, last, j in merged:
        for row in rows[first + 1 : last + 1]:
            row[j] = rows[first][j]
    if merged:
        notes.append(_("A merged cell counts for each of its rows."))
    if n := len(hidden.rows):
        notes.append(ngettext("{n} hidden row is left out.", "{n} hidden rows are left out.", n).format(n=n))
    if n := len(hidden.columns):
        notes.append(ngettext("{n} hidden column is left out.", "{n} hidden columns are left out.", n).format(n=n))
    shown = [j for j in range(sheet.width) if j + left not in hidden.columns]
    for i, row in enumerate(rows, top):
        if i not in hidden.rows:
            yield i + 1, [str(row[j]) if type(row[j]) is timedelta else row[j] for j in shown]


def _hidden(path: Path, sheet: Any) -> Hidden:
    """What an xlsx or ods file hides of a sheet's cells. The library that reads the cells does not tell."""
    within = {"row": range(sheet.start[0], sheet.end[0] + 1), "col": range(sheet.start[1], sheet.end[1] + 1)}
    found: dict[str, set[int]] = {"row": set(), "col": set()}
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            spans = _hidden_in_ods if "content.xml" in archive.namelist() else _hidden_in_xlsx
            for kind, start, stop in spans(archive, sheet.name):
                found[kind].update(range(max(start, within[kind].start), min(stop, within[kind].stop)))
    return Hidden(found["row"], found["col"])


def _hidden_in_xlsx(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[str, int, int]]:
    if "xl/workbook.xml" not in archive.namelist():
        return
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    ids = [value for one in sheets if one.get("name") == name for key, value in one.items() if key.endswith("}id")]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    for target in (link.attrib["Target"] for link in links if link.get("Id") in ids):
        part = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        for kind, text in _HIDDEN.findall(part) if b"hidden=" in part else ():
            given = {key: int(number) for key, number in re.findall(rb'\b(r|min|max)="(\d{1,9})"', text)}
            if given:
                yield kind.decode(), min(given.values()) - 1, max(given.values())


def _hidden_in_ods(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[str, int, int]]:
    if b"table:visibility" not in (content := archive.read("content.xml")):
        return
    for sheet in (
        one for one in ElementTree.fromstring(content).iter(f"{_ODS}table") if one.get(f"{_ODS}name") == name
    ):
        for kind, word in (("row", "row"), ("col", "column")):
            start = 0
            for one in sheet.iter(f"{_ODS}table-{word}"):
                stop = start + int(one.get(f"{_ODS}number-{word}s-repeated", 1))
                if one.get(f"{_ODS}visibility", "visible") != "visible":
                    yield kind, start, stop
                start = stop


def _check_unpacked(path: Path) -> None:
    """A small file can unpack to a sheet that would fill the memory, so look at its stated size first."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > 80 * MOST_CELLS:
            raise ValueError(
                _("the workbook unpacks to far more than {most:,} cells, which is the limit").format(most=MOST_CELLS)
            )
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")):
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4000))
            if not corner or _column_number(corner[1]) * int(corner[2]) <= 1.1 * MOST_CELLS:
                continue
            height = width = 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):  # the stated size counts cells that are only colored
                height, width = max(height, int(cell[2])), max(width, _column_number(cell[1]))
                if height * width > 1.1 * MOST_CELLS:
                    check_size(height - MARGIN, width)


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))
