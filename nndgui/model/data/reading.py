"""Reading a table from a file of any kind, or from pasted text."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from nndgui.language import N_, _
from nndgui.model.numbers import quoted

from .cells import is_missing, is_number, readings
from .finding import MARGIN, Line, Reading, locate
from .matlab import read_matlab
from .table import MOST_BYTES, MOST_CELLS, MOST_ROWS, SUFFIXES, WORKBOOKS, Table, check_size
from .workbook import read_workbook

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""With gb18030, these are all that the few words of a table can tell apart."""
_CHINESE_CHARACTER = re.compile(rb"[\x81-\xfe]{2}")
"""Without one, gb18030 would make a Chinese character of the °C or µm in a Western file."""
TAB_RUNS, BLANKS = "\t\t", " \t"
_SEPARATORS = {
    "\t": N_("The cells are separated by tabs."),
    ";": N_("The cells are separated by semicolons."),
    ",": N_("The cells are separated by commas."),
    "|": N_("The cells are separated by bars."),
    TAB_RUNS: N_("The cells are separated by tabs."),
    BLANKS: N_("The cells are separated by spaces."),
}
_GUARD = re.compile("'[-=+@＝＋－＠]")
"""The apostrophe with which `write_csv` keeps a spreadsheet from running a cell such as `+ve`."""
_BETWEEN = {TAB_RUNS: re.compile(r' *"([^"]*)"|([^\t]+)'), BLANKS: re.compile(r'"([^"]*)"|([^ \t]+)')}
"""A cell, with or without quotation marks, where a whole run of these characters is one separator."""


def holds_table(path: Path) -> bool:
    """Whether a file is to be read as a table. Any is, whatever its ending, unless it is a lesson."""
    if path.suffix.lower() in (*SUFFIXES, ".nnd", ".json", ".py"):
        return path.suffix.lower() in SUFFIXES
    try:
        with path.open("rb") if path.is_file() else io.BytesIO(b"{") as file:
            return not file.read(100).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    except OSError:
        return False


def load_table(path: Path, sheet: str | None = None, option: str = "sheet") -> Table:
    """Anything wrong or unclear is a ValueError. `option` is how the user names the sheet."""
    reading = read_file(path, sheet)
    if reading.rivals:
        names = ", ".join(map(quoted, [reading.sheet, *reading.rivals]))
        raise ValueError(
            _("{name}: several sheets hold a table ({names}); name the sheet to read as “{option}”").format(
                name=path.name, names=names, option=option
            )
        )
    return reading.table


