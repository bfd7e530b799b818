"""Radial basis pattern classification.

Radial neurons draw round decision regions, so two of them solve XOR.

Do: Drag the centers, their rings, the patterns or the probe. Click to add a pattern; double-click or right-click one to
relabel or remove it. Turn the surface.
Book: p. 17-9
Topics: RBF, XOR, decision region, Gaussian, local
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm, replaced
from nndgui.engine.radial import HALF_HEIGHT
from nndgui.model.demo import VIEW, Challenge, Changes, Verdict, derived
from nndgui.model.parameters import Choice, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Space, Stage, span
from nndgui.picture.contours import grid
from nndgui.picture.editing import edit_points
from nndgui.picture.plot import Function

from ..ch13._data import FAR, MOST_POINTS
from ._diagram_view import diagram_share
from ._radial import NEURONS, ByHand
from ._response_view import bias_for, colors_of, without

ROWS = (0, MOST_POINTS)
CLASSES = ((1, "positive", "circle", "class +1"), (-1, "negative", "square", "class −1"))
P17_2 = {
    "w1": [[1, 1], [2.5, 2.5]],
    "b1": [1, 2],
    "points": [[1, 0.5], [0.5, 1], [1.5, 1], [1, 1.5], [2.5, 2.5]]
    + [[0, 0], [2, 0], [0, 2], [2, 2], [3, 2], [2, 3], [3, 3]],
    "targets": [1] * 5 + [-1] * 7,
    VIEW: {"plane": [-0.5, 3.5, -0.5, 3.5]},
    "@camera": {"surface": [30, 26]},
}


def draw_cut_surface(box: Space, function: Function) -> None:
    """The part of the surface behind the plane a² = 0, the plane, and the part on the viewer's side of it."""

    def draw_part(side: float) -> None:
        def part(p: Array) -> Array:
            a = side * function(p)
            there = np.zeros(np.add(a.shape, 2), dtype=bool)
            there[1:-1, 1:-1] = a > 0
            rows = there[:-2] | there[1:-1] | there[2:]
            return np.where(rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:], side * np.maximum(a, 0), np.nan)

        box.surface(part, cells=18, key=(function, side))

    front = 1.0 if box.toward[2] >= 0 else -1.0
    draw_part(-front)
    box.plane(np.array([0.0, 0.0, 1.0]), 0.0, "faint", 0.3)
    draw_part(front)


