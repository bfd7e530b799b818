"""ART1's search as a scene: the input rises, the neurons compete, and the winner's expectation is tested."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.art import Round
from nndgui.model.demo import STEP, Changes
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Stage
from nndgui.picture.pixels import pixel_grid
from nndgui.picture.sketch import pairs

from ._parts import gauge

MOST_PATTERNS = 40
PAGE = 10
ARRIVED, WON, DOWN, COMPARED, LEARNED = 0.15, 0.32, 0.5, 0.68, 0.9
"""The phases of a step at which each act of the scene is over."""
INKS = ("paper", "ink", "bad", "accent", "grid")
WIDTH = 480
BENCH = np.array([(95.0, 128.0), (240.0, 128.0), (385.0, 128.0)])
"""Where the input, the expectation and their AND are laid side by side."""
BENCH_SIDE = 84


class SearchView:
    def __init__(self, at: Moment[Round], points: Array, order: Array, columns: int) -> None:
        self.at, self.points, self.order = at, points, order
        self.columns = min(columns, points.shape[1])
        self.rows = math.ceil(points.shape[1] / self.columns)
        self.shape = np.array([self.columns, self.rows]) / max(self.columns, self.rows)
        """The width and height of a grid whose longer side is 1."""

    def grid(self, cells: Array) -> Array:
        """A flat pattern in rows, with NaN where the last row is short."""
        return np.append(cells, np.full(-len(cells) % self.columns, np.nan)).reshape(self.rows, self.columns)

    def tile(self, canvas: Canvas, cells: Array, middle: Any, side: float, frame: str = "", alpha: float = 1.0) -> None:
        """A pattern whose cells index `INKS`."""
        half = self.shape * side / 2
        if frame:
            canvas.box(middle - half - 4, middle + half + 4, frame, 0.25, outline=frame, width=2.2)
        canvas.cells(self.grid(cells), middle - half, middle + half, INKS, alpha=alpha)

    def through(self, start: float, end: float) -> float:
        """How far an act has come, eased."""
        share = min(max((self.at.phase - start) / (end - start), 0.0), 1.0)
        return share * share * (3 - 2 * share)

    def draw_search(self, stage: Stage, vigilance: float) -> None:
        step, before, phase = self.at.step, self.at.previous, self.at.phase
        canvas = stage.canvas("search", "", WIDTH, 370)
        canvas.text((4, 362), "Layer 2: expectations, and how strongly each neuron answers", "muted", 0.9, "right")
        canvas.line([(4, 196), (WIDTH - 4, 196)], "edge", 1.0)
        for spot, name in zip(BENCH, ("input $𝐩$", "expectation", "layer 1: $𝐚¹$"), strict=True):
            canvas.box(spot - self.shape * BENCH_SIDE / 2, spot + self.shape * BENCH_SIDE / 2, "grid", 0.6, radius=0)
            canvas.text(spot + (0, 54), name, "muted", 0.92)
        canvas.text(BENCH[:2].mean(axis=0), "AND", "muted", bold=True)
        canvas.text(BENCH[1:].mean(axis=0), "=", "muted", 1.5)
        homes, side = self.draw_neurons(canvas)
        match = None
        if step.presentation >= 0:
            p = self.points[self.order[step.presentation]]
            away = 1 - self.through(0, ARRIVED) if step.presentation != before.presentation else 0
            self.tile(canvas, p, BENCH[0] - (0, 170 * away), BENCH_SIDE)
        if step.winner is not None and step.a1 is not None and step.match is not None and phase >= WON:
            home, down = homes[step.winner], self.through(WON, DOWN)
            self.tile(
                canvas, before.w21[:, step.winner], home + down * (BENCH[1] - home), side + down * (BENCH_SIDE - side)
            )
            if phase >= DOWN:
                match = step.match * self.through(DOWN, COMPARED)
                self.tile(canvas, step.a1, BENCH[2], BENCH_SIDE, alpha=self.through(DOWN, DOWN + 0.08))
                lost = pairs(*np.nonzero(self.grid(p - step.a1).T == 1)) + 0.5
                cell = BENCH_SIDE / max(self.rows, self.columns)
                spots = BENCH[2] + (lost - (self.columns / 2, self.rows / 2)) * (cell, -cell)
                canvas.dots(spots, "bad", 0.5 * cell, shape="cross")
            if phase >= COMPARED:
                word, color = ("RESET", "bad") if step.reset else ("RESONANCE", "good")
                canvas.box((352, 20), (472, 56), color, 0.14, outline=color, width=2, radius=8)
                canvas.text(
                    (412, 38), word, color, 1.1 + 0.4 * (1 - self.through(COMPARED, COMPARED + 0.08)), bold=True
                )
                if not step.reset and phase < LEARNED:
                    up = self.through(COMPARED, LEARNED)
                    self.tile(
                        canvas,
                        step.a1,
                        BENCH[2] + up * (home - BENCH[2]),
                        BENCH_SIDE + up * (side - BENCH_SIDE),
                        "good",
                    )
        gauge(canvas, (30, 36), 280, match, vigilance, lambda rho: {"vigilance": rho})

    def draw_neurons(self, canvas: Canvas) -> tuple[Array, float]:
        """Layer 2, in as many rows as give the largest grids. Returns their middles and their size."""
        step, phase = self.at.step, self.at.phase
        w21 = (step if phase >= LEARNED else self.at.previous).w21
        neurons = w21.shape[1]
        side, rows = max((min(WIDTH / math.ceil(neurons / r) / 1.5, 148 / r - 19, 80), r) for r in range(1, 7))
        across = math.ceil(neurons / rows)
        row, column = np.divmod(np.arange(neurons), across)
        pitch = min(WIDTH / across, 140)
        homes = pairs(WIDTH / 2 + (column - (across - 1) / 2) * pitch - 0.12 * side, 346 - (row + 0.5) * 148 / rows + 7)
        inputs = np.zeros(0) if step.inputs is None else step.inputs
        heights = inputs / (inputs.max(initial=0) or 1) * self.through(ARRIVED, WON)
        crossed = step.inhibited[: -1 if step.reset and phase < COMPARED else None]
        for j, home in enumerate(homes):
            won = j == step.winner and phase >= WON
            frame = "" if not won else "accent" if phase < COMPARED else "bad" if step.reset else "good"
            self.tile(canvas, w21[:, j], home, side, frame, 0.3 if j in crossed else 1)
            answer = f": {num(inputs[j], 3)}" if j < len(inputs) and phase >= WON and side > 40 else ""
            below = home - (0, self.shape[1] * side / 2)
            canvas.text(
                below,
                f"neuron {j + 1}{answer}" if side > 70 else f"{j + 1}{answer}",
                frame or "muted",
                0.88,
                "below",
                gap=5 if side > 40 else 2,
            )
            if j < len(inputs):
                foot = home + (self.shape[0] * side / 2 + 0.1 * side, -side / 2)
                color = "faint" if j in crossed and not won else frame or "accent"
                canvas.boxes(foot, foot + (0.15 * side, side * heights[j]), color, 1 if won else 0.55)
        for corner in (self.shape, self.shape * (1, -1)):
            spots = homes[list(crossed)]
            canvas.segments(spots - corner * side / 2, spots + corner * side / 2, "bad", min(4, side / 12))
        return homes, side

    def draw_patterns(self, stage: Stage, present: Callable[[int], Changes]) -> None:
        points, step = self.points, self.at.step
        current = self.order[step.presentation] if step.presentation >= 0 else 0
        pages = math.ceil(min(len(points) + 1, MOST_PATTERNS) / PAGE)
        page = int(self.at.display.get("page", current // PAGE)) % pages
        slots = min(len(points) + 1, PAGE)
        canvas, pitch = stage.canvas("patterns", "", WIDTH, 116), min(WIDTH / slots, 104)
        side = min(pitch - 12, 80)
        half = self.shape * side / 2
        middles = pairs(WIDTH / 2 + (np.arange(slots) - (slots - 1) / 2) * pitch, 32 + side / 2)
        if pages > 1:
            canvas.button(
                "next page of patterns",
                (WIDTH - 70, 106),
                f"page {page + 1} of {pages}  ›",
                {"@page": page + 1},
                "muted",
            )
        for q, (p, middle) in enumerate(zip(points[PAGE * page :], middles, strict=False), PAGE * page):
            if step.presentation >= 0 and q == current:
                canvas.box(middle - half - 4, middle + half + 4, "accent", 0.25, outline="accent", width=2)
            cells = np.nan_to_num(self.grid(p))
            pixel_grid(
                canvas, f"pattern {q + 1}", cells, middle - half, middle + half, partial(self.painted, q), (0, 1)
            )
            roomy = pitch > 90
            spot = (middle[0] - (12 if roomy else 11), 13)
            canvas.button(f"present pattern {q + 1}", spot, "Present" if roomy else "▲", lambda _, q=q: present(q))  # type: ignore[misc]
            if len(points) > 1:
                canvas.button(
                    f"remove pattern {q + 1}", (middle[0] + (33 if roomy else 12), 13), "×", self.without(q), "muted"
                )
        if len(points) < MOST_PATTERNS and page == pages - 1:
            canvas.button(
                "add a pattern",
                middles[len(points) % PAGE],
                "+ New" if pitch > 60 else "+",
                {"points": np.vstack([points, 0 * points[0]])},
            )

    def painted(self, q: int, cells: Array) -> Changes:
        return {"points": replaced(self.points, q, cells.ravel()[: self.points.shape[1]])}

    def without(self, q: int) -> Changes:
        order = self.order[self.order != q]
        return {"points": np.delete(self.points, q, axis=0), "order": order - (order > q)}

    def draw_history(self, stage: Stage) -> None:
        """Figure P19.4: the expectations after each presentation, with resets numbered and resonance starred."""
        at = self.at
        shown = at.k - (at.phase < LEARNED)
        latest = {step.presentation: k for k, step in enumerate(at.steps[: shown + 1]) if k}
        neurons = at.last.w21.shape[1]
        canvas = stage.canvas("history", "History", 230, 480)
        aspect = self.shape[1] / self.shape[0]
        pitch = min(230 / (neurons + 1.3), 54, 54 / aspect)
        tall = max(0.76 * pitch * aspect + 9, 26)
        room = int(458 // min(tall, max(458 / max(len(self.order), 1), 0.75 * tall)))
        room = min(room, max(240 // neurons, 4))
        tall = min(1.5 * tall, 458 / room)
        half = min(0.36 * pitch, (tall - 9) / aspect / 2) * np.array([1, aspect])
        xs = 115 + (np.append(0, np.arange(neurons) + 1.3) - (neurons + 0.3) / 2) * pitch
        canvas.text((xs[0], 470), "$𝐩$", "muted")
        for j in range(0, neurons, math.ceil(18 / pitch)):
            canvas.text((xs[j + 1], 470), str(j + 1), "muted", 0.88)
        current = max(at.step.presentation, 0)
        listed = range(len(self.order))[max(current - room + 1, 0) :][:room]
        ys = 458 - (np.arange(len(listed)) + 0.5) * tall
        frames: list[Array] = []
        for q, y in zip(listed, ys, strict=True):
            if q == at.step.presentation:
                canvas.box((0, y - tall / 2), (230, y + tall / 2), "accent", 0.12)
            step = at.run.steps[latest[q]] if q in latest else None
            tiles = [3 * self.points[self.order[q]], *(step.w21.T if step else ())]
            for j, (x, cells) in enumerate(zip(xs, tiles, strict=False)):
                touched = step and (j == 0 or j - 1 in (*step.inhibited, step.category))
                canvas.image(self.grid(cells), (x, y) - half, (x, y) + half, INKS, alpha=1 if touched else 0.25)
                frames.append((x, y) + half * [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)])
        canvas.line(frames, "faint", 1.0)
        for q, y in zip(listed, ys, strict=True):
            if q in latest:
                step, size = at.run.steps[latest[q]], min(17, max(pitch, 9))
                marks = pairs(xs[1:] + half[0] * (pitch > 20), y + (min(half[1] + 3, 9) if pitch > 20 else half[1] + 6))
                if pitch < 15:
                    canvas.dots(marks[list(step.inhibited)], "bad", 6, shape="cross")
                for number, j in enumerate(step.inhibited if pitch >= 15 else ()):
                    canvas.badge(marks[j], str(number + 1), size, "bad", "bad")
                if step.category is not None and step.category >= 0:
                    spot = marks[step.category]
                    canvas.dots(spot, "paper", size + 1)
                    canvas.dots(spot, "good", size - 3, shape="star")
        ends = {step.presentation: k for k, step in enumerate(at.steps)}
        canvas.grip_areas(
            "presentation",
            pairs(0, ys - tall / 2),
            pairs(230, ys + tall / 2),
            click=lambda i, _: {STEP: ends.get(listed[i], at.k)},
        )
