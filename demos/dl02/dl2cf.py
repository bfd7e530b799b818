"""Cascaded function.

Each added ReLU layer applies the same function $f$ once more, and so doubles the number of straight pieces.

Do: Slide the number of layers, and drag the input p. Choose logsig to see flat parts, where the gradient vanishes.
Book: sequel, pp. 2-11, 2-21, 4-3
Topics: depth, composition, ReLU, vanishing gradient, cobweb, sawtooth
Order: 3
"""

from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    END,
    REPLAY,
    STEP,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Plot,
    Stack,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    col,
    derived,
    mat,
    network_diagram,
    num,
    pairs,
    par,
    row,
    sentences,
    span,
)
from nndgui.engine.deep.piecewise import Block

from ..families.hidden_layer import transfer_names

FLAT = 0.5
"""A slope below this counts as flat."""
LEAST_ROWS, MOST_ROWS = 4, 6
"""Of the responses that are stacked for comparison."""
ROW_HEIGHT = 0.74
"""Of a response of height 1, where the rows are 1 apart."""
INPUTS = np.linspace(0, 1, 2049)
"""Every other one is the center of one of 1024 cells."""


class Step(NamedTuple):
    times: int


class CascadedFunction(Demo[Step]):
    layers = Integer(3, _("layers $L$"), 2, 8, limits=(2, 12))
    transfer = Choice("poslin", _("hidden transfer"), transfer_names("poslin", "logsig"))
    p = Number(0.2, _("input $p$"), 0, 1, limits=(-100, 100))
    height = Number(1, _("height $h$ of $f$"), 0.3, 1, limits=(0, 10))
    gain = Number(15, _("steepness $c$"), 5, 30, limits=(0, 1000))

    first = ("layers", "transfer", "p")
    pace = 0.5
    needs = (Needs("gain", "transfer", "logsig"),)
    presets = {
        "Figure 2.16(a)": {},
        "Figure 2.16(b)": {"p": 0.8},
        "Six ReLU layers (Figure 4.2)": {"layers": 6},
        "Four logsig layers (P2.3)": {"layers": 4, "transfer": "logsig"},
        "Six logsig layers (Figure 4.1)": {"layers": 6, "transfer": "logsig"},
    }
    challenges = (
        Challenge(
            _("Find a depth at which a two-layer network needs more than three times as many neurons."),
            lambda d, r: (r["shallow_neurons"] or 0) > 3 * r["deep_neurons"],
            {"layers": 6},
        ),
        Challenge(
            _("Make the response flat for more than half of the inputs."),
            lambda d, r: r["flat_share"] > 0.5,
            {"layers": 8, "transfer": "logsig", "gain": 30},
        ),
    )

    @action(_("Sweep"))
    def sweep(self, at: Moment[Step]) -> Changes:
        """Move p from 0 to 1, and draw the network's response on the way."""
        return {STEP: at.k or END, REPLAY: 6.0}

    @derived
    def block(self) -> Block:
        return Block(self.transfer, self.height, self.gain)

    @derived
    def curves(self) -> tuple[Array, Array]:
        """The response and its slope, with a row for each number of times that f is applied."""
        return self.block.cascade(INPUTS, max(self.layers - 1, LEAST_ROWS))

    def steps(self) -> Steps[Step]:
        yield from map(Step, range(self.layers))
        return Status.FINISHED

    def flat(self, k: int) -> Array:
        return np.abs(self.curves[1][k, 1::2]) < FLAT

    @property
    def shallow_neurons(self) -> int | None:
        return 2 ** (self.layers - 1) if self.transfer == "poslin" and self.height == 1 else None

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        path, slopes = self.block.cascade(self.p, at.k)
        return {
            "a": path[-1],
            "path": path,
            "slope": slopes[-1],
            "flat_share": self.flat(at.k).mean(),
            "w_inner": self.block.inner,
            "b_inner": self.block.b1,
            "deep_neurons": 2 * (self.layers - 1),
            "shallow_neurons": self.shallow_neurons,
        }

    def verdict(self, at: Moment[Step]) -> Verdict:
        if not at.k:
            return Verdict(_("Before $f$ is applied, the response is one straight line: $a = p$."))
        layers, flat = at.k + 1, self.flat(at.k).mean()
        if not self.shallow_neurons:
            said = _("With {layers} layers, the response is nearly flat for {share} of the inputs.")
            reason = _("There the gradient is too small for learning.") if flat else ""
            said = sentences(said.format(layers=layers, share=f"{flat:.0%}"), reason)
            return Verdict(said, "warn" if flat > 0.25 else "plain")
        pieces, neurons = 2**at.k, 2 * at.k
        said = _("With {layers} layers, {neurons} hidden neurons make {pieces} straight pieces.")
        if pieces > neurons:
            more = _("Two layers would need {pieces} hidden neurons.").format(pieces=pieces)
        else:
            more = _("Each further layer needs only 2 neurons to double the pieces.")
        return Verdict(sentences(said.format(layers=layers, neurons=neurons, pieces=pieces), more))

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        stage.show(
            Figure("depths", _("Response at each depth"), self.draw_depths),
            Figure("cobweb", _("Path of one input"), self.draw_cobweb, weight=1.7),
            more=[Figure("network", _("Network"), self.draw_network), Figure("slope", _("Slope"), self.draw_slope)],
            share=0.54,
        )

    def input_at(self, at: Moment[Step]) -> float:
        """On the way to a step, as in a sweep, p runs from 0 to 1."""
        return self.p if at.phase >= 1 else at.phase

    def shade_flat(self, plot: Plot, k: int, bottom: float, top: float) -> None:
        edges = np.flatnonzero(np.diff(self.flat(k), prepend=False, append=False)) / len(self.flat(k))
        if len(edges):
            name = _("slope below {slope}").format(slope=FLAT)
            plot.boxes(pairs(edges[::2], bottom), pairs(edges[1::2], top), color="paint_yellow", alpha=0.3, name=name)

    def draw_depths(self, stage: Stage, at: Moment[Step]) -> None:
        """The responses of networks of more and more layers, one under the other. That of this step is bold."""
        last = min(max(self.layers - 1, LEAST_ROWS), max(at.k, MOST_ROWS))
        rows = range(max(last - MOST_ROWS + 1, 1), last + 1)
        names = {ROW_HEIGHT / 2 - k: _("{count} layers").format(count=k + 1) for k in rows}
        if self.shallow_neurons:
            title = _("Each layer doubles the number of straight pieces")
        else:
            title = _("More layers make more of the response flat")
        heights = stage.spaced("depths", -last - 0.04, ROW_HEIGHT - rows[0], above=26)
        plot = stage.plot("depths", title, ("$p$", 0, 1), Axis("", *heights, ticks=names))
        responses = self.curves[0]
        gain = ROW_HEIGHT / max(float(np.abs(responses[1:]).max()), 1.0)
        for k in rows:
            if at.asking and k > at.k:
                break
            color = "accent" if k == at.k else "muted"
            traced = round(at.phase * len(INPUTS)) if k == at.k else len(INPUTS)
            width = 1 if k > 6 else 3.5 if k == at.k else 2
            self.shade_flat(plot, k, -k, ROW_HEIGHT - k)
            plot.curve(INPUTS[:traced], gain * responses[k, :traced] - k, color=color, width=width, pin=k == at.k)
            if self.shallow_neurons:
                text = _("{pieces} pieces from {neurons} neurons").format(pieces=2**k, neurons=2 * k)
                plot.text((0.5, ROW_HEIGHT - k), text, color=color, size=1.1, side="above", bold=k == at.k, plate=True)
        if at.k:
            p = self.input_at(at)
            plot.dots((p, gain * self.block.cascade(p, at.k)[0][-1] - at.k), color="second", size=14)

    def draw_cobweb(self, stage: Stage, at: Moment[Step]) -> None:
        p = self.input_at(at)
        path = self.block.cascade(p, at.k)[0]
        title = _("Each output of $f$ is its next input")
        plot = stage.plot("cobweb", title, (_("input of $f$"), 0, 1), (_("output of $f$"), -0.05, 1.1))
        plot.line([(0, 0), (1, 1)], color="faint", width=1.3, dash="dash")
        plot.curve(INPUTS, self.curves[0][1], color="ink", width=2.5, pin=True)
        corner = np.array([p, 0.0])
        for m in range(at.k):
            on_diagonal, on_curve = np.array([path[m], path[m] if m else 0]), path[m : m + 2]
            plot.line([corner, on_diagonal], color="second", width=2.5)
            plot.arrow(on_diagonal, on_curve, color="second")
            corner = on_curve
        if at.k:
            plot.dots(corner, color="second", size=14)
            plot.label(corner, f"$a = {num(path[-1], 3)}$", color="second", size=1.1, side="above left", gap=10)
        full_height = float(Block(self.transfer, 1, self.gain).cascade(0.5, 1)[0][1]) or 1.0

        def lowered(point: Array) -> Changes:
            return {"height": min(max(round(point[1] / full_height, 2), 0.3), 1)}

        def placed(point: Array) -> Changes:
            return {"p": max(point[0], 0)}

        peak = (0.5, self.height * full_height)
        plot.handle("peak", peak, lowered, color="ink", label="$f$", shape="diamond", size=12, axis="y")
        plot.background("place the input", place=placed)
        plot.handle("input", (p, 0), placed, color="second", axis="x")
        plot.prompt((p, 0), _("Drag the input"), side="above right")

    def draw_slope(self, stage: Stage, at: Moment[Step]) -> None:
        slopes = np.abs(self.curves[1][: self.layers, 1::2])
        least = 0.1 if self.shallow_neurons else 1e-4
        top = span(slopes, least=(1, 10), log=True)[1]
        title = _("The gradient is the product of the slopes of $f$")
        plot = stage.plot("slope", title, ("$p$", 0, 1), Axis("$|da/dp|$", least, top, log=True))
        self.shade_flat(plot, at.k, least, top)
        plot.curve(INPUTS[1::2], np.maximum(slopes[at.k], least), color="accent", pin=True)
        p = self.input_at(at)
        plot.dots((p, max(abs(self.block.cascade(p, at.k)[1][-1]), least)), color="second", size=12)

    def draw_network(self, stage: Stage, at: Moment[Step]) -> None:
        block = self.block
        layers = []
        for m in range(self.layers - 1):
            color = "accent" if m < at.k else "faint"
            layers.append(Stack(block.inner if m else block.w1, block.b1, self.transfer, colors=[color, color]))
        layers.append(Stack(block.w2, 0, "purelin"))
        network_diagram(stage, "network", _("Each hidden layer has only 2 neurons"), layers)

    def working(self, at: Moment[Step]) -> list[str]:
        block = self.block
        path, slopes = block.cascade(self.p, at.k)
        rule = f"$f(p) = {row(block.w2, 3)} {self.transfer}({col(block.w1, 3)}p + {col(block.b1, 3)})$"
        lines: list[str] = [Featured(rule)]
        if not at.k:
            return [*lines, f"$p = {num(self.p)}$"]
        lines += [f"$f({num(path[m])}) = {num(path[m + 1])}$" for m in range(at.k - 1)]
        lines.append(Featured(f"$a = f({num(path[-2])}) = {answer(num(path[-1]))}$"))
        earlier_slope = f"{par(slopes[-2], 3)}·" if at.k > 1 else ""
        lines.append("# " + _("The chain rule"))
        lines.append(f"$da/dp = {earlier_slope}f′({num(path[-2])}) = {answer(num(slopes[-1]))}$")
        if self.layers > 2:
            lines.append("# " + _("The weights of each inner layer"))
            lines.append(f"$𝐖 = {col(block.w1, 3)}{row(block.w2, 3)} = {mat(block.inner, 3)}$")
        return lines