class RadialClassification(ByHand):
    b1 = ByHand.b1.but([1, 1], hi=4)
    w2 = ByHand.w2.but([2, 2])
    b2 = ByHand.b2.but(-1)
    w1 = Numbers([[-1, 1], [1, -1]], "centers W¹", -4, 4, shape=[NEURONS, 2], limits=FAR, symbol="w¹")
    p = Numbers([0, 0], "input p", -3, 3, shape=[2], limits=FAR, group="More")
    points = Numbers(
        [[-1, -1], [-1, 1], [1, -1], [1, 1]], "patterns p", -3, 3, shape=[ROWS, 2], limits=FAR, beside=["targets"]
    )
    targets = Numbers([-1, 1, 1, -1], "classes t", -1, 1, shape=[ROWS], among=[-1, 1], whole=True, place="none")
    adds = Choice(1, "a click adds", {1: "Add ● +1", -1: "Add ■ −1"}, place="stage")

    first = ("b1", "b2", "w2")
    presets = {"Figure 17.6": {}, "Problem P17.2": P17_2, "Hills merge": {"b1": [0.5, 0.5]}}
    challenges = (
        Challenge(
            "Widen the hills until the two regions join, with every pattern still right.",
            lambda d, r: len(d.w1) == 2 and d.net.a2(d.w1.mean(axis=0)) > 0 and not r["errors"],
            {"b1": [0.7, 0.7]},
        ),
        Challenge(
            "Solve XOR the other way round, with two valleys.",
            lambda d, r: (d.w2 < 0).all() and len(d.points) and not r["errors"],
            {"w1": [[-1, -1], [1, 1]], "w2": [-2, -2], "b2": 1},
        ),
    )

    @derived
    def response(self) -> Function:
        return self.net.a2

    @derived
    def classes(self) -> Array:
        return np.where(self.net.a2(self.points) > 0, 1, -1)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return super().results(at) | {"classes": self.classes, "errors": int((self.classes != self.targets).sum())}

    def verdict(self, at: Moment[None]) -> Verdict:
        errors, total = (self.classes != self.targets).sum(), len(self.targets)
        rule = "The class is +1 wherever the surface rises above $a²$ = 0."
        if not total:
            return Verdict(f"No patterns yet: click in the plane to add some. {rule}")
        if errors:
            return Verdict(f"\\bold{{{errors} of {total} wrong.}} {rule}", "warn")
        return Verdict(f"\\bold{{All {total} right.}} {rule}", "good")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("plane surface", "network network", heights=(1, 0.9 * diagram_share(self.net)))
        lo, hi = span(self.points, self.w1, self.p, least=(-2.99, 2.99))
        lo, hi = min(lo, -3), max(hi, 3)
        plot = stage.plot("plane", "", ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        plot.field(self.response, "soft", (-2.5, 2.5), cells=56)
        plot.contours(self.response, [0.0], "ink", 2, fill=("", "positive"), alpha=0.15, cells=56, pin=True)
        levels = self.response(grid(*[np.linspace(lo, hi, 13)] * 2))
        peaks = np.append(levels, self.response(self.w1))
        if peaks.min() > 0 or peaks.max() <= 0:
            plot.note(f"No boundary: all is class {'+1' if peaks.min() > 0 else '−1'}.", side="below")
        self.draw_patterns(plot)
        self.draw_centers(plot)
        plot.handle("probe", self.p, lambda p: {"p": p}, "ink", shape="diamond", size=11, label="$𝐩$")

        left, right, bottom, top = (plot.left, plot.right, plot.bottom, plot.top) if plot.zoomed else (lo, hi, lo, hi)
        height = ("$a²$", *span(peaks, least=(-2, 1.01)))
        box = stage.space("surface", "", ("$p₁$", left, right), ("$p₂$", bottom, top), height)
        draw_cut_surface(box, self.response)
        self.draw_network(stage)

    def draw_patterns(self, plot: Plot) -> None:
        for target, color, shape, name in CLASSES:
            plot.dots(self.points[self.targets == target], color, 12, shape=shape, name=name)
        plot.dots(self.points[self.classes != self.targets], "bad", 24, shape="ring", name="wrong")
        edit_points(
            plot,
            "pattern",
            self.data.rows,
            lambda rows: {"points": rows[:, :2], "targets": rows[:, 2]},
            new=(self.adds,),
            double=lambda q, _: {"targets": replaced(self.targets, q, -self.targets[q])},
        )

    def draw_centers(self, plot: Plot) -> None:
        """Each center is moved by a grip on a short stalk, since a pattern often lies right on it."""
        net, colors = self.net, colors_of(self.net)
        radii = HALF_HEIGHT / np.maximum(np.abs(net.b1), 1e-6)
        stalk = plot.offset((0, 0), -15, 15)
        for center, radius, color in zip(net.w1, radii, colors, strict=True):
            plot.circle(center, radius, color, 1.4, dash="dash")
            plot.line([center, center + stalk], color, 1.6)
        plot.dots(net.w1, "ink", 7, shape="plus")

        def moved(i: int, to: Array) -> Changes:
            return {"w1": replaced(net.w1, i, np.round(to - stalk, 1))}

        def widened(i: int, to: Array) -> Changes:
            return {"b1": replaced(net.b1, i, bias_for(norm(to - net.w1[i]), net.b1[i]))}

        def removed(i: int, _: Array) -> Changes | None:
            return without(net, i).weights if len(radii) > 1 else None

        plot.handles("ring", net.w1 + np.outer(radii, (1, 0)), widened, colors, shape="diamond", size=10, key_step=0.05)
        plot.handles("center", net.w1 + stalk, moved, colors, size=13, key_step=0.1, remove=removed)
