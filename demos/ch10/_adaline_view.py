"""The views of a linear classifier: pixel grids, a plane or a table, by the size of its input, and its meter."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.lms import Update
from nndgui.model.demo import Changes
from nndgui.model.notation import num, sub, tint
from nndgui.model.run import Moment
from nndgui.picture import Canvas, Stage, extent, series, shape_of
from nndgui.picture.history import Trace, history
from nndgui.picture.pixels import as_picture, fitted_grid, pixel_grid

from ._adaline import NEURONS, Adaline
from ._error_surface import draw_error_surface


class AdalineView:
    def __init__(self, demo: Adaline, stage: Stage, at: Moment[Update]) -> None:
        self.demo, self.stage, self.at, self.w = demo, stage, at, at.step.w
        self.presented = demo.sequence[at.k - 1] if at.k else None
        self.outputs = self.answers(demo.points)
        self.side = math.isqrt(demo.size)
        self.digits = 0 if (np.abs(demo.points) == 1).all() and (np.abs(demo.test) == 1).all() else 2

    def answers(self, points: Array) -> Array:
        return self.demo.inputs(points) @ self.w.T

    def draw(self) -> None:
        demo, stage, preview = self.demo, self.stage, None
        if demo.size == 2:
            if len(self.w) == 1 and not demo.use_bias:
                stage.layout(
                    "plane plane plane surface surface surface", "table table meter meter sse sse", heights=(1.9, 1)
                )
                surface, weights = demo.surface, self.at.series("w")[:, 0]
                draw_error_surface(
                    stage, surface, weights, self.at.k, extent(1.3 * surface.centre, weights[0], least=2)[1]
                )
            else:
                stage.layout("plane table", "plane meter", "sse meter", widths=(1.3, 1), heights=(2, 0.65, 1.1))
            self.draw_plane()
            self.draw_table()
        elif self.side > 1 and self.side**2 == demo.size:
            stage.layout(
                "patterns patterns patterns",
                "test meter weights",
                "sse sse sse",
                widths=(1, 1.5, 1),
                heights=(1.3, 1.45, 1),
            )
            self.draw_patterns()
            preview = self.draw_test()
            self.draw_weights(np.hstack([as_picture(w[: demo.size], self.side) for w in self.w]))
        else:
            rows = ("table meter", "weights meter") if demo.size <= 4 else ("table table", "weights meter")
            stage.layout(*rows, "sse sse", heights=(len(demo.points) + 3.5, 8, 8))
            self.draw_table()
            self.draw_weights(self.w[:, : demo.size])
        if demo.show_start:
            self.draw_start()
        else:
            self.draw_meter(preview)
        errors = stage.keep((self.at.run, self.at.count), self.errors)
        history(
            stage, self.at, "sse", "", [Trace(np.maximum(errors, 1e-5))], "squared error", log=True, limits=(1e-5, 1e5)
        )

    def errors(self) -> Array:
        """The sum squared error at every step."""
        demo = self.demo
        return ((self.at.series("w") @ demo.inputs(demo.points).T - demo.wanted.T) ** 2).sum(axis=(1, 2))

    def canvas(self, name: str, title: str, least: float = 100) -> Canvas:
        width, height = self.stage.room(name)
        return self.stage.canvas(name, title, max(width, least), max(height + 24 * (not title), 100))

    def retargeted(self, i: int, q: int, value: float) -> Changes:
        return {"targets": replaced(self.demo.wanted, (q, i), value).reshape(np.shape(self.demo.targets))}

    def repainted(self, q: int, picture: Array) -> Changes:
        return {"points": replaced(self.demo.points, q, picture.ravel("F"))}

    def draw_patterns(self) -> None:
        demo, neurons = self.demo, len(self.w)
        canvas = self.canvas("patterns", "", len(demo.points) * max(76, 44 * neurons))
        pitch = min(canvas.width / len(demo.points), 150)
        for q, pattern in enumerate(demo.points):
            x, top = canvas.width / 2 + pitch * (q + 0.5 - len(demo.points) / 2), canvas.height
            if q == self.presented:
                canvas.box((x - pitch / 2 + 2, 0), (x + pitch / 2 - 2, top), "accent", 0.13, radius=8)
            box = fitted_grid((self.side, self.side), (x, top / 2 + 10), (pitch - 14, top - 70))
            picture, paint = as_picture(pattern, self.side), partial(self.repainted, q)
            pixel_grid(canvas, f"pattern {q + 1}", picture, box[0], box[1], paint, digits=self.digits)
            canvas.button(f"test pattern {q + 1}", (x - 13, box[1, 1] + 13), "test", {"p": pattern}, "muted")
            if len(demo.points) > 1:
                canvas.button(f"remove pattern {q + 1}", (x + 20, box[1, 1] + 13), "×", demo.without(q), "muted")
            for i, (t, a) in enumerate(zip(demo.wanted[q], self.outputs[q], strict=True)):
                middle, (t_is, a_is) = x + 44 * (i - (neurons - 1) / 2), ("t = ", "a = ") if neurons == 1 else ("", "")
                change, text = partial(self.retargeted, i, q), f"${t_is}{num(t, 3)}$"
                reach = 2 * np.abs(demo.wanted).max() or 2
                canvas.number(
                    f"target {q + 1},{i + 1}", (middle, box[0, 1] - 14), t, change, series(i), text=text, reach=reach
                )
                canvas.text((middle, box[0, 1] - 34), f"${a_is}{num(a, 3)}$", fit=pitch / neurons - 4)

    def draw_test(self) -> Array | None:
        """Returns the test input as it would be if the pixel under the pointer were flipped."""
        canvas, picture = self.canvas("test", "Test input $𝐩$"), as_picture(self.demo.test, self.side)
        box = fitted_grid(picture.shape, (canvas.width / 2, canvas.height / 2), (canvas.width - 4, canvas.height - 4))
        cell = pixel_grid(canvas, "p", picture, box[0], box[1], lambda new: {"p": new.ravel("F")}, digits=self.digits)
        return replaced(picture, cell, -1 if picture[cell] > 0 else 1).ravel("F") if cell else None

    def draw_weights(self, picture: Array) -> None:
        biases = ", ".join(num(b, 3) for b in self.demo.biases(self.w))
        canvas = self.canvas("weights", "Weights" + f", $b = {biases}$" * self.demo.use_bias)
        box = fitted_grid(
            picture.shape, (canvas.width / 2, canvas.height / 2), (canvas.width - 4, canvas.height - 4), 80
        )
        typical = np.abs(self.demo.wanted).max() / self.demo.size
        reach = max(np.abs(self.demo.theory["w_opt"]).max(), np.abs(picture).max(), typical) or 1.0
        shown = np.where(np.abs(picture) < 1e-4 * reach, 0.0, picture)
        canvas.cells(shown, box[0], box[1], "signed", (-reach, reach), digits=2)

    def draw_start(self) -> None:
        """The initial weights to type in, in the meter's place."""
        demo, start = self.demo, self.demo.start
        names = [*(f"$w{sub(j + 1)}$" for j in range(demo.size)), *["$b$"] * demo.use_bias]

        def typed(i: int, j: int, value: float) -> Changes:
            return demo.started(replaced(start, (i, j), value))

        page = self.stage.table(
            "meter",
            "Initial weights",
            ["", *(f"neuron {i + 1}" for i in range(len(start)))],
            len(names),
            lambda j: [names[j], *start[:, j]],
            edit={i + 1: partial(typed, i) for i in range(len(start))},
            shares=[1] + [2] * len(start),
        )
        for name, text, neurons, x in (("add", "+ neuron", len(start) + 1, -62), ("remove", "−", len(start) - 1, -12)):
            if 1 <= neurons <= NEURONS:
                at = page.offset((page.area.right, page.area.y), x, 14)
                page.button(f"{name} a neuron", at, text, demo.with_neurons(neurons))

    def draw_meter(self, preview: Array | None) -> None:
        canvas, hub, targets = (
            self.stage.canvas("meter", "", 280, 165),
            np.array([140, 30]),
            np.unique(self.demo.wanted),
        )
        largest = float(np.abs(targets).max())
        reach = 90 if 10 < largest <= 90 or not largest else 1.5 * largest

        def dial(values: Any, radius: float) -> Array:
            angles = np.clip(np.nan_to_num(np.atleast_1d(values) / reach), -1.03, 1.03) * np.pi / 2
            return hub + radius * np.column_stack([np.sin(angles), np.cos(angles)])

        canvas.polygon(dial(np.linspace(-reach, reach, 49), 104), "grid", 0.7, outline="faint")
        canvas.segments(dial(np.linspace(-reach, reach, 19), 97), dial(np.linspace(-reach, reach, 19), 104), "muted")
        canvas.segments(dial(targets, 86), dial(targets, 104), "good", 4)
        for value in targets:
            canvas.label(dial(value, 120), num(value, 3), "good", 1.0, "center")
        for value in (-reach, reach):
            canvas.text(dial(value, 104), num(value, 3), "muted", 1.0, "below", fit=60)
        readings = self.answers(self.demo.test[None])[0]
        text = "$a = " + ", ".join(num(a, 3) for a in readings) + "$"
        if preview is not None:
            ghosts = self.answers(preview[None])[0]
            canvas.segments(hub, dial(ghosts, 92), "second", 2, dash="dash")
            text += tint("second", " → " + ", ".join(num(a, 3) for a in ghosts))
        for i, a in enumerate(readings):
            canvas.arrow(hub, dial(a, 94)[0], series(i), 3.5)
        canvas.dots(hub, "ink", 13)
        canvas.text((140, 11), text, size=1.25, fit=170)

    def draw_plane(self) -> None:
        demo, points = self.demo, self.demo.points
        lo, hi = extent(1.1 * points, least=3)
        plot = self.stage.plot("plane", "", ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        best = demo.statistics.optimum
        for i, (w, b) in enumerate(zip(self.w[:, :2], demo.biases(self.w), strict=True)):
            plot.halfplane(w, b, series(i), 0.1)
            plot.boundary(best[i, :2], demo.biases(best)[i], "muted", 1.4, dash="dash", name="optimum")
            plot.boundary(w, b, series(i), 2.6, name="LMS", pin=True)
        if self.presented is not None:
            plot.dots(points[self.presented], "accent", 27, alpha=0.25)
        for kind, target in enumerate(np.unique(demo.wanted, axis=0)):
            plot.dots(
                points[(demo.wanted == target).all(axis=1)], "ink", 12, shape=shape_of(kind), hollow=kind % 2 == 0
            )
        for q, point in enumerate(points):
            plot.label(point, f"$𝐩{sub(q + 1)}$", gap=10)
        plot.handles(
            "point",
            points,
            lambda q, p: {"points": replaced(points, q, p)},
            None,
            snap=0.1,
            remove=lambda q, _: demo.without(q) if len(points) > 1 else None,
        )
        plot.background("place the test input", click=lambda p: {"p": p}, snap=0.1)
        if len(demo.p) == 2 and not (points == demo.p).all(axis=1).any():
            plot.handle(
                "test input", demo.p, lambda p: {"p": p}, "purple", label="test", shape="diamond", size=12, snap=0.1
            )

    def draw_table(self) -> None:
        """A row for each pattern, and a last one for the test input, which has the target of the nearest pattern.

        Clicking an output tests that pattern.
        """
        demo, total, size = self.demo, len(self.demo.points), self.demo.size
        tags = [sub(i + 1) if len(self.w) > 1 else "" for i in range(len(self.w))]
        rows = [[*p, *t, *a] for p, t, a in zip(demo.points, demo.wanted, self.outputs, strict=True)]
        rows += [[*demo.test, *demo.wanted[demo.nearest], *self.answers(demo.test[None])[0]]]

        def typed(j: int, q: int, value: float) -> Changes:
            if j >= size:
                return self.retargeted(j - size, q if q < total else demo.nearest, value)
            return (
                {"points": replaced(demo.points, (q, j), value)} if q < total else {"p": replaced(demo.test, j, value)}
            )

        self.stage.table(
            "table",
            "",
            ["", *(f"$p{sub(j + 1)}$" for j in range(size)), *(f"${symbol}{tag}$" for symbol in "ta" for tag in tags)],
            total + 1,
            lambda q: [str(q + 1) if q < total else "test", *rows[q]],
            current=self.presented,
            click=lambda q: {"p": demo.points[q]} if q < total else None,
            edit={j + 1: partial(typed, j) for j in range(size + len(tags))},
            colors=lambda q: "ink" if q < total else "purple",
            shares=[1] * (1 + size + len(tags)) + [1.7] * len(tags),
            digits=3,
        )
