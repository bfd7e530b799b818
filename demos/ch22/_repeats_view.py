"""The stage in which a classifier is trained on many splits, to show how much one test score depends on chance."""

from functools import partial

import numpy as np

from nndgui.demo import Axis, Changes, Figure, Moment, Stage, Verdict, _, ngettext, sentences, span
from nndgui.engine.workbench.preprocessing import TEST
from nndgui.engine.workbench.training import Epoch

from ._classifier import SPLITS, Classifier, Repeats
from ._common import percent, select, short
from ._matrix_view import draw_matrix

MOST_BARS = 20


def _obstacle(classifier: Classifier, at: Moment[Epoch]) -> str:
    """Why the splits are not tried, if there is a reason."""
    if at.asking:
        return _("The results of the other splits are hidden while Ask is on.")
    if not (classifier.data.sets == TEST).any():
        return _("There are no test rows. Give the test set a share of the rows.")
    if classifier.training.heavy():
        return _("This network and table are too large to be trained {n} times.").format(n=SPLITS)
    return ""


def verdict(classifier: Classifier, at: Moment[Epoch]) -> Verdict:
    if obstacle := _obstacle(classifier, at):
        return Verdict(obstacle, "warn")
    if not (found := at.side_result(classifier.repeats)):
        return Verdict(_("The network is training on the first split…"))
    rates = np.array(found.rates)
    text = ngettext(
        "On {n} random split, the test error is {mean}.",
        "Over {n} random splits, the mean test error is {mean}. Single splits give from {least} to {most}.",
        len(rates),
    ).format(n=len(rates), mean=percent(rates.mean()), least=percent(rates.min()), most=percent(rates.max()))
    guessing = 1 - found.matrix[:, classifier.commonest].sum() / found.matrix.sum()
    return Verdict(sentences(text, _("Guessing has an error of {share}.").format(share=percent(guessing))))


def _draw_rates(found: Repeats, stage: Stage, at: Moment[Epoch]) -> None:
    """Each bar takes a whole number of mistakes, since only those can occur."""
    tested = int(found.tested.sum()) // len(found.rates)
    mistakes = np.rint(np.array(found.rates) * tested).astype(int)
    per_bar = int(np.ptp(mistakes)) // MOST_BARS + 1
    counts = np.bincount((mistakes - mistakes.min()) // per_bar)
    x = 100 * (mistakes.min() + per_bar * np.arange(len(counts)) + (per_bar - 1) / 2) / tested
    width = 100 * per_bar / tested
    across = Axis(_("test error in percent"), *span(x - 0.6 * width, x + 0.6 * width))
    up = Axis(_("splits"), 0, span(counts, least=(0, 5))[1], whole=True)
    plot = stage.plot("rates", _("The test error depends on the split"), across, up)
    plot.bars(x, counts, color="accent", width=0.88 * width)
    plot.vline(100 * float(np.mean(found.rates)), color="ink", label=_("mean"))


def _draw_mean_matrix(classifier: Classifier, found: Repeats, stage: Stage, at: Moment[Epoch]) -> None:
    draw_matrix(
        stage, _("Mean confusion matrix of the test rows"), found.matrix / len(found.rates), classifier.shown_names
    )


def _draw_hard_rows(classifier: Classifier, found: Repeats, stage: Stage, at: Moment[Epoch]) -> None:
    shares = found.wrong / np.maximum(found.tested, 1)
    order = np.lexsort((-found.wrong, -shares))[: np.count_nonzero(found.wrong)]
    rows = classifier.data.rows

    def row(i: int) -> list[str]:
        q = order[i]
        name = short(classifier.shown_names[classifier.labels[q]])
        return [str(rows[q] + 1), name, str(found.tested[q]), str(found.wrong[q]), percent(shares[q])]

    def show_row(i: int) -> Changes:
        return {**select(rows[order[i]]), "view": "data"}

    headings = [_("row"), _("class"), _("tested"), _("wrong"), _("share")]
    stage.table("wrong", _("The rows that are most often wrong"), headings, len(order), row, click=show_row)


def draw(classifier: Classifier, stage: Stage, at: Moment[Epoch]) -> None:
    obstacle = _obstacle(classifier, at)
    found = None if obstacle else at.side_result(classifier.repeats)
    if not found:
        note = obstacle or _("Training…")
        stage.show(Figure("rates", _("Test errors"), lambda stage, at: stage.canvas("rates", "", 300, 100).note(note)))
        return
    stage.show(
        Figure("rates", _("Test errors"), partial(_draw_rates, found)),
        Figure("confusion", _("Confusion matrix"), partial(_draw_mean_matrix, classifier, found), weight=1.3),
        Figure("wrong", _("Difficult rows"), partial(_draw_hard_rows, classifier, found)),
        share=0.55,
    )
