"""Network function.

The response of this network is a sum of two steps. Each weight or bias changes a step's position, slope or height.

Do: Drag the handles on a step. Point at a number in the diagram to see what it does.
Book: p. 11-5
Topics: multilayer network, function approximation, logsig, hidden layer, weights and biases
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Plot,
    Seed,
    Stack,
    Stage,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    edit_points,
    network_diagram,
    num,
    par,
    row,
    sentences,
    signed,
    span,
    stream,
    tint,
    unit,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.network import Layer, Network, pack
from nndgui.picture.diagrams.network import editing, places, symbol_of

from ..families.checks import check_lengths
from ._training import FINE, covering, parts

COLORS = ("green", "purple")
FITTED = 0.05
"""A sum squared error below this counts as a fit of the marks."""
SIZES = (1, 2, 1)
MARKS = [[p / 2] for p in range(-4, 5)]
INVERSES: dict[str, Any] = {
    "purelin": lambda a: a,
    "logsig": lambda a: 2 * np.arctanh(np.clip(2 * a - 1, -0.998, 0.998)),
    "tansig": lambda a: np.arctanh(np.clip(a, -0.998, 0.998)),
}


class NetworkFunction(Demo[None]):
    w1 = Numbers([[10], [10]], _("weights $𝐖¹$"), -20, 20, shape=[2, 1], symbol="w¹", sliders=True)
    b1 = Numbers([-10, 10], _("biases $𝐛¹$"), -20, 20, shape=[2], symbol="b¹")
    w2 = Numbers([1, 1], _("weights $𝐖²$"), -4, 4, shape=[2], names=["w²₁,₁", "w²₁,₂"])
    b2 = Number(0, _("bias $b²$"), -4, 4)
    transfer1 = Choice("logsig", _("hidden layer $f¹$"), ["logsig", "tansig", "poslin"])
    transfer2 = Choice("purelin", _("output layer $f²$"), list(INVERSES))
    p = Number(0, _("test input $p$"), -2, 2)
    points = Numbers(
        [],
        _("marks to fit"),
        -2,
        2,
        shape=[(0, 200), 1],
        names=["p"],
        beside=["targets"],
        help=_("A click on the plot adds a mark."),
        group="More",
    )
    targets = Numbers([], _("targets $t$"), -1, 3, shape=[(0, 200)], place="none")
    seed = Seed(place="none", help=_("The button “Random weights” takes its next values from this seed."))

    first = ("transfer1", "transfer2", "p")
    presets = {
        "Figure 11.5": {},
        "A bump": {"w2": [-1, 1]},
        "Figure 12.2": {"b1": [-5, 5], "b2": -1, "transfer2": "logsig"},
        "E11.2 i": {"points": MARKS, "targets": [-2, -2, -1, 0, 0, 0, 1, 2, 2]},
        "E11.2 iv": {"points": MARKS, "targets": [2, 2, 3, 4, 2, 0, 0, 0, 0]},
    }
    challenges = (
        Challenge(
            _("Make a response that is low at both ends and high in the middle."),
            lambda d, r: d.bump > 0.5,
            {"w2": [-1, 1]},
        ),
        Challenge(
            _("Choose the preset E11.2 i, and fit its marks to an error below 0.05."),
            lambda d, r: len(d.points) >= 9 and r["sse"] < FITTED,
            {**presets["E11.2 i"], "w2": [2, 2], "b2": -2},
        ),
    )

    def check(self) -> None:
        check_lengths(self, "points", "targets")

    @action(_("Random weights"))
    def randomise(self, at: Moment[None]) -> Changes:
        """Choose random weights and biases that keep both steps in view."""
        rng = stream(self.seed, "weights")
        w1 = rng.uniform(2, 12, 2) * rng.choice([-1, 1], 2)
        x = pack(w1, -w1 * rng.uniform(-1.5, 1.5, 2), rng.uniform(-2, 2, 2), rng.uniform(0, 1.5))
        return parts(x.round(1)) | {"seed": self.seed + 1}

    @action(_("Clear marks"), enabled=lambda demo: len(demo.points))
    def clear(self, at: Moment[None]) -> Changes:
        """Remove all marks."""
        return {"points": [], "targets": []}

    @derived
    def network(self) -> Network:
        return Network(SIZES, (self.transfer1, self.transfer2))

    @derived
    def x(self) -> Array:
        return pack(self.w1, self.b1, self.w2, self.b2)

    def layers(self, p: Any) -> list[Layer]:
        return self.network.forward(self.x, np.reshape(p, (-1, 1)))

    @derived
    def outputs(self) -> Array:
        return self.layers(self.points)[1].a[:, 0]

    @property
    def sse(self) -> float:
        return float(np.sum((self.targets - self.outputs) ** 2))

    @property
    def centers(self) -> list[float | None]:
        return [-b / w if w else None for w, b in zip(self.w1[:, 0].tolist(), self.b1.tolist(), strict=True)]

    @property
    def bump(self) -> float:
        a = self.layers(FINE[::10])[1].a[:, 0]
        return float(a.max() - max(a[0], a[-1]))

    def results(self, at: Moment[None]) -> dict[str, Any]:
        first, second = self.layers(self.p)
        at_probe = {"n1": first.n[0], "a1": first.a[0], "a": second.a[0, 0]}
        return at_probe | {"centers": self.centers, "outputs": self.outputs, "sse": self.sse}

    def verdict(self, at: Moment[None]) -> Verdict:
        if len(self.points):
            error = _("The sum squared error is {sse}.").format(sse=num(self.sse, digits=3))
            if self.sse < FITTED:
                return Verdict(sentences(_("The response fits the marks."), error), "good")
            return Verdict(sentences(_("The response does not fit the marks yet."), error))
        said = []
        for j, center in enumerate(self.centers):
            if center is None or not self.w2[j]:
                text = _("Neuron {j} adds no step.")
            elif self.transfer1 == "poslin":
                text = _("Neuron {j} adds a bend at $p = {p}$.")
            else:
                text = _("Neuron {j} adds a step at $p = {p}$.")
            said.append(tint(COLORS[j], text.format(j=j + 1, p=num(center, digits=3))))
        return Verdict(sentences(*said))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("response", _("Response"), self.draw_response),
            Figure("network", _("Network"), self.draw_network),
            share=0.64,
            below=True,
        )

    def draw_network(self, stage: Stage, at: Moment[None]) -> None:
        stacks = [Stack(self.w1, self.b1, self.transfer1, colors=COLORS), Stack(self.w2, self.b2, self.transfer2)]
        if not at.asking:
            output = self.layers(self.p)[1]
            stacks[1] = stacks[1]._replace(n=output.n, a=output.a)
        change = editing(self, "w1", "b1", "w2", "b2", p="p")
        title = _("Each hidden neuron makes the step of its color")
        network_diagram(stage, "network", title, stacks, p=self.p, change=change, reach=12)

    def draw_response(self, stage: Stage, at: Moment[None]) -> None:
        p = covering(self.points)
        hidden, output = self.layers(p)
        caption, family = self.family(stage, p)
        across = (_("input $p$"), *span(self.points, least=(-2.05, 2.05)))
        up = ("$a²$", *span(output.a, self.targets, family, least=(-0.6, 2.6)))
        plot = stage.plot("response", _("The response is the sum of two steps"), across, up)
        self.draw_steps(plot, p, hidden.a * self.w2)
        plot.probe("probe", self.p, lambda p: {"p": p})
        for response in family:
            plot.curve(p, response, color="accent", width=1.6, alpha=0.35)
        if caption:
            plot.note(caption, color="accent", side="above left")
        plot.curve(p, output.a[:, 0], color="accent", width=5, name=_("response $a²$"), pin=True)
        marks = np.column_stack([self.points, self.targets])
        if len(marks):
            plot.segments(marks, np.column_stack([self.points, self.outputs]), color="second", width=1.5, dash="dot")
            plot.dots(marks, color="second", size=12, shape="cross", name=_("marks"))
        edit_points(plot, "mark", marks, lambda rows: {"points": rows[:, :1], "targets": rows[:, 1]})
        for j, center in enumerate(self.centers):
            if center is not None and plot.left <= center <= plot.right:
                self.step_handles(plot, j, center)
        base = plot.offset((plot.left, float(self.network.transfers[1].f(self.b2))), 14, 0)
        inverse = INVERSES[self.transfer2]
        plot.handle("baseline", base, lambda point: {"b2": inverse(point[1])}, color="ink", axis="y", label="$b²$")

    def draw_steps(self, plot: Plot, p: Array, shares: Array) -> None:
        """What each neuron adds is a band. Neuron 2's lies on the bias, and neuron 1's lies on that."""
        f = self.network.transfers[1].f
        n = np.full(len(p), float(self.b2))
        for j in (1, 0):
            before, after = f(n), f(n + shares[:, j])
            plot.band(p, before, after, color=COLORS[j], alpha=0.22)
            end = -1 if self.w1[j, 0] >= 0 else 0
            if abs(after[end] - before[end]) > 0.1 * (plot.top - plot.bottom):
                middle = (p[end], (before[end] + after[end]) / 2)
                text = _("step of neuron {j}").format(j=j + 1)
                plot.label(middle, text, color=COLORS[j], size=1.2, side="left" if end else "right", bold=True)
            n = n + shares[:, j]

    def family(self, stage: Stage, p: Array) -> tuple[str, Array]:
        """Figure 11.6: a caption, and five responses as the parameter under the pointer crosses its range."""
        for index, place in enumerate(places(SIZES)):
            if stage.hovered(symbol := symbol_of(place, SIZES)) is not None:
                values = np.linspace(-1, 1, 5) * (4 if place[1] else 20)
                family = np.array([replaced(self.x, index, value) for value in values])
                caption = f"${symbol} = {', '.join(map(num, values))}$"
                return caption, self.network.output(family, p[:, None])[..., 0]
        return "", np.empty(0)

    def step_handles(self, plot: Plot, j: int, center: float) -> None:
        """Handles for the position, height and slope of neuron j's step."""
        w = float(self.w1[j, 0])
        color = COLORS[j]
        f1, f2 = self.network.transfers
        shoulder = float(np.clip(center + np.sign(w) * min(max(4 / abs(w), 0.25), 0.8), -1.95, 1.95))
        hidden, output = self.layers([center, shoulder])
        n, n_top = output.n[:, 0]
        a, a_top = output.a[:, 0]
        a1_top = hidden.a[1, j]
        gain = float(self.w2[j] * f1.slope(np.array(1e-9), f1.f(1e-9)) * f2.slope(n, a))

        def moved(point: Array) -> Changes:
            return {"b1": replaced(self.b1, j, round(-w * point[0], 6))}

        def raised(point: Array) -> Changes:
            more = (INVERSES[self.transfer2](point[1]) - n_top) / a1_top
            return {"w2": replaced(self.w2, j, round(self.w2[j] + more, 2))}

        def tilted(point: Array) -> Changes | None:
            if point[0] == center:
                return None
            new = round(float(np.clip((point[1] - a) / (point[0] - center) / gain, -20, 20)), 1)
            return {"w1": replaced(self.w1, j, new), "b1": replaced(self.b1, j, round(-new * center, 6))}

        plot.handle(f"center {j + 1}", (center, a), moved, color=color, axis="x")
        if j:
            plot.prompt((center, a), _("Drag the step sideways"), side="right")
        else:
            plot.label((center, a), _("position"), color=color, side="above left", gap=10)
        if abs(a1_top) > 0.02:
            plot.handle(f"height {j + 1}", (shoulder, a_top), raised, color=color, shape="square", size=12, axis="y")
            plot.label((shoulder, a_top), _("height"), color=color, side="above", gap=10)
        if abs(gain) > 1e-6:
            here, ahead = plot.px([(center, a), (center + 1, a + gain * w)])
            across, down = -np.sign(w) * 48 * unit(ahead - here)
            lever = plot.offset((center, a), across, -down)
            plot.line([(center, a), lever], color=color, width=1.6, dash="dash")
            plot.handle(f"slope {j + 1}", lever, tilted, color=color, shape="diamond", size=12)
            plot.label(lever, _("slope"), color=color, side="above left", gap=8)

    def working(self, at: Moment[None]) -> list[str]:
        first, second = self.layers(self.p)
        total = f"{row(self.w2, digits=3)}𝐚¹ {signed(self.b2, digits=3)}"
        net_inputs = f"{col(self.w1, digits=3)}·{par(self.p, digits=3)} + {col(self.b1, digits=3)}"
        return [
            "# " + _("At the test input $p = {p}$").format(p=num(self.p, digits=3)),
            f"$𝐧¹ = 𝐖¹p + 𝐛¹ = {net_inputs} = {answer(col(first.n))}$",
            Featured(f"$𝐚¹ = {self.transfer1}(𝐧¹) = {answer(col(first.a))}$"),
            f"$n² = 𝐖²𝐚¹ + b² = {total} = {answer(num(second.n[0, 0]))}$",
            Featured(f"$a² = {self.transfer2}(n²) = {answer(num(second.a[0, 0]))}$"),
        ]
