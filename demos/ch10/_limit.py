"""The book's stability limit α < 1/λmax, on the slider and as a challenge."""

from __future__ import annotations

from nndgui.demo import Adjust, Challenge, _, num


def marked(limit: float | None, end: float) -> Adjust:
    """A tick at the limit, if a slider that goes up to `end` reaches it."""
    if not limit or limit > end:
        return Adjust()
    return Adjust(marks=((limit, _("limit {limit}").format(limit=num(limit, digits=3))),))


def diverge_below_the_limit(solution: float) -> Challenge:
    return Challenge(
        _("Find a learning rate below the book's limit at which the weights still diverge."),
        lambda d, r: r["diverged"] and d.learning_rate < (r["max_learning_rate"] or 0),
        {"learning_rate": solution},
    )
