"""Hopfield network.

The state moves downhill on the Lyapunov function $V$ until it reaches a minimum. The start decides which minimum.

Do: Drag the start into the other colored region. Lower the gain below 1. Click a star to store its corner as a pattern.
Book: p. 21-11
Also: nnd18hn
Topics: Hopfield, Lyapunov function, attractor, associative memory, high gain, spurious patterns
Order: 1
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from nndgui.demo import (
    EMPTY,
    GIVEN,
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Figure,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Switch,
    Verdict,
    _,
    action,
    derived,
    num,
    stream,
    tup,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.continuous_hopfield import Hopfield
from nndgui.engine.dynamics.hopfield_design import Rule, designed, error_rates
from nndgui.engine.dynamics.zero_one_hopfield import Network, ZeroOneHopfield

from ..families.flow import (
    EPSILON,
    Flow,
    Now,
    draw_cursor,
    draw_curves,
    draw_path,
    hides_analysis,
    hides_end,
    now,
    roomy,
    states,
    time_text,
)
from ._capacity_view import FLIPS, draw_capacity
from ._hopfield_view import (
    MOST_PATTERNS,
    draw_corners,
    draw_grids,
    draw_minima,
    draw_start,
    draw_surface,
    draw_transfer,
    landscape_plot,
)
from ._working import Curvature, corner_lines, curvature_lines, design_lines, minima_lines, motion_line, state_lines

MOST = 36
AT_REST = 0.02
"""An output that changes by less than this in one time constant has come to rest."""
MOST_SEARCHED = 12
"""Every corner of a network up to this size is tested."""
RULES = {
    Rule.HEBB.value: _("Hebb"),
    Rule.PSEUDOINVERSE.value: _("pseudoinverse"),
    Rule.LI_MICHEL.value: _("Li and Michel"),
}
LETTERS = ("11111 00100 00100 00100 00100", "10000 10000 10000 10000 11111", "10001 01010 00100 01010 10001")
T, L, X = ([2 * int(cell) - 1 for cell in rows.replace(" ", "")] for rows in LETTERS)


class Gain(Number):
    """Its slider stays above 0, but a typed 0 is taken, to show what a flat transfer function does."""

    def number(self, value: Any) -> Any:
        return Number(0, self.label, 0, self.hi).number(value)


class HopfieldNetwork(Flow):
    gain = Gain(1.4, _("gain $γ$"), 0.1, 100, log=True, positive=True)
    high_gain = Switch(False, _("high-gain limit"))
    a0 = Numbers([-0.95, 0.7], _("start $𝐚(0)$"), -1, 1, shape=[(2, MOST)], symbol="a")
    w = Numbers([[0, 1], [1, 0]], _("weights $𝐖$"), -12, 12, shape=[(2, MOST), (2, MOST)], symbol="w")
    b = Numbers([0, 0], _("biases $𝐛$"), -12, 12, shape=[(2, MOST)], sliders=False)
    patterns = Numbers(
        [], _("stored patterns"), -1, 1, shape=[(0, MOST_PATTERNS), (2, MOST)], among=(-1, 1), symbol="p", group="More",
        help=_("If there are stored patterns, the rule sets W and b."),
    )  # fmt: skip
    rule = Choice(Rule.HEBB.value, _("rule that stores the patterns"), RULES, group="More")
    capacity = Switch(
        False,
        _("capacity test"),
        group="More",
        help=_("Store the patterns one by one, and count the wrong recalls at high gain."),
    )
    seed = Seed(group="More")
    coding = Choice(
        "signed", _("range of the outputs"), {"signed": _("−1 to 1"), "zero_one": _("0 to 1")}, group="More"
    )
    zero_diagonal = Switch(False, _("set the diagonal of $𝐖$ to 0"), group="More")
    epsilon = EPSILON.but(group="More")
    duration = Flow.duration.but(10, hi=50)
    show_surface = Switch(False, _("Surface"), place="stage", help=_("Show the path on the surface of V."))

    first = ("gain", "high_gain", "a0")
    trails = 20
    needs = (
        Needs("gain", "high_gain", False),
        Needs("w b coding", "patterns", EMPTY),
        Needs("rule capacity", "patterns", GIVEN),
        Needs("seed", "capacity", True),
    )
    presets = {
        "Figure 21.3": {},
        "Saddle (Figure 21.6)": {"a0": [-0.5, 0.5]},
        "Spurious corners (P21.3)": {"patterns": [[1, 1], [-1, 1]], "a0": [0.1, -0.2]},
        "P21.4": {"high_gain": True, "w": [[7, 6], [6, -2]], "a0": [0.25, 0.25], "duration": 1},
        "Recall": {"high_gain": True, "duration": 1, "patterns": [T, L, X], "a0": X[:15] + [0] * 10},
    }
    challenges = (
        Challenge(
            _("Make a network with one minimum."), lambda d, r: d.size == 2 and len(r["minima"]) == 1, {"gain": 0.5}
        ),
        Challenge(
            _("Make a network with four minima."),
            lambda d, r: d.size == 2 and len(r["minima"]) == 4,
            {"w": [[2, 0], [0, 2]]},
        ),
    )

    @property
    def size(self) -> int:
        return self.patterns.shape[1] if len(self.patterns) else len(self.w)

    @property
    def chance(self) -> Mapping[str, tuple[float, float]]:  # type: ignore[override]
        return {"a0": (self.network.low, 1)}

    def check(self) -> None:
        if not len(self.patterns) and self.w.shape[0] != self.w.shape[1]:
            raise ValueError("w: " + _("needs as many columns as rows"))
        for name in ("a0",) if len(self.patterns) or not self.b.any() else ("a0", "b"):
            if len(self.values[name]) != self.size:
                raise ValueError(f"{name}: " + _("needs {count} numbers, one for each neuron").format(count=self.size))

    def follow(self, changes: dict[str, Any]) -> Changes:
        """The start and the biases follow the number of neurons, and the start keeps its place in a new range."""
        if self.cleaned("coding", changes.get("coding", self.coding)) != self.coding:
            changes = {
                "a0": (self.a0 + 1) / 2 if self.coding == "signed" else np.clip(2 * self.a0 - 1, -1, 1)
            } | changes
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
            "w": typed,
            "b": typed,
            "a0": Adjust(range=(self.network.low, 1)),
            "show_surface": Adjust(enabled=self.size == 2),
        }

    @action(_("Forget patterns"), enabled=lambda demo: len(demo.patterns))
    def forget(self, at: Now) -> Changes:
        """Go back to the typed weights and biases."""
        return {"patterns": []}

    @derived
    def network(self) -> Network:
        gain = math.inf if self.high_gain else self.gain if self.gain > 1e-100 else 0.0
        kind = ZeroOneHopfield if self.coding == "zero_one" and not len(self.patterns) else Hopfield
        return kind(*self.weights(self.patterns), gain)

    def weights(self, patterns: Array) -> tuple[Array, Array]:
        """The W and b that store these patterns, or without any, those that were typed."""
        w, b = designed(patterns, self.rule) if len(patterns) else (self.w, padded(self.b, len(self.w)))
        return w - np.diag(np.diag(w)) if self.zero_diagonal else w, b

    @derived
    def minima(self) -> Array:
        return self.network.minima()

    @derived
    def level_edges(self) -> Array:
        return self.network.level_edges()

    @derived
    def stable_corners(self) -> Array | None:
        return self.network.stable_corners() if self.high_gain and self.size <= MOST_SEARCHED else None

    @derived
    def curvature(self) -> Curvature:
        return Curvature.of(self.network.w)

    @property
    def tests_capacity(self) -> bool:
        return self.capacity and len(self.patterns) > 0

    def capacity_test(self) -> Iterator[Array | None]:
        """The error rates so far: a row for each number of stored patterns, and a column for each number of flips."""
        flips = [number for number in FLIPS if number <= self.size]
        rows = []
        for stored in range(1, len(self.patterns) + 1):
            patterns, rng = self.patterns[:stored], stream(self.seed, "capacity", stored)
            rows.append((yield from error_rates(*self.weights(patterns), patterns, flips, rng)))
            yield np.array(rows)

    def basins(self) -> Iterator[Array]:
        yield self.network.basins(self.minima)

    def start(self) -> Array:
        return self.network.start(self.a0)

    def solution(self, t: Array) -> Iterator[Array]:
        return self.network.path(self.a0, t, self.epsilon)

    def results(self, at: Now) -> dict[str, Any]:
        (t, a), network = now(at), self.network
        values = {"t": t, "a": a, "v": float(network.v(a)), "w": network.w, "b": network.b}
        return values | {
            "eigenvalues": self.curvature.eigenvalues,
            "eigenvectors": self.curvature.eigenvectors,
            "minima": self.minima if self.size == 2 else None,
            "stable_corners": self.stable_corners,
            "error_rates": lambda: list(self.capacity_test())[-1] if self.tests_capacity else None,
        }

    def is_moving(self, at: Now) -> bool:
        """Judged by the speed, since a run that is cut short covers little ground however fast it goes."""
        (t, a), earlier = now(at), max(at.k - 10, 0)
        time_constants = (t - at.step.t[earlier]) / self.epsilon
        return bool(np.abs(a - at.step.y[earlier]).max() > AT_REST * min(time_constants, 0.2))

    def verdict(self, at: Now) -> Verdict:
        network = self.network
        v = num(network.v(now(at)[1]), digits=3)
        if not network.gain:
            return Verdict(_("At gain 0 the transfer function is flat, so every start gives the same output."), "warn")
        if not self.is_symmetric:
            return Verdict(
                _("$𝐖$ is not symmetric, so $V$ is not a Lyapunov function. It can rise, and the state can circle."),
                "warn",
            )
        if not at.k:
            return Verdict(_("The state starts at $V = {v}$.").format(v=v), hint=_("Press play."))
        if at.status == Status.RUNNING or self.is_moving(at):
            return Verdict(_("The state moves downhill. At $t = {t}$, $V$ is {v}.").format(t=time_text(at), v=v))
        return self.resting_verdict(now(at)[1])

    @property
    def is_symmetric(self) -> bool:
        return bool((self.network.w == self.network.w.T).all())

    def resting_verdict(self, a: Array) -> Verdict:
        """What kind of point the state has come to rest at."""
        said = _("The state has moved downhill and has come to rest.")
        if self.size == 2:
            near = self.minima[np.abs(self.minima - a).max(axis=1) < 0.1]
            if len(near):
                said = _("The state has moved downhill and is near the minimum at {point}.").format(point=tup(near[0]))
            elif any((np.abs(np.clip(a, *ends) - a) < 0.01).all() for ends in self.level_edges):
                text = _("The state has stopped at {point}, on an edge along which every point is a minimum.")
                return Verdict(text.format(point=tup(a.round(2))), "warn")
            elif self.network.falls_from(a):
                text = _(
                    "The state has stopped at {point}, which is not a minimum. A small push would send it downhill."
                )
                return Verdict(text.format(point=tup(a.round(2))), "warn")
            else:
                text = _("The state has almost stopped at {point}, where $V$ is flat or almost flat.")
                return Verdict(text.format(point=tup(a.round(2))), "warn")
        return self.recall_verdict(a) if len(self.patterns) else Verdict(said, "good")

    def recall_verdict(self, a: Array) -> Verdict:
        signs = np.sign(a.round(3))
        if not signs.any():
            return Verdict(_("Every output has ended at 0, so nothing is recalled."), "warn")
        same = np.flatnonzero((self.patterns == signs).all(axis=1))
        if len(same):
            return Verdict(_("The network has recalled stored pattern {number}.").format(number=same[0] + 1), "good")
        opposite = np.flatnonzero((self.patterns == -signs).all(axis=1))
        if len(opposite):
            text = _("The result is spurious: it is the negative of pattern {number}, which this rule stores too.")
            return Verdict(text.format(number=opposite[0] + 1), "warn")
        return Verdict(_("The result is spurious: it is not one of the stored patterns."), "bad")

    def draw(self, stage: Stage, at: Now) -> None:
        energy = Figure("energy", _("V in time"), self.draw_energy)
        state = Figure("state", _("Outputs in time"), self.draw_state)
        transfer = Figure(
            "transfer", _("Transfer function"), lambda stage, at: draw_transfer(stage, self.network, now(at)[1])
        )
        tests = [Figure("capacity", _("Capacity"), self.draw_capacity)] if self.tests_capacity else []
        if self.size > 2:
            grids = Figure(
                "grids",
                _("Patterns"),
                lambda stage, at: draw_grids(stage, self.patterns, self.a0, now(at)[1], self.network.low),
            )
            if tests:
                stage.show(*tests, grids, more=[energy, state, transfer], share=0.5, below=True)
            else:
                stage.show(grids, energy, more=[state, transfer], share=0.68, below=True)
            return
        plane = Figure("plane", _("State plane"), self.draw_plane)
        surface = Figure("surface", _("Surface"), lambda stage, at: draw_surface(stage, at, self.network))
        if tests:
            stage.show(plane, *tests, more=[energy, transfer, state, surface])
        elif self.show_surface:
            stage.show(plane, surface, more=[energy, transfer, state], share=0.52)
        else:
            stage.show(plane, energy, transfer, more=[state, surface])

    def draw_capacity(self, stage: Stage, at: Now) -> None:
        draw_capacity(stage, at.side_result(self.capacity_test), len(self.patterns))

    def draw_plane(self, stage: Stage, at: Now) -> None:
        basins: Array | None = np.zeros((1, 1))
        if hides_end(at) or not len(self.minima) or len(self.level_edges):
            basins = None
        elif len(self.minima) > 1:
            basins = at.side_result(self.basins, stale=True)
        plot = landscape_plot(stage, self.network, basins)
        if not hides_analysis(at):
            draw_minima(plot, self.minima, self.level_edges)
        draw_path(plot, at, states(at))
        if self.network.low:
            draw_corners(plot, self.patterns)
        draw_start(plot, self.a0, self.network.low)

    def draw_state(self, stage: Stage, at: Now) -> None:
        a = states(at)
        plot = self.time_plot(
            stage, "state", _("The outputs stay between their limits"), "$𝐚$", (self.network.low - 0.1, 1.1)
        )
        colors, names = (["purple", "teal"], ["$a₁$", "$a₂$"]) if self.size == 2 else (["muted"] * self.size, [])
        draw_curves(plot, at, a, colors, names=names, pin=False)
        draw_cursor(plot, at, a[at.k], colors)

    def draw_energy(self, stage: Stage, at: Now) -> None:
        v = self.network.v(states(at))
        title = _("$V$ never rises") if self.is_symmetric else _("$V$ can rise")
        plot = self.time_plot(stage, "energy", title, "$V$", roomy(v, least=(-0.2, 0.2)))
        draw_curves(plot, at, v[:, None], ["second"], pin=False)
        draw_cursor(plot, at, v[at.k], "second")

    def working(self, at: Now) -> list[str]:
        network = self.network
        lines = [motion_line(network)]
        if len(self.patterns):
            lines += design_lines(at, network, self.rule, self.zero_diagonal)
        if self.high_gain:
            lines += curvature_lines(at, network, self.curvature)
        if self.size == 2:
            lines += minima_lines(at, self.minima, self.level_edges)
        elif self.stable_corners is not None:
            lines += corner_lines(at, self.stable_corners)
        return lines + state_lines(at, network)
