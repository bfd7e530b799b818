"""Pattern recognition.

The accuracy alone does not tell which mistakes a classifier makes. The confusion matrix shows each kind.

Do: Drag the threshold along the ROC curve, and click a cell to list its rows. You can drop your own CSV or xlsx file on
the window.
Book: pp. 22-21 to 22-23, chapters 24 and 25
Topics: classification, confusion matrix, ROC, softmax, own data, spreadsheet, CSV, case study, committee
Order: 2
"""

from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Choice,
    Featured,
    Moment,
    Needs,
    Stage,
    Switch,
    Verdict,
    _,
    answer,
    derived,
    frac,
    ngettext,
    num,
    sentences,
    stream,
)
from nndgui.engine.workbench.assessment import ratio, rms
from nndgui.engine.workbench.guessing import Lead, lead_in_classes
from nndgui.engine.workbench.preprocessing import TRAIN, VALIDATION, Scaling, stratified_split
from nndgui.engine.workbench.training import Epoch
from nndgui.model.data.choosing import label_column, last_usable, unusable
from nndgui.model.data.column import Column
from nndgui.model.data.table import Table

from . import _advice, _classify_view, _repeats_view
from ._classifier import SPLITS, Classifier
from ._common import NETWORK, TRAINING, percent
from ._probe import Probe
from ._sheet import tables
from ._split import Split
from ._stages import APPLY, PROBE_VIEWS, Stages
from ._supervised import Supervised
from ._task import Outline, Outputs, Problem
from ._training import LOSSES, Training

SCORES = (
    _("{right} of the {total} training rows are right ({share})."),
    _("{right} of the {total} validation rows are right ({share})."),
    _("{right} of the {total} test rows are right ({share})."),
    _("{right} of all {total} rows are right ({share})."),
)
TANSIG_TARGET = 0.76
"""Targets of ±1 would drive tansig outputs into saturation."""


