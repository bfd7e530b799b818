"""Block diagrams of a noise canceller (p. 10-15) and of one end of the echo canceller of Figure 10.10."""

from __future__ import annotations

from collections.abc import Mapping

from nndgui.demo import Canvas, Stage, _
from nndgui.picture.diagrams.blocks import block, wire

from ._filter import INTERFERENCE, NOISY, PREDICTED, RESTORED

WIDTH, HEIGHT = 440, 170
TOP, MIDDLE, LOW = 140, 82, 24
"""The heights of the three rows of blocks."""
SOURCE, PATH, FILTER, END = 54, 205, 325, 436
"""The columns."""
BLOCK, SUM = (104, 28), 28
HALF_WIDTH, HALF_HEIGHT, RADIUS = BLOCK[0] / 2, BLOCK[1] / 2, SUM / 2
LABEL_WIDTH = 88


def noise_canceller(stage: Stage, values: Mapping[str, str], source: str) -> None:
    """`values` holds the text for the wires v, m, s, t, a and e."""
    canvas = stage.canvas("diagram", _("The filter's output is subtracted"), WIDTH, HEIGHT)
    canvas.backdrop(source, lambda: _blocks(canvas, source, _("noise source"), _("noise path")))
    _signals(canvas, values)


def echo_canceller(stage: Stage, values: Mapping[str, str]) -> None:
    """The noise is the distant talker, and its path is the leak in the telephone's hybrid."""
    canvas = stage.canvas("diagram", _("The predicted echo is subtracted"), WIDTH, HEIGHT)
    canvas.backdrop("echo", lambda: _blocks(canvas, _("local talker"), _("distant talker"), _("echo path")))
    _signals(canvas, values)


def _blocks(canvas: Canvas, source: str, interference: str, path: str) -> None:
    wire(canvas, [(SOURCE, TOP), (PATH - RADIUS, TOP)])
    wire(canvas, [(SOURCE, LOW), (FILTER - HALF_WIDTH, LOW)])
    wire(canvas, [(PATH, LOW), (PATH, MIDDLE - HALF_HEIGHT)])
    wire(canvas, [(PATH, MIDDLE), (PATH, TOP - RADIUS)], color=INTERFERENCE)
    wire(canvas, [(PATH, TOP), (FILTER - RADIUS, TOP)], color=NOISY)
    wire(canvas, [(FILTER, LOW), (FILTER, TOP - RADIUS)], color=PREDICTED)
    wire(canvas, [(FILTER, TOP), (END, TOP)], color=RESTORED)
    feedback = END - 16
    wire(canvas, [(feedback, TOP), (feedback, LOW), (FILTER + HALF_WIDTH, LOW)], color=RESTORED, dash="dash", width=1.2)
    block(canvas, (SOURCE, TOP), source, size=BLOCK)
    block(canvas, (SOURCE, LOW), interference, size=BLOCK)
    block(canvas, (PATH, MIDDLE), path, size=BLOCK)
    block(canvas, (FILTER, LOW), _("adaptive filter"), size=BLOCK, color=PREDICTED, lit=True)
    for x in (PATH, FILTER):
        canvas.badge((x, TOP), "Σ", size=SUM)
    canvas.text((FILTER + 12, TOP - 22), "−", color=PREDICTED, size=1.2)


def _signals(canvas: Canvas, values: Mapping[str, str]) -> None:
    canvas.text((148, TOP), values["s"], side="above", gap=6, fit=LABEL_WIDTH - 10)
    canvas.text((155, LOW), values["v"], side="above", fit=LABEL_WIDTH)
    canvas.text((265, TOP), values["t"], color=NOISY, side="above", fit=LABEL_WIDTH)
    canvas.text((385, TOP), values["e"], color=RESTORED, side="above", fit=LABEL_WIDTH)
    canvas.text((PATH, MIDDLE + 28), values["m"], color=INTERFERENCE, side="right", fit=LABEL_WIDTH)
    canvas.text((FILTER, MIDDLE), values["a"], color=PREDICTED, side="right", fit=LABEL_WIDTH)
