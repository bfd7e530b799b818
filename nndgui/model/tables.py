"""Reading a table from a CSV file, a workbook or pasted text."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from pathlib import Path

from .cells import readings
from .numbers import nearest, quoted
from .table import MOST_BYTES, MOST_CELLS, MOST_ROWS, WORKBOOKS, Table, check_size
from .table_finding import MARGIN, Line, Reading, locate

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""A table has too few words to tell more code pages apart."""
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}


class SheetError(ValueError):
    """What is wrong with one sheet of a workbook, whose other sheets may be fine."""

    def __init__(self, message: str, sheets: Sequence[str], sheet: str) -> None:
        super().__init__(message)
        self.sheets, self.sheet = sheets, sheet


def load_table(path: Path, sheet: str | None = None, option: str = "sheet") -> Table:
    """Anything wrong or unclear is a ValueError. `option` is how the user names the sheet."""
    reading = read_file(path, sheet)
    if reading.rivals:
        names = ", ".join(map(quoted, [reading.sheet, *reading.rivals]))
        raise ValueError(f"{path.name}: several sheets hold a table ({names}); name the sheet to read as “{option}”")
    return reading.table


def read_file(path: Path, sheet: str | None = None, header: bool | None = None) -> Reading:
    """`header` says whether the first row holds names; None finds out."""
    try:
        if not path.is_file():
            raise ValueError("this is not a file" if path.exists() else "there is no such file")
        if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
            raise ValueError(f"the file is over {MOST_BYTES // 10**6} MB, the limit" if size else "the file is empty")
        if path.suffix.lower() in WORKBOOKS:
            return _read_workbook(path, sheet, header)
        from charset_normalizer import from_bytes

        if (text := from_bytes(path.read_bytes(), threshold=1.0, cp_isolation=ENCODINGS).best()) is None:
            raise ValueError("this is not a text file in a known encoding; save the table as “CSV UTF-8” or as xlsx")
        return read_text(str(text), header)
    except OSError as error:
        raise ValueError(f"{path.name}: {error.strerror or error}") from None
    except ValueError as error:
        error.args = (f"{path.name}: {error}",)
        raise


def read_text(text: str, header: bool | None = None) -> Reading:
    """A table from CSV or pasted text."""
    if len(text) > MOST_BYTES:
        raise ValueError(f"the text is over {MOST_BYTES // 10**6} MB, the limit")
    text = text.removeprefix("\ufeff")
    if told := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        text = text[told.end() :]
    if text.lstrip().startswith("```"):
        text = re.sub(r"(?m)^```.*$", "", text)
    try:
        separator = told[1] if told else _separator(text[:200_000])
        _check_length(text, separator, header)
        reading = locate(_split(text, separator), header)
    except csv.Error as error:
        raise ValueError(f"this cannot be read as CSV ({error}); look for a quotation mark left open") from None
    if len(reading.table.names) > 1 and separator in _SEPARATORS:
        reading.notes.insert(0, f"The cells are separated by {_SEPARATORS[separator]}.")
    return reading


def _check_length(text: str, separator: str, header: bool | None) -> None:
    """Refuse a long text at once, from its number of lines and what its two ends hold."""
    if text.count("\n") < MOST_ROWS and text.count(separator) + text.count("\n") < MOST_CELLS:
        return
    lines = [line for line in text.split("\n") if line.strip(f'{separator} \r"')]
    if len(lines) > 3 * MARGIN and not any(line.count('"') % 2 for line in lines):
        try:
            ends = locate(_split("\n".join(lines[: 2 * MARGIN] + lines[-MARGIN:]), separator), header).table
        except ValueError:  # reading it all will tell what is wrong, and in which row
            return
        check_size(len(lines) - 3 * MARGIN + ends.length, len(ends.names))


def _split(text: str, separator: str) -> Iterator[Line]:
    if separator == " ":
        yield from enumerate((line.split() for line in text.splitlines()), 1)
        return
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")  # StringIO takes 4 bytes a letter
    reader, first = csv.reader(stream, delimiter=separator, skipinitialspace=True), 1
    unpaired = text.count('"') % 2
    for row in reader:
        if unpaired and reader.line_num > first and separator in row[-1].partition("\n")[2]:
            raise ValueError(f"a quotation mark in row {first} is never closed")
        yield first, row
        first = reader.line_num + 1


def _separator(text: str) -> str:
    """The one that splits most rows alike. Commas come last, because they are also decimal marks."""
    lines = [line.strip() for line in text.splitlines()[: 3 * MARGIN] if line.strip()]
    # One column with decimal commas shows by a line without a comma, or by what no whole number looks like.
    numerals = len(lines) > 1 and all(re.fullmatch(r"[-−+]?\d+(,\d+)?", line) for line in lines[1:])
    headed = numerals and "," in lines[0] and not readings(lines[0])
    if numerals and not headed and any("," not in line or re.search(r"^[-−]0,|,0\d", line) for line in lines):
        return "\t"
    shares = {}
    for separator in "\t;,|":
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, 3 * MARGIN) if "".join(row).strip())
        shares[separator] = max((n / widths.total() for width, n in widths.items() if width > 1), default=0.0)
    best = next(separator for separator, share in shares.items() if share >= 0.7 * max(shares.values()))
    spaced = sum(len(line.split()) > 1 and all(map(readings, line.split())) for line in lines)
    if best in "\t;" and shares[best] >= 0.4:
        return best
    if 2 * spaced >= len(lines) > 0 and ", " not in lines[-1]:
        return " "
    return best if shares[best] >= 0.3 else "\t"


def _read_workbook(path: Path, sheet: str | None, header: bool | None) -> Reading:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_unpacked(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = [s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible or s.name == sheet]
            names = [s.name for s in shown if s.typ == SheetTypeEnum.WorkSheet]
            if sheet is not None and sheet not in names:
                raise ValueError(f"there is no sheet {quoted(sheet)}; {nearest(sheet, names)}")
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names if sheet in (None, name)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"the workbook cannot be opened ({error})") from None
    if not (largest := max((s.height * s.width for s in sheets), default=0)):
        raise ValueError("the sheet is empty")
    chosen = max(sheets, key=lambda s: s.height * s.width)
    rivals = [s.name for s in sheets if s is not chosen and s.height > 4 and s.width > 1]
    rivals = [s.name for s in sheets if s.name in rivals and 5 * s.height * s.width >= largest]
    rows = ([str(c) if type(c) is timedelta else c for c in row] for row in chosen.iter_rows())
    try:
        check_size(chosen.height - MARGIN, chosen.width)
        reading = locate(enumerate(rows, 1), header)
    except ValueError as error:
        where = f"sheet {quoted(chosen.name)}: " if len(names) > 1 else ""
        raise SheetError(f"{where}{error}", names, chosen.name) from None
    return reading._replace(sheets=names, sheet=chosen.name, rivals=rivals)


def _check_unpacked(path: Path) -> None:
    """A small file can unpack to a sheet that would fill the memory, so look at its stated size first."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 80 * MOST_CELLS:
                raise ValueError(f"the workbook unpacks to far more than {MOST_CELLS:,} cells, which is the limit")
            for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")):
                with archive.open(name) as part:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4000))
                if corner:
                    width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
                    if width * int(corner[2]) > 1.1 * MOST_CELLS:
                        check_size(int(corner[2]) - MARGIN, width)
