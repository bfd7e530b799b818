"""The stored patterns of an associative memory, and one recall."""

from __future__ import annotations

from functools import partial

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Stage, _, ngettext, pairs, sub
from nndgui.engine.arrays import replaced
from nndgui.picture.diagrams.blocks import wire
from nndgui.picture.diagrams.pixels import as_picture, fitted_grid, pixel_grid

from ._digits import DIGITS, ROWS
from ._memory import Memory, Recall

MOST, SIDE = 10, 10
"""Stored patterns, and rows or columns of a picture, at most."""
NUMBER = 34
"""How wide a cell must be for a net input such as −0.94."""
MOST_NUMBERED = 30


def regridded(vectors: Array, rows: int, shape: tuple[int, ...], light: float) -> Array:
    """Patterns cut, or filled up with light pixels, to pictures of another shape."""
    grown = [np.pad(as_picture(v, rows), ((0, shape[0]), (0, shape[1])), constant_values=light) for v in vectors]
    return np.array([picture[: shape[0], : shape[1]].ravel("F") for picture in grown])


def pixel_middles(indices: Array | int, picture: Array, box: Array) -> Array:
    """Where elements of a pattern lie, when its picture fills the box between two corners."""
    column, row = np.divmod(indices, len(picture))
    return (box[0, 0], box[1, 1]) + pairs(column + 0.5, -row - 0.5) * (box[1, 1] - box[0, 1]) / len(picture)


def filling_canvas(stage: Stage, name: str, title: str, least_width: float) -> Canvas:
    return stage.full_canvas(name, title, least_width, 90)


