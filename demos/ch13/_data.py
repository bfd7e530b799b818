"""A data set that is generated until the user edits it. Chapters 13 and 17 share this."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.model.demo import Adjust, Changes, Demo, action, derived
from nndgui.model.notation import count
from nndgui.model.parameters import Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot
from nndgui.picture.editing import edit_points

S = TypeVar("S")
MOST_POINTS = 200
FAR = (-1000, 1000)

POINTS = Numbers(
    [],
    "own inputs p",
    -1,
    1,
    shape=[(0, MOST_POINTS), 1],
    limits=FAR,
    beside=["targets"],
    group="More",
    help="Your own data, a row per point. While there are none, the data are generated.",
)
TARGETS = Numbers([], "targets t", -1.5, 1.5, shape=[(0, MOST_POINTS)], limits=FAR, place="none")
MU = Number(
    0.01,
    "first damping μ",
    0.001,
    100,
    log=True,
    positive=True,
    group="More",
    help="A large μ makes the first Levenberg-Marquardt steps short.",
)
MU_FACTOR = Number(10, "factor ϑ for μ", 1.1, 10, limits=(1.1, 1000), group="More")


class Examples(NamedTuple):
    """Q×R inputs and Q targets."""

    p: Array
    t: Array

    @property
    def rows(self) -> Array:
        return np.column_stack(self)


def check_pairs(demo: Demo[Any], points: str = "points", targets: str = "targets") -> None:
    if (have := len(demo.values[targets])) != (need := len(demo.values[points])):
        raise ValueError(f"{targets}: needs {count(need, 'number')}, one for each row of {points}, not {have}")


class Sampled(Demo[S]):
    points, targets = POINTS, TARGETS
    seed = Seed(group="More")
    show_truth = Switch(True, "True function", place="stage", help="Show the function that the data come from.")

    generators: ClassVar[tuple[str, ...]] = ()
    """The parameters that have no effect once the data are the user's own."""

    def generate(self) -> Examples:
        raise NotImplementedError

    def truth(self, p: Array) -> Array:
        """The function behind the data, at rows of inputs."""
        raise NotImplementedError

    @derived
    def data(self) -> Examples:
        return Examples(self.points, self.targets) if len(self.points) else self.generate()

    def check(self) -> None:
        check_pairs(self)

    def adjust(self) -> dict[str, Adjust]:
        return {name: Adjust(enabled=not len(self.targets)) for name in self.generators}

    @action("New seed")
    def new_seed(self, at: Moment[S]) -> Changes:
        """Draw all that is random afresh."""
        return {"seed": (self.seed + 1) % 2**31}

    @action("Discard my points", enabled=lambda demo: len(demo.targets))
    def discard(self, at: Moment[S]) -> Changes:
        """Go back to generated data."""
        return {"points": [], "targets": []}

    def edited(self, rows: Array) -> Changes | None:
        """Rows (p, t) as the user's own data. The last point cannot be removed."""
        return {"points": rows[:, :-1], "targets": rows[:, -1]} if len(rows) else None

    def draw_truth(self, plot: Plot, name: str = "true function") -> None:
        if self.show_truth:
            p = plot.across(121)
            plot.curve(p, self.truth(p[:, None]), "muted", 1.4, dash="dash", name=name)

    def draw_data(self, plot: Plot, name: str = "targets") -> None:
        rows = self.data.rows
        plot.dots(rows, "ink", 9 if len(rows) <= 45 else 7, shape="ring", name=name)
        edit_points(plot, "point", rows, self.edited)
