"""Keeping the parameters w1, b1 and w2 of a radial basis network at the same number of neurons."""

from typing import Any

import numpy as np

from nndgui.demo import Demo

from ..families.checks import check_lengths

PER_NEURON = ("w1", "b1", "w2")


def check_neurons(demo: Demo[Any]) -> None:
    check_lengths(demo, *PER_NEURON)


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list | np.ndarray) else 0


def matched(demo: Demo[Any], changes: dict[str, Any]) -> dict[str, Any]:
    """When an edit changes the length of w1, b1 or w2, the other two follow. New entries repeat old ones."""
    size = next(filter(None, (_length(changes.get(name)) for name in PER_NEURON)), 0)
    if not size:
        return changes
    rows = np.arange(size) % len(demo.values["w1"])
    return {name: demo.values[name][rows] for name in PER_NEURON} | changes


def counted(changes: dict[str, Any]) -> dict[str, Any]:
    """When an edit gives own centers, the slider for the number of hills counts them."""
    own = _length(changes.get("w1"))
    return {"hidden": own} | changes if own else changes
