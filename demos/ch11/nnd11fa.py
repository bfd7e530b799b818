"""Function approximation.

A network learns to follow a curve if it has enough hidden neurons, a good start and a good training algorithm.

Do: Press play to repeat the training. Draw your own target in the plot, and point at a neuron to see what it adds.
Book: p. 11-18
Topics: backpropagation, training, curve fitting, regression, local minimum, Levenberg-Marquardt, hidden neurons
Order: 3
"""

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Choices,
    Figure,
    Moment,
    Plot,
    Stack,
    Stage,
    Status,
    Switch,
    Trace,
    Verdict,
    _,
    action,
    history,
    network_diagram,
    ngettext,
    num,
    pairs,
    sentences,
    series,
    span,
    sub,
)
from nndgui.engine.supervised.curve_fitting import Progress

from ._target import edit_target
from ._training import ALGORITHMS, Round, Training, hidden_neurons, parts

RIVALS = {"incremental": "gold", "sdbp": "rose", "mobp": "green", "vlbp": "violet", "cg": "ink", "lm": "teal"}
SHORT = {"incremental": _("incremental"), "sdbp": "SDBP", "mobp": "MOBP", "vlbp": "VLBP", "cg": "CGBP", "lm": "LMBP"}
STANDINGS: dict[str, str] = {
    Status.RUNNING: _("learning"),
    Status.MAX_STEPS: _("step limit"),
    Status.DIVERGED: _("diverged"),
}
MOST_EARLIER = 7
"""About so many earlier responses stay on the plot."""
GLOBAL_START = {"hidden": 3, "w1": [[2]] * 3, "b1": [3, 0, -3], "w2": [0.5, -0.5, 0.5]}
LOCAL_START = {"hidden": 3, "w1": [[4]] * 3, "b1": [4, 0, -4], "w2": [-0.5, 0.5, -0.5]}


def neuron_color(j: int) -> str:
    """Any but the colors of the response and the target."""
    return series(2 + j % 8)


