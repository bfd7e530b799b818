"""Backpropagation calculation.

One iteration of backpropagation, number by number: outputs go forward, sensitivities go back, then the weights change.

Do: Step through the stages. Drag or type a number, and point at a weight to see its chain rule. To add
neurons or layers, choose the panel “Size of the network”.
Book: p. 11-14
Topics: backpropagation, chain rule, sensitivity, gradient, worked example, finite difference, decision region
Order: 2
"""

from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    ASK,
    END,
    STEP,
    Array,
    Axis,
    CannotCompute,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    col,
    derived,
    diverged,
    ngettext,
    num,
    sentences,
    span,
    stream,
    tup,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.network import Layer, Network
from nndgui.engine.supervised.backpropagation import differentiate, input_slopes, iterate
from nndgui.picture.diagrams.network import Place, places, symbol_of

from ..families.checks import check_lengths
from ..families.two_classes import check_limits
from ._calculation import LAST_PHASE, Calculation, Phase, Sheet, Task, chain_rule, outcomes, phases, slope_rule, worked
from ._calculation_view import chosen_weight, draw_network, draw_sizes
from ._layers import MOST_NEURONS, NAMES, SOME, Layers, reshaped
from ._response_view import draw_boundaries, draw_signals, draw_targets, draw_update, shade_regions

MOST_INPUTS = 200
CLOSE = 1e-3
"""An output this close to its target counts as right."""
CALCULATIONS = {
    Calculation.UPDATE: _("one iteration of training"),
    Calculation.OUTPUT: _("only the output"),
    Calculation.DERIVATIVE: _("the output's derivative"),
}
EXPLANATIONS = {
    Task.FORWARD: _("Layer {m} weights its inputs, adds the bias and applies its transfer function."),
    Task.ERROR: _("The error is the target minus the output."),
    Task.BACK: _("The sensitivities of layer {m} tell how fast the squared error changes with its net inputs."),
    Task.UPDATE: _("Each weight of layer {m} changes by $−α$ times its sensitivity times its input."),
}
RULES = {
    Calculation.UPDATE: "$𝐖^m(k + 1) = 𝐖^m(k) − α𝐬^m(𝐚^{m−1})ᵀ$",
    Calculation.OUTPUT: "$𝐚^m = 𝐟^m(𝐖^m𝐚^{m−1} + 𝐛^m)$",
    Calculation.DERIVATIVE: "$𝐬^m = \\dot{𝐅}^m(𝐧^m)(𝐖^{m+1})ᵀ𝐬^{m+1}$",
}


def sine(p: Any) -> Array:
    return 1 + np.sin(np.pi / 4 * p)


def listed(values: Array) -> str:
    return num(values.item()) if values.size == 1 else tup(values)


