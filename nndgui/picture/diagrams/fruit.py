"""A fruit drawn from its three measurements. Its look changes smoothly from any one kind to any other."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import N_
from nndgui.picture.colors import rgb
from nndgui.picture.marks import Fill, Mark, Markers, Stroke
from nndgui.picture.sketch import Sketch, packed, pairs

FRUIT = {"orange": (1, -1, -1), "apple": (1, 1, -1), "banana": (-1, 1, -1), "pineapple": (-1, -1, 1)}
"""The book's four, as shape, texture and weight."""
SENSORS = (
    (N_("shape"), N_("elliptical"), N_("round")),
    (N_("texture"), N_("rough"), N_("smooth")),
    (N_("weight"), N_("light"), N_("heavy")),
)
"""Each sensor's name, and what −1 and +1 mean. Pass them through `_` to show them."""

_TURN = np.linspace(0, 2 * np.pi, 53)
_SEEDS = np.arange(1, 19)
_PORES = 0.8 * np.sqrt(_SEEDS / len(_SEEDS)) * np.exp(2.39996j * _SEEDS)
_LEAF = np.array([0, 0.25 + 0.2j, 0.6 + 0.22j, 1, 0.7 - 0.16j, 0.3 - 0.17j])
_CROWN = np.array([-0.3, -0.75 + 0.6j, -0.25 + 0.38j, -0.38 + 1j, -0.1 + 0.6j, 1.25j])
_CROWN = np.append(_CROWN, -_CROWN[-2::-1].conj())


class Part(NamedTuple):
    """Points x + iy around the fruit's middle, in radii. `kind` is `fill`, `line` or `dots`."""

    kind: str
    z: Array
    color: str
    alpha: float = 1.0
    size: float = 0.0


def mixed(colors: Sequence[str], shares: Any) -> str:
    """A paint that is a blend of others, alike in both themes."""
    paints = np.mean([[rgb(color, dark) for color in colors] for dark in (False, True)], axis=0)
    return "#" + bytes((np.divide(shares, np.sum(shares)) @ paints).round().astype(np.uint8)).hex()


@lru_cache(512)
def _parts(shape: float, texture: float, weight: float) -> tuple[float, list[Part]]:
    """How far the fruit reaches below its middle, and its parts from back to front."""
    round_, smooth, heavy = (shape + 1) / 2, (texture + 1) / 2, (weight + 1) / 2
    oblong, rough, size = 1 - round_, 1 - smooth, 0.88 + 0.24 * heavy
    apple, banana, pineapple = round_ * smooth, oblong * smooth, oblong * rough * heavy
    wide, tall = 1 + 0.34 * oblong + 0.2 * banana - 0.6 * pineapple, 1 - 0.24 * oblong - 0.36 * banana + 0.2 * pineapple

    def body(z: Array) -> Array:
        x, y = z.real, z.imag
        dimple = 0.2 * apple * y * (0.7 + 0.3 * y) * np.exp(-9 * x * x)
        return size * (wide * x * (1 + 0.08 * apple * y) + 1j * (tall * y - dimple + banana * (0.7 * x * x - 0.2)))

    outline = body(np.exp(1j * _TURN) * (1 + 0.022 * rough * np.cos(26 * _TURN)))
    shares = (max(rough - pineapple, 0), apple, banana + 0.6 * pineapple, 0.4 * pineapple)
    skin = mixed(("paint_orange", "paint_red", "paint_yellow", "paint_brown"), shares)
    dark, top = mixed((skin, "paint_black"), (3, 1.3)), body(np.array([1j]))[0]
    parts = []
    if pineapple > 0.1:
        parts.append(Part("fill", top - 0.12j + 0.72 * pineapple * _CROWN, "paint_green"))
    if (stalk := 1 - banana - pineapple) > 0.15:
        parts.append(Part("fill", top + 0.08j + stalk * (0.55 + 0.27j) * _LEAF, "paint_green"))
        parts.append(Part("line", top + np.array([-0.1j, stalk * (-0.07 + 0.3j)]), "paint_brown", 1.0, 0.12))
    parts += [Part("fill", outline, skin), Part("line", outline, dark, 1.0, 0.06)]
    if rough > 0.05:
        parts.append(Part("dots", body(_PORES), dark, round(0.75 * rough, 1), 0.11 + 0.1 * pineapple))
    if smooth > 0.05:
        arc = np.exp(1j * np.linspace(1.85, 2.85, 8))
        parts.append(Part("fill", body(np.append(0.8 * arc, 0.6 * arc[-2:0:-1])), "paint_white", 0.75 * smooth))
    if banana > 0.5:
        parts.append(Part("dots", body(np.array([-1 + 0j, 1])), "paint_brown", 1.0, 0.22 * banana))
    return float(-outline.imag.min()), parts


@lru_cache(512)
def _marks(look: tuple[float, ...], x: float, y: float, r: float, tilt: float, alpha: float) -> list[Mark]:
    if len(look) != 3:
        return [Markers(packed(x, y - 0.8 * r), "circle", round(1.6 * r), "paint_steel", alpha)]
    below, parts = _parts(*look)
    marks: list[Mark] = []
    for kind, z, color, opacity, size in parts:
        z = z * (r * complex(math.cos(tilt), math.sin(tilt)))
        xy = pairs(x + z.real, y - below * r - z.imag).tobytes()
        if kind == "fill":
            marks.append(Fill(xy, color, opacity * alpha))
        elif kind == "line":
            marks.append(Stroke(xy, color, alpha, max(size * r, 1.0) if len(z) == 2 else 1.0))
        else:
            marks.append(Markers(xy, "circle", size * r, color, opacity * alpha))
    return marks


def draw_fruit(panel: Sketch, foot: Any, p: Any, radius: float, *, tilt: float = 0.0, alpha: float = 1.0) -> None:
    """The fruit p = [shape, texture, weight], standing on the point `foot`. Any other input is a plain disc."""
    look = tuple(round(min(max(float(value), -1.0), 1.0), 2) for value in p)
    x, y = panel.px(foot)[0].tolist()
    panel.marks += _marks(look, x, y, radius * panel.scale, tilt, alpha)
