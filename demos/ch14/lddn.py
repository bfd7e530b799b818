"""Equations of a dynamic network.

The connections of a network decide its input layers X and its output layers U. Its equations use these two sets.

Do: Step through the lines. Click just before an arrowhead to change its delays, or type your own connections.
Book: pp. 14-12, 14-17, 14-26, 14-37
Topics: LDDN, layered digital dynamic network, architecture, schematic, input layer, output layer, simulation order,
    BPTT equations, RTRL equations
Order: 6
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from nndgui.demo import (
    STEP,
    Adjust,
    CannotCompute,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Stage,
    Status,
    Steps,
    Text,
    Verdict,
    _,
    answer,
    derived,
    sup,
    tint,
)
from nndgui.engine.dynamics.architecture import Architecture
from nndgui.model.needs import blocked

from ..families.sheet import draw_sheet
from ._architecture_lines import Line, Sizes, first_output_lines, response_lines, set_lines
from ._connections import MOST_INPUTS, MOST_LAYERS, Connection, Connections, read_connections, written
from ._gradient_lines import bptt_lines, rtrl_lines
from ._schematic_view import draw_schematic

FIGURE_14_1 = "p>1; 1>1 (1); 3>1 (1); 1>2 (1); 3>2 (1); 2>3"
TOPICS = {"sets": _("Sets"), "response": _("Response"), "bptt": "BPTT", "rtrl": "RTRL", "output": _("First output")}
IDEAS = {
    "sets": _("Delay lines begin at the output layers $U$, and they end at the input layers $X$."),
    "response": _("At each time, the layers are computed in the simulation order."),
    "bptt": _("BPTT goes backward through the layers at each time, from the last time to the first."),
    "rtrl": _("RTRL finds the sensitivities, then the explicit derivatives, and then the total derivatives."),
    "output": _("Here all layers are tansig, all weights are equal and all biases are 0."),
}
NEXT_DELAYS: dict[tuple[int, ...], list[int]] = {(0,): [1], (1,): [1, 2], (1, 2): [0, 1]}
"""What a click makes of a connection's delays. Any others become the delay 0."""
SIZE_LIMITS = (1, 10_000)
NO_LINE = Line("", ())
GAP = ",    "


