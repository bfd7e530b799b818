"""ART1 layer 2.

The neurons of layer 2 compete. The neuron with the largest input stays on, and it turns the others off.

Do: Click a cell of a¹, or drag a weight. Press play to watch the competition.
Book: p. 19-13
Also: nnd16al2
Topics: adaptive resonance, ART1, competition, winner-take-all, feedback
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Number,
    Numbers,
    Stage,
    Status,
    Verdict,
    _,
    action,
    answer,
    col,
    num,
    span,
    sub,
)
from nndgui.engine.arrays import padded, replaced
from nndgui.engine.dynamics.grossberg import Competition, feedback
from nndgui.engine.unsupervised.art import hardlim_plus

from ..families.flow import B_MINUS, B_PLUS, Flow, Now, draw_field, draw_limits, draw_path, now, states, time_text
from ..families.shunting import COMPETITION, bar_plot, colors_of, draw_responses
from ._parts import BINARY, FAST_EPSILON, LAYER_2, SHORT_DURATION, cell_row, draw_architecture, lamp


class Art1Layer2(Flow):
    gain = Number(10, _("gain of $f$"), 0, 20)
    b_plus = B_PLUS.but(hi=3)
    b_minus = B_MINUS.but(1, hi=3)
    a1 = Numbers([1, 0], _("output of layer 1, $𝐚¹$"), 0, 1, shape=[(2, 8)], symbol="a", **BINARY)
    w12 = Numbers(
        [[0.5, 0.5], [1, 0]],
        _("prototypes $𝐖^{1:2}$"),
        0,
        1,
        shape=[(2, 6), (2, 8)],
        symbol="w",
        help=_("Each row is the prototype of one neuron."),
    )
    epsilon = FAST_EPSILON.but()
    duration = SHORT_DURATION.but()

    first = ("gain", "b_plus", "b_minus")
    chance = {"w12": (0, 1), "b_plus": (0.5, 3), "b_minus": (0.5, 3)}
    presets = {
        "Figure 19.5": {},
        "Larger biases (P19.2)": {"b_plus": 2, "b_minus": 2},
        "A tie": {"a1": [1, 1]},
        "Too little gain": {"gain": 1},
    }
    challenges = (
        Challenge(_("Make neuron 1 the only winner."), lambda d, r: r["a"][0] == 1 == r["a"].sum(), {"a1": [0, 1]}),
        Challenge(
            _("With unequal inputs, keep two neurons on until the end."),
            lambda d, r: r["status"] == Status.FINISHED and r["a"].sum() > 1 and np.ptp(r["inputs"]) > 0.1,
            {"gain": 1},
        ),
    )

    def check(self) -> None:
        if len(self.a1) != self.w12.shape[1]:
            raise ValueError(
                "a1: " + _("needs {count} numbers, one for each column of w12").format(count=self.w12.shape[1])
            )

    def follow(self, changes: dict[str, Any]) -> Changes:
        a1, w12 = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("a1", "w12"))
        size = w12.shape[1] if "w12" in changes else len(a1)
        return changes | {"a1": padded(a1, size), "w12": padded(w12.T, size).T}

    @action(_("Add neuron"), enabled=lambda demo: len(demo.w12) < 6)
    def add_neuron(self, at: Now) -> Changes:
        """Add a prototype that is the mean of the others."""
        return {"w12": np.vstack([self.w12, self.w12.mean(axis=0).round(2)])}

    @action(_("Remove neuron"), enabled=lambda demo: len(demo.w12) > 2)
    def remove_neuron(self, at: Now) -> Changes:
        """Remove the last prototype."""
        return {"w12": self.w12[:-1]}

    @property
    def u(self) -> Array:
        """The input of each neuron."""
        return self.w12 @ self.a1

    @property
    def layer(self) -> Competition:
        return Competition(feedback("faster", self.gain), self.b_plus, self.b_minus, self.epsilon)

    def start(self) -> Array:
        return np.zeros(len(self.w12))

    def solution(self, t: Array) -> Any:
        return self.layer.response(t, self.u, self.start())

    def results(self, at: Now) -> dict[str, Any]:
        t, n = now(at)
        return {"t": t, "n": n, "a": hardlim_plus(n), "inputs": self.u}

    def verdict(self, at: Now) -> Verdict:
        on = np.flatnonzero(hardlim_plus(now(at)[1]))
        u = self.u.round(12)
        if not u.any():
            return Verdict(_("No neuron gets any input, so no neuron turns on."))
        if not len(on):
            return Verdict(_("No neuron is on at $t = {t}$.").format(t=time_text(at)))
        if len(on) == 1:
            text = _("Neuron {number} has won, because it has the largest input. It is the only neuron that is on.")
            return Verdict(text.format(number=on[0] + 1), "good")
        if (u[on] == u.max()).all():
            text = _("There is a tie: {count} neurons have the same input, so none of them can win.")
        elif not self.b_minus:
            text = _("With $b⁻ = 0$ no neuron can go below zero, so {count} neurons stay on.")
        elif at.status == Status.RUNNING:
            return Verdict(_("The competition is not over: {count} neurons are still on.").format(count=len(on)))
        else:
            text = _("There is no single winner: {count} neurons are still on. The layer needs more gain or more time.")
        return Verdict(text.format(count=len(on)), "warn")

    def draw(self, stage: Stage, at: Now) -> None:
        stage.show(
            Figure("response", _("Response in time"), self.draw_response),
            Figure("neurons", _("Inputs and outputs"), self.draw_neurons),
            more=[
                Figure("plane", _("State"), self.draw_plane),
                Figure("architecture", _("Place in ART1"), lambda stage, at: draw_architecture(stage, LAYER_2)),
            ],
            share=0.64 if len(self.w12) <= 3 else 0.5,
            below=True,
        )

    @property
    def limits(self) -> tuple[float, float]:
        room = 0.16 * (self.b_plus + self.b_minus)
        return span([-self.b_minus - room, self.b_plus + room], least=(-0.2, 0.2), pad=0)

    def draw_response(self, stage: Stage, at: Now) -> None:
        plot = self.time_plot(stage, "response", _("A neuron turns off when it is pushed below 0"), "$n²$", self.limits)
        draw_limits(plot, self.b_plus, self.b_minus)
        plot.hline(0, color="ink", width=1.4, dash="")
        draw_responses(plot, at)

    def draw_plane(self, stage: Stage, at: Now) -> None:
        if len(self.w12) > 2:
            bar_plot(stage, "plane", _("Only the winner stays above 0"), now(at)[1], self.limits)
            return
        title = _("The shaded states have one winner")
        plot = stage.plot("plane", title, ("$n²₁$", *self.limits), ("$n²₂$", *self.limits), square=True)
        plot.boxes([(0, 0), (0, 0)], [(plot.right, plot.bottom), (plot.left, plot.top)], color="good", alpha=0.1)
        rate = self.layer.rate(self.u.tolist(), (1, 1))
        draw_field(plot, lambda points: np.array([rate(point) for point in points.tolist()]), spacing=26)
        draw_path(plot, at, states(at), color="ink")

    def draw_neurons(self, stage: Stage, at: Now) -> None:
        """A row for each neuron: its prototype, the input that this gives, and its output."""
        neurons, size = self.w12.shape
        u, a = self.u, hardlim_plus(now(at)[1])
        left, pitch, row_height = 190, 46, 30
        right = left + pitch * size
        top = 20 + row_height * neurons
        title = _("The prototype that fits $𝐚¹$ best gives the largest input")
        canvas = stage.canvas("neurons", title, right + 290, top + 16)
        cell_row(
            canvas,
            "a1",
            _("output of layer 1, $𝐚¹$"),
            self.a1,
            (left, top),
            28,
            lambda a1: {"a1": a1},
            cell_width=pitch,
        )
        canvas.prompt((right - 8, top), _("Click a cell"), side="right")
        canvas.text((right + 220, top), _("output $𝐚²$"))
        for i, color in enumerate(colors_of(neurons)):
            y = top - 5 - row_height * (i + 1)
            canvas.text(
                (left, y), _("prototype of neuron {number}").format(number=i + 1), color=color, side="left", gap=7
            )
            for j, weight in enumerate(self.w12[i]):
                canvas.number(
                    f"w{sub(i + 1, j + 1)}",
                    (left + (j + 0.5) * pitch, y),
                    weight,
                    partial(self.with_weight, i, j),
                    color=color if self.a1[j] else "muted",
                    text=num(weight, digits=2),
                    reach=1.5,
                    size=0.88,
                )
            canvas.text(
                (right + 20, y), _("input {u}").format(u=num(u[i], digits=3)), color=color, side="right", fit=98
            )
            canvas.arrow((right + 125, y), (right + 198, y), color=color, width=1.8)
            lamp(canvas, (right + 220, y), a[i], color, size=22, text=str(a[i]))

    def with_weight(self, i: int, j: int, weight: float) -> Changes:
        return {"w12": replaced(self.w12, (i, j), max(weight, 0))}

    def working(self, at: Now) -> list[str]:
        t, n = now(at)
        factor = "" if self.gain == 1 else num(self.gain)
        return [
            Featured(COMPETITION),
            _("$f(n) = {gain}n²$ for $n ≥ 0$, and 0 otherwise.").format(gain=factor),
            Featured(f"$𝐮 = 𝐖^{{1:2}}𝐚¹ = {col(self.u)}$"),
            f"$𝐧²({num(t)}) = {answer(col(n))}$",
            f"$𝐚² = hardlim⁺(𝐧²) = {answer(col(hardlim_plus(n)))}$",
        ]
