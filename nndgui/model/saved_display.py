"""Checks the display state that a file holds, before anything is drawn with it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from nndgui.language import _

from .changes import ASK, CAMERA, ENLARGED, FIGURES, INK, MOST_STROKES, PINS, PROBLEM, VIEW, Display, DisplayState

MOST_PINS_AND_TRAILS = 50


def _numbers(value: Any, size: int) -> bool:
    return (
        isinstance(value, list)
        and len(value) == size
        and all(type(v) in (int, float) and abs(v) < 1e300 for v in value)
    )


def _is_pin(pin: Any) -> bool:
    try:
        lines = [line for lines in pin["curves"].values() for line in lines]
        points = [np.array(line["points"], dtype=float) for line in lines]
        return (
            isinstance(pin["label"], str)
            and isinstance(pin.get("values", {}), dict)
            and all(isinstance(line["color"], str) for line in lines)
            and all(one.ndim == 2 or not one.size for one in points)
        )
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return False


def _is_view(view: Any) -> bool:
    return _numbers(view, 4) and view[0] != view[1] and view[2] != view[3]


def _is_stroke(stroke: Any) -> bool:
    if not isinstance(stroke, dict) or not isinstance(stroke.get("points"), list):
        return False
    named = isinstance(stroke.get("panel"), str) and isinstance(stroke.get("color"), str)
    return named and all(_numbers(point, 2) for point in stroke["points"])


def _is_list(value: Any, is_member: Callable[[Any], bool], most: int) -> bool:
    return isinstance(value, list) and len(value) <= most and all(map(is_member, value))


_TESTS: dict[DisplayState[Any], Callable[[Any], bool]] = {
    VIEW: lambda views: isinstance(views, dict) and all(map(_is_view, views.values())),
    CAMERA: lambda cameras: isinstance(cameras, dict) and all(_numbers(camera, 2) for camera in cameras.values()),
    PINS: lambda pins: _is_list(pins, _is_pin, MOST_PINS_AND_TRAILS),
    INK: lambda strokes: _is_list(strokes, _is_stroke, MOST_STROKES),
    FIGURES: lambda names: isinstance(names, list) and all(isinstance(name, str) for name in names),
    ENLARGED: lambda name: isinstance(name, str),
    PROBLEM: lambda name: isinstance(name, str),
    ASK: lambda asking: isinstance(asking, bool),
}


def check_display(display: Display) -> None:
    for state, is_sound in _TESTS.items():
        if not is_sound(state.of(display)):
            raise ValueError(_("its display state “{name}” is damaged").format(name=state.name))
