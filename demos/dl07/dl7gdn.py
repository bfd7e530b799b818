"""Generalized layered digital dynamic network.

Delays give a network memory and make feedback computable: it runs forward in time and, within each time, in simulation
order.

Do: Slide the weights, or draw on the input plot. Click a layer or block to edit it, and empty space for the sliders.
Drag from a round handle to a layer to connect them.
Book: sequel, p. 7-6
Topics: GLDDN, tapped delay line, recurrent network, NARX, simulation order, editor
Order: 2
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, diverged, stream
from nndgui.engine.dynamic import Simulation
from nndgui.engine.waveforms import waveform
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict
from nndgui.model.notation import col, count, num, par
from nndgui.model.parameters import Choice, Data, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.modular import bold
from nndgui.picture.sequences import Clock

from ._examples import NARX, OSCILLATOR
from ._examples import RECURRENT_CONNECTIONS as CONNECTIONS
from ._examples import RECURRENT_LAYERS as LAYERS
from ._inspector import inspect, sliders
from ._modular import Modular
from ._signals_view import draw_signals
from ._tables import MOST_INPUTS, MOST_NEURONS, connection, layer, read_connections, read_layers, read_list

LIMIT, LONGEST = 1e12, 1000
SEQUENCE = Numbers([[0]], "", -5, 5, shape=[(1, LONGEST), (1, MOST_NEURONS)])


class Time(NamedTuple):
    """The time just done. All steps share one simulation, in which a time never changes once it is computed."""

    t: int
    run: Simulation


def read_inputs(value: Any) -> list[Any]:
    inputs = read_list(value, "input", 0, MOST_INPUTS, SEQUENCE.clean)
    if len({len(p) for p in inputs}) > 1:
        raise ValueError("all inputs need the same number of time points")
    return inputs


class DynamicModular(Modular[Time]):
    signal = Choice("square", "input", ("square", "sine", "step", "ramp", "impulse", "random", "custom"))
    amplitude = Number(1, "amplitude", 0.1, 5)
    period = Number(10, "period", 2, 100, step=1, limits=(2, 1000))
    duration = Integer(80, "time points T", 1, 400, limits=(1, LONGEST))
    start = Integer(
        0, "first time simulated", 0, 9, limits=(0, LONGEST), help="Earlier inputs only fill the delay lines."
    )
    seed = Seed()
    inputs = Data([], "custom inputs", read_inputs, examples=[[[[1]]], [[[1e9], [0]], [[1, 2], [3, 4]]]], group="More")
    layers = Data(LAYERS, "layers", read_layers, examples=[[layer("purelin", [1e9], net="product")] * 2], group="More")
    connections = Data(
        CONNECTIONS,
        "connections",
        read_connections,
        examples=[[], [one | {"function": "sqdist", "delay": 9} for one in CONNECTIONS]],
        group="More",
    )
    view = Choice("editor", "show", {"editor": "Editor", "signals": "All signals"}, place="stage")

    dynamic = True
    presets = {"Two recurrent layers": {}, "Oscillator (Fig. 11.5)": OSCILLATOR, "NARX (P12.2)": NARX}
    challenges = (
        Challenge(
            "Make the last layer change sign at every time step.",
            lambda d, r: len(a := r["a"][-1][-12:]) == 12 and (a[1:] * a[:-1] < 0).all(),
            {"connections": [*CONNECTIONS[:5], connection("a2", "a2", -2.5, delay=1)]},
        ),
        Challenge(
            "Feed layer 2 back into layer 1.",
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
            raise ValueError("inputs: a custom signal needs at least one input")
        super().check()

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A custom signal starts as the present one. Any other is a single number, and the connections adapt."""
        if changes.get("signal") == "custom":
            return {"inputs": self.signals, **changes}
        if "signal" in changes:
            return {"connections": self.tables._replace(inputs=[np.zeros(1)]).fitted().connections, **changes}
        return changes

    def adjust(self) -> dict[str, Adjust]:
        shaped, periodic = Adjust(enabled=self.signal != "custom"), Adjust(enabled=self.signal in ("square", "sine"))
        return {
            "amplitude": shaped,
            "duration": shaped,
            "period": periodic,
            "seed": Adjust(visible=self.signal == "random"),
        }

    def steps(self) -> Steps[Time]:
        run = Simulation(self.network, dict(zip(self.input_names, self.tables.inputs, strict=True)))
        yield Time(self.start - 1, run)
        for t in range(self.start, run.length):
            run.advance(t)
            yield Time(t, run)
            if diverged(np.concatenate([n[t] for n in run.n.values()]), LIMIT):
                return "diverged"
        return "finished"

    def results(self, at: Moment[Time]) -> dict[str, Any]:
        run, done = at.step.run, slice(self.start, at.step.t + 1)
        a = [run.signals[name][done] for name in run.n]
        return {"order": self.network.order, "n": [n[done] for n in run.n.values()], "a": a}

    def verdict(self, at: Moment[Time]) -> Verdict:
        t, links, order = at.step.t, self.network.links, self.network.order
        if at.status == "diverged":
            return Verdict(f"Stopped at $t = {t}$: a value has grown past {num(LIMIT)}.", "bad")
        if self.start >= at.step.run.length:
            return Verdict(f"Nothing to simulate: the input ends before $t = {self.start}$.", "warn")
        if not at.k:
            return Verdict(f"The delay lines are ready for $t = {self.start}$. Step forward.")
        if any(link.source in order[order.index(link.to) :] for link in links):
            return Verdict("Every loop passes through a delay, so each layer finds its sources already computed.")
        if longest := max((link.delay for link in links), default=0):
            return Verdict(f"No feedback, so the memory is finite. The longest delay is {count(longest, 'step')}.")
        return Verdict("Without delays there is no memory: each time is computed from its own input alone.")

    def draw(self, stage: Stage, at: Moment[Time]) -> None:
        (t, run), part, names = at.step, self.selected(at), [*self.input_names, *self.network.order]
        clock = Clock(run.length, min(t + 1, run.length), skipped=self.start)
        if self.view == "signals":
            half = len(names) if len(names) < 7 else (len(names) + 1) // 2
            columns = [column for column in (names[:half], names[half:]) if column]
            stage.layout(*(" ".join(column[min(i, len(column) - 1)] for column in columns) for i in range(half)))
            for column in columns:
                draw_signals(stage, self, run, clock, at.last.t, column)
            return
        focus = self.network.links[part].to if isinstance(part, int) else part
        wanted = list(dict.fromkeys(filter(None, [focus, "p1", *names[::-1]])))
        names = [name for name in names if name in wanted[: max(int(stage.room("diagram")[1] / 110), 3)]]
        rows = (f"{name} inspector" for name in names)
        plan = self.arrange(stage, *rows, widths=(1.6, 1), heights=(1.3, *[1] * (len(names) - 2), 1.25))
        self.draw_diagram(stage, at, plan, run, min(max(t, self.start), run.length), {})
        draw_signals(stage, self, run, clock, at.last.t, names)
        scalars = [k for k, link in enumerate(self.network.links) if link.w.size == 1]
        if part is None and scalars:
            sliders(stage, self, scalars)
        else:
            inspect(stage, self, self.network.order[0] if part is None else part)

    def working(self, at: Moment[Time]) -> list[str]:
        (t, run), lines = at.step, []
        if not at.k:
            return ["$𝐧(t) = 𝐛 + Σ 𝐖(d)𝐱(t−d)$ over each source $𝐱$ and delay $d$", "$𝐚(t) = f(𝐧(t))$"]
        for name in self.network.order:
            one, n = self.network.layers[name], f"𝐧^{{{name[1:]}}}"
            terms = (vector(z, par) for z in [one.b, *(run.z(k, t) for k in self.network.into[name])])
            lines += [f"${n}({t}) = {(' + ' if one.net == 'sum' else ' ∘ ').join(terms)} = {vector(run.n[name][t])}$"]
            lines += [f"${bold(name)}({t}) = {one.transfer}({n}) = {vector(run.signals[name][t])}$"]
        return lines


def vector(values: Array, single: Callable[[float, int], str] = num) -> str:
    return col(values, 3) if len(values) > 1 else single(values[0], 3)
