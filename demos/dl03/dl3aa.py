"""Adam algorithm.

Adam crosses a flat part of the error surface much faster than gradient descent, because it scales each weight's step.

Do: Slide either learning rate. Choose Quadratic to see both paths, and drag their start.
Book: sequel, p. 3-11
Topics: Adam, gradient descent, adaptive learning rate, moments, bias correction, XOR, softmax
Order: 2
"""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    STEP,
    Adjust,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    DisplayState,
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
    Trace,
    Verdict,
    _,
    answer,
    derived,
    extent,
    frac,
    history,
    norm,
    num,
    pairs,
    par,
    path,
    sentences,
    span,
    stream,
    tint,
    unit,
)
from nndgui.engine.arrays import DIVERGED
from nndgui.engine.deep.cross_entropy import CrossEntropy
from nndgui.engine.lockstep import held
from nndgui.engine.network import Network
from nndgui.engine.optimization.adaptive_rates import Adam, AdamPoint, adam_descent
from nndgui.engine.optimization.optimizers import Iterate, Point, steepest_descent, until
from nndgui.picture.diagrams.network import places, symbol_of

from ..families.given_start import POINTS, TARGETS, GivenStart, squared_error
from ..families.two_classes import draw_examples

XOR, CLASSES = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
BOWL = squared_error(POINTS, TARGETS)
RATES = {"xor": {"learning_rate": 0.1, "adam_rate": 0.01}, "quadratic": {"learning_rate": 0.01, "adam_rate": 0.1}}
VALLEY = {"problem": "quadratic", **RATES["quadratic"], STEP: 15}
RULES = ("gd", "adam")
NAMES = (_("gradient descent"), _("Adam"))
COLORS = ("purple", "green")
MOST_NEURONS = 50
GUESSING = np.log(2)
"""The error F of a network that gives both classes the same probability."""
FLAT = 0.1
"""An error within this share of the error of guessing is on the flat part of the surface."""
WEIGHT = DisplayState("weight", 0)
"""The index in x of the weight whose calculation is shown."""


class Step(NamedTuple):
    gd: Point
    adam: AdamPoint

    @property
    def points(self) -> tuple[Iterate, Iterate]:
        return self.gd, self.adam


def mark_flat_part(plot: Plot, errors: Array) -> None:
    """Shade the first steps, for as long as these errors stay near the error of guessing."""
    steps = int(np.cumprod(np.abs(errors / GUESSING - 1) < FLAT).sum())
    if steps > 1:
        low, high = (1 - FLAT) * GUESSING, (1 + FLAT) * GUESSING
        plot.boxes((0, low), (steps - 1, high), color="paint_yellow", alpha=0.2)
        plot.label((0, high), _("flat part: the gradient is small"), color="gold", size=1.15, gap=3, bold=True)


