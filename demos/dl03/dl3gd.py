"""Gradient descent, batch and stochastic.

Batch descent uses all examples in each step and moves smoothly. Stochastic descent uses only one, and its path zigzags.

Do: Drag the start, and slide the rate past its limit. Under Examples, drag a point.
Book: sequel, p. 3-8
Topics: stochastic gradient descent, SGD, minibatch, learning rate, decay, stability
Order: 1
"""

from collections.abc import Generator, Iterator
from enum import StrEnum
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    VIEW,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Seed,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    answer,
    col,
    derived,
    edit_points,
    extent,
    frac,
    history,
    mat,
    ngettext,
    norm,
    num,
    path,
    sentences,
    span,
    stream,
    sub,
)
from nndgui.engine.algebra.quadratic import Quadratic
from nndgui.engine.arrays import arrival, replaced
from nndgui.engine.deep.minibatch import Update, minibatch_descent, minibatches
from nndgui.engine.lockstep import held
from nndgui.engine.optimization.optimizers import until
from nndgui.picture.axes import nice
from nndgui.picture.contours import grid
from nndgui.picture.sketch import Side

from ..families.given_start import POINTS, TARGETS, squared_error
from ..families.two_classes import check_targets

AT_MINIMUM = 1e-4
"""An F that is less than this above its minimum counts as being there."""
LABELED_STEP = 14
"""A path has its name here, where it is still far from the minimum."""
MODES = {"batch": _("batch"), "stochastic": _("stochastic")}
COLORS = {"batch": "green", "stochastic": "second"}


class Step(NamedTuple):
    """The update of the chosen mode, and for comparison that of the other one."""

    chosen: Update
    other: Update


