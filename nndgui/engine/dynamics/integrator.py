"""Solves dy/dt = g(y) with adaptive steps, and reads the solution off at any times afterwards.

Steps are Dormand-Prince 5(4) on plain floats, which for a few unknowns is several times faster than NumPy. Where only
stability keeps them short, and many are still to come, SciPy's LSODA takes over.
"""

# ruff: noqa: B905  (zip's strict flag would cost a third of the time)

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array

Vector = Sequence[float]
Rate = Callable[[Vector], Vector]
Piece = tuple[float, float, Vector, Vector, Vector, Vector, Vector]
"""A quartic over one step: its start, its length, y at both ends, dy/dt at both ends, and its bulge over the cubic."""

MOST_STEPS = 100_000
_BLOCK_SECONDS = 0.0014
_STIFF_STREAK = 12
"""So many steps that only stability has kept short show that a system is stiff."""
_WORTH_LSODA = 400
"""Fewer explicit steps than this take a few milliseconds, and are not worth loading SciPy for."""


class TooFast(ArithmeticError):
    """The solution cannot be followed to the end within the steps allowed."""


class Escaped(ArithmeticError):
    """The solution passed its bound, or its rate stopped being finite, at time `t` in the state `y`."""

    def __init__(self, t: float, y: Vector) -> None:
        self.t, self.y = t, y


class Tolerance(NamedTuple):
    """The error allowed in one step, and how many steps may be tried."""

    absolute: float = 1e-8
    relative: float = 1e-7
    steps: int = MOST_STEPS


def solve(
    rate: Rate, y: Vector, times: Array, tolerance: Tolerance, bound: float = math.inf
) -> Generator[Array, None, Vector]:
    """From y at t = 0, yields blocks of rows for ascending `times`, each a few ms of work. Returns the last y."""
    recent: list[Piece] = []
    done, end, pause = 0, float(times[-1]), perf_counter() + _BLOCK_SECONDS
    if end <= 0:
        yield np.tile(y, (len(times), 1))
        return y
    t = 0.0
    for piece in pieces(rate, y, end, tolerance):
        if piece is None:
            yield np.empty((0, len(y)))
            continue
        recent.append(piece)
        t, y = piece[0] + piece[1], piece[3]
        if bound < math.inf and max(map(abs, y)) > bound:
            break
        if perf_counter() > pause:
            ready = int(np.searchsorted(times, t))
            yield read(recent, times[done:ready])
            done, recent, pause = ready, [piece], perf_counter() + _BLOCK_SECONDS
    whole = t >= end * (1 - 1e-12) and max(map(abs, y)) <= bound
    if recent:
        yield read(recent, times[done : None if whole else np.searchsorted(times, t)])
    if not whole:
        raise Escaped(t, y)
    return y