class PatternRecognition(Supervised):
    table = tables("breast_cancer", "iris", "wine", "reactions")
    view = Stages.view.but(options=PROBE_VIEWS | {"repeat": _("Repeat {n} splits").format(n=SPLITS)} | APPLY)
    output = Choice("softmax", _("output layer"), ["softmax", "tansig"], group=NETWORK)
    loss = Training.loss.but("cross_entropy", options=LOSSES)
    balance = Switch(False, _("balance the classes"), group=TRAINING, help=_("Rows of a rare class count for more."))
    split_mode = Split.split_mode.but(
        "stratified",
        options={"stratified": _("random in each class"), **Split.split_mode.options},
    )
    classifier = Classifier()
    probing = Probe()
    stages = Stages()

    first = ("threshold", "table", "target_columns", "hidden", "algorithm", "apply_to", "subset", "input_columns")
    needs = (
        Needs(
            "threshold",
            "target_columns",
            unless=lambda demo: len(demo.output_names) == 2,
            message=_("threshold has no effect while target_columns gives more than two classes"),
        ),
    )

    presets = {
        "Diagnosis (chapter 25)": {"output": "tansig", "balance": True, "patience": 40},
        "Probabilities (chapter 24)": {"table": "reactions"},
        "A useless input (chapter 24)": {"table": "reactions", "view": "probe"},
        "Compressed: wine after PCA": {"table": "wine", "scaling": "zscore", "pca": 0.8},
        "Voting: a committee of ten": {"table": "iris", "restarts": 10, "combine": "committee", "seed": 10},
    }
    challenges = (
        Challenge(
            _("Set the threshold so that no malignant tumor in the whole table is called benign. Which mistake grows?"),
            lambda d, r: (
                d.table == "breast_cancer" and d.subset == "all" and r["confusion"][0, 1] == 0 < r["recall"][0]
            ),
            {"subset": "all", "threshold": 0.999},
        ),
        Challenge(
            _("Classify the irises with a single input, so that 93% of all rows are right."),
            lambda d, r: d.table == "iris" and len(d.roles.inputs) == 1 and r["accuracy"][3] >= 0.93,
            {"table": "iris", "input_columns": ["petal_width"]},
        ),
    )

    def choose_targets(self) -> list[str]:
        if self.stages.target_columns or self.table == "reactions":
            return self.named("target_columns") or self.sheet.names[-3:]
        return [label_column(self.sheet, self.named("input_columns"))]

    @staticmethod
    def likely_target(table: Table) -> str:
        usable = table.only(table.names[: table.names.index(last := last_usable(table)) + 1])
        return last if usable.shares() or unusable(table[last], table) else label_column(table)

    def aimed_at(self, table: Table) -> dict[str, Any]:
        """A column of fractions brings along those before it with which it sums to 1."""
        return {"target_columns": shares} if (shares := table.shares()) else super().aimed_at(table)

    @property
    def output_names(self) -> list[Any]:
        return self.classifier.classes[0]

    def sets_of(self, rows: int) -> Array:
        if self.split_mode != "stratified":
            return super().sets_of(rows)
        sets = stratified_split(self.classifier.labels, self.splitting.split, stream(self.seed, "split"))
        return np.where(sets == VALIDATION, TRAIN, sets) if self.splitting.pools else sets

    def lead(self, outputs: Outputs, rows: Array, target: int) -> Lead:
        return lead_in_classes(self.classifier.decisions(outputs)[rows], self.classifier.labels[outputs.index[rows]])

    @derived
    def outline(self) -> Outline:
        return Outline(len(self.roles.rows), self.roles.width(self.encoding), len(self.output_names), self.output)

    @derived
    def problem(self) -> Problem:
        names, t = self.classifier.classes
        data = self.data
        emphasis = None
        if self.balance:
            sizes = np.bincount(self.classifier.labels[data.training], minlength=len(names))
            emphasis = np.nan_to_num(ratio(sizes.sum() / len(names), sizes), nan=1.0)[self.classifier.labels]
        targets = t if self.output == "softmax" else TANSIG_TARGET * (2 * t - 1)
        groups = self.classifier.labels if self.split_mode == "stratified" else None
        return Problem(data.points, targets, data.sets, emphasis, groups)

    @property
    def target_scaling(self) -> Scaling:
        """Outputs of tansig are brought from −1…1 to 0…1."""
        centre, spread = (0.0, 1.0) if self.output == "softmax" else (0.5, 0.5)
        return Scaling(np.full(len(self.output_names), centre), np.full(len(self.output_names), spread))

    def answers(self, at: Moment[Epoch], table: Table) -> Table:
        each, beyond = self.probing.table_outputs(at, table)
        names = self.output_names
        lacking = np.isnan(beyond.values)
        targets = self.roles.targets
        decided = Column.of_text("", names) if isinstance(names[0], str) else Column("", np.array(names, dtype=float))
        values = np.where(lacking, np.nan, decided.values[self.classifier.decide(each)])
        winner = Column(f"predicted_{targets[0] if len(targets) == 1 else 'class'}", values, decided.labels)
        outputs = [Column(f"output_{name}", a) for name, a in zip(names, each.mean(axis=0).T, strict=True)]
        return table.joined([winner, *outputs, beyond])

    def results(self, at: Moment[Epoch]) -> dict[str, Any]:
        def matrix(s: int | None = None) -> Array:
            return self.classifier.matrix(self.training.outputs(at), s)

        def errors() -> list[float]:
            e = self.classifier.classes[1] - self.probing.reported(self.training.outputs(at).a)
            return [rms(e[rows]) for rows in self.training.outputs(at).by_set]

        return {
            "classes": self.output_names,
            "accuracy": lambda: [ratio(m.trace(), m.sum()) for m in map(matrix, range(4))],
            "guess_accuracy": lambda: [
                ratio(m[:, self.classifier.commonest].sum(), m.sum()) for m in map(matrix, range(4))
            ],
            "rmse": errors,
            "confusion": matrix,
            "precision": lambda: ratio(matrix().diagonal(), matrix().sum(axis=1)),
            "recall": lambda: ratio(matrix().diagonal(), matrix().sum(axis=0)),
            "auc": lambda: [curve.area for curve in self.classifier.curves(self.training.outputs(at))],
        } | self.probing.inside_results(at)

    @property
    def untested(self) -> list[str]:
        return self.classifier.untested

    def _commonest_mistake(self, matrix: Array) -> str:
        """Among more than two classes, a mistake is named only if no other is as common."""
        mistakes = matrix - np.diag(matrix.diagonal())
        most = mistakes.max()
        if len(matrix) == 2 and np.count_nonzero(mistakes) == 2:
            first, second = map(self.classifier.label, self.output_names)
            said = _("The mistakes are of two kinds: {second} called {first} ({n}), and {first} called {second} ({m}).")
            return said.format(first=first, second=second, n=int(mistakes[0, 1]), m=int(mistakes[1, 0]))
        if not most or (mistakes == most).sum() > 1:
            return ""
        confused = divmod(int(mistakes.argmax()), len(mistakes))
        called, true = (self.classifier.label(self.output_names[i]) for i in confused)
        if most < mistakes.sum():
            return _("Most often, {true} is mistaken for {called}.").format(true=true, called=called)
        return _("The only kind of mistake is that {true} is called {called}.").format(true=true, called=called)

    def _remark_on_votes(self, seen: Outputs, s: int) -> str:
        part = seen.by_set[s]
        labels = self.classifier.labels[seen.index[part]]
        each = self.probing.reported(seen.each)
        alone = [int((self.classifier.decide(a[None, part]) == labels).sum()) for a in each]
        remark = _("The {n} networks vote. Alone, the worst gets {least} right and the best {most}.")
        return remark.format(n=len(each), least=min(alone), most=max(alone))

    def judged(self, at: Moment[Epoch]) -> Verdict:
        """The share of rows that are right, beside that of guessing."""
        classifier = self.classifier
        if self.view == "repeat":
            return _repeats_view.verdict(classifier, at)
        seen = self.training.seen(at)
        s = seen.which(classifier.subset)
        matrix = classifier.matrix(seen)
        right = int(matrix.trace())
        total = int(matrix.sum())
        guessing = _("Always guessing {name} gets {share}.").format(
            name=classifier.label(self.output_names[classifier.commonest]),
            share=percent(matrix[:, classifier.commonest].sum() / total),
        )
        sampled = _("These are a sample of the rows.") if seen.sampled else ""
        score = sentences(SCORES[s].format(right=right, total=total, share=percent(right / total)), sampled, guessing)
        remark = self._remark_on_votes(seen, s) if len(seen.each) > 1 else self._commonest_mistake(matrix)
        if projection := self.data.recipe.projection:
            kept, inputs = projection.vectors.shape
            reduced = ngettext(
                "PCA has turned {inputs} input into {kept}.", "PCA has turned {inputs} inputs into {kept}.", inputs
            )
            remark = sentences(remark, reduced.format(inputs=inputs, kept=kept))
        return self.scoring.scored(at, score, _advice.cause(self.training, at), remark)

    def analysis_lines(self, at: Moment[Epoch]) -> list[str]:
        matrix = self.classifier.matrix(self.training.seen(at))
        shares = (
            (_("Accuracy: {share}"), matrix.trace(), matrix.sum()),
            (_("Precision for {name}: {share}"), matrix[0, 0], matrix[0].sum()),
            (_("Recall for {name}: {share}"), matrix[0, 0], matrix[:, 0].sum()),
        )
        lines = []
        for template, right, total in shares:
            if total:
                share = f"${frac(answer(right), answer(total))} = {answer(num(right / total, digits=3))}$"
                lines.append(template.format(name=self.classifier.label(self.output_names[0]), share=share))
        return [Featured(lines[0]), *lines[1:]]

    def draw(self, stage: Stage, at: Moment[Epoch]) -> None:
        analysis = partial(_classify_view.draw, self.classifier)
        self.stages.draw(stage, at, analyse=analysis, repeat=partial(_repeats_view.draw, self.classifier))
