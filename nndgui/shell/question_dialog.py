"""The dialog in which a teacher gives a slide a question for homework."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from nndgui.kit.theme import theme
from nndgui.kit.widgets.parts import box, label, ok_or_cancel, scrolling
from nndgui.language import _
from nndgui.model.demo import Demo
from nndgui.model.lesson import Slide
from nndgui.model.needs import blocked
from nndgui.model.notation import spoken
from nndgui.model.numbers import parse_number, quoted, typed
from nndgui.model.parameters import Scalar, plain
from nndgui.model.question import MOST_VARIED, Grid, Question, read_question, size_of
from nndgui.model.result_words import result_label, result_value
from nndgui.model.run import Results
from nndgui.picture.axes import nice

if TYPE_CHECKING:
    from .window import Window

VALUES_IN_A_RANGE = 10


def suggested_grid(parameter: Scalar[Any], value: Any) -> Grid:
    """About ten round numbers: over the slider's range for a vector, and near its present value for one number."""
    lowest, highest = parameter.lo, parameter.hi
    if np.ndim(value) == 0 and value and lowest >= 0:
        lowest, highest = value / 2, 1.5 * value
    spacing = max(nice((highest - lowest) / VALUES_IN_A_RANGE), 1 if parameter.whole else 0)
    ends = np.ceil(lowest / spacing - 1e-9), np.floor(highest / spacing + 1e-9)
    return Grid(*(float(typed(number * spacing)) for number in (*ends, 1)))


class Varying(QWidget):
    """A row for each parameter that can vary: whether it does, and its lowest value, highest value and spacing."""

    def __init__(self, demo: Demo[Any], chosen: dict[str, Grid]) -> None:
        super().__init__()
        self.rows: dict[str, tuple[QCheckBox, list[QLineEdit]]] = {}
        headings = (_("lowest"), _("highest"), _("spacing"))
        grid = QGridLayout(self)
        for column, heading in enumerate(headings, start=1):
            grid.addWidget(label(heading, "muted"), 0, column)
        idle = blocked(demo)
        for name, parameter in demo.parameters.items():
            value = demo.values[name]
            can_vary = name not in idle and value is not None and 0 < size_of(value) <= MOST_VARIED
            if not isinstance(parameter, Scalar) or not (can_vary or name in chosen):
                continue
            row = grid.rowCount()
            tick = QCheckBox(spoken(parameter.label).replace("&", "&&"))
            tick.setChecked(name in chosen)
            fields = [QLineEdit(typed(number)) for number in chosen.get(name) or suggested_grid(parameter, value)]
            grid.addWidget(tick, row, 0)
            for column, (field, heading) in enumerate(zip(fields, headings, strict=True), start=1):
                field.setAccessibleName(f"{tick.text()}: {heading}")
                field.setEnabled(tick.isChecked())
                tick.toggled.connect(field.setEnabled)
                grid.addWidget(field, row, column)
            self.rows[name] = tick, fields
        grid.setRowStretch(grid.rowCount(), 1)

    def record(self) -> dict[str, list[float]]:
        ticked = {name: fields for name, (tick, fields) in self.rows.items() if tick.isChecked()}
        return {name: [parse_number(field.text()) for field in fields] for name, fields in ticked.items()}


class QuestionDialog(QDialog):
    def __init__(self, slide: Slide, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Question for homework"))
        self.question = slide.question
        """What the dialog has come to. It is None once the question has been removed."""
        old = self.question or Question("", (), {})
        session = slide.live()
        self._demo = session.demo
        self.text = QPlainTextEdit(old.text, tabChangesFocus=True)
        self.text.setAccessibleName(_("Question"))
        self.text.setPlaceholderText(_("Mathematics goes between dollar signs, as in $x_{k+1}$."))
        self.results = QListWidget()
        self.results.setAccessibleName(_("Results to ask for"))
        at = session.moment(whole=True)
        for name, value in Results(at).items():
            sample = _sample(result_value(name, plain(value)))
            item = QListWidgetItem(f"{result_label(session.demo.card, name)}   {sample}", self.results)
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setCheckState(Qt.CheckState.Checked if name in old.ask else Qt.CheckState.Unchecked)
        self.varying = Varying(session.demo, dict(old.vary))
        self.problem = label(color="bad", wrap=True)
        asked = _("Results to ask for, at step {k}") if session.demo.has_steps() else _("Results to ask for")
        parts = (
            label(_("Question"), bold=True),
            self.text,
            label(asked.format(k=at.k), bold=True),
            self.results,
            label(_("Numbers that differ for each student"), bold=True),
            scrolling(self.varying),
        )
        column = box(True, *parts, self.problem, self._buttons(), margins=(12, 12, 12, 12), on=self)
        for place, stretch in ((1, 1), (3, 2), (5, 3)):
            column.setStretch(place, stretch)
        self.resize(theme().px(560), theme().px(600))

    def _buttons(self) -> QDialogButtonBox:
        buttons = ok_or_cancel(self, self._finish)
        if self.question:
            remove = buttons.addButton(_("Remove the question"), QDialogButtonBox.ButtonRole.DestructiveRole)
            remove.clicked.connect(self._remove)
        return buttons

    def _finish(self) -> None:
        items = map(self.results.item, range(self.results.count()))
        ask = [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked]
        try:
            vary = self.varying.record()
            if not ask or not vary:
                raise ValueError(_("Tick at least one result to ask for, and one number that differs."))
            self.question = read_question({"text": self.text.toPlainText(), "ask": ask, "vary": vary}, self._demo)
        except ValueError as error:
            self.problem.setText(str(error))
        else:
            self.accept()

    def _remove(self) -> None:
        self.question = None
        self.accept()


def _sample(value: Any) -> str:
    """The beginning of a result's value, by which the teacher knows it."""
    if isinstance(value, list):
        shown = [*map(_sample, islice(value, 3)), *(["…"] if len(value) > 3 else [])]
        return "[" + ", ".join(shown) + "]"
    return typed(value, 4) if isinstance(value, float) else "–" if value is None else quoted(value)[1:-1]


def edit_question(window: Window) -> None:
    """The question is about the slide as it is on screen, so that is stored first."""
    window.editor.update() if window.slide else window.editor.add()
    if not (slide := window.slide) or slide.is_text:
        window.notice.say(_("A question needs a slide with a demo."))
        return
    dialog = QuestionDialog(slide, window)
    if dialog.exec() and dialog.question != slide.question:
        window.desk.lesson.put(slide.with_question(dialog.question))
        window.refresh()
    dialog.deleteLater()
