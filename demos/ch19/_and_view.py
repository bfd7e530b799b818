"""Layer 1 of ART1 as an equation of columns: expectation AND input = output."""

import numpy as np

from nndgui.demo import Array, Canvas, Changes, _
from nndgui.picture.diagrams.pixels import pixel_grid

from ..families.shunting import colors_of
from ._parts import resizer

MOST_ELEMENTS, MOST_NEURONS = 8, 4
CELLS_SIZE = (505, 360)
MIDDLE = 178
"""The height of the middle of each column."""
EXPECTATIONS, INPUT, OUTPUT = 80, 245, 360
"""The middles of the three parts, from left to right."""
CELL, COLUMN_HEIGHT = 72, 210
SIGNALS = (_("neither is 1"), _("only one is 1"), _("both are 1"))
"""What a row says, by the sum of its input and its expectation."""


def _corners(x: float, width: float) -> tuple[tuple[float, float], tuple[float, float]]:
    return (x - width / 2, MIDDLE - COLUMN_HEIGHT / 2), (x + width / 2, MIDDLE + COLUMN_HEIGHT / 2)


def _row_heights(elements: int) -> list[float]:
    return [MIDDLE + COLUMN_HEIGHT * (0.5 - (i + 0.5) / elements) for i in range(elements)]


def _draw_digits(canvas: Canvas, x: float, column: Array) -> None:
    size = min(2.6, 8 / len(column))
    for y, value in zip(_row_heights(len(column)), column, strict=True):
        canvas.text((x, y), f"{value:.0f}", color="paper" if value else "ink", size=size, bold=True)


def draw_expectations(canvas: Canvas, w21: Array, winner: int | None) -> None:
    """The columns of W²:¹, each below a button that makes its neuron the active one."""
    elements, neurons = w21.shape
    pitch = min(CELL, 144 / neurons)
    (left, bottom), (right, top) = corners = _corners(EXPECTATIONS, pitch * neurons)
    pixel_grid(canvas, "expectations", w21, *corners, change=lambda new: {"w21": new}, levels=(0, 1))
    for j in range(neurons):
        edge = left + pitch * j
        changes = {"winner": None if j == winner else j}
        canvas.button(
            f"neuron {j + 1}", (edge + pitch / 2, top + 18), str(j + 1), changes, color="purple", on=j == winner
        )
        if j != winner:
            canvas.boxes((edge, bottom), (edge + pitch, top), color="paper", alpha=0.86)
            canvas.box((edge, bottom), (edge + pitch, top), outline="edge", width=1, radius=0)
    if winner is None:
        caption = _("Layer 2 is off.")
    else:
        caption = _("Neuron {number} of layer 2 is active.").format(number=winner + 1)
        edge = left + pitch * winner
        canvas.box((edge, bottom), (edge + pitch, top), outline="purple", width=4, radius=1)
        _draw_digits(canvas, edge + pitch / 2, w21[:, winner])
    canvas.text((EXPECTATIONS, top + 34), _("expectation"), size=1.15, side="above", bold=True)
    canvas.text(((left + right) / 2, bottom - 4), caption, color="purple", size=0.9, side="below", wrap=150)
    fewer = {"w21": w21[:, :-1]} if neurons > 1 else None
    more = {"w21": np.column_stack([w21, np.ones(elements)])} if neurons < MOST_NEURONS else None
    _draw_resizer(canvas, "neuron", _("neurons"), EXPECTATIONS + 10, fewer, more)


def _draw_resizer(canvas: Canvas, noun: str, label: str, x: float, fewer: Changes | None, more: Changes | None) -> None:
    if not canvas.stage.on_paper:
        canvas.text((x, 12), label, color="muted", size=0.9, side="left")
        resizer(canvas, noun, (x + 30, 12), fewer, more)


def draw_input(canvas: Canvas, p: Array, *, is_compared: bool) -> None:
    (left, bottom), (_right, top) = corners = _corners(INPUT, CELL)
    pixel_grid(canvas, "input", p[:, None], *corners, change=lambda new: {"p": new[:, 0]}, levels=(0, 1))
    _draw_digits(canvas, INPUT, p)
    canvas.text((INPUT, top + 34), _("input $𝐩$"), size=1.15, side="above", bold=True)
    if is_compared:
        canvas.text((left, MIDDLE), _("AND"), size=1.15, side="left", gap=8, bold=True)
    canvas.prompt((INPUT, bottom + 10), _("Click a cell"), side="below")
    shorter = {"p": p[:-1]} if len(p) > 2 else None
    longer = {"p": [*p, 1]} if len(p) < MOST_ELEMENTS else None
    _draw_resizer(canvas, "element", _("elements"), INPUT + 15, shorter, longer)


def draw_output(canvas: Canvas, a: Array, *, wanted: Array, signals: Array | None) -> None:
    """The output. Beside each element stands how many `signals` it gets, its neuron, or else what it should be."""
    _corner, (right, top) = corners = _corners(OUTPUT, CELL)
    canvas.arrow((INPUT + CELL / 2 + 6, MIDDLE), (OUTPUT - CELL / 2 - 6, MIDDLE))
    canvas.cells(a[:, None], *corners, colors="shade", limits=(0, 1))
    _draw_digits(canvas, OUTPUT, a)
    canvas.text((OUTPUT, top + 34), _("output $𝐚¹$"), size=1.15, side="above", bold=True)
    for i, (y, color) in enumerate(zip(_row_heights(len(a)), colors_of(len(a)), strict=True)):
        is_wrong = a[i] != wanted[i]
        if is_wrong:
            text = _("should be {value}").format(value=wanted[i])
        elif signals is None:
            text = _("neuron {number}").format(number=i + 1)
        else:
            text = SIGNALS[int(signals[i])]
        canvas.text((right, y), text, color="bad" if is_wrong else color, side="right", gap=5, bold=True, fit=100)
