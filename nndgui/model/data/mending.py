"""What a column means beyond its single cells: a unit, codes, a number that marks gaps, several spellings of a word.

Each rule looks at one column, and gives the column as it was meant and a sentence that says so. The cells as they were
written stay with it.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _, ngettext, sentences
from nndgui.model.numbers import quoted, typed

from .cells import is_missing, is_number, readings, text_of, whole
from .column import Column, stray_text
from .table import Table

Mended = tuple[Column, str] | None
_MEASURED = re.compile(r"([-+−]?[\d.,]*\d)( ?)([^\W\d_][^\s\d]{0,7}|°[CF]?)")
_NINES = re.compile(r"-?9{2,}(\.9+)?")
_ROUND_NEGATIVE = re.compile(r"-[1-9]00+|-9")
_SIGN = re.compile("[%$€£¥]")
_EXCEL_DAYS = (20_000, 70_000)
"""From 1954 to 2091, as a spreadsheet counts days."""
_ANSWERS = ("YES", "TRUE", "FALSE")
_EXACT_DIGITS = 15
_FIRST_CELLS = slice(20)
_MOST_EXAMPLES = 3
MOST_SPELLINGS = 200


def _read_as(column: Column, cell: object, meaning: object) -> str:
    said = _("In column {name}, {cell} is read as {meaning}.")
    return said.format(name=quoted(column.name), cell=quoted(cell), meaning=meaning)


def _taken_for_gap(column: Column, cell: str, rows: int) -> str:
    said = ngettext(
        "In column {name}, {cell} is taken for a gap in {rows} row.",
        "In column {name}, {cell} is taken for a gap in {rows} rows.",
        rows,
    )
    return said.format(name=quoted(column.name), cell=quoted(cell), rows=rows)


def _without_unit(column: Column, unit: str, mark: str = "") -> Column:
    bare = [cell.removesuffix(unit).strip() if isinstance(cell, str) else cell for cell in column.cells()]
    return replace(Column.of_cells(column.name, bare, mark), unit=unit)


def _unit(column: Column) -> Mended:
    """Numbers that all carry one unit, as in `48 mm`. A few codes such as `1a` and `2a` stay text."""
    labels = column.labels or ()
    if not labels or not (first := _MEASURED.fullmatch(labels[0])) or not (first[2] or len(labels) > 4):
        return None
    if not all(label.endswith(first[3]) and is_number(label.removesuffix(first[3])) for label in labels):
        return None
    said = _("In column {name}, the unit {unit} is left off the numbers.")
    return _without_unit(column, first[3]), said.format(name=quoted(column.name), unit=quoted(first[3]))


def _codes(column: Column) -> Mended:
    """Digits that a number would not keep, as in the postal code 02134 or an id of 18 digits."""
    if not column.numeric or column.written is None or column.mark:
        return None
    lengths = np.strings.str_len(column.written)
    telling = (lengths > _EXACT_DIGITS) | ((lengths > 3) & np.strings.startswith(column.written, "0"))
    if not telling.any():
        return None
    texts = [
        None if cell is None else str(text) for cell, text in zip(column.cells(), column.as_written(), strict=True)
    ]
    if not all(text.isdigit() for text in texts if text):
        return None
    said = _("In column {name}, digits such as {cell} are read as codes, not as amounts.")
    return Column.of_text(column.name, texts), said.format(
        name=quoted(column.name), cell=quoted(texts[telling.argmax()])
    )


def _day_numbers(column: Column) -> Mended:
    if not column.numeric or column.name.lower() != "date":
        return None
    if not ((column.values > _EXCEL_DAYS[0]) & (column.values < _EXCEL_DAYS[1])).all():
        return None
    seconds = np.datetime64("1899-12-30", "s") + np.round(column.values * 86_400).astype(int)
    dates = [text.replace("T", " ").removesuffix(" 00:00:00") for text in seconds.astype(str).tolist()]
    said = _("In column {name}, a spreadsheet's day numbers are read as dates.")
    return Column.of_text(column.name, dates), said.format(name=quoted(column.name))


def _with_gaps(column: Column, code: float) -> tuple[Column, str]:
    coded = column.values == code
    said = _taken_for_gap(column, str(whole(code)), int(coded.sum()))
    return replace(column, values=np.where(coded, np.nan, column.values), gap_code=code), said


def _gap_code(column: Column) -> Mended:
    """A number such as −999 or −200 that lies far from all others."""
    if not column.numeric or column.gaps == len(column.values):
        return None
    known = column.values[~np.isnan(column.values)]
    for code in (float(known.min()), float(known.max())):
        text = str(whole(code))
        if not (_NINES.fullmatch(text) or _ROUND_NEGATIVE.fullmatch(text)):
            continue
        rest = known[known != code]
        times = len(known) - len(rest)
        if len(np.unique(rest)) < 5 or (times < 2 and "999" not in text):
            continue
        distance, spread = np.abs(rest - code).min(), np.ptp(rest)
        if distance > (spread if code < 0 else 3 * spread) or (code < -9 and rest.min() >= 0):
            return _with_gaps(column, code)
    return None


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def _spellings(column: Column) -> Mended:
    """Words that differ only in case, width or a final full stop are one. Codes such as `Aa` and `AA` stay apart."""
    labels = column.labels or ()
    if not 1 < len(labels) <= MOST_SPELLINGS or len(set(map(_key, labels))) == len(labels):
        return None
    uses, usual, spelling = Counter(column.cells()), dict[str, str](), {}
    for label in sorted(labels, key=lambda label: (-uses[label], not label.islower())):
        key = _key(label)
        word = key in ("yes", "no") or (len(key) > 2 and len(set(key)) > 2)
        if word and usual.setdefault(key, label) != label:
            spelling[label] = usual[key]
    if not spelling:
        return None
    texts = [None if cell is None else spelling.get(str(cell), str(cell)) for cell in column.cells()]
    return Column.of_text(column.name, texts), sentences(
        *(_read_as(column, old, quoted(new)) for old, new in islice(spelling.items(), _MOST_EXAMPLES))
    )


def _gap_words(column: Column) -> Mended:
    """Among categories, a word for a gap might be one of them. Among codes such as `EU` and `AS`, `NA` is."""
    if not column.labels or not column.gaps:
        return None
    words = Counter(str(cell).strip() for cell in column.as_written(np.isnan(column.values)) if cell)
    if words["NA"] and all(re.fullmatch("[A-Z]{2,5}", label) and label not in _ANSWERS for label in column.labels):
        texts = ["NA" if cell == "NA" else text_of(cell) for cell in column.as_written()]
        said = _("In column {name}, “NA” is read as a category like the others, not as a gap.")
        return Column.of_text(column.name, texts), said.format(name=quoted(column.name))
    said = sentences(*(_taken_for_gap(column, word, rows) for word, rows in words.items() if word))
    return (column, said) if said else None


def _thousands(column: Column) -> Mended:
    """Tell how a number such as 1.410 was read, unless the rest of the table has decimal points."""
    if not (column.numeric and column.open) or (column.borrowed and column.mark == "."):
        return None
    for text, value in zip(column.as_written(), column.cells(), strict=True):
        if len(set(readings(str(text)).values())) > 1:
            return column, _read_as(column, text, value)
    return None


def _per_cent(column: Column) -> Mended:
    """Tell that 12% was read as 0.12."""
    if not column.numeric or _sign(column) != "%":
        return None
    cells = zip(column.as_written(_FIRST_CELLS), column.cells(_FIRST_CELLS), strict=True)
    return column, next(_read_as(column, text, typed(float(value or 0))) for text, value in cells if "%" in str(text))


def _derived(new: Column, old: Column) -> Column:
    return old if new is old else replace(new, source=old.source or old)


def mended(table: Table) -> Table:
    """The table as it was meant, with a note for each thing that was reinterpreted."""
    columns, notes = [], list(table.notes)
    for column in table.columns.values():
        for rule in (_unit, _codes, _day_numbers, _thousands, _per_cent, _gap_code, _gap_words, _spellings):
            if found := rule(column):
                column = _derived(found[0], column)
                notes.append(found[1])
        columns.append(column)
    return Table(columns, table.target, notes)


def _sign(column: Column) -> str:
    """The currency or per cent sign of a column's first cells."""
    found = _SIGN.search("".join(map(str, column.as_written(_FIRST_CELLS))))
    return found[0] if found else ""


