"""What must be said beside a score, so that it does not flatter: copied rows, and no clear lead over guessing."""

from collections.abc import Iterator
from typing import Any, Protocol, cast

import numpy as np

from nndgui.demo import Array, Moment, Status, Verdict, _, derived, literal, ngettext, sentences
from nndgui.engine.workbench.guessing import Lead, copies
from nndgui.engine.workbench.preprocessing import TEST, TRAIN, VALIDATION
from nndgui.engine.workbench.training import Epoch

from . import _portable
from ._advice import NARROW, Remedy
from ._common import FRESH_START, chosen_target
from ._part import TablePart
from ._task import Outputs

MANY_COPIES = 0.1
"""Above this share of the test rows, copies flatter the score."""


WIDEST = 50
"""The most neurons in a layer that the advice tries."""


class Scored(Protocol):
    """A demo that holds a `Scoring`."""

    def lead(self, outputs: Outputs, rows: Array, target: int) -> Lead:
        """How the network stands against guessing, at these places of the outputs."""

    @property
    def untested(self) -> list[str]:
        """Sentences on what the split leaves out of the test or the training."""


class Scoring(TablePart):
    """Tells how far the score of a network on a table can be trusted."""

    @property
    def task(self) -> Scored:
        return cast(Scored, self.demo)

    def check(self) -> None:
        self.splitting.check_training_set(self.training.outline.examples)

    @property
    def notes(self) -> list[str]:
        return [*filter(None, [self.copies_note()]), *self.task.untested]

    def new_rows(self, outputs: Outputs) -> Array:
        """The places of the test rows, or without any of the validation rows, that are no copies of training rows."""
        rows = outputs.by_set[TEST] if len(outputs.by_set[TEST]) else outputs.by_set[VALIDATION]
        return rows[~self.copied[outputs.index[rows]]]

    def beats_guessing(self, outputs: Outputs) -> bool:
        rows = self.new_rows(outputs)
        return bool(len(rows)) and self.task.lead(outputs, rows, 0) is Lead.CLEAR

    def copied_test_rows(self) -> tuple[int, int]:
        """How many test rows are copies, and how many there are."""
        tested = self.training.problem.sets == TEST
        return int(np.count_nonzero(self.copied & tested)), int(np.count_nonzero(tested))

    def copies_note(self) -> str:
        copied, tested = self.copied_test_rows()
        note = ngettext(
            "{copied:,} of the {tested:,} test rows is a copy of a training row.",
            "{copied:,} of the {tested:,} test rows are copies of training rows.",
            copied,
        )
        return note.format(copied=copied, tested=tested) if copied else ""

    def many_copies(self) -> bool:
        copied, tested = self.copied_test_rows()
        return copied > MANY_COPIES * tested

    def _doubt(self, outputs: Outputs, target: int) -> str:
        """Why the score must not be called good, if there is a reason."""
        if self.many_copies():
            return sentences(self.copies_note(), _("The score says little about new rows."))
        if not len(rows := self.new_rows(outputs)):
            return _("There are no test rows, so this says little about new rows.")
        if self.task.untested:
            return literal(self.task.untested[0])
        return {
            Lead.NONE: _("On new rows the network is no better than the best simple guess."),
            Lead.SMALL: _("On new rows the network is only slightly better than the best simple guess."),
            Lead.UNSURE: _("With so few new rows, the good score may be chance."),
            Lead.CLEAR: "",
        }[self.task.lead(outputs, rows, target)]

    @derived
    def copied(self) -> Array:
        """Which examples were held back, but are copies of one that a network was trained on."""
        sets = self.training.problem.sets
        return copies(
            self.data.scaled, self.training.problem.targets, sets != TEST if self.training.redraws else sets == TRAIN
        )

    def doubt(self, at: Moment[Epoch]) -> str:
        """Why the score of a finished run is not to be trusted, if there is a reason."""
        if at.status == Status.RUNNING:
            return ""
        return self._doubt(self.training.seen(at), chosen_target(at.display, len(self.roles.targets)))

    def scored(self, at: Moment[Epoch], score: str, advice: str = "", remark: str = "") -> Verdict:
        """A score, and either what speaks against it or else the `remark`."""
        if warning := sentences(self.doubt(at), advice):
            return Verdict(sentences(score, warning), "plain" if at.status == Status.RUNNING else "warn")
        text = sentences(score, self.copies_note(), remark)
        return Verdict(text, "plain" if at.status == Status.RUNNING else "good")

    @property
    def widest_layer(self) -> int:
        """Among copied rows a large network would only seem to help, by learning them by heart."""
        return NARROW if self.many_copies() else WIDEST

    def own_remedies(self) -> Iterator[Remedy]:
        if self.demo.scaling == "none":
            yield Remedy({"scaling": "minmax"}, _("The data are not scaled: scale them to −1…1."), True)
        if self.demo.pca:
            yield Remedy({"pca": 0, **FRESH_START}, _("PCA drops components that matter: keep more variance."))
        if self.demo.input_columns is not None:
            reason = _("The chosen inputs say too little: try the other columns too.")
            yield Remedy({"input_columns": None, **FRESH_START}, reason)

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        """Those that every network on a table has."""
        return {
            **self.training.training_results(at),
            **self.demo.table_results(at),
            "copied_rows": lambda: self.copied_test_rows()[0],
            "beats_guessing": lambda: self.beats_guessing(self.training.outputs(at)),
            "networks": lambda: _portable.networks(self.training.network, at.step.x),
            **_portable.column_names(self.roles),
        }
