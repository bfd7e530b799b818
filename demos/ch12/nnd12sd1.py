"""Steepest descent: the error surface.

A network's error has plateaus, valleys and several minima. Steepest descent is slow, and its start decides its end.

Do: Drag a start, and watch its path. Play the run to see how slowly it crosses the plateau.
Book: p. 12-3
Also: nnd12sd
Topics: SDBP, backpropagation, error surface, plateau, local minimum, saddle point, gradient descent, loss landscape
Order: 1
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Figure,
    Moment,
    Number,
    Stage,
    _,
    norm,
    num,
    path,
    span,
    tint,
)
from nndgui.engine.optimization.optimizers import Point, steepest_descent

from ..families.search import descent_lines
from ..families.window import Window
from ._descent import Descent
from ._surface import TWO_BIASES, TWO_WEIGHTS, WEIGHT_AND_BIAS
from ._surface_view import MAIN, heights, name_plateau, name_regions, start_handle
from ._tracks import draw_track

SETTINGS: dict[tuple[str, ...], dict[str, Any]] = {
    TWO_WEIGHTS: {"learning_rate": 1.75, "max_steps": 1000},
    WEIGHT_AND_BIAS: {"learning_rate": 12.5, "max_steps": 300},
    TWO_BIASES: {"learning_rate": 12.5, "max_steps": 60},
}
"""What suits each of the book's pairs."""
BOTH_VALLEYS = Window(-6, 15, -6, 19)
"""Figure 12.3, with room for a path along the upper valley."""
FLAT = 0.05
"""The surface counts as flat where the gradient is shorter than this share of F."""


def on_pair(pair: tuple[str, ...], **values: Any) -> dict[str, Any]:
    return {"pair": pair, "other_starts": [], STEP: END, **SETTINGS[pair], **values}


class SteepestDescentSurface(Descent[Point]):
    learning_rate = Number(1.75, _("learning rate $α$"), 0, 15)
    max_steps = Descent.max_steps.but(1000)
    other_starts = Descent.other_starts.but([[-3, 10]])

    first = ("learning_rate", "x0")
    opens_at = 964
    presets = {
        "Figure 12.6: two fates": {STEP: END},
        "Plateau (Figure 12.4)": on_pair(WEIGHT_AND_BIAS, x0=[0, -10]),
        "Mirror solutions (Figure 12.5)": on_pair(TWO_BIASES, x0=[-1, 1.5], other_starts=[[1.5, -1]]),
        "Saddle": on_pair(TWO_BIASES, x0=[8, 8], learning_rate=5, max_steps=200),
    }
    challenges = (
        Challenge(
            _("Move x₀ so that its path follows the upper valley, toward the local minimum."),
            lambda d, r: d.pair == TWO_WEIGHTS and r["x"][1] > 10 and 0 < r["x"][0] < 2 and r["f"] < 0.5,
            {"x0": [-3, 10]},
        ),
        Challenge(
            _("Train the two biases, and end in the minimum [5, −5]."),
            lambda d, r: d.pair == TWO_BIASES and norm(r["x"] - (5, -5)) < 0.1,
            on_pair(TWO_BIASES, x0=[1.5, -1]),
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Point]:
        return steepest_descent(objective, x0, self.learning_rate)

    def follow(self, changes: dict[str, Any]) -> Changes:
        return super().follow(SETTINGS.get(tuple(changes.get("pair", ())), {}) | changes)

    def remark(self, at: Moment[Point]) -> str:
        x, f, g = at.step
        ground = self.ground
        if ground.on_network and set(ground.pair) == set(TWO_BIASES) and abs(x[0] - x[1]) < 1e-9:
            return _("Equal biases stay equal, and lead to the saddle point.")
        if f > at.previous.f:
            return _("The last step was too long, so the error rose.")
        if not self.learning_rate:
            return _("With $α = 0$ the point does not move.")
        if ground.on_network and norm(g) < FLAT * f:
            return _("The surface is almost flat here, so the steps are very short.")
        return ""

    def contrast(self, at: Moment[Point]) -> str:
        """How the first rival ends, or else the run from the second start."""
        further = [] if at.asking or self.compare else self.further_tracks(at)
        if not further or further[0].arrival(self.arrival_error) is not None:
            return super().contrast(at)
        return _("From {start} it does not get there.").format(start=tint(further[0].color, further[0].name))

    def window(self, worked: Sequence[Array]) -> Window:
        if self.ground.shows(TWO_WEIGHTS) and len(self.other_starts):
            return BOTH_VALLEYS.holding(self.ground.x0)
        return super().window(worked)

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        stage.show(
            Figure("contours", _("Paths"), self.draw_contours),
            Figure("error", _("Error"), self.draw_error),
            more=[Figure("surface", _("Surface"), self.draw_surface, weight=1.5), *self.network_figures(at)],
            share=0.56,
        )

    def draw_contours(self, stage: Stage, at: Moment[Point]) -> None:
        plot = self.surface_plot(stage, at, _("The start decides which valley the path follows"))
        name_regions(plot, self.ground)
        if self.ground.shows(TWO_WEIGHTS):
            plot.label((2, 16.5), _("valley to a local minimum"), color="ink", size=1.1, side="right", bold=True)
        self.draw_path(plot, at)
        if len(self.other_starts):
            plot.label(self.ground.x0, _("Start 1"), color=MAIN, size=1.1, side="above left", gap=10, bold=True)
        start_handle(plot, self.ground, label="" if len(self.other_starts) else "$𝐱₀$")

    def draw_error(self, stage: Stage, at: Moment[Point]) -> None:
        how = self.error_plot(_("On a plateau the error hardly falls"))._replace(log_steps=False, headroom=0.1)
        plot = self.draw_errors(stage, at, how)
        if at.asking:
            return
        name_plateau(plot, at, self.ground)
        for track in self.further_tracks(at):
            if not self.at_minimum(track.f[-1]):
                text = _("ends at {f}").format(f=num(track.f[-1], digits=2))
                end = (len(track.f) - 1, track.f[-1])
                plot.label(end, text, color=track.color, size=1.1, side="above left", gap=10, bold=True)

    def draw_surface(self, stage: Stage, at: Moment[Point]) -> None:
        ground = self.ground
        window = self.window(()).as_zoomed(stage, "contours")
        up = ("$F$", *span(heights(stage, ground, window), pad=0))
        box = stage.space("surface", _("The error surface"), *window.axes(), up)
        box.surface(ground.objective, cells=32)
        for track in self.tracks(at):
            draw_track(box, box.inside(np.column_stack([track.x, track.f])), at.k, track.color)
        path(box, box.inside(np.column_stack([at.series("x"), at.series("f")])), at.k, color=MAIN, dots=False)

    def working(self, at: Moment[Point]) -> list[str]:
        return descent_lines(at.k, at.previous.x, at.previous.g, self.learning_rate, at.step.x)
