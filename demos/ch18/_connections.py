"""The connections of the Grossberg network: an arrow excites, and a dashed line that ends in a dot inhibits."""

from itertools import combinations

import numpy as np

from nndgui.demo import Array, Stage, _, pairs, sub

from ..families.shunting import colors_of

WIDTH, HEIGHT = 330, 170
LOWER, UPPER = 24, 140
"""The heights of the inputs and of the neurons of layer 1."""


def _places(size: int) -> tuple[Array, float]:
    """The middles of so many neurons in a row, and their radius."""
    pitch = min((WIDTH - 10) / size, 150)
    return WIDTH / 2 + (np.arange(size) - (size - 1) / 2) * pitch, min(19, 130 / size)


def draw_surround(stage: Stage, size: int) -> None:
    """Layer 1, whose inputs are on-center and off-surround."""
    canvas = stage.canvas("diagram", _("Each input excites one neuron and inhibits the others"), WIDTH, HEIGHT)
    x, radius = _places(size)
    source, target = np.nonzero(~np.eye(size, dtype=bool))
    ends = pairs(x[target] + np.sign(source - target) * 0.75 * radius, UPPER - 0.95 * radius)
    starts = pairs(x[source], LOWER)
    canvas.segments(starts, ends, color="muted", width=1.4, dash="dash", alpha=min(1, 4 / size), name=_("inhibits"))
    canvas.dots(ends, color="muted", size=0.45 * radius)
    for i, color in enumerate(colors_of(size)):
        canvas.arrow((x[i], LOWER), (x[i], UPPER - radius), width=2.2 if size < 7 else 1.4, name=_("excites"))
        canvas.badge((x[i], LOWER), f"$p{sub(i + 1)}$", size=2 * radius, color=color, round=False)
        canvas.badge((x[i], UPPER), f"$n{sub(i + 1)}$", size=2 * radius, color=color)


def draw_competition(stage: Stage, size: int) -> None:
    """Layer 2, whose feedback is on-center and off-surround."""
    canvas = stage.canvas("diagram", _("The neurons compete"), WIDTH, HEIGHT)
    x, radius = _places(size)
    y = 90
    turn = np.linspace(0, np.pi, 17)
    for i, j in combinations(range(size), 2):
        depth = 22 + 24 * (j - i) / (size - 1)
        arc = pairs((x[i] + x[j]) / 2 + (x[j] - x[i]) / 2 * np.cos(turn), y - radius - 4 - depth * np.sin(turn))
        canvas.line(arc, color="muted", width=1.8, dash="dash", alpha=min(1, 4 / size))
    canvas.dots(pairs(x, y - radius - 4), color="muted", size=0.5 * radius)
    around = np.linspace(-0.2 * np.pi, 1.12 * np.pi, 19)
    for i, color in enumerate(colors_of(size)):
        loop = (x[i], y + 1.45 * radius) + 0.9 * radius * pairs(np.cos(around), np.sin(around))
        canvas.line(loop, width=2)
        canvas.arrow(loop[-2], (x[i] - 0.55 * radius, y + 0.8 * radius), width=2)
        canvas.badge((x[i], y), f"$n{sub(i + 1)}$", size=2 * radius, color=color)
    canvas.text((WIDTH / 2, HEIGHT - 12), _("Each neuron excites itself."))
    canvas.text((WIDTH / 2, 8), _("It inhibits the others."), color="muted")
