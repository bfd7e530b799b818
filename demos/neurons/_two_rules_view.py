"""The plane on which the perceptron and ADALINE compete. A layer is its weights with the biases as a last column."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from nndgui.demo import (
    Array,
    Changes,
    DisplayState,
    Stage,
    _,
    diverged,
    edit_points,
    hardlims,
    norm,
    num,
    pairs,
    span,
    sub,
    unit,
)
from nndgui.engine.algebra.least_squares import with_ones
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.supervised.lms import scores
from nndgui.engine.supervised.perceptron import foot
from nndgui.picture import shape_of
from nndgui.picture.diagrams.vectors import draw_vectors
from nndgui.picture.sketch import Side

CLASS_TO_ADD = DisplayState("class", 0)
START_SHOWN = DisplayState("start", False)
"""Whether the starting boundary is shown after step 0 too."""
RULES = {"perceptron": (_("Perceptron"), "second"), "adaline": (_("ADALINE"), "accent")}
"""The name and color of each rule."""


class TwoRulesPlane:
    def __init__(self, stage: Stage, points: Array, targets: Array) -> None:
        self.points, self.targets, self.outputs = points, targets, targets.shape[1]
        across, up = (span(1.1 * column, least=(-3, 3)) for column in points.T)
        title = _("Each shaded margin ends at the nearest point")
        self.plot = stage.plot("plane", title, ("$p₁$", *across), ("$p₂$", *up), equal=True)

    def draw_layers(self, layers: Sequence[Array]) -> None:
        plot = self.plot
        middle = np.array([plot.left + plot.right, plot.top + plot.bottom]) / 2
        corners = with_ones(pairs([plot.left, plot.right], [[plot.bottom], [plot.top]]))
        offset = 0.36 * min(plot.top - plot.bottom, plot.right - plot.left)
        sides: tuple[Side, Side] = ("left", "right")
        for (name, color), layer, side in zip(RULES.values(), layers, sides, strict=True):
            broken = diverged(layer)
            text = _("{rule}, diverged").format(rule=name) if broken else name
            for i, row in enumerate(layer):
                w, b = row[:2], row[2]
                if not norm(w):
                    continue
                self.draw_margin(row, i, color)
                plot.boundary(w, b, color=color, width=3.6, alpha=0.35 if broken else 1.0, pin=True)
                nearest = foot(w, b, middle)
                if not np.ptp(np.sign(corners @ row)):
                    plot.pointer_to(nearest, color=color, label=text)
                elif i == 0:
                    place = nearest + offset * perpendicular(unit(w))
                    place = place if plot.area.holds(*plot.px(place)[0]) else nearest
                    plot.label(place, text, color=color, size=1.35, side=side, bold=True)

    def draw_margin(self, row: Array, i: int, color: str) -> None:
        """Shade the empty band along the line of output i, if that line gets every point right."""
        w, b = row[:2], row[2]
        margin = scores(row[None], self.points, self.targets[:, [i]])[1]
        if margin > 0:
            ends, half = self.plot.reach(foot(w, b, np.zeros(2)), perpendicular(w)), margin * unit(w)
            self.plot.polygon(np.vstack([ends + half, ends[::-1] - half]), color=color, alpha=0.16 / self.outputs**0.5)

    def draw_optimum(self, optimum: Array) -> None:
        for row in optimum:
            self.plot.boundary(row[:2], row[2], color="ink", width=1.4, dash="dash", name=_("least squared error"))

    def draw_start_button(self, *, shown: bool) -> None:
        place = self.plot.offset((self.plot.right, self.plot.top), -58, -17)
        self.plot.button(
            "show the start", place, _("show the start"), {START_SHOWN: not shown}, color="muted", on=shown
        )

    def draw_start(self, weights: Array, biases: Array) -> None:
        def shifted(i: int, p: Array) -> Changes:
            return {"b": replaced(biases, i, round(-weights[i] @ p, 12))}

        for i, (w, b) in enumerate(zip(weights, biases, strict=True)):
            if norm(w):
                start, end = self.plot.reach(foot(w, b, np.zeros(2)), perpendicular(w))
                self.plot.line([start, end], color="muted", width=1.6, dash="dot", name=_("start"))
                self.plot.grip_line(
                    f"starting boundary {i + 1}", start, end, partial(shifted, i), color="muted", snap=0.1
                )
        symbols = [f"{sub(i + 1)}𝐰" for i in range(self.outputs)] if self.outputs > 1 else ["𝐰"]
        labels = [_("initial ${w}$").format(w=symbol) for symbol in symbols]
        draw_vectors(self.plot, "initial weights", weights, labels, ["muted"] * 3, change=lambda w: {"w": w}, width=1.5)

    def target_of(self, kind: int) -> Array:
        """A class is a number whose bits are the outputs that are −1."""
        return 1 - 2 * (kind >> np.arange(self.outputs) & 1)

    def mark(self, points: Array, kind: int, size: float) -> None:
        self.plot.dots(points, color="ink", size=size, shape=shape_of(kind // 2), hollow=bool(kind % 2))

    def draw_mistakes(self, layers: Sequence[Array]) -> None:
        """A ring in each rule's color around the points that it gets wrong."""
        wrongs = (hardlims(with_ones(self.points) @ np.transpose(layers, (0, 2, 1))) != self.targets).any(axis=2)
        for (_name, color), wrong, size in zip(RULES.values(), wrongs, (26, 35), strict=True):
            self.plot.dots(self.points[wrong], color=color, size=size, shape="ring")
        if wrongs.any():
            self.plot.key(_("wrong"), "muted", style="ring")

    def draw_presented(self, q: int, text: str) -> None:
        self.plot.dots(self.points[q], color="paint_yellow", size=46, alpha=0.55)
        self.plot.label(self.points[q], text, color="gold", size=1.15, side="below", gap=25, bold=True)

    def draw_points(self, chosen: int) -> None:
        """The points, to be edited. A click adds one of the `chosen` class."""
        plot, rows, classes = self.plot, np.hstack([self.points, self.targets]), 2**self.outputs
        kinds, chosen = (self.targets < 0) @ 2 ** np.arange(self.outputs), chosen % classes
        plot.prompt(self.points[0], _("Drag a point"))
        for kind in range(classes):
            self.mark(self.points[kinds == kind], kind, 16)

        def change(new: Array) -> Changes | None:
            return {"points": new[:, :2], "targets": new[:, 2:]} if len(new) else None

        def relabeled(q: int, _where: Array) -> Changes | None:
            return change(replaced(rows, (q, slice(2, None)), self.target_of(kinds[q] + 1)))

        edit_points(plot, "point", rows, change, new=tuple(self.target_of(chosen)), double=relabeled, snap=0.1)
        text = _("a click adds t = {targets}").format(targets=", ".join(map(num, self.target_of(chosen))))
        at = plot.offset((plot.left, plot.bottom), 76 + 12 * self.outputs, 17)
        plot.button("class to add", at, text + " ⇄", {CLASS_TO_ADD: chosen + 1}, color="ink")
