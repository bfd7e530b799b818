"""Layered feedforward network.

A network without loops runs layer by layer. The gradient goes back the same way, and is added where paths meet.

Do: Step through the layers. Click a layer or a block to edit it. Drag from a round handle to a layer to connect them.
Book: sequel, pp. 7-4, 7-8
Topics: LFFN, modular notation, simulation order, weight function, skip connection, backpropagation, editor
Order: 1
"""

from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    Array,
    Challenge,
    Featured,
    Figure,
    Moment,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    answer,
    col,
    derived,
    frac,
    mat,
    ngettext,
    num,
    sentences,
    sup,
)
from nndgui.engine.dynamics.layered_delays import Simulation, Term, bptt
from nndgui.model.parameters import Data
from nndgui.picture.diagrams.modular import Plan, bold, grouped, matrix_name
from nndgui.picture.sketch import travelled

from ._blueprint import MOST_INPUTS, VECTOR, connection, layer, read_connections, read_layers, read_list
from ._examples import CHAIN, DISTANCE_LAYER
from ._examples import FEEDFORWARD_CONNECTIONS as CONNECTIONS
from ._examples import FEEDFORWARD_LAYERS as LAYERS
from ._feedforward_view import (
    BACKWARD,
    FORWARD,
    PATHS,
    Vector,
    digits_that_add_up,
    draw_flow,
    draw_inputs,
    draw_meeting,
    draw_sum,
    joining,
    widened,
)
from ._inspector import inspect
from ._modular import Modular


class Visit(NamedTuple):
    """The layer that has just been done, if any, and in which direction."""

    layer: str
    backward: bool


