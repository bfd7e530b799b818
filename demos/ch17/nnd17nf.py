"""Radial basis network function.

Each neuron is a local hill: its weight places it, its bias sets the width, and layer 2 sets the height.

Do: Drag a hill by its peak or shoulder, the baseline or the probe. Drag a number in the diagram sideways, or click it
and type. Click to add a point to hit.
Book: p. 17-6
Topics: RBF, radbas, Gaussian, center, spread, function approximation
Order: 1
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import replaced
from nndgui.engine.radial import Radial
from nndgui.model.demo import Challenge, Verdict, derived
from nndgui.model.notation import count, num, sub
from nndgui.model.parameters import Choice, Number, Switch
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.editing import edit_points

from ..ch13._data import FAR, POINTS, TARGETS
from ._diagram_view import diagram_share
from ._radial import ByHand
from ._response_view import draw_errors, draw_response, edit_hills, samples, strip_plot

HEIGHTS = (-1, -0.5, 0, 0.5, 1)
SWEEPS = {"b1": (0.5, 1, 2, 4, 8), "w1": (0, 0.5, 1, 1.5, 2), "w2": HEIGHTS, "b2": HEIGHTS}
"""The values of Figure 17.4."""
EFFECTS = {
    "b1": "A larger bias makes its hill narrower, and leaves it where it is.",
    "w1": "A first-layer weight is the center of its hill: it slides the hill sideways.",
    "w2": "A second-layer weight scales its hill, and a negative one turns it into a valley.",
    "b2": "The output bias lifts or lowers the whole curve.",
}
E17_2 = {"points": np.linspace(-1.5, 1.5, 7)[:, None].tolist(), "targets": [0.5, 0, 0, 0, 0, 0, -0.5]}


class RadialNetworkFunction(ByHand):
    p = Number(0.5, "input p", -2, 2, limits=FAR)
    transfer = Choice("radbas", "transfer function f¹", ["radbas", "purelin"], group="More")
    sweep = Choice(
        "none",
        "vary",
        {"none": "One curve", "b1": "Vary b¹₂", "w1": "Vary w¹₂", "w2": "Vary w²₁", "b2": "Vary b²"},
        place="stage",
        help="Add five faint curves for other values of one parameter.",
    )
    wide = Switch(False, "show p from −5 to 5", group="More")
    points = POINTS.but(label="points to hit p", lo=-2, hi=2, help="")
    targets = TARGETS.but(lo=-1, hi=3)

    first = ("w1", "b1", "w2", "b2")
    presets = {
        "Figure 17.3": {},
        "Figure 17.4(a)": {"sweep": "b1"},
        "Exercise E17.2": E17_2,
        "Exercise E17.6": {"transfer": "purelin"},
    }
    challenges = (
        Challenge("Turn one hill into a valley.", lambda d, r: d.w2.min() < 0 < d.w2.max(), {"w2": [1, -1]}),
        Challenge(
            "Choose Exercise E17.2, and bring the squared error below 0.01.",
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
            said = f"The squared errors at {count(len(self.points), 'point')} sum to \\bold{{{num(sse, 3)}}}."
            return Verdict(said, "good" if sse < 0.01 else "plain")
        if self.transfer == "purelin":
            return Verdict("Without radbas each neuron is a V of distances, which grows forever: nothing is local.")
        if self.sweep != "none":
            return Verdict(EFFECTS[self.sweep])
        a1, a2 = self.probed
        if a1.max() < 0.01:
            return Verdict("The input is far from every center, so no neuron responds and only $b²$ is left.")
        strongest = np.flatnonzero(a1 > a1.max() - 1e-9) + 1
        who = (
            f"neuron {strongest[0]} responds most" if len(strongest) == 1 else f"{len(strongest)} neurons respond alike"
        )
        return Verdict(f"At $p$ = {num(self.p, 3)}, {who}, and $a²$ = {num(a2, 3)}.")

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        net, data = self.net, self.data
        stage.layout("network", "response", "hills", heights=(diagram_share(net), 0.8, 0.2))
        self.draw_network(stage)
        reach = 5 if self.wide else 2
        across = span(data.p, self.w1, self.p, least=(-reach, reach))
        held = net.a2(np.vstack([self.w1, [[-2], [2]]]))
        up = span(data.t, held, self.w2, self.b2, least=(-1, 3))
        plot = stage.plot("response", "", ("$p$", *across), ("$a²$", *up))
        plot.probe("probe", self.p, lambda p: {"p": p})
        self.draw_sweep(plot)
        levels = span(net.a1(plot.across(2)[:, None]), least=(0, 1), pad=0) if self.transfer == "purelin" else (0, 1)
        draw_response(plot, net, strip_plot(stage, plot, *levels), tinted=plot)
        if len(data.t):
            draw_errors(plot, net, data)
            plot.dots(data.rows, "ink", 9, shape="ring", name="targets")
        edit_points(plot, "point", data.rows, lambda rows: {"points": rows[:, :1], "targets": rows[:, 1]})
        plot.dots((self.p, self.probed[1]), "ink", 9)
        edit_hills(plot, net, lambda new: new.weights)

    def draw_sweep(self, plot: Plot) -> None:
        if self.sweep == "none":
            return
        net, name = self.net, self.sweep
        i = 0 if name == "w2" else min(1, len(net.w1) - 1)
        symbol = {"b1": "b¹", "w1": "w¹", "w2": "w²", "b2": "b²"}[name] + sub(i + 1) * (name != "b2")
        legend = f"${symbol}$ = {', '.join(map(num, SWEEPS[name]))}"
        for value in SWEEPS[name]:
            varied: Any = replaced(getattr(net, name), () if name == "b2" else i, value)
            other = net._replace(**{name: varied})
            p = samples(plot, other)
            plot.curve(p, other.a2(p[:, None]), "purple", 1.6, alpha=0.6, name=legend)
