"""Unsupervised Hebb.

A neuron that knows a banana by sight learns to know it by smell, and its weight never stops growing.

Do: Send fruit, and click the sight scanner to switch it off. In the strip, drag a fruit, right-click to remove it, or
click the mark under it to switch its scanner.
Book: p. 15-7
Also: nnd13uh
Topics: associative learning, conditioning, Pavlov, banana associator, Hebb rule, conveyor
Order: 1
"""

from nndgui.engine.associative import Association
from nndgui.model.demo import Challenge
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._banana import BOOK_EXAMPLE, BananaAssociator
from ._belt import Conditioning, entries


class UnsupervisedHebb(BananaAssociator):
    sequence = Conditioning.sequence.but(
        entries("banana- banana+ apple+ banana+ banana- orange+ banana+ banana- banana-")
    )

    presets = {
        "Book example, Eqs. (15.10) to (15.17)": BOOK_EXAMPLE,
        "No limit (Figure 15.3, left)": {"learning_rate": 1, "sequence": entries("banana- banana+ " * 15)},
        "Never seen": {"sequence": entries("banana- " * 6)},
        "Exercise E15.3": {"learning_rate": 0.3, "b": -0.8, "sequence": entries("banana+ " * 6)},
    }
    challenges = (
        Challenge(
            "Find a rate at which one sighting teaches the smell.",
            lambda d, r: r["learned"] and not d.knows(d.w) and d.knows(d.w + d.learning_rate),
            {"learning_rate": 0.5},
        ),
        Challenge("Drive the weight past 5. What could stop it?", lambda d, r: r["w"] > 5, {"learning_rate": 1}),
    )

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.layout("network weight", "belt belt", "strip strip", heights=(3.3, 2.9, 1))
        self.draw_network(stage, at)
        self.draw_run(self.weight_plot(stage, at), at)
        self.draw_belt(stage, at)
        self.draw_strip(stage, at)
