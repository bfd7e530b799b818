"""Radial basis network function.

Each neuron makes one hill. Its weight sets the center, its bias sets the width, and layer 2 sets the height.

Do: Drag the peak of a hill, or the diamond on its side. Click a number in the diagram to type a new value.
Book: p. 17-6
Topics: RBF, radbas, Gaussian, center, spread, function approximation
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    Axis,
    Challenge,
    Choice,
    Figure,
    Moment,
    Number,
    Plot,
    Stage,
    Switch,
    Verdict,
    _,
    derived,
    edit_points,
    num,
    span,
    sub,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.radial_basis import Radial

from ..families.samples import FAR, DataSource, draw_targets
from ._by_hand import ByHand
from ._response_view import (
    colors_of,
    draw_errors,
    draw_hills,
    draw_response,
    draw_terms,
    edit_hills,
    samples,
    shoulders,
)

HEIGHTS = (-1, -0.5, 0, 0.5, 1)
SWEEPS = {"b1": (0.5, 1, 2, 4, 8), "w1": (0, 0.5, 1, 1.5, 2), "w2": HEIGHTS, "b2": HEIGHTS}
"""The values of Figure 17.4."""
EFFECTS = {
    "b1": _("A larger bias makes the hill narrower, and does not move it."),
    "w1": _("A weight of layer 1 is the center of its hill, so it moves the hill sideways."),
    "w2": _("A weight of layer 2 sets the height of its hill. A negative one makes a valley."),
    "b2": _("The output bias moves the whole curve up or down."),
}
E17_2 = {"points": np.linspace(-1.5, 1.5, 7)[:, None].tolist(), "targets": [0.5, 0, 0, 0, 0, 0, -0.5]}


class RadialNetworkFunction(ByHand):
    p = Number(0.5, _("input $p$"), -2, 2, limits=FAR)
    transfer = Choice("radbas", _("transfer function $f¹$"), ["radbas", "purelin"], group="More")
    sweep = Choice(
        "none",
        _("vary"),
        {"none": _("One curve"), "b1": _("Vary b¹₂"), "w1": _("Vary w¹₂"), "w2": _("Vary w²₁"), "b2": _("Vary b²")},
        place="stage",
        help=_("Add five curves for other values of one parameter."),
    )
    wide = Switch(False, _("show $p$ from −5 to 5"), group="More")
    points = DataSource.points.but(label=_("points to fit, $p$"), lo=-2, hi=2, help="")
    targets = DataSource.targets.but(lo=-1, hi=3)

    first = ("w1", "b1", "w2")
    presets = {
        "Figure 17.3": {},
        "Figure 17.4(a)": {"sweep": "b1"},
        "Exercise E17.2": E17_2,
        "Exercise E17.6": {"transfer": "purelin"},
    }
    challenges = (
        Challenge(_("Change one hill into a valley."), lambda d, r: d.w2.min() < 0 < d.w2.max(), {"w2": [1, -1]}),
        Challenge(
            _("Choose Exercise E17.2. Bring the sum of squared errors below 0.01."),
            lambda d, r: len(d.points) >= 7 and r["sse"] < 0.01,
            E17_2 | {"w1": [[-1.5], [1.5]], "b1": [4, 4], "w2": [0.5, -0.5]},
        ),
    )

    @derived
    def net(self) -> Radial:
        return Radial(self.w1, self.b1, self.w2, self.b2, self.transfer)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return super().results(at) | {"sse": self.net.sse(*self.data)}

    def verdict(self, at: Moment[None]) -> Verdict:
        if len(self.points):
            sse = self.net.sse(*self.data)
            said = _("The sum of squared errors at the points is {sse}.").format(sse=num(sse, digits=3))
            return Verdict(said, "good" if sse < 0.01 else "plain")
        if self.transfer == "purelin":
            return Verdict(_("Without radbas, the output of a neuron grows with the distance. There are no hills."))
        if self.sweep != "none":
            return Verdict(EFFECTS[self.sweep])
        a1, a2 = self.probed
        if a1.max() < 0.01:
            return Verdict(_("The input is far from every center, so no neuron responds. The output is only $b²$."))
        strongest = np.flatnonzero(a1 > a1.max() - 1e-9) + 1
        if len(strongest) == 1:
            said = _("At the input $p$ = {p}, neuron {number} has the largest response. The output is {a}.")
        else:
            said = _("Several neurons respond equally to the input $p$ = {p}. The output is {a}.")
        return Verdict(said.format(number=strongest[0], p=num(self.p, digits=3), a=num(a2, digits=3)))

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("response", _("The network's output"), self.draw_output),
            Figure("network", _("The network"), lambda stage, at: self.draw_network(stage, at, colors_of(self.net))),
            more=[Figure("hills", _("The outputs of layer 1"), self.draw_first_layer)],
            share=0.58 if len(self.w1) <= 2 else 0.5,
            below=len(self.w1) <= 4,
        )

    @property
    def across(self) -> Axis:
        reach = 5 if self.wide else 2
        return Axis("$p$", *span(self.points, self.w1, self.p, least=(-reach, reach)))

    def draw_first_layer(self, stage: Stage, at: Moment[None]) -> None:
        ends = self.net.a1(np.array([[self.across.lo], [self.across.hi]]))
        up = Axis("$a¹$", *span(ends, least=(0, 1.1)))
        draw_hills(stage.plot("hills", _("The output of each neuron in layer 1"), self.across, up), self.net)

    def draw_output(self, stage: Stage, at: Moment[None]) -> None:
        net, data = self.net, self.data
        extremes = net.a2(np.vstack([self.w1, [[-2], [2]]]))
        least = (-0.65, 1.75) if self.sweep == "none" else (-1.2, 2.2)
        up = Axis("$a²$", *span(data.t, extremes, self.w2, self.b2, least=least, pad=0.15))
        plot = stage.plot("response", _("The output is the sum of the hills"), self.across, up)
        plot.probe("probe", self.p, lambda p: {"p": p}, label=_("input $p$"))
        self.draw_sweep(plot)
        draw_terms(plot, net)
        draw_response(plot, net)
        if len(data.t):
            draw_errors(plot, net, data)
            draw_targets(plot, data, name=_("targets"))
        edit_points(plot, "point", data.rows, lambda rows: {"points": rows[:, :1], "targets": rows[:, 1]})
        plot.dots((self.p, self.probed[1]), color="ink", size=11)
        edit_hills(plot, net, lambda new: new.weights)
        if self.transfer == "radbas":
            self.explain_first_hill(plot)

    def explain_first_hill(self, plot: Plot) -> None:
        """Say on the first hill which of its parameters does what."""
        center, height, color = self.w1[0, 0], self.w2[0], colors_of(self.net)[0]
        said = _("center $w¹₁,₁$ = {center}, height $w²₁,₁$ = {height}")
        said = said.format(center=num(center, digits=3), height=num(height, digits=3))
        plot.label((center, height), said, color=color, size=1.15, side="above" if height >= 0 else "below", gap=13)
        said = _("$b¹₁$ = {bias} sets the width").format(bias=num(self.b1[0], digits=3))
        plot.label((shoulders(self.net)[0], height / 2), said, color=color, size=1.15, side="above right", gap=13)
        plot.prompt((self.w1[-1, 0], self.w2[-1]), _("Drag the peak"), side="above right")

    def draw_sweep(self, plot: Plot) -> None:
        if self.sweep == "none":
            return
        net, name = self.net, self.sweep
        i = 0 if name == "w2" else min(1, len(net.w1) - 1)
        symbol = {"b1": f"b¹{sub(i + 1)}", "w1": f"w¹{sub(i + 1)}", "w2": "w²₁", "b2": "b²"}[name]
        legend = f"${symbol}$ = {', '.join(map(num, SWEEPS[name]))}"
        for value in SWEEPS[name]:
            varied: Any = replaced(getattr(net, name), () if name == "b2" else i, value)
            other = net._replace(**{name: varied})
            p = samples(plot, other)
            plot.curve(p, other.a2(p[:, None]), color="muted", width=1.8, name=legend)
