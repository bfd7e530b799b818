"""Competitive learning.

Moving only the winner makes each prototype find a cluster; a neuron that never wins stays dead.

Do: Click to add a point or a prototype, drag to move one, right-click to remove it. Click a point to present it next.
The small knobs are where the prototypes start.
Book: p. 16-9
Also: nnd14cl
Topics: Kohonen rule, clustering, winner-take-all, dead neuron, conscience, unsupervised learning
Order: 2
"""

from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, perpendicular, replaced, unit
from nndgui.engine.competitive import Contest, competitive_learning, net_inputs, winner
from nndgui.model.demo import Challenge, Changes, Steps, Verdict, action
from nndgui.model.notation import count, num, tup
from nndgui.model.parameters import Numbers, Switch
from nndgui.model.run import Moment
from nndgui.picture import Axis, Plot, Stage, extent, series, shape_of, span

from ._presenting import NET_INPUT, Presenting, fresh, kohonen_lines, symbol
from ._regions import adds_prototypes, on_circle, shade_winners

DEAD = {
    "points": [[-1, 0], [0, 1], unit(np.ones(2))],
    "w": [unit(np.array(w)) for w in ([0, -1], [-2, 1], [-1, 2])],
    "learning_rate": 0.5,
    "order": [0, 1, 2] * 2,
}


