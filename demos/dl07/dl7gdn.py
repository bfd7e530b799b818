"""Generalized layered digital dynamic network.

Delays give a network memory: at each time, a layer reads the present input and signals that were stored earlier.

Do: Step through time, or draw on the input plot. Click a block to change its weights, or a layer to edit it.
Book: sequel, p. 7-6
Topics: GLDDN, tapped delay line, recurrent network, NARX, simulation order, editor
Order: 2
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    STEP,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    answer,
    col,
    diverged,
    num,
    par,
    pgettext,
    stream,
    sup,
)
from nndgui.engine.dynamics.layered_delays import Simulation
from nndgui.engine.dynamics.waveforms import waveform
from nndgui.model.parameters import Data
from nndgui.picture.diagrams.delays import brief
from nndgui.picture.diagrams.modular import bold
from nndgui.picture.diagrams.sequences import Clock

from ._blueprint import (
    LONGEST_DELAY,
    MOST_INPUTS,
    MOST_NEURONS,
    connection,
    layer,
    read_connections,
    read_layers,
    read_list,
)
from ._examples import NARX, OSCILLATOR
from ._examples import RECURRENT_CONNECTIONS as CONNECTIONS
from ._examples import RECURRENT_LAYERS as LAYERS
from ._inspector import inspect, sliders
from ._modular import Modular
from ._signals_view import draw_signals

LIMIT, LONGEST = 1e12, 1000
MOST_SIGNALS = 2
"""So many plots stand above the diagram."""
LAST_HEIGHT = 1.6
"""Of the lowest plot, which has the time axis too, where the others have 1."""
CLEAR_DIFFERENCE = 0.1
"""Between two outputs, as a share of the largest output so far."""
SIGNALS = {
    "square": pgettext("signal", "square"),
    "sine": _("sine"),
    "step": pgettext("signal", "step"),
    "ramp": _("ramp"),
    "impulse": _("impulse"),
    "random": _("random"),
    "custom": _("custom"),
}
SEQUENCE = Numbers([[0]], "", -5, 5, shape=[(1, LONGEST), (1, MOST_NEURONS)])


class Time(NamedTuple):
    """The time just done. All steps share one simulation, in which a time never changes once it is computed."""

    t: int
    run: Simulation


def read_inputs(value: Any) -> list[Any]:
    inputs = read_list(value, 0, MOST_INPUTS, SEQUENCE.clean)
    if len({len(p) for p in inputs}) > 1:
        raise ValueError(_("all inputs need the same number of time points"))
    return inputs


class DynamicModular(Modular[Time]):
    signal = Choice("square", _("input"), SIGNALS)
    amplitude = Number(1, _("amplitude"), 0.1, 5)
    period = Number(10, _("period"), 2, 100, step=1, limits=(2, 1000))
    duration = Integer(30, _("time points $T$"), 1, 400, limits=(1, LONGEST))
    start = Integer(
        0,
        _("first time simulated"),
        0,
        9,
        limits=(0, LONGEST),
        help=_("Earlier inputs only fill the delay lines."),
        group="More",
    )
    seed = Seed()
    inputs = Data(
        [], _("custom inputs"), read_inputs, examples=[[[[1]]], [[[1e9], [0]], [[1, 2], [3, 4]]]], group="More"
    )
    layers = Data(
        LAYERS, _("layers"), read_layers, examples=[[layer("purelin", [1e9], net="product")] * 2], group="More"
    )
    connections = Data(
        CONNECTIONS,
        _("connections"),
        read_connections,
        examples=[[], [one | {"function": "sqdist", "delay": 9} for one in CONNECTIONS]],
        group="More",
    )
    view = Choice("editor", _("view"), {"editor": _("Network"), "signals": _("All signals")}, place="stage")

    longest_delay = LONGEST_DELAY
    takes_targets = False
    first = ("signal", "amplitude", "period")
    opens_at = 16
    needs = (
        Needs("inputs", "signal", "custom", implied=True),
        Needs("amplitude duration", "signal", unless=lambda demo: demo.signal != "custom"),
        Needs("period", "signal", "square", "sine"),
        Needs("seed", "signal", "random"),
    )
    presets = {
        "Two recurrent layers": {},
        "Oscillator (Fig. 11.5)": OSCILLATOR | {"duration": 80, STEP: END},
        "NARX (P12.2)": NARX | {STEP: 1},
    }
    challenges = (
        Challenge(
            _("Make the output of the last layer change its sign at every time."),
            lambda d, r: len(a := r["a"][-1][-12:]) == 12 and (a[1:] * a[:-1] < 0).all(),
            {"connections": [*CONNECTIONS[:5], connection("a2", "a2", -2.5, delay=1)]},
        ),
        Challenge(
            _("Connect the output of layer 2 back to layer 1."),
            lambda d, r: any(link[:2] == ("a2", "a1") for link in d.network.links) and d.signal != "custom",
            {"connections": [*CONNECTIONS, connection("a2", "a1", 1, delay=1)]},
        ),
    )

    @property
    def signals(self) -> list[Array]:
        if self.signal == "custom":
            return [np.array(p) for p in self.inputs]
        if self.signal == "random":
            return [self.amplitude * stream(self.seed, "signal").standard_normal((self.duration, 1))]
        shape = "late step" if self.signal == "step" else self.signal
        return [self.amplitude * waveform(shape, self.duration, self.period)[:, None]]

    def with_inputs(self, inputs: list[Array]) -> Changes:
        return {"inputs": inputs, "signal": "custom"}

    def check(self) -> None:
        if self.signal == "custom" and not self.inputs:
            raise ValueError(_("inputs: a custom signal needs at least one input"))
        super().check()

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A custom signal starts as the present one. Any other is a single number, and the connections adapt."""
        if changes.get("signal") == "custom":
            return {"inputs": self.signals, **changes}
        if "signal" in changes:
            return {"connections": self.blueprint._replace(inputs=[np.zeros(1)]).fitted().connections, **changes}
        return changes

    def adjust(self) -> dict[str, Adjust]:
        return {"seed": Adjust(visible=self.signal == "random")}

    def steps(self) -> Steps[Time]:
        run = Simulation(self.network, dict(zip(self.input_names, self.blueprint.inputs, strict=True)))
        yield Time(self.start - 1, run)
        for t in range(self.start, run.length):
            run.advance(t)
            yield Time(t, run)
            if diverged(np.concatenate([n[t] for n in run.n.values()]), LIMIT):
                return Status.DIVERGED
        return Status.FINISHED

    def results(self, at: Moment[Time]) -> dict[str, Any]:
        run, done = at.step.run, slice(self.start, at.step.t + 1)
        a = [run.signals[name][done] for name in run.n]
        return {"order": self.network.order, "n": [n[done] for n in run.n.values()], "a": a}

    def verdict(self, at: Moment[Time]) -> Verdict:
        t, links, order = at.step.t, self.network.links, self.network.order
        if at.status == Status.DIVERGED:
            said = _("The simulation stopped at $t = {t}$, because a value grew larger than {limit}.")
            return Verdict(said.format(t=t, limit=num(LIMIT)), "bad")
        if self.start >= at.step.run.length:
            said = _("There is nothing to simulate, because the input ends before $t = {t}$.")
            return Verdict(said.format(t=self.start), "warn")
        if not at.k:
            return Verdict(
                _("The delays hold their starting values. Step 1 calculates $t = {t}$.").format(t=self.start)
            )
        if (twin := self.twin(at)) is not None:
            said = _(
                "\\bold{{The network remembers.}} The input is the same at $t = {before}$ and $t = {t}$, "
                "but the outputs are {old} and {new}."
            )
            old, new = (num(at.step.run.signals[order[-1]][time, 0], 3) for time in (twin, t))
            return Verdict(said.format(before=twin, t=t, old=old, new=new))
        if any(link.source in order[order.index(link.to) :] for link in links):
            said = _("Stored outputs are fed back, so all earlier inputs have an effect at $t = {t}$.")
        elif any(link.delay for link in links):
            said = _("There is no feedback, so only a few earlier inputs have an effect at $t = {t}$.")
        else:
            said = _("There is no delay, so only the present input has an effect at $t = {t}$.")
        return Verdict(said.format(t=t))

    def twin(self, at: Moment[Time]) -> int | None:
        """The earlier time with the present input at which a single output differs most, if it clearly does."""
        t, run = at.step
        output = run.signals[self.network.order[-1]]
        if t <= self.start or output.shape[1] > 1:
            return None
        inputs = np.hstack([run.signals[name] for name in self.input_names])
        same = np.isclose(inputs[self.start : t], inputs[t]).all(axis=1)
        shares = np.abs(output[self.start : t, 0] - output[t, 0]) / (np.abs(output[: t + 1]).max() or 1.0)
        differences = np.where(same, shares, 0).round(2)
        latest = t - 1 - int(differences[::-1].argmax())
        return latest if differences.max() >= CLEAR_DIFFERENCE else None

    def draw(self, stage: Stage, at: Moment[Time]) -> None:
        diagram = Figure("diagram", _("Network"), self.draw_diagram, weight=1.9)
        signals = Figure("signals", _("Signals over time"), self.draw_signals, weight=1.9)
        inspector = Figure("inspector", _("Weights and editor"), self.draw_inspector)
        if self.view == "signals":
            stage.show(signals, more=[diagram, inspector])
        elif self.selected(at) is None:
            stage.show(signals, diagram, more=[inspector], share=0.62, below=True)
        else:
            stage.show(signals, diagram, inspector, share=0.5, below=True)

    def draw_diagram(self, stage: Stage, at: Moment[Time]) -> None:
        t, run = at.step
        now = min(max(t, self.start), run.length)
        title = _("At $t = {t}$, each block D holds a signal from an earlier time").format(t=now)
        canvas = self.editable_diagram(stage, at, title, run, now, {})
        for name, port in self.plan(stage).ports.items():
            if at.k and run.signals[name].shape[1] == 1:
                value = brief(run.signals[name][t, 0], 3)
                spot = port + np.array([-17, 22] if name in self.input_names else [-12, 14])
                canvas.text(spot, value, color=self.color_of(name), size=0.85, fit=32)

    def draw_signals(self, stage: Stage, at: Moment[Time]) -> None:
        """All signals if there is room, or else one input and one layer: the selected ones, or the first and last."""
        t, run = at.step
        names = [*self.input_names, *self.network.order]
        if self.view != "signals" and len(names) > MOST_SIGNALS:
            part = self.selected(at)
            chosen = self.network.links[part].to if isinstance(part, int) else part or ""
            names = [
                chosen if chosen in self.input_names else names[0],
                chosen if chosen in self.network.order else names[-1],
            ]
        rows = len(names) if len(names) < 7 else (len(names) + 1) // 2
        columns = [column for column in (names[:rows], names[rows:]) if column]
        lines = [" ".join(column[min(i, len(column) - 1)] for column in columns) for i in range(rows)]
        stage.layout(*lines, heights=[1.0] * (rows - 1) + [LAST_HEIGHT])
        clock = Clock(run.length, min(t + 1, run.length), skipped=self.start)
        twin = self.twin(at)
        for column in columns:
            draw_signals(stage, self, run, clock, at.last.t, column, twin, with_net_inputs=self.view == "signals")

    def draw_inspector(self, stage: Stage, at: Moment[Time]) -> None:
        part = self.selected(at)
        scalars = [k for k, link in enumerate(self.network.links) if link.w.size == 1]
        if part is None and scalars:
            sliders(stage, self, scalars)
        else:
            inspect(stage, self, self.network.order[0] if part is None else part)

    def working(self, at: Moment[Time]) -> list[str]:
        t, run = at.step
        lines: list[str] = [
            "# " + _("Add each signal $𝐱$ at each delay $d$"),
            "$𝐧(t) = 𝐛 + \\sum_{𝐱,d} 𝐖(d)𝐱(t − d)$",
        ]
        if not at.k:
            return [lines[0], Featured(lines[1]), "$𝐚(t) = f(𝐧(t))$"]
        for name in self.network.order:
            one, n = self.network.layers[name], f"𝐧{sup(int(name[1:]))}({t})"
            terms = [vector(one.b, par), *(self.term(run, k, t) for k in self.network.into[name])]
            total = (" + " if one.net == "sum" else " ∘ ").join(terms)
            line = Featured if name == self.network.order[0] else str
            lines.append(line(f"${n} = {total} = {answer(vector(run.n[name][t]))}$"))
            lines.append(line(f"${bold(name)}({t}) = {one.transfer}({n}) = {answer(vector(run.signals[name][t]))}$"))
        return lines

    def term(self, run: Simulation, k: int, t: int) -> str:
        """What connection k adds at time t. The present output of another layer stays a symbol."""
        link = self.network.links[k]
        is_new = link.source in self.network.layers and not link.delay
        if link.function == "dot" and link.w.size == 1:
            signal = f"{bold(link.source)}({t})" if is_new else par(run.read(link.source, t - link.delay)[0], 3)
            return f"{par(link.w.item(), 3)}·{signal}"
        delivered = vector(run.z(k, t), par)
        return answer(delivered) if is_new else delivered


def vector(values: Array, single: Callable[[float, int], str] = num) -> str:
    return col(values, 3) if len(values) > 1 else single(values[0], 3)
