"""Centers by clustering.

Clustering puts hills where the inputs are and sizes them to fit, without ever looking at the targets.

Do: Drag a triangle to move where a center starts. Click a center to see its neighbors and its bias. Drag through empty
space to paint points.
Book: p. 17-23
Topics: RBF, k-means, Kohonen rule, competitive layer, unsupervised, spread
Order: 5
"""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.kmeans import kmeans, nearest_centre, starting_centres
from nndgui.engine.radial import Radial, kohonen_passes, neighbourhoods, solved
from nndgui.model.demo import Adjust, Challenge, Changes, Steps, Verdict
from nndgui.model.notation import count, frac, num, sub, tup
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Stage
from nndgui.picture.history import Trace, history

from ..ch13._data import FAR, Examples
from ._cluster_view import ClusterView
from ._radial import Fitted, counted

MOST_POINTS = 1000
SQUARE = {"dataset": "square", "samples": 200}


class Pass(NamedTuple):
    net: Radial
    dist: Array
    sse: float


class CentersByClustering(Fitted[Pass]):
    hidden = Integer(8, "hills S¹", 2, 25, limits=(1, 50), help="No more are used than there are points.")
    spread = Number(
        8, "spread", 1, 20, limits=(0.01, 1000), help="Widens every hill. 1 gives the biases of Eq. (17.80)."
    )
    dataset = Choice("clumps", "data", ["clumps", "sparse", "square"])
    method = Choice("kohonen", "method", {"kohonen": "Kohonen rule", "kmeans": "k-means"})
    learning_rate = Number(0.1, "learning rate α", 0.01, 1, limits=(0, 1))
    neighbors = Integer(15, "neighbors n", 1, 60, limits=(1, MOST_POINTS), help="Inputs that set a hill's width.")
    samples = Integer(60, "points Q", 10, 400, limits=(2, MOST_POINTS), group="More")
    noise = Number(0, "noise σ", 0, 0.5, limits=(0, 100), group="More")
    rho = Number(1e-6, "penalty ρ", 1e-6, 1, log=True, group="More")
    w1 = Numbers([], "own starting centers w¹", -2, 3, shape=[(0, 50), (1, 2)], limits=FAR, group="More")
    points = Fitted.points.but(shape=[(0, MOST_POINTS), (1, 2)])
    targets = Fitted.targets.but(shape=[(0, MOST_POINTS)])
    max_steps = Integer(30, "most passes", 1, 200, limits=(0, 2000), group="More")

    generators = ("samples", "noise")
    presets = {
        "As printed": {"spread": 1},
        "Centers in the wrong place": {"dataset": "sparse"},
        "Exercise E17.15, 16 neurons": SQUARE | {"hidden": 16},
        "Exercise E17.15, 4 neurons": SQUARE | {"hidden": 4},
    }
    challenges = (
        Challenge(
            "Start a center where it never wins a point.",
            lambda d, r: len(d.w1) and len(set(r["clusters"])) < len(d.w1),
            {"w1": [[-1.5], [-0.25], [1], [1.5]], "method": "kmeans"},
        ),
        Challenge(
            "On the sparse data, bring the squared error below 0.25.",
            lambda d, r: d.dataset == "sparse" and r["sse"] < 0.25,
            {"dataset": "sparse", "hidden": 18},
        ),
    )

    @property
    def inputs(self) -> int:
        return self.points.shape[1] if len(self.points) else 1 + (self.dataset == "square")

    def check(self) -> None:
        super().check()
        if len(self.w1) and self.w1.shape[1] != self.inputs:
            raise ValueError(f"w1: each row needs {count(self.inputs, 'number')}, as the inputs have")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Own centers give way to a new number of hills or of inputs, and own points to a new data set."""
        if "dataset" in changes:
            changes = {"points": [], "targets": [], "w1": []} | changes
        points = np.asarray(changes.get("points", self.points))
        inputs = points.shape[-1] if points.size else 1 + (self.dataset == "square")
        return {"w1": []} | changes if "hidden" in changes or inputs != self.inputs else counted(changes)

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | {"learning_rate": Adjust(enabled=self.method == "kohonen")}

    def truth(self, p: Array) -> Array:
        if p.shape[-1] == 2:
            return np.sin(2 * np.pi * p[..., 0]) * np.cos(2 * np.pi * p[..., 1])
        return 1 + np.sin(np.pi * (np.maximum(p[:, 0], 0) ** 2 if self.dataset == "sparse" else p[:, 0]))

    def generate(self) -> Examples:
        q, rng = self.samples, stream(self.seed, "inputs")
        if self.dataset == "square":
            p = rng.uniform((0, 2), (1, 3), (q, 2))
        else:
            share, left_end, right_start = (1 / 2, -1, 0.5) if self.dataset == "clumps" else (5 / 6, 0, 0.0)
            n = round(share * q)
            p = rng.permutation(np.append(rng.uniform(-2, left_end, n), rng.uniform(right_start, 2, q - n)))[:, None]
        return Examples(p, self.truth(p) + self.noise * stream(self.seed, "noise").standard_normal(q))

    def steps(self) -> Steps[Pass]:
        (p, t), before = self.data, None
        start = self.w1 if len(self.w1) else starting_centres(p, min(self.hidden, len(p)), stream(self.seed, "centres"))
        passes = kmeans(p, start) if self.method == "kmeans" else kohonen_passes(p, start, self.learning_rate)
        for w1 in islice(passes, self.max_steps + 1):
            yield None
            dist = neighbourhoods(p, w1, self.neighbors)[1]
            net = solved(w1, 1 / (2**0.5 * self.spread * dist), p, t, self.rho)
            yield Pass(net, dist, net.sse(p, t))
            if before is not None and np.linalg.norm(w1 - before, axis=1).max() < 1e-6:
                return "converged"
            before = w1
        return "max_steps"

    def results(self, at: Moment[Pass]) -> dict[str, Any]:
        net = at.step.net
        return self.fit_results(net) | {"clusters": nearest_centre(self.data.p, net.w1), "dist": at.step.dist}

    def verdict(self, at: Moment[Pass]) -> Verdict:
        net, passes = at.step.net, count(at.k, "pass", "passes")
        said = f"{'Settled after' if at.status == 'converged' else 'After'} {passes}" if at.k else "At the start"
        said += f": squared errors sum to {num(at.step.sse, 3)}."
        clusters = nearest_centre(self.data.p, net.w1)
        if idle := len(net.w1) - len(np.unique(clusters)):
            return Verdict(f"\\bold{{{count(idle, 'center wins', 'centers win')} no point.}} {said}", "warn")
        if np.median(net.a1(self.data.p).sum(axis=1)) < 0.5:
            return Verdict(f"\\bold{{The hills are too narrow.}} {said}", "warn")
        if at.step.sse < 0.005 * len(self.data.t):
            return Verdict(f"\\bold{{A good fit.}} {said}", "good")
        shares = np.bincount(clusters, (self.data.t - net.a2(self.data.p)) ** 2) / at.step.sse
        if at.k and len(net.w1) > 2 and shares.max() > 0.6:
            place = ", ".join(num(value, 2) for value in net.w1[shares.argmax()])
            return Verdict(f"{said} The center at {place} has {shares.max():.0%} of that.", "warn")
        if at.step.sse > 0.5 * len(self.data.t) * self.data.t.var():
            return Verdict(f"\\bold{{A poor fit.}} {said}", "warn")
        return Verdict(said)

    def selected(self, at: Moment[Pass]) -> int:
        return min(at.display.get("center", 0), len(at.step.dist) - 1)

    def draw(self, stage: Stage, at: Moment[Pass]) -> None:
        i, net = self.selected(at), at.step.net
        neighbors = neighbourhoods(self.data.p, net.w1[i : i + 1], self.neighbors)[0][0]
        view = ClusterView(self, stage, at, net, i, neighbors, nearest_centre(self.data.p, net.w1))
        view.draw_line() if self.inputs == 1 else view.draw_plane()
        history(stage, at, "sse", "Squared errors", [Trace(at.series("sse"))], log=True, step_label="pass")

    def working(self, at: Moment[Pass]) -> list[str]:
        i, n = self.selected(at), min(self.neighbors, len(self.data.t))
        net, dist, tag = at.step.net, at.step.dist[i], sub(i + 1)
        root, bottom = f"\\sqrt{{{num((dist * n) ** 2)}}}", f"\\sqrt{{2}}·{num(self.spread)}·{num(dist)}"
        return [
            "$ᵢ𝐰 ←$ the mean of its points" if self.method == "kmeans" else "Winner: $ᵢ𝐰 ← ᵢ𝐰 + α(𝐩 − ᵢ𝐰)$",
            f"# Center {i + 1}, at {tup(net.w1[i], 3)}",
            f"$dist{tag} = {frac(1, 'n')}\\sqrt{{Σ‖𝐩 − {tag}𝐰‖²}} = {frac(root, n)} = {num(dist)}$",
            f"$b¹{tag} = {frac(1, bottom)} = {num(net.b1[i])}$",
        ]
