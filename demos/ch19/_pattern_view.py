"""ART1's patterns, as grids to paint and to present."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from nndgui.demo import Array, Canvas, Changes, DisplayState, Moment, Stage, _, pairs
from nndgui.engine.arrays import replaced
from nndgui.engine.unsupervised.art import Round
from nndgui.picture.diagrams.pixels import pixel_grid

from ._tiles import Tiles

MOST_PATTERNS = 40
ON_A_PAGE = 10
PAGE: DisplayState[int | None] = DisplayState("page", None)
"""The page of patterns that the user has chosen. Without one, the page follows the run."""
WIDTH, ROW_HEIGHT, BAR_HEIGHT = 480, 144, 24
WIDEST = 104
"""The most room that one pattern gets."""
ROOMY = 90
"""The room that a pattern needs for its words."""


def marked_pattern(at: Moment[Round], order: Array) -> int | None:
    """The pattern of this round, or while Ask is on, that of the next round."""
    presentation = at.step.presentation
    if at.asking and (presentation < 0 or at.step.category is not None):
        presentation += 1
    return int(order[presentation]) if 0 <= presentation < len(order) else None


def draw_patterns(stage: Stage, at: Moment[Round], tiles: Tiles, present: Callable[[int], Changes]) -> None:
    points, marked = tiles.points, marked_pattern(at, tiles.order)
    pages = math.ceil(len(points) / ON_A_PAGE)
    chosen = PAGE.of(at.display)
    page = ((marked or 0) // ON_A_PAGE if chosen is None else int(chosen)) % pages
    slots = min(len(points) + 1, ON_A_PAGE)
    title = _("The framed pattern comes next") if at.asking else _("The framed pattern is the input")
    room_width, room_height = stage.room("patterns")
    rows = round(math.sqrt(slots * WIDEST / ROW_HEIGHT * room_height / max(room_width, 1)))
    columns = math.ceil(slots / max(rows, 1))
    rows = math.ceil(slots / columns)
    width = min(WIDTH, max(columns, 2) * WIDEST)
    top = rows * ROW_HEIGHT + (BAR_HEIGHT if len(points) >= ON_A_PAGE else 0)
    canvas = stage.canvas("patterns", title, width, top)
    pitch = min(width / columns, WIDEST)
    side = min(pitch - 12, 80)
    half = tiles.shape * side / 2
    row, column = np.divmod(np.arange(slots), columns)
    floors = (rows - 1 - row) * ROW_HEIGHT
    middles = pairs(width / 2 + (column - (columns - 1) / 2) * pitch, floors + 32 + side / 2)
    if pages > 1:
        text = _("page {page} of {pages}  ›").format(page=page + 1, pages=pages)
        canvas.button("next page of patterns", (width - 70, top - 12), text, {PAGE: page + 1}, color="muted")
    for q, middle, floor in zip(range(ON_A_PAGE * page, len(points)), middles, floors, strict=False):
        if q == marked:
            canvas.box(middle - half - 4, middle + half + 4, fill="accent", alpha=0.25, outline="accent", width=2)
        cells = np.nan_to_num(tiles.grid(points[q]))
        pixel_grid(
            canvas,
            f"pattern {q + 1}",
            cells,
            middle - half,
            middle + half,
            change=partial(_painted, points, q),
            levels=(0, 1),
        )
        name = _("pattern {number}").format(number=q + 1) if pitch > ROOMY else str(q + 1)
        canvas.text(middle + (0, half[1]), name, color="muted", size=1.15, side="above", gap=4, fit=pitch)
        _draw_buttons(canvas, tiles, q, (middle[0], floor + 13), present, is_roomy=pitch > ROOMY)
    added = {"points": np.vstack([points, np.zeros_like(points[0])])}
    if len(points) < ON_A_PAGE:
        canvas.button("add a pattern", middles[-1], _("+ New") if pitch > 60 else "+", added)
    elif len(points) < MOST_PATTERNS:
        canvas.button("add a pattern", (36, top - 12), _("+ New"), {**added, PAGE: len(points) // ON_A_PAGE})


def _draw_buttons(
    canvas: Canvas,
    tiles: Tiles,
    q: int,
    spot: tuple[float, float],
    present: Callable[[int], Changes],
    *,
    is_roomy: bool,
) -> None:
    x, y = spot
    canvas.button(f"present pattern {q + 1}", (x - 12, y), _("Present") if is_roomy else "▲", lambda _point: present(q))
    if len(tiles.points) > 1:
        others = tiles.order[tiles.order != q]
        removed = {"points": np.delete(tiles.points, q, axis=0), "order": others - (others > q)}
        canvas.button(f"remove pattern {q + 1}", (x + (33 if is_roomy else 12), y), "×", removed, color="muted")


def _painted(points: Array, q: int, cells: Array) -> Changes:
    return {"points": replaced(points, q, cells.ravel()[: points.shape[1]])}
