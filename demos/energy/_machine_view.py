"""Plots of the Boltzmann machine: the energy and probability of each state, and the course of learning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import (
    STEP,
    Array,
    Axis,
    Changes,
    Moment,
    Plot,
    Stage,
    Trace,
    _,
    history,
    logsig,
    num,
    pairs,
    pgettext,
    span,
)
from nndgui.engine.dynamics.binary_energy import LEAST_TEMPERATURE, Machine, binary_states, energy, state_index

ENERGY, SAMPLED, WANTED = "purple", "teal", "gold"


class Shares(NamedTuple):
    """A probability for each state, if it is known."""

    values: Array | None
    color: str
    name: str


def bits(index: int, units: int) -> str:
    return f"{index:0{units}b}"


def _state_plot(stage: Stage, name: str, title: str, units: int, label: str, y: tuple[str, float, float]) -> Plot:
    """Axes with a place for each state of so many units. As many are named as fit."""
    width, _height = stage.room(name)
    every = 1
    while 2**units / every * 7.5 * units > width - 60 and every < 2**units:
        every *= 2
    ticks = {float(index): bits(index, units) for index in range(0, 2**units, every)}
    return stage.plot(name, title, Axis(label, -0.6, 2**units - 0.4, ticks=ticks), y)


def _draw_shares(stage: Stage, title: str, label: str, units: int, columns: Sequence[Shares]) -> Plot:
    known = [(one.values, one) for one in columns if one.values is not None]
    limits = span(*(values for values, _shares in known), least=(0, 0.3))
    plot = _state_plot(stage, "bars", title, units, label, (_("probability"), *limits))
    width = 0.8 / len(known)
    for place, (values, one) in enumerate(known):
        x = np.arange(2**units) - 0.4 + (place + 0.5) * width
        plot.bars(x, values, color=one.color, width=width, name=one.name)
    return plot


def draw_energies(stage: Stage, step: Machine) -> None:
    units = len(step.b)
    energies = energy(step.w, step.b, binary_states(units))
    plot = _state_plot(stage, "levels", _("Each state has an energy"), units, "", (_("energy $E$"), *span(energies)))
    plot.bars(np.arange(2**units), energies, color=ENERGY, width=0.6)
    lowest = int(energies.argmin())
    plot.label(
        (lowest + 0.3, energies[lowest]), pgettext("energy", "lowest"), color=ENERGY, size=1.1, side="right", bold=True
    )
    plot.dots((step.state, energies[step.state]), size=12, name=_("the state now"))


def draw_visits(stage: Stage, units: int, exact: Array, sampled: Array | None) -> None:
    columns = Shares(exact, "faint", _("formula")), Shares(sampled, SAMPLED, _("counted"))
    _draw_shares(stage, _("States of low energy are visited most"), _("state $a₁a₂…$"), units, columns)


def draw_firing(stage: Stage, step: Machine, *, rewinds: bool) -> None:
    """The probability that a unit turns on. If T has changed since the start, a drag `rewinds` the run."""
    t = step.temperature
    net = step.w @ binary_states(len(step.b))[step.state] + step.b
    reach = max(float((np.abs(step.w).sum(axis=1) + np.abs(step.b)).max()), 4.0)
    across = _("net input"), -1.05 * reach, 1.05 * reach
    plot = stage.plot("firing", _("A higher $T$ makes units more random"), across, ("$P(a = 1)$", -0.08, 1.08))
    x = max(-plot.left, plot.right) * np.linspace(-1, 1, 81) ** 3
    plot.curve(x, logsig(x / t), color=SAMPLED, width=2.6, pin=True)
    plot.dots(pairs(net, logsig(net / t)), size=10, name=_("units"))

    def moved(to: Array) -> Changes:
        return {"temperature": max(to[0], LEAST_TEMPERATURE)} | ({STEP: 0} if rewinds else {})

    spot = min(t, reach), logsig(min(t, reach) / t)
    plot.handle("temperature", spot, moved, color=SAMPLED, shape="diamond", size=13, axis="x")
    plot.label(spot, f"$T = {num(t, digits=2)}$", color=SAMPLED, size=1.1, side="below right", gap=9)


def draw_patterns(stage: Stage, patterns: Array, exact: Array, sampled: Array | None) -> None:
    """The probability of each state of the visible units. A click adds it to the patterns or removes it."""
    visible = patterns.shape[1]
    indices, places = state_index(patterns), np.arange(2**visible)

    def marginal(shares: Array | None) -> Array | None:
        return None if shares is None else shares.reshape(2**visible, -1).sum(axis=1)

    def toggled(index: int, _point: Array) -> Changes:
        if index in indices:
            return {"patterns": patterns[indices != index]}
        return {"patterns": np.vstack([patterns, binary_states(visible)[index]])}

    columns = [
        Shares(np.bincount(indices, minlength=len(places)) / len(patterns), WANTED, _("patterns")),
        Shares(marginal(exact), "faint", _("formula")),
        Shares(marginal(sampled), SAMPLED, _("counted")),
    ]
    title = _("Learning makes the patterns probable")
    plot = _draw_shares(stage, title, _("state of the visible units"), visible, columns)
    plot.grip_areas("visible state", pairs(places - 0.5, plot.bottom), pairs(places + 0.5, plot.top), click=toggled)
    plot.prompt((places[-1] / 2, plot.top), _("Click a state to add or remove it"), side="below")


def draw_likelihood(stage: Stage, at: Moment[Machine], best: float) -> None:
    traces = [Trace(at.series("log_likelihood"), "ink")]
    title = _("The log-likelihood of the patterns")
    plot = history(stage, at, "likelihood", title, traces, least=(best - 0.5, best + 0.3))
    plot.hline(best, color=WANTED, width=2, label=_("best possible"))


def draw_correlations(stage: Stage, at: Moment[Machine]) -> None:
    canvas = stage.canvas("correlations", _("Learning makes these equal"), 350, 150)
    if at.step.correlations is None:
        canvas.note(_("The first step will measure them."))
        return
    digits = 2 if len(at.step.b) <= 5 else 0
    for left, name, values in zip((4, 182), ("data", "free"), at.step.correlations, strict=True):
        canvas.text((left + 82, 141), f"$⟨a_ia_j⟩_{{{name}}}$")
        canvas.cells(values.round(2), (left, 0), (left + 164, 130), colors="amount", limits=(0, 1), digits=digits)
