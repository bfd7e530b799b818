"""A confusion matrix, as in Fig. 22.8."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nndgui.demo import Array, Canvas, Changes, Stage, _, num, pairs, series
from nndgui.engine.workbench.assessment import ratio

from ._common import percent, short

HEAD = 48.0
"""The room above the cells, for the names of the true classes."""
EDGE = np.array([96.0, 60.0])
"""The greatest width of the column of precisions, and the greatest height of the row of recalls."""
LEAST_FOR_KINDS = np.array([100, 100])
"""A cell of this size has room to name its kind of mistake."""
SHADES = 4


def _shade(canvas: Canvas, matrix: Array, corners: Array, size: Array) -> None:
    """Right cells are green and wrong ones red, the stronger the more of their class they hold."""
    right = np.eye(len(matrix), dtype=bool).ravel()
    strength = np.ceil(SHADES * np.sqrt(matrix / np.maximum(matrix.sum(axis=0), 1e-9))).ravel()
    empty = corners[strength == 0]
    canvas.boxes(empty + 1, empty + size - 1, color="grid", alpha=0.5)
    for level in np.unique(strength[strength > 0]):
        for color, part in (("good", right), ("bad", ~right)):
            cells = corners[part & (strength == level)]
            canvas.boxes(cells + 1, cells + size - 1, color=color, alpha=0.1 + 0.08 * level)


def _write(canvas: Canvas, low_corner: Array, size: Array, text: str, under: str, *, bold: bool) -> None:
    """A cell's number, and if there is room the word `under` it. Counts are bold and larger."""
    width, height = size
    middle = low_corner + size / 2
    grown = float(np.clip(min(height / 44, width / 62), 1, 2.2 if bold else 1.3))
    if height >= 34 and width >= 44:
        canvas.text(middle - (0, 11 * grown), under, color="muted", size=min(0.82 * grown, 1.1), fit=width - 4)
        middle = middle + (0, 6 * grown)
    canvas.text(middle, text, color="ink", size=min(1.15 * grown, height / 16), bold=bold, fit=width - 4)


def _write_mistake(canvas: Canvas, low_corner: Array, size: Array, count: str, true: str, called: str) -> None:
    middle, room = low_corner + size / 2, size[0] - 10
    canvas.text(middle + np.array([0, 24]), count, color="ink", size=2.5, bold=True, fit=room)
    lines = _("{true} rows\ncalled {called}").format(true=true, called=called).split("\n", 1)
    for k, line in enumerate(lines):
        canvas.text(middle - (0, 12 + 22 * k), line, color="ink", size=1.3, bold=True, fit=room)


def draw_matrix(
    stage: Stage, title: str, matrix: Array, names: Sequence[Any], click: Callable[[int, int], Changes] | None = None
) -> None:
    """There is a row for each output class, with precision on the right, recall below and accuracy in the corner."""
    k = len(matrix)
    canvas = stage.full_canvas("confusion", title, 130, 100)
    left = min(0.26 * canvas.width, 110)
    room = np.array([canvas.width - left, canvas.height - HEAD])
    edge = np.minimum(room / (k + 1), EDGE)
    size = (room - edge) / k
    w, h = size
    cells = pairs(left + w * np.arange(k)[None], edge[1] + h * np.arange(k)[::-1, None]).reshape(k, k, 2)
    inner = cells.reshape(-1, 2)
    _shade(canvas, matrix, inner, size)
    labels = [short(name, 14) for name in names]

    if size.min() >= 11:
        for (i, j), n in np.ndenumerate(matrix):
            count = num(round(float(n), 1), digits=6)
            if n and i != j and (size >= LEAST_FOR_KINDS).all():
                _write_mistake(canvas, cells[i, j], size, count, labels[j], labels[i])
            elif n or k <= 6:
                under = _("right") if i == j else _("wrong")
                _write(canvas, cells[i, j], size, count, under if n else "", bold=True)

    def write_share(corner: tuple[float, float], box: tuple[float, float], share: float, name: str) -> None:
        canvas.boxes(np.add(corner, 1), np.add(corner, box) - 1, color="faint", alpha=0.12)
        _write(canvas, np.array(corner), np.array(box), percent(share), name, bold=False)

    narrow = w < 36
    right, top = left + k * w, edge[1] + k * h
    precision, recall = (ratio(matrix.diagonal(), matrix.sum(axis=axis)).round(2 if narrow else 9) for axis in (1, 0))
    if size.min() >= 9:
        for c, name in enumerate(names):
            x, y = cells[c, c]
            write_share((right, y), (edge[0], h), precision[c], _("precision"))
            write_share((x, 0), (w, edge[1]), recall[c], _("recall"))
            label = f"{short(name, 12)} · {c + 1}" if narrow else labels[c]
            canvas.text((left, y + h / 2), label, color=series(c), size=min(1.25, h / 13), side="left", fit=left - 6)
            heading = str(c + 1) if narrow else label
            canvas.text((x + w / 2, top), heading, color=series(c), size=1.25, side="above", gap=2, fit=w - 2)
    write_share((right, 0), (edge[0], edge[1]), matrix.trace() / matrix.sum(), _("accuracy"))
    canvas.text((left + k * w / 2, canvas.height - 10), _("true class"), color="ink", size=1.1)
    canvas.text((left, top + 10), _("output class ↓"), color="ink", size=1.1, side="left", fit=left - 4)
    if click:
        canvas.grip_areas("cell of the matrix", inner, inner + size, click=lambda i, _point: click(*divmod(i, k)))
        canvas.grips[-1].columns = k
