"""Adam algorithm.

Adam gives each weight its own step size, and so crosses flat regions much faster than gradient descent.

Do: Slide either rate. Click a pair of bars to follow that weight's gradient and Adam's two averages of it. On the
quadratic, drag the start.
Book: sequel, p. 3-11
Topics: Adam, gradient descent, adaptive learning rate, moments, bias correction, XOR, softmax
Order: 2
"""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.adaptive import Adam, AdamPoint, adam_descent
from nndgui.engine.arrays import DIVERGED, Array, norm, stream
from nndgui.engine.classifier import CrossEntropy
from nndgui.engine.lockstep import held
from nndgui.engine.network import Network
from nndgui.engine.optimizers import Iterate, Point, steepest_descent, until
from nndgui.model.demo import STEP, Adjust, Challenge, Changes, Steps, Verdict, derived
from nndgui.model.notation import frac, num, par, tint
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent
from nndgui.picture.history import Trace, history, path
from nndgui.picture.network import places, symbol_of
from nndgui.picture.sketch import pairs

from ..dl02._examples import draw_examples
from ._training import POINTS, TARGETS, GivenStart, squared_error

XOR, CLASSES = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
BOWL = squared_error(POINTS, TARGETS)
RATES = {"xor": {"learning_rate": 0.1, "adam_rate": 0.01}, "quadratic": {"learning_rate": 0.01, "adam_rate": 0.1}}
VALLEY = {"problem": "quadratic", **RATES["quadratic"], STEP: 50}
RULES, NAMES, COLORS = ("gd", "adam"), ("Gradient descent", "Adam"), ("purple", "green")


class Step(NamedTuple):
    gd: Point
    adam: AdamPoint

    @property
    def points(self) -> tuple[Iterate, Iterate]:
        return self.gd, self.adam


