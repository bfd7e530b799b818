"""What the three network demos of chapter 13 share: noisy data, a 1-S-1 network, its start, and the fit plot."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from nndgui.engine.arrays import Array, replaced, stream
from nndgui.engine.network import Network, SquaredError, pack
from nndgui.engine.optimizers import Damped, levenberg_marquardt, until
from nndgui.engine.regularization import Penalized, curvatures, effective_parameters
from nndgui.model.demo import Adjust, Changes, derived
from nndgui.model.notation import count, num
from nndgui.model.parameters import Choice, Integer, Number, Numbers
from nndgui.model.run import Moment
from nndgui.picture import Plot, Stage, span
from nndgui.picture.sketch import pairs

from ._data import FAR, MU, MU_FACTOR, Examples, Sampled

LEAST_MU = 1e-10
TEST_INPUTS = np.linspace(-1, 1, 201)[:, None]


class Weights(Protocol):
    @property
    def x(self) -> Array: ...
    @property
    def mu(self) -> float: ...


S = TypeVar("S", bound=Weights)


class Fit(NamedTuple):
    """A finished run's curve, test error and effective number of parameters."""

    curve: Array
    test_error: float
    gamma: float


def mark_exits(plot: Plot, x: Array, y: Array, color: str) -> None:
    """An arrowhead wherever a curve leaves at the top or the bottom, and how far the farthest stretch goes."""
    for edge, way in ((plot.top, 1), (plot.bottom, -1)):
        if not (beyond := way * y > way * edge).any():
            continue
        farthest, spots, level = np.nanargmax(way * y), [], plot.px((x[0], edge))[0, 1]
        for first, after in np.flatnonzero(np.diff(beyond, prepend=False, append=False)).reshape(-1, 2).tolist():
            cuts = [plot.px(pairs(x[k - 1 : k + 1], y[k - 1 : k + 1])) for k in (first, after) if 0 < k < len(y)]
            across = [x0 + (x1 - x0) * (level - y0) / (y1 - y0) for (x0, y0), (x1, y1) in cuts]
            middle = sum(across) / len(across) if across else plot.px((x[farthest], edge))[0, 0]
            spots.append(plot.locate(middle, level + 7 * way * plot.scale))
            if first <= farthest < after:
                plot.label(spots[-1], f"to {num(y[farthest], 2)}", color, side="left", gap=15)
        plot.dots(spots, color, 11, shape="triangle" if way > 0 else "down")


