"""A control for each kind of parameter."""

from __future__ import annotations

import json
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from nndgui.engine.transfer import TRANSFERS
from nndgui.kit.host import Host
from nndgui.kit.theme import theme
from nndgui.kit.widgets.captions import Caption, TypesetCheck, TypesetMenu, typeset_button, typeset_part
from nndgui.kit.widgets.fields import Field
from nndgui.kit.widgets.flat import Check
from nndgui.kit.widgets.icons import icon
from nndgui.kit.widgets.parts import Flow, Menu, box, button, label
from nndgui.kit.widgets.sliders import ValueSlider
from nndgui.language import _
from nndgui.language.full_width import in_letters, narrowed
from nndgui.model.demo import Adjust, Demo
from nndgui.model.notation import spoken
from nndgui.model.numbers import quoted, typed
from nndgui.model.parameters import Choice, Choices, Data, Parameter, Scalar, Seed, Switch, Text, plain


class Control(QWidget):
    """Shows one parameter and edits it. Its object name is the parameter's."""

    most_rows = 1000
    """More sliders than this stand side by side."""

    def __init__(self, parameter: Any, host: Host) -> None:
        super().__init__()
        self.parameter, self.host = parameter, host
        self.value: Any = None
        self.demo: Any = None
        self._shown: Adjust | None = None
        self._message: QLabel | None = None
        self.setObjectName(parameter.name)
        self.setToolTip(
            _("{help}\nIn scripts: {name}").format(help=spoken(parameter.help), name=parameter.name).strip()
        )
        self.column = box(True, gap=1, on=self)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show_value(self, value: Any, adjust: Adjust) -> None:
        raise NotImplementedError

    def refresh(self, demo: Demo[Any], adjust: Adjust) -> None:
        self.demo, value = demo, demo.values[self.parameter.name]
        is_adjusted_anew = adjust is not self._shown and adjust != self._shown
        if value is not self.value or is_adjusted_anew:
            if is_adjusted_anew:
                self.setEnabled(adjust.enabled)
                if self.isHidden() == adjust.visible and (self._shown or not adjust.visible):
                    self.setVisible(adjust.visible)
            self.value, self._shown = value, adjust
            self.show_value(value, adjust)
            self.say("")

    def take(self, value: Any) -> str:
        """Make the edit, or return why it is refused."""
        return self.host.edit({self.parameter.name: value}, quiet=True).removeprefix(f"{self.parameter.name}: ")

    def set(self, value: Any) -> str:
        """Make the edit. If it is refused, the control goes back to the last good value and says why."""
        before = self.value
        message = self.take(value)
        if self._shown and self.value is before:  # a new value has been shown already
            self.show_value(self.value, self._shown)
        self.say(message)
        return message

    def say(self, message: str) -> None:
        if message and not self._message:
            self._message = label("", "bad", 0.9, wrap=True)
            self._message.setObjectName("message")
            self.column.addWidget(self._message)
        if self._message:
            self._message.setText(message[:1].upper() + message[1:])
            self._message.setVisible(bool(message))

    def field(self, name: str, accept: Any, width: int = 0) -> Field:
        made = Field(name, accept)
        made.refused.connect(self.say)
        made.setAutoFillBackground(True)  # so that a new number repaints nothing behind the field
        if width:
            made.setFixedWidth(theme().px(width))
            made.setAlignment(Qt.AlignmentFlag.AlignRight)
        return made

    def caption(self) -> QLabel:
        return Caption(self.parameter.markup, wrap=in_letters(self.parameter.label) > 24)


class NumberControl(Control):
    def build(self) -> None:
        parameter = self.parameter
        self._field = self.field(parameter.label, self.set, 72)
        self._field.setPlaceholderText(_("none") if parameter.optional else "")
        self._slider = None
        if isinstance(parameter, Seed):
            another = button(_("Next"), lambda: self.set(self.value + 1), _("Draw other random numbers"))
            another.setAccessibleName(_("next random seed"))
            self.column.addLayout(box(False, self.caption(), None, another, self._field))
            return
        self._slider = ValueSlider(parameter.label, parameter, self.host, self.set)
        self._slider.setObjectName(parameter.name)
        self.column.addLayout(box(False, self.caption(), self._field))
        self.column.addWidget(self._slider)

    def show_value(self, value: Any, adjust: Adjust) -> None:
        self._field.show_text("" if value is None else str(value) if isinstance(value, int) else typed(value, 5))
        if self._slider:
            self._slider.show_number(value, adjust)