class MemoryView:
    """The stored patterns and the test pattern, as pictures to paint."""

    def __init__(self, stage: Stage, memory: Memory, p: Array, rows: int) -> None:
        self.stage, self.memory, self.p, self.rows = stage, memory, p, rows
        self.patterns, self.targets = memory.patterns, memory.targets
        self.shape, self.levels = as_picture(p, rows).shape, (memory.light, 1.0)
        self.digits = 0 if memory.are_pictures(p) else 2

    def draw_stored(self, *, asking: bool) -> None:
        """A pattern that the memory no longer recalls gets a cross. The one that it answers with is framed."""
        match = None if asking else self.memory.recall(self.p).match
        judged = not asking and not self.memory.linear  # a linear output is seldom exact, and that is no failure
        canvas = filling_canvas(self.stage, "stored", _("These patterns are stored"), 400)
        pitch, top = min(canvas.width / len(self.patterns), 150), canvas.height
        for q, pattern in enumerate(self.patterns):
            x = canvas.width / 2 + pitch * (q + 0.5 - len(self.patterns) / 2)
            low, high = fitted_grid(self.shape, (x, (top + 35) / 2), (pitch - 14, top - 80), 44)
            if q == match:
                canvas.box(low - 4, high + 4, fill="good", alpha=0.2, outline="good", width=2)
            picture, paint = as_picture(pattern, self.rows), partial(self.painted, q)
            pixel_grid(
                canvas, f"pattern {q + 1}", picture, low, high, change=paint, levels=self.levels, digits=self.digits
            )
            mark, color = (" ✕", "bad") if judged and not self.memory.recalls[q] else ("", "ink")
            canvas.text((x, high[1] + 5), f"$𝐩{sub(q + 1)}${mark}", color=color, size=1.1, side="above", gap=0)
            y = low[1] - 17
            canvas.button(f"test pattern {q + 1}", (x - 13, y), _("test"), {"p": pattern})
            if len(self.patterns) > 1:
                canvas.button(f"remove pattern {q + 1}", (x + 20, y), "×", self.without(q), color="muted")
        if not self.stage.on_paper:
            self.draw_tools(canvas)

    def painted(self, q: int, picture: Array) -> Changes:
        return {"patterns": replaced(self.patterns, q, picture.ravel("F"))}

    def without(self, q: int) -> Changes:
        targets = np.delete(self.targets, q, axis=0) if len(self.targets) else self.targets
        return {"patterns": np.delete(self.patterns, q, axis=0), "targets": targets}

    def draw_tools(self, canvas: Canvas) -> None:
        if len(self.patterns) < MOST:
            blank = np.full(len(self.p), self.memory.light)
            canvas.text((0, 11), _("add"), color="muted", side="right", fit=28)
            canvas.button("add a blank", (56, 11), _("blank"), {"patterns": [*self.patterns, blank]})
            digits_fit = self.shape == as_picture(DIGITS[0], ROWS).shape
            for k, digit in enumerate(self.memory.coded(DIGITS) if digits_fit else ()):
                canvas.button(f"add digit {k}", (95 + 24 * k, 11), str(k), {"patterns": [*self.patterns, digit]})
        rows, columns = self.shape
        sizes = (
            ("rows", ngettext("{n} row", "{n} rows", rows).format(n=rows), 112),
            ("columns", ngettext("{n} column", "{n} columns", columns).format(n=columns), 41),
        )
        for axis, (name, text, from_right) in enumerate(sizes):
            place, change = (canvas.width - from_right, 11), partial(self.resized, axis)
            canvas.number(name, place, self.shape[axis], change, color="muted", text=text, reach=40, size=0.9)

    def resized(self, axis: int, size: float) -> Changes:
        rows, columns = np.clip(np.round(replaced(np.array(self.shape), axis, size)), 1, SIDE).astype(int).tolist()
        both = regridded(np.vstack([self.patterns, self.p]), self.rows, (rows, columns), self.memory.light)
        return {"patterns": both[:-1], "p": both[-1], "rows": rows}

    def draw_recall(self, noisy: Array, *, asking: bool) -> None:
        """Draw p, n and a from left to right. The pixels in which `noisy` differs from p are marked."""
        canvas = filling_canvas(
            self.stage, "recall", _("The test pattern goes in, and the memory's answer comes out"), 400
        )
        recall = self.memory.recall(self.p)
        p, n, a = (as_picture(vector, self.rows) for vector in (self.p, recall.n, recall.a))
        p_box, n_box, a_box = _recall_boxes(canvas, p, a)
        y = p_box[:, 1].mean()
        for before, after in ((p_box, n_box), (n_box, a_box)):
            wire(canvas, [(before[1, 0] + 6, y), (after[0, 0] - 6, y)], color="muted", width=2.4)
        pixel_grid(
            canvas,
            "p",
            p,
            p_box[0],
            p_box[1],
            change=lambda new: {"p": new.ravel("F")},
            levels=self.levels,
            digits=self.digits,
        )
        canvas.prompt((p_box[:, 0].mean(), y), _("Paint here"), side="below")
        if len(struck := np.flatnonzero(noisy != self.p)):
            middles = pixel_middles(struck, p, p_box)
            canvas.dots(
                middles, color="paint_orange", size=11, shape="cross", name=_("pixels that the noise will flip")
            )
        if asking:
            for box in (n_box, a_box):
                canvas.box(box[0], box[1], fill="grid", outline="edge")
                canvas.text(box.mean(axis=0), "?", color="muted", size=3)
        else:
            reach, digits = float(np.abs(n).max()) or 1.0, 2 if n.size <= MOST_NUMBERED else 0
            canvas.cells(n, n_box[0], n_box[1], colors="signed", limits=(-reach, reach), digits=digits)
            if self.memory.linear:
                canvas.cells(a, a_box[0], a_box[1], colors="signed", limits=(-reach, reach), digits=digits)
            else:
                pixel_grid(canvas, "a", a, a_box[0], a_box[1], levels=self.levels)
        net_input = "$𝐧 = 𝐖𝐩 + 𝐛$" if self.memory.has_bias else "$𝐧 = 𝐖𝐩$"
        captions = (_("test pattern $𝐩$"), "ink"), (net_input, "ink"), self.output_caption(recall, asking=asking)
        low = min(p_box[0, 1], a_box[0, 1])
        for box, (text, color) in zip((p_box, n_box, a_box), captions, strict=True):
            canvas.text((box[:, 0].mean(), low), text, color=color, size=1.25, side="below", fit=canvas.width / 3.5)
        weight = self.stage.hovered("weight")
        if weight is not None and weight < a.size * p.size:
            output_pixel, input_pixel = divmod(weight, p.size)
            _highlight_pixel(canvas, output_pixel, a, a_box)
            _highlight_pixel(canvas, input_pixel, p, p_box)

    def output_caption(self, recall: Recall, *, asking: bool) -> tuple[str, str]:
        """Its text and color."""
        if asking or (recall.match is None and self.memory.linear):
            return f"$𝐚 = {self.memory.design.transfer}(𝐧)$", "ink"
        if recall.match is None:
            return _("answer $𝐚$: not stored"), "bad"
        return _("answer $𝐚 = {stored}$").format(stored=self.memory.target_name(recall.match)), "good"


def _recall_boxes(canvas: Canvas, p: Array, a: Array) -> tuple[Array, Array, Array]:
    """The corners of the pictures of p, n and a. That of n is widened to hold its numbers."""
    pitch, y = min(canvas.width / 3, 290), canvas.height / 2 + 12
    n_width = min(NUMBER * a.shape[1], 1.2 * pitch) if a.size <= MOST_NUMBERED else 0
    extra = max(n_width - (pitch - 22), 0)
    xs = canvas.width / 2 + (1.02 * pitch + extra / 4) * np.array([-1, 0, 1])
    room = (pitch - 22 - extra / 2, canvas.height - 28)
    p_box, n_box, a_box = (fitted_grid(one.shape, (x, y), room, 56) for one, x in zip((p, a, a), xs, strict=True))
    n_box[:, 0] = xs[1] + max(n_width / 2, n_box[1, 0] - xs[1]) * np.array([-1, 1])
    return p_box, n_box, a_box


def _highlight_pixel(canvas: Canvas, index: int, picture: Array, box: Array) -> None:
    middle = pixel_middles(index, picture, box)[0]
    half = (box[1, 1] - box[0, 1]) / len(picture) / 2
    canvas.box(middle - half, middle + half, fill="paint_yellow", alpha=0.5, outline="paint_orange", width=3, radius=1)
