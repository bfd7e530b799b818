"""The pictures of orthogonal least squares. A candidate's number is that of its column of U, counted from 1."""

from typing import NamedTuple

import numpy as np

from nndgui.demo import Axis, Plot, Stage, _, extent, num, pairs, span
from nndgui.engine.algebra.least_squares import Selection
from nndgui.engine.supervised.radial_basis import Radial

from ..families.samples import Examples
from ._response_view import draw_outlines, input_axis, outlines, samples

CHOSEN, NEXT, UNUSED = "accent", "second", "faint"
MOST_TICKS = 13
CONSTANT = "$b²$"


class Preview(NamedTuple):
    """The network that one more candidate would give."""

    name: str
    net: Radial


def color_of(step: Selection, column: int, upcoming: int | None) -> str:
    return CHOSEN if column in step.selected else NEXT if column == upcoming else UNUSED


def draw_outputs(plot: Plot, net: Radial, preview: Preview | None) -> None:
    """The network's curve, and the curve that the previewed candidate would give, each with its name."""
    p = samples(plot, net)
    plot.curve(p, net.a2(p[:, None]), color=CHOSEN, width=3.6, pin=True)
    _name_curve(plot, net, 0.76, _("network now"), CHOSEN)
    if preview:
        p = samples(plot, preview.net)
        plot.curve(p, preview.net.a2(p[:, None]), color=NEXT, width=3.6)
        _name_curve(plot, preview.net, 0.5, _("after adding {candidate}").format(candidate=preview.name), NEXT)


def _name_curve(plot: Plot, net: Radial, share: float, name: str, color: str) -> None:
    p = plot.left + share * (plot.right - plot.left)
    height = np.clip(net.a2(np.array([[p]]))[0], plot.bottom, plot.top)
    plot.label((p, height), name, color=color, size=1.25, side="above", gap=8, bold=True)


def draw_weighted_hills(stage: Stage, fit: Plot, net: Radial, preview: Preview | None, numbers: list[int]) -> None:
    """A strip below the fit, with each hill times its weight and its number at its center."""
    shown = preview.net if preview else net
    title = _("Each hill times its weight")
    if preview:
        title = _("Each hill times its weight, after adding {candidate}").format(candidate=preview.name)
    up = Axis("$w²a¹$", *span(shown.w2, (-0.05, 0.05), pad=0.3))
    plot = stage.plot("hills", title, Axis("", fit.left, fit.right, ticks={}), up)
    colors = [CHOSEN if i < len(net.w1) else NEXT for i in range(len(numbers))]
    hills = [hill * (1, weight) for hill, weight in zip(outlines(plot, shown), shown.w2, strict=True)]
    draw_outlines(plot, hills[::-1], colors[::-1])  # the newest hill goes on top
    for peak, number, color in zip(pairs(shown.w1[:, 0], shown.w2), numbers, colors, strict=True):
        plot.badge(peak, text=str(number), size=26, color=color, fill=color)


def draw_remainder(stage: Stage, data: Examples, net: Radial, preview: Preview | None) -> None:
    """The errors that are left, and the change in the output that the previewed candidate would bring."""
    errors = data.t - net.a2(data.p)
    up = Axis("$t − a²$", *extent(1.15 * errors, least=0.01))
    plot = stage.plot("remainder", _("The error that is left"), input_axis(data), up)
    if preview:
        p = samples(plot, preview.net)
        change = preview.net.a2(p[:, None]) - net.a2(p[:, None])
        plot.band(p, 0, change, color=NEXT, alpha=0.14)
        plot.curve(p, change, color=NEXT, width=2.8, name=_("what {candidate} removes").format(candidate=preview.name))
    plot.stems(data.p[:, 0], errors, color="ink", size=8)


def draw_candidates(stage: Stage, step: Selection, upcoming: int | None, *, has_constant: bool, hidden: bool) -> None:
    """A bar for the share o that each candidate would explain next. Its height stays secret if `hidden`."""
    count = len(step.o)
    places = np.arange(count)
    stride = 1 + count // MOST_TICKS
    names = {float(i): str(i + 1) for i in range(0, count - stride if has_constant else count, stride)}
    if has_constant:
        names[count - 1.0] = CONSTANT
    percents = np.zeros(count) if hidden else 100 * step.o
    up = Axis(_("% explained"), *span(1.2 * percents, least=(0, 100 if hidden else 1e-3)))
    across = Axis(_("candidate"), -0.7, count - 0.3, ticks=names)
    plot = stage.plot("candidates", _("The candidate that explains most is next"), across, up)
    plot.bars(places, percents, color=[color_of(step, i, upcoming) for i in range(count)], width=0.75)
    plot.dots(
        pairs(np.array(step.selected, dtype=float), 0.04 * plot.top), color=CHOSEN, size=12, name=_("already chosen")
    )
    plot.grip_areas("candidate", pairs(places - 0.5, 0), pairs(places + 0.5, plot.top))
    if step.winner is None:
        plot.note(_("No usable candidate is left."))
    elif upcoming is not None:
        said = f"{num(percents[upcoming], digits=3)}%"
        plot.label((upcoming, percents[upcoming]), said, color=NEXT, size=1.5, side="above", gap=2, bold=True)