def read_file(path: Path, sheet: str | None = None, header: bool | None = None, hidden: bool = False) -> Reading:
    """`header` says whether the first row holds names; None finds out. `hidden` also reads what a sheet hides."""
    try:
        if not path.is_file():
            raise ValueError(_("this is not a file") if path.exists() else _("there is no such file"))
        if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
            raise ValueError(
                _("the file is over {most} MB, the limit").format(most=MOST_BYTES // 10**6)
                if size
                else _("the file is empty")
            )
        if path.suffix.lower() in WORKBOOKS:
            return read_workbook(path, sheet, header, hidden)
        if path.suffix.lower() == ".mat":
            return read_matlab(path)
        return read_text(_decoded(path.read_bytes()), header)
    except OSError as error:
        raise ValueError(f"{path.name}: {error.strerror or error}") from None
    except ValueError as error:
        error.args = (f"{path.name}: {error}",)
        raise


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    encodings = [*ENCODINGS, "gb18030"] if not data.isascii() and _CHINESE_CHARACTER.search(data) else ENCODINGS
    if not (matches := from_bytes(data, threshold=1.0, cp_isolation=encodings)):
        raise ValueError(_("this is not a text file in a known encoding; save the table as “CSV UTF-8” or as xlsx"))
    return str(next((match for match in matches if match.encoding == "utf_8" and b"\0" not in data), matches[0]))


def read_text(text: str, header: bool | None = None) -> Reading:
    """A table from CSV or pasted text."""
    if len(text) > MOST_BYTES:
        raise ValueError(_("the text is over {most} MB, the limit").format(most=MOST_BYTES // 10**6))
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
        raise ValueError(
            _("this cannot be read as CSV ({error}); look for a quotation mark left open").format(error=error)
        ) from None
    if len(reading.table.names) > 1 and separator in _SEPARATORS:
        return reading._replace(layout=_(_SEPARATORS[separator]))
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
    if separator in _BETWEEN:
        for number, line in enumerate(text.splitlines(), 1):
            cells = _BETWEEN[separator].findall(line.strip().removeprefix("# "))
            yield number, [in_quotes or bare for in_quotes, bare in cells]
        return
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")  # StringIO takes 4 bytes a letter
    reader, first = csv.reader(stream, delimiter=separator, skipinitialspace=True), 1
    unpaired, padded = text.count('"') % 2, " " in text
    guarded = _GUARD.search(text)
    for row in reader:
        if unpaired and reader.line_num > first and separator in row[-1].partition("\n")[2]:
            raise ValueError(_("a quotation mark in row {first} is never closed").format(first=first))
        cells = [cell.strip() for cell in row] if padded else row
        yield first, [_unguarded(cell) for cell in cells] if guarded else cells
        first = reader.line_num + 1


def _unguarded(cell: str) -> str:
    return cell[1:] if _GUARD.match(cell) and not cell.endswith("'") else cell


def _first_rows(text: str, separator: str) -> list[list[str]]:
    if separator in _BETWEEN:
        rows: Iterator[list[str]] = (row for __, row in _split(text, separator))
    else:
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return [row for row in islice(rows, 3 * MARGIN) if "".join(row).strip()]


def _evenness(rows: Sequence[list[str]]) -> float:
    """The share of the rows that have the commonest number of cells, which must be more than one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _crowded(cell: str) -> bool:
    """Whether a cell holds several numbers with blanks between them."""
    parts = cell.split()
    return len(parts) > 1 and not is_number(cell) and all(is_number(part) or is_missing(part) for part in parts)


def _separator(text: str) -> str:
    """The one that splits most rows alike. Commas come late, because they are also decimal marks, and blanks last."""
    lines = [line.strip() for line in text.splitlines()[: 3 * MARGIN] if line.strip()]
    # One column with decimal commas shows by a line without a comma, or by what no whole number looks like.
    numerals = len(lines) > 1 and all(re.fullmatch(r"[-−+]?\d+(,\d+)?", line) for line in lines[1:])
    headed = numerals and "," in lines[0] and not readings(lines[0])
    if numerals and not headed and any("," not in line or re.search(r"^[-−]0,|,0\d", line) for line in lines):
        return "\t"
    rows = {separator: _first_rows(text, separator) for separator in _SEPARATORS}
    even = {separator: _evenness(rows[separator]) for separator in rows}
    best = next(one for one in "\t;,|" if even[one] >= 0.7 * max(even[other] for other in "\t;,|"))
    split = [row for row in rows[best] if len(row) > 1]
    crowded = 2 * sum(any(map(_crowded, row)) for row in rows[best]) > len(rows[best])
    if crowded and best != ";" and even[BLANKS] >= 0.9 * even[best] and not (best == "," and ", " in lines[-1]):
        return BLANKS
    if best == "\t" and _evenness(split) < 1:  # tabs that line the columns up come in runs
        for runs in _BETWEEN:
            if even[runs] > max(even[best], 0.5) and split and _evenness([r for r in rows[runs] if len(r) > 1]) == 1:
                return runs
    if even[best] >= 0.3:
        return best
    one_column = {len(row) for row in rows[BLANKS][1:]} <= {1, 2} and len(lines[0].split() if lines else ()) != 2
    return BLANKS if even[BLANKS] >= 0.5 and not one_column else "\t"
