"""Impulse response.

The poles of a linear network decide its response: it fades if they are inside the unit circle, and grows otherwise.

Do: Drag a pole out of the circle. Drag one pole onto the other and then upward, to make the response oscillate.
Book: sequel, p. 11-18
Topics: poles, unit circle, stability, transfer function, state space, difference equation
Order: 3
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Figure,
    Integer,
    Moment,
    Stage,
    Status,
    Verdict,
    _,
    col,
    derived,
    extent,
    frac,
    mat,
    num,
    pairs,
    sentences,
    signed,
    span,
    sup,
    terms,
)
from nndgui.engine.dynamics.linear_filter import ON_CIRCLE, Filter, feedback_with
from nndgui.engine.dynamics.waveforms import waveform
from nndgui.picture.diagrams.delays import OUTPUT
from nndgui.picture.diagrams.sequences import Strip

from ..families.timed import PREDICT, Tick
from ._linear import LIMIT, LinearNeuron, diagram_figure, feedback_weights, input_weights, stopped, table_figure
from ._poles import dragged

COLORS = ("second", "purple", "gold", "teal")


class Mode(NamedTuple):
    """The term Aλᵗ of a real pole, or of a pair of poles, whose A is doubled."""

    pole: complex
    amplitude: complex
    color: str

    def written(self) -> str:
        """The term with its sign in front."""
        pole, amplitude = self.pole, self.amplitude
        if not pole.imag:
            return f"{signed(amplitude.real, 3)}·({num(pole.real, digits=3)})^t"
        wave = f"cos({num(np.angle(pole), digits=3)}t {signed(float(np.angle(amplitude)), 3)})"
        return f"{signed(abs(amplitude), 3)}·{num(abs(pole), digits=3)}^t {wave}"


def complex_number(z: complex) -> str:
    real = num(z.real, digits=3)
    return f"{real} {signed(z.imag, 3)}j" if z.imag else real


def polynomial_in_delay(coefficients: Any) -> str:
    powers = ["", "D", *("D" + sup(d) for d in range(2, len(coefficients)))]
    return terms(zip(coefficients, powers, strict=False), 3)


class ImpulseResponse(LinearNeuron):
    lw = feedback_weights([1, -0.24], 3, 4)
    iw = input_weights([0, 1], 2, 5)
    duration = Integer(20, _("time points"), 2, 200, limits=(1, 1000), group="More")

    first = ("lw",)
    opens_at = 8
    presets = {
        "Fig. 11.14": {STEP: END},
        "Sine wave (Fig. 11.5)": {"iw": [0, 0.6], "lw": [1.62, -1], STEP: END},
        "P11.1": {"iw": [0, 2, -2], "lw": [3, -2], "duration": 6, STEP: END},
        "P11.3": {"lw": [0, -1], STEP: END},
        "Ringing": {"lw": [1.6, -0.81], STEP: END},
    }
    challenges = (
        Challenge(
            _("Make a stable response that oscillates."),
            lambda d, r: r["stable"] and d.poles.imag.any(),
            {"lw": [1, -0.8]},
        ),
        Challenge(
            _("Make a wave of period 6 that neither fades nor grows."),
            lambda d, r: r["radius"] < 1.04 and np.abs(d.poles - np.exp(1j * np.pi / 3)).min() < 0.04,
            {"lw": [1, -1]},
        ),
    )

    @property
    def filter(self) -> Filter:
        return Filter(self.iw, self.lw)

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

    @derived
    def colors(self) -> list[str]:
        """One for each pole. The two poles of a pair share theirs."""
        upper = self.poles[self.poles.imag >= 0]
        mirrored = self.poles.real + 1j * np.abs(self.poles.imag)
        return [COLORS[int(np.argmin(np.abs(upper - pole)))] for pole in mirrored]

    @derived
    def modes(self) -> list[Mode]:
        """There are none if a pole is zero or repeated."""
        return [
            Mode(pole, 2 * amplitude if pole.imag else amplitude, color)
            for pole, amplitude, color in zip(self.poles, self.amplitudes, self.colors, strict=False)
            if pole.imag >= 0
        ]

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

    @property
    def largest_pole_is_cancelled(self) -> bool:
        sizes = [abs(mode.amplitude) for mode in self.modes if abs(mode.pole) > self.radius - ON_CIRCLE]
        return not self.iw.any() or (bool(sizes) and max(sizes) < 1e-12)

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if at.status == Status.DIVERGED:
            return stopped(at)
        if self.is_predicting(at):
            return PREDICT
        angle = abs(np.angle(self.poles[np.argmax(np.abs(self.poles))]))
        swing = ""
        if angle > 1e-3:
            swing = _("It oscillates with period {period}.").format(period=num(2 * np.pi / angle, digits=3))
        if self.radius < 1 - ON_CIRCLE:
            return Verdict(sentences(_("All poles are inside the unit circle, so the response fades."), swing), "good")
        if self.largest_pole_is_cancelled:
            return Verdict(_("A pole is not inside the unit circle, but these input weights cancel its term."), "warn")
        if self.radius <= 1 + ON_CIRCLE:
            return Verdict(sentences(_("A pole is on the unit circle, so the response does not fade."), swing), "warn")
        return Verdict(sentences(_("A pole is outside the unit circle, so the response grows."), swing), "bad")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("plane", _("Poles"), self.draw_plane),
            Figure("h", _("Impulse response"), self.draw_response),
            more=[
                Figure("terms", _("Term of each pole"), self.draw_terms),
                diagram_figure(self.response, self.parameters),
                table_figure(self.response),
            ],
            share=0.5,
        )

    def draw_plane(self, stage: Stage, at: Moment[Tick]) -> None:
        points = pairs(self.poles.real, self.poles.imag)
        reach = extent(1.15 * points, least=1.35)
        axes = (_("real part"), *reach), (_("imaginary part"), *reach)
        plot = stage.plot("plane", _("The poles and the unit circle"), *axes, equal=True)
        plot.circle((0, 0), 1, color="good", width=2.5, fill=0.09)
        plot.label((0, 0.6), _("inside: fades"), color="good", size=1.2, side="above", bold=True)
        plot.label((0, 1.04), _("outside: grows"), color="bad", size=1.2, side="above", bold=True)

        def led(index: int, way: Array) -> Changes:
            return {"lw": np.round(feedback_with(dragged(self.poles, index, way.reshape(-1, 2))), 10)}

        for i, (point, pole, color) in enumerate(zip(points, self.poles, self.colors, strict=True)):
            below = pole.imag < 0 if pole.imag else i % 2 == 1
            text = f"$λ = {complex_number(pole)}$"
            plot.label(point, text, color=color, size=1.2, side="below" if below else "above", gap=13)
        plot.handles("pole", points, led, color=self.colors, size=18, snap=0.01, key_step=0.1)
        handles = next(grip for grip in plot.grips if grip.name == "pole")
        handles.stroke = led  # a pole's partner depends on the whole way of the drag
        plot.prompt(plot.offset(points[0], 0, -26), _("Drag a pole"), side="below")

    @property
    def finite_response(self) -> Array:
        return self.a[np.abs(self.a) <= LIMIT]

    def draw_response(self, stage: Stage, at: Moment[Tick]) -> None:
        y = ("$h(t)$", *span(self.finite_response, least=(-0.1, 0.1)))
        plot = Strip(stage, "h", _("The response to a single input of 1"), self.clock(at), y)
        plot.sequence(self.a, OUTPUT, size=1.2, pin=True)

    def draw_terms(self, stage: Stage, at: Moment[Tick]) -> None:
        t = np.linspace(0, self.duration - 1, min(max(6 * self.duration, 60), 1200))
        curves = [np.clip((mode.amplitude * mode.pole**t).real, -LIMIT, LIMIT) for mode in self.modes]
        y = ("$h(t)$", *span(self.finite_response, *(curve[t >= 1] for curve in curves), least=(-0.1, 0.1)))
        plot = Strip(stage, "terms", _("The response is the sum of one term for each pole"), self.clock(at), y)
        known = t <= at.k - 1 if at.asking else slice(None)
        for mode, curve in zip(self.modes, curves, strict=True):
            plot.curve(t[known], curve[known], color=mode.color, name=f"$λ = {complex_number(mode.pole)}$")
        plot.sequence(self.a, OUTPUT)

    def working(self, at: Moment[Tick]) -> list[str]:
        lines = [
            *super().working(at),
            "# " + _("The poles come from the denominator"),
            f"$G(D) = {frac(polynomial_in_delay(self.iw), polynomial_in_delay([1, *-self.lw]))}$",
        ]
        if at.asking:  # the closed form gives every later output
            return lines
        if not self.modes:
            return [*lines, _("A pole is zero or repeated, so $h$ is not a simple sum of powers.")]
        powers = " ".join(mode.written() for mode in self.modes).removeprefix("+ ")
        closed = _("{formula} for $t ≥ {t}$").format(formula=f"$h(t) = {powers}$", t=self.filter.settled_from)
        phi, gamma = self.filter.state_space()
        return [*lines, closed, "# " + _("State space form"), f"$𝚽 = {mat(phi, 3)}$,  $𝚪 = {col(gamma, 3)}$"]
