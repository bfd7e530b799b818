"""The steps of the perceptron rule: each update as arrows, the example that comes next, and the list of steps."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import STEP, Array, Moment, Panel, Stage, _, num, sub, tup

from ._examples import Examples, Neurons
from ._grips import COLORS

CHANGE_COLOR = "purple"


class RuleStep(NamedTuple):
    """The weights after point `q` was presented, with its output and error from before."""

    w: Array
    b: Array
    q: int | None
    a: Array
    e: Array
    errors: int
    """How many points these weights get wrong."""
    updates: int

    @property
    def neurons(self) -> Neurons:
        return Neurons(self.w, self.b)


def highlight(panel: Panel, p: Array) -> None:
    panel.dots(p, color="paint_yellow", size=50, alpha=0.6)


def draw_next(panel: Panel, examples: Examples, q: int) -> None:
    """Mark the example that the class is asked about."""
    highlight(panel, examples.points[q])
    panel.label(examples.points[q], _("next example"), color="gold", size=1.2, side="below", gap=27, bold=True)


def change_symbol(q: int, e: float, learning_rate: float) -> str:
    """The size of an update, such as 2αp₃. With hardlims an error is ±2."""
    factor = "" if abs(e) == 1 else num(abs(e))
    rate = "" if learning_rate == 1 else "α"
    return f"{factor}{rate}𝐩{sub(q + 1)}"


def draw_update(panel: Panel, at: Moment[RuleStep], points: Array, learning_rate: float) -> None:
    """The change from tip to tail: the old w, and then ±αp, which ends at the new w."""
    q = at.step.q
    if q is None or not at.step.e.any() or not points[q].any():
        return
    panel.line([0 * points[q], points[q]], color=CHANGE_COLOR, width=2, dash="dot")
    for old, new, e, color in zip(at.previous.w, at.step.w, at.step.e, COLORS, strict=False):
        if not e:
            continue
        panel.arrow(0 * old, old, color=color, width=2.5, alpha=0.5, label=_("old $𝐰$") if old.any() else "")
        panel.arrow(old, new, color=CHANGE_COLOR, width=4)
        places = old + np.outer((0.5, 0.75, 0.25), new - old)
        clearance = np.linalg.norm(panel.px(places)[:, None] - panel.px(points), axis=2).min(axis=1)
        place = places[np.minimum(clearance, 50).argmax()]  # the middle, unless a point is in the way
        sign = "+" if e > 0 else "−"
        panel.label(
            place, f"${sign}{change_symbol(q, e, learning_rate)}$", color=CHANGE_COLOR, size=1.45, side="right", gap=10
        )


def draw_log(stage: Stage, at: Moment[RuleStep], examples: Examples, asked: int | None) -> None:
    """A row for each neuron at each step, and rows of question marks for the example that is `asked` about."""
    steps, size = at.steps, examples.neurons

    def cells(index: int) -> list[Any]:
        k, i = divmod(index, size)
        number = "" if i else str(k)
        q = steps[k].q if k < len(steps) else asked
        example = ["", ""] if q is None else ["" if i else f"$𝐩{sub(q + 1)}$", examples.targets[q, i]]
        if k == len(steps):
            return [number, *example, "?", "?", "?", "?"]
        step = steps[k]
        outcome = ["", ""] if q is None else [step.a[i], step.e[i]]
        return [number, *example, *outcome, tup(step.w[i], digits=3), step.b[i]]

    def color(index: int) -> str:
        k, i = divmod(index, size)
        if k > at.k:
            return "muted"
        return CHANGE_COLOR if steps[k].e[i] else "ink"

    stage.table(
        "points",
        _("$𝐰$ changes only if $e ≠ 0$"),
        [_("step"), "$𝐩$", "$t$", "$a$", "$e$", "$𝐰$", "$b$"],
        (len(steps) + (asked is not None)) * size,
        cells,
        current=at.k * size,
        click=lambda index: {STEP: index // size},
        colors=color,
        shares=[1.7, 1.2, 0.9, 0.9, 1.1, 1.6 * at.step.w.shape[1] + 0.4, 1.5],
        digits=3,
    )