class NoisyFit(Sampled[S]):
    noise = Number(0.2, "noise σ", 0, 1.8, limits=(0, 100), help="The standard deviation of the noise on the targets.")
    hidden = Integer(20, "hidden neurons S¹", 2, 40, limits=(1, 60))
    samples = Integer(21, "training points N", 5, 40, limits=(1, 200))
    frequency = Number(1, "frequency", 0.25, 4, limits=(0, 100), help="Periods of the true function from −1 to 1.")
    data_range = Numbers([-1, 1], "inputs cover", -1, 1, shape=[2], limits=(-1, 1), names=["from", "to"], group="More")
    init = Choice("spread", "start", {"small": "small weights", "spread": "Nguyen-Widrow"}, group="More")
    x0 = Numbers(
        [],
        "own start x₀",
        -1,
        1,
        shape=[(0, 181)],
        limits=FAR,
        sliders=False,
        group="More",
        help="All weights in the order w¹, b¹, w², b². They also fix the number of neurons.",
    )
    mu, mu_factor = MU.but(10), MU_FACTOR.but(2)
    max_steps = Integer(200, "most steps", 1, 1000, limits=(0, 5000), group="More")

    generators = ("noise", "samples", "data_range")

    def check(self) -> None:
        super().check()
        if self.data_range[0] >= self.data_range[1]:
            raise ValueError("data_range: its first number must be below its second")
        if (n := len(self.x0)) and (n < 4 or n % 3 != 1):
            raise ValueError(f"x0: needs 3S + 1 numbers for S neurons (4, 7, 10, …), not {n}")

    def adjust(self) -> dict[str, Adjust]:
        return super().adjust() | {name: Adjust(enabled=not len(self.x0)) for name in ("hidden", "init")}

    def truth(self, p: Array) -> Array:
        return np.sin(np.pi * self.frequency * p[:, 0])

    def measured(self, p: Array, purpose: str) -> Examples:
        return Examples(p, self.truth(p) + self.noise * stream(self.seed, purpose).standard_normal(len(p)))

    def generate(self) -> Examples:
        return self.measured(np.linspace(self.data_range[:1], self.data_range[1:], self.samples), "errors")

    @derived
    def network(self) -> Network:
        return Network((1, len(self.x0) // 3 or self.hidden, 1), ("tansig", "purelin"))

    def inputs(self, p: Array) -> Array:
        """What the network is fed for rows of p."""
        return p

    def start(self) -> Array:
        if len(self.x0):
            return self.x0
        s = self.hidden
        x = stream(self.seed, "weights").uniform(-0.5, 0.5, 3 * s + 1)
        if self.init == "small":
            return x
        w1 = np.copysign(0.7 * s, x[:s])
        return pack(w1, w1 * np.linspace(-1, 1, s), x[2 * s :])

    def errors_on(self, examples: Examples, scale: float = 1.0) -> SquaredError:
        return SquaredError(self.network, self.inputs(examples.p), examples.t[:, None], scale)

    @derived
    def errors(self) -> SquaredError:
        return self.errors_on(self.data)

    @derived
    def test(self) -> SquaredError:
        return self.errors_on(Examples(TEST_INPUTS, self.truth(TEST_INPUTS)), 1 / len(TEST_INPUTS))

    def output(self, x: Array, p: Array) -> Array:
        return self.network.output(x, self.inputs(p))[:, 0]

    def train(self, rho: float = 0.0) -> Generator[Damped, None, str]:
        """Levenberg-Marquardt on F = E_D + ρE_W."""
        objective = Penalized(self.errors, rho) if rho else self.errors
        return until(levenberg_marquardt(objective, self.start(), self.mu, self.mu_factor, LEAST_MU), self.max_steps)

    @derived
    def spectrum(self) -> Callable[[bytes], Array]:
        """The eigenvalues of JᵀJ at some weights, kept because the verdict, working and results all want them."""
        network, p = self.network, self.errors.p
        return lru_cache(8)(lambda x: curvatures(network.jacobian(network.forward(np.frombuffer(x), p))))

    def gamma_at(self, x: Array, rho: float) -> float:
        return effective_parameters(self.spectrum(x.tobytes()), rho)

    def finished_fit(self, rho: float) -> Iterator[Fit | None]:
        for step in self.train(rho):
            x = step.x
            yield None
        p = np.linspace(*self.extent[0], 161)
        yield Fit(pairs(p, self.output(x, p[:, None])), self.test.value(x), self.gamma_at(x, rho))

    def results(self, at: Moment[S]) -> dict[str, Any]:
        x = at.step.x
        return {
            "x": x,
            "outputs": lambda: self.output(x, self.data.p),
            "train_error": self.errors.value(x),
            "weight_sum": float(x @ x),
            "test_error": self.test.value(x),
            "mu": at.step.mu,
        }

    def progress(self, at: Moment[S]) -> str:
        """Where the run stands, or why it ended, as the start of a sentence."""
        steps = count(at.k, "step")
        return {
            "converged": f"Converged in {steps}",
            "stalled": f"Settled after {steps}",
            "max_steps": f"At the limit of {steps}",
            "diverged": f"Diverged after {steps}",
        }.get(at.status, f"Step {at.k}")

    def ending(self, at: Moment[S]) -> list[str]:
        """The rule that ended the run, for the working."""
        rule = {
            "converged": "$‖∇F‖$ is below 10⁻⁸",
            "stalled": "$μ$ passed 10¹⁰ and no step lowered $F$",
            "max_steps": "the limit of steps is reached",
        }.get(at.status)
        return [f"Training ended: {rule}."] if rule else []

    @derived
    def extent(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return span(self.data.p, least=(-1.06, 1.06)), span(self.data.t, least=(-1.5, 1.5))

    def fit_plot(self, stage: Stage, name: str, title: str, truth: str = "true function") -> Plot:
        """Axes that hold the data, the true function, and shading where the network has to extrapolate."""
        across, up = self.extent
        plot = stage.plot(name, title, ("$p$", *across), ("$a$", *up), link="fit")
        ends, edges = (self.data.p.min(), self.data.p.max()), (plot.left, plot.right)

        def ground() -> None:
            plot.boxes(pairs(ends, plot.bottom), pairs(edges, plot.top), "faint", 0.18)
            for end, edge in zip(ends, edges, strict=True):
                if abs(edge - end) > 0.2 * (plot.right - plot.left):
                    plot.text(((end + edge) / 2, plot.top), "extrapolation", "muted", 0.9, "below", gap=5)
            self.draw_truth(plot, "")

        plot.backdrop((ends, self.show_truth, self.frequency), ground)
        plot.key(truth * self.show_truth, "muted", "dash")
        return plot

    def draw_network(self, plot: Plot, x: Array, color: str = "accent", name: str = "network") -> None:
        p, inputs = plot.across(201), self.data.p
        a = self.output(x, np.vstack([p[:, None], inputs]))
        plot.curve(p, a[: len(p)], color, 2.5, name=name, pin=True)
        plot.dots(pairs(inputs[:, 0], a[len(p) :]), color, 5)
        mark_exits(plot, p, a[: len(p)], color)

    def draw_range(self, plot: Plot) -> None:
        def moved(end: int, point: Array) -> Changes | None:
            new = replaced(self.data_range, end, min(max(round(point[0], 2), -1), 1))
            return {"data_range": new} if new[1] - new[0] >= 0.1 else None

        if not len(self.points):
            ends = pairs(self.data_range, plot.offset((0, plot.bottom), 0, 9)[1])
            plot.handles("end of the data", ends, moved, "muted", shape="triangle", size=11, axis="x")
