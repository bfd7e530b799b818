"""What the demos that train a 1-S-1 network share: the target, the data, the start and the algorithms."""

from __future__ import annotations

from collections.abc import Generator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from nndgui.engine.approximation import CurveError, Progress, initial_weights, target_function, together, train
from nndgui.engine.arrays import Array, stream
from nndgui.engine.network import Network, pack
from nndgui.engine.optimizers import Iterate, until
from nndgui.model.demo import Adjust, Changes, Demo, Steps, action, derived
from nndgui.model.notation import frac, num, sub
from nndgui.model.parameters import Choice, Integer, Number, Numbers, Seed
from nndgui.model.run import Moment

FINE = np.linspace(-2, 2, 201)
"""The inputs at which a response is tested."""
ALGORITHMS = {
    "incremental": "incremental",
    "sdbp": "steepest descent",
    "mobp": "momentum",
    "vlbp": "variable rate",
    "cg": "conjugate gradient",
    "lm": "Levenberg-Marquardt",
}
RULES = {
    "incremental": ("Δ𝐱 = −α∇e²_q", ""),
    "sdbp": ("Δ𝐱 = −α∇F", ""),
    "mobp": ("Δ𝐱_k = γΔ𝐱_{k−1} − (1 − γ)α∇F", ""),
    "vlbp": ("Δ𝐱_k = γΔ𝐱_{k−1} − (1 − γ)α∇F", "α"),
    "cg": ("Δ𝐱_k = α_k𝐩_k,  𝐩_k = −∇F + β𝐩_{k−1}", "β"),
    "lm": ("Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{−1}𝐉ᵀ𝐞", "μ"),
}
"""Each algorithm's update, and the setting that it adapts."""
START, DATA = "More: initial weights", "More: data"
MOST_HIDDEN, MOST_UPDATES = 50, 5_000_000


class Round(NamedTuple):
    """One step of every network in training, and the errors that are plotted."""

    fits: tuple[Progress, ...]
    errors: tuple[float, ...]


def covering(points: Array) -> Array:
    """`FINE`, stretched to hold a user's own inputs."""
    return np.linspace(points.min(initial=-2), points.max(initial=2), len(FINE))


def parts(x: Array) -> dict[str, Any]:
    s = len(x) // 3
    return {"w1": x[:s, None], "b1": x[s : 2 * s], "w2": x[2 * s : -1], "b2": float(x[-1])}


@cache
def architecture(hidden: int, transfer: str) -> Network:
    return Network((1, hidden, 1), (transfer, "purelin"))


def check_lengths(demo: Demo[Any], first: str, *others: str) -> None:
    wanted = len(demo.values[first])
    for name in others:
        if (found := len(demo.values[name])) != wanted:
            raise ValueError(f"{name}: needs a number for each row of {first}, so {wanted}, not {found}")


