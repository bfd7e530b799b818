"""The experiment of E21.11: how often recall fails as more patterns are stored."""

from __future__ import annotations

from nndgui.demo import Array, Axis, Stage, _, ngettext, pairs

FLIPS = {2: "teal", 4: "blue", 6: "purple"}
"""How many cells of a pattern are flipped, and the colour of that curve."""


def draw_capacity(stage: Stage, rates: Array | None, most: int) -> None:
    """`rates` has a row for 1, 2, … stored patterns as far as they are known, and a column for each of `FLIPS`."""
    across = Axis(_("number of patterns stored"), 0.8, most + 0.2, whole=True)
    plot = stage.plot("capacity", _("How often a noisy pattern is not restored"), across, (_("errors, %"), -4, 104))
    if rates is None:
        return
    stored = range(1, len(rates) + 1)
    for (flips, color), column, size in zip(FLIPS.items(), 100 * rates.T, (15, 11, 7), strict=False):
        name = ngettext("{n} flipped pixel", "{n} flipped pixels", flips).format(n=flips)
        plot.curve(stored, column, color=color, width=3, name=name, pin=True)
        plot.dots(pairs(stored, column), color=color, size=size)
