"""Centers by clustering.

Clustering moves the hills to where the inputs are, without using the targets. Layer 2 then fits the targets.

Do: Drag a triangle to change where a center starts. Drag through empty space in the fit to add points.
Book: p. 17-23
Topics: RBF, k-means, Kohonen rule, competitive layer, unsupervised, spread
Order: 5
"""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    EMPTY,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Plot,
    Stage,
    Status,
    Steps,
    Switch,
    Trace,
    Verdict,
    _,
    answer,
    frac,
    history,
    ngettext,
    num,
    sentences,
    stream,
    sub,
    tup,
)
from nndgui.engine.supervised.radial_basis import Radial, kohonen_passes, map_passes, neighbourhoods, solved
from nndgui.engine.unsupervised.kmeans import kmeans, nearest_centre, starting_centres

from ..families.samples import FAR, Examples, own_points
from ._cluster_view import CENTER, Clusters, draw_heat_maps, draw_line, draw_plane, draw_shares, paint_points, shade_gap
from ._fitted import Fitted
from ._journeys_view import draw_journeys
from ._neurons import counted
from ._response_view import draw_response, input_axis, response_plot

MOST_POINTS = 1000
SQUARE = {"dataset": "square", "samples": 200}


class Pass(NamedTuple):
    net: Radial
    dist: Array
    sse: float


