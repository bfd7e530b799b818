"""The same training on ten random data sets, since one run can be lucky (E13.15 and E13.16)."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import Component, Figure, Moment, Stage, Switch, _

from ._fit import DATA

SEEDS = range(10)
TestErrors = Callable[[int], Iterator[Any]]
"""A side computation of a demo, which ends with a test error for each method, given a seed."""


def draw_table(test_errors: TestErrors, methods: Sequence[str], stage: Stage, at: Moment[Any]) -> None:
    """A click on a row shows the run with that seed."""
    found = [None if at.asking else at.side_result(test_errors, seed) for seed in SEEDS]
    unknown = ["?" if at.asking else "…"] * len(methods)
    rows = [[seed, *(errors or unknown)] for seed, errors in zip(SEEDS, found, strict=True)]
    rows.append([_("mean"), *(np.mean([errors for errors in found if errors], axis=0) if all(found) else unknown)])
    seed = at.demo.read("seed")
    stage.table(
        "repeats",
        _("The test error for ten data sets"),
        [_("seed"), *methods],
        len(rows),
        lambda k: rows[k],
        current=seed if seed in SEEDS else None,
        click=lambda k: {"seed": k} if k in SEEDS else None,
        digits=3,
    )


class Repeats(Component):
    show_repeats = Switch(
        False,
        _("repeat with ten seeds"),
        group=DATA,
        help=_("Train with ten sets of noise and initial weights, and list the test errors."),
    )

    def figures(self, test_errors: TestErrors, methods: Sequence[str]) -> list[Figure]:
        figure = Figure("repeats", _("Ten data sets"), partial(draw_table, test_errors, methods))
        return [figure] if self.show_repeats else []
