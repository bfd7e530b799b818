"""What the two perceptron demos share: the data set, the input plane, and dragging a boundary."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, norm, padded, perpendicular, replaced, unit
from nndgui.engine.perceptron import separable
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Adjust, Changes, Demo, action, derived
from nndgui.model.notation import num, sub
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Panel, Plot, Stage, extent
from nndgui.picture.marks import Markers
from nndgui.picture.table import Edit

S = TypeVar("S")
COLORS = ("accent", "second")
NAMES = (("w", "b"), ("w_second", "b_second"))
MOST_POINTS = 200

FOUR_CLASSES = {
    "neurons": 2,
    "points": [[1, 1], [1, 2], [2, -1], [2, 0], [-1, 2], [-2, 1], [-1, -1], [-2, -2]],
    "targets": [0, 0, 0, 0, 1, 1, 1, 1],
    "targets_second": [0, 0, 1, 1, 0, 0, 1, 1],
}
XOR = {"points": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [0, 1, 1, 0]}


class Layer(NamedTuple):
    """S×R weights and S biases."""

    w: Array
    b: Array

    def net_inputs(self, points: Array) -> Array:
        return points @ self.w.T + self.b


class Perceptron(Demo[S]):
    w = Numbers([2, 2], "weights w", -3, 3, shape=[2])
    b = Number(-1, "bias b", -6, 6)
    neurons = Choice(1, "neurons", [1, 2], help="Two neurons tell four classes apart.")
    w_second = Numbers([1, -2], "second neuron's weights w", -3, 3, shape=[2])
    b_second = Number(0, "second neuron's bias b", -6, 6)
    points = Numbers(
        XOR["points"], "points p", -3, 3, shape=[(0, MOST_POINTS), 2], beside=["targets", "targets_second"]
    )
    targets = Numbers([0, 0, 0, 1], "targets t", 0, 1, shape=[(0, MOST_POINTS)], among=[0, 1], whole=True, place="none")
    targets_second = targets.but([], label="second targets t₂")
    snap = Choice(0.25, "snap to grid", {0: "off", 0.1: "0.1", 0.25: "0.25", 0.5: "0.5", 1: "1"})

    def check(self) -> None:
        if len(self.targets) != len(self.points):
            raise ValueError(f"targets: there are {len(self.targets)} for {len(self.points)} points")
        size = self.points.shape[1] if len(self.points) else len(self.w)
        for name, _ in NAMES[: self.neurons]:
            if len(self.values[name]) != size:
                raise ValueError(f"{name}: needs {size} numbers, one for each column of points")

    def adjust(self) -> dict[str, Adjust]:
        return {name: Adjust(visible=self.neurons == 2) for name in NAMES[1]}

    @derived
    def wanted(self) -> Array:
        """The targets, with a column for each neuron."""
        return np.column_stack([self.targets, padded(self.targets_second, len(self.targets))])[:, : self.neurons]

    @property
    def start(self) -> Layer:
        count = self.neurons
        return Layer(np.array([self.w, self.w_second][:count]), np.array([self.b, self.b_second][:count]))

    @derived
    def separable(self) -> bool:
        return all(separable(self.points, targets) for targets in self.wanted.T)

    def wrong(self, layer: Layer) -> Array:
        """For each point, whether any output misses its target."""
        return (hardlim(self.nets(layer)) != self.wanted).any(axis=1)

    def nets(self, layer: Layer) -> Array:
        return layer.net_inputs(self.points.reshape(-1, layer.w.shape[1]))

    def outcome(self, layer: Layer) -> dict[str, Any]:
        a = hardlim(self.nets(layer)).astype(int)
        return {"outputs": a[:, 0], "outputs_second": a[:, 1:].ravel(), "errors": int(self.wrong(layer).sum())}

    # Editing the data

    def data(self, points: Any, wanted: Array) -> Changes:
        second = wanted[:, 1] if wanted.shape[1] == 2 else wanted[:0, 0]
        return {"points": points, "targets": wanted[:, 0], "targets_second": second}

    @property
    def both_targets(self) -> Array:
        """The second neuron's targets go along with their points even while that neuron is switched off."""
        columns = 2 if self.neurons == 2 or self.targets_second.any() else 1
        return np.column_stack([self.targets, padded(self.targets_second, len(self.targets))])[:, :columns]

    def added(self, p: Array, mark: int) -> Changes:
        """`mark` is the first target plus twice the second."""
        wanted = self.both_targets
        return self.data([*self.points, p], np.vstack([wanted, [mark % 2, mark // 2][: wanted.shape[1]]]))

    def relabelled(self, q: int) -> Changes:
        mark = int(self.wanted[q] @ (1, 2)[: self.neurons]) + 1
        targets = replaced(self.both_targets, (q, slice(self.neurons)), [mark % 2, mark // 2 % 2][: self.neurons])
        return self.data(self.points, targets)

    def reordered(self, order: Any) -> Changes:
        return self.data(self.points[order], self.both_targets[order])

    @action("Clear points", enabled=lambda demo: len(demo.points))
    def clear_points(self, at: Moment[S]) -> Changes:
        """Remove all points, to start a problem of your own."""
        return self.reordered(slice(0))

    # The picture

    def plane(self, stage: Stage, layer: Layer, *more: Array) -> Plot:
        """The input plane, wide enough for the points and, within reason, for `more`."""
        lo, hi = extent(self.points * 1.1, *(np.clip(one, -5, 5) for one in more), least=3)
        plot = stage.plot("plane", "", ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        for w, b, color in zip(*layer, COLORS, strict=False):
            plot.halfplane(w, b + 1e-9, color)
        return plot

    def draw_points(self, panel: Panel, layer: Layer) -> None:
        points, marks = self.points, self.wanted @ (1, 2)[: self.neurons]
        few = len(points) <= 30
        size, wrong = 15 if few else 10, points[self.wrong(layer)]
        panel.dots(wrong, "bad", size * 2, shape="ring")
        for mark in range(2 * self.neurons):
            panel.dots(points[marks == mark], "ink", size, **marker(mark))
        corner = panel.px(wrong) + np.array([-0.75, 0.75]) * size * panel.scale
        panel.marks.append(Markers(corner.tobytes(), "sign cross", 0.9 * size * panel.scale, "bad"))
        for q, p in enumerate(points if few else ()):
            panel.label(p, f"$𝐩{sub(q + 1)}$", "ink", 1.0, gap=size + 1)
        panel.handles(
            "point",
            points,
            lambda q, p: {"points": replaced(points, q, p)},
            None,
            snap=self.snap,
            key_step=self.snap or 0.05,
            double=lambda q, _: self.relabelled(q),
            remove=lambda q, _: self.reordered(np.arange(len(points)) != q),
        )

    def palette(self, plot: Plot, at: Moment[S]) -> None:
        """The class that a click adds. Its dots can also be dragged into the plane."""
        count = 2 * self.neurons
        chosen = at.display.get("class", 1) % count
        corner = (plot.left, plot.top)
        spots = np.array([plot.offset(corner, 66 + 34 * mark, -24) for mark in range(count)])
        far = plot.offset(corner, 54 + 34 * count, -55)
        plot.box(plot.offset(corner, 8, -7), far, "paper", 0.92, outline="edge", width=1, radius=8)
        plot.text(plot.offset(corner, 29, -24), "add", "muted", 0.92)
        plot.text(plot.offset(corner, 29, -45), "$t$", "muted", 0.85)
        plot.dots(spots[chosen], "accent", 29, alpha=0.3)
        for mark, spot in enumerate(spots):
            plot.dots(spot, "ink", 15, **marker(mark))
            plot.text(spot, ", ".join(map(str, (mark % 2, mark // 2)[: self.neurons])), "muted", 0.85, "below", gap=14)
        plot.handles(
            "class to add",
            spots,
            lambda mark, p: self.added(p, mark),
            None,
            snap=self.snap,
            click=lambda m, _: {"@class": m},
        )
        plot.background(
            "add a point",
            click=lambda p: self.added(p, chosen),
            right=lambda p: self.added(p, chosen ^ 1),
            snap=self.snap,
        )

    def draw_boundaries(self, plot: Plot, layer: Layer) -> None:
        for k, (w, b, color) in enumerate(zip(*layer, COLORS, strict=False)):
            plot.boundary(w, b, color, 3, pin=True)
            if norm(w):
                middle = np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2
                if not in_view(plot, w, b):
                    plot.pointer_to(foot(w, b, middle), color, "the boundary is out there")
                else:
                    plot.line([(0, 0), base := foot(w, b, np.zeros(2))], color, 1.2, dash="dot")
                    plot.right_angle(base, unit(w), perpendicular(unit(w)), color)
            long = "" if plot.area.holds(*plot.px(w)[0]) else f" = [{num(w[0])}, {num(w[1])}]"
            plot.arrow((0, 0), w, color, 3, label=f"${sub(k + 1) if self.neurons == 2 else ''}𝐰{long}$")

    def draw_table(self, stage: Stage, layer: Layer, *, reorder: bool = False) -> None:
        """p, t, n and a of each point. With `reorder`, typing over a point's number moves it in the order."""
        n, wrong, count, size = self.nets(layer), self.wrong(layer), self.neurons, layer.w.shape[1]
        tags = [sub(k + 1) if count == 2 else "" for k in range(count)]
        edit: list[Edit | None] = [self._moved if reorder else None]
        edit += [partial(self._typed_point, j) for j in range(size)] + [
            partial(self._typed_target, k) for k in range(count)
        ]
        stage.table(
            "points",
            "",
            ["$q$", *(f"$p{sub(j + 1)}$" for j in range(size)), *(f"${s}{tag}$" for s in "tna" for tag in tags)],
            len(n),
            lambda q: [q + 1, *self.points[q], *self.wanted[q], *n[q], *hardlim(n[q])],
            current=stage.lit("point"),
            edit={column: change for column, change in enumerate(edit) if change},
            colors=lambda q: "bad" if wrong[q] else "ink",
            shares=[1.7, *[3] * size, *[1.7] * count, *[3] * count, *[1.7] * count],
            digits=3,
        )

    def _moved(self, q: int, place: float) -> Changes:
        order = [other for other in range(len(self.points)) if other != q]
        order.insert(int(min(max(place - 1, 0), len(order))), q)
        return self.reordered(order)

    def _typed_point(self, j: int, q: int, value: float) -> Changes:
        return {"points": replaced(self.points, (q, j), value)}

    def _typed_target(self, k: int, q: int, value: float) -> Changes:
        return self.data(self.points, replaced(self.both_targets, (q, k), value))

    def grips(self, plot: Plot, at: Moment[S], *, bias: bool = True) -> None:
        for k, (w, b) in enumerate(zip(*self.start, strict=True)):
            BoundaryGrips(plot, k, w, float(b), self.snap, at.display.get(f"handles {k}")).add(bias)


def marker(mark: int) -> dict[str, Any]:
    """The book's four marks: filled for first target 1, square for second target 1."""
    return {"shape": "square" if mark >= 2 else "circle", "hollow": mark % 2 == 0}


def foot(w: Array, b: float, p: Array) -> Array:
    """The point of the boundary that is nearest to p, or to each row of p."""
    return p - np.multiply.outer((p @ w + b) / (w @ w), w)


def in_view(plot: Plot, w: Array, b: float) -> bool:
    corners = np.array([(x, y) for x in (plot.left, plot.right) for y in (plot.bottom, plot.top)])
    shaded = corners @ w + b >= 0
    return bool(shaded.any() and not shaded.all())


class BoundaryGrips:
    """The two handles on a line, the line itself and the tip of its weight vector.

    The handles are not parameters. Going from the first to the second, the shaded side is on the left.
    """

    def __init__(self, plot: Plot, k: int, w: Array, b: float, snap: float, earlier: Any) -> None:
        self.plot, self.k, self.w, self.b, self.snap = plot, k, w, b, snap
        self.ends = self._place(earlier) if norm(w) else np.zeros((2, 2))

    def _place(self, earlier: Any) -> Array:
        plot, along = self.plot, -perpendicular(unit(self.w))
        if np.shape(earlier) == (2, 2):
            earlier = np.array(earlier, dtype=float)
            ends = foot(self.w, self.b, earlier)
            unmoved = np.allclose(ends, earlier, rtol=0, atol=1e-9)
            ends = earlier if unmoved else ends
            gap = (ends[1] - ends[0]) @ along
            if plot.area.grown(1).mask(plot.px(ends)).all() and abs(gap) >= (1e-9 if unmoved else 0.5):
                return ends if gap > 0 else ends[::-1]
        middle = foot(self.w, self.b, np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2)
        reach = min(1.5, 0.4 * min(plot.right - plot.left, plot.top - plot.bottom))
        return middle + np.outer((-reach, reach), along)

    def changes(self, w: Array, b: float, ends: Array) -> Changes:
        weights, bias = NAMES[self.k]
        return {weights: w, bias: round(b, 12), f"@handles {self.k}": ends.tolist()}

    def turned(self, which: int, p: Array) -> Changes | None:
        ends = replaced(self.ends, which, p)
        if norm(ends[1] - ends[0]) < 1e-6:
            return None
        w = np.round(norm(self.w) * perpendicular(unit(ends[1] - ends[0])), 12)
        return self.changes(w, -w @ ends[0], ends)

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

    def add(self, bias: bool) -> None:
        plot, color, suffix = self.plot, COLORS[self.k], " (second neuron)" * self.k
        steps: dict[str, Any] = {"snap": self.snap, "key_step": self.snap or 0.05}
        tip: Callable[[Array], Changes | None] = self.aimed if bias and norm(self.w) else self.stretched
        if norm(self.w) and bias:
            start, end = plot.reach(self.ends[0], perpendicular(self.w))
            plot.grip_line("boundary" + suffix, start, end, self.shifted, color, **steps)
            plot.grips[-1].anchors = self.ends.mean(axis=0)[None]
            plot.handles("handle" + suffix, self.ends, self.turned, color, size=18, **steps)
        elif norm(self.w):  # without a bias the line can only turn about the origin
            ends = np.outer((1.5, -1.5), perpendicular(unit(self.w)))
            turn = [-norm(self.w), norm(self.w)]
            plot.handles(
                "handle" + suffix,
                ends,
                lambda i, p: self.stretched(turn[i] * perpendicular(unit(p))),
                color,
                size=18,
                **steps,
            )
        plot.handle(
            "weight vector" + suffix, self.w, tip, color, shape="diamond", size=12, shift=self.stretched, **steps
        )
