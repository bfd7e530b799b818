"""Function approximation: deep against shallow.

With equally many weights, three layers fit a radial function better than two, which only add up ridges.

Do: Turn a surface, and all three turn. Drag the probe, and open Cut to compare the fits along its line. Open Networks
to see how ridges become rings.
Book: sequel, p. 2-14
Topics: depth, universal approximation, Levenberg-Marquardt, radial function, hidden neurons
Order: 4
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.arrays import Array, stream
from nndgui.engine.lockstep import Recording, held
from nndgui.engine.network import Network, SquaredError, pack
from nndgui.engine.optimizers import levenberg_marquardt
from nndgui.model.demo import Adjust, Challenge, Changes, Demo, Steps, Verdict, action, derived
from nndgui.model.notation import num, tint
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed, Switch
from nndgui.model.run import Moment
from nndgui.picture import Stage

from . import _fit_view as view
from ._fit_view import COLORS, GRID, NAMES
from ._radial import RADIAL


class Fit(NamedTuple):
    x: Array
    rmse: float
    mu: float


class Step(NamedTuple):
    deep: Fit
    shallow: Fit


def fits(network: Network, x: Array, targets: Array, mu: float) -> Iterator[Fit]:
    objective = SquaredError(network, GRID, targets[:, None])
    run = levenberg_marquardt(objective, x, mu, least_mu=1e-10)
    return held(Fit(step.x, (step.f / len(GRID)) ** 0.5, step.mu) for step in run)


class DeepAgainstShallow(Demo[Step]):
    hidden = Integer(5, "shallow neurons S", 1, 20, limits=(1, 30))
    deep_hidden = Numbers([3, 2], "deep neurons", 1, 8, limits=(1, 10), shape=[2], whole=True, names=["S¹", "S²"])
    frequency = Number(1, "ripples of the target", 0.5, 3)
    start = Choice("random", "deep start", {"random": "random", "book": "Eq. (2.11)"})
    seed = Seed()
    mu = Number(0.01, "initial μ", 1e-4, 1, log=True, positive=True, group="More")
    p = Numbers([1, 0], "probe p", -2, 2, shape=[2], group="More")
    max_steps = Integer(400, "most steps", 1, 2000, group="More")
    view = Choice("errors", "view", {"errors": "Errors", "cut": "Cut", "neurons": "Networks"}, place="stage")
    same_scale = Switch(True, "Same scale", place="stage", help="Color both error maps alike, to compare them.")

    first = ("hidden", "frequency", "seed", "deep_hidden")
    presets = {
        "Equal budgets (Figures 2.22, 2.23)": {},
        "A lucky start": {"seed": 3},
        "Larger shallow network": {"hidden": 7, "seed": 3},
        "Built by hand (Figure 2.20)": {"start": "book", "hidden": 6},
    }
    challenges = (
        Challenge(
            "Get the shallow network's RMS error below 0.05.",
            lambda d, r: r["shallow_rmse"] < 0.05,
            {"hidden": 14, "max_steps": 150},
        ),
        Challenge(
            "Get the deep network's RMS error below 0.002, with no more than 30 weights and biases.",
            lambda d, r: r["deep_rmse"] < 0.002 and r["deep_parameters"] <= 30,
            {"start": "book", "max_steps": 100},
        ),
    )

    def adjust(self) -> dict[str, Adjust]:
        return {
            "deep_hidden": Adjust(enabled=self.start == "random"),
            "same_scale": Adjust(enabled=self.view == "errors"),
        }

    @action("Equal budgets")
    def equalize(self, at: Moment[Step]) -> Changes:
        """Give the shallow network as nearly as possible as many weights and biases as the deep one."""
        return {"hidden": min(max(round((self.deep.count - 1) / 4), 1), 30)}

    def target(self, p: Array) -> Array:
        return np.cos(self.frequency * np.pi / 2 * np.hypot(p[..., 0], p[..., 1]))

    @derived
    def deep(self) -> Network:
        inner = (4, 2) if self.start == "book" else self.deep_hidden.tolist()
        return Network((2, *inner, 1), ("logsig", "logsig", "purelin"))

    @derived
    def shallow(self) -> Network:
        return Network((2, self.hidden, 1), ("logsig", "purelin"))

    def drawn(self, network: Network) -> Array:
        return stream(self.seed, "weights").uniform(-0.25, 0.25, network.count)

    # Each run is kept while only the other network changes.
    @derived
    def deep_run(self) -> Recording[Fit]:
        x = pack(*RADIAL.values()) if self.start == "book" else self.drawn(self.deep)
        return Recording(fits(self.deep, x, self.target(GRID), self.mu))

    @derived
    def shallow_run(self) -> Recording[Fit]:
        return Recording(fits(self.shallow, self.drawn(self.shallow), self.target(GRID), self.mu))

    def steps(self) -> Steps[Step]:
        yield from islice(map(Step, self.deep_run, self.shallow_run), self.max_steps + 1)
        return "max_steps"

    def response(self, step: Step, i: int, p: Array) -> Array:
        """Of the deep (0) or the shallow (1) network."""
        return (self.deep, self.shallow)[i].output(step[i].x, p.reshape(-1, 2)).reshape(p.shape[:-1])

    def results(self, at: Moment[Step]) -> dict[str, Any]:
        found: dict[str, Any] = {"target": self.target(self.p)}
        for i, (name, network) in enumerate(zip(NAMES, (self.deep, self.shallow), strict=True)):
            found |= {
                f"{name}_rmse": at.step[i].rmse,
                f"{name}_max_error": np.abs(self.target(GRID) - self.response(at.step, i, GRID)).max(),
                f"{name}_parameters": network.count,
                f"{name}_a": self.response(at.step, i, self.p).item(),
            }
        return found

    def verdict(self, at: Moment[Step]) -> Verdict:
        deep, shallow = (fit.rmse for fit in at.step)
        said = f"RMS error {num(deep, 2)} with three layers, {num(shallow, 2)} with two."
        if at.status == "running":
            return Verdict(said)
        if deep < 0.9 * shallow:
            return Verdict(f"\\bold{{The deep network wins:}} {said}", "good")
        return Verdict(f"\\bold{{Depth has not paid this time:}} {said}", "warn")

    def draw(self, stage: Stage, at: Moment[Step]) -> None:
        view.draw(self, stage, at)

    def working(self, at: Moment[Step]) -> list[str]:
        lines = [
            "# At the probe",
            f"$g(𝐩) = cos({num(self.frequency) * (self.frequency != 1)}π‖𝐩‖/2) = {num(self.target(self.p))}$",
        ]
        for i, (name, color, fit) in enumerate(zip(NAMES, COLORS, at.step, strict=True)):
            stuck = ", and no step lowers the error" if at.k and fit is at.previous[i] else ""
            a = self.response(at.step, i, self.p)
            lines += [f"{tint(color, name)}: $a = {num(a)}$, $μ = {num(fit.mu, 2)}${stuck}"]
        return [*lines, "# Each update solves", "$(𝐉ᵀ𝐉 + μ𝐈)Δ𝐱 = 𝐉ᵀ𝐞$"]
