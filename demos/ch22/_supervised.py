"""What the demos share that train a multilayer network on a table."""

from collections.abc import Iterator

from nndgui.demo import Array, Moment, Steps, Verdict, derived
from nndgui.engine.workbench.training import Epoch

from ._advice import Adviser, Remedy
from ._score import Scoring
from ._sheet import OnTable
from ._split import Split
from ._stages import Stages
from ._training import Training


class Supervised(OnTable[Epoch]):
    """Joins the training, the score and the advice. A demo adds its task and its Analyze stage."""

    stages: Stages
    """Each demo holds this itself, so that “Keep run” comes before the demo's own buttons."""
    training = Training()
    splitting = Split()
    scoring = Scoring()
    adviser = Adviser()

    def sets_of(self, rows: int) -> Array:
        return self.splitting.sets_of(rows)

    def steps(self) -> Steps[Epoch]:
        return self.training.steps()

    def heavy(self) -> bool:
        return self.training.heavy()

    @derived
    def notes(self) -> list[str]:
        return [*super().notes, *self.scoring.notes]

    @property
    def untested(self) -> list[str]:
        return []

    @property
    def widest_layer(self) -> int:
        return self.scoring.widest_layer

    def own_remedies(self) -> Iterator[Remedy]:
        return self.scoring.own_remedies()

    def judged(self, at: Moment[Epoch]) -> Verdict:
        """The verdict in the demo's own stages."""
        raise NotImplementedError

    def verdict(self, at: Moment[Epoch]) -> Verdict:
        return self.stages.verdict(at, self.judged)

    def analysis_lines(self, at: Moment[Epoch]) -> list[str]:
        """The working that follows that of the training."""
        raise NotImplementedError

    def working(self, at: Moment[Epoch]) -> list[str]:
        return self.stages.working(at, self.analysis_lines)
