"""Leaky integrator.

The input $p$ sets where the response ends. The time constant $ε$ sets only how fast it gets there.

Do: Drag the 63% mark or the input. To end the input, drag the line at the right edge to the left.
Book: p. 18-10
Also: nnd15li
Topics: leaky integrator, time constant, differential equation, Euler step, continuous time
Order: 1
"""

import math
from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Array,
    Challenge,
    Changes,
    Featured,
    Figure,
    Number,
    Plot,
    Stage,
    Verdict,
    _,
    answer,
    frac,
    num,
    pairs,
    par,
    signed,
    span,
)
from nndgui.engine.dynamics.grossberg import difference_equation, leaky_integrator
from nndgui.picture.diagrams.blocks import block, wire

from ..families.flow import (
    EPSILON,
    INPUT_OFF,
    STEPS,
    Flow,
    Now,
    draw_cursor,
    draw_curves,
    draw_input_off,
    hides_end,
    now,
    roomy,
    states,
    time_text,
)
from ..families.shunting import settling

MOST_CIRCLES = 250


class LeakyIntegrator(Flow):
    p = Number(1, _("input $p$"), 0, 10, limits=(-1e9, None))
    epsilon = EPSILON.but()
    n0 = Number(0, _("start $n(0)$"), 0, 10, limits=(-1e9, None))
    input_off = INPUT_OFF.but()
    euler_step = Number(
        0,
        _("Euler step $Δ$"),
        0,
        1,
        step=0.01,
        help=_("Circles show the difference equation with this step. At 0 they are hidden."),
    )

    first = ("p", "epsilon", "n0")
    opens_at = 100
    chance = {"p": (0.5, 5), "epsilon": (0.2, 2.5)}
    presets = {
        "Figure 18.10": {},
        "Fast (P18.1)": {"epsilon": 0.125, "duration": 2, STEP: 31},
        "Difference equation (P18.2)": {"euler_step": 0.1, "duration": 1, STEP: END},
        "Leaking away": {"input_off": 2.5, STEP: 350},
        "Exercise E18.1 i": {"n0": 1, "p": 0.5},
        "Steps too long": {"epsilon": 0.2, "euler_step": 0.42, STEP: END},
    }
    challenges = (
        Challenge(
            _("Make the response equal 2 at t = 1, to within 0.05."),
            lambda d, r: abs(d.response(1.0) - 2) < 0.05,
            {"p": 3.16},
        ),
        Challenge(
            _("Choose ε and an Euler step Δ that make the circles diverge."),
            lambda d, r: d.circles_diverge,
            {"epsilon": 0.2, "euler_step": 0.5},
        ),
    )

    def check(self) -> None:
        if 0 < self.euler_step < 1e-6:
            raise ValueError("euler_step: " + _("must be 0 or at least 1e-6"))

    def adjust(self) -> dict[str, Adjust]:
        return {"input_off": Adjust(range=(0, self.duration))}

    @property
    def off(self) -> float:
        return math.inf if self.input_off is None else self.input_off

    @property
    def circles_diverge(self) -> bool:
        """Steps that are too long magnify any gap between n and the input."""
        gap = (self.off > 0 and self.n0 != self.p) or (self.off < self.duration and self.n0 != 0)
        return gap and self.euler_step > 2 * self.epsilon

    def response(self, t: Any) -> Array:
        return leaky_integrator(t, self.p, self.epsilon, self.n0, self.off)

    def euler(self, j: Any) -> Array:
        return difference_equation(j, self.euler_step, self.p, self.epsilon, self.n0, self.off)

    def solution(self, t: Array) -> list[Array]:
        return [self.response(t)[:, None]]

    def results(self, at: Now) -> dict[str, Any]:
        t, (n,) = now(at)
        euler = float(self.euler(np.floor((t + 1e-9) / self.euler_step))) if self.euler_step else None
        return {"t": t, "n": n, "n_euler": euler}

    def verdict(self, at: Now) -> Verdict:
        t, (n,) = now(at)
        if self.circles_diverge and not hides_end(at):
            return Verdict(_("The difference equation diverges, because $Δ > 2ε$. The true response does not."), "bad")
        if t >= self.off:
            text = _("The input has ended, so the response decays toward 0. At $t = {t}$ it is {n}.")
            return Verdict(text.format(t=time_text(at), n=num(n, digits=3)))
        if self.n0 == self.p:
            return Verdict(_("The response starts at the level of the input, so it does not change."))
        text = _("The response moves toward the input. At $t = {t}$ it has covered {share} of the distance.")
        return Verdict(text.format(t=time_text(at), share=f"{-math.expm1(-t / self.epsilon):.0%}"))

    def draw(self, stage: Stage, at: Now) -> None:
        response = Figure("response", _("Response"), self.draw_response)
        stage.show(response, Figure("diagram", _("Diagram"), self.draw_diagram), share=0.72, below=True)

    def circles(self, until: float) -> Array:
        """The points (t, n) of the difference equation. Very many are thinned by an odd stride, to keep a zigzag."""
        if not self.euler_step:
            return np.empty((0, 2))
        last = math.floor((until + 1e-9) / self.euler_step)
        j = np.arange(0.0, last + 1, 2 * (last // (2 * MOST_CIRCLES)) + 1)
        return pairs(j * self.euler_step, np.clip(self.euler(j), -1e15, 1e15))

    def draw_response(self, stage: Stage, at: Now) -> None:
        circles = self.circles(at.step.t[at.count - 1])
        lo, hi = roomy([1.05 * self.p, 1.05 * self.n0], least=(0, 1.25))
        if len(circles):
            lo, hi = span(np.clip(circles[:, 1], lo - 2 * (hi - lo), hi + 2 * (hi - lo)), least=(lo, hi))
        title = _("In each time constant $ε$, the response covers 63% of the remaining distance")
        plot = self.time_plot(stage, "response", title, "$n$", (lo - 0.04 * (hi - lo), hi))
        draw_input_off(plot, self.input_off, self.duration)
        self.draw_input(plot)
        draw_curves(plot, at, states(at), ["accent"], names=[_("response $n$")])
        if len(circles):
            plot.line(circles, color="purple", width=1.2, alpha=0.6)
            size = 9 if len(circles) < 80 else 5
            plot.dots(circles, color="purple", size=size, hollow=True, name=_("difference equation"))
        if self.epsilon <= (min(self.off, now(at)[0]) if hides_end(at) else self.off):
            self.draw_time_constant(plot)
        plot.handle("start", (0, self.n0), lambda point: {"n0": point[1]}, axis="y")
        draw_cursor(plot, at, now(at)[1], "accent")

    def draw_time_constant(self, plot: Plot) -> None:
        def move(point: Array) -> Changes:
            return {"epsilon": max(point[0], self.duration / STEPS)}

        mark = (self.epsilon, float(self.response(self.epsilon)))
        plot.line([(self.epsilon, plot.bottom), mark], color="ink", width=1.4, dash="dot")
        plot.handle("63% mark", mark, move, color="ink", shape="diamond", size=18, axis="x")
        plot.label(mark, _("63% at $t = ε$"), size=1.1, side="above left", gap=11)
        plot.prompt(mark, _("Drag to change $ε$"))

    def draw_input(self, plot: Plot) -> None:
        def move(point: Array) -> Changes:
            return {"p": point[1]}

        p, until = self.p, min(self.off, self.duration)
        drop = [(until, 0), (self.duration, 0)] if until < self.duration else []
        plot.line([(0, p), (until, p), *drop], color="second", width=2.2, dash="dash")
        plot.grip_line("input line", (0, p), (until, p), move, color="second", axis="y")
        plot.handle("input", (0.6 * until, p), move, color="second", axis="y", label=_("input $p$"))

    def draw_diagram(self, stage: Stage, at: Now) -> None:
        """Figure 18.9, with the present value of each signal."""
        t, (n,) = now(at)
        is_on = t < self.off
        gap = (self.p if is_on else 0.0) - n
        canvas = stage.canvas("diagram", _("The response changes in proportion to $p − n$"), 660, 96)
        wire(canvas, [(90, 64), (155, 64)], "+", color="second")
        wire(canvas, [(185, 64), (285, 64)], num(round(gap, 4), digits=3))
        wire(canvas, [(345, 64), (455, 64)])
        wire(canvas, [(505, 64), (650, 64)], color="accent")
        wire(canvas, [(545, 64), (545, 14), (170, 14), (170, 49)], _("leak"), color="accent")
        canvas.text((158, 34), "−", color="accent")
        canvas.badge((170, 64), "Σ")
        block(canvas, (315, 64), "$1/ε$", size=(60, 38))
        block(canvas, (480, 64), "∫", size=(50, 38))
        shown = f"$p = {num(self.p, digits=3)}$" if is_on else _("$p$ is off")
        canvas.number("p", (52, 64), self.p, lambda p: {"p": p}, color="second", text=shown)
        rate = num(round(gap / self.epsilon, 4), digits=3)
        canvas.text((398, 64), rf"$\dot{{n}} = {rate}$", size=0.95, side="above", fit=104)
        canvas.text((596, 64), f"$n = {num(n, digits=3)}$", color="accent", size=1.05, side="above", fit=110)

    def working(self, at: Now) -> list[str]:
        t, (n,) = now(at)
        lines: list[str] = [Featured(f"$ε{frac('dn', 'dt')} = −n + p$")]
        if t < self.off:
            solution = answer(settling(self.n0, self.p, 1 / self.epsilon))
            lines.append(f"$n(t) = p + (n(0) − p)e^{{−t/ε}} = {solution}$")
            put_in = f"{num(self.p)} {signed(self.n0 - self.p)}·e^{{{num(-t / self.epsilon)}}}"
        else:
            lines.append(_("The input ended at $T = {t}$.").format(t=num(self.off)))
            lines.append("$n(t) = n(T)e^{−(t−T)/ε}$")
            put_in = f"{par(self.response(self.off))}·e^{{{num((self.off - t) / self.epsilon)}}}"
        lines.append(Featured(f"$n({num(t)}) = {put_in} = {answer(num(n))}$"))
        return lines + self.euler_working(t) if self.euler_step else lines

    def euler_working(self, t: float) -> list[str]:
        """The step of the difference equation in which the time t lies."""
        delta = self.euler_step
        j = max(np.ceil(t / delta - 1e-9), 1)
        share = delta / self.epsilon
        p = self.p if j - 1 < self.off / delta - 1e-9 else 0
        put_in = f"{par(1 - share)}·{par(self.euler(j - 1))} + {par(share)}·{par(p)}"
        return [
            "# " + _("Difference equation"),
            f"$n(t + Δ) = (1 − {frac('Δ', 'ε')})n(t) + {frac('Δ', 'ε')}p$",
            f"$n({num(j * delta)}) = {put_in} = {answer(num(self.euler(j)))}$",
        ]
