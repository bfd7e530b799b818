"""The Boltzmann machine.

Noisy neurons visit states with probability ∝ exp(−E/T), and learning reshapes that distribution.

Do: Press play and watch the sampled bars approach the exact ones. Drag a weight or T; click a unit to flip it.
Topics: Boltzmann machine, Gibbs sampling, stochastic neuron, temperature, annealing, likelihood
Order: 3
"""

from itertools import islice
from typing import Any

import numpy as np

from nndgui.engine.arrays import Array, padded, stream
from nndgui.engine.energy import (
    Machine,
    binary_states,
    distribution,
    energy,
    learn,
    log_likelihood,
    sample,
    state_index,
)
from nndgui.engine.transfer import logsig
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import count, frac, num
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment
from nndgui.picture import Stage

from ._machine_view import MachineView, bits

MOST = 8
BITS: Any = {"among": (0, 1), "whole": True}
XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


class Boltzmann(Demo[Machine]):
    mode = Choice("sample", "mode", {"sample": "Sample", "anneal": "Anneal", "learn": "Learn"}, place="stage")
    temperature = Number(1, "temperature T", 0.05, 10, log=True, positive=True, limits=(1e-6, None))
    cooling = Number(
        0.97, "cooling factor", 0.5, 1, limits=(0, 1), help="T is multiplied by this after each step, down to 0.05."
    )
    learning_rate = Number(1, "learning rate α", 0, 3)
    statistics = Choice("exact", "averages", ["exact", "sampled"])
    patterns = Numbers(
        [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]], "patterns", 0, 1, shape=[(1, 32), (1, MOST)], symbol="a", **BITS
    )
    sweeps = Integer(20, "sweeps per step", 1, 200)
    seed = Seed()
    max_steps = Integer(500, "steps", 1, 5000, group="More")
    w = Numbers(
        [[0, 2, -2, -2], [2, 0, -2, -2], [-2, -2, 0, 3], [-2, -2, 3, 0]],
        "weights W",
        -5,
        5,
        shape=[(2, MOST), (2, MOST)],
        symbol="w",
        group="More",
    )
    b = Numbers([-0.5] * 4, "biases b", -5, 5, shape=[(2, MOST)], sliders=False, group="More")
    p = Numbers([], "start", 0, 1, shape=[(2, MOST)], optional=True, place="none", help="Empty means zeros.", **BITS)
    clamped = Numbers(
        [], "held units", 0, MOST - 1, shape=[(0, MOST)], whole=True, place="none", help="By their index from 0."
    )

    pace = 12.5
    presets = {
        "Equilibrium": {},
        "Frozen": {"temperature": 0.05, "p": [1, 1, 0, 0]},
        "Annealed": {"mode": "anneal", "temperature": 5},
        "Learn AND": {"mode": "learn"},
        "Learn XOR": {
            "mode": "learn",
            "patterns": XOR,
            "w": [[0, 0, 0, 3], [0, 0, 0, 3], [0, 0, 0, -3], [3, 3, -3, 0]],
            "b": [0, 0, 0, -3],
        },
    }
    challenges = (
        Challenge(
            "Make “all units on” the likeliest state.",
            lambda d, r: r["exact"].argmax() == len(r["exact"]) - 1,
            {"b": [4] * 4},
        ),
        Challenge(
            "Trap the sampler: after 1000 sweeps, keep it more than 50% from the exact distribution.",
            lambda d, r: (
                d.mode == "sample"
                and r["status"] == "max_steps"
                and d.sweeps * d.max_steps >= 1000
                and r["distance"] > 0.5
            ),
            {"temperature": 0.05, "p": [1, 1, 0, 0]},
        ),
    )

    def check(self) -> None:
        w, n = self.w, len(self.w)
        if w.shape != (n, n) or (w != w.T).any() or w.diagonal().any():
            raise ValueError("w: must be symmetric, with zeros on its diagonal")
        for name, sizes in (("b", [n]), ("p", [0, n])):
            if len(self.values[name]) not in sizes:
                raise ValueError(f"{name}: needs {n} numbers, one for each unit")
        if (self.clamped >= n).any():
            raise ValueError(f"clamped: entries must be below {n}, the number of units")
        if self.mode == "learn" and self.patterns.shape[1] > n:
            raise ValueError(f"patterns: may be no longer than the {n} units")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """Editing one weight changes its mirror image, and all that has an entry per unit is resized with W."""
        if "w" not in changes:
            return changes
        w = self.parameters["w"].clean(changes["w"])
        n = len(w) if len(w) != len(self.w) else w.shape[1]
        w, old = (padded(padded(matrix, n).T, n).T for matrix in (w, self.w))
        w = np.triu(np.where(w != old, w, w.T), 1) if not w.diagonal().any() or n != len(self.w) else w
        fitted = {
            "b": padded(self.b, n),
            "p": padded(self.p, n * bool(len(self.p))),
            "clamped": self.clamped[self.clamped < n],
        }
        return fitted | {"patterns": self.patterns[:, :n]} | changes | {"w": w + w.T}

    def adjust(self) -> dict[str, Adjust]:
        learning = self.mode == "learn"
        return dict.fromkeys(("learning_rate", "statistics", "patterns"), Adjust(visible=learning)) | {
            "cooling": Adjust(visible=self.mode == "anneal"),
            "sweeps": Adjust(enabled=not learning or self.statistics == "sampled"),
        }

    @action("Add unit", enabled=lambda demo: len(demo.w) < MOST)
    def add_unit(self, at: Moment[Machine]) -> Changes:
        """One more unit, with no connections yet."""
        return {"w": np.pad(self.w, (0, 1))}

    @action("Remove unit", enabled=lambda demo: len(demo.w) > 2)
    def remove_unit(self, at: Moment[Machine]) -> Changes:
        """Drop the last unit."""
        return {"w": self.w[:-1, :-1]}

    @property
    def start(self) -> Array:
        return padded(self.p, len(self.w))

    @property
    def held(self) -> list[int]:
        return [] if self.mode == "learn" else self.clamped.tolist()

    @derived
    def best_likelihood(self) -> float:
        """That of a machine which gives each pattern just its share."""
        shares = np.unique(self.patterns, axis=0, return_counts=True)[1] / len(self.patterns)
        return float(shares @ np.log(shares))

    def steps(self) -> Steps[Machine]:
        w, b, t, state, rng = self.w, self.b, self.temperature, int(state_index(self.start)), stream(self.seed, "units")
        if self.mode == "learn":
            run = learn(
                w,
                b,
                t,
                state,
                self.patterns,
                self.learning_rate,
                self.sweeps,
                rng if self.statistics == "sampled" else None,
            )
        else:
            free = [i for i in range(len(b)) if i not in self.held]
            run = sample(w, b, t, self.cooling if self.mode == "anneal" else None, state, free, self.sweeps, rng)
        yield from islice(run, self.max_steps + 1)
        return "max_steps"

    def results(self, at: Moment[Machine]) -> dict[str, Any]:
        w, b, t, state, counts, likelihood, _ = at.step
        states, held = binary_states(len(b)), self.held
        exact = distribution(w, b, t, (states[:, held] == self.start[held]).all(axis=1))
        sampled, energies = counts / counts.sum() if counts.any() else None, energy(w, b, states)
        if likelihood is None and self.patterns.shape[1] <= len(b):
            likelihood = log_likelihood(w, b, t, self.patterns)
        return {
            "a": states[state].astype(int),
            "energy": energies[state],
            "fire": logsig((w @ states[state] + b) / t),
            "energies": energies,
            "exact": exact,
            "sampled": sampled,
            "distance": None if sampled is None else np.abs(sampled - exact).sum() / 2,
            "temperature": t,
            "w": w,
            "b": b,
            "log_likelihood": likelihood,
        }

    def verdict(self, at: Moment[Machine]) -> Verdict:
        r, state = self.results(at), bits(at.step.state, len(self.w))
        if self.mode == "learn":
            best, now = self.best_likelihood, r["log_likelihood"]
            said = f"the log-likelihood is {num(now, 3)}, and {num(best, 3)} would be perfect."
            if now > best - 0.2:
                return Verdict(f"It has learned the patterns: {said}", "good")
            return Verdict(f"After {count(at.k, 'update')} {said}", "plain" if at.status == "running" else "warn")
        if r["distance"] is None:
            return Verdict(f"It starts in state {state}, and nothing has been counted yet.")
        if self.mode == "anneal":
            lowest = r["energy"] <= r["energies"][r["exact"].argmax()] + 1e-9
            which = "the lowest" if lowest else "not the lowest"
            said = f"At $T = {num(r['temperature'], 2)}$ it is in state {state}, {which} in energy."
            return Verdict(said, "plain" if at.status == "running" else "good" if lowest else "warn")
        sweeps = count(at.k * self.sweeps, "sweep")
        said = f"After {sweeps} the counts differ from the exact distribution by {r['distance']:.1%}"
        if r["distance"] > 0.2 and at.k * self.sweeps >= 100 * len(r["exact"]):
            return Verdict(f"{said}: it is stuck in a valley.", "warn")
        return Verdict(f"{said}.", "good" if r["distance"] < 0.05 else "plain")

    def draw(self, stage: Stage, at: Moment[Machine]) -> None:
        view = MachineView(stage, at, self.results(at))
        if self.mode == "learn":
            stage.layout(
                "network correlations", "network likelihood", "bars bars", widths=(1, 1.05), heights=(1.15, 0.95, 1.05)
            )
            view.draw_learning(self.patterns, self.best_likelihood)
        else:
            stage.layout("network firing", "network levels", "bars bars", widths=(1, 1.1), heights=(1, 1, 1.15))
            view.draw_sampling(self.mode == "sample" or not at.k)
        view.draw_network(
            self.w, self.b, self.start, self.held, self.patterns.shape[1] if self.mode == "learn" else None
        )

    def working(self, at: Moment[Machine]) -> list[str]:
        r = self.results(at)
        lines = [
            f"$P(a_i = 1) = logsig({frac('(𝐖𝐚 + 𝐛)_i', 'T')})$",
            f"$E = −½𝐚ᵀ𝐖𝐚 − 𝐛ᵀ𝐚 = {num(r['energy'])}$",
            f"$P({bits(at.step.state, len(self.w))}) = {frac('e^{−E/T}', 'Z')} = {num(r['exact'][at.step.state])}$",
        ]
        if self.mode == "learn":
            return [f"$Δw_{{i,j}} = {frac('α', 'T')}(⟨a_ia_j⟩_{{data}} − ⟨a_ia_j⟩_{{free}})$", *lines]
        return lines
