"""Function approximation.

A network bends itself onto any curve, given enough neurons, a fair start and a good algorithm.

Do: Press play. Draw your own target anywhere in the plot, or pull at the curve. Point at a neuron to see its share.
Book: p. 11-18
Topics: backpropagation, training, curve fitting, regression, local minimum, Levenberg-Marquardt, hidden neurons
Order: 3
"""

import numpy as np

from nndgui.engine.approximation import Progress
from nndgui.engine.arrays import Array
from nndgui.model.demo import END, STEP, Challenge, Changes, Verdict, action
from nndgui.model.notation import count, num, sub
from nndgui.model.parameters import Choices, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, series, span
from nndgui.picture.history import Trace, history
from nndgui.picture.network import Stack, network_diagram
from nndgui.picture.sketch import pairs

from ._target import edit_target
from ._training import ALGORITHMS, Round, Training, parts

RIVALS = {"incremental": "gold", "sdbp": "rose", "mobp": "green", "vlbp": "violet", "cg": "ink", "lm": "teal"}
SHORT = {"incremental": "incremental", "sdbp": "SDBP", "mobp": "MOBP", "vlbp": "VLBP", "cg": "CGBP", "lm": "LMBP"}
GLOBAL_START = {"hidden": 3, "w1": [[2]] * 3, "b1": [3, 0, -3], "w2": [0.5, -0.5, 0.5]}
LOCAL_START = {"hidden": 3, "w1": [[4]] * 3, "b1": [4, 0, -4], "w2": [-0.5, 0.5, -0.5]}


def neuron_color(j: int) -> str:
    """Any but the colors of the response and the target."""
    return series(2 + j % 8)


