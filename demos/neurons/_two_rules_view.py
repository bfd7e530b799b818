"""The plane on which the perceptron and ADALINE compete. A layer is its weights with the biases as a last column."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from nndgui.engine.arrays import Array, diverged, norm, perpendicular, replaced, unit
from nndgui.engine.least_squares import with_ones
from nndgui.engine.lms import scores
from nndgui.engine.perceptron import foot
from nndgui.engine.transfer import hardlims
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub
from nndgui.picture import Stage, shape_of, span
from nndgui.picture.editing import edit_points
from nndgui.picture.sketch import pairs
from nndgui.picture.vectors import draw_vectors

RULES = {"perceptron": ("Perceptron", "second"), "adaline": ("ADALINE", "accent")}


class TwoRulesPlane:
    def __init__(self, stage: Stage, points: Array, targets: Array) -> None:
        self.points, self.targets, self.outputs = points, targets, targets.shape[1]
        across, up = (span(1.1 * column, least=(-3, 3)) for column in points.T)
        self.plot = stage.plot("plane", "", ("$p₁$", *across), ("$p₂$", *up), equal=True)

    def draw_layers(self, optimum: Array, layers: Sequence[Array]) -> None:
        plot = self.plot
        middle = np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2
        corners = with_ones(pairs([plot.left, plot.right], [[plot.bottom], [plot.top]]))
        for (name, color), layer in zip(RULES.values(), layers, strict=True):
            plot.key(name + ", diverged" * diverged(layer), color, "")
            for i, row in enumerate(layer):
                w, b = row[:2], row[2]
                if (margin := scores(row[None], self.points, self.targets[:, [i]])[1]) > 0:
                    ends, half = plot.reach(foot(w, b, np.zeros(2)), perpendicular(w)), margin * unit(w)
                    plot.polygon(np.vstack([ends + half, ends[::-1] - half]), color, 0.13 / self.outputs**0.5)
                if norm(w) and not diverged(layer) and not np.ptp(np.sign(corners @ row)):
                    plot.pointer_to(foot(w, b, middle), color, f"{name}'s line")
                plot.boundary(w, b, color, 3.2, alpha=0.35 if diverged(layer) else 1.0, pin=True)
        for row in optimum:
            plot.boundary(row[:2], row[2], "ink", 1.4, dash="dash", name="least squares")

    def draw_start(self, weights: Array, biases: Array) -> None:
        def shifted(i: int, p: Array) -> Changes:
            return {"b": replaced(biases, i, round(-weights[i] @ p, 12))}

        for i, (w, b) in enumerate(zip(weights, biases, strict=True)):
            if norm(w):
                start, end = self.plot.reach(foot(w, b, np.zeros(2)), perpendicular(w))
                self.plot.line([start, end], "muted", 1.6, dash="dot", name="start")
                self.plot.grip_line(f"starting boundary {i + 1}", start, end, partial(shifted, i), "muted", snap=0.1)
        labels = [f"start ${sub(i + 1) * (self.outputs > 1)}𝐰$" for i in range(self.outputs)]
        draw_vectors(self.plot, "initial weights", weights, labels, ["muted"] * 3, lambda w: {"w": w}, 1.5)

    def target_of(self, kind: int) -> Array:
        """A class is a number whose bits are the outputs that are −1."""
        return 1 - 2 * (kind >> np.arange(self.outputs) & 1)

    def mark(self, points: Array, kind: int, size: float) -> None:
        self.plot.dots(points, "ink", size, shape=shape_of(kind // 2), hollow=bool(kind % 2))

    def draw_mistakes(self, layers: Sequence[Array]) -> None:
        """A ring in each rule's color around the points that it gets wrong."""
        wrongs = (hardlims(with_ones(self.points) @ np.transpose(layers, (0, 2, 1))) != self.targets).any(axis=2)
        for (_, color), wrong, size in zip(RULES.values(), wrongs, (23, 32), strict=True):
            self.plot.dots(self.points[wrong], color, size, shape="ring")
        if wrongs.any():
            self.plot.note("ringed: wrong", side="below right")

    def draw_points(self, presented: int | None, chosen: int) -> None:
        plot, rows, classes = self.plot, np.hstack([self.points, self.targets]), 2**self.outputs
        kinds, chosen = (self.targets < 0) @ 2 ** np.arange(self.outputs), chosen % classes
        if presented is not None:
            plot.dots(self.points[presented], "paint_yellow", 42, alpha=0.45)
        for kind in range(classes):
            self.mark(self.points[kinds == kind], kind, 13)

        def change(new: Array) -> Changes | None:
            return {"points": new[:, :2], "targets": new[:, 2:]} if len(new) else None

        def relabeled(q: int, _: Array) -> Changes | None:
            return change(replaced(rows, (q, slice(2, None)), self.target_of(kinds[q] + 1)))

        edit_points(plot, "point", rows, change, new=tuple(self.target_of(chosen)), double=relabeled, snap=0.1)
        text = f"a click adds t = {', '.join(map(num, self.target_of(chosen)))}"
        at = plot.offset((plot.left, plot.bottom), 76 + 12 * self.outputs, 17)
        plot.button("class to add", at, text + " ⇄", {"@class": chosen + 1}, "ink")
