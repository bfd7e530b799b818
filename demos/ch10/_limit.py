"""The book's stability limit α < 1/λmax, on the slider and as a challenge."""

from __future__ import annotations

from nndgui.model.demo import Adjust, Challenge
from nndgui.model.notation import num


def marked(limit: float | None, end: float) -> Adjust:
    """A tick at the limit, if a slider that goes up to `end` reaches it."""
    return Adjust(marks=((limit, f"limit {num(limit, 3)}"),) if limit and limit <= end else ())


def diverge_below_the_limit(solution: float) -> Challenge:
    return Challenge(
        "Find a rate below the book's limit that still diverges.",
        lambda d, r: r["diverged"] and d.learning_rate < (r["max_learning_rate"] or 0),
        {"learning_rate": solution},
    )
