"""The workbench's controls: a table, a choice of its columns, and the sizes of the hidden layers."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QSizePolicy

from nndgui.kit.controls.arrays import ArrayControl
from nndgui.kit.controls.basic import ChoiceControl, Control
from nndgui.kit.widgets.parts import Flow, Menu, box, button, label
from nndgui.language import _, ngettext, sentences
from nndgui.model.data.table import Table
from nndgui.model.demo import Adjust, Demo

if TYPE_CHECKING:
    from concurrent.futures import Future

    from .dialog import Aim

NOTES_SHOWN = 2


class TableControl(Control):
    """The demo's own table has built-in choices. A second table has none, and its answers can be saved."""

    def build(self) -> None:
        self._own = bool(self.parameter.options)
        self._remark = label("", "muted", 0.82, wrap=True)
        tools = [
            button(_("Open…"), self.browse, _("Read a text file, a workbook or a MATLAB file")),
            button(_("Paste"), self.paste),
        ]
        if self._own:
            self._menu = Menu(self.parameter.label)
            self._menu.addItems(list(self.parameter.options.values()))
            self._menu.currentIndexChanged.connect(lambda i: self.set(list(self.parameter.options)[i]))
            self.column.addLayout(box(False, self.caption(), self._menu, gap=8))
            tools.append(button(_("Edit…"), self.edit, _("Correct, add or remove rows")))
        else:
            self._clear = button(_("Remove"), partial(self.set, None))
            self._caption = self.caption()
            self.column.addLayout(box(False, self._caption, None, self._clear))
            tools.append(button(_("Save answers…"), self.browse_to_save, _("Save a CSV with the network's answers")))
        for tool in tools:
            tool.setAccessibleName(f"{self.parameter.label}: {tool.text()}")
        self.column.setSpacing(4)
        self.column.addWidget(Flow(tools))
        self.column.addWidget(self._remark)

    def refresh(self, demo: Demo[Any], adjust: Adjust) -> None:
        super().refresh(demo, adjust)
        if not self._own:
            self._tell("")
        elif not self.host.awaiting:  # asking for the notes would prepare the whole table before this frame
            notes = self.demo.notes
            if len(notes) > NOTES_SHOWN:
                notes = [*notes[:NOTES_SHOWN], _("The Data stage lists all {count} notes.").format(count=len(notes))]
            self._tell(sentences(*notes, self.demo.credit))

    def _tell(self, text: str) -> None:
        if text != self._remark.text() or self._remark.isHidden() == bool(text):
            self._remark.setText(text)
            self._remark.setHidden(not text)

    def show_value(self, value: Any, adjust: Adjust) -> None:
        size = ""
        if isinstance(value, Table):
            size = ngettext("{count:,} row", "{count:,} rows", value.length).format(count=value.length)
        if self._own:
            self._menu.blockSignals(True)
            self._menu.setPlaceholderText(_("Your own: {size}").format(size=size))
            self._menu.setCurrentIndex(-1 if size else list(self.parameter.options).index(value))
            self._menu.blockSignals(False)
        else:
            self._caption.setText(f"{self.parameter.label}: " + (size or _("none")))
            self._clear.setHidden(not size)

    @property
    def _aim(self) -> Aim:
        return self.demo.likely_target if self._own else None

    def browse(self) -> None:
        from .dialog import choose_table, open_table

        choose_table(self.window(), lambda path: open_table(self.window(), path, self.take, target=self._aim))

    def paste(self) -> None:
        from .dialog import paste_table

        paste_table(self.window(), QApplication.clipboard().text(), self.take, target=self._aim)

    def edit(self) -> None:
        from .dialog import edit_table

        edit_table(self.window(), self.demo.sheet, self.take)

    def browse_to_save(self) -> None:
        dialog = QFileDialog(self.window(), _("Save the answers"), "predictions.csv", "CSV (*.csv)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        dialog.fileSelected.connect(lambda name: self.save(Path(name)))
        dialog.open()

    def save(self, path: Path) -> None:
        from nndgui.model.data.writing import write_csv

        from .dialog import in_background

        demo, at = self.demo, self.host.moment()

        def write() -> int:
            with np.errstate(all="ignore"):
                table = demo.predicted(at)
            write_csv(path, table.lines())
            return table.length

        def written(rows: Future[int]) -> None:
            try:
                saved = ngettext("Saved {count} row as {name}.", "Saved {count} rows as {name}.", rows.result())
                self._tell(saved.format(count=rows.result(), name=path.name))
            except ValueError as error:
                self._tell("")
                self.say(str(error))

        self.say("")
        self._tell(_("Saving…"))
        in_background(self, write, written)


class ColumnsControl(Control):
    """A button whose menu lists the table's columns."""

    def build(self) -> None:
        self.menu = QMenu(self)
        self.menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu.aboutToShow.connect(self.list_columns)
        self._button = button("", lambda: None)
        self._button.setMenu(self.menu)
        self._button.setAccessibleName(self.parameter.label)
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row = box(False, self.caption(), self._button, gap=8)
        row.setStretch(1, 1)
        self.column.addLayout(row)

    @property
    def chosen(self) -> list[str]:
        """The columns in effect, whether they were named or found automatically."""
        name, roles = self.parameter.name, self.demo.roles
        if not self.parameter.automatic:
            return self.demo.named(name)
        return [one.name for one in roles.inputs] if name == "input_columns" else list(roles.targets)

    def refresh(self, demo: Demo[Any], adjust: Adjust) -> None:
        super().refresh(demo, adjust)
        chosen = self.chosen
        text = ", ".join(map(self.demo.shown, chosen))[:26] or _("none")
        if len(chosen) > 2:
            text = ngettext("{count} column", "{count} columns", len(chosen)).format(count=len(chosen))
        self._button.setText(text.replace("&", "&&"))

    def show_value(self, value: Any, adjust: Adjust) -> None:
        """The text depends on the table too, so `refresh` sets it."""

    def list_columns(self) -> None:
        self.menu.clear()
        chosen, one_by_one = self.chosen, self.parameter.name in ("target_columns", "label_column")
        if self.parameter.automatic:
            self.menu.addAction(_("Automatic"), partial(self.set, None))
            self.menu.addSeparator()
        menus = [(self.menu, one_by_one)]
        if one_by_one and not self.parameter.single:
            menus.append((self.menu.addMenu(_("Several")), False))
        for menu, alone in menus:
            for name in self.demo.sheet.names:
                toggled = [other for other in chosen if other != name] if name in chosen else [*chosen, name]
                text = self.demo.shown(name)[:60].replace("&", "&&")
                entry = menu.addAction(text, partial(self.set, [name] if alone else toggled))
                entry.setCheckable(True)
                entry.setChecked(name in chosen)


class LayersControl(ArrayControl):
    def build(self) -> None:
        super().build()
        self._fewer = button("−", lambda: self.set(self.value[:-1]), _("Remove the last hidden layer"))
        self._more = button("+", lambda: self.set([*self.value, *(self.value[-1:].tolist() or [5])]), _("Add a layer"))
        heading: Any = self.column.itemAt(0)
        for one in (self._fewer, self._more):
            one.setAccessibleName(one.toolTip())
            heading.layout().addWidget(one)

    def _name(self, index: tuple[int, ...]) -> str:
        return "S" + "¹²³⁴⁵⁶"[index[0]]

    def show_value(self, value: Any, adjust: Adjust) -> None:
        super().show_value(value, adjust)
        self._open.hide()
        self._fewer.setEnabled(len(value) > 0)
        self._more.setEnabled(len(value) < self.parameter.shape[0][1])


class OverruledControl(ChoiceControl):
    def refresh(self, demo: Demo[Any], adjust: Adjust) -> None:
        super().refresh(demo, adjust)
        self.show_value(self.value, adjust)

    def show_value(self, value: Any, adjust: Adjust) -> None:
        super().show_value(self.demo.member(f"{self.parameter.name}_used"), adjust)
