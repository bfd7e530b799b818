"""LSTM cell.

Three gates let an LSTM cell store a value, ignore other inputs, and report the value later. A plain neuron forgets it.

Do: Click a write, erase or read box, and step through time. Lower the feedback gate's bias to make the cell forget.
Book: sequel, p. 12-17
Topics: long short-term memory, gates, forget gate, cell state, vanishing gradient
Order: 4
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Moment,
    Number,
    Numbers,
    Stage,
    Verdict,
    _,
    answer,
    derived,
    extent,
    num,
    pairs,
    par,
    pgettext,
    sentences,
    sub,
    tup,
)
from nndgui.engine.arrays import padded, replaced
from nndgui.engine.dynamics.linear_filter import delayed
from nndgui.engine.dynamics.memory_cells import Lstm, carried, loop_factors, lstm, lstm_gradient, recur
from nndgui.picture.diagrams.delays import INPUT, OPEN_FROM, OUTPUT, SHUT_BELOW, brief
from nndgui.picture.diagrams.sequences import Change, Strip, lanes, stack
from nndgui.picture.diagrams.time_columns import Row, time_table
from nndgui.picture.sketch import Side

from ..families.timed import LONGEST, LengthButtons, Tick, Timed, is_narrow, products, step_heading
from ._gradient_axis import GradientAxis, draw_gradient
from ._lstm_view import CELL, GATES, draw_cell

PLAIN = "gold"
MOST_NAMED_EVENTS = 3
OUTPUT_WIDTH = 0.5
"""Of the bar of an output, in time steps."""
HEIGHTS = {"controls": 0.62, "c": 1.7, "plain": 1.0}
LEAST_HEIGHT_FOR_ALL = 330
VALUES = [0.3, 1, -0.6, 0.4, -0.8, 0.5, -0.3, 0.7, -0.5, 0.2, -1, 0.6, -0.4, 0.8, -0.7, 0.1]
CHANNELS = {"value": _("value"), "write": _("write"), "erase": _("erase"), "read": _("read")}
VIEWS = {"signals": _("Signals"), "cell": _("Cell"), "gradients": _("Gradients"), "table": _("Table")}


def script(length: int, *, write: tuple[int, ...], erase: tuple[int, ...], read: tuple[int, ...]) -> list[list[float]]:
    """Inputs whose write, erase and read channels are 1 at the given times."""
    return [[VALUES[t % len(VALUES)], int(t in write), int(t in erase), int(t in read)] for t in range(length)]


def cell_sentence(i: float, f: float) -> str:
    """What the input and feedback gates do to the cell, as a template for its new value `c`."""
    if i > 0.5 and f < SHUT_BELOW:
        return _("The input gate is open and the feedback gate is shut, so the cell now holds {c}.")
    if i > 0.5:
        return _("The input gate is open, so the cell takes in the value and now holds {c}.")
    if f < SHUT_BELOW:
        return _("The feedback gate is shut, so the cell is erased to {c}.")
    if f < OPEN_FROM:
        return _("The feedback gate is only partly open, so the cell fades to {c}.")
    return _("The input gate is shut, so the cell ignores the input and keeps {c}.")


def name_events(plot: Strip, happens: Array, values: Array, word: str, color: str, *, outside: bool) -> None:
    """Write the word at each time so far at which a gate acts, unless it does so too often to be read.

    It stands on the side of the value that is away from zero if `outside`, and else toward zero.
    """
    times = np.flatnonzero(happens[: plot.clock.done]).tolist()
    if len(times) <= MOST_NAMED_EVENTS:
        for t in times:
            above = (values[t] > -0.1) == outside
            sides: tuple[Side, Side] = ("below right", "above right") if outside else ("below left", "above left")
            x = t if outside else t - OUTPUT_WIDTH / 2
            plot.label((x, values[t]), word, color=color, size=1.6, side=sides[int(above)], gap=9, bold=True)


class LstmCell(Timed):
    b = Numbers(
        [0, -6, 6, -6],
        _("biases $𝐛$"),
        -10,
        10,
        shape=[4],
        names="gifo",
        help=_("They belong to the candidate g and to the input, feedback and output gates."),
    )
    rnn_lw = Number(
        0.5, _("$lw$ of the plain neuron"), -2, 2, help=_("This is the feedback weight of the neuron without gates.")
    )
    iw = Numbers(np.diag([1, 12, -12, 12]), _("input weights $𝐈𝐖$"), -15, 15, shape=[4, (1, 4)], group="More")
    lw = Numbers([0, 0, 0, 0], _("feedback weights $𝐥𝐰$"), -15, 15, shape=[4], names="gifo", group="More")
    p = Numbers(
        script(16, write=(1, 10), erase=(9,), read=(7, 15)),
        _("inputs $𝐩$"),
        -2,
        2,
        shape=[(1, LONGEST), (1, 4)],
        group="More",
    )
    view = Choice("signals", _("show"), VIEWS, place="stage")
    axis = GradientAxis()
    buttons = LengthButtons()

    first = ("b",)
    presets = {
        "Store, recall, erase": {},
        "Forgetful start (p. 12-18)": {"b": [0, -6, 0, -6], STEP: 8},
        "Open window": {"b": [0, -6, 6, 6], STEP: 8},
        "Long wait": {"p": script(60, write=(1,), erase=(), read=(59,)), STEP: END},
    }
    challenges = (
        Challenge(
            _("Make the cell lose more than half of its value before it is read at t = 7."),
            lambda d, r: d.length > 7 and abs(d.cell.c[7]) < 0.5 * abs(d.cell.c[1]) > 0.1,
            {"b": [0, -6, 1, -6]},
        ),
        Challenge(
            _("Write a second value without erasing the first, so that c is larger than 1."),
            lambda d, r: np.abs(d.cell.c).max() > 1,
            {"p": script(16, write=(1, 5), erase=(9,), read=(7, 15))},
        ),
    )

    def check(self) -> None:
        if self.iw.shape[1] != self.p.shape[1]:
            message = _("iw has {columns} columns, but each row of p has {values}")
            raise ValueError(message.format(columns=self.iw.shape[1], values=self.p.shape[1]))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The inputs and their weights gain and lose columns together."""
        for name, other in (("p", "iw"), ("iw", "p")):
            if np.ndim(changes.get(name, ())) == 2:
                changes.setdefault(other, padded(self.read(other).T, np.shape(changes[name])[1]).T)
        return super().follow(changes)

    @property
    def length(self) -> int:
        return len(self.p)

    @derived
    def cell(self) -> Lstm:
        return lstm(self.p, self.iw, self.lw, self.b)

    @derived
    def rnn(self) -> Array:
        return recur(self.p @ self.iw[0] + self.b[0], self.rnn_lw, "tansig")

    def cell_so_far(self, at: Moment[Tick]) -> Lstm:
        return Lstm(*(values[: at.k] for values in self.cell))

    def gradient(self, at: Moment[Tick]) -> Array:
        """How the present output depends on each earlier value p₁."""
        return lstm_gradient(self.cell_so_far(at), self.iw, self.lw)[:, 0]

    def rnn_gradient(self, at: Moment[Tick]) -> Array:
        r = self.rnn[: at.k]
        return loop_factors(r, self.iw[0, 0], "tansig") * carried(loop_factors(r, self.rnn_lw, "tansig"))

    def results(self, at: Moment[Tick]) -> dict[str, Any]:
        cell = self.cell_so_far(at)
        names = ("candidate", "input_gate", "feedback_gate", "output_gate", "cell", "a")
        return dict(zip(names, cell, strict=True)) | {
            "rnn_a": self.rnn[: at.k],
            "gradient": lambda: self.gradient(at),
            "rnn_gradient": self.rnn_gradient(at),
            "carry": carried(cell.f),
        }

    def verdict(self, at: Moment[Tick]) -> Verdict:
        if not at.k:
            return Verdict(_("The cell is empty."), hint=_("Step forward and watch the three gates."))
        _g, i, f, o, c, a = (values[at.k - 1] for values in self.cell)
        output = _("The output gate reports its tansig, {a}.") if o > 0.5 else _("The output gate hides it.")
        return Verdict(sentences(cell_sentence(i, f).format(c=num(c, digits=3)), output.format(a=num(a, digits=3))))

    @property
    def channels(self) -> dict[str, str]:
        """The label of each column of p, by the name of its grips."""
        if self.p.shape[1] == len(CHANNELS):
            return CHANNELS
        return {f"p{sub(j + 1)}": f"$p{sub(j + 1)}$" for j in range(self.p.shape[1])}

    def channel_change(self, j: int) -> Change:
        return lambda values: {"p": replaced(self.p, (slice(None), j), values)}

    def draw(self, stage: Stage, at: Moment[Tick]) -> None:
        figures = {
            "signals": Figure("signals", VIEWS["signals"], self.draw_signals),
            "gradients": Figure("gradients", VIEWS["gradients"], self.draw_gradients),
            "table": Figure("table", VIEWS["table"], self.draw_table),
        }
        main = figures.pop("signals" if self.view == "cell" else self.view)
        cell = Figure("diagram", VIEWS["cell"], self.draw_diagram)
        share = 0.5 if is_narrow(stage) else 0.54
        if self.view == "signals":
            stage.show(main, more=[cell, *figures.values()], share=share)
        else:
            stage.show(main, cell, more=list(figures.values()), share=share)

    def draw_diagram(self, stage: Stage, at: Moment[Tick]) -> None:
        draw_cell(stage, self.cell, at.k, list(CHANNELS.values()) if self.channels == CHANNELS else [])

    def draw_signals(self, stage: Stage, at: Moment[Tick]) -> None:
        """A low panel has room only for the memory cell."""
        axes = {
            "controls": lanes(list(self.channels.values())[1:]),
            "c": Axis("", *extent(self.p[:, 0], self.cell.c, least=1.3)),
            "plain": Axis("", *extent(self.p[:, 0], least=1.3)),
        }
        if stage.room("c")[1] < LEAST_HEIGHT_FOR_ALL:
            axes = {"c": axes["c"]}
        elif len(self.channels) == 1:
            del axes["controls"]
        stage.layout(*axes, heights=[HEIGHTS[name] for name in axes])
        drawings = {"controls": self.draw_controls, "plain": self.draw_plain, "c": self.draw_memory}
        title = _("The cell keeps a value until it is erased, and reports it when it is read")
        for plot in stack(stage, self.clock(at), title, axes, indent=52):
            if plot.name == ("plain" if "plain" in axes else "c"):
                self.draw_values(plot)
            drawings[plot.name](plot)

    def draw_values(self, plot: Strip) -> None:
        value = self.p[:, 0]
        plot.sequence(value, "muted", hollow=True, stems=False, size=0.7, given=True, name=_("input value"))
        plot.edit("value", value, self.channel_change(0), (-np.inf, np.inf), 0.1)

    def draw_plain(self, plot: Strip) -> None:
        plot.trace(self.rnn, PLAIN, shape="square", name=_("a plain neuron follows the latest input"))

    def draw_memory(self, plot: Strip) -> None:
        cell = self.cell
        times, done = plot.clock.times, plot.clock.done
        plot.bars(times[:done], cell.a[:done], color=GATES[2].color, width=OUTPUT_WIDTH, name=_("LSTM output $a$"))
        plot.offer(pairs(times, cell.a)[: done if plot.asking else None], OUTPUT)
        plot.line(pairs(times, cell.c)[:done], color=CELL, width=5)
        plot.trace(cell.c, CELL, name=_("memory cell $c$"), pin=True)
        if done and cell.i[done - 1] <= 0.5 and cell.f[done - 1] >= OPEN_FROM:
            kept = cell.c[done - 1]
            text = _("keeps {c}").format(c=num(kept, digits=3))
            side: Side = "above left" if kept > 0 else "below left"
            plot.label((done - 1, kept), text, color=CELL, size=1.6, side=side, gap=9, bold=True)
        name_events(plot, cell.i > 0.5, cell.c, pgettext("event", "stored"), GATES[0].color, outside=True)
        name_events(plot, cell.f < SHUT_BELOW, cell.c, _("erased"), GATES[1].color, outside=True)
        name_events(plot, cell.o > 0.5, cell.a, _("reported"), GATES[2].color, outside=False)

    def draw_controls(self, plot: Strip) -> None:
        """The other input channels. With the usual weights each of them works one gate, and has its colour."""
        for lane, name in enumerate(list(self.channels)[1:]):
            bits = self.p[:, lane + 1]
            color = GATES[lane].color if name in CHANNELS else INPUT
            plot.lane(lane, bits, color, given=True, words=[brief(bit, 2) if bit else "" for bit in bits.tolist()])
            plot.flip(name, lane, bits, self.channel_change(lane + 1))

    def draw_gradients(self, stage: Stage, at: Moment[Tick]) -> None:
        stage.layout("gradient", "carry", heights=(1.4, 1))
        clock, now = self.clock(at), max(at.k - 1, 0)
        own, rival, carry = self.gradient(at), self.rnn_gradient(at), carried(self.cell.f[: at.k])
        y = self.axis.holding(f"$∂a({now})/∂p₁(t)$", own, rival if at.k else np.ones(1))
        plot = Strip(stage, "gradient", _("These inputs count in the present output"), clock, y)
        draw_gradient(plot, rival, PLAIN, shape="square", name=_("plain neuron"))
        draw_gradient(plot, own, OUTPUT, name="LSTM")
        y = self.axis.holding(_("share"), carry, np.ones(1))
        plot = Strip(stage, "carry", _("This share of each earlier cell value is still there"), clock, y)
        draw_gradient(plot, carry, CELL)

    def draw_table(self, stage: Stage, at: Moment[Tick]) -> None:
        labels = self.channels.values()
        rows = [Row(label, self.p[:, j], INPUT, self.channel_change(j)) for j, label in enumerate(labels)]
        colors = (INPUT, *(gate.color for gate in GATES), CELL, OUTPUT)
        rows += [
            Row(f"${name}$", values, color) for name, values, color in zip(Lstm._fields, self.cell, colors, strict=True)
        ]
        rows.append(Row(_("plain"), self.rnn, PLAIN))
        time_table(stage, "table", _("The signals at each time"), self.clock(at), rows, places=3)

    def working(self, at: Moment[Tick]) -> list[str]:
        layers = "$𝐧 = 𝐈𝐖𝐩(t) + 𝐥𝐰 a(t−1) + 𝐛$"
        cell_rule = Featured("$c(t) = i·g + f·c(t−1)$")
        output_rule = "$a(t) = o·tansig(c(t))$"
        if not at.k:
            return [cell_rule, output_rule, _("The cell and the output start at 0.")]
        t = at.k - 1
        g, i, f, o, c, a = (values[t] for values in self.cell)
        n = self.iw @ self.p[t] + self.lw * delayed(self.cell.a)[t] + self.b
        terms = products((i, f), (g, delayed(self.cell.c)[t]))
        if at.asking:  # the gates are new at this step too
            terms = f"i·g + f·{par(delayed(self.cell.c)[t], 3)}"
        opening = "o" if at.asking else num(o, digits=3)
        return [
            step_heading(at),
            cell_rule,
            Featured(f"$c({t}) = {terms} = {answer(num(c))}$"),
            output_rule,
            f"$a({t}) = {opening}·tansig(c({t})) = {answer(num(a))}$",
            "# " + _("The net inputs of $g$, $i$, $f$ and $o$"),
            layers,
            f"$𝐧 = {tup(n, digits=3)}ᵀ$",
            _("$g$ is tansig of its net input, and each gate is logsig of its own."),
        ]
