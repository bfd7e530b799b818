"""What the demos that train a 1-S-1 network share: the target, the data, the start and the algorithms."""

from __future__ import annotations

from collections.abc import Generator
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from nndgui.demo import (
    EMPTY,
    GIVEN,
    Adjust,
    Array,
    Changes,
    Choice,
    Demo,
    Featured,
    Integer,
    Moment,
    Needs,
    Number,
    Numbers,
    Seed,
    Status,
    Steps,
    Switch,
    _,
    action,
    answer,
    derived,
    frac,
    num,
    stream,
)
from nndgui.engine.network import Network, pack
from nndgui.engine.optimization.optimizers import Iterate, until
from nndgui.engine.supervised.curve_fitting import (
    CurveError,
    Progress,
    initial_weights,
    target_function,
    together,
    train,
)

from ..families.checks import check_lengths

FINE = np.linspace(-2, 2, 201)
"""The inputs at which a response is tested."""
ALGORITHMS = {
    "incremental": _("incremental"),
    "sdbp": _("steepest descent"),
    "mobp": _("momentum"),
    "vlbp": _("variable learning rate"),
    "cg": _("conjugate gradient"),
    "lm": _("Levenberg-Marquardt"),
}
STARTS = {"small": _("small"), "spread": _("spread evenly"), "steep": _("steep")}
RULES = {
    "incremental": ("Δ𝐱 = −α∇e²_q", ""),
    "sdbp": ("Δ𝐱 = −α∇F", ""),
    "mobp": ("Δ𝐱_k = γΔ𝐱_{k−1} − (1 − γ)α∇F", ""),
    "vlbp": ("Δ𝐱_k = γΔ𝐱_{k−1} − (1 − γ)α∇F", "α"),
    "cg": ("Δ𝐱_k = α_k𝐩_k,  𝐩_k = −∇F + β𝐩_{k−1}", "β"),
    "lm": ("Δ𝐱 = −(𝐉ᵀ𝐉 + μ𝐈)^{−1}𝐉ᵀ𝐞", "μ"),
}
"""Each algorithm's update, and the setting that it adapts."""
WITH_MOMENTUM = ("mobp", "vlbp")
WITH_RATE = ("incremental", "sdbp", *WITH_MOMENTUM)
START, DATA = "More: initial weights", "More: data"
MOST_HIDDEN, MOST_UPDATES = 50, 5_000_000


class Round(NamedTuple):
    """One step of every network in training, and the errors that are plotted."""

    fits: tuple[Progress, ...]
    errors: tuple[float, ...]


def covering(points: Array) -> Array:
    """`FINE`, stretched to hold a user's own inputs."""
    return np.linspace(points.min(initial=-2), points.max(initial=2), len(FINE))


def hidden_neurons(x: Array) -> int:
    """S¹ of a network with 3S¹ + 1 parameters, or of a stack of them."""
    return x.shape[-1] // 3


def parts(x: Array) -> dict[str, Any]:
    s = hidden_neurons(x)
    return {"w1": x[:s, None], "b1": x[s : 2 * s], "w2": x[2 * s : -1], "b2": float(x[-1])}


@cache
def architecture(hidden: int, transfer: str) -> Network:
    return Network((1, hidden, 1), (transfer, "purelin"))