class DynamicEquations(Demo[Line]):
    connections = Text(
        FIGURE_14_1,
        _("connections"),
        check=read_connections,
        help=_("p>1 joins the input to layer 1. 3>1 (1-2) joins layer 3 to layer 1, with the delays 1 and 2."),
    )
    neurons = Numbers(
        [], _("neurons $S$ in each layer"), 1, 9, shape=[(0, MOST_LAYERS)], limits=SIZE_LIMITS, whole=True, group="More"
    )
    input_sizes = Numbers(
        [], _("size $R$ of each input"), 1, 9, shape=[(0, MOST_INPUTS)], limits=SIZE_LIMITS, whole=True, group="More"
    )
    target_layers = Numbers(
        [],
        _("layers with a target"),
        1,
        MOST_LAYERS,
        shape=[(0, MOST_LAYERS)],
        whole=True,
        group="More",
        help=_("If none is given, the last layer has the target."),
    )
    weight = Number(0.5, _("every weight"), -2, 2, limits=(-100, 100))
    p = Number(1, _("input $p(1)$"), -2, 2, limits=(-100, 100), help=_("Earlier inputs are 0."))
    a0 = Number(0.5, _("earlier outputs $a(0)$"), -1, 1, limits=(-100, 100))
    topic = Choice("sets", _("what to write down"), TOPICS, place="stage")

    first = ("connections",)
    opens_at = 2
    pace = 0.4
    needs = (Needs("weight p a0", "topic", "output"),)
    presets = {
        "Figure 14.1": {},
        "Figure 14.2": {"connections": "p>1 (0-2)", "topic": "bptt", STEP: 4},
        "Figure 14.4": {"connections": "p>1; 1>1 (1)", "topic": "rtrl", STEP: 4},
    }
    challenges = (
        Challenge(
            _("Make layer 2 an output layer."),
            lambda d, r: 2 in d.net.output_layers,
            {"connections": FIGURE_14_1 + " (1)"},
        ),
        Challenge(
            _("Make a network that has no simulation order."),
            lambda d, r: not d.net.order(),
            {"connections": "p>1; 1>2; 2>1"},
        ),
    )

    @derived
    def wires(self) -> Connections:
        return read_connections(self.connections)

    @derived
    def net(self) -> Architecture:
        di = {(wire.to, wire.source): delays for wire, delays in self.wires.items() if wire.from_input}
        dl = {(wire.to, wire.source): delays for wire, delays in self.wires.items() if not wire.from_input}
        return Architecture(di, dl, [int(m) for m in self.target_layers])

    @derived
    def sizes(self) -> Sizes:
        def named(letter: str, count: int, given: list[float]) -> dict[int, int | str]:
            return {k: int(given[k - 1]) if k <= len(given) else letter + sup(k) for k in range(1, count + 1)}

        inputs = max(source for _m, source in self.net.di)
        layers = len(self.net.layers)
        return Sizes(named("R", inputs, self.input_sizes.tolist()), named("S", layers, self.neurons.tolist()))

    def check(self) -> None:
        if (last := self.net.targets[-1]) not in self.net.layers:
            raise ValueError(_("target_layers: the network has no layer {m}").format(m=last))

    def adjust(self) -> dict[str, Adjust]:
        return {name: Adjust(visible=False) for name in blocked(self)}

    def lines(self) -> Iterator[Line]:
        match self.topic:
            case "sets":
                return set_lines(self.net, self.sizes)
            case "response":
                return response_lines(self.net)
            case "bptt":
                return bptt_lines(self.net)
            case "rtrl":
                return rtrl_lines(self.net)
        return first_output_lines(self.net, self.sizes, self.weight, self.p, self.a0)

    def steps(self) -> Steps[Line]:
        yield NO_LINE
        yield from self.lines()
        return Status.FINISHED

    @derived
    def result_names(self) -> list[str]:
        try:
            return [name for line in self.lines() for name in line.found]
        except CannotCompute:  # the run says why
            return []

    def found(self, at: Moment[Line]) -> dict[str, list[Any]]:
        """The results of the lines so far. Most have a row for each layer, which begins with its number."""
        found: dict[str, list[Any]] = {}
        for line in at.steps[: at.k + 1]:
            for name, rows in line.found.items():
                found[name] = [*found.get(name, ()), *rows]
        return found

    def results(self, at: Moment[Line]) -> dict[str, Any]:
        """A result is None until its first line."""
        return dict.fromkeys(self.result_names) | self.found(at)

    def verdict(self, at: Moment[Line]) -> Verdict:
        if self.found(at).get("order") == []:
            said = _("A loop has no delay, so an output depends on itself. There is no simulation order.")
            return Verdict(said, "bad")
        return Verdict(IDEAS[self.topic], hint="" if at.k else _("Step forward for the first line."))

    def next_delays(self, wire: Connection) -> Changes:
        delays = NEXT_DELAYS.get(tuple(self.wires[wire]), [0])
        return {"connections": written({**self.wires, wire: delays})}

    def draw(self, stage: Stage, at: Moment[Line]) -> None:
        beside_short_lines = 0.6 if stage.presenting else 0.67
        stage.show(
            Figure("schematic", _("Network"), self.draw_network),
            Figure("sheet", _("Calculation"), self.draw_lines, has_equation=True),
            share=beside_short_lines if self.topic == "sets" else 0.5,
            below=True,
        )

    def draw_network(self, stage: Stage, at: Moment[Line]) -> None:
        lit = NO_LINE if at.asking else at.step
        found = self.found(at)
        sets = {"X": found.get("input_layers", ()), "U": found.get("output_layers", ())}
        draw_schematic(stage, self.wires, self.sizes, self.net.targets, sets, lit, self.next_delays)

    def line_after(self, k: int) -> Line | None:
        with suppress(CannotCompute):
            return next(islice(self.lines(), k, None), None)
        return None

    def draw_lines(self, stage: Stage, at: Moment[Line]) -> None:
        """While Ask is on, the large line is the next one, without its results."""
        done = [GAP.join(line.written()) for line in at.steps[1 : at.k + 1]]
        if at.asking and (line := self.line_after(at.k)):
            draw_sheet(stage, done, line.reason, GAP.join(line.written(lambda result: tint("accent", "?"))))
        elif at.k:
            present = at.step.written(lambda result: tint("accent", result))
            draw_sheet(stage, done[:-1], at.step.reason, GAP.join(present))
        else:
            draw_sheet(stage, [], _("This is given."), tint("accent", written(self.wires).replace(">", " → ")))

    def working(self, at: Moment[Line]) -> list[str]:
        line = at.step
        if not at.k:
            return [Featured(IDEAS[self.topic])]
        rule = [f"${line.rule}$"] if line.rule else []
        first, *others = line.written(answer)
        return [line.reason, *rule, Featured(first), *others]
