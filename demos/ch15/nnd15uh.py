"""Unsupervised Hebb.

A neuron that recognizes a banana by sight learns to recognize it by smell alone. Its weight never decreases.

Do: Send fruit with the buttons, and click the sight scanner to switch it off. In the plot, drag a fruit or right-click
to remove it.
Book: p. 15-7
Also: nnd13uh
Topics: associative learning, conditioning, Pavlov, banana associator, Hebb rule, conveyor
Order: 1
"""

from typing import Any

from nndgui.demo import Array, Challenge, Figure, Moment, Stage, Status, Steps, Verdict, _, derived
from nndgui.engine.unsupervised.associative import Association

from ._banana import BOOK_EXAMPLE, SMELL, SmellNeuron, hebb_working
from ._belt import Conditioning
from ._sequence import entries


class UnsupervisedHebb(Conditioning):
    neuron = SmellNeuron()
    sequence = Conditioning.sequence.but(
        entries("banana- banana+ apple+ banana+ banana- orange+ banana+ banana- banana-")
    )

    own = "banana"
    second_scanner = SMELL
    first = ("learning_rate", "b")
    presets = {
        "Book example, Eqs. (15.10) to (15.17)": BOOK_EXAMPLE,
        "No limit (Figure 15.3, left)": {"learning_rate": 1, "sequence": entries("banana- banana+ " * 15)},
        "Never seen": {"sequence": entries("banana- " * 6)},
        "Exercise E15.3": {"learning_rate": 0.3, "b": -0.8, "sequence": entries("banana+ " * 6)},
    }
    challenges = (
        Challenge(
            _("Find a learning rate at which the neuron learns the smell from one banana."),
            lambda d, r: r["learned"] and not d.neuron.knows(d.w) and d.neuron.knows(d.w + d.learning_rate),
            {"learning_rate": 0.5},
        ),
        Challenge(
            _("Make the weight larger than 5. What could limit it?"), lambda d, r: r["w"] > 5, {"learning_rate": 1}
        ),
    )

    def steps(self) -> Steps[Association]:
        yield from self.neuron.learn(self.sequence, gamma=0)
        return Status.FINISHED

    @derived
    def weights(self) -> Array:
        return self.neuron.weights(self.sequence, gamma=0)

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return self.neuron.results(at)

    def verdict(self, at: Moment[Association]) -> Verdict:
        return self.neuron.verdict(at)

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.show(
            Figure("weight", _("Smell weight"), self.draw_weight),
            Figure("belt", _("Belt"), self.draw_belt),
            more=[Figure("network", _("Network"), self.neuron.draw_network)],
            share=0.6,
            below=True,
        )

    def draw_weight(self, stage: Stage, at: Moment[Association]) -> None:
        title = _("The smell weight grows each time a banana makes the neuron fire")
        plot = self.neuron.weight_plot(stage, at, title, self.weights)
        self.draw_row(plot, at)
        self.neuron.draw_run(plot, at)
        plot.prompt((0, self.neuron.w), _("Drag the start"), side="above")

    def working(self, at: Moment[Association]) -> list[str]:
        return hebb_working(at, self.neuron.learning_rate, None, self.neuron.w0, self.neuron.b)
