"""Momentum.

Momentum keeps a part of the last move. This smooths the path, so a learning rate that was unstable now converges.

Do: Raise the momentum from 0, and watch the path become smooth. Drag the start.
Book: p. 12-9
Topics: MOBP, momentum, low-pass filter, stability, gradient descent, heavy ball
Order: 3
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Featured,
    Figure,
    Moment,
    Number,
    Plot,
    Stage,
    _,
    answer,
    col,
    derived,
    diverged,
    ngettext,
    norm,
    num,
    pairs,
    sub,
    tint,
    tup,
)
from nndgui.engine.optimization.optimizers import Moving, momentum, steepest_descent, until
from nndgui.engine.supervised.error_surface import momentum_roots
from nndgui.model.changes import FIGURES

from ._descent import Descent
from ._surface import ON_QUADRATIC, EitherSurface
from ._surface_view import MAIN, start_handle
from ._tracks import Track, recorded

WAVE = 1 + np.sin(2 * np.pi * np.arange(200) / 16)
"""The filter's input in Figure 12.9."""
MOMENTUM = Number(
    0.8, _("momentum $γ$"), 0, 0.99, limits=(0, 0.9999), help=_("This share of the last move is kept in the next.")
)
KEPT, PUSHED, PLAIN = "accent", "green", "purple"
GAINS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
LEAST_ARROW = 0.09
"""Of the plot's height. Shorter arrows are enlarged."""


