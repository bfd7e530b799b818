"""Poslin decision regions.

Folded planes add up to a surface, and the decision region is the part above zero.

Do: Drag a fold line to shift it, or its arrow's tip to turn it. Drag the probe. Click to add an example; double-click
or right-click one to relabel or remove it.
Book: sequel, p. 2-8
Topics: ReLU, decision region, decision boundary, classification, XOR
Order: 2
"""

from typing import Any

import numpy as np
from contourpy import contour_generator

from nndgui.engine.arrays import Array, norm, perpendicular, replaced, unit
from nndgui.engine.transfer import ON_BOUNDARY, TRANSFERS, hardlims
from nndgui.model.demo import Challenge, Changes, Verdict, derived
from nndgui.model.notation import col, count, num, row, signed, tup
from nndgui.model.parameters import Choice, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Canvas, Plot, Stage, extent
from nndgui.picture.contours import grid

from ._examples import check_limits, check_targets, draw_examples, edit_examples
from ._folds import Folded
from ._hidden import MOST, HiddenLayer
from ._wiring import wiring

CLASSES = (-1, 1)
XOR = {"points": [[1, 1], [-1, -1], [1, -1], [-1, 1]], "targets": [-1, -1, 1, 1], "limits": [-2, 2], "p": [0, 0]}
BAND = {"w1": [[1, 1], [-1, -1]], "b1": [0, 0], "w2": [-1, -1], "b2": 1}


