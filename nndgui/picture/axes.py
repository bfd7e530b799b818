"""Axes: their ranges and ticks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.numbers import num, sup


class Axis(NamedTuple):
    label: str = ""
    lo: float = 0.0
    hi: float = 1.0
    log: bool = False
    whole: bool = False
    """Ticks at whole numbers only."""
    ticks: Mapping[float, str] | None = None
    """Own ticks; `{}` for none."""

    def scaled(self, value: Any) -> Any:
        """Values as they are laid out: their logarithm on a log axis, where 0 lies far below."""
        return np.log10(np.maximum(value, 1e-300)) if self.log else value

    @property
    def limits(self) -> tuple[float, float]:
        """The scaled range, made finite and wide enough to draw."""
        lo, hi = map(float, self.scaled((self.lo, self.hi)))
        if not abs(lo) + abs(hi) < 1e300:
            return 0.0, 1.0
        room = max(abs(lo), 1e-200) * 1e-9
        return (lo, hi) if abs(hi - lo) > room else (lo - max(room, 0.5), hi + max(room, 0.5))


class Tick(NamedTuple):
    value: float
    """As it is laid out: a logarithm on a log axis."""
    share: float
    """How far along the axis it lies, from 0 to 1."""
    text: str


def nice(step: float) -> float:
    """The least of 1, 2, 5 × 10ⁿ that is not below `step`."""
    power = 10.0 ** math.floor(math.log10(step))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= step * (1 - 1e-9))


def _extremes(data: Array) -> tuple[float, float]:
    """The least and greatest value. NaN is passed over, unless there is nothing else."""
    return (float(np.fmin.reduce(data)), float(np.fmax.reduce(data))) if data.size else (math.nan, math.nan)


def span(
    *values: Any, least: tuple[float, float] | None = None, pad: float = 0.06, log: bool = False
) -> tuple[float, float]:
    """An axis range that holds all finite `values` and at least `least`, in round numbers so that it seldom moves."""
    data = np.concatenate([np.asarray(value, dtype=float) for value in values], axis=None)
    low, high = _extremes(data)
    floor, ceiling = 0 if log else -1e290, 1e290
    if not floor < low <= high < ceiling:
        low, high = _extremes(data[(data > floor) & (data < ceiling)])
    if math.isnan(low):
        return least or ((0.1, 1.0) if log else (0.0, 1.0))
    lo, hi = least or (math.inf, -math.inf)
    if log:
        lo, hi = min(lo, 10.0 ** math.floor(math.log10(max(low, 1e-290)))), max(hi, 10.0 ** math.ceil(math.log10(high)))
        return (lo, hi) if hi > lo else (lo / 10, hi * 10)
    width = max(high, hi) - min(low, lo)
    width = width if width > 1e-9 * abs(high) + 1e-200 else abs(high) or 1.0
    step = nice(width / 12)
    return (
        lo if low >= lo else math.floor((low - pad * width) / step) * step,
        hi if high <= hi else math.ceil((high + pad * width) / step) * step,
    )


def extent(*values: Any, least: float = 1.0) -> tuple[float, float]:
    """A range from −r to r that holds all `values`, with r at least `least`."""
    lo, hi = span(*values, least=(-least, least))
    return -max(-lo, hi), max(-lo, hi)


def common_power(axis: Axis, lo: float, hi: float) -> int:
    """The power of ten, a multiple of 3, to take out of ticks that would be too long for the margin; else 0."""
    size = max(abs(lo), abs(hi))
    if axis.log or axis.ticks is not None or (0.01 if min(lo, hi) < 0 else 0.002) <= size < 1e5 or size < 1e-12:
        return 0
    return 3 * math.floor(math.log10(size) / 3 + 0.2)


def placed_ticks(axis: Axis, lo: float, hi: float, most: float, *, unit: float = 1.0) -> list[Tick]:
    """The axis's own ticks between lo and hi, or else about `most` round ones, whose texts count in `unit`s."""
    lo, hi = lo / unit, hi / unit
    own = [(float(axis.scaled(value)), text) for value, text in (axis.ticks or {}).items()]
    found = ticks(lo, hi, most, axis.log, axis.whole) if axis.ticks is None else own
    placed = [Tick(value * unit, (value - lo) / (hi - lo), text) for value, text in found]
    return [tick for tick in placed if -1e-6 <= tick.share <= 1 + 1e-6]


@lru_cache(256)
def ticks(lo: float, hi: float, most: float, log: bool, whole: bool) -> tuple[tuple[float, str], ...]:
    """(scaled position, label) of about `most` round ticks."""
    lo, hi = sorted((lo, hi))
    step = nice((hi - lo) / max(most, 1.6))
    if log and hi - lo >= 0.99:
        step = max(step, 1.0)
        powers = [round(k * step) for k in range(math.ceil(lo / step - 1e-9), math.floor(hi / step + 1e-9) + 1)]
        short = lo >= -3.01 and hi <= 4.01
        return tuple((power, num(10.0**power) if short else "10" + sup(power)) for power in powers)
    if log:
        inner = ticks(10 ** min(lo, 300), 10 ** min(lo, 300) * 10 ** (hi - lo), most, False, whole)
        return tuple((math.log10(value), label) for value, label in inner if value > 0)
    while math.floor(hi / step + 1e-9) - math.ceil(lo / step - 1e-9) < 1:  # one tick gives no scale
        step = nice(step / 2.6)
    step = max(step, 1.0) if whole else step
    values = [k * step for k in range(math.ceil(lo / step - 1e-9), math.floor(hi / step + 1e-9) + 1)]
    digits = max(4, 2 + math.ceil(math.log10(max(abs(lo), abs(hi)) / step)))
    return tuple((value, num(value, digits)) for value in values)
