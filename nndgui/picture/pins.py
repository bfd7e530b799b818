"""Pins: earlier curves kept as ghosts to compare against. They are display state, and so are saved with a slide."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.model.notation import literal
from nndgui.model.parameters import plain

from .colors import NAMED, series

if TYPE_CHECKING:
    from .stage import Stage

MOST_PINS = 5
MOST_POINTS = 4000
"""Longer curves are thinned when they are pinned."""


def can_pin(stage: Stage) -> bool:
    return any(panel.curves for panel in stage.panels.values())


def pinned(stage: Stage, label: str, trails: int = 0) -> list[dict[str, Any]]:
    """The pins with the present curves added: under `label`, or as one of so many unlabelled `trails`."""
    curves = {
        name: [
            {"points": plain(points[:: len(points) // MOST_POINTS + 1]), "color": color}
            for points, color in panel.curves
        ]
        for name, panel in stage.panels.items()
        if panel.curves
    }
    pins = stage.display.get("pins", ())
    alike = [pin for pin in pins if pin.get("trail", False) == bool(trails) and pin["curves"] != curves]
    others = [pin for pin in pins if pin.get("trail", False) != bool(trails)]
    new = {"label": label, "trail": bool(trails), "curves": curves}
    return others + [*alike, new][-(trails or MOST_PINS) :]


def draw_pins(stage: Stage) -> None:
    pins = stage.display.get("pins", ())
    named = [pin for pin in pins if not pin.get("trail")]
    trails = [pin for pin in pins if pin.get("trail")]
    for number, pin in (*enumerate(named), *enumerate(reversed(trails))):
        # The pin itself is kept beside its arrays, so that its id cannot pass to another object.
        _, curves = stage.keep(("pin", id(pin)), _arrays(pin))
        for name, lines in curves.items():
            panel = stage.panels.get(name)
            for points, color in lines if panel else ():
                if not panel or points.shape[1:] != (panel.dimensions,):
                    continue
                if pin.get("trail"):
                    panel.line(points, color if color in NAMED else "muted", 1.4, alpha=max(0.42 / (1 + 0.45 * number), 0.17))
                else:
                    panel.line(points, series(number + 3), 1.8, dash="dash", alpha=0.85, name=literal(pin["label"]))


def _arrays(pin: dict[str, Any]) -> Any:
    return lambda: (
        pin,
        {
            name: [(np.array(line["points"], dtype=float), line["color"]) for line in lines]
            for name, lines in pin["curves"].items()
        },
    )