class CentersByClustering(Fitted[Pass]):
    hidden = Integer(
        5,
        _("hills $S¹$"),
        2,
        25,
        limits=(1, 50),
        help=_("There are never more hills than points, or than your own starting centers."),
    )
    spread = Number(
        8,
        _("spread"),
        1,
        20,
        limits=(0.01, 1000),
        help=_("It widens every hill. A spread of 1 gives the biases of Eq. (17.80)."),
    )
    dataset = Choice(
        "clumps", _("data"), {"clumps": _("two groups"), "sparse": _("few on the right"), "square": _("two inputs")}
    )
    method = Choice(
        "kohonen", _("method"), {"kohonen": _("Kohonen rule"), "map": _("feature map"), "kmeans": _("k-means")}
    )
    learning_rate = Number(0.1, _("learning rate $α$"), 0.01, 1, limits=(0, 1))
    neighbors = Integer(
        15,
        _("neighbors $n$"),
        1,
        60,
        limits=(1, MOST_POINTS),
        help=_("The width of a hill is set from so many of its nearest inputs."),
    )
    samples = Integer(60, _("points $Q$"), 10, 400, limits=(2, MOST_POINTS), group="More")
    noise = Number(0, _("noise $σ$"), 0, 0.5, limits=(0, 100), group="More")
    rho = Number(1e-6, _("penalty $ρ$"), 1e-6, 1, log=True, group="More")
    widen = Switch(
        False,
        _("use the spread on your own points"),
        group="More",
        help=_("Otherwise they get the biases of Eq. (17.80)."),
    )
    w1 = Numbers([], _("your own starting centers $𝐖¹$"), -2, 3, shape=[(0, 50), (1, 2)], limits=FAR, group="More")
    points = Fitted.points.but(shape=[(0, MOST_POINTS), (1, 2)])
    targets = Fitted.targets.but(shape=[(0, MOST_POINTS)])
    max_steps = Integer(30, _("maximum steps"), 1, 200, limits=(0, 2000), group="More")

    first = ("hidden", "spread", "dataset")
    needs = (
        Needs("spread", "widen", True, unless=lambda demo: not len(demo.points), implied=True),
        Needs("learning_rate", "method", "kohonen", "map"),
        Needs("samples noise", "points", EMPTY),
        Needs("hidden", "w1", EMPTY, unless=lambda demo: demo.hidden >= len(demo.w1), implied=True),
    )
    presets = {
        "As printed": {"spread": 1},
        "Centers in the wrong place": {"dataset": "sparse", "hidden": 8},
        "Exercise E17.15, 16 neurons": SQUARE | {"hidden": 16},
        "Exercise E17.15, 4 neurons": SQUARE | {"hidden": 4},
    }
    challenges = (
        Challenge(
            _("Start a center where no input is nearest to it."),
            lambda d, r: len(d.w1) and len(set(r["clusters"])) < len(d.w1),
            {"w1": [[-1.5], [-0.25], [1], [1.5]], "method": "kmeans"},
        ),
        Challenge(
            _("Choose the data with few points on the right. Bring the sum of squared errors below 0.25."),
            lambda d, r: d.dataset == "sparse" and r["sse"] < 0.25,
            {"dataset": "sparse", "hidden": 18},
        ),
    )

    @property
    def inputs(self) -> int:
        return self.points.shape[1] if len(self.points) else self.generated_inputs

    @property
    def generated_inputs(self) -> int:
        return 2 if self.dataset == "square" else 1

    @property
    def spread_in_use(self) -> float:
        return self.spread if self.widen or not len(self.points) else 1.0

    def adjust(self) -> dict[str, Adjust]:
        marks = () if self.spread_in_use == self.spread else ((self.spread_in_use, _("in use")),)
        return {"spread": Adjust(marks=marks)}

    def edited(self, rows: Array) -> Changes | None:
        """The hills keep their width when a generated point is moved."""
        changes = own_points(rows)
        return changes if changes is None or len(self.points) else {**changes, "widen": True}

    def check(self) -> None:
        super().check()
        if len(self.w1) and self.w1.shape[1] != self.inputs:
            said = ngettext(
                "w1: each row needs {n} number, like an input",
                "w1: each row needs {n} numbers, like an input",
                self.inputs,
            )
            raise ValueError(said.format(n=self.inputs))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Own centers give way to a new number of hills or of inputs, and own points to a new data set."""
        if "dataset" in changes:
            changes = {"points": [], "targets": [], "w1": []} | changes
        points = np.asarray(changes.get("points", self.points))
        inputs = points.shape[-1] if points.size else self.generated_inputs
        starts_afresh = "hidden" in changes or inputs != self.inputs
        return super().follow({"w1": []} | changes if starts_afresh else counted(changes))

    def truth(self, p: Array) -> Array:
        if p.shape[-1] == 2:
            return np.sin(2 * np.pi * p[..., 0]) * np.cos(2 * np.pi * p[..., 1])
        return 1 + np.sin(np.pi * (np.maximum(p[:, 0], 0) ** 2 if self.dataset == "sparse" else p[:, 0]))

    def generate(self) -> Examples:
        q, rng = self.samples, stream(self.source.seed, "inputs")
        if self.dataset == "square":
            p = rng.uniform((0, 2), (1, 3), (q, 2))
        else:
            share, left_end, right_start = (1 / 2, -1, 0.5) if self.dataset == "clumps" else (5 / 6, 0, 0.0)
            n = round(share * q)
            p = rng.permutation(np.append(rng.uniform(-2, left_end, n), rng.uniform(right_start, 2, q - n)))[:, None]
        return Examples(p, self.truth(p) + self.noise * stream(self.source.seed, "noise").standard_normal(q))

    def steps(self) -> Steps[Pass]:
        (p, t), before = self.data, None
        start = (
            self.w1
            if len(self.w1)
            else starting_centres(p, min(self.hidden, len(p)), stream(self.source.seed, "centres"))
        )
        learn = map_passes if self.method == "map" else kohonen_passes
        passes = kmeans(p, start) if self.method == "kmeans" else learn(p, start, self.learning_rate)
        for w1 in islice(passes, self.max_steps + 1):
            yield None
            dist = neighbourhoods(p, w1, self.neighbors)[1]
            net = solved(w1, 1 / (2**0.5 * self.spread_in_use * dist), p, t, self.rho)
            yield Pass(net, dist, net.sse(p, t))
            if before is not None and np.linalg.norm(w1 - before, axis=1).max() < 1e-6:
                return Status.CONVERGED
            before = w1
        return Status.MAX_STEPS

    def results(self, at: Moment[Pass]) -> dict[str, Any]:
        net = at.step.net
        return self.fit_results(net) | {"clusters": nearest_centre(self.data.p, net.w1), "dist": at.step.dist}

    def verdict(self, at: Moment[Pass]) -> Verdict:
        (p, t), (net, _dist, sse) = self.data, at.step
        said = _("The sum of squared errors is {sse}.").format(sse=num(sse, digits=3))
        if not at.k and at.status == Status.RUNNING:
            return Verdict(sentences(_("The centers have not moved yet."), said))
        clusters = nearest_centre(p, net.w1)
        if idle := len(net.w1) - len(np.unique(clusters)):
            lost = ngettext(
                "{n} center has no inputs in its cluster.", "{n} centers have no inputs in their clusters.", idle
            )
            return Verdict(sentences(lost.format(n=idle), said), "warn")
        if np.median(net.a1(p).sum(axis=1)) < 0.5:
            return Verdict(sentences(_("The hills are too narrow."), said), "warn")
        if sse < 0.005 * len(t):
            return Verdict(sentences(_("The network fits well where there are inputs."), said), "good")
        shares = np.bincount(clusters, (t - net.a2(p)) ** 2) / sse
        if len(net.w1) > 2 and shares.max() > 0.6:
            place = ", ".join(num(value, digits=2) for value in net.w1[shares.argmax()])
            return Verdict(
                sentences(_("Most of the error is near the center at {place}.").format(place=place), said), "warn"
            )
        if sse > 0.5 * len(t) * t.var():
            return Verdict(sentences(_("The fit is poor."), said), "warn")
        return Verdict(sentences(_("The network fits the points roughly."), said))

    def selected(self, at: Moment[Pass]) -> int:
        return min(CENTER.of(at.display), len(at.step.dist) - 1)

    def clusters(self, at: Moment[Pass]) -> Clusters:
        i, net = self.selected(at), at.step.net
        neighbors = neighbourhoods(self.data.p, net.w1[i : i + 1], self.neighbors)[0][0]
        trails = at.series("net.w1")[: at.k + 1]
        return Clusters(self.data, net, trails, nearest_centre(self.data.p, net.w1), i, neighbors)

    def draw(self, stage: Stage, at: Moment[Pass]) -> None:
        clusters = self.clusters(at)
        sse = Figure("sse", _("The error during clustering"), self.draw_sse)
        if self.inputs == 2:
            plane = Figure(
                "plane", _("The clusters"), lambda stage, at: self.edit_points(draw_plane(stage, clusters), clusters)
            )
            truth = self.truth if self.source.show_truth else None
            maps = Figure("maps", _("Target and output"), lambda stage, at: draw_heat_maps(stage, clusters, truth))
            stage.show(plane, maps, more=[sse], share=0.66)
            return
        stage.show(
            Figure("hills", _("The hills and the inputs"), lambda stage, at: draw_line(stage, clusters)),
            Figure("response", _("The fit"), lambda stage, at: self.draw_fit(stage, clusters)),
            more=[
                Figure("trails", _("How the centers move"), self.draw_trails),
                sse,
                Figure("shares", _("The error in each cluster"), lambda stage, at: draw_shares(stage, clusters)),
            ],
            share=0.56,
            below=True,
        )

    def edit_points(self, plot: Plot, clusters: Clusters) -> None:
        paint_points(plot, clusters, self.truth, self.edited)

    def draw_fit(self, stage: Stage, clusters: Clusters) -> None:
        plot = response_plot(stage, "response", _("Layer 2 then fits the targets"), clusters.across, self.data)
        shade_gap(plot, self.data.p[:, 0])
        self.source.draw_truth(plot, self.truth)
        draw_response(plot, clusters.net)
        self.edit_points(plot, clusters)

    def draw_trails(self, stage: Stage, at: Moment[Pass]) -> None:
        trails = at.series("net.w1")[:, :, 0]
        draw_journeys(stage, at, "trails", trails, input_axis(self.data, trails[0]))

    def draw_sse(self, stage: Stage, at: Moment[Pass]) -> None:
        history(stage, at, "sse", _("The sum of squared errors"), [Trace(at.series("sse"), color="ink")], log=True)

    def working(self, at: Moment[Pass]) -> list[str]:
        i, n = self.selected(at), min(self.neighbors, len(self.data.t))
        net, tag = at.step.net, sub(i + 1)
        dist, squares = answer(num(at.step.dist[i])), answer(num((at.step.dist[i] * n) ** 2))
        rule: list[str]
        if self.method == "kmeans":
            rule = [Featured(_("Each center moves to the mean of its cluster."))]
        else:
            moves = _("In one step, each input moves its nearest center.")
            too = _("In step 1, that center's neighbors in the grid move too.") if self.method == "map" else ""
            rule = [sentences(moves, too), Featured("$ᵢ𝐰(q) = ᵢ𝐰(q − 1) + α(𝐩(q) − ᵢ𝐰(q − 1))$")]
        distances = f"{frac(1, 'n')}\\sqrt{{\\sum_{{j=1}}^{{n}}‖𝐩ⱼ − {tag}𝐰‖²}}"
        root, bottom = f"\\sqrt{{{squares}}}", f"\\sqrt{{2}}·{num(self.spread_in_use)}·{dist}"
        return [
            *rule,
            "# " + _("Center {number}").format(number=i + 1),
            Featured(f"${tag}𝐰 = {answer(tup(net.w1[i], digits=3))}$"),
            f"$dist{tag} = {distances} = {frac(root, n)} = {dist}$",
            f"$b¹{tag} = {frac(1, bottom)} = {answer(num(net.b1[i]))}$",
        ]
