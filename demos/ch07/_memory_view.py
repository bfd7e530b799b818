"""The stored patterns of an associative memory, one recall, its weights and its capacity."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub
from nndgui.picture import Axis, Canvas, Stage, sign_color
from nndgui.picture.blocks import wire
from nndgui.picture.pixels import as_picture, fitted_grid, hinton, pixel_grid
from nndgui.picture.sketch import Dash, pairs

from ._digits import DIGITS, ROWS

MOST, SIDE = 10, 10
"""Stored patterns, and rows or columns of a picture, at most."""
NUMBER = 34
"""How wide a cell must be for a net input such as −0.94."""
FLIPS, STORED = (2, 4, 6), range(2, len(DIGITS) + 1)
DASHES: tuple[Dash, ...] = ("", "dash", "dot")


def regridded(vectors: Array, rows: int, shape: tuple[int, ...]) -> Array:
    """Patterns cut, or filled up with light pixels, to pictures of another shape."""
    grown = [np.pad(as_picture(v, rows), ((0, shape[0]), (0, shape[1])), constant_values=-1) for v in vectors]
    return np.array([picture[: shape[0], : shape[1]].ravel("F") for picture in grown])


def pixel_middles(indices: Array | int, picture: Array, box: Array) -> Array:
    """Where elements of a pattern lie, when its picture fills the box between two corners."""
    column, row = np.divmod(indices, len(picture))
    return (box[0, 0], box[1, 1]) + pairs(column + 0.5, -row - 0.5) * (box[1, 1] - box[0, 1]) / len(picture)


class MemoryView:
    def __init__(self, stage: Stage, patterns: Array, targets: Array, p: Array, rows: int) -> None:
        self.stage, self.patterns, self.targets, self.p, self.rows = stage, patterns, targets, p, rows
        self.shape = as_picture(p, rows).shape
        self.digits = 0 if (np.abs(patterns) == 1).all() and (np.abs(p) == 1).all() else 2
        self.weight: tuple[int, int] | None = None
        """The output and input pixel of the weight under the pointer."""

    def canvas(self, name: str, title: str) -> Canvas:
        width, height = self.stage.room(name)
        return self.stage.canvas(name, title, max(width, 400 if name in ("stored", "recall") else 90), max(height, 90))

    def draw_stored(self, recalls: Array, match: int | None) -> None:
        canvas, patterns = self.canvas("stored", "Stored patterns"), self.patterns
        pitch, top = min(canvas.width / len(patterns), 135), canvas.height
        for q, pattern in enumerate(patterns):
            x = canvas.width / 2 + pitch * (q + 0.5 - len(patterns) / 2)
            corners = fitted_grid(self.shape, (x, (top + 35) / 2), (pitch - 14, top - 80), 44)
            if q == match:
                canvas.box(corners[0] - 4, corners[1] + 4, "good", 0.2, outline="good", width=2)
            picture, paint = as_picture(pattern, self.rows), partial(self.painted, q)
            pixel_grid(canvas, f"pattern {q + 1}", picture, corners[0], corners[1], paint, digits=self.digits)
            mark, color = ("✓", "good") if recalls[q] else ("✕", "bad")
            canvas.text((x, corners[1, 1] + 5), f"$𝐩{sub(q + 1)}$ {mark}", color, side="above", gap=0)
            y = corners[0, 1] - 17
            canvas.button(f"test pattern {q + 1}", (x - 13, y), "test", {"p": pattern})
            if len(patterns) > 1:
                fewer = {"patterns": np.delete(patterns, q, 0), "targets": np.delete(self.targets, slice(q, q + 1), 0)}
                canvas.button(f"remove pattern {q + 1}", (x + 20, y), "×", fewer, "muted")
        self.draw_tools(canvas)

    def painted(self, q: int, picture: Array) -> Changes:
        return {"patterns": replaced(self.patterns, q, picture.ravel("F"))}

    def draw_tools(self, canvas: Canvas) -> None:
        if len(self.patterns) < MOST:
            canvas.text((0, 11), "add", "muted", side="right")
            canvas.button("add a blank", (56, 11), "blank", {"patterns": [*self.patterns, -np.ones(len(self.p))]})
            for k, digit in enumerate(DIGITS if self.shape == as_picture(DIGITS[0], ROWS).shape else ()):
                canvas.button(f"add digit {k}", (95 + 24 * k, 11), str(k), {"patterns": [*self.patterns, digit]})
        for axis, (name, x) in enumerate((("rows", 112), ("columns", 41))):
            size, at = self.shape[axis], (canvas.width - x, 11)
            canvas.number(
                name, at, size, partial(self.resized, axis), "muted", text=f"{size} {name}", reach=40, size=0.9
            )

    def resized(self, axis: int, size: float) -> Changes:
        rows, columns = np.clip(np.round(replaced(np.array(self.shape), axis, size)), 1, SIDE).astype(int).tolist()
        both = regridded(np.vstack([self.patterns, self.p]), self.rows, (rows, columns))
        return {"patterns": both[:-1], "p": both[-1], "rows": rows}

    def draw_recall(self, n: Array, a: Array, match: int | None, noisy: Array) -> None:
        """The pixels in which `noisy` differs from p are marked."""
        canvas = self.canvas("recall", "Recall")
        pitch = min(canvas.width / 3, 220)
        pictures = [as_picture(vector, self.rows) for vector in (self.p, n, a)]
        numbered, y = len(n) <= 30, canvas.height / 2 + 10
        wide = min(NUMBER * pictures[1].shape[1], 1.2 * pitch) if numbered else 0
        extra = max(wide - (pitch - 22), 0)
        xs = canvas.width / 2 + (1.02 * pitch + extra / 4) * np.array([-1, 0, 1])
        room = (pitch - 22 - extra / 2, canvas.height - 24)
        p_box, n_box, a_box = (fitted_grid(one.shape, (x, y), room, 48) for one, x in zip(pictures, xs, strict=True))
        n_box[:, 0] = xs[1] + max(wide / 2, n_box[1, 0] - xs[1]) * np.array([-1, 1])
        for before, after in ((p_box, n_box), (n_box, a_box)):
            wire(canvas, [(before[1, 0] + 4, y), (after[0, 0] - 4, y)], color="muted")
        pixel_grid(canvas, "p", pictures[0], p_box[0], p_box[1], lambda new: {"p": new.ravel("F")}, digits=self.digits)
        if len(struck := np.flatnonzero(noisy != self.p)):
            middles = pixel_middles(struck, pictures[0], p_box)
            canvas.dots(middles, "paint_orange", 11, shape="cross", name="Add noise will flip these")
        reach = float(np.abs(n).max()) or 1.0
        canvas.cells(pictures[1], n_box[0], n_box[1], "signed", (-reach, reach), digits=2 * numbered)
        pixel_grid(canvas, "a", pictures[2], a_box[0], a_box[1])
        stored = "𝐭" if len(self.targets) else "𝐩"
        answer = ("$𝐚$: spurious", "bad") if match is None else (f"$𝐚 = {stored}{sub(match + 1)}$", "good")
        low = min(p_box[0, 1], a_box[0, 1])
        for x, (text, color) in zip(xs, (("test pattern $𝐩$", "ink"), ("$𝐧 = 𝐖𝐩$", "ink"), answer), strict=True):
            canvas.text((x, low), text, color, 1.1, "below")
        for index, picture, box in zip(self.weight or (), (pictures[2], pictures[0]), (a_box, p_box), strict=False):
            middle, half = pixel_middles(index, picture, box), (box[1, 1] - box[0, 1]) / len(picture) / 2
            canvas.box(
                middle[0] - half, middle[0] + half, "paint_yellow", 0.5, outline="paint_orange", width=3, radius=1
            )

    def draw_weights(self, w: Array, overlaps: Array) -> None:
        canvas = self.canvas("weights", "Weights $𝐖$")
        box = fitted_grid(w.shape, (canvas.width / 2, canvas.height / 2), (canvas.width, canvas.height), 40)
        if weight := hinton(canvas, "weight", w, box[0], box[1]):
            self.weight = weight
            canvas.key(f"$w{sub(weight[0] + 1, weight[1] + 1)} = {num(w[weight], 3)}$", sign_color(w[weight]), "square")
        canvas = self.canvas("overlaps", "Overlaps $𝐏ᵀ𝐏$")
        room = (canvas.width - 24, canvas.height - 18)
        box = fitted_grid(overlaps.shape, (canvas.width / 2 + 10, canvas.height / 2 - 9), room, 48)
        reach = float(overlaps.max()) or 1.0
        canvas.cells(overlaps, box[0], box[1], "signed", (-reach, reach), digits=3)
        for q, along in enumerate((np.arange(len(overlaps)) + 0.5) * (box[1, 0] - box[0, 0]) / len(overlaps)):
            canvas.text((box[0, 0] + along, box[1, 1]), f"$𝐩{sub(q + 1)}$", "muted", 0.85, "above", gap=1)
            canvas.text((box[0, 0], box[1, 1] - along), f"$𝐩{sub(q + 1)}$", "muted", 0.85, "left")

    def draw_capacity(self, rates: Mapping[str, Array]) -> None:
        across = Axis("library digits stored", STORED[0] - 0.2, STORED[-1] + 0.2, whole=True)
        plot = self.stage.plot("capacity", "Capacity", across, ("errors, %", -3, 100))
        for (rule, rows), color in zip(rates.items(), ("second", "accent"), strict=True):
            for row, dash in zip(rows, DASHES, strict=True):
                plot.curve(STORED, 100 * row, color, 2, dash=dash, name=rule, pin=True)
        for flips, dash in zip(FLIPS, DASHES, strict=True):
            plot.key(f"{flips} flips", "muted", dash)