class PoslinDecisionRegions(HiddenLayer):
    w1 = HiddenLayer.w1.but([[1, 1], [-1, -1], [-1, 1], [1, -1]], lo=-5, hi=5, shape=[(1, MOST), (2, 2)])
    b1 = HiddenLayer.b1.but([-1, 3, 1, 1], lo=-5, hi=5)
    w2 = HiddenLayer.w2.but([-1, -1, -1, -1], lo=-5, hi=5)
    b2 = HiddenLayer.b2.but(5, lo=-10, hi=10)
    p = Numbers([1, 1], "probe p", -3, 3, shape=[2], group="More")
    points = Numbers([], "examples", -3, 3, shape=[(0, 50), 2], symbol="p", beside=["targets"], group="More")
    targets = Numbers([], "targets t", -1, 1, shape=[(0, 50)], among=CLASSES, place="none")
    limits = Numbers([-1, 3], "range of the axes", -10, 10, shape=[2], names=["from", "to"], group="More")
    view = Choice("both", "view", {"both": "Both", "2d": "2D", "3d": "3D"}, place="stage")

    first = ("b2", "transfer", "w2", "b1", "w1")
    presets = {
        "Octagon (Figure 2.14)": {},
        "One line (P2.1)": {"w1": [[1, -2]], "b1": [-2], "w2": [1], "b2": 0, "transfer": "purelin", "limits": [-3, 3]},
        "XOR band (after E2.4)": XOR | BAND,
    }
    challenges = (
        Challenge("Shrink the region to an area between 2 and 3.", lambda d, r: 2 <= r["area"] <= 3, {"b2": 4.1}),
        Challenge(
            "Place at least two examples of each class, and get all of them right with two neurons.",
            lambda d, r: (
                len(d.w1) == 2 and r["correct"] == len(d.points) and min(map(list(d.targets).count, CLASSES)) > 1
            ),
            XOR | BAND,
        ),
    )

    def check(self) -> None:
        super().check()
        check_targets(self.points, self.targets)
        check_limits(self.limits)

    def new_neuron(self) -> tuple[Any, float, float]:
        """Its fold cuts a slice off the middle, at another angle for each."""
        turn, (lo, hi) = np.pi / 2 * len(self.w1) + np.pi / 4 * (len(self.w1) < 4), self.limits
        w = np.round([np.cos(turn), np.sin(turn)], 2)
        return w, round(-w.sum() * (lo + hi) / 2 - (hi - lo) / 5, 2), -1

    def shares(self, p: Array) -> Array:
        """What each neuron adds to n², with a row per neuron. On a large grid this is quicker than `forward`."""
        return self.w2[:, None] * TRANSFERS[self.transfer].f(self.w1 @ p.reshape(-1, 2).T + self.b1[:, None])

    def n2(self, p: Array) -> Array:
        return (self.shares(p).sum(axis=0) + self.b2).reshape(p.shape[:-1])

    def cell_centers(self, cells: int) -> Array:
        """The top row comes first."""
        middles = np.linspace(self.limits[0], self.limits[1], 2 * cells + 1)[1::2]
        return grid(middles, middles[::-1])

    @derived
    def area(self) -> float:
        inside = sum(np.count_nonzero(self.n2(rows) >= -ON_BOUNDARY) for rows in np.split(self.cell_centers(200), 10))
        return float(inside * (np.ptp(self.limits) / 200) ** 2)

    @derived
    def shoreline(self) -> Array:
        """Where the surface meets the zero plane, as triples broken by NaN."""
        p = self.cell_centers(48)
        lines: Any = contour_generator(p[..., 0], p[..., 1], self.n2(p), line_type="ChunkCombinedNan").lines(0.0)
        return np.empty((0, 3)) if lines[0][0] is None else lines[0][0] @ np.eye(2, 3)

    @property
    def wrong(self) -> Array:
        return hardlims(self.n2(self.points)) != self.targets

    def results(self, at: Moment[None]) -> dict[str, Any]:
        hidden, last = self.probed
        found = {"a1": hidden.a[0], "n2": last.n.item(), "a": hardlims(last.n).item()}
        return found | {"area": lambda: self.area, "correct": int((~self.wrong).sum())}

    def verdict(self, at: Moment[None]) -> Verdict:
        n, wrong = self.n2(self.p).item(), int(self.wrong.sum())
        probe = f"At the probe $n² = {num(n, 3)}$, so $a = {num(hardlims(n))}$."
        if len(self.points):
            said = f"{wrong} of {count(len(self.points), 'example')} wrong." if wrong else "Every example is right."
            return Verdict(f"\\bold{{{said}}} {probe}", "warn" if wrong else "good")
        where = f"over an area of {num(self.area, 3)}" if self.area else "nowhere in view"
        return Verdict(f"\\bold{{The surface is at or above zero {where}.}} {probe}")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        if self.view == "both" and stage.is_wide():
            stage.layout("plane surface network", widths=(1.2, 1, 1))
        elif self.view == "both":
            stage.layout("plane surface", "network network", heights=(1.6, 1))
        else:
            stage.layout(f"{'plane' if self.view == '2d' else 'surface'} network", widths=(1.3, 1))
        key, edges = (self.x.tobytes(), self.transfer), np.linspace(self.limits[0], self.limits[1], 25)
        reach = extent(self.n2(grid(edges, edges)), least=0.5)[1]
        axes = Axis("$p₁$", self.limits[0], self.limits[1]), Axis("$p₂$", self.limits[0], self.limits[1])
        if self.view != "3d":
            plot = stage.plot("plane", "", *axes, square=True)
            plot.contours(self.n2, np.linspace(-reach, reach, 11), "edge", fill="", cells=80, key=key)
            region = "", "accent"
            plot.contours(self.n2, [-ON_BOUNDARY], "accent", 3, fill=region, alpha=0.2, cells=80, key=key, pin=True)
            self.draw_folds(plot)
            draw_examples(plot, self.points, self.targets, CLASSES)
            plot.dots(self.points[self.wrong], "bad", 24, shape="ring")
            edit_examples(plot, "example", self.points, self.targets, CLASSES, snap=0.05)
            plot.handle("probe", self.p, lambda p: {"p": p}, "ink", label="$𝐩$", size=13)
        if self.view != "2d":
            box = Folded(stage, "surface", (*axes, Axis("$n²$", -reach, reach)), self.w1, self.b1, self.transfer)
            box.sheet(self.n2, 24 if self.view == "3d" else 16, key)
            box.plane(np.array([0.0, 0.0, 1.0]), 0, "faint", 0.18)
            box.line(self.shoreline, "accent", 2.5, pin=True)
            tip = (*self.p, self.n2(self.p).item())
            box.line(box.inside([(*self.p, 0), tip]), "ink", 1.5, dash="dot")
            box.dots(box.inside(tip), "ink", 10)
        self.draw_network(stage)

    def draw_folds(self, plot: Plot) -> None:
        middle, width = np.full(2, self.limits.mean()), np.ptp(self.limits)
        for i, (w, b, color) in enumerate(zip(self.w1, self.b1, self.colors, strict=True)):
            if norm(w) < 1e-9:
                continue
            along = perpendicular(unit(w))
            foot = middle - (w @ middle + b) * w / (w @ w) + 0.3 * width * along
            tip = foot + 0.1 * width * unit(w)
            plot.boundary(w, b, color, 1.6, dash="dash")
            plot.arrow(foot, tip, color, 2)

            def turned(p: Array, i: int = i, foot: Array = foot) -> Changes | None:
                new = np.round(norm(self.w1[i]) * unit(p - foot), 2)
                changes = {"w1": replaced(self.w1, i, new), "b1": replaced(self.b1, i, np.round(-new @ foot, 2))}
                return changes if new.any() else None

            def shifted(way: Array, i: int = i) -> Changes:
                return {"b1": replaced(self.b1, i, round(self.b1[i] - self.w1[i] @ way, 2))}

            start, end = plot.reach(foot, along)
            plot.grip_line(f"fold {i + 1}", start, end, color=color, slide=shifted)
            plot.handle(f"arrow {i + 1}", tip, turned, color, shape="diamond", size=9)

    def draw_network(self, stage: Stage) -> None:
        parts, here = self.shares(self.cell_centers(24)).reshape(-1, 24, 24), self.shares(self.p)[:, 0]
        reach, share = float(np.abs(parts).max()) or 1.0, np.clip((self.p - self.limits[0]) / np.ptp(self.limits), 0, 1)

        def thumbnail(canvas: Canvas, i: int, at: Array, half: float) -> None:
            canvas.image(parts[i], at - half, at + half, limits=(-reach, reach), smooth=True)
            canvas.box(at - half, at + half, outline=self.colors[i], width=2.5, radius=0)
            canvas.dots(at + half * (2 * share - 1), "ink", 7)
            if half > 22:
                canvas.text(at - (0, half - 10), num(here[i], 3), size=0.85, plate=True)

        n = self.probed[-1].n.item()
        output = f"$n² = {num(n, 3)}$ → $a = {num(hardlims(n))}$"
        wiring(self, stage, "Network, showing each neuron's $w²ᵢa¹ᵢ$", thumbnail, output, 42)

    def working(self, at: Moment[None]) -> list[str]:
        hidden, last = self.probed
        return [
            f"$𝐚¹ = {self.transfer}(𝐖¹𝐩 + 𝐛¹) = {self.transfer}({tup(hidden.n, 3)})$",
            f"$n² = {row(self.w2, 3, 4)}{col(hidden.a, 3, 4)} {signed(self.b2)} = {num(last.n.item())}$",
            f"$a = hardlims({num(last.n.item())}) = {num(hardlims(last.n).item())}$",
        ]
