"""Saving rows as CSV that a spreadsheet opens as it was meant."""

from __future__ import annotations

import codecs
import csv
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .atomic import replacing


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, int | float):
        return None if isinstance(value, float) and not math.isfinite(value) else value
    text = str(value)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r")) else text


def write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    """UTF-8 with the byte-order mark that Excel needs. None and numbers that are not finite are empty cells."""
    with replacing(path) as file:
        csv.writer(codecs.getwriter("utf-8-sig")(file, "replace")).writerows(map(_cell, row) for row in rows)
