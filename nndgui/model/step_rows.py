"""A run's results as a table with a row per step."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Any

from .parameters import plain
from .run import Moment, Results

MOST_COLUMNS, MOST_CELLS = 16_000, 5_000_000
"""What spreadsheets still open. Results that would pass this are left out, the largest first."""


def _cells(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | dict):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield from _cells(f"{name}.{key}", item)
    else:
        yield name, value


def _grows(values: list[Any], steps: list[int]) -> bool:
    """Whether a result is a list of all its values so far, which gains an entry at each step."""
    if len(steps) < 2 or not all(isinstance(value, list) for value in values):
        return False
    alike = values[-1][: len(values[0])] == values[0]
    return alike and len({len(value) - k for value, k in zip(values, steps, strict=True)}) == 1


def step_table(at: Moment[Any]) -> Generator[float, None, tuple[list[list[Any]], list[str]]]:
    """Yields its progress, and returns the rows for steps 0 to `at.k`, header first, and the results left out.

    Element i of `x` is the column `x.i`. Of a list that grows with the run, each row has the newest entry.
    """

    def results(k: int) -> Results:
        return Results(at.at(k))

    probes = sorted({min(1, at.k), (at.k + 1) // 2, at.k})
    samples = [results(k) for k in probes]
    found = {name: [plain(one.get(name)) for one in samples] for name in samples[-1]}
    growing = {name for name, values in found.items() if _grows(values, probes)}
    sizes = {name: len(list(_cells("", v[-1][-1:] if name in growing else v[-1]))) for name, v in found.items()}
    left_out: list[str] = []
    while sum(sizes.values()) > max(min(MOST_COLUMNS, MOST_CELLS // (at.k + 1)), 50):
        left_out.append(max(sizes, key=lambda name: sizes[name]))
        del sizes[left_out[-1]]

    records: list[dict[str, Any]] = []
    columns: dict[str, dict[str, None]] = {name: {} for name in sizes}
    for k in range(at.k + 1):
        row, values = {}, samples[-1] if k == at.k else results(k)
        for name in sizes:
            value = values.get(name)
            if name in growing:
                value = value[-1] if value is not None and len(value) else None
            cells = {column: cell for column, cell in _cells(name, plain(value)) if cell is not None}
            columns[name].update(dict.fromkeys(cells))
            row.update(cells)
        records.append(row)
        yield k / (at.k + 1)
    header = [column for name, own in columns.items() for column in own or [name]]
    return [["step", *header], *([k, *map(row.get, header)] for k, row in enumerate(records))], left_out