class LayeredFeedforward(Modular[Visit]):
    inputs = Data(
        [[0.5, 0.8], [-0.3]],
        _("inputs"),
        lambda value: read_list(value, 1, MOST_INPUTS, VECTOR.clean),
        examples=[[[0, 0], [0]], [[1e9, -1e9], [1e9], [1, 2, 3]]],
    )
    layers = Data(
        LAYERS,
        _("layers"),
        read_layers,
        examples=[
            [one | {"net": "product", "transfer": "softplus"} for one in LAYERS],
            [*LAYERS, layer("hardlim", [1])],
        ],
        group="More",
    )
    connections = Data(
        CONNECTIONS,
        _("connections"),
        read_connections,
        examples=[[], *([one | {"function": name} for one in CONNECTIONS] for name in ("dist", "cosine"))],
        group="More",
    )

    longest_delay = 0
    takes_targets = True
    first = ("inputs",)
    pace = 0.8
    presets = {"Fig. 7.2": {}, "Chain (Fig. 7.1)": CHAIN, "Distance layer (P7.2)": DISTANCE_LAYER}
    challenges = (
        Challenge(
            _("Change a bias against its gradient until F is below 0.05."),
            lambda d, r: r["f"] is not None and r["f"] < 0.05,
            {"layers": [*LAYERS[:2], layer("purelin", [1.5], target=[1]), LAYERS[3]]},
        ),
        Challenge(
            _("Add a connection so that layer 4 must be calculated before layer 1."),
            lambda d, r: "a4" in r["order"] and r["order"].index("a4") < r["order"].index("a1"),
            {"connections": [*CONNECTIONS, connection("a4", "a1", [[1], [0]])]},
        ),
    )

    @property
    def signals(self) -> list[Array]:
        return [np.array(p) for p in self.inputs]

    def check(self) -> None:
        for link in self.blueprint.links:
            if link.delay:
                message = _("connections: {link} has a delay; for delays, use dl7gdn")
                raise ValueError(message.format(link=f"{link.source}→{link.to}"))
        super().check()

    @derived
    def targets(self) -> dict[str, Array]:
        return {f"a{m}": np.array([one["target"]]) for m, one in enumerate(self.layers, 1) if "target" in one}

    @derived
    def run(self) -> Simulation:
        return Simulation(
            self.network, {name: p[None] for name, p in zip(self.input_names, self.signals, strict=True)}
        ).run()

    @derived
    def back(self) -> Term:
        return next(bptt(self.run, self.targets))

    @property
    def visits(self) -> list[Visit]:
        order = self.network.order
        back = reversed(order) if self.targets else ()
        return [Visit("", False), *(Visit(name, False) for name in order), *(Visit(name, True) for name in back)]

    def steps(self) -> Steps[Visit]:
        yield from self.visits
        return Status.FINISHED

    def results(self, at: Moment[Visit]) -> dict[str, Any]:
        network, run, back = self.network, self.run, self.back
        order, names = network.order, list(network.layers)
        forward, backward = order[: at.k], order[::-1][: max(at.k - len(order), 0)]
        return {
            "order": order,
            "n": [run.n[name][0] if name in forward else None for name in names],
            "a": [run.signals[name][0] if name in forward else None for name in names],
            "s": [back.carried[name] if name in backward else None for name in names],
            "gradient_b": [network.part(back.gradient, name) if name in backward else None for name in names],
            "gradient_w": [
                network.part(back.gradient, k) if link.to in backward else None for k, link in enumerate(network.links)
            ],
            "f": run.error(self.targets)[0] if self.targets and self.targets.keys() <= set(forward) else None,
        }

    def returning(self, name: str) -> list[Vector]:
        """The parts of ∂F/∂a of a layer: that of its own error, and one from each layer that it feeds."""
        parts = []
        if name in self.targets:
            parts.append(Vector(_("from its error"), -2 * (self.targets[name] - self.run.signals[name])[0]))
        for later, color in self.fed_by(name).items():
            _explicit, sources = self.run.explicit(later, 0)
            total = sum(self.back.carried[later] @ dn_da for source, _time, dn_da in sources if source == name)
            parts.append(Vector(_("from layer {number}").format(number=later[1:]), np.asarray(total), color))
        return parts

    def arriving(self, name: str) -> list[Vector]:
        """The parts of the net input of a layer: what each connection delivers, and the bias."""
        links = self.network.links
        parts = [
            Vector(_("from ${signal}$").format(signal=bold(links[k].source)), self.run.z(k, 0))
            for k in self.network.into[name]
        ]
        return [*parts, Vector(_("bias"), self.network.layers[name].b)]

    def fed_by(self, name: str) -> dict[str, str]:
        """The layers that read this one, each with the color of its way back."""
        readers = [later for later in self.network.layers if (name, later) in grouped(self.network)]
        return dict(zip(readers, cycle(PATHS)))

    def verdict(self, at: Moment[Visit]) -> Verdict:
        name, backward = at.step
        if not name:
            return Verdict(_("Nothing is calculated yet. Each layer must wait for all the signals that it reads."))
        if not backward:
            sources = [f"${bold(source)}$" for source, to in grouped(self.network) if to == name]
            if sources:
                said = _("\\bold{{Forward:}} layer {number} is calculated from {sources}.")
            else:
                said = _("\\bold{{Forward:}} layer {number} is calculated from its bias alone.")
            said = said.format(number=name[1:], sources=", ".join(sources))
            if at.status != Status.RUNNING:
                return Verdict(sentences(said, _("No layer has a target, so there is no gradient.")))
            return Verdict(said)
        if not np.isfinite(self.back.carried[name]).all():
            return Verdict(_("The numbers have grown too large to calculate with."), "bad")
        paths = len(self.returning(name))
        said = ngettext(
            "\\bold{{Backward:}} the gradient reaches layer {number} along {paths} path.",
            "\\bold{{Backward:}} the gradient reaches layer {number} along {paths} paths, and their parts are added.",
            paths,
        )
        if not paths:
            said = _("\\bold{{Backward:}} no gradient reaches layer {number}.")
        return Verdict(said.format(number=name[1:], paths=paths))

    def color_of(self, signal: str) -> str:
        """Colours tell the two directions apart, so the wires have none."""
        return "ink"

    def plan(self, stage: Stage) -> Plan:
        return widened(super().plan(stage), [name for name in self.network.layers if len(self.fed_by(name)) > 1])

    def draw(self, stage: Stage, at: Moment[Visit]) -> None:
        diagram = Figure("diagram", _("Network"), self.draw_diagram)
        values = Figure("values", _("Inside the layer"), self.draw_values, weight=1.6)
        inspector = Figure("inspector", _("Editor"), self.draw_inspector)
        inputs = Figure("inputs", _("Inputs"), lambda stage, _at: draw_inputs(stage, self.signals))
        if self.selected(at) is None:
            stage.show(diagram, values, more=[inspector, inputs], share=0.56, below=True)
        else:
            stage.show(diagram, values, inspector, more=[inputs], share=0.56, below=True)

    def draw_diagram(self, stage: Stage, at: Moment[Visit]) -> None:
        name, backward = at.step
        title = _("The layers run in the order {order}").format(order=self.order_line)
        lit = {name: FORWARD} if name else {}
        if backward:
            title = _("The gradient comes back to layer {number}").format(number=name[1:])
            lit = {name: BACKWARD} | self.fed_by(name)
        canvas = self.editable_diagram(stage, at, title, self.run, 0, lit)
        plan = self.plan(stage)
        longest_first = sorted(plan.wires.items(), key=lambda item: -travelled(item[1])[-1])
        meeting = backward and len(self.fed_by(name)) > 1
        for (source, to), wire in longest_first:
            if backward and source == name:
                draw_flow(canvas, joining(wire) if meeting else np.flipud(wire), lit[to])
            elif not backward and to == name:
                draw_flow(canvas, wire, FORWARD)
        if meeting:
            draw_meeting(canvas, plan.ports[name])
        for layer_name in self.network.layers:
            caption = _("layer {number}").format(number=layer_name[1:])
            corner = plan.frames[layer_name][1] - (6, 4)
            canvas.text(corner, caption, color=lit.get(layer_name, "muted"), size=1.15, side="below left", bold=True)
        if at.asking and at.k + 1 < len(self.visits):
            low, high = plan.frames[self.visits[at.k + 1].layer]
            canvas.box(low, high, outline="gold", width=2, radius=8)
            canvas.key(_("next layer"), "gold", style="")
        canvas.prompt(plan.frames[self.network.order[-1]][0] + (60, 0), _("Click a layer to edit it"), side="below")

    def draw_values(self, stage: Stage, at: Moment[Visit]) -> None:
        name, backward = at.step
        if not name:
            inputs = [Vector(f"${bold(one)}$", p) for one, p in zip(self.input_names, self.signals, strict=True)]
            draw_sum(stage, _("Only the inputs are known"), [], "", inputs, FORWARD)
            return
        m = sup(int(name[1:]))
        if backward:
            parts = self.returning(name)
            s = self.back.carried[name]
            total = sum((part.values for part in parts), np.zeros(len(s)))
            if len(parts) > 1:
                title = _("Layer {number} adds the gradients that come back").format(number=name[1:])
                added = Vector(_("sum ${gradient}$").format(gradient=f"∂F/∂𝐚{m}"), total)
                digits = digits_that_add_up([part.values for part in parts])
                draw_sum(stage, title, parts, "+", [added], BACKWARD, digits)
                return
            results = [Vector(f"$∂F/∂𝐚{m}$", total), Vector(_("sensitivity ${s}$").format(s=f"𝐬{m}"), s)]
            title = _("Layer {number} multiplies the gradient that comes back by its slope")
            draw_sum(stage, title.format(number=name[1:]), parts, "+", results, BACKWARD)
            return
        results = [
            Vector(_("net input ${n}$").format(n=f"𝐧{m}"), self.run.n[name][0]),
            Vector(_("output ${a}$").format(a=f"𝐚{m}"), self.run.signals[name][0]),
        ]
        title = _("Layer {number} combines what arrives, and applies {transfer}")
        one = self.network.layers[name]
        title = title.format(number=name[1:], transfer=one.transfer)
        draw_sum(stage, title, self.arriving(name), "+" if one.net == "sum" else "×", results, FORWARD)

    def draw_inspector(self, stage: Stage, at: Moment[Visit]) -> None:
        part = self.selected(at)
        inspect(stage, self, (at.step.layer or self.network.order[0]) if part is None else part)

    def working(self, at: Moment[Visit]) -> list[str]:
        name, backward = at.step
        if not name:
            return [
                "# " + _("Each layer $m$ combines its bias and the weighted signals $𝐳$"),
                Featured("$𝐧^m = \\sum_l 𝐳^{m,l} + 𝐛^m$"),
                Featured("$𝐚^m = f^m(𝐧^m)$"),
            ]
        return self.backward_lines(name) if backward else self.forward_lines(name)

    def forward_lines(self, name: str) -> list[str]:
        one, m = self.network.layers[name], sup(int(name[1:]))
        sign = " + " if one.net == "sum" else " ∘ "
        links = [self.network.links[k] for k in self.network.into[name]]
        symbols = [
            f"{matrix_name(link.source, name)}{bold(link.source)}"
            if link.function == "dot"
            else f"{link.function}({matrix_name(link.source, name)}, {bold(link.source)})"
            for link in links
        ]
        numbers = sign.join(col(part.values, 3) for part in self.arriving(name))
        return [
            "# " + _("Forward through layer {number}").format(number=name[1:]),
            Featured(f"$𝐧{m} = {sign.join([*symbols, '𝐛' + m])}$"),
            f"$= {numbers} = {answer(col(self.run.n[name][0], 3))}$",
            Featured(f"$𝐚{m} = {one.transfer}(𝐧{m}) = {answer(col(self.run.signals[name][0], 3))}$"),
        ]

    def backward_lines(self, name: str) -> list[str]:
        m, s = sup(int(name[1:])), self.back.carried[name]
        parts = [part.values for part in self.returning(name)] or [np.zeros(len(s))]
        digits = digits_that_add_up(parts)
        total = col(np.sum(parts, axis=0), digits)
        addition = " + ".join(col(part, digits) for part in parts) + " = " if len(parts) > 1 else ""
        slope = frac("∂F", f"∂𝐚{m}")
        lines: list[str] = [
            "# " + _("Backward through layer {number}").format(number=name[1:]),
            Featured(f"${slope} = {addition}{answer(total)}$"),
            Featured(f"$𝐬{m} = f′(𝐧{m}) ∘ {slope} = {answer(col(s, digits))}$"),
            "# " + _("The gradients of its weights and its bias"),
        ]
        for k in self.network.into[name]:
            matrix = frac("∂F", "∂" + matrix_name(self.network.links[k].source, name))
            lines.append(f"${matrix} = {answer(mat(self.network.part(self.back.gradient, k), 3, 4))}$")
        bias = answer(col(self.network.part(self.back.gradient, name), digits))
        error = _("The squared error is $F = {f}$.").format(f=num(self.run.error(self.targets)[0]))
        return [*lines, f"${frac('∂F', f'∂𝐛{m}')} = {bias}$", error]
