"""All controls of a demo, under their headings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QToolButton, QWidget

from nndgui.kit.data.controls import ColumnsControl, LayersControl, OverruledControl, TableControl
from nndgui.kit.host import Host
from nndgui.kit.theme import theme
from nndgui.kit.widgets.icons import icon
from nndgui.kit.widgets.parts import box, tool
from nndgui.language import _
from nndgui.model.data.parameters import Columns, Layers, Overruled, TableParameter
from nndgui.model.demo import Adjust, Demo
from nndgui.model.parameters import Numbers, Parameter, starts_folded

from .arrays import ArrayControl
from .basic import Control, simple_control

CONTROLS: dict[type, Callable[[Any, Host], Control]] = {
    TableParameter: TableControl,
    Columns: ColumnsControl,
    Layers: LayersControl,
    Overruled: OverruledControl,
    Numbers: ArrayControl,
}
"""Controls of the kinds that `simple_control` does not cover."""
_PLAIN = Adjust()


def control_for(parameter: Parameter[Any], host: Host) -> Control:
    return next((make for kind, make in CONTROLS.items() if isinstance(parameter, kind)), simple_control)(
        parameter, host
    )


class ControlPanel(QWidget):
    toggled = Signal(QWidget)
    """A group's heading has been clicked. This passes what should now be in view."""
    most_rows = Control.most_rows

    def __init__(
        self,
        demo: Demo[Any],
        parameters: Iterable[Parameter[Any]],
        host: Host,
        unfolded: dict[str, bool],
        parent: QWidget,
    ) -> None:
        """`unfolded` remembers which groups are open. A folded group's controls are built when it is first opened."""
        super().__init__(parent)
        self.controls: list[Control] = []
        self._demo, self._host, self._unfolded = demo, host, unfolded
        self._groups: dict[str, list[Parameter[Any]]] = {"": []}
        self._bodies: dict[str, tuple[QToolButton, QWidget]] = {}
        for parameter in parameters:
            self._groups.setdefault(parameter.group, []).append(parameter)
        column = box(True, gap=7, on=self)
        self._fill(column, "")
        for group in sorted(filter(None, self._groups), key=lambda name: name if starts_folded(name) else ""):
            heading, body = tool("forward", _(group), partial(self._clicked, group)), QWidget()
            heading.setText(_(group))
            heading.setToolTip("")
            heading.setFont(theme().font(0.92, bold=True))
            heading.setIconSize(heading.iconSize() * 0.7)
            heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            column.addWidget(heading)
            column.addWidget(body)
            self._bodies[group] = heading, body
            self._fold(group, unfolded.get(group, not starts_folded(group)))
        self.refresh(demo)

    def _fill(self, column: QBoxLayout, group: str) -> None:
        for parameter in self._groups[group]:
            self.controls.append(control_for(parameter, self._host))
            self.controls[-1].most_rows = self.most_rows
            column.addWidget(self.controls[-1])

    def _fold(self, group: str, unfolded: bool) -> None:
        heading, body = self._bodies[group]
        self._unfolded[group] = unfolded
        if unfolded and not body.layout():
            self._fill(box(True, gap=7, on=body), group)
        heading.setIcon(icon("down" if unfolded else "forward", theme().dark, "muted"))
        body.setHidden(not unfolded)

    def _clicked(self, group: str) -> None:
        self.toggle(group)
        self.toggled.emit(self._bodies[group][self._unfolded[group]])

    def toggle(self, group: str) -> None:
        self._fold(group, not self._unfolded[group])
        self.refresh(self._demo)

    def unfold(self) -> None:
        for group in self._bodies:
            if not self._unfolded[group]:
                self.toggle(group)

    def refresh(self, demo: Demo[Any]) -> None:
        self._demo, adjusted = demo, demo.adjustments()
        for control in self.controls:
            control.refresh(demo, adjusted.get(control.parameter.name, _PLAIN))
        for group, (heading, _body) in self._bodies.items():
            empty = not any(adjusted.get(one.name, _PLAIN).visible for one in self._groups[group])
            if empty != heading.isHidden():
                heading.setHidden(empty)


class LowPanel(ControlPanel):
    """For the foot of a presenter's screen, where each row of sliders takes height from the picture."""

    most_rows = 2
