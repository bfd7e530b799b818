"""The calculations of chapter 20: the equilibrium points, dV/dt, and the sets of LaSalle's corollary."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.demo import Array, Featured, _, answer, col, frac, literal, num, terms, tup
from nndgui.engine.dynamics.one_state import Region
from nndgui.engine.dynamics.stability import Pendulum, Typed

from ..families.flow import Now, asked_once, now
from ._symbols import Derivative

DV_DT = frac("dV", "dt")
MOST_LISTED = 6


def pendulum_working(at: Now, model: Pendulum, level: float) -> list[str]:
    t, a = now(at)
    pull, drag = model.gravity / model.length, model.damping / (model.mass * model.length)
    acceleration = terms([(-pull, " sin a₁"), (-drag, "a₂")]).strip()
    limit = model.z_limit(level)
    if limit is None:
        region = _("The level $η$ is too high, so the region $G$ is unbounded.")
    else:
        region = _("In $G$, $dV/dt = 0$ on the line $Z$: $a₂ = 0$, $|a₁| ≤ {limit}$.").format(limit=num(limit))
    return [
        r"$\dot{a}₁ = a₂$",
        rf"$\dot{{a}}₂ = −{frac('g', 'l')} sin a₁ − {frac('c', 'ml')}a₂ = {acceleration}$",
        f"$𝐚({num(t)}) = {answer(col(a))}$",
        Featured(f"$V = ½ml²a₂² + mg\u200al(1 − cos a₁) = {answer(num(model.v(a)))}$"),
        Featured(f"${DV_DT} = −cl\u200aa₂² = {answer(num(model.dv_dt(a)))}$"),
        region,
    ]


def listed(points: Array) -> str:
    """Rows of states. Of many, those nearest to the origin are written."""
    if not len(points):
        return _("none")
    nearest = np.sort(np.argsort(np.abs(points).sum(axis=1), kind="stable")[:MOST_LISTED])
    written = [tup(point) if len(point) > 1 else num(point[0]) for point in points[nearest].round(5)]
    return ", ".join(written if len(points) <= MOST_LISTED else [*written, "…"])


def analysis_lines(at: Now, equilibria: Array, derivative: Derivative | None, names: Sequence[str]) -> list[str]:
    """What follows from the formulas alone."""
    lines = [_("Equilibrium points found: {points}").format(points=asked_once(at, listed(equilibria)))]
    rule = "∇Vᵀ𝐠" if len(names) > 1 else frac("∂V", "∂a") + frac("da", "dt")
    if derivative is None:
        return [*lines, Featured(f"${DV_DT} = {rule}$")]
    for name, slope in zip(names, derivative.gradient, strict=True):
        lines.append(f"${frac('∂V', '∂' + name)} = {asked_once(at, slope)}$")
    return [*lines, Featured(f"${DV_DT} = {rule} = {asked_once(at, derivative.dv_dt)}$")]


def region_lines(at: Now, region: Region | None, equilibria: Array, stationary: Array) -> list[str]:
    """The sets G, Z and L for one state."""
    if region is None:
        return [_("At the start, $V$ is not below the level $η$.")]
    if not region.is_bounded:
        return [_("The level $η$ is too high, so the region $G$ is unbounded.")]
    ends = asked_once(at, f"{num(region.left)}, {num(region.right)}")
    lines = [_("The ends of $G$, where $V = η$: {points}").format(points=ends)]
    if region.v_rises:
        return [*lines, _("$V$ rises somewhere in $G$, so the corollary does not apply.")]
    z = region.within(np.union1d(equilibria.round(5), stationary.round(5)))
    resting = region.within(equilibria)
    return [
        *lines,
        _("$Z$, where $dV/dt = 0$: {points}").format(points=asked_once(at, listed(z[:, None]))),
        _("$L$, where the state can stay: {points}").format(points=asked_once(at, listed(resting[:, None]))),
    ]


def state_lines(at: Now, model: Typed) -> list[str]:
    t, a = now(at)
    state = f"$𝐚({num(t)}) = {answer(col(a))}$" if len(a) > 1 else f"$a({num(t)}) = {answer(num(a[0]))}$"
    return [
        state,
        Featured(f"$V$ = {literal(model.v.text)} = {answer(num(model.v(a)))}"),
        f"${DV_DT} = {answer(num(model.dv_dt(a)))}$",
    ]
