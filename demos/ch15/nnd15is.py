"""Instar.

The weights of an instar become a copy of the fruit that makes it fire. Then it recognizes that fruit without sight.

Do: Send fruit with the buttons, and click under a fruit to switch sight off or on. Drag the line at −b to
accept more fruit.
Book: p. 15-15
Also: nnd13is
Topics: associative learning, instar rule, orange recognizer, acceptance angle, layer of instars, conveyor
Order: 5
"""

from typing import Any

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Choice,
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
    frac,
    hardlim,
    num,
    tup,
)
from nndgui.engine.unsupervised.associative import Association, acceptance_angle, instar, instar_layer
from nndgui.picture.diagrams.fruit import FRUIT

from ._belt import MEASUREMENTS, SENSES, SIGNED, Conditioning, outputs, shown_weights
from ._copy_view import draw_copy
from ._diagram import draw_neuron
from ._instar import response_working, update_working
from ._layer import OwnLayer
from ._plots import ELEMENT_COLORS
from ._sequence import NAMES, QUIET_SIGHT, entries
from ._unseen_view import draw_cone, draw_matches

INPUT_LENGTH = 3**0.5
"""Of three measurements that are ±1."""
LAYER_RULE = "$ᵢ𝐰(q) = ᵢ𝐰(q − 1) + αa_i(𝐩 − ᵢ𝐰(q − 1))$"


class Instar(Conditioning):
    learning_rate = Number(0.4, _("learning rate $α$"), 0, 1, limits=(0, 2))
    b = Number(-2, _("bias $b$"), -3, 0)
    w0 = Number(3, _("fixed sight weight $w⁰$"), 0, 5, limits=SIGNED)
    w = Numbers([0, 0, 0], _("initial weights $𝐰$"), -1, 1, shape=[3], group="More")
    measurements = MEASUREMENTS.but()
    sequence = Conditioning.sequence.but(entries("orange- orange+ " * 3 + "orange- apple+ banana+"))
    view = Choice(
        "bars",
        _("view"),
        {"bars": _("Bars"), "angle": _("Angle")},
        place="stage",
        help=_("Choose how to show which fruit make the instar fire without sight."),
    )
    layer = OwnLayer()

    own = "orange"
    scanner = QUIET_SIGHT
    second_scanner = _("sensors")
    first = ("learning_rate", "b")
    opens_at = 7
    presets = {
        "Slow learning (P15.2)": {},
        "Book example, Eqs. (15.39) to (15.45)": {
            "learning_rate": 1,
            "sequence": entries("orange- orange+ orange-"),
            STEP: END,
        },
        "Acceptance angle (P15.4)": {"w": [1, -1, -1], "view": "angle"},
        "Too tolerant": {
            "w0": 1,
            "b": -0.5,
            "learning_rate": 0.2,
            "sequence": entries("orange+ " * 4 + "apple+ " * 3),
            STEP: END,
        },
    }
    challenges = (
        Challenge(_("Make the instar fire for an apple."), lambda d, r: d.uses_belt and r["accepts"][1], {"b": -0.5}),
        Challenge(
            _("Make the angle smaller than 25°, with the orange still inside it."),
            lambda d, r: r["angle"] is not None and r["angle"] < 25 and r["accepts"][0],
            {"learning_rate": 1, "b": -2.8},
        ),
    )

    @property
    def uses_belt(self) -> bool:
        return not self.layer.in_use

    def look(self, fruit: str) -> Array:
        return self.measurements[list(FRUIT).index(fruit)]

    def steps(self) -> Steps[Association]:
        if (layer := self.layer).in_use:
            yield from instar_layer(layer.start, layer.stimuli(), self.learning_rate, layer.b)
            return Status.FINISHED
        stimuli = [(works if fruit == self.own else 0, self.look(fruit)) for fruit, works in self.sequence]
        yield from instar(self.w, stimuli, self.learning_rate, self.w0, self.b)
        return Status.FINISHED

    def angle(self, w: Array) -> float | None:
        return acceptance_angle(w, self.b, INPUT_LENGTH)

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        if self.layer.in_use:
            return self.layer.results(at) | {"accepts": None, "angle": None}
        w = at.step.w
        accepts = hardlim(self.measurements @ w + self.b).astype(int)
        return {
            "w": w,
            "n": at.step.n,
            "a": at.step.a,
            "outputs": outputs(at),
            "accepts": accepts,
            "angle": self.angle(w),
        }

    def verdict(self, at: Moment[Association]) -> Verdict:
        if self.layer.in_use:
            return self.layer.verdict(at)
        step, w = at.step, f"${tup(at.step.w, digits=3)}$"
        if not at.k:
            return Verdict(_("The weights change only when the instar fires. They start at {w}.").format(w=w))
        fruit, _works = self.sequence[at.k - 1]
        if fruit != self.own and step.a:
            said = _("\\bold{{The instar wrongly fires for the {fruit},}} and starts to learn it.")
            return Verdict(said.format(fruit=NAMES[fruit]), "bad")
        if fruit != self.own:
            said = _("The instar is silent for the {fruit}, so it forgets nothing.")
            return Verdict(said.format(fruit=NAMES[fruit]), "good")
        if not step.a:
            said = _("\\bold{{The instar misses the orange,}} so it learns nothing. The net input is {n}.")
            return Verdict(said.format(n=num(step.n, digits=3)), "bad")
        if step.p0:
            return Verdict(_("The instar sees the orange and fires, so its weights move to {w}.").format(w=w))
        said = _("\\bold{{The instar recognizes the orange without sight.}} Its weights are now {w}.")
        return Verdict(said.format(w=w), "good")

    def readings(self, step: Association) -> tuple[str, str]:
        return f"$p⁰ = {num(step.p0)}$", f"$𝐩 = {tup(step.p, digits=2)}$"

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        if self.layer.in_use:
            self.layer.draw(stage, at, "hardlim")
            return
        stage.show(
            Figure("weights", _("Weights"), self.draw_weights),
            Figure("match", _("Fruit that it accepts"), self.draw_match),
            more=[Figure("belt", _("Belt"), self.draw_belt), Figure("network", _("Network"), self.draw_network)],
            share=0.7,
            below=not stage.is_wide(1.6),
        )

    def draw_weights(self, stage: Stage, at: Moment[Association]) -> None:
        self.draw_row(draw_copy(stage, at, self.look(self.own)), at)

    def draw_match(self, stage: Stage, at: Moment[Association]) -> None:
        w = shown_weights(at)
        if self.view == "angle":
            draw_cone(stage, self.measurements, w, self.b, self.angle(w), captioned=not at.asking)
        else:
            draw_matches(stage, self.measurements, w, self.b)

    def draw_network(self, stage: Stage, at: Moment[Association]) -> None:
        draw_neuron(stage, at, self.w0, self.b, SENSES, ELEMENT_COLORS)

    def working(self, at: Moment[Association]) -> list[str]:
        if self.layer.in_use:
            return self.layer.working(at, "hardlim", LAYER_RULE if self.learning_rate else "")
        lines = response_working(at, self.w0, self.b)
        if self.learning_rate:
            lines += update_working(at, self.learning_rate)
        if self.view == "angle" and (theta := self.angle(at.step.w)) is not None:
            lines.append("# " + _("The largest angle at which it fires"))
            lines.append(f"$θ = arccos {frac('−b', '√3 ‖𝐰‖')} = {answer(num(theta))}°$")
        return lines
