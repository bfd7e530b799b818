"""A network built by hand.

Each hidden neuron adds one piece of a curve, so a network with enough neurons can follow any continuous curve.

Do: Press play to add the neurons one by one. Drag a circle to move a piece or a diamond to reshape it.
Topics: universal approximation, function approximation, staircase, ReLU, hidden layer
Order: 5
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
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
    Numbers,
    Plot,
    Stack,
    Stage,
    Status,
    Steps,
    Switch,
    Verdict,
    _,
    action,
    answer,
    derived,
    network_diagram,
    ngettext,
    num,
    pairs,
    pgettext,
    series,
    span,
    sub,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.handmade_networks import Pieces, polyline, staircase
from nndgui.engine.transfer import TRANSFERS

from ..families.checks import check_lengths

MOST = 100
SIZES = np.array([1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 28, 40])
MANUAL = ("w1", "b1", "w2", "b2", "transfer")


class BuildASine(Demo[int]):
    """A step is the number of neurons so far."""

    construction = Choice(
        "steps",
        _("built from"),
        {"steps": pgettext("shape", "Steps"), "ramps": _("Ramps"), "manual": _("By hand")},
        place="stage",
    )
    hidden = Integer(8, _("hidden neurons $S$"), 1, 40, limits=(1, MOST))
    sharpness = Number(
        10, _("steepness"), 1, 50, limits=(0.01, 1000), help=_("A larger value makes each step steeper.")
    )
    cycles = Number(1, _("cycles of the sine"), 0.25, 3, limits=(0.01, 100))
    solve_output = Switch(
        False, _("solve the output layer"), help=_("Replace w² and b² by their least-squares values.")
    )
    w1 = Numbers([2], _("weights $w¹$"), -15, 15, shape=[(0, MOST)], beside=["b1", "w2"])
    b1 = Numbers([-6.28], _("biases $b¹$"), -50, 50, shape=[(0, MOST)], place="none")
    w2 = Numbers([-2], _("weights $w²$"), -2, 2, shape=[(0, MOST)], place="none")
    b2 = Number(1, _("bias $b²$"), -2, 2)
    transfer = Choice("logsig", _("transfer function $f$"), ["logsig", "tansig", "poslin"])

    first = ("hidden", "sharpness", "cycles")
    pace = 2.0
    needs = (
        Needs("w1 b1 w2 b2 transfer", "construction", "manual", implied=True),
        Needs("w2 b2", "solve_output", False),
        Needs("hidden", "construction", "steps", "ramps"),
        Needs("sharpness", "construction", "steps"),
    )
    presets = {
        "Staircase": {},
        "Polyline": {"construction": "ramps"},
        "Smooth": {"sharpness": 2, "solve_output": True},
        "Quarter wave": {"cycles": 0.25, "hidden": 3},
    }
    challenges = (
        Challenge(
            _("With ramps, bring the largest error over a whole cycle below 0.02."),
            lambda d, r: d.construction == "ramps" and d.cycles >= 1 and r["max_error"] < 0.02,
            {"construction": "ramps", "hidden": 16},
        ),
        Challenge(
            _("With only four neurons, bring the largest error over a whole cycle below 0.1."),
            lambda d, r: len(r["w1"]) <= 4 and d.cycles >= 1 and r["max_error"] < 0.1,
            {"hidden": 4, "sharpness": 2, "solve_output": True},
        ),
    )

    def check(self) -> None:
        check_lengths(self, "w1", "b1", "w2")

    def adjust(self) -> dict[str, Adjust]:
        hidden = () if self.construction == "manual" else MANUAL
        return dict.fromkeys(hidden, Adjust(visible=False))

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
        return Status.FINISHED

    def results(self, at: Moment[int]) -> dict[str, Any]:
        net = self.net.only(slice(at.k))
        e = self.errors(net)
        return dict(zip(MANUAL[:4], net, strict=False)) | {"max_error": e.max(), "rmse": np.sqrt(np.mean(e**2))}

    def by_hand(self, net: Pieces, **more: Any) -> Changes:
        return net._asdict() | {"construction": "manual"} | more

    @action(_("Add neuron"), enabled=lambda demo: len(demo.net.w1) < MOST)
    def add_neuron(self, at: Moment[int]) -> Changes:
        """Add a small piece where the error is largest."""
        net = self.net
        place = self.inputs[self.errors(net).argmax()]
        w1 = 1.0 if net.transfer == "poslin" else 5.0
        grown = np.column_stack([net[:3], (w1, round(-w1 * place, 2), 0.2)])
        return self.by_hand(net._replace(w1=grown[0], b1=grown[1], w2=grown[2]))

    @action(_("Remove neuron"), enabled=lambda demo: len(demo.net.w1))
    def remove_neuron(self, at: Moment[int]) -> Changes:
        """Remove the last piece. A right click on a round handle removes that one."""
        return self.by_hand(self.net.only(slice(-1)))

    def verdict(self, at: Moment[int]) -> Verdict:
        if not at.k:
            return Verdict(
                _("With no hidden neuron, the output is the bias $b² = {b}$.").format(b=num(self.net.b2, digits=3))
            )
        worst = self.errors(self.net.only(slice(at.k))).max()
        text = ngettext(
            "The network has {n} piece. Its largest distance from the sine is \\bold{{{error}}}.",
            "The network adds up {n} pieces. Its largest distance from the sine is \\bold{{{error}}}.",
            at.k,
        )
        return Verdict(text.format(n=at.k, error=num(worst, digits=3)), "good" if worst < 0.05 else "plain")

    def draw(self, stage: Stage, at: Moment[int]) -> None:
        stage.show(
            Figure("curves", _("Pieces and their sum"), self.draw_curves),
            Figure("network", _("Network"), self.draw_network),
            more=[Figure("sizes", _("Error by size"), self.draw_sizes)],
            share=0.7,
        )

    def draw_curves(self, stage: Stage, at: Moment[int]) -> None:
        stage.layout("sum", "pieces")
        net = self.net.only(slice(at.k))
        end = self.inputs[-1]
        across = Axis("$p$", -0.06 * end, 1.06 * end)
        plot = stage.plot("sum", _("The sum of the pieces follows the sine"), across, ("$a$", -1.4, 1.4))
        p = plot.across(401)
        pieces = net.a1(p) * net.w2
        pieces[:, -1:] *= at.phase
        a = pieces.sum(axis=1) + net.b2
        inside = (p >= 0) & (p <= end)
        sine = np.sin(p[inside])
        plot.band(p[inside], sine, a[inside], color="bad", alpha=0.25, name=_("error"))
        plot.curve(p[inside], sine, color="muted", width=2, dash="dash", name="$sin p$")
        plot.curve(p, a, color="ink", width=3, name=_("network"), pin=True)
        self.draw_pieces(stage, at, across, p, pieces)

    def draw_pieces(self, stage: Stage, at: Moment[int], across: Axis, p: Array, pieces: Array) -> None:
        """`pieces` has a column for each neuron so far, with its values at `p`."""
        heights = np.clip(self.net.w2, -20, 20) * (1.5 if self.net.transfer == "poslin" else 1.1)
        up = ("$w²ᵢa¹ᵢ$", *span(heights, least=(-0.25, 0.5)))
        plot = stage.plot("pieces", _("Each hidden neuron makes one piece"), across, up)
        lit = next((i for name in ("layer 1 neuron", "position", "shape") if (i := stage.lit(name)) is not None), None)
        coming = self.net.only(slice(at.k, None))
        if len(coming.w1) and not at.asking:
            broken = np.append(p[::3], np.nan)  # so that one line can draw them all
            plot.line(pairs(broken, (coming.a1(broken) * coming.w2).T), color="faint", width=1 / plot.scale, alpha=0.6)
        for i, piece in enumerate(pieces.T):
            bends = np.concatenate([[True], np.abs(np.diff(piece, 2)) > 1e-5, [True]])
            alpha = 1 if lit in (None, i) else 0.35
            plot.curve(p[bends], piece[bends], color=series(i), width=4.5 if i == lit else 2.6, alpha=alpha)
        self.draw_handles(plot, at.k)

    def draw_network(self, stage: Stage, at: Moment[int]) -> None:
        title = _("The output neuron adds the pieces")
        if not at.k:
            stage.canvas("network", title, 200, 200).note(_("There is no hidden neuron yet."))
            return
        net = self.net.only(slice(at.k))
        colors = [series(i) for i in range(at.k)]
        layers = [Stack(net.w1, net.b1, net.transfer, colors=colors), Stack(net.w2, net.b2, "purelin")]
        network_diagram(stage, "network", title, layers, compact=True)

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

        def removed(i: int, _point: Array) -> Changes:
            return self.by_hand(net.only(np.arange(len(w1)) != i))

        size = 13 if shown <= 16 else 8
        shoulders = pairs(places + n / w1, net.w2 * f(n))[:shown]
        plot.handles("shape", shoulders, shaped, color=colors, shape="diamond", size=0.7 * size)
        middles = pairs(places, net.w2 * f(0.0))[:shown]
        plot.handles("position", middles, moved, color=colors, size=size, axis="x", remove=removed)
        if shown:
            plot.prompt(middles[0], _("Drag a piece"), side="right")

    def draw_sizes(self, stage: Stage, at: Moment[int]) -> None:
        error = self.errors(self.net.only(slice(at.k))).max()
        lo, hi = span(self.errors_of_steps, self.errors_of_ramps, error, least=(0.01, 1.5), log=True)
        ticks: dict[float, str] = {size: str(size) for size in (1, 2, 5, 10, 20, 40)}
        across = Axis(_("hidden neurons $S$"), 0.9, max(45, at.k), log=True, ticks=ticks)
        up = Axis(_("largest error"), max(lo, 1e-9), min(hi, 1.5 * max(error, 2)), log=True)
        plot = stage.plot("sizes", _("More neurons give less error"), across, up)
        if not at.asking:
            plot.curve(SIZES, self.errors_of_steps, color="ink", name=pgettext("shape", "steps"))
            plot.curve(SIZES, self.errors_of_ramps, color="muted", dash="dash", name=_("ramps"))
        plot.dots((at.k, error), color="ink", size=11)
        if self.construction != "manual":
            plot.background("choose the size", place=lambda point: {"hidden": min(max(round(point[0]), 1), 40)})

    def working(self, at: Moment[int]) -> list[str]:
        net = self.net
        rule = Featured(f"$a = b² + \\sum_{{i=1}}^{{S}} w²_i {net.transfer}(w¹_ip + b¹_i)$")
        if not at.k:
            return [rule, f"$b² = {num(net.b2)}$"]
        w1, b1, w2 = net.w1[at.k - 1], net.b1[at.k - 1], net.w2[at.k - 1]
        index = sub(at.k)
        lines = [
            rule,
            "# " + _("Neuron {k}").format(k=at.k),
            f"$w¹{index} = {answer(num(w1))}$,  $b¹{index} = {answer(num(b1))}$",
        ]
        if w1:
            lines.append(_("Its net input is 0 at $p = {p}$.").format(p=num(-b1 / w1, digits=3)))
        height = answer(num(w2))
        if self.construction == "steps" and not self.solve_output:
            start, end = self.inputs[-1] / self.hidden * np.array([at.k - 1, at.k])
            height = f"sin({num(end, digits=3)}) − sin({num(start, digits=3)}) = {height}"
        lines.append(Featured(f"$w²{index} = {height}$"))
        if self.construction == "ramps" and not self.solve_output:
            lines.append(_("This weight is the change of the slope at that input."))
        return lines
