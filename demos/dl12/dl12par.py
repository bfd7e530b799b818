"""Parity network.

A recurrent network with two hidden neurons can remember one fact forever: whether it has seen an odd number of ones.

Do: Click an input bit to change it, and watch every later answer change. Click a weight and type another value.
Book: sequel, p. 12-14
Topics: recurrent network, parity, XOR, state machine, long-term memory
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    mat,
    ngettext,
    num,
    pairs,
    row,
    signed,
)
from nndgui.engine.dynamics.layered_delays import DynamicLayer, DynamicNetwork, Link, Simulation
from nndgui.picture.diagrams.delays import INPUT, OUTPUT
from nndgui.picture.diagrams.sequences import LEAST_PITCH_FOR_WORDS, Strip, lanes
from nndgui.picture.diagrams.time_columns import Row, time_table

from ..families.timed import LONGEST, Tick, Timed, latest, step_heading
from ._parity_view import CORNERS, HIDDEN, ParityDiagram, draw_states

LONG_WAIT = [1] + [0] * 39
WEIGHTS = "More weights"
ANSWERS = {False: _("even"), True: _("odd")}


class Parity(Timed):
    transfer = Choice("hardlim", _("transfer function $f$"), ("hardlim", "logsig"))
    gain = Number(10, _("steepness of logsig"), 1, 20, help=_("The net input is multiplied by this gain."))
    iw = Numbers([1, 1], _("input weights $𝐢𝐰$"), -3, 3, shape=[2], group=WEIGHTS)
    lw = Numbers([[1, -1], [1, -1]], _("feedback weights $𝐋𝐖$"), -3, 3, shape=[2, 2], group=WEIGHTS)
    b1 = Numbers([-0.5, -1.5], _("hidden biases $𝐛¹$"), -3, 3, shape=[2], group=WEIGHTS)
    w2 = Numbers([1, -1], _("output weights $𝐰²$"), -3, 3, shape=[2], group=WEIGHTS)
    b2 = Number(-0.5, _("output bias $b²$"), -3, 3, group=WEIGHTS)
    p = Numbers([0, 0, 1, 1, 0, 1, 1, 0, 0, 0], _("bits $p$"), 0, 1, shape=[(1, LONGEST)], among=(0, 1))
    view = Choice("plots", _("signals"), {"plots": _("Plots"), "table": _("Table")}, place="stage")

    first = ("transfer",)
    opens_at = 7
    needs = (Needs("gain", "transfer", "logsig"),)
    presets = {
        "Eq. 12.36": {STEP: END},
        "Long wait": {"p": LONG_WAIT, STEP: END},
        "Soft neurons forget": {"p": LONG_WAIT, "transfer": "logsig", "gain": 3, STEP: END},
        "All ones": {"p": [1] * 10},
    }
    challenges = (
        Challenge(
            _("Change one bit so that the last answer is “odd”."),
            lambda d, r: r["status"] == Status.FINISHED and r["parity"][-1] and not r["errors"],
            {"p": [1, 0, 1, 1, 0, 1, 1, 0, 0, 0]},
        ),
        Challenge(
            _("In the preset Long wait, find a steepness below 8 at which logsig neurons make no mistake."),
            lambda d, r: d.transfer == "logsig" and d.gain < 8 and r["parity"].sum() >= 40 and not r["errors"],
            {"p": LONG_WAIT, "transfer": "logsig", "gain": 7.5},
        ),
    )

    @property
    def length(self) -> int:
        return len(self.p)

    @derived
    def network(self) -> DynamicNetwork:
        gain = self.gain if self.transfer == "logsig" else 1.0
        layers = [DynamicLayer(self.transfer, gain * self.b1), DynamicLayer(self.transfer, np.array([gain * self.b2]))]
        links = [
            Link("p1", "a1", gain * self.iw[:, None]),
            Link("a1", "a1", gain * self.lw, delay=1),
            Link("a1", "a2", gain * self.w2[None]),
        ]
        return DynamicNetwork(layers, links)

    @derived
    def signals(self) -> dict[str, Array]:
        return Simulation(self.network, {"p1": self.p[:, None]}).run().signals

    @derived
    def transitions(self) -> Array:
        """The next hidden state, by input bit and corner of the unit square."""
        copies = np.tile(self.network.x, (len(CORNERS), 1))
        runs = [Simulation(self.network, {"p1": np.full((1, 1), bit)}, {"a1": CORNERS[None]}, copies) for bit in (0, 1)]
        return np.array([run.run().signals["a1"][0] for run in runs])

    @property
    def output(self) -> Array:
        return self.signals["a2"][:, 0]

    @property
    def parity(self) -> Array:
        return np.cumsum(self.p).astype(int) % 2

    @property
    def roles(self) -> tuple[str, str]:
        """With the book's weights, the hidden neurons are logic gates."""
        by_the_book = all(np.array_equal(self.read(name), self.parameters[name].default) for name in ("iw", "lw", "b1"))
        return (_("OR"), _("AND")) if by_the_book else ("$a¹₁$", "$a¹₂$")

    def states(self, at: Moment[Tick]) -> Array:
        """The hidden outputs so far, from the zeros before the first bit."""
        return np.vstack([np.zeros(2), self.signals["a1"][: at.k]])

    def wrong(self, at: Moment[Tick]) -> Array:
        return np.flatnonzero(((self.output >= 0.5) != self.parity)[: at.k])

    @action(_("Append 0"), enabled=lambda demo: demo.length < LONGEST)
    def append_zero(self, at: Moment[Tick]) -> Changes:
        """Add a 0 to the sequence."""
        return {"p": np.append(self.p, 0)}

    @action(_("Append 1"), enabled=lambda demo: demo.length < LONGEST)
    def append_one(self, at: Moment[Tick]) -> Changes:
        """Add a 1 to the sequence."""
        return {"p": np.append(self.p, 1)}

    @action(_("Shorter"), enabled=lambda demo: demo.length > 1)
    def shorter(self, at: Moment[Tick]) -> Changes:
        """Remove the last bit."""
        return {"p": self.p[:-1]}

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        found = {"a1": self.signals["a1"], "a2": self.output, "parity": self.parity}
        return {name: values[: at.k] for name, values in found.items()} | {"errors": len(self.wrong(at))}

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict(_("The network has not seen any bit yet."), hint=_("Step forward."))
        if errors := len(self.wrong(at)):
            text = ngettext(
                "The network has lost the parity: {errors} answer of {k} is wrong.",
                "The network has lost the parity: {errors} answers of {k} are wrong.",
                errors,
            )
            return Verdict(text.format(errors=errors, k=at.k), "bad")
        ones = int(self.p[: at.k].sum())
        text = ngettext(
            "The network answers “{parity}”, which is right: it has seen {ones} bit that is 1.",
            "The network answers “{parity}”, which is right: it has seen {ones} bits that are 1.",
            ones,
        )
        return Verdict(text.format(parity=ANSWERS[ones % 2 == 1], ones=ones), "good")

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.show(
            Figure("signals", _("Bits and answers"), self.draw_table if self.view == "table" else self.draw_bits),
            Figure("diagram", _("Network"), self.draw_diagram),
            more=[Figure("states", _("Hidden states"), self.draw_states)],
            share=0.5 if stage.presenting else 0.55,
            below=True,
        )

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        states = self.states(at)
        before, hidden = (states[-2], states[-1]) if at.k else (states[0], None)
        diagram = ParityDiagram(stage, self.values, self.transfer, self.roles)
        diagram.draw(before, hidden, latest(self.p, at), latest(self.output, at))

    def draw_states(self, stage: Stage, at: Moment[Tick]) -> None:
        transitions = self.transitions if self.transfer == "hardlim" and not at.asking else None
        draw_states(stage, self.w2, self.b2, self.states(at), transitions)

    def draw_bits(self, stage: Stage, at: Moment[Tick]) -> None:
        y = lanes([_("input bit"), _("ones so far"), _("answer")])
        plot = Strip(stage, "signals", _("Each 1 in the input switches the answer"), self.clock(at), y, indent=90)
        plot.lane(0, self.p, "muted", given=True)
        plot.flip("bit", 0, self.p, lambda p: {"p": p})
        plot.lane(2, self.output, OUTPUT, words=[ANSWERS[a >= 0.5] for a in self.output.tolist()])
        for t, ones in enumerate(np.cumsum(self.p[: at.k]).tolist()):
            if plot.pitch >= LEAST_PITCH_FOR_WORDS or self.p[t]:
                plot.text((t, -1), num(ones), size=1.6, fit=plot.pitch)
        if len(wrong := self.wrong(at)):
            plot.dots(pairs(wrong, -1.45), color="bad", size=plot.size, shape="cross", name=_("wrong answer"))
        plot.prompt((self.length - 1, -0.6), _("Click an input bit"), side="below left")

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        hidden = self.signals["a1"]
        rows = [
            Row("$p$", self.p, INPUT, lambda p: {"p": p}),
            Row(self.roles[0], hidden[:, 0], HIDDEN[0]),
            Row(self.roles[1], hidden[:, 1], HIDDEN[1]),
            Row("$a²$", self.output, OUTPUT),
            Row(_("parity"), self.parity, "muted"),
        ]
        time_table(stage, "signals", _("The output should equal the parity"), self.clock(at), rows, places=3)

    def working(self, at: Moment[Tick]) -> list[str]:
        hidden_rule = Featured("$𝐚¹(t) = f(𝐢𝐰 p(t) + 𝐋𝐖𝐚¹(t−1) + 𝐛¹)$")
        output_rule = Featured("$a²(t) = f(𝐰²𝐚¹(t) + b²)$")
        transfer = f"$f(n) = logsig({num(self.gain)}n)$" if self.transfer == "logsig" else "$f(n) = hardlim(n)$"
        notes = [transfer, _("The answer is “odd” when $a² ≥ 0.5$.")]
        if not at.k:
            return [hidden_rule, output_rule, *notes]
        t = at.k - 1
        before, hidden = self.states(at)[-2:]
        net = f"{col(self.iw, 3)}·{num(self.p[t])} + {mat(self.lw, 3)}{col(before, 2)} + {col(self.b1, 3)}"
        last_net = f"{row(self.w2, 3)}𝐚¹({t}) {signed(self.b2, 3)}"
        return [
            step_heading(at),
            hidden_rule,
            f"$𝐚¹({t}) = f({net}) = {answer(col(hidden, 3))}$",
            output_rule,
            f"$a²({t}) = f({last_net}) = {answer(num(self.output[t], digits=3))}$",
            *notes,
        ]
