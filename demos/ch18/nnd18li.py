"""Leaky integrator.

The input sets where the response ends, and the time constant sets only how fast it gets there.

Do: Drag the input level, the start value or the 63% mark. Pull the orange line in from the right edge to end the input.
Book: p. 18-10
Also: nnd15li
Topics: leaky integrator, time constant, differential equation, Euler step, continuous time
Order: 1
"""

import math
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.grossberg import difference_equation, leaky_integrator
from nndgui.model.demo import Adjust, Challenge, Verdict
from nndgui.model.notation import frac, num, par, signed
from nndgui.model.parameters import Number
from nndgui.picture import Plot, Stage, span
from nndgui.picture.blocks import block, wire
from nndgui.picture.sketch import pairs

from ._flow import (
    EPSILON,
    INPUT_OFF,
    Flow,
    Now,
    draw_cursor,
    draw_curves,
    draw_input_off,
    moment_of,
    now,
    roomy,
    states,
)

MOST_CIRCLES = 250


class LeakyIntegrator(Flow):
    p = Number(1, "input p", 0, 10, limits=(-1e9, None))
    epsilon = EPSILON.but()
    n0 = Number(0, "start n(0)", 0, 10, limits=(-1e9, None))
    input_off = INPUT_OFF.but()
    euler_step = Number(
        0, "Euler step Δ", 0, 1, step=0.01, help="Compare a difference equation with this step; 0 hides it."
    )

    chance = {"p": (0.5, 5), "epsilon": (0.2, 2.5)}
    presets = {
        "Figure 18.10": {},
        "Fast (P18.1)": {"epsilon": 0.125, "duration": 2},
        "Difference equation (P18.2)": {"euler_step": 0.1, "duration": 1},
        "Leaking away": {"input_off": 2.5},
        "Exercise E18.1 i": {"n0": 1, "p": 0.5},
        "Steps too long": {"epsilon": 0.2, "euler_step": 0.42},
    }
    challenges = (
        Challenge(
            "Make the response equal 2 at t = 1, to within 0.05.",
            lambda d, r: abs(d.response(1.0) - 2) < 0.05,
            {"p": 3.16},
        ),
        Challenge(
            "Choose ε and an Euler step Δ that make the circles blow up.",
            lambda d, r: d.circles_diverge,
            {"epsilon": 0.2, "euler_step": 0.5},
        ),
    )

    def check(self) -> None:
        if 0 < self.euler_step < 1e-6:
            raise ValueError("euler_step: must be 0 or at least 1e-6")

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
        if self.circles_diverge:
            return Verdict(
                "With $Δ > 2ε$ each step overshoots more: the circles diverge, the true response does not.", "bad"
            )
        if t >= self.off:
            return Verdict(f"{moment_of(at)} the input is gone, and $n = {num(n, 3)}$ leaks away toward 0.")
        if self.n0 == self.p:
            return Verdict("The response starts at the input level, so it has nowhere to go.")
        return Verdict(
            f"{moment_of(at)} the response has covered {-math.expm1(-t / self.epsilon):.0%} of the way to $p$."
        )

    def draw(self, stage: Stage, at: Now) -> None:
        p, n0, epsilon, end = self.p, self.n0, self.epsilon, self.duration
        stage.layout("diagram", "response", heights=(1, 3.2))
        self.draw_diagram(stage, at)
        lo, hi = roomy([1.05 * p, 1.05 * n0], least=(0, 1.25))
        circles = np.empty((0, 2))
        if self.euler_step:
            last = math.floor((end + 1e-9) / self.euler_step)
            j = np.arange(0.0, last + 1, 2 * (last // (2 * MOST_CIRCLES)) + 1)
            circles = pairs(j * self.euler_step, np.clip(self.euler(j), -1e15, 1e15))
            lo, hi = span(np.clip(circles[:, 1], lo - 2 * (hi - lo), hi + 2 * (hi - lo)), least=(lo, hi))
        plot = self.time_plot(stage, "response", "", "$n$", (lo - 0.04 * (hi - lo), hi))
        draw_input_off(plot, self.input_off, end)
        self.draw_input(plot)
        if self.off > 0:
            plot.line([(0, n0), (epsilon, p)], "muted", 1.0, name="tangent at the start")
        draw_curves(plot, at, states(at), ["accent"], ["response $n$"])
        if len(circles):
            plot.line(circles, "purple", 1.0, alpha=0.5)
            plot.dots(circles, "purple", 8 if len(circles) < 80 else 5, hollow=True, name="difference equation")
        if epsilon <= self.off:
            mark = (epsilon, float(self.response(epsilon)))
            plot.line([(epsilon, plot.bottom), mark], "green", 1.0, dash="dot")
            plot.handle(
                "63% mark", mark, lambda q: {"epsilon": max(q[0], end / 500)}, "green", shape="diamond", axis="x"
            )
            plot.label(mark, "63% at $t = ε$", "green", side="below right" if p >= n0 else "above right", gap=11)
        plot.handle("start", (0, n0), lambda q: {"n0": q[1]}, axis="y")
        draw_cursor(plot, at, now(at)[1], "accent")

    def draw_input(self, plot: Plot) -> None:
        p, until = self.p, min(self.off, self.duration)
        drop = [(until, 0), (self.duration, 0)] if until < self.duration else []
        plot.line([(0, p), (until, p), *drop], "second", 1.6, dash="dash", name="input $p$")
        plot.grip_line("input line", (0, p), (until, p), lambda q: {"p": q[1]}, "second", axis="y")
        plot.handle("input", (0.6 * until, p), lambda q: {"p": q[1]}, "second", axis="y")

    def draw_diagram(self, stage: Stage, at: Now) -> None:
        """Figure 18.9."""
        t, (n,) = now(at)
        p = self.p if t < self.off else 0.0
        canvas = stage.canvas("diagram", "", 660, 96)
        wire(canvas, [(90, 64), (155, 64)], "+", "second")
        wire(canvas, [(185, 64), (285, 64)])
        wire(canvas, [(345, 64), (455, 64)])
        wire(canvas, [(505, 64), (650, 64)], color="accent")
        wire(canvas, [(545, 64), (545, 14), (170, 14), (170, 49)], "the leak", "accent")
        canvas.text((158, 34), "−", "accent")
        canvas.badge((170, 64), "Σ")
        block(canvas, (315, 64), "$1/ε$", (60, 38))
        block(canvas, (480, 64), "∫", (50, 38))
        canvas.number(
            "p",
            (52, 64),
            self.p,
            lambda v: {"p": v},
            "second",
            text=f"$p = {num(self.p, 3)}$" if p == self.p else "$p$ is off",
        )
        canvas.text((232, 64), num(round(p - n, 4), 3), "ink", 0.95, "above")
        canvas.text(
            (398, 64), f"$\\dot{{n}} = {num(round((p - n) / self.epsilon, 4), 3)}$", "ink", 0.95, "above", fit=104
        )
        canvas.text((596, 64), f"$n = {num(n, 3)}$", "accent", 1.05, "above", fit=110)

    def working(self, at: Now) -> list[str]:
        t, (n,) = now(at)
        lines = [f"$ε{frac('dn', 'dt')} = −n + p$"]
        if t < self.off:
            put_in = f"{num(self.p)} {signed(self.n0 - self.p)}·e^{{{num(-t / self.epsilon)}}}"
            lines += [f"$n(t) = p + (n(0) − p)e^{{−t/ε}} = {put_in} = {num(n)}$"]
        else:
            put_in = f"{par(self.response(self.off))}·e^{{{num((self.off - t) / self.epsilon)}}}"
            lines += [
                f"The input ended at $T = {num(self.off)}$.",
                f"$n(t) = n(T)e^{{−(t−T)/ε}} = {put_in} = {num(n)}$",
            ]
        if self.euler_step:
            lines += [f"$n(t + Δ) = n(t) + {num(self.euler_step / self.epsilon)}(p − n(t))$"]
            lines += [f"The circles have reached {num(self.results(at)['n_euler'])}."]
        return lines
