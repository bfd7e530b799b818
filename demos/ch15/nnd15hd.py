"""Hebb with decay.

Decay keeps the smell weight below a maximum, but the neuron forgets the smell when no bananas come.

Do: Send more fruit. Click under a fruit to switch sight off or on. Drag the maximum to change the decay.
Book: p. 15-8
Also: nnd13hd
Topics: associative learning, conditioning, forgetting, banana associator, Hebb rule, decay rate, conveyor
Order: 3
"""

from typing import Any

import numpy as np

from nndgui.demo import Array, Challenge, Figure, Moment, Number, Plot, Stage, Status, Steps, Verdict, _, derived, num
from nndgui.engine.unsupervised.associative import Association, ceiling

from ._banana import BOOK_EXAMPLE, SMELL, SmellNeuron, hebb_working, maximum_working
from ._belt import Conditioning
from ._plots import draw_gain_and_loss, draw_maximum
from ._sequence import QUIET_SIGHT, entries


class HebbWithDecay(Conditioning):
    decay = Number(0.1, _("decay rate $γ$"), 0, 1, limits=(0, 1))
    neuron = SmellNeuron()
    sequence = Conditioning.sequence.but(entries("banana+ " * 6 + "banana- " + "apple+ " * 8 + "banana-"))

    own = "banana"
    scanner = QUIET_SIGHT
    second_scanner = SMELL
    first = ("learning_rate", "decay")
    presets = {
        "Book example, Eqs. (15.20) to (15.22)": BOOK_EXAMPLE,
        "Ceiling": {"sequence": entries("banana+ " * 40)},
        "Too leaky to learn": {"decay": 0.5, "sequence": entries("banana+ " * 8 + "banana-")},
        "Exercise E15.1 ii": {"learning_rate": 0.3, "b": -0.8, "w": 1, "sequence": entries("apple+ " * 6)},
    }
    challenges = (
        Challenge(
            _("With a decay rate above 0, make the neuron recognize the last banana without sight."),
            lambda d, r: d.decay and r["status"] == Status.FINISHED and r["a"] and d.sequence[-1] == ("banana", 0),
            {"decay": 0.05},
        ),
        Challenge(
            _("Find a decay rate at which the neuron can never learn the smell."),
            lambda d, r: r["w_max"] is not None and not d.neuron.knows(r["w_max"]),
            {"decay": 0.5},
        ),
    )

    def steps(self) -> Steps[Association]:
        yield from self.neuron.learn(self.sequence, self.decay)
        return Status.FINISHED

    @derived
    def weights(self) -> Array:
        return self.neuron.weights(self.sequence, self.decay)

    @derived
    def with_bananas_only(self) -> Array:
        return self.neuron.weights([("banana", 1)] * len(self.sequence), self.decay)

    @property
    def w_max(self) -> float | None:
        return ceiling(self.neuron.learning_rate, self.decay) if self.decay else None

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return self.neuron.results(at) | {"w_max": self.w_max}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step, top = at.step, self.w_max
        missed_smell = step.p and not step.p0 and not step.a
        if top and missed_smell and not self.neuron.knows(max(top, self.neuron.w)):
            said = _("\\bold{{The smell can never be learned,}} because the maximum weight, {w}, is below $−b$.")
            return Verdict(said.format(w=num(top, digits=3)), "bad")
        if top and step.p0 and step.a and abs(step.w - top) < 0.03 * top:
            said = _("\\bold{{The weight is near its maximum,}} where decay removes all that is learned. It is {w}.")
            return Verdict(said.format(w=num(step.w, digits=3)))
        return self.neuron.verdict(at)

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.show(
            Figure("weight", _("Smell weight"), self.draw_weight),
            more=[
                Figure("belt", _("Belt"), self.draw_belt),
                Figure("network", _("Network"), self.neuron.draw_network),
                Figure("update", _("Gain and loss"), self.draw_update),
            ],
            share=0.63,
            below=True,
        )

    def draw_weight(self, stage: Stage, at: Moment[Association]) -> None:
        heights, w_max = self.weights, self.w_max
        if w_max is not None and w_max < 10 * max(heights.max(), 1):
            heights = np.append(heights, w_max)
        plot = self.neuron.weight_plot(
            stage, at, _("The smell weight grows with bananas and decays without them"), heights
        )
        self.draw_row(plot, at)
        if w_max is not None and not at.asking:
            self.draw_bananas_only(plot, at)
            draw_maximum(plot, w_max, self.neuron.learning_rate)
        self.neuron.draw_run(plot, at)
        known = [self.neuron.knows(w) for w in self.weights[: at.k + 1]]
        if any(known) and not known[-1]:
            q = np.flatnonzero(known)[-1] + 1
            plot.dots((q, self.weights[q]), color="bad", size=26, shape="ring")
            plot.label(
                (q, self.weights[q]), _("forgotten"), color="bad", size=1.3, side="below left", gap=14, bold=True
            )

    def draw_bananas_only(self, plot: Plot, at: Moment[Association]) -> None:
        """How the weight would approach its maximum, if the fruit that were sent lead elsewhere."""
        w = self.with_bananas_only[: at.count]
        if np.allclose(w, self.weights[: at.count]):
            return
        plot.curve(np.arange(len(w)), w, color="muted", width=2.2, alpha=0.7)
        q = round(0.8 * (len(w) - 1))
        plot.label((q, w[q]), _("if only bananas came"), color="muted", size=1.2, side="above left", bold=True)

    def draw_update(self, stage: Stage, at: Moment[Association]) -> None:
        draw_gain_and_loss(stage, at, self.neuron.learning_rate, self.decay)

    def working(self, at: Moment[Association]) -> list[str]:
        neuron = self.neuron
        return [*hebb_working(at, neuron.learning_rate, self.decay, neuron.w0, neuron.b), maximum_working(self.w_max)]
