"""What the demos in continuous time share (chapters 18 to 21): 500 steps through one solution, and plots against t."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.integrator import Escaped, TooFast
from nndgui.model.demo import STEP, CannotCompute, Changes, Demo, Steps, action
from nndgui.model.notation import num
from nndgui.model.parameters import Number, OptionalNumber, plain
from nndgui.model.run import Moment
from nndgui.picture import Plot, Space, Stage, span
from nndgui.picture.axes import nice
from nndgui.picture.sketch import Dash, pairs

STEPS = 500
POSITIVE: Any = {"positive": True, "limits": (1e-9, None)}
EPSILON = Number(1, "time constant ε", 0.1, 5, **POSITIVE)
B_PLUS = Number(1, "upper limit b⁺", 0, 5)
B_MINUS = Number(0, "lower limit b⁻", 0, 5, help="The size of the lower limit: the response stays above −b⁻.")
INPUT_OFF = OptionalNumber(None, "input ends at", 0, 5, help="When the input drops to 0. Leave it empty for never.")
_SHARES = np.arange(STEPS + 1.0)


@dataclass(frozen=True)
class Course:
    """A whole solution, a row per step. It is the record of all its steps, so a step costs only its index."""

    t: Array
    y: Array


Now = Moment[Course]


class Flow(Demo[Course]):
    duration = Number(5, "duration", 0.5, 20, group="More", **POSITIVE)

    pace = 62.5
    trails = 3
    chance: Mapping[str, tuple[float, float]] = {}
    """The parameters that Random draws, and from which range."""

    def solution(self, t: Array) -> Iterable[Array]:
        """The state at the times t, in one or more blocks of rows."""
        raise NotImplementedError

    def start(self) -> Any:
        """The state at t = 0, where it takes time to compute the rest."""
        return None

    def steps(self) -> Steps[Course]:
        t = _SHARES * self.duration / STEPS
        course, shown, filled = None, 0, 0
        if (start := self.start()) is not None:
            course, shown = Course(t, np.tile(start, (len(t), 1))), 1
            yield course
        try:
            for block in self.solution(t):
                course = course or Course(t, np.empty((len(t), *block.shape[1:])))
                course.y[filled : filled + len(block)] = block
                filled += len(block)
                yield from repeat(course, filled - shown)
                shown = max(shown, filled)
                if filled < len(t):
                    yield None
        except TooFast:
            raise CannotCompute("the state changes too fast to follow for so long. Shorten the duration.") from None
        except Escaped as escape:
            if course and shown < len(t) and escape.t > 0:
                course.t[shown], course.y[shown] = escape.t, escape.y
                yield course
            return "diverged"
        return "finished"

    @action("Random")
    def random(self, at: Now) -> Changes:
        """Draw new values for the main controls."""
        rng, changes = stream(0, repr(plain(self.values))), {}
        for name, (lo, hi) in self.chance.items():
            shape, among = np.shape(self.values[name]), getattr(self.parameters[name], "among", ())
            changes[name] = rng.choice(among, shape) if among else np.round(rng.uniform(lo, hi, shape), 2)
        return changes

    @action("Clear")
    def clear(self, at: Now) -> Changes:
        """Remove the fading curves of earlier settings."""
        return {"@pins": [pin for pin in at.display.get("pins", ()) if not pin.get("trail")] or None}

    def time_plot(
        self, stage: Stage, name: str, title: str, label: str, limits: tuple[float, float], end: float | None = None
    ) -> Plot:
        """Axes against t up to `end` or the duration, on which a click or drag moves the cursor."""
        duration = self.duration
        plot = stage.plot(name, title, ("$t$", 0, end or duration), (label, *limits))
        plot.background(f"time in {name}", place=lambda p: {STEP: max(round(p[0] / duration * STEPS), 0)})
        return plot


def now(at: Now) -> tuple[float, Array]:
    """The time and the state at the cursor."""
    return float(at.step.t[at.k]), at.step.y[at.k]


def states(at: Now) -> Array:
    return at.step.y[: at.count]


def moment_of(at: Now) -> str:
    return f"At $t = {num(at.step.t[at.k], 3)}$"


def roomy(*values: Any, least: tuple[float, float]) -> tuple[float, float]:
    """A range around 0 that widens in long strides, so that a slider is seen to move the curve and not the axis."""
    lo, hi = span(*values, least=least, pad=0)
    return -nice(-lo) if lo < least[0] else lo, nice(hi) if hi > least[1] else hi


def bends(y: Array, size: Any) -> Array:
    """The few rows of y through which straight lines look like the whole curves, on a plot of this `size`."""
    keep = np.ones(len(y), dtype=bool)
    if len(y) > 8:
        curvature = (np.abs(y[2:] - 2 * y[1:-1] + y[:-2]) / size).max(axis=1)
        turns = np.floor(np.cumsum(np.fmin(np.sqrt(curvature * 500) + 0.02, 1.0)))
        keep[2:-1] = turns[1:] != turns[:-1]
    return np.flatnonzero(keep)


def draw_curves(
    plot: Plot,
    at: Now,
    y: Array,
    colors: Sequence[str],
    names: Sequence[str] = (),
    dashes: Sequence[Dash] = (),
    *,
    faint: bool = False,
    pin: bool = True,
) -> None:
    """A curve against t for each column of y."""
    rows = bends(y, plot.top - plot.bottom)
    t, width = at.step.t[rows], 1.3 if faint or y.shape[1] > 8 else 2.4
    for i, values in enumerate(y[rows].T):
        name, dash = names[i] if i < len(names) else "", dashes[i] if dashes else ""
        plot.curve(t, values, colors[i], width, dash=dash, alpha=0.4 if faint else 1, name=name, pin=pin and not faint)


def draw_path(panel: Plot | Space, at: Now, points: Array, color: str = "second") -> None:
    """The path of the state, bold as far as the cursor."""
    size = np.abs(np.diff(panel.view)[::2])
    rows, unfinished = bends(points, size), at.k < len(points) - 1
    shown = panel.inside(points) if isinstance(panel, Space) else points
    if len(rows) > 100 and (np.abs(np.diff(points[:, :2], axis=0)) > size[:2] / 4).sum() > 8:
        # Straight lines between steps this far apart would show a way that the state never went.
        panel.dots(shown[: at.k + 1], color, 4, name="too fast to join the steps")
    else:
        if unfinished:
            panel.line(shown[rows], color, 1.6, alpha=0.55, pin=True)
        panel.line(shown[np.append(rows[rows < at.k], at.k)], color, 2.4, pin=not unfinished)
    panel.dots(shown[at.k], color, 12)
    panel.pointer_to(points[at.k], color)


def draw_field(plot: Plot, rate: Callable[[Array], Array], spacing: float = 34) -> None:
    """Arrows of one length that show which way the state moves. `rate` maps rows of states to rows of rates."""
    sizes = np.array([plot.right - plot.left, plot.top - plot.bottom])
    counts = np.clip(np.array([plot.area.w, plot.area.h]) // (spacing * plot.scale), 2, 15)
    across, up = ((np.arange(number) + 0.5) / number for number in counts)
    points = pairs(across, up[:, None]) * sizes + (plot.left, plot.bottom)
    way = rate(points)
    way = way * (0.22 * spacing * plot.scale / np.hypot(*(way * (plot.area.w, plot.area.h) / sizes).T))[:, None]
    plot.arrows(points - way, points + way)


def draw_cursor(plot: Plot, at: Now, values: Any, colors: str | Sequence[str]) -> None:
    t = at.step.t[at.k]
    plot.vline(t, "faint", 1.0, dash="")
    plot.dots(pairs(t, values), colors, 9)


def draw_levels(plot: Plot, values: Any, colors: Sequence[str], name: str = "", until: float | None = None) -> None:
    """A thin dashed line at each value."""
    for value, color in zip(values, colors, strict=False):
        plot.line([(plot.left, value), (plot.right if until is None else until, value)], color, 1.0, dash="dash")
    plot.key(name, "muted", "dash")


def draw_limits(plot: Plot, b_plus: float, b_minus: float) -> None:
    """The limits b⁺ and −b⁻ as lines to drag, with all beyond them shaded."""
    plot.boxes(
        [(plot.left, b_plus), (plot.left, -b_minus)], [(plot.right, plot.top), (plot.right, plot.bottom)], "faint", 0.2
    )
    _limit(plot, "upper limit", "b_plus", 1, b_plus, 0.72)
    _limit(plot, "lower limit", "b_minus", -1, b_minus, 0.84)


def _limit(plot: Plot, name: str, parameter: str, sign: int, size: float, share: float) -> None:
    def move(point: Array) -> Changes:
        return {parameter: max(sign * point[1], 0)}

    y, x = sign * size, plot.left + share * (plot.right - plot.left)
    plot.hline(y, "muted", 1.3, dash="")
    plot.grip_line(f"{name} line", (plot.left, y), (plot.right, y), move, "muted", axis="y")
    plot.handle(name, (x, y), move, "muted", size=12, axis="y")
    plot.label((x, y), "$b⁺$" if sign > 0 else "$−b⁻$", "muted", 0.95, "above left" if sign > 0 else "below left")


def draw_input_off(plot: Plot, off: float | None, duration: float) -> None:
    """The moment at which the input ends. Its line waits at the right edge, which means never."""
    never = off is None or off >= duration

    def change(t: float) -> Changes:
        return {"input_off": None if t >= 0.995 * duration else max(t, 0)}

    at = duration if off is None else min(off, duration)
    plot.probe("input off", at, change, "second", label="" if never else "input off")
    if never:
        plot.label(plot.offset((duration, plot.bottom), 0, 12), "drag to end the input", "second", 0.85, "left", gap=11)
