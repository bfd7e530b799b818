"""Backpropagation calculation.

One iteration, number by number: activations flow forward, sensitivities flow back, then the weights change.

Do: Step through the stages. Drag a number sideways, or click it to type. Point at a weight to follow the chain rule.
Book: p. 11-14
Topics: backpropagation, chain rule, sensitivity, gradient, worked example, finite difference
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, diverged, replaced, stream
from nndgui.engine.backpropagation import iterate
from nndgui.engine.network import Network, pack
from nndgui.model.demo import STEP, Adjust, CannotCompute, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import num
from nndgui.model.parameters import Choice, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage, span
from nndgui.picture.network import Place, places

from ._calculation import Sheet, chain_rule, equations, heading, new_numbers, phases, plan
from ._calculation_view import Diagram
from ._training import FINE, check_lengths

TRANSFERS = ["logsig", "tansig", "purelin", "poslin", "square", "cube", "reciprocal"]
NAMES = (("w1", "b1"), ("w2", "b2"))
WEIGHTS = "More: the weights"
SAID = {
    "forward": "weigh the inputs, add the bias, apply the transfer function.",
    "error": "the target minus the output.",
    "back": "how fast the squared error changes with each net input.",
    "update": "each weight moves by −α times its sensitivity times its input.",
}


def sine(p: Any) -> Array:
    return 1 + np.sin(np.pi / 4 * p)


class BackpropagationCalculation(Demo[Sheet]):
    learning_rate = Number(0.1, "learning rate α", 0, 1)
    transfer1 = Choice("logsig", "layer 1: f¹", TRANSFERS)
    transfer2 = Choice("purelin", "layer 2: f²", TRANSFERS)
    points = Numbers([[1]], "inputs p", -2, 2, shape=[(1, 200), (1, 3)], symbol="p", help="A row for each iteration.")
    targets = Numbers([], "targets t", -1, 3, shape=[(0, 200), (1, 3)], help="If there are none, t = 1 + sin(πp₁/4).")
    w1 = Numbers([[-0.27], [-0.41]], "weights W¹", -3, 3, shape=[(1, 3), (1, 3)], group=WEIGHTS)
    b1 = Numbers([-0.48, -0.13], "biases b¹", -3, 3, shape=[(1, 3)], group=WEIGHTS)
    w2 = Numbers([[0.09, -0.17]], "weights W²", -3, 3, shape=[(0, 3), (1, 3)], group=WEIGHTS)
    b2 = Numbers([0.48], "biases b²", -3, 3, shape=[(0, 3)], group=WEIGHTS)
    seed = Seed(place="none", help="Where the buttons take their next random values from.")
    quiz = Switch(False, "Quiz", place="stage", help="Hide each new number until it is clicked.")

    opens_at, pace = 0, 0.6
    presets = {
        "Page 11-14": {},
        "P11.5": {"w1": [[1]], "b1": [1], "w2": [[-2]], "b2": [1], "targets": [[1]]},
        "P11.7": {"w1": [[-1]], "b1": [1], "w2": [[-2]], "b2": [1], "points": [[-1]], "targets": [[1]]}
        | {"transfer1": "tansig", "transfer2": "tansig", "learning_rate": 1},
        "E11.9": {"w1": [[1, -1]], "b1": [1], "w2": [], "b2": [], "transfer1": "square"}
        | {"points": [[1, 1]], "targets": [[0]]},
    }
    challenges = (
        Challenge(
            "Find the learning rate at which one update leaves an error below 0.02.",
            lambda d, r: r["e_after"] is not None and np.abs(r["e_after"]).max() < 0.02 < np.abs(r["e"]).max(),
            {"learning_rate": 0.4},
        ),
        Challenge(
            "Change W² so that layer 1 learns nothing, although there is an error.",
            lambda d, r: r["s1"] is not None and r["e"].any() and not r["s1"].any(),
            {"w2": [[0, 0]]},
        ),
    )

    @derived
    def network(self) -> Network:
        sizes = (self.w1.shape[1], len(self.w1), len(self.w2))
        depth = 2 if len(self.w2) else 1
        return Network(sizes[: depth + 1], (self.transfer1, self.transfer2)[:depth])

    def check(self) -> None:
        sizes = self.network.sizes
        check_lengths(self, "w1", "b1")
        if len(self.w2):
            check_lengths(self, "w2", "b2")
        for name, wanted, what in (
            ("points", sizes[0], "column of w1"),
            ("w2", sizes[1], "row of w1"),
            ("targets", sizes[-1], "output"),
        ):
            if len(rows := self.values[name]) and rows.shape[1] != wanted:
                raise ValueError(f"{name}: each row needs a number for each {what}, so {wanted}, not {rows.shape[1]}")
        if len(self.targets) not in (0, len(self.points)):
            raise ValueError(f"targets: needs a row for each of the {len(self.points)} rows of points, or none")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """An added input repeats the last target."""
        if "points" in changes and "targets" not in changes and len(self.targets):
            changes["targets"] = self.targets[np.minimum(np.arange(len(changes["points"])), len(self.targets) - 1)]
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return dict.fromkeys(("transfer2", "b2"), Adjust(enabled=bool(len(self.w2))))

    def named(self, x: Array) -> dict[str, Any]:
        layers = zip(NAMES, self.network.unpack(x), strict=False)
        return {"w2": [], "b2": []} | {name: part for pair in layers for name, part in zip(*pair, strict=True)}

    @action("Next input", enabled=lambda demo: len(demo.points) < 200)
    def next_input(self, at: Moment[Sheet]) -> Changes:
        """Go on from the updated weights with another input, at random. Or click the plot to choose one."""
        rng = stream(self.seed, "input", len(self.points))
        return self.appended(rng.integers(-10, 11, self.network.sizes[0]) / 5)

    def appended(self, p: Any) -> Changes:
        step = len(self.points) * len(phases(len(self.network.transfers))) + 1
        return {"points": np.vstack([self.points, p]), STEP: step}

    @action("Random weights")
    def randomise(self, at: Moment[Sheet]) -> Changes:
        """Every weight and bias anew, between −1 and 1."""
        x = stream(self.seed, "weights").uniform(-1, 1, self.network.count)
        return self.named(x.round(2)) | {"seed": self.seed + 1}

    def resized(self, column: int, size: int) -> Changes | None:
        """The inputs (column 0) or a layer with another size. Only the second layer can go altogether."""
        if not (column < 2) <= size <= 3:
            return None
        r, s1, s2 = (size if k == column else old for k, old in enumerate((*self.w1.T.shape, len(self.w2))))
        shapes = {"w1": (s1, r), "b1": (s1,), "w2": (s2, s1), "b2": (s2,), "points": (len(self.points), r)}
        changes = {}
        for name, shape in (shapes | {"targets": (len(self.targets), s2 or s1)}).items():
            changes[name] = 0.1 * np.arange(1.0, np.prod(shape) + 1).reshape(shape)
            kept = tuple(slice(min(pair)) for pair in zip(shape, self.values[name].shape, strict=True))
            changes[name][kept] = self.values[name][kept]
        return changes

    def edited(self, at: Moment[Sheet], place: Place, value: float) -> Changes:
        """A weight edited in a later iteration makes that iteration the first."""
        q, it, done = at.step
        if place[0] == "p":
            return {"points": replaced(self.points, (q, place[2]), value)}
        changes = self.named(replaced(it.x, places(self.network.sizes).index(place), value))
        return changes | ({"points": self.points[q:], "targets": self.targets[q:], STEP: len(done)} if q else {})

    def steps(self) -> Steps[Sheet]:
        network = self.network
        x, order = pack(self.w1, self.b1, self.w2, self.b2)[: network.count], phases(len(network.transfers))
        for q, p in enumerate(self.points):
            t = self.targets[q] if len(self.targets) else np.full(network.sizes[-1], sine(p[0]))
            it = iterate(network, x, p, t, self.learning_rate)
            if not q:
                yield Sheet(q, it, ())
            for stage, (kind, m) in enumerate(order, 1):
                if kind == "forward" and network.transfers[m].name == "reciprocal" and not it.layers[m].n.all():
                    raise CannotCompute(f"a net input of layer {m + 1} is 0, which has no reciprocal.")
                yield Sheet(q, it, tuple(order[:stage]))
            if diverged(x := it.x_after):
                return "diverged"
        return "finished"

    def results(self, at: Moment[Sheet]) -> dict[str, Any]:
        _, it, done = at.step
        found: dict[str, Any] = dict.fromkeys(["t", "n1", "a1", "n2", "a2", "e", "s2", "s1", "grad_w2", "grad_w1"])
        found |= {"e_after": it.e_after if ("update", 0) in done else None} | self.named(it.x)
        for kind, m in done:
            found |= {
                "forward": {"t": it.t, f"n{m + 1}": it.layers[m].n[0], f"a{m + 1}": it.layers[m].a[0]},
                "error": {"e": it.e},
                "back": {f"s{m + 1}": it.s[m], f"grad_w{m + 1}": self.network.unpack(it.gradient)[m][0]},
                "update": dict(zip(NAMES[m], self.network.unpack(it.x_after)[m], strict=True)),
            }[kind]
        return found

    def revealed(self, at: Moment[Sheet]) -> list[str]:
        step, *seen = at.display.get("revealed", [-1])
        return seen if step == at.k else []

    def asked(self, at: Moment[Sheet]) -> set[str]:
        """The numbers that the quiz still hides."""
        return new_numbers(self.network.sizes, at.step.now).difference(self.revealed(at)) if self.quiz else set()

    def verdict(self, at: Moment[Sheet]) -> Verdict:
        q, it, done = at.step
        if not done:
            return Verdict("Nothing is computed yet. \\bold{Step forward} to send the input through the network.")
        if at.status == "diverged":
            return Verdict("\\bold{Diverged:} the update has thrown a weight beyond 10⁶. Lower α.", "bad")
        if done[-1] == ("update", 0) and not self.asked(at):
            before, after = it.e @ it.e, it.e_after @ it.e_after
            text = f"\\bold{{Updated.}} This input's squared error goes from {num(before)} to {num(after)}."
            if after == before:
                return Verdict(f"\\bold{{No change:}} this input's squared error stays at {num(before)}.")
            return Verdict(text, "good") if after < before else Verdict(f"{text} The step was too long.", "warn")
        which = f"Input {q + 1}. " if len(self.points) > 1 else ""
        said = "work out each new number, then click it to check." if self.asked(at) else SAID[done[-1][0]]
        return Verdict(f"{which}\\bold{{{heading(done[-1])}:}} {said}")

    def draw(self, stage: Stage, at: Moment[Sheet]) -> None:
        network, (_, it, done) = self.network, at.step
        plotted, tall = network.sizes[0] == network.sizes[-1] == 1, max(network.sizes) > 2
        if plotted and stage.is_wide():
            stage.layout("network response", "sheet response", widths=(3.4, 1), heights=(1.9 if tall else 1.4, 1))
        else:
            lower = "sheet response" if plotted else "sheet sheet"
            stage.layout("network network", lower, widths=(2.3, 1), heights=(1.7 if tall else 1.05, 1))
        asked = self.asked(at)

        def reveal(name: str) -> Changes | None:
            return {"@revealed": [at.k, *self.revealed(at), name]} if name in asked else None

        diagram = Diagram(stage, network, at.step, reveal)
        diagram.draw(lambda place, value: self.edited(at, place, value), self.resized)
        lines = []
        for number, phase in enumerate(done, 1):
            hidden = bool(asked) and phase == done[-1]
            lines += [f"# {number}. {heading(phase)}", *equations(network, it, phase, self.learning_rate, hidden)]
        if not done:
            lines = plan(network)
        if diagram.chosen:
            known = ("back", diagram.chosen[1]) in (done[:-1] if asked else done)
            lines += chain_rule(network, it, diagram.chosen, hidden=self.quiz and not known)
        stage.lines("sheet", "Worksheet", lines, 1.1, follow=True)
        if plotted:
            self.draw_response(stage, at)

    def draw_response(self, stage: Stage, at: Moment[Sheet]) -> None:
        _, it, done = at.step
        plot = stage.plot("response", "", ("$p$", *span(it.p, least=(-2, 2))), ("", *span(it.t, least=(-1, 3))))
        if not len(self.targets):
            plot.curve(FINE, sine(FINE), "second", 1.5, name="$t$")
        updated = any(kind == "update" for kind, _ in done)
        plot.curve(
            FINE,
            self.network.output(it.x, FINE[:, None])[:, 0],
            "accent",
            2.2,
            name="before" if updated else "$a$",
            pin=not updated,
        )
        if updated:
            now = self.results(at)
            x = pack(*(now[name] for pair in NAMES for name in pair))
            plot.curve(FINE, self.network.output(x, FINE[:, None])[:, 0], "good", 2.6, name="after", pin=True)
        plot.line([(it.p[0], it.t[0]), (it.p[0], it.layers[-1].a[0, 0])], "second", 1.5, dash="dot")
        plot.background("next input", click=lambda point: self.appended(np.clip(point[:1], -2, 2)), snap=0.2)

        def moved(point: Array) -> Changes:
            target = {"targets": replaced(self.targets, at.step.q, point[1])} if len(self.targets) else {}
            return {"points": replaced(self.points, at.step.q, point[0])} | target

        plot.handle("example", (it.p[0], it.t[0]), moved, "second", snap=0.05)

    def working(self, at: Moment[Sheet]) -> list[str]:
        _, it, done = at.step
        phase = done[-1] if done else ("forward", 0)
        lines = equations(self.network, it, phase, self.learning_rate, not done or bool(self.asked(at)))
        return [f"# {heading(phase)}", *lines]
