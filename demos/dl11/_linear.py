"""What the demos of the sequel's chapter 11 share: a linear neuron between delay lines, its diagram and its numbers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Array,
    Canvas,
    Featured,
    Figure,
    Moment,
    Numbers,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    answer,
    derived,
    num,
    terms,
)
from nndgui.engine.dynamics.linear_filter import Filter, delay_line, delayed
from nndgui.model.parameters import Parameter
from nndgui.picture.diagrams.delay_neuron import Tap, delay_diagram, filter_equation
from nndgui.picture.diagrams.delays import FEEDBACK, INPUT, OUTPUT, earlier, entry
from nndgui.picture.diagrams.sequences import Change, Clock
from nndgui.picture.diagrams.time_columns import Row, time_table

from ..families.timed import Tick, Timed, latest, products, step_heading

LIMIT = 1e12
"""A run ends as diverged with the first output beyond this."""


def input_weights(default: list[float], reach: float, most: int) -> Numbers:
    names = [f"iw({d})" for d in range(most)]
    return Numbers(default, _("input weights $iw$"), -reach, reach, shape=[(1, most)], names=names, sliders=True)


def feedback_weights(default: list[float], reach: float, most: int) -> Numbers:
    names = [f"lw({d + 1})" for d in range(most)]
    return Numbers(default, _("feedback weights $lw$"), -reach, reach, shape=[(1, most)], names=names, sliders=True)


def stopped(at: Moment[Tick]) -> Verdict:
    text = _("The network is unstable. It was stopped at step {k}, where its output grew beyond {limit}.")
    return Verdict(text.format(k=at.k, limit=num(LIMIT)), "bad")


class Response(NamedTuple):
    """A neuron's weights, an input sequence, and the outputs `a` that it gives."""

    filter: Filter
    signal: Array
    a: Array

    @classmethod
    def of(cls, weights: Filter, signal: Array) -> Response:
        return cls(weights, signal, weights.respond(signal))

    def steps(self) -> Steps[Tick]:
        for done, a in enumerate([0.0, *self.a]):
            yield Tick(done)
            if not abs(a) <= LIMIT:
                return Status.DIVERGED
        return Status.FINISHED

    def held(self, at: Moment[Tick]) -> tuple[Array, Array]:
        """What the input and the feedback line held while the latest output was computed."""
        iw, lw = self.filter
        t = max(at.k - 1, 0)
        return delay_line(self.signal, t, len(iw) - 1), delay_line(self.a, t, len(lw))

    def working(self, at: Moment[Tick]) -> list[str]:
        iw, lw = self.filter
        weights = np.hstack([iw, lw])
        signals = [earlier("p", d) for d in range(len(iw))] + [earlier("a", d + 1) for d in range(len(lw))]
        rule = Featured(f"$a(t) = {terms(zip(weights, signals, strict=True), 3)}$")
        if not at.k:
            return [rule, _("Every delay holds 0 at the start.")]
        t = at.k - 1
        values, used = np.hstack([self.signal[t], *self.held(at)]), weights != 0
        numbers = products(weights[used], values[used]) or "0"
        return [step_heading(at), rule, Featured(f"$a({t}) = {numbers} = {answer(num(self.a[t]))}$")]


class LinearNeuron(Timed):
    """A demo that steps through the response of its `filter` to its `signal`."""

    @property
    def filter(self) -> Filter:
        raise NotImplementedError

    @property
    def signal(self) -> Array:
        raise NotImplementedError

    @derived
    def response(self) -> Response:
        return Response.of(self.filter, self.signal)

    @property
    def a(self) -> Array:
        return self.response.a

    @property
    def length(self) -> int:
        return len(self.signal)

    def steps(self) -> Steps[Tick]:
        return self.response.steps()

    def working(self, at: Moment[Tick]) -> list[str]:
        return self.response.working(at)


def diagram_figure(response: Response, parameters: Mapping[str, Parameter[Any]]) -> Figure:
    """The demo's `parameters` hold the weights as `iw` and, if it has feedback, `lw`."""

    def draw(stage: Stage, at: Moment[Tick]) -> None:
        iw, lw = response.filter
        p_line, a_line = response.held(at)
        held = [latest(response.signal, at), *p_line]
        inputs = [Tap(earlier("p", d), held[d], f"iw({d})", w, entry("iw", iw, d)) for d, w in enumerate(iw)]
        loop = [Tap(earlier("a", d + 1), a_line[d], f"lw({d + 1})", w, entry("lw", lw, d)) for d, w in enumerate(lw)]
        equation = filter_equation(len(iw), len(lw))
        title = _("The output comes back through a delay") if loop else _("Each delay D holds one earlier input")
        canvas = delay_diagram(stage, "diagram", title, inputs, loop, latest(response.a, at), equation=equation)
        _add_tap_buttons(canvas, parameters["iw"], iw, (canvas.width - 50, canvas.height - 12), INPUT)
        if loop:
            _add_tap_buttons(canvas, parameters["lw"], lw, (50, 52), FEEDBACK)

    return Figure("diagram", _("Network"), draw, weight=1.6)


def _add_tap_buttons(
    canvas: Canvas, declared: Parameter[Any], weights: Array, at: tuple[float, float], color: str
) -> None:
    """Two buttons that lengthen and shorten one delay line."""
    assert isinstance(declared, Numbers)
    name = declared.name
    x, y = at
    _fewest, most = declared.shape[0]
    if len(weights) > 1:
        canvas.button(f"remove a tap from {name}", (x - 20, y), "− D", {name: weights[:-1]}, color=color)
    if len(weights) < most:
        canvas.button(f"add a tap to {name}", (x + 24, y), "+ D", {name: np.append(weights, 0)}, color=color)


def table_figure(response: Response, change: Change | None = None) -> Figure:
    """With `change`, the inputs can be typed."""

    def draw(stage: Stage, at: Moment[Tick]) -> None:
        (iw, lw), p, a = response
        rows = [Row("$p(t)$", p, INPUT, change)]
        rows += [Row(f"${earlier('p', d)}$", delayed(p, d), "muted") for d in range(1, len(iw))]
        rows += [Row(f"${earlier('a', d + 1)}$", delayed(a, d + 1), FEEDBACK) for d in range(len(lw))]
        rows.append(Row("$a(t)$", a, OUTPUT))
        time_table(stage, "table", _("Each delay shifts a row by one time step"), Clock(len(p), at.k), rows)

    return Figure("table", _("Table"), draw)
