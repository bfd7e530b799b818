"""The Analyze stage of a classifier: the confusion matrix, ROC curves, outputs and mistakes."""

from functools import partial

import numpy as np

from nndgui.demo import Array, Axis, Changes, Figure, Moment, Plot, Stage, _, num, pairs, series, span
from nndgui.engine.workbench.assessment import Roc, ratio
from nndgui.engine.workbench.simulated import DRAWS
from nndgui.engine.workbench.training import Epoch
from nndgui.picture import shape_of

from ._classifier import Classifier
from ._common import percent, pickable, plane_axes, ring, select, short, thinned
from ._matrix_view import draw_matrix
from ._rows_view import show_with_rows
from ._task import Outputs
from ._train_view import draw_progress

UNIT = {0.0: "0", 0.5: "0.5", 1.0: "1"}
SHARES = {share: percent(share) for share in (0.0, 0.5, 1.0)}
MATRIX_TITLES = (
    _("Confusion matrix of the training rows: the red cells are mistakes"),
    _("Confusion matrix of the validation rows: the red cells are mistakes"),
    _("Confusion matrix of the test rows: the red cells are mistakes"),
    _("Confusion matrix of all rows: the red cells are mistakes"),
)
MOST_NAMED = 6


def _analyzed(classifier: Classifier, at: Moment[Epoch]) -> tuple[Outputs, Array]:
    """The outputs, and the places of the rows that the user wants analyzed."""
    seen = classifier.training.seen(at)
    return seen, seen.by_set[seen.which(classifier.subset)]


def _draw_confusion(classifier: Classifier, stage: Stage, at: Moment[Epoch]) -> None:
    seen, part = _analyzed(classifier, at)

    def click(output: int, target: int) -> Changes:
        inside = (classifier.decisions(seen)[part] == output) & (classifier.labels[seen.index[part]] == target)
        return select(classifier.data.rows[seen.index[part[inside]]])

    title = MATRIX_TITLES[seen.which(classifier.subset)]
    draw_matrix(stage, title, classifier.matrix(seen), classifier.shown_names, click)


def _corners_of(curve: Roc) -> Array:
    """Enough of a long curve's points to draw it."""
    if len(curve.rates) < 200:
        return curve.rates
    turns = np.flatnonzero(np.diff(np.diff(curve.rates, axis=0) > 0, axis=0).any(axis=1)) + 1
    return np.vstack([curve.rates[:1], thinned(curve.rates[turns], 200), curve.rates[-1:]])


def _draw_threshold(classifier: Classifier, plot: Plot, curve: Roc, point: Array) -> None:
    rates, levels = curve

    def move(to: Array) -> Changes:
        i = int(np.square(rates - to).sum(axis=1).argmin())
        below = levels[i + 1] if i + 1 < len(levels) else 0.0
        return {"threshold": (min(levels[i], 1.0) + below) / 2}

    plot.handle("working point", point, move, color="ink", size=18)
    text = _("threshold {value}").format(value=num(classifier.threshold, digits=3))
    plot.label(point, text, color="ink", size=1.1, side="below right", gap=16)
    plot.prompt(plot.offset(point, 0, -24), _("Drag the threshold"))


def _draw_roc(classifier: Classifier, stage: Stage, at: Moment[Epoch]) -> None:
    """Two classes need only one curve, since the other is its mirror image."""
    seen = classifier.training.seen(at)
    curves = classifier.curves(seen)
    names = [short(name, 14) for name in classifier.shown_names]
    two = len(names) == 2
    if two:
        called = _("{true} rows called {called}")
        labels = called.format(true=names[1], called=names[0]), called.format(true=names[0], called=names[0])
        title = _("ROC curve: the effect of the threshold")
        curves = curves[:1]
    else:
        labels = _("false positive rate"), _("true positive rate")
        title = _("ROC curves: the top left corner is best")
    across, up = (Axis(label, -0.06, 1.06, ticks=SHARES) for label in labels)
    plot = stage.plot("roc", title, across, up, square=True)
    plot.line([(0, 0), (1, 1)], color="muted", width=1.2, dash="dash", name=_("guessing"))
    matrix = classifier.matrix(seen)
    right = matrix.diagonal()
    sizes = matrix.sum(axis=0)
    points = pairs(ratio(matrix.sum(axis=1) - right, matrix.sum() - sizes), ratio(right, sizes))
    for c, curve in enumerate(curves):
        name = _("area under the curve: {area}") if two else _("{name}: area {area}")
        name = name.format(name=names[c], area="–" if np.isnan(curve.area) else num(curve.area, digits=3))
        width = 3 if len(names) < 5 else 1
        plot.line(_corners_of(curve), color=series(c), width=width, name=name if c < MOST_NAMED else "", pin=True)
        plot.dots(points[c], color=series(c), size=9, shape=shape_of(c))
    if two and np.isfinite(curves[0].rates).all():
        _draw_threshold(classifier, plot, curves[0], points[0])


