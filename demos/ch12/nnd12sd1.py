"""Steepest descent: the error surface.

Even a tiny network's error surface has plateaus, narrow valleys and several minima, so steepest descent crawls and its
end depends on its start.

Do: Drag the start, and turn the surface. Point at the contours to see the network's response there.
Book: p. 12-3
Also: nnd12sd
Topics: SDBP, backpropagation, error surface, plateau, local minimum, saddle point, gradient descent, loss landscape
Order: 1
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, norm
from nndgui.engine.optimizers import Point, steepest_descent
from nndgui.model.demo import Challenge, Changes
from nndgui.model.notation import col, num, sub
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.history import path

from ._descent import Descent, Track
from ._surface import BOOK_PAIRS, EitherSurface
from ._surface_view import draw_network_views, heights, start_handle

SETTINGS = {
    pair: {"pair": pair, "learning_rate": rate, "max_steps": steps}
    for pair, rate, steps in zip(BOOK_PAIRS, (1.75, 12.5, 12.5), (1000, 300, 60), strict=True)
}
_, SECOND, THIRD = SETTINGS.values()


class SteepestDescentSurface(Descent[Point], EitherSurface[Point]):
    learning_rate = Number(1.75, "learning rate α", 0, 15)
    max_steps = Descent.max_steps.but(1000)

    first = ("learning_rate", "max_steps", "x0")
    presets = {
        "Figure 12.6: two fates": {"other_starts": [[-3, 10]]},
        "Plateau (Figure 12.4)": SECOND | {"x0": [0, -10]},
        "Mirror solutions (Figure 12.5)": THIRD | {"x0": [-1, 1.5], "other_starts": [[1.5, -1]]},
        "Saddle": THIRD | {"x0": [8, 8], "learning_rate": 5, "max_steps": 200},
    }
    challenges = (
        Challenge(
            "Find a start that leads up the valley to the other minimum.",
            lambda d, r: d.pair == ("w1_1", "w2_1") and r["x"][1] > 10 and 0 < r["x"][0] < 2 and r["f"] < 0.5,
            {"x0": [-3, 10]},
        ),
        Challenge(
            "With the two biases free, end at the mirror solution [5, −5].",
            lambda d, r: d.pair == ("b1_1", "b1_2") and norm(r["x"] - (5, -5)) < 0.1,
            THIRD | {"x0": [1.5, -1]},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Point]:
        return steepest_descent(objective, x0, self.learning_rate)

    def freed(self, *pair: str) -> Changes:
        return {**super().freed(*pair), **SETTINGS.get(pair, {})}

    def remark(self, at: Moment[Point]) -> str:
        x, f, g = at.step
        if self.on_network and set(self.pair) == {"b1_1", "b1_2"} and abs(x[0] - x[1]) < 1e-9:
            return "Equal biases lead to the saddle."
        if f > at.previous.f:
            return "The last step overshot."
        if not self.learning_rate:
            return "With α = 0 it stays put."
        return "The ground is flat, so it crawls." if self.on_network and norm(g) < 0.05 * f else ""

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        small = ("network", "response", "error") if self.on_network else ("error",) * 3
        if stage.is_wide():
            stage.layout(*(f"contours surface {name}" for name in small), widths=(1.5, 1.5, 1))
        else:
            rows = ("contours contours surface", " ".join(small))
            stage.layout(*rows, widths=(1.03, 1.07, 2), heights=(1.9, 1))
        tracks = self.tracks(at)
        plot = self.surface_plot(stage, at, tracks)
        self.draw_path(plot, at)
        start_handle(plot, self)
        self.draw_surface(stage, at, plot, tracks)
        preview = plot.pointer if self.on_network and not stage.hand.hovered else None
        if preview is not None:
            plot.dots(preview, "purple", 13, shape="ring")
            plot.label(preview, f"$F = {num(self.objective.value(preview), 3)}$", "purple", gap=12)
        draw_network_views(stage, self, at.glide("x"), preview, "at the pointer")
        self.draw_error(stage, at, tracks)

    def draw_surface(self, stage: Stage, at: Moment[Point], plot: Plot, tracks: Sequence[Track]) -> None:
        left, right, bottom, top = plot.view if plot.zoomed else self.window
        across, up = (f"${symbol}$" for symbol in self.symbols)
        z = ("$F$", *span(heights(self, plot), pad=0))
        box = stage.space("surface", "", (across, left, right), (up, bottom, top), z)
        box.surface(self.objective, cells=22)
        for track in tracks:
            self.draw_track(box, at, track, box.inside(np.column_stack([track.x, track.f])))
        path(box, box.inside(np.column_stack([at.series("x"), at.series("f")])), at.k, dots=False)

    def working(self, at: Moment[Point]) -> list[str]:
        after, k = at.step.x - self.learning_rate * at.step.g, sub(at.k)
        return [*super().working(at), f"$𝐱{k} − {num(self.learning_rate)}𝐠{k} = {col(after)}$"]
