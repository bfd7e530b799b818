"""Controls for vectors and matrices: fields in place while they are small, and a table otherwise."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from nndgui.engine.arrays import replaced
from nndgui.model.demo import Adjust
from nndgui.model.numbers import count, sub, typed

from .controls import Control
from .fields import Field
from .sliders import ValueSlider
from .theme import theme
from .widgets import box, button, label


class ArrayControl(Control):
    def build(self) -> None:
        self._form: tuple[int, ...] | None = None
        self._body = QWidget()
        self._fields: dict[tuple[int, ...], Field] = {}
        self._sliders: dict[tuple[int, ...], ValueSlider] = {}
        self._open = button("", self._open_table, "Edit, paste or load these numbers in a table")
        self._open.setAccessibleName(f"edit {self.parameter.label} in a table")
        self._open.setFont(theme().font(0.9))
        self.column.addLayout(box(False, self.caption(), None, self._open))
        self.column.addWidget(self._body)

    def _name(self, index: tuple[int, ...]) -> str:
        parameter = self.parameter
        if len(index) == 1 and index[0] < len(parameter.names):
            return parameter.names[index[0]]
        return (parameter.symbol or parameter.label.split()[-1]) + sub(*(i + 1 for i in index))

    def _lay_out(self, shape: tuple[int, ...]) -> None:
        parameter, body = self.parameter, QWidget()
        grid = QGridLayout(body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme().px(3))
        self._fields, self._sliders = {}, {}
        sliders = len(shape) == 1 and shape[0] <= 4 if parameter.sliders is None else parameter.sliders
        for number, index in enumerate(np.ndindex(*shape) if shape else ()):
            name = f"{parameter.label}: {self._name(index)}"
            self._fields[index] = field = self.field(name, partial(self._typed, index), 62 if sliders else 0)
            field.setAlignment(Qt.AlignmentFlag.AlignRight)
            if sliders:
                self._sliders[index] = slider = ValueSlider(name, parameter, self.host, partial(self._set, index))
                slider.setObjectName(f"{parameter.name}[{number}]")
                for column, widget in enumerate((label(self._name(index), "muted"), slider, field)):
                    grid.addWidget(widget, number, column)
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
        size = count(len(value), "value" if value.ndim == 1 else "row") if len(value) else "none"
        self._open.setText("Table…" if form else f"{size}…")
        for index, field in self._fields.items():
            field.show_text(typed(value[index], 4))
        for index, slider in self._sliders.items():
            slider.show_number(float(value[index]), adjust)

    def _set(self, index: tuple[int, ...], number: float) -> str:
        return self.set(replaced(self.value, index, number))

    def _typed(self, index: tuple[int, ...], text: str) -> str:
        return self._set(index, self.parameter.number(text))

    def _open_table(self) -> None:
        from .array_table import ArrayTable

        ArrayTable(self.demo, self.parameter, self.host, self.window()).open()
