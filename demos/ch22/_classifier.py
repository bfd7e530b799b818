"""The classes of a table's rows, the network's decisions, and the figures by which they are judged."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import Array, Number, _, derived
from nndgui.engine.workbench.assessment import Roc, confusion, roc, vote
from nndgui.engine.workbench.preprocessing import TEST, TRAIN
from nndgui.model.data.column import stray_text
from nndgui.model.data.preparation import MOST_CATEGORIES
from nndgui.model.numbers import quoted

from ._common import SUBSET
from ._part import TablePart
from ._probe import Probe
from ._task import Outputs
from ._training import Training

SPLITS = 100


class Repeats(NamedTuple):
    """Over several splits: the sum of the test matrices, each error rate, and how often a row was tested and wrong."""

    matrix: Array
    rates: tuple[float, ...]
    tested: Array
    wrong: Array


class Classifier(TablePart):
    """Turns the outputs into classes, and counts the mistakes."""

    threshold = Number(
        0.5,
        _("threshold"),
        0,
        1,
        limits=(0, 1),
        catch=[0.5],
        help=_("Of two classes, the first is chosen if its output is at least this."),
    )
    subset = SUBSET.but("test")

    @derived
    def classes(self) -> tuple[list[Any], Array]:
        """Their names, and each kept row's probability of each."""
        rows = self.roles.rows
        columns = [self.sheet[name] for name in self.roles.targets]
        if len(columns) > 1:
            if text := [column for column in columns if not column.numeric]:
                refusal = _("several targets must be probabilities, but {reason}")
                raise ValueError(refusal.format(reason=stray_text(text[0])))
            t = np.array([column.values[rows] for column in columns]).T
            if (wrong := (t < 0).any(axis=1) | (np.nansum(t, axis=1) > 1.02) | (t.sum(axis=1) < 0.98)).any():
                refusal = _("several targets must be probabilities that sum to 1; those of row {row} do not")
                raise ValueError(refusal.format(row=rows[wrong][0] + 1))
            return list(self.roles.targets), t
        labels, index = columns[0].categories()
        name = quoted(columns[0].name)
        used = np.flatnonzero(np.bincount(index[rows]))
        if len(used) < 2:
            refusal = _("the target column {name} has a single class, so there is nothing to classify")
            raise ValueError(refusal.format(name=name))
        if len(used) > MOST_CATEGORIES:
            refusal = _(
                "the target column {name} has {n:,} different values, but {most} classes are the limit; "
                "choose another target, or for a quantity use the demo “fit”"
            )
            raise ValueError(refusal.format(name=name, n=len(used), most=MOST_CATEGORIES))
        return [labels[i] for i in used], (1.0 * (index[rows] == used[:, None])).T

    @property
    def output_names(self) -> list[Any]:
        return self.classes[0]

    @property
    def shown_names(self) -> list[str]:
        return [self.demo.shown(name) for name in self.output_names]

    @derived
    def labels(self) -> Array:
        return np.nan_to_num(self.classes[1], nan=-1).argmax(axis=1)

    @derived
    def class_counts(self) -> Array:
        """The rows of each class, in a row for each set."""
        classes = len(self.output_names)
        return np.array([np.bincount(self.labels[self.data.sets == s], minlength=classes) for s in range(3)])

    @property
    def untested(self) -> list[str]:
        counts = self.class_counts
        said = []
        for s in (TRAIN, TEST):
            lacking = np.flatnonzero((counts[s] == 0) & counts.any(axis=0))
            if len(lacking) and counts[s].any():
                names = ", ".join(quoted(self.demo.shown(self.output_names[c])) for c in lacking[:3])
                if self.splitting.split_mode == "stratified":
                    sentence = _("A class with a single row cannot be tested: {names}.")
                elif s == TRAIN:
                    sentence = _("The training rows lack {names}: split at random in each class.")
                else:
                    sentence = _("The test rows lack {names}: split at random in each class.")
                said.append(sentence.format(names=f"{names}, …" if len(lacking) > 3 else names))
        return said

    @property
    def commonest(self) -> int:
        """The class with the most training rows."""
        return int(self.class_counts[TRAIN].argmax())

    def decide(self, each: Array) -> Array:
        """The class of each row, by the vote of the networks whose reported outputs these are."""
        classes = each.shape[-1]
        choices = np.where(each[..., 0] >= self.threshold, 0, 1) if classes == 2 else each.argmax(axis=-1)
        return vote(choices, classes)

    def decisions(self, outputs: Outputs) -> Array:
        return outputs.keep(("decisions", self.threshold), lambda: self.decide(self.probing.reported(outputs.each)))

    def matrix(self, outputs: Outputs, s: int | None = None) -> Array:
        rows = outputs.by_set[outputs.which(self.subset) if s is None else s]
        return confusion(self.decisions(outputs)[rows], self.labels[outputs.index[rows]], len(self.output_names))

    def curves(self, outputs: Outputs) -> list[Roc]:
        rows = outputs.by_set[s := outputs.which(self.subset)]

        def make() -> list[Roc]:
            a = np.nan_to_num(self.probing.reported(outputs.a[rows]))
            labels = self.labels[outputs.index[rows]]
            return [roc(column, labels == c) for c, column in enumerate(a.T)]

        return outputs.keep(("roc", s), make)

    def repeats(self) -> Iterator[Repeats | None]:
        """Train afresh on other random splits, as for Figs. 25.7 and 25.8."""
        size = len(self.labels)
        classes = len(self.output_names)
        total = Repeats(np.zeros((classes, classes)), (), np.zeros(size, dtype=int), np.zeros(size, dtype=int))
        mode = "stratified" if self.splitting.split_mode == "stratified" else "random"
        same = {"table": self.sheet, "target_columns": self.roles.targets, "split_mode": mode, "view": "analyse"}
        for k in range(SPLITS):
            other = self.demo.but(
                seed=(self.demo.seed + k) % 2**53, start_weights=None, start_biases=None, subset="test", **same
            )
            x = np.empty(0)
            for epoch in other.steps():
                x = epoch.x if epoch else x
                yield None
            rows = np.flatnonzero(other.data.sets == TEST)
            decided = self.decide(self.probing.reported(Training.of(other).respond(x, other.data.points[rows])))
            wrong = rows[decided != self.labels[rows]]
            total = Repeats(
                total.matrix + confusion(decided, self.labels[rows], classes),
                (*total.rates, len(wrong) / len(rows)),
                total.tested + np.bincount(rows, minlength=size),
                total.wrong + np.bincount(wrong, minlength=size),
            )
            yield total

    @property
    def probing(self) -> Probe:
        return Probe.of(self.demo)