def read(steps: list[Piece], times: Array) -> Array:
    """The solution at times within consecutive steps."""
    table = np.array([[t, h, *y0, *y1, *g0, *g1, *bulge] for t, h, y0, y1, g0, g1, bulge in steps])
    rows = table[np.maximum(np.searchsorted(table[:, 0], times, "right") - 1, 0)].T
    h, s = rows[1], (times - rows[0]) / rows[1]
    y0, y1, g0, g1, bulge = rows[2:].reshape(5, (len(rows) - 2) // 5, len(times))
    rise = y1 - y0
    lead = h * g0 - rise
    return (y0 + s * (rise + (1 - s) * (lead + s * (rise - h * g1 - lead + (1 - s) * h * bulge)))).T


def pieces(rate: Rate, y: Vector, end: float, tolerance: Tolerance) -> Iterator[Piece | None]:
    """Accepted steps up to `end`, or up to where no step is short enough. None is a pause while SciPy loads."""
    t, h, g = 0.0, end / 200, rate(y)
    streak, tries = 0, count(1)

    def spend_a_step() -> None:
        spent = next(tries)
        hopeless = spent % 4000 == 0 and t / end < 0.05 * spent / tolerance.steps
        if hopeless or spent >= tolerance.steps:
            raise TooFast

    while t < end:
        h = min(h, end - t)
        if t + h == t or h < 1e-200:
            return
        spend_a_step()
        try:
            piece, error, stiffness = _dormand_prince(rate, t, h, y, g, tolerance)
        except (ArithmeticError, ValueError):  # a step so long that it overflows
            error = math.inf
        if error <= 1:
            yield piece
            if h == end - t:
                return
            t, y, g = t + h, piece[3], piece[5]
            streak = streak + 1 if stiffness > 1.5 else max(streak - 1, 0)
        if streak >= _STIFF_STREAK and end - t > _WORTH_LSODA * h:
            for stiff_piece in _stiff_pieces(rate, t, y, end, tolerance):
                yield stiff_piece
                if stiff_piece:
                    spend_a_step()
                    t, y = stiff_piece[0] + stiff_piece[1], stiff_piece[3]
            streak, g = 0, rate(y)
        h *= min(0.9 * (error + 1e-9) ** -0.2, 5.0) if error < 2000 else 0.2


def _dormand_prince(
    rate: Rate, t: float, h: float, y: Vector, g1: Vector, tolerance: Tolerance
) -> tuple[Piece, float, float]:
    """A step, its error as a share of the tolerance, and h times the fastest rate of change that it met."""
    g2 = rate([v + h / 5 * a for v, a in zip(y, g1)])
    g3 = rate([v + h * (3 / 40 * a + 9 / 40 * b) for v, a, b in zip(y, g1, g2)])
    g4 = rate([v + h * (44 / 45 * a - 56 / 15 * b + 32 / 9 * c) for v, a, b, c in zip(y, g1, g2, g3)])
    g5 = rate([
        v + h * (19372 / 6561 * a - 25360 / 2187 * b + 64448 / 6561 * c - 212 / 729 * d)
        for v, a, b, c, d in zip(y, g1, g2, g3, g4)
    ])  # fmt: skip
    y6 = [
        v + h * (9017 / 3168 * a - 355 / 33 * b + 46732 / 5247 * c + 49 / 176 * d - 5103 / 18656 * e)
        for v, a, b, c, d, e in zip(y, g1, g2, g3, g4, g5)
    ]
    g6 = rate(y6)
    y7 = [
        v + h * (35 / 384 * a + 500 / 1113 * c + 125 / 192 * d - 2187 / 6784 * e + 11 / 84 * f)
        for v, a, c, d, e, f in zip(y, g1, g3, g4, g5, g6)
    ]
    g7 = rate(y7)
    absolute, relative, _ = tolerance
    errors, bulge = [], []
    for v, a, c, d, e, f, g in zip(y, g1, g3, g4, g5, g6, g7):
        error = 71 / 57600 * a - 71 / 16695 * c + 71 / 1920 * d - 17253 / 339200 * e + 22 / 525 * f - g / 40
        errors.append(error / (absolute + relative * abs(v)))
        bulge.append(
            -12715105075 / 11282082432 * a
            + 87487479700 / 32700410799 * c
            - 10690763975 / 1880347072 * d
            + 701980252875 / 199316789632 * e
            - 1453857185 / 822651844 * f
            + 69997945 / 29380423 * g
        )
    stiffness = h * math.dist(g7, g6) / (math.dist(y7, y6) or math.inf)
    return (t, h, y, y7, g1, g7, bulge), h * math.hypot(*errors), stiffness


_NODES = np.array([0, 0.15, 0.5, 0.85, 1])
_POWERS = np.arange(5)
_TO_PIECE = np.array([_POWERS == 1, _POWERS, _POWERS == 4]) @ np.linalg.inv(_NODES[:, None] ** _POWERS)
"""From a quartic's values at the nodes to its slopes at 0 and 1, and its bulge."""
_STEPS_PER_CHECK = 4
_SMALLEST_RELATIVE = 100 * math.ulp(1.0)
"""SciPy accepts no smaller relative tolerance."""


@cache
def _loading_lsoda() -> Future[Any]:
    """The import takes half a second, so it has a thread of its own."""

    def load() -> Any:
        from scipy.integrate import LSODA

        return LSODA

    return ThreadPoolExecutor(1, "nndgui import").submit(load)


def _stiff_pieces(rate: Rate, t: float, y: Vector, end: float, tolerance: Tolerance) -> Iterator[Piece | None]:
    """LSODA's steps from time t, until the end, until it fails, or until something may grow."""
    if not _only_decays(rate, y, end - t):
        return
    while not wait([_loading_lsoda()], _BLOCK_SECONDS).done:
        yield None
    solver = _loading_lsoda().result()(
        lambda _, state: rate(state.tolist()),
        t,
        y,
        end,
        atol=tolerance.absolute,
        rtol=max(tolerance.relative, _SMALLEST_RELATIVE),
    )
    for taken in count(1):
        try:
            with warnings.catch_warnings(action="ignore"):  # a failure shows in its status too
                solver.step()
        except (ArithmeticError, ValueError):
            return
        h = solver.t - t
        if solver.status == "failed" or not h > 0 or not math.isfinite(solver.y.sum()):
            return
        values = solver.dense_output()(t + h * _NODES).T
        g0, g1, bulge = (_TO_PIECE @ (values - values[0]) / h).tolist()
        yield t, h, values[0].tolist(), (y := solver.y.tolist()), g0, g1, bulge
        t = solver.t
        if t >= end or (taken % _STEPS_PER_CHECK == 0 and not _only_decays(rate, y, end - t)):
            return


def _only_decays(rate: Rate, y: Vector, left: float) -> bool:
    """Whether no small deviation from y grows much in the time left. Long implicit steps would smother one."""
    start = np.array(y)
    nudges = 1e-8 * (np.abs(start) + 1e-3)
    try:
        nudged = np.array([rate(row) for row in (start + np.diag(nudges)).tolist()])
        growth = np.linalg.eigvals((nudged - rate(y)).T / nudges).real.max()
    except (ArithmeticError, ValueError):
        return False
    return bool(growth * left <= 5)