class AdamAlgorithm(GivenStart[Step]):
    learning_rate = Number(0.1, "descent's rate", 1e-4, 1, log=True)
    adam_rate = Number(0.01, "Adam's rate α", 1e-4, 1, log=True)
    beta1 = Number(0.9, "memory of the mean β₁", 0, 0.999, limits=(0, 0.999999))
    beta2 = Number(0.999, "memory of the square β₂", 0, 0.99999, limits=(0, 0.999999))
    epsilon = Number(1e-8, "ε", 1e-12, 1, log=True, group="More")
    x0 = Numbers([-1, -3], "start x₀", -4, 2, shape=[2], symbol="x", group="More")
    max_steps = Integer(500, "most steps", 1, 5000, limits=(0, 10_000), group="More")
    seed = Seed(group="More")
    problem = Choice("xor", "problem", {"xor": "XOR network", "quadratic": "Quadratic"}, place="stage")

    first = ("learning_rate", "adam_rate", "beta1", "beta2", "hidden")
    presets = {
        "XOR race": {},
        "Equal rates": {"learning_rate": 0.01},
        "Valley (Figure 3.2)": VALLEY,
        "No momentum": VALLEY | {"beta1": 0, STEP: 60},
    }
    challenges = (
        Challenge(
            "Find a rate at which gradient descent also gets XOR below F = 0.01.",
            lambda d, r: d.problem == "xor" and r["f_gd"] < 0.01,
            {"learning_rate": 0.6},
        ),
        Challenge(
            "Leave Adam's rate alone, and slow it down with ε until it loses.",
            lambda d, r: r["status"] != "running" and d.epsilon > 1e-4 and r["f_adam"] > r["f_gd"],
            {"epsilon": 1},
        ),
    )

    def check(self) -> None:
        super().check()
        if self.neurons > 50:
            raise ValueError(f"{next(iter(self.given_sizes))}: there can be at most 50 hidden neurons")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """XOR's rate is exactly the quadratic's limit, so each problem brings its own rates."""
        problem = changes.get("problem", self.problem)
        return changes if problem == self.problem else RATES.get(problem, {}) | changes

    def adjust(self) -> dict[str, Adjust]:
        xor = self.problem == "xor"
        return dict.fromkeys(("w1", "b1", "w2", "b2", "seed"), Adjust(visible=xor)) | {
            "hidden": Adjust(visible=xor, enabled=not self.given_sizes),
            "x0": Adjust(visible=not xor),
            "learning_rate": Adjust(marks=() if xor else ((0.1, "limit"),)),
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
                return "diverged"
        return "max_steps"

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
        if lost := [name for name, point in zip(NAMES, at.step.points, strict=True) if norm(point.x) > DIVERGED]:
            return Verdict(f"\\bold{{{' and '.join(lost)} diverged:}} the rate is too large.", "bad")
        if not at.k:
            return Verdict(f"Both start at $F = {num(gd.f, 3)}$.")
        said = f"$F = {num(adam.f, 3)}$ with Adam and ${num(gd.f, 3)}$ with gradient descent."
        if max(gd.f, adam.f) < 1e-9:
            return Verdict(
                "\\bold{Both have reached the minimum.} Step back to see how differently they got there.", "good"
            )
        return Verdict(
            f"\\bold{{{NAMES[int(adam.f < gd.f)]} leads:}} {said}", "plain" if at.status == "running" else "good"
        )

    @property
    def symbols(self) -> list[str]:
        sizes = self.xor.network.sizes
        return [symbol_of(place, sizes) for place in places(sizes)] if self.problem == "xor" else ["x₁", "x₂"]

    def chosen(self, at: Moment[Step]) -> int:
        return int(at.display.get("weight", 0)) % len(at.step.gd.x)

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        traces = [Trace(at.series(f"{rule}.f"), color) for rule, color in zip(RULES, COLORS, strict=True)]
        if self.problem == "xor":
            stage.layout("gd adam progress", "changes changes weight", heights=(1.1, 1))
            for rule, name, color, point in zip(RULES, NAMES, COLORS, at.step.points, strict=True):
                self.draw_map(stage, rule, tint(color, name), point.x)
            history(stage, at, "progress", "Error $F$", traces, log=True, least=(0.01, 1)).hline(
                np.log(2), label="ln 2: guessing"
            )
        else:
            stage.layout("contours progress", "contours changes", "contours weight", widths=(1.25, 1))
            self.draw_paths(stage.plot("contours", "", ("$x₁$", -4, 2), ("$x₂$", -4, 2), equal=True), at)
            history(
                stage, at, "progress", "", traces, "$F$", log=True, limits=(1e-10, max(100, 2 * traces[0].values[0]))
            )
        self.draw_changes(stage, at)

        i = self.chosen(at)
        g, m, v = stage.keep((at.run, at.count, i), lambda: self.memory_of(i, at.steps))
        traces = [
            Trace(g, "faint", "$g$"),
            Trace(m, "green", "$\\hat{m}$"),
            Trace(v**0.5, "gold", "$\\sqrt{\\hat{v}}$"),
        ]
        history(stage, at, "weight", f"${self.symbols[i]}$", traces)

    def memory_of(self, i: int, steps: list[Step]) -> tuple[Array, Array, Array]:
        """The g, m̂ and v̂ of one weight in the update that led to each step."""
        g, m, v = np.array([(g[i], adam.m[i], adam.v[i]) for _, (_, _, g, adam) in steps]).T
        k = np.maximum(np.arange(len(steps)), 1)
        return np.append(np.nan, g[:-1]), m / (1 - self.beta1**k), v / (1 - self.beta2**k)

    def draw_map(self, stage: Stage, name: str, title: str, x: Array) -> None:
        def chance(p: Array) -> Array:
            return self.xor.network.output(x, p.reshape(-1, 2))[:, 1].reshape(p.shape[:-1])

        right = self.correct(x)
        plot = stage.plot(
            name, f"{title}: {right}/4 right", ("$p₁$", -0.4, 1.4), ("$p₂$", -0.4, 1.4), square=True, link="maps"
        )
        plot.field(chance, limits=(0, 1), cells=44, key=x.tobytes())
        plot.contours(chance, [0.5], "ink", 2, fill="", cells=44, key=x.tobytes())
        draw_examples(plot, XOR, CLASSES, (0, 1), 14)

    def draw_paths(self, plot: Plot, at: Moment[Step]) -> None:
        plot.contours(BOWL)
        plot.dots(BOWL.centre, "ink", 17, shape="star")
        for rule, name, color in zip(RULES, NAMES, COLORS, strict=True):
            path(plot, at.series(f"{rule}.x"), at.k, color, tip=at.glide(f"{rule}.x"), name=name, dots=False)
        x, _, g, adam = at.step.adam
        for way, color, label in ((g, "ink", "$−𝐠$"), (adam.after(g).direction, COLORS[1], "Adam's step")):
            if norm(g) > 1e-6 and norm(way):
                plot.arrow(x, x - 0.9 * way / norm(way), color, label=label)
        plot.background("place the start", place=lambda x: {"x0": x})
        plot.handle("start", self.x0, lambda x: {"x0": x}, "ink", label="$𝐱₀$")

    def draw_changes(self, stage: Stage, at: Moment[Step]) -> None:
        changes = np.array([new.x - old.x for new, old in zip(at.step.points, at.previous.points, strict=True)])
        size, s, i = changes.shape[1], self.neurons, self.chosen(at)
        ticks = {s - 0.5: "$𝐖¹$", 2.5 * s - 0.5: "$𝐛¹$", 4 * s - 0.5: "$𝐖²$", 5 * s + 0.5: "$𝐛²$"}
        x = Axis("", -0.7, size - 0.3, ticks=ticks if size > 2 else {0: "$x₁$", 1: "$x₂$"})
        lo, hi = extent(changes, least=1e-12 if changes.any() else 1)
        plot = stage.plot("changes", "Each weight's last change", x, ("", lo, hi))
        if not at.k:
            plot.note("No update yet.")
        index = np.arange(size)
        plot.boxes((i - 0.5, lo), (i + 0.5, hi), "paint_yellow", 0.22)
        for side, values, color, name in zip((-0.21, 0.21), changes, COLORS, ("descent", "Adam"), strict=True):
            plot.bars(index + side, values, color, 0.42, name=name)
        corners = pairs(index - 0.5, plot.bottom), pairs(index + 0.5, plot.top)
        plot.grip_areas("bar", *corners, click=lambda j, _: {"@weight": j}, labels=self.symbols)

    def working(self, at: Moment[Step]) -> list[str]:
        i, old = self.chosen(at), at.previous if at.k else at.step
        g, before = old.adam.g[i], old.adam.adam
        adam, b1, b2 = before.after(old.adam.g), self.beta1, self.beta2
        ratio = frac(num(adam.m_hat[i], 3), f"{num(adam.v_hat[i] ** 0.5, 3)} + ε")
        adams, plain = -self.adam_rate * adam.direction[i], -self.learning_rate * old.gd.g[i]
        return [
            f"# Update {adam.k} of ${self.symbols[i]}$",
            f"$m = {num(b1)}·{par(before.m[i], 3)} + {num(1 - b1)}·{par(g, 3)} = {num(adam.m[i], 3)}$",
            f"$v = {num(b2, 5)}·{par(before.v[i], 3)} + {num(1 - b2)}·{par(g * g, 3)} = {num(adam.v[i], 3)}$",
            "$\\hat{m} = m/(1 − β₁^k)$,  $\\hat{v} = v/(1 − β₂^k)$",
            f"${tint(COLORS[1], 'Δx')} = −{num(self.adam_rate)}·{ratio} = {num(adams, 3)}$",
            f"${tint(COLORS[0], 'Δx')} = −{num(self.learning_rate)}·{par(old.gd.g[i], 3)} = {num(plain, 3)}$",
        ]
