"""Dragging a decision boundary."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, DisplayState, Plot, norm, unit
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.supervised.perceptron import foot
from nndgui.picture.diagrams.vectors import kept_in_view

COLORS = ("accent", "second")
NAMES = (("w", "b"), ("w_second", "b_second"))
HANDLES: list[DisplayState[Any]] = [DisplayState("handles 0", None), DisplayState("handles 1", None)]
"""Where the two handles on each neuron's line were left."""
AROUND = 28
"""The size of a handle that has a point on it, and must show all around that."""


class BoundaryGrips:
    """The two handles on the line of neuron k, the line itself and the tip of its weight vector.

    The handles are not parameters. Going from the first to the second, the shaded side is on the left.
    """

    def __init__(self, plot: Plot, k: int, w: Array, b: float, snap: float) -> None:
        self.plot, self.k, self.w, self.b, self.snap = plot, k, w, b, snap
        self.length = norm(w)
        self.ends = self._place(HANDLES[k].of(plot.stage.display)) if self.length else np.zeros((2, 2))

    def _place(self, earlier: Any) -> Array:
        plot, along = self.plot, perpendicular(self.w) / -self.length
        if earlier is not None and np.shape(earlier) == (2, 2):
            earlier = np.array(earlier, dtype=float)
            ends = foot(self.w, self.b, earlier)
            unmoved = np.abs(ends - earlier).max() <= 1e-9
            ends = earlier if unmoved else ends
            gap = (ends[1] - ends[0]) @ along
            if plot.area.grown(1).mask(plot.px(ends)).all() and abs(gap) >= (1e-9 if unmoved else 0.5):
                return ends if gap > 0 else ends[::-1]
        middle = foot(self.w, self.b, np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2)
        reach = min(1.5, 0.4 * min(plot.right - plot.left, plot.top - plot.bottom))
        return middle + np.outer((-reach, reach), along)

    def changes(self, w: Array, b: float, ends: Array) -> Changes:
        weights, bias = NAMES[self.k]
        return {weights: w, bias: round(b, 12), HANDLES[self.k]: ends.tolist()}

    def turned(self, which: int, p: Array) -> Changes | None:
        ends = replaced(self.ends, which, p)
        if norm(ends[1] - ends[0]) < 1e-6:
            return None
        w = np.round(self.length * perpendicular(unit(ends[1] - ends[0])), 12)
        return self.changes(w, -w @ ends[0], ends)

    def pivoted(self, which: int, p: Array) -> Changes | None:
        """Without a bias the line can only turn about the origin."""
        side = 1 if which else -1
        return self.stretched(np.round(side * self.length * perpendicular(unit(p)), 12))

    def shifted(self, p: Array) -> Changes:
        b = -float(self.w @ p)
        return self.changes(self.w, b, foot(self.w, b, self.ends))

    def aimed(self, p: Array) -> Changes | None:
        if not norm(p):
            return None
        middle, half = self.ends.mean(axis=0), norm(self.ends[1] - self.ends[0]) / 2
        return self.changes(p, -p @ middle, middle + np.outer((half, -half), perpendicular(unit(p))))

    def stretched(self, p: Array) -> Changes | None:
        return {NAMES[self.k][0]: p} if norm(p) else None

    def add(self, points: Array, *, bias: bool, faded: bool) -> Array:
        """Draw the handles, `faded` if the line is no longer the present one. Returns which points lie on a handle."""
        plot, suffix = self.plot, " (second neuron)" if self.k else ""
        color, size = ("faint", 12) if faded else (COLORS[self.k], 18)
        ends = self.ends if bias else np.outer((1.5, -1.5), perpendicular(unit(self.w)))
        tip = kept_in_view(plot, (0, 0), self.w)
        on = np.abs(plot.px(points)[:, None] - plot.px([tip, *ends])).max(axis=2) < 7 * plot.scale
        steps: dict[str, Any] = {"snap": self.snap, "key_step": self.snap or 0.05}
        if self.length and bias:
            start, end = plot.reach(ends[0], perpendicular(self.w))
            middle = ends.mean(axis=0)  # the arrow keys start from the middle of the gripped stretch
            half = max(norm(start - middle), norm(end - middle)) * unit(end - start)
            plot.grip_line("boundary" + suffix, middle - half, middle + half, self.shifted, color=color, **steps)
        if self.length:
            turn = self.turned if bias else self.pivoted
            plot.handles("handle" + suffix, ends, turn, color=color, size=AROUND if on[:, 1:].any() else size, **steps)
        plot.handle(
            "weight vector" + suffix,
            tip,
            self.aimed if bias and self.length else self.stretched,
            color=color,
            shape="diamond",
            size=AROUND if on[:, 0].any() else 12,
            shift=self.stretched,
            **steps,
        )
        plot.grips[-1].anchors = self.w[None]  # the arrow keys move w itself, even if its tip is out of view
        return on[:, : 3 if self.length else 1].any(axis=1)
