"""ART1's search as a scene: the input rises, the neurons compete, and the winner's expectation is tested."""

from __future__ import annotations

import math

import numpy as np

from nndgui.demo import Array, Canvas, Moment, Stage, _, pairs
from nndgui.engine.arrays import ease
from nndgui.engine.unsupervised.art import Round
from nndgui.picture.diagrams.blocks import wire
from nndgui.picture.sketch import points_at, travelled

from ._parts import LAYER_1, LAYER_2, ORIENTING, RESET, RESONANCE, draw_architecture, gauge
from ._tiles import LEARNED, Tiles

ARRIVED, WON, DOWN, COMPARED, STRUCK = 0.12, 0.32, 0.48, 0.64, 0.82
"""The phases of a step at which each act of the scene is over."""
BENCH = np.array([(90.0, 142.0), (235.0, 142.0), (380.0, 142.0)])
"""Where the input, the expectation and their AND are laid side by side."""
BENCH_SIDE = 84
WIDTH = 480
NEURON_BAND = (232, 360)
"""The heights between which the neurons stand."""


def along(way: Array, shares: Array) -> Array:
    """The points that lie these shares of the way along a line with corners."""
    gone = travelled(way)
    return points_at(shares * gone[-1], gone, way)


def draw_parts(stage: Stage, at: Moment[Round]) -> None:
    """The block diagram, in which the part that is at work is lit."""
    if at.step.winner is None:
        draw_architecture(stage)
    elif at.phase < COMPARED:
        draw_architecture(stage, LAYER_2 if ARRIVED <= at.phase < DOWN else LAYER_1)
    elif at.step.reset:
        draw_architecture(stage, ORIENTING, color=RESET)
    else:
        draw_architecture(stage, LAYER_1, LAYER_2, color=RESONANCE)


