"""Hopfield network.

The network runs down its Lyapunov function to a minimum; weights place the minima, and gain pushes them into the
corners.

Do: Drag the start, and slide the gain through 1 to see one minimum split in two. Click a corner's star to store it as a
pattern.
Book: p. 21-11
Also: nnd18hn
Topics: Hopfield, Lyapunov function, attractor, associative memory, high gain, spurious patterns
Order: 1
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded
from nndgui.engine.hopfield import Hopfield
from nndgui.model.demo import Adjust, Challenge, Changes, Verdict, action, derived
from nndgui.model.notation import col, frac, mat, num, tup
from nndgui.model.parameters import Number, Numbers, Switch
from nndgui.picture import Stage

from ..ch18._flow import EPSILON, Flow, Now, draw_cursor, draw_curves, moment_of, now, roomy, states
from ..ch18._layer import colors_of
from ._hopfield_view import MOST_PATTERNS, draw_grids, draw_plane, draw_surface, draw_transfer

MOST = 36
LETTERS = ("11111 00100 00100 00100 00100", "10000 10000 10000 10000 11111", "10001 01010 00100 01010 10001")
T, L, X = ([2 * int(cell) - 1 for cell in rows.replace(" ", "")] for rows in LETTERS)


class Gain(Number):
    """Its slider stays above 0, but a typed 0 is taken, to show what a flat transfer function does."""

    def number(self, value: Any) -> Any:
        return Number(0, self.label, 0, self.hi).number(value)


class HopfieldNetwork(Flow):
    gain = Gain(1.4, "gain γ", 0.1, 100, log=True, positive=True)
    high_gain = Switch(False, "high-gain limit")
    a0 = Numbers([-0.95, 0.7], "start a(0)", -1, 1, shape=[(2, MOST)], symbol="a")
    w = Numbers([[0, 1], [1, 0]], "weights W", -12, 12, shape=[(2, MOST), (2, MOST)], symbol="w")
    b = Numbers([0, 0], "biases b", -12, 12, shape=[(2, MOST)], sliders=False)
    patterns = Numbers(
        [], "stored patterns", -1, 1, shape=[(0, MOST_PATTERNS), (2, MOST)], among=(-1, 1), symbol="p", group="More",
        help="While there are any, the Hebb rule sets W, and b is 0.",
    )  # fmt: skip
    zero_diagonal = Switch(False, "zero the diagonal of W", group="More")
    epsilon = EPSILON.but(group="More")
    duration = Flow.duration.but(10, hi=50)
    show_surface = Switch(False, "Surface", place="stage", help="Show the path on the surface of V.")

    trails = 20
    chance = {"a0": (-1, 1)}
    presets = {
        "Figure 21.3": {},
        "Saddle (Figure 21.6)": {"a0": [-0.9, 0.9]},
        "Spurious corners (P21.3)": {"patterns": [[1, 1], [-1, 1]], "a0": [0.1, -0.2]},
        "P21.4": {"high_gain": True, "w": [[7, 6], [6, -2]], "a0": [0.25, 0.25], "duration": 1},
        "Recall": {"high_gain": True, "duration": 1, "patterns": [T, L, X], "a0": X[:15] + [0] * 10},
    }
    challenges = (
        Challenge(
            "Make a network with one minimum.", lambda d, r: d.size == 2 and len(r["minima"]) == 1, {"gain": 0.5}
        ),
        Challenge(
            "Make a network with four minima.",
            lambda d, r: d.size == 2 and len(r["minima"]) == 4,
            {"w": [[2, 0], [0, 2]]},
        ),
    )

    @property
    def size(self) -> int:
        return self.patterns.shape[1] if len(self.patterns) else len(self.w)

    def check(self) -> None:
        if not len(self.patterns) and self.w.shape[0] != self.w.shape[1]:
            raise ValueError("w: needs as many columns as rows")
        for name in ("a0",) if len(self.patterns) or not self.b.any() else ("a0", "b"):
            if len(self.values[name]) != self.size:
                raise ValueError(f"{name}: needs {self.size} numbers, one for each neuron")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The start and the biases follow the number of neurons."""
        if not changes.keys() & {"patterns", "w"}:
            return changes
        patterns, w = (self.parameters[name].clean(changes.get(name, self.values[name])) for name in ("patterns", "w"))
        return {
            "a0": padded(self.a0, patterns.shape[1] if len(patterns) else len(w)),
            "b": padded(self.b, len(w)),
        } | changes

    def adjust(self) -> dict[str, Adjust]:
        typed = Adjust(visible=not len(self.patterns))
        return {
            "gain": Adjust(enabled=not self.high_gain),
            "w": typed,
            "b": typed,
            "show_surface": Adjust(enabled=self.size == 2),
        }

    @action("Forget patterns", enabled=lambda demo: len(demo.patterns))
    def forget(self, at: Now) -> Changes:
        """Go back to the typed weights and biases."""
        return {"patterns": []}

    @derived
    def network(self) -> Hopfield:
        w = self.patterns.T @ self.patterns if len(self.patterns) else self.w
        b = np.zeros(len(w)) if len(self.patterns) else padded(self.b, len(w))
        gain = math.inf if self.high_gain else self.gain if self.gain > 1e-100 else 0.0
        return Hopfield(w - self.zero_diagonal * np.diag(np.diag(w)), b, gain)

    @derived
    def minima(self) -> Array:
        return self.network.minima()

    @derived
    def eigenvalues(self) -> Array:
        return np.linalg.eigvalsh(-(self.network.w + self.network.w.T) / 2).round(12)

    def basins(self) -> Iterator[Array]:
        yield self.network.basins(self.minima)

    def start(self) -> Array:
        return self.network.start(self.a0)

    def solution(self, t: Array) -> Iterator[Array]:
        return self.network.path(self.a0, t, self.epsilon)

    def results(self, at: Now) -> dict[str, Any]:
        (t, a), network = now(at), self.network
        values = {"t": t, "a": a, "v": float(network.v(a)), "w": network.w, "eigenvalues": self.eigenvalues}
        return values | {"minima": self.minima if self.size == 2 else None}

    def verdict(self, at: Now) -> Verdict:
        a, network = now(at)[1], self.network
        if not network.gain:
            return Verdict(
                "At gain 0 the transfer function is flat: the output stays at 0, wherever it was meant to start.",
                "warn",
            )
        if (network.w != network.w.T).any():
            return Verdict(
                "$𝐖$ is not symmetric, so $V$ is not a Lyapunov function: it may rise, and the state may circle.",
                "warn",
            )
        if not at.k:
            return Verdict(f"It starts at $V = {num(network.v(a), 3)}$. Press play to watch it run downhill.")
        if at.status == "running" or np.abs(a - at.previous.y[max(at.k - 10, 0)]).max() > 0.004:
            return Verdict(f"{moment_of(at)} the state has run down to $V = {num(network.v(a), 3)}$.")
        near = self.minima[np.abs(self.minima - a).max(axis=1) < 0.1] if self.size == 2 else None
        if near is not None and not len(near):
            where = tup(a.round(2))
            if network.falls_from(a):
                return Verdict(
                    f"It is balanced at {where}, which is no minimum: a nudge would send it downhill.", "warn"
                )
            return Verdict(f"It has all but stopped at {where}, where $V$ is flat or nearly so.", "warn")
        if not len(self.patterns):
            return Verdict(
                f"It has run down to {'rest' if near is None else 'the minimum at ' + tup(near[0])}.", "good"
            )
        signs = np.sign(a.round(3))
        if not signs.any():
            return Verdict("Every output has ended at 0, so nothing is recalled.", "warn")
        for q in np.flatnonzero((self.patterns == signs).all(axis=1)):
            return Verdict(f"It has recalled stored pattern {q + 1}.", "good")
        for q in np.flatnonzero((self.patterns == -signs).all(axis=1)):
            return Verdict(f"A spurious end: the negative of pattern {q + 1}, which the Hebb rule stores too.", "warn")
        return Verdict("It has ended at a spurious state: nobody stored this.", "bad")

    def draw(self, stage: Stage, at: Now) -> None:
        network, a = self.network, states(at)
        v = network.v(a)
        if self.size > 2:
            stage.layout("grids grids grids", "state energy transfer", heights=(1.8, 1))
            draw_grids(stage, self.patterns, self.a0, a[at.k])
        else:
            if self.show_surface:
                stage.layout(
                    "plane plane surface surface", "state energy energy transfer", widths=(2, 1, 1, 2), heights=(2, 1)
                )
            else:
                stage.layout("plane state", "plane energy", "plane transfer", widths=(1.7, 1))
            basins = at.lately(self.basins) if len(self.minima) > 1 else np.zeros((1, 1))
            draw_plane(stage, at, network, self.minima, basins, self.patterns, self.a0)
            if self.show_surface:
                draw_surface(stage, at, network, v)
        colors = colors_of(2) if self.size == 2 else ["positive" if end > 0 else "negative" for end in a[-1]]
        plot = self.time_plot(stage, "state", "", "$𝐚$", (-1.1, 1.1))
        draw_curves(plot, at, a, colors, ["$a₁$", "$a₂$"] * (self.size == 2), pin=False)
        draw_cursor(plot, at, a[at.k], colors)
        plot = self.time_plot(stage, "energy", "", "$V$", roomy(v, least=(-0.2, 0.2)))
        draw_curves(plot, at, v[:, None], ["purple"], pin=False)
        draw_cursor(plot, at, v[at.k], "purple")
        draw_transfer(stage, network, a[at.k], colors)

    def working(self, at: Now) -> list[str]:
        (t, a), network = now(at), self.network
        curvature = "−𝐖" if (network.w == network.w.T).all() else "−½(𝐖 + 𝐖ᵀ)"
        integral = (
            ""
            if network.gain in (0, math.inf)
            else f" −\u00a0{frac(4, 'γπ²')}Σ\u202f\\text{{ln}}\u202fcos\u202f{frac('πa_i', 2)}"
        )
        return [
            "$ε\\dot{𝐚} = 𝐖𝐚 + 𝐛$ inside the cube" if self.high_gain else "$ε\\dot{𝐧} = −𝐧 + 𝐖𝐚 + 𝐛$",
            *([f"$𝐖 = Σ𝐩𝐩ᵀ{' − Q𝐈' * self.zero_diagonal} = {mat(network.w, most=4)}$"] if len(self.patterns) else []),
            f"$𝐚({num(t)}) = {col(a, most=4)}$",
            f"$V = −½𝐚ᵀ𝐖𝐚 − 𝐛ᵀ𝐚{integral} = {num(network.v(a))}$",
            *([f"Eigenvalues of ${curvature}$: {tup(self.eigenvalues)}"] if self.size <= 4 else []),
        ]
