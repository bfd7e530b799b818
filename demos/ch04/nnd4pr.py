"""Perceptron rule.

After each mistake, the input is added to the weights or subtracted. This finds a separating line if one exists.

Do: Step forward. Click to add a point, and double-click one to change its class.
Book: p. 4-15
Topics: perceptron, learning rule, training, convergence, XOR
Order: 2
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Panel,
    Seed,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    history,
    ngettext,
    num,
    par,
    row,
    sentences,
    signed,
    span,
    stream,
    sub,
    tup,
)
from nndgui.engine.arrays import padded, sized
from nndgui.engine.supervised.perceptron import perceptron_rule, separable

from ._examples import Neurons
from ._grips import COLORS, HANDLES, NAMES
from ._perceptron import FOUR_CLASSES, MOST_COLUMNS, MOST_POINTS, NO_POINTS, XOR, Perceptron
from ._plane_view import (
    draw_boundaries,
    draw_grips,
    draw_palette,
    draw_points,
    draw_table,
    draw_test_inputs,
    input_plane,
)
from ._rule_view import RuleStep, change_symbol, draw_log, draw_next, draw_update, highlight

BIASED = {"use_bias": True}
STEPS_IN_VIEW = 200
"""The axes hold the weights of so many steps."""


class PerceptronRule(Perceptron[RuleStep]):
    w = Perceptron.w.but([1, -0.8], label=_("initial weights $𝐰$"), shape=[(2, 3)])
    use_bias = Switch(False, _("use a bias"), help=_("Without one, the boundary always passes through the origin."))
    b = Perceptron.b.but(0, label=_("initial bias $b$"), lo=-3, hi=3)
    learning_rate = Number(1, _("learning rate $α$"), 0.05, 2, step=0.05)
    w_second = Perceptron.w_second.but(label=_("initial weights $₂𝐰$"), shape=[(2, 3)])
    b_second = Perceptron.b_second.but(label=_("initial bias $b₂$"), lo=-3, hi=3)
    points = Perceptron.points.but([[1, 2], [-1, 2], [0, -1]], shape=[(0, MOST_POINTS), (2, 3)])
    targets = Perceptron.targets.but([1, 0, 0])
    test_inputs = Perceptron.test_inputs.but(shape=[(0, MOST_COLUMNS), (2, 3)])
    neurons = Perceptron.neurons.but(group="More")
    max_steps = Integer(200, _("maximum steps"), 1, 5000, limits=(1, 50_000), group="More")
    seed = Seed(group="More", help=_("The button Random weights uses it."))
    listing = Choice("log", _("table"), {"log": _("Steps"), "points": _("Points")}, place="stage")

    first = ("w", "learning_rate", "use_bias")
    needs = (Needs("b b_second", "use_bias", True, implied=True),)
    opens_at = 1
    presets = {
        "Test problem (p. 4-9)": {},
        "P4.4": BIASED | {"points": [[2, 2], [1, -2], [-2, 2], [-1, 1]], "targets": [0, 1, 0, 1], "w": [0, 0]},
        "Orange and apple, Eq. (4.40)": BIASED
        | {"points": [[1, -1, -1], [1, 1, -1]], "targets": [0, 1], "w": [0.5, -1, -0.5], "b": 0.5},
        "Four classes (P4.5)": BIASED | FOUR_CLASSES | {"w": [1, 0], "b": 1, "w_second": [0, 1], "b_second": 1},
        "XOR: never converges": BIASED | XOR | {HANDLES[0]: [[1.8, 2.25], [-1.8, -2.25]], STEP: END},
    }
    challenges = (
        Challenge(
            _("Find a start that needs exactly one update."),
            lambda d, r: r["converged"] and r["updates"] == 1,
            {"w": [1, -1.5]},
        ),
        Challenge(
            _("Place points that can be separated, but only with a bias."),
            lambda d, r: d.separable and not d.separable_without_bias,
            {"points": [[1, 1], [2, 2]], "targets": [0, 1]},
        ),
    )

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The weights and the test inputs keep as many entries as the points have columns."""
        shape = np.shape(changes.get("points", self.points))
        columns = shape[1] if len(shape) == 2 and shape[0] else len(self.w)
        weights = {name: padded(self.values[name], columns) for name, _bias in NAMES}
        return super().follow(weights | {"test_inputs": sized(self.test_inputs, columns)} | changes)

    @property
    def start(self) -> Neurons:
        w, b = super().start
        return Neurons(w, b * self.use_bias)

    @derived
    def separable_without_bias(self) -> bool:
        return all(separable(self.points, targets, use_bias=False) for targets in self.examples.targets.T)

    def steps(self) -> Steps[RuleStep]:
        updates = errors = 0
        start, examples = self.start, self.examples
        rule = perceptron_rule(
            start.w, start.b, self.points, examples.targets, self.learning_rate, self.use_bias, examples.outputs
        )
        for k, step in enumerate(rule):
            changed = bool(step.e.any())
            updates += changed
            if changed or k == 0:
                errors = int(examples.wrong(Neurons(step.w, step.b)).sum())
            yield RuleStep(*step, errors, updates)
            if not errors or k == self.max_steps:
                break
        return Status.MAX_STEPS if errors else Status.CONVERGED

    @action(_("Next mistake"))
    def next_mistake(self, at: Moment[RuleStep]) -> Changes:
        """Jump to the next step that changes the weights."""
        return {STEP: next((k for k, step in enumerate(at.steps) if k > at.k and step.e.any()), END)}

    @action(_("Next pass"), enabled=lambda demo: len(demo.points))
    def next_pass(self, at: Moment[RuleStep]) -> Changes:
        """Jump to the end of this pass through the points."""
        return {STEP: min((at.k // len(self.points) + 1) * len(self.points), at.count - 1)}

    @action(_("Random weights"))
    def random_weights(self, at: Moment[RuleStep]) -> Changes:
        """Start from weights and a bias drawn from −1 to 1."""
        drawn = stream(self.seed, "weights").uniform(-1, 1, (2, len(self.w) + 1)).round(2)
        changes = {"seed": self.seed + 1, STEP: 0}
        for (w, b), numbers in zip(NAMES[: self.neurons], drawn, strict=False):
            changes |= {w: numbers[:-1], b: numbers[-1]}
        return changes

    def results(self, at: Moment[RuleStep]) -> dict[str, Any]:
        step, two = at.step, self.neurons == 2
        return self.outcome(step.neurons) | {
            "w": step.w[0],
            "b": step.b[0],
            "w_second": step.w[1] if two else self.w_second,
            "b_second": step.b[1] if two else self.b_second * self.use_bias,
            "index": step.q,
            "updates": step.updates,
            "converged": not step.errors,
        }

    def asked_example(self, at: Moment[RuleStep]) -> int | None:
        """While Ask is on, the point that is presented next. There is none after the last step."""
        goes_on = at.step.errors and at.k < self.max_steps
        return at.k % len(self.points) if at.asking and goes_on else None

    def verdict(self, at: Moment[RuleStep]) -> Verdict:
        step = at.step
        if not len(self.points):
            return NO_POINTS
        if not step.errors and not step.updates:
            return Verdict(_("Every point is right from the start, so the weights never change."), "good")
        if not step.errors:
            text = ngettext(
                "Every point is right after {n} update.", "Every point is right after {n} updates.", step.updates
            )
            return Verdict(text.format(n=step.updates), "good")
        if at.status == Status.MAX_STEPS:
            return self.failure()
        if (q := self.asked_example(at)) is not None:
            question = _("The next example is ${p}$. What are the weights after it?").format(p=f"𝐩{sub(q + 1)}")
            return Verdict(sentences(self.last_change(step), question))
        wrong = ngettext("Now {errors} point is wrong.", "Now {errors} points are wrong.", step.errors)
        text = sentences(self.last_change(step), wrong.format(errors=step.errors))
        return Verdict(text, hint="" if at.k else _("Press play, or step forward."))

    def last_change(self, step: RuleStep) -> str:
        if step.q is None:
            return _("These are the initial weights.")
        if not step.e.any():
            text = _("${p}$ was right, so the weights stay the same.")
        elif self.neurons == 2:
            text = _("${p}$ was wrong, so each neuron with an error has changed its weights.")
        elif step.e[0] > 0:
            text = _("${p}$ gave {a} but its target is 1, so ${change}$ was added to $𝐰$.")
        else:
            text = _("${p}$ gave 1 but its target is {t}, so ${change}$ was subtracted from $𝐰$.")
        change = change_symbol(step.q, step.e[0], self.learning_rate)
        return text.format(p=f"𝐩{sub(step.q + 1)}", a=num(step.a[0]), t=num(step.a[0] + step.e[0]), change=change)

    def failure(self) -> Verdict:
        if not self.separable:
            return Verdict(_("The rule can never succeed, because no boundary separates these classes."), "bad")
        if not self.use_bias and not self.separable_without_bias:
            return Verdict(_("No boundary through the origin separates these points. They need a bias."), "bad")
        return Verdict(_("A solution exists, but the rule needs more steps to find it."), "warn")

    def draw(self, stage: Stage, at: Moment[RuleStep]) -> None:
        stage.show(
            Figure("plane", _("Inputs and weights"), self.draw_cube if len(self.w) == 3 else self.draw_plane),
            Figure("points", _("Table"), self.draw_listing),
            Figure("errors", _("Points that are wrong"), self.draw_errors),
            share=0.65,
        )

    def draw_listing(self, stage: Stage, at: Moment[RuleStep]) -> None:
        if self.listing == "log":
            draw_log(stage, at, self.examples, self.asked_example(at))
        else:
            draw_table(stage, self.examples, at.step.neurons, asking=at.asking, reorder=True)

    def draw_errors(self, stage: Stage, at: Moment[RuleStep]) -> None:
        errors, most = Trace(at.series("errors"), color="bad"), max(len(self.points), 1)
        title = _("The rule stops when no point is wrong")
        history(stage, at, "errors", title, [errors], label=_("wrong points"), least=(-0.15, most + 0.15), whole=True)

    def draw_plane(self, stage: Stage, at: Moment[RuleStep]) -> None:
        neurons = Neurons(at.glide("w"), at.glide("b"))
        longest = min(np.abs(at.series("w")[:STEPS_IN_VIEW]).max(), 5)
        reach = max(self.reach, math.ceil(2 * longest + 0.5) / 2 if longest > 3 else 0)
        plot = input_plane(stage, _("The output is 1 on the shaded side. A mistake moves $𝐰$"), neurons, reach)
        for w, b, e, color in zip(at.previous.w, at.previous.b, at.step.e, COLORS, strict=False):
            if e:
                plot.boundary(
                    w, b, color=color, width=2, dash="dash", alpha=0.9 - 0.45 * at.phase, name=_("old boundary")
                )
        self.draw_step(plot, at)
        draw_boundaries(plot, neurons, self.transfer, numbers=True)
        self.draw_examples(plot, at)
        draw_grips(plot, self.examples, self.start, self.snap, bias=self.use_bias, faded=at.k > 0)
        if at.k == 0 and not at.asking:
            plot.prompt(self.w, _("Drag the start"), side="below")

    def draw_cube(self, stage: Stage, at: Moment[RuleStep]) -> None:
        neurons = Neurons(at.glide("w"), at.glide("b"))
        hi = span(
            np.abs(self.points), np.abs(self.test_inputs), np.abs(at.series("w")[:STEPS_IN_VIEW]), least=(0, 1.5), pad=0
        )[1]
        x, y, z = ((f"$p{sub(j)}$", -hi, hi) for j in (1, 2, 3))
        title = _("With three inputs the boundary is a plane. A mistake moves $𝐰$")
        cube = stage.space("plane", title, x, y, z, height=1, camera=(102, 24))
        for w, b, color in zip(neurons.w, neurons.b, COLORS, strict=False):
            cube.plane(w, b, color=color)
        self.draw_step(cube, at)
        for i, (w, color) in enumerate(zip(neurons.w, COLORS, strict=False)):
            cube.arrow((0, 0, 0), w, color=color, width=4, label=f"${neurons.subscript(i)}𝐰 = {tup(w, digits=3)}$")
        self.draw_examples(cube, at)
        cube.handles(
            "weight vector",
            self.start.w,
            lambda i, w: {NAMES[i][0]: w},
            color="faint" if at.k else COLORS[: self.neurons],
            shape="diamond",
            size=12,
            snap=self.snap,
        )

    def draw_step(self, panel: Panel, at: Moment[RuleStep]) -> None:
        """Mark the example that was presented, or while Ask is on, the one that comes next."""
        if (q := self.asked_example(at)) is not None:
            draw_next(panel, self.examples, q)
        elif at.step.q is not None:
            highlight(panel, self.points[at.step.q])
        if at.k > 1 or (at.k == 1 and not at.step.e.any()):  # otherwise the start is the old w
            for w in self.start.w:
                panel.label(w, _("start"), color="muted", side="below", gap=10)
        draw_update(panel, at, self.points, self.learning_rate)

    def draw_examples(self, panel: Panel, at: Moment[RuleStep]) -> None:
        """The rings of wrong points change when the boundary has nearly arrived. They would give an answer away."""
        judged = at.step if at.phase > 0.6 else at.previous
        wrong = None if at.asking else self.examples.wrong(judged.neurons)
        outputs = self.test_outputs(judged.neurons) if self.asked_example(at) is None else None
        draw_test_inputs(panel, self.test_inputs, outputs, self.snap)
        draw_points(panel, self.examples, wrong, self.snap)
        draw_palette(panel, self.examples, self.snap)

    def working(self, at: Moment[RuleStep]) -> list[str]:
        step = at.step
        rule = ["$𝐰^{new} = 𝐰^{old} + αe𝐩$"]
        if self.use_bias:
            rule.append("$b^{new} = b^{old} + αe$")
        if step.q is None:
            start = [f"${step.neurons.subscript(i)}𝐰 = {col(w, digits=3)}$" for i, w in enumerate(step.w)]
            return [Featured("$e = t − a$"), *map(Featured, rule), "# " + _("The initial weights"), *start]
        for i in range(self.neurons):
            heading = _("Point {number}") if self.neurons == 1 else _("Point {number}, neuron {neuron}")
            rule += ["# " + heading.format(number=step.q + 1, neuron=i + 1), *self.neuron_working(at, step.q, i)]
        return rule + (self.test_working(step.neurons) if not step.errors or at.k == self.max_steps else [])

    def neuron_working(self, at: Moment[RuleStep], q: int, i: int) -> list[str]:
        step, p, t = at.step, self.points[q], self.examples.targets[q, i]
        w, b = at.previous.w[i], at.previous.b[i]
        bias = f" {signed(b, digits=3)}" if self.use_bias else ""
        a, e = answer(num(step.a[i])), answer(num(step.e[i]))
        change = f"({e})" if self.learning_rate == 1 else f"{num(self.learning_rate)}·({e})"
        net_input = f"$n = {row(w, digits=3)}{col(p, digits=3)}{bias} = {answer(num(w @ p + b))}$"
        output = f"$a = {self.transfer}(n) = {a}$"
        error = f"$e = t − a = {num(t)} − {answer(par(step.a[i]))} = {e}$"
        weights = f"$𝐰 = {col(w, digits=3)} + {change}{col(p, digits=3)} = {answer(col(step.w[i], digits=3))}$"
        if self.neurons == 1:
            net_input, error = Featured(net_input), Featured(error)
        lines = [net_input, output, error, Featured(weights)]
        if self.use_bias:
            lines.append(f"$b = {num(b)} + {change} = {answer(num(step.b[i]))}$")
        return lines
