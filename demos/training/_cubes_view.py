"""A cube for each kind of normalization. Samples run down, channels across, and the cells of a channel run back."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Canvas, Stage, _, pairs, pgettext


class Kind(NamedTuple):
    name: str
    summary: str


MODES = {
    "batch": Kind(_("batch"), _("one channel of all samples")),
    "layer": Kind(_("layer"), _("all channels of one sample")),
    "instance": Kind(_("instance"), _("one channel of one sample")),
    "group": Kind(_("group"), _("a few channels of a sample")),
    "switchable": Kind(_("switchable"), _("a mixture of the first three")),
}
POOL = "green"
PITCH, HEIGHT, SIDE, MARGIN = 196, 232, 112, 62
BACK = np.array([34.0, 30.0])


def draw_cubes(stage: Stage, pools: Mapping[str, Array], chosen: str) -> None:
    """`pools` says, for each kind, how much each N×C tile counts. A click chooses a kind."""
    modes = list(pools)
    title = _("The green cells share one mean and one variance")
    canvas = stage.canvas("modes", title, MARGIN + PITCH * len(modes), HEIGHT)
    lefts = MARGIN + PITCH * np.arange(len(modes), dtype=float)
    key = (chosen, *((pool.shape, pool.tobytes()) for pool in pools.values()))
    canvas.backdrop(key, lambda: _draw_row(canvas, pools, lefts, chosen))
    names = [MODES[mode].name for mode in modes]
    canvas.grip_areas(
        "mode", pairs(lefts, 0), pairs(lefts + PITCH, HEIGHT), click=lambda i, point: {"mode": modes[i]}, labels=names
    )


def _draw_row(canvas: Canvas, pools: Mapping[str, Array], lefts: Array, chosen: str) -> None:
    top = HEIGHT - BACK[1] - 10
    for left, mode in zip(lefts, pools, strict=True):
        is_chosen, middle = mode == chosen, left + PITCH / 2
        if is_chosen:
            canvas.box((left + 2, 1), (left + PITCH - 2, HEIGHT - 1), outline="ink", width=2, radius=8)
        _draw_cube(canvas, pools[mode], np.array([middle - (SIDE + BACK[0]) / 2, top]))
        canvas.text((middle, top - SIDE - 9), _("channels"), color="muted", size=0.95)
        canvas.text((middle, 42), MODES[mode].name, size=1.6, bold=True, fit=PITCH - 12)
        canvas.text((middle, 17), MODES[mode].summary, size=1.0, fit=PITCH - 12)
    canvas.text(
        (MARGIN, top - SIDE / 2), pgettext("axis of a batch", "samples"), color="muted", side="left", fit=MARGIN - 4
    )


def _draw_cube(canvas: Canvas, pool: Array, corner: Array) -> None:
    """`corner` is the top left of the front face."""
    samples, channels = pool.shape
    across, down = np.array([SIDE / channels, 0]), np.array([0, -SIDE / samples])
    lid = [(corner + c * across, across, share) for c, share in enumerate(pool[0])]
    flank = [(corner + (SIDE, 0) + n * down, down, share) for n, share in enumerate(pool[:, -1])]
    for start, along, share in lid + flank:
        quad = [start, start + along, start + along + BACK, start + BACK]
        color, alpha = (POOL, 0.65 * share) if share else ("grid", 1.0)
        canvas.polygon(quad, color=color, alpha=alpha, outline="faint", width=1)
    for share in np.unique(pool[pool > 0]):
        tops = corner + np.argwhere(pool == share) @ [down, across]
        canvas.boxes(tops, tops + across + down, color=POOL, alpha=0.9 * share)
    canvas.cells(np.full(pool.shape, np.nan), corner, corner + (SIDE, -SIDE))
