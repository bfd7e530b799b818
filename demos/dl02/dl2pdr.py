"""Poslin decision regions.

Each ReLU neuron folds the output surface along one line. The decision region is where the surface is above zero.

Do: Drag a dashed fold line to move it, or its diamond to turn it. Click to add an example, and double-click to change
its class.
Book: sequel, p. 2-8
Topics: ReLU, decision region, decision boundary, classification, XOR
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Axis,
    Canvas,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Moment,
    Numbers,
    Plot,
    Stack,
    Stage,
    Verdict,
    _,
    answer,
    col,
    derived,
    extent,
    hardlims,
    network_diagram,
    ngettext,
    norm,
    num,
    row,
    signed,
    tup,
    unit,
)
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.transfer import ON_BOUNDARY, TRANSFERS
from nndgui.picture.contours import grid
from nndgui.picture.diagrams.network import editing

from ..families.hidden_layer import MOST, HiddenLayer
from ..families.two_classes import check_limits, check_targets, draw_examples, edit_examples
from ._folds import Folded
from ._levels import level_lines

CLASSES = (-1, 1)
MAP_CELLS = 24
"""Along each side of the small map of one neuron."""
XOR = {"points": [[1, 1], [-1, -1], [1, -1], [-1, 1]], "targets": [-1, -1, 1, 1], "limits": [-2, 2], "p": [0, 0]}
BAND = {"w1": [[1, 1], [-1, -1]], "b1": [0, 0], "w2": [-1, -1], "b2": 1}


class PoslinDecisionRegions(HiddenLayer):
    w1 = HiddenLayer.w1.but([[1, 1], [-1, -1], [-1, 1], [1, -1]], lo=-5, hi=5, shape=[(1, MOST), (2, 2)])
    b1 = HiddenLayer.b1.but([-1, 3, 1, 1], lo=-5, hi=5)
    w2 = HiddenLayer.w2.but([-1, -1, -1, -1], lo=-5, hi=5)
    b2 = HiddenLayer.b2.but(5, lo=-10, hi=10)
    p = Numbers([1, 1], _("input $𝐩$"), -3, 3, shape=[2], symbol="p", group="More")
    points = Numbers([], _("examples"), -3, 3, shape=[(0, 50), 2], symbol="p", beside=["targets"], group="More")
    targets = Numbers([], _("targets $t$"), -1, 1, shape=[(0, 50)], among=CLASSES, place="none")
    limits = Numbers([-1, 3], _("range of the axes"), -10, 10, shape=[2], names=[_("from"), _("to")], group="More")
    view = Choice("both", _("view"), {"both": _("Both"), "2d": _("2D"), "3d": _("3D")}, place="stage")

    first = ("b2", "transfer", "w2", "b1", "w1")
    presets = {
        "Octagon (Figure 2.14)": {},
        "One line (P2.1)": {"w1": [[1, -2]], "b1": [-2], "w2": [1], "b2": 0, "transfer": "purelin", "limits": [-3, 3]},
        "XOR band (after E2.4)": XOR | BAND,
    }
    challenges = (
        Challenge(
            _("Shrink the region until its area is between 2 and 3."), lambda d, r: 2 <= r["area"] <= 3, {"b2": 4.1}
        ),
        Challenge(
            _("Place at least two examples of each class, and classify all of them with two neurons."),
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
        """Counted on a grid, so only about two digits are right."""
        inside = sum(np.count_nonzero(self.n2(rows) >= -ON_BOUNDARY) for rows in np.split(self.cell_centers(200), 10))
        return float(inside * (np.ptp(self.limits) / 200) ** 2)

    @derived
    def reach(self) -> float:
        """How far the surface goes above or below zero in view."""
        edges = np.linspace(self.limits[0], self.limits[1], 25)
        return extent(self.n2(grid(edges, edges)), least=0.5)[1]

    @derived
    def shoreline(self) -> Array:
        """Where the surface meets the zero plane, as triples broken by NaN."""
        p = self.cell_centers(48)
        return level_lines(p, self.n2(p), [0.0]) @ np.eye(2, 3)

    @property
    def wrong(self) -> Array:
        return hardlims(self.n2(self.points)) != self.targets

    def results(self, at: Moment[None]) -> dict[str, Any]:
        hidden, last = self.probed
        found = {"a1": hidden.a[0], "n2": last.n.item(), "a": hardlims(last.n).item()}
        return found | {"area": lambda: self.area, "correct": int((~self.wrong).sum())}

    def verdict(self, at: Moment[None]) -> Verdict:
        n = self.n2(self.p).item()
        if hardlims(n) > 0:
            said = _("The input $𝐩$ is inside the region: the surface has the height $n² = {n}$ there, so $a = 1$.")
        else:
            said = _("The input $𝐩$ is outside the region: the surface has the height $n² = {n}$ there, so $a = −1$.")
        if not len(self.points):
            return Verdict(said.format(n=num(n, 3)))
        if wrong := int(self.wrong.sum()):
            said = ngettext("{count} example is on the wrong side.", "{count} examples are on the wrong side.", wrong)
            return Verdict(said.format(count=wrong), "warn")
        return Verdict(_("Every example is on the correct side of the boundary."), "good")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        plane = Figure("plane", _("Decision region"), self.draw_plane)
        surface = Figure("surface", _("Surface"), self.draw_surface)
        network = Figure("network", _("Network"), self.draw_network)
        main, helper, hidden = {
            "both": (plane, surface, network),
            "2d": (plane, network, surface),
            "3d": (surface, network, plane),
        }[self.view]
        if helper is network and not stage.is_wide(1.4):  # in half of this room its numbers are too small to read
            stage.show(main, more=[network, hidden])
        else:
            stage.show(main, helper, more=[hidden], share=0.5)

    @property
    def axes(self) -> tuple[Axis, Axis]:
        lo, hi = self.limits
        return Axis("$p₁$", lo, hi), Axis("$p₂$", lo, hi)

    @property
    def surface_key(self) -> tuple[bytes, str]:
        return self.x.tobytes(), self.transfer

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        plot = stage.plot("plane", _("The boundary turns where it crosses a fold"), *self.axes, square=True)
        self.draw_folds(plot)
        plot.contours(
            self.n2,
            levels=[-ON_BOUNDARY],
            color="accent",
            width=3.5,
            fill=("", "accent"),
            alpha=0.2,
            cells=80,
            key=self.surface_key,
            pin=True,
        )
        plot.key("$a = 1$", "accent", alpha=0.2)
        if len(self.points):
            draw_examples(plot, self.points, self.targets, CLASSES)
            plot.dots(self.points[self.wrong], color="bad", size=26, shape="ring")
        edit_examples(plot, "example", self.points, self.targets, CLASSES, snap=0.05)
        plot.handle("probe", self.p, lambda p: {"p": p}, color="ink", label="$𝐩$")

    def draw_folds(self, plot: Plot) -> None:
        for i, w in enumerate(self.w1):
            if norm(w) > 1e-9:
                self.draw_fold(plot, i)

    def draw_fold(self, plot: Plot, i: int) -> None:
        """The line on which neuron i has the net input 0, with a handle on the side where that is positive."""
        w, b, color = self.w1[i], self.b1[i], self.colors[i]
        middle, width = np.full(2, self.limits.mean()), np.ptp(self.limits)
        along = perpendicular(unit(w))
        foot = middle - (w @ middle + b) * w / (w @ w) + 0.3 * width * along
        tip = foot + 0.1 * width * unit(w)

        def turned(p: Array) -> Changes | None:
            new = np.round(norm(w) * unit(p - foot), 2)
            if not new.any():
                return None
            return {"w1": replaced(self.w1, i, new), "b1": replaced(self.b1, i, np.round(-new @ foot, 2))}

        def shifted(way: Array) -> Changes:
            return {"b1": replaced(self.b1, i, round(b - w @ way, 2))}

        start, end = plot.reach(foot, along)
        plot.line([start, end], color=color, width=2.2, dash="dash")
        plot.line([foot, tip], color=color, width=2.5)
        plot.grip_line(f"fold {i + 1}", start, end, color=color, slide=shifted)
        plot.handle(f"arrow {i + 1}", tip, turned, color=color, shape="diamond", size=12)
        if not i:
            plot.prompt(foot - 0.68 * width * along, _("Drag a fold"), side="right")

    def draw_surface(self, stage: Stage, at: Moment[None]) -> None:
        axes = (*self.axes, Axis("$n²$", -self.reach, self.reach))
        title = _("The region is the part of this surface above zero")
        box = Folded(stage, "surface", title, axes, self.w1, self.b1, self.transfer)
        box.sheet(self.n2, self.surface_key)
        box.line(self.shoreline, color="accent", width=3.5, pin=True)
        if not at.asking:
            tip = (*self.p, self.n2(self.p).item())
            box.line(box.inside([(*self.p, 0), tip]), color="ink", width=1.5, dash="dot")
            box.dots(box.inside(tip), color="ink", size=11)

    def draw_network(self, stage: Stage, at: Moment[None]) -> None:
        parts = self.shares(self.cell_centers(MAP_CELLS)).reshape(-1, MAP_CELLS, MAP_CELLS)
        reach = float(np.abs(parts).max()) or 1.0
        probe = np.clip((self.p - self.limits[0]) / np.ptp(self.limits), 0, 1)

        def small_map(canvas: Canvas, i: int, middle: Array, half: float) -> None:
            canvas.image(parts[i], middle - half, middle + half, limits=(-reach, reach), smooth=True)
            canvas.box(middle - half, middle + half, outline=self.colors[i], width=2.5, radius=0)
            canvas.dots(middle + half * (2 * probe - 1), color="ink", size=7)

        hidden = Stack(self.w1, self.b1, self.transfer, colors=self.colors, picture=small_map)
        layers = [hidden, Stack(self.w2, self.b2, "hardlims")]
        change = editing(self, "w1", "b1", "w2", "b2", p="p")
        title = _("Each small map shows what one neuron adds to $n²$")
        network_diagram(stage, "network", title, layers, p=self.p, change=change)

    def working(self, at: Moment[None]) -> list[str]:
        hidden, last = self.probed
        n = last.n.item()
        outputs = "𝐚¹" if at.asking else col(hidden.a, 3, 4)
        return [
            f"$𝐚¹ = {self.transfer}(𝐖¹𝐩 + 𝐛¹) = {answer(tup(hidden.a, 3))}ᵀ$",
            Featured("$n² = 𝐖²𝐚¹ + b²$"),
            f"$= {row(self.w2, 3, 4)}{outputs} {signed(self.b2)} = {answer(num(n))}$",
            Featured(f"$a = hardlims(n²) = {answer(num(hardlims(n)))}$"),
            _("The area of the region is about {area}.").format(area=num(self.area, digits=2)),
        ]
