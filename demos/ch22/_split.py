"""The training, validation and test sets."""

from typing import Any

import numpy as np

from nndgui.demo import Array, Changes, Choice, Component, Numbers, Seed, _, ngettext, stream
from nndgui.engine.workbench.preprocessing import TEST, TRAIN, VALIDATION, set_sizes, split

from ._common import DATA, SET_LABELS


class Split(Component):
    """How the examples are divided into training, validation and test sets."""

    split = Numbers(
        [0.7, 0.15, 0.15],
        _("shares of the rows"),
        0,
        1,
        shape=[3],
        limits=(0, 1),
        step=0.01,
        names=SET_LABELS[:3],
        group=DATA,
    )
    split_mode = Choice(
        "random",
        _("how to split"),
        {"random": _("at random"), "blocks": _("in blocks"), "interleaved": _("interleaved")},
        group=DATA,
    )
    seed = Seed(group=DATA)

    def check(self) -> None:
        if abs(self.split.sum() - 1) > 1e-6:
            raise ValueError(_("split: the three shares must sum to 1, not {total:g}").format(total=self.split.sum()))

    def check_training_set(self, rows: int) -> None:
        training, validation = set_sizes(rows, self.split)[:2]
        if training < 0 or training + validation * self.pools < 1:
            refusal = ngettext(
                "split: the training set is empty; there is only {rows} row to divide",
                "split: the training set is empty; there are only {rows} rows to divide",
                rows,
            )
            raise ValueError(refusal.format(rows=rows))

    @property
    def pools(self) -> bool:
        """Whether the validation rows join the training rows, since Bayesian regularization needs none."""
        return bool(self.read("algorithm") == "br")

    def sets_of(self, rows: int) -> Array:
        sets = split(rows, self.split, self.split_mode, stream(self.seed, "split"))
        return np.where(sets == VALIDATION, TRAIN, sets) if self.pools else sets

    def follow(self, changes: dict[str, Any]) -> Changes:
        """When one share is moved, the others make room."""
        if "split" not in changes:
            return changes
        shares = Split.split.clean(changes["split"]).copy()
        moved = np.flatnonzero(shares != self.split)
        if len(moved) != 1:
            return changes
        rest = 1 - shares[moved[0]]
        held_out = shares[VALIDATION:]
        if moved[0] == TRAIN:
            held_out[:] = rest * (held_out / held_out.sum() if held_out.any() else 0.5)
        else:
            other = TEST if moved[0] == VALIDATION else VALIDATION
            shares[other] = min(shares[other], rest)
        shares[TRAIN] = max(1 - held_out.sum(), 0)
        return changes | {"split": shares.round(9)}
