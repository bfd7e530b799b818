"""What the two perceptron demos share: the data set and the input plane."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, norm, padded, perpendicular, replaced, unit
from nndgui.engine.perceptron import foot, separable
from nndgui.engine.transfer import hardlim
from nndgui.model.demo import Adjust, Changes, Demo, action, derived
from nndgui.model.notation import num, sub, tup
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Panel, Plot, Space, Stage, extent
from nndgui.picture.marks import Markers
from nndgui.picture.table import Edit

from ._grips import COLORS, NAMES, BoundaryGrips

S = TypeVar("S")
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
    w_second = Numbers([1, -2], "weights ₂w", -3, 3, shape=[2], symbol="w", help="The second neuron's weights.")
    b_second = Number(0, "bias b₂", -6, 6, help="The second neuron's bias.")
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
        return self.both_targets[:, : self.neurons]

    @property
    def start(self) -> Layer:
        count = self.neurons
        return Layer(np.array([self.w, self.w_second][:count]), np.array([self.b, self.b_second][:count]))

    @derived
    def marks(self) -> Array:
        """Each point's first target plus twice its second."""
        return self.wanted @ (1, 2)[: self.neurons]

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
        mark = int(self.marks[q]) + 1
        targets = replaced(self.both_targets, (q, slice(self.neurons)), [mark % 2, mark // 2 % 2][: self.neurons])
        return self.data(self.points, targets)

    def reordered(self, order: Any) -> Changes:
        return self.data(self.points[order], self.both_targets[order])

    @action("Clear points", enabled=lambda demo: len(demo.points))
    def clear_points(self, at: Moment[S]) -> Changes:
        """Remove all points, to start a problem of your own."""
        return self.reordered(slice(0))

    # The picture

    @derived
    def reach(self) -> float:
        """A little over 3, so that nothing within a slider's range lies on the edge, or more to hold the points."""
        return extent(1.1 * self.points, least=3.3)[1]

    def plane(self, stage: Stage, layer: Layer, least: float = 0.0) -> Plot:
        """The input plane, shaded where the output is 1."""
        reach = max(self.reach, least)
        plot = stage.plot("plane", "", ("$p₁$", -reach, reach), ("$p₂$", -reach, reach), equal=True)
        for w, b, color in zip(*layer, COLORS, strict=False):
            plot.halfplane(w, b + 1e-9, color)
        return plot

    def draw_points(self, panel: Panel, wrong: Array) -> None:
        points = self.points.reshape(-1, panel.dimensions)
        few = len(points) <= 30
        size = 15 if few else 10
        panel.dots(points[wrong], "bad", size * 2, shape="ring")
        for mark in range(2 * self.neurons):
            panel.dots(points[self.marks == mark], "ink", size, **marker(mark))
        corner = panel.px(points[wrong]) + np.array([0.75, -0.75]) * size * panel.scale
        panel.marks.append(Markers(corner.tobytes(), "sign cross", 0.9 * size * panel.scale, "bad"))
        for q, p in enumerate(points if few else ()):
            panel.label(p, f"$𝐩{sub(q + 1)}$", "ink", 1.0, "above left" if p.any() else "below left", gap=size + 1)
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

    def palette(self, panel: Panel, at: Moment[S]) -> None:
        """The class that a click adds. Its dots can also be dragged into the picture."""
        count, area, s = 2 * self.neurons, panel.area, panel.scale
        chosen = at.display.get("class", 1) % count

        def spot(across: float, down: float) -> Array:
            return panel.locate(area.x + across * s, area.y + down * s)

        def added(mark: int, p: Array) -> Changes | None:
            if panel.rect(*corners).holds(*panel.px(p)[0]):  # it would be hidden
                return None
            return self.added(np.clip(p, panel.lo, panel.hi) if isinstance(panel, Space) else p, mark)

        corners, spots = (spot(8, 7), spot(54 + 34 * count, 55)), [spot(66 + 34 * mark, 24) for mark in range(count)]
        panel.box(*corners, "paper", 0.92, outline="edge", width=1, radius=8)
        panel.text(spot(29, 24), "add", "muted", 0.92)
        panel.text(spot(29, 45), "$t$", "muted", 0.85)
        panel.dots(spots[chosen], "accent", 29, alpha=0.3)
        for mark, place in enumerate(spots):
            targets = ", ".join(map(str, (mark % 2, mark // 2)[: self.neurons]))
            panel.dots(place, "ink", 15, **marker(mark))
            panel.text(place, targets, "muted", 0.85, "below", gap=14)
        panel.handles("class to add", spots, added, None, snap=self.snap, click=lambda mark, _: {"@class": mark})
        panel.background("add a point", click=partial(added, chosen), right=partial(added, chosen ^ 1), snap=self.snap)

    def tag(self, k: int) -> str:
        """The subscript of neuron k, which a lone neuron does not need."""
        return sub(k + 1) if self.neurons == 2 else ""

    def draw_boundaries(self, plot: Plot, layer: Layer) -> None:
        corners = np.array([(x, y) for x in (plot.left, plot.right) for y in (plot.bottom, plot.top)])
        for k, (w, b, color) in enumerate(zip(*layer, COLORS, strict=False)):
            name = f"{self.tag(k)}𝐰"
            if not norm(w):
                output = f"hardlim(b{self.tag(k)}) = {num(hardlim(b))}"
                plot.note(f"With ${name} = 0$ there is no line: every output is ${output}$.", color, "below")
                continue
            plot.boundary(w, b, color, 3, pin=True)
            if 0 < np.count_nonzero(corners @ w + b >= 0) < 4:
                plot.line([(0, 0), base := -b / (w @ w) * w], color, 1.2, dash="dot")
                plot.right_angle(base, along := unit(w), perpendicular(along), color)
            else:
                plot.pointer_to(foot(w, b, corners.mean(axis=0)), color, "the boundary is out there")
            long = "" if plot.area.holds(*plot.px(w)[0]) else f" = {tup(w)}"
            plot.arrow((0, 0), w, color, 3, label=f"${name}{long}$")

    def draw_table(self, stage: Stage, layer: Layer, *, reorder: bool = False) -> None:
        """p, t, n and a of each point. With `reorder`, typing over a point's number moves it in the order."""
        n, count, size = self.nets(layer), self.neurons, layer.w.shape[1]
        a, tags = hardlim(n), [self.tag(k) for k in range(count)]
        wrong = (a != self.wanted).any(axis=1).tolist()
        rows = np.column_stack([np.arange(len(n)) + 1, self.points.reshape(-1, size), self.wanted, n, a]).tolist()
        edit: list[Edit | None] = [self._moved if reorder else None]
        edit += [partial(self._typed_point, j) for j in range(size)] + [
            partial(self._typed_target, k) for k in range(count)
        ]
        stage.table(
            "points",
            "",
            ["$q$", *(f"$p{sub(j + 1)}$" for j in range(size)), *(f"${s}{tag}$" for s in "tna" for tag in tags)],
            len(n),
            rows.__getitem__,
            current=stage.lit("point"),
            edit={column: change for column, change in enumerate(edit) if change},
            colors=lambda q: "bad" if wrong[q] else "ink",
            shares=[1.7, *[3] * size, *[2.1] * count, *[3] * count, *[2.1] * count],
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
        """The handles of the starting boundaries. A point that lies on one is drawn again, so that its class shows."""
        for k, (w, b) in enumerate(zip(*self.start, strict=True)):
            grips = BoundaryGrips(plot, k, w, float(b), self.snap, at.display.get(f"handles {k}"))
            for q in np.flatnonzero(grips.add(self.points, bias=bias, faded=at.k > 0)):
                xy, look = plot.px(self.points[q]).tobytes(), marker(self.marks[q])
                plot.over.append(Markers(xy, look["shape"], 15 * plot.scale, "ink", 1.0, look["hollow"]))


def marker(mark: int) -> dict[str, Any]:
    """The book's four marks: filled for first target 1, square for second target 1."""
    return {"shape": "square" if mark >= 2 else "circle", "hollow": mark % 2 == 0}
