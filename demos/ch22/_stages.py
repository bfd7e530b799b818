"""The stages that the demos with a network on a table share: Data, Network, Train, Analyze and Apply."""

from collections.abc import Callable
from functools import partial

from nndgui.demo import Changes, Choice, Moment, Stage, Status, Verdict, _, action, sentences
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.parameters import Columns

from . import _data_view, _probe_view, _rows_view, _train_view
from ._part import TablePart
from ._probe import Probe
from ._score import Scoring

VIEWS = {"data": _("Data"), "network": _("Network"), "train": _("Train"), "analyse": _("Analyze")}
PROBE_VIEWS = VIEWS | {"probe": _("Probe")}
APPLY = {"apply": _("Apply")}
"""The last stage, which follows a demo's own."""


class Stages(TablePart):
    """Each method serves the shared stages, and leaves the others to the function that it is given."""

    target_columns = Columns(None, _("target"), help=_("The column that the network learns to give."))
    view = Choice("analyse", _("stage"), VIEWS | APPLY, place="stage")

    @action(_("Keep run"))
    def keep_run(self, at: Moment[Epoch]) -> Changes:
        """Put this run in the table of runs and keep its curve, to compare methods or networks."""
        return {"view": "train", **_train_view.kept_with(self.training, at)}

    def verdict(self, at: Moment[Epoch], judged: Callable[[Moment[Epoch]], Verdict]) -> Verdict:
        """No stage calls a network good whose score is in doubt."""
        if self.view == "data":
            said = _data_view.data_verdict(self.demo)
        elif self.view == "apply":
            said = _rows_view.apply_verdict(self.demo)
        elif self.view == "network":
            said = _train_view.network_verdict(self.training)
        elif self.view == "probe":
            said = _probe_view.verdict(Probe.of(self.demo), at)
        elif self.view == "train" or at.status == Status.DIVERGED:
            said = _train_view.verdict(self.training, at)
        else:
            said = judged(at)
        if said.tone == "good" and (doubt := Scoring.of(self.demo).doubt(at)):
            return said._replace(text=sentences(said.text.rstrip(), doubt), tone="warn")
        return said

    def working(self, at: Moment[Epoch], analysis: Callable[[Moment[Epoch]], list[str]]) -> list[str]:
        if self.view == "data":
            return _data_view.working(self.demo, at)
        if self.view in ("network", "train"):
            return _train_view.working(self.training, at)
        return _train_view.working(self.training, at, brief=True) + analysis(at)

    def draw(self, stage: Stage, at: Moment[Epoch], **own: Callable[[Stage, Moment[Epoch]], None]) -> None:
        """`own` draws the demo's own stages, by their names."""
        shared = {
            "data": partial(_data_view.draw_data, self.demo),
            "network": partial(_probe_view.draw_network, Probe.of(self.demo)),
            "train": partial(_train_view.draw_training, self.training),
            "probe": partial(_probe_view.draw_probe, Probe.of(self.demo)),
            "apply": partial(_rows_view.draw_applied, self.demo),
        }
        (shared | own)[self.view](stage, at)
