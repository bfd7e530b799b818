"""Layered feedforward network.

Any loop-free network runs layer by layer as weight function, net input, transfer function; its gradient runs the same
way backward, adding up where paths meet.

Do: Step forward and back through the layers. Click a layer or block to edit it. Drag from a round handle to a layer to
connect them. Drag the input bars.
Book: sequel, pp. 7-4, 7-8
Topics: LFFN, modular notation, simulation order, weight function, skip connection, backpropagation, editor
Order: 1
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array
from nndgui.engine.dynamic import Simulation, Term, bptt
from nndgui.model.demo import Challenge, Steps, Verdict, derived
from nndgui.model.notation import col, mat, num
from nndgui.model.parameters import Data
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.modular import bold, matrix_name

from ._examples import CHAIN, DISTANCE_LAYER
from ._examples import FEEDFORWARD_CONNECTIONS as CONNECTIONS
from ._examples import FEEDFORWARD_LAYERS as LAYERS
from ._feedforward_view import BACKWARD, FORWARD, draw_inputs, draw_small_bars, draw_values
from ._inspector import inspect
from ._modular import Modular
from ._tables import MOST_INPUTS, VECTOR, connection, layer, read_connections, read_layers, read_list


class Visit(NamedTuple):
    """The layer that has just been done, if any, and in which direction."""

    layer: str
    backward: bool


class LayeredFeedforward(Modular[Visit]):
    inputs = Data(
        [[0.5, 0.8], [-0.3]],
        "inputs",
        lambda value: read_list(value, "input", 1, MOST_INPUTS, VECTOR.clean),
        examples=[[[0, 0], [0]], [[1e9, -1e9], [1e9], [1, 2, 3]]],
        group="More",
    )
    layers = Data(
        LAYERS,
        "layers",
        read_layers,
        examples=[
            [one | {"net": "product", "transfer": "softplus"} for one in LAYERS],
            [*LAYERS, layer("hardlim", [1])],
        ],
        group="More",
    )
    connections = Data(
        CONNECTIONS,
        "connections",
        read_connections,
        examples=[[], *([one | {"function": name} for one in CONNECTIONS] for name in ("dist", "cosine"))],
        group="More",
    )

    dynamic, pace = False, 0.8
    presets = {"Fig. 7.2": {}, "Chain (Fig. 7.1)": CHAIN, "Distance layer (P7.2)": DISTANCE_LAYER}
    challenges = (
        Challenge(
            "Follow the gradient by hand until F is below 0.05.",
            lambda d, r: r["f"] is not None and r["f"] < 0.05,
            {"layers": [*LAYERS[:2], layer("purelin", [1.5], target=[1]), LAYERS[3]]},
        ),
        Challenge(
            "Rewire the network so that layer 4 must be computed before layer 1.",
            lambda d, r: "a4" in r["order"] and r["order"].index("a4") < r["order"].index("a1"),
            {"connections": [*CONNECTIONS, connection("a4", "a1", [[1], [0]])]},
        ),
    )

    @property
    def signals(self) -> list[Array]:
        return [np.array(p) for p in self.inputs]

    def check(self) -> None:
        for source, to, _, delay, _ in self.tables.links:
            if delay:
                raise ValueError(f"connections: {source}→{to} has a delay; for those, use dl7gdn")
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

    def steps(self) -> Steps[Visit]:
        yield Visit("", False)
        yield from (Visit(name, False) for name in self.network.order)
        yield from (Visit(name, True) for name in reversed(self.network.order) if self.targets)
        return "finished"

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

    def linked(self, name: str) -> tuple[list[str], list[str]]:
        """The signals that feed a layer, and the layers that it feeds."""
        links = self.network.links
        return sorted({k.source for k in links if k.to == name}), sorted({k.to for k in links if k.source == name})

    def verdict(self, at: Moment[Visit]) -> Verdict:
        (name, backward), f = at.step, self.run.error(self.targets)[0]
        if not name:
            return Verdict("Nothing has been computed. Step forward: each layer waits for all its sources.")
        if at.status != "running":
            if not self.targets:
                return Verdict("Every layer has run. Give one a target to send a gradient back.")
            if not np.isfinite(self.back.gradient).all():
                return Verdict("The numbers have grown too large to compute with.", "bad")
            return Verdict(f"$F = {num(f)}$. One pass forward and one back have given the whole gradient.", "good")
        sources, fed = (" and ".join(f"${bold(one)}$" for one in group) for group in self.linked(name))
        if not backward:
            return Verdict(f"Forward: layer {name[1:]} is computed from {sources or 'its bias alone'}.")
        parts = ["its own error" * (name in self.targets), fed and f"what comes back from {fed}"]
        return Verdict(f"Backward: layer {name[1:]} collects {' plus '.join(filter(None, parts)) or 'nothing'}.")

    def focus(self, at: Moment[Visit]) -> tuple[str | int, str]:
        """What is being edited, and the layer whose numbers are shown."""
        active, part = at.step.layer or self.network.order[0], self.selected(at)
        if isinstance(part, int):
            return part, self.network.links[part].to
        return part or active, part if part in self.network.layers else active

    def draw(self, stage: Stage, at: Moment[Visit]) -> None:
        widths, beside = ((0.52, 1.75, 0.85), "inspector") if stage.is_wide() else ((0.58, 1.2, 1.1), "")
        plan = self.arrange(stage, "inputs values inspector", widths=widths, beside=beside)
        (part, name), found = self.focus(at), self.results(at)
        lit = {at.step.layer: BACKWARD if at.step.backward else FORWARD} if at.k else {}
        draw_small_bars(self.draw_diagram(stage, at, plan, self.run, 0, lit), plan, self.run, found)
        draw_inputs(stage, self.signals)
        draw_values(stage, self.run, found, name, part if isinstance(part, int) else None)
        inspect(stage, self, part)

    def working(self, at: Moment[Visit]) -> list[str]:
        (part, name), found = self.focus(at), self.results(at)
        m, one, (sources, fed) = int(name[1:]), self.network.layers[name], self.linked(name)

        def listed(signals: list[str]) -> str:
            return ", ".join(signal[1:] for signal in signals) or "none"

        inputs, layers = ([signal for signal in sources if signal[0] == kind] for kind in "pa")
        lines = [f"# Layer {m}", f"Reads inputs: {listed(inputs)}", f"Reads layers: {listed(layers)}"]
        lines += [f"Feeds layers: {listed(fed)}"]
        n, a, s, slope = (found[key][m - 1] for key in ("n", "a", "s", "gradient_b"))
        if n is not None:
            terms = [col(one.b, 3), *(col(self.run.z(k, 0), 3) for k in self.network.into[name])]
            sign = " + " if one.net == "sum" else " ∘ "
            lines += [
                f"$𝐧^{{{m}}} = {sign.join(terms)} = {col(n)}$",
                f"${bold(name)} = {one.transfer}(𝐧^{{{m}}}) = {col(a)}$",
            ]
        if s is not None:
            lines += [
                f"$𝐬^{{{m}}} = \\frac{{∂F}}{{∂𝐧^{{{m}}}}} = {col(s)}$",
                f"$\\frac{{∂F}}{{∂𝐛^{{{m}}}}} = {col(slope)}$",
            ]
            if isinstance(part, int):
                matrix = matrix_name(*self.network.links[part][:2])
                lines += [f"$\\frac{{∂F}}{{∂{matrix}}} = {mat(found['gradient_w'][part])}$"]
        return lines