class Training(Demo[Round]):
    hidden = Integer(5, "hidden neurons S¹", 1, 20, limits=(1, MOST_HIDDEN))
    difficulty = Number(4, "difficulty i", 1, 9, step=1, limits=(0, 100), help="The target is 1 + sin(iπp/4).")
    samples = Integer(41, "data points Q", 5, 201, limits=(1, 1000), help="Equally spaced from −2 to 2.")
    algorithm = Choice("lm", "algorithm", ALGORITHMS)
    learning_rate = Number(0.1, "learning rate α", 0.001, 1, log=True)
    momentum = Number(0.9, "momentum γ", 0, 0.99, limits=(0, 0.9999))
    noise = Number(0, "noise in the targets", 0, 0.5, help="Its standard deviation.")
    transfer = Choice("logsig", "hidden layer f¹", ["logsig", "tansig", "poslin"])
    init = Choice("spread", "initial weights", ["small", "spread", "steep"], help="How they are drawn at random.")
    goal = Number(1e-4, "goal for F", 0, 0.01, group="More", help="Training stops at this mean squared error.")
    max_steps = Integer(2000, "most steps", 1, 20_000, limits=(0, 20_000), log=True, group="More")
    p = Number(-0.2, "probe input p", -2, 2, group="More")
    seed = Seed(group="More")
    curve = Numbers([], "knots of the target", -2, 3, shape=[(0, 500), 2], names=["p", "t"], group=DATA)
    points = Numbers([], "own data", -2, 2, shape=[(0, 1000), 1], names=["p"], beside=["targets"], group=DATA)
    targets = Numbers([], "targets t", -1, 3, shape=[(0, 1000)], place="none")
    w1 = Numbers(
        [], "W¹, b¹ and W²", -20, 20, shape=[(0, MOST_HIDDEN), 1], names=["w¹"], beside=["b1", "w2"], group=START
    )
    b1 = Numbers([], "biases b¹", -20, 20, shape=[(0, MOST_HIDDEN)], place="none")
    w2 = Numbers([], "weights W²", -4, 4, shape=[(0, MOST_HIDDEN)], place="none")
    b2 = Number(0, "bias b²", -4, 4, group=START)

    def check(self) -> None:
        check_lengths(self, "points", "targets")
        if len(self.w1):
            check_lengths(self, "w1", "b1", "w2")
        examples = len(self.points) or self.samples
        if "incremental" in self.algorithms and examples * self.max_steps > MOST_UPDATES:
            raise ValueError(f"max_steps: at most {MOST_UPDATES // examples} incremental passes over {examples} points")

    def follow(self, changes: dict[str, Any]) -> Changes:
        """A control takes over again from the weights, curve or data that were standing in for it."""
        implied: dict[str, Any] = {}
        if 0 < len(changes.get("w1", ())) <= MOST_HIDDEN:
            implied["hidden"] = len(changes["w1"])
        for controls, cleared in (
            ({"hidden", "init", "seed"}, ("w1", "b1", "w2")),
            ({"difficulty"}, ("curve",)),
            ({"difficulty", "curve", "samples", "noise"}, ("points", "targets")),
        ):
            if controls & changes.keys():
                implied |= {name: [] for name in cleared}
        return implied | changes

    @property
    def algorithms(self) -> tuple[str, ...]:
        return (self.algorithm,)

    def adjust(self) -> dict[str, Adjust]:
        used = set(self.algorithms)
        return {
            "learning_rate": Adjust(enabled=bool(used - {"cg", "lm"})),
            "momentum": Adjust(enabled=bool(used & {"mobp", "vlbp"})),
            "b2": Adjust(enabled=bool(len(self.w1))),
        }

    @action("New start")
    def new_start(self, at: Moment[Round]) -> Changes:
        """Draw other initial weights, from the next seed."""
        return {"seed": self.seed + 1}

    @property
    def knots(self) -> Array:
        return self.curve[np.argsort(self.curve[:, 0], kind="stable")]

    def g(self, p: Any) -> Array:
        return target_function(p, self.difficulty, self.knots)

    @derived
    def truth(self) -> Array:
        return self.g(FINE)

    @derived
    def data(self) -> Array:
        """Rows (p, t)."""
        if len(self.points):
            return np.column_stack([self.points, self.targets])
        p = np.linspace(-2, 2, self.samples)
        noise = self.noise * stream(self.seed, "noise").standard_normal(len(p)) if self.noise else 0
        return np.column_stack([p, self.g(p) + noise])

    @derived
    def inputs(self) -> Array:
        """Where responses are drawn."""
        return covering(self.points)

    @derived
    def start(self) -> Array:
        return pack(self.w1, self.b1, self.w2, self.b2) if len(self.w1) else self.drawn(self.hidden, self.seed)

    def drawn(self, hidden: int, seed: int) -> Array:
        return initial_weights(self.init, hidden, stream(seed, "weights"))

    def network(self, x: Array) -> Network:
        return architecture(x.shape[-1] // 3, self.transfer)

    def response(self, x: Array, p: Any = None) -> Array:
        """Of one network or a stack of them, at `p` or else at `inputs`."""
        return self.network(x).output(x, np.reshape(self.inputs if p is None else p, (-1, 1)))[..., 0]

    def test_error(self, x: Array) -> CurveError:
        """Against g itself, for networks of the size of x."""
        return CurveError(self.network(x), FINE, self.truth)

    def max_error(self, x: Array) -> float:
        return float(np.abs(self.truth - self.response(x, FINE)).max())

    def training(self, algorithm: str, x: Array) -> Generator[Iterate, None, str]:
        error = CurveError(self.network(x), *self.data.T)
        method = train(algorithm, error, x, self.learning_rate, self.momentum, stream(self.seed, "order"))
        return until(method, self.max_steps, goal=self.goal)

    def runs(self) -> list[Generator[Iterate, None, str]]:
        return [self.training(algorithm, self.start) for algorithm in self.algorithms]

    def plotted(self, fits: tuple[Progress, ...]) -> tuple[float, ...]:
        return tuple(fit.f for fit in fits)

    def steps(self) -> Steps[Round]:
        status = "running"
        for fits in together(self.runs()):
            yield Round(fits, self.plotted(fits)) if fits else None
            status = fits[0].status if fits else status
        return status

    def gliding(self, at: Moment[Round], index: int) -> Array:
        """A network's weights on their way from the previous step to this one."""
        old, new = at.previous.fits[index].x, at.step.fits[index].x
        return new if at.phase >= 1 else old + (new - old) * at.phase

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        x, f, _, k, status = at.step.fits[0]
        return parts(x) | {
            "targets": self.data[:, 1],
            "outputs": lambda: self.response(x, self.data[:, 0]),
            "mse": f,
            "test_mse": lambda: self.test_error(x).value(x),
            "max_error": lambda: self.max_error(x),
            "a": lambda: self.response(x, self.p)[0],
            "parameter_count": len(x),
            "sample_count": len(self.data),
            "iterations": k,
            "status": status,
        }

    def working(self, at: Moment[Round]) -> list[str]:
        fit, (rule, setting) = at.step.fits[0], RULES[self.algorithm]
        mean = frac(1, len(self.data))
        return [
            f"$F{sub(fit.k)} = {mean}Σ(t − a)² = {num(fit.f)}$",
            f"${rule}$",
            f"${setting} = {num(fit.setting)}$" if setting else f"$α = {num(self.learning_rate)}$",
            f"$a = Σ w²_j {self.transfer}(w¹_jp + b¹_j) + b²$",
            f"$a({num(self.p, 3)}) = {num(self.response(fit.x, self.p)[0])}$,  $g = {num(self.g(self.p))}$",
        ]
