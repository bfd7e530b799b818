"""Figure P19.4: a row for each presentation, with the expectations after it."""

import math

import numpy as np

from nndgui.demo import STEP, Array, Canvas, Moment, Stage, _, pairs
from nndgui.engine.unsupervised.art import NO_CATEGORY, Round

from ._parts import RESET, RESONANCE
from ._tiles import INKS, LEARNED, Tiles

WIDTH, HEADING = 320, 20
INPUT_GAP = 0.3
"""The space after the column of inputs, in columns."""
MOST_TILES = 240
OUTLINE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)])


def draw_history(stage: Stage, at: Moment[Round], tiles: Tiles) -> None:
    """As many of the latest presentations as fit. A click on one goes to its last round."""
    room_width, room_height = stage.room("history")
    height = max(WIDTH * room_height / max(room_width, 1) - HEADING, 60)
    canvas = stage.canvas("history", _("Expectations after each input"), WIDTH, height + HEADING)
    canvas.key(_("reset"), RESET, style="circle")
    canvas.key(_("resonance"), RESONANCE, style="star")

    neurons = at.last.w21.shape[1]
    aspect = tiles.shape[1] / tiles.shape[0]
    pitch = min((WIDTH - 8) / (neurons + 1 + INPUT_GAP), 72)
    half = min(0.36 * pitch, 20, 20 / aspect) * np.array([1, aspect])
    row_height = max(2 * half[1] + 10, 26)
    rows = max(min(int(height / row_height), MOST_TILES // neurons), 1)
    columns = np.append(0, np.arange(neurons) + 1 + INPUT_GAP)
    xs = WIDTH / 2 + (columns - columns[-1] / 2) * pitch
    _draw_heading(canvas, xs, height + HEADING / 2, pitch)

    ends = {step.presentation: k for k, step in enumerate(at.steps)}
    written = at.k if at.phase >= LEARNED else at.k - 1
    latest = {step.presentation: step for step in at.steps[1 : written + 1]}
    first = max(at.step.presentation - rows + 1, 0)
    listed = [q for q in range(first, first + rows) if q in ends]
    ys = height - (np.arange(len(listed)) + 0.5) * row_height
    for q, y in zip(listed, ys, strict=True):
        if q == at.step.presentation:
            canvas.box((0, y - row_height / 2), (WIDTH, y + row_height / 2), fill="accent", alpha=0.12)
        middles = pairs(xs, y)
        _draw_row(canvas, tiles, tiles.points[tiles.order[q]], latest.get(q), middles, half)
        if q in latest:
            _draw_outcomes(canvas, latest[q], middles[1:], half, pitch)
    corners, opposite = pairs(0, ys - row_height / 2), pairs(WIDTH, ys + row_height / 2)
    canvas.grip_areas("presentation", corners, opposite, click=lambda i, _point: {STEP: ends[listed[i]]})


def _draw_heading(canvas: Canvas, xs: Array, y: float, pitch: float) -> None:
    has_words = pitch > 60
    canvas.text((xs[0], y), _("input") if has_words else "$𝐩$", color="muted", size=0.88)
    for number in range(1, len(xs), math.ceil(18 / pitch)):
        name = _("neuron {number}").format(number=number) if has_words else str(number)
        canvas.text((xs[number], y), name, color="muted", size=0.88, fit=max(pitch, 18))


def _draw_row(canvas: Canvas, tiles: Tiles, p: Array, step: Round | None, middles: Array, half: Array) -> None:
    """The input, and once a round is over, the expectations. Those of neurons that took no part are pale."""
    patterns = [(p, step is not None)]
    if step:
        patterns += [(cells, j in (*step.inhibited, step.category)) for j, cells in enumerate(step.w21.T)]
    for middle, (cells, took_part) in zip(middles, patterns, strict=False):
        canvas.image(tiles.grid(cells), middle - half, middle + half, colors=INKS, alpha=1 if took_part else 0.25)
    canvas.line((middles[: len(patterns), None] + half * OUTLINE).reshape(-1, 2), color="faint", width=1.0)


def _draw_outcomes(canvas: Canvas, step: Round, middles: Array, half: Array, pitch: float) -> None:
    """Number the resets in their order, and put a star on the neuron that resonated."""
    if pitch > 28:
        size, spots = 17.0, middles + (half[0], min(half[1] + 3, 9))
    else:
        size = min(14, max(pitch, 9))
        spots = middles + (0, half[1] + size / 2)
    canvas.dots(spots[list(step.inhibited)], color=RESET, size=size if pitch >= 15 else 6)
    for number, j in enumerate(step.inhibited if pitch >= 15 else (), 1):
        canvas.text(spots[j], str(number), color="paper", size=0.9, bold=True, fit=size)
    if step.category is not None and step.category != NO_CATEGORY:
        canvas.dots(spots[step.category], color="paper", size=size + 1)
        canvas.dots(spots[step.category], color=RESONANCE, size=size - 3, shape="star")
