"""Follows a state that circles the origin of the plane, for up to some hundred thousand laps.

A lap starts on the upper half of the y₂ axis, at the height e^ρ. Its time and its change of ρ are smooth functions of
ρ, so polynomials through a dozen trial laps stand in for thousands. Only the laps that are looked at are then solved.
No general solver can do this job: see docs/methods.md.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from itertools import count

import numpy as np

from nndgui.engine.arrays import Array

from .integrator import Rate, Tolerance, TooFast, Vector, pieces, read, solve

_TRIALS = np.cos(np.pi * (np.arange(12) + 0.5) / 12)
_CHEBYSHEV = np.linalg.inv(np.cos(np.arccos(_TRIALS)[:, None] * np.arange(len(_TRIALS))))
_AT_REST = math.log(1e-8)
_PAUSE = 100
"""Steps between two pauses. A lap read off the polynomials counts as one step."""
_MOST_WORK = 800_000


def circle(rate: Rate, y: Vector, times: Array, error: float) -> Iterator[Array]:
    """Blocks of rows as from `solve`. The origin is an equilibrium, and `error` the relative error of a step."""

    def part(stop: int) -> Iterator[Array]:
        return solve(rate, y, times[done:stop] - t, Tolerance(1e-8 * min(math.hypot(*y), 1) + 1e-300, 1e-8))

    t, done, work, due = 0.0, 0, 0, 0.0
    for lap in _laps(rate, y, float(times[-1]), error):
        work += lap if isinstance(lap, int) else 1
        if work > _MOST_WORK:
            raise TooFast
        if isinstance(lap, int):
            yield np.empty((0, 2))
            continue
        if lap[0] > due:
            ready = int(np.searchsorted(times, lap[0]))
            yield from part(ready)
            done, due = ready, float(times[ready])
        t, y = lap[0], (0.0, math.exp(lap[1]))
    yield from part(len(times))


def _laps(rate: Rate, y: Vector, end: float, error: float) -> Iterator[tuple[float, float] | int]:
    """The time and ρ at which each lap starts, and at each pause the number of steps that it stands for."""
    t, rho, reach = 0.0, math.inf, 1.0
    while lap := (yield from _lap(rate, y, end - t, error)):
        time, change, rho = lap[0], lap[1] - rho, lap[1]
        if (t := t + time) >= end:
            return
        if rho < _AT_REST and -math.inf < change < 0:
            yield t, -math.inf
            return
        yield t, rho
        left = (end - t) / time
        if left > 30 and abs(change) < reach / 30:
            half = min(reach, abs(change) * left + 1e-4) / 2
            middle = rho + math.copysign(0.95 * half, change)
            terms = yield from _fit(rate, middle, half, 3 * time, error)
            reach = min(4 * half, 4.0) if terms else half / 2
            while terms and abs(s := (rho - middle) / half) <= 1:
                time = change = 0.0
                for time_term, change_term in terms:
                    time, change = time * s + time_term, change * s + change_term
                t, rho = t + time, rho + change
                if t >= end:
                    return
                yield t, rho
        y = (0.0, math.exp(rho))


def _fit(
    rate: Rate, middle: float, half: float, limit: float, error: float
) -> Generator[int, None, list[list[float]] | None]:
    """A lap's time and change of ρ in falling powers of (ρ − middle)/half, if these are as exact as the laps."""
    found = []
    for rho in (middle + half * _TRIALS).tolist():
        if not (lap := (yield from _lap(rate, (0.0, math.exp(rho)), limit, error))):
            return None
        found.append((lap[0], lap[1] - rho))
    if (np.abs(_CHEBYSHEV[-2:] @ found) > (20 * error * limit, 20 * error)).any():
        return None
    return np.linalg.solve(np.vander(_TRIALS), found).tolist()


def _lap(rate: Rate, y: Vector, limit: float, error: float) -> Generator[int, None, tuple[float, float] | None]:
    """How long it takes to come round to the axis, and ρ there. None if that is longer than `limit`."""
    taken = count()
    for piece in pieces(rate, y, limit, Tolerance(error * min(math.hypot(*y), 1), error)):
        if piece is None:
            yield 0
            continue
        if not next(taken) % _PAUSE:
            yield _PAUSE
        start, length, before, after = piece[:4]
        if before[0] and (before[0] > 0) != (after[0] > 0):
            piece, time = (0.0, *piece[1:]), length * before[0] / (before[0] - after[0])
            for _ in range(4):  # Newton's method
                (y,) = read([piece], np.array([time])).tolist()
                time = min(max(time - y[0] / (rate(y)[0] or math.inf), 0.0), length)
            if y[1] > 0:
                return start + time, math.log(y[1])
    return None
