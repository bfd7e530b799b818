"""A data set that is generated until the user edits it. Chapters 13 and 17 share this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Changes, Component, Moment, Number, Numbers, Plot, Seed, Switch, _, action, edit_points

from .checks import check_lengths

MOST_POINTS = 200
FAR = (-1000, 1000)
LEAST_MU = 1e-10

MU = Number(
    0.01,
    _("first value of $μ$"),
    0.001,
    100,
    log=True,
    positive=True,
    group="More",
    help=_("A large μ makes the first Levenberg-Marquardt steps short."),
)
MU_FACTOR = Number(10, _("factor $ϑ$ for $μ$"), 1.1, 10, limits=(1.1, 1000), group="More")


class Examples(NamedTuple):
    """Q×R inputs and Q targets."""

    p: Array
    t: Array

    @property
    def rows(self) -> Array:
        return np.column_stack(self)


class DataSource(Component):
    """The user's own points, or else the seed from which the demo generates some."""

    points = Numbers(
        [],
        _("your own inputs $p$"),
        -1,
        1,
        shape=[(0, MOST_POINTS), 1],
        limits=FAR,
        beside=["targets"],
        group="More",
        help=_("Each row is one point. While there are no rows, the data are generated."),
    )
    targets = Numbers([], _("targets $t$"), -1.5, 1.5, shape=[(0, MOST_POINTS)], limits=FAR, place="none")
    seed = Seed(group="More")
    show_truth = Switch(True, _("True function"), place="stage", help=_("Show the function that the data come from."))

    @property
    def is_own(self) -> bool:
        return len(self.points) > 0

    def examples(self, generate: Callable[[], Examples]) -> Examples:
        return Examples(self.points, self.targets) if self.is_own else generate()

    @action(_("New seed"))
    def new_seed(self, at: Moment[Any]) -> Changes:
        """Use new random numbers."""
        return {"seed": Seed.after(self.seed)}

    @action(_("Discard my points"), enabled=lambda source: len(source.targets))
    def discard(self, at: Moment[Any]) -> Changes:
        """Go back to generated data."""
        return {"points": [], "targets": []}

    def check_targets(self) -> None:
        check_lengths(self.demo, "points", "targets")

    def draw_truth(self, plot: Plot, truth: Callable[[Array], Array], *, named: bool = True) -> None:
        if self.show_truth:
            p = plot.across(121)
            name = _("true function") if named else ""
            plot.curve(p, truth(p[:, None]), color="muted", width=1.6, dash="dash", name=name)


def own_points(rows: Array) -> Changes | None:
    """The edit that makes rows (p, t) the user's own data. The last point cannot be removed."""
    return {"points": rows[:, :-1], "targets": rows[:, -1]} if len(rows) else None


def draw_targets(plot: Plot, data: Examples, *, name: str = "") -> None:
    plot.dots(data.rows, color="ink", size=11 if len(data.t) <= 30 else 8, shape="ring", name=name)


def draw_editable_targets(plot: Plot, data: Examples) -> None:
    """The points, which are dragged, added and removed."""
    draw_targets(plot, data, name=_("targets"))
    edit_points(plot, "point", data.rows, own_points)
