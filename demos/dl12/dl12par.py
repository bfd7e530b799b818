"""Parity network.

A recurrent network with two hidden neurons can remember one bit forever: whether it has seen an odd number of ones.

Do: Click a bit of p to flip it, and watch every later output flip. Append bits. Drag a weight in the diagram sideways,
or click it and type.
Book: sequel, p. 12-14
Topics: recurrent network, parity, XOR, state machine, long-term memory
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.dynamic import DynamicNetwork, Layer, Link, Simulation
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, count, mat, num, row, signed
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.delays import INPUT, OUTPUT
from nndgui.picture.sequences import LANE, Row, Strip, lanes, time_table
from nndgui.picture.sketch import pairs

from ..ch14._timed import LONGEST, Resizable, Tick, latest
from ._parity_view import CORNERS, HIDDEN, draw_network, draw_states

LONG_WAIT = [1] + [0] * 39


class Parity(Resizable):
    transfer = Choice("hardlim", "transfer function f", ("hardlim", "logsig"))
    gain = Number(10, "gain", 1, 20, help="The steepness of logsig: f(n) = logsig(gain·n).")
    iw = Numbers([1, 1], "input weights iw", -3, 3, shape=[2], group="More weights")
    lw = Numbers([[1, -1], [1, -1]], "feedback weights lw", -3, 3, shape=[2, 2], group="More weights")
    b1 = Numbers([-0.5, -1.5], "hidden biases b¹", -3, 3, shape=[2], group="More weights")
    w2 = Numbers([1, -1], "output weights w²", -3, 3, shape=[2], group="More weights")
    b2 = Number(-0.5, "output bias b²", -3, 3, group="More weights")
    p = Numbers([0, 0, 1, 1, 0, 1, 1, 0, 0, 0], "bits p", 0, 1, shape=[(1, LONGEST)], among=(0, 1))
    view = Choice("plots", "signals as", {"plots": "Plots", "table": "Table"}, place="stage")

    presets = {
        "Eq. 12.36": {},
        "Long wait": {"p": LONG_WAIT},
        "Soft neurons forget": {"p": LONG_WAIT, "transfer": "logsig", "gain": 3},
        "All ones": {"p": [1] * 10},
    }
    challenges = (
        Challenge(
            "Flip one bit so that the last answer is “odd”.",
            lambda d, r: r["status"] == "finished" and r["parity"][-1] and not r["errors"],
            {"p": [1, 0, 1, 1, 0, 1, 1, 0, 0, 0]},
        ),
        Challenge(
            "Find a gain below 8 at which logsig neurons last through the long wait.",
            lambda d, r: d.transfer == "logsig" and d.gain < 8 and r["parity"].sum() >= 40 and not r["errors"],
            {"p": LONG_WAIT, "transfer": "logsig", "gain": 7.5},
        ),
    )

    @derived
    def network(self) -> DynamicNetwork:
        k = self.gain if self.transfer == "logsig" else 1.0
        layers = Layer(self.transfer, k * self.b1), Layer(self.transfer, np.array([k * self.b2]))
        links = Link("p1", "a1", k * self.iw[:, None]), Link("a1", "a1", k * self.lw, 1)
        return DynamicNetwork(layers, [*links, Link("a1", "a2", k * self.w2[None])])

    @derived
    def signals(self) -> dict[str, Array]:
        return Simulation(self.network, {"p1": self.p[:, None]}).run().signals

    @derived
    def transitions(self) -> Array:
        """The next hidden state, by input bit and corner of the unit square."""
        runs = (
            Simulation(
                self.network, {"p1": np.full((1, 1), bit)}, {"a1": CORNERS[None]}, np.tile(self.network.x, (4, 1))
            )
            for bit in (0, 1)
        )
        return np.array([run.run().signals["a1"][0] for run in runs])

    @property
    def output(self) -> Array:
        return self.signals["a2"][:, 0]

    @property
    def parity(self) -> Array:
        return np.cumsum(self.p).astype(int) % 2

    def wrong(self, at: Moment[Tick]) -> Array:
        return np.flatnonzero(((self.output >= 0.5) != self.parity)[: at.k])

    def adjust(self) -> dict[str, Adjust]:
        return {"gain": Adjust(enabled=self.transfer == "logsig")}

    @action("Append 0", enabled=lambda demo: demo.length < LONGEST)
    def longer(self, at: Moment[Tick]) -> Changes:
        """Add a 0 to the sequence."""
        return {"p": np.append(self.p, 0)}

    @action("Append 1", enabled=lambda demo: demo.length < LONGEST)
    def append_one(self, at: Moment[Tick]) -> Changes:
        """Add a 1 to the sequence."""
        return {"p": np.append(self.p, 1)}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        found = {"a1": self.signals["a1"], "a2": self.output, "parity": self.parity}
        return {name: values[: at.k] for name, values in found.items()} | {"errors": len(self.wrong(at))}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict("No bits have been seen yet. Step forward to feed them in.")
        if len(wrong := self.wrong(at)):
            return Verdict(f"{len(wrong)} of {count(at.k, 'answer')} wrong, the first at $t = {wrong[0]}$.", "bad")
        ones = int(self.p[: at.k].sum())
        answer = "odd" if ones % 2 else "even"
        return Verdict(f"Ones so far: {ones}. The network says \\bold{{{answer}}}. No mistakes.", "good")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout("diagram states", "signals signals", widths=(1.55, 1), heights=(1.25, 1))
        hidden = np.vstack([np.zeros(2), self.signals["a1"][: at.k]])
        by_the_book = all(np.array_equal(self.read(name), self.parameters[name].default) for name in ("iw", "lw", "b1"))
        roles = ("OR", "AND") if by_the_book else ("", "")
        draw_network(stage, self, hidden, latest(self.p, at), latest(self.output, at), roles)
        draw_states(stage, self.w2, self.b2, hidden, self.transitions if self.transfer == "hardlim" else None)

        rows = [
            Row("$p$", self.p, INPUT, lambda p: {"p": p}),
            Row(roles[0] or "$a¹₁$", self.signals["a1"][:, 0], HIDDEN[0]),
            Row(roles[1] or "$a¹₂$", self.signals["a1"][:, 1], HIDDEN[1]),
            Row("$a²$", self.output, OUTPUT),
            Row("parity", self.parity, "muted"),
        ]
        if self.view == "table":
            time_table(stage, "signals", self.clock(at), rows, 3)
            return
        plot = Strip(stage, "signals", "", self.clock(at), lanes([one.label for one in rows]))
        for k, one in enumerate(rows):
            plot.lane(k, one.values, one.color, given=not k)
        plot.flip("bit", 0, self.p, lambda p: {"p": p})
        if len(wrong := self.wrong(at)):
            plot.dots(pairs(wrong, LANE * self.output[wrong] - 3), "bad", 1.5 * plot.size, shape="cross", name="wrong")

    def working(self, at: Moment[Tick]) -> list[str]:
        lines, t = ["$𝐚¹(t) = f(𝐢𝐰 p(t) + 𝐋𝐖𝐚¹(t−1) + 𝐛¹)$"], at.k - 1
        if not at.k:
            return [*lines, "$a²(t) = f(𝐰²𝐚¹(t) + b²)$"]
        before, a1 = self.signals["a1"][t - 1] if t else np.zeros(2), self.signals["a1"][t]
        terms = f"{col(self.iw, 3)}·{num(self.p[t])} + {mat(self.lw, 3)}{col(before, 2)} + {col(self.b1, 3)}"
        return [
            *lines,
            f"$𝐚¹({t}) = f({terms}) = {col(a1, 3)}$",
            f"$a²({t}) = f({row(self.w2, 3)}{col(a1, 2)} {signed(self.b2, 3)}) = {num(self.output[t], 3)}$",
            f"$f(n) = logsig({num(self.gain)}n)$" if self.transfer == "logsig" else "$f(n) = hardlim(n)$",
            "The answer is “odd” when $a² ≥ 0.5$.",
        ]