class FunctionApproximation(Training):
    compare = Choices([], "race against", SHORT, help="Further algorithms, run from the same start.")
    show_errors = Switch(False, "Errors", place="stage", help="A bar from each data point to the response.")
    show_shares = Switch(False, "Shares", place="stage", help="What each hidden neuron adds to the response.")

    first = ("hidden", "difficulty", "algorithm", "samples", "compare", "learning_rate", "momentum")
    opens_at = 0
    presets = {
        "Figure 11.10: too few neurons": {"hidden": 3, "difficulty": 8, STEP: END},
        "Figure 11.11: five neurons, i = 6": {"difficulty": 6, "seed": 2, STEP: END},
        "Like Figure 11.12: global minimum": GLOBAL_START | {STEP: END},
        "Like Figure 11.13: local minimum": LOCAL_START | {STEP: END},
        "Race (E12.16)": {"compare": ["incremental", "sdbp", "mobp", "vlbp", "cg"]},
    }
    challenges = (
        Challenge(
            "Reach the goal at i = 4 with only three neurons.",
            lambda d, r: d.fits_sine(4, r["mse"]) and r["parameter_count"] <= 10,
            GLOBAL_START,
        ),
        Challenge(
            "Give the network enough neurons for difficulty 8.",
            lambda d, r: d.fits_sine(8, r["mse"]),
            {"difficulty": 8, "hidden": 12},
        ),
        Challenge(
            "Draw a curve of your own, and have it learned to F < 0.01.",
            lambda d, r: len(d.curve) > 1 and r["mse"] < 0.01,
            {"curve": [[-2, 0], [0, 2], [2, 0]], "goal": 0.005},
        ),
    )

    def fits_sine(self, difficulty: float, mse: float) -> bool:
        return self.difficulty == difficulty and not len(self.curve) and not len(self.points) and mse <= 1e-4

    @property
    def algorithms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.algorithm, *self.compare)))

    @action("Continue from here")
    def keep_weights(self, at: Moment[Round]) -> Changes:
        """Make the present weights the initial ones, to chase a redrawn target or to switch algorithm."""
        return parts(at.step.fits[0].x) | {STEP: 0}

    @action("Rescale data", enabled=lambda demo: len(demo.points))
    def rescale(self, at: Moment[Round]) -> Changes:
        """Map your own inputs onto −2…2 and their targets onto 0…2, which is what the initial weights expect."""
        p, t = self.points, self.targets
        return {
            "points": np.interp(p, (p.min(), p.max()), (-2, 2)),
            "targets": np.interp(t, (t.min(), t.max()), (0, 2)),
        }

    def verdict(self, at: Moment[Round]) -> Verdict:
        fit, f = at.step.fits[0], f"$F = {num(at.step.fits[0].f, 3)}$"
        steps, neurons = count(fit.k, "step"), count(len(fit.x) // 3, "hidden neuron")
        if fit.f > self.goal and (fit.status != "running" or not fit.k) and np.abs(self.points).max(initial=0) > 3:
            return Verdict(
                f"{f}. Your inputs lie far outside ±2: \\bold{{Rescale data}} makes them easier to learn.", "warn"
            )
        if fit.status == "running" and not fit.k:
            return Verdict(f"Before training: {neurons}, {f}. \\bold{{Press play}} to watch the network learn.")
        if len(self.algorithms) > 1:
            return self.race_verdict(at)
        if fit.status == "running":
            return Verdict(f"Learning: after {steps} the mean squared error is {f}.")
        if fit.status == "diverged":
            return Verdict(f"\\bold{{Diverged}} at step {fit.k}: the weights blew up. Lower the learning rate.", "bad")
        if fit.f <= self.goal:
            return Verdict(f"\\bold{{Goal reached}} in {steps} with {neurons}: {f}.", "good")
        if fit.f > at.run.steps[0].fits[0].f:
            return Verdict(
                f"\\bold{{Unstable:}} in {steps} the error has grown to {f}. Lower the learning rate.", "bad"
            )
        if not len(self.points) and fit.f < self.noise**2:
            text = f"\\bold{{Down to the noise:}} {f} after {steps}. A closer fit would only copy the noise."
            return Verdict(text, "good")
        if fit.status == "max_steps":
            level = fit.f > 0.99 * at.run.steps[fit.k // 2].fits[0].f
            more = f" It has stopped improving: {self.advice}." if level and fit.k > 100 else ""
            return Verdict(f"\\bold{{Out of steps:}} still {f} after {steps}.{more}", "warn")
        return Verdict(f"\\bold{{Stuck}} at a minimum above the goal, {f}. Try a new start or more neurons.", "warn")

    def race_verdict(self, at: Moment[Round]) -> Verdict:
        fits = dict(zip(self.algorithms, at.step.fits, strict=True))
        if home := [name for name, fit in fits.items() if fit.f <= self.goal]:
            best = min(home, key=lambda name: fits[name].k)
            text = f"First to the goal: \\bold{{{ALGORITHMS[best]}}}, in {count(fits[best].k, 'step')}."
            return Verdict(f"{text} By step {at.k}, {len(home)} of {len(fits)} got there.", "good")
        best = min(fits, key=lambda name: fits[name].f)
        lead = f"\\bold{{{ALGORITHMS[best]}}}, with $F = {num(fits[best].f, 3)}$"
        if at.status == "running":
            return Verdict(f"In the lead after {count(at.k, 'step')}: {lead}.")
        return Verdict(f"None has reached the goal. The closest is {lead}.", "warn")

    @property
    def advice(self) -> str:
        return "try more neurons" if self.algorithm in ("lm", "cg") else "try a faster algorithm"

    def standing(self, fit: Progress) -> str:
        ends = {"running": "learning", "max_steps": "out of steps", "diverged": "diverged"}
        return "goal reached" if fit.f <= self.goal else ends.get(fit.status, "stuck")

    def color(self, index: int) -> str:
        return RIVALS[self.algorithms[index]] if index else "accent"

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        below = "shares" if self.show_shares else "race" if len(self.algorithms) > 1 else "fit"
        height = {"shares": 1.55, "race": 1.95, "fit": 1.15}[below]
        stage.layout("fit error", f"{below} network", widths=(1.9, 1), heights=(height, 1))
        x, (p, t) = self.gliding(at, 0), self.data.T
        plot = stage.plot("fit", "", ("input $p$", *span(p, least=(-2.04, 2.04))), ("", *span(t, least=(-1, 3))))
        if not len(self.points):
            plot.curve(self.inputs, self.truth, "second", 2.2, name="target $g(p)$")
        plot.dots(self.data, "second", 7 if len(p) <= 81 else 4, name="data")
        edit_target(plot, self)
        self.draw_earlier(plot, at)
        pointed = stage.hovered("layer 1 neuron")
        if pointed is not None and pointed < len(x) // 3:
            self.highlight(plot, self.shares(x)[pointed], pointed)
        if self.show_shares:
            self.draw_shares(stage, at, x, pointed)
        for index in range(1, len(self.algorithms)):
            plot.curve(self.inputs, self.response(self.gliding(at, index)), self.color(index), 2)
        if self.show_errors:
            plot.segments(self.data, pairs(p, self.response(x, p)), "bad", 2, alpha=0.7, name="errors")
        plot.curve(self.inputs, self.response(x), "accent", 3.6, name="network", pin=True)
        a = self.response(x, self.p)[0]
        plot.handle("probe", (self.p, a), lambda point: {"p": point[0]}, size=12, axis="x")
        if stage.lit("probe") is not None:
            plot.label((self.p, a), f"$a({num(self.p, 3)}) = {num(a, 3)}$", "accent", 1.1, gap=14)

        self.draw_errors(stage, at)
        if below == "race":
            self.draw_race(stage, at.step.fits)
        w1, b1, w2, b2 = parts(x).values()
        layers = [
            Stack(w1, b1, self.transfer, colors=[neuron_color(j) for j in range(len(b1))]),
            Stack(w2, b2, "purelin"),
        ]
        network_diagram(stage, "network", f"1-{len(b1)}-1 network", layers, compact=True)

    def draw_earlier(self, plot: Plot, at: Moment[Round]) -> None:
        """The responses after 0, 1, 2, 4, 8, … steps (fewer in a long run), fading with age and numbered."""
        now = at.step.fits[0].k
        doubling = (0, *(2**n for n in range(15)))[:: at.last.fits[0].k.bit_length() // 7 + 1]
        if (earlier := [k for k in doubling if k < now]) and not self.compare:
            responses = self.response(np.array([at.run.steps[k].fits[0].x for k in earlier]))
            final = self.response(at.last.fits[0].x)
            for age, (k, response) in enumerate(zip(earlier[::-1], responses[::-1], strict=True)):
                plot.curve(self.inputs, response, "accent", 1.0, alpha=0.7 - 0.05 * age, name="earlier steps")
                apart = np.abs(response - final) * (np.abs(response - 1.2) < 1.7)
                if apart.max() > 0.12:
                    plot.label(
                        (self.inputs[apart.argmax()], response[apart.argmax()]), str(k), "accent", 0.85, "above", gap=2
                    )

    def shares(self, x: Array) -> Array:
        """A row w²ⱼa¹ⱼ for each hidden neuron."""
        _, second = self.network(x).forward(x, self.inputs[:, None])
        return (second.w * second.p).T

    def draw_shares(self, stage: Stage, at: Moment[Round], x: Array, pointed: int | None) -> None:
        """They get a scale of their own, because large shares often cancel each other."""
        shares = self.shares(x)
        up = ("", *span(shares, self.shares(at.last.fits[0].x), least=(-1, 1)))
        title = f"The response is the sum of these shares and $b² = {num(x[-1], 3)}$"
        plot = stage.plot("shares", title, ("", -2.04, 2.04), up)
        for j, share in enumerate(shares):
            faded = pointed not in (None, j)
            plot.curve(self.inputs, share, neuron_color(j), 3.2 if j == pointed else 2, alpha=0.3 if faded else 1.0)

    def highlight(self, plot: Plot, share: Array, j: int) -> None:
        color, label = neuron_color(j), f"$w²{sub(1, j + 1)}a¹{sub(j + 1)}$"
        plot.curve(self.inputs, share, color, 3.2)
        seen = np.argmin(np.abs(share - (plot.top + plot.bottom) / 2) + 0.01 * np.abs(self.inputs))
        if not plot.pointer_to(spot := (self.inputs[seen], share[seen]), color, label):
            plot.label(spot, label, color, 1.1)

    def draw_race(self, stage: Stage, fits: tuple[Progress, ...]) -> None:
        """The standings, which are also the key to the colors."""
        stage.table(
            "race",
            "",
            ["algorithm", "steps", "$F$", ""],
            len(fits),
            lambda i: [ALGORITHMS[self.algorithms[i]], str(fits[i].k), fits[i].f, self.standing(fits[i])],
            colors=self.color,
            shares=[2, 0.9, 1.3, 1.4],
            digits=3,
        )

    def draw_errors(self, stage: Stage, at: Moment[Round]) -> None:
        errors, named = at.series("errors"), len(self.algorithms) > 1 and self.show_shares
        traces = [
            Trace(errors[: end.k + 1, i], self.color(i), SHORT[algorithm] if named else "")
            for i, (algorithm, end) in enumerate(zip(self.algorithms, at.last.fits, strict=True))
        ]
        least = (self.goal / 2 if 1e-15 < self.goal < 1 else 1e-4, 1.0)
        plot = history(stage, at, "error", "Mean squared error $F$", traces, log=True, log_steps=True, least=least)
        if self.goal:
            plot.hline(self.goal, "good")
            plot.label((plot.left, self.goal), "goal", "good", gap=3)