def _draw_outputs(classifier: Classifier, stage: Stage, at: Moment[Epoch]) -> None:
    seen, part = _analyzed(classifier, at)
    a = classifier.probing.reported(seen.a[part])
    labels = classifier.labels[seen.index[part]]
    names = classifier.shown_names
    if len(classifier.roles.targets) > 1:
        plot = stage.plot(
            "outputs",
            _("The outputs estimate probabilities"),
            Axis(_("target"), 0, 1, ticks=UNIT),
            Axis(_("output"), 0, 1, ticks=UNIT),
        )
        if classifier.demo.table == "reactions":
            p = np.linspace(0, 1, 41)
            noise = 2 * np.sqrt(p * (1 - p) / DRAWS)
            plot.polygon(np.vstack([pairs(p - noise, p), pairs(p + noise, p)[::-1]]), color="faint", alpha=0.3)
        for c in range(len(names)):
            plot.dots(
                thinned(pairs(classifier.classes[1][seen.index[part], c], a[:, c]), 150),
                color=series(c),
                size=3,
                alpha=0.7,
            )
        plot.line([(0, 0), (1, 1)], color="ink", width=1.0, dash="dash")
        return
    two = len(names) == 2
    bins = np.clip(np.nan_to_num(a[:, 0] if two else a[np.arange(len(a)), labels]) * 10, 0, 9).astype(int)
    counts = np.bincount(labels * 10 + bins, minlength=10 * len(names)).reshape(-1, 10)
    tops = counts.cumsum(axis=0)
    middles = np.arange(0.05, 1, 0.1)
    title = (
        _("The network's output for {name}").format(name=short(names[0], 14)) if two else _("Output for the true class")
    )
    up = Axis(_("rows"), 0, span(tops, least=(0, 1))[1], whole=True)
    plot = stage.plot("outputs", title, Axis(_("output"), -0.03, 1.03, ticks=UNIT), up)
    for c, (top, n) in enumerate(zip(tops, counts, strict=True)):
        plot.bars(middles, top, color=series(c), width=0.09, base=top - n, alpha=0.8)
    rows = classifier.data.rows[seen.index[part]]
    corners = pairs(middles - 0.05, 0), pairs(middles + 0.05, up.hi)
    plot.grip_areas("bar of outputs", *corners, click=lambda i, _point: select(rows[bins == i]))
    if two:
        plot.probe("threshold", classifier.threshold, lambda x: {"threshold": float(np.clip(x, 0, 1))}, color="ink")


def _draw_map(classifier: Classifier, stage: Stage, at: Moment[Epoch]) -> None:
    seen, part = _analyzed(classifier, at)
    data = classifier.data
    index = seen.index[part]
    wrong = classifier.decisions(seen)[part] != classifier.labels[index]
    shown = np.union1d(thinned(np.arange(len(part)), 300), thinned(np.flatnonzero(wrong), 60))
    xy = data.plane(index[shown])
    labels = classifier.labels[index[shown]]
    rows = data.rows[index[shown]]
    across, up = plane_axes(xy)
    plot = stage.plot("map", _("The rings mark the mistakes"), across, up)
    for c in np.unique(labels):
        plot.dots(
            xy[labels == c],
            color=series(c),
            size=8 if len(xy) < 150 else 4.5,
            shape=shape_of(c),
            alpha=0.8,
            name=short(classifier.shown_names[c], 12) if c < MOST_NAMED else "",
        )
    plot.dots(xy[wrong[shown]], color="bad", size=13 if wrong.sum() < 20 else 9, shape="ring")
    ring(plot, xy, rows, classifier.sheet.length)
    pickable(plot, "row on the map", xy, rows)


def draw(classifier: Classifier, stage: Stage, at: Moment[Epoch]) -> None:
    """Where the targets are probabilities, the outputs matter more than the ROC curves."""
    roc = Figure("roc", _("ROC curve"), partial(_draw_roc, classifier), weight=1.6)
    outputs = Figure("outputs", _("Outputs"), partial(_draw_outputs, classifier), weight=1.6)
    helper, other = (outputs, roc) if len(classifier.roles.targets) > 1 else (roc, outputs)
    more = [
        other,
        Figure("map", _("Map of the rows"), partial(_draw_map, classifier)),
        Figure("progress", _("Progress"), draw_progress),
    ]
    main = Figure("confusion", _("Confusion matrix"), partial(_draw_confusion, classifier))
    show_with_rows(classifier.demo, stage, main, helper, more=more)
