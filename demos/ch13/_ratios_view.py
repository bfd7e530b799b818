"""Small pictures of the finished fit for each of several ratios ρ, as in Figure 13.6."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nndgui.demo import Array, Stage, _, num

COLUMNS = 2
CAPTION_HEIGHT = 24
GAP = 5


class Thumbnail(NamedTuple):
    """The fit for one ratio. Its `curve` is None until it is known."""

    rho: float
    curve: Array | None = None
    remark: str = ""


def draw_ratios(stage: Stage, thumbnails: Sequence[Thumbnail], points: Array, extent: Array, chosen: float) -> None:
    """`extent` has the range of p and that of a as rows. A click on a picture takes its ρ."""
    canvas = stage.full_canvas("ratios", _("A larger $ρ$ gives a smoother curve"), 120, 120)
    width, height = canvas.width, canvas.height
    pitch = np.array([width / COLUMNS, height * COLUMNS / len(thumbnails)])
    size = pitch - (2 * GAP, 2 * GAP + CAPTION_HEIGHT)
    lowest, highest = extent.T
    corners = []
    for k, (rho, curve, remark) in enumerate(thumbnails):
        row, column = divmod(k, COLUMNS)
        corner = np.array([column * pitch[0], height - (row + 1) * pitch[1]]) + GAP
        corners.append(corner)
        is_chosen = rho == chosen
        outline = "accent" if is_chosen else "edge"
        canvas.box(corner - 2, corner + pitch - 2 * GAP + 2, outline=outline, width=2.5 if is_chosen else 1)
        caption = _("$ρ$ = {rho}: {remark}") if remark else "$ρ$ = {rho}"
        top = corner + (size[0] / 2, size[1] + CAPTION_HEIGHT / 2)
        canvas.text(top, caption.format(rho=num(rho), remark=remark), size=1.05, bold=is_chosen, fit=size[0] - 4)
        canvas.dots(corner + size * (points - lowest) / (highest - lowest), color="muted", size=5)
        if curve is not None:
            shares = np.clip((curve - lowest) / (highest - lowest), 0, 1)
            canvas.line(corner + size * shares, color="accent", width=2.4)
    labels = [f"ρ = {num(one.rho)}" for one in thumbnails]
    canvas.grip_areas(
        "ratio", corners, corners + pitch - 2 * GAP, click=lambda k, point: {"rho": thumbnails[k].rho}, labels=labels
    )
