"""The built-in images and kernels of the convolution demo."""

from __future__ import annotations

import numpy as np

from nndgui.demo import Array, _

LINES = {
    "horizontal": [[0, 0, 0], [1, 1, 1], [0, 0, 0]],
    "vertical": [[0, 1, 0], [0, 1, 0], [0, 1, 0]],
    "slash": [[0, 0, 1], [0, 1, 0], [1, 0, 0]],
    "backslash": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
}
"""The four kernels of Figure 8.5."""
OTHERS: dict[str, list[list[float]]] = {
    "box blur": [[1 / 9] * 3] * 3,
    "plus": [[0, 1, 0], [1, 1, 1], [0, 1, 0]],
    "Sobel ↔": [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
    "Sobel ↕": [[-1, -2, -1], [0, 0, 0], [1, 2, 1]],
}
LABELS = {
    "horizontal": _("horizontal"),
    "vertical": _("vertical"),
    "slash": _("slash"),
    "backslash": _("backslash"),
    "box blur": _("box blur"),
    "plus": _("plus"),
    "Sobel ↔": _("Sobel ↔"),
    "Sobel ↕": _("Sobel ↕"),
}


def outline(shape: str, size: int) -> Array:
    """A `diamond` or a `square`, which at size 15 are those of Figure 8.4."""
    i, j = np.abs(np.indices((size, size)) - (size - 1) / 2)
    return 1.0 * (np.ceil(i + j if shape == "diamond" else np.maximum(i, j)) == round(size * 4 / 15))
