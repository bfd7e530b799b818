"""What a gesture, a button or a preset can change: parameters, the timeline, and display state."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")

Changes = Mapping[str, Any]
"""New values. Each key is the name of a parameter, a `Command` or a `DisplayState`."""
Display = Mapping[str, Any]
"""The values of all display state, by name, as a slide saves them."""


class Command(str):
    """Something to do once, such as going to a step."""


class DisplayState(str, Generic[T]):
    """A JSON value that changes the picture but no result, such as the point that is selected.

    Declare it once, `CHOSEN = DisplayState("chosen", 0)`. Set it with `{CHOSEN: 2}`, clear it with `{CHOSEN: None}`,
    and read it with `CHOSEN.of(at.display)`.
    """

    name: str
    default: T

    def __new__(cls, name: str, default: T) -> Self:
        state = super().__new__(cls, "@" + name)  # the sign keeps it apart from a parameter of the same name
        state.name = name
        state.default = default
        return state

    def of(self, display: Display) -> T:
        return display.get(self.name, self.default)


def is_parameter(key: str) -> bool:
    """Whether a key of some changes is meant as the name of a parameter."""
    return not isinstance(key, Command | DisplayState)


END = 2**31 - 1
"""Stands for the last step of any run."""

STEP = Command("@step")
"""Go to this step, or to `END`."""
PLAY = Command("@play")
"""Play on from the current step to this one, or to `END`."""
REPLAY = Command("@replay")
"""Run `Moment.phase` from 0 to 1 again, over this many seconds."""
OPEN = Command("@open")
"""Open another demo: (id, its parameters)."""

VIEW: DisplayState[Mapping[str, Any]] = DisplayState("view", {})
"""The zoom, as {plot's name: (left, right, bottom, top)}. A change touches only the plots it names; None resets one."""
CAMERA: DisplayState[Mapping[str, Any]] = DisplayState("camera", {})
"""{box's name: (turn, tilt)} in degrees."""
SCROLL: DisplayState[Mapping[str, Any]] = DisplayState("scroll", {})
"""{listing's name: (the place that the demo wanted, the place to which the user has scrolled)}. It is not saved."""
PINS: DisplayState[list[dict[str, Any]]] = DisplayState("pins", [])
"""Earlier curves, which stay as ghosts."""
FIGURES: DisplayState[list[str]] = DisplayState("figures", [])
"""The names of the figures that the user has chosen to see, in place of the demo's own choice."""
ENLARGED = DisplayState("enlarged", "")
"""The name of the figure or panel that is shown alone."""
INK: DisplayState[list[dict[str, Any]]] = DisplayState("ink", [])
"""The strokes of a presenter's pen, each {"panel", "color", "points"}."""
MOST_STROKES = 2000
PROBLEM = DisplayState("problem", "")
"""The name of the book's problem from which the values come, such as “E9.4 ii”."""
ASK = DisplayState("ask", False)
"""Whether all that comes after the step on screen is hidden, so that the class can predict it."""


def named_pins(display: Display) -> list[dict[str, Any]]:
    """The pins that the user has made, without the trails that edits leave by themselves."""
    return [pin for pin in PINS.of(display) if not pin.get("trail")]


def trails(display: Display) -> list[dict[str, Any]]:
    return [pin for pin in PINS.of(display) if pin.get("trail")]
