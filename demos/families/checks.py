"""Checks that parameters fit together."""

from typing import Any

from nndgui.demo import Demo, _


def check_lengths(demo: Demo[Any], first: str, *others: str) -> None:
    """Raise ValueError unless each of the `others` is as long as the parameter `first`."""
    wanted = len(demo.values[first])
    for name in others:
        if (found := len(demo.values[name])) != wanted:
            text = _("{name}: needs a number for each row of {first}, so {wanted}, not {found}")
            raise ValueError(text.format(name=name, first=first, wanted=wanted, found=found))
