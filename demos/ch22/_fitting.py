"""The figures by which a fit is judged, and those of its rivals: a linear regression and the mean."""

import numpy as np

from nndgui.demo import Array, Integer, _, derived
from nndgui.engine.workbench.assessment import Regression, linear_fit, regression, rms
from nndgui.engine.workbench.losses import take_rows
from nndgui.engine.workbench.preprocessing import Scaling

from ._common import DATA
from ._part import TablePart
from ._probe import Probe
from ._task import Outputs


class Fitting(TablePart):
    """Compares the outputs with the targets, in the table's units."""

    bins = Integer(20, _("histogram bins"), 2, 50, group=DATA)

    @derived
    def targets(self) -> Array:
        """In the table's units."""
        return np.array([self.sheet[name].values[self.roles.rows] for name in self.roles.targets]).T

    @derived
    def target_scaling(self) -> Scaling:
        return Scaling.of(take_rows(self.targets, self.data.training), self.demo.scaling)

    def pairs(self, outputs: Outputs, j: int) -> tuple[Array, Array]:
        """Target number j and its output, in the table's units."""
        return outputs.keep(
            ("pairs", j), lambda: (self.targets[outputs.index, j], self.target_scaling.undo(outputs.a)[:, j])
        )

    def regressions(self, outputs: Outputs, j: int) -> list[Regression]:
        t, a = self.pairs(outputs, j)
        return outputs.keep(("lines", j), lambda: [regression(t[rows], a[rows]) for rows in outputs.by_set])

    @derived
    def planes(self) -> Array:
        """For each target, the weights and bias of a plain linear regression, on at most some thousand rows."""
        rows = self.data.training[:: len(self.data.training) * self.data.points.shape[1] // 200_000 + 1]
        return np.array([linear_fit(take_rows(self.data.points, rows), t[rows]) for t in self.targets.T])

    def linear(self, points: Array, j: int) -> Array:
        return points @ self.planes[j, :-1] + self.planes[j, -1]

    def rival(self, outputs: Outputs, j: int) -> tuple[int, Array, Regression]:
        """The set on which the fit is judged, and the linear regression's outputs and figures there."""

        def make() -> tuple[int, Array, Regression]:
            s = next((s for s in (2, 1) if not np.isnan(self.regressions(outputs, j)[s].rmse)), 0)
            rows = outputs.index[outputs.by_set[s]]
            a = self.linear(take_rows(self.data.points, rows), j)
            return s, a, regression(self.targets[rows, j], a)

        return outputs.keep(("rival", j), make)

    @derived
    def means(self) -> Array:
        """Each target's mean over the training rows."""
        return Scaling.of(take_rows(self.targets, self.data.training), "zscore").centre

    def guess_error(self, outputs: Outputs, j: int, s: int) -> float:
        """The rms error, on set number s, of always answering with the mean."""
        return rms(self.pairs(outputs, j)[0][outputs.by_set[s]] - self.means[j])

    @property
    def probing(self) -> Probe:
        return Probe.of(self.demo)