class SwitchControl(Control):
    def build(self) -> None:
        markup = self.parameter.markup
        self._box = TypesetCheck(markup) if typeset_part(markup) else Check(markup)
        self._box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._box.clicked.connect(self.set)
        self.column.addWidget(self._box)

    def show_value(self, value: Any, adjust: Adjust) -> None:
        self._box.setChecked(value)


class ChoiceControl(Control):
    def build(self) -> None:
        self._keys = list(self.parameter.options)
        self._menu = TypesetMenu(self.parameter.label, self.parameter.options.values())
        for index, key in enumerate(self._keys):
            if TRANSFERS.keys() >= set(self._keys):
                self._menu.setItemIcon(index, icon(key, theme().dark, "accent"))
        self._menu.currentIndexChanged.connect(self._chosen)
        longest = max(in_letters(spoken(one)) for one in self.parameter.options.values())
        roomy = in_letters(self.parameter.label) + longest < 32
        self.column.addLayout(box(not roomy, self.caption(), self._menu, gap=8 if roomy else 2))

    def _chosen(self, index: int) -> None:
        self.set(self._keys[index])

    def show_value(self, value: Any, adjust: Adjust) -> None:
        self._menu.blockSignals(True)
        self._menu.setCurrentIndex(self._keys.index(value))
        self._menu.blockSignals(False)


class ButtonsControl(Control):
    """Options as buttons that stay down: several for `Choices`, and one for a `Choice` in the bar above the stage."""

    def build(self) -> None:
        options = self.parameter.options.items()
        self._buttons: dict[Any, QPushButton] = {
            key: typeset_button(text, partial(self._press, key)) for key, text in options
        }
        for one in self._buttons.values():
            one.setCheckable(True)
            one.setAccessibleName(f"{self.parameter.label}: {one.text()}")
        if self.parameter.place == "stage":
            self.column.addLayout(box(False, *self._buttons.values(), gap=2, margins=(0, 0, 8, 0)))
        else:
            self.column.addLayout(box(True, self.caption(), Flow(list(self._buttons.values())), gap=3))

    def _press(self, key: Any) -> None:
        if not isinstance(self.parameter, Choices):
            self.set(key)
        else:
            self.set([other for other in self.value if other != key] if key in self.value else [*self.value, key])

    def show_value(self, value: Any, adjust: Adjust) -> None:
        for key, one in self._buttons.items():
            one.setChecked(key in value if isinstance(self.parameter, Choices) else key == value)


class TextControl(Control):
    def build(self) -> None:
        self._field = self.field(self.parameter.label, self._typed)
        heading = box(False, self.caption())
        self._examples = self.parameter.examples if isinstance(self.parameter, Text) else {}
        if self._examples:
            self._menu = Menu(_("examples of {label}").format(label=self.parameter.label))
            self._menu.setPlaceholderText(_("Examples"))
            self._menu.addItems(list(self._examples))
            self._menu.textActivated.connect(self._example)
            heading.addWidget(self._menu)
        self.column.addLayout(box(True, heading, self._field, gap=3))

    def _example(self, name: str) -> None:
        self.set(self._examples[name])

    def _typed(self, text: str) -> str:
        try:
            value = json.loads(narrowed(text).replace("−", "-")) if isinstance(self.parameter, Data) else text
        except (ValueError, RecursionError):
            if text.lstrip()[:1] in "[{":
                return _("{text} is not valid JSON").format(text=quoted(text))
            value = text
        return self.take(value)

    def show_value(self, value: Any, adjust: Adjust) -> None:
        self._field.show_text(value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False))
        if self._examples:
            texts = list(self._examples.values())
            self._menu.setCurrentIndex(texts.index(value) if value in texts else -1)


def simple_control(parameter: Parameter[Any], host: Host) -> Control:
    if isinstance(parameter, Scalar):
        return NumberControl(parameter, host)
    if isinstance(parameter, Switch):
        return SwitchControl(parameter, host)
    if isinstance(parameter, Choice) and parameter.place != "stage":
        return ChoiceControl(parameter, host)
    return (ButtonsControl if isinstance(parameter, Choice | Choices) else TextControl)(parameter, host)
