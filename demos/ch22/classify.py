"""Pattern recognition.

One accuracy figure hides which mistakes are made. Softmax outputs estimate the probability of each class.

Do: Drag the threshold along the ROC curve, and click a cell of the matrix to list its rows. Drop your own CSV or xlsx
file on the window to train on it.
Book: pp. 22-21 to 22-23, chapters 24 and 25
Topics: classification, confusion matrix, ROC, softmax, own data, spreadsheet, CSV, case study, committee
Order: 2
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import Roc, confusion, ratio, rms, roc, vote
from nndgui.engine.preprocessing import TEST
from nndgui.engine.training import Epoch
from nndgui.model.demo import Adjust, Challenge, Verdict, derived
from nndgui.model.notation import count, frac, literal, num
from nndgui.model.numbers import quoted
from nndgui.model.parameters import Choice, Number, Switch
from nndgui.model.preparation import MOST_CATEGORIES
from nndgui.model.run import Moment
from nndgui.model.table import Column, Table, stray_text
from nndgui.picture import Stage

from . import _classify_view
from ._common import SETS, SUBSET, percent, short
from ._sheet import tables
from ._supervised import VIEWS, Supervised
from ._trained import LOSSES, NETWORK, TRAINING, Outputs, Problem

SPLITS = 100


class Repeats(NamedTuple):
    """Over several splits: the sum of the test matrices, each error rate, and how often a row was tested and wrong."""

    matrix: Array
    rates: tuple[float, ...]
    tested: Array
    wrong: Array


class PatternRecognition(Supervised):
    table = tables("breast_cancer", "iris", "wine", "reactions")
    view = Supervised.view.but(
        options=VIEWS | {"probe": "Probe", "repeat": f"Repeat {SPLITS} splits", "apply": "Apply"}
    )
    threshold = Number(
        0.5, "threshold", 0, 1, limits=(0, 1), catch=[0.5], help="The first of two classes wins from this output up."
    )
    subset = SUBSET.but("test")
    output = Choice("softmax", "output layer", ["softmax", "tansig"], group=NETWORK)
    loss = Supervised.loss.but("cross_entropy", options=LOSSES)
    balance = Switch(False, "balance the classes", group=TRAINING, help="Rows of a rare class count for more.")
    first = (*Supervised.first, "threshold", "subset", "input_columns")

    presets = {
        "Diagnosis (chapter 25)": {"output": "tansig", "balance": True, "patience": 40},
        "Probabilities (chapter 24)": {"table": "reactions"},
        "A useless input (chapter 24)": {"table": "reactions", "view": "probe"},
        "Compressed: wine after PCA": {"table": "wine", "scaling": "zscore", "pca": 0.8},
        "Voting: a committee of ten": {"table": "iris", "restarts": 10, "combine": "committee", "seed": 6},
    }
    challenges = (
        Challenge(
            "Set the threshold so that no malignant tumor in the whole table is called benign. What does that cost?",
            lambda d, r: (
                d.table == "breast_cancer" and d.subset == "all" and r["confusion"][0, 1] == 0 < r["recall"][0]
            ),
            {"subset": "all", "threshold": 0.999},
        ),
        Challenge(
            "Tell the irises apart from a single input, with 93% of all rows right.",
            lambda d, r: d.table == "iris" and len(d.roles.inputs) == 1 and r["accuracy"][3] >= 0.93,
            {"table": "iris", "input_columns": ["petal_width"]},
        ),
    )

    def choose_targets(self) -> list[str]:
        if self.target_columns or self.table == "reactions":
            return self.named("target_columns") or self.sheet.names[-3:]
        taken, columns = self.named("input_columns"), self.sheet.columns.values()
        if not (free := [c.name for c in columns if c.name not in taken and not c.dates and c.gaps < len(c.values)]):
            raise ValueError("no column is left to be the target")
        return free[-1:]

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """A column of fractions brings along those before it with which it sums to 1."""
        return {"target_columns": shares} if (shares := table.shares()) else super().aimed_at(table)

    @derived
    def classes(self) -> tuple[list[Any], Array]:
        """Their names, and each kept row's probability of each."""
        rows, columns = self.roles.rows, [self.sheet[name] for name in self.roles.targets]
        if len(columns) > 1:
            if text := [column for column in columns if not column.numeric]:
                raise ValueError(f"several targets must be probabilities, but {stray_text(text[0])}")
            t = np.array([column.values[rows] for column in columns]).T
            if (wrong := (t < 0).any(axis=1) | (np.nansum(t, axis=1) > 1.02) | (t.sum(axis=1) < 0.98)).any():
                raise ValueError(
                    f"several targets must be probabilities that sum to 1; row {rows[wrong][0] + 1}'s do not"
                )
            return list(self.roles.targets), t
        (labels, index), name = columns[0].categories(), quoted(columns[0].name)
        used = np.flatnonzero(np.bincount(index[rows]))
        if len(used) < 2:
            raise ValueError(f"the target column {name} has a single class, so there is nothing to tell apart")
        if len(used) > MOST_CATEGORIES:
            raise ValueError(
                f"the target column {name} has {len(used):,} different values, but {MOST_CATEGORIES} classes are the "
                "limit; choose another target, or for a quantity use the demo “fit”"
            )
        return [labels[i] for i in used], (1.0 * (index[rows] == used[:, None])).T

    @property
    def output_names(self) -> list[Any]:
        return self.classes[0]

    @derived
    def labels(self) -> Array:
        return np.nan_to_num(self.classes[1], nan=-1).argmax(axis=1)

    @property
    def last_transfer(self) -> str:
        return self.output

    @derived
    def problem(self) -> Problem:
        (names, t), data, emphasis = self.classes, self.data, None
        if self.balance:
            sizes = np.bincount(self.labels[data.training], minlength=len(names))
            emphasis = np.nan_to_num(ratio(sizes.sum() / len(names), sizes), nan=1.0)[self.labels]
        return Problem(data.points, t if self.output == "softmax" else 0.76 * (2 * t - 1), data.sets, emphasis)

    def reported(self, a: Array) -> Array:
        return a if self.output == "softmax" else (a + 1) / 2

    def decide(self, each: Array) -> Array:
        """The class of each row, by the vote of the networks whose reported outputs these are."""
        classes = each.shape[-1]
        return vote(1 * ~(each[..., 0] >= self.threshold) if classes == 2 else each.argmax(axis=-1), classes)

    def decisions(self, outputs: Outputs) -> Array:
        return outputs.keep(("decisions", self.threshold), lambda: self.decide(self.reported(outputs.each)))

    def matrix(self, outputs: Outputs, s: int | None = None) -> Array:
        rows = outputs.by_set[outputs.which(self.subset) if s is None else s]
        return confusion(self.decisions(outputs)[rows], self.labels[outputs.index[rows]], len(self.output_names))

    def curves(self, outputs: Outputs) -> list[Roc]:
        rows = outputs.by_set[s := outputs.which(self.subset)]

        def make() -> list[Roc]:
            a, labels = np.nan_to_num(self.reported(outputs.a[rows])), self.labels[outputs.index[rows]]
            return [roc(column, labels == c) for c, column in enumerate(a.T)]

        return outputs.keep(("roc", s), make)

    def repeats(self) -> Iterator[Repeats | None]:
        """Train afresh on other random splits, as for Figs. 25.7 and 25.8."""
        size, classes = len(self.labels), len(self.output_names)
        total = Repeats(np.zeros((classes, classes)), (), np.zeros(size, dtype=int), np.zeros(size, dtype=int))
        same = {"table": self.sheet, "target_columns": self.roles.targets, "split_mode": "random", "view": "analyse"}
        for k in range(SPLITS):
            other = self.but(seed=(self.seed + k) % 2**53, start_weights=None, start_biases=None, subset="test", **same)
            x = np.empty(0)
            for epoch in other.steps():
                x = epoch.x if epoch else x
                yield None
            rows = np.flatnonzero(other.data.sets == TEST)
            decided = self.decide(self.reported(other.respond(x, other.data.points[rows])))
            wrong = rows[decided != self.labels[rows]]
            total = Repeats(
                total.matrix + confusion(decided, self.labels[rows], classes),
                (*total.rates, len(wrong) / len(rows)),
                total.tested + np.bincount(rows, minlength=size),
                total.wrong + np.bincount(wrong, minlength=size),
            )
            yield total

    def adjust(self) -> Mapping[str, Adjust]:
        return {**super().adjust(), "threshold": Adjust(enabled=len(self.output_names) == 2)}

    def answers(self, at: Moment[Epoch], table: Table) -> Table:
        (each, beyond), names = self.table_outputs(at, table), self.output_names
        lacking, targets = np.isnan(beyond.values), self.roles.targets
        decided = Column.of_text("", names) if isinstance(names[0], str) else Column("", np.array(names, dtype=float))
        values = np.where(lacking, np.nan, decided.values[self.decide(each)])
        winner = Column(f"predicted_{targets[0] if len(targets) == 1 else 'class'}", values, decided.labels)
        outputs = [Column(f"output_{name}", a) for name, a in zip(names, each.mean(axis=0).T, strict=True)]
        return table.joined([winner, *outputs, beyond])

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def matrix(s: int | None = None) -> Array:
            return self.matrix(self.outputs(at), s)

        def errors() -> list[float]:
            e = self.classes[1] - self.reported(self.outputs(at).a)
            return [rms(e[rows]) for rows in self.outputs(at).by_set]

        return {
            "classes": self.output_names,
            "accuracy": lambda: [ratio(m.trace(), m.sum()) for m in map(matrix, range(4))],
            "rmse": errors,
            "confusion": matrix,
            "precision": lambda: ratio(matrix().diagonal(), matrix().sum(axis=1)),
            "recall": lambda: ratio(matrix().diagonal(), matrix().sum(axis=0)),
            "auc": lambda: [curve.area for curve in self.curves(self.outputs(at))],
        } | self.inside_results(at)

    def _worst(self, mistakes: Array) -> str:
        if not (most := mistakes.max()):
            return ""
        if (mistakes == most).sum() > 1:
            return "No kind of mistake stands out."
        called, true = (short(self.output_names[i]) for i in divmod(int(mistakes.argmax()), len(mistakes)))
        where = "Most common mistake" if most < mistakes.sum() else "The mistake" if most == 1 else "Each mistake"
        return f"{where}: {true} taken for {called}."

    def judged(self, at: Moment[Epoch]) -> Verdict:
        if self.view == "repeat":
            return _classify_view.repeats_verdict(self, at)
        seen = self.seen(at)
        matrix, s = self.matrix(seen), seen.which(self.subset)
        right, total, mistakes = int(matrix.trace()), int(matrix.sum()), matrix - np.diag(matrix.diagonal())
        rows = f"{'sampled ' * seen.sampled}{'' if s == 3 else SETS[s] + ' '}rows"
        text = f"{right} of {total} {rows} are right ({percent(right / total)})"
        if len(seen.each) > 1:
            part, each = seen.by_set[s], self.reported(seen.each)
            alone = [int((self.decide(a[None, part]) == self.labels[seen.index[part]]).sum()) for a in each]
            scores = " to ".join(map(str, sorted({min(alone), max(alone)})))
            text += f" by the vote of {len(each)} networks. Alone, they get {scores} right."
        else:
            text += f". {self._worst(mistakes)}"
        if projection := self.data.recipe.projection:
            kept, inputs = projection.vectors.shape
            text = f"{text.rstrip()} PCA has turned {count(inputs, 'input')} into {kept}."
        guessing = right <= matrix.sum(axis=0).max() < total
        return Verdict(text, "plain" if at.status == "running" else "warn" if guessing else "good")

    def draw_analysis(self, stage: Stage, at: Moment[Epoch]) -> None:
        (_classify_view.draw_repeats if self.view == "repeat" else _classify_view.draw)(self, stage, at)

    def figures(self, at: Moment[Epoch]) -> list[str]:
        matrix, name = self.matrix(self.seen(at)), literal(self.output_names[0])
        return [
            f"{word} of {name} $= {frac(matrix[0, 0], total)} = {num(matrix[0, 0] / total, 3)}$"
            for word, total in (("Precision", matrix[0].sum()), ("Recall", matrix[:, 0].sum()))
            if total
        ]