class AdamAlgorithm(GivenStart[Step]):
    learning_rate = Number(0.1, _("rate of gradient descent"), 1e-4, 1, log=True)
    adam_rate = Number(0.01, _("rate $α$ of Adam"), 1e-4, 1, log=True)
    beta1 = Number(0.9, _("memory $β₁$ of $m$"), 0, 0.999, limits=(0, 0.999999), help=_("m is the mean gradient."))
    beta2 = Number(
        0.999, _("memory $β₂$ of $v$"), 0, 0.99999, limits=(0, 0.999999), help=_("v is the mean squared gradient.")
    )
    hidden = GivenStart.hidden.but(group="More")
    epsilon = Number(1e-8, "$ε$", 1e-12, 1, log=True, group="More")
    x0 = Numbers([-1, -3], _("start $𝐱₀$"), -4, 2, shape=[2], symbol="x", group="More")
    max_steps = Integer(500, _("maximum steps"), 1, 5000, limits=(0, 10_000), group="More")
    seed = Seed(group="More")
    problem = Choice("xor", _("problem"), {"xor": _("XOR network"), "quadratic": _("Quadratic")}, place="stage")

    first = ("learning_rate", "adam_rate", "beta1")
    opens_at = 60
    needs = (Needs("hidden w1 b1 w2 b2 seed", "problem", "xor"), Needs("x0", "problem", "quadratic"))
    presets = {
        "XOR race": {},
        "Equal rates": {"learning_rate": 0.01},
        "Valley (Figure 3.2)": VALLEY,
        "No momentum": VALLEY | {"beta1": 0, STEP: 15},
    }
    challenges = (
        Challenge(
            _("Find a rate at which gradient descent also solves XOR with an error below 0.01."),
            lambda d, r: d.problem == "xor" and r["f_gd"] < 0.01,
            {"learning_rate": 0.6},
        ),
        Challenge(
            _("Keep the rate of Adam, and increase ε until Adam ends with the larger error."),
            lambda d, r: r["status"] != Status.RUNNING and d.epsilon > 1e-4 and r["f_adam"] > r["f_gd"],
            {"epsilon": 1},
        ),
    )

    def check(self) -> None:
        super().check()
        if self.neurons > MOST_NEURONS:
            message = _("{name}: there can be at most {most} hidden neurons")
            raise ValueError(message.format(name=next(iter(self.given_sizes)), most=MOST_NEURONS))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """XOR's rate is exactly the quadratic's limit, so each problem brings its own rates."""
        problem = changes.get("problem", self.problem)
        return changes if problem == self.problem else RATES.get(problem, {}) | changes

    def adjust(self) -> dict[str, Adjust]:
        xor = self.problem == "xor"
        return {
            **dict.fromkeys(("w1", "b1", "w2", "b2", "seed"), Adjust(visible=xor)),
            "hidden": Adjust(visible=xor, enabled=not self.given_sizes),
            "x0": Adjust(visible=not xor),
            "learning_rate": Adjust(marks=() if xor else ((0.1, _("limit")),)),
        }

    @derived
    def xor(self) -> CrossEntropy:
        return CrossEntropy(Network((2, self.neurons, 2), ("tansig", "softmax")), XOR, np.eye(2)[CLASSES])

    def initial(self) -> Array:
        rng, s = stream(self.seed, "weights"), self.neurons
        sizes = {"w1": (2 * s, 2), "b1": (s, 2), "w2": (2 * s, s), "b2": (2, s)}
        return self.start_with({name: rng.uniform(-1, 1, size) / inputs**0.5 for name, (size, inputs) in sizes.items()})

    def steps(self) -> Steps[Step]:
        objective, x = (self.xor, self.initial()) if self.problem == "xor" else (BOWL, self.x0)
        descent = steepest_descent(objective, x, self.learning_rate)
        # With ε = 0, a weight that has had no gradient yet stays where it is.
        adam = adam_descent(objective, x, self.adam_rate, Adam(self.beta1, self.beta2, self.epsilon or 1e-300))
        last = self.max_steps
        both = map(Step, held(until(descent, last, tolerance=0)), held(until(adam, last, tolerance=0)))
        for step in islice(both, last + 1):
            yield step
            if norm(step.gd.x) > DIVERGED and norm(step.adam.x) > DIVERGED:
                return Status.DIVERGED
        return Status.MAX_STEPS

    def correct(self, x: Array) -> int:
        return round(4 * float(self.xor.accuracy(x)))

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        found: dict[str, Any] = {"m": at.step.adam.adam.m, "v": at.step.adam.adam.v}
        for rule, point in zip(RULES, at.step.points, strict=True):
            correct = self.correct(point.x) if self.problem == "xor" else None
            found |= {f"f_{rule}": point.f, f"x_{rule}": point.x, f"correct_{rule}": correct}
        return found

    def verdict(self, at: Moment[Step]) -> Verdict:
        gd, adam = at.step
        failures = (
            _("\\bold{Gradient descent diverged,} because its rate is too large.") if norm(gd.x) > DIVERGED else "",
            _("\\bold{Adam diverged,} because its rate is too large.") if norm(adam.x) > DIVERGED else "",
        )
        if any(failures):
            return Verdict(sentences(*failures), "bad")
        if not at.k:
            return Verdict(_("Both start with the same weights, at the error $F = {f}$.").format(f=num(gd.f, 3)))
        if max(gd.f, adam.f) < 1e-9:
            hint = _("Step back to compare their paths.")
            return Verdict(_("\\bold{Both have reached the minimum.}"), "good", hint)
        if np.isclose(adam.f, gd.f, rtol=1e-6, atol=0):
            return Verdict(_("Both have the error $F = {f}$.").format(f=num(gd.f, 3)))
        if adam.f < gd.f:
            said = _("\\bold{{Adam is ahead:}} at step {k} its error is {adam}, and that of gradient descent is {gd}.")
        else:
            said = _("\\bold{{Gradient descent is ahead:}} at step {k} its error is {gd}, and that of Adam is {adam}.")
        return Verdict(said.format(k=at.k, adam=num(adam.f, 3), gd=num(gd.f, 3)))

    @property
    def symbols(self) -> list[str]:
        sizes = self.xor.network.sizes
        return [symbol_of(place, sizes) for place in places(sizes)] if self.problem == "xor" else ["x₁", "x₂"]

    def chosen(self, at: Moment[Step]) -> int:
        return int(WEIGHT.of(at.display)) % len(at.step.gd.x)

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        progress = Figure("progress", _("Error at each step"), self.draw_progress)
        changes = Figure("changes", _("Change of each weight"), self.draw_changes)
        memory = Figure("weight", _("What Adam remembers"), self.draw_memory)
        if self.problem == "xor":
            maps = Figure("maps", _("Both classifiers"), self.draw_maps)
            stage.show(progress, changes, more=[maps, memory], share=0.55)
        else:
            stage.show(Figure("contours", _("Both paths"), self.draw_paths), progress, more=[changes, memory])

    def draw_progress(self, stage: Stage, at: Moment[Step]) -> None:
        errors = [at.series(f"{rule}.f") for rule in RULES]
        traces = [Trace(values, color=color) for values, color in zip(errors, COLORS, strict=True)]
        start = errors[0][0]
        if self.problem == "xor":
            title = _("Gradient descent is slow on the flat part")
            top = min(span(*errors, least=(0, 0.8))[1], 4 * max(start, 1))
            plot = history(stage, at, "progress", title, traces, label=_("error $F$"), limits=(-0.03 * top, top))
            plot.hline(GUESSING, label=_("error of guessing"))
            mark_flat_part(plot, errors[0])
        else:
            limits = (1e-10, max(100, 2 * start))
            plot = history(stage, at, "progress", _("The error $F$ at each step"), traces, log=True, limits=limits)
        for values, name, color in zip(errors, NAMES, COLORS, strict=True):
            plot.curve(np.arange(at.k + 1), values[: at.k + 1], color=color, width=4)
            plot.dots((at.k, values[at.k]), color=color, size=13)
            plot.label((at.k, values[at.k]), name, color=color, size=1.25, side="above right", gap=12, bold=True)

    def draw_memory(self, stage: Stage, at: Moment[Step]) -> None:
        i = self.chosen(at)
        g, m, v = stage.keep((at.run, at.count, i), lambda: self.memory_of(i, at.steps))
        traces = [
            Trace(g, color="muted", name="$g$"),
            Trace(m, color="teal", name="$\\hat{m}$"),
            Trace(v**0.5, color="gold", name="$\\sqrt{\\hat{v}}$"),
        ]
        title = _("The gradient of ${weight}$ and Adam's two averages").format(weight=self.symbols[i])
        history(stage, at, "weight", title, traces)

    def memory_of(self, i: int, steps: list[Step]) -> tuple[Array, Array, Array]:
        """The g, m̂ and v̂ of one weight in the update that led to each step."""
        g, m, v = np.array([(g[i], adam.m[i], adam.v[i]) for _, (_, _, g, adam) in steps]).T
        k = np.maximum(np.arange(len(steps)), 1)
        return np.append(np.nan, g[:-1]), m / (1 - self.beta1**k), v / (1 - self.beta2**k)

    def draw_maps(self, stage: Stage, at: Moment[Step]) -> None:
        rows = ["gd adam"] if stage.is_wide(1.1) else ["gd", "adam"]
        stage.layout(*rows)
        titles = (_("Gradient descent: {right} of 4 correct"), _("Adam: {right} of 4 correct"))
        for rule, title, color, point in zip(RULES, titles, COLORS, at.step.points, strict=True):
            self.draw_map(stage, rule, tint(color, title.format(right=self.correct(point.x))), point.x)

    def draw_map(self, stage: Stage, name: str, title: str, x: Array) -> None:
        def chance(p: Array) -> Array:
            return self.xor.network.output(x, p.reshape(-1, 2))[:, 1].reshape(p.shape[:-1])

        ticks = {0.0: "0", 1.0: "1"}
        axes = Axis("$p₁$", -0.4, 1.4, ticks=ticks), Axis("$p₂$", -0.4, 1.4, ticks=ticks)
        plot = stage.plot(name, title, *axes, square=True, link="maps")
        plot.field(chance, limits=(0, 1), cells=36, key=x.tobytes())
        plot.contours(chance, levels=[0.5], color="ink", width=2, fill="", cells=36, key=x.tobytes())
        draw_examples(plot, XOR, CLASSES, (0, 1), size=17)

    def draw_paths(self, stage: Stage, at: Moment[Step]) -> None:
        title = _("Adam starts with an equal step in each weight")
        plot = stage.plot("contours", title, ("$x₁$", -4, 2), ("$x₂$", -4, 2), equal=True)
        plot.contours(BOWL)
        plot.dots(BOWL.centre, color="ink", size=17, shape="star")
        for rule, name, color in zip(RULES, NAMES, COLORS, strict=True):
            path(plot, at.series(f"{rule}.x"), at.k, color=color, tip=at.glide(f"{rule}.x"), name=name, dots=False)
        x, _f, g, adam = at.step.adam
        if norm(g) > 1e-6:
            plot.arrow(x, x - 0.9 * unit(g), color="ink", label="$−𝐠$")
            if not at.asking:
                plot.arrow(x, x - 0.9 * unit(adam.after(g).direction), color=COLORS[1], label=_("next step"))
        plot.background("place the start", place=lambda x: {"x0": x})
        plot.handle("start", self.x0, lambda x: {"x0": x}, color="ink", label="$𝐱₀$")
        plot.prompt(self.x0, _("Drag the start"))

    def draw_changes(self, stage: Stage, at: Moment[Step]) -> None:
        changes = np.array([new.x - old.x for new, old in zip(at.step.points, at.previous.points, strict=True)])
        size, s, i = changes.shape[1], self.neurons, self.chosen(at)
        if self.problem == "xor":
            ticks = {s - 0.5: "$𝐖¹$", 2.5 * s - 0.5: "$𝐛¹$", 4 * s - 0.5: "$𝐖²$", 5 * s + 0.5: "$𝐛²$"}
        else:
            ticks = {0: "$x₁$", 1: "$x₂$"}
        top = extent(changes, least=1e-12 if changes.any() else 1)[1]
        title = _("A small gradient does not make Adam's steps small")
        across = Axis(_("weights"), -0.7, size - 0.3, ticks=ticks)
        plot = stage.plot("changes", title, across, (_("size of this step, $|Δx|$"), 0, top))
        if not at.k:
            plot.note(_("No weight has changed yet."))
        index = np.arange(size)
        plot.boxes((i - 0.5, plot.bottom), (i + 0.5, plot.top), color="faint", alpha=0.2, name=_("in the calculation"))
        for side, values, color, name in zip((-0.21, 0.21), changes, COLORS, NAMES, strict=True):
            plot.bars(index + side, np.abs(values), color=color, width=0.42, name=name)
        corners = pairs(index - 0.5, plot.bottom), pairs(index + 0.5, plot.top)
        plot.grip_areas("bar", *corners, click=lambda j, _point: {WEIGHT: j}, labels=self.symbols)

    def working(self, at: Moment[Step]) -> list[str]:
        i = self.chosen(at)
        mean, square = "m = β₁m + (1 − β₁)g", "v = β₂v + (1 − β₂)g²"
        corrections = "$\\hat{m} = m/(1 − β₁^k)$,  $\\hat{v} = v/(1 − β₂^k)$"
        change = "Δx = −α" + frac("\\hat{m}", "\\sqrt{\\hat{v}} + ε")
        if not at.k:
            return [
                "# " + _("Adam starts with $m = v = 0$"),
                f"${mean}$",
                f"${square}$",
                corrections,
                Featured(f"${change}$"),
            ]
        old, adam = at.previous, at.step.adam.adam
        adams = -self.adam_rate * adam.direction[i]
        plain = -self.learning_rate * old.gd.g[i]
        product = f"−{num(self.learning_rate)}·{par(old.gd.g[i], 3)}"
        return [
            "# " + _("Adam changes ${weight}$").format(weight=self.symbols[i]),
            _("Before: $m = {m}$, $v = {v}$").format(m=num(old.adam.adam.m[i], 3), v=num(old.adam.adam.v[i], 3)),
            f"$k = {at.k}$,  $g = {num(old.adam.g[i], 3)}$",
            f"${mean} = {answer(num(adam.m[i], 3))}$",
            f"${square} = {answer(num(adam.v[i], 3))}$",
            corrections,
            Featured(f"${tint(COLORS[1], change)} = {answer(num(adams, 3))}$"),
            "# " + _("Gradient descent changes ${weight}$").format(weight=self.symbols[i]),
            Featured(f"${tint(COLORS[0], 'Δx')} = {product} = {answer(num(plain, 3))}$"),
        ]
