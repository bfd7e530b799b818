"""What the demos in continuous time share (chapters 18 to 21): 500 steps through one solution, and plots against t."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from nndgui.demo import (
    PINS,
    STEP,
    Array,
    CannotCompute,
    Changes,
    Demo,
    Moment,
    Number,
    OptionalNumber,
    Plot,
    Space,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    num,
    pairs,
    span,
    stream,
)
from nndgui.engine.dynamics.integrator import Escaped, TooFast
from nndgui.model.changes import named_pins
from nndgui.model.parameters import plain
from nndgui.picture.axes import nice
from nndgui.picture.sketch import Dash

STEPS = 500
POSITIVE: Any = {"positive": True, "limits": (1e-9, None)}
EPSILON = Number(1, _("time constant $ε$"), 0.1, 5, **POSITIVE)
B_PLUS = Number(1, _("upper limit $b⁺$"), 0, 5)
B_MINUS = Number(0, _("lower limit $b⁻$"), 0, 5, help=_("The size of the lower limit: the response stays above −b⁻."))
INPUT_OFF = OptionalNumber(
    None,
    _("time when the input ends"),
    0,
    5,
    help=_("The input is 0 after this time. If it is empty, the input never ends."),
)
MOST_BOLD_CURVES = 8
_SHARES = np.arange(STEPS + 1.0)


@dataclass(frozen=True)
class Course:
    """A whole solution, a row per step. It is the record of all its steps, so a step costs only its index."""

    t: Array
    y: Array


Now = Moment[Course]


class Flow(Demo[Course]):
    duration = Number(5, _("duration"), 0.5, 20, group="More", **POSITIVE)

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
            raise CannotCompute(_("the state changes too fast to follow for so long. Shorten the duration.")) from None
        except Escaped as escape:
            if course and shown < len(t) and escape.t > 0:
                course.t[shown], course.y[shown] = escape.t, escape.y
                yield course
            return Status.DIVERGED
        return Status.FINISHED

    @action(_("Random values"))
    def random(self, at: Now) -> Changes:
        """Draw new values for the main controls."""
        rng, changes = stream(0, repr(plain(self.values))), {}
        for name, (lo, hi) in self.chance.items():
            shape, among = np.shape(self.values[name]), getattr(self.parameters[name], "among", ())
            changes[name] = rng.choice(among, shape) if among else np.round(rng.uniform(lo, hi, shape), 2)
        return changes

    @action(_("Clear old curves"))
    def clear(self, at: Now) -> Changes:
        """Remove the fading curves of earlier settings."""
        return {PINS: named_pins(at.display) or None}

    def time_plot(
        self, stage: Stage, name: str, title: str, label: str, limits: tuple[float, float], end: float | None = None
    ) -> Plot:
        """Axes against t up to `end` or the duration, on which a click or drag moves the cursor."""
        duration = self.duration
        plot = stage.plot(name, title, (_("time $t$"), 0, end or duration), (label, *limits))
        plot.background(f"time in {name}", place=lambda p: {STEP: max(round(p[0] / duration * STEPS), 0)})
        return plot


def now(at: Now) -> tuple[float, Array]:
    """The time and the state at the cursor."""
    return float(at.step.t[at.k]), at.step.y[at.k]


def states(at: Now) -> Array:
    return at.step.y[: at.count]


def time_text(at: Now) -> str:
    return num(at.step.t[at.k], digits=3)


def hides_end(at: Now) -> bool:
    """Whether the class is being asked where the state will go, so that steady values must not be shown."""
    return at.asking and at.status == Status.RUNNING


def asked_once(at: Now, result: str) -> str:
    """A result that holds for the whole run. Ask hides it at the start, and the first step reveals it."""
    return answer(result) if at.k <= 1 else result


def hides_analysis(at: Now) -> bool:
    """Whether the picture must keep back what the working gives as `asked_once`."""
    return at.asking and at.k == 0


def asking_verdict(at: Now) -> Verdict:
    """The headline while the end is hidden."""
    return Verdict(_("The time is $t = {t}$. Predict where the response will settle.").format(t=time_text(at)))


def note_hidden_end(plot: Plot) -> None:
    plot.note(_("The steady values are hidden."))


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
    *,
    names: Sequence[str] = (),
    dashes: Sequence[Dash] = (),
    pin: bool = True,
    named_at: float = 0.88,
) -> None:
    """A curve against t for each column of y. Its name stands on it, at the share `named_at` of the duration."""
    rows = bends(y, plot.top - plot.bottom)
    t = at.step.t[rows]
    width = 1.8 if y.shape[1] > MOST_BOLD_CURVES else 3.2
    for i, values in enumerate(y[rows].T):
        plot.curve(t, values, color=colors[i], width=width, dash=dashes[i] if dashes else "", pin=pin)
    k = min(round(named_at * STEPS), len(y) - 1)
    for name, value, color in zip(names, y[k], colors, strict=False):
        plot.label((at.step.t[k], value), name, color=color, size=1.1, side="below")


def draw_path(panel: Plot | Space, at: Now, points: Array, color: str = "second") -> None:
    """The path of the state, bold as far as the cursor."""
    size = np.abs(np.diff(panel.view)[::2])
    rows, unfinished = bends(points, size), at.k < len(points) - 1
    shown = panel.inside(points) if isinstance(panel, Space) else points
    if len(rows) > 100 and (np.abs(np.diff(points[:, :2], axis=0)) > size[:2] / 4).sum() > 8:
        # Straight lines between steps this far apart would show a way that the state never went.
        panel.dots(shown[: at.k + 1], color=color, size=4, name=_("too fast to join the steps"))
    else:
        if unfinished:
            panel.line(shown[rows], color=color, width=2.0, alpha=0.55, pin=True)
        panel.line(shown[np.append(rows[rows < at.k], at.k)], color=color, width=3.2, pin=not unfinished)
    panel.dots(shown[at.k], color=color, size=14)
    panel.pointer_to(points[at.k], color=color)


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
    plot.vline(t, color="faint", width=1.0, dash="")
    plot.dots(pairs(t, values), color=colors, size=11)


def draw_levels(plot: Plot, values: Any, colors: Sequence[str], *, name: str, until: float | None = None) -> None:
    """A dashed line at each value, from the left edge to the time `until`."""
    right = plot.right if until is None else until
    for value, color in zip(values, colors, strict=False):
        plot.line([(plot.left, value), (right, value)], color=color, width=1.5, dash="dash")
    plot.key(name, "muted", style="dash")


def draw_limits(plot: Plot, b_plus: float, b_minus: float) -> None:
    """The limits b⁺ and −b⁻ as lines to drag, with all beyond them shaded."""
    edges = [(plot.right, plot.top), (plot.right, plot.bottom)]
    plot.boxes([(plot.left, b_plus), (plot.left, -b_minus)], edges, color="faint", alpha=0.2)
    upper = _draw_limit(plot, "upper limit", b_plus, lambda point: {"b_plus": max(point[1], 0)})
    lower = _draw_limit(plot, "lower limit", -b_minus, lambda point: {"b_minus": max(-point[1], 0)})
    plot.label(upper, _("upper limit $b⁺$"), color="muted", size=1.05, side="above right")
    plot.label(lower, _("lower limit $−b⁻$"), color="muted", size=1.05, side="below right")


def _draw_limit(plot: Plot, name: str, y: float, move: Callable[[Array], Changes]) -> tuple[float, float]:
    """Draw one limit, and return the place of its handle."""
    middle = ((plot.left + plot.right) / 2, y)
    plot.hline(y, color="muted", width=1.6, dash="")
    plot.grip_line(f"{name} line", (plot.left, y), (plot.right, y), move, color="muted", axis="y")
    plot.handle(name, middle, move, color="muted", axis="y")
    return middle


def draw_input_off(plot: Plot, off: float | None, duration: float) -> None:
    """The moment at which the input ends. Its line waits at the right edge, which means never."""

    def change(t: float) -> Changes:
        return {"input_off": None if t >= 0.995 * duration else max(t, 0)}

    if off is None or off >= duration:
        plot.probe("input off", duration, change, color="muted")
    else:
        plot.probe("input off", off, change, color="muted", label=_("the input ends"))
