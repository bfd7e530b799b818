"""The base of the components that work on a table and on the network that is trained on it."""

from typing import Any

from nndgui.demo import Component, _
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.preparation import Prepared, Roles
from nndgui.model.data.table import Table

from ._common import short
from ._sheet import OnTable
from ._split import Split
from ._training import Training


class TablePart(Component):
    """A component of a demo that is `OnTable` and holds a `Training`, with short ways to both."""

    demo: OnTable[Epoch]

    @property
    def sheet(self) -> Table:
        return self.demo.sheet

    @property
    def roles(self) -> Roles:
        return self.demo.roles

    @property
    def data(self) -> Prepared:
        return self.demo.data

    @property
    def training(self) -> Training:
        return Training.of(self.demo)

    @property
    def splitting(self) -> Split:
        return Split.of(self.demo)

    def label(self, name: Any, most: int = 22) -> str:
        """The name of a column or a class, ready to be drawn."""
        return short(self.demo.shown(name), most)

    @property
    def input_headings(self) -> list[str]:
        recipe = self.data.recipe
        if not recipe.projection:
            return self.demo.headings
        return [_("component {k}").format(k=k + 1) for k in range(len(recipe.projection.vectors))]
