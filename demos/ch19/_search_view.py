"""ART1's search as a scene: the input rises, the neurons compete, and the winner's expectation is tested."""

from __future__ import annotations

import math

import numpy as np

from nndgui.engine.arrays import Array, ease
from nndgui.model.notation import num
from nndgui.picture import Canvas, Stage
from nndgui.picture.blocks import wire
from nndgui.picture.sketch import pairs, points_at, travelled

from ._parts import draw_architecture, gauge
from ._pattern_views import LEARNED, WIDTH, PatternViews

ARRIVED, WON, DOWN, COMPARED, STRUCK = 0.12, 0.32, 0.48, 0.64, 0.82
"""The phases of a step at which each act of the scene is over."""
BENCH = np.array([(90.0, 142.0), (235.0, 142.0), (380.0, 142.0)])
"""Where the input, the expectation and their AND are laid side by side."""
BENCH_SIDE = 84
LAYER_2 = (232, 360)
"""The heights between which the neurons stand."""


def along(way: Array, shares: Array) -> Array:
    """The points that lie these shares of the way along a line with corners."""
    gone = travelled(way)
    return points_at(shares * gone[-1], gone, way)


class SearchView(PatternViews):
    def through(self, start: float, end: float) -> float:
        """How far an act has come, eased."""
        return ease((self.at.phase - start) / (end - start))

    def draw_search(self, stage: Stage, vigilance: float) -> None:
        step, before, phase = self.at.step, self.at.previous, self.at.phase
        canvas = stage.canvas("search", "", WIDTH, 378)
        canvas.text((WIDTH / 2, 370), "Layer 2: each neuron's expectation, and its input as a bar", "muted", 0.9)
        for spot, name in zip(BENCH, ("input $𝐩$", "expectation", "layer 1: $𝐚¹$"), strict=True):
            half = self.shape * BENCH_SIDE / 2
            canvas.box(spot - half, spot + half, "grid", 0.6, radius=0)
            canvas.text(spot - (0, half[1]), name, "muted", 0.92, "below")
        canvas.text(BENCH[:2].mean(axis=0), "AND", "muted", bold=True)
        canvas.text(BENCH[1:].mean(axis=0), "=", "muted", 1.5)
        w21 = (step if phase >= LEARNED else before).w21
        homes, side = self.places(w21.shape[1])
        self.draw_signals(canvas, homes - (0, self.shape[1] * side / 2 + 5))
        self.draw_neurons(canvas, w21, homes, side)
        match = None
        if step.presentation >= 0:
            p = self.points[self.order[step.presentation]]
            away = 1 - self.through(0, ARRIVED) if step.presentation != before.presentation else 0
            self.tile(canvas, p, BENCH[0] - (170 * away, 0), BENCH_SIDE)
        if step.winner is not None and step.a1 is not None and step.match is not None and phase >= WON:
            home, down = homes[step.winner], self.through(WON, DOWN)
            spot, size = home + down * (BENCH[1] - home), side + down * (BENCH_SIDE - side)
            self.tile(canvas, before.w21[:, step.winner], spot, size)
            if phase >= DOWN:
                match = step.match * self.through(DOWN, COMPARED)
                self.tile(canvas, step.a1, BENCH[2], BENCH_SIDE, alpha=self.through(DOWN, DOWN + 0.08))
                lost = pairs(*np.nonzero(self.grid(p - step.a1).T == 1)) + 0.5
                cell = BENCH_SIDE / max(self.rows, self.columns)
                spots = BENCH[2] + (lost - (self.columns / 2, self.rows / 2)) * (cell, -cell)
                canvas.dots(spots, "bad", 0.5 * cell, shape="cross")
            if phase >= COMPARED:
                self.draw_outcome(canvas, step.a1, home, side)
        gauge(canvas, (26, 34), 280, match, vigilance, lambda rho: {"vigilance": rho}, decided=phase >= COMPARED)

    def draw_parts(self, stage: Stage) -> None:
        """The block diagram, in which the part that is at work is lit."""
        step, phase = self.at.step, self.at.phase
        if step.winner is None:
            draw_architecture(stage, title="")
        elif phase < COMPARED:
            draw_architecture(stage, "Layer 2" if ARRIVED <= phase < DOWN else "Layer 1", title="")
        elif step.reset:
            draw_architecture(stage, "Orienting subsystem", title="", color="bad")
        else:
            draw_architecture(stage, "Layer 1", "Layer 2", title="", color="good")

    def places(self, neurons: int) -> tuple[Array, float]:
        """The middles and the size of layer 2's grids, in as many rows as make them largest."""
        low, high = LAYER_2
        side, rows = max(
            (min((WIDTH - 20) / math.ceil(neurons / r) / 1.5, (high - low) / r - 26, 96), r) for r in range(1, 7)
        )
        across = math.ceil(neurons / rows)
        row, column = np.divmod(np.arange(neurons), across)
        x = BENCH[1, 0] + (column - (across - 1) / 2) * min((WIDTH - 20) / across, 145)
        return pairs(x, high - (row + 0.5) * (high - low) / rows - 8), side

    @property
    def crossed(self) -> tuple[int, ...]:
        """The neurons that a reset has reached."""
        return self.at.step.inhibited[: -1 if self.at.step.reset and self.at.phase < STRUCK else None]

    def draw_signals(self, canvas: Canvas, feet: Array) -> None:
        """Pulses run up to every free neuron. Then the winner answers, and either resonates or is struck by a reset."""
        step, phase = self.at.step, self.at.phase
        if step.winner is None or step.inputs is None or phase < ARRIVED:
            return
        p, expectation, a1 = BENCH + (0, self.shape[1] * BENCH_SIDE / 2 + 2)
        foot, train = feet[step.winner], (np.arange(3) / 3 + 7 * phase) % 1
        if phase < WON:
            for j, share in enumerate((step.inputs[: len(feet)] / (step.inputs.max() or 1)).tolist()):
                if share and j not in self.crossed:
                    canvas.line([p, feet[j]], "accent", 1 + 4 * share, alpha=0.35)
                    canvas.dots(p + train[:, None] * (feet[j] - p), "accent", round(4 + 6 * share))
            return
        resonant = phase >= COMPARED and not step.reset
        canvas.arrow(foot, expectation, "good" if resonant else "muted" if phase >= COMPARED else "accent", 2.4)
        if resonant:
            canvas.arrow(a1, foot + (14, 0), "good", 2.4)
            if phase < 1:
                canvas.dots(along(np.array([a1, foot + (14, 0), foot, expectation]), train), "good", 10)
        elif phase >= COMPARED:
            lane, x = LAYER_2[0] - 16, foot[0] + 14
            way = np.array([(462, 36), (474, 36), (474, lane), (x, lane), (x, foot[1])])
            wire(canvas, way, "", "bad", 2.2)
            if phase < STRUCK:
                spark = along(way, np.array([self.through(COMPARED, STRUCK)]))
                canvas.dots(spark, "bad", 24, alpha=0.3)
                canvas.dots(spark, "bad", 12)

    def draw_outcome(self, canvas: Canvas, a1: Array, home: Array, side: float) -> None:
        """The word, and in resonance a¹ on its way up to become the expectation."""
        word, color = ("RESET", "bad") if self.at.step.reset else ("RESONANCE", "good")
        canvas.box((342, 18), (462, 54), color, 0.14, outline=color, width=2, radius=8)
        canvas.text((402, 36), word, color, 1.1, bold=True)
        if not self.at.step.reset and self.at.phase < LEARNED:
            up = self.through(COMPARED, LEARNED)
            self.tile(canvas, a1, BENCH[2] + up * (home - BENCH[2]), BENCH_SIDE + up * (side - BENCH_SIDE), "good")

    def draw_neurons(self, canvas: Canvas, w21: Array, homes: Array, side: float) -> None:
        step, phase, crossed, half = self.at.step, self.at.phase, self.crossed, self.shape * side / 2
        inputs = np.zeros(0) if step.inputs is None else step.inputs
        heights = inputs / (inputs.max(initial=0) or 1) * self.through(ARRIVED, WON)
        for j, home in enumerate(homes):
            won = j == step.winner and phase >= WON
            frame = "" if not won else "accent" if phase < COMPARED else "bad" if step.reset else "good"
            self.tile(canvas, w21[:, j], home, side, frame, 0.3 if j in crossed else 1)
            name = f"neuron {j + 1}" if side > 70 else str(j + 1)
            name += f": {num(inputs[j], 3)}" if j < len(inputs) and phase >= WON and side > 40 else ""
            canvas.text(home + (0, half[1]), name, frame or "muted", 0.92, "above", gap=5 if side > 40 or won else 1)
            if j < len(inputs):
                foot = home + (half[0] + 0.1 * side, -half[1])
                color = "faint" if j in crossed and not won else frame or "accent"
                canvas.boxes(foot, foot + (0.15 * side, 2 * half[1] * heights[j]), color, 1 if won else 0.55)
        for corner in (half, half * (1, -1)):
            spots = homes[list(crossed)]
            canvas.segments(spots - corner, spots + corner, "bad", min(4, side / 12))
