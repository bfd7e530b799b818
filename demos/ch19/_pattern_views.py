"""ART1's patterns as grids: those to paint and present, and the history of what became of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.art import Round
from nndgui.model.demo import STEP, Changes
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Stage
from nndgui.picture.pixels import pixel_grid
from nndgui.picture.sketch import pairs

MOST_PATTERNS = 40
PAGE = 10
LEARNED = 0.9
"""The phase of a step at which its outcome is written down."""
INKS = ("paper", "ink", "bad", "accent", "grid")
WIDTH = 480
HISTORY = 360
"""The height of the rows of the history."""


class PatternViews:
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

    def draw_patterns(self, stage: Stage, present: Callable[[int], Changes]) -> None:
        points, step = self.points, self.at.step
        current = self.order[step.presentation] if step.presentation >= 0 else 0
        pages = math.ceil(len(points) / PAGE)
        page = int(self.at.display.get("page", current // PAGE)) % pages
        slots = min(len(points) + 1, PAGE)
        canvas, pitch = stage.canvas("patterns", "", WIDTH, 132), min(WIDTH / slots, 104)
        side = min(pitch - 12, 80)
        half = self.shape * side / 2
        middles = pairs(WIDTH / 2 + (np.arange(slots) - (slots - 1) / 2) * pitch, 32 + side / 2)
        if pages > 1:
            canvas.button(
                "next page of patterns",
                (WIDTH - 70, 118),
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
            canvas.text(middle + (0, half[1]), "pattern " * roomy + str(q + 1), "muted", 0.92, "above", gap=4)
            spot = (middle[0] - (12 if roomy else 11), 13)
            canvas.button(f"present pattern {q + 1}", spot, "Present" if roomy else "▲", lambda _, q=q: present(q))  # type: ignore[misc]
            if len(points) > 1:
                canvas.button(
                    f"remove pattern {q + 1}", (middle[0] + (33 if roomy else 12), 13), "×", self.without(q), "muted"
                )
        more = {"points": np.vstack([points, 0 * points[0]])}
        if len(points) < PAGE:
            canvas.button("add a pattern", middles[-1], "+ New" if pitch > 60 else "+", more)
        elif len(points) < MOST_PATTERNS:
            canvas.button("add a pattern", (40, 118), "+ New", {**more, "@page": len(points) // PAGE})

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
        canvas = stage.canvas("history", "History", 230, HISTORY + 22)
        aspect = self.shape[1] / self.shape[0]
        pitch = min(222 / (neurons + 1.3), 54, 54 / aspect)
        tall = max(0.76 * pitch * aspect + 9, 26)
        room = int(HISTORY / min(tall, max(HISTORY / max(len(self.order), 1), 0.7 * tall)) + 1e-9)
        room = min(room, max(240 // neurons, 4))
        tall = min(1.5 * tall, HISTORY / room)
        half = min(0.36 * pitch, (tall - 6) / aspect / 2) * np.array([1, aspect])
        xs = 112 + (np.append(0, np.arange(neurons) + 1.3) - (neurons + 0.3) / 2) * pitch
        canvas.text((xs[0], HISTORY + 12), "$𝐩$", "muted")
        for j in range(0, neurons, math.ceil(18 / pitch)):
            canvas.text((xs[j + 1], HISTORY + 12), str(j + 1), "muted", 0.88)
        current = max(at.step.presentation, 0)
        listed = range(len(self.order))[max(current - room + 1, 0) :][:room]
        ys = HISTORY - (np.arange(len(listed)) + 0.5) * tall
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
                step, size = at.run.steps[latest[q]], 17 if pitch > 28 else min(14, max(pitch, 9))
                corner, above = (half[0], min(half[1] + 3, 9)), (0, half[1] + size / 2)
                marks = pairs(xs[1:], y) + (corner if pitch > 28 else above)
                if pitch < 15:
                    canvas.dots(marks[list(step.inhibited)], "bad", 6, shape="cross")
                for number, j in enumerate(step.inhibited if pitch >= 15 else ()):
                    canvas.badge(marks[j], "", size, "bad", "bad")
                    canvas.text(marks[j], str(number + 1), "paper", 0.9, bold=True, fit=size)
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
