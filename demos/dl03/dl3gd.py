"""Gradient descent, batch and stochastic.

Batch descent crosses the contours at right angles, stochastic descent is a noisy copy of it, and curvature limits the
learning rate.

Do: Drag the start, or slide the rate past its limit. Under Examples, drag a point or its target, click to add one and
right-click to remove it: the contours follow.
Book: sequel, p. 3-8
Topics: stochastic gradient descent, SGD, minibatch, learning rate, decay, stability
Order: 1
"""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.minibatch import Update, minibatch_descent, minibatches
from nndgui.engine.optimizers import until
from nndgui.engine.quadratic import Quadratic
from nndgui.model.demo import VIEW, Adjust, Challenge, Changes, Demo, Steps, Verdict, derived
from nndgui.model.notation import col, count, frac, mat, num, sub
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, extent, series, span
from nndgui.picture.contours import grid
from nndgui.picture.editing import edit_points
from nndgui.picture.history import Trace, history, path

from ..dl02._examples import check_targets
from ._training import POINTS, TARGETS, squared_error


def around(x1: float, x2: float, reach: float) -> Changes:
    return {VIEW: {"contours": (x1 - reach, x1 + reach, x2 - reach, x2 + reach)}}


class GradientDescent(Demo[Update]):
    learning_rate = Number(0.01, "learning rate α", 0, 0.15)
    mode = Choice("batch", "mode", ["batch", "stochastic"])
    batch_size = Integer(1, "examples per update", 1, 20, limits=(1, 1000))
    order = Choice("random", "their order", ["random", "cyclic"])
    rate_decay = Number(0, "decay of the rate", 0, 0.2, help="The rate at update k is α/(1 + decay·k).")
    x0 = Numbers([-1, -3], "start x₀", -4, 2, shape=[2], symbol="x", group="More")
    points = Numbers(POINTS, "examples", -4, 4, shape=[(1, 20), 2], symbol="p", beside=["targets"], group="More")
    targets = Numbers(TARGETS, "targets t", -3, 3, shape=[(1, 20)], place="none")
    max_steps = Integer(200, "most steps", 1, 2000, limits=(0, 10_000), group="More")
    seed = Seed(group="More")
    view = Choice("surface", "view", {"surface": "Surface", "examples": "Examples"}, place="stage")
    downhill = Switch(False, "Downhill arrows", place="stage")

    presets = {
        "Figure 3.3: batch": {},
        "Figure 3.4: stochastic": {"mode": "stochastic", "learning_rate": 0.04},
        "Unstable": {"learning_rate": 0.105},
        "P3.3": {
            "points": [[-4, 2], [1, 2]],
            "targets": [-1, 1],
            "x0": [1, 1],
            "learning_rate": 0.05,
            **around(0.4, 0.3, 1.5),
        },
        "Bias as second weight (E3.1)": {
            "points": [[-1, 1], [0, 1], [1, 1]],
            "targets": [-1.5, 0.5, 2.5],
            "x0": [0, 0],
            "learning_rate": 0.1,
            **around(2, 0.5, 3),
        },
    }
    challenges = (
        Challenge("Find a rate that diverges.", lambda d, r: r["diverged"], {"learning_rate": 0.12}),
        Challenge(
            "Find a rate above the batch limit at which stochastic descent still gets below F = 0.001.",
            lambda d, r: d.mode == "stochastic" and d.learning_rate > (r["max_rate"] or np.inf) and r["f"] < 0.001,
            {"mode": "stochastic", "learning_rate": 0.12},
        ),
        Challenge("Change one target so that the stochastic path never settles. Then let the rate decay."),
    )

    def check(self) -> None:
        check_targets(self.points, self.targets)

    def adjust(self) -> dict[str, Adjust]:
        limit, stochastic = self.quadratic.eigen.max_stable_rate, Adjust(enabled=self.mode == "stochastic")
        reach = 1.5 * limit if limit else 0.15
        rate = Adjust(range=(0, reach), marks=((limit, "batch limit"),) if limit else ())
        return {"learning_rate": rate, "batch_size": stochastic, "order": stochastic}

    @derived
    def quadratic(self) -> Quadratic:
        return squared_error(self.points, self.targets)

    def descent(self, batches: Iterator[Array]) -> Steps[Update]:
        run = minibatch_descent(self.points, self.targets, self.x0, self.learning_rate, self.rate_decay, batches)
        return until(run, self.max_steps, tolerance=0)

    def batch_descent(self) -> Steps[Update]:
        return self.descent(repeat(np.arange(len(self.points))))

    def steps(self) -> Steps[Update]:
        if self.mode == "batch":
            return self.batch_descent()
        rng = stream(self.seed, "order") if self.order == "random" else None
        return self.descent(minibatches(len(self.points), self.batch_size, rng))

    @derived
    def batch_path(self) -> Array:
        return np.array([(*step.x, step.f) for step in self.batch_descent() if step])

    def results(self, at: Moment[Update]) -> dict[str, Any]:
        f = self.quadratic
        return {
            "x": at.step.x,
            "f": at.step.f,
            "gradient": at.step.g,
            "hessian": f.a,
            "d": f.d,
            "c": f.c,
            "eigenvalues": f.eigen.values,
            "minimum": f.centre,
            "max_rate": f.eigen.max_stable_rate,
            "diverged": at.status == "diverged",
        }

    def verdict(self, at: Moment[Update]) -> Verdict:
        f, limit = self.quadratic, self.quadratic.eigen.max_stable_rate or np.inf
        above = max(at.step.f - f.value(f.centre), 0)
        reason = f" The batch limit is $α = {num(limit, 3)}$."
        if at.status == "diverged":
            return Verdict(f"\\bold{{Diverged at step {at.k}.}}{reason}", "bad")
        said = f"After {count(at.k, 'update')}, $F = {num(at.step.f, 3)}$"
        if not at.k:
            return Verdict(f"At the start, $F = {num(at.step.f, 3)}$.")
        if at.status == "running":
            return Verdict(f"{said}.")
        if above < 1e-4:
            return Verdict(f"\\bold{{At the minimum.}} {said}.", "good")
        if self.mode == "batch" and self.learning_rate >= limit * (1 - 1e-9) and not self.rate_decay:
            return Verdict(f"\\bold{{It bounces between the walls and cannot settle.}}{reason}", "bad")
        return Verdict(f"\\bold{{Not settled.}} {said}, which is {num(above, 3)} above its minimum.", "warn")

    def draw(self, stage: Stage, at: Moment[Update]) -> None:
        stage.layout(f"contours {self.view}", "contours progress", widths=(1.35, 1), heights=(1.5, 1))
        f, traces = self.quadratic, [Trace(at.series("f"), "second")]
        plot = stage.plot("contours", "", ("$x₁$", -4, 2), ("$x₂$", -4, 2), equal=True)
        plot.contours(f)
        self.draw_bowl(plot)
        if self.mode == "stochastic":
            plot.line(self.batch_path[:, :2], "muted", 2, alpha=0.5, name="batch")
            traces.insert(0, Trace(self.batch_path[:, 2], "faint", "batch"))
            for q in at.step.rows:
                name = "no error on the example just used" if len(at.step.rows) == 1 else ""
                plot.boundary(self.points[q], -self.targets[q], series(q + 4), 1.6, dash="dash", name=name)
        path(plot, at.series("x"), at.k, tip=at.glide("x"))
        plot.background("place the start", place=lambda x: {"x0": x})
        plot.handle("start", self.x0, lambda x: {"x0": x}, "second", label="$𝐱₀$")
        if self.view == "surface":
            centre, reach = (plot.bottom + plot.top) / 2, (plot.right - plot.left) / 2
            x, y = ("$x₁$", plot.left, plot.right), ("$x₂$", centre - reach, centre + reach)
            top = span(f(grid(np.array(x[1:]), np.array(y[1:]))) / 4, least=(0, 0.01), pad=0)[1]
            box = stage.space("surface", "", x, y, ("$F$", 0, top), height=0.8, camera=(-68, 48))
            box.surface(f)
            path(box, box.inside(np.column_stack([at.series("x"), at.series("f")])), at.k, dots=False)
        else:
            self.draw_examples(stage, at.step)
        history(stage, at, "progress", "", traces, "$F$", log=True, least=(0.1, 10))

    def draw_bowl(self, plot: Plot) -> None:
        f, size = self.quadratic, plot.right - plot.left
        if self.downhill:
            spots = grid(np.linspace(plot.left, plot.right, 13)[1:-1], np.arange(plot.bottom, plot.top, size / 12)[1:])
            g = spots @ f.a + f.d
            plot.arrows(spots, spots - size / 22 * g / np.linalg.norm(g, axis=-1, keepdims=True), "muted")
        if f.kind == "weak minimum":
            plot.straight(f.centre, f.eigen.vectors[0], "ink", 2, name="all minima")
        for i, (value, z, color) in enumerate(zip(*f.eigen, ("green", "purple"), strict=True)):
            plot.arrow(f.centre, f.centre + size / 5 * z, color, 2, label=f"$λ{sub(i + 1)} = {num(value, 3)}$")
        plot.dots(f.centre, "ink", 17, shape="star")
        plot.pointer_to(f.centre, "ink", "minimum")

    def draw_examples(self, stage: Stage, step: Update) -> None:
        lo, hi = extent(1.3 * self.points, least=3)
        plot = stage.plot("examples", "Examples and their targets", ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        if self.mode == "stochastic":
            plot.dots(self.points[step.rows], "second", 24, shape="ring")
        plot.dots(self.points, [series(q + 4) for q in range(len(self.points))], 11)
        rows = np.column_stack([self.points, self.targets])
        edit_points(plot, "example", rows, lambda new: {"points": new[:, :2], "targets": new[:, 2]}, new=(0,), snap=0.1)
        for q, (p, t) in enumerate(zip(self.points, self.targets, strict=True)):

            def changed(value: float, q: int = q) -> Changes:
                return {"targets": replaced(self.targets, q, value)}

            plot.number(f"target {q + 1}", plot.offset(p, 0, 22), t, changed, series(q + 4), size=0.85)

    def working(self, at: Moment[Update]) -> list[str]:
        f, step, k = self.quadratic, at.step, at.k
        lines = [f"$𝐀 = 2𝐔ᵀ𝐔 = {mat(f.a)}$,  $𝐝 = {col(f.d)}$"]
        if k:
            before, u = at.previous.x, self.points[step.rows]
            total = (self.targets[step.rows] - u @ before) @ u
            used = "all examples" if self.mode == "batch" else "example " + ", ".join(map(str, step.rows + 1))
            lines += [
                f"# Update {k}, from {used}",
                f"$𝐱{sub(k)} = 𝐱{sub(k - 1)} + 2αΣ(t − a)𝐩$",
                f"$= {col(before)} + {num(2 * step.alpha)}{col(total, 3)} = {col(step.x)}$",
            ]
        else:
            lines += [f"$∇F = 𝐀𝐱₀ + 𝐝 = {col(step.g)}$"]
        limit = f.eigen.max_stable_rate
        return lines + ([f"Batch descent is stable for $α < {frac(2, 'λ_{max}')} = {num(limit)}$"] if limit else [])