class BackpropagationCalculation(Demo[Sheet]):
    learning_rate = Number(0.1, _("learning rate $α$"), 0, 1)
    calculation = Choice(
        Calculation.UPDATE.value, _("calculate"), {key.value: text for key, text in CALCULATIONS.items()}, group="More"
    )
    points = Numbers(
        [[1]],
        _("inputs $p$"),
        -2,
        2,
        shape=[(1, MOST_INPUTS), SOME],
        symbol="p",
        help=_("Each row is the input of one iteration."),
    )
    targets = Numbers(
        [],
        _("your own targets $t$"),
        -1,
        3,
        shape=[(0, MOST_INPUTS), SOME],
        help=_("If there are none, training uses t = 1 + sin(πp₁/4)."),
    )
    layers = Layers()
    product_input = Switch(False, _("add the input $p₁p₂$"), help=_("It uses the last column of W¹."), group="More")
    limits = Numbers([-2, 2], _("range of the inputs"), -10, 10, shape=[2], names=[_("from"), _("to")], group="More")
    seed = Seed(place="none", help=_("The buttons take their next random values from this seed."))
    quiz = Switch(False, _("open with Ask on"), place="none")

    needs = (Needs("learning_rate", "calculation", Calculation.UPDATE.value),)
    first = ("learning_rate", "transfer1", "transfer2")
    opens_at = 5
    pace = 0.6
    presets = {
        "Page 11-14": {},
        "P11.5": {"w1": [[1]], "b1": [1], "w2": [[-2]], "b2": [1], "targets": [[1]]},
        "P11.7": {"w1": [[-1]], "b1": [1], "w2": [[-2]], "b2": [1], "points": [[-1]], "targets": [[1]]}
        | {"transfer1": "tansig", "transfer2": "tansig", "learning_rate": 1},
        "E11.9": {"w1": [[1, -1]], "b1": [1], "w2": [], "b2": [], "transfer1": "square"}
        | {"points": [[1, 1]], "targets": [[0]], STEP: 3},
    }
    challenges = (
        Challenge(
            _("Find the learning rate at which one update leaves an error below 0.02."),
            lambda d, r: r["e_after"] is not None and np.abs(r["e_after"]).max() < 0.02 < np.abs(r["e"]).max(),
            {"learning_rate": 0.4, STEP: END},
        ),
        Challenge(
            _("Change W² so that layer 1 learns nothing, although there is an error."),
            lambda d, r: d.trains and r["s1"] is not None and r["e"].any() and not r["s1"].any(),
            {"w2": [[0, 0]]},
        ),
    )

    @property
    def network(self) -> Network:
        return self.layers.network

    @property
    def order(self) -> list[Phase]:
        return phases(self.network, self.calculation)

    @property
    def trains(self) -> bool:
        return bool(self.calculation == Calculation.UPDATE)

    def extended(self, points: Array) -> Array:
        """What the first layer gets for rows of inputs."""
        return np.column_stack([points, points[:, 0] * points[:, 1]]) if self.product_input else points

    def forward(self, x: Array, points: Array) -> list[Layer]:
        return self.network.forward(x, self.extended(points))

    @derived
    def outputs(self) -> Array:
        """For all inputs, with the starting weights."""
        return self.forward(self.layers.x, self.points)[-1].a

    @property
    def wrong(self) -> Array:
        """Which inputs miss their targets with the starting weights."""
        return ~(np.abs(self.outputs - self.targets) <= CLOSE).all(axis=1)

    def check(self) -> None:
        sizes = self.network.sizes
        check_limits(self.limits)
        if self.product_input and (self.points.shape[1], sizes[0]) != (2, 3):
            raise ValueError(_("product_input: needs two numbers in each row of points, and three in each row of w1"))
        if self.calculation == Calculation.DERIVATIVE and (sizes[-1] > 1 or self.product_input):
            raise ValueError(_("calculation: the derivative needs a network with one output and no product input"))
        inputs = 2 if self.product_input else sizes[0]
        for name, wanted, text in (
            ("points", inputs, _("points: each row needs a number for each column of w1, so {wanted}, not {found}")),
            ("targets", sizes[-1], _("targets: each row needs a number for each output, so {wanted}, not {found}")),
        ):
            if len(rows := self.values[name]) and rows.shape[1] != wanted:
                raise ValueError(text.format(wanted=wanted, found=rows.shape[1]))
        if len(self.targets):
            check_lengths(self, "points", "targets")

    def implied(self, given: Collection[str]) -> Changes:
        changes = dict(super().implied(given))
        if "quiz" in given and self.quiz:
            changes[ASK] = True
        return changes

    def follow(self, changes: dict[str, Any]) -> Changes:
        """An added input repeats the last target."""
        if "points" in changes and "targets" not in changes and len(self.targets):
            changes["targets"] = self.targets[np.minimum(np.arange(len(changes["points"])), len(self.targets) - 1)]
        return super().follow(changes)

    @action(_("Next input"), enabled=lambda demo: len(demo.points) < MOST_INPUTS)
    def next_input(self, at: Moment[Sheet]) -> Changes:
        """Continue from the updated weights with a random input. To choose the input, click the plot."""
        rng = stream(self.seed, "input", len(self.points))
        return self.appended(rng.integers(-10, 11, self.points.shape[1]) / 5)

    def appended(self, p: Any) -> Changes:
        step = len(self.points) * len(self.order) + 1
        return {"points": np.vstack([self.points, p]), STEP: step}

    @action(_("Random weights"))
    def randomise(self, at: Moment[Sheet]) -> Changes:
        """Give every weight and bias a random value between −1 and 1."""
        x = stream(self.seed, "weights").uniform(-1, 1, self.network.count)
        return self.layers.named(x.round(2)) | {"seed": self.seed + 1}

    def resized(self, column: int, size: int) -> Changes | None:
        """The inputs (column 0) or a layer with another size. Only the last of several layers can go altogether."""
        least = 0 if column >= max(len(self.network.transfers), 2) else 1
        if not least <= size <= MOST_NEURONS or (self.product_input and not column):
            return None
        changes = self.layers.resized({column: size}, spacing=0.1)
        outputs = [len(changes[b]) for _w, b in NAMES if len(changes[b])][-1]
        changes["targets"] = reshaped(self.targets, (len(self.targets), outputs), spacing=0.1)
        if not column:
            changes["points"] = reshaped(self.points, (len(self.points), size), spacing=0.1)
        return {name: new for name, new in changes.items() if new.shape != self.values[name].shape}

    def edited(self, at: Moment[Sheet], place: Place, value: float) -> Changes | None:
        """A weight edited in a later iteration makes that iteration the first."""
        q, it, done, _calculation = at.step
        if place[0] == "p":
            is_product = place[2] == self.points.shape[1]
            return None if is_product else {"points": replaced(self.points, (q, place[2]), value)}
        changes = self.layers.named(replaced(it.x, places(self.network.sizes).index(place), value))
        if q and self.trains:
            return changes | {"points": self.points[q:], "targets": self.targets[q:], STEP: len(done)}
        return changes

    def steps(self) -> Steps[Sheet]:
        network, x, order = self.network, self.layers.x, self.order
        calculation = Calculation(self.calculation)
        for q, p in enumerate(self.extended(self.points)):
            t = self.targets[q] if len(self.targets) else np.full(network.sizes[-1], sine(p[0]))
            it = iterate(network, x, p, t, self.learning_rate) if self.trains else differentiate(network, x, p, t)
            if not q:
                yield Sheet(q, it, (), calculation)
            for stage, (task, m) in enumerate(order, 1):
                if task == Task.FORWARD and network.transfers[m].name == "reciprocal" and not it.layers[m].n.all():
                    raise CannotCompute(_("a net input of layer {m} is 0, which has no reciprocal.").format(m=m + 1))
                yield Sheet(q, it, tuple(order[:stage]), calculation)
            x = it.x_after
            if self.trains and diverged(x):
                return Status.DIVERGED
        return Status.FINISHED

    def results(self, at: Moment[Sheet]) -> dict[str, Any]:
        it, done = at.step.iteration, at.step.done
        found: dict[str, Any] = dict.fromkeys(["t", "e", "derivative"])
        found |= {f"{name}{m + 1}": None for m in range(len(NAMES)) for name in ("n", "a", "s", "grad_w")}
        found |= {"e_after": it.e_after if LAST_PHASE in done else None} | self.layers.named(it.x)
        found["outputs"] = lambda: self.forward(it.x, self.points)[-1].a
        for task, m in done:
            match task:
                case Task.FORWARD:
                    found |= {"t": it.t, f"n{m + 1}": it.layers[m].n[0], f"a{m + 1}": it.layers[m].a[0]}
                case Task.ERROR:
                    found["e"] = it.e
                case Task.INPUT:
                    found["derivative"] = input_slopes(it)
                case Task.BACK:
                    found |= {f"s{m + 1}": it.s[m], f"grad_w{m + 1}": self.network.unpack(it.gradient)[m][0]}
                case Task.UPDATE:
                    found |= dict(zip(NAMES[m], self.network.unpack(it.x_after)[m], strict=True))
        if not self.trains and not len(self.targets):
            found["t"] = None
        return found

    def verdict(self, at: Moment[Sheet]) -> Verdict:
        q, it, done, _calculation = at.step
        if not done:
            return Verdict(_("Nothing is computed yet."), hint=_("Step forward to send the input through the network."))
        if at.status == Status.DIVERGED:
            return Verdict(_("The update made a weight larger than 10⁶. The learning rate is too high."), "bad")
        if not self.trains and done[-1] == self.order[-1]:
            return self.outcome(at)
        if not self.trains and done[-1].task == Task.BACK:
            text = _("The sensitivities of layer {m} tell how fast the output changes with its net inputs.")
            return Verdict(text.format(m=done[-1].layer + 1))
        if done[-1] != LAST_PHASE:
            which = _("This is input {q}.").format(q=q + 1) if q else ""
            return Verdict(sentences(which, EXPLANATIONS[done[-1].task].format(m=done[-1].layer + 1)))
        before, after = it.e @ it.e, it.e_after @ it.e_after
        errors = {"before": num(before), "after": num(after)}
        if after == before:
            return Verdict(_("The update leaves this input's squared error at {before}.").format(**errors))
        if after < before:
            text = _("\\bold{{The update reduces this input's squared error}} from {before} to {after}.")
            return Verdict(text.format(**errors), "good")
        text = _("The update was too large: this input's squared error grows from {before} to {after}.")
        return Verdict(text.format(**errors), "warn")

    def outcome(self, at: Moment[Sheet]) -> Verdict:
        """What a calculation without training has found for one input, and how the network does on all of them."""
        it = at.step.iteration
        if self.calculation == Calculation.DERIVATIVE:
            text = _("At this input, the derivative of the output is {slope}.")
            return Verdict(text.format(slope=listed(input_slopes(it))))
        output = _("The output for input {q} is {a}.").format(q=at.step.q + 1, a=listed(it.layers[-1].a))
        if not len(self.targets):
            return Verdict(output)
        if wrong := int(self.wrong.sum()):
            text = ngettext("{n} input misses its target.", "{n} inputs miss their targets.", wrong)
            return Verdict(sentences(output, text.format(n=wrong)), "warn")
        return Verdict(sentences(output, _("Every input gives its target.")), "good")

    def draw(self, stage: Stage, at: Moment[Sheet]) -> None:
        network = Figure("network", _("Network"), self.draw_network)
        stages = Figure("stages", _("This stage"), self.draw_stages, weight=1.6)
        signals = Figure("signals", _("Each layer's response"), self.draw_signals)
        regions = Figure("regions", _("Decision regions"), self.draw_regions)
        maps = {1: [signals], 2: [regions]}.get(self.points.shape[1], [])
        more = [
            Figure("sheet", _("Worksheet"), self.draw_worksheet, weight=2.3),
            Figure("sizes", _("Size of the network"), self.draw_sizes),
        ]
        if maps and self.calculation == Calculation.OUTPUT:
            if maps[0] is signals:
                stage.show(signals, network, more=[stages, *more], share=0.55, below=True)
            else:
                stage.show(regions, network._replace(weight=3.2), stages, more=more, share=0.55)
            return
        helpers = [stages]
        if self.trains and self.network.sizes[0] == self.network.sizes[-1] == 1:
            helpers.insert(0, Figure("response", _("Response"), self.draw_response))
        stage.show(network, *helpers, more=[*more, *maps], share=0.6, below=True)

    def known_layers(self, at: Moment[Sheet]) -> int:
        """How many layers the pictures of all inputs show. With Ask on, they follow the first input through."""
        depth = len(self.network.transfers)
        return min(at.k, depth) if at.asking else depth

    def input_axis(self, label: str, column: int) -> Axis:
        return Axis(label, *span(self.points[:, column], least=tuple(self.limits)))

    def draw_signals(self, stage: Stage, at: Moment[Sheet]) -> None:
        it = at.step.iteration
        draw_signals(stage, partial(self.forward, it.x), self.input_axis("$p$", 0), it.p, self.known_layers(at))

    def draw_regions(self, stage: Stage, at: Moment[Sheet]) -> None:
        q, it = at.step.q, at.step.iteration
        known = self.known_layers(at)
        complete = known == len(it.layers)
        title = _("The first layer draws lines, and later layers combine their sides")
        plot = stage.plot("regions", title, self.input_axis("$p₁$", 0), self.input_axis("$p₂$", 1), equal=True)
        if complete or known > 1:
            key = (it.x.tobytes(), self.network.sizes, self.network.transfers, self.product_input)
            shade_regions(plot, partial(self.forward, it.x), known - 1, self.network.sizes[known], key)
        if known and not self.product_input:
            draw_boundaries(plot, it.layers[0])
        if len(self.targets):
            judged = complete and not self.trains
            draw_targets(plot, self.points, self.targets[:, 0] > 0, self.wrong & judged)

        def moved(point: Array) -> Changes:
            return {"points": replaced(self.points, q, point)}

        plot.handle("input", self.points[q], moved, color="ink", label="$𝐩$", snap=0.05)

    def marked_phase(self, at: Moment[Sheet]) -> Phase | None:
        """The stage that this step has done or, while Ask is on, the one that comes next."""
        index = len(at.step.done) if at.asking else len(at.step.done) - 1
        order = self.order
        return order[index] if 0 <= index < len(order) else None

    def draw_network(self, stage: Stage, at: Moment[Sheet]) -> None:
        draw_network(stage, self.network, at.step, self.marked_phase(at), partial(self.edited, at))

    def draw_sizes(self, stage: Stage, at: Moment[Sheet]) -> None:
        draw_sizes(stage, self.network, self.resized)

    def draw_stages(self, stage: Stage, at: Moment[Sheet]) -> None:
        """The formulas of the latest stage or, for a weight that is pointed at, its chain rule."""
        if self.trains and (chosen := chosen_weight(stage, self.network)):
            hidden = at.asking and Phase(Task.BACK, chosen[1]) not in at.step.done
            title = _("The chain rule for {weight}").format(weight=f"${symbol_of(chosen, self.network.sizes)}$")
            stage.lines("stages", title, chain_rule(self.network, at.step.iteration, chosen, hidden=hidden))
        elif done := at.step.done:
            title = _("Stage {number}: {task}").format(number=len(done), task=done[-1].heading)
            size = 1.6 if max(self.network.sizes) <= 3 else 1.1
            stage.lines("stages", title, outcomes(self.network, at.step, self.learning_rate), size=size)
        else:
            stage.lines("stages", _("The rule for each layer $m$"), [RULES[at.step.calculation]], size=1.6)

    def draw_worksheet(self, stage: Stage, at: Moment[Sheet]) -> None:
        lines = []
        for number, phase in enumerate(at.step.done, 1):
            lines.append(f"# {number}. {phase.heading}")
            lines += worked(self.network, at.step, phase, self.learning_rate)
        stage.lines(
            "sheet", _("The calculation so far"), lines or [_("Nothing is computed yet.")], size=1.1, follow=True
        )

    def draw_response(self, stage: Stage, at: Moment[Sheet]) -> None:
        it = at.step.iteration
        example = (it.p[0], it.t[0])
        target = None if len(self.targets) else sine
        plot = draw_update(stage, self.network, at.step, self.limits, target, asking=at.asking)
        plot.background("next input", click=lambda point: self.appended(np.clip(point[:1], *self.limits)), snap=0.2)

        def moved(point: Array) -> Changes:
            target = {"targets": replaced(self.targets, at.step.q, point[1])} if len(self.targets) else {}
            return {"points": replaced(self.points, at.step.q, point[0])} | target

        plot.handle("example", example, moved, color="ink", label=_("target"), snap=0.05)
        plot.prompt(example, _("Drag the example"), side="above left")

    def working(self, at: Moment[Sheet]) -> list[str]:
        if done := at.step.done:
            phase = done[-1]
            lines = worked(self.network, at.step, phase, self.learning_rate)
            featured = 2 if phase.task == Task.FORWARD else 1  # a presenter has no room for the rest
            first_stage = self.example(at) if len(done) == 1 else []
            notes = [*first_stage, *slope_rule(self.network, phase)]
            return [f"# {phase.heading}", *notes, *map(Featured, lines[:featured]), *lines[featured:]]
        return [
            "# " + _("The rule and the example"),
            Featured(RULES[at.step.calculation]),
            *map(Featured, self.example(at)),
            _("A superscript is the number of a layer."),
        ]

    def example(self, at: Moment[Sheet]) -> list[str]:
        it = at.step.iteration
        parts = "\\mat{p₁;p₂;p₁p₂} = " if self.product_input else ""
        target = f",  $𝐭 = {col(it.t)}$" if self.trains or len(self.targets) else ""
        return [f"$𝐩 = {parts}{col(it.p)}${target}"]
