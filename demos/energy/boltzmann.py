"""The Boltzmann machine.

Units that switch at random visit states of low energy most often. The probability is proportional to $exp(−E/T)$.

Do: Press play, and watch the counted bars approach the formula. Drag a weight, or click a unit to flip it.
Topics: Boltzmann machine, Gibbs sampling, stochastic neuron, temperature, annealing, likelihood
Order: 3
"""

from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from nndgui.demo import (
    Adjust,
    Array,
    Challenge,
    Changes,
    Choice,
    Demo,
    Featured,
    Figure,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Stage,
    Status,
    Steps,
    Verdict,
    _,
    action,
    answer,
    derived,
    frac,
    logsig,
    ngettext,
    num,
    sentences,
    stream,
    sub,
)
from nndgui.engine.arrays import padded
from nndgui.engine.dynamics.binary_energy import (
    Machine,
    binary_states,
    distribution,
    energy,
    learn,
    log_likelihood,
    sample,
    state_index,
)

from . import _machine_view as plots
from ._machine_diagram import MachineDiagram
from ._machine_view import bits

MOST = 8
BITS: Any = {"among": (0, 1), "whole": True}
XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


class Boltzmann(Demo[Machine]):
    mode = Choice(
        "sample", _("mode"), {"sample": _("Sample"), "anneal": _("Anneal"), "learn": _("Learn")}, place="stage"
    )
    temperature = Number(1, _("temperature $T$"), 0.05, 10, log=True, positive=True, limits=(1e-6, None))
    cooling = Number(
        0.97,
        _("cooling factor"),
        0.5,
        1,
        limits=(0, 1),
        help=_("T is multiplied by this after each step, down to 0.05."),
    )
    learning_rate = Number(1, _("learning rate $α$"), 0, 3)
    statistics = Choice("exact", _("averages"), {"exact": _("exact"), "sampled": _("sampled")})
    patterns = Numbers(
        [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]],
        _("patterns"),
        0,
        1,
        shape=[(1, 32), (1, MOST)],
        symbol="a",
        **BITS,
    )
    sweeps = Integer(20, _("sweeps per step"), 1, 200, help=_("In one sweep, every unit is updated once."))
    seed = Seed()
    max_steps = Integer(500, _("steps"), 1, 5000, group="More")
    w = Numbers(
        [[0, 2, -2, -2], [2, 0, -2, -2], [-2, -2, 0, 3], [-2, -2, 3, 0]],
        _("weights $𝐖$"),
        -5,
        5,
        shape=[(2, MOST), (2, MOST)],
        symbol="w",
        group="More",
    )
    b = Numbers([-0.5] * 4, _("biases $𝐛$"), -5, 5, shape=[(2, MOST)], sliders=False, group="More")
    p = Numbers(
        [],
        _("start"),
        0,
        1,
        shape=[(2, MOST)],
        optional=True,
        place="none",
        help=_("If it is empty, all units start at 0."),
        **BITS,
    )
    clamped = Numbers(
        [],
        _("held units"),
        0,
        MOST - 1,
        shape=[(0, MOST)],
        whole=True,
        place="none",
        help=_("The units are counted from 0."),
    )

    first = ("temperature", "cooling", "learning_rate", "sweeps")
    pace = 12.5
    needs = (
        Needs("learning_rate statistics", "mode", "learn"),
        Needs("cooling", "mode", "anneal"),
        Needs("clamped", "mode", "sample", "anneal"),
        Needs("sweeps seed", "statistics", "sampled", unless=lambda demo: demo.mode != "learn"),
    )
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
            _("Make the state with all units on the most probable one."),
            lambda d, r: r["exact"].argmax() == len(r["exact"]) - 1,
            {"b": [4] * 4},
        ),
        Challenge(
            _("Make the counts differ from the formula by more than 50% at the last step."),
            lambda d, r: (
                d.mode == "sample"
                and r["status"] == Status.MAX_STEPS
                and d.sweeps * d.max_steps >= 1000
                and r["distance"] > 0.5
            ),
            {"temperature": 0.05, "p": [1, 1, 0, 0]},
        ),
    )

    def check(self) -> None:
        w, n = self.w, len(self.w)
        if w.shape != (n, n) or (w != w.T).any() or w.diagonal().any():
            raise ValueError(_("w: must be symmetric, with zeros on its diagonal"))
        for name, sizes in (("b", [n]), ("p", [0, n])):
            if len(self.values[name]) not in sizes:
                raise ValueError(_("{name}: needs {count} numbers, one for each unit").format(name=name, count=n))
        if (self.clamped >= n).any():
            raise ValueError(_("clamped: entries must be below {count}, the number of units").format(count=n))
        if self.mode == "learn" and self.patterns.shape[1] > n:
            raise ValueError(_("patterns: may be no longer than the {count} units").format(count=n))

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
            "p": padded(self.p, n if len(self.p) else 0),
            "clamped": self.clamped[self.clamped < n],
        }
        return fitted | {"patterns": self.patterns[:, :n]} | changes | {"w": w + w.T}

    def adjust(self) -> dict[str, Adjust]:
        learning = self.mode == "learn"
        return {
            **dict.fromkeys(("learning_rate", "statistics", "patterns"), Adjust(visible=learning)),
            "cooling": Adjust(visible=self.mode == "anneal"),
        }

    @action(_("Add unit"), enabled=lambda demo: len(demo.w) < MOST)
    def add_unit(self, at: Moment[Machine]) -> Changes:
        """Add a unit that has no connections yet."""
        return {"w": np.pad(self.w, (0, 1))}

    @action(_("Remove unit"), enabled=lambda demo: len(demo.w) > 2)
    def remove_unit(self, at: Moment[Machine]) -> Changes:
        """Remove the last unit."""
        return {"w": self.w[:-1, :-1]}

    @property
    def start(self) -> Array:
        return padded(self.p, len(self.w))

    @property
    def held(self) -> list[int]:
        return [] if self.mode == "learn" else self.clamped.tolist()

    @derived
    def best_likelihood(self) -> float:
        """The log-likelihood of a machine that gives each pattern exactly its share."""
        shares = np.unique(self.patterns, axis=0, return_counts=True)[1] / len(self.patterns)
        return float(shares @ np.log(shares))

    @property
    def free(self) -> list[int]:
        return [i for i in range(len(self.b)) if i not in self.held]

    def steps(self) -> Steps[Machine]:
        start = self.w, self.b, self.temperature
        state, rng = int(state_index(self.start)), stream(self.seed, "units")
        if self.mode == "learn":
            sampler = rng if self.statistics == "sampled" else None
            run = learn(*start, state, self.patterns, self.learning_rate, self.sweeps, sampler)
        else:
            cooling = self.cooling if self.mode == "anneal" else None
            run = sample(*start, cooling, state, self.free, self.sweeps, rng)
        yield from islice(run, self.max_steps + 1)
        return Status.MAX_STEPS

    def exact(self, step: Machine) -> Array:
        """The probability of each state, among those that agree with the held units."""
        allowed = (binary_states(len(step.b))[:, self.held] == self.start[self.held]).all(axis=1)
        return distribution(step.w, step.b, step.temperature, allowed)

    def distance(self, step: Machine) -> float | None:
        """The share of the counts that would have to move to match the exact distribution."""
        shares = sampled(step)
        return None if shares is None else float(np.abs(shares - self.exact(step)).sum() / 2)

    def likelihood(self, step: Machine) -> float | None:
        if step.log_likelihood is None and self.patterns.shape[1] <= len(step.b):
            return log_likelihood(step.w, step.b, step.temperature, self.patterns)
        return step.log_likelihood

    def results(self, at: Moment[Machine]) -> dict[str, Any]:
        step = at.step
        states = binary_states(len(step.b))
        energies = energy(step.w, step.b, states)
        return {
            "a": states[step.state].astype(int),
            "energy": energies[step.state],
            "fire": logsig((step.w @ states[step.state] + step.b) / step.temperature),
            "energies": energies,
            "exact": lambda: self.exact(step),
            "sampled": sampled(step),
            "distance": lambda: self.distance(step),
            "temperature": step.temperature,
            "w": step.w,
            "b": step.b,
            "log_likelihood": lambda: self.likelihood(step),
        }

    def verdict(self, at: Moment[Machine]) -> Verdict:
        if self.mode == "learn":
            return self.learning_verdict(at)
        step, state = at.step, bits(at.step.state, len(self.w))
        if (distance := self.distance(step)) is None:
            return Verdict(_("The machine starts in state {state}. Nothing has been counted yet.").format(state=state))
        if self.mode == "anneal":
            exact = self.exact(step)
            is_lowest = exact[step.state] >= exact.max() * (1 - 1e-9)
            if is_lowest:
                said = _("The machine is in state {state}, which has the lowest energy. The temperature is {t}.")
            else:
                said = _(
                    "The machine is in state {state}, which does not have the lowest energy. The temperature is {t}."
                )
            said = said.format(state=state, t=num(step.temperature, digits=2))
            return Verdict(said) if at.status == Status.RUNNING else Verdict(said, "good" if is_lowest else "warn")
        sweeps = at.k * self.sweeps
        said = ngettext(
            "After {sweeps} sweep, they differ by {share}.", "After {sweeps} sweeps, they differ by {share}.", sweeps
        )
        said = said.format(sweeps=sweeps, share=f"{distance:.1%}")
        if distance < 0.05:
            return Verdict(sentences(_("\\bold{The counted visits agree with the formula.}"), said), "good")
        if distance > 0.2 and sweeps >= 100 * len(step.counts):
            stuck = _("The machine cannot leave a local minimum, so the counts do not match the formula.")
            return Verdict(sentences(stuck, said), "warn")
        return Verdict(sentences(_("The counted visits do not agree with the formula yet."), said))

    def learning_verdict(self, at: Moment[Machine]) -> Verdict:
        best, now = self.best_likelihood, at.step.log_likelihood
        said = _("The log-likelihood is {now}, and the best possible is {best}.")
        said = said.format(now=num(now, digits=3), best=num(best, digits=3))
        if now is not None and now > best - 0.2:
            return Verdict(sentences(_("\\bold{The machine has learned the patterns.}"), said), "good")
        said = sentences(_("The machine has not learned the patterns yet."), said)
        return Verdict(said, "plain" if at.status == Status.RUNNING else "warn")

    def draw(self, stage: Stage, at: Moment[Machine]) -> None:
        network = Figure("network", _("Network"), self.draw_network, weight=1.8)
        if self.mode == "learn":
            stage.show(
                Figure("bars", _("Probabilities"), self.draw_patterns),
                network,
                Figure("likelihood", _("Log-likelihood"), partial(plots.draw_likelihood, best=self.best_likelihood)),
                more=[Figure("correlations", _("Correlations"), plots.draw_correlations)],
            )
        else:
            firing = Figure("firing", _("Probability that a unit is on"), self.draw_firing)
            stage.show(Figure("bars", _("Energy and visits"), self.draw_states), network, more=[firing], share=0.6)

    def draw_states(self, stage: Stage, at: Moment[Machine]) -> None:
        stage.layout("levels", "bars", heights=(1, 1.35))
        plots.draw_energies(stage, at.step)
        plots.draw_visits(stage, len(self.b), self.exact(at.step), sampled(at.step))

    def draw_firing(self, stage: Stage, at: Moment[Machine]) -> None:
        plots.draw_firing(stage, at.step, rewinds=self.mode == "anneal")

    def draw_patterns(self, stage: Stage, at: Moment[Machine]) -> None:
        plots.draw_patterns(stage, self.patterns, self.exact(at.step), sampled(at.step))

    def draw_network(self, stage: Stage, at: Moment[Machine]) -> None:
        diagram = MachineDiagram(stage, at.step, self.w, self.b, learning=self.mode == "learn")
        diagram.draw_weights()
        diagram.draw_units(self.held)
        if self.mode == "learn":
            diagram.name_hidden_units(self.patterns.shape[1])
        else:
            diagram.draw_hold_buttons(self.held, self.start)

    def working(self, at: Moment[Machine]) -> list[str]:
        return self.learning_working(at) if self.mode == "learn" else self.sampling_working(at)

    def learning_working(self, at: Moment[Machine]) -> list[str]:
        step = at.step
        rule = Featured(f"$Δw_{{i,j}} = {frac('α', 'T')}(⟨a_ia_j⟩_{{data}} − ⟨a_ia_j⟩_{{free}})$")
        lines = [rule, _("The first mean is taken with the patterns held, and the second with all units free.")]
        if step.correlations is None:
            return lines
        data, free = (num(mean) for mean in step.correlations[:, 0, 1])
        change = f"{frac(num(self.learning_rate), num(step.temperature))}({data} − {free})"
        return [
            *lines,
            Featured(f"$w₁,₂({at.k}) = {num(at.previous.w[0, 1])} + {change} = {answer(num(step.w[0, 1]))}$"),
        ]

    def sampling_working(self, at: Moment[Machine]) -> list[str]:
        """A step starts with the first free unit. The state in which it ends is random, so Ask leaves that out."""
        step, before = at.step, at.previous
        states = binary_states(len(step.b))
        lines = [
            "# " + _("A unit turns on at random"),
            Featured(f"$P(a_i = 1) = logsig({frac('n_i', 'T')})$"),
            "$𝐧 = 𝐖𝐚 + 𝐛$",
        ]
        if at.k and self.free:
            i = self.free[0]
            n = before.w[i] @ states[before.state] + before.b[i]
            probability = num(logsig(n / before.temperature), digits=3)
            lines += [
                _("The first update of this step, in state {state}:").format(state=bits(before.state, len(step.b))),
                f"$n{sub(i + 1)} = {answer(num(n))}$,  $T = {num(before.temperature, digits=3)}$",
                f"$P(a{sub(i + 1)} = 1) = {answer(probability)}$",
            ]
            if not at.asking:
                lines.append(_("After all updates, the state is {state}.").format(state=bits(step.state, len(step.b))))
        lines += ["# " + _("The probability of a state"), "$E = −½𝐚ᵀ𝐖𝐚 − 𝐛ᵀ𝐚$", Featured("$P(𝐚) = e^{−E/T}/Z$")]
        lines.append(_("$Z$ makes the probabilities add up to 1."))
        if not at.asking:
            state, e = bits(step.state, len(step.b)), energy(step.w, step.b, states[step.state])
            lines.append(f"$E({state}) = {num(e)}$,  $P({state}) = {num(self.exact(step)[step.state], digits=3)}$")
        return lines


def sampled(step: Machine) -> Array | None:
    """The share of the counted sweeps that have ended in each state."""
    return step.counts / step.counts.sum() if step.counts.any() else None
