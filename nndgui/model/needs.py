"""Values that have an effect only at some settings of another parameter, which is called their switch.

A value that the user gives takes effect or is refused. A demo lists its `needs`, and the rest follows from them:
controls that would do nothing are disabled, and a call or edit that would do nothing gets a message.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Collection
from enum import Enum
from typing import TYPE_CHECKING, Any

from nndgui.language import _

from .parameters import plain

if TYPE_CHECKING:
    from .demo import Demo


class Filled(Enum):
    """The state of a switch that is a list, a text or an optional number."""

    EMPTY = "empty"
    GIVEN = "given"


EMPTY, GIVEN = Filled.EMPTY, Filled.GIVEN


class Needs:
    """The parameters in `names`, separated by spaces, count only while `switch` has one of the `settings`.

    `unless` is a test of the demo under which they count anyway. With `implied`, to give one of them also puts the
    switch to the first setting, if the user has not set it too. `message` is the refusal, where the switch's value
    would not explain it.
    """

    def __init__(
        self,
        names: str,
        switch: str,
        *settings: Any,
        unless: Callable[[Any], object] | None = None,
        implied: bool = False,
        message: str = "",
    ) -> None:
        self.names, self.switch, self.settings = names.split(), switch, settings
        self.unless, self.implied, self.message = unless, implied, message

    def met(self, demo: Demo[Any]) -> bool:
        return bool((self.settings and self._setting(demo) in self.settings) or (self.unless and self.unless(demo)))

    def _setting(self, demo: Demo[Any]) -> Any:
        value = demo.values[self.switch]
        if EMPTY in self.settings or GIVEN in self.settings:
            return EMPTY if _is_empty(value) else GIVEN
        return plain(value)

    def implied_value(self, demo: Demo[Any]) -> Any:
        """The value that puts the switch to the first setting."""
        if self.settings[0] is not EMPTY:
            return self.settings[0]
        return None if getattr(demo.parameters[self.switch], "optional", False) else []

    def refusal(self, name: str, demo: Demo[Any]) -> str:
        if self.message:
            return self.message
        if self.settings:
            template = _("{name} has no effect while {switch} is {setting}; {switch} must be {needed}")
        else:
            template = _("{name} has no effect while {switch} is {setting}")
        needed = _(" or ").join(map(_written, self.settings))
        return template.format(name=name, switch=self.switch, setting=_written(self._setting(demo)), needed=needed)


def _is_empty(value: Any) -> bool:
    return value is None or (hasattr(value, "__len__") and not len(value))


def _written(setting: Any) -> str:
    if isinstance(setting, Filled):
        return str(setting.value)
    return setting if isinstance(setting, str) else json.dumps(setting)


def blocked(demo: Demo[Any]) -> dict[str, Needs]:
    """The parameters that have no effect at these values, each with a need that is not met.

    A need that the user must meet goes before one that is implied.
    """
    unmet = sorted((need for need in demo.needs if not need.met(demo)), key=lambda need: not need.implied)
    return {name: need for need in unmet for name in need.names if name in demo.parameters}


def implied_switches(demo: Demo[Any], given: Collection[str]) -> dict[str, Any]:
    """The settings that must come along with the `given` parameters, whose values `demo` already holds."""
    filled = {name for name in given if not _is_empty(demo.values[name])}
    return {
        need.switch: need.implied_value(demo)
        for need in demo.needs
        if need.implied and need.switch not in given and filled.intersection(need.names) and not need.met(demo)
    }


def refuse_blocked(demo: Demo[Any], names: Collection[str]) -> None:
    """Raise ValueError, naming the switch, if one of these parameters has no effect."""
    for name, need in blocked(demo).items():
        if name in names and not _is_empty(demo.values[name]):
            raise ValueError(need.refusal(name, demo))
