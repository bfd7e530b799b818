"""The grid of a self-organizing map, the labels of its rows, and the record of a step."""

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Choice, Component, Numbers, _, derived
from nndgui.engine.workbench.batch_map import Grid
from nndgui.model.data.preparation import MOST_CATEGORIES
from nndgui.model.numbers import quoted

from ._common import TRAINING
from ._sheet import OnTable


class Pass(NamedTuple):
    """The map after a pass. `votes` counts each neuron's rows by label, with those that have none last."""

    w: Array
    radius: float
    votes: Array
    quantization_error: float
    topographic_error: float
    distortion: float


class MapLayout(Component):
    """The neurons' places, and the labels that color them."""

    demo: OnTable[Pass]

    grid = Numbers([6, 6], _("grid"), 1, 20, shape=[2], whole=True, limits=(1, 400), names=(_("rows"), _("columns")))
    topology = Choice(
        "hexagonal", _("grid shape"), {"hexagonal": _("hexagonal"), "square": _("square")}, group=TRAINING
    )

    @derived
    def labels(self) -> tuple[list[Any], Array]:
        """The labels, and each row's index among them, which is their number if it has none."""
        if not self.demo.roles.targets:
            return [], np.zeros(len(self.demo.roles.rows), dtype=int)
        names, index = self.demo.sheet[self.demo.roles.targets[0]].categories()
        if len(names) > MOST_CATEGORIES:
            refusal = _("label_column: {name} has over {most} values")
            raise ValueError(refusal.format(name=quoted(self.demo.roles.targets[0]), most=MOST_CATEGORIES))
        return names, index[self.demo.roles.rows] % (len(names) + 1)

    @derived
    def lattice(self) -> Grid:
        return Grid.of(int(self.grid[0]), int(self.grid[1]), self.topology == "hexagonal")
