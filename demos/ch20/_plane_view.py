"""The state planes of chapter 20, with the contours of V and the equilibrium points."""

import numpy as np

from nndgui.demo import Array, Plot, Stage, _, pairs
from nndgui.engine.dynamics.stability import Pendulum, Typed

from ..families.flow import draw_field

NEAREST_VIEW = (3.6, 2.4)
"""The angle and the speed at the edge of a view that shows one resting point."""
WIDEST = 130
"""Contours are drawn for angles up to this far to each side; a view of more would be a blur."""


def pendulum_plane(stage: Stage, model: Pendulum, level: float, path: Array) -> Plot:
    """The view widens in long strides to hold the path, so that it seldom moves."""
    doublings = np.ceil(np.log2(np.fmax(np.abs(path).max(axis=0) / NEAREST_VIEW, 1)))
    across, up = NEAREST_VIEW * 2**doublings
    title = _("Once the path is inside a contour of the energy, it stays inside")
    plot = stage.plot("plane", title, (_("angle $a₁$"), -across, across), (_("angular speed $a₂$"), -up, up))
    middle = min(max(0, plot.left), plot.right)
    left, right = max(plot.left, middle - WIDEST), min(plot.right, middle + WIDEST)

    def contours(*levels: float) -> Array:
        return stage.keep(
            (model._replace(damping=0), levels, left, right),
            lambda: np.vstack([model.contour(one, left - 1, right + 1) for one in levels]),
        )

    def top_of(energy: float) -> float:
        """The speed at which a contour crosses the angle 0."""
        return float(np.sqrt(2 * energy / model.mass) / model.length)

    plot.line(contours(model.barrier), color="faint", width=1.4)
    plot.label((0, top_of(model.barrier)), _("largest closed contour"), color="muted", size=1.05, side="above")
    plot.polygon(contours(level)[:-1], color="green", alpha=0.13)
    if limit := model.z_limit(level):
        plot.polygon(model.contour(level, 0, 0)[:-1], color="green", alpha=0.12, outline="green")
        name = _("A path in $G$ stays in $G$.")
        plot.label((0, -top_of(max(level, 0))), name, color="green", size=1.3, side="below", gap=8, bold=True)
        plot.key(_("region $G$: $V < η$"), "green", alpha=0.3)
        if model.v(path[0]) < level:  # LaSalle's corollary applies to this start.
            plot.line([(-limit, 0), (limit, 0)], color="green", width=1.6, dash="dash")
            plot.label((-limit, 0), "$Z$", color="green", size=1.1, side="above right")
    else:
        plot.key("$V < η$", "green", alpha=0.13)
    half_turns = np.arange(np.ceil(left / np.pi), right / np.pi)
    size = 11 if len(half_turns) < 24 else 4
    plot.dots(pairs(np.pi * half_turns[half_turns % 2 == 0], 0), size=size)
    plot.dots(pairs(np.pi * half_turns[half_turns % 2 == 1], 0), size=size, hollow=True)
    if len(half_turns) < 6:
        plot.label((-np.pi, 0), _("at the top"), color="muted", side="below", gap=24)
    return plot


def typed_plane(stage: Stage, model: Typed, level: float, reach: float, *, hatched: bool) -> Plot:
    title = _("The arrows show how the state moves")
    plot = stage.plot("plane", title, ("$a₁$", -reach, reach), ("$a₂$", -reach, reach), equal=True)
    plot.contours(model.v, levels=10, color="edge", fill="")
    plot.contours(model.v, levels=[level], color="green", fill=["green", ""], alpha=0.25)
    plot.key("$V < η$", "green", style="fill", alpha=0.3)
    starts, ends = stage.keep(("hatching", model, plot.view), lambda: hatching(plot, model))
    if hatched and len(starts):
        plot.segments(starts, ends, color="purple", alpha=0.45, name="$dV/dt > 0$")
    draw_field(plot, model.g)
    return plot


def draw_equilibria(plot: Plot, points: Array, growth: Array, *, size: float) -> None:
    for name, chosen, how in (
        (_("stable"), growth < -1e-6, {}),
        (_("unstable"), growth > 1e-6, {"hollow": True}),
        (_("equilibrium"), np.abs(growth) <= 1e-6, {"shape": "diamond"}),  # of which the linear terms say nothing
    ):
        if chosen.any():
            plot.dots(points[chosen], color="ink", size=size, name=name, **how)


def hatching(plot: Plot, model: Typed) -> tuple[Array, Array]:
    """The ends of the stretches of diagonal lines along which V rises."""
    size = plot.top - plot.bottom
    rise = np.linspace(0, size, 140)
    feet = np.linspace(plot.left - size, plot.right, 70)
    points = pairs(feet[:, None] + rise, plot.bottom + rise).reshape(len(feet), -1, 2)
    changes = np.diff((model.dv_dt(points) > 0).astype(int), axis=1, prepend=0, append=0)
    return points[changes[:, :-1] == 1], points[changes[:, 1:] == -1]