class Training(Demo[Round]):
    hidden = Integer(5, _("hidden neurons $S¹$"), 1, 20, limits=(1, MOST_HIDDEN))
    difficulty = Number(4, _("difficulty $i$"), 1, 9, step=1, limits=(0, 100), help=_("The target is 1 + sin(iπp/4)."))
    samples = Integer(
        41, _("data points $Q$"), 5, 201, limits=(1, 1000), help=_("They are equally spaced from −2 to 2.")
    )
    algorithm = Choice("lm", _("algorithm"), ALGORITHMS)
    learning_rate = Number(0.1, _("learning rate $α$"), 0.001, 1, log=True)
    momentum = Number(0.9, _("momentum $γ$"), 0, 0.99, limits=(0, 0.9999))
    noise = Number(0, _("noise in the targets"), 0, 0.5, help=_("The standard deviation of the noise."))
    transfer = Choice("logsig", _("hidden layer $f¹$"), ["logsig", "tansig", "poslin"], group="More")
    init = Choice("spread", _("initial weights"), STARTS, help=_("How the random initial weights are chosen."))
    goal = Number(
        1e-4, _("goal for the error $F$"), 0, 0.01, group="More", help=_("Training stops at this mean squared error.")
    )
    max_steps = Integer(2000, _("maximum steps"), 1, 20_000, limits=(0, 20_000), log=True, group="More")
    p = Number(-0.2, _("test input $p$"), -2, 2, group="More")
    seed = Seed(group="More")
    curve = Numbers([], _("corners of the target"), -2, 3, shape=[(0, 500), 2], names=["p", "t"], group=DATA)
    points = Numbers([], _("your own data"), -2, 2, shape=[(0, 1000), 1], names=["p"], beside=["targets"], group=DATA)
    targets = Numbers([], _("targets $t$"), -1, 3, shape=[(0, 1000)], place="none")
    shuffle = Switch(
        False,
        _("shuffle your own data"),
        group=DATA,
        help=_("Each incremental pass takes them in a new order. Generated data are always shuffled."),
    )
    w1 = Numbers(
        [],
        _("$𝐖¹$, $𝐛¹$ and $𝐖²$"),
        -20,
        20,
        shape=[(0, MOST_HIDDEN), 1],
        names=["w¹"],
        beside=["b1", "w2"],
        group=START,
    )
    b1 = Numbers([], _("biases $𝐛¹$"), -20, 20, shape=[(0, MOST_HIDDEN)], place="none")
    w2 = Numbers([], _("weights $𝐖²$"), -4, 4, shape=[(0, MOST_HIDDEN)], place="none")
    b2 = Number(0, _("bias $b²$"), -4, 4, group=START)

    needs = (
        Needs("learning_rate", "algorithm", *WITH_RATE, unless=lambda demo: demo.uses(*WITH_RATE)),
        Needs("momentum", "algorithm", *WITH_MOMENTUM, unless=lambda demo: demo.uses(*WITH_MOMENTUM)),
        Needs("shuffle", "algorithm", "incremental", unless=lambda demo: demo.uses("incremental")),
        Needs("shuffle", "points", GIVEN),
        Needs("b1 w2 b2", "w1", GIVEN),
        Needs("hidden", "w1", EMPTY, unless=lambda demo: demo.hidden == len(demo.w1), implied=True),
        Needs("init", "w1", EMPTY, implied=True),
        Needs("difficulty", "curve", EMPTY, implied=True),
        Needs("samples noise", "points", EMPTY, implied=True),
        Needs("samples noise", "targets", EMPTY, implied=True),
    )

    def check(self) -> None:
        check_lengths(self, "points", "targets")
        if len(self.w1):
            check_lengths(self, "w1", "b1", "w2")
        examples = len(self.points) or self.samples
        if "incremental" in self.algorithms and examples * self.max_steps > MOST_UPDATES:
            text = _("max_steps: at most {passes} incremental passes over {examples} points")
            raise ValueError(text.format(passes=MOST_UPDATES // examples, examples=examples))

    def adjust(self) -> dict[str, Adjust]:
        """The settings of algorithms that are not in use take no room."""
        return {
            "learning_rate": Adjust(visible=self.uses(*WITH_RATE)),
            "momentum": Adjust(visible=self.uses(*WITH_MOMENTUM)),
        }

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

    def uses(self, *algorithms: str) -> bool:
        return any(algorithm in self.algorithms for algorithm in algorithms)

    @action(_("New start"))
    def new_start(self, at: Moment[Round]) -> Changes:
        """Train from other random initial weights."""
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
        return architecture(hidden_neurons(x), self.transfer)

    def response(self, x: Array, p: Any = None) -> Array:
        """Of one network or a stack of them, at `p` or else at `inputs`."""
        return self.network(x).output(x, np.reshape(self.inputs if p is None else p, (-1, 1)))[..., 0]

    def test_error(self, x: Array) -> CurveError:
        """Against g itself, for networks of the size of x."""
        return CurveError(self.network(x), FINE, self.truth)

    def max_error(self, x: Array) -> float:
        return float(np.abs(self.truth - self.response(x, FINE)).max())

    def training(self, algorithm: str, x: Array) -> Generator[Iterate, None, StrEnum]:
        error = CurveError(self.network(x), *self.data.T)
        shuffler = stream(self.seed, "order") if self.shuffle or not len(self.points) else None
        method = train(algorithm, error, x, self.learning_rate, self.momentum, shuffler)
        return until(method, self.max_steps, goal=self.goal)

    def runs(self) -> list[Generator[Iterate, None, StrEnum]]:
        return [self.training(algorithm, self.start) for algorithm in self.algorithms]

    def plotted(self, fits: tuple[Progress, ...]) -> tuple[float, ...]:
        return tuple(fit.f for fit in fits)

    def steps(self) -> Steps[Round]:
        status: StrEnum = Status.RUNNING
        for fits in together(self.runs()):
            yield Round(fits, self.plotted(fits)) if fits else None
            status = fits[0].status if fits else status
        return status

    def gliding(self, at: Moment[Round], index: int) -> Array:
        """A network's weights on their way from the previous step to this one."""
        old, new = at.previous.fits[index].x, at.step.fits[index].x
        return new if at.phase >= 1 else old + (new - old) * at.phase

    def results(self, at: Moment[Round]) -> dict[str, Any]:
        fit = at.step.fits[0]
        x = fit.x
        return parts(x) | {
            "targets": self.data[:, 1],
            "outputs": lambda: self.response(x, self.data[:, 0]),
            "mse": fit.f,
            "test_mse": lambda: self.test_error(x).value(x),
            "max_error": lambda: self.max_error(x),
            "a": lambda: self.response(x, self.p)[0],
            "parameter_count": len(x),
            "sample_count": len(self.data),
            "iterations": fit.k,
            "status": fit.status,
        }

    def working(self, at: Moment[Round]) -> list[str]:
        fit = at.step.fits[0]
        rule, setting = RULES[self.algorithm]
        mean = frac(1, len(self.data)) + f"\\sum_{{q=1}}^{{{len(self.data)}}}"
        return [
            Featured(f"${rule}$"),
            f"${setting} = {num(at.previous.fits[0].setting)}$" if setting else f"$α = {num(self.learning_rate)}$",
            Featured(f"$F = {mean}(t_q − a_q)² = {answer(num(fit.f))}$"),
            "# " + _("At the test input $p = {p}$").format(p=num(self.p, digits=3)),
            f"$g(p) = {num(self.g(self.p))}$,  $a = {answer(num(self.response(fit.x, self.p)[0]))}$",
        ]
