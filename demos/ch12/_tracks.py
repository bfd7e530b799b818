"""Runs beside the main one, from further starts or by other methods, and the plot of all their errors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import STEP, Array, Axis, Moment, Panel, Plot, Stage, _, diverged, ngettext, pairs, span

from ..families.search import until_gone

FIRST_BATCH = 2000
"""A long track is first shown after so many steps."""
LOG_TICKS = (0, 1, 10, 100, 1000, 10_000, 100_000)


class Track(NamedTuple):
    """A run as arrays with a row per step: x, F, and the evaluations of F and g that it has spent."""

    x: Array
    f: Array
    spent: Array
    budget: int
    """The most steps that it may take."""
    color: str = ""
    name: str = ""

    def known(self, at: Moment[Any]) -> Track:
        """The steps that the page may show. While Ask is on, they end where the moment's own steps do."""
        count = at.count if at.asking else None
        return self._replace(x=self.x[:count], f=self.f[:count], spent=self.spent[:count])

    def arrival(self, close: float) -> int | None:
        """The first step at which F is below `close`."""
        there = np.flatnonzero(self.f < close)
        return int(there[0]) if len(there) else None


def recorded(run: Iterator[Any], cost: Callable[[Any], int], budget: int) -> Iterator[Track | None]:
    """A side computation that follows a run, and yields its track now and then."""
    steps: list[tuple[Array, float, int]] = []
    shown = FIRST_BATCH

    def track() -> Track:
        x, f, costs = zip(*steps, strict=True)
        return Track(np.array(x), np.array(f), np.cumsum(costs) - costs[0], budget)

    for step in run:
        steps.append((step.x, step.f, cost(step)))
        if len(steps) >= shown:
            shown += shown // 2
            yield track()
        yield None
    yield track()


def draw_track(panel: Panel, points: Array, k: int, color: str, name: str = "") -> None:
    """A path that is bold through step k. The rest is lighter, but strong enough to compare."""
    k = min(k, len(points) - 1)
    if k < len(points) - 1:
        panel.line(points[k:], color=color, width=2.2, alpha=0.65)
    panel.line(points[: k + 1], color=color, width=2.6, name=name)
    panel.dots(points[k], color=color, size=12)
    panel.pointer_to(points, color=color)


def draw_tracks(plot: Plot, at: Moment[Any], tracks: Sequence[Track], *, at_tip: bool) -> None:
    """The tracks that have names are named `at_tip`, or else in the legend."""
    for track in tracks:
        points = until_gone(plot, track.x) if diverged(track.x[-1]) else track.x
        draw_track(plot, points, at.k, track.color, "" if at_tip else track.name)
        if at_tip:
            spot = points[min(at.k, len(points) - 1)]
            plot.label(spot, track.name, color=track.color, size=1.1, side="right", gap=12, bold=True)


def error_axis(curves: Sequence[Array], *, log: bool, headroom: float) -> Axis:
    """A linear axis is scaled for the last of the curves."""
    label = _("error $F$")
    if log:
        lo, hi = span(*curves, least=(1e-3, 1), log=True)
        return Axis(label, max(lo, 1e-12), hi, log=True)
    low = min(0.0, *(curve.min() for curve in curves))
    start = curves[-1][0]
    ceiling = start + headroom * (start - low)  # higher errors leave through the top, so that the rest stays legible
    lo, hi = span(*(np.minimum(curve, ceiling) for curve in curves), 0, pad=0)
    return Axis(label, lo - 0.04 * (hi - lo), hi)


class ErrorPlot(NamedTuple):
    """How the errors are drawn. Each track that gets below `close` is labelled with the steps that it needs."""

    title: str
    close: float
    log_error: bool
    log_steps: bool = True
    by_evaluations: bool = False
    headroom: float = 1.0
    """How far a linear axis may reach above the first error, as a share of that error."""

    def places(self, track: Track) -> Array:
        """Where each step lies across the plot. A log axis has step 0 at 1."""
        counts = track.spent if self.by_evaluations else np.arange(len(track.f))
        return counts + int(self.log_steps)

    def across(self, tracks: Sequence[Track]) -> Axis:
        label = _("evaluations of $F$ and $𝐠$") if self.by_evaluations else _("step")
        last = max(1, *(track.spent[-1] if self.by_evaluations else track.budget for track in tracks))
        if not self.log_steps:
            return Axis(label, 0, last, whole=True)
        marked = {k + 1.0: str(k) for k in LOG_TICKS if k <= last and (k != 1 or last < 2000)}
        return Axis(label, 1, last + 1, log=True, ticks=marked)

    def draw(self, stage: Stage, at: Moment[Any], main: Track, others: Sequence[Track]) -> Plot:
        tracks = [*others, main]
        curves = [track.f for track in tracks]
        negative = any(curve.min() < 0 for curve in curves)
        up = error_axis(curves, log=self.log_error and not negative, headroom=self.headroom)
        plot = stage.plot("error", self.title, self.across(tracks), up)
        places = self.places(main)
        plot.background("step in error", place=lambda point: {STEP: int(np.argmin(np.abs(places - point[0])))})
        for track in tracks:
            points = pairs(self.places(track), track.f)
            k = min(at.k, len(points) - 1)
            if track is main:
                plot.offer(points, track.color)
            if k < len(points) - 1:
                plot.line(points[k:], color=track.color, width=2.2, alpha=0.65)
            plot.line(points[: k + 1], color=track.color, width=3, name=track.name if others else "")
            plot.dots(points[k], color=track.color, size=10)
            if others and (arrival := track.arrival(self.close)) and not self.by_evaluations:
                text = ngettext("{k} step", "{k} steps", arrival).format(k=arrival)
                plot.label(points[arrival], text, color=track.color, size=1.1, side="above right", bold=True)
        if self.log_error and negative:
            plot.note(_("The scale stays linear, because $F$ goes below 0."), side="above right")
        return plot
