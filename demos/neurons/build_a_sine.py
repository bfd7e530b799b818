"""A network built by hand.

Each hidden neuron supplies one piece of a curve, so enough of them draw anything.

Do: Play to add the neurons one by one. In the lower plot, drag a round handle to move a neuron, and its diamond for
height and steepness.
Topics: universal approximation, function approximation, staircase, ReLU, hidden layer
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, replaced
from nndgui.engine.construction import Pieces, polyline, staircase
from nndgui.engine.transfer import TRANSFERS
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, num, sub, terms
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, series, span
from nndgui.picture.network import Stack, network_diagram
from nndgui.picture.sketch import pairs

MOST = 100
SIZES = np.array([1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 28, 40])
MANUAL = ("w1", "b1", "w2", "b2", "transfer")


class BuildASine(Demo[int]):
    """A step is the number of neurons so far."""

    construction = Choice(
        "steps", "built from", {"steps": "Steps", "ramps": "Ramps", "manual": "By hand"}, place="stage"
    )
    hidden = Integer(8, "neurons S", 1, 40, limits=(1, MOST))
    sharpness = Number(10, "sharpness", 1, 50, limits=(0.01, 1000), help="Larger makes each step steeper.")
    cycles = Number(1, "cycles", 0.25, 3, limits=(0.01, 100))
    solve_output = Switch(False, "solve the output layer", help="Replace w² and b² by their least-squares values.")
    w1 = Numbers([2], "weights w¹", -15, 15, shape=[(0, MOST)], beside=["b1", "w2"])
    b1 = Numbers([-6.28], "biases b¹", -50, 50, shape=[(0, MOST)], place="none")
    w2 = Numbers([-2], "heights w²", -2, 2, shape=[(0, MOST)], place="none")
    b2 = Number(1, "offset b²", -2, 2)
    transfer = Choice("logsig", "transfer function f", ["logsig", "tansig", "poslin"])

    pace = 2.0
    presets = {
        "Staircase": {},
        "Polyline": {"construction": "ramps"},
        "Smooth": {"sharpness": 2, "solve_output": True},
        "Quarter wave": {"cycles": 0.25, "hidden": 3},
    }
    challenges = (
        Challenge(
            "With ramps, bring the largest error over a whole cycle below 0.02.",
            lambda d, r: d.construction == "ramps" and d.cycles >= 1 and r["max_error"] < 0.02,
            {"construction": "ramps", "hidden": 16},
        ),
        Challenge(
            "Get a whole cycle to within 0.1 with only four neurons.",
            lambda d, r: len(r["w1"]) <= 4 and d.cycles >= 1 and r["max_error"] < 0.1,
            {"hidden": 4, "sharpness": 2, "solve_output": True},
        ),
    )

    def check(self) -> None:
        for name in ("b1", "w2"):
            if (have := len(self.values[name])) != len(self.w1):
                raise ValueError(f"{name}: needs {count(len(self.w1), 'number')}, as w1 has, not {have}")

    def adjust(self) -> dict[str, Adjust]:
        manual = self.construction == "manual"
        built = {"hidden": Adjust(enabled=not manual), "sharpness": Adjust(enabled=self.construction == "steps")}
        return built | {name: Adjust(visible=manual) for name in MANUAL}

    @derived
    def inputs(self) -> Array:
        return np.linspace(0, 2 * np.pi * self.cycles, 201)

    def built(self, construction: str, size: int) -> Pieces:
        if construction == "manual":
            net = Pieces(self.w1, self.b1, self.w2, self.b2, self.transfer)
        else:
            knots = np.linspace(0, self.inputs[-1], size + 1)
            values = np.sin(knots)
            net = polyline(knots, values) if construction == "ramps" else staircase(knots, values, self.sharpness)
        return net.solved(self.inputs, np.sin(self.inputs)) if self.solve_output else net

    @derived
    def net(self) -> Pieces:
        return self.built(self.construction, self.hidden)

    def errors(self, net: Pieces) -> Array:
        return np.abs(np.sin(self.inputs) - net.output(self.inputs))

    @derived
    def errors_of_steps(self) -> list[float]:
        return [self.errors(self.built("steps", size)).max() for size in SIZES]

    @derived
    def errors_of_ramps(self) -> list[float]:
        return [self.errors(self.built("ramps", size)).max() for size in SIZES]

    def steps(self) -> Steps[int]:
        yield from range(len(self.net.w1) + 1)
        return "finished"

    def results(self, at: Moment[int]) -> dict[str, Any]:
        net = self.net.only(slice(at.k))
        e = self.errors(net)
        return dict(zip(MANUAL[:4], net, strict=False)) | {"max_error": e.max(), "rmse": np.sqrt(np.mean(e**2))}

    def by_hand(self, net: Pieces, **more: Any) -> Changes:
        return net._asdict() | {"construction": "manual"} | more

    @action("Add neuron", enabled=lambda demo: len(demo.net.w1) < MOST)
    def add_neuron(self, at: Moment[int]) -> Changes:
        """Add a small piece where the error is largest."""
        net = self.net
        place, w1 = self.inputs[self.errors(net).argmax()], 1.0 if net.transfer == "poslin" else 5.0
        grown = np.column_stack([net[:3], (w1, round(-w1 * place, 2), 0.2)])
        return self.by_hand(net._replace(w1=grown[0], b1=grown[1], w2=grown[2]))

    @action("Remove neuron", enabled=lambda demo: len(demo.net.w1))
    def remove_neuron(self, at: Moment[int]) -> Changes:
        """Remove the last piece. A right click on a round handle removes that one."""
        return self.by_hand(self.net.only(slice(-1)))

    def verdict(self, at: Moment[int]) -> Verdict:
        worst = self.errors(self.net.only(slice(at.k))).max()
        if not at.k:
            return Verdict(f"With no neuron, the output is just $b²$ = {num(self.net.b2, 3)}.")
        said, size = f"the largest error is \\bold{{{num(worst, 3)}}}", len(self.net.w1)
        if at.k < size:
            return Verdict(f"With {at.k} of the {size} neurons, {said}.")
        said = f"With {count(size, 'neuron')}, {said}. The gray ends do not count."
        return Verdict(said, "good" if worst < 0.05 else "plain")

    def draw(self, stage: Stage, at: Moment[int]) -> None:
        stage.layout("sum network", "pieces sizes", widths=(2.1, 1))
        net, end = self.net.only(slice(at.k)), self.inputs[-1]
        across, colors = ("$p$", -0.1 * end, 1.1 * end), [series(i) for i in range(at.k)]
        plot = stage.plot("sum", "The sum", across, ("$a$", -1.5, 1.5))
        p = plot.across(401)
        pieces = net.a1(p) * net.w2
        pieces[:, -1:] *= at.phase
        a = pieces.sum(axis=1) + net.b2
        plot.boxes(
            [(plot.left, plot.bottom), (end, plot.bottom)], [(0, plot.top), (plot.right, plot.top)], "faint", 0.18
        )
        plot.curve(p, np.sin(p), "muted", 1.6, dash="dash", name="$sin p$")
        plot.band(p, np.sin(p), a, "bad", 0.2, name="error")
        plot.curve(p, a, "ink", 2.6, name="network", pin=True)

        heights = np.clip(self.net.w2, -20, 20) * (1.5 if net.transfer == "poslin" else 1.1)
        plot = stage.plot("pieces", "Each neuron's piece", across, ("$w²ᵢa¹ᵢ$", *span(heights, least=(-0.25, 0.5))))
        lit = next((i for name in ("layer 1 neuron", "position", "shape") if (i := stage.lit(name)) is not None), None)
        if len((coming := self.net.only(slice(at.k, None))).w1):
            gaps = np.append(p[::3], np.nan)
            plot.line(pairs(gaps, (coming.a1(gaps) * coming.w2).T), "faint", 1 / plot.scale, alpha=0.6)
        for i, (term, color) in enumerate(zip(pieces.T, colors, strict=True)):
            bends = np.append(True, np.append(np.abs(np.diff(term, 2)) > 1e-5, True))
            plot.curve(p[bends], term[bends], color, 4.5 if i == lit else 2.4, alpha=1 if lit in (None, i) else 0.35)
        self.draw_handles(plot, at.k)
        if at.k:
            layers = [Stack(net.w1, net.b1, net.transfer, colors=colors), Stack(net.w2, net.b2, "purelin")]
            network_diagram(stage, "network", "", layers, compact=True)
        else:
            stage.canvas("network", "", 200, 200).note("No neuron yet. Press play.")
        self.draw_sizes(stage, at.k, self.errors(net).max())

    def draw_handles(self, plot: Plot, shown: int) -> None:
        """One where the net input is 0, and one where a sigmoid has nearly risen or a ramp has come to 1."""
        net, f = self.net, TRANSFERS[self.net.transfer].f
        n = {"logsig": 4.0, "tansig": 2.0, "poslin": 1.0}[net.transfer]
        w1 = np.where(net.w1 == 0, np.nan, net.w1)
        places, colors = -net.b1 / w1, [series(i) for i in range(shown)]

        def moved(i: int, to: Array) -> Changes:
            return self.by_hand(net._replace(b1=replaced(net.b1, i, -net.w1[i] * to[0])))

        def shaped(i: int, to: Array) -> Changes:
            way = to[0] - places[i]
            w = n / np.copysign(max(abs(way), 0.02), way)
            new = replaced(np.array(net[:3]), (slice(None), i), (w, -w * places[i], to[1] / f(n)))
            return self.by_hand(net._replace(w1=new[0], b1=new[1], w2=new[2]), solve_output=False)

        def removed(i: int, _: Array) -> Changes:
            return self.by_hand(net.only(np.arange(len(w1)) != i))

        size = 13 if shown <= 16 else 8
        shoulders = pairs(places + n / w1, net.w2 * f(n))[:shown]
        plot.handles("shape", shoulders, shaped, colors, shape="diamond", size=0.7 * size)
        middles = pairs(places, net.w2 * f(0.0))[:shown]
        plot.handles("position", middles, moved, colors, size=size, axis="x", remove=removed)

    def draw_sizes(self, stage: Stage, size: int, error: float) -> None:
        curves = (self.errors_of_steps, "teal", "steps"), (self.errors_of_ramps, "purple", "ramps")
        lo, hi = span(curves[0][0], curves[1][0], error, least=(0.01, 1.5), log=True)
        across = Axis("neurons $S$", 0.9, max(45, size), True, ticks={s: str(s) for s in (1, 2, 5, 10, 20, 40)})
        plot = stage.plot("sizes", "Largest error", across, Axis("", max(lo, 1e-9), min(hi, 1.5 * max(error, 2)), True))
        for errors, color, name in curves:
            plot.curve(SIZES, errors, color, name=name)
        plot.dots((size, error), "ink", 11)
        if self.construction != "manual":
            plot.background("choose the size", place=lambda point: {"hidden": min(max(round(point[0]), 1), 40)})

    def working(self, at: Moment[int]) -> list[str]:
        net, i, tag = self.net, at.k - 1, sub(at.k)
        lines = [f"$a = b² + Σw²ᵢ {net.transfer}(w¹ᵢp + b¹ᵢ)$"]
        if not at.k:
            return lines
        w1, b1, w2 = net.w1[i], net.b1[i], net.w2[i]
        lines += [f"# Neuron {at.k} adds", f"${num(w2)} {net.transfer}({terms([(w1, 'p'), (b1, '')])})$"]
        lines += [f"It sits at $−b¹{tag}/w¹{tag} = {num(-b1 / w1)}$"] if w1 else []
        if self.construction != "manual" and not self.solve_output:
            meaning = "the rise of the sine over its stretch" if self.construction == "steps" else "the change of slope"
            lines += [f"$w²{tag}$ is {meaning}"]
        return lines
