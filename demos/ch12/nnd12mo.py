"""Momentum.

Momentum averages out the zigzag, so a learning rate that was unstable now converges.

Do: Sweep γ up from 0: the path turns from zigzag to smooth to overshooting. Drag the start, and step to see each move.
Book: p. 12-9
Topics: MOBP, momentum, low-pass filter, stability, gradient descent, heavy ball
Order: 3
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, diverged, norm
from nndgui.engine.error_surface import momentum_roots
from nndgui.engine.optimizers import Point, momentum, steepest_descent
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.notation import col, count, num, sub, tint
from nndgui.model.parameters import Number
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage
from nndgui.picture.sketch import pairs

from ._descent import QUIET, Descent, Track
from ._surface import ON_QUADRATIC, EitherSurface
from ._surface_view import draw_network_views, lay_out, start_handle

WAVE = 1 + np.sin(2 * np.pi * np.arange(200) / 16)
"""The filter's input in Figure 12.9."""
MOMENTUM = Number(0.8, "momentum γ", 0, 0.99, limits=(0, 0.9999), help="The share of the last move that is kept.")


class Momentum(Descent[Point], EitherSurface[Point]):
    momentum = MOMENTUM
    learning_rate = Number(7, "learning rate α", 0, 15)

    first = ("momentum", "learning_rate", "max_steps", "x0")
    presets = {
        "Figure 12.10": {},
        "Too much momentum: the wrong valley": {"momentum": 0.95},
        "Figure P12.3": ON_QUADRATIC | {"learning_rate": 0.041, "momentum": 0.2},
        "E12.3": {"surface": "quadratic", "hessian": [[10, -6], [-6, 10]], "d": [4, 4], "x0": [-1, -2.5]}
        | {"learning_rate": 0.2, "momentum": 0.5},
    }
    challenges = (
        Challenge(
            "Use so much momentum that the search lands in the wrong valley.",
            lambda d, r: d.on_network and d.momentum > 0.8 and r["x"][0] < 3 and r["x"][1] > 8,
            {"momentum": 0.95},
        ),
        Challenge(
            "On the quadratic, make twice the limit of plain descent stable.",
            lambda d, r: not d.on_network and d.learning_rate >= 2 * d.rate_limit and r["radius"] < 1,
            ON_QUADRATIC | {"learning_rate": 0.1, "momentum": 0.6},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Point]:
        return momentum(objective, x0, self.learning_rate, self.momentum)

    def plain(self) -> Iterator[Track | None]:
        return self.tracked(steepest_descent(self.objective, self.x0, self.learning_rate), self)

    def tracks(self, at: Moment[Point]) -> list[Track]:
        plain = at.lately(self.plain)
        return ([plain._replace(color=QUIET, name="$γ = 0$")] if plain else []) + super().tracks(at)

    @derived
    def roots(self) -> Array:
        return momentum_roots(self.quadratic.eigen.values, self.learning_rate, self.momentum)

    @derived
    def filtered(self) -> Array:
        gamma = self.momentum
        return np.array(list(accumulate(WAVE.tolist(), lambda y, w: gamma * y + (1 - gamma) * w, initial=0.0))[1:])

    def results(self, at: Moment[Point]) -> dict[str, Any]:
        def x_plain() -> Array | None:
            plain = at.later(self.plain)
            return plain.x[: at.k + 1][-1] if plain else None

        radius = None if self.on_network else np.abs(self.roots).max()
        return super().results(at) | {"x_plain": x_plain, "radius": radius}

    def parts(self, at: Moment[Point]) -> tuple[Array, Array]:
        """Of the next move: what is remembered, and what the gradient adds."""
        return self.momentum * (at.step.x - at.previous.x), -(1 - self.momentum) * self.learning_rate * at.step.g

    def remark(self, at: Moment[Point]) -> str:
        kept, pushed = self.parts(at)
        if at.status != "running" or not norm(kept):
            return ""
        return "The gradient brakes the motion." if kept @ pushed < 0 else "The gradient adds to the motion."

    def verdict(self, at: Moment[Point]) -> Verdict:
        said, plain = super().verdict(at), at.lately(self.plain)
        if said.tone != "good" or not plain or self.at_minimum(plain.f[-1]):
            return said
        without = "diverges" if diverged(plain.x[-1]) else f"ends at $F = {num(plain.f[-1], 2)}$"
        done = count(at.k, "iteration")
        return Verdict(f"\\bold{{At the minimum}} after {done}. Without momentum the search {without}.", "good")

    def draw(self, stage: Stage, at: Moment[Point]) -> None:
        lay_out(stage, self, "error", "error", "filter", corner="roots")
        tracks = self.tracks(at)
        plot = self.surface_plot(stage, at, tracks)
        self.draw_path(plot, at)
        self.draw_parts(plot, at)
        start_handle(plot, self)
        draw_network_views(stage, self, at.glide("x"))
        self.draw_error(stage, at, tracks)
        wave = stage.plot("filter", "A low-pass filter", ("$k$", 0, 200), ("", 0, 2))
        wave.curve(np.arange(200), WAVE, "faint", 1.0, name="$w$")
        wave.curve(np.arange(200), self.filtered, "second", 1.8, name="$y$")
        if not self.on_network:
            self.draw_roots(stage)

    def draw_parts(self, plot: Plot, at: Moment[Point]) -> None:
        """Both to one scale, enlarged if they would be too short to see."""
        kept, pushed = self.parts(at)
        plot.key("remembered", "purple", "")
        plot.key("gradient", "green", "")
        share = max(norm(kept), norm(pushed)) / (plot.top - plot.bottom)
        if at.phase >= 1 and 1e-4 < share < np.inf:
            gain = next((gain for gain in (1, 2, 5, 10, 20, 50, 100, 200, 500) if gain * share > 0.1), 1000)
            bend = at.step.x + gain * kept
            plot.arrow(at.step.x, bend, "purple", 2.6)
            plot.arrow(bend, bend + gain * pushed, "green", 2.6, label=f"×{gain}" if gain > 1 else "")

    def draw_roots(self, stage: Stage) -> None:
        radius = float(np.abs(self.roots).max())
        title = f"Roots: largest $|z| = {num(radius, 3)}$, {'stable' if radius < 1 else 'not stable'}"
        plot = stage.plot("roots", title, ("", -1.15, 1.15), ("", -1.15, 1.15), equal=True)
        plot.circle((0, 0), 1, "good", fill=0.1)
        for root in self.roots.ravel():
            color = "accent" if abs(root) < 1 else "bad"
            plot.dots(pairs(root.real, root.imag), color, 10, shape="cross")
            plot.pointer_to((root.real, root.imag), color)

    def working(self, at: Moment[Point]) -> list[str]:
        kept, pushed = self.parts(at)
        total = f"{tint('purple', col(kept, 3))} + {tint('green', col(pushed, 3))}"
        return [f"$Δ𝐱{sub(at.k)} = γΔ𝐱{sub(at.k - 1)} − (1 − γ)α𝐠{sub(at.k)}$", f"$= {total}$", *super().working(at)]