class FunctionApproximation(Training):
    compare = Choices([], _("compare with"), SHORT, help=_("These algorithms also train, from the same start."))
    show_errors = Switch(False, _("Errors"), place="stage", help=_("Draw a bar from each data point to the response."))
    show_shares = Switch(
        False, _("Each neuron's part"), place="stage", help=_("Show what each hidden neuron adds to the response.")
    )

    first = ("hidden", "difficulty", "algorithm", "learning_rate", "momentum", "samples")
    presets = {
        "Figure 11.10: too few neurons": {"hidden": 3, "difficulty": 8, STEP: END},
        "Figure 11.11: five neurons, i = 6": {"difficulty": 6, "seed": 2, STEP: END},
        "Like Figure 11.12: global minimum": GLOBAL_START | {STEP: END},
        "Like Figure 11.13: local minimum": LOCAL_START | {STEP: END},
        "Race (E12.16)": {"compare": ["incremental", "sdbp", "mobp", "vlbp", "cg"], STEP: 0},
    }
    challenges = (
        Challenge(
            _("Reach the goal at difficulty 4 with only three neurons."),
            lambda d, r: d.fits_sine(4, r["mse"]) and r["parameter_count"] <= 10,
            GLOBAL_START,
        ),
        Challenge(
            _("Give the network enough neurons for difficulty 8."),
            lambda d, r: d.fits_sine(8, r["mse"]),
            {"difficulty": 8, "hidden": 12},
        ),
        Challenge(
            _("Draw your own curve, and train until the error is below 0.01."),
            lambda d, r: len(d.curve) > 1 and r["mse"] < 0.01,
            {"curve": [[-2, 0], [0, 2], [2, 0]], "goal": 0.005},
        ),
    )

    def fits_sine(self, difficulty: float, mse: float) -> bool:
        return self.difficulty == difficulty and not len(self.curve) and not len(self.points) and mse <= 1e-4

    @property
    def algorithms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.algorithm, *self.compare)))

    @action(_("Continue from here"))
    def keep_weights(self, at: Moment[Round]) -> Changes:
        """Make the present weights the initial ones, to continue with another target or algorithm."""
        return parts(at.step.fits[0].x) | {STEP: 0}

    @action(_("Rescale data"), enabled=lambda demo: len(demo.points))
    def rescale(self, at: Moment[Round]) -> Changes:
        """Map your own inputs onto −2…2 and their targets onto 0…2, which is what the initial weights expect."""
        p, t = self.points, self.targets
        return {
            "points": np.interp(p, (p.min(), p.max()), (-2, 2)),
            "targets": np.interp(t, (t.min(), t.max()), (0, 2)),
        }

    def verdict(self, at: Moment[Round]) -> Verdict:
        fit = at.step.fits[0]
        running = fit.status == Status.RUNNING
        error = _("The mean squared error is {f}.").format(f=num(fit.f, digits=3))
        if fit.f > self.goal and (not running or not fit.k) and np.abs(self.points).max(initial=0) > 3:
            text = _("Your inputs lie far outside ±2, which makes them hard to learn.")
            return Verdict(sentences(text, error), "warn", _("Press “Rescale data”."))
        if running and not fit.k:
            return Verdict(sentences(_("The network is not trained yet."), error), hint=_("Press play to train it."))
        if len(self.algorithms) > 1:
            return self.race_verdict(at)
        if running:
            return Verdict(sentences(_("The network is learning."), error))
        ending = self.ending(at)
        return ending._replace(text=sentences(ending.text, error))

    def ending(self, at: Moment[Round]) -> Verdict:
        """Why the training has stopped."""
        fit = at.step.fits[0]
        if fit.status == Status.DIVERGED:
            return Verdict(_("The weights diverged, because the learning rate is too high."), "bad")
        if fit.f <= self.goal:
            text = ngettext(
                "The network reached the goal in {k} step.", "The network reached the goal in {k} steps.", fit.k
            )
            return Verdict(text.format(k=fit.k), "good")
        if fit.f > at.steps[0].fits[0].f:
            return Verdict(_("The error has grown, because the learning rate is too high."), "bad")
        if not len(self.points) and fit.f < self.noise**2:
            return Verdict(_("The error is as small as the noise, so a closer fit would only copy the noise."), "good")
        if fit.status != Status.MAX_STEPS:
            text = _("The training is stuck at a minimum above the goal.")
            return Verdict(text, "warn", _("Try a new start or more neurons."))
        if fit.k > 100 and fit.f > 0.99 * at.steps[fit.k // 2].fits[0].f:
            hint = _("Try more neurons.") if self.algorithm in ("lm", "cg") else _("Try a faster algorithm.")
            return Verdict(_("The network has stopped improving."), "warn", hint)
        return Verdict(_("The training reached the step limit before the goal."), "warn")

    def race_verdict(self, at: Moment[Round]) -> Verdict:
        fits = dict(zip(self.algorithms, at.step.fits, strict=True))
        if arrived := [name for name, fit in fits.items() if fit.f <= self.goal]:
            best = min(arrived, key=lambda name: fits[name].k)
            text = _(
                "The first to reach the goal is \\bold{{{name}}}, at step {k}. So far {n} of {all} have reached it."
            )
            return Verdict(text.format(name=ALGORITHMS[best], k=fits[best].k, n=len(arrived), all=len(fits)), "good")
        best = min(fits, key=lambda name: fits[name].f)
        text = _("The algorithm with the lowest error is \\bold{{{name}}}, with {f}.")
        text = text.format(name=ALGORITHMS[best], f=num(fits[best].f, digits=3))
        if at.status == Status.RUNNING:
            return Verdict(text)
        return Verdict(sentences(_("None has reached the goal."), text), "warn")

    def standing(self, fit: Progress) -> str:
        return _("goal reached") if fit.f <= self.goal else STANDINGS.get(fit.status, _("stuck"))

    def color(self, index: int) -> str:
        return RIVALS[self.algorithms[index]] if index else "accent"

    def draw(self, stage: Stage, at: Moment[Round]) -> None:
        errors = Figure("error", _("Error"), self.draw_errors)
        network = Figure("network", _("Network"), self.draw_network)
        shares = Figure("shares", _("Each neuron's part"), self.draw_shares)
        others = [shares, network, errors] if self.show_shares else [errors, network, shares]
        racing = len(self.algorithms) > 1
        if racing:
            others.insert(1, Figure("race", _("Comparison"), self.draw_race, weight=1.2))
        stage.show(
            Figure("fit", _("Target and response"), self.draw_fit),
            *others[:2],
            more=others[2:],
            share=0.56 if racing else 0.62,
            below=racing,
        )

    def draw_fit(self, stage: Stage, at: Moment[Round]) -> None:
        x = self.gliding(at, 0)
        p, t = self.data.T
        across = (_("input $p$"), *span(p, least=(-2.04, 2.04)))
        plot = stage.plot(
            "fit", _("Training moves the network's response toward the target"), across, ("", *span(t, least=(-1, 3)))
        )
        if at.outcome != Status.RUNNING and at.step.fits[0].k < at.last.fits[0].k and not self.compare:
            final = self.response(at.last.fits[0].x)
            plot.curve(self.inputs, final, color="accent", width=9, alpha=0.2, name=_("after training"))
        if not len(self.points):
            plot.curve(self.inputs, self.truth, color="second", width=2.2, name=_("target $g(p)$"))
        plot.dots(self.data, color="second", size=8 if len(p) <= 81 else 4, name=_("data"))
        edit_target(plot, self)
        if not self.compare:
            self.draw_earlier(plot, at)
        pointed = stage.hovered("layer 1 neuron")
        if pointed is not None and pointed < hidden_neurons(x):
            self.highlight(plot, self.shares(x)[pointed], pointed)
        for index in range(1, len(self.algorithms)):
            plot.curve(self.inputs, self.response(self.gliding(at, index)), color=self.color(index), width=2.2)
        if self.show_errors:
            plot.segments(self.data, pairs(p, self.response(x, p)), color="bad", width=2, alpha=0.7, name=_("errors"))
        plot.curve(self.inputs, self.response(x), color="accent", width=3.6, name=_("network"), pin=True)
        probe = (self.p, self.response(x, self.p)[0])
        plot.handle("probe", probe, lambda point: {"p": point[0]}, size=12, axis="x")
        if stage.lit("probe") is not None:
            plot.label(
                probe, f"$a({num(self.p, digits=3)}) = {num(probe[1], digits=3)}$", color="accent", size=1.1, gap=14
            )
        plot.prompt(plot.offset((plot.left, plot.top), 10, -10), _("Draw your own target here"))

    def draw_earlier(self, plot: Plot, at: Moment[Round]) -> None:
        """The responses after 0, 1, 2, 4, 8, … steps (fewer in a long run), fading with age and numbered."""
        fit = at.step.fits[0]
        stride = fit.k.bit_length() // MOST_EARLIER + 1
        doubling = [0, *(2**n for n in range(fit.k.bit_length()))]
        earlier = [k for k in doubling[::stride] if k < fit.k]
        if not earlier:
            return
        responses = self.response(np.array([at.steps[k].fits[0].x for k in earlier]))
        present = self.response(fit.x)
        for age, (k, response) in enumerate(zip(earlier[::-1], responses[::-1], strict=True)):
            plot.curve(
                self.inputs, response, color="accent", width=1.0, alpha=0.7 - 0.05 * age, name=_("earlier steps")
            )
            in_view = (response > plot.bottom + 0.5) & (response < plot.top - 0.1)
            apart = np.where(in_view, np.abs(response - present), 0)
            if apart.max() > 0.12:
                spot = (self.inputs[apart.argmax()], response[apart.argmax()])
                plot.label(spot, str(k), color="accent", size=0.85, side="above", gap=2)

    def draw_network(self, stage: Stage, at: Moment[Round]) -> None:
        w1, b1, w2, b2 = parts(self.gliding(at, 0)).values()
        colors = [neuron_color(j) for j in range(len(b1))]
        layers = [Stack(w1, b1, self.transfer, colors=colors), Stack(w2, b2, "purelin")]
        title = ngettext("The network has {n} hidden neuron", "The network has {n} hidden neurons", len(b1))
        network_diagram(stage, "network", title.format(n=len(b1)), layers, compact=True)

    def shares(self, x: Array) -> Array:
        """A row w²ⱼa¹ⱼ for each hidden neuron."""
        second = self.network(x).forward(x, self.inputs[:, None])[1]
        return (second.w * second.p).T

    def draw_shares(self, stage: Stage, at: Moment[Round]) -> None:
        """They get a scale of their own, because large shares often cancel each other."""
        x = self.gliding(at, 0)
        shares = self.shares(x)
        pointed = stage.hovered("layer 1 neuron")
        up = ("", *span(shares, self.shares(at.last.fits[0].x), least=(-1, 1)))
        title = _("These parts are added to $b² = {b}$").format(b=num(x[-1], digits=3))
        plot = stage.plot("shares", title, ("$p$", self.inputs[0], self.inputs[-1]), up)
        for j, share in enumerate(shares):
            alpha = 1.0 if pointed in (None, j) else 0.3
            plot.curve(self.inputs, share, color=neuron_color(j), width=3.2 if j == pointed else 2, alpha=alpha)

    def highlight(self, plot: Plot, share: Array, j: int) -> None:
        color = neuron_color(j)
        label = f"$w²{sub(1, j + 1)}a¹{sub(j + 1)}$"
        plot.curve(self.inputs, share, color=color, width=3.2)
        central = np.argmin(np.abs(share - (plot.top + plot.bottom) / 2) + 0.01 * np.abs(self.inputs))
        spot = (self.inputs[central], share[central])
        if not plot.pointer_to(spot, color=color, label=label):
            plot.label(spot, label, color=color, size=1.1)

    def draw_race(self, stage: Stage, at: Moment[Round]) -> None:
        """The standings, which are also the key to the colors."""
        fits = at.step.fits
        stage.table(
            "race",
            _("All algorithms have the same start"),
            [_("algorithm"), _("steps"), "$F$", ""],
            len(fits),
            lambda i: [ALGORITHMS[self.algorithms[i]], str(fits[i].k), fits[i].f, self.standing(fits[i])],
            colors=self.color,
            shares=[2.3, 0.8, 1.2, 1.4],
            digits=3,
        )

    def draw_errors(self, stage: Stage, at: Moment[Round]) -> None:
        errors = at.series("errors")
        named = len(self.algorithms) > 1 and "race" not in stage.shown_figures
        traces = [
            Trace(errors[: end.k + 1, i], color=self.color(i), name=SHORT[algorithm] if named else "")
            for i, (algorithm, end) in enumerate(zip(self.algorithms, at.last.fits, strict=True))
        ]
        least = (self.goal / 2 if 1e-15 < self.goal < 1 else 1e-4, 1.0)
        title = _("The error should fall to the goal")
        plot = history(stage, at, "error", title, traces, log=True, log_steps=True, least=least)
        if self.goal:
            plot.hline(self.goal, color="good")
            plot.label((plot.left, self.goal), _("goal"), color="good", gap=3)