class CompetitiveLearning(Presenting[Contest]):
    learning_rate = Presenting.learning_rate.but(0.4)
    conscience = Switch(False, "conscience", help="Lower the bias of each winner, so that the others get a chance.")
    net_input = NET_INPUT.but()
    w = Numbers(
        [[0.7071, 0.7071], [0.7071, -0.7071], [-1, 0]],
        "initial prototypes W",
        -1,
        1,
        shape=[(1, 8), 2],
        symbol="w",
        group="More",
    )
    points = Numbers(
        on_circle([105, 110, 115, 120, -10, -5, 0, 5, -120, -115, -110, -105]),
        "inputs p",
        -1,
        1,
        shape=[(0, 200), 2],
        group="More",
    )
    max_steps = Presenting.max_steps.but(48)

    presets = {
        "Book example, Eqs. (16.15) to (16.18)": {
            "points": [
                [-0.1961, 0.9806],
                [0.1961, 0.9806],
                [0.9806, 0.1961],
                [0.9806, -0.1961],
                [-0.5812, -0.8137],
                [-0.8137, -0.5812],
            ],
            "w": [[0.7071, -0.7071], [0.7071, 0.7071], [-1, 0]],
            "learning_rate": 0.5,
            "order": [1, 2, 4, 0, 3, 5] * 4,
        },
        "Dead neuron (P16.2)": DEAD,
        "Conscience (E16.4)": DEAD | {"conscience": True, "order": [0, 1, 2] * 10},
        "Restless": {"learning_rate": 0.95},
    }
    challenges = (
        Challenge(
            "Start a prototype where it never wins.",
            lambda d, r: r["status"] != "running" and r["wins"].any() and not r["wins"].all(),
            {"w": [[-0.4, 0.9], [0.6, -0.8], [-0.95, 0.3], [-1, 0]]},
        ),
        Challenge("Then switch the conscience on. Does the dead neuron find a cluster?"),
    )

    def steps(self) -> Steps[Contest]:
        order = self.schedule.tolist()
        yield from competitive_learning(self.w, self.points, order, self.learning_rate, self.net_input, self.conscience)
        return self.ending

    def clusters(self, w: Array) -> Array:
        return winner(net_inputs(w, self.points, self.net_input))

    def results(self, at: Moment[Contest]) -> dict[str, Any]:
        w, b, wins, _, n, i = at.step
        return {"w": w, "b": b, "n": n, "winner": i, "wins": wins, "clusters": self.clusters(w)}

    @action("Random prototypes")
    def scatter(self, at: Moment[Contest]) -> Changes:
        """Start the prototypes anywhere on the unit circle."""
        rng, counted = fresh(self.seed, at)
        return {"w": on_circle(rng.uniform(0, 360, len(self.w))).round(4), **counted}

    def dead(self, at: Moment[Contest]) -> list[int]:
        """The neurons without a win, once every point has had its turn."""
        tried = at.k and (at.k >= len(self.points) or at.status != "running")
        return np.flatnonzero(at.step.wins == 0).tolist() if tried else []

    def verdict(self, at: Moment[Contest]) -> Verdict:
        step, dead = at.step, self.dead(at)
        if not len(self.points):
            return Verdict("There are no inputs. Click in the plane to add some.")
        if step.q is None or step.winner is None:
            return Verdict("Each point has the color of the prototype that would win it. Press play.")
        if at.status == "running":
            share = num(100 * self.learning_rate, 3)
            return Verdict(f"${symbol(step.winner)}$ wins point {step.q + 1}, and it alone moves {share}% of the way.")
        if dead:
            names = ", ".join(f"${symbol(i)}$" for i in dead)
            return Verdict(f"\\bold{{Dead:}} {names} never won, and so never learned.", "warn")
        if not self.learning_rate:
            return Verdict("With $α = 0$ the winners do not move, so nothing is learned.", "warn")
        if self.learning_rate > 0.8:
            return Verdict("At this rate the prototypes never rest: each jumps to the last point that it won.", "warn")
        groups = count(len(set(self.clusters(step.w).tolist())), "cluster")
        return Verdict(f"After {count(at.k, 'step')} the prototypes divide the points into {groups}.", "good")

    def placed(self, p: Array) -> Array:
        return unit(p).round(4) if self.net_input == "inner" else p

    def draw(self, stage: Stage, at: Moment[Contest]) -> None:
        stage.layout("plane wins", "plane biases" if self.conscience else "plane wins", widths=(2.3, 1))
        step, w, trails, size = at.step, at.glide("w"), at.series("w"), len(self.w)
        colors, (lo, hi) = [series(i) for i in range(size)], extent(self.points, trails, least=1.2)
        plot = stage.plot("plane", "", ("$p₁$", lo, hi), ("$p₂$", lo, hi), equal=True)
        plot.circle((0, 0), 1)
        shade_winners(plot, w, self.net_input, colors)
        clusters, dead, winners = self.clusters(w), self.dead(at), at.series("winner")[: at.k]
        for i, color in enumerate(colors):
            trail = np.vstack([self.w[i], trails[: at.k][winners == i, i], w[i]])
            plot.line(trail, color, 1.5 if len(trail) < 60 else 1 / plot.scale, alpha=0.6, pin=True)
            plot.dots(trail[-30:-1], color, 4, alpha=0.6)
            plot.dots(self.points[clusters == i], color, 12, shape=shape_of(i))
        if step.q is not None and step.winner is not None:
            p, old = self.points[step.q], at.previous.w[step.winner]
            plot.line([old, p], "ink", 1.4, dash="dash")
            plot.arrow(old, w[step.winner], "ink", 2.5)
            plot.dots(p, "ink", 25, shape="ring")
        for i, color in enumerate(colors):
            plot.arrow((0, 0), w[i], color, 3)
            beside = 0.62 * w[i] + (0.17 if i in dead else 0.09) * hi * perpendicular(unit(w[i]))
            plot.label(beside, f"${symbol(i)}$" + " dead" * (i in dead), color, 1.2, "center")
        self.grips(plot, at, colors)

        names = Axis("neuron", -0.6, size - 0.4, ticks={i: str(i + 1) for i in range(size)})
        wins = stage.plot("wins", "Wins", names, Axis("", *span(1.1 * at.last.wins, least=(0, 5)), whole=True))
        wins.bars(range(size), step.wins, colors)
        for i, won in enumerate(step.wins):
            wins.label(
                (i, won), "dead" if i in dead else str(won), "bad" if i in dead else colors[i], 0.92, "above", gap=2
            )
        if self.conscience:
            biases = stage.plot("biases", "Biases $b$", names, ("", *span(at.series("b"), least=(-1, 0))))
            biases.bars(range(size), at.glide("b"), colors)

    def grips(self, plot: Plot, at: Moment[Contest], colors: list[str]) -> None:
        points, w, rows = self.points, self.w, np.arange(len(self.points))
        plot.handles(
            "point",
            points,
            lambda q, p: {"points": replaced(points, q, self.placed(p))},
            None,
            click=lambda q, _: self.choose(q, at),
            remove=lambda q, _: self.keeping(rows != q),
        )
        plot.handles(
            "initial prototype",
            w,
            lambda i, p: {"w": replaced(w, i, p)},
            colors,
            size=13,
            remove=lambda i, _: {"w": np.delete(w, i, axis=0)},
        )
        name, old = ("w", w) if adds_prototypes(plot, at.display) else ("points", points)
        plot.background("add", click=lambda p: {name: [*old, self.placed(p)]})
        self.offer_to_present(plot, at)

    def working(self, at: Moment[Contest]) -> list[str]:
        step, net = at.step, "𝐖𝐩" if self.net_input == "inner" else "−‖ᵢ𝐰 − 𝐩‖"
        net += " + 𝐛" * self.conscience
        if step.q is None or (i := step.winner) is None:
            return [f"$𝐚 = compet({net})$", "# The winner learns", "$ᵢ𝐰 ← ᵢ𝐰 + α(𝐩 − ᵢ𝐰)$"]
        return [
            f"$𝐧 = {net}$",
            f"$= {tup(step.n, 3)}ᵀ$",
            f"# Neuron {i + 1} wins",
            *kohonen_lines(symbol(i), at.previous.w[i], self.points[step.q], self.learning_rate, step.w[i]),
        ]
