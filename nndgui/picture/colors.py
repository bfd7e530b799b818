"""Colours by meaning, as (light, dark). Those in `INKS` keep 4.5:1 contrast with the paper, so text may use them."""

from __future__ import annotations

from functools import cache

import numpy as np

from nndgui.engine.arrays import Array

SURFACES = {
    "paper": ("#ffffff", "#181c24"),
    "window": ("#f2f4f8", "#10131a"),
    "field": ("#ffffff", "#222834"),
    "grid": ("#e9ecf2", "#262c38"),
    "edge": ("#d2d8e2", "#384152"),
    "faint": ("#a3acbc", "#737f96"),
    "solid": ("#1a2130", "#8794ad"),  # of a filled marker in ink: a white disc is how the book draws a hollow one
}
_HUES = {
    "blue": ("#1c62cf", "#6cabff"),
    "orange": ("#b8480a", "#ffa35c"),
    "green": ("#08775a", "#45d0a0"),
    "purple": ("#a13b95", "#eb93de"),
    "gold": ("#866400", "#e6c84f"),
    "teal": ("#0b718c", "#56cfe6"),
    "rose": ("#c02260", "#ff8fb3"),
    "violet": ("#6741d9", "#b3a0ff"),
    "olive": ("#587110", "#b0d153"),
    "brown": ("#86563a", "#d3ab8d"),
}
INKS = _HUES | {
    "ink": ("#1a2130", "#e9edf5"),
    "muted": ("#586276", "#a0aabd"),
    "accent": _HUES["blue"],
    "second": _HUES["orange"],
    "positive": _HUES["blue"],
    "negative": _HUES["orange"],
    "good": _HUES["green"],
    "warn": ("#8f5c00", "#f2bf4b"),
    "bad": ("#c92525", "#ff8585"),
}
PAINTS = {
    "paint_red": ("#e03e3e", "#ea5252"),
    "paint_orange": ("#f7931e", "#f89c32"),
    "paint_yellow": ("#f6d33c", "#f3d44e"),
    "paint_green": ("#4caf50", "#58b95c"),
    "paint_brown": ("#9a6b3c", "#a9794a"),
    "paint_steel": ("#8792a5", "#6b778c"),
    "paint_black": ("#14181f", "#0a0c10"),
    "paint_white": ("#ffffff", "#f4f6fa"),
}
"""For artwork, which looks alike in both themes."""
NAMED = SURFACES | INKS | PAINTS

RAMPS = {
    "signed": (
        ("#c9550d", "#f5b98a", "#ffffff", "#97bdf3", "#1c62cf"),
        ("#ffa35c", "#8a4e24", "#181c24", "#2b568f", "#6cabff"),
    ),
    "soft": (("#f6bd93", "#ffffff", "#9fc2f5"), ("#5c3319", "#181c24", "#1f4172")),
    "depth": (("#9dc0ee", "#cfe2f6", "#f0f6fa", "#fffdf6"), ("#2f5a94", "#223c60", "#1b2739", "#181c24")),
    "heat": (("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725"),) * 2,
    "terrain": (
        ("#3b76d1", "#58b0dc", "#9fdcc4", "#f3e8a6", "#f2b475"),
        ("#2c5fb5", "#3691c0", "#62b89b", "#c9bd72", "#d9934f"),
    ),
    "shade": (("#ffffff", "#1a2130"), ("#181c24", "#e9edf5")),
    "amount": (("#ffffff", "#97bdf3", "#1c62cf"), ("#181c24", "#2b568f", "#6cabff")),
}
"""`signed` and its paler form `soft` have zero in the middle. `depth` and `soft` are quiet enough to draw on."""

SERIES = tuple(_HUES)
SHAPES = ("circle", "square", "triangle", "diamond", "down", "star")


def series(index: int) -> str:
    """The colour of the index-th neuron, class or method."""
    return SERIES[int(index) % len(SERIES)]


def shape_of(index: int) -> str:
    """The marker of the index-th class, so that colour is never the only sign."""
    return SHAPES[int(index) % len(SHAPES)]


def legible(color: str) -> str:
    """The colour for the text of a shape: that of a faint one must still be readable."""
    return "muted" if color == "faint" else color


def sign_color(value: float) -> str:
    return "positive" if value > 0 else "negative" if value < 0 else "faint"


def ramp(name: str, share: float) -> str:
    """The colour `share` (0 to 1) of the way along a ramp."""
    return f"{name}:{round(255 * min(max(share, 0.0), 1.0)) if share == share else 0}"


def _channels(code: str) -> tuple[int, int, int]:
    return int(code[1:3], 16), int(code[3:5], 16), int(code[5:7], 16)


@cache
def ramp_table(name: str, dark: bool) -> Array:
    """256 rows of red, green and blue."""
    stops = np.array([_channels(code) for code in RAMPS[name][dark]])
    at = np.linspace(0, 255, len(stops))
    return np.column_stack([np.interp(np.arange(256), at, channel) for channel in stops.T]).round().astype(np.uint32)


def rgb(color: str, dark: bool) -> tuple[int, int, int]:
    """Of a name, a place on a ramp, or `#rrggbb` where the data themselves are colours."""
    if ":" in color:
        name, index = color.split(":")
        red, green, blue = ramp_table(name, dark)[int(index)].tolist()
        return red, green, blue
    if color not in NAMED and not color.startswith("#"):
        raise KeyError(f"there is no colour “{color}”; the names are {', '.join(NAMED)}")
    return _channels(color if color.startswith("#") else NAMED[color][dark])


def is_color(color: str) -> bool:
    """Whether `rgb` knows it."""
    try:
        rgb(color, False)
    except (KeyError, ValueError, IndexError):
        return False
    return True
