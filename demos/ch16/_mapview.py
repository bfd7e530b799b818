"""The pictures of a feature map: the inputs with the mesh, the neurons in their own order, the rates, and a film."""

from __future__ import annotations

from functools import partial

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.competitive import net_inputs, winner
from nndgui.engine.feature_map import grid_places
from nndgui.model.demo import END, STEP, Changes
from nndgui.model.run import Moment
from nndgui.picture import Axis, Canvas, Plot, Stage, extent, span
from nndgui.picture.mesh import draw_mesh, grid_colors
from nndgui.picture.sketch import pairs, points_at, travelled

from ._map import MOST_INPUTS, FeatureMap, Tick

BRUSH = 0.045
"""The brush's radius, as a share of the plot's width."""
FRAMES = 8


class MapView:
    def __init__(self, demo: FeatureMap, stage: Stage, at: Moment[Tick]) -> None:
        self.demo, self.stage, self.at, self.state = demo, stage, at, demo.state(at)
        self.training = at.step.training
        self.reach = extent(np.abs(demo.inputs[:, :2]).max(), np.abs(demo.initial[:, :2]).max(), least=0.6)[1]
        self.winner, self.neighbors = self.state.winner, self.state.neighbors

    def full(self, xy: Array) -> Array:
        """Points of the plot as inputs: on the unit sphere, if inputs have three elements."""
        xy = np.atleast_2d(xy)
        height = np.sqrt(np.maximum(1 - (xy * xy).sum(axis=1), 0))
        return np.column_stack([xy, height])[:, : self.demo.inputs.shape[1]]

    def draw_plane(self) -> None:
        demo, state, stage = self.demo, self.state, self.stage
        axes = [(f"$p{j}$", -self.reach, self.reach) for j in "₁₂"]
        plot, xy = stage.plot("plane", "", *axes, equal=True), state.w[:, :2]
        plot.dots(demo.inputs[:, :2], "faint", 3.5 if len(demo.inputs) > 30 else 9, alpha=0.7)
        p, pointer = state.p, plot.pointer
        if (i := stage.hovered("neuron")) is not None and i < demo.size:
            self.winner, p = i, None
        elif pointer is not None and demo.tool == "point":
            p = self.full(pointer)[0]
            self.winner = int(winner(net_inputs(state.w, p, demo.net_input)))
        if self.winner is not None and (p is None or p is not state.p):
            self.neighbors = self.training.neighborhood(self.winner, self.at.k)

        size = 12 if demo.size <= 49 else 9 if demo.size <= 120 else 7
        if min(demo.grid) == 1:
            plot.offer(xy, "accent")
        draw_mesh(plot, xy, *demo.grid, size)
        calm = self.training.rates[self.at.k] < 0.25 or self.at.status != "running"  # before that, all is in uproar
        if calm and 0 < len(state.crossings) <= len(demo.links):
            crossed = demo.links[np.unique(state.crossings)]
            plot.segments(xy[crossed[:, 0]], xy[crossed[:, 1]], "bad", 2 if len(crossed) < 40 else 1 / plot.scale)
            if min(demo.grid) > 1:
                self.point_out(plot, xy[crossed[0]].mean(axis=0))
        if self.winner is not None:
            plot.dots(xy[self.neighbors], "ink", size + 7, shape="ring", alpha=0.6)
            plot.dots(xy[self.winner], "ink", size + 14, shape="ring")
            if p is not None:
                plot.line([xy[self.winner], p[:2]], "ink", 1.4)
                plot.dots(p[:2], "ink", 13, shape="star")
        self.grips(plot, pointer)

    def point_out(self, plot: Plot, twist: Array) -> None:
        """The word stands in the margin, clear of the sheet."""
        way = 1 if twist[0] > 0 else -1
        tail = plot.offset((way * self.reach, twist[1]), -26 * way, 0)
        plot.arrow(tail, plot.offset(twist, 24 * way, 0), "bad", 1.6)
        plot.label(tail, "twist", "bad", 1.1, "above", gap=5, bold=True)

    def grips(self, plot: Plot, pointer: Array | None) -> None:
        demo, at, radius = self.demo, self.at, BRUSH * 2 * self.reach
        if demo.tool != "point":
            plot.background("brush", stroke=lambda way: self.brushed(way, radius))
            if pointer is not None:
                plot.circle(pointer, radius, "bad" if demo.tool == "erase" else "accent", 1.5)
            return
        if not at.k:
            w = demo.initial
            knobs = w[:, :2] if np.ptp(w, axis=0).any() else w[:1, :2]  # of a pile, only the top one can be taken
            colors = grid_colors(*demo.grid)[: len(knobs)] if len(knobs) <= 100 else None
            plot.handles(
                "initial prototype", knobs, lambda i, p: {"w": replaced(w, i, self.full(p)[0])}, colors, size=13
            )
        plot.background(
            "choose an input", click=lambda p: demo.choose(int(winner(net_inputs(demo.inputs[:, :2], p))), at)
        )
        demo.offer_to_present(plot, at)

    def brushed(self, way: Array, radius: float) -> Changes | None:
        """A stroke so far. It is sampled by its length, so that the speed of the hand does not matter."""
        demo, lengths = self.demo, travelled(way)
        along = np.arange(min(int(lengths[-1] / radius * 3) + 1, 1500)) * radius / 3
        path = points_at(along, lengths, way)
        if demo.tool == "erase":
            z, kept = demo.inputs[:, 0] + 1j * demo.inputs[:, 1], np.ones(len(demo.inputs), dtype=bool)
            for x, y in np.vstack([path[:: 1 + len(path) // 100], way[-1]]).tolist():
                kept &= np.abs(z - complex(x, y)) > radius
            return demo.keeping(kept) if kept.any() else None
        u, v = stream(demo.seed, "brush", len(demo.inputs)).random((4 * len(path), 2)).T
        spray = radius * np.sqrt(u) * np.exp(2j * np.pi * v)
        new = self.full(np.repeat(path, 4, axis=0) + pairs(spray.real, spray.imag)).round(4)
        if demo.tool == "draw":
            return {"points": new, "order": []}
        return {"points": np.vstack([demo.inputs, new])[:MOST_INPUTS]}

    def draw_neurons(self, title: str, places: Array) -> None:
        """The neurons at their (row, column) `places`, with the winner's neighborhood lit."""
        width, height = self.stage.room("neurons")
        canvas = self.stage.canvas("neurons", title, max(width, 40), max(height, 40))
        last = places.max(axis=0)
        pitch = min(canvas.width / (last[1] + 1), canvas.height / (last[0] + 1), 46)
        xy = (places - last / 2)[:, ::-1] * (pitch, -pitch) + (canvas.width / 2, canvas.height / 2)

        def numbered() -> None:
            color, thickness = ("muted", 4) if min(self.demo.grid) == 1 else ("faint", 1.5)
            canvas.segments(xy[self.demo.links[:, 0]], xy[self.demo.links[:, 1]], color, thickness)
            canvas.dots(xy, grid_colors(*self.demo.grid), max(0.66 * pitch, min(0.85 * pitch, 20)))
            for i, at in enumerate(xy if pitch >= 20 else ()):
                canvas.text(at, str(i + 1), "paint_black", min(pitch / 27, 0.95))

        canvas.backdrop(("neurons", self.demo.grid), numbered)
        if self.winner is not None and self.neighbors is not None:
            if pitch < 26:  # rings would run through the numbers, so the others fade instead
                others = np.delete(xy, self.neighbors, axis=0)
                canvas.boxes(others - pitch / 2, others + pitch / 2, "paper", 0.55)
            else:
                canvas.dots(xy[self.neighbors], "ink", 0.86 * pitch, shape="ring", alpha=0.6)
            canvas.box(xy[self.winner] - pitch / 2, xy[self.winner] + pitch / 2, outline="ink", width=2.5, radius=pitch)
            if pitch < 20:
                canvas.label(xy[self.winner], str(self.winner + 1), gap=pitch, bold=True)
        canvas.grip_areas("neuron", xy - pitch / 2, xy + pitch / 2, glow=False)

    def draw_rates(self) -> None:
        at, training = self.at, self.training
        last, errors = len(training.order), np.array(at.last.errors)
        limits = span([training.rates[0], training.radii[0], errors[0, 1]], least=(0.008, 1.2), log=True)
        plot = self.stage.plot("rates", "", Axis("step", 0, last, whole=True), Axis("", *limits, log=True))
        plot.background("step in rates", place=lambda p: self.jump(round(p[0])))
        k = np.linspace(0, last, min(last + 1, 48)).astype(int)
        plot.curve(k, training.radii[k], "purple", name="$d$" if training.radii[0] else "$d = 0$")
        plot.curve(k, training.rates[k], "teal", name="$α$")
        plot.line(errors, "second", name="error", pin=True)
        plot.vline(at.k, "muted", 1.0, dash="")

    def jump(self, k: int) -> Changes:
        return {STEP: END if k >= len(self.training.order) else max(k, 0)}

    def draw_film(self) -> None:
        width, height = self.stage.room("film")
        canvas = self.stage.canvas("film", "", max(width, 80), max(height + 24, 30))
        pitch = canvas.width / FRAMES
        steps = [round(frame * len(self.training.order) / (FRAMES - 1)) for frame in range(FRAMES)]
        side = min(pitch - 5, canvas.height - 15)
        corners = pairs(pitch * (np.arange(FRAMES) + 0.5) - side / 2, 14)

        def blanks() -> None:
            for corner, k in zip(corners, steps, strict=True):
                canvas.box(corner, corner + side, "grid", 0.6)
                canvas.text(corner + (side / 2, -7), str(k), "muted", 0.85)

        canvas.backdrop(("film", steps[-1]), blanks)
        for corner, k in zip(corners, steps, strict=True):
            if k < self.at.count:
                shows = self.training if k else (self.training.start.tobytes(), self.demo.grid, self.reach)
                canvas.backdrop((shows, k, corner[0]), partial(self.draw_frame, canvas, corner, side, k))
        now = corners[np.searchsorted(steps, self.at.k, "right") - 1]
        canvas.box(now, now + side, outline="accent", width=2)
        labels = [f"step {k}" for k in steps]
        canvas.grip_areas("frame", corners, corners + side, click=lambda i, _: self.jump(steps[i]), labels=labels)

    def draw_frame(self, canvas: Canvas, corner: Array, side: float, k: int) -> None:
        xy = corner + side / 2 * (1 + np.clip(self.training.weights(k)[:, :2] / (0.85 * self.reach), -1, 1))
        draw_mesh(canvas, xy, *self.demo.grid, 0)


def folded(count: int, width: float, height: float) -> Array:
    """Places for a chain that winds back and forth to fill a panel."""
    columns = max(round((count * max(width, 1) / max(height, 1)) ** 0.5), 1)
    row, column = grid_places(-(-count // columns), columns)[:count].T
    return np.column_stack([row, np.where(row % 2, columns - 1 - column, column)])
