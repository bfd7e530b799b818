"""Why an associative memory works or fails: its weights, the overlaps of its patterns, and its capacity."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from nndgui.demo import Array, Axis, Featured, Stage, Verdict, _, ngettext, num, sub, tup
from nndgui.picture import sign_color
from nndgui.picture.diagrams.pixels import fitted_grid, hinton
from nndgui.picture.sketch import Dash

from ._digits import DIGITS
from ._memory_view import filling_canvas

FLIPS, STORED = (2, 4, 6), range(2, len(DIGITS) + 1)
"""The capacity test flips so many pixels, with so many digits in the memory."""
DASHES: tuple[Dash, ...] = ("", "dash", "dot")


def draw_weights(stage: Stage, w: Array, *, asking: bool) -> None:
    canvas = filling_canvas(stage, "weights", _("One matrix $𝐖$ holds them all"), 90)
    if asking:
        canvas.note("?", size=3)
        return
    low, high = fitted_grid(w.shape, (canvas.width / 2, canvas.height / 2), (canvas.width, canvas.height), 40)
    if weight := hinton(canvas, "weight", w, low, high):
        i, j = weight
        text = f"$w{sub(i + 1, j + 1)} = {num(w[weight], digits=3)}$"
        canvas.note(text, color=sign_color(w[weight]) if w[weight] else "ink", side="above right")


def draw_overlaps(stage: Stage, overlaps: Array, *, asking: bool) -> None:
    canvas = filling_canvas(stage, "overlaps", _("Overlaps $𝐏ᵀ𝐏$ between patterns cause errors"), 90)
    if asking:
        canvas.note("?", size=3)
        return
    room = (canvas.width - 24, canvas.height - 18)
    low, high = fitted_grid(overlaps.shape, (canvas.width / 2 + 10, canvas.height / 2 - 9), room, 48)
    reach = float(overlaps.max()) or 1.0
    canvas.cells(overlaps, low, high, colors="signed", limits=(-reach, reach), digits=3)
    for q, along in enumerate((np.arange(len(overlaps)) + 0.5) * (high[0] - low[0]) / len(overlaps)):
        name = f"$𝐩{sub(q + 1)}$"
        canvas.text((low[0] + along, high[1]), name, color="muted", size=0.85, side="above", gap=1)
        canvas.text((low[0], high[1] - along), name, color="muted", size=0.85, side="left")


def capacity_verdict(hebb: Array, pseudoinverse: Array) -> Verdict:
    """The error rates of the two rules with the most digits and the fewest flips."""
    text = _(
        "With {digits} digits and {flips} flipped pixels, the Hebb rule gives {hebb}% wrong answers, "
        "and the pseudoinverse rule gives {other}%."
    )
    percent = {"hebb": round(100 * hebb[0, -1]), "other": round(100 * pseudoinverse[0, -1])}
    return Verdict(text.format(digits=STORED[-1], flips=FLIPS[0], **percent))


def capacity_working(rule: str, rates: Array) -> list[str]:
    weights = "$𝐖 = 𝐏𝐏ᵀ$" if rule == "hebb" else "$𝐖 = 𝐏𝐏^+$"
    heading = _("Wrong answers in %, with {fewest} to {most} digits").format(fewest=STORED[0], most=STORED[-1])
    lines: list[str] = [Featured(weights), Featured("$𝐚 = hardlims(𝐖𝐩)$"), "# " + heading]
    for flips, shares in zip(FLIPS, rates, strict=True):
        text = ngettext("{n} flipped pixel: {rates}", "{n} flipped pixels: {rates}", flips)
        lines.append(text.format(n=flips, rates=tup(np.round(100 * shares))))
    return lines


def draw_capacity(stage: Stage, rates: Mapping[str, Array]) -> None:
    """`rates` has, by the name of a rule, a row for each number of flips and a column for each number of digits."""
    across = Axis(_("number of digits stored"), STORED[0] - 0.2, STORED[-1] + 0.2, whole=True)
    plot = stage.plot("capacity", _("More patterns cause more errors"), across, (_("wrong answers, %"), -3, 100))
    for (rule, rows), color in zip(rates.items(), ("purple", "teal"), strict=True):
        for row, dash in zip(rows, DASHES, strict=True):
            plot.curve(STORED, 100 * row, color=color, width=3, dash=dash, pin=True)
        plot.label((STORED[-2], 100 * rows[-1, -2]), rule, color=color, size=1.2, side="above left", bold=True)
    for flips, dash in zip(FLIPS, DASHES, strict=True):
        plot.key(ngettext("{n} flipped pixel", "{n} flipped pixels", flips).format(n=flips), "muted", style=dash)