class SearchView:
    def __init__(self, at: Moment[Round], tiles: Tiles) -> None:
        self.at, self.tiles = at, tiles

    def through(self, start: float, end: float) -> float:
        """How far an act has come, eased."""
        return ease((self.at.phase - start) / (end - start))

    def draw(self, stage: Stage, vigilance: float) -> None:
        step, before, phase = self.at.step, self.at.previous, self.at.phase
        canvas = stage.canvas("search", _("The winner's expectation is compared with the input"), WIDTH, 372)
        self.draw_bench(canvas)
        w21 = (step if phase >= LEARNED else before).w21
        homes, side = self.places(w21.shape[1])
        self.draw_signals(canvas, homes - (0, self.tiles.shape[1] * side / 2 + 5))
        self.draw_neurons(canvas, w21, homes, side)
        if step.presentation >= 0:
            p = self.tiles.points[self.tiles.order[step.presentation]]
            away = 1 - self.through(0, ARRIVED) if step.presentation != before.presentation else 0
            self.tiles.draw(canvas, p, BENCH[0] - (170 * away, 0), BENCH_SIDE)
            if step.winner is not None and step.a1 is not None and phase >= WON:
                self.draw_comparison(canvas, p, before.w21[:, step.winner], homes[step.winner], side)
                if phase >= COMPARED:
                    self.draw_outcome(canvas, step.a1, homes[step.winner], side)
        match = None if step.match is None or phase < DOWN else step.match * self.through(DOWN, COMPARED)
        gauge(canvas, (26, 34), 280, match, vigilance, lambda rho: {"vigilance": rho}, decided=phase >= COMPARED)

    def draw_bench(self, canvas: Canvas) -> None:
        half = self.tiles.shape * BENCH_SIDE / 2
        for spot, name in zip(BENCH, (_("input $𝐩$"), _("expectation"), _("shared cells $𝐚¹$")), strict=True):
            canvas.box(spot - half, spot + half, fill="grid", alpha=0.6, radius=0)
            canvas.text(spot - (0, half[1]), name, side="below")
        canvas.text(BENCH[:2].mean(axis=0), _("AND"), bold=True)
        canvas.text(BENCH[1:].mean(axis=0), "=", size=1.5)

    def draw_comparison(self, canvas: Canvas, p: Array, expectation: Array, home: Array, side: float) -> None:
        """The expectation moves down to the bench. Then a¹ appears, with a ring for each cell that the input lost."""
        down = self.through(WON, DOWN)
        self.tiles.draw(canvas, expectation, home + down * (BENCH[1] - home), side + down * (BENCH_SIDE - side))
        if self.at.phase < DOWN:
            return
        a1, rows, columns = p * expectation, self.tiles.rows, self.tiles.columns
        self.tiles.draw(canvas, a1, BENCH[2], BENCH_SIDE, alpha=self.through(DOWN, DOWN + 0.08))
        lost = pairs(*np.nonzero(self.tiles.grid(p - a1).T == 1)) + 0.5
        cell = BENCH_SIDE / max(rows, columns)
        spots = BENCH[2] + (lost - (columns / 2, rows / 2)) * (cell, -cell)
        canvas.dots(spots, color=RESET, size=0.5 * cell, hollow=True)
        if len(lost):
            canvas.key(_("not expected"), RESET, style="circle", hollow=True)

    def places(self, neurons: int) -> tuple[Array, float]:
        """The middles and the size of layer 2's grids, in as many rows as make them largest."""
        low, high = NEURON_BAND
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
        p, expectation, a1 = BENCH + (0, self.tiles.shape[1] * BENCH_SIDE / 2 + 2)
        foot, train = feet[step.winner], (np.arange(3) / 3 + 7 * phase) % 1
        if phase < WON:
            for j, share in enumerate((step.inputs[: len(feet)] / (step.inputs.max() or 1)).tolist()):
                if share and j not in self.crossed:
                    canvas.line([p, feet[j]], color="accent", width=1 + 4 * share, alpha=0.35)
                    canvas.dots(p + train[:, None] * (feet[j] - p), color="accent", size=round(4 + 6 * share))
            return
        resonant = phase >= COMPARED and not step.reset
        canvas.arrow(
            foot, expectation, color="muted" if phase >= COMPARED and step.reset else self.outcome_color, width=2.4
        )
        if resonant:
            canvas.arrow(a1, foot + (14, 0), color=RESONANCE, width=2.4)
            if phase < 1:
                canvas.dots(along(np.array([a1, foot + (14, 0), foot, expectation]), train), color=RESONANCE, size=10)
        elif phase >= COMPARED:
            lane, x = NEURON_BAND[0] - 16, foot[0] + 14
            way = np.array([(462, 36), (474, 36), (474, lane), (x, lane), (x, foot[1])])
            wire(canvas, way, "", color=RESET, width=2.2)
            if phase < STRUCK:
                spark = along(way, np.array([self.through(COMPARED, STRUCK)]))
                canvas.dots(spark, color=RESET, size=24, alpha=0.3)
                canvas.dots(spark, color=RESET, size=12)

    def draw_outcome(self, canvas: Canvas, a1: Array, home: Array, side: float) -> None:
        """The word, and in resonance a¹ on its way up to become the expectation."""
        word = _("RESET") if self.at.step.reset else _("RESONANCE")
        color = self.outcome_color
        canvas.box((342, 18), (462, 54), fill=color, alpha=0.14, outline=color, width=2, radius=8)
        canvas.text((402, 36), word, color=color, size=1.1, bold=True, fit=112)
        if not self.at.step.reset and self.at.phase < LEARNED:
            up = self.through(COMPARED, LEARNED)
            self.tiles.draw(
                canvas, a1, BENCH[2] + up * (home - BENCH[2]), BENCH_SIDE + up * (side - BENCH_SIDE), frame=color
            )

    def draw_neurons(self, canvas: Canvas, w21: Array, homes: Array, side: float) -> None:
        """Each neuron's expectation, with its input as a bar. A neuron that has been reset is struck through."""
        step, crossed = self.at.step, self.crossed
        half = self.tiles.shape * side / 2
        inputs = np.zeros(0) if step.inputs is None else step.inputs
        heights = inputs / (inputs.max(initial=0) or 1) * self.through(ARRIVED, WON)
        for j, home in enumerate(homes):
            has_won = j == step.winner and self.at.phase >= WON
            frame = self.outcome_color if has_won else ""
            self.tiles.draw(canvas, w21[:, j], home, side, frame=frame, alpha=0.45 if j in crossed else 1)
            name = _("neuron {number}").format(number=j + 1) if side > 70 else str(j + 1)
            gap = 5 if side > 40 or has_won else 1
            canvas.text(home + (0, half[1]), name, color=frame or "muted", side="above", gap=gap)
            if j < len(inputs):
                foot = home + (half[0] + 0.1 * side, -half[1])
                top = foot + (0.15 * side, 2 * half[1] * heights[j])
                canvas.boxes(foot, top, color="faint" if j in crossed and not has_won else "accent")
                canvas.key(_("input to the neuron"), "accent")
        struck = homes[list(crossed)]
        canvas.segments(struck - half, struck + half, color=RESET, width=min(4, side / 12))

    @property
    def outcome_color(self) -> str:
        if self.at.phase < COMPARED:
            return "accent"
        return RESET if self.at.step.reset else RESONANCE
