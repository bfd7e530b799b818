"""The search for stationary points, with the test of each one, for a function of one variable or of two."""

from __future__ import annotations

from typing import Any

from nndgui.demo import Component, Featured, Switch, Verdict, _, answer, col, mat, ngettext, num, sentences, sub, tup
from nndgui.engine.algebra.stationary import StationaryPoints
from nndgui.engine.algebra.taylor import Expansion

from ..families.function import KINDS, kind_of

MOST_NAMED = 3
"""The headline names so many points. Of more, it gives the number."""
FINDINGS = {
    "minimum": _("There is a \\bold{{minimum}} at {x}."),
    "maximum": _("There is a \\bold{{maximum}} at {x}."),
    "saddle": _("There is a \\bold{{saddle point}} at {x}."),
    "singular": _("At {x} a curvature is zero, so the test cannot decide."),
}


class StationarySearch(Component):
    find_stationary = Switch(
        False, _("Stationary points"), place="stage", help=_("Find where the slope is zero, and test each such point.")
    )


def in_order(found: StationaryPoints) -> list[Expansion]:
    """From left to right."""
    return sorted(found.points, key=lambda point: point.x.round(6).tolist())


def stationary_results(found: StationaryPoints) -> dict[str, Any]:
    points = in_order(found)
    return {
        "stationary_points": [point.x if len(point.x) > 1 else float(point.x[0]) for point in points],
        "stationary_values": [point.f for point in points],
        "stationary_kinds": [kind_of(point) for point in points],
    }


def stationary_verdict(found: StationaryPoints) -> Verdict:
    count = len(found.points)
    if not count:
        return Verdict(_("The search found no stationary point."))
    if found.has_more:
        return Verdict(_("There are many stationary points. The calculation tests some that are near zero."))
    if count > MOST_NAMED:
        text = ngettext(
            "The search found {count} stationary point.", "The search found {count} stationary points.", count
        )
        return Verdict(text.format(count=count))
    return Verdict(sentences(*(FINDINGS[kind_of(point)].format(x=written(point)) for point in in_order(found))))


def written(point: Expansion) -> str:
    return tup(point.x) if len(point.x) > 1 else f"$x = {num(point.x[0])}$"


def stationary_lines(found: StationaryPoints, *, is_scalar: bool, asking: bool) -> list[str]:
    """The first-order condition, and then the second-order test of each point that meets it."""
    if is_scalar:
        lines = [Featured("$F′(x) = 0$"), _("Such a point is a strong minimum if $F″(x) > 0$.")]
    else:
        lines = [
            Featured("$∇F(𝐱) = 𝟎$"),
            _("Such a point is a strong minimum if both eigenvalues of $∇²F$ are positive."),
        ]
    for number, point in enumerate(in_order(found), 1):
        if asking:
            lines.append("# " + _("Point {number}").format(number=number))
        else:
            lines.append("# " + _("Point {number}: {kind}").format(number=number, kind=KINDS[kind_of(point)]))
        height = f"$F = {answer(num(point.f))}$"
        if is_scalar:
            lines.append(f"$x = {answer(num(point.x[0]))}$,  {height},  $F″ = {answer(num(point.a[0, 0]))}$")
            continue
        values = point.eigen.values if point.eigen else ()
        lines += [
            f"$𝐱 = {answer(col(point.x))}$,  {height}",
            f"$∇²F = {answer(mat(point.a))}$",
            ",  ".join(f"$λ{sub(i + 1)} = {answer(num(value))}$" for i, value in enumerate(values)),
        ]
    return lines
