"""Controls for vectors and matrices: fields in place while they are small, and a table otherwise."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from nndgui.engine.arrays import Array, replaced
from nndgui.kit.theme import theme
from nndgui.kit.widgets.captions import Caption
from nndgui.kit.widgets.fields import Field
from nndgui.kit.widgets.parts import box, button
from nndgui.kit.widgets.sliders import ValueSlider
from nndgui.language import _, ngettext
from nndgui.model.demo import Adjust
from nndgui.model.matrix_text import is_matrix_text
from nndgui.model.notation import spoken
from nndgui.model.numbers import sub, typed

from .basic import Control


class ArrayControl(Control):
    def build(self) -> None:
        self._form: tuple[int, ...] | None = None
        self._body = QWidget()
        self._fields: dict[tuple[int, ...], Field] = {}
        self._sliders: dict[tuple[int, ...], ValueSlider] = {}
        self._open = button("", self._open_table, _("Edit, paste or load these numbers in a table"))
        self._open.setAccessibleName(_("edit {label} in a table").format(label=self.parameter.label))
        self._open.setFont(theme().font(0.9))
        self.column.addLayout(box(False, self.caption(), None, self._open))
        self.column.addWidget(self._body)

    def _name(self, index: tuple[int, ...]) -> str:
        parameter = self.parameter
        if len(index) == 1 and index[0] < len(parameter.names):
            return parameter.names[index[0]]
        symbol = (parameter.symbol or parameter.label.split()[-1]).strip("$")
        return f"${symbol}{sub(*(i + 1 for i in index))}$"

    def _lay_out(self, shape: tuple[int, ...]) -> None:
        parameter, body = self.parameter, QWidget()
        grid = QGridLayout(body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme().px(3))
        self._fields, self._sliders = {}, {}
        sliders = len(shape) == 1 and shape[0] <= 4 if parameter.sliders is None else parameter.sliders
        for number, index in enumerate(np.ndindex(*shape) if shape else ()):
            name = f"{parameter.label}: {spoken(self._name(index))}"
            self._fields[index] = field = self.field(name, partial(self._typed, index), 62 if sliders else 0)
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            if sliders:
                self._sliders[index] = slider = ValueSlider(name, parameter, self.host, partial(self._set, index))
                slider.setObjectName(f"{parameter.name}[{number}]")
                block, row = divmod(number, self.most_rows)
                for column, widget in enumerate((Caption(self._name(index), "muted"), slider, field)):
                    grid.addWidget(widget, row, 4 * block + column)
                if block:  # a name must not touch the field before it
                    grid.setColumnMinimumWidth(4 * block - 1, theme().px(14))
            else:
                grid.addWidget(field, *(index if len(index) == 2 else divmod(number, 4)))
        self.column.replaceWidget(self._body, body)
        self._body.hide()
        self._body.deleteLater()
        self._body = body
        fixed = all(least == most for least, most in parameter.shape) and not parameter.optional
        self._open.setHidden(fixed and bool(shape))

    def show_value(self, value: Any, adjust: Adjust) -> None:
        small = value.size and value.ndim <= 2 and value.shape[-1] <= (8 if value.ndim == 1 else 4) and value.size <= 16
        small = small and len(value) <= (8 if value.ndim == 1 else 4) and not self.parameter.among
        form = value.shape if (small and not self.parameter.beside) or (self.parameter.sliders and value.size) else ()
        if form != self._form:
            self._form = form
            self._lay_out(form)
        self._open.setText(_("Table…") if form else _size_of(value) + "…")
        for index, field in self._fields.items():
            field.show_text(typed(value.item(index), 4))
        for index, slider in self._sliders.items():
            slider.show_number(float(value.item(index)), adjust)

    def _set(self, index: tuple[int, ...], number: float) -> str:
        return self.set(replaced(self.value, index, number))

    def _typed(self, index: tuple[int, ...], text: str) -> str:
        """A field takes its own number, or the whole vector or matrix."""
        if is_matrix_text(text):
            return self.take(text)
        return self._set(index, self.parameter.number(text))

    def _open_table(self) -> None:
        from .array_dialog import ArrayTable

        ArrayTable(self.demo, self.parameter, self.host, self.window()).open()


def _size_of(value: Array) -> str:
    count = len(value)
    if not count:
        return _("none")
    if value.ndim == 1:
        return ngettext("{count} value", "{count} values", count).format(count=count)
    return ngettext("{count:,} row", "{count:,} rows", count).format(count=count)
