"""Network function.

A two-layer network is a sum of steps, and each weight or bias moves, steepens or scales one of them.

Do: Drag a step's center (●), height (■) or slope (◆), or the baseline. Point at a number in the diagram to see what it
does. Click to add marks to fit.
Book: p. 11-5
Topics: multilayer network, function approximation, logsig, hidden layer, weights and biases
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream, unit
from nndgui.engine.network import Layer, Network, pack
from nndgui.model.demo import Challenge, Changes, Demo, Verdict, action, derived
from nndgui.model.notation import col, num, row, signed, sub, tint
from nndgui.model.parameters import Choice, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.editing import edit_points
from nndgui.picture.network import Stack, editing, network_diagram, places, symbol_of

from ._training import FINE, check_lengths, covering, parts

COLORS = ("green", "purple")
SIZES = (1, 2, 1)
MARKS = [[p / 2] for p in range(-4, 5)]
INVERSES: dict[str, Any] = {
    "purelin": lambda a: a,
    "logsig": lambda a: 2 * np.arctanh(np.clip(2 * a - 1, -0.998, 0.998)),
    "tansig": lambda a: np.arctanh(np.clip(a, -0.998, 0.998)),
}


class NetworkFunction(Demo[None]):
    w1 = Numbers([[10], [10]], "weights W¹", -20, 20, shape=[2, 1], symbol="w¹", sliders=True)
    b1 = Numbers([-10, 10], "biases b¹", -20, 20, shape=[2], symbol="b¹")
    w2 = Numbers([1, 1], "weights W²", -4, 4, shape=[2], names=["w²₁,₁", "w²₁,₂"])
    b2 = Number(0, "bias b²", -4, 4)
    transfer1 = Choice("logsig", "hidden layer f¹", ["logsig", "tansig", "poslin"])
    transfer2 = Choice("purelin", "output layer f²", list(INVERSES))
    p = Number(0, "probe input p", -2, 2)
    points = Numbers([], "marks to fit", -2, 2, shape=[(0, 200), 1], names=["p"], beside=["targets"], group="More")
    targets = Numbers([], "targets t", -1, 3, shape=[(0, 200)], place="none")
    seed = Seed(place="none", help="Where the Random button takes its next values from.")

    first = ("transfer1", "transfer2", "p")
    presets = {
        "Figure 11.5": {},
        "A bump": {"w2": [-1, 1]},
        "Figure 12.2": {"b1": [-5, 5], "b2": -1, "transfer2": "logsig"},
        "E11.2 i": {"points": MARKS, "targets": [-2, -2, -1, 0, 0, 0, 1, 2, 2]},
        "E11.2 iv": {"points": MARKS, "targets": [2, 2, 3, 4, 2, 0, 0, 0, 0]},
    }
    challenges = (
        Challenge("Make a bump: low at both ends, and high in the middle.", lambda d, r: d.bump > 0.5, {"w2": [-1, 1]}),
        Challenge(
            "Choose the preset E11.2 i, and fit its marks to an error below 0.05.",
            lambda d, r: len(d.points) >= 9 and r["sse"] < 0.05,
            {**presets["E11.2 i"], "w2": [2, 2], "b2": -2},
        ),
    )

    def check(self) -> None:
        check_lengths(self, "points", "targets")

    @action("Random")
    def randomise(self, at: Moment[None]) -> Changes:
        """Seven random values, with both steps in view."""
        rng = stream(self.seed, "weights")
        w1 = rng.uniform(2, 12, 2) * rng.choice([-1, 1], 2)
        x = pack(w1, -w1 * rng.uniform(-1.5, 1.5, 2), rng.uniform(-2, 2, 2), rng.uniform(0, 1.5))
        return parts(x.round(1)) | {"seed": self.seed + 1}

    @action("Clear marks", enabled=lambda demo: len(demo.points))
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
            tone: Any = "good" if self.sse < 0.05 else "plain"
            return Verdict(f"The sum squared error at the marks is \\bold{{{num(self.sse, 3)}}}.", tone)
        verb = "bends" if self.transfer1 == "poslin" else "steps"
        said = [
            tint(COLORS[j], f"Neuron {j + 1}")
            + (" adds no step." if c is None or not self.w2[j] else f" {verb} at $p = {num(c, 3)}$.")
            for j, c in enumerate(self.centers)
        ]
        return Verdict(" ".join(said))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.layout("network", "response", heights=(1, 1.65))
        first, second = self.layers(self.p)
        stacks = [
            Stack(self.w1, self.b1, self.transfer1, first.n, first.a, COLORS),
            Stack(self.w2, self.b2, self.transfer2, second.n, second.a),
        ]
        change = editing(self, "w1", "b1", "w2", "b2", p="p")
        network_diagram(stage, "network", "", stacks, self.p, change, reach=12)

        p = covering(self.points)
        hidden, output = self.layers(p)
        caption, family = self.family(stage, p)
        across, up = span(self.points, least=(-2.05, 2.05)), span(output.a, self.targets, family, least=(-1, 3))
        plot = stage.plot("response", "", ("$p$", *across), ("$a²$", *up))
        plot.probe("probe", self.p, lambda p: {"p": p})
        for response in family:
            plot.curve(p, response, "accent", 1.6, alpha=0.35)
        if caption:
            plot.note(caption, "accent", "above left")
        for j, share in enumerate((hidden.a * self.w2).T):
            plot.curve(p, share, COLORS[j], 1.3, name=f"$w²{sub(1, j + 1)}a¹{sub(j + 1)}$")
        plot.curve(p, output.a[:, 0], "accent", 3, name="response $a²$", pin=True)
        plot.dots((self.p, second.a[0, 0]), "accent", 9)
        marks = np.column_stack([self.points, self.targets])
        if len(marks):
            plot.segments(marks, np.column_stack([self.points, self.outputs]), "second", 1.5, dash="dot")
            plot.dots(marks, "second", 11, shape="cross", name="marks")
        edit_points(plot, "mark", marks, lambda rows: {"points": rows[:, :1], "targets": rows[:, 1]})
        for j, center in enumerate(self.centers):
            if center is not None and plot.left <= center <= plot.right:
                self.step_handles(plot, j, center)
        base = plot.offset((plot.left, float(self.network.transfers[1].f(self.b2))), 14, 0)
        plot.handle("baseline", base, lambda q: {"b2": INVERSES[self.transfer2](q[1])}, "ink", axis="y", label="$b²$")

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
        w, color, (f1, f2) = float(self.w1[j, 0]), COLORS[j], self.network.transfers
        shoulder = float(np.clip(center + np.sign(w) * min(max(4 / abs(w), 0.25), 0.8), -1.95, 1.95))
        hidden, output = self.layers([center, shoulder])
        (n, n_top), (a, a_top), a1_top = output.n[:, 0], output.a[:, 0], hidden.a[1, j]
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

        plot.handle(f"center {j + 1}", (center, a), moved, color, axis="x")
        if abs(a1_top) > 0.02:
            plot.handle(f"height {j + 1}", (shoulder, a_top), raised, color, shape="square", size=12, axis="y")
        if abs(gain) > 1e-6:
            here, ahead = plot.px([(center, a), (center + 1, a + gain * w)])
            across, down = -np.sign(w) * 48 * unit(ahead - here)
            lever = plot.offset((center, a), across, -down)
            plot.line([(center, a), lever], color, 1.6, dash="dash")
            plot.handle(f"slope {j + 1}", lever, tilted, color, shape="diamond", size=11)

    def working(self, at: Moment[None]) -> list[str]:
        first, second = self.layers(self.p)
        total = f"{row(self.w2, 3)}{col(first.a, 3)} {signed(self.b2, 3)}"
        return [
            f"$𝐧¹ = 𝐖¹p + 𝐛¹ = {col(first.n)}$",
            f"$𝐚¹ = {self.transfer1}(𝐧¹) = {col(first.a)}$",
            f"$n² = {total} = {num(second.n[0, 0])}$",
            f"$a² = {self.transfer2}(n²) = {num(second.a[0, 0])}$",
        ]
