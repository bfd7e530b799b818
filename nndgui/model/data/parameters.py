"""The kinds of parameter that the workbench adds: tables, choices of their columns, and layer sizes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Unpack

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import N_, _
from nndgui.model.numbers import nearest, quoted
from nndgui.model.parameters import Choice, Data, Numbers, Parameter, Placing, plain

from .cells import tidy
from .column import Column
from .table import Table

CREDITS = {
    "iris": N_(
        "Iris: measured by Edgar Anderson, published by R. A. Fisher (1936). UCI Machine Learning Repository, "
        "CC BY 4.0."
    ),
    "wine": N_(
        "Wine: M. Forina and colleagues, Genoa; S. Aeberhard and M. Forina (1992). UCI Machine Learning "
        "Repository, CC BY 4.0."
    ),
    "breast_cancer": N_(
        "Breast Cancer Wisconsin: W. H. Wolberg, W. N. Street and O. L. Mangasarian (1993). UCI Machine "
        "Learning Repository, CC BY 4.0. For teaching, not for diagnosis."
    ),
    "sunspots": N_("The Zürich sunspot number (R. Wolf; Royal Observatory of Belgium), from NOAA. Public domain."),
}
"""Of the real tables in resources/data."""


@cache
def shipped(name: str) -> Table:
    from importlib.resources import files

    text = files("nndgui.resources").joinpath("data", f"{name}.csv").read_text(encoding="utf-8")
    table = Table.of_rows([line.split(",") for line in text.splitlines()])
    return Table(Column(name, column.values, column.labels) for name, column in table.columns.items())


class TableParameter(Parameter[Any]):
    """One of the built-in `options` by name, or a `Table` of rows with the header first. Never a path."""

    def __init__(
        self, default: str | None, label: str, options: Mapping[str, str] | None = None, **placing: Unpack[Placing]
    ) -> None:
        """Without options, the table may be None."""
        self.options = dict(options or {})
        super().__init__(default, label, **placing)

    @property
    def examples(self) -> list[Any]:
        odd = [["x", "$kind", "y"], [1, "a", 2], [None, "b", 2], [3, "a", None], [4, None, 5], [5, "b", 2]]
        return [*self.options, odd, [["x", "y"], [1, 2]]]

    def clean(self, value: Any) -> Any:
        if isinstance(value, Table) or (value is None and not self.options):
            return value
        if isinstance(value, list | tuple | np.ndarray):
            return Table.of_rows(value.tolist() if isinstance(value, np.ndarray) else value)
        if isinstance(value, str) and self.options:
            if (name := value.strip().lower().replace(" ", "_")) in self.options:
                return name
            raise ValueError(
                _("{value} is not one of {names}; {nearest}").format(
                    value=quoted(value), names=", ".join(self.options), nearest=nearest(value, self.options)
                )
            )
        raise ValueError(_("must be a list of rows with the header first, not {value}").format(value=quoted(value)))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"kind": "table", "options": list(self.options)}


class Columns(Parameter[Any]):
    """Names of columns of the demo's `sheet`, or one name if `single`. Where the default is None, that is automatic."""

    examples: Sequence[Any] = (["x"], ["y"], ["v1"], ["x", "y"], ["proline"], [])

    def __init__(
        self, default: Sequence[str] | None, label: str, *, single: bool = False, **placing: Unpack[Placing]
    ) -> None:
        self.automatic, self.single = default is None, single
        super().__init__(default, label, **placing)

    def clean(self, value: Any) -> Any:
        if value is None:
            return None if self.automatic else ()
        items = plain(value) if isinstance(value, list | tuple | np.ndarray) else [value]
        if not all(isinstance(item, str | int | float) for item in items):
            raise ValueError(_("must be names of columns, not {value}").format(value=quoted(value)))
        names = tuple(dict.fromkeys(tidy(str(item)) for item in items))
        if self.single and len(names) > 1:
            raise ValueError(_("must be the name of one column"))
        return next(iter(names), None) if self.single else names


class Layers(Numbers):
    """The sizes of the hidden layers. A number is one layer, and 0 or `[]` none."""

    def __init__(
        self, default: Any, label: str, layers: int, neurons: int, most: int, **placing: Unpack[Placing]
    ) -> None:
        """A slider goes up to `neurons`, and a typed size up to `most`."""
        shape, limits = [(0, layers)], (1, most)
        super().__init__(default, label, 1, neurons, shape=shape, limits=limits, whole=True, sliders=True, **placing)

    def clean(self, value: Any) -> Array:
        if isinstance(value, str):
            value = re.findall(r"[^\s,;]+", value)
        elif isinstance(value, int | float | np.number) and not isinstance(value, bool):
            value = [value] if value else []
        return super().clean(value)


class Overruled(Choice):
    """A choice that other settings can overrule. Its control shows the demo's attribute `<name>_used`."""


class NumberLists(Data):
    """None, or an array for each layer: weight matrices, or with `depth` 1 bias vectors."""

    def __init__(self, label: str, depth: int, **placing: Unpack[Placing]) -> None:
        layer = Numbers([], label, -1, 1, shape=[(0, 2000)] * depth)

        def read(value: Any) -> Any:
            if not isinstance(value, list | None):
                raise ValueError(
                    _("must be a list with an entry for each layer, not {value}").format(value=quoted(value))
                )
            return [layer.clean(one).tolist() for one in value] if value else None

        super().__init__(None, label, read, **placing)
