"""Graphical instar.

At each step, an active instar moves its weight vector $𝐰$ the fraction $α$ of the way to the input $𝐩$.

Do: Press Update. Drag p, the initial w, or the tip of the thick arrow to set α. Click to add an input.
Book: p. 15-15
Also: nnd13gis
Topics: associative learning, instar rule, weight vector, learning rate, recognition
Order: 4
"""

from itertools import cycle
from typing import Any

import numpy as np

from nndgui.demo import (
    GIVEN,
    PLAY,
    STEP,
    Adjust,
    Array,
    Challenge,
    Changes,
    Demo,
    Figure,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Trace,
    Verdict,
    _,
    action,
    extent,
    history,
    norm,
    num,
    pairs,
    unit,
)
from nndgui.engine.arrays import perpendicular, replaced
from nndgui.engine.unsupervised.associative import Association, instar
from nndgui.picture.sketch import Side

from ._belt import SIGNED
from ._instar import response_working, update_working

MOST_INPUTS = 100
MOST_LABELS = 12
CROWDED = 20
"""Labels and handles that are fewer nominal pixels apart would cover each other."""


class GraphicalInstar(Demo[Association]):
    learning_rate = Number(0.5, _("learning rate $α$"), 0, 1, limits=(0, 2))
    w = Numbers([1, -0.5], _("initial weights $𝐰$"), -1.2, 1.2, shape=[2])
    points = Numbers([[0.5, 1]] * 4, _("inputs $𝐩$"), -1.2, 1.2, shape=[(0, MOST_INPUTS), 2], group="More")
    p0 = Numbers(
        [],
        _("repeating values of $p⁰$"),
        0,
        1,
        shape=[(0, MOST_INPUTS)],
        among=[0, 1],
        whole=True,
        help=_("Each step takes the next 0 or 1 from this list. If the list is empty, the instar is always active."),
        group="More",
    )
    w0 = Number(3, _("fixed weight $w⁰$"), 0, 5, limits=SIGNED)
    b = Number(-2, _("bias $b$"), -3, 0)

    first = ("learning_rate", "w")
    opens_at = 0
    pace = 1.0
    needs = (Needs("w0 b", "p0", GIVEN),)
    presets = {
        "One jump": {"learning_rate": 1},
        "P15.5": {"w": [0, 0], "points": [[-1, 1]] * 4, "p0": [0, 1], STEP: 1},
        "Exercise E15.5": {
            "w": [0, 0],
            "learning_rate": 0.6,
            "w0": 1,
            "b": -0.5,
            "p0": [1, 0],
            "points": [[0.174, 0.985], [-0.174, 0.985]] * 3,
        },
    }
    challenges = (
        Challenge(
            _("With α below 1, bring the weight vector to within 0.01 of the input."),
            lambda d, r: r["distance"] is not None and r["distance"] < 0.01 and d.learning_rate < 1,
            {"learning_rate": 0.8},
        ),
        Challenge(_("Present two inputs in turn. Where does the weight vector end, and how long is it?")),
    )

    def steps(self) -> Steps[Association]:
        stimuli = zip(cycle(self.p0.tolist() or [None]), self.points, strict=False)
        yield from instar(self.w, stimuli, self.learning_rate, self.w0, self.b)
        return Status.FINISHED

    def adjust(self) -> dict[str, Adjust]:
        return dict.fromkeys(("w0", "b"), Adjust(visible=bool(len(self.p0))))

    @action(_("Update"), enabled=lambda demo: len(demo.points))
    def update(self, at: Moment[Association]) -> Changes:
        """Take the next step. After the last step, present the last input again."""
        points = list(self.points)
        if at.k == len(points) < MOST_INPUTS:
            points.append(points[-1])
        return {"points": points, STEP: at.k, PLAY: at.k + 1}

    def results(self, at: Moment[Association]) -> dict[str, Any]:
        return {"w": at.step.w, "a": at.step.a, "distance": norm(at.step.p - at.step.w) if at.k else None}

    def verdict(self, at: Moment[Association]) -> Verdict:
        step, share = at.step, num(100 * self.learning_rate, digits=3)
        if not len(self.points):
            return Verdict(_("There are no inputs."), hint=_("Click in the plane to add one."))
        if not at.k:
            return Verdict(_("When the instar is active, $𝐰$ moves {share}% of the way to $𝐩$.").format(share=share))
        if not step.a:
            said = _("The instar is silent, so $𝐰$ does not move. The net input is {n}.")
            return Verdict(said.format(n=num(step.n, digits=3)), "warn")
        said = _("$𝐰$ has moved {share}% of the way to $𝐩$. The distance that remains is {distance}.")
        return Verdict(said.format(share=share, distance=num(norm(step.p - step.w), digits=3)))

    def draw(self, stage: Stage, at: Moment[Association]) -> None:
        stage.show(
            Figure("plane", _("Vectors"), self.draw_plane),
            Figure("distance", _("Distance"), self.draw_distance),
            more=[Figure("table", _("Table"), self.draw_table)],
            share=0.68,
        )

    def draw_plane(self, stage: Stage, at: Moment[Association]) -> None:
        trail, w = at.series("w"), at.glide("w")
        lo, hi = extent(trail, self.points, least=1.25)
        title = _("The weight vector moves straight toward the input")
        plot = stage.plot("plane", title, ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        plot.circle((0, 0), 1)
        if len(self.p0):
            plot.halfplane(w, self.b, name=_("fires without $p⁰$"))
        plot.line(np.vstack([trail[: at.k], w]), color="accent", width=1.6, alpha=0.5, pin=True)
        reached = at.k - 1 if at.k and at.phase < 1 else at.k
        if len(self.points):
            self.draw_next_step(plot, at, reached)
        plot.dots(trail[at.k + 1 :], color="accent", size=10, alpha=0.35)
        plot.dots(trail[: at.k], color="accent", size=10)
        plot.arrow((0, 0), w, color="accent", width=4)
        labeled = np.empty((0, 2))
        for q in (reached, *range(min(reached, MOST_LABELS))):
            spot = w if q == reached else trail[q]
            if (np.abs(labeled - plot.px(spot)).max(axis=1) > CROWDED * plot.scale).all():
                labeled = np.vstack([labeled, plot.px(spot)])
                plot.label(spot, f"$𝐰({q})$", color="accent", size=1.4, side="right", gap=12)
        self.draw_handles(plot)

    def draw_handles(self, plot: Plot) -> None:
        """Inputs that are equal share one handle."""
        plot.handle("initial weight", self.w, lambda p: {"w": p}, key_step=0.05)
        distinct = np.unique(self.points, axis=0)
        equal = [(self.points == p).all(axis=1) for p in distinct]
        plot.handles(
            "input",
            distinct,
            lambda i, p: {"points": replaced(self.points, equal[i], p)},
            color="green",
            key_step=0.05,
            remove=lambda i, _point: {"points": self.points[~equal[i]]},
        )
        plot.background("add an input", click=lambda p: {"points": [*self.points, p]})
        if len(distinct):
            plot.prompt(self.points[0], _("Drag the input"), side="above left")

    def draw_next_step(self, plot: Plot, at: Moment[Association], q: int) -> None:
        """The input after step q, and unless Ask is on, the move toward it."""
        p, start = self.points[min(q, len(self.points) - 1)], at.steps[q].w
        plot.arrow((0, 0), p, color="green", width=4)
        plot.label(p, "$𝐩$", color="green", size=1.4, gap=12)
        if at.asking:
            return
        plot.line([start, p], color="muted", width=1.6, dash="dash")
        way = p - start
        pixels = np.abs(plot.px(p) - plot.px(start)).max() / plot.scale
        p0 = self.p0[q % len(self.p0)] if len(self.p0) else None
        _before, coming = instar(start, [(p0, p)], self.learning_rate, self.w0, self.b)
        if not coming.a:
            plot.label(start + way / 2, _("no change in the next step"), color="muted", size=1.1)
        elif pixels > 30:
            plot.arrow(at.glide("w"), coming.w, color="second", width=6)
            if pixels > 110:  # any nearer, the label would cover the arrow of p
                middle = (start + coming.w) / 2
                side: Side = "left" if middle[0] > 0 else "right"
                plot.label(middle, "$α(𝐩 − 𝐰)$", color="second", size=1.4, side=side, gap=14)
            self.draw_rate_handle(plot, start, way)

    def draw_rate_handle(self, plot: Plot, start: Array, way: Array) -> None:
        """It steps aside from another handle, so that both can be grabbed. Only its place along the `way` counts."""

        def moved(to: Array) -> Changes:
            share = (to - start) @ way / (way @ way)
            return {"learning_rate": round(min(max(share, 0), 1), 2)}

        knob = tip = start + self.learning_rate * way
        gaps = np.linalg.norm(plot.px([*self.points, self.w]) - plot.px(tip), axis=1)
        if gaps.min() < CROWDED * plot.scale:
            across = unit(perpendicular(way))
            outward = across if across @ tip >= 0 else -across
            knob = plot.offset(tip, *(28 * outward))
            plot.line([tip, knob], color="second", width=1.6)
        plot.handle("change", knob, moved, color="second", shape="diamond", size=12)

    def draw_distance(self, stage: Stage, at: Moment[Association]) -> None:
        trail = at.series("w")
        inputs = np.vstack([self.points[:1], self.points]) if len(self.points) else trail
        distances = np.linalg.norm(inputs[: at.count] - trail, axis=1)
        title = _("The distance to the input shrinks")
        plot = history(stage, at, "distance", title, [Trace(distances)], label="$‖𝐩 − 𝐰‖$", least=(0, 1))
        plot.dots(pairs(np.arange(at.count), distances), color="accent", size=10, alpha=0.35)

    def draw_table(self, stage: Stage, at: Moment[Association]) -> None:
        steps = at.steps
        stage.table(
            "table",
            _("The weights after each step"),
            ["$q$", "$a$", "$w₁$", "$w₂$"],
            at.count,
            lambda q: [str(q), steps[q].a, *steps[q].w],
            current=at.k,
            click=lambda q: {STEP: q},
            shares=[1, 1, 2, 2],
        )

    def working(self, at: Moment[Association]) -> list[str]:
        response = response_working(at, self.w0, self.b) if len(self.p0) else [_("The instar is active, so $a = 1$.")]
        return [*response, *update_working(at, self.learning_rate)]
