"""Pins: earlier curves kept as ghosts to compare against. They are display state, and so are saved with a slide."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.changes import PINS
from nndgui.model.demo import Demo
from nndgui.model.notation import literal
from nndgui.model.parameters import plain
from nndgui.model.pin_names import brief_values, pin_names

from .colors import NAMED, series
from .marks import Mark, Stroke

if TYPE_CHECKING:
    from .panel import Panel
    from .stage import Stage

MOST_PINS = 5
MOST_POINTS = 4000
"""Longer curves are thinned when they are pinned."""


class Points:
    """A curve's points. They turn into lists only when they are saved."""

    def __init__(self, array: Array) -> None:
        self.array = np.array(array[:: len(array) // MOST_POINTS + 1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self.array.tobytes() == other.array.tobytes()

    def tolist(self) -> Any:
        return plain(self.array)


def can_pin(stage: Stage) -> bool:
    return any(panel.curves for panel in stage.panels.values())


def pinned(stage: Stage, demo: Demo[Any], trails: int = 0) -> list[dict[str, Any]]:
    """The pins with the present curves added: as a pin with a name, or as one of so many `trails` without."""
    curves = {
        name: [{"points": Points(points), "color": color} for points, color in panel.curves]
        for name, panel in stage.panels.items()
        if panel.curves
    }
    pins = PINS.of(stage.display)
    alike = [pin for pin in pins if pin.get("trail", False) == bool(trails) and pin["curves"] != curves]
    others = [pin for pin in pins if pin.get("trail", False) != bool(trails)]
    new: dict[str, Any] = {"label": "", "trail": bool(trails), "curves": curves}
    if not trails:
        new["values"] = brief_values(demo)
    return others + [*alike, new][-(trails or MOST_PINS) :]


def draw_pins(stage: Stage, demo: Demo[Any]) -> None:
    """The ghosts go under each panel's first main curve, where they stay cached while that curve moves."""
    pins = PINS.of(stage.display)
    named = [pin for pin in pins if not pin.get("trail")]
    trails = [pin for pin in pins if pin.get("trail")]
    names = pin_names(named, demo) if named else []
    for panel in stage.shown if pins else ():
        ghosts: list[Mark] = []
        for age, pin in reversed(list(enumerate(reversed(trails)))):
            alpha = max(0.5 / (1 + 0.3 * age), 0.28)
            for xy, data, color in _lines(panel, pin):
                ghosts.append(Stroke(xy, color if color in NAMED else "muted", alpha, 1.4 * panel.scale, data=data))
        for number, pin in enumerate(named):
            for xy, data, _color in _lines(panel, pin):
                ghosts.append(Stroke(xy, series(number + 3), 0.85, 1.8 * panel.scale, "dash", data=data))
                panel.key(literal(names[number][:80]), series(number + 3), style="dash")
        place = len(panel.marks) if panel.first_curve is None else panel.first_curve
        panel.marks[place:place] = ghosts


def _lines(panel: Panel, pin: dict[str, Any]) -> list[tuple[bytes, bytes | None, str]]:
    if not (lines := pin["curves"].get(panel.name)):
        return []
    # The lines are kept beside their arrays, so that their id cannot pass to another object.
    arrays = panel.stage.keep(("pin", id(lines)), partial(_arrays, lines))[1]
    return panel.stage.keep(
        ("ghost", id(lines), panel.projection),
        lambda: [(*panel.traced(xy), color) for xy, color in arrays if xy.shape[1:] == (panel.dimensions,)],
    )


def _arrays(lines: Any) -> tuple[Any, list[tuple[Array, str]]]:
    def array(points: Any) -> Array:
        return points.array if isinstance(points, Points) else np.array(points, dtype=float)

    return lines, [(array(line["points"]), line["color"]) for line in lines]
