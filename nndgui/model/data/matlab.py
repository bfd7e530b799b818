"""Reading the variables of a MATLAB file as the columns of one table."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _
from nndgui.model.numbers import quoted

from .finding import Reading
from .table import MOST_CELLS, Table, check_size

_TARGET = re.compile(r"[ty]|.*(target|label|output|class)(e?s)?", re.IGNORECASE)


def _variables(content: dict[str, Any]) -> Iterator[tuple[str, Array]]:
    """The fields of a structure count as variables."""
    for name, value in content.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{field}", one) for field, one in _variables(value))
        elif not name.startswith("__"):
            yield name, np.asarray(value, dtype=object if isinstance(value, list) else None)


def _load(path: Path) -> dict[str, Array]:
    from scipy.io import loadmat, whosmat

    try:
        if sum(math.prod(shape) for _name, shape, _kind in whosmat(path)) <= 2 * MOST_CELLS:
            return dict(_variables(loadmat(path, simplify_cells=True)))
    except NotImplementedError:
        raise ValueError(_("MATLAB's format 7.3 cannot be read; save the file again with the option -v7")) from None
    except Exception as error:  # a damaged file raises errors of many kinds
        raise ValueError(_("this cannot be read as a MATLAB file ({error})").format(error=error)) from None
    raise ValueError(_("its variables have more than {most:,} cells, which is the limit").format(most=MOST_CELLS))


def read_matlab(path: Path) -> Reading:
    """The examples run along the length that most variables share, be it their rows or their columns."""
    variables = _load(path)
    usable = {name: v for name, v in variables.items() if v.ndim in (1, 2) and v.size and v.dtype.kind in "biufUO"}
    if not usable:
        raise ValueError(_("it has no vector or matrix"))
    longest = max(usable.values(), key=lambda value: value.size).shape
    lengths = Counter(length for value in usable.values() for length in set(value.shape) & set(longest))
    length = max(lengths, key=lambda length: (lengths[length] if 10 * length > max(longest) else 0, length))
    names = sorted((name for name in usable if length in usable[name].shape), key=lambda n: bool(_TARGET.fullmatch(n)))
    check_size(length, sum(usable[name].size // length for name in names))
    left_out = _("The variable {name} is left out: it has no number or word for each example.")
    notes = [left_out.format(name=quoted(name)) for name in variables if name not in names]
    header, columns = [], []
    for name in names:
        value = usable[name]
        if len(value) != length:
            notes.append(_("Each column of {name} is taken for an example.").format(name=quoted(name)))
        block = value.reshape(length, -1).T if len(value) == length else value
        header += [name] if len(block) == 1 else [f"{name}{j + 1}" for j in range(len(block))]
        columns += block.tolist()
    table = Table.gathered(header, zip(*columns, strict=True), lambda row: row + 1)
    return Reading(Table(table.columns.values(), notes=notes), True)