class GradientDescent(Demo[Step]):
    learning_rate = Number(0.01, _("learning rate $α$"), 0, 0.15)
    mode = Choice(
        "batch",
        _("calculate"),
        MODES,
        help=_("The other kind is drawn too, at a rate that gives equal steps on average."),
    )
    batch_size = Integer(1, _("examples per step"), 1, 20, limits=(1, 1000))
    order = Choice("cyclic", _("order of examples"), {"random": _("random"), "cyclic": _("cyclic")})
    rate_decay = Number(0, _("decay of the rate"), 0, 0.2, help=_("The rate at step k is α/(1 + decay·k)."))
    x0 = Numbers([-1, -3], _("start $𝐱₀$"), -4, 2, shape=[2], symbol="x", group="More")
    points = Numbers(POINTS, _("examples"), -4, 4, shape=[(1, 20), 2], symbol="p", beside=["targets"], group="More")
    targets = Numbers(TARGETS, _("targets $t$"), -3, 3, shape=[(1, 20)], place="none")
    max_steps = Integer(200, _("maximum steps"), 1, 2000, limits=(0, 10_000), group="More")
    seed = Seed(group="More")
    view = Choice("surface", _("view"), {"surface": _("Surface"), "examples": _("Examples")}, place="stage")
    downhill = Switch(False, _("Downhill arrows"), place="stage")

    first = ("learning_rate", "mode", "rate_decay")
    opens_at = 45
    needs = (Needs("batch_size order seed", "mode", "stochastic"), Needs("seed", "order", "random", implied=True))
    presets = {
        "Figure 3.3: batch": {STEP: END},
        "Figure 3.4: stochastic": {"mode": "stochastic", "order": "random", "learning_rate": 0.04, STEP: END},
        "Unstable": {"learning_rate": 0.105, STEP: 6, VIEW: {"contours": (-5, 3, -5, 3)}},
        "P3.3": {"points": [[-4, 2], [1, 2]], "targets": [-1, 1], "x0": [1, 1], "learning_rate": 0.05, STEP: 1},
        "Bias as second weight (E3.1)": {
            "points": [[-1, 1], [0, 1], [1, 1]],
            "targets": [-1.5, 0.5, 2.5],
            "x0": [0, 0],
            "learning_rate": 0.1,
            STEP: 3,
        },
    }
    challenges = (
        Challenge(
            _("Find a learning rate at which descent diverges."), lambda d, r: r["diverged"], {"learning_rate": 0.12}
        ),
        Challenge(
            _("Find a rate above the batch limit at which stochastic descent still gets below F = 0.001."),
            lambda d, r: d.mode == "stochastic" and d.learning_rate > (r["max_rate"] or np.inf) and r["f"] < 0.001,
            {"mode": "stochastic", "learning_rate": 0.12},
        ),
        Challenge(_("Change a target so that the stochastic path never stops.")),
    )

    def check(self) -> None:
        check_targets(self.points, self.targets)

    def adjust(self) -> dict[str, Adjust]:
        limit = self.quadratic.eigen.max_stable_rate
        reach = 1.5 * limit if limit else 0.15
        rate = Adjust(range=(0, reach), marks=((limit, _("batch limit")),) if limit else ())
        return {"learning_rate": rate}

    @derived
    def quadratic(self) -> Quadratic:
        return squared_error(self.points, self.targets)

    @property
    def rates(self) -> dict[str, float]:
        """The chosen mode has the rate α. The other one has the rate that makes its steps as long on average."""
        examples = len(self.points)
        if self.mode == "batch":
            return {"batch": self.learning_rate, "stochastic": self.learning_rate * examples}
        share = min(self.batch_size, examples) / examples
        return {"batch": self.learning_rate * share, "stochastic": self.learning_rate}

    def descent(self, mode: str, batches: Iterator[Array]) -> Generator[Update, None, StrEnum]:
        run = minibatch_descent(self.points, self.targets, self.x0, self.rates[mode], self.rate_decay, batches)
        return until(run, self.max_steps, tolerance=0)

    def minibatches(self) -> Iterator[Array]:
        """The examples of each stochastic step. Beside batch descent, they come singly in a fixed random order."""
        if self.mode == "batch":
            return minibatches(len(self.points), 1, stream(0, "order"))
        rng = stream(self.seed, "order") if self.order == "random" else None
        return minibatches(len(self.points), self.batch_size, rng)

    def steps(self) -> Steps[Step]:
        batch = self.descent("batch", repeat(np.arange(len(self.points))))
        stochastic = self.descent("stochastic", self.minibatches())
        chosen, other = (batch, held(stochastic)) if self.mode == "batch" else (stochastic, held(batch))
        while True:
            try:
                yield Step(next(chosen), next(other))
            except StopIteration as end:
                return end.value

    @property
    def fields(self) -> dict[str, str]:
        """For each mode, the field of a step that holds its update."""
        return {mode: "chosen" if mode == self.mode else "other" for mode in MODES}

    @property
    def drawn_fields(self) -> dict[str, str]:
        """The stochastic rival is left out at a rate that can be unstable, since its path would cover the picture."""
        largest = (self.points**2).sum(axis=1).max()
        if self.mode == "batch" and self.rates["stochastic"] * largest >= 1:
            return {"batch": "chosen"}
        return self.fields

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        f = self.quadratic
        return {
            "x": at.step.chosen.x,
            "f": at.step.chosen.f,
            "gradient": at.step.chosen.g,
            "hessian": f.a,
            "d": f.d,
            "c": f.c,
            "eigenvalues": f.eigen.values,
            "minimum": f.centre,
            "max_rate": f.eigen.max_stable_rate,
            "diverged": at.status == Status.DIVERGED,
        }

    def verdict(self, at: Moment[Step]) -> Verdict:
        bowl = self.quadratic
        limit = bowl.eigen.max_stable_rate or np.inf
        reason = _("Batch descent is stable only for $α < {limit}$.").format(limit=num(limit, 3))
        if at.status == Status.DIVERGED:
            return Verdict(sentences(_("\\bold{{The weights diverged at step {k}.}}").format(k=at.k), reason), "bad")
        if not at.k:
            return Verdict(_("Both paths start at the error $F = {f}$.").format(f=num(at.step.chosen.f, 3)))
        is_unstable = self.mode == "batch" and self.learning_rate >= limit * (1 - 1e-9) and not self.rate_decay
        if is_unstable and not at.asking:
            return Verdict(
                sentences(_("\\bold{The batch path jumps back and forth across the valley.}"), reason), "bad"
            )
        there = at.series("chosen.f")[: at.k + 1] - bowl.value(bowl.centre) < AT_MINIMUM
        if there[-1]:
            said = {
                "batch": _("\\bold{{Batch descent reached the minimum at step {k}.}} Now $F = {f}$."),
                "stochastic": _("\\bold{{Stochastic descent reached the minimum at step {k}.}} Now $F = {f}$."),
            }[self.mode]
            return Verdict(said.format(k=arrival(there), f=num(at.step.chosen.f, 3)), "good")
        errors = {mode: num(getattr(at.step, field).f, 3) for mode, field in self.fields.items()}
        said = _("At step {k} the error is {batch} with batch descent and {stochastic} with stochastic descent.")
        if len(self.drawn_fields) == 1:
            said = _("At step {k} the error is {batch}. Stochastic steps of this length can be unstable.")
        if at.status == Status.RUNNING:
            return Verdict(said.format(k=at.k, **errors))
        return Verdict(sentences(_("It has not reached the minimum."), said.format(k=at.k, **errors)), "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        surface = Figure("surface", _("Error surface"), self.draw_surface, weight=1.3)
        examples = Figure("examples", _("Examples"), self.draw_examples, weight=1.3)
        helper, hidden = (surface, examples) if self.view == "surface" else (examples, surface)
        contours = Figure("contours", _("Both paths"), self.draw_contours)
        stage.show(
            contours, Figure("progress", _("Error at each step"), self.draw_progress), helper, more=[hidden], share=0.62
        )

    @derived
    def axes(self) -> tuple[Axis, Axis]:
        """A square around the start and the minimum, in round numbers."""
        minimum = self.quadratic.centre
        distance = norm(self.x0 - minimum) or 1.0
        unit = nice(distance / 8)
        reach = unit * np.ceil(0.7 * distance / unit)
        x1, x2 = unit * np.round((self.x0 + minimum) / 2 / unit)
        return Axis("$x₁$", x1 - reach, x1 + reach), Axis("$x₂$", x2 - reach, x2 + reach)

    def draw_contours(self, stage: Stage, at: Moment[Step]) -> None:
        title = _("Only a batch step leaves its contour at a right angle")
        plot = stage.plot("contours", title, *self.axes, equal=True)
        plot.contours(self.quadratic)
        self.draw_bowl(plot)
        if self.mode == "stochastic" and len(at.step.chosen.rows) == 1:
            (q,) = at.step.chosen.rows
            name = _("no error on the example of this step")
            plot.boundary(
                self.points[q], -self.targets[q], color=COLORS["stochastic"], width=1.3, dash="dash", name=name
            )
        for mode, field in self.drawn_fields.items():
            points = at.series(f"{field}.x")
            path(plot, points, at.k, color=COLORS[mode], tip=at.glide(f"{field}.x"))
            if at.k:
                side: Side = "left" if mode == "batch" else "right"
                text = f"{MODES[mode]}, $α = {num(self.rates[mode], 3)}$"
                plot.label(
                    points[min(at.k, LABELED_STEP)], text, color=COLORS[mode], size=1.25, side=side, gap=14, bold=True
                )
        plot.background("place the start", place=lambda x: {"x0": x})
        plot.handle("start", self.x0, lambda x: {"x0": x}, color="ink", label="$𝐱₀$")
        plot.prompt(self.x0, _("Drag the start"))

    def draw_bowl(self, plot: Plot) -> None:
        bowl = self.quadratic
        if self.downhill:
            gap = (plot.right - plot.left) / 12
            spots = grid(np.arange(plot.left, plot.right, gap)[1:], np.arange(plot.bottom, plot.top, gap)[1:])
            g = spots @ bowl.a + bowl.d
            plot.arrows(spots, spots - gap / 2 * g / np.linalg.norm(g, axis=-1, keepdims=True), color="muted")
        if bowl.kind == "weak minimum":
            plot.straight(bowl.centre, bowl.eigen.vectors[0], name=_("all minima"))
        plot.dots(bowl.centre, color="ink", size=19, shape="star")
        plot.label(bowl.centre, _("minimum"), size=1.05, gap=12)
        plot.pointer_to(bowl.centre, color="ink", label=_("minimum"))

    def draw_progress(self, stage: Stage, at: Moment[Step]) -> None:
        traces = [Trace(at.series(f"{field}.f"), color=COLORS[mode]) for mode, field in self.drawn_fields.items()]
        history(stage, at, "progress", _("The error $F$ over all examples"), traces, log=True, least=(0.1, 10))

    def draw_surface(self, stage: Stage, at: Moment[Step]) -> None:
        x, y = self.axes
        corners = self.quadratic(grid(np.array(x.limits), np.array(y.limits)))
        top = span(corners, least=(0, 0.01), pad=0)[1]
        box = stage.space("surface", _("The error surface is a valley"), x, y, ("$F$", 0, top), camera=(-68, 48))
        box.surface(self.quadratic, cells=16)
        for mode, field in self.drawn_fields.items():
            points = np.column_stack([at.series(f"{field}.x"), at.series(f"{field}.f")])
            path(box, box.inside(points), at.k, color=COLORS[mode], dots=False)

    def draw_examples(self, stage: Stage, at: Moment[Step]) -> None:
        lo, hi = extent(1.3 * self.points, least=3)
        title = _("The examples and their targets")
        plot = stage.plot("examples", title, ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        used = getattr(at.step, self.fields["stochastic"]).rows
        name = _("used in this step")
        if at.asking:
            used, name = next(islice(self.minibatches(), at.k, None)), _("used next")
        plot.dots(self.points[used], color=COLORS["stochastic"], size=24, shape="ring", name=name)
        plot.dots(self.points, color="ink", size=11)

        def changed(rows: Array) -> Changes:
            return {"points": rows[:, :2], "targets": rows[:, 2]}

        edit_points(plot, "example", np.column_stack([self.points, self.targets]), changed, new=(0,), snap=0.1)
        for q, (p, t) in enumerate(zip(self.points, self.targets, strict=True)):

            def retargeted(value: float, q: int = q) -> Changes:
                return {"targets": replaced(self.targets, q, value)}

            plot.number(f"target {q + 1}", plot.offset(p, 0, 22), t, retargeted, color="ink", size=0.85)

    def working(self, at: Moment[Step]) -> list[str]:
        step, k = at.step.chosen, at.k
        new, old = (f"𝐱{sub(k)}", f"𝐱{sub(k - 1)}") if k else ("𝐱_{k+1}", "𝐱_k")
        rule = Featured(f"${new} = {old} + 2α\\sum_q (t_q − a_q)𝐩_q$")
        if k:
            before, u = at.previous.chosen.x, self.points[step.rows]
            total = (self.targets[step.rows] - u @ before) @ u
            heading = ngettext("Step {k} uses example {numbers}", "Step {k} uses examples {numbers}", len(u))
            if self.mode == "batch":
                heading = _("Step {k} uses all examples")
            numbers = f"{col(before)} + {num(2 * step.alpha)}{answer(col(total, 3))}"
            lines = [
                "# " + heading.format(k=k, numbers=", ".join(map(str, step.rows + 1))),
                rule,
                Featured(f"$= {numbers} = {answer(col(step.x))}$"),
            ]
        else:
            lines = [rule, f"$𝐱₀ = {col(step.x)}$"]
        bowl = self.quadratic
        if limit := bowl.eigen.max_stable_rate:
            lines.append("# " + _("The limit for batch descent"))
            lines.append(f"$𝐀 = ∇²F = {mat(bowl.a)}$")
            lines.append(f"$α < {frac(2, 'λ_{max}')} = {frac(2, num(bowl.eigen.values.max()))} = {num(limit)}$")
        return lines