def _numbers_like(column: Column, first: Column) -> Mended:
    mark, name = "" if first.borrowed else first.mark, quoted(column.name)
    if first.unit and not column.numeric:
        column = _without_unit(column, first.unit, mark)
    elif column.open and not column.borrowed and mark:
        column = Column.of_cells(column.name, column.as_written(), mark)
    if not column.numeric:
        problem = (
            _("{stray}, where a number in {unit} is needed") if first.unit else _("{stray}, where a number is needed")
        )
        raise ValueError(problem.format(stray=stray_text(column), unit=quoted(first.unit)))
    own, wanted = _sign(column), first.unit or _sign(first)
    whole_per_cents = wanted == "%" and not own and (np.abs(column.values) > max(1, 10 * np.nanmax(first.values))).any()
    if (own and wanted and own != wanted) or whole_per_cents:
        raise ValueError(
            _("column {name} must be in {wanted}, as it is in the first table").format(name=name, wanted=quoted(wanted))
        )
    return _with_gaps(column, first.gap_code) if first.gap_code in column.values else _thousands(column) or (column, "")


def _text_like(column: Column, first: Column) -> Mended:
    if first.dates:
        return _day_numbers(column)

    def key(label: str) -> str:
        return label.lstrip("0") if label.isdigit() else _key(label)

    labels = set(first.labels or ())
    keys = Counter(map(key, labels))
    known = {key(label): label for label in labels if keys[key(label)] == 1}
    cells, spelling = column.as_written(), {}
    for cell in set(cells):
        text = cell if isinstance(cell, str) and cell in labels else text_of(cell)
        spelling[cell] = text if text is None or text in labels else known.get(key(text), text)
    changed = (cell for cell in dict.fromkeys(cells) if not is_missing(cell) and spelling[cell] != text_of(cell))
    said = sentences(*(_read_as(column, cell, quoted(spelling[cell])) for cell in islice(changed, _MOST_EXAMPLES)))
    return Column.of_text(column.name, [spelling[cell] for cell in cells]), said


def read_like(table: Table, first: Table) -> Table:
    """A second table, read with the types, spellings, units and gap codes of the first one's columns."""
    columns, notes = dict(table.columns), list(table.notes)
    for model in first.columns.values():
        column = table[model.name]
        if found := (_numbers_like if model.numeric else _text_like)(column, model):
            columns[column.name] = _derived(found[0], column)
            notes += [found[1]] if found[1] else []
    return Table(columns.values(), notes=notes)


def matrix_of(table: Table) -> Array:
    """The numbers of a table that fills an array: without their units, and without a column of row numbers."""
    columns = [found[0] if (found := _unit(column)) else column for column in table.columns.values()]
    unnamed = table.names[0] == "column 1" and table.names[1:2] not in ([], ["column 2"])
    if unnamed and columns[0].numeric and (np.diff(columns[0].values) == 1).all():
        del columns[0]
    return Table(columns).numbers()