class Momentum(Descent[Moving]):
    momentum = MOMENTUM
    learning_rate = Number(7, _("learning rate $α$"), 0, 15)
    ground: EitherSurface

    first = ("momentum", "learning_rate", "x0")
    opens_at = 62
    presets = {
        "Figure 12.10": {STEP: END},
        "Too much momentum: the wrong valley": {"momentum": 0.95, STEP: END},
        "Figure P12.3": ON_QUADRATIC | {"learning_rate": 0.041, "momentum": 0.2, STEP: END},
        "E12.3": {"surface": "quadratic", "hessian": [[10, -6], [-6, 10]], "d": [4, 4], "x0": [-1, -2.5]}
        | {"learning_rate": 0.2, "momentum": 0.5, STEP: 2, FIGURES: ["contours", "error", "roots"]},
    }
    challenges = (
        Challenge(
            _("Use so much momentum that the search ends in the upper valley."),
            lambda d, r: d.ground.on_network and d.momentum > 0.8 and r["x"][0] < 3 and r["x"][1] > 8,
            {"momentum": 0.95},
        ),
        Challenge(
            _("On the quadratic, make a learning rate stable that is twice the limit of steepest descent."),
            lambda d, r: not d.ground.on_network and d.learning_rate >= 2 * d.ground.rate_limit and r["radius"] < 1,
            ON_QUADRATIC | {"learning_rate": 0.1, "momentum": 0.6},
        ),
    )

    def method(self, objective: Any, x0: Array) -> Iterator[Moving]:
        return momentum(objective, x0, self.learning_rate, self.momentum)

    def plain(self) -> Iterator[Track | None]:
        """The same search without momentum."""
        method = steepest_descent(self.ground.objective, self.ground.x0, self.learning_rate)
        return recorded(until(method, self.max_steps), lambda step: 2, self.max_steps)

    def rivals(self, at: Moment[Moving]) -> list[Track]:
        plain = at.side_result(self.plain, stale=True)
        own = [plain._replace(color=PLAIN, name=_("No momentum"))] if plain else []
        return own + super().rivals(at)

    def contrast(self, at: Moment[Moving]) -> str:
        plain = at.side_result(self.plain, stale=True)
        if at.asking or not plain:
            return ""
        if diverged(plain.x[-1]):
            return tint(PLAIN, _("Without momentum the search diverges."))
        k = plain.arrival(self.arrival_error)
        if k is None or not self.at_minimum(plain.f[-1]):
            return tint(PLAIN, _("Without momentum the search does not get there."))
        text = ngettext("Without momentum it needs {k} step.", "Without momentum it needs {k} steps.", k)
        return tint(PLAIN, text.format(k=k))

    @derived
    def roots(self) -> Array:
        return momentum_roots(self.ground.quadratic.eigen.values, self.learning_rate, self.momentum)

    @derived
    def filtered(self) -> Array:
        gamma = self.momentum
        return np.array(list(accumulate(WAVE.tolist(), lambda y, w: gamma * y + (1 - gamma) * w, initial=0.0))[1:])

    def results(self, at: Moment[Moving]) -> dict[str, Any]:
        def x_plain() -> Array | None:
            plain = at.side_result(self.plain)
            return plain.x[: at.k + 1][-1] if plain else None

        radius = None if self.ground.on_network else np.abs(self.roots).max()
        return super().results(at) | {"x_plain": x_plain, "radius": radius}

    def parts(self, at: Moment[Moving]) -> tuple[Array, Array]:
        """Of the move that led to this step: what was kept of the move before, and what the gradient added."""
        kept = self.momentum * at.at(at.k - 2).step.dx if at.k > 1 else np.zeros(2)
        return kept, -(1 - self.momentum) * self.learning_rate * at.previous.g

    def draw(self, stage: Stage, at: Moment[Moving]) -> None:
        roots = [] if self.ground.on_network else [Figure("roots", _("Roots"), self.draw_roots)]
        stage.show(
            Figure("contours", _("Paths"), self.draw_contours),
            Figure("error", _("Error"), self.draw_error),
            more=[Figure("filter", _("Filter"), self.draw_filter), *roots, *self.network_figures(at)],
            share=0.56,
        )

    def draw_contours(self, stage: Stage, at: Moment[Moving]) -> None:
        plot = self.surface_plot(stage, at, _("Momentum smooths the path"))
        self.draw_path(plot, at)
        if at.k and at.phase >= 1:
            self.draw_parts(plot, at)
        start_handle(plot, self.ground)

    def draw_parts(self, plot: Plot, at: Moment[Moving]) -> None:
        """Both to one scale, enlarged if they would be too short to see."""
        kept, pushed = self.parts(at)
        share = max(norm(kept), norm(pushed)) / (plot.top - plot.bottom)
        if not LEAST_ARROW / GAINS[-1] < share < np.inf:
            return
        gain = next(gain for gain in GAINS if gain * share >= LEAST_ARROW or gain == GAINS[-1])
        start = at.previous.x
        bend = start + gain * kept
        plot.arrow(start, bend, color=KEPT, width=3.2, label=_("kept move") if norm(kept) else "")
        plot.arrow(bend, bend + gain * pushed, color=PUSHED, width=3.2, label=_("gradient's part"))
        if gain > 1:
            plot.note(_("The arrows are enlarged {gain} times.").format(gain=gain), side="above right")

    def draw_error(self, stage: Stage, at: Moment[Moving]) -> None:
        how = self.error_plot(_("The same learning rate, with and without momentum"))._replace(log_steps=False)
        self.draw_errors(stage, at, how)

    def draw_filter(self, stage: Stage, at: Moment[Moving]) -> None:
        plot = stage.plot(
            "filter", _("Momentum is a filter that reduces oscillation"), ("$k$", 0, len(WAVE)), ("", 0, 2)
        )
        plot.curve(np.arange(len(WAVE)), WAVE, color=PLAIN, width=1.2, name=_("input"))
        plot.curve(np.arange(len(WAVE)), self.filtered, color=MAIN, width=2.4, name=_("output"))

    def draw_roots(self, stage: Stage, at: Moment[Moving]) -> None:
        radius = float(np.abs(self.roots).max())
        if radius < 1:
            title = _("It is stable: the largest root has size {radius}")
        else:
            title = _("It is not stable: the largest root has size {radius}")
        axis = ("", -1.15, 1.15)
        plot = stage.plot("roots", title.format(radius=num(radius, digits=3)), axis, axis, equal=True)
        plot.circle((0, 0), 1, color="muted", fill=0.1)
        for root in self.roots.ravel():
            color = "ink" if abs(root) < 1 else "bad"
            plot.dots(pairs(root.real, root.imag), color=color, size=10)
            plot.pointer_to((root.real, root.imag), color=color)

    def working(self, at: Moment[Moving]) -> list[str]:
        return self.step_lines(at) + ([] if self.ground.on_network else self.stability_lines(at))

    def stability_lines(self, at: Moment[Moving]) -> list[str]:
        """Problem P12.2, for each eigenvalue of the Hessian. It is asked for once, with the first step."""
        asked = answer if at.k == 1 else str
        values = self.ground.quadratic.eigen.values
        sums, sizes = self.roots.sum(axis=1).real, np.abs(self.roots).max(axis=1)
        return [
            "# " + _("Stability"),
            _("The eigenvalues of $𝐀$ are $λ = {values}$.").format(values=asked(tup(values))),
            f"$λ^t = 1 + γ − (1 − γ)αλ = {asked(tup(sums))}$",
            "$z² − λ^t z + γ = 0$",
            _("The largest root has the size $|z| = {size}$. The search is stable if this is below 1.").format(
                size=asked(num(sizes.max()))
            ),
        ]

    def step_lines(self, at: Moment[Moving]) -> list[str]:
        if not at.k:
            return [Featured("$Δ𝐱_k = γΔ𝐱_{k−1} − (1 − γ)α𝐠_k$"), f"$𝐱₀ = {col(at.step.x)}$,  $𝐠₀ = {col(at.step.g)}$"]
        kept, pushed = self.parts(at)
        now, before = sub(at.k), sub(at.k - 1)
        parts = f"{tint(KEPT, col(kept, digits=3))} + {tint(PUSHED, answer(col(pushed, digits=3)))}"
        return [
            Featured(f"$Δ𝐱{before} = γΔ𝐱_{{{num(at.k - 2)}}} − (1 − γ)α𝐠{before}$"),
            Featured(f"$= {parts}$"),
            f"$𝐱{now} = 𝐱{before} + Δ𝐱{before} = {answer(col(at.step.x))}$",
            f"$𝐱{before} = {col(at.previous.x)}$,  $𝐠{before} = {col(at.previous.g, digits=3)}$",
        ]
