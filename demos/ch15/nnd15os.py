"""Outstar.

An outstar learns the three measurements of a pineapple. Then it recalls all of them from sight alone.

Do: Send pineapples with the button. Click under a fruit to switch its sensors off or on.
Book: p. 15-20
Also: nnd13os
Topics: associative learning, outstar rule, pattern recall, pineapple recaller, satlins, hardlims, conveyor
Order: 6
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Choice,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    answer,
    col,
    hardlim,
    hardlims,
    num,
    satlins,
    tup,
)
from nndgui.engine.unsupervised.associative import Association, outstar
from nndgui.picture.diagrams.conveyor import Bin
from nndgui.picture.diagrams.fruit import FRUIT

from ._belt import MEASUREMENTS, Conditioning
from ._diagram import draw_outstar
from ._layer import OWN_LAYER, OwnLayer
from ._plots import draw_elements
from ._recall_view import draw_recall
from ._sequence import NAMES, SIGHT, Scanner, entries

CLOSE = 0.25
"""A recalled measurement may be this far from the true one and still count as right."""
TRANSFERS = {"satlins": satlins, "hardlim": hardlim, "hardlims": hardlims}
LAYER_RULE = "$𝐰_j(q) = 𝐰_j(q − 1) + α(𝐚 − 𝐰_j(q − 1))p_j$"


class Outstar(Conditioning):
    learning_rate = Number(0.5, _("learning rate $α$"), 0, 1, limits=(0, 2))
    w = Numbers([0, 0, 0], _("initial weights $𝐰$"), -1, 1, shape=[3])
    measurements = MEASUREMENTS.but()
    sequence = Conditioning.sequence.but(
        entries("pineapple- pineapple+ " * 2 + "orange+ pineapple+ apple- pineapple+ pineapple-")
    )
    layer = OwnLayer()
    transfer = Choice(
        "satlins",
        _("transfer function"),
        list(TRANSFERS),
        help=_("Choose hardlim for outputs of 0 and 1, and hardlims for outputs of −1 and 1."),
        group=OWN_LAYER,
    )

    own = "pineapple"
    scanner = Scanner(_("sensors"), _("no sensors"), _("Use the sensors for the next fruit:"))
    second_scanner = SIGHT.name
    first = ("learning_rate",)
    presets = {
        "Book example, Eqs. (15.57) to (15.64)": {
            "learning_rate": 1,
            "sequence": entries("pineapple- pineapple+ pineapple-"),
        },
        "Slow": {"learning_rate": 0.2, "sequence": entries("pineapple+ " * 10 + "pineapple-")},
        "False memory": {"w": [1, 1, -1], "sequence": entries("pineapple+ " * 6 + "pineapple-")},
    }
    challenges = (
        Challenge(
            _("Make every recalled measurement correct to within 0.01."),
            lambda d, r: d.uses_belt and np.abs(r["recall"] - d.look("pineapple")).max() < 0.01,
            {"learning_rate": 0.8},
        ),
        Challenge(_("Set one measurement of the pineapple to 0.5. Why is it recalled as 1?")),
    )

    @property
    def uses_belt(self) -> bool:
        return not self.layer.in_use

    def look(self, fruit: str) -> Array:
        return self.measurements[list(FRUIT).index(fruit)]

    def steps(self) -> Steps[Association]:
        if (layer := self.layer).in_use:
            yield from outstar(layer.start, layer.stimuli(), self.learning_rate, layer.b, TRANSFERS[self.transfer])
            return Status.FINISHED
        stimuli = [(works * self.look(fruit), int(fruit == self.own)) for fruit, works in self.sequence]
        yield from outstar(self.w, stimuli, self.learning_rate)
        return Status.FINISHED

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        if self.layer.in_use:
            return self.layer.results(at) | {"recall": None}
        return {"w": at.step.w, "n": at.step.n, "a": at.step.a, "recall": satlins(at.step.w)}

    def verdict(self, at: Moment[Association]) -> Verdict:
        if self.layer.in_use:
            return self.layer.verdict(at)
        step = at.step
        if not at.k:
            said = _("Before learning, the sight of a pineapple would recall {a}.")
            return Verdict(said.format(a=f"${tup(satlins(step.w), digits=3)}$"))
        if not step.p:
            return Verdict(_("This is not a pineapple, so $p = 0$ and the weights do not change."))
        if step.p0.any():
            said = _("The pineapple is seen and measured, so the weights move toward the output. They are now {w}.")
            return Verdict(said.format(w=f"${tup(step.w, digits=3)}$"))
        if not step.a.any():
            return Verdict(_("The pineapple is seen but not measured, and there is nothing to recall yet."), "warn")
        a = f"${tup(step.a, digits=3)}$"
        if np.abs(step.a - self.look(self.own)).max() <= CLOSE:
            said = _("\\bold{{The outstar recalls the measurements from sight alone.}} Its output is {a}.")
            return Verdict(said.format(a=a), "good")
        return Verdict(_("What the outstar recalls is not yet a pineapple. Its output is {a}.").format(a=a), "warn")

    def exits(self) -> Sequence[Bin]:
        return [Bin(_("all fruit"), "muted")]

    def exit_of(self, fruit: str, step: Association) -> tuple[int, str]:
        return 0, ""

    def response(self, step: Association) -> str:
        return f"$𝐚 = {tup(step.a, digits=2)}$"

    def readings(self, step: Association) -> tuple[str, str]:
        return f"$𝐩⁰ = {tup(step.p0, digits=2)}$", f"$p = {num(step.p)}$"

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        if self.layer.in_use:
            self.layer.draw(stage, at, self.transfer)
            return
        stage.show(
            Figure("output", _("Recall"), self.draw_output),
            Figure("weights", _("Weights"), self.draw_weights),
            more=[Figure("belt", _("Belt"), self.draw_belt), Figure("network", _("Network"), draw_outstar)],
            share=0.52,
            below=True,
        )

    def draw_weights(self, stage: Stage, at: Moment[Association]) -> None:
        title = _("The weights store the measurements of the pineapple")
        draw_elements(stage, at, title, self.look(self.own), NAMES[self.own], partial(self.draw_row, at=at))

    def draw_output(self, stage: Stage, at: Moment[Association]) -> None:
        draw_recall(stage, at, self.look(self.sequence[at.k - 1][0] if at.k else self.own))

    def working(self, at: Moment[Association]) -> list[str]:
        if self.layer.in_use:
            return self.layer.working(at, self.transfer, LAYER_RULE if self.learning_rate else "")
        step, q = at.step, at.k
        respond = ["# " + _("The outstar responds"), Featured("$𝐚 = satlins(𝐩⁰ + 𝐰p)$")]
        learn = ["# " + _("The weights learn"), Featured("$𝐰(q) = 𝐰(q − 1) + α(𝐚 − 𝐰(q − 1))p$")]
        if not q:
            return [*respond, *learn, f"$𝐰(0) = {col(step.w)}$"]
        old = col(at.previous.w, digits=3)
        return [
            *respond,
            f"$= satlins({col(step.p0, digits=3)} + {old}·{step.p})$",
            f"$𝐚({q}) = {answer(tup(step.a, digits=3) + 'ᵀ')}$",
            *learn,
            Featured(f"$𝐰({q}) = {answer(tup(step.w, digits=3) + 'ᵀ')}$"),
        ]
