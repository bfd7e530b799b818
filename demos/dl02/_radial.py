"""The radial network of the sequel's Eq. (2.11), and a diagram whose neurons the demo draws itself."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.picture import Canvas, sign_color
from nndgui.picture.sketch import pairs

# Its large terms nearly cancel, so none of them may be rounded.
RADIAL = {
    "w1": [[-0.2, 0], [-0.2, 0], [0, -0.2], [0, -0.2]],
    "b1": [2, -2, 2, -2],
    "w2": [[79.648, -79.648, 79.648, -79.648], [113.312, -113.312, 113.312, -113.312]],
    "b2": [-120.0208, -175.2374],
    "w3": [[-6.6898, 69.3431]],
    "b3": [1.6693],
}


def draw_links(canvas: Canvas, weights: Sequence[Array], xs: Sequence[float], most: float) -> list[Array]:
    """Links as wide as their weights, between columns at `xs` whose nodes are at `most` so far apart. Returns those."""
    sizes = [weights[0].shape[1], *map(len, weights)]
    columns = [
        pairs(x, canvas.height / 2 + min(canvas.height / size, most) * ((size - 1) / 2 - np.arange(size)))
        for x, size in zip(xs, sizes, strict=True)
    ]
    for w, sources, sinks in zip(weights, columns, columns[1:], strict=False):
        grade = np.ceil(3 * np.abs(w) / (np.abs(w).max() or 1.0)) * np.sign(w)
        for one in np.unique(grade[grade != 0]):
            i, j = np.nonzero(grade == one)
            canvas.segments(sources[j], sinks[i], sign_color(one), abs(one), alpha=0.6)
    return columns
