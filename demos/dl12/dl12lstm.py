"""LSTM cell.

Three gates, computed by the network itself, let it store a value, ignore distractions and report it later, while a
plain recurrent neuron forgets.

Do: Drag the values, and click the write, erase and read bits. Drag the feedback gate's bias down in the diagram
and watch the memory leak. Step to see the valves move.
Book: sequel, p. 12-17
Topics: long short-term memory, gates, forget gate, cell state, vanishing gradient
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded, replaced
from nndgui.engine.linear_filter import delayed
from nndgui.engine.memory_cells import Lstm, carried, loop_factors, lstm, lstm_gradient, recur
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, derived
from nndgui.model.notation import col, num, sub, tint
from nndgui.model.parameters import Choice, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Axis, Stage, extent
from nndgui.picture.delays import INPUT, OUTPUT
from nndgui.picture.sequences import Change, Row, lanes, stack, time_table

from ..ch14._timed import LONGEST, Tick, products
from ._cells import WithGradients
from ._lstm_view import CELL, COLORS, draw_cell

PLAIN = "muted"
VALUES = [0.3, 1, -0.6, 0.4, -0.8, 0.5, -0.3, 0.7, -0.5, 0.2, -1, 0.6, -0.4, 0.8, -0.7, 0.1]
CHANNELS = ("value", "write", "erase", "read")


def script(length: int, *controls: tuple[int, ...]) -> list[list[float]]:
    """Inputs whose write, erase and read channels are 1 at the given times."""
    return [[VALUES[t % len(VALUES)], *(int(t in times) for times in controls)] for t in range(length)]


class LstmCell(WithGradients):
    b = Numbers([0, -6, 6, -6], "biases b", -10, 10, shape=[4], names="gifo", help="Of the candidate and three gates.")
    rnn_lw = Number(0.5, "plain neuron's lw", -2, 2, help="The feedback weight of the neuron r, for comparison.")
    iw = Numbers(np.diag([1, 12, -12, 12]), "input weights iw", -15, 15, shape=[4, (1, 4)], group="More")
    lw = Numbers([0, 0, 0, 0], "weights lw from a(t−1)", -15, 15, shape=[4], names="gifo", group="More")
    p = Numbers(script(16, (1, 10), (9,), (7, 15)), "inputs p", -2, 2, shape=[(1, LONGEST), (1, 4)], group="More")
    view = Choice("signals", "show", {"signals": "Signals", "gradients": "Gradients", "table": "Table"}, place="stage")

    presets = {
        "Store, recall, erase": {},
        "Forgetful start (p. 12-18)": {"b": [0, -6, 0, -6]},
        "Open window": {"b": [0, -6, 6, 6]},
        "Long wait": {"p": script(60, (1,), (), (59,))},
    }
    challenges = (
        Challenge(
            "Make the cell lose more than half of what it stored at t = 1 before it is read at t = 7.",
            lambda d, r: d.length > 7 and abs(d.cell.c[7]) < 0.5 * abs(d.cell.c[1]) > 0.1,
            {"b": [0, -6, 1, -6]},
        ),
        Challenge(
            "Store two values on top of each other, so that c exceeds 1.",
            lambda d, r: np.abs(d.cell.c).max() > 1,
            {"p": script(16, (1, 5), (9,), (7, 15))},
        ),
    )

    def check(self) -> None:
        if self.iw.shape[1] != self.p.shape[1]:
            raise ValueError(f"iw has {self.iw.shape[1]} columns, but each row of p has {self.p.shape[1]}")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The inputs and their weights gain and lose columns together."""
        for name, other in (("p", "iw"), ("iw", "p")):
            if np.ndim(changes.get(name, ())) == 2:
                changes.setdefault(other, padded(self.read(other).T, np.shape(changes[name])[1]).T)
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return {"gradient_axis": Adjust(enabled=self.view == "gradients")}

    @derived
    def cell(self) -> Lstm:
        return lstm(self.p, self.iw, self.lw, self.b)

    @derived
    def rnn(self) -> Array:
        return recur(self.p @ self.iw[0] + self.b[0], self.rnn_lw, "tansig")

    @property
    def output(self) -> Array:
        return self.cell.a

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        cell, r = Lstm(*(values[: at.k] for values in self.cell)), self.rnn[: at.k]
        names = ("candidate", "input_gate", "feedback_gate", "output_gate", "cell", "a")
        return dict(zip(names, cell, strict=True)) | {
            "rnn_a": r,
            "gradient": lstm_gradient(cell, self.iw, self.lw)[:, 0],
            "rnn_gradient": loop_factors(r, self.iw[0, 0], "tansig") * carried(loop_factors(r, self.rnn_lw, "tansig")),
            "carry": carried(cell.f),
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict("The cell is empty. Step forward and watch the three gates.")
        _, i, f, o, c, a = (values[at.k - 1] for values in self.cell)
        doing = ["is erased" if f < 0.1 else "leaks" if f < 0.9 else "", "stores the input" if i > 0.5 else ""]
        shown = f"the output gate shows it as $a = {num(a, 3)}$" if o > 0.5 else "the output gate hides it"
        done = " and ".join(filter(None, doing)) or "keeps its value"
        return Verdict(f"At $t = {at.k - 1}$ the cell {done}: $c = {num(c, 3)}$, and {shown}.")

    def channel(self, j: int) -> Change:
        return lambda values: {"p": replaced(self.p, (slice(None), j), values)}

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        cell, clock, width = self.cell, self.clock(at), self.p.shape[1]
        names = CHANNELS if width == 4 else [f"$p{sub(j + 1)}$" for j in range(width)]
        rows: dict[str, tuple[Axis, float]] = {
            "value": (Axis(f"$p₁$, ${tint(COLORS[0], 'g')}$", *extent(self.p[:, 0], least=1.3)), 1.0)
        }
        found = self.results(at) if self.view == "gradients" else {}
        if found:
            rows["gradient"] = self.gradient_scale("gradient", found["gradient"], found["rnn_gradient"]), 2.6
            rows["carry"] = self.gradient_scale("carry", found["carry"], np.ones(1)), 1.5
        else:
            rows |= {"controls": (lanes(names[1:]), 0.2 + 0.3 * (width - 1))} if width > 1 else {}
            rows["gates"] = lanes(["$i$", "$f$", "$o$"]), 1.2
            rows["c"] = Axis(f"${tint(CELL, 'c')}$", *extent(cell.c, least=1.1)), 0.9
            rows["a"] = Axis("$a$", -1.15, 1.15), 1.75
        shares = {"table": 1.0} if self.view == "table" else {name: share for name, (_, share) in rows.items()}
        beside = self.view == "signals" and stage.is_wide(2.2)
        if beside:
            left = ("diagram", "diagram", "table", "table", "table")
            stage.layout(*map(" ".join, zip(left, shares, strict=False)), widths=(1.2, 1), heights=[*shares.values()])
        else:
            stage.layout(
                "diagram",
                *shares,
                heights=((0.52 if stage.is_wide() else 0.45) * sum(shares.values()), *shares.values()),
            )
        draw_cell(stage, cell, self.p, self.b, at.k)
        if beside or self.view == "table":
            table = [Row(name, self.p[:, j], INPUT, self.channel(j)) for j, name in enumerate(names)]
            table += map(Row, (f"${name}$" for name in cell._fields), cell, (*COLORS, CELL, OUTPUT))
            time_table(stage, "table", clock, [*table, Row("$r$", self.rnn, PLAIN)], 3)
        if self.view == "table":
            return

        plots = dict(zip(rows, stack(stage, clock, {name: axis for name, (axis, _) in rows.items()}), strict=True))
        plots["value"].sequence(cell.g, COLORS[0], shape="diamond", shift=0.22)
        plots["value"].sequence(self.p[:, 0], INPUT, hollow=True, given=True)
        plots["value"].edit("value", self.p[:, 0], self.channel(0), (-np.inf, np.inf), 0.1)
        if found:
            self.draw_gradient(plots["gradient"], found["gradient"], OUTPUT)
            self.draw_gradient(plots["gradient"], found["rnn_gradient"], PLAIN, shape="square", shift=0.22)
            plots["gradient"].key("LSTM: $∂a(T)/∂p₁(t)$", OUTPUT, "circle")
            plots["gradient"].key("plain neuron: $∂r(T)/∂p₁(t)$", PLAIN, "square")
            self.draw_gradient(plots["carry"], found["carry"], CELL)
            return
        for j in range(1, width):
            plots["controls"].lane(j - 1, self.p[:, j], COLORS[j] if width == 4 else INPUT, given=True)
            plots["controls"].flip(names[j].strip("$"), j - 1, self.p[:, j], self.channel(j))
        for j in range(3):
            plots["gates"].lane(j, cell[j + 1], COLORS[j + 1])
        plots["c"].sequence(cell.c, CELL, pin=True)
        plots["a"].sequence(self.rnn, PLAIN, shape="square", shift=0.22, alpha=0.6, name="plain neuron $r$")
        plots["a"].sequence(cell.a, OUTPUT, name="LSTM output $a$", pin=True)

    def working(self, at: Moment[Tick]) -> list[str]:
        net, t = "𝐧 = 𝐈𝐖𝐩(t) + 𝐥𝐰 a(t−1) + 𝐛", at.k - 1
        if not at.k:
            return [f"${net}$", "$c(t) = i·g + f·c(t−1)$", "$a(t) = o·tansig(c(t))$"]
        g, i, f, o, c, a = (values[t] for values in self.cell)
        n = self.iw @ self.p[t] + self.lw * delayed(self.cell.a)[t] + self.b
        terms = products(np.array([i, f]), np.array([g, delayed(self.cell.c)[t]]))
        return [
            f"$c({t}) = i·g + f·c(t−1) = {terms} = {num(c)}$",
            f"$a({t}) = o·tansig(c) = {num(o, 3)}·tansig({num(c, 3)}) = {num(a)}$",
            f"The plain neuron: $r({t}) = {num(self.rnn[t])}$",
            f"${net} = {col(n, 3)}$",
        ]
