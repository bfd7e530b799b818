"""LVQ2.

Under LVQ1 a prototype can be stranded behind the wrong class; LVQ2 pulls it across.

Do: Play, and compare with the ghosts, which follow the other rule. Drag the knobs where the prototypes start. Click to
add; double-click to relabel; right-click to remove.
Book: p. 16-21
Also: nnd14lv2
Topics: learning vector quantization, prototypes, dead neuron, supervised competitive learning
Order: 6
"""

from collections.abc import Iterator

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.competitive import Lesson
from nndgui.model.demo import Challenge, derived
from nndgui.model.parameters import Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, series
from nndgui.picture.history import Trace

from ._lvq import BOOK_EXAMPLE, Quantizer

AT_ONCE = 60
"""The other rule is run along with the picture if it has no more steps than this, and otherwise in the background."""


class Lvq2(Quantizer):
    rule = Quantizer.rule.but("lvq2")
    w1 = Quantizer.w1.but([[2, 2.5], [-2.5, 0.5], [2.5, -2], [-2, -2]])
    ghosts = Switch(True, "Ghosts", place="stage", help="Show where the other rule takes the prototypes.")

    presets = {
        "Stranded": {},
        "Stranded under LVQ1": {"rule": "lvq1"},
        "Easy start": {"w1": Quantizer.w1.default},
        "Book example": BOOK_EXAMPLE,
    }
    challenges = (
        Challenge(
            "Switch to LVQ1, and move the starts until it too gets every point right.",
            lambda d, r: d.rule == "lvq1" and len(d.points) and not r["errors"],
            {"rule": "lvq1", "w1": Quantizer.w1.default},
        ),
        Challenge("Why can pushing alone never take a prototype across the other class?"),
    )

    @property
    def other_rule(self) -> str:
        return "lvq1" if self.rule == "lvq2" else "lvq2"

    def other_run(self) -> Iterator[tuple[Array, Array] | None]:
        """The other rule's weights and errors, on the same presentations."""
        lessons: list[Lesson] = []
        for lesson in filter(None, self.lessons(self.other_rule)):
            lessons.append(lesson)
            yield None
        yield np.array([lesson.w for lesson in lessons]), np.array([lesson.errors for lesson in lessons])

    @derived
    def short_other_run(self) -> tuple[Array, Array] | None:
        return list(self.other_run())[-1]

    def traces(self, plot: Plot, at: Moment[Lesson]) -> list[Trace]:
        own = Trace(at.series("errors"), "ink", self.rule.upper())
        other = self.short_other_run if len(self.schedule) <= AT_ONCE else at.later(self.other_run)
        if other is None:
            return [own]
        trails, errors = other
        if self.ghosts:
            old, new = (trails[min(k, len(trails) - 1)] for k in (max(at.k - 1, 0), at.k))
            w = old + (new - old) * at.phase
            plot.key(self.other_rule.upper(), "muted", "plus", 0.45)
            for i, c in enumerate(self.classes):
                plot.line(np.vstack([trails[: at.k, i], w[i]]), series(c), 1 / plot.scale, dash="dot", alpha=0.6)
                plot.dots(w[i], series(c), 21, shape="plus", alpha=0.35)
                plot.pointer_to(w[i], "muted", self.other_rule.upper())
        return [Trace(errors, "purple", self.other_rule.upper(), "dash"), own]
