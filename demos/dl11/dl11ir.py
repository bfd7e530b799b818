"""Impulse response.

The poles decide the response: their distance from the origin sets decay or growth, their angle sets oscillation.

Do: Drag a pole, and the feedback weights follow. Bring two real poles together and pull them off the axis as a pair,
then out through the unit circle.
Book: sequel, p. 11-18
Topics: poles, unit circle, stability, transfer function, state space, difference equation
Order: 3
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.linear_filter import ON_CIRCLE, feedback_with
from nndgui.engine.waveforms import waveform
from nndgui.model.demo import Challenge, Changes, Verdict, derived
from nndgui.model.notation import col, frac, mat, num, signed, sup, terms
from nndgui.model.parameters import Integer
from nndgui.model.run import Moment
from nndgui.picture import Stage, extent, span
from nndgui.picture.delays import OUTPUT
from nndgui.picture.sequences import Strip
from nndgui.picture.sketch import pairs

from ..ch14._timed import Tick
from ._linear import Linear, feedback_weights, input_weights
from ._poles import dragged

COLORS = ("second", "green", "purple", "gold")


def written(z: complex) -> str:
    return f"{num(z.real, 3)} {signed(z.imag, 3)}j" if z.imag else num(z.real, 3)


class ImpulseResponse(Linear):
    lw = feedback_weights([1, -0.24], 3, 4)
    iw = input_weights([0, 1], 2, 5)
    duration = Integer(20, "time points", 2, 200, limits=(1, 1000))

    presets = {
        "Fig. 11.14": {},
        "Sine wave (Fig. 11.5)": {"iw": [0, 0.6], "lw": [1.62, -1]},
        "P11.1": {"iw": [0, 2, -2], "lw": [3, -2], "duration": 6},
        "P11.3": {"lw": [0, -1]},
        "Ringing": {"lw": [1.6, -0.81]},
    }
    challenges = (
        Challenge(
            "Make a stable response that oscillates.",
            lambda d, r: r["stable"] and d.poles.imag.any(),
            {"lw": [1, -0.8]},
        ),
        Challenge(
            "Make a wave of period 6 that neither fades nor grows.",
            lambda d, r: r["radius"] < 1.04 and np.abs(d.poles - np.exp(1j * np.pi / 3)).min() < 0.04,
            {"lw": [1, -1]},
        ),
    )

    @property
    def signal(self) -> Array:
        return waveform("impulse", self.duration)

    @derived
    def poles(self) -> Array:
        return self.filter.poles()

    @derived
    def amplitudes(self) -> Array:
        return self.filter.amplitudes(self.poles)

    @property
    def radius(self) -> float:
        return float(np.abs(self.poles).max())

    def modes(self) -> Iterator[tuple[complex, complex, str]]:
        """(λ, A, colour) for each real pole and each pair, whose A is doubled."""
        for pole, amplitude, color in zip(self.poles, self.amplitudes, self.colors, strict=False):
            if pole.imag >= 0:
                yield pole, amplitude * (2 if pole.imag else 1), color

    @derived
    def colors(self) -> list[str]:
        upper = [pole for pole in self.poles if pole.imag >= 0]
        return [COLORS[int(np.argmin(np.abs(np.array(upper) - complex(z.real, abs(z.imag)))))] for z in self.poles]

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        phi, gamma = self.filter.state_space()
        return {
            "h": self.a[: at.k],
            "poles": pairs(self.poles.real, self.poles.imag),
            "amplitudes": pairs(self.amplitudes.real, self.amplitudes.imag),
            "radius": self.radius,
            "stable": self.radius < 1 - ON_CIRCLE,
            "phi": phi,
            "gamma": gamma,
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        angle = abs(np.angle(self.poles[np.argmax(np.abs(self.poles))]))
        swing = f" It swings with period {num(2 * np.pi / angle, 3)}." if angle > 1e-3 else ""
        if self.radius < 1 - ON_CIRCLE:
            return Verdict(f"Stable: the largest $|λ|$ is {num(self.radius, 3)}, so the response fades.{swing}", "good")
        lasting = [abs(amplitude) for pole, amplitude, _ in self.modes() if abs(pole) > self.radius - ON_CIRCLE]
        if not self.iw.any() or (lasting and max(lasting) < 1e-12 and at.status != "diverged"):
            state = "On the circle" if self.radius <= 1 + ON_CIRCLE else "Unstable"
            return Verdict(f"{state}: a pole has $|λ| = {num(self.radius, 3)}$, but these iw cancel its term.", "warn")
        if self.radius <= 1 + ON_CIRCLE:
            return Verdict(f"On the circle: the largest $|λ|$ is 1, so the response does not fade.{swing}", "warn")
        fate = self.stopped(at) if at.status == "diverged" else f"Its term grows without bound.{swing}"
        return Verdict(f"Unstable: a pole has $|λ| = {num(self.radius, 3)}$. {fate}", "bad")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        top = "plane diagram" if stage.is_wide() else "diagram diagram"
        widths = (1, 2.3 if stage.is_wide() else 1.35)
        stage.layout(top, "plane h", "table table", widths=widths, heights=(1.05, 2.1, self.table_height))
        self.draw_diagram(stage, at)
        self.draw_plane(stage)
        t = np.linspace(0, self.duration - 1, min(max(6 * self.duration, 60), 1200))
        modes = [((amplitude * pole**t).real, color) for pole, amplitude, color in self.modes()]
        h = self.a[np.abs(self.a) <= self.limit]
        reach = 1.6 * np.abs(h).max()
        y = span(h, *(np.clip(mode[t >= 1], -reach, reach) for mode, _ in modes), least=(-0.1, 0.1))
        plot = Strip(stage, "h", "Impulse response", self.clock(at), ("$h$", *y))
        for mode, color in modes:
            plot.curve(t, np.clip(mode, -1e15, 1e15), color, 1.5, alpha=0.55)
        plot.key("each pole's term" if modes else "", "faint", "")
        plot.sequence(self.a, OUTPUT, pin=True)
        self.draw_table(stage, at)

    def draw_plane(self, stage: Stage) -> None:
        points = pairs(self.poles.real, self.poles.imag)
        reach = extent(1.15 * points, least=1.5)
        plot = stage.plot("plane", "Poles", ("Re", *reach), ("Im", *reach), equal=True)
        plot.circle((0, 0), 1, "good", 1.5, fill=0.09)

        def led(index: int, way: Array) -> Changes:
            return {"lw": np.round(feedback_with(dragged(self.poles, index, way.reshape(-1, 2))), 10)}

        for i, (point, pole, color) in enumerate(zip(points, self.poles, self.colors, strict=True)):
            below = pole.imag < 0 if pole.imag else i % 2
            plot.label(point, written(pole), color, 1.0, "below" if below else "above", gap=11)
        plot.handles("pole", points, led, self.colors, size=13, snap=0.01, key_step=0.1)
        plot.grips[-1].stroke = led

    def working(self, at: Moment[Tick]) -> list[str]:
        def polynomial(coefficients: Any) -> str:
            return terms(((c, "D" * bool(d) + sup(d) * (d > 1)) for d, c in enumerate(coefficients)), 3)

        parts = [
            f"{signed(abs(a), 3)}·{num(abs(z), 3)}^t cos({num(np.angle(z), 3)}t {signed(np.angle(a), 3)})"
            if z.imag
            else f"{signed(a.real, 3)}·({num(z.real, 3)})^t"
            for z, a, _ in self.modes()
        ]
        closed = f"$h(t) = {' '.join(parts).removeprefix('+ ')}$ for $t≥{self.filter.settled_from}$"
        phi, gamma = self.filter.state_space()
        return [
            *super().working(at),
            f"$G(D) = {frac(polynomial(self.iw), polynomial([1, *-self.lw]))}$",
            closed if parts else "With a repeated or zero pole, $h$ is not a plain sum of powers.",
            f"$𝚽 = {mat(phi, 3)}$,  $𝚪 = {col(gamma, 3)}$",
        ]
