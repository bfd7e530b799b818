"""Pictures of a run: a quantity against the step, and a path through the plane."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.language import _
from nndgui.model.changes import ASK, STEP
from nndgui.model.run import Moment

from .axes import Axis, nice, span
from .panel import Panel
from .plot import Plot
from .sketch import Dash, pairs
from .stage import Stage


class Trace(NamedTuple):
    """A value for each step from 0."""

    values: Any
    color: str = "accent"
    name: str = ""
    dash: Dash = ""


def last_step_shown(at: Moment[Any]) -> int:
    """Where an axis of steps ends. While Ask is on that is a round number, which hides the length of the run."""
    last = max(at.count - 1, 1)
    return round(nice(max(last + 1, 10))) if at.asking else last


def history(
    stage: Stage,
    at: Moment[Any],
    name: str,
    title: str,
    traces: Sequence[Trace],
    *,
    label: str = "",
    log: bool = False,
    log_steps: bool = False,
    least: tuple[float, float] | None = None,
    limits: tuple[float, float] | None = None,
    whole: bool = False,
    step_label: str = "",
) -> Plot:
    """Traces, faint beyond the current step, with a cursor. A click or drag goes to that step.

    The vertical range holds the values and `least`, unless `limits` fixes it. With `log_steps`, step k is at k + 1.
    """
    step_label = step_label or _("step")
    first, last = int(log_steps), last_step_shown(at)
    lo, hi = limits or span(*(trace.values for trace in traces), least=least, log=log)
    x = Axis(step_label, 0, last, whole=True)
    if log_steps:
        marked = [0, 1, 10, 100, 1000, 10000, *([last] if last < 10 and at.outcome != "running" else [])]
        x = Axis(step_label, 1, last + 1, True, ticks={k + 1: str(k) for k in marked})
    plot = stage.plot(name, title, x, Axis(label, max(lo, hi * 1e-16) if log else lo, hi, log, whole))
    plot.background(f"step in {name}", place=lambda p: {STEP: max(round(p[0]) - first, 0)})
    known = slice(at.k + 1 if at.asking else None)
    curves = [pairs(np.arange(len(trace.values)) + first, trace.values)[known] for trace in traces]
    for trace, xy in zip(traces, curves, strict=True):
        plot.offer(xy, trace.color)
        if at.k < len(xy) - 1:
            plot.line(xy, color=trace.color, width=1.5, dash=trace.dash, alpha=0.3)
    plot.vline(at.k + first, color="faint", width=1.0, dash="")
    for trace, xy in zip(traces, curves, strict=True):
        plot.line(xy[: at.k + 1], color=trace.color, width=2.0, dash=trace.dash, name=trace.name)
        plot.dots(xy[: at.k + 1][-1:], color=trace.color, size=8)
    return plot


def path(
    panel: Panel, points: Array, k: int, *, color: str = "second", tip: Any = None, name: str = "", dots: bool = True
) -> None:
    """A path with a dot per step, bold through step k and faint beyond. `tip` is its end while it glides."""
    k = min(k, len(points) - 1)
    if ASK.of(panel.stage.display):
        points = points[: k + 1]
    panel.offer(points, color)
    if k < len(points) - 1:
        panel.line(points, color=color, width=1.3, alpha=0.35)
        if dots:
            panel.dots(points, color=color, size=3.5, alpha=0.35)
    done = points[: k + 1] if tip is None else np.vstack([points[:k], tip])
    panel.line(done, color=color, width=2.0, name=name)
    if dots:
        panel.dots(done[:-1], color=color, size=5)
    panel.dots(done[-1], color=color, size=11)
    panel.pointer_to(done, color=color)
