"""An associator with two inputs and one output: its decision boundary, and its output for each pattern."""

from __future__ import annotations

from typing import Any

import numpy as np

from nndgui.demo import Array, Plot, Stage, Verdict, _, extent, hardlim, ngettext, norm, num, sentences, sub, tup, unit
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.perceptron import foot

from ._memory import EQUAL, Memory

POINT_SIZE = 17


def wrong_side(memory: Memory) -> Array:
    """For each pattern, whether the boundary puts it in the other class. Targets above 0 belong on the shaded side."""
    return hardlim(memory.net_inputs(memory.patterns)[:, 0]) != (memory.wanted[:, 0] > 0)


def error_sentence(memory: Memory) -> str:
    if memory.recalls.all():
        return _("The output for each stored pattern equals its target.")
    text = _("Over the stored patterns, the squared errors add up to {error}.")
    return text.format(error=num(memory.squared_error))


def boundary_verdict(memory: Memory) -> Verdict:
    wrong = int(wrong_side(memory).sum())
    error = error_sentence(memory) if memory.linear else ""
    if norm(memory.layer[0].ravel()) <= EQUAL:
        return Verdict(sentences(_("The weights are 0, so there is no boundary."), error), "warn")
    if not wrong:
        return Verdict(sentences(_("The boundary separates the patterns by the sign of their targets."), error), "good")
    text = ngettext(
        "{wrong} pattern is on the wrong side of the boundary.",
        "{wrong} patterns are on the wrong side of the boundary.",
        wrong,
    )
    return Verdict(sentences(text.format(wrong=wrong), error), "warn")


def draw_plane(stage: Stage, memory: Memory, rival: Memory, p: Array, *, asking: bool) -> None:
    """The patterns, the test pattern `p`, and the boundaries of the memory and of a `rival` with the other rule."""
    patterns, targets = memory.patterns, memory.wanted[:, 0]
    lo, hi = extent(1.3 * patterns, 1.3 * p, least=2)
    title = _("The net input is positive on the shaded side of the boundary")
    plot = stage.plot("plane", title, ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
    if not asking:
        _draw_boundaries(plot, memory, rival, arrow_length=0.4 * hi)
        plot.dots(patterns[wrong_side(memory)], color="bad", size=1.8 * POINT_SIZE, shape="ring")
    plot.dots(patterns[targets > 0], color="ink", size=POINT_SIZE, name="$t > 0$")
    plot.dots(patterns[targets <= 0], color="ink", size=POINT_SIZE, hollow=True, name="$t ≤ 0$")
    for q, pattern in enumerate(patterns):
        plot.label(pattern, f"$𝐩{sub(q + 1)}$", size=1.2, side="above right", gap=POINT_SIZE)
    output = "?" if asking else num(memory.outputs(p)[0], digits=3)
    plot.label(p, _("test: $a = {a}$").format(a=output), color="teal", size=1.1, side="below right", gap=12)
    plot.handles("pattern", patterns, lambda q, to: {"patterns": replaced(patterns, q, to)}, color=None, snap=0.25)
    plot.handle("test pattern", p, lambda to: {"p": to}, color="teal", shape="triangle", size=15, snap=0.25)


def _draw_boundaries(plot: Plot, memory: Memory, rival: Memory, arrow_length: float) -> None:
    names = {"hebb": _("Hebb rule"), "pseudoinverse": _("pseudoinverse rule")}
    (w,), (b,) = memory.layer
    if norm(w) > EQUAL:
        plot.halfplane(w, b)
        plot.boundary(w, b, color="accent", width=3, name=names[memory.design.rule], pin=True)
        base = foot(w, b, np.zeros(2))
        plot.arrow(base, base + arrow_length * unit(w), color="accent", width=4, label=f"$𝐖 = {tup(w, digits=3)}$")
    (w,), (b,) = rival.layer  # drawn last, so that it shows where the two lines are the same
    if norm(w) > EQUAL:
        plot.boundary(w, b, color="second", width=2.5, dash="dash", name=names[rival.design.rule])


def draw_outputs(stage: Stage, memory: Memory, *, asking: bool) -> None:
    """A row with p, t, n and a for each stored pattern."""
    n, a = memory.net_inputs(memory.patterns)[:, 0], memory.outputs(memory.patterns)[:, 0]

    def cells(q: int) -> list[Any]:
        results = ["?", "?"] if asking else [n[q], a[q]]
        return [q + 1, tup(memory.patterns[q], digits=3), memory.wanted[q, 0], *results]

    columns = ["$q$", "$𝐩$", "$t$", "$n$", "$a$"]
    stage.table("outputs", _("Compare each output $a$ with $t$"), columns, len(n), cells, shares=[1, 3, 2, 2, 2])
