"""Radial basis pattern classification.

Each radial basis neuron makes a round decision region. Two of them are enough to solve the XOR problem.

Do: Drag a center, or the diamond on its ring. Click to add a pattern, and double-click a pattern to change its class.
Book: p. 17-9
Topics: RBF, XOR, decision region, Gaussian, local
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.demo import (
    CAMERA,
    VIEW,
    Array,
    Axis,
    Challenge,
    Changes,
    Choice,
    Figure,
    Moment,
    Numbers,
    Plot,
    Stage,
    Verdict,
    _,
    derived,
    edit_points,
    extent,
    ngettext,
    norm,
    sentences,
    span,
)
from nndgui.engine.arrays import replaced
from nndgui.engine.supervised.radial_basis import HALF_HEIGHT
from nndgui.picture.contours import grid
from nndgui.picture.plot import Function
from nndgui.picture.space import Sheet

from ..families.samples import FAR, MOST_POINTS
from ._by_hand import NEURONS, ByHand
from ._response_view import bias_for, without

NEURON_COLORS = ("green", "purple", "gold", "rose", "olive", "brown")
"""Blue and orange are left out, because here they mean the two classes."""
STALK = (-20, 20)
"""Nominal pixels from a center to its handle."""
ROWS = (0, MOST_POINTS)
CLASSES = ((1, "positive", "circle", _("class +1")), (-1, "negative", "square", _("class −1")))
P17_2 = {
    "w1": [[1, 1], [2.5, 2.5]],
    "b1": [1, 2],
    "points": [[1, 0.5], [0.5, 1], [1.5, 1], [1, 1.5], [2.5, 2.5]]
    + [[0, 0], [2, 0], [0, 2], [2, 2], [3, 2], [2, 3], [3, 3]],
    "targets": [1] * 5 + [-1] * 7,
    VIEW: {"plane": [-0.5, 3.5, -0.5, 3.5]},
    CAMERA: {"surface": [30, 26]},
}


class RadialClassification(ByHand):
    b1 = ByHand.b1.but([1, 1], hi=4)
    w2 = ByHand.w2.but([2, 2])
    b2 = ByHand.b2.but(-1)
    w1 = Numbers([[-1, 1], [1, -1]], _("centers $𝐖¹$"), -4, 4, shape=[NEURONS, 2], limits=FAR, symbol="w¹")
    p = Numbers([0, 0], _("input $𝐩$"), -3, 3, shape=[2], limits=FAR, group="More")
    points = Numbers(
        [[-1, -1], [-1, 1], [1, -1], [1, 1]], _("patterns $𝐩$"), -3, 3, shape=[ROWS, 2], limits=FAR, beside=["targets"]
    )
    targets = Numbers([-1, 1, 1, -1], _("classes $t$"), -1, 1, shape=[ROWS], among=[-1, 1], whole=True, place="none")
    adds = Choice(1, _("a click adds"), {1: _("Add ● +1"), -1: _("Add ■ −1")}, place="stage")

    first = ("b1", "b2", "w2")
    presets = {"Figure 17.6": {}, "Problem P17.2": P17_2, "Hills merge": {"b1": [0.5, 0.5]}}
    challenges = (
        Challenge(
            _("Widen the hills until the two regions join. Keep every pattern in its correct class."),
            lambda d, r: len(d.w1) == 2 and d.net.a2(d.w1.mean(axis=0)) > 0 and not r["errors"],
            {"b1": [0.7, 0.7]},
        ),
        Challenge(
            _("Solve XOR with two valleys in place of the two hills."),
            lambda d, r: (d.w2 < 0).all() and len(d.points) and not r["errors"],
            {"w1": [[-1, -1], [1, 1]], "w2": [-2, -2], "b2": 1},
        ),
    )

    @derived
    def response(self) -> Function:
        return self.net.a2

    @derived
    def classes(self) -> Array:
        return np.where(self.net.a2(self.points) > 0, 1, -1)

    def results(self, at: Moment[None]) -> dict[str, Any]:
        return super().results(at) | {"classes": self.classes, "errors": int((self.classes != self.targets).sum())}

    def verdict(self, at: Moment[None]) -> Verdict:
        errors, total = int((self.classes != self.targets).sum()), len(self.targets)
        rule = _("The network gives class +1 where its output $a²$ is above 0.")
        if not total:
            return Verdict(rule, hint=_("Click in the plane to add a pattern."))
        if errors:
            said = ngettext(
                "{errors} of {total} is in the wrong class.", "{errors} of {total} are in the wrong class.", errors
            )
            return Verdict(sentences(said.format(errors=errors, total=total), rule), "warn")
        return Verdict(sentences(_("Every pattern is in its correct class."), rule), "good")

    @property
    def colors(self) -> tuple[str, ...]:
        return NEURON_COLORS[: len(self.w1)]

    @derived
    def limits(self) -> tuple[float, float]:
        """The range of both inputs in the picture."""
        return span(self.points, self.w1, self.p, least=(-2.4, 2.4), pad=0.1)

    @derived
    def extremes(self) -> tuple[float, float]:
        """About the lowest and the highest output within the limits."""
        side = np.linspace(*self.limits, 13)
        outputs = np.append(self.response(grid(side, side)), self.response(self.w1))
        return float(outputs.min()), float(outputs.max())

    def draw(self, stage: Stage, at: Moment[None]) -> None:
        stage.show(
            Figure("plane", _("The decision regions"), self.draw_plane),
            Figure("surface", _("The output as a surface"), self.draw_surface),
            more=[
                Figure(
                    "network", _("The network"), lambda stage, at: self.draw_network(stage, at, self.colors), weight=1.2
                )
            ],
            share=0.54,
        )

    def draw_plane(self, stage: Stage, at: Moment[None]) -> None:
        title = _("Each neuron makes one round region")
        plot = stage.plot("plane", title, ("$p₁$", *self.limits), ("$p₂$", *self.limits), equal=True)
        plot.contours(
            self.response,
            levels=[0.0],
            color="ink",
            width=2.5,
            fill=("negative", "positive"),
            alpha=0.18,
            cells=56,
            pin=True,
        )
        lowest, highest = self.extremes
        if lowest > 0 or highest <= 0:
            said = _("There is no boundary: every input is in class {sign}.")
            plot.note(said.format(sign="+1" if lowest > 0 else "−1"), side="below")
        self.draw_patterns(plot)
        self.draw_centers(plot)
        plot.handle("probe", self.p, lambda p: {"p": p}, color="ink", size=13, label=_("input $𝐩$"))

    def draw_surface(self, stage: Stage, at: Moment[None]) -> None:
        """Its box is as deep as it is high, which puts a² = 0 in the middle of the colors."""
        zoom = VIEW.of(at.display).get("plane") or (*self.limits, *self.limits)
        across, back = Axis("$p₁$", *zoom[:2]), Axis("$p₂$", *zoom[2:])
        height = Axis("$a²$", *extent(self.extremes, least=1.2))
        box = stage.space("surface", _("The output: blue is above 0, orange is below 0"), across, back, height)
        box.surface(Sheet(self.response, "signed"), cells=20, cut=0.0)

    def draw_patterns(self, plot: Plot) -> None:
        for target, color, shape, name in CLASSES:
            plot.dots(self.points[self.targets == target], color=color, size=20, shape=shape, name=name)
        if len(wrong := self.points[self.classes != self.targets]):
            plot.dots(wrong, color="bad", size=34, shape="ring", name=_("wrong class"))
        edit_points(
            plot,
            "pattern",
            self.data.rows,
            lambda rows: {"points": rows[:, :2], "targets": rows[:, 2]},
            new=(self.adds,),
            double=lambda q, point: {"targets": replaced(self.targets, q, -self.targets[q])},
        )

    def draw_centers(self, plot: Plot) -> None:
        """Each center is moved by a grip on a short stalk, since a pattern often lies right on it."""
        net, colors = self.net, self.colors
        radii = HALF_HEIGHT / np.maximum(np.abs(net.b1), 1e-6)
        stalk = plot.offset((0, 0), *STALK)
        for center, radius, color in zip(net.w1, radii, colors, strict=True):
            plot.circle(center, radius, color=color, width=1.4, dash="dash")
            plot.line([center, center + stalk], color=color, width=1.6)

        def moved(i: int, to: Array) -> Changes:
            return {"w1": replaced(net.w1, i, np.round(to - stalk, 1))}

        def widened(i: int, to: Array) -> Changes:
            return {"b1": replaced(net.b1, i, bias_for(norm(to - net.w1[i]), net.b1[i]))}

        def removed(i: int, point: Array) -> Changes | None:
            return without(net, i).weights if len(radii) > 1 else None

        plot.handles(
            "ring", net.w1 + np.outer(radii, (1, 0)), widened, color=colors, shape="diamond", size=12, key_step=0.05
        )
        plot.handles("center", net.w1 + stalk, moved, color=colors, size=16, key_step=0.1, remove=removed)
        plot.prompt(plot.offset(net.w1[0] + stalk, 0, 4), _("Drag"), side="above")
