"""The Analyze stage of a classifier: the confusion matrix, ROC curves, outputs and mistakes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.assessment import ratio
from nndgui.engine.preprocessing import TEST
from nndgui.engine.simulated import DRAWS
from nndgui.engine.training import Epoch
from nndgui.model.demo import Changes, Verdict
from nndgui.model.notation import num
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, series, shape_of, span
from nndgui.picture.sketch import pairs

from ._common import SETS, percent, pickable, plane_axes, ring, select, selection, short, thinned
from ._rows_view import draw_rows
from ._train_view import draw_progress
from ._trained import Outputs

if TYPE_CHECKING:
    from .classify import PatternRecognition as Classify

UNIT = {0.0: "0", 0.5: "0.5", 1.0: "1"}


def draw_matrix(
    stage: Stage, title: str, matrix: Array, names: Sequence[Any], click: Callable[[int, int], Changes] | None = None
) -> None:
    """Fig. 22.8: a row for each output class, precision on the right, recall below, accuracy in the corner."""
    k, (width, height) = len(matrix), stage.room("confusion")
    canvas = stage.canvas("confusion", title, max(width, 130), max(height, 100))
    left, low = min(0.26 * canvas.width, 84), 34.0
    w, h = (canvas.width - left) / (k + 1), (canvas.height - low) / (k + 1)
    cells = pairs(left + w * np.arange(k + 1)[None], low + h * np.arange(k, -1, -1)[:, None]).reshape(k + 1, k + 1, 2)
    right, total, size = matrix.diagonal(), matrix.sum(), np.array([w, h])
    inner, good = cells[:k, :k].reshape(-1, 2), np.eye(k, dtype=bool).ravel()
    strength = np.ceil(4 * np.sqrt(matrix / np.maximum(matrix.sum(axis=0), 1e-9))).ravel()
    for level in np.unique(strength):
        for color, part in (("good", good), ("bad", ~good)):
            at = inner[part & (strength == level)]
            canvas.boxes(at + 1, at + size - 1, color if level else "grid", 0.06 + 0.08 * level if level else 0.5)
    edge = np.vstack([cells[k], cells[:k, k]])
    canvas.boxes(edge + 1, edge + size - 1, "faint", 0.2)
    canvas.boxes(cells[k, k] + 1, cells[k, k] + size - 1, "accent", 0.2)

    def write(i: int, j: int, text: str, under: str, bold: bool) -> None:
        two, middle = h >= 34 and w >= 44, cells[i, j] + size / 2
        grown = min(max(min(h / 44, w / 62), 1), 1.45)
        canvas.text(middle + (0, 7 * two * grown), text, "ink", min(1.15 * grown, h / 16), bold=bold, fit=w - 4)
        if two:
            canvas.text(middle - (0, 9 * grown), under, "muted", min(0.82 * grown, 1), fit=w - 4)

    for (i, j), n in np.ndenumerate(matrix) if min(w, h) >= 11 else ():
        if n or k <= 6:
            write(i, j, num(round(float(n), 1), 6), percent(n / total), True)
    narrow = w < 36
    precision, recall = (ratio(right, matrix.sum(axis=axis)).round(2 if narrow else 9) for axis in (1, 0))
    for c, name in enumerate(names) if min(w, h) >= 9 else ():
        write(c, k, percent(precision[c]), "precision", False)
        write(k, c, percent(recall[c]), "recall", False)
        label = f"{short(name, 12)} · {c + 1}" if narrow else short(name, 14)
        canvas.text(cells[c, 0] + (0, h / 2), label, series(c), min(1.05, h / 13), "left", fit=left - 6)
        canvas.text(
            (cells[k, c, 0] + w / 2, low), str(c + 1) if narrow else label, series(c), 1.05, "below", gap=2, fit=w - 2
        )
    write(k, k, percent(right.sum() / total), "accuracy", True)
    canvas.text((left + k * w / 2, 7), "target class", "muted", 0.88)
    canvas.text((left, low + h / 2), "↑ output class", "muted", 0.88, "left", fit=left - 4)
    if click:
        canvas.grip_areas("cell of the matrix", inner, inner + size, click=lambda i, _: click(*divmod(i, k)))
        canvas.grips[-1].columns = k


def _draw_roc(demo: Classify, stage: Stage, seen: Outputs) -> None:
    curves, matrix, names = demo.curves(seen), demo.matrix(seen), demo.output_names
    across, up = (Axis(f"{word} positive rate", -0.04, 1.04, ticks=UNIT) for word in ("false", "true"))
    plot = stage.plot("roc", "ROC", across, up)
    plot.line([(0, 0), (1, 1)], "faint", 1.2, dash="dash")
    right, sizes = matrix.diagonal(), matrix.sum(axis=0)
    working = pairs(ratio(matrix.sum(axis=1) - right, matrix.sum() - sizes), ratio(right, sizes))
    for c, curve in reversed(list(enumerate(curves))):
        turns = np.flatnonzero(np.diff(np.diff(curve.rates, axis=0) > 0, axis=0).any(axis=1)) + 1
        points = np.vstack([curve.rates[:1], thinned(curve.rates[turns], 200), curve.rates[-1:]])
        plot.line(curve.rates if len(curve.rates) < 200 else points, series(c), 2.2 if len(names) < 5 else 1, pin=True)
        plot.dots(working[c], series(c), 8, shape=shape_of(c))
    below = sum(curve.area < 0.5 for curve in curves) > len(curves) / 2  # then the upper corner is the free one
    for c, (name, curve) in enumerate(zip(names[:6], curves, strict=False)):
        text = f"{short(name, 14)}: area {num(curve.area, 3) if curve.area == curve.area else '–'}"
        low = plot.offset((plot.right, plot.bottom), 0, 8 + 17 * (min(len(names), 6) - 1 - c))
        at = plot.offset((0, 1), 0, -17 * c) if below else low
        plot.text(at, text, series(c), 1.0, "below right" if below else "above left", gap=6, plate=True)
    if len(names) == 2 and np.isfinite(curves[0].rates).all():
        rates, levels = curves[0]

        def move(point: Array) -> Changes:
            i = int(np.square(rates - point).sum(axis=1).argmin())
            return {"threshold": (min(levels[i], 1.0) + (levels[i + 1] if i + 1 < len(levels) else 0.0)) / 2}

        plot.handle("working point", working[0], move, series(0))
        plot.label(working[0], f"threshold {num(demo.threshold, 3)}", series(0), side="below right", gap=14)


def _draw_outputs(demo: Classify, stage: Stage, seen: Outputs, part: Array) -> None:
    a, labels, names = demo.reported(seen.a[part]), demo.labels[seen.index[part]], demo.output_names
    if len(demo.roles.targets) > 1:
        plot = stage.plot("outputs", "Output against target", Axis("", 0, 1, ticks=UNIT), Axis("", 0, 1, ticks=UNIT))
        if demo.table == "reactions":
            p = np.linspace(0, 1, 41)
            noise = 2 * np.sqrt(p * (1 - p) / DRAWS)
            plot.polygon(np.vstack([pairs(p - noise, p), pairs(p + noise, p)[::-1]]), "faint", 0.3)
        for c in range(len(names)):
            plot.dots(thinned(pairs(demo.classes[1][seen.index[part], c], a[:, c]), 150), series(c), 3, alpha=0.7)
        plot.line([(0, 0), (1, 1)], "ink", 1.0, dash="dash")
        return
    two = len(names) == 2
    bins = np.clip(np.nan_to_num(a[:, 0] if two else a[np.arange(len(a)), labels]) * 10, 0, 9).astype(int)
    counts = np.bincount(labels * 10 + bins, minlength=10 * len(names)).reshape(-1, 10)
    tops, middles = counts.cumsum(axis=0), np.arange(0.05, 1, 0.1)
    title = f"Output for {short(names[0], 14)}" if two else "Output for the true class"
    up = Axis("", 0, span(tops, least=(0, 1))[1], whole=True)
    plot = stage.plot("outputs", title, Axis("", -0.03, 1.03, ticks=UNIT), up)
    for c, (top, n) in enumerate(zip(tops, counts, strict=True)):
        plot.bars(middles, top, series(c), 0.09, base=top - n, alpha=0.8)
    rows = demo.data.rows[seen.index[part]]
    corners = pairs(middles - 0.05, 0), pairs(middles + 0.05, up.hi)
    plot.grip_areas("bar of outputs", *corners, click=lambda i, _: select(rows[bins == i]))
    if two:
        plot.probe("threshold", demo.threshold, lambda x: {"threshold": float(np.clip(x, 0, 1))}, "ink")


def _draw_map(demo: Classify, stage: Stage, seen: Outputs, part: Array) -> None:
    data, index = demo.data, seen.index[part]
    wrong = demo.decisions(seen)[part] != demo.labels[index]
    shown = np.union1d(thinned(np.arange(len(part)), 300), thinned(np.flatnonzero(wrong), 60))
    xy, labels, rows = data.plane(index[shown]), demo.labels[index[shown]], data.rows[index[shown]]
    across, up = plane_axes(xy)
    plot = stage.plot("map", "Mistakes ringed", across, up)
    for c in np.unique(labels):
        plot.dots(xy[labels == c], series(c), 6 if len(xy) < 150 else 4.5, shape=shape_of(c), alpha=0.8)
    plot.dots(xy[wrong[shown]], "bad", 13 if wrong.sum() < 20 else 9, shape="ring")
    ring(plot, xy, rows, demo.sheet.length)
    pickable(plot, "row on the map", xy, rows)


def draw(demo: Classify, stage: Stage, at: Moment[Epoch]) -> None:
    listing, seen = len(selection(stage, demo.sheet.length)), demo.seen(at)
    below = "rows rows rows" if listing else "outputs outputs progress"
    stage.layout("confusion confusion roc roc", f"map {below}", widths=(1, 0.62, 0.36, 1.02), heights=(1.5, 1))
    part = seen.by_set[s := seen.which(demo.subset)]

    def click(output: int, target: int) -> Changes:
        inside = (demo.decisions(seen)[part] == output) & (demo.labels[seen.index[part]] == target)
        return select(demo.data.rows[seen.index[part[inside]]])

    title = f"Confusion matrix: {'a sample of ' * seen.sampled}{SETS[s]} rows"
    draw_matrix(stage, title, demo.matrix(seen), demo.output_names, click)
    _draw_roc(demo, stage, seen)
    _draw_map(demo, stage, seen, part)
    if listing:
        draw_rows(demo, stage, "rows")
    else:
        _draw_outputs(demo, stage, seen, part)
        draw_progress(stage, at)


def _obstacle(demo: Classify) -> str:
    if not (demo.data.sets == TEST).any():
        return "There are no test rows. Give the test set a share of the rows."
    return "This network and table are too large to train a hundred times over." if demo.heavy() else ""


def repeats_verdict(demo: Classify, at: Moment[Epoch]) -> Verdict:
    if obstacle := _obstacle(demo):
        return Verdict(obstacle, "warn")
    if not (found := at.later(demo.repeats)):
        return Verdict("Training on the first split…")
    rates = np.array(found.rates)
    text = f"Over {len(rates)} random splits the test error is {percent(rates.mean())} on average, "
    return Verdict(text + f"but anything from {percent(rates.min())} to {percent(rates.max())} on a single one.")


def draw_repeats(demo: Classify, stage: Stage, at: Moment[Epoch]) -> None:
    if not (found := None if _obstacle(demo) else at.later(demo.repeats)):
        stage.canvas("confusion", "", 300, 100).note(_obstacle(demo) or "Training…")
        return
    stage.layout("confusion rates", "wrong wrong", widths=(1.2, 1), heights=(1.5, 1))
    draw_matrix(stage, "Mean confusion matrix of the test rows", found.matrix / len(found.rates), demo.output_names)
    tested = int(found.tested.sum()) // len(found.rates)
    errors = np.rint(np.array(found.rates) * tested).astype(int)
    step = int(np.ptp(errors)) // 20 + 1
    counts = np.bincount((errors - errors.min()) // step)
    x = 100 * (errors.min() + step * np.arange(len(counts)) + (step - 1) / 2) / tested
    across = ("test error, %", *span(x - 60 * step / tested, x + 60 * step / tested))
    plot = stage.plot("rates", "Error rates", across, Axis("splits", 0, span(counts, least=(0, 5))[1], whole=True))
    plot.bars(x, counts, "accent", 88 * step / tested)
    plot.vline(100 * float(np.mean(found.rates)), "ink", label="mean")
    order = np.lexsort((-found.wrong, -found.wrong / np.maximum(found.tested, 1)))[: np.count_nonzero(found.wrong)]

    def row(i: int) -> list[str]:
        q = order[i]
        cells = demo.data.rows[q] + 1, short(demo.output_names[demo.labels[q]]), found.tested[q], found.wrong[q]
        return [*map(str, cells), percent(found.wrong[q] / found.tested[q])]

    stage.table(
        "wrong", "Rows most often wrong", ["row", "class", "times tested", "times wrong", "share"], len(order), row,
        click=lambda i: {**select(demo.data.rows[order[i]]), "view": "data"},
    )  # fmt: skip
